"""The section on fitted models: their error, their intervals, their speed and identification."""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from driver.peers import SCRIPTS
from driver.process import DisagreementError, Json, run
from driver.report import Row, Table, Target
from driver.subject import Subject, Tools

CHURN = Path(__file__).resolve().parents[2] / "circuits/examples/churn.bif"
# Constants were tuned on these, and on churn, sachs, insurance and munin1.
TUNED = ("alarm", "child", "hailfinder", "win95pts", "asia", "water")
UNTUNED = ("pathfinder", "pigs", "hepar2", "andes")
# With gaps, EM takes minutes on the others.
WITH_GAPS = ("alarm", "child", "hailfinder", "asia")
SAMPLES = 20


@dataclass(frozen=True)
class Simulated:
    name: str
    path: Path
    samples: int = SAMPLES
    outcome: str = ""


def script(tools: Tools, name: str, *words: object) -> Json:
    finished = run(sys.executable, SCRIPTS / name, tools.package, *words, timeout=1800)
    return finished.checked().json_lines()[0]


def simulation_row(tools: Tools, missing: float, network: Simulated) -> Row:
    report = script(
        tools, "learning_simulation.py", network.path, network.samples, missing, network.outcome
    )
    row: dict[str, float | str] = {"outcome": report["outcome"], "error": report["error"]}
    if "counting_error" in report:
        row["counting's error"] = report["counting_error"]
        row["ratio"] = report["error"] / report["counting_error"]
    row["covered, %"] = 100 * report["covered"]
    if "wrong_signs" in report:
        row["discount's sign wrong"] = report["wrong_signs"]
    if "counting_wrong_signs" in report:
        row["by counting"] = report["counting_wrong_signs"]
    return row


def speed_row(subject: Subject) -> Row:
    report = script(subject.tools, "learning_speed.py", subject.bif, subject.folder / "million.csv")
    if report["difference"] > 1e-9:
        raise DisagreementError(f"pyAgrum's counts differ by {report['difference']:.1e}")
    return {
        "fulldo, s": report["fit"],
        "pyAgrum, s": report["pyagrum"],
        "speed-up": report["pyagrum"] / report["fit"],
        "fulldo from CSV, s": report["command"],
        "pyAgrum from CSV, s": report["pyagrum_reading"] + report["pyagrum"],
        "intervals add, s": report["intervals"],
    }


def identification_row(tools: Tools, graphs: Simulated) -> Row:
    report = script(tools, "y0_identification.py", graphs.samples)
    if report["disagreements"]:
        raise DisagreementError(f"y0 disagrees on {report['disagreements'][0]}")
    return {"graphs": graphs.samples, "identifiable": report["identifiable"], "disagreements": 0}


def learning(subjects: Sequence[Subject]) -> Iterator[Table]:
    tools = subjects[0].tools
    others = [each for each in subjects if each.name in TUNED + UNTUNED] or subjects[:1]
    names = [each.name for each in others]
    churn = Simulated("churn", CHURN, outcome="Cancels")
    for missing, title in ((0.0, "complete cases"), (0.2, "a fifth of the cells missing")):
        caption = (
            f"{SAMPLES} samples of 2,000 rows, fitted from uniform tables. The error is the root "
            "mean square, over every state of every cause of the variable with the most causes."
        )
        targets = [Target("covered, %", worst=90), Target("covered, %", worst=99, at_most=True)]
        chosen = [each for each in others if not missing or each.name in WITH_GAPS]
        networks = [churn, *(Simulated(each.name, each.source) for each in chosen)]
        if not missing:
            # Counting's error is erratic, so 20 samples leave the ratio in doubt by about 0.07.
            networks.insert(1, Simulated("churn, 200 samples", CHURN, 200, "Cancels"))
            churns = [each.name for each in networks[:2]]
            targets.append(Target("ratio", worst=0.8, at_most=True, rows=churns))
            targets.append(Target("ratio", worst=1.1, at_most=True, rows=names))
        table = Table(f"Fitted effects, {title}", caption, targets)
        yield table.fill(networks, partial(simulation_row, tools, missing))

    caption = (
        "A million complete rows, on all cores. The first times leave out reading: ours is the "
        "default fit, and pyAgrum's is learnParameters. The intervals are those of all effects."
    )
    targets = [
        Target("speed-up", worst=10),
        Target("fulldo, s", worst=1, at_most=True),
        Target("intervals add, s", worst=0.2, at_most=True),
    ]
    timed = [each for each in subjects if each.name == "alarm"] or subjects[:1]
    yield Table("Counting", caption, targets).fill(timed, speed_row)

    caption = "Random graphs of 3 to 9 variables, with bidirected arcs and latent variables."
    yield Table("Identification against y0", caption).fill(
        [Simulated("random", Path(), 1000)], partial(identification_row, tools)
    )
