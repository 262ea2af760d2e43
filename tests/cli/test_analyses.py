"""The commands for analysts, against answers worked out by hand or by simpler commands."""

import math
import random

from harness import CommandTest, bif, star

SLIPPERY = "sprinkler.bif --outcome Slippery=yes"


class NamesTest(CommandTest):
    def test_compile_takes_patterns_and_lists(self):
        self.write("levers.txt", "\ufeffRain\r\n\r\n  Spr*  ")
        self.text(
            "compile sprinkler.bif -o a.fdc --observe Sl* --intervene @levers.txt --target [W]et"
        )
        spelled = "--observe Slippery --intervene Sprinkler --intervene Rain --target Wet"
        self.text(f"compile sprinkler.bif -o b.fdc {spelled}")
        self.assertEqual(self.read("a.fdc"), self.read("b.fdc"))

    def test_compile_settles_for_the_sweep_with_a_note(self):
        # Four coins under rows of exclusive-or gates: few worlds, until gates are forced.
        source = random.Random(1)
        above = [f"coin{i}" for i in range(4)]
        variables = [(name, "01", [], [[0.3, 0.7]]) for name in above]
        for depth in range(8):
            row = [f"gate{depth}_{i}" for i in range(70)]
            xor = [[1, 0], [0, 1], [0, 1], [1, 0]]
            variables += [(name, "01", source.sample(above, 2), xor) for name in row]
            above = row
        variables += [(f"seen{g}", "01", [g], [[0.75, 0.25], [0.125, 0.875]]) for g in above]
        self.write("gates.bif", bif(*variables))
        line = "compile gates.bif -o a.fdc --max-memory 96M --observe seen* --target coin0"
        self.assertIn("takes no --do", self.call(f"{line} --intervene gate0_[1-3]?").stderr)
        self.assertEqual(self.call(f"{line} --intervene gate0_1").stderr, "")

    def test_patterns_and_lists_that_name_nothing_are_refused(self):
        line = "compile sprinkler.bif -o a.fdc --observe"
        self.refuses(f"{line} x*", "'x*' matches no variable")
        self.refuses(f"{line} @missing.txt", "cannot read 'missing.txt'")
        for content, message in (
            ("\n \n", "is empty"),
            ("Rain\nWett\n", "list.txt:2:"),
            ("Rain".encode("utf-16"), "not UTF-8"),
            ("x" * 2**21, "over 1 MiB"),
        ):
            self.refuses(f"{line} @{self.write('list.txt', content)}", message)
        self.refuses("compile sprinkler.bif -o list.txt --observe @list.txt", "overwrite")


class InterventionsTest(CommandTest):
    def test_a_ranking_is_restricted_and_directed(self):
        for flag, first in (("--rise", {"Rain": "yes"}), ("--fall", {"Rain": "no"})):
            effects = self.json(f"effects sprinkler.bif S[ep]* Rain --outcome Slippery=yes {flag}")[
                "effects"
            ]
            self.assertEqual((effects[0]["do"], len(effects)), (first, 8))
        self.assertNotIn("Wet=no", self.text(f"effects {SLIPPERY} --rise"))
        rows = self.rows(f"effects {SLIPPERY} --rise --top 1", "Season\nwinter\n")
        self.assertEqual((rows[0]["variable"], rows[0]["state"]), ("Wet", "yes"))

    def test_pairs_match_two_explicit_interventions(self):
        answer = self.json("effects sprinkler.bif Sprinkler Rain --outcome Slippery=yes --pairs")
        self.assertEqual(len(answer["effects"]), 4)

        def doing(*settings):
            words = [f"--do={name}={state}" for name, state in settings]
            return self.json("prob sprinkler.bif -e Slippery=yes", *words)["probability"]

        for pair in answer["effects"]:
            first, second = pair["do"].items()
            both = doing(first, second)
            self.assert_close(pair["probability"], both)
            self.assertAlmostEqual(
                pair["interaction"], both - doing(first) - doing(second) + doing()
            )
        self.assertIn("Sprinkler=off, Rain=no", self.text(f"effects {SLIPPERY} --pairs"))

    def test_a_soft_intervention_cuts_arcs_and_a_policy_keeps_them(self):
        self.text("compile sprinkler.bif -o s.fdc")
        self.write("rows.txt", "0.25,0.75\n" * 4)
        for model in ("sprinkler.bif", "s.fdc"):
            for option, reaches in (
                ("--soft=Rain=yes:0.25,no:0.75", False),
                ("--policy=Rain=@rows.txt", True),
            ):
                answer = self.json(f"sweep {model} -e Rain=yes {option}")
                self.assert_close(answer["probability"], 0.25)
                self.assertEqual(answer["interventions"]["Season"]["reaches"], reaches)
        self.refuses("prob sprinkler.bif --soft Rain=0.5,0.5 --do Rain=no", "both --do")
        self.refuses("prob sprinkler.bif --policy Rain=yes;no", "give 4")

    def test_the_best_policy_can_be_followed(self):
        rows = [[0, 1], [1, 0], [1, 0], [0, 1]]
        self.write(
            "match.bif",
            bif(
                ("sign", ["l", "r"], [], [[0.75, 0.25]]),
                ("move", ["l", "r"], ["sign"], [[0.5, 0.5]] * 2),
                ("win", ["no", "yes"], ["sign", "move"], rows),
            ),
        )
        for flag, choices, chance in (("--rise", "l;r", 1), ("--fall", "r;l", 0)):
            best = self.json(f"policy match.bif --outcome win=yes {flag}")["policies"][0]
            self.assertEqual(
                (";".join(best["choices"]), best["probability"], abs(best["gain"])),
                (choices, chance, 0.25),
            )
            followed = self.json(f"prob match.bif -e win=yes --policy move={choices}")
            self.assertEqual(followed["probability"], chance)
        self.assertRegex(
            self.text("policy match.bif --outcome win=yes"), r"sign=r +r\notherwise +l"
        )

    def test_adjustment_sets_are_found_and_checked(self):
        line = "adjust sprinkler.bif Sprinkler Slippery"
        self.assertEqual(self.json(line)["set"], ["Season"])
        self.assertEqual(self.json(f"{line} --unmeasured Season")["set"], ["Rain"])
        self.assertEqual(self.json(f"{line} Wet"), {"exists": False, "identifiable": False})
        self.assertTrue(self.json(f"{line} Rain --check")["valid"])
        self.assertEqual(self.json(f"{line} Rain Wet --check")["descendants"], ["Wet"])
        self.assertIn("Sprinkler <- Season -> Rain -> Wet", self.text(f"{line} --check"))


