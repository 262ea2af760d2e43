"""Networks that fit the memory only in slices."""

import itertools
import os
import pty
import random
import signal
import subprocess

from harness import CommandTest, bif

STATES = ["on", "off"]


def grid(side):
    """Each cell is caused by its left and upper neighbour, and no table has a zero."""
    source = random.Random(1)
    variables = []
    for cell in range(side * side):
        parents = [f"c{cell - side}"] * (cell >= side) + [f"c{cell - 1}"] * (cell % side > 0)
        chances = [source.randint(1, 15) / 16 for _ in range(2 ** len(parents))]
        variables.append((f"c{cell}", STATES, parents, [[p, 1 - p] for p in chances]))
    return bif(*variables)


def clique(members):
    """Every two members have a child, so the work grows fourfold with each member."""
    roots = [(f"m{i}", list("abcd"), [], [[0.25] * 4]) for i in range(members)]
    rows = [[(row + 1) / 32, 1 - (row + 1) / 32] for row in range(16)]
    pairs = itertools.combinations(range(members), 2)
    return bif(*roots, *((f"m{i}_{j}", STATES, [f"m{i}", f"m{j}"], rows) for i, j in pairs))


class Slices(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("grid.bif", grid(13))

    def test_every_question_gives_in_slices_what_it_gives_whole(self):
        for question, part in (
            ("prob grid.bif", lambda found: found["probability"]),
            ("marginals grid.bif", lambda found: found["marginals"]["c84"]["on"]),
            ("sweep grid.bif", lambda found: found["interventions"]["c84"]["probability"]["on"]),
            ("derivatives grid.bif c84", lambda found: found["theta"]["c84"][3]),
            ("mpe grid.bif", lambda found: found["log_probability"]),
        ):
            with self.subTest(question):
                line = f"{question} -e c168=on --do c20=off"
                self.refuses(f"{line} --max-memory 1500K --max-work 0", "--max-memory")
                self.assert_close(
                    part(self.json(f"{line} --max-memory 1500K")), part(self.json(line))
                )

    def test_a_saved_circuit_has_its_slices_and_the_same_bits_on_any_threads(self):
        self.call("compile grid.bif -o grid.fdc --max-memory 1500K --effort 0")
        circuit = self.json("info grid.fdc")["circuit"]
        self.assertGreater(circuit["dense"][0]["slices"], 1)
        self.assertLessEqual(circuit["workspace_bytes"], 1500 * 1024)
        self.assertIn(" slices", self.text("info grid.fdc"))
        line = "marginals grid.fdc -e c168=on --json --threads"
        self.assertEqual(self.text(line, "1"), self.text(line, "2"))

    def test_work_past_the_limit_is_refused_with_its_estimate(self):
        line = "prob grid.bif -e c168=on --max-memory 1500K --max-work 1e4"
        message = self.refuses(line, "the limit on work is 10000", "--max-work")
        self.assertRegex(message, r"about [\d.]+e\+\d+ multiply-adds")

    def test_the_search_for_an_assignment_keeps_to_the_limit_on_work(self):
        line = "mpe grid.bif c*[02468] --max-memory 20M"
        self.refuses(f"{line} --max-work 1e8", "proved no assignment best", "a higher --max-work")

    def test_a_terminal_shows_the_time_left_and_ctrl_c_stops_the_work(self):
        self.write("wide.bif", clique(19))
        reader, writer = pty.openpty()
        self.addCleanup(os.close, reader)
        line = "marginals wide.bif --max-memory 64M --max-work 1e14 -o answer.txt"
        with subprocess.Popen(self.command(line), cwd=self.folder, stderr=writer) as process:
            os.close(writer)
            try:
                seen = b""
                while b" left" not in seen:
                    seen += os.read(reader, 4096)
            finally:
                process.send_signal(signal.SIGINT)
        self.assertRegex(seen.decode(), r"% summing slices, about \d+ \w+ left")
        self.assertEqual(process.returncode, -signal.SIGINT)
        self.assertNotIn("answer.txt", self.files())
