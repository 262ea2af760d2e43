"""Fits samples of a network, and compares the fitted effects with the true ones.

Complete samples are also fitted by plain counting.

Usage: learning_simulation.py PACKAGE NETWORK SAMPLES MISSING OUTCOME
"""

import json
import sys
import warnings
from typing import Any

import numpy as np

sys.path.insert(0, sys.argv[1])
import fulldo

ROWS = 2000
DISCOUNT = ("OfferedDiscount", "yes")


def causes_of(network: fulldo.Model, name: str) -> set[str]:
    found: set[str] = set()
    waiting = network.parents(name)
    while waiting:
        if (cause := waiting.pop()) not in found:
            found.add(cause)
            waiting += network.parents(cause)
    return found


def with_uniform_tables(network: fulldo.Model) -> fulldo.Network:
    """So that a fit can take nothing from the truth but its graph and states."""
    return fulldo.Network(
        fulldo.Variable(
            name,
            network.states(name),
            np.full(network.table(name).shape, 1 / len(network.states(name))),
            network.parents(name),
        )
        for name in network.variables
    )


def main() -> None:
    warnings.simplefilter("ignore", fulldo.Note)
    truth = fulldo.compile(sys.argv[2], effort=0.1)
    samples, missing = int(sys.argv[3]), float(sys.argv[4])
    outcome = sys.argv[5] or max(truth.variables, key=lambda name: len(causes_of(truth, name)))
    levers = sorted(causes_of(truth, outcome))

    def effects(model: fulldo.Model, intervals: bool) -> dict[tuple[str, str], Any]:
        event = {outcome: truth.states(outcome)[0]}
        ranking = model.effects(event, levers=levers, intervals=intervals)
        return {(row["variable"], row["state"]): row for row in ranking}

    right = {lever: row["change"] for lever, row in effects(truth, False).items()}
    blank = fulldo.compile(with_uniform_tables(truth), effort=0.1)
    fits, counted = [], []
    for seed in range(samples):
        cases = truth.sample_array(ROWS, seed=seed)
        cases[np.random.default_rng(seed).random(cases.shape) < missing] = -1
        fits.append(effects(blank.learn(cases).model, True))
        if not missing:
            counted.append(effects(blank.learn(cases, prior=0).model, False))

    report: dict[str, Any] = {"outcome": outcome}
    for kind, found in (("", fits), ("counting_", counted)):
        if not found:
            continue
        errors = [fit[lever]["change"] - change for fit in found for lever, change in right.items()]
        report[f"{kind}error"] = float(np.sqrt(np.mean(np.square(errors))))
        if DISCOUNT in right:
            wrong = (fit[DISCOUNT]["change"] * right[DISCOUNT] < 0 for fit in found)
            report[f"{kind}wrong_signs"] = sum(wrong)
    covered = [
        fit[lever]["change_low"] <= change <= fit[lever]["change_high"]
        for fit in fits
        for lever, change in right.items()
    ]
    print(json.dumps({**report, "covered": float(np.mean(covered))}))


if __name__ == "__main__":
    main()
