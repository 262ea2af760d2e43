"""From a graph and a table to effects: learn, score, intervals and identification."""

import csv
import io
import json
import math
import random

from harness import CommandTest, bif, roots, wide_network

GARDEN = "digraph { Season -> {Sprinkler Rain} -> Wet -> Slippery }"
YES_NO = ["yes", "no"]


def by_lever(rows):
    return {"=".join(*row["do"].items()): row for row in rows}


class GraphsAndStates(CommandTest):
    def states(self, model):
        return {name: v["states"] for name, v in self.json(f"info {model}")["variables"].items()}

    def test_any_form_of_the_table_gives_the_same_model(self):
        self.write("g.csv", "from,to\nsize,Bought\n")
        clean = "size,Bought\n1.5,no\n1.5,yes\n10,yes\n2,\n10,yes\n"
        self.text("learn g.csv --cases", self.write("c.csv", clean), "-o", "clean.net")
        self.assertEqual(
            self.states("clean.net"), {"size": ["1.5", "2", "10"], "Bought": ["no", "yes"]}
        )
        for cases in (
            "Sales\n\nSIZE;bought\n1,5; no\n1,5;yes\n;\n10;YES\n2;NA\n10;yes\n",
            '"size" "Bought"\n"a" 1.5 "no"\n"b" 1.5 "yes"\n"c" 10 "yes"\n"d" 2 NA\n"e" 10 "yes"\n',
            "IDnum\tNumCases\tsize\tBought\n1\t1\t1.5\tno\n2\t1\t1.5\tyes\n3\t2\t10\tyes\n4\t1\t2\t*\n",
        ):
            self.call("learn g.csv --cases - -o piped.net", input=cases.encode())
            self.assertEqual(self.read("piped.net"), self.read("clean.net"), cases)

    def test_numbers_are_cut_and_every_format_keeps_the_edges_and_the_counts(self):
        self.write("g.dot", "digraph { age -> old }")
        self.write("c.csv", "age,old\n" + "".join(f"{age},{age >= 60}\n" for age in range(100)))
        for name in ("m.bif", "m.net", "m.xdsl", "m.xmlbif", "m.fdc"):
            done = self.call(f"learn g.dot --cases c.csv -o {name}")
            self.assertIn("'age' is cut into 5 intervals, at 20, 40, 60, 80", done.stderr)
            for age, old in ((57, 0), (60, 1), (130, 1)):
                found = self.json(f"marginals {name} old -e age={age}")["marginals"]["old"]
                self.assertAlmostEqual(found["True"], old, delta=0.01)
            self.assertIn(
                "change_low", self.json(f"effects {name} --outcome old=True")["effects"][0]
            )
        self.text("learn g.dot --cases c.csv --bins age=18,65 -o m.bif")
        self.assertEqual(self.states("m.bif")["age"], ["under_18", "from_18_to_65", "from_65"])
        self.refuses("learn m.bif --cases c.csv --bins 3 -o n.bif", "--bins", "states already")
        self.write("c.csv", "age,old\n1,a\n0,b\nNaN,a\n")
        self.refuses("learn g.dot --cases c.csv -o n.bif", "'age' has numbers, and also 'NaN'")

    def test_a_column_that_may_be_a_count_must_be_explained(self):
        self.write("coin.bif", roots(coin=["h", "t"]))
        line = "learn coin.bif --cases c.csv --prior 0 -o fit.bif"
        for heading in ("Freq", "tosses"):
            self.write("c.csv", f"coin,{heading}\nh,90\nt,10\n")
            self.refuses(line, f"--weights {heading}", f"--keep '{heading}'")
            for option, heads in (("--weights", 0.9), ("--keep", 0.5)):
                self.text(line, option, heading)
                self.assert_close(self.json("prob fit.bif -e coin=h")["probability"], heads)
        for cases in ("coin,row\nh,1\nt,2\n", "coin,age\nh,30\nt,50\nh,20\n"):
            self.write("c.csv", cases)
            self.assertIn("not used", self.call(line).stderr)

    def test_a_graph_serves_the_commands_that_read_only_arcs(self):
        self.write("g.dagitty", "dag { X -> M -> Y; X <-> Y }")
        self.assertEqual(self.json("adjust g.dagitty X Y"), {"exists": False, "identifiable": True})
        self.assertFalse(self.json("adjust g.dagitty X Y --unmeasured M")["identifiable"])
        self.assertEqual(self.json("adjust g.dagitty M Y X")["set"], ["X"])
        self.assertEqual(self.json("dsep g.dagitty X Y --given M")["path"], ["X", "U_X_Y", "Y"])
        self.assertIn("U_X_Y", self.text("draw g.dagitty --structure"))
        self.refuses("marginals g.dagitty", "learn")


