"""decide and counterfactual. tests/deciding/ checks their numbers against structural models."""

import subprocess

from harness import FULLDO, HOSTILE_NAMES, CommandTest, bif, hostile_network

LOW_USAGE = "decide churn.bif -e Usage=low"
CANCELS = "--outcome Cancels=yes --fall"
REVENUE = f"{LOW_USAGE} --value Cancels=yes:-1200 --budget 100"
COSTS = "--cost Onboarding=guided:60.5 --cost SupportReply:10"

# Half of the untreated recover, and 80% of the treated.
TRIAL = bif(
    ("Drug", ["no", "yes"], [], [[0.5, 0.5]]),
    ("Days", ["2", "10"], ["Drug"], [[0.5, 0.5], [0.8, 0.2]]),
)


class Decide(CommandTest):
    def test_findings_describe_today(self):
        answer = self.json(f"{LOW_USAGE} Onboarding=guided {CANCELS}")
        guided, nothing = answer["plans"]
        self.assertEqual((guided["do"], nothing["do"]), ({"Onboarding": "guided"}, {}))
        self.assertAlmostEqual(guided["monotone"] - answer["baseline"], -0.08396, places=5)
        self.assertAlmostEqual(guided["independent"] - answer["baseline"], -0.13268, places=5)
        self.assertEqual(guided["value"], guided["monotone"])
        self.assertEqual((guided["determined"], answer["optimal"]), (False, True))

    def test_a_short_table_may_have_gaps_in_some_columns(self):
        line = f"decide churn.bif Onboarding=guided {CANCELS}"
        rows = self.rows(line, "Usage,Economy\nlow,growing\nhigh,\n")
        alone = ("-e Usage=low -e Economy=growing", "-e Usage=high")
        for row, facts in zip(rows, alone, strict=True):
            self.assert_close(float(row["baseline"]), self.json(f"{line} {facts}")["baseline"])

    def test_values_add_and_costs_come_off(self):
        line = f"decide {self.write('trial.bif', TRIAL)} -e Drug=no -e Days=10 --fall --value Days"
        best = self.json(f"{line} --cost Drug=yes:1 --value Drug=yes:0.5")["plans"][0]
        # Of those who were slow, 60% keep their rank and get quick, or 80% if they draw afresh.
        self.assert_close(best["monotone"], 0.6 * 2 + 0.4 * 10 + 0.5)
        self.assert_close(best["independent"], 0.8 * 2 + 0.2 * 10 + 0.5)
        self.assert_close(best["gain"], 10 - 5.7 - 1)
        dear = self.json(f"{line} --cost Drug=yes:5")
        self.assertEqual([plan["do"] for plan in dear["disagreement"]], [{}, {"Drug": "yes"}])
        self.assertEqual((dear["plans"][0]["do"], dear["disagree"]), ({}, True))
        hopeful = self.json(f"{line} --cost Drug=yes:5 --assume independent")
        self.assertEqual((hopeful["plans"][0]["do"], hopeful["disagree"]), ({"Drug": "yes"}, False))

    def test_an_outcome_may_be_a_set(self):
        either = self.json("decide churn.bif Onboarding --outcome Usage=medium,high")
        rest = self.json("decide churn.bif Onboarding --outcome Usage=low --fall")
        for one, other in zip(either["plans"], rest["plans"], strict=True):
            self.assertEqual(one["do"], other["do"])
            self.assert_close(one["value"], 1 - other["value"])

    def test_a_search_that_stops_says_so(self):
        line = f"{LOW_USAGE} {CANCELS} --at-most 4 --max-sweeps 5"
        done = self.call(line)
        self.assertIn("not proven best", done.stdout)
        self.assertIn("--max-sweeps", done.stderr)
        self.assertFalse(self.json(line)["optimal"])

    def test_each_case_gets_its_own_answer(self):
        cases = [("low", "none"), ("high", ""), ("low", "guided"), ("low", "none")]
        table = "Usage,Onboarding\n" + "".join(f"{a},{b}\n" for a, b in cases * 10)
        line = f"decide churn.bif Onboarding Contract {CANCELS} --at-most 2 --top 2"
        rows = self.rows(line, table)
        self.assertEqual(len(rows), 80)
        for number, (usage, onboarding) in enumerate(cases):
            facts = f"-e Usage={usage}" + f" -e Onboarding={onboarding}" * bool(onboarding)
            plans = self.json(f"{line} {facts}")["plans"]
            for row, plan in zip(rows[2 * number :], plans, strict=False):
                self.assertEqual(row["do"], ", ".join(map("=".join, plan["do"].items())))
                self.assert_close(row["value"], plan["value"])

    def test_impossible_facts_end_one_query_but_no_table(self):
        line = "decide sprinkler.bif Rain --outcome Slippery=yes"
        self.refuses(f"{line} -e Wet=no -e Slippery=yes", "impossible", status=3)
        rows = self.rows(line, "Wet,Slippery\nno,yes\nno,no\n")
        self.assertEqual([row["status"] for row in rows], ["impossible", "ok"])

    def test_actions_come_from_a_file_as_people_save_it(self):
        expected = self.json(f"{REVENUE} {COSTS}")
        for text in (
            "lever,state,cost\nOnboarding,guided,60.5\nSupportReply,,10\n",
            "Actions\r\n\r\nNote;Cost (EUR);Variable;State\r\n"
            "new;60,5; onboarding ;GUIDED\r\n;;;\r\n;10;SupportReply\r\n",
            "action\tcost\nOnboarding=guided\t60.5\nSupportReply\t10",
        ):
            self.assertEqual(
                self.json(f"{REVENUE} --actions {self.write('a.csv', text)}"), expected
            )

    def test_a_doubtful_file_of_actions_is_refused(self):
        for text, *fragments in (
            ("Onboarding,guided,60\n", "a.csv:1", "no header"),
            ("lever,state,cost\n", "no action"),
            ("lever,state,price\nOnboarding,guided,60\n", "a.csv:2", "'price'", "'cost'"),
            ("lever,to,cost\nOnboarding,guided,60\n", "'to'", "'state'"),
            ("lever,state,cost\nOnboarding,guided,60,5\n", "more cells"),
            ('lever,state,cost\nOnboarding,guided,"1,200"\n', "'1,200' is not a cost"),
            ("lever,state,cost\nOnboarding,guided,\n", "write 0"),
            ("lever;state;cost\nOnboarding;guided;1.200\n", "thousands"),
            ("lever,state,cost\nOnboarding,NA,1\n", "'NA'"),
            ("lever,state,cost\n\nOnbording,guided,1\n", "a.csv:3", "'Onboarding'"),
            ('lever,state,cost\nContract,,1\nOnboarding,"guided,1\n', "a.csv:3", "quote"),
            ("lever,cost\nContract,1\nContract,2\n", "two costs"),
        ):
            self.refuses(f"{REVENUE} --actions {self.write('a.csv', text)}", *fragments)

    def test_bad_goals_and_costs_are_refused(self):
        self.refuses(LOW_USAGE, "--outcome or --value")
        self.refuses(f"{REVENUE} --outcome Cancels=yes", "--outcome", status=2)
        self.refuses(f"{LOW_USAGE} --value Cancels", "'yes' stands for no one number")
        self.refuses(f"{LOW_USAGE} --value Cancels=yes", "needs a number")
        self.refuses(f"{REVENUE} Contract --cost Onboarding:5", "'Onboarding' has a cost")
        self.refuses(f"{REVENUE} --cost Onboarding=guided:-5", "0 or more")
        self.refuses(f"{REVENUE} --cost Onboarding=guided", "--cost", status=2)


