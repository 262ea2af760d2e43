"""The types of arguments, and their conversion to what the native module takes."""

from __future__ import annotations

import operator
import os
from collections.abc import Iterable, Mapping
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from .errors import InputError

Floats: TypeAlias = NDArray[np.float64]
Integers: TypeAlias = NDArray[np.integer[Any]]
FilePath: TypeAlias = str | os.PathLike[str]
Names: TypeAlias = str | Iterable[str]
Levers: TypeAlias = Names | Mapping[str, Any]
"""Each is "V", a glob or "V=s"; or for each variable a state, several, or None for any."""
Order: TypeAlias = Literal["absolute", "rise", "fall"]
Findings: TypeAlias = Mapping[str, Any]
"""For each variable a state, a set of states, `{state: likelihood}`, or None."""
States: TypeAlias = Mapping[str, Any]
"""One state for each variable."""
Outcome: TypeAlias = Mapping[str, Any]
"""One variable, with a state or several."""
Values: TypeAlias = Names | Mapping[str, Mapping[Any, float] | None]
"""For each variable `{state: amount}`; or None, or just its name, if its states are numbers."""

INT32 = np.dtype(np.int32)
MOST_THREADS = 2**16


def as_dict(items: Any) -> dict[str, Any] | None:
    """Also takes one row of a DataFrame."""
    if items is None or type(items) is dict:
        return items
    if isinstance(items, Mapping):
        return dict(items)
    if getattr(items, "ndim", None) == 1 and hasattr(items, "dropna"):
        row = items.dropna()
        # to_dict() would widen a float32, and 0.1 would no longer be 0.1.
        return dict(zip(row.index, row.array, strict=True))
    raise TypeError(f"expected a dict such as {{variable: state}}, not {type(items).__name__}")


def as_tuple(names: Names) -> tuple[str, ...]:
    return (names,) if isinstance(names, str) else tuple(map(str, names))


def as_asked(names: Names | None) -> tuple[str, ...] | None:
    if names is None:
        return None
    asked = as_tuple(names)
    if not asked:
        raise InputError("the list of variables is empty; name at least one, or pass None for all")
    return asked


def as_states(array: Integers) -> NDArray[np.int32]:
    """The same array, if it already is contiguous int32."""
    if type(array) is np.ndarray and array.dtype is INT32:
        flags = array.flags
        if flags.c_contiguous and flags.aligned:
            return array  # type: ignore[return-value]
    if array.dtype.kind not in "iu":
        raise TypeError(
            f"the array holds {array.dtype}; it must hold state numbers as integers, with -1 for "
            "none (names go in a DataFrame)"
        )
    states = np.require(np.ma.getdata(array), np.int32, ["C", "A", "E"])
    missing = np.ma.getmaskarray(array)
    if np.any((states != np.ma.getdata(array)) & ~missing):
        raise InputError("the array holds a number that is too large to be a state")
    return np.where(missing, np.int32(-1), states).copy() if missing.any() else states


def as_floats(numbers: ArrayLike) -> Floats:
    return np.require(numbers, np.float64, ["C", "A", "E"]).reshape(-1)


def as_count(name: str, count: int, least: int = 0, most: int = 2**64 - 1) -> int:
    if not least <= operator.index(count) <= most:
        raise InputError(f"{name} is {count}; it must be from {least} to {most}")
    return count


def as_threads(threads: int | None) -> int:
    if threads is None:
        return 0
    # The usual count skips its checks, which take as long as a small query.
    is_usual = type(threads) is int and 0 <= threads <= MOST_THREADS
    return threads if is_usual else as_count("threads", threads, most=MOST_THREADS)


def order_flags(
    order: str, choices: Iterable[str] = ("absolute", "rise", "fall")
) -> dict[str, bool]:
    return {} if as_choice("order", order, choices) == "absolute" else {order: True}


def interval_flags(intervals: bool | None) -> dict[str, bool]:
    return {} if intervals is None else {"intervals" if intervals else "no_intervals": True}


def as_choice(name: str, choice: str, choices: Iterable[str]) -> str:
    if choice not in choices:
        raise InputError(f"{name} is {choice!r}; choose from {', '.join(map(repr, choices))}")
    return choice


def as_bytes(size: float | str | None) -> int:
    if size is None:
        return _core.default_max_memory()
    if isinstance(size, str):
        parsed = _core.parse_bytes(size)
        if parsed is None:
            raise InputError(f"max_memory is {size!r}; give bytes, or a size such as '512M'")
        size = parsed
    return as_count("max_memory", int(size), least=1)
