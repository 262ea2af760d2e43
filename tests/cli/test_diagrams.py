"""Influence diagrams, from the file to each question."""

from harness import ROOT, CommandTest

# With a forecast, and heaters when it is cold: the chance of each frost with heaters on and off.
ON = (0.1 * 0.95, 0.2 * 0.7, 0.7 * 0.1)
OFF = (0.1 * 0.05, 0.2 * 0.3, 0.7 * 0.9)
LOST = ON[0] * 0.3 + ON[1] * 0.02 + OFF[0] * 0.95 + OFF[1] * 0.4
BEST = 20000 - 18000 * LOST - 3000 * sum(ON) - 200
BLIND = 20000 - 18000 * (0.1 * 0.95 + 0.2 * 0.4)

# Only a boat that remembers the weather can shelter without the flag.
LOOKOUT = """net { }
node Weather { states = ("storm" "calm"); } decision Flag { states = ("down" "up"); }
node Seen { states = ("down" "up"); } decision Boat { states = ("sail" "shelter"); }
utility Effort { } utility Catch { }
potential (Weather) { data = (0.3 0.7); } potential (Flag | Weather) { }
potential (Seen | Flag) { data = ((0.9 0.1) (0.1 0.9)); } potential (Boat | Seen) { }
potential (Effort | Flag) { data = (0 -2); }
potential (Catch | Weather Boat) { data = ((-40 0) (50 0)); }"""


def repairs(weeks):
    """Each week a machine that looks worn is best mended, for 3 in place of a loss of 10."""
    nodes = []
    for week in range(weeks):
        nodes.append(
            f'<cpt id="M{week}"><state id="fine"/><state id="worn"/>'
            + (f"<parents>M{week - 1} D{week - 1}</parents>" if week else "")
            + f"<probabilities>{'.9 .1 .9 .1 0 1 .9 .1' if week else '.9 .1'}</probabilities></cpt>"
            f'<decision id="D{week}"><state id="wait"/><state id="mend"/>'
            f"<parents>M{week}</parents></decision>"
            f'<utility id="U{week}"><parents>M{week} D{week}</parents>'
            "<utilities>0 -3 -10 -3</utilities></utility>"
        )
    return f"<smile><nodes>{''.join(nodes)}</nodes></smile>"


