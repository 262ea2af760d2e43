"""Drawings, the report and the what-if page, which display in notebooks and save to files."""

from __future__ import annotations

import dataclasses
import html
from typing import Any, Literal

from . import _core
from ._actions import ActionFile, Assumption, Costs
from ._arguments import (
    FilePath,
    Findings,
    Levers,
    Names,
    Outcome,
    States,
    Values,
    as_count,
    as_dict,
    as_threads,
    order_flags,
)
from ._base import Base
from .errors import FileError, InputError


@dataclasses.dataclass(frozen=True)
class Picture:
    """A drawing. All but its `dot` source need Graphviz's program `dot` on the PATH."""

    dot: str = dataclasses.field(repr=False)
    _max_memory: int = dataclasses.field(
        default_factory=_core.default_max_memory, repr=False, compare=False
    )

    def svg(self) -> str:
        """The drawing as an SVG element."""
        return _core.lay_out(self.dot, "svg", self._max_memory).decode()

    def png(self) -> bytes:
        """The bytes of a PNG file."""
        return _core.lay_out(self.dot, "png", self._max_memory)

    def save(self, path: FilePath) -> None:
        """Write a .dot, .svg or .png file, whole or not at all."""
        _core.save_bytes(
            path, _core.lay_out(self.dot, _core.picture_format(path), self._max_memory)
        )

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        try:
            return {"image/svg+xml": self.svg()}
        except FileError as error:
            return {"text/plain": f"There is no picture: {error}."}


@dataclasses.dataclass(frozen=True)
class Page:
    """One HTML file, which loads nothing from elsewhere."""

    html: str = dataclasses.field(repr=False)

    def save(self, path: FilePath) -> None:
        """Write the page, whole or not at all."""
        _core.save_bytes(path, self.html.encode())

    def _repr_html_(self) -> str:
        # A frame keeps the page's styles and script apart from the notebook's.
        return (
            '<iframe sandbox="allow-scripts allow-downloads" title="A page by fulldo" '
            'style="width:100%;height:48rem;border:0" '
            f'srcdoc="{html.escape(self.html)}"></iframe>'
        )


class Report(Page):
    """The page that `fulldo report` writes."""


class Explorer(Page):
    """The what-if page that `fulldo explore` writes."""


def goal_settings(outcome: Outcome | None, value: Values | None, order: str) -> dict[str, Any]:
    if outcome is not None and value is not None:
        raise InputError("outcome= cannot go with value=; leave one out")
    return {"outcome": as_dict(outcome), "value": value, **order_flags(order)}


def as_node_limit(max_nodes: int | None) -> int:
    return 0 if max_nodes is None else as_count("max_nodes", max_nodes, least=1)


class Pictures(Base):
    def draw(
        self,
        evidence: Findings | None = None,
        do: States | None = None,
        *,
        outcome: States | None = None,
        variables: Names | None = None,
        max_nodes: int | None = None,
        structure: bool = False,
        threads: int | None = None,
    ) -> Picture:
        """The network with its posteriors, findings and interventions.

        Args:
            outcome: `{variable: state}`. Shades each variable by its strongest effect on that.
            variables: Draw just these, the outcome and the query's variables.
            max_nodes: By default all of up to 40 variables, or else the 20 that matter most.
            structure: Draw the graph alone, which takes no inference.
        """
        if structure and outcome is not None:
            raise InputError("the structure alone shows no effects; leave out one of the two")
        query = (as_dict(outcome), as_dict(evidence), as_dict(do))
        options = (self._selected(variables), as_node_limit(max_nodes), structure)
        dot = _core.draw(self._engine, *query, *options, as_threads(threads))
        return Picture(dot, self._engine.max_memory)

    def draw_circuit(self, evidence: Findings | None = None, do: States | None = None) -> Picture:
        """The arithmetic circuit of a small network, with every value and derivative."""
        dot = _core.draw_circuit(self._engine, as_dict(evidence), as_dict(do))
        return Picture(dot, self._engine.max_memory)

    def report(
        self,
        outcome: Outcome | None = None,
        evidence: Findings | None = None,
        do: States | None = None,
        *,
        value: Values | None = None,
        order: Literal["absolute", "rise", "fall"] = "absolute",
        levers: Levers | None = None,
        costs: Costs | None = None,
        actions: FilePath | None = None,
        budget: float | None = None,
        at_most: int | None = None,
        assume: Assumption | None = None,
        max_sweeps: int | None = None,
        intervals: bool = True,
        title: str | None = None,
        max_nodes: int | None = None,
        threads: int | None = None,
    ) -> Report:
        """One page on what to do, for a case whose `evidence` describes today, before acting.

        The arguments that are not listed here are those of `decide`.

        Args:
            order: Whether the goal should "rise" or "fall". By default the page ranks both ways,
                except that it raises a `value` that has costs.
            levers: By default those with a cost, or else every variable but the goal's.
            intervals: Whether a fitted model's numbers get their 95% intervals.
            title: The heading. By default it is the question.
            max_nodes: The most variables to draw. By default as many as stay legible.
        """
        settings = {
            **goal_settings(outcome, value, order),
            "levers": levers,
            "cost": as_dict(costs),
            "actions": None if actions is None else ActionFile(actions),
            "budget": budget,
            "at_most": at_most,
            "assume": assume,
            "max_sweeps": max_sweeps,
            "no_intervals": not intervals,
            "title": title,
            "max_nodes": as_node_limit(max_nodes),
        }
        query = (as_dict(evidence), as_dict(do))
        return Report(_core.report(self._engine, settings, *query, as_threads(threads)))

    def explore(
        self,
        evidence: Findings | None = None,
        do: States | None = None,
        *,
        outcome: Outcome | None = None,
        value: Values | None = None,
        order: Literal["absolute", "rise", "fall"] = "absolute",
        variables: Names | None = None,
        levers: Levers | None = None,
        title: str | None = None,
        threads: int | None = None,
    ) -> Explorer:
        """A page on which anyone can see or force states by clicking, with no fulldo installed.

        It opens with the findings, interventions, goal and order that are given here, as in
        `effects`, and its reader can change them all.

        Args:
            variables: Keep just these, those that other arguments name, and their causes. That
                makes a page of a model that is too large for one.
            levers: Rank only these.
            title: The heading. By default it is the model's name.
        """
        settings = {
            **goal_settings(outcome, value, order),
            "variables": variables,
            "levers": levers,
            "title": title,
        }
        query = (as_dict(evidence), as_dict(do))
        return Explorer(_core.explore(self._engine, settings, *query, as_threads(threads)))

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        return self.draw(structure=True)._repr_mimebundle_()
