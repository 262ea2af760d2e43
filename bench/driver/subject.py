"""One network, with our own measurements of it. Each is taken once, when first needed."""

import gzip
import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from driver.networks import format_suffix
from driver.process import Json, once, run

BATCH_ROWS = 256
# A network with more terms takes many seconds for so many rows.
SLOW_TERMS = 2e7
FEW_ROWS = 16


@dataclass(frozen=True)
class Tools:
    folder: Path
    # How long to time each of our shapes of query.
    seconds: float
    scratch: Path

    @property
    def fulldo(self) -> Path:
        return self.folder / "fulldo"

    @property
    def package(self) -> Path:
        """The folder that holds our Python package."""
        return self.folder.parent / "python"

    def info(self, model: Path) -> Json:
        return dict(json.loads(run(self.fulldo, "info", model, "--json").checked().output))

    @property
    def call_loop(self) -> Path:
        return self.folder / "fulldo_call_loop.so"

    @once
    def time(self, *words: object) -> Json:
        """The timing program's report."""
        program = self.folder / "fulldo-bench"
        return run(program, "--json", "--seconds", self.seconds, *words).checked().json_lines()[0]


class Subject:
    def __init__(self, name: str, source: Path, tools: Tools) -> None:
        self.name = name
        self.source = source
        self.tools = tools
        self.folder = tools.scratch / name
        self.folder.mkdir()

    @property
    def compiled(self) -> Json:
        """The report of compiling on one thread, which also exports the circuit and queries."""
        return self.tools.time(self.source, "--shape", "none", "--export", self.folder)

    def exported(self, file_name: str) -> Path:
        _ = self.compiled
        return self.folder / file_name

    @property
    def circuit(self) -> Path:
        return self.exported("circuit.fdc")

    @cached_property
    def bif(self) -> Path:
        """The network as plain BIF, which is the original text if it came as BIF."""
        path = self.folder / "network.bif"
        if format_suffix(self.source) == ".bif":
            data = self.source.read_bytes()
            path.write_bytes(gzip.decompress(data) if self.source.suffix == ".gz" else data)
        else:
            run(self.tools.fulldo, "convert", self.source, "-o", path).checked()
        return path

    @cached_property
    def info(self) -> Json:
        return self.tools.info(self.source)

    @property
    def is_diagram(self) -> bool:
        return "decisions" in self.info

    @cached_property
    def variables(self) -> list[Json]:
        return list(json.loads(self.exported("network.json").read_text()))

    def named(self, findings: Iterable[Sequence[int]]) -> dict[str, str]:
        return {self.variables[v]["name"]: self.variables[v]["states"][s] for v, s in findings}

    def queries(self, pattern: str) -> list[Json]:
        """The first queries that we time on a pattern, with our answers."""
        return list(json.loads(self.exported(f"{pattern}.json").read_text()))

    def report(
        self, shape: str, threads: int = 1, min_queries: int = 1, prepares: bool = True
    ) -> Json:
        """The timing program's report on loading the circuit and timing one shape."""
        options = ("--shape", shape, "--threads", threads, "--min-queries", min_queries)
        rows = BATCH_ROWS if self.compiled["terms"] < SLOW_TERMS else FEW_ROWS
        return self.tools.time(self.circuit, *options, "--prepares", int(prepares), "--rows", rows)

    def timing(self, shape: str, threads: int = 1) -> Json:
        return dict(self.report(shape, threads)["shapes"][shape])

    def microseconds(self, shape: str, threads: int = 1, prepares: bool = True) -> float:
        return float(
            self.report(shape, threads, prepares=prepares)["shapes"][shape]["microseconds"]
        )
