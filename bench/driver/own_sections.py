"""The sections that measure fulldo by itself."""

import math
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from driver.networks import write_family
from driver.process import Json, MeasurementError, fastest_run
from driver.report import Row, Table, Target, text_of
from driver.subject import Subject, Tools

LOG_SMALLEST_DOUBLE = math.log(sys.float_info.min)
SLOW_TO_COMPILE = ("munin1", "link")
CASES_MAX_ROWS = 2_000_000
CASES_MAX_CELLS = 25_000_000


def statistics_row(subject: Subject) -> Row:
    facts = subject.compiled
    return {
        **{key: facts[key] for key in ("variables", "arcs", "states")},
        "states a variable": facts["states"] / facts["variables"],
        "terms": facts["terms"],
    }


def pearl_row(subject: Subject) -> Row:
    states = subject.compiled["states"]
    timing = subject.report("pearl", min_queries=min(8, states))["shapes"]["pearl"]
    timed = len(timing["step_microseconds"])
    sweep_ms = subject.microseconds("sweep") / 1e3
    pearl_ms = timing["microseconds"] * states / 1e3
    return {
        "compile, s": subject.compiled["compile_seconds"],
        "sweep, ms": sweep_ms,
        "Pearl's way, ms": pearl_ms,
        "speed-up": pearl_ms / sweep_ms,
        "inferences timed": "all" if timed == states else f"{timed} of {states}, extrapolated",
    }


def network_statistics(subjects: Sequence[Subject]) -> Table:
    caption = "Terms are the multiply-adds of one bottom-up pass through the dense layers."
    return Table("The paper's Table 1", caption).fill(subjects, statistics_row)


def pearl(subjects: Sequence[Subject]) -> Iterator[Table]:
    caption = (
        "Every atomic intervention, with all leaves observed, on one thread. Pearl's way is one "
        "inference for each state of each variable, on our own kernels."
    )
    others = [subject.name for subject in subjects if subject.name not in SLOW_TO_COMPILE]
    targets = [
        Target("speed-up"),
        Target("compile, s", worst=2, at_most=True, rows=others),
        Target("compile, s", worst=10, at_most=True, rows=SLOW_TO_COMPILE),
    ]
    yield Table("The paper's Table 2", caption, targets).fill(subjects, pearl_row)


def batches_row(subject: Subject) -> Row:
    one, row = subject.microseconds("sweep"), subject.microseconds("sweep-batch")
    return {
        "one sweep, µs": one,
        "a row, µs": row,
        "speed-up": one / row,
        "marginals with gaps, µs": subject.microseconds("marginals-table"),
        "counts with gaps, µs": subject.microseconds("counts-table"),
        "P(e) under other actions, µs": subject.microseconds("prob-actions"),
        "that alone, µs": subject.microseconds("pearl"),
    }


def batches(subjects: Sequence[Subject]) -> Iterator[Table]:
    caption = (
        "A row of a batch, on one thread: the sweep with all leaves observed; marginals and "
        "expected counts with 30% of all cells missing at random; and P(e) where each row forces "
        "another variable."
    )
    targets = [Target("speed-up", worst=2.5, rows=("pigs", "munin2", "munin3"))]
    yield Table("Batches", caption, targets).fill(subjects, batches_row)


def threads_row(subject: Subject) -> Row:
    row: dict[str, float] = {}
    for label, shape in (("batch", "sweep-batch"), ("query", "sweep")):
        one, two = subject.microseconds(shape), subject.microseconds(shape, threads=2)
        row |= {f"{label} on 1, µs": one, f"{label} on 2, µs": two, f"{label} speed-up": one / two}
    return row


def threads(subjects: Sequence[Subject]) -> Iterator[Table]:
    caption = "The sweep with all leaves observed: a row in a batch, and one query."
    targets = [
        Target("batch speed-up", mean=1.7),
        Target("query speed-up", worst=1.4, rows=("munin1", "diabetes")),
    ]
    yield Table("Two threads", caption, targets).fill(subjects, threads_row)


def file_row(subject: Subject) -> Row:
    compile_seconds = subject.compiled["compile_seconds"]
    load_seconds = subject.report("none")["load_seconds"]
    return {
        "file, MB": subject.compiled["file_bytes"] / 1e6,
        "compile, s": compile_seconds,
        "load, s": load_seconds,
        "compile / load": compile_seconds / load_seconds,
    }


def circuit_files(subjects: Sequence[Subject]) -> Iterator[Table]:
    names = [subject.name for subject in subjects]
    slow = [subject.name for subject in subjects if subject.compiled["compile_seconds"] > 0.1]
    targets = [
        Target("file, MB", worst=25, at_most=True, rows=[n for n in names if n != "munin1"]),
        Target("file, MB", worst=100, at_most=True, rows=["munin1"]),
        Target("compile / load", worst=5, rows=slow),
    ]
    caption = "Loading includes verifying. Its target holds where compiling takes over 0.1 s."
    yield Table("Circuit files", caption, targets).fill(subjects, file_row)


