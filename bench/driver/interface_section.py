"""Each feature through each interface, against the bare passes that it needs."""

import csv
import json
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from driver.networks import UNSEEN, write_pig_breeding
from driver.peers import SCRIPTS
from driver.process import Json, MeasurementError, once, processor_seconds, run
from driver.report import Row, Table, Target
from driver.subject import Subject

INTERFACES = ("C++", "C", "Python", "command")
PIG_MONTHS = (4, 9)
# The difference between two runs of a process is no more exact than the larger of these.
PROCESS_NOISE_SECONDS = 0.003
PROCESS_NOISE_SHARE = 0.1

Words = tuple[object, ...]


@dataclass(frozen=True)
class Feature:
    name: str


def fitted_circuit(subject: Subject) -> Path:
    return subject.folder / "fitted.fdc"


def native(subject: Subject) -> Json:
    options = ("--shape", "none", "--features", fitted_circuit(subject))
    return dict(subject.tools.time(subject.circuit, *options)["features"])


@once
def python_microseconds(subject: Subject) -> Json:
    tools = subject.tools
    words = (tools.package, subject.circuit, fitted_circuit(subject), tools.seconds)
    done = run(sys.executable, "-B", SCRIPTS / "fulldo_features.py", *words, stdin=native(subject))
    return done.checked().json_lines()[0]


@once
def command_seconds(subject: Subject, words: Words) -> float:
    return processor_seconds(subject.tools.fulldo, *words, "--threads", 1)


def write_table(subject: Subject, name: str, rows: Sequence[Sequence[Sequence[int]]]) -> Path:
    path = subject.folder / f"{name}.csv"
    with path.open("w") as file:
        writer = csv.DictWriter(file, list(subject.named(rows[0])))
        writer.writeheader()
        writer.writerows(map(subject.named, rows))
    return path


@once
def commands(subject: Subject) -> dict[str, tuple[Words, Words]]:
    """For each feature, its command, and one that does little more than start and load."""
    asked, circuit = native(subject), subject.circuit
    if "solve" in asked["seconds"]:
        return {"solve": (("decide", circuit, "--json"), ("prob", circuit))}

    def listed(key: str) -> list[str]:
        return [subject.variables[number]["name"] for number in asked[key]]

    evidence = subject.folder / "context.json"
    evidence.write_text(json.dumps(subject.named(asked["findings"][0])))
    [(target, state)] = subject.named([asked["outcome"]]).items()
    states = subject.variables[asked["outcome"][0]]["states"]
    amounts = ",".join(f"{name}:{number}" for number, name in enumerate(states, 1))
    outcome, top = ("--outcome", f"{target}={state}"), ("--top", asked["top"])
    levers = listed("levers")
    had = [f"--had={name}={state}" for name, state in subject.named(asked.get("had", [])).items()]
    singles: dict[str, Words] = {
        **{name: (name,) for name in ("prob", "marginals", "sweep", "mpe")},
        **{name: (name, *outcome, *top) for name in ("effects", "policy", "sensitivity")},
        "pairs": ("effects", *levers, *outcome, *top, "--pairs"),
        "all pairs": ("effects", *listed("listed_levers"), *outcome, "--pairs"),
        "tune": ("sensitivity", *outcome, *top, "--target", 0.5),
        "joint": ("joint", *levers[:2]),
        "information": ("information", "--target", levers[0], *top),
        "marginal MAP": ("mpe", *listed("explained")),
        "effects on a value": ("effects", "--value", f"{target}={amounts}", *top),
        "importance": ("importance", *outcome),
        "decide": ("decide", *listed("causes"), *outcome, *top),
        "counterfactual": ("counterfactual", target, *had, "-e", f"{target}={state}"),
        "intervals": ("effects", *outcome, *top),
    }
    found: dict[str, tuple[Words, Words]] = {}
    for name, (command, *rest) in singles.items():
        model = fitted_circuit(subject) if name == "intervals" else circuit
        context = ("--evidence-file", evidence, "--json")
        found[name] = ((command, model, *rest, *context), ("prob", model, *context))

    complete = subject.folder / "complete.csv"
    sampling = ("sample", circuit, "-n", asked["complete_rows"], "-o", complete)
    run(subject.tools.fulldo, *sampling).checked()
    table = write_table(subject, "table", asked["table"])
    contexts = write_table(subject, "contexts", [row[:-1] for row in asked["table"]])
    tables: dict[str, tuple[Path, Words]] = {
        "decide table": (contexts, ("decide", *listed("causes"), *outcome)),
        "counterfactual table": (table, ("counterfactual", target, *had)),
        "score": (table, ("score", "--target", target)),
        "learn": (complete, ("learn", "-o", subject.folder / "learned.bif")),
    }
    for name, (cases, (command, *rest)) in tables.items():
        found[name] = ((command, circuit, *rest, "--cases", cases), ("prob", circuit))
    return found


def feature_row(subject: Subject, feature: Feature) -> Row:
    seconds = native(subject)["seconds"][feature.name]
    passes = seconds["passes"]
    row: dict[str, float | str] = {"passes, µs": passes * 1e6}
    row |= {name: seconds[name] / passes if name in seconds else "" for name in ("C++", "C")}
    row["Python"] = python_microseconds(subject)[feature.name] / 1e6 / passes
    if feature.name in commands(subject):
        whole, start = (command_seconds(subject, each) for each in commands(subject)[feature.name])
        noise = max(PROCESS_NOISE_SECONDS, PROCESS_NOISE_SHARE * start)
        first = native(subject)["first_seconds"][feature.name]["passes"]
        is_clear = whole - start > noise
        row["command"] = (whole - start) / first if is_clear else f"under {noise * 1e3:.0f} ms"
    return row


def interfaces(subjects: Sequence[Subject]) -> Iterator[Table]:
    caption = (
        "Each interface's processor time over that of the bare passes, on one thread. Where C++ is "
        "empty, those passes are the feature. The command's time is without that of starting and "
        "loading the circuit, and is set against the first call of the passes."
    )
    targets = [Target(name, worst=2, at_most=True, allow_missing=True) for name in INTERFACES]
    tools = subjects[0].tools
    chosen = [subject for subject in subjects if subject.name in UNSEEN] or [subjects[0]]
    for months in PIG_MONTHS:
        source = write_pig_breeding(tools.scratch, months)
        chosen.append(Subject(source.stem, source, tools))
    for subject in chosen:
        table = Table(f"Interfaces on {subject.name}", caption, targets)
        try:
            features = map(Feature, native(subject)["seconds"])
            table.fill(features, partial(feature_row, subject))
        except MeasurementError as error:
            table.failures[subject.name] = str(error)
        yield table
