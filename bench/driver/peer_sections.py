"""The sections that set fulldo beside pyAgrum and Compiled Knowledge."""

import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial

from driver import peers
from driver.networks import SIX, TEN
from driver.process import fastest_run
from driver.report import Row, Table, Target
from driver.subject import Subject

OURS = "fulldo, µs"
PYAGRUM = "pyAgrum, µs"
CK = "Compiled Knowledge, µs"
SPEED_UP = "speed-up"
DIFFERENCE = "answers differ by"
LEAST_WAIT_SECONDS = 6
MOST_SPEED_UP = 60
WORDS = {"prob": "P(e)", "marginals": "all marginals"}


@dataclass(frozen=True)
class Contest:
    title: str
    call: str
    pattern: str
    their_question: str
    mean: float
    worst: float


SWEEP = Contest("All leaves, one sweep", "sweep dict", "leaves", "marginals", 550, 130)
BATCH = Contest(
    "All leaves, sweep, a row in a batch", "sweep batch", "leaves", "marginals", 1500, 160
)
CONTESTS = (
    SWEEP,
    BATCH,
    Contest("All leaves, all marginals", "marginals dict", "leaves", "marginals", 750, 150),
    Contest("All leaves, P(e)", "prob dict", "leaves", "prob", 1100, 350),
    Contest("A random fifth, all marginals", "marginals dict", "fifth", "marginals", 200, 20),
    Contest("One leaf, P(e)", "prob dict", "leaf", "prob", 150, 30),
)


def without_the_six(subjects: Sequence[Subject]) -> list[Subject]:
    """Their only target is the sweep's, and the peers take minutes on them."""
    return [subject for subject in subjects if subject.name not in SIX]


def pyagrum_row(contest: Contest, subject: Subject) -> Row:
    theirs = peers.pyagrum(subject, contest.pattern, contest.their_question)
    # Where the pattern changes, so does the cost, so both sides take the same queries.
    count = None if contest.pattern == "leaves" else theirs.queries
    ours = peers.our_python(subject, contest.call, contest.pattern, count)
    return {
        OURS: ours,
        PYAGRUM: theirs.microseconds,
        SPEED_UP: theirs.microseconds / ours,
        "its engine": theirs.engine,
        "its queries": theirs.queries,
        DIFFERENCE: theirs.difference,
    }


def new_pattern_row(subject: Subject) -> Row:
    sweep, new = subject.microseconds("sweep"), subject.microseconds("sweep-new")
    return {
        "same pattern, µs": sweep,
        "new pattern, µs": new,
        "new evaluator, µs": subject.timing("sweep")["first_microseconds"],
        "new / same": new / sweep,
        "batch row with gaps, µs": subject.microseconds("sweep-gaps"),
    }


def against_pyagrum(subjects: Sequence[Subject]) -> Iterator[Table]:
    general = without_the_six(subjects)
    for contest in CONTESTS:
        targets = [Target(SPEED_UP, contest.mean, contest.worst, rows=[s.name for s in general])]
        if contest is SWEEP:
            targets.append(Target(SPEED_UP, worst=2000, rows=SIX))
        caption = (
            f"Against pyAgrum's {WORDS[contest.their_question]}, both through Python on one thread."
        )
        table = Table(contest.title, caption, targets)
        yield table.fill(subjects if contest is SWEEP else general, partial(pyagrum_row, contest))

    caption = (
        "One sweep with all leaves observed. The runtime keeps its projection for a pattern, so "
        "this also times it after another pattern, as an evaluator's very first query, and in a "
        "batch whose rows each lack a different fifth of the leaves."
    )
    table = Table("A new pattern", caption, [Target("new / same", at_most=True)])
    yield table.fill(subjects, new_pattern_row)


def ck_row(question: str, subject: Subject) -> Row:
    theirs = peers.compiled_knowledge(subject, question)
    single, row = (subject.microseconds(f"{question}-{form}") for form in ("prepared", "batch"))
    compile_seconds = subject.compiled["compile_seconds"]
    return {
        OURS: single,
        "not prepared, µs": subject.microseconds(question, prepares=False),
        "batch row, µs": row,
        CK: theirs.microseconds,
        SPEED_UP: theirs.microseconds / single,
        "batch speed-up": theirs.microseconds / row,
        "our compile, s": compile_seconds,
        "its set-up, s": theirs.set_up_seconds,
        "set-up / compile": theirs.set_up_seconds / compile_seconds,
        DIFFERENCE: theirs.difference,
    }


