"""What a call from Python adds to the C++ time, and how it compares with Compiled Knowledge's."""

from collections.abc import Iterator, Sequence
from functools import partial

from driver import peers
from driver.peer_sections import CK, SPEED_UP, WORDS, without_the_six
from driver.report import Row, Table, Target
from driver.subject import Subject

# On slower queries, the noise of two measurements is more than their difference.
MAX_QUERY_MICROSECONDS = 10
MAX_SMALL_DICT = 16
# A geometric mean needs positive numbers.
LEAST_DIFFERENCE = 0.01
WAYS_OF_READING = ("marginals", "index", "to_dict", "to_series", "to_frame", "effects", "ranking")


def overhead_row(question: str, subject: Subject) -> Row:
    native, findings = subject.microseconds(question), subject.queries("leaves")[0]["findings"]
    row: dict[str, float] = {"C++, µs": native, "findings": len(findings)}
    for kind in ("array", "dict") if len(findings) <= MAX_SMALL_DICT else ("array",):
        added = peers.our_python(subject, f"{question} {kind}") - native
        row[f"{kind} adds, µs"] = max(added, LEAST_DIFFERENCE)
    return row


def contest_row(question: str, subject: Subject) -> Row:
    ours = peers.our_python(subject, f"{question} dict")
    theirs = peers.compiled_knowledge(subject, question).python_microseconds
    return {"fulldo, µs": ours, CK: theirs, SPEED_UP: theirs / ours}


def reading_row(subject: Subject) -> Row:
    return {f"{way}, µs": peers.our_python(subject, f"{way} dict") for way in WAYS_OF_READING}


def python_calls(subjects: Sequence[Subject]) -> Iterator[Table]:
    subjects = without_the_six(subjects)
    for question in peers.CK_QUESTIONS:
        quick = [each for each in subjects if each.microseconds(question) < MAX_QUERY_MICROSECONDS]
        caption = (
            f"One row with all leaves observed, where C++ takes under {MAX_QUERY_MICROSECONDS} µs. "
            f"Dicts of up to {MAX_SMALL_DICT} findings count as small."
        )
        targets = [
            Target(f"{kind} adds, µs", worst=most, at_most=True, allow_missing=True)
            for kind, most in (("array", 2), ("dict", 5))
        ]
        table = Table(f"Python's overhead, {WORDS[question]}", caption, targets)
        yield table.fill(quick, partial(overhead_row, question))

    caption = (
        "All marginals by themselves, and then with one way of reading them. Last, the effects on "
        "the first variable, by themselves and with all the rows of their ranking."
    )
    targets = [Target("to_dict, µs", worst=15, at_most=True, rows=["alarm"])]
    quick = [each for each in subjects if each.microseconds("marginals") < MAX_QUERY_MICROSECONDS]
    yield Table("Reading an answer in Python", caption, targets).fill(quick, reading_row)

    caption = "Our call with a dict of names, against its call with prepared indicators."
    for question in peers.CK_QUESTIONS:
        targets = [Target(SPEED_UP, mean=5, worst=2, allow_missing=True)]
        table = Table(f"Python against Compiled Knowledge, {WORDS[question]}", caption, targets)
        yield table.fill(subjects, partial(contest_row, question))
