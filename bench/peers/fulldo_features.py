"""Time each feature of our Python package, and print the microseconds as one JSON object.

Usage: fulldo_features.py PACKAGE_FOLDER CIRCUIT FITTED_CIRCUIT SECONDS < QUESTIONS.json
"""

import json
import sys
import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
from fulldo_calls import microseconds_a_call

# For each feature, the call and the arguments that it goes round.
Calls = dict[str, tuple[Callable[..., Any], Sequence[Any]]]


def network_calls(circuit: Any, fitted: Any, asked: dict[str, Any]) -> Calls:
    names = circuit.variables

    def named(findings: list[list[int]]) -> dict[str, str]:
        return {names[v]: circuit.states(names[v])[s] for v, s in findings}

    def listed(key: str) -> list[str]:
        return [names[v] for v in asked[key]]

    def as_array(rows: list[list[list[int]]]) -> Any:
        array = np.full((len(rows), len(names)), -1, np.int32)
        for row, findings in enumerate(rows):
            for variable, state in findings:
                array[row, variable] = state
        return array

    contexts = [named(findings) for findings in asked["findings"]]
    outcome, levers, top = named([asked["outcome"]]), listed("levers"), asked["top"]
    [target] = outcome
    states = circuit.states(target)
    seen = zip(contexts, asked["outcome_states"], strict=True)
    facts = [{**context, target: states[state]} for context, state in seen]
    amounts = {target: {state: number for number, state in enumerate(states, 1)}}

    passes: dict[str, Callable[..., Any]] = {
        "prob": circuit.log_probability,
        "marginals": circuit.marginals,
        "sweep": partial(circuit.sweep, log=True),
    }
    singles: dict[str, Callable[..., Any]] = {
        **passes,
        "mpe": circuit.mpe,
        "sample": partial(circuit.sample_array, asked["samples"]),
        "effects": partial(circuit.effects, outcome, top=top),
        "pairs": partial(circuit.pair_effects, outcome, levers=levers, top=top),
        "all pairs": partial(circuit.pair_effects, outcome, levers=listed("listed_levers")),
        "derivatives": circuit.derivatives,
        "policy": partial(circuit.best_policies, outcome),
        "sensitivity": partial(circuit.sensitivity, outcome, top=top),
        "tune": partial(circuit.tune, outcome, 0.5, top=top),
        "joint": partial(circuit.joint, levers[:2]),
        "information": partial(circuit.information, levers[0]),
        "marginal MAP": partial(circuit.mpe, variables=listed("explained")),
        "effects on a value": partial(circuit.effects, None, value=amounts, top=top),
        "importance": partial(circuit.importance, outcome),
        "decide": partial(circuit.decide, outcome, levers=listed("causes"), top=top),
        "intervals": partial(fitted.effects, outcome, top=top),
    }
    batch, table = [as_array(asked["findings"])], [as_array(asked["table"])]
    without_outcome = [as_array([row[:-1] for row in asked["table"]])]
    had = named(asked.get("had", []))
    what_if = partial(circuit.counterfactual, had=had, variables=target)
    return {
        **{name: (ask, contexts) for name, ask in singles.items()},
        **{f"{name} batch": (ask, batch) for name, ask in passes.items()},
        "counts": (circuit.expected_counts, batch),
        "decide table": (partial(singles["decide"], top=1), without_outcome),
        "counterfactual": (what_if, facts),
        "counterfactual table": (what_if, table),
        "score": (partial(circuit.score, target=target), table),
        "learn": (circuit.learn, [circuit.sample_array(asked["complete_rows"])]),
    }


def main() -> None:
    package, circuit_file, fitted_file, limit = sys.argv[1:]
    sys.path.insert(0, package)
    import fulldo

    circuit, seconds, asked = fulldo.load(circuit_file), float(limit), json.load(sys.stdin)
    calls: Calls = {"solve": (circuit.solve, [None])}
    if "solve" not in asked["seconds"]:
        calls = network_calls(circuit, fulldo.load(fitted_file), asked)

    report = {}
    for name, times in asked["seconds"].items():
        ask, queries = calls[name]
        # As many different queries as the time allows, and two show whether each one compiles.
        count = max(2, int(seconds / 5 / max(times.values())))
        ask = partial(ask, threads=1)
        report[name] = microseconds_a_call(ask, queries[:count], seconds, time.thread_time)
    print(json.dumps(report))


if __name__ == "__main__":
    main()
