"""Tells one query from many, and prepares the many."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from ._arguments import INT32, Names, as_dict, as_states, as_tuple
from ._base import Base
from ._frames import is_frame, read_frame
from .errors import InputError

KINDS_OF_ROWS = "a NumPy array, a pandas or Polars DataFrame, or an Arrow Table"


def why_not(rows: object) -> str:
    kind = type(rows).__name__
    return f", not {kind}" + "; call its collect() first" * (kind == "LazyFrame")


def is_many(evidence: object) -> bool:
    if evidence is None or type(evidence) is dict:
        return False
    return isinstance(evidence, np.ndarray) or is_frame(evidence)


def one_query(evidence: Any, given: Any) -> dict[str, Any] | None:
    if given is not None:
        raise TypeError("given= is for an array or a DataFrame; add those findings to the dict")
    try:
        return as_dict(evidence)
    except TypeError:
        raise TypeError(
            f"the evidence must be a dict, {KINDS_OF_ROWS}{why_not(evidence)}"
        ) from None


def as_positions(model: Base, array: Any) -> Any:
    """State numbers. Where they could be taken for names, only int32 says that they are not."""
    states = as_states(array)
    if array.dtype is INT32 or states.shape[1:] != (len(model._labels.variables),):
        return states
    for number, name in model._labels.misnumbered:
        # -1 is no finding, unless it is a name too.
        if (states[:, number] != -1).any() or "-1" in model._labels.states[name]:
            raise InputError(
                f"the array holds {array.dtype}, and the states of '{name}' stand for numbers "
                "other than their positions; for names pass the DataFrame itself, and for "
                "positions from 0 pass array.astype('int32')"
            )
    return states


def many_queries(
    model: Base, rows: Any, do: Any, given: Any, keep: Names, predicted: Sequence[str] = ()
) -> tuple[Any, Any, dict[str, Any] | None]:
    """The findings, interventions and shared findings, as the native module takes them."""
    if do is not None:
        do = as_positions(model, do) if isinstance(do, np.ndarray) else as_dict(do)
    if given is not None:
        given = as_dict(given)
    if isinstance(rows, np.ndarray):
        return as_positions(model, rows), do, given
    if not is_frame(rows):
        raise TypeError(f"expected {KINDS_OF_ROWS}{why_not(rows)}")
    if isinstance(do, np.ndarray):
        raise TypeError("a DataFrame's interventions go in columns named 'do(V)', not in an array")

    columns = read_frame(model._engine, model._labels, rows, as_tuple(keep), given, do, predicted)
    return columns, do, given
