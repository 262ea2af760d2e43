"""Time one analysis in pyAgrum, and print the seconds and the answer as JSON.

Usage: pyagrum_analyses.py NETWORK.bif ANALYSIS CASES.csv < QUESTION.json
"""

import csv
import json
import math
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pyagrum

Json = dict[str, Any]
Timed = tuple[float, list[float]]
BUDGET_SECONDS = 0.5


def fastest(work: Callable[[], Any]) -> tuple[float, Any]:
    times: list[float] = []
    while sum(times) < BUDGET_SECONDS:
        start = time.perf_counter()
        answer = work()
        times.append(time.perf_counter() - start)
    return min(times), answer


def engine_for(network: Any, question: Json) -> Any:
    engine = pyagrum.LazyPropagation(network)
    engine.setNumberOfThreads(1)
    engine.setEvidence(dict(question["findings"]))
    return engine


def entries(network: Any, table: Any, variables: list[int]) -> list[float]:
    """With the last variable fastest."""
    names = [network.variable(variable).name() for variable in reversed(variables)]
    return list(table.reorganize(names).toarray().ravel().tolist())


def joint(network: Any, question: Json, _: Path) -> Timed:
    def work() -> list[float]:
        engine = engine_for(network, question)
        engine.eraseAllTargets()
        engine.addJointTarget(set(question["few"]))
        return entries(network, engine.jointPosterior(set(question["few"])), question["few"])

    return fastest(work)


def information(network: Any, question: Json, _: Path) -> Timed:
    """Our way, with an inference for each state of the target, and not one for each candidate."""
    target, *others = question["hidden"]

    def work() -> list[float]:
        engine = engine_for(network, question)
        weights = engine.posterior(target).tolist()
        gains = [engine.H(other) for other in others]
        engine.addEvidence(target, weights.index(max(weights)))
        for state, weight in enumerate(weights):
            if weight > 0:
                engine.chgEvidence(target, state)
                gains = [g - weight * engine.H(v) for g, v in zip(gains, others, strict=True)]
        return [gain * math.log(2) for gain in gains]

    return fastest(work)


def sample(network: Any, question: Json, _: Path) -> Timed:
    generator = pyagrum.BNDatabaseGenerator(network)
    return fastest(lambda: generator.drawSamples(question["samples"]))[0], []


def learn(network: Any, question: Json, numbers: Path) -> Timed:
    """The time is what a third iteration adds to the first two, and the answer is after two."""
    variables = [network.variable(variable) for variable in range(network.size())]
    labelled = numbers.with_suffix(".labelled.csv")
    with labelled.open("w", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(variable.name() for variable in variables)
        for line in numbers.read_text().split():
            cells = zip(variables, map(int, line.split(",")), strict=True)
            writer.writerow("?" if state < 0 else v.label(state) for v, state in cells)

    def iterate(iterations: int) -> tuple[float, Any]:
        learner = pyagrum.BNLearner(str(labelled), network, ["?"])
        learner.setNumberOfThreads(1)
        learner.useSmoothingPrior(question["learning"]["prior"])
        learner.useEM(1e-300, 0.0)
        learner.EMsetMaxIter(iterations)
        return fastest(lambda: learner.learnParameters(network, False))

    (first, fitted), (second, _) = iterate(2), iterate(3)
    answer = []
    for variable, table in enumerate(question["learning"]["tables"]):
        answer += entries(network, fitted.cpt(variable), [*table["parents"], variable])
    return second - first, answer


def main() -> None:
    path, name, cases = sys.argv[1:]
    analysis = {work.__name__: work for work in (joint, information, sample, learn)}[name]
    seconds, answer = analysis(pyagrum.loadBN(path), json.load(sys.stdin), Path(cases))
    print(json.dumps({"seconds": seconds, "answer": answer}))


if __name__ == "__main__":
    main()
