"""Finds the states in one column of a table, whichever library holds it."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _core
from .errors import InputError


class Column(NamedTuple):
    heading: object
    numbers: Callable[[], NDArray[np.floating[Any]] | None]
    """The cells, with NaN for a missing one, unless the column holds other things than numbers."""
    factorized: Callable[[], tuple[NDArray[np.integer[Any]], list[str]]]
    """Each cell's position in a list of the distinct texts, or -1 if it is missing."""
    row_label: Callable[[int], object]
    categorized: tuple[NDArray[np.integer[Any]], list[str]] | None = None
    """The same as `factorized`, if the column holds it already. Some texts may be in no cell."""


def texts_of(values: Any, is_single: bool) -> list[str]:
    """A float32 is the shortest decimal that gives it: 0.1, and not 0.10000000149."""
    return [str(np.float32(value) if is_single else value) for value in values]


def refusal(column: Column, row: int, reason: str) -> InputError:
    return InputError(
        f"the DataFrame: row {column.row_label(row)!r}, column {column.heading!r}: {reason}"
    )


def read_states(
    engine: _core.Engine, variable: str, has_intervals: bool, column: Column
) -> NDArray[np.int32]:
    # Measurements seldom repeat, so listing the distinct ones would only add work.
    if has_intervals and (numbers := column.numbers()) is not None:
        doubles = np.require(numbers, np.float64, ["C", "A", "E"])
        found = _core.read_numbers(engine, variable, doubles, numbers.dtype == np.float32)
        if isinstance(found, tuple):
            raise refusal(column, *found)
        return found
    codes, texts = column.categorized or column.factorized()
    states = _core.read_cells(engine, variable, texts)
    if states and isinstance(states[-1], str):
        if column.categorized:
            # A category that is no state matters only if some cell has it.
            return read_states(engine, variable, False, column._replace(categorized=None))
        raise refusal(column, int(np.argmax(codes == len(states) - 1)), states[-1])
    if states == list(range(len(states))):
        return np.require(codes, np.int32, ["C", "A", "E"])
    # A missing value has the code -1, which picks the last entry.
    return np.array([*states, -1], np.int32).take(codes)
