"""The questions that one pair of passes answers."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, overload

import numpy as np

from . import _core
from ._arguments import (
    Findings,
    Floats,
    Integers,
    Names,
    States,
    as_asked,
    as_dict,
    as_threads,
)
from ._base import Labels
from ._core import MARGINALS, PROBABILITY, SWEEP
from ._frames import label_answers
from ._rows import as_positions, is_many, many_queries, one_query
from .diagrams import Diagrams
from .results import ByParameter, ByState, Derivatives

if TYPE_CHECKING:
    import pandas as pd

    from ._questions import Rows

ANSWER_NAMES = {PROBABILITY: "probability", MARGINALS: "P", SWEEP: "do"}


class Passes(Diagrams):
    def _ask(
        self,
        question: int,
        evidence: Any,
        do: Any,
        variables: Names | None,
        log: bool,
        threads: int | None,
        given: Any,
        keep: Names,
    ) -> Any:
        # A query can take less time than a few calls of Python functions, so the usual arguments
        # skip their conversions.
        asked = None if variables is None else as_asked(variables)
        if threads != 1 or type(threads) is not int:
            threads = 0 if threads is None else as_threads(threads)
        if type(evidence) is np.ndarray and do is None and given is None:
            states = as_positions(self, evidence)
            return _core.for_rows(self._engine, question, states, None, None, asked, log, threads)
        if type(evidence) is not dict or given is not None:
            if is_many(evidence):
                rows, do, given = many_queries(self, evidence, do, given, keep)
                answers = _core.for_rows(
                    self._engine, question, rows, do, given, asked, log, threads
                )
                if type(rows) is not list:
                    return answers
                name = "log_" * log + ANSWER_NAMES[question]
                return label_answers(self._labels, asked, answers, evidence, name)
            evidence = one_query(evidence, given)
        if do is not None:
            do = as_dict(do)
        if question == PROBABILITY:
            return _core.probability(self._engine, evidence, do, log, threads)
        array, total = _core.by_state(self._engine, question, evidence, do, asked, log, threads)
        return ByState(self._labels, asked, array, total)

    @overload
    def probability(
        self,
        evidence: Findings | None = ...,
        do: States | None = ...,
        *,
        log: bool = ...,
        threads: int | None = ...,
    ) -> float: ...
    @overload
    def probability(
        self,
        evidence: Integers,
        do: States | Integers | None = ...,
        *,
        log: bool = ...,
        threads: int | None = ...,
        given: Findings | None = ...,
    ) -> Floats: ...
    @overload
    def probability(
        self,
        evidence: pd.DataFrame,
        do: States | None = ...,
        *,
        log: bool = ...,
        threads: int | None = ...,
        given: Findings | None = ...,
        keep: Names = ...,
    ) -> pd.Series[float]: ...
    def probability(
        self,
        evidence: Any = None,
        do: Any = None,
        *,
        log: bool = False,
        threads: int | None = None,
        given: Findings | None = None,
        keep: Names = (),
    ) -> Any:
        """P(evidence | do): a float, an array [rows], or a Series on the DataFrame's index.

        Args:
            evidence: A dict for one query. For many, a DataFrame with a column for each observed
                variable and a `do(V)` column for each forced one, or an integer array
                [rows, variables] of state numbers with -1 for unobserved.
            do: A state to force for each variable, or "*" for the full intervention. Beside an
                array it may also be an array. Findings describe the world after the interventions.
            log: Return natural logarithms, which cannot underflow.
            threads: At most this many; all cores by default. Answers do not depend on it.
            given: Findings that hold in every row of an array or a DataFrame.
            keep: Columns of a DataFrame that are not evidence, whatever they look like.

        Raises:
            UnderflowError: If an answer is positive but too small for a float, without `log`.
        """
        return self._ask(PROBABILITY, evidence, do, None, log, threads, given, keep)

    @overload
    def log_probability(
        self, evidence: Findings | None = ..., do: States | None = ..., *, threads: int | None = ...
    ) -> float: ...
    @overload
    def log_probability(
        self,
        evidence: Integers,
        do: States | Integers | None = ...,
        *,
        threads: int | None = ...,
        given: Findings | None = ...,
    ) -> Floats: ...
    @overload
    def log_probability(
        self,
        evidence: pd.DataFrame,
        do: States | None = ...,
        *,
        threads: int | None = ...,
        given: Findings | None = ...,
        keep: Names = ...,
    ) -> pd.Series[float]: ...
    def log_probability(
        self,
        evidence: Any = None,
        do: Any = None,
        *,
        threads: int | None = None,
        given: Findings | None = None,
        keep: Names = (),
    ) -> Any:
        """`probability(..., log=True)`. It is -inf only for impossible evidence."""
        return self._ask(PROBABILITY, evidence, do, None, True, threads, given, keep)

    @overload
    def marginals(
        self,
        evidence: Findings | None = ...,
        do: States | None = ...,
        *,
        variables: Names | None = ...,
        log: bool = ...,
        threads: int | None = ...,
    ) -> ByState: ...
    @overload
    def marginals(
        self,
        evidence: Integers,
        do: States | Integers | None = ...,
        *,
        variables: Names | None = ...,
        log: bool = ...,
        threads: int | None = ...,
        given: Findings | None = ...,
    ) -> Floats: ...
    @overload
    def marginals(
        self,
        evidence: pd.DataFrame,
        do: States | None = ...,
        *,
        variables: Names | None = ...,
        log: bool = ...,
        threads: int | None = ...,
        given: Findings | None = ...,
        keep: Names = ...,
    ) -> pd.DataFrame: ...
    def marginals(
        self,
        evidence: Any = None,
        do: Any = None,
        *,
        variables: Names | None = None,
        log: bool = False,
        threads: int | None = None,
        given: Findings | None = None,
        keep: Names = (),
    ) -> Any:
        """P(v | evidence, do) for every state v of `variables`, or of all variables.

        The arguments are those of `probability`. A dict gives `answer[variable][state]`, and so
        does a DataFrame, by its columns. An array gives an array [rows, states]; see `columns`.
        Rows whose evidence is impossible are NaN.

        Raises:
            ImpossibleEvidenceError: If a single query's evidence is impossible.
        """
        return self._ask(MARGINALS, evidence, do, variables, log, threads, given, keep)

    @overload
    def sweep(
        self,
        evidence: Findings | None = ...,
        do: States | None = ...,
        *,
        variables: Names | None = ...,
        log: bool = ...,
        threads: int | None = ...,
    ) -> ByState: ...
    @overload
    def sweep(
        self,
        evidence: Integers,
        do: States | Integers | None = ...,
        *,
        variables: Names | None = ...,
        log: bool = ...,
        threads: int | None = ...,
        given: Findings | None = ...,
    ) -> Floats: ...
    @overload
    def sweep(
        self,
        evidence: pd.DataFrame,
        do: States | None = ...,
        *,
        variables: Names | None = ...,
        log: bool = ...,
        threads: int | None = ...,
        given: Findings | None = ...,
        keep: Names = ...,
    ) -> pd.DataFrame: ...
    def sweep(
        self,
        evidence: Any = None,
        do: Any = None,
        *,
        variables: Names | None = None,
        log: bool = False,
        threads: int | None = None,
        given: Findings | None = None,
        keep: Names = (),
    ) -> Any:
        """P(evidence | do(v)) for every state v of `variables`, or of all, from one pair of passes.

        The arguments are those of `probability`, and the answer is shaped as that of `marginals`.
        A swept state replaces any `do` on its own variable. It is defined for impossible evidence.
        """
        return self._ask(SWEEP, evidence, do, variables, log, threads, given, keep)

    def reaching(self, evidence: Findings, do: States | None = None) -> list[str]:
        """The variables that have a finding or cause one that has. Only they can move P(e)."""
        return _core.reaching(self._engine, as_dict(evidence), as_dict(do))

    @overload
    def derivatives(
        self,
        evidence: Findings | None = ...,
        do: States | None = ...,
        *,
        variables: Names | None = ...,
        polynomial: bool = ...,
        log: bool = ...,
        threads: int | None = ...,
    ) -> Derivatives: ...
    @overload
    def derivatives(
        self,
        evidence: Rows,
        do: States | Integers | None = ...,
        *,
        variables: Names | None = ...,
        polynomial: bool = ...,
        log: bool = ...,
        threads: int | None = ...,
        given: Findings | None = ...,
        keep: Names = ...,
    ) -> pd.DataFrame: ...
    def derivatives(
        self,
        evidence: Any = None,
        do: Any = None,
        *,
        variables: Names | None = None,
        polynomial: bool = False,
        log: bool = False,
        threads: int | None = None,
        given: Findings | None = None,
        keep: Names = (),
    ) -> Any:
        """The derivatives of P(evidence | do) in every parameter θ and every indicator λ.

        Those in the parameters of a variable that cannot reach the evidence are 0. `polynomial`
        gives the network polynomial's own, P(parents, evidence), in their place.
        """
        settings = {"variables": variables, "polynomial": polynomial}
        if is_many(evidence):
            return self._ask_many("derivatives", settings, evidence, do, threads, given, keep)
        only = (*(("log_theta", "log_lambda") if log else ("theta", "lambda")), "log_probability")
        fields = self._ask_one("derivatives", settings, evidence, do, threads, given, only=only)
        theta, lambda_, total = (fields[name] for name in only)
        # A decision's policy may remember more than its links, and then has a larger table.
        labels = (
            Labels(_core.with_decisions_made(self._engine)) if self._is_diagram else self._labels
        )
        asked = fields["asked"]
        return Derivatives(
            ByParameter(labels, asked, theta), ByState(labels, asked, lambda_, total), total
        )