class Intervals(CommandTest):
    def setUp(self):
        super().setUp()
        self.text("sample sprinkler.bif -n 2000 -o days.csv")
        self.text("learn", self.write("g.dot", GARDEN), "--cases", "days.csv", "-o", "m.bif")

    def test_effects_have_intervals_that_repeat_and_hold_the_truth(self):
        line = "effects {} Sprinkler Rain --outcome Slippery=yes"
        truth = by_lever(self.json(line.format("sprinkler.bif"))["effects"])
        found = self.json(line.format("m.bif"))
        self.assertEqual(found, self.json(line.format("m.bif"), "--threads", "1"))
        self.assertLess(found["baseline_low"], found["baseline"])
        for lever, row in by_lever(found["effects"]).items():
            self.assertNotIn("change_low", truth[lever])
            self.assertLess(row["change_low"], truth[lever]["change"])
            self.assertLess(truth[lever]["change"], row["change_high"])
            self.assertLess(row["change_high"] - row["change_low"], 0.1)
        self.assertIn("95%", self.text(line.format("m.bif")))
        self.assertNotIn("95%", self.text(line.format("m.bif"), "--no-intervals"))
        pair = self.json(line.format("m.bif"), "--pairs")["effects"][0]
        self.assertTrue(pair["change_low"] < pair["change"] < pair["change_high"])

    def test_rows_and_marginals_have_them_on_request(self):
        line, cases = "effects m.bif Rain=yes --outcome Wet=yes", "Season\nsummer\nwinter\n"
        self.assertNotIn("change_low", self.rows(line, cases)[0])
        single = self.json(line, "-e", "Season=winter")["effects"][0]
        row = self.rows(line, cases, "--intervals")[1]
        self.assertAlmostEqual(float(row["change_low"]), single["change_low"])

        self.assertNotIn("low", self.json("marginals m.bif Season"))
        found = self.json("marginals m.bif Season --intervals")
        share = found["marginals"]["Season"]["winter"]
        width = found["high"]["Season"]["winter"] - found["low"]["Season"]["winter"]
        self.assertAlmostEqual(width / math.sqrt(share * (1 - share) / 2000), 2 * 1.96, delta=0.6)
        self.refuses("marginals sprinkler.bif --intervals", "learn")

    def test_a_model_too_wide_for_intervals_still_has_its_effects(self):
        self.write("grid.bif", wide_network(14))
        self.text("sample grid.bif -n 200 -o grid.csv")
        self.text("learn grid.bif --cases grid.csv -o m.bif")
        done = self.call("effects m.bif g13_12=yes --outcome g13_13=yes --max-memory 6M --json")
        self.assertIn("no intervals", done.stderr)
        row = json.loads(done.stdout)["effects"][0]
        self.assertIsNone(row["change_low"])
        whole = self.json("effects m.bif g13_12=yes --outcome g13_13=yes --no-intervals")
        self.assertAlmostEqual(row["change"], whole["effects"][0]["change"])

    def test_plain_counting_has_intervals_too(self):
        self.text("learn g.dot --cases days.csv --prior 0 -o counted.bif")
        line = "effects {} Rain=yes --outcome Wet=yes"
        shrunk, counted = (
            self.json(line.format(m))["effects"][0] for m in ("m.bif", "counted.bif")
        )
        for end in ("change_low", "change_high"):
            self.assertAlmostEqual(counted[end], shrunk[end], delta=0.01)

    def test_an_effect_on_rows_without_data_is_marked(self):
        self.write("g.dot", "digraph { Z -> X -> Y; Z -> Y }")
        self.write(
            "c.csv", "Z,X,Y,NumCases\na,0,y,70\na,0,n,30\nb,0,y,20\nb,0,n,80\nb,1,y,90\nb,1,n,10\n"
        )
        self.text("learn g.dot --cases c.csv -o m.bif")
        rows = by_lever(self.json("effects m.bif X --outcome Y=y")["effects"])
        self.assertEqual((rows["X=1"]["thin"], rows["X=0"]["thin"]), (True, False))
        self.assertIn("little data", self.text("effects m.bif X --outcome Y=y"))
        page = self.text("report m.bif --outcome Y=y -o -")
        self.assertIn("little data", page)
        self.assertIn("95%", page)


