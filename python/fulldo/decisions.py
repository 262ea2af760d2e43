"""The answers of `decide` and `counterfactual`."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from ._arguments import Floats
from ._base import Labels
from ._notebook import html_table
from .errors import InputError
from .results import ByState, Ranking, evidence_caption, frame_of

if TYPE_CHECKING:
    import pandas as pd


class Decision(Ranking):
    """Plans, best first.

    Attributes:
        baseline: The goal if nothing is done.
        optimal: False if the search stopped at its limit, so that a better plan may exist.
        disagreement: If the assumptions disagree about the best plan, the best under each:
            monotone, and then independent. Otherwise empty.
    """

    def __init__(self, fields: dict[str, Any]) -> None:
        super().__init__(fields["plans"], fields["baseline"], None, fields.get("apart"))
        self.optimal: bool = fields["optimal"]
        self.disagreement = Ranking(fields["disagreement"], self.baseline, None)

    def _caption(self) -> str:
        unproven = "" if self.optimal else ". The first plan is not proven best"
        disputed = ". The assumptions disagree about the best plan" if self.disagreement else ""
        return super()._caption() + unproven + disputed


def logarithms(numbers: Floats) -> Floats:
    with np.errstate(divide="ignore"):
        return np.log(numbers)


class Counterfactual(ByState):
    """`answer[variable][state]`, if the tables determine it or an assumption was named.

    Attributes:
        determined: Whether every mechanism gives the same answer.
        low: No mechanism gives less. It is indexed as the answer is, and so are the next three.
        high: No mechanism gives more.
        monotone: Under that assumption, or NaN if two worlds did not fit in the memory.
        independent: The same.
    """

    __slots__ = ("_is_single", "determined", "high", "independent", "low", "monotone")

    def __init__(self, labels: Labels, fields: dict[str, Any], log: bool) -> None:
        def by_state(name: str) -> ByState:
            numbers = logarithms(fields[name]) if log else fields[name]
            return ByState(labels, fields["asked"], numbers, fields["log_probability"])

        self.determined: bool = fields["determined"]
        self.low, self.high = by_state("low"), by_state("high")
        self.monotone, self.independent = by_state("monotone"), by_state("independent")
        self._is_single = "marginals" in fields
        name = "log_marginals" if log else "marginals"
        numbers = fields[name] if self._is_single else self.low.array * math.nan
        super().__init__(labels, fields["asked"], numbers, fields["log_probability"])

    def __getitem__(self, variable: str) -> dict[str, float]:
        if self._is_single:
            return super().__getitem__(variable)
        if self.low[variable] == self.high[variable]:
            return self.low[variable]
        raise InputError(
            f"the tables do not determine '{variable}' in this counterfactual; read .low and "
            ".high, or .monotone and .independent, or pass assume="
        )

    def to_dict(self) -> dict[str, dict[str, float]]:
        """Plain nested dicts. It raises as indexing does."""
        return {variable: self[variable] for variable in self}

    def to_series(self) -> pd.Series[float]:
        """A pandas Series, indexed by variable and state. It raises as indexing does."""
        self.to_dict()
        return super().to_series()

    def to_frame(self) -> pd.DataFrame:
        """A pandas DataFrame by `variable` and `state`, with the `value`, the bounds, or both."""
        return frame_of(self._rows())

    def __contains__(self, variable: object) -> bool:
        return variable in self._starts()

    def __repr__(self) -> str:
        if self._is_single:
            return super().__repr__()
        parts = ", ".join(f"{name}={numbers}" for name, numbers in self._parts().items())
        return f"Counterfactual({parts})"

    def _parts(self) -> dict[str, ByState]:
        return {name: getattr(self, name) for name in ("low", "high", "monotone", "independent")}

    def _rows(self) -> Iterator[dict[str, Any]]:
        parts: dict[str, ByState] = {"value": self} if self._is_single else {}
        parts |= {} if self.determined else self._parts()
        names = ((name, state) for name in self for state in self._labels.states[name])
        for position, (variable, state) in enumerate(names):
            numbers = {name: float(part.array[position]) for name, part in parts.items()}
            yield {"variable": variable, "state": state, **numbers}

    def _repr_html_(self) -> str:
        bars = "value" if self._is_single else None
        caption = evidence_caption(self.log_probability)
        return html_table(self._rows(), len(self.array), caption, bars, self._labels)
