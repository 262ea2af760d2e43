"""Asks the questions that the native module defines, for one query or for many."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, TypeAlias

from . import _core
from ._arguments import Integers, Names, as_dict, as_threads
from ._base import Base
from ._frames import label_lines
from ._rows import is_many, many_queries, one_query
from .results import Ranking

if TYPE_CHECKING:
    import pandas as pd

    Rows: TypeAlias = pd.DataFrame | Integers


class Questions(Base):
    def _ask_one(
        self,
        name: str,
        settings: dict[str, Any],
        evidence: Any = None,
        do: Any = None,
        threads: int | None = None,
        given: Any = None,
        apart: bool = False,
        only: tuple[str, ...] | None = None,
    ) -> dict[str, Any]:
        """The answer's fields and lists, by name."""
        if apart:
            raise TypeError("apart= is for an array or a DataFrame; read the answer's .apart")
        # A query can take less time than a few calls of Python functions, so the usual arguments
        # skip their conversions.
        if type(evidence) is not dict or given is not None:
            evidence = one_query(evidence, given)
        if do is not None:
            do = as_dict(do)
        return _core.ask(self._engine, name, settings, evidence, do, only, as_threads(threads))

    def _ask_many(
        self,
        name: str,
        settings: dict[str, Any],
        evidence: Any,
        do: Any,
        threads: int | None,
        given: Any,
        keep: Names,
        apart: bool = False,
    ) -> Any:
        """A DataFrame with the columns that the command writes for a file of cases."""
        predicted = _core.predicted(self._engine, name, settings)
        rows = many_queries(self, evidence, do, given, keep, predicted)
        answer = _core.ask_rows(self._engine, name, settings, *rows, apart, as_threads(threads))
        return label_lines(*answer, evidence)

    def _rank(
        self,
        name: str,
        settings: dict[str, Any],
        ranked: str,
        evidence: Any,
        do: Any,
        threads: int | None,
        given: Any,
        keep: Names,
        apart: bool = False,
        baseline: str = "baseline",
    ) -> Any:
        """For one query, the list `ranked` as a Ranking. For many, a DataFrame."""
        if is_many(evidence):
            return self._ask_many(name, settings, evidence, do, threads, given, keep, apart)
        fields = self._ask_one(name, settings, evidence, do, threads, given, apart)
        return Ranking(
            fields[ranked],
            fields[baseline],
            fields.get("log_" + baseline),
            fields.get("apart"),
            self._labels,
        )