@dataclass(frozen=True)
class Family:
    name: str
    size: int


FAMILIES = (Family("chain", 2000), Family("star", 3000))


def time_family(tools: Tools, family: Family, underflowing: bool) -> Json:
    path = tools.scratch / f"{family.name}-{family.size}-{underflowing}.bif"
    write_family(path, family.name, family.size, underflowing)
    report = tools.time(path, "--shape", "prob,marginals,sweep", "--queries", 64)
    if (report["shapes"]["prob"]["log_probability"] < LOG_SMALLEST_DOUBLE) != underflowing:
        raise MeasurementError("the generated query is on the wrong side of underflow")
    return report


def ratios(larger: Json, smaller: Json) -> dict[str, float]:
    return {
        f"{shape} ratio": timing["microseconds"] / smaller["shapes"][shape]["microseconds"]
        for shape, timing in larger["shapes"].items()
    }


def underflow(subjects: Sequence[Subject]) -> Iterator[Table]:
    measure = partial(time_family, subjects[0].tools)
    columns = ["prob ratio", "marginals ratio", "sweep ratio"]

    def underflow_row(family: Family) -> Row:
        low, plain = measure(family, True), measure(family, False)
        return {
            "leaves": family.size,
            "ln P(e)": low["shapes"]["prob"]["log_probability"],
            "sweep, µs": low["shapes"]["sweep"]["microseconds"],
            "without underflow, µs": plain["shapes"]["sweep"]["microseconds"],
            **ratios(low, plain),
        }

    def growth_row(family: Family) -> Row:
        small, large = measure(family, True), measure(Family(family.name, 10 * family.size), True)
        return {
            "leaves": 10 * family.size,
            "compile, s": large["compile_seconds"],
            "sweep, µs": large["shapes"]["sweep"]["microseconds"],
            "compile ratio": large["compile_seconds"] / small["compile_seconds"],
            **ratios(large, small),
        }

    caption = "A query that underflows, against the same graph and pattern with other parameters."
    targets = [Target(column, worst=3, at_most=True) for column in columns]
    yield Table("Underflow", caption, targets).fill(FAMILIES, underflow_row)

    caption = "Ten times as many leaves as above. Linear growth gives a ratio of 10."
    targets = [Target(column, worst=12, at_most=True) for column in columns]
    targets.append(Target("compile ratio", at_most=True))
    yield Table("Growth", caption, targets).fill(FAMILIES, growth_row)


def cases_row(subject: Subject) -> Row:
    columns = len(subject.queries("leaves")[0]["findings"])
    in_a_second = 1e6 / subject.microseconds("prob-batch")
    rows = max(32, int(min(CASES_MAX_ROWS, CASES_MAX_CELLS / columns, in_a_second)))
    table = subject.folder / "cases.csv"
    answers = subject.folder / "answers.csv"
    subject.tools.time(
        subject.circuit, "--shape", "none", "--export-cases", table, "--queries", rows
    )
    words = (subject.tools.fulldo, "prob", subject.circuit, "--cases", table, "-o", answers)
    seconds = fastest_run(*words).checked().seconds

    answered = answers.read_bytes().count(b"\n") - 1
    table.unlink()
    answers.unlink()
    if answered != rows:
        raise MeasurementError(f"{answered} answers to {rows} rows")
    return {"columns": columns, "rows": rows, "seconds": seconds, "rows a second": rows / seconds}


def cases(subjects: Sequence[Subject]) -> Iterator[Table]:
    caption = "`fulldo prob --cases` with the leaves as columns: the whole process, on all cores."
    target = Target("rows a second", worst=1e6, rows=["alarm"])
    yield Table("Tables of cases", caption, [target]).fill(subjects, cases_row)


def throughput(subjects: Sequence[Subject]) -> Iterator[Table]:
    limits = subjects[0].tools.time("--core-limits")

    def throughput_row(subject: Subject) -> Row:
        report = subject.tools.time(subject.source, "--sparse", "never", "--shape", "prob-soft")
        microseconds = report["shapes"]["prob-soft"]["microseconds"]
        rate = report["terms"] / microseconds * 1e6
        return {
            "terms": report["terms"],
            "pass, µs": microseconds,
            "billion terms a second": rate / 1e9,
            "% of multiply-adds": 100 * rate / limits["multiply_adds"],
            "% of memory's doubles": 100 * rate / limits["loads_512_mib"],
        }

    billions = {key: text_of(rate / 1e9) for key, rate in limits.items()}
    caption = (
        "One bottom-up pass through dense layers, with a likelihood on every variable, so that no "
        f"term is skipped. In a second this core does {billions['multiply_adds']} billion "
        f"multiply-adds in registers. It reads {billions['loads_16_kib']} billion doubles from "
        f"16 KiB, {billions['loads_512_kib']} from 512 KiB, {billions['loads_8_mib']} from 8 MiB "
        f"and {billions['loads_512_mib']} from memory."
    )
    table = Table("Terms a second", caption, [Target("billion terms a second")])
    yield table.fill(subjects, throughput_row)