class ExplanationsTest(CommandTest):
    def test_sensitivity_and_tuning(self):
        line = "sensitivity backup.bif --outcome Outage=yes"
        first = self.json(f"{line} DiskFails")["parameters"][0]
        self.assertAlmostEqual(abs(first["derivative"]), 0.46)
        self.assertEqual(first["low"], 0)
        self.assert_close(first["high"], 0.15 * 0.46)
        tuned = self.json(f"{line} Backup --target 0.0095 --do DiskFails=yes --do BackupWorks=yes")
        [only] = tuned["parameters"]
        self.assertEqual(only["state"], "off")
        self.assert_close(only["new_value"], 0.0095)
        self.assertRegex(
            self.text(f"{line} Backup --target 0.0095 --do DiskFails=yes --do BackupWorks=yes"),
            r"P\(Backup=off\) +0.4000 +0.0095 +-0.3905",
        )
        self.assertIn("No single parameter", self.text(f"{line} Backup --target 0.5"))
        self.assertIn("P(Outage=yes | DiskFails=no,", self.text(line))

    def test_information_about_an_outage(self):
        answer = self.json("information backup.bif --target Outage --do Backup=off")
        entropy = -0.05 * math.log(0.05) - 0.95 * math.log(0.95)
        self.assert_close(answer["entropy"], entropy)
        self.assertEqual(
            [entry["variable"] for entry in answer["variables"]], ["DiskFails", "BackupWorks"]
        )
        self.assert_close(answer["variables"][0]["mutual_information"], entropy)

    def test_mpe_and_joint_under_an_intervention(self):
        query = "-e Outage=yes --do Backup=on"
        best = self.json(f"mpe backup.bif {query}")
        self.assertEqual(list(best["assignment"].values()), ["yes", "no", "on", "yes"])
        self.assert_close(best["log_probability"], math.log(0.05 * 0.1))
        joint = self.json(f"joint backup.bif DiskFails BackupWorks {query}")["joint"]
        self.assertEqual([entry["probability"] for entry in joint], [0, 1, 0, 0])
        self.assertEqual(joint[1]["states"], {"DiskFails": "yes", "BackupWorks": "no"})

    def test_evidence_far_below_a_double(self):
        self.write("star.bif", star(400))
        findings = [f"-ec{i}=rare" for i in range(1, 400)]
        best = self.json("mpe star.bif", *findings)
        self.assert_close(best["log_probability"], math.log(0.5 * 0.98) + 399 * math.log(0.02))
        rarest = self.json("joint star.bif hub c0", *findings)["joint"][0]
        self.assert_close(rarest["log_probability"], math.log(0.01) - 399 * math.log(2))
        self.assertEqual(self.text("sample star.bif hub -n 2", *findings), "hub\nb\nb\n")

    def test_impossible_evidence_is_explained(self):
        for command in (
            "mpe",
            "sample",
            "joint {} Rain",
            "information {} --target Rain",
            "counterfactual {} Rain --had Rain=no",
            "policy {} --outcome Rain=yes",
            "sensitivity {} --outcome Rain=yes",
            "effects {} --pairs --outcome Rain=yes",
        ):
            line = (command if "{}" in command else command + " {}").format("sprinkler.bif")
            self.refuses(f"{line} -e Season=winter -e Sprinkler=on", "'Season=winter'", status=3)
