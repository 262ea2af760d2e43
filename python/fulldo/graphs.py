"""Causal graphs without tables, and the way from one to a model."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Literal

from numpy.typing import ArrayLike

from . import _core
from ._arguments import Names, as_bytes, as_tuple
from ._cases import column_values
from ._foreign_graphs import foreign_graph
from ._frames import is_frame, is_pandas
from .errors import InputError
from .models import Model, model_of
from .pictures import Picture
from .results import AdjustmentCheck

Bins = int | Mapping[str, int | Iterable[float]]


def outline_of(source: Any, max_memory: float | str | None) -> Model:
    """A model with the source's arcs. It has states only if the source gives them."""
    limit = as_bytes(max_memory)
    if isinstance(source, Graph | Model):
        model = source._outline if isinstance(source, Graph) else source
        return model if max_memory is None else model_of(_core.network_of(model._engine, limit))
    if is_pandas(source):
        source = source.to_csv(index=False)
    # Unlike Path.is_file, this takes a text of any length.
    is_text = isinstance(source, str) and not os.path.isfile(source)  # noqa: PTH113
    if is_text and ("{" in source or "\n" in source):
        return model_of(_core.graph_in_text(source, limit))
    if isinstance(source, str | os.PathLike):
        return model_of(_core.graph_in_file(source, limit))
    parts = foreign_graph(source)
    if not parts.variables and not parts.arcs:
        raise InputError("the graph has no variables; give arcs such as [('Rain', 'Wet')]")
    return model_of(_core.graph_of(*parts, limit))


class Graph:
    """A causal graph. It answers what the arcs alone decide, as a `Model` does.

    Args:
        source: The path or text of a DOT or dagitty graph, a CSV of arcs or a network; a list of
            `(cause, effect)` pairs; or a graph of networkx, pgmpy or pyAgrum.
    """

    def __init__(self, source: Any) -> None:
        self._outline = outline_of(source, None)

    def __repr__(self) -> str:
        return f"<fulldo.Graph, {len(self.variables)} variables>"

    @property
    def variables(self) -> list[str]:
        """Their names. Each bidirected arc adds a latent one."""
        return self._outline.variables

    def parents(self, variable: str) -> list[str]:
        """A variable's direct causes."""
        return self._outline.parents(variable)

    def open_path(self, x: str, y: str, given: Names = ()) -> list[str] | None:
        """As `Model.open_path`."""
        return self._outline.open_path(x, y, given)

    def dsep(self, x: str, y: str, given: Names = ()) -> bool:
        """As `Model.dsep`."""
        return self._outline.dsep(x, y, given)

    def check_adjustment(self, treatment: str, outcome: str, given: Names = ()) -> AdjustmentCheck:
        """As `Model.check_adjustment`."""
        return self._outline.check_adjustment(treatment, outcome, given)

    def minimal_adjustment(
        self, treatment: str, outcome: str, *, measured: Names | None = None, unmeasured: Names = ()
    ) -> list[str] | None:
        """As `Model.minimal_adjustment`."""
        return self._outline.minimal_adjustment(
            treatment, outcome, measured=measured, unmeasured=unmeasured
        )

    def identifiable(
        self, treatment: str, outcome: str, *, measured: Names | None = None, unmeasured: Names = ()
    ) -> bool:
        """As `Model.identifiable`."""
        return self._outline.identifiable(
            treatment, outcome, measured=measured, unmeasured=unmeasured
        )

    def draw(self) -> Picture:
        """The variables and arcs."""
        return self._outline.draw(structure=True)

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        return self.draw()._repr_mimebundle_()


def bin_texts(bins: Bins | None) -> list[str]:
    """As the command takes them."""
    if not isinstance(bins, Mapping):
        return [] if bins is None else [str(bins)]
    return [
        f"{name}="
        + ("".join(f"{float(cut)!r}," for cut in how) if isinstance(how, Iterable) else str(how))
        for name, how in bins.items()
    ]


def learn(
    graph: Any,
    cases: Any,
    *,
    bins: Bins | None = None,
    weights: ArrayLike | None = None,
    prior: float | None = None,
    holdout: float | None = None,
    target: str | None = None,
    max_iterations: int | None = None,
    tolerance: float | None = None,
    start: Literal["given", "random"] = "given",
    seed: int = 0,
    progress: Callable[[int, float], object] | None = None,
    keep: Names = (),
    threads: int | None = None,
    max_memory: float | str | None = None,
) -> Model:
    """The model that fits a graph to a table of cases. Its effects come with 95% intervals.

    Args:
        graph: A `Graph`, what `Graph` takes, or a `Model`.
        cases: A DataFrame with a column for each measured variable. Unless the graph has states,
            they are a column's values in their natural order, or a categorical's categories.
        bins: How to cut numeric columns: at most this many states for any of them, or for some
            variables a number of intervals or the points to cut at. By default a column with more
            than 12 values is cut into 5, or more for a cause with thousands of cases.

    The other arguments are those of `Model.learn` and `read`.
    """
    model = outline_of(graph, max_memory)
    if _core.is_graph(model._engine) or bins is not None:
        if not is_frame(cases):
            raise TypeError(
                f"states are found in a DataFrame, not in {type(cases).__name__}; "
                "for a CSV file, pass pandas.read_csv(path)"
            )
        values = column_values(model, cases, weights, as_tuple(keep))
        model = model_of(_core.states_from(model._engine, values, bin_texts(bins)))
    return model.learn(
        cases,
        weights=weights,
        prior=prior,
        holdout=holdout,
        target=target,
        max_iterations=max_iterations,
        tolerance=tolerance,
        start=start,
        seed=seed,
        progress=progress,
        keep=keep,
        threads=threads,
    ).model
