"""Results as tables, in HTML and in plain text. The native module keeps every name text."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable, Mapping
from typing import Any

from . import _core
from ._base import Labels

MOST_ROWS = 20
MOST_ITEMS = 6
BAR_PIXELS = 60
LEFT = 'style="text-align:left"'
NAMING_HEADINGS = ("variable", "decision")


def number_text(number: float, logarithm: float | None = None) -> str:
    """As the command prints it. The logarithm stands in where the number is too small."""
    if math.isnan(number):
        return "-"
    if number == 0:
        return "0" if logarithm is None else _core.number_from_logarithm(logarithm)
    if math.isinf(number):
        return str(number)
    return "-" * (number < 0) + _core.number_from_logarithm(math.log(abs(number)))


def plain_text(cell: object) -> str:
    if isinstance(cell, Mapping):
        cell = [f"{name}={state}" for name, state in cell.items()]
    if not isinstance(cell, list | tuple):
        return "-" if cell is None else str(cell)
    return ", ".join(map(str, cell[:MOST_ITEMS])) + ", ..." * (len(cell) > MOST_ITEMS)


def with_caption(labels: Labels | None, variable: str, state: str | None = None) -> str:
    """The variable's name, or its state's, and what the model's author calls it, if anything."""
    name = variable if state is None else state
    if labels is None or variable not in labels.details:
        return name
    details, states = labels.details[variable], labels.states[variable]
    captions = dict(zip(states, details.state_captions, strict=False))
    caption = details.caption if state is None else captions.get(state)
    return f"{name} ({caption})" if caption else name


def cell_text(row: Mapping[str, Any], heading: str, labels: Labels | None) -> str:
    cell = row[heading]
    if isinstance(cell, float):
        return number_text(cell, row.get(f"log_{heading}"))
    if heading == "do" and not cell:
        return "nothing"
    if isinstance(cell, str) and heading == "state" and "variable" in row:
        return with_caption(labels, row["variable"], cell)
    if isinstance(cell, str) and heading.endswith(NAMING_HEADINGS):
        return with_caption(labels, cell)
    return plain_text(cell)


def cell_html(row: Mapping[str, Any], heading: str, labels: Labels | None) -> str:
    opening = "<td>" if isinstance(row[heading], float) else f"<td {LEFT}>"
    return f"{opening}{_core.html_text(cell_text(row, heading, labels))}</td>"


def bar_html(fraction: float | None) -> str:
    width = round(BAR_PIXELS * fraction) if fraction is not None and 0 <= fraction <= 1 else 0
    return f'<td><div style="width:{width}px;height:0.7em;background:#1f6fb2"></div></td>'


def first_rows(rows: Iterable[Mapping[str, Any]]) -> tuple[list[Mapping[str, Any]], list[str]]:
    """Those that are shown, and the headings of the columns that say something."""
    shown = list(itertools.islice(rows, MOST_ROWS))
    headings = [name for name in (shown[0] if shown else ()) if not name.startswith("log_")]
    if "status" in headings and all(row["status"] == "ok" for row in shown):
        headings.remove("status")
    return shown, headings


def rest_text(shown: int, total: int) -> str:
    return f"{shown} of {total:,} rows; to_frame() has all." * (total > shown)


def text_table(
    rows: Iterable[Mapping[str, Any]], total: int, caption: str, labels: Labels | None
) -> str:
    """The first rows, aligned as the command's tables are."""
    shown, headings = first_rows(rows)
    if not shown:
        return f"{caption}\nThere are no rows."
    holds_numbers = [any(isinstance(row[name], float) for row in shown) for name in headings]
    cells = [[cell_text(row, heading, labels) for heading in headings] for row in shown]
    table = _core.table_text(headings, [*holds_numbers, True].index(True), cells)
    return f"{caption}\n{table}{rest_text(len(shown), total)}".rstrip("\n")


def html_table(
    rows: Iterable[Mapping[str, Any]],
    total: int,
    caption: str,
    bars: str | None = None,
    labels: Labels | None = None,
) -> str:
    """The first rows. `bars` names a column of probabilities to draw beside them."""
    shown, headings = first_rows(rows)
    lines = ["".join(f"<th {LEFT}>{_core.html_text(heading)}</th>" for heading in headings)]
    for row in shown:
        cells = "".join(cell_html(row, heading, labels) for heading in headings)
        lines.append(cells + (bar_html(row[bars]) if bars else ""))
    table = "".join(f"<tr>{line}</tr>" for line in lines)
    more = f"<p>{rest_text(len(shown), total)}</p>" * (total > len(shown))
    # The classes keep Jupyter from typesetting names that hold dollar signs.
    return (
        f'<div class="tex2jax_ignore mathjax_ignore"><p>{_core.html_text(caption)}</p>'
        f"<table>{table}</table>{more}</div>"
    )