class HiddenConfounder(CommandTest):
    """Forcing X to yes raises Y from 0.4 to 0.6, but seeing it goes with a far lower Y."""

    def setUp(self):
        super().setUp()
        rows = [[0.3, 0.7], [0.1, 0.9], [0.9, 0.1], [0.7, 0.3]]
        truth = bif(
            ("U", YES_NO, [], [[0.5, 0.5]]),
            ("X", YES_NO, ["U"], [[0.9, 0.1], [0.1, 0.9]]),
            ("Y", YES_NO, ["U", "X"], rows),
            ("Z", YES_NO, ["Y"], [[0.8, 0.2], [0.3, 0.7]]),
        )
        self.write("truth.bif", truth)
        self.write("g.dot", "digraph { U -> {X Y}; X -> Y -> Z }")
        self.seen = self.text("sample truth.bif X Y Z -n 4000")

    def fit(self, cases):
        return self.call("learn g.dot --cases", self.write("c.csv", cases), "-o", "m.bif").stderr

    def test_its_effect_stands_apart_without_a_number_everywhere(self):
        notes = self.fit(self.seen)
        self.assertIn("their state: 'U'", notes)
        self.assertIn("alike: 'X', 'Y'", notes)
        found = self.json("effects m.bif X Y --outcome Z=yes --top 2")
        self.assertEqual(set(by_lever(found["effects"])), {"Y=yes", "Y=no"})
        for row in found["apart"]:
            self.assertEqual((row["status"], list(row["do"])), ("not_identified", ["X"]))
            self.assertEqual({row[key] for key in ("probability", "change", "change_low")}, {None})
        for line in (
            "policy m.bif X",
            "effects m.bif X U --pairs",
            "effects m.bif Y --soft X=yes:1,no:0",
        ):
            found = self.json(line, "--outcome", "Z=yes")
            self.assertEqual({row["status"] for row in found["apart"]}, {"not_identified"})
            self.assertIn("not determine", self.text(line, "--outcome", "Z=yes"))
        steered = self.json("effects m.bif X --outcome Z=yes --soft Y=yes:0.5,no:0.5")
        self.assertEqual(steered["apart"], [])
        rows = self.rows("effects m.bif X=yes --outcome Y=yes --apart", "Z\n?\n")
        self.assertEqual((rows[0]["status"], rows[0]["change"]), ("not_identified", ""))
        self.assertIn("not identified", self.text("report m.bif --outcome Y=yes -o -"))

    def test_a_question_that_does_not_rank_refuses_such_an_answer(self):
        self.fit(self.seen)
        for line in (
            "prob m.bif -e Z=yes --do {}=yes",
            "derivatives m.bif -e Z=yes --do {}=yes",
            "marginals m.bif Z --do {}=yes",
            "marginals m.bif Z --soft {}=yes:0.5,no:0.5",
            "sweep m.bif {} -e Z=yes",
            "joint m.bif Y Z --do {}=yes",
            "mpe m.bif --do {}=yes",
            "information m.bif --target Z --do {}=yes",
            "sensitivity m.bif --outcome Z=yes --do {}=yes",
            "importance m.bif {} --outcome Z=yes",
            "counterfactual m.bif Z --had {}=yes",
        ):
            self.refuses(line.format("X"), "not identified", "force the lever")
            self.assertEqual(self.call(line.format("Y")).stderr, "", line)
        self.refuses("marginals m.bif --do X=yes", "for 'Y', 'Z' is not", "by name")
        self.refuses("sweep m.bif -e Z=yes", "of 'U', 'X' is not")
        self.assertIn("U", self.json("marginals m.bif -e X=yes")["marginals"])

        self.write("rows.csv", "X,do(X)\nyes,\n,yes\n")
        self.refuses("marginals m.bif Z --cases rows.csv -o out.csv", "not identified")
        self.assertEqual(len(self.rows("marginals m.bif Z", "X,do(X),do(Y)\nyes,,\n,yes,no\n")), 2)

    def test_a_picture_has_no_bars_for_such_an_answer(self):
        self.fit(self.seen)
        for lever, unknown in (("X", {"U", "Y", "Z"}), ("Y", {"U"})):
            nodes = self.text(f"draw m.bif --do {lever}=yes").splitlines()
            marked = {n for n in "UXYZ" for d in nodes if f"<b>{n}</b>" in d and "not ident" in d}
            self.assertEqual(marked, unknown)

    def test_a_page_of_some_variables_keeps_what_a_policy_cut_off(self):
        self.fit(self.seen)
        page = self.text("explore m.bif X --soft X=yes:0.5,no:0.5 -o -")
        self.assertIn("2 of the model's 4 variables", page)
        self.refuses("explore m.bif --do X=* -o page.html", "name one state")

    def test_an_experiment_identifies_the_state_that_it_tried(self):
        forced = self.text("sample truth.bif X Y Z --do X=yes -n 4000 --seed 1")
        self.fit(forced + self.seen.partition("\n")[2])
        found = self.json("effects m.bif X --outcome Y=yes")
        self.assertEqual(list(by_lever(found["apart"])), ["X=no"])
        self.assertAlmostEqual(found["effects"][0]["probability"], 0.6, delta=0.03)