class Diagrams(CommandTest):
    def test_many_decisions_and_utilities_are_answered_together(self):
        self.write("repairs.xdsl", repairs(40))
        answer = self.json("decide repairs.xdsl")
        self.assert_close(answer["value"], -0.3 * 40)
        chosen = [row for row in answer["policies"] if row["chosen"] and row["option"] == "mend"]
        self.assertEqual(len(chosen), 40)
        for row in chosen:
            self.assert_close(row["probability"], 0.1)
            self.assert_close(row["worth"], -3 - 0.3 * 39)
        worn = self.json("sensitivity repairs.xdsl M0")["parameters"][0]
        self.assert_close(abs(worn["derivative"]), 3)
        self.assert_close(worn["high"] - worn["low"], 0.6)

    def test_a_saved_circuit_keeps_its_decisions_and_utilities(self):
        saved = ROOT / "tests/circuits/saved/v1-diagram.fdc"
        self.assert_close(self.json("decide", saved)["value"], BEST)
        self.assert_close(self.json("decide --do BuyForecast=no", saved)["value"], BLIND)

    def test_decide_lists_the_situations_that_can_arise(self):
        answer = self.json("decide orchard.xdsl")
        self.assert_close(answer["value"], BEST)
        self.assertEqual((answer["optimal"], answer["recall"]), (True, "all"))
        chosen = [(row["given"], row["option"]) for row in answer["policies"] if row["chosen"]]
        expected = [({}, "yes"), ({"Forecast": "cold"}, "on"), ({"Forecast": "mild"}, "off")]
        self.assertEqual(chosen, expected)
        self.assert_close(answer["policies"][1]["worth"], BLIND)

    def test_findings_and_forced_decisions_apply(self):
        self.assert_close(self.json("decide orchard.xdsl --do BuyForecast=no")["value"], BLIND)
        self.assert_close(self.json("decide orchard.xdsl -e Frost=hard")["value"], 11600)
        self.refuses("decide orchard.xdsl -e Forecast=cold", "before the decision 'BuyForecast'")
        self.refuses("decide orchard.xdsl --budget 3", "leave out --budget")
        cases = "BuyForecast,Forecast\nyes,mild\n,mild\nno,mild\n"
        statuses = [row["status"] for row in self.rows("decide orchard.xdsl", cases)]
        self.assertEqual(statuses, ["ok", "ok", "open_decision", "impossible"])

    def test_recall_is_the_files_own_unless_it_is_given(self):
        self.write("lookout.net", LOOKOUT)
        self.assert_close(self.json("decide lookout.net")["value"], 29.7)
        hasty = self.json("decide lookout.net --effort 0")
        self.assertEqual((hasty["optimal"], hasty["bound"]), (False, 35))
        self.assertIn("not proven best", self.text("decide lookout.net --effort 0"))
        self.text("compile lookout.net --recall all -o all.fdc")
        self.assert_close(self.json("decide all.fdc")["value"], 35)
        self.assert_close(self.json("decide all.fdc --recall links")["value"], 29.7)
        self.assert_close(self.json("prob all.fdc -e Boat=sail")["probability"], 0.7)
        self.assertEqual(
            len(self.json("derivatives lookout.net Boat --recall all")["theta"]["Boat"]), 8
        )
        self.write("cases.csv", "Weather\nstorm\n")
        self.refuses("learn lookout.net --cases cases.csv -o fitted.net", "influence diagram")
        self.refuses("prob sprinkler.bif --recall all", "is for an influence diagram")

    def test_other_questions_follow_the_best_policies_and_say_so(self):
        self.assert_close(self.json("prob orchard.xdsl -e Crop=lost")["probability"], LOST)
        self.assertIn("follows its best policy", self.text("marginals orchard.xdsl"))
        for line in (
            "sweep orchard.xdsl -e Crop=lost",
            "effects orchard.xdsl --outcome Crop=lost",
            "policy orchard.xdsl --outcome Crop=full",
            "sensitivity orchard.xdsl --outcome Crop=lost",
            "information orchard.xdsl --target Crop",
            "mpe orchard.xdsl Frost -e Crop=lost",
            "counterfactual orchard.xdsl Crop -e Crop=lost --had Heaters=on",
            "decide orchard.xdsl Frost --outcome Crop=full",
        ):
            self.assertIn("follows its best policy", self.text(line))
        # A policy for one decision leaves the other to be solved: now a forecast is of no use.
        stubborn = self.json("marginals orchard.xdsl BuyForecast --soft Heaters=off:1")
        self.assertEqual(stubborn["marginals"]["BuyForecast"]["no"], 1)

    def test_information_is_in_the_units_of_the_utility(self):
        first, *_ = self.json("information orchard.xdsl --before Heaters")["variables"]
        self.assertEqual(first["variable"], "Frost")
        knowing = 0.1 * 11600 + 0.2 * (17000 - 18000 * 0.02) + 0.7 * 20000
        self.assert_close(first["gain"], knowing - BEST)

    def test_sensitivity_moves_the_expected_utility_of_a_fixed_strategy(self):
        rows = self.json("sensitivity orchard.xdsl Crop")["parameters"]
        (row,) = (
            r
            for r in rows
            if r["state"] == "lost" and r["given"] == {"Frost": "light", "Heaters": "on"}
        )
        self.assert_close(row["derivative"], -18000 * ON[1])
        self.assert_close(row["low"], BEST - 0.1 * 18000 * ON[1])
        self.assert_close(row["high"], BEST + 0.02 * 18000 * ON[1])
        self.assertEqual(rows[0]["given"], {"Frost": "none", "Heaters": "off"})

    def test_pictures_and_info_show_decisions_and_utilities(self):
        for options in ("", "--structure"):
            dot = self.text(f"draw orchard.xdsl {options}")
            self.assertEqual((dot.count("shape=diamond"), dot.count("DECISION")), (3, 2))
        info = self.json("info orchard.xdsl")
        self.assertEqual(info["decisions"], ["BuyForecast", "Heaters"])
        self.assertEqual(info["utilities"]["Fee"]["values"], [-200, 0])

    def test_tables_for_people_say_how_much_they_leave_out(self):
        policies = self.text("decide orchard.xdsl --do BuyForecast=yes --top 1")
        self.assertIn("BuyForecast is yes.", policies)
        self.assertRegex(policies, r"off\nmild +off +0.6950 .*\n\nThere are 2 situations in all")
        gains = self.text("information orchard.xdsl --top 1")
        self.assertRegex(gains, r"Frost +BuyForecast +683.9 .*\n\nThere are 2 observations in all")
        self.assertIn("No variable is left", self.text("information orchard.xdsl Crop"))
        self.assertIn("Decide:  BuyForecast, Heaters, each with", self.text("info orchard.xdsl"))

    def test_sensitivity_follows_the_findings(self):
        # Without a hard frost, only the loss in a light one is left.
        ranges = self.text("sensitivity orchard.xdsl Crop -e Frost=none --top 1")
        self.assertRegex(ranges, r"Frost=none, Heaters=off\) +1 +18000 +18200 +20000")

    def test_what_a_diagram_cannot_answer_is_refused(self):
        self.refuses("information orchard.xdsl --before Frost", "'Frost' is not a decision")
        self.refuses("sensitivity orchard.xdsl Heaters", "no probabilities to vary")
        self.refuses("decide orchard.xdsl --do Frost=*", "forced to every state")
        for conflict in ("--do BuyForecast=no", "--do Forecast=mild"):
            line = f"decide orchard.xdsl -e Forecast=cold {conflict}"
            self.refuses(line, "'Forecast=cold' cannot hold", status=3)
        huge = LOOKOUT.replace("(0 -2)", "(1.5e308 1.5e308)").replace("(50 0)", "(1.5e308 1.5e308)")
        self.refuses(f"decide {self.write('huge.net', huge)}", "more than a double holds")
