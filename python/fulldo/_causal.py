"""Questions about what to do, and about the graph."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Literal, overload

from ._arguments import (
    Findings,
    Integers,
    Levers,
    Names,
    Order,
    Outcome,
    States,
    Values,
    as_dict,
    as_tuple,
    interval_flags,
    order_flags,
)
from ._questions import Questions
from .results import AdjustmentCheck, Ranking

if TYPE_CHECKING:
    import pandas as pd

    from ._questions import Rows


class Causal(Questions):
    @overload
    def effects(
        self,
        outcome: Outcome | None = ...,
        evidence: Findings | None = ...,
        do: States | None = ...,
        *,
        value: Values | None = ...,
        levers: Levers | None = ...,
        order: Order = ...,
        top: int | None = ...,
        intervals: bool | None = ...,
        threads: int | None = ...,
    ) -> Ranking: ...
    @overload
    def effects(
        self,
        outcome: Outcome | None = ...,
        evidence: Rows = ...,
        do: States | Integers | None = ...,
        *,
        value: Values | None = ...,
        levers: Levers | None = ...,
        order: Order = ...,
        top: int | None = ...,
        intervals: bool | None = ...,
        threads: int | None = ...,
        given: Findings | None = ...,
        keep: Names = ...,
        apart: bool = ...,
    ) -> pd.DataFrame: ...
    def effects(
        self,
        outcome: Outcome | None = None,
        evidence: Any = None,
        do: Any = None,
        *,
        value: Values | None = None,
        levers: Levers | None = None,
        order: Order = "absolute",
        top: int | None = None,
        intervals: bool | None = None,
        threads: int | None = None,
        given: Findings | None = None,
        keep: Names = (),
        apart: bool = False,
    ) -> Any:
        """Every intervention, ranked by how far it moves P(outcome | evidence).

        Each row has `variable`, `state`, `probability` (by doing), `change`, `ratio`, `seeing`,
        two logarithms, and `status`. The evidence describes the world after the intervention, so a
        lever that is a finding or causes one is not ranked. Its rows are in the ranking's `apart`,
        with the status "reaches_context", or "impossible_context" if they rule the findings out.

        Args:
            outcome: `{variable: state}`, or `{variable: [states]}`.
            value: In place of an outcome, as in `decide`. Rows then have `value` in place of
                `probability`, and no ratio or logarithms.
            evidence: As in `probability`. Many rows give one DataFrame, in which each row's label
                is repeated for each of its interventions.
            levers: What can be acted on: names, globs, "V=s", or `{variable: states}`. By default,
                every variable but the outcome and those with a finding.
            order: By the size of the change, or the largest "rise" or "fall" first.
            top: Keep this many rows.
            intervals: Whether a fitted model gives `change_low`, `change_high`, `probability_low`,
                `probability_high` and `thin`. By default it does for one query, and not for many.
                What its cases cannot determine is always in `apart`, as "not_identified".
            apart: For many rows, list those that are not ranked in place of the ranking.
        """
        settings = {"outcome": as_dict(outcome), "value": value, "levers": levers, "top": top}
        settings |= order_flags(order) | interval_flags(intervals)
        return self._rank("effects", settings, "effects", evidence, do, threads, given, keep, apart)

    @overload
    def pair_effects(
        self,
        outcome: Outcome | None = ...,
        evidence: Findings | None = ...,
        do: States | None = ...,
        *,
        value: Values | None = ...,
        levers: Levers | None = ...,
        order: Order = ...,
        top: int | None = ...,
        intervals: bool | None = ...,
        threads: int | None = ...,
    ) -> Ranking: ...
    @overload
    def pair_effects(
        self,
        outcome: Outcome | None = ...,
        evidence: Rows = ...,
        do: States | Integers | None = ...,
        *,
        value: Values | None = ...,
        levers: Levers | None = ...,
        order: Order = ...,
        top: int | None = ...,
        intervals: bool | None = ...,
        threads: int | None = ...,
        given: Findings | None = ...,
        keep: Names = ...,
        apart: bool = ...,
    ) -> pd.DataFrame: ...
    def pair_effects(
        self,
        outcome: Outcome | None = None,
        evidence: Any = None,
        do: Any = None,
        *,
        value: Values | None = None,
        levers: Levers | None = None,
        order: Order = "absolute",
        top: int | None = None,
        intervals: bool | None = None,
        threads: int | None = None,
        given: Findings | None = None,
        keep: Names = (),
        apart: bool = False,
    ) -> Any:
        """Every pair of interventions on two variables, ranked as in `effects`.

        Each row has `first_variable`, `first_state`, `second_variable`, `second_state`,
        `probability`, `change`, `log_probability`, `status`, and `interaction`: the change, less
        the changes that the two make alone.
        """
        settings = {"outcome": as_dict(outcome), "value": value, "levers": levers, "top": top}
        settings |= {"pairs": True} | order_flags(order) | interval_flags(intervals)
        return self._rank("effects", settings, "effects", evidence, do, threads, given, keep, apart)

    @overload
    def best_policies(
        self,
        outcome: Outcome | None = ...,
        evidence: Findings | None = ...,
        do: States | None = ...,
        *,
        value: Values | None = ...,
        levers: Levers | None = ...,
        order: Literal["rise", "fall"] = ...,
        top: int | None = ...,
        threads: int | None = ...,
    ) -> Ranking: ...
    @overload
    def best_policies(
        self,
        outcome: Outcome | None = ...,
        evidence: Rows = ...,
        do: States | Integers | None = ...,
        *,
        value: Values | None = ...,
        levers: Levers | None = ...,
        order: Literal["rise", "fall"] = ...,
        top: int | None = ...,
        threads: int | None = ...,
        given: Findings | None = ...,
        keep: Names = ...,
        apart: bool = ...,
    ) -> pd.DataFrame: ...
    def best_policies(
        self,
        outcome: Outcome | None = None,
        evidence: Any = None,
        do: Any = None,
        *,
        value: Values | None = None,
        levers: Levers | None = None,
        order: Literal["rise", "fall"] = "rise",
        top: int | None = None,
        threads: int | None = None,
        given: Findings | None = None,
        keep: Names = (),
        apart: bool = False,
    ) -> Any:
        """For each lever, the best way to set it after looking at its parents.

        Each row has `variable` and its `parents`; `choices`, a state for each setting of those, the
        last fastest, as `with_policies` takes them; the policy's `probability` and `change`; the
        best `constant` state and its `constant_probability`; and the policy's `gain` over that.
        """
        settings = {"outcome": as_dict(outcome), "value": value, "levers": levers, "top": top}
        settings |= order_flags(order, ("rise", "fall"))
        return self._rank("policy", settings, "policies", evidence, do, threads, given, keep, apart)

    def open_path(
        self,
        x: str,
        y: str,
        given: Names = (),
        *,
        evidence: Findings | None = None,
        do: States | None = None,
    ) -> list[str] | None:
        """A shortest path from `x` to `y` that `given` leaves open, or None if there is none.

        Observed variables are given too. `do` cuts the arcs into its variables, and makes them
        given unless they are one of the two ends.
        """
        path: list[str] | None
        path = self._ask_one("dsep", {"x": x, "y": y, "given": given}, evidence, do).get("path")
        return path

    def dsep(
        self,
        x: str,
        y: str,
        given: Names = (),
        *,
        evidence: Findings | None = None,
        do: States | None = None,
    ) -> bool:
        """Whether `x` and `y` are d-separated. The arguments are those of `open_path`."""
        return self.open_path(x, y, given, evidence=evidence, do=do) is None

    def check_adjustment(self, treatment: str, outcome: str, given: Names = ()) -> AdjustmentCheck:
        """Whether adjusting for `given` meets the back-door criterion, and if not, why."""
        settings = {
            "x": treatment,
            "y": outcome,
            "variables": as_tuple(given) or None,
            "check": True,
        }
        fields = self._ask_one("adjust", settings)
        return AdjustmentCheck(fields["valid"], fields["descendants"], fields.get("path"))

    def minimal_adjustment(
        self, treatment: str, outcome: str, *, measured: Names | None = None, unmeasured: Names = ()
    ) -> list[str] | None:
        """A back-door set with no valid proper subset, or None if no valid set can be measured.

        `measured` and `unmeasured` take names or globs. An empty list means that nothing needs
        adjusting for.
        """
        found: list[str] | None = self._adjust(treatment, outcome, measured, unmeasured).get("set")
        return found

    def identifiable(
        self, treatment: str, outcome: str, *, measured: Names | None = None, unmeasured: Names = ()
    ) -> bool:
        """Whether cases of the measured variables determine the effect, by adjusting or otherwise.

        The arguments are those of `minimal_adjustment`.
        """
        return bool(self._adjust(treatment, outcome, measured, unmeasured)["identifiable"])

    def _adjust(
        self, treatment: str, outcome: str, measured: Names | None, unmeasured: Names
    ) -> dict[str, Any]:
        # With the two ends, an empty list of the measured does not mean all.
        listed = None if measured is None else (*as_tuple(measured), treatment, outcome)
        settings = {"x": treatment, "y": outcome, "variables": listed, "unmeasured": unmeasured}
        return self._ask_one("adjust", settings)