def ck_title(question: str) -> str:
    return f"Compiled Knowledge, {WORDS[question]}"


def against_compiled_knowledge(subjects: Sequence[Subject]) -> Iterator[Table]:
    subjects = without_the_six(subjects)
    # Its set-ups take most of a whole run, so two go at a time, the largest first. A failure is
    # remembered, and reported with its row.
    by_size = sorted(subjects, key=lambda subject: -subject.compiled["terms"])
    with ThreadPoolExecutor(min(2, len(os.sched_getaffinity(0)))) as pool:
        for subject in by_size:
            pool.submit(peers.run_compiled_knowledge, subject)

    caption = (
        "All leaves observed, as a prepared query. Its raw function is called from a native loop, "
        f"and its set-up is limited to {peers.CK_LIMIT_SECONDS} s."
    )
    larger = [subject.name for subject in subjects if subject.compiled["variables"] >= 20]
    targets = [
        Target(SPEED_UP, mean=5, worst=2, rows=larger, allow_missing=True),
        Target(SPEED_UP, worst=1, rows=[s.name for s in subjects if s.name not in larger]),
        Target("batch speed-up", mean=20, worst=2, rows=larger, allow_missing=True),
        Target("set-up / compile", mean=10, allow_missing=True),
    ]
    for question in peers.CK_QUESTIONS:
        yield Table(ck_title(question), caption, targets).fill(subjects, partial(ck_row, question))


def first_answer_row(subject: Subject) -> Row:
    findings = subject.named(subject.queries("leaves")[0]["findings"])
    options = [f"--evidence={name}={state}" for name, state in findings.items()]
    ours = fastest_run(subject.tools.fulldo, "marginals", subject.bif, *options, "--json").checked()
    theirs = peers.pyagrum_first_answer(
        subject, max(LEAST_WAIT_SECONDS, MOST_SPEED_UP * ours.seconds)
    )
    row: dict[str, float | str] = {
        "fulldo, s": ours.seconds,
        "pyAgrum, s": theirs.seconds,
        SPEED_UP: theirs.seconds / ours.seconds,
        "pyAgrum finished": "no, so at least" if theirs.timed_out else "yes",
    }
    if theirs.output:
        reading = subject.tools.time(subject.bif, "--shape", "none", "--effort", 0)["read_seconds"]
        their_reading = float(theirs.output.partition("\n")[0])
        row["our reading, ms"] = reading * 1e3
        row["its reading, ms"] = their_reading * 1e3
        row["reading speed-up"] = their_reading / reading
    return row


def first_answer(subjects: Sequence[Subject]) -> Iterator[Table]:
    caption = (
        "The whole process, from plain BIF to all marginals with all leaves observed. Both sides "
        f"may use every core. pyAgrum is stopped after {LEAST_WAIT_SECONDS} s, or {MOST_SPEED_UP} "
        "times our time if that is more."
    )
    targets = [
        Target(SPEED_UP, worst=2, rows=TEN),
        Target(SPEED_UP, worst=50, rows=("munin1", "link")),
        Target("reading speed-up", worst=3, rows=("diabetes", "mildew")),
    ]
    yield Table("First answer", caption, targets).fill(without_the_six(subjects), first_answer_row)


def memory_row(subject: Subject) -> Row:
    ours = subject.tools.time(subject.circuit, "--shape", "marginals", "--queries", 2)["peak_bytes"]
    theirs = peers.pyagrum(subject, "leaves", "marginals").peak_bytes
    return {"fulldo, MB": ours / 1e6, "pyAgrum, MB": theirs / 1e6, "ours / theirs": ours / theirs}


def peak_memory(subjects: Sequence[Subject]) -> Iterator[Table]:
    caption = (
        "The whole process's peak resident memory for all marginals with all leaves observed. "
        "Ours loads a circuit file; pyAgrum's includes Python."
    )
    large = ("munin1", "munin4", "diabetes")
    target = Target("ours / theirs", worst=0.5, at_most=True, rows=large)
    yield Table("Peak memory", caption, [target]).fill(subjects, memory_row)
