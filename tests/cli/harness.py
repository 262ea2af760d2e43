"""Runs the fulldo command, named by $FULLDO, in a folder of its own for each test."""

import csv
import io
import itertools
import json
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FULLDO = str(Path(os.environ.get("FULLDO", ROOT / "build/bin/fulldo")).resolve())


def bif(*variables):
    """BIF text for tuples of a name, its states, its parents and its rows, last parent fastest."""
    states = {name: own for name, own, _, _ in variables}
    lines = ["network test { }"]
    for name, own in states.items():
        listed = ", ".join(f'"{state}"' for state in own)
        lines.append(f'variable "{name}" {{ type discrete [ {len(own)} ] {{ {listed} }}; }}')
    for name, _, parents, rows in variables:
        given = " | " + ", ".join(f'"{parent}"' for parent in parents) if parents else ""
        numbers = ", ".join(str(p) for column in zip(*rows, strict=True) for p in column)
        lines.append(f'probability ( "{name}"{given} ) {{ table {numbers}; }}')
    return "\n".join(lines) + "\n"


def roots(**states):
    """Independent variables whose states have probabilities in the ratio 1 : 2 : 3 and so on."""
    variables = []
    for name, own in states.items():
        weights = range(1, len(own) + 1)
        variables.append((name, own, [], [[weight / sum(weights) for weight in weights]]))
    return bif(*variables)


def star(children):
    """Each of the children of 'hub' is 'rare' with probability 0.01 or 0.02."""
    rows = [[0.01, 0.99], [0.02, 0.98]]
    leaves = [(f"c{i}", ["rare", "usual"], ["hub"], rows) for i in range(children)]
    return bif(("hub", ["a", "b"], [], [[0.5, 0.5]]), *leaves)


def wide_network(side=30):
    """A grid, in which each variable depends on the one above it and the one to its left."""
    variables = []
    for row, column in itertools.product(range(side), repeat=2):
        parents = [f"g{r}_{c}" for r, c in ((row - 1, column), (row, column - 1)) if min(r, c) >= 0]
        chances = [0.85, 0.6, 0.3 + 0.01 * row, 0.1][: 2 ** len(parents)]
        variables.append(
            (f"g{row}_{column}", ["yes", "no"], parents, [[p, 1 - p] for p in chances])
        )
    return bif(*variables)


HOSTILE_NAMES = (
    "</script><script>window.broken=1</script>",
    "<img src=x onerror='window.broken=1'>",
    'say "hi" \\N \\',
    "a]b>c&amp;{{rows}}",
    "red\x1b[31m\ttab",
    "降雨 дождь",
)


def hostile_network():
    """XMLBIF for a chain to Y, whose variables and first states are the hostile names."""
    names = ["".join(f"&#{ord(c)};" for c in name) for name in (*HOSTILE_NAMES, "Y")]
    parts = [f"<BIF VERSION='0.3'><NETWORK><NAME>{names[0]}</NAME>"]
    for parent, name in zip([None, *names], names, strict=False):
        given, table = (f"<GIVEN>{parent}</GIVEN>", ".9 .1 .2 .8") if parent else ("", ".3 .7")
        parts.append(
            f"<VARIABLE><NAME>{name}</NAME><OUTCOME>{name}</OUTCOME><OUTCOME>no</OUTCOME>"
            f"</VARIABLE><DEFINITION><FOR>{name}</FOR>{given}<TABLE>{table}</TABLE></DEFINITION>"
        )
    return "".join(parts) + "</NETWORK></BIF>"


def printable(name):
    return "".join(c if c >= " " else f"\\x{ord(c):02X}" for c in name)


class CommandTest(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        for example in (ROOT / "circuits/examples").iterdir():
            shutil.copy(example, self.folder)

    def write(self, name, content):
        (self.folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    def read(self, name):
        return (self.folder / name).read_bytes()

    def files(self):
        return sorted(path.name for path in self.folder.iterdir())

    def command(self, line, *words):
        """`line` is split at spaces, and `words` are not."""
        return [FULLDO, *line.split(), *words]

    def call(self, line, *words, status=0, **options):
        options.setdefault("stdout", subprocess.PIPE)
        done = subprocess.run(
            self.command(line, *words),
            cwd=self.folder,
            stderr=subprocess.PIPE,
            timeout=120,
            **options,
        )
        done.stdout, done.stderr = (done.stdout or b"").decode(), done.stderr.decode()
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def text(self, line, *words):
        return self.call(line, *words).stdout

    def json(self, line, *words):
        return json.loads(self.text(line, *words, "--json"), parse_constant=self.fail)

    def rows(self, line, cases, *words):
        answer = self.text(line, *words, "--cases", self.write("cases.csv", cases))
        return list(csv.DictReader(io.StringIO(answer, newline="")))

    def refuses(self, line, *fragments, status=1, words=()):
        """Checks the message, and that nothing is answered and no file is left or changed."""
        before = {name: self.read(name) for name in self.files()}
        done = self.call(line, *words, status=status)
        for fragment in fragments:
            self.assertIn(fragment, done.stderr)
        self.assertEqual(done.stdout, "")
        self.assertEqual({name: self.read(name) for name in self.files()}, before)
        return done.stderr

    def assert_close(self, got, expected):
        self.assertAlmostEqual(float(got), expected, delta=1e-12 * abs(expected))
