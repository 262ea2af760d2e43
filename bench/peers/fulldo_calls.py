"""Time calls of our Python package, and print one JSON object.

Usage: fulldo_calls.py PACKAGE_FOLDER CIRCUIT SECONDS CALL... < FINDINGS.json

A call is a question and a form, such as "sweep dict" or "prob batch".
"""

import json
import math
import statistics
import sys
import time
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

ROUNDS = 5
# In seconds, for one round.
TOO_SLOW_TO_REPEAT = 2
BATCH_ROWS = 256
# A slow network's batch is cut to this, but stays long enough to share its work.
BATCH_SECONDS = 0.5
LEAST_BATCH_ROWS = 8

Ask = Callable[[Any], Any]


def microseconds_a_call(
    ask: Ask, queries: Sequence[Any], seconds: float, clock: Callable[[], float] = time.perf_counter
) -> float:
    """The median round, after as long again in which repeated queries get prepared."""

    def timed(passes: int) -> float:
        start = clock()
        for _ in range(passes):
            for query in queries:
                ask(query)
        return clock() - start

    warming = [timed(1)]
    if warming[0] > TOO_SLOW_TO_REPEAT:
        return warming[0] / len(queries) * 1e6
    while sum(warming) < seconds:
        warming.append(timed(len(warming)))
    passes = math.ceil(seconds / ROUNDS / timed(1))
    rounds = (timed(passes) for _ in range(ROUNDS if warming[0] < seconds else 3))
    return statistics.median(rounds) / (passes * len(queries)) * 1e6


def questions(circuit: Any, log: bool) -> dict[str, Ask]:
    first = circuit.variables[0]
    outcome = {first: circuit.states(first)[0]}
    return {
        "prob": lambda query: circuit.probability(query, log=log, threads=1),
        "marginals": lambda query: circuit.marginals(query, threads=1),
        "sweep": lambda query: circuit.sweep(query, log=log, threads=1),
        "to_dict": lambda query: circuit.marginals(query, threads=1).to_dict(),
        "to_frame": lambda query: circuit.marginals(query, threads=1).to_frame(),
        "to_series": lambda query: circuit.marginals(query, threads=1).to_series(),
        "index": lambda query: circuit.marginals(query, threads=1)[first],
        "effects": lambda query: circuit.effects(outcome, threads=1),
        "ranking": lambda query: list(circuit.effects(outcome, threads=1)),
    }


def main() -> None:
    sys.path.insert(0, sys.argv[1])
    import fulldo

    circuit, seconds = fulldo.load(sys.argv[2]), float(sys.argv[3])
    names = circuit.variables
    findings = json.load(sys.stdin)
    dicts = [{names[v]: circuit.states(names[v])[s] for v, s in pairs} for pairs in findings]
    table = np.full((len(findings), len(names)), -1, np.int32)
    for row, pairs in zip(table, findings, strict=True):
        for variable, state in pairs:
            row[variable] = state

    answers = [circuit.log_probability(each) for each in dicts]
    # Far below this, some of a sweep's answers may be too small for a double.
    asks = questions(circuit, min(answers) < -500)
    report: dict[str, object] = {"answers": [[answer] for answer in answers]}
    for call in sys.argv[4:]:
        question, form = call.split()
        ask, rows = asks[question], 1
        queries: Sequence[Any] = dicts if form == "dict" else [row[None] for row in table]
        if form == "batch":
            in_time = BATCH_SECONDS * 1e6 / microseconds_a_call(ask, queries[:1], 0.01)
            rows = min(BATCH_ROWS, 2 ** int(math.log2(max(in_time, LEAST_BATCH_ROWS))))
            queries = [np.resize(table, (rows, len(names)))]
        report[call] = microseconds_a_call(ask, queries, seconds) / rows
    print(json.dumps(report))


if __name__ == "__main__":
    main()
