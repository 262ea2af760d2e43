"""Influence diagrams: their nodes, and their best strategies."""

from __future__ import annotations

import dataclasses
import functools
import math
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, overload

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._arguments import Findings, Integers, Names, States, as_choice, as_floats
from ._base import NO_DETAILS, Details, Labels, Variable
from ._questions import Questions
from ._rows import is_many
from ._tables import in_order
from .errors import InputError, UnknownNameError
from .results import Ranking

if TYPE_CHECKING:
    import pandas as pd

    from ._questions import Rows

Recall = Literal["all", "links"]


@dataclasses.dataclass(frozen=True)
class DecisionNode:
    """A variable whose state is chosen, to build a `Network` from. It observes its parents."""

    name: str
    states: Sequence[str]
    parents: Sequence[str] = ()
    details: Details = NO_DETAILS


@dataclasses.dataclass(frozen=True)
class UtilityNode:
    """A gain or a loss, to build a `Network` from. Utilities add up, each times its weight.

    `values` has an axis for each parent, in order, or is flat with the last parent fastest.
    """

    name: str
    values: ArrayLike
    parents: Sequence[str] = ()
    weight: float = 1
    details: Details = NO_DETAILS


Node: TypeAlias = Variable | DecisionNode | UtilityNode


def as_recall(recall: str) -> str:
    return as_choice("recall", recall, ("all", "links"))


def split_nodes(nodes: Iterable[Node]) -> tuple[list[Variable], list[str], list[Any]]:
    """The variables, in which a decision has a uniform table; the decisions; and the utilities."""
    listed = list(nodes)
    if not any(isinstance(node, DecisionNode | UtilityNode) for node in listed):
        return listed, [], []  # type: ignore[return-value]
    sizes = {node.name: len(node.states) for node in listed if not isinstance(node, UtilityNode)}

    def shape_over(node: Node) -> tuple[int, ...]:
        parents = in_order(node.name, node.parents)
        if unknown := [parent for parent in parents if parent not in sizes]:
            raise UnknownNameError(
                f"'{node.name}' has the parent '{unknown[0]}', which is no variable"
            )
        return tuple(sizes[parent] for parent in parents)

    variables, decisions, utilities = [], [], []
    for node in listed:
        if isinstance(node, DecisionNode):
            table = np.full((*shape_over(node), len(node.states)), 1 / max(len(node.states), 1))
            variables.append(
                Variable(node.name, node.states, table, node.parents, details=node.details)
            )
            decisions.append(node.name)
        elif isinstance(node, UtilityNode):
            shape, values = shape_over(node), np.asarray(node.values, np.float64)
            if hasattr(node.values, "index") and hasattr(node.values, "to_numpy"):
                raise InputError(
                    f"the labels of the values of '{node.name}' would be ignored; pass an array, "
                    "in the order of the states"
                )
            if values.shape not in (shape, (math.prod(shape),)):
                raise InputError(
                    f"the values of '{node.name}' have the shape {values.shape}; it must be {shape}"
                )
            parents = in_order(node.name, node.parents)
            utilities.append(
                (node.name, parents, as_floats(values), float(node.weight), vars(node.details))
            )
        else:
            variables.append(node)
    return variables, decisions, utilities


class Strategy(Ranking):
    """Each decision's policy: a row for each `option`, in each situation that can arise.

    A row has the `decision`, the states that it is `given` and their `probability`, the `worth` of
    the option there, which is the expected total utility, and whether it is `chosen`.

    Attributes:
        value: The expected utility.
        optimal: False if a search under limited memory stopped at its limit.
        bound: No strategy is worth more.
        recall: What the decisions were taken to know.
    """

    def __init__(self, fields: dict[str, Any], labels: Labels | None = None) -> None:
        super().__init__(fields["policies"], fields["value"], None, None, labels)
        self.value: float = fields["value"]
        self.optimal: bool = fields["optimal"]
        self.bound: float = fields["bound"]
        self.recall: Recall = fields["recall"]

    def policy(self, decision: str) -> list[tuple[dict[str, str], str]]:
        """What one decision chooses in each of its situations."""
        rows = [row for row in self if row["decision"] == decision and row["chosen"]]
        if not rows:
            raise UnknownNameError(f"'{decision}' is not a decision that was left open")
        return [(row["given"], row["option"]) for row in rows]

    def _caption(self) -> str:
        doubt = "" if self.optimal else f", which is not proven best: the bound is {self.bound:.8g}"
        return f"Expected utility: {self.value:.8g}{doubt}"


class Diagrams(Questions):
    @functools.cached_property
    def _is_diagram(self) -> bool:
        decisions, utilities, _ = _core.diagram(self._engine)
        return bool(decisions or utilities)

    @property
    def decisions(self) -> list[DecisionNode]:
        """The decisions of an influence diagram. A plain network has none."""
        decisions, _, _ = _core.diagram(self._engine)
        return [
            DecisionNode(name, self.states(name), links, self.variable(name).details)
            for name, links in decisions.items()
        ]

    @property
    def utilities(self) -> list[UtilityNode]:
        """The utilities of an influence diagram. A plain network has none."""
        return [
            UtilityNode(
                name,
                values.reshape([len(self.states(each)) for each in parents]),
                parents,
                weight,
                Details(**details),
            )
            for name, parents, values, weight, details in _core.diagram(self._engine)[1]
        ]

    @property
    def recall(self) -> Recall:
        """Whether a diagram's decisions know "all" that came before, or only their "links"."""
        recall: Recall = _core.diagram(self._engine)[2]
        return recall

    def _nodes(self) -> list[Node]:
        decisions = {decision.name: decision for decision in self.decisions}
        return [
            *(decisions.get(name) or self.variable(name) for name in self.variables),
            *self.utilities,
        ]

    @overload
    def solve(
        self,
        evidence: Findings | None = ...,
        do: States | None = ...,
        *,
        top: int | None = ...,
        effort: float | None = ...,
        threads: int | None = ...,
        given: Findings | None = ...,
        keep: Names = ...,
    ) -> Strategy: ...
    @overload
    def solve(
        self,
        evidence: Rows,
        do: States | Integers | None = ...,
        *,
        top: int | None = ...,
        effort: float | None = ...,
        threads: int | None = ...,
        given: Findings | None = ...,
        keep: Names = ...,
    ) -> pd.DataFrame: ...
    def solve(
        self,
        evidence: Any = None,
        do: Any = None,
        *,
        top: int | None = None,
        effort: float | None = None,
        threads: int | None = None,
        given: Findings | None = None,
        keep: Names = (),
    ) -> Any:
        """The strategy with the greatest expected utility, for an influence diagram.

        Args:
            evidence: What every decision knows already. For a decision, it says what was chosen.
            top: List only this many of each decision's situations, the likeliest.
            effort: Scales the limit on the search under limited memory.
        """
        if not self._is_diagram:
            raise InputError("this network has no decisions or utilities; give decide() a goal")
        settings = {"top": top, "effort": effort}
        if is_many(evidence):
            return self._ask_many("decide", settings, evidence, do, threads, given, keep)
        return Strategy(
            self._ask_one("decide", settings, evidence, do, threads, given), self._labels
        )
