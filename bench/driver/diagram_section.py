"""Influence diagrams against pyAgrum's solver, and the most probable states of a few variables."""

import csv
import math
import random
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from driver import peers
from driver.networks import write_pig_breeding
from driver.process import DisagreementError, fastest_run, run
from driver.report import Row, Table, Target
from driver.subject import Subject, Tools

HEADLINE = ("DT_Tutor_ID3", "pigs, 7 months", "pigs, 10 months")
MAP_NETWORKS = ("alarm", "hailfinder", "win95pts")
MAP_VARIABLES = 20
MAP_SETS = 10
TOLERANCE = 1e-6


@dataclass(frozen=True)
class Diagram:
    name: str
    source: Path


def diagram_row(tools: Tools, recall: str, diagram: Diagram) -> Row:
    words = (peers.SCRIPTS / "diagrams.py", tools.package, diagram.source, recall)
    report = run(sys.executable, *words, peer=True).checked().json_lines()[0]
    row: dict[str, float | str] = {
        "fulldo, s": report["seconds"],
        "value": f"{report['value']:.8g}" + ("" if report["optimal"] else ", not proven"),
    }
    if "their_refusal" in report:
        return {**row, "pyAgrum's value": report["their_refusal"]}
    ours, theirs = report["value"], report["their_value"]
    # With limited memory, pyAgrum may stop short of the optimum.
    if not math.isclose(ours, theirs, rel_tol=TOLERANCE) and (recall == "all" or theirs > ours):
        raise DisagreementError(f"pyAgrum's value is {theirs}, and ours is {ours}")
    return {
        **row,
        "pyAgrum, s": report["their_seconds"],
        "pyAgrum's value": f"{theirs:.8g}",
        "speed-up": report["their_seconds"] / report["seconds"],
    }


def map_row(subject: Subject) -> Row:
    fulldo, variables = subject.tools.fulldo, subject.info["variables"]
    parents = {name for variable in variables.values() for name in variable["parents"]}
    samples = run(fulldo, "sample", subject.source, "-n", MAP_SETS).checked().output
    times = []
    for seed, case in enumerate(csv.DictReader(samples.splitlines())):
        asked = random.Random(seed).sample(sorted(parents), MAP_VARIABLES)
        findings = [f"--evidence={name}={case[name]}" for name in variables if name not in parents]
        words = (fulldo, "mpe", subject.source, *asked, *findings, "--threads", 1)
        times.append(fastest_run(*words).checked().seconds)
    return {"median, s": sorted(times)[len(times) // 2], "worst, s": max(times)}


def diagrams(subjects: Sequence[Subject]) -> Iterator[Table]:
    tools = subjects[0].tools
    listed = [Diagram(each.name, each.source) for each in subjects if each.is_diagram]
    listed += [
        Diagram(f"pigs, {months} months", write_pig_breeding(tools.scratch, months))
        for months in (7, 10)
    ]
    caption = (
        "From a diagram in memory to its value and policies, through Python on one thread, against "
        "pyAgrum's ShaferShenoyLIMIDInference. Our time includes the worth of every option."
    )
    targets = [
        Target("speed-up", worst=10, rows=HEADLINE, allow_missing=True),
        Target("speed-up", worst=1, allow_missing=True),
    ]
    yield Table("Diagrams with no forgetting", caption, targets).fill(
        listed, partial(diagram_row, tools, "all")
    )
    caption = (
        "The same where each decision sees only its parents. pyAgrum may not find the optimum."
    )
    targets = [Target("fulldo, s", worst=2, at_most=True, rows=HEADLINE[-1:])]
    yield Table("Diagrams with limited memory", caption, targets).fill(
        listed, partial(diagram_row, tools, "links")
    )
    caption = (
        f"The whole process, for {MAP_SETS} random sets of {MAP_VARIABLES} variables, "
        "each with other findings on the leaves. One thread."
    )
    yield Table("Marginal MAP", caption, [Target("worst, s", worst=1, at_most=True)]).fill(
        (each for each in subjects if each.name in MAP_NETWORKS), map_row
    )
