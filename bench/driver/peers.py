"""Runs pyAgrum and Compiled Knowledge at their best, and checks their answers against ours."""

import json
import math
import statistics
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from driver.process import (
    DisagreementError,
    Finished,
    Json,
    MeasurementError,
    fastest_run,
    once,
    run,
)
from driver.subject import Subject

SCRIPTS = Path(__file__).resolve().parent.parent / "peers"

PYAGRUM_ENGINES = ("LazyPropagation", "ShaferShenoyInference")
PYAGRUM_SECONDS = 0.7
PYAGRUM_LIMIT_SECONDS = 120
# pyAgrum reads BIF through float32, and keeps rows that sum to 1 only roughly.
PYAGRUM_TOLERANCE = 1e-5

CK_LIMIT_SECONDS = 100
CK_TOLERANCE = 1e-9
# Few enough that its inputs stay in the cache.
CK_QUERIES = 32
CK_QUESTIONS = ("prob", "marginals")
# The best settings known. Other networks get the choice that suits their size.
CK_SETTINGS = {
    "alarm": ("VE_MIN_WEIGHTED_DEGREE", "LLVM_STACK"),
    "water": ("VE_MIN_WEIGHTED_DEGREE", "LLVM_STACK"),
    "hailfinder": ("FE_MIN_TRADITIONAL_WEIGHTED_FILL", "LLVM_STACK"),
    "pathfinder": ("FE_MIN_WEIGHTED_FILL", "LLVM_STACK"),
    "diabetes": ("VE_MIN_TRADITIONAL_WEIGHTED_FILL", "CYTHON_VM"),
    "pigs": ("VE_MIN_WEIGHTED_FILL", "CYTHON_VM"),
    "munin2": ("VE_MIN_WEIGHTED_FILL", "CYTHON_VM"),
}
CK_MARGINALS_OPTIONS = {"water": {"opt": 0}}
CK_LLVM_MAX_TERMS = 2e5


@dataclass(frozen=True)
class PyagrumResult:
    engine: str
    microseconds: float
    queries: int
    difference: float
    peak_bytes: int


@dataclass(frozen=True)
class CkResult:
    microseconds: float
    set_up_seconds: float
    difference: float
    python_microseconds: float


def largest_difference(
    answers: Sequence[Sequence[float]], queries: Sequence[Json], question: str, tolerance: float
) -> float:
    """In a marginal or in ln P(e). Raises DisagreementError past the tolerance."""
    largest = 0.0
    for answer, query in zip(answers, queries, strict=False):
        ours = query["marginals"] if question == "marginals" else [query["log_probability"]]
        gaps = [abs(a - b) for a, b in zip(answer, ours, strict=False)]
        if len(answer) != len(ours) or not all(map(math.isfinite, gaps)):
            raise DisagreementError("the peer's answer is not finite, or not of our size")
        largest = max(largest, *gaps)
    if largest > tolerance:
        raise DisagreementError(f"the answers disagree by {largest:.1e}")
    return largest


def findings_of(queries: Sequence[Json]) -> list[object]:
    return [query["findings"] for query in queries]


