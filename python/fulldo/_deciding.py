"""Questions about two worlds: what would have been, and what to do given today's facts."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Literal, overload

from ._actions import ActionFile, Assumption, Costs
from ._arguments import (
    FilePath,
    Findings,
    Integers,
    Levers,
    Names,
    Outcome,
    States,
    Values,
    as_dict,
    interval_flags,
    order_flags,
)
from ._rows import is_many
from .decisions import Counterfactual, Decision
from .diagrams import Diagrams
from .errors import InputError

if TYPE_CHECKING:
    import pandas as pd

    from ._questions import Rows


class Deciding(Diagrams):
    @overload
    def decide(
        self,
        outcome: Outcome | None = ...,
        evidence: Findings | None = ...,
        do: States | None = ...,
        *,
        value: Values | None = ...,
        order: Literal["rise", "fall"] = ...,
        levers: Levers | None = ...,
        costs: Costs | None = ...,
        actions: FilePath | None = ...,
        budget: float | None = ...,
        at_most: int | None = ...,
        assume: Assumption | None = ...,
        top: int | None = ...,
        max_sweeps: int | None = ...,
        intervals: bool | None = ...,
        threads: int | None = ...,
        given: Findings | None = ...,
        keep: Names = ...,
        apart: bool = ...,
    ) -> Decision: ...
    @overload
    def decide(
        self,
        outcome: Outcome | None = ...,
        evidence: Rows = ...,
        do: States | Integers | None = ...,
        *,
        value: Values | None = ...,
        order: Literal["rise", "fall"] = ...,
        levers: Levers | None = ...,
        costs: Costs | None = ...,
        actions: FilePath | None = ...,
        budget: float | None = ...,
        at_most: int | None = ...,
        assume: Assumption | None = ...,
        top: int | None = ...,
        max_sweeps: int | None = ...,
        intervals: bool | None = ...,
        threads: int | None = ...,
        given: Findings | None = ...,
        keep: Names = ...,
        apart: bool = ...,
    ) -> pd.DataFrame: ...
    def decide(
        self,
        outcome: Outcome | None = None,
        evidence: Any = None,
        do: Any = None,
        *,
        value: Values | None = None,
        order: Literal["rise", "fall"] = "rise",
        levers: Levers | None = None,
        costs: Costs | None = None,
        actions: FilePath | None = None,
        budget: float | None = None,
        at_most: int | None = None,
        assume: Assumption | None = None,
        top: int | None = None,
        max_sweeps: int | None = None,
        intervals: bool | None = None,
        threads: int | None = None,
        given: Findings | None = None,
        keep: Names = (),
        apart: bool = False,
    ) -> Any:
        """Plans, best first, for a case whose `evidence` describes today, before acting.

        Each row has `do`, which is empty for doing nothing; its `value`, which is the probability
        or the expected value before the `cost`; the `change` from the baseline; and for `value=`
        the `gain`, net of the cost. Unless it is `determined`, a plan counts for the less
        favourable of `monotone` and `independent`. Without a goal, it is `solve` for a diagram.

        Args:
            outcome: `{variable: state}`, or `{variable: [states]}`. Plans rank by its probability.
            evidence: Today's facts, which may include a lever or the outcome. Many rows give one
                DataFrame, with the best plan for each.
            value: In place of `outcome`, `{variable: {state: amount}}`, or the name of a variable
                whose states are numbers. Plans rank by the expected sum, less their cost.
            order: Whether the goal should "rise" or "fall".
            levers: As in `effects`. By default those with a cost, or else every cause of the goal
                that is not a logic gate.
            costs: `{variable: {state: cost}}`, or `{variable: cost}` for every state.
            actions: A CSV file with the columns `lever`, `state` and `cost`.
            budget: What a plan may cost.
            at_most: The most actions in a plan. By default one, or any number within the budget.
            assume: Rank under this assumption alone.
            top: How many plans to list. By default every single action, or else ten; for many
                rows, one.
            max_sweeps: Stop a case's search here. Its answer is then not `optimal`.
            intervals: Whether a fitted model gives `value_low`, `value_high`, `change_low`,
                `change_high` and `thin`. By default it does for one case, and not for many.
            apart: For many rows, list the actions that are not identified in place of the plans.
        """
        plan_options = (value, levers, costs, actions, budget, at_most, assume, max_sweeps)
        if outcome is None and self._is_diagram and all(each is None for each in plan_options):
            if order != "rise":
                raise InputError("a diagram's utilities are always raised; leave order= out")
            return self.solve(evidence, do, top=top, threads=threads, given=given, keep=keep)
        settings = {
            "outcome": as_dict(outcome),
            "value": value,
            "levers": levers,
            "cost": as_dict(costs),
            "actions": None if actions is None else ActionFile(actions),
            "budget": budget,
            "at_most": at_most,
            "assume": assume,
            "top": top,
            "max_sweeps": max_sweeps,
            **interval_flags(intervals),
            **order_flags(order, ("rise", "fall")),
        }
        if is_many(evidence):
            return self._ask_many("decide", settings, evidence, do, threads, given, keep, apart)
        return Decision(self._ask_one("decide", settings, evidence, do, threads, given, apart))

    @overload
    def counterfactual(
        self,
        evidence: Findings,
        had: States,
        *,
        variables: Names | None = ...,
        do: Any = ...,
        assume: Assumption | None = ...,
        log: bool = ...,
        threads: int | None = ...,
        given: Findings | None = ...,
        keep: Names = ...,
    ) -> Counterfactual: ...
    @overload
    def counterfactual(
        self,
        evidence: Rows,
        had: States,
        *,
        variables: Names | None = ...,
        do: Any = ...,
        assume: Assumption | None = ...,
        log: bool = ...,
        threads: int | None = ...,
        given: Findings | None = ...,
        keep: Names = ...,
    ) -> pd.DataFrame: ...
    def counterfactual(
        self,
        evidence: Any,
        had: States,
        *,
        variables: Names | None = None,
        do: Any = None,
        assume: Assumption | None = None,
        log: bool = False,
        threads: int | None = None,
        given: Findings | None = None,
        keep: Names = (),
    ) -> Any:
        """What `variables` would have been, given the facts, had the states in `had` been forced.

        `evidence` and `do` are the facts: what was seen, and what was really done. The answer has
        bounds that hold for every mechanism, and the values under two assumptions. It can itself
        be indexed if the tables determine it, or if you `assume` one of the two.
        """
        settings = {"had": as_dict(had), "variables": variables, "assume": assume}
        if is_many(evidence):
            return self._ask_many("counterfactual", settings, evidence, do, threads, given, keep)
        fields = self._ask_one("counterfactual", settings, evidence, do, threads, given)
        return Counterfactual(self._labels, fields, log)
