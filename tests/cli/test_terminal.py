"""Tables on a terminal, and the help."""

import fcntl
import os
import pty
import re
import struct
import subprocess
import termios
import unittest

from harness import HOSTILE_NAMES, CommandTest, hostile_network, printable, star

EFFECTS = "effects churn.bif --outcome Cancels=yes"
STYLE = re.compile(r"\x1b\[(0|1|36)m")


def read_to_end(reader, writer):
    os.write(writer, b"\0")
    seen = b""
    while not seen.endswith(b"\0"):
        seen += os.read(reader, 4096)
    return seen[:-1]


class Terminal(CommandTest):
    def shown(self, line, columns=200, **variables):
        """Only for answers that fit in a terminal's buffer."""
        reader, writer = pty.openpty()
        self.addCleanup(os.close, reader)
        self.addCleanup(os.close, writer)
        fcntl.ioctl(writer, termios.TIOCSWINSZ, struct.pack("4H", 24, columns, 0, 0))
        self.call(
            line, stdout=writer, env={**os.environ, "TERM": "xterm", "NO_COLOR": "", **variables}
        )
        return read_to_end(reader, writer).decode().replace("\r\n", "\n")

    def test_only_a_terminal_that_wants_colour_gets_it(self):
        piped, coloured = self.text(EFFECTS), self.shown(EFFECTS)
        self.assertNotIn("\x1b", piped)
        self.assertNotEqual(coloured, piped)
        self.assertEqual(STYLE.sub("", coloured), piped)
        self.assertEqual(self.shown(EFFECTS, NO_COLOR="1"), piped)
        self.assertEqual(self.shown(EFFECTS, TERM="dumb"), piped)

    def test_learn_tells_a_terminal_what_it_did(self):
        self.write("c.csv", "Season,Rain,NumCases\nsummer,no,1200\nwinter,yes,34\n")
        self.write("g.dot", "digraph { Season -> Rain }")
        line = "learn g.dot --cases c.csv -o m.bif"
        self.assertEqual(self.call(line).stderr, "")
        reader, writer = pty.openpty()
        self.addCleanup(os.close, reader)
        self.addCleanup(os.close, writer)
        subprocess.run(self.command(line), cwd=self.folder, stderr=writer, check=True)
        self.assertIn(b"fitted 2 variables to 1,234 cases", read_to_end(reader, writer))

    def test_a_table_fits_the_width_and_loses_no_number(self):
        numbers = re.compile(r"[-+]?\d+\.\d+")
        for columns in (80, 60):
            shown = self.shown(EFFECTS, columns, NO_COLOR="1")
            self.assertLessEqual(max(map(len, shown.splitlines())), columns)
            self.assertEqual(numbers.findall(shown), numbers.findall(self.text(EFFECTS)))

    def test_the_ranking_keeps_its_bars_at_the_usual_width(self):
        self.assertRegex(self.shown(EFFECTS, 80, NO_COLOR="1"), r"Usage=low .* #{10}\n")

    def test_a_probability_below_any_double_is_printed(self):
        self.write("star.bif", star(1000))
        findings = [f"-ec{child}=rare" for child in range(1000)]
        # Half of 0.02 to the power of 1000, and a part from 0.01 that is too small to show.
        self.assertIn("P(e) = 5.3575e-1700", self.text("prob star.bif", *findings))

    def test_names_stay_text(self):
        self.write("names.xml", hostile_network())
        for line in ("marginals names.xml", "effects names.xml --outcome Y=no --top 20"):
            shown = STYLE.sub("", self.shown(line))
            self.assertNotIn("\x1b", shown)
            for name in HOSTILE_NAMES:
                self.assertIn(printable(name), shown)

    def test_help_groups_the_commands_by_job(self):
        groups = re.findall(r"^(\w.*):\n((?:  [a-z]+  .*\n)+)", self.text("--help"), re.MULTILINE)
        jobs = {heading: re.findall(r"^  (\w+)", rows, re.MULTILINE) for heading, rows in groups}
        self.assertEqual(next(iter(jobs.values()))[:2], ["effects", "decide"])
        self.assertEqual(jobs["Fit a model to data"], ["learn", "score", "sample"])
        self.assertNotIn("Other commands", jobs)

    def test_each_commands_help_has_an_example_that_works(self):
        commands = re.findall(r"^  ([a-z]+)  ", self.text("--help"), re.MULTILINE)
        self.assertGreaterEqual(len(commands), 20)
        self.write("days.csv", "Rain,Wet\nyes,yes\nno,no\n")
        self.write("shop.dot", "digraph { Offer -> Cancels }")
        for name in ("customers.csv", "fresh.csv"):
            self.write(name, "Offer,Cancels\nyes,yes\nno,no\n")
        for command in commands:
            example = re.search(
                rf"Example:\s+fulldo ({command} .*)", self.text(f"{command} --help")
            )
            self.call(example[1])

    def test_bytes_that_are_not_text_stay_off_a_terminal(self):
        reader, writer = pty.openpty()
        self.addCleanup(os.close, reader)
        self.addCleanup(os.close, writer)
        for line in ("compile sprinkler.bif -o -", "draw sprinkler.bif --to png"):
            self.assertIn("is not text", self.call(line, stdout=writer, status=1).stderr)


if __name__ == "__main__":
    unittest.main()