@once
def pyagrum(subject: Subject, pattern: str, question: str) -> PyagrumResult:
    """Its faster engine's result."""
    queries = subject.queries(pattern)
    # A changing pattern changes the cost, so both engines take the same, longer list.
    min_queries = 3 if pattern == "leaves" else 16
    timeout: float = PYAGRUM_LIMIT_SECONDS
    runs: dict[str, list[Json]] = {}
    for engine in PYAGRUM_ENGINES:
        script = SCRIPTS / "pyagrum_queries.py"
        words = (
            sys.executable,
            script,
            subject.bif,
            engine,
            question,
            PYAGRUM_SECONDS,
            min_queries,
        )
        finished = run(*words, stdin=findings_of(queries), timeout=timeout, peer=True)
        if not finished.failure:
            runs[engine] = finished.json_lines()
            # An engine that takes much longer than this cannot be the faster one.
            timeout = finished.seconds + 3
    if not runs:
        raise MeasurementError(f"pyAgrum: {finished.failure}")

    count = min(len(lines) for lines in runs.values())

    def seconds(engine: str) -> float:
        times: list[float] = [line["seconds"] for line in runs[engine]]
        if pattern == "leaves":
            # The first query also builds the junction tree, which later ones reuse.
            return statistics.median(times[1:] or times)
        return statistics.fmean(times[:count])

    best = min(runs, key=seconds)
    answers = [line["answer"] for line in runs[best]]
    difference = largest_difference(answers, queries, question, PYAGRUM_TOLERANCE)
    # Its peak is the leaner engine's, after one query.
    peak_bytes = min(lines[0]["peak_bytes"] for lines in runs.values())
    return PyagrumResult(best, seconds(best) * 1e6, count, difference, peak_bytes)


@once
def our_python(
    subject: Subject, call: str, pattern: str = "leaves", count: int | None = None
) -> float:
    """Microseconds for one query through our package, over the first `count` of a pattern's."""
    queries = subject.queries(pattern)[:count]
    script, package = SCRIPTS / "fulldo_calls.py", subject.tools.package
    words = (sys.executable, script, package, subject.circuit, subject.tools.seconds, call)
    report = run(*words, stdin=findings_of(queries)).checked().json_lines()[0]
    largest_difference(report["answers"], queries, "prob", CK_TOLERANCE)
    return float(report[call])


def pyagrum_first_answer(subject: Subject, timeout: float) -> Finished:
    """The whole process, with its faster engine. A time-out gives a lower bound."""
    findings = subject.queries("leaves")[0]["findings"]
    words = (sys.executable, SCRIPTS / "pyagrum_first_answer.py", subject.bif)
    runs = [
        fastest_run(*words, engine, stdin=findings, timeout=timeout) for engine in PYAGRUM_ENGINES
    ]
    usable = [finished for finished in runs if finished.timed_out or not finished.failure]
    if not usable:
        raise MeasurementError(f"pyAgrum: {runs[0].failure}")
    return min(usable, key=lambda finished: finished.seconds)


@once
def run_compiled_knowledge(subject: Subject) -> Finished:
    """One process serves both questions, because they share the slow first half of the set-up."""
    if any(variable["is_gate"] for variable in subject.variables):
        raise MeasurementError("Compiled Knowledge has no noisy-MAX gates")
    by_size = "LLVM_STACK" if subject.compiled["terms"] < CK_LLVM_MAX_TERMS else "CYTHON_VM"
    pgm_compiler, compiler = CK_SETTINGS.get(subject.name, ("VE_MIN_WEIGHTED_FILL", by_size))
    settings = {
        "network": str(subject.exported("network.json")),
        "call_loop": str(subject.tools.call_loop),
        "pgm_compiler": pgm_compiler,
        "circuit_compiler": compiler,
        "marginals_options": CK_MARGINALS_OPTIONS.get(subject.name, {}),
        "limit_seconds": CK_LIMIT_SECONDS,
    }
    findings = findings_of(subject.queries("leaves")[:CK_QUERIES])
    words = (sys.executable, SCRIPTS / "ck_queries.py", json.dumps(settings))
    return run(*words, stdin=findings, timeout=3 * CK_LIMIT_SECONDS, peer=True)


def compiled_knowledge(subject: Subject, question: str) -> CkResult:
    finished = run_compiled_knowledge(subject)
    line = dict(zip(CK_QUESTIONS, finished.json_lines(), strict=False)).get(question)
    if line is None:
        raise MeasurementError(f"Compiled Knowledge: {finished.failure}")
    queries = subject.queries("leaves")
    difference = largest_difference(line["answers"], queries, question, CK_TOLERANCE)
    return CkResult(
        line["seconds"] * 1e6, line["set_up_seconds"], difference, line["python_seconds"] * 1e6
    )
