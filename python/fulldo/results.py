"""Labelled answers. They own their numbers, so they outlive the model, and they pickle."""

from __future__ import annotations

import dataclasses
import math
from collections.abc import ItemsView, Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, overload

import numpy as np

from . import _core
from ._arguments import Floats
from ._base import Labels
from ._notebook import html_table, number_text, text_table, with_caption
from .errors import InputError

if TYPE_CHECKING:
    import pandas as pd


def frame_of(rows: Iterable[dict[str, Any]]) -> pd.DataFrame:
    import pandas as pd

    return pd.DataFrame(list(rows))


def evidence_caption(log_probability: float) -> str:
    return f"P(e) = {number_text(0, log_probability)}"


class ByState(Mapping[str, dict[str, float]]):
    """A number for each state of each variable: `answer[variable][state]`.

    A variable's dict is made when it is asked for, so a query does not pay for the others.

    Attributes:
        array: All the numbers, by variable and then state.
        log_probability: ln P(evidence).
    """

    __slots__ = ("_asked", "_labels", "_offsets", "array", "log_probability")

    def __init__(
        self, labels: Labels, asked: Sequence[str] | None, array: Floats, log_probability: float
    ) -> None:
        self._labels = labels
        self._asked = asked
        self._offsets: dict[str, int] | None = None
        self.array = array
        self.log_probability = log_probability

    def _starts(self) -> dict[str, int]:
        if self._offsets is None:
            self._offsets = self._labels.offsets(self._asked)
        return self._offsets

    def __getitem__(self, variable: str) -> dict[str, float]:
        start = self._starts()[variable]
        return _core.numbers_by_state(self._labels.states[variable], self.array, start)

    def __iter__(self) -> Iterator[str]:
        return iter(self._starts())

    def __len__(self) -> int:
        return len(self._starts())

    def __repr__(self) -> str:
        return repr(self.to_dict())

    def items(self) -> ItemsView[str, dict[str, float]]:
        return self.to_dict().items()

    def to_dict(self) -> dict[str, dict[str, float]]:
        """Plain nested dicts, as `json.dumps` needs."""
        labels = self._labels
        return _core.numbers_by_variable(labels.states, self._asked or labels.variables, self.array)

    def to_series(self) -> pd.Series[float]:
        """A pandas Series, indexed by variable and state."""
        import pandas as pd

        from ._pandas import state_index

        return pd.Series(self.array, state_index(self._labels, self._asked), copy=True)

    def to_frame(self) -> pd.DataFrame:
        """A pandas DataFrame with the columns `variable`, `state` and `value`."""
        from ._pandas import frame_by_state

        return frame_by_state(self._labels, self._asked, self.array)

    def _rows(self) -> Iterator[dict[str, Any]]:
        for variable, numbers in self.items():
            for state, value in numbers.items():
                yield {"variable": variable, "state": state, "value": value}

    def _repr_html_(self) -> str:
        caption = evidence_caption(self.log_probability)
        return html_table(self._rows(), len(self.array), caption, "value", self._labels)


class ByParameter(Mapping[str, Floats]):
    """For each variable, an array shaped as its parameters, which is made when it is asked for."""

    def __init__(self, labels: Labels, asked: Sequence[str] | None, numbers: Floats) -> None:
        self._labels = labels
        self._slices = labels.parameter_slices(asked)
        self._numbers = numbers

    def __getitem__(self, variable: str) -> Floats:
        return self._labels.shaped(variable, self._numbers[self._slices[variable]])

    def __iter__(self) -> Iterator[str]:
        return iter(self._slices)

    def __len__(self) -> int:
        return len(self._slices)

    def __repr__(self) -> str:
        return repr(dict(self))


class Ranking(Sequence[dict[str, Any]]):
    """Ranked rows, each a dict. A number that is undefined is None, or NaN in `to_frame()`.

    Attributes:
        baseline: The answer before any change; for `information`, the target's entropy.
        log_baseline: Its logarithm, which is finite even where `baseline` is too small for a float.
            None for a value, and for plans.
    """

    def __init__(
        self,
        columns: dict[str, Any],
        baseline: float,
        log_baseline: float | None,
        apart: dict[str, Any] | None = None,
        labels: Labels | None = None,
    ) -> None:
        self._labels = labels
        self._columns = columns
        self._apart = apart
        self.baseline = baseline
        self.log_baseline = log_baseline

    @property
    def apart(self) -> Ranking:
        """The rows that are not ranked, each with the reason in its `status`."""
        columns = self._apart or {heading: column[:0] for heading, column in self._columns.items()}
        return Ranking(columns, self.baseline, self.log_baseline, None, self._labels)

    def __len__(self) -> int:
        return len(next(iter(self._columns.values())))

    @overload
    def __getitem__(self, position: int) -> dict[str, Any]: ...
    @overload
    def __getitem__(self, position: slice) -> Ranking: ...
    def __getitem__(self, position: int | slice) -> dict[str, Any] | Ranking:
        cells = {heading: column[position] for heading, column in self._columns.items()}
        if isinstance(position, slice):
            return Ranking(cells, self.baseline, self.log_baseline, self._apart, self._labels)
        for heading, cell in cells.items():
            if isinstance(cell, np.float64):
                cells[heading] = None if math.isnan(cell) else float(cell)
        return cells

    def __iter__(self) -> Iterator[dict[str, Any]]:
        def cells_of(column: Any) -> Any:
            if not isinstance(column, np.ndarray) or column.dtype != np.float64:
                return column
            cells = column.tolist()
            return [None if math.isnan(cell) else cell for cell in cells]

        rows = zip(*map(cells_of, self._columns.values()), strict=True)
        return (dict(zip(self._columns, row, strict=True)) for row in rows)

    def _caption(self) -> str:
        caption = f"Baseline: {number_text(self.baseline, self.log_baseline)}"
        if self.apart:
            caption += f". Not ranked, and listed in .apart: {len(self.apart)}"
        return caption

    def __repr__(self) -> str:
        return text_table(self, len(self), self._caption(), self._labels)

    def to_frame(self) -> pd.DataFrame:
        """A pandas DataFrame with the same rows."""
        import pandas as pd

        return pd.DataFrame(self._columns)

    def _repr_html_(self) -> str:
        bars = "probability" if "probability" in self._columns else None
        return html_table(self, len(self), self._caption(), bars, self._labels)


