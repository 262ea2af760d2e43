"""Sensitivity, explanation and samples."""

from __future__ import annotations

import itertools
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, overload

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arguments import Findings, Integers, Names, States, as_asked, as_count, as_dict, as_threads
from ._questions import Questions
from ._rows import is_many
from .results import ByState, Explanation, Joint, Ranking

if TYPE_CHECKING:
    import pandas as pd

    from ._questions import Rows


def in_order_of_rank(fields: dict[str, Any]) -> dict[str, Any]:
    """The columns of `importance`, which for one query come by variable unless there are none."""
    order = np.argsort(fields["importance.rank"])
    places = order.tolist()
    columns = {}
    for heading in fields["apart"]:
        cells = fields["asked"] if heading == "variable" else fields["importance." + heading]
        if isinstance(cells, dict):
            cells = list(cells.values())
        columns[heading] = [cells[i] for i in places] if isinstance(cells, list) else cells[order]
    return columns


class Analysis(Questions):
    @overload
    def importance(
        self,
        outcome: States | None = ...,
        evidence: Findings | None = ...,
        do: States | None = ...,
        *,
        levers: Names | Mapping[str, Names] | None = ...,
        gates: bool = ...,
        by: str | None = ...,
        top: int | None = ...,
        threads: int | None = ...,
        given: Findings | None = ...,
        keep: Names = ...,
        apart: bool = ...,
    ) -> Ranking: ...
    @overload
    def importance(
        self,
        outcome: States | None,
        evidence: Rows,
        do: States | Integers | None = ...,
        *,
        levers: Names | Mapping[str, Names] | None = ...,
        gates: bool = ...,
        by: str | None = ...,
        top: int | None = ...,
        threads: int | None = ...,
        given: Findings | None = ...,
        keep: Names = ...,
        apart: bool = ...,
    ) -> pd.DataFrame: ...
    def importance(
        self,
        outcome: States | None = None,
        evidence: Any = None,
        do: Any = None,
        *,
        levers: Names | Mapping[str, Names] | None = None,
        gates: bool = False,
        by: str | None = None,
        top: int | None = None,
        threads: int | None = None,
        given: Findings | None = None,
        keep: Names = (),
        apart: bool = False,
    ) -> Any:
        """The basic events of a fault tree, ranked by criticality. The baseline is the top's Q.

        Each row has the event's own `failure`, Q `if_failed` and `if_ok`, and the measures
        `birnbaum`, `criticality`, `diagnostic`, `achievement` and `reduction`, any of which can be
        `by`. Without an `outcome`, it is that the top event fails. `levers` names the events, which
        may be gates, and `gates` adds them all.
        """
        settings = {"outcome": as_dict(outcome), "levers": levers, "by": by, "top": top}
        settings |= {"gates": gates}
        if is_many(evidence):
            return self._ask_many("importance", settings, evidence, do, threads, given, keep, apart)
        fields = self._ask_one("importance", settings, evidence, do, threads, given, apart)
        columns = fields.get("importance") or in_order_of_rank(fields)
        return Ranking(
            columns, fields["probability"], fields["log_probability"], fields["apart"], self._labels
        )

    @overload
    def sensitivity(
        self,
        outcome: States | None = ...,
        evidence: Findings | None = ...,
        do: States | None = ...,
        *,
        variables: Names | None = ...,
        delta: float = ...,
        top: int | None = ...,
        threads: int | None = ...,
    ) -> Ranking: ...
    @overload
    def sensitivity(
        self,
        outcome: States | None,
        evidence: Rows,
        do: States | Integers | None = ...,
        *,
        variables: Names | None = ...,
        delta: float = ...,
        top: int | None = ...,
        threads: int | None = ...,
        given: Findings | None = ...,
        keep: Names = ...,
    ) -> pd.DataFrame: ...
    def sensitivity(
        self,
        outcome: States | None = None,
        evidence: Any = None,
        do: Any = None,
        *,
        variables: Names | None = None,
        delta: float = 0.1,
        top: int | None = None,
        threads: int | None = None,
        given: Findings | None = None,
        keep: Names = (),
    ) -> Any:
        """Every parameter, ranked by how far it can move P(outcome | evidence, do).

        The rest of a parameter's row varies in proportion. Each row names the parameter by
        `variable`, `state`, `given` (its parents' states) and `row`, and has its `value`, the
        `derivative`, and the exact `low` and `high` of the answer as it moves by up to `delta`.
        Without an outcome, the answer is the expected utility of a diagram's best strategy.
        """
        settings = {"outcome": as_dict(outcome), "variables": variables, "delta": delta, "top": top}
        return self._rank("sensitivity", settings, "parameters", evidence, do, threads, given, keep)

    @overload
    def tune(
        self,
        outcome: States,
        target: float,
        evidence: Findings | None = ...,
        do: States | None = ...,
        *,
        variables: Names | None = ...,
        top: int | None = ...,
        threads: int | None = ...,
    ) -> Ranking: ...
    @overload
    def tune(
        self,
        outcome: States,
        target: float,
        evidence: Rows,
        do: States | Integers | None = ...,
        *,
        variables: Names | None = ...,
        top: int | None = ...,
        threads: int | None = ...,
        given: Findings | None = ...,
        keep: Names = ...,
    ) -> pd.DataFrame: ...
    def tune(
        self,
        outcome: States,
        target: float,
        evidence: Any = None,
        do: Any = None,
        *,
        variables: Names | None = None,
        top: int | None = None,
        threads: int | None = None,
        given: Findings | None = None,
        keep: Names = (),
    ) -> Any:
        """The single parameters that can bring P(outcome | evidence, do) to `target`.

        The smallest `change` comes first. Rows name a parameter as in `sensitivity`, and give its
        `new_value`.
        """
        settings: dict[str, Any] = {"outcome": as_dict(outcome), "variables": variables, "top": top}
        settings["target"] = float(target)
        return self._rank("sensitivity", settings, "parameters", evidence, do, threads, given, keep)

    @overload
    def information(
        self,
        target: str | None = ...,
        evidence: Findings | None = ...,
        do: States | None = ...,
        *,
        variables: Names | None = ...,
        before: Names | None = ...,
        top: int | None = ...,
        threads: int | None = ...,
    ) -> Ranking: ...
    @overload
    def information(
        self,
        target: str | None,
        evidence: Rows,
        do: States | Integers | None = ...,
        *,
        variables: Names | None = ...,
        before: Names | None = ...,
        top: int | None = ...,
        threads: int | None = ...,
        given: Findings | None = ...,
        keep: Names = ...,
    ) -> pd.DataFrame: ...
    def information(
        self,
        target: str | None = None,
        evidence: Any = None,
        do: Any = None,
        *,
        variables: Names | None = None,
        before: Names | None = None,
        top: int | None = None,
        threads: int | None = None,
        given: Findings | None = None,
        keep: Names = (),
    ) -> Any:
        """What to observe next: each `variable`'s `mutual_information` with `target`, in nats.

        Without a target, on a diagram: the `gain` in expected utility from observing each
        `variable` `before` each decision.
        """
        settings = {"target": target, "variables": variables, "before": before, "top": top}
        query = (evidence, do, threads, given, keep)
        baseline = "baseline" if target is None else "entropy"
        return self._rank("information", settings, "variables", *query, baseline=baseline)

    @overload
    def mpe(
        self,
        evidence: Findings | None = ...,
        do: States | None = ...,
        *,
        variables: Names | None = ...,
        threads: int | None = ...,
    ) -> Explanation: ...
    @overload
    def mpe(
        self,
        evidence: Rows,
        do: States | Integers | None = ...,
        *,
        variables: Names | None = ...,
        threads: int | None = ...,
        given: Findings | None = ...,
        keep: Names = ...,
    ) -> pd.DataFrame: ...
    def mpe(
        self,
        evidence: Any = None,
        do: Any = None,
        *,
        variables: Names | None = None,
        threads: int | None = None,
        given: Findings | None = None,
        keep: Names = (),
    ) -> Any:
        """The most probable assignment of all variables that agrees with the evidence.

        Many rows give a DataFrame with a column for each variable, which fills in missing cells.
        With `variables`, it is the most probable assignment of those, with the others summed out.
        """
        settings = {"variables": variables}
        if is_many(evidence):
            return self._ask_many("mpe", settings, evidence, do, threads, given, keep)
        fields = self._ask_one("mpe", settings, evidence, do, threads, given)
        explanation = Explanation(fields["assignment"], fields["log_probability"])
        explanation._labels = self._labels
        return explanation

    def marginal_intervals(
        self,
        evidence: Any = None,
        do: Any = None,
        *,
        variables: Names | None = None,
        threads: int | None = None,
        given: Findings | None = None,
        keep: Names = (),
    ) -> Any:
        """On a fitted model, the `(low, high)` ends of 95% intervals for what `marginals` gives.

        Many rows give one DataFrame, with the columns "P(V=s)", "low(V=s)" and "high(V=s)".
        """
        settings = {"variables": as_asked(variables), "intervals": True}
        if is_many(evidence):
            return self._ask_many("marginals", settings, evidence, do, threads, given, keep)
        fields = self._ask_one("marginals", settings, evidence, do, threads, given)
        return tuple(
            ByState(self._labels, fields["asked"], fields[end], fields["log_probability"])
            for end in ("low", "high")
        )

    @overload
    def joint(
        self,
        variables: Names,
        evidence: Findings | None = ...,
        do: States | None = ...,
        *,
        log: bool = ...,
        threads: int | None = ...,
    ) -> Joint: ...
    @overload
    def joint(
        self,
        variables: Names,
        evidence: Rows,
        do: States | Integers | None = ...,
        *,
        log: bool = ...,
        threads: int | None = ...,
        given: Findings | None = ...,
        keep: Names = ...,
    ) -> pd.DataFrame: ...
    def joint(
        self,
        variables: Names,
        evidence: Any = None,
        do: Any = None,
        *,
        log: bool = False,
        threads: int | None = None,
        given: Findings | None = None,
        keep: Names = (),
    ) -> Any:
        """P(variables | evidence, do), keyed by tuples of their states, the last one fastest."""
        settings = {"variables": variables}
        if is_many(evidence):
            return self._ask_many("joint", settings, evidence, do, threads, given, keep)
        field = "joint.log_probability" if log else "joint.probability"
        fields = self._ask_one("joint", settings, evidence, do, threads, given, only=(field,))
        labels, asked = self._labels, tuple(fields["asked"])
        states = itertools.product(*map(labels.states.__getitem__, asked))
        joint = Joint(zip(states, fields[field].tolist(), strict=True))
        joint.variables, joint._labels = asked, labels
        return joint

    def sample_array(
        self,
        rows: int,
        evidence: Findings | None = None,
        do: States | None = None,
        *,
        seed: int = 0,
        first_row: int = 0,
        threads: int | None = None,
    ) -> NDArray[np.int32]:
        """Exact, independent samples, as an array [rows, variables] of state numbers.

        A row depends only on `seed` and on its number, counted from `first_row`, so several
        processes can each draw a part of one sample.
        """
        query = (as_count("rows", rows), as_dict(evidence), as_dict(do))
        options = (as_count("seed", seed), as_count("first_row", first_row), as_threads(threads))
        return _core.sample(self._engine, *query, *options)

    def sample(
        self,
        rows: int,
        evidence: Findings | None = None,
        do: States | None = None,
        *,
        seed: int = 0,
        first_row: int = 0,
        threads: int | None = None,
    ) -> pd.DataFrame:
        """The samples of `sample_array`, as a DataFrame of categoricals.

        Each intervention and policy gets a `do(V)` column, or `learn` would take it for data.
        """
        from ._pandas import label_samples

        states = self.sample_array(
            rows, evidence, do, seed=seed, first_row=first_row, threads=threads
        )
        forced = _core.forced_in_samples(self._engine, as_dict(do))
        return label_samples(self._labels, states, first_row, forced)
