"""pandas DataFrames in and out. Imported only once one is met, as pandas is no dependency."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ._arguments import Floats
from ._base import Labels
from ._columns import Column, texts_of
from .errors import InputError

# States that pandas.read_csv turns into missing values unless it is told not to.
READ_AS_MISSING = frozenset(
    {"#N/A", "#NA", "<NA>", "N/A", "NA", "NULL", "NaN", "None", "n/a", "nan", "null"}
    | {"-1.#IND", "-1.#QNAN", "-NaN", "-nan", "1.#IND", "1.#QNAN"}
)


def with_index_columns(labels: Labels, frame: pd.DataFrame) -> pd.DataFrame:
    """Evidence is in the index after set_index, or read_csv with index_col=0."""
    levels = [name for name in frame.index.names if isinstance(name, str) and name not in frame]
    named = {*labels.variables, *labels.captions}
    evidence = [name for name in levels if name in named or name.startswith("do(")]
    if not evidence:
        return frame
    return frame.assign(**{name: frame.index.get_level_values(name) for name in evidence})


def column_of(frame: pd.DataFrame, position: int) -> Column:
    series = frame.iloc[:, position]

    def numbers() -> NDArray[np.floating[Any]] | None:
        if series.dtype.kind not in "fiu":
            return None
        is_single = np.asarray(series.iloc[:0]).dtype == np.float32
        return series.to_numpy(np.float32 if is_single else np.float64, na_value=np.nan)

    def with_texts(codes: Any, values: Any) -> tuple[NDArray[np.integer[Any]], list[str]]:
        return codes, texts_of(values, np.asarray(values).dtype == np.float32)

    cells = series.array
    is_categorized = isinstance(cells, pd.Categorical) and len(cells.categories) <= len(cells)
    return Column(
        series.name,
        numbers,
        lambda: with_texts(*pd.factorize(series)),
        lambda row: series.index[[row]].tolist()[0],
        with_texts(cells.codes, cells.categories) if is_categorized else None,
    )


def may_have_lost(state: str, column: pd.Series[Any]) -> bool:
    """read_csv gives neither Python's None nor a category for a state that it took for missing."""
    if isinstance(column.dtype, pd.CategoricalDtype) and state in column.cat.categories:
        return False
    return any(cell is not None for cell in column[column.isna()])


def check_no_state_lost(
    names: Sequence[str], states: NDArray[np.int32], frame: pd.DataFrame, position: int
) -> None:
    for number, state in enumerate(names):
        if state not in READ_AS_MISSING or number in states:
            continue
        if may_have_lost(state, column := frame.iloc[:, position]):
            raise InputError(
                f"the DataFrame: column {column.name!r} has missing values but never the state "
                f"{state!r}, which pandas.read_csv takes for missing; pass it "
                "keep_default_na=False, or if those cells really are unobserved, mark them with "
                ".fillna('')"
            )


class StateLabels(NamedTuple):
    """The variable and state of each entry of an answer. Making them takes longer than a query."""

    asked: Sequence[str] | None
    pairs: pd.MultiIndex
    variables: Any
    states: Any


# Beside the labels and not in them, so that an answer unpickles without pandas.
LATEST: WeakKeyDictionary[Labels, StateLabels] = WeakKeyDictionary()


def state_labels(labels: Labels, asked: Sequence[str] | None) -> StateLabels:
    known = LATEST.get(labels)
    if known is None or known.asked != asked:
        pairs = new_state_index(labels, asked or labels.variables)
        variables, states = (pairs.get_level_values(level).array for level in range(2))
        known = LATEST[labels] = StateLabels(asked, pairs, variables, states)
    return known


def state_index(labels: Labels, asked: Sequence[str] | None) -> pd.MultiIndex:
    return state_labels(labels, asked).pairs.copy()


def frame_by_state(labels: Labels, asked: Sequence[str] | None, values: Floats) -> pd.DataFrame:
    known = state_labels(labels, asked)
    columns = {"variable": known.variables, "state": known.states, "value": values}
    return pd.DataFrame({name: cells.copy() for name, cells in columns.items()}, copy=False)


def new_state_index(labels: Labels, names: Sequence[str]) -> pd.MultiIndex:
    """Its levels keep the file's order, so that pandas finds the codes sorted."""
    pairs = labels.pairs(names)
    levels = [
        {name: code for code, name in enumerate(dict.fromkeys(each))}
        for each in zip(*pairs, strict=True)
    ]
    codes = [[level[pair[depth]] for pair in pairs] for depth, level in enumerate(levels)]
    return pd.MultiIndex([list(level) for level in levels], codes, names=["variable", "state"])


def label_answers(
    labels: Labels, asked: Sequence[str] | None, answers: Floats, frame: pd.DataFrame, name: str
) -> pd.Series[float] | pd.DataFrame:
    if answers.ndim == 1:
        return pd.Series(answers, frame.index, name=name, copy=False)
    return pd.DataFrame(answers, frame.index, state_index(labels, asked), copy=False)


def label_lines(columns: dict[str, Any], cases: NDArray[np.int32], rows: Any) -> pd.DataFrame:
    """Each line gets the label of its case."""
    labels = (
        rows.index[cases] if isinstance(rows, pd.DataFrame) else pd.Index(cases.astype(np.int64))
    )
    return pd.DataFrame(columns, labels, copy=False)


def label_samples(
    labels: Labels, states: NDArray[np.int32], first_row: int, forced: Sequence[str]
) -> pd.DataFrame:
    columns = {
        name: pd.Categorical.from_codes(states[:, number], pd.Index(labels.states[name]))
        for number, name in enumerate(labels.variables)
    }
    columns |= {f"do({name})": columns[name].copy() for name in forced}
    return pd.DataFrame(columns, pd.RangeIndex(first_row, first_row + len(states)))
