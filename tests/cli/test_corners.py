"""Tables and refusals that few models lead to."""

import re
import unittest

from harness import CommandTest, bif, roots, star

LOSSES = "--value Wet=yes:-10,no:0 --value Slippery=yes:-5,no:0"
YES_NO = ["yes", "no"]


def numbers_after(label, text):
    return [float(x) for x in re.search(rf"{label} +([-+\d.e ]+)", text)[1].split()]


class Corners(CommandTest):
    def loss(self, line):
        marginals = self.json(f"marginals sprinkler.bif {line}")["marginals"]
        return -10 * marginals["Wet"]["yes"] - 5 * marginals["Slippery"]["yes"]

    def fit(self):
        self.call("sample sprinkler.bif -n 400 -o some.csv")
        self.call("learn sprinkler.bif --cases some.csv -o fit.xdsl")

    def test_a_value_over_two_variables_reaches_tables_and_cases(self):
        line = f"effects sprinkler.bif Sprinkler {LOSSES}"
        doing = numbers_after("Sprinkler=on", self.text(line))[0]
        self.assertAlmostEqual(doing, self.loss("--do Sprinkler=on"), delta=1e-4)
        rows = self.rows(line, "Season,Wet\nwinter,yes\nsummer,no\n")
        self.assertEqual(len(rows), 4)
        for row in rows:
            season = ("winter", "summer")[int(row["row"]) - 1]
            expected = self.loss(f"-e Season={season} --do Sprinkler={row['state']}")
            self.assert_close(row["value"], expected)
        self.refuses(f"{line} -e Wet=yes --do Slippery=no", "'Wet' is already observed")

    def test_a_plan_s_gain_is_its_change_less_its_cost(self):
        table = self.text(f"decide sprinkler.bif Sprinkler {LOSSES} --cost Sprinkler=off:1")
        _, change, cost, gain = numbers_after("Sprinkler=off", table)
        self.assertAlmostEqual(change, self.loss("--do Sprinkler=off") - self.loss(""), delta=1e-4)
        self.assertEqual((cost, round(gain + 1, 4)), (1, change))

    def test_the_interval_of_a_loss_has_its_low_end_first(self):
        self.fit()
        for effect in self.json(f"effects fit.xdsl Sprinkler {LOSSES}")["effects"]:
            self.assertLess(effect["change_low"], effect["change"])
            self.assertLess(effect["change"], effect["change_high"])

    def test_tables_for_people_have_the_intervals_of_the_json(self):
        self.fit()
        line = "marginals fit.xdsl Wet --intervals"
        found = self.json(line)
        expected = [round(found[key]["Wet"]["yes"], 4) for key in ("marginals", "low", "high")]
        self.assertEqual(numbers_after("yes", self.text(line)), expected)
        line = "effects fit.xdsl Sprinkler Rain --pairs --outcome Wet=yes"
        _, change, low, high, _ = numbers_after("Sprinkler=on, Rain=no", self.text(line))
        self.assertTrue(low < change < high)

    def test_drawn_tables_may_need_other_worlds_than_the_fit_does(self):
        """The fit's rows are nearly all alike, which gives two worlds a shape that no draw has."""
        doses = [f"d{i}" for i in range(40)]
        dose = ("Dose", doses, [], [[1 / 40] * 40])
        self.write("trial.bif", bif(dose, ("Y", list("abcd"), ["Dose"], [[0.25] * 4] * 40)))
        self.write("trial.csv", "Dose,Y,NumCases\nd0,a,100\nd0,b,900\nd1,a,500\nd1,b,500\n")
        self.call("learn trial.bif --cases trial.csv --prior 0.1 -o fit.xdsl")
        line = "decide fit.xdsl Dose=d1 --outcome Y=a -e Dose=d0 -e Y=b --assume monotone"
        best = self.json(line)["plans"][0]
        self.assertAlmostEqual(best["change"], 0.4 / 0.9, delta=0.001)
        self.assertAlmostEqual(best["change_low"], 0.408, delta=0.01)
        self.assertAlmostEqual(best["change_high"], 0.481, delta=0.01)

    def test_a_table_names_its_policy(self):
        table = self.text("marginals sprinkler.bif Wet --policy Sprinkler=on;on;on;on")
        self.assertIn("Under the policy Sprinkler=on;on;on;on", table)
        forced = self.text("marginals sprinkler.bif Wet --do Sprinkler=on")
        self.assertEqual(numbers_after("yes", table), numbers_after("yes", forced))

    def test_long_lists_are_cut_with_a_count_of_the_rest(self):
        causes = [(f"c{i}", YES_NO, [], [[0.5, 0.5]]) for i in range(7)]
        lever = ("L", YES_NO, [name for name, *_ in causes], [[0.5, 0.5]] * 128)
        parity = [[0.9, 0.1] if row.bit_count() % 2 else [0.1, 0.9] for row in range(256)]
        effect = ("Y", YES_NO, ["L", *lever[2]], parity)
        self.write("many.bif", bif(*causes, lever, effect))
        self.assertIn("c4 and 2 more", self.text("info many.bif"))
        self.assertIn("(40 more in JSON)", self.text("policy many.bif L --outcome Y=yes"))

    def test_a_number_that_rounds_up_to_a_power_of_ten(self):
        self.write("rare.bif", bif(("A", YES_NO, [], [[9.9999e-9, 1 - 9.9999e-9]])))
        self.assertRegex(self.text("marginals rare.bif"), r"yes +1e-8\b")

    def test_a_heading_that_r_has_renamed_is_noticed(self):
        self.write("doses.bif", roots(**{"1a": YES_NO, "Age": YES_NO}))
        self.write("cases.csv", "Age,X1a\nyes,no\n")
        self.refuses("prob doses.bif --cases cases.csv", "'X1a' is nearly '1a'")

    def test_a_decimal_comma_is_not_taken_for_two_states(self):
        node = "node Depth { subtype = interval; state_values = (0 6 10); }"
        self.write("depth.net", f"net {{ }} {node} potential (Depth) {{ data = (0.5 0.5); }}")
        self.refuses("prob depth.net -e Depth=7,5", "could be one number or two")

    def test_sizes_past_a_fixed_limit_are_refused(self):
        letters = "".join(chr(0x4E00 + i) for i in range(64))
        self.refuses(f"marginals sprinkler.bif {letters}*", "too many different characters")
        self.write("wide.bif", roots(A=[f"s{i}" for i in range(1001)]))
        self.write("cases.csv", "A\ns1\n")
        self.refuses("score wide.bif --cases cases.csv --target A", "for a confusion table")
        events = "".join(f'<basic-event name="e{i}"/>' for i in range(28))
        definitions = "".join(
            f'<define-basic-event name="e{i}"><float value="0.1"/></define-basic-event>'
            for i in range(28)
        )
        gate = f'<define-gate name="G"><or>{events}</or></define-gate>'
        self.write("tree.xml", f"<opsa-mef>{gate}{definitions}</opsa-mef>")
        self.refuses("prob tree.xml --policy G=ok", "use a soft intervention")

    def test_cases_that_are_set_aside_count_against_the_memory(self):
        self.write("star.bif", star(40).replace("0.01, 0.02, 0.99, 0.98", ".5, .5, .5, .5"))
        self.call("sample star.bif -n 3000 -o cases.csv")
        line = "learn star.bif --cases cases.csv --holdout 0.9 -o fit.bif --max-memory 10K"
        self.refuses(line, "the cases set aside fill the memory limit")


if __name__ == "__main__":
    unittest.main()
