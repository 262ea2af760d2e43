"""Benchmark fulldo against its targets and its peers, and print the results as Markdown."""

import argparse
import dataclasses
import importlib.metadata
import itertools
import json
import os
import platform
import re
import sys
import tempfile
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from driver import analysis_sections, exported_c, own_sections, peer_sections
from driver.chart import draw_chart
from driver.deciding_section import deciding
from driver.diagram_section import diagrams
from driver.interface_section import interfaces
from driver.learning_section import learning
from driver.networks import PEDIGREES, WIDE, find_networks
from driver.page_section import what_if_page
from driver.python_section import python_calls
from driver.report import Table, markdown, summary
from driver.slices_section import pedigrees, slices
from driver.subject import Subject, Tools
from driver.trees_section import fault_trees
from driver.wide_section import wide_networks

Section = Callable[[Sequence[Subject]], Iterable[Table]]
SECTIONS: dict[str, Section] = {
    "paper": own_sections.pearl,
    "pyagrum": peer_sections.against_pyagrum,
    "ck": peer_sections.against_compiled_knowledge,
    "python": python_calls,
    "export": exported_c.against_compiled_knowledge,
    "first": peer_sections.first_answer,
    "batches": own_sections.batches,
    "threads": own_sections.threads,
    "memory": peer_sections.peak_memory,
    "files": own_sections.circuit_files,
    "underflow": own_sections.underflow,
    "cases": own_sections.cases,
    "analyses": analysis_sections.analyses,
    "decide": deciding,
    "learning": learning,
    "diagrams": diagrams,
    "interfaces": interfaces,
    "page": what_if_page,
    "slices": slices,
    "terms": own_sections.throughput,
}


def make_parser() -> argparse.ArgumentParser:
    build = Path(__file__).resolve().parent.parent / "build"
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    add = parser.add_argument
    add("networks", nargs="*", type=Path, help="network files, or folders to search")
    add("--trees", nargs="+", type=Path, default=[], help="Open-PSA files, or folders of them")
    add("--only", nargs="+", default=[], metavar="NAME", help="networks or groups, by name")
    add("--sections", nargs="+", choices=SECTIONS, default=list(SECTIONS), help="default: all")
    add("--seconds", type=float, default=0.3, help="to time each of our shapes of query for")
    add("--out", type=Path, default=build / "bench-results", help="folder for the results")
    add("--bin", type=Path, default=build / "bin", help="folder of the built programs")
    return parser


def describe_machine() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    processor = model[1] if model else platform.machine()
    installed = {package.name.lower(): package for package in importlib.metadata.distributions()}
    peers = (installed[name] for name in ("pyagrum", "compiled-knowledge") if name in installed)
    software = [f"Python {platform.python_version()}", *(f"{p.name} {p.version}" for p in peers)]
    return f"{processor}, {len(os.sched_getaffinity(0))} cores; {', '.join(software)}."


def main() -> int:
    parser = make_parser()
    arguments = parser.parse_args()
    try:
        networks = find_networks(arguments.networks, arguments.only)
    except ValueError as error:
        parser.error(str(error))
    arguments.out.mkdir(parents=True, exist_ok=True)

    machine = describe_machine()
    parts = [f"# Benchmark\n\n{machine}\n"]
    print(parts[0])
    tables = []
    with tempfile.TemporaryDirectory() as scratch:
        tools = Tools(arguments.bin.resolve(), arguments.seconds, Path(scratch))
        wide = {name: networks.pop(name) for name in WIDE if name in networks}
        families = {name: networks.pop(name) for name in PEDIGREES if name in networks}
        subjects = [Subject(name, path, tools) for name, path in networks.items()]
        # The first table compiles every network, and leaves out those that cannot be compiled.
        statistics = own_sections.network_statistics(subjects)
        subjects = [subject for subject in subjects if subject.name in statistics.rows]
        plain = [subject for subject in subjects if not subject.is_diagram]
        chosen = ((name, subjects if name == "diagrams" else plain) for name in arguments.sections)
        sections = (SECTIONS[name](each) for name, each in chosen if each)
        apart = (
            wide_networks(tools, wide),
            pedigrees(tools, families),
            fault_trees(tools, arguments.trees),
        )
        for table in itertools.chain([statistics], *sections, *apart):
            if table.rows or table.failures:
                tables.append(table)
                parts.append(markdown(table))
                print(parts[-1], flush=True)
    parts.append(summary(tables))
    print(parts[-1])

    results = {"machine": machine, "tables": [dataclasses.asdict(table) for table in tables]}
    (arguments.out / "results.json").write_text(json.dumps(results, indent=1) + "\n")
    (arguments.out / "results.md").write_text("\n".join(parts))
    draw_chart(tables, arguments.out / "chart.svg")
    print(f"The results are in {arguments.out}", file=sys.stderr)
    is_empty = not (subjects or wide or families or arguments.trees)
    return 1 if is_empty or any(table.has_disagreement for table in tables) else 0


if __name__ == "__main__":
    sys.exit(main())
