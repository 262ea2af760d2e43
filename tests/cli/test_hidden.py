"""Samples, circuits and tables keep to what a fit with hidden variables determines."""

import unittest

from harness import CommandTest


class HiddenCauses(CommandTest):
    """The cases determine the effect of Wet, but not that of Sprinkler."""

    def setUp(self):
        super().setUp()
        self.call("sample sprinkler.bif Sprinkler Wet Slippery -n 500 -o cases.csv")
        self.write("graph.txt", "dag { Sprinkler -> Wet -> Slippery; Sprinkler <-> Wet }")
        self.call("learn graph.txt --cases cases.csv --iterations 5 -o fit.bif")

    def test_samples_under_an_intervention_must_be_determined(self):
        self.refuses("sample fit.bif --do Sprinkler=on", "is not identified")
        self.refuses("sample fit.bif Slippery --soft Sprinkler=on:0.5,off:0.5", "is not identified")
        for line in ("", "--do Wet=yes", "Sprinkler --do Sprinkler=on"):
            self.assertEqual(self.text(f"sample fit.bif -n 3 {line}").count("\n"), 4)

    def test_a_circuit_has_only_the_levers_that_are_determined(self):
        for line in ("compile fit.bif", "learn graph.txt --cases cases.csv --iterations 5"):
            note = self.call(f"{line} -o fit.fdc").stderr
            self.assertIn("the circuit has only the other levers", note)
            variables = self.json("info fit.fdc")["variables"]
            self.assertEqual([v for v in variables if variables[v]["lever"]], ["Wet", "Slippery"])
        self.refuses("marginals fit.fdc Wet --do Sprinkler=on", "is not identified")

    def test_a_declared_lever_must_be_determined_for_the_declared_queries(self):
        for line in ("compile fit.bif -o fit.fdc", "export fit.bif --format c -o fit.c"):
            self.refuses(f"{line} --intervene Sprinkler", "is not identified", "--observe")
            self.call(f"{line} --intervene Sprinkler --observe Sprinkler --target Sprinkler")

    def test_tables_for_people_say_what_is_not_determined(self):
        plans = self.text("decide fit.bif Sprinkler Wet --outcome Slippery=yes")
        self.assertRegex(plans, r"unidentified:\nAction\nSprinkler=off\nSprinkler=on\n")
        self.assertIn("not identifiable by any means", self.text("adjust graph.txt Sprinkler Wet"))
        self.write("door.txt", "dag { X -> M -> Y; X <-> Y }")
        self.assertIn("such as the front door", self.text("adjust door.txt X Y"))
        self.assertIn("Caused by the treatment: 'M'", self.text("adjust door.txt X Y M --check"))

    def test_exported_c_sweeps_only_those_levers(self):
        self.assertIn("only the other levers", self.call("export fit.bif --format c").stderr)
        self.assertEqual(
            self.text("export fit.bif --format c"),
            self.text("export fit.bif --format c --intervene Wet --intervene Slippery"),
        )


if __name__ == "__main__":
    unittest.main()