class GivenTables(CommandTest):
    def test_those_that_no_case_bears_on_still_give_effects(self):
        self.text("sample sprinkler.bif Season Sprinkler Rain -n 500 -o c.csv")
        notes = self.call("learn sprinkler.bif --cases c.csv -o m.bif").stderr
        self.assertIn("left as given, since no case bears on them: 'Wet', 'Slippery'", notes)
        found = self.json("effects m.bif Wet=yes Rain=no --outcome Slippery=yes")
        self.assertEqual(found["apart"], [])
        wet = by_lever(found["effects"])["Wet=yes"]
        for field in ("probability", "probability_low", "probability_high"):
            self.assert_close(wet[field], 0.7)

    def test_the_blanks_of_a_graph_do_not(self):
        self.text("sample sprinkler.bif Season Sprinkler Rain -n 500 -o c.csv")
        self.text("learn", self.write("g.dot", GARDEN), "--cases", "c.csv", "-o", "m.bif")
        self.assertEqual(self.json("effects m.bif Rain --outcome Slippery=h1")["effects"], [])
        self.assertEqual(
            [row["variable"] for row in self.json("policy m.bif --outcome Slippery=h1")["apart"]],
            ["Season", "Sprinkler", "Rain", "Wet"],
        )


class Scores(CommandTest):
    def test_a_score_agrees_with_the_answers_for_its_rows(self):
        rows = list(csv.reader(io.StringIO(self.text("sample sprinkler.bif -n 300"))))
        source = random.Random(0)
        lines = [[cell * (source.random() < 0.8) for cell in row[1:]] for row in rows[1:]]
        cases = "".join(
            f"{row[0]},{','.join(rest)}\n"
            for row, rest in zip(rows, [rows[0][1:], *lines], strict=True)
        )
        logs = [float(row["log_probability"]) for row in self.rows("prob sprinkler.bif", cases)]
        chances = self.rows("marginals sprinkler.bif Season --keep Season", cases)
        losses = [-math.log(float(row[f"P(Season={row['Season']})"])) for row in chances]
        score = self.json("score sprinkler.bif --cases cases.csv --target Season")
        self.assertEqual((score["cases"], score["impossible"]), (300, 0))
        self.assert_close(score["log_likelihood"], sum(logs) / 300)
        self.assert_close(score["log_loss"], sum(losses) / 300)
        right = sum(row["cases"] for row in score["confusion"] if row["actual"] == row["predicted"])
        self.assert_close(score["accuracy"], right / 300)

    def test_a_holdout_shows_the_zeros_that_plain_counting_makes(self):
        self.text("sample churn.bif -n 500 -o c.csv")
        line = "learn churn.bif --cases c.csv --holdout 0.4 --target Cancels -o m.bif"
        shrunk, counted = self.json(line), self.json(line, "--prior", "0")
        self.assertEqual(shrunk["weight"] + shrunk["holdout"]["cases"], 500)
        self.assertEqual(shrunk["holdout"]["impossible"], 0)
        self.assertGreater(counted["holdout"]["impossible"], 0)
        self.assertIsNone(counted["holdout"]["log_likelihood"])
        self.assertIn("Brier", self.text(line))
        self.assertIn("without those", self.text(line, "--prior", "0"))
        self.refuses(
            "learn churn.bif --cases c.csv --holdout 1e-9 -o m.bif", "no case was set aside"
        )