class Counterfactual(CommandTest):
    def test_a_determined_answer_is_the_same_in_every_field(self):
        answer = self.json("counterfactual backup.bif Outage -e Outage=yes --had Backup=on")
        self.assertTrue(answer["determined"])
        for field in ("marginals", "low", "high", "monotone", "independent"):
            self.assert_close(answer[field]["Outage"]["yes"], 0.1 / (0.4 + 0.6 * 0.1))

    def test_any_other_has_bounds_and_both_assumptions(self):
        line = f"counterfactual {self.write('trial.bif', TRIAL)} Days --had Drug=yes"
        answer = self.json(f"{line} -e Drug=no -e Days=10")
        self.assertFalse(answer["determined"] or "marginals" in answer)
        for field, quick in {"low": 0.6, "high": 1, "monotone": 0.6, "independent": 0.8}.items():
            self.assert_close(answer[field]["Days"]["2"], quick)
        assumed = self.json(f"{line} -e Drug=no -e Days=10 --assume independent")
        self.assertEqual(assumed["marginals"], answer["independent"])

        rows = self.rows(line, "Drug,Days\nno,10\nno,\nyes,10\n")
        self.assertEqual([row["determined"] for row in rows], ["false", "true", "true"])
        self.assertEqual([row["P(Days=2)"][:3] for row in rows], ["", "0.8", "0"])
        self.assert_close(rows[0]["low(Days=2)"], 0.6)


