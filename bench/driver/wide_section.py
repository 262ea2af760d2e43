"""Networks that are too wide for dense layers, and so are compiled for their queries alone."""

import itertools
import json
import random
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from driver.networks import random_rows
from driver.process import MeasurementError, fastest_run, run
from driver.report import Row, Table, Target
from driver.subject import Tools

DECLARED_LEAVES = 12
LEVERS = "block*_at_*"
UNFIT_GRID_SIDE = 60


@dataclass(frozen=True)
class WideNetwork:
    name: str
    path: Path

    @property
    def evidence(self) -> Path:
        """NAME.evid if there is one, or else NAME.uai.evid."""
        plain = self.path.with_name(self.path.name.removesuffix(".gz"))
        short = plain.with_suffix(".evid")
        return short if short.exists() else plain.with_name(plain.name + ".evid")


def leaves_of(tools: Tools, network: WideNetwork) -> list[str]:
    info = tools.info(network.path)
    parents = {name for variable in info["variables"].values() for name in variable["parents"]}
    return [name for name in info["variables"] if name not in parents]


def evidence_row(tools: Tools, network: WideNetwork) -> Row:
    words = (network.path, "--evidence-file", network.evidence, "--json")
    return {
        f"{command}, s": fastest_run(tools.fulldo, command, *words).checked().seconds
        for command in ("marginals", "sweep")
    }


def declared_row(tools: Tools, network: WideNetwork) -> Row:
    observed = random.Random(1).sample(leaves_of(tools, network), DECLARED_LEAVES)
    circuit = tools.scratch / f"{network.name}.fdc"
    promises = (f"--intervene={LEVERS}", *(f"--observe={name}" for name in observed))
    compiled = run(tools.fulldo, "compile", network.path, "-o", circuit, *promises).checked()
    report = tools.time(circuit, "--shape", "sweep")
    return {
        "compile, s": compiled.seconds,
        "file, MB": report["file_bytes"] / 1e6,
        "sweep, ms": report["shapes"]["sweep"]["microseconds"] / 1e3,
    }


def fault_tree_row(tools: Tools, network: WideNetwork) -> Row:
    top = leaves_of(tools, network)[-1]
    words = ("effects", network.path, "--outcome", f"{top}=true", "--json")
    finished = run(tools.fulldo, *words).checked()
    return {"effects": len(json.loads(finished.output)["effects"]), "seconds": finished.seconds}


def write_grid(path: Path, side: int) -> None:
    """A UAI file of binary variables with no zeros, each caused by its left and upper neighbour."""
    source = random.Random(1)
    families = [
        [*[v - side] * (v >= side), *[v - 1] * (v % side > 0), v] for v in range(side * side)
    ]
    lines = ["BAYES", len(families), "2 " * len(families), len(families)]
    lines += [" ".join(map(str, [len(family), *family])) for family in families]
    for family in families:
        rows = random_rows(source, 2 ** (len(family) - 1), 2, True)
        lines.append(" ".join(map(repr, [2 * len(rows), *itertools.chain(*rows)])))
    path.write_text("\n".join(map(str, lines)))


def refusal_row(tools: Tools, network: WideNetwork) -> Row:
    write_grid(network.path, UNFIT_GRID_SIDE)
    words = ("compile", network.path, "-o", tools.scratch / "unfit.fdc", "--max-memory", "4G")
    finished = run(tools.fulldo, *words)
    if "dense layers for this network need" not in finished.failure:
        raise MeasurementError(finished.failure or "it was not refused")
    return {"seconds": finished.seconds}


def wide_networks(tools: Tools, paths: Mapping[str, Path]) -> Iterator[Table]:
    networks = [WideNetwork(name, path) for name, path in paths.items()]
    if not networks:
        return

    def of_family(family: str) -> list[WideNetwork]:
        return [network for network in networks if network.name.startswith(family)]

    def at_most(column: str, limit: float) -> Target:
        return Target(column, worst=limit, at_most=True)

    caption = "The whole process, with the findings of the network's evidence file."
    targets = [at_most("marginals, s", 2), at_most("sweep, s", 30)]
    yield Table("Wide grids", caption, targets).fill(
        (network for network in networks if network.evidence.exists()), partial(evidence_row, tools)
    )
    caption = (
        f"Compiled for {DECLARED_LEAVES} random leaves and the levers `{LEVERS}`. Each sweep has "
        "new findings, on one thread."
    )
    targets = [at_most("compile, s", 60), at_most("sweep, ms", 10)]
    yield Table("Wide, with declared queries", caption, targets).fill(
        of_family("blockmap"), partial(declared_row, tools)
    )
    caption = "Every part's and gate's effect on the top event: the whole process."
    yield Table("A fault tree", caption, [at_most("seconds", 60)]).fill(
        of_family("faulttree"), partial(fault_tree_row, tools)
    )
    caption = f"Refusing a {UNFIT_GRID_SIDE} × {UNFIT_GRID_SIDE} grid without zeros."
    yield Table("A network that fits no route", caption, [at_most("seconds", 60)]).fill(
        [WideNetwork("grid", tools.scratch / "grid.uai")], partial(refusal_row, tools)
    )
