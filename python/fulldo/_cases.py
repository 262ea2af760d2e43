"""Prepares a whole table of weighted cases, for learning and scoring."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._arguments import Floats, Names, as_floats, as_tuple
from ._base import Base
from ._columns import Column
from ._frames import column_of, headings_of, is_frame, is_pandas, series_of
from ._rows import many_queries
from .errors import InputError

# A column is judged by this many cells, to tell whether it holds counts.
ROWS_JUDGED = 10_000
# With more different numbers than this, their spellings do not matter.
MOST_SPELLED = 1000


def weights_of(
    model: Base, cases: Any, weights: ArrayLike | None, keep: Names
) -> tuple[Floats | None, tuple[str, ...]]:
    """Each row's weight, if there are any, and `keep` with the column that holds them."""
    kept = as_tuple(keep)
    if isinstance(weights, str) and not is_frame(cases):
        raise InputError(f"weights is {weights!r}, which is not a column of the cases")
    if is_frame(cases) and (weights is None or isinstance(weights, str)):
        headings = headings_of(cases)
        position = _core.weight_column(model._engine, headings, weights, kept)
        if position is None:
            return None, kept
        kept = (*kept, headings[position])
        weights = series_of(cases, position)
    elif is_pandas(cases) and hasattr(weights, "reindex"):
        weights = cases.iloc[:, :0].assign(weight=weights)["weight"]
    if weights is None:
        return None, kept
    numbers = as_floats(weights)
    if len(numbers) != len(cases):
        raise InputError(f"there are {len(numbers)} weights for {len(cases)} cases")
    return numbers, kept


def check_for_counts(model: Base, frame: Any, findings: Any, kept: tuple[str, ...]) -> None:
    headings = headings_of(frame)
    explained = {_core.find_column(headings, name) for name in kept}
    explained.update(position for position, _, _ in assigned_columns(model, frame, kept))
    for position, heading in enumerate(headings):
        numbers = None if position in explained else column_of(frame, position).numbers()
        if numbers is not None:
            first = as_floats(numbers[:ROWS_JUDGED])
            _core.check_is_no_count(model._engine, findings, heading, first)


def weighted_cases(
    model: Base, cases: Any, do: Any, weights: ArrayLike | None, keep: Names
) -> tuple[Any, Any, Floats | None]:
    """The findings, interventions and any weights, as the native module takes them."""
    numbers, kept = weights_of(model, cases, weights, keep)
    findings, do, _ = many_queries(model, cases, do, None, kept)
    if numbers is not None:
        return findings, do, numbers
    if is_frame(cases):
        check_for_counts(model, with_index(model, cases), findings, kept)
    return findings, do, None


def with_index(model: Base, frame: Any) -> Any:
    if not is_pandas(frame):
        return frame
    from . import _pandas

    return _pandas.with_index_columns(model._labels, frame)


def assigned_columns(model: Base, frame: Any, kept: tuple[str, ...]) -> list[tuple[int, int, bool]]:
    if not (headings := headings_of(frame)):
        raise InputError("the DataFrame has no columns; it needs one for each observed variable")
    return _core.assign_columns(model._engine, headings, kept, None, None, ())


def chosen_categories(frame: Any, position: int) -> list[str] | None:
    """A column's categories, unless they are texts that were only sorted by the alphabet."""
    kind = getattr(series_of(frame, position), "dtype", None)
    if type(kind).__name__ not in ("CategoricalDtype", "Enum") or kind is None:
        return None
    categories = list(kind.categories)
    is_text = all(isinstance(category, str) for category in categories)
    if is_text and not getattr(kind, "ordered", True) and categories == sorted(categories):
        return None
    return [str(category) for category in categories]


def tallied(column: Column, weights: Floats) -> tuple[Any, Floats]:
    """A column's cells with their weights, each different one once unless they are very many."""
    numbers = column.numbers()
    if numbers is not None and len(np.unique(numbers[: 2 * MOST_SPELLED])) > MOST_SPELLED:
        return as_floats(numbers), weights
    codes, texts = column.factorized()
    if numbers is not None:
        # A column of whole numbers becomes one of floats as soon as a cell is missing.
        texts = [text.removesuffix(".0") for text in texts]
    return texts, as_floats(np.bincount(codes + 1, weights, len(texts) + 1)[1:])


def column_values(
    graph: Base, frame: Any, weights: ArrayLike | None, keep: Names
) -> Iterator[tuple[int, Any, Floats | None]]:
    """What `_core.states_from` takes."""
    numbers, kept = weights_of(graph, frame, weights, keep)
    row_weights = np.ones(len(frame)) if numbers is None else numbers
    frame = with_index(graph, frame)
    for position, variable, _ in assigned_columns(graph, frame, kept):
        if categories := chosen_categories(frame, position):
            yield variable, categories, None
        else:
            yield variable, *tallied(column_of(frame, position), row_weights)