class Goals(CommandTest):
    """effects, policy and report take the goals of decide."""

    AMOUNTS = (("Cancels=yes", -1200), ("Usage=high", 300), ("Usage=low", -50))
    VALUE = "--value Cancels=yes:-1200 --value Usage=high:300,low:-50"

    def test_a_value_is_the_sum_of_its_outcomes(self):
        for line, fields in (
            ("effects churn.bif Onboarding Contract -e Economy=growing", ("change", "seeing")),
            ("effects churn.bif Onboarding Contract --pairs", ("change", "interaction")),
        ):
            answer = self.json(f"{line} {self.VALUE} --rise")
            parts = {x: self.json(f"{line} --outcome {y}") for y, x in self.AMOUNTS}
            self.assert_close(answer["baseline"], sum(x * p["baseline"] for x, p in parts.items()))
            values = [row["value"] for row in answer["effects"]]
            self.assertEqual(values, sorted(values, reverse=True))
            for row in answer["effects"]:
                same = {
                    x: r for x, p in parts.items() for r in p["effects"] if r["do"] == row["do"]
                }
                for name, field in (("value", "probability"), *((f, f) for f in fields)):
                    self.assertAlmostEqual(row[name], sum(x * r[field] for x, r in same.items()))
                self.assertFalse({"probability", "ratio", "log_probability"} & row.keys())

    def test_the_goal_itself_is_no_default_lever(self):
        for question, name in (("effects", "effects"), ("policy", "policies")):
            rows = self.json(f"{question} churn.bif {self.VALUE}")[name]
            levers = {row.get("variable") or next(iter(row["do"])) for row in rows}
            self.assertEqual(len(levers), 33)
            self.assertFalse({"Cancels", "Usage"} & levers)
        self.refuses("effects churn.bif --outcome Usage=low,high -e Usage=low", "already observed")
        self.refuses("effects churn.bif", "--outcome or --value", status=2)

    def test_a_loss_is_lowered_where_its_chance_is_raised(self):
        line = "policy churn.bif OfferedDiscount"
        for ours, theirs in (("--rise", "--fall"), ("--fall", "--rise")):
            value = self.json(f"{line} --value Cancels=yes:-10 {ours}")["policies"][0]
            chance = self.json(f"{line} --outcome Cancels=yes {theirs}")["policies"][0]
            self.assertEqual(value["choices"], chance["choices"])
            self.assert_close(value["constant_value"], -10 * chance["constant_probability"])

    def test_a_set_of_states_takes_rows(self):
        line = "effects churn.bif Onboarding=guided --outcome"
        either, rest = (
            self.rows(f"{line} Usage={states}", "Economy,Usage\ngrowing,low\nshrinking,\n")
            for states in ("medium,high", "low")
        )
        for one, other in zip(either, rest, strict=True):
            self.assert_close(one["probability"], 1 - float(other["probability"]))
        self.assertEqual(self.json(f"{line} Usage=low,medium,high")["baseline"], 1)

    def test_the_report_shows_values(self):
        page = self.text(f"report churn.bif {self.VALUE} -o -")
        answer = self.json(f"effects churn.bif {self.VALUE} --rise")
        self.assertIn("expected value of <bdi>Cancels</bdi> and <bdi>Usage</bdi>", page)
        for number in (answer["baseline"], answer["effects"][0]["value"]):
            self.assertIn(f"<strong>{number:.4f}</strong>", page)
        self.assertNotIn("goal1", page)

    def test_effects_prints_a_decide_command_that_a_shell_can_run(self):
        self.write("it's $(here).xml", hostile_network())
        for name in HOSTILE_NAMES[2:]:
            words = ("it's $(here).xml", "-e", f"{name}={name}", "--outcome", "Y=no", "--fall")
            command = self.text("effects --top 3", *words).splitlines()[-1]
            script = f'fulldo() {{ "{FULLDO}" "$@"; }}; {command}'
            done = subprocess.run(["bash", "-c", script], cwd=self.folder, capture_output=True)
            self.assertEqual(done.stdout.decode(), self.text("decide", *words))
        both = self.text("effects churn.bif --outcome Cancels=yes -e Usage=low").splitlines()[-2:]
        self.assertEqual([line.split()[-1] for line in both], ["--fall", "--rise"])
        self.assertNotIn("decide", self.text("effects churn.bif --outcome Cancels=yes"))


class Fitted(CommandTest):
    def test_plans_have_intervals_by_default_for_one_case(self):
        self.text("sample churn.bif -n 2000 -o rows.csv")
        self.call("learn churn.bif --cases rows.csv -o fitted.fdc")
        line = f"decide fitted.fdc Onboarding=guided {CANCELS}"
        plan = self.json(f"{line} -e Usage=low")["plans"][0]
        self.assertTrue(plan["change_low"] < plan["change"] < plan["change_high"] < 0)
        self.assertIn("95% interval", self.text(f"{line} -e Usage=low"))
        self.assertNotIn("change_low", self.json(f"{line} --no-intervals")["plans"][0])
        self.assertNotIn("change_low", self.rows(line, "Usage\nlow\n")[0])
        row = self.rows(f"{line} --intervals", "Usage\nlow\n")[0]
        self.assertAlmostEqual(float(row["change_low"]), plan["change_low"])
