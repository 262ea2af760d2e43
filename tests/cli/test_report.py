"""The report, as headless Chromium shows it."""

import os
import shutil
import unittest

from browser import Browser
from harness import HOSTILE_NAMES, CommandTest, bif, hostile_network, printable, star, wide_network

CHURN = "churn.bif --outcome Cancels=yes"
NAMES = "#all tbody button"
HEIGHT = "getBoundingClientRect().height"
CHANGES = "#all tbody td:last-child"


@unittest.skipUnless(shutil.which("chromium"), "needs Chromium")
class Doubts(CommandTest):
    def test_it_says_if_the_assumptions_disagree_or_the_search_stopped(self):
        line = "report churn.bif --outcome Cancels=yes --fall -e Usage=low --max-nodes 3 -o -"
        page = self.text(line, "Onboarding=guided", "Contract=annual")
        self.assertIn("The assumptions disagree", page)
        self.assertNotIn("not proven best", page)
        levers = "Onboarding Contract SupportReply OfferedDiscount"
        self.assertIn("not proven best", self.text(f"{line} {levers} --at-most 3 --max-sweeps 2"))


class Report(CommandTest):
    @classmethod
    def setUpClass(cls):
        cls.page = Browser()
        cls.addClassCleanup(cls.page.close)

    def show(self, line, width=1200, **options):
        done = self.call(f"report {line} -o report.html", **options)
        self.page.open(self.folder / "report.html", width)
        return done

    def tearDown(self):
        """Whatever a test did, the page stayed quiet and asked for nothing but itself."""
        self.assertEqual(self.page.disturbances(), [])

    def search(self, text):
        self.page.click("#search")
        self.page.send("Input.insertText", text=text)

    def shown_plans(self):
        """The ranking's names, each with its cells, and without the small print under a number."""
        names = self.page.each("#ranking > table tbody button")
        cells = self.page.each("#ranking > table td:not(.plot)", "firstChild.data.trim()")
        width = len(cells) // len(names)
        return [(name, cells[i * width : (i + 1) * width]) for i, name in enumerate(names)]

    def assert_ranks_as_decide(self, line, plans):
        found = self.json(f"decide {line}")
        self.assertEqual(self.page.each(".cards strong")[0], f"{found['baseline']:.4f}")
        expected = [
            (", ".join(map("=".join, plan["do"].items())), f"{plan['value']:.4f}")
            for plan in found["plans"][:plans]
        ]
        shown = [(name, cells[0]) for name, cells in self.shown_plans()]
        self.assertEqual(shown[:plans], expected)
        self.assertEqual(self.page.each(".cards strong")[1], expected[0][1])
        return found["plans"]

    def test_it_holds_the_question_and_the_commands_answers(self):
        self.show(f"{CHURN} -e Economy=growing")
        self.assertEqual(self.page.each("h1"), ["What changes the chance that Cancels is yes?"])
        self.assertIn("Known today, before acting: Economy=growing.", self.page.each("header p"))
        effects = self.json(f"effects {CHURN} -e Economy=growing")["effects"][:10]
        self.assertEqual(
            self.page.each("#ranking > table tbody button"),
            ["=".join(*effect["do"].items()) for effect in effects],
        )
        self.assertEqual(
            self.page.each("#ranking > table td:not(.plot)"),
            [
                text
                for e in effects
                for text in (f"{e['probability']:.4f}", f"{e['seeing']:.4f}", f"{e['change']:+.4f}")
            ],
        )
        widest = self.json(f"sensitivity {CHURN} -e Economy=growing --top 1")["parameters"][0]
        self.assertEqual(
            self.page.each(".tornado tbody tr:first-child td:not(.plot)"),
            [f"{widest[key]:.4f}" for key in ("value", "low", "high")],
        )

    def test_findings_are_todays_facts_so_their_causes_are_ranked(self):
        line = f"{CHURN} --fall -e Usage=low"
        self.show(line)
        self.assertEqual(self.page.each("h1"), ["What lowers the chance that Cancels is yes?"])
        plans = self.assert_ranks_as_decide(line, 10)
        open_plans = [plan for plan in plans[:10] if not plan["determined"]]
        self.assertEqual(
            self.page.each("#ranking > table td small"),
            [f"or {min(plan['monotone'], plan['independent']):.4f}" for plan in open_plans],
        )
        self.assertGreater(len(open_plans), 2)

    def test_without_a_direction_each_way_counts_its_less_favourable_value(self):
        line = f"{CHURN} Onboarding TeamTrained -e Usage=medium"
        self.show(line)
        best = [self.json(f"decide {line} {way}")["plans"][0] for way in ("--fall", "--rise")]
        self.assertEqual(self.page.each(".cards strong")[1:], [f"{p['value']:.4f}" for p in best])

    def test_the_outcome_may_be_one_of_todays_symptoms(self):
        line = "sprinkler.bif Rain Sprinkler --outcome Slippery=yes --fall -e Slippery=yes"
        self.show(line)
        best = self.json(f"decide {line}")["plans"][0]
        self.assertEqual(self.page.each(".cards strong"), ["1", f"{best['value']:.4f}"])
        self.assertEqual(self.page.each("#sensitivity", "offsetHeight"), [0])

    def test_plans_with_costs_a_budget_and_a_title(self):
        self.write("a.csv", "lever,state,cost\nOnboarding,guided,60\nSupportReply,fast,10\n")
        line = "churn.bif --value Cancels=yes:-1200 -e Usage=low --actions a.csv --budget 200"
        self.show(f"{line} --title <Q3>")
        self.assertEqual(self.page.each("h1, title"), ["<Q3>", "<Q3>"])
        plans = self.assert_ranks_as_decide(line, 3)
        self.assertEqual(
            [cells[3:] for _, cells in self.shown_plans()],
            [[f"{plan['cost']:g}", f"{plan['gain']:+.4f}"] for plan in plans[:3]],
        )
        self.page.click("#ranking tbody button")
        self.assertEqual(len(self.page.each("#picture .selected")), 2)

    def test_a_fitted_model_has_the_intervals_of_decide(self):
        self.write("c.csv", self.text("sample sprinkler.bif -n 300"))
        self.call("learn sprinkler.bif --cases c.csv -o m.bif")
        line = "m.bif Rain=no --outcome Slippery=yes --fall -e Wet=yes"
        self.show(line)
        best = self.assert_ranks_as_decide(line, 1)[0]
        self.assertIn(
            f"({best['change_low']:+.4f} to {best['change_high']:+.4f})",
            self.page.each("#ranking td small"),
        )
        self.assertGreater(self.page.each("#ranking .interval", "offsetWidth")[0], 5)

    def test_if_two_worlds_do_not_fit_it_ranks_the_other_actions(self):
        self.write("wide.bif", wide_network(12))
        line = "--outcome g11_11=yes -e g11_10=yes --max-memory 20M --max-work 0 --fall"
        self.refuses(f"decide wide.bif {line}", "two worlds")
        self.assertIn("does not rank", self.show(f"wide.bif {line}").stderr)
        self.assert_ranks_as_decide(f"wide.bif g10_11 {line}", 1)
        self.assertIn("lead to a finding are not ranked", self.page.each("#ranking .notice")[0])

    def test_a_probability_too_small_for_a_double_keeps_its_digits(self):
        rows = [[0.01, 0.99], [0.5, 0.5]]
        signs = [(f"c{i}", ["rare", "usual"], ["hub"], rows) for i in range(300)]
        outcome = ("Y", ["yes", "no"], ["hub", "X"], [[0.5, 0.5], [0.1, 0.9], [0, 1], [0, 1]])
        coins = [(name, ["a", "b"], [], [[0.5, 0.5]]) for name in ("hub", "X")]
        self.write("m.bif", bif(*coins, outcome, *signs))
        self.show("m.bif X --outcome Y=yes " + " ".join(f"-e c{i}=rare" for i in range(300)))
        # The hub is a with the probability 0.02 ** 300, which is 2.037e-510.
        self.assertEqual(self.page.each(".cards strong"), ["6.11e-511", "2.04e-511", "1.02e-510"])

    def test_the_picture_is_legible_at_the_width_of_the_page(self):
        for line in (CHURN, self.write("star.bif", star(38)) + " --outcome hub=a"):
            self.show(line)
            self.assertGreaterEqual(min(self.page.each("#picture .node text", HEIGHT)), 11)
            self.assertEqual(
                self.page.each("#picture", "scrollWidth"), self.page.each("#picture", "clientWidth")
            )

    def test_searching(self):
        self.show(CHURN)
        self.search("USAGE i")
        self.assertEqual(sorted(self.page.each(NAMES)), ["Usage=high", "Usage=medium"])
        self.search("zzz")
        self.assertEqual(self.page.each("#count"), ["Nothing matches"])

    def test_sorting_takes_in_the_rows_that_are_not_shown(self):
        self.show(CHURN)
        changes = sorted(effect["change"] for effect in self.json(f"effects {CHURN}")["effects"])
        for expected in (changes[::-1], changes):
            self.page.click("#all thead th:last-child button")
            shown = [float(text) for text in self.page.each(CHANGES)]
            self.assertEqual(shown, [round(change, 4) for change in expected[:20]])
        self.page.click("#more")
        self.assertEqual(len(self.page.each(NAMES)), len(changes))

    def test_selecting_highlights_the_variable_in_the_picture(self):
        self.show(CHURN)
        self.page.click("#ranking tbody button")
        self.assertEqual(self.page.each("#picture .selected text:first-of-type"), ["Usage"])
        self.assertEqual(self.page.each("#all .selected button"), ["Usage=low"])
        faded = self.page.each("#picture .node.faded text:first-of-type")
        self.assertIn("Contract", faded)
        self.assertNotIn("OfferedDiscount", faded)
        self.page.click("#clear")
        self.assertEqual(self.page.each(".selected, .faded"), [])

    def test_it_fits_a_narrow_screen_and_prints(self):
        self.show(CHURN, width=360)
        self.assertLessEqual(self.page.evaluate("document.documentElement.scrollWidth"), 360)
        self.page.send("Emulation.setEmulatedMedia", media="print")
        self.addCleanup(self.page.send, "Emulation.setEmulatedMedia", media="")
        self.assertEqual(self.page.each("#search", "offsetHeight"), [0])
        self.assertGreater(self.page.each("#picture", "offsetHeight")[0], 100)

    def test_a_large_network_lists_every_intervention(self):
        self.show(self.write("star.bif", star(3000)) + " --outcome c0=rare")
        self.assertEqual(self.page.each("#count"), ["Showing 20 of 6,000"])
        self.search("c2999=usual")
        self.page.click(NAMES)
        self.assertIn("The picture leaves this variable out", self.page.each("#selection span")[0])

    def test_without_graphviz_it_gives_the_rest(self):
        done = self.show(CHURN, env={**os.environ, "PATH": str(self.folder)})
        self.assertIn("no network picture", done.stderr)
        self.assertIn("install the package graphviz", self.page.each("#picture .notice")[0])
        self.page.click("#ranking tbody button")
        self.assertEqual(self.page.each("#all .selected button"), ["Usage=low"])
        self.assertEqual(len(self.page.each(".tornado tbody tr")), 10)

    def test_names_stay_text(self):
        self.show(self.write("names.xml", hostile_network()) + " --outcome Y=no")
        self.page.click("#ranking tbody button")
        self.assertIsNone(self.page.evaluate("window.broken"))
        self.assertEqual(self.page.each("script, img", "tagName"), ["SCRIPT"])
        for name in map(printable, HOSTILE_NAMES):
            self.assertIn(f"{name}={name}", self.page.each(NAMES))


if __name__ == "__main__":
    unittest.main()
