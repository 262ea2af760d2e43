"""Networks and answers count against --max-memory. No test here takes the time."""

import os
import sys
import unittest
from itertools import pairwise

from harness import CommandTest, bif, star

LIMIT = "--max-memory 16M"


def chain(states):
    """A to B to Y, where B's table has the square of `states` in entries."""
    names = [f"s{i}" for i in range(states)]
    even = [1 / states] * states
    return bif(
        ("A", names, [], [even]),
        ("B", names, ["A"], [even] * states),
        ("Y", ["yes", "no"], ["B"], [[0.25, 0.75]] * states),
    )


class Answers(CommandTest):
    def refuses_answer(self, line, remedy):
        self.refuses(f"{line} {LIMIT}", "the answer needs about", remedy, "raise --max-memory")

    def test_a_network_of_many_variables_needs_room_of_its_own(self):
        line = f"prob {self.write('star.bif', star(8000))} -e c0=rare"
        self.refuses(f"{line} {LIMIT}", "8001 variables", "raise --max-memory")
        self.assert_close(self.json(f"{line} --max-memory 64M")["probability"], 0.015)

    def test_reading_and_writing_need_room_too(self):
        self.write("chain.bif", chain(1000))
        self.call("compile chain.bif -o chain.fdc")
        for line, work in (
            ("dsep chain.bif A Y --max-memory 1M", "reading the file"),
            ("info chain.fdc --max-memory 1M", "opening the circuit"),
            ("convert chain.bif -o chain.net --max-memory 30M", "writing the network"),
        ):
            self.refuses(line, f"{work} needs more than", "raise --max-memory")
        self.call("convert chain.fdc -o chain.net --max-memory 64M")

    def test_graphviz_is_ended_when_it_passes_the_limit(self):
        script = f"#!{sys.executable}\nimport time\nheld = b'x' * 2**26\ntime.sleep(100)\n"
        (self.folder / self.write("dot", script)).chmod(0o755)
        stand_in = {**os.environ, "PATH": str(self.folder)}
        done = self.call(f"draw sprinkler.bif -o out.svg {LIMIT}", env=stand_in, status=1)
        self.assertIn("laying out the picture needs more than", done.stderr)
        self.assertNotIn("out.svg", self.files())

    def test_a_joint_table_needs_more_room_than_its_json(self):
        self.write("star.bif", star(30))
        self.write("cases.csv", "hub\na\n")

        def joint(count):
            return "joint star.bif " + " ".join(f"c{i}" for i in range(count))

        self.refuses_answer(joint(14), "name fewer variables")
        self.refuses_answer(f"{joint(14)} --cases cases.csv", "name fewer variables")
        self.text(f"{joint(14)} {LIMIT} --json")
        self.refuses_answer(f"{joint(19)} --json", "name fewer variables")
        self.refuses(f"{joint(23)} {LIMIT}", "more than 4194304 entries")

    def test_every_parameter_is_listed_only_if_there_is_room(self):
        self.write("chain.bif", chain(256))
        self.refuses_answer("derivatives chain.bif -e Y=yes", "name the variables")
        self.text(f"derivatives chain.bif A -e Y=yes {LIMIT}")
        line = "sensitivity chain.bif --outcome Y=yes"
        self.refuses_answer(f"{line} --json", "--top")
        self.refuses_answer(f"{line} --top 60000", "--top")
        self.assertEqual(len(self.json(f"{line} {LIMIT} --top 3")["parameters"]), 3)

    def test_pairs_are_listed_only_if_there_is_room(self):
        line = f"effects {self.write('star.bif', star(200))} --outcome c0=rare --pairs"
        self.refuses_answer(f"{line} --json", "name the levers")
        self.refuses_answer(f"{line} --top 50000", "name the levers")
        self.text(f"{line} {LIMIT}")

    def test_an_export_is_refused_if_its_text_has_no_room(self):
        line = f"export {self.write('chain.bif', chain(200))} --format ac"
        self.refuses(f"{line} --max-memory 2M", "multiply-adds", "raise --max-memory")
        self.text(f"{line} {LIMIT}")

    def test_intervals_are_left_out_if_their_draws_have_no_room(self):
        names = [f"v{i}" for i in range(1200)]
        self.write(
            "chain.dot", "digraph {" + " ".join(f"{a} -> {b};" for a, b in pairwise(names)) + "}"
        )
        rows = [names, ["a"] * len(names), ["b"] * len(names)]
        self.write("cases.csv", "".join(",".join(row) + "\n" for row in rows))
        self.call("learn chain.dot --cases cases.csv -o fitted.xdsl")
        done = self.call(f"decide fitted.xdsl --outcome v1199=a --top 9000 {LIMIT}")
        self.assertIn("there are no intervals", done.stderr)
        self.assertIn("Plans to raise it", done.stdout)

    def test_a_counterfactual_notes_the_assumption_that_does_not_fit(self):
        self.write("chain.bif", chain(100))
        done = self.call("counterfactual chain.bif Y -e Y=yes --had A=s0 --max-memory 8M")
        self.assertIn("two worlds do not fit in the memory", done.stderr)
        self.assertIn("Low", done.stdout)

    def test_a_file_of_actions_has_a_limit_on_its_size(self):
        self.write("actions.csv", "lever,state\n" + "Contract,annual\n" * 300_000)
        line = "decide churn.bif --outcome Cancels=yes --actions actions.csv"
        self.refuses(line, "actions.csv:", "may have 4 MiB")

    def test_a_very_low_limit_leaves_room_for_a_usual_answer(self):
        self.write("chain.bif", chain(100))
        answer = self.json("sensitivity chain.bif --outcome Y=yes --max-memory 3M")
        self.assertEqual(len(answer["parameters"]), 10_300)


if __name__ == "__main__":
    unittest.main()