class Joint(dict[tuple[str, ...], float]):
    """A joint distribution, keyed by tuples of the states of its `variables`."""

    variables: tuple[str, ...] = ()
    _labels: Labels | None = None

    def to_frame(self) -> pd.DataFrame:
        """A pandas DataFrame with the column `value`, and a level of index for each variable."""
        import pandas as pd

        index = pd.MultiIndex.from_tuples(list(self), names=self.variables)
        return pd.DataFrame({"value": list(self.values())}, index)

    def _repr_html_(self) -> str:
        def described(states: tuple[str, ...]) -> str:
            pairs = zip(self.variables, states, strict=True)
            return ", ".join(with_caption(self._labels, name, state) for name, state in pairs)

        rows = ({"states": described(states), "value": value} for states, value in self.items())
        caption = ", ".join(with_caption(self._labels, name) for name in self.variables)
        return html_table(rows, len(self), caption, bars="value")


class Derivatives(NamedTuple):
    """∂P(e)/∂θ, shaped as each variable's parameters, and ∂P(e)/∂λ."""

    theta: Mapping[str, Floats]
    lambda_: ByState
    log_probability: float

    def to_frame(self) -> pd.DataFrame:
        """A pandas DataFrame of ∂P(e)/∂θ, by `variable`, the `row` of its table, and `state`."""
        return frame_of(self._rows())

    def _rows(self) -> Iterator[dict[str, Any]]:
        for variable, table in self.theta.items():
            states = list(self.lambda_[variable])
            for position, value in enumerate(table.ravel().tolist()):
                row, state = divmod(position, len(states))
                yield {"variable": variable, "row": row, "state": states[state], "value": value}

    def _repr_html_(self) -> str:
        total = sum(table.size for table in self.theta.values())
        caption = evidence_caption(self.log_probability)
        return html_table(self._rows(), total, caption, labels=self.lambda_._labels)


class Assignment(NamedTuple):
    assignment: dict[str, str]
    log_probability: float


class Explanation(Assignment):
    """The most probable state of every variable, and ln P of that whole assignment."""

    _labels: Labels | None = None

    def to_frame(self) -> pd.DataFrame:
        """A pandas DataFrame with the columns `variable` and `state`."""
        return frame_of(self._rows())

    def _rows(self) -> Iterator[dict[str, Any]]:
        return ({"variable": name, "state": state} for name, state in self.assignment.items())

    def _repr_html_(self) -> str:
        caption = f"P(all of these) = {number_text(0, self.log_probability)}"
        return html_table(self._rows(), len(self.assignment), caption, labels=self._labels)


@dataclasses.dataclass(frozen=True)
class AdjustmentCheck:
    """True if a set meets the back-door criterion.

    Attributes:
        descendants: The members that the treatment causes.
        open_path: A back-door path that the set leaves open.
    """

    valid: bool
    descendants: list[str]
    open_path: list[str] | None

    def __bool__(self) -> bool:
        return self.valid


@dataclasses.dataclass(frozen=True, eq=False)
class ExpectedCounts:
    """The E step of EM for some cases. Those of several parts add up with `+` or `sum`.

    Attributes:
        counts: For each variable, an array shaped as its parameters.
        log_likelihood: Of those cases, under the tables that gave the counts.
        record: What stands behind the counts, for `fit`.
    """

    counts: Mapping[str, Floats]
    log_likelihood: float
    record: Floats = dataclasses.field(repr=False)

    def __add__(self, other: ExpectedCounts | int) -> ExpectedCounts:
        if not isinstance(other, ExpectedCounts):
            return self if other == 0 else NotImplemented
        if self.shapes() != other.shapes():
            raise InputError("these counts are of different networks, so they cannot be added")
        total = {name: counts + other.counts[name] for name, counts in self.counts.items()}
        record = self.record + other.record
        return ExpectedCounts(total, self.log_likelihood + other.log_likelihood, record)

    __radd__ = __add__

    def shapes(self) -> dict[str, tuple[int, ...]]:
        """Each variable's shape."""
        return {name: counts.shape for name, counts in self.counts.items()}
