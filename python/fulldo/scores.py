"""How well a model predicts cases."""

from __future__ import annotations

import dataclasses
import math
from typing import Any


def rows_of(columns: dict[str, Any]) -> list[dict[str, Any]]:
    cells = (column if isinstance(column, list) else column.tolist() for column in columns.values())
    return [dict(zip(columns, row, strict=True)) for row in zip(*cells, strict=True)]


@dataclasses.dataclass(frozen=True)
class Score:
    """Cases count by their weights. What is about the target is None without one.

    Attributes:
        impossible: The cases that the model gives probability 0.
        log_likelihood: The mean, which is minus infinity if any case is impossible.
        log_likelihood_of_possible: The mean over the others.
        target_cases: Those that observe the target, which is predicted from their other cells.
        accuracy: The share in which the most probable state is the true one.
        log_loss: The mean of minus ln P(the true state).
        brier: The mean squared error, summed over the states.
        confusion: The cases, as `confusion[true state][predicted state]`.
        calibration: For each `state` and each tenth of probability, from `low` to `high`, the
            `cases`, their mean `predicted` probability, and the share `observed` in that state.
    """

    cases: float
    impossible: float
    log_likelihood: float
    log_likelihood_of_possible: float
    target: str | None = None
    target_cases: float | None = None
    accuracy: float | None = None
    log_loss: float | None = None
    brier: float | None = None
    confusion: dict[str, dict[str, float]] | None = None
    calibration: list[dict[str, Any]] | None = dataclasses.field(default=None, repr=False)

    @classmethod
    def _of(cls, fields: dict[str, Any]) -> Score:
        del fields["asked"]
        if "target" in fields:
            cells, width = fields["confusion"], math.isqrt(len(fields["confusion"]["cases"]))
            states, cases = cells["predicted"][:width], cells["cases"].reshape(width, width)
            rows = (dict(zip(states, row, strict=True)) for row in cases.tolist())
            confusion = dict(zip(states, rows, strict=True))
            fields.update(confusion=confusion, calibration=rows_of(fields["calibration"]))
        return cls(**fields)
