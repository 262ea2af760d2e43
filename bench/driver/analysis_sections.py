"""The section on pairs, policies, sensitivity, explanations, samples and learning."""

import sys
from collections.abc import Iterator, Sequence
from functools import partial

from driver.peers import PYAGRUM_LIMIT_SECONDS, PYAGRUM_TOLERANCE, SCRIPTS, largest_difference
from driver.process import Json, MeasurementError, run
from driver.report import Row, Table, Target
from driver.subject import Subject

# A small, a middling and a large network. All pairs on the largest would take minutes.
CHOSEN = ("alarm", "pathfinder", "pigs")
# pyAgrum 2.3.2 was no yardstick for the most probable explanation, where it failed or left
# variables out, or for EM on this network, where it disagreed with EM on its own inference.
MISLEARNED = "pathfinder"
CONTESTS = {
    "joint": "The joint distribution of three variables",
    "information": "Every variable's mutual information with a root",
    "sample": "10,000 samples without evidence",
}


def ours(subject: Subject) -> Json:
    options = ("--shape", "none", "--analyses", subject.folder / "learning.csv")
    return dict(subject.tools.time(subject.circuit, *options)["analyses"])


def pyagrum_seconds(subject: Subject, analysis: str, expected: Sequence[float]) -> float:
    """Raises DisagreementError unless its answer is the expected one."""
    words = (
        SCRIPTS / "pyagrum_analyses.py",
        subject.bif,
        analysis,
        subject.folder / "learning.csv",
    )
    finished = run(
        sys.executable, *words, stdin=ours(subject), timeout=PYAGRUM_LIMIT_SECONDS, peer=True
    )
    theirs = finished.checked().json_lines()[0]
    if expected:
        largest_difference(
            [theirs["answer"]], [{"marginals": expected}], "marginals", PYAGRUM_TOLERANCE
        )
    return float(theirs["seconds"])


def own_row(subject: Subject) -> Row:
    times = ours(subject)["seconds"].items()
    return {f"{name}, ms": seconds * 1e3 for name, seconds in times if name not in CONTESTS}


def contest_row(analysis: str, subject: Subject) -> Row:
    report = ours(subject)
    gains = [report["information"][str(variable)] for variable in report["hidden"][1:]]
    expected = {**report["answers"], "information": gains, "sample": []}[analysis]
    own, theirs = report["seconds"][analysis], pyagrum_seconds(subject, analysis, expected)
    return {"fulldo, ms": own * 1e3, "pyAgrum, ms": theirs * 1e3, "speed-up": theirs / own}


def pairs_row(context: str, subject: Subject) -> Row:
    report = ours(subject)["pairs"][context]
    if "joint_seconds" not in report:
        raise MeasurementError("it has fewer than two levers")
    plain = (report["joint_seconds"] + report["context_seconds"]) * report["pairs"]
    row = {
        "pairs": report["pairs"],
        "each P(y, c), ms": report["joint_seconds"] * report["pairs"] * 1e3,
        "each P(y | c), ms": plain * 1e3,
    }
    for label, key in (("top ten", "top_seconds"), ("whole list", "all_seconds")):
        if key in report:
            row |= {f"{label}, ms": report[key] * 1e3, f"{label} speed-up": plain / report[key]}
    return row


def learning_row(subject: Subject) -> Row:
    report = ours(subject)["learning"]
    expected = [entry for table in report["tables"] for entry in table["entries"]]
    theirs = pyagrum_seconds(subject, "learn", expected) * report["rows"] / report["peer_rows"]
    return {
        "rows": report["rows"],
        "fulldo, s": report["seconds"],
        "pyAgrum, s": theirs,
        "speed-up": theirs / report["seconds"],
        "pyAgrum's rows": f"{report['peer_rows']}, extrapolated",
    }


def analyses(subjects: Sequence[Subject]) -> Iterator[Table]:
    chosen = [subject for subject in subjects if subject.name in CHOSEN] or subjects[:1]
    setting = "The outcome is the last leaf, and the other leaves are observed."
    for context, words in (("leaves", setting), ("no context", "Nothing is observed.")):
        caption = (
            f"{words} Every pair is ranked. The speed-up is over computing each pair's P(y | c) by "
            "itself, without storing or sorting it, extrapolated from random pairs of levers."
        )
        targets = [
            Target(f"{label} speed-up", worst=20, rows=["pathfinder"])
            for label in ("top ten", "whole list")
        ]
        table = Table(f"Pairs of interventions, {context}", caption, targets)
        yield table.fill(chosen, partial(pairs_row, context))
    for analysis, title in CONTESTS.items():
        caption = "Forward samples." if analysis == "sample" else "All leaves but one are observed."
        yield Table(title, caption, [Target("speed-up")]).fill(
            chosen, partial(contest_row, analysis)
        )
    caption = "A fifth of the cells are missing. The tables after two iterations are compared."
    target = Target("speed-up", worst=100, rows=["alarm"])
    learned = [subject for subject in chosen if subject.name != MISLEARNED]
    yield Table("One iteration of EM", caption, [target]).fill(learned, learning_row)
    yield Table("Other analyses", setting).fill(chosen, own_row)
