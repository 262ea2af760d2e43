"""What each command answers. Expected numbers are worked out from the examples' tables."""

import gzip
import json
import math
import unittest

from harness import CommandTest, bif, roots, star

SEASONS = {"spring": (0.3, 0.4), "summer": (0.8, 0.1), "autumn": (0.1, 0.6), "winter": (0, 0.7)}


def slippery(sprinkler, rain):
    """P(Slippery=yes), from the probabilities that the sprinkler is on and that it rains."""
    both = sprinkler * rain
    return 0.7 * (0.99 * both + 0.9 * (sprinkler - both) + 0.95 * (rain - both))


BASELINE = sum(slippery(*season) for season in SEASONS.values()) / 4
FORCED_ON = sum(slippery(1, rain) for _, rain in SEASONS.values()) / 4
SEEN_ON = sum(on * slippery(1, rain) for on, rain in SEASONS.values()) / (0.3 + 0.8 + 0.1)


class Queries(CommandTest):
    def test_prob_under_findings_and_interventions(self):
        answer = self.json("prob sprinkler.bif -e Slippery=yes")
        self.assertEqual(list(answer), ["probability", "log_probability"])
        self.assert_close(answer["probability"], BASELINE)
        self.assert_close(answer["log_probability"], math.log(BASELINE))
        forced = self.json("prob sprinkler.bif -e Slippery=yes --do Sprinkler=on")
        self.assert_close(forced["probability"], FORCED_ON)

    def test_marginals_keep_the_files_order_and_only_the_named_variables(self):
        marginals = self.json("marginals sprinkler.bif Wet -e Sprinkler=on Season Wet")["marginals"]
        self.assertEqual(list(marginals), ["Season", "Wet"])
        self.assertEqual(list(marginals["Season"]), list(SEASONS))
        self.assert_close(marginals["Season"]["summer"], 0.8 / 1.2)
        table = self.text("marginals sprinkler.bif Season -e Sprinkler=on")
        self.assertRegex(table, r"summer +0\.6667 +#######\n")

    def test_sweep_gives_the_evidence_itself_where_a_variable_cannot_reach_it(self):
        answer = self.json("sweep sprinkler.bif -e Wet=yes")
        sprinkler, downstream = (answer["interventions"][v] for v in ("Sprinkler", "Slippery"))
        self.assertTrue(sprinkler["reaches"])
        self.assert_close(sprinkler["probability"]["on"], FORCED_ON / 0.7)
        self.assertFalse(downstream["reaches"])
        self.assertEqual(downstream["log_probability"]["no"], answer["log_probability"])
        self.assertRegex(self.text("sweep sprinkler.bif -e Wet=yes"), "Slippery .* cannot reach e")

    def test_prob_and_sweep_are_defined_for_impossible_evidence(self):
        evidence = "sprinkler.bif -e Season=winter -e Sprinkler=on"
        self.assertEqual(self.json(f"prob {evidence}"), {"probability": 0, "log_probability": None})
        sweep = self.json(f"sweep {evidence} Sprinkler")["interventions"]["Sprinkler"]
        self.assert_close(sweep["probability"]["on"], 0.25)
        self.assertIsNone(sweep["log_probability"]["off"])
        self.assertNotIn("nan", self.text(f"sweep {evidence}"))

    def test_derivatives_follow_the_theorem_unless_the_polynomial_is_asked_for(self):
        causal = self.json("derivatives figure1.bif B C -e C=1")
        self.assertEqual(causal["theta"]["B"], [0, 0, 0, 0])
        self.assertEqual(causal["log_theta"]["B"], [None] * 4)
        for got, expected in zip(causal["theta"]["C"], [0.6, 0, 0.4, 0], strict=True):
            self.assert_close(got, expected)
        self.assert_close(causal["lambda"]["C"]["0"], 0.6 * 0.15 + 0.4 * 0.7)
        polynomial = self.json("derivatives figure1.bif B -e C=1 --polynomial")
        self.assert_close(polynomial["theta"]["B"][3], 0.4 * 0.3)
        table = self.text("derivatives figure1.bif D -e D=1")
        self.assertRegex(table, r"P\(D=1 \| B=1, C=0\) +0\.7000 +0\.2280")

    def test_a_probability_below_a_double_keeps_its_logarithm(self):
        self.write("star.bif", star(1000))
        self.write("all.json", json.dumps({f"c{i}": "rare" for i in range(1000)}))
        query = "star.bif --evidence-file all.json"
        answer = self.json(f"derivatives {query} hub")
        self.assertEqual(answer["probability"], 0)
        self.assert_close(answer["log_probability"], math.log(0.5) + 1000 * math.log(0.02))
        self.assert_close(answer["log_theta"]["hub"][0], 1000 * math.log(0.01))
        self.assertIn("P(e) = 5.3575e-1700", self.text(f"prob {query}"))

    def test_a_logarithm_that_rounds_to_zero_has_no_sign(self):
        nearly_certain = "-e Rain=yes:1,no:0.999999999"
        self.assertIn("ln P(e) = 0.000000", self.text(f"prob sprinkler.bif {nearly_certain}"))

    def test_a_table_shows_a_marginal_below_a_double(self):
        self.write("star.bif", star(2000))
        self.write("all.json", json.dumps({f"c{i}": "rare" for i in range(2000)}))
        self.assertIn(" 8.71e-603\n", self.text("marginals star.bif hub --evidence-file all.json"))

    def test_a_table_never_rounds_to_certainty(self):
        self.write("sure.bif", bif(("A", ["x", "y"], [], [[0.9999997, 0.0000003]])))
        self.assertRegex(self.text("marginals sure.bif"), r"x +0\.9999997 .*\n +y +3e-7\n")

    def test_an_output_that_cannot_mean_what_it_says_is_wrong_usage(self):
        self.refuses("convert sprinkler.bif -o -", "give --to a format", status=2)
        self.refuses("prob sprinkler.bif -o answer.gz", "through gzip", status=2)
        line = "learn churn.bif --cases subscribers.csv -o - --to bif --json"
        self.refuses(line, "would share standard output", status=2)

    def test_the_order_of_a_uai_file_can_be_named(self):
        self.write("three.uai", "BAYES 3 2 2 2 3 1 0 1 1 3 0 1 2 2 1 0 2 0 1 8 0 1 .2 .8 .7 .3 1 0")
        for order, chance in (("standard", 0.2), ("agrum", 0.7)):
            answer = self.json(f"prob three.uai -e 2=0 --uai-order {order}")
            self.assert_close(answer["probability"], chance)


class Findings(CommandTest):
    def probability(self, line, *words):
        return self.json(f"prob {line}", *words)["probability"]

    def test_sets_likelihoods_and_the_full_intervention(self):
        self.assert_close(self.probability("sprinkler.bif -e Season=spring,winter"), 0.5)
        self.assert_close(self.probability("figure1.bif -e A=0:0.5,1:2"), 0.4 * 0.5 + 0.6 * 2)
        self.assert_close(self.probability("figure1.bif -e B=1 --do A=*"), 0.2 + 0.75)

    def test_an_exact_state_name_wins_over_that_syntax(self):
        states = ["a", "b", "a,b", "a:1", "*", ">=7.5"]
        self.write("odd.bif", roots(V=states))
        for weight, state in enumerate(states, 1):
            self.assert_close(self.probability("odd.bif -e", f"V={state}"), weight / 21)
        self.assertEqual(self.probability("odd.bif -e V=a --do V=*"), 0)

    def test_a_finding_may_be_repeated_and_may_come_from_a_file(self):
        self.write("e.json", '{"A": "1"}')
        self.write("e.evid", "1 0 0")
        for flags in ("-e A=1 -e A=1", "--evidence-file e.json -e A=1", "--evidence-file e.evid"):
            self.assert_close(self.probability(f"figure1.bif {flags}"), 0.6)


class Effects(CommandTest):
    def by_intervention(self, line, key="effects"):
        effects = self.json(f"effects sprinkler.bif {line}")[key]
        return {"=".join(*effect["do"].items()): effect for effect in effects}

    def test_doing_beside_seeing_with_the_largest_change_first(self):
        answer = self.json("effects sprinkler.bif --outcome Slippery=yes")
        self.assert_close(answer["baseline"], BASELINE)
        sizes = [abs(effect["change"]) for effect in answer["effects"]]
        self.assertEqual(sizes, sorted(sizes, reverse=True))
        self.assertEqual(len(sizes), 10)
        effect = self.by_intervention("--outcome Slippery=yes")["Sprinkler=on"]
        self.assert_close(effect["probability"], FORCED_ON)
        self.assert_close(effect["seeing"], SEEN_ON)
        self.assert_close(effect["change"], FORCED_ON - BASELINE)
        self.assert_close(effect["ratio"], FORCED_ON / BASELINE)
        top = self.json("effects sprinkler.bif --outcome Slippery=yes --top 2")
        self.assertEqual(top["effects"], answer["effects"][:2])

    def test_a_lever_that_reaches_the_context_is_listed_apart(self):
        line = "--outcome Slippery=yes -e Sprinkler=on"
        effects = self.by_intervention(line)
        self.assertNotIn("Sprinkler=on", effects)
        self.assertEqual(effects["Rain=yes"]["status"], "ok")
        self.assertNotIn("Season=summer", effects)
        effects = self.by_intervention(line, "apart")
        self.assertEqual(effects["Season=summer"]["status"], "reaches_context")
        self.assertEqual(effects["Season=winter"]["status"], "impossible_context")
        self.assertIsNone(effects["Season=winter"]["probability"])
        ranking, apart = self.text(f"effects sprinkler.bif {line}").split("Not ranked")
        self.assertIn("Rain=yes", ranking)
        self.assertNotIn("Season", ranking)
        self.assertRegex(apart, "Season=winter .* makes the context impossible")

    def test_an_outcome_without_causes_has_only_signs(self):
        table = self.text("effects sprinkler.bif --outcome Season=summer")
        self.assertIn("No ranked intervention moves it", table)
        self.assertRegex(table, r"Sprinkler=on +0\.2500 +0\.6667 .* a sign, not a cause")

    def test_a_baseline_of_zero_has_changes_but_no_ratios(self):
        line = "Sprinkler --outcome Wet=yes -e Season=winter --do Rain=no"
        effect = self.by_intervention(line)["Sprinkler=on"]
        self.assert_close(effect["change"], 0.9)
        self.assertIsNone(effect["ratio"])
        self.assertIsNone(effect["seeing"])

    def test_seeing_and_doing_rank_the_levers_of_the_churn_example_differently(self):
        answer = self.json("effects churn.bif --outcome Cancels=yes")
        strongest_sign = max(answer["effects"], key=lambda effect: effect["seeing"])
        self.assertEqual(strongest_sign["change"], 0)
        discount = next(e for e in answer["effects"] if e["do"] == {"OfferedDiscount": "yes"})
        self.assertLess(discount["probability"], answer["baseline"])
        self.assertGreater(discount["seeing"], answer["baseline"])
        table = self.text("effects churn.bif --outcome Cancels=yes")
        self.assertRegex(table, "ReadsCancelPage=yes .* a sign, not a cause")
        self.assertRegex(table, "OfferedDiscount=yes .* seeing points the wrong way")


class Separation(CommandTest):
    def test_an_open_path_is_shown(self):
        line = "dsep sprinkler.bif Sprinkler Rain --given Season"
        self.assertEqual(self.json(line), {"separated": True})
        opened = {"separated": False, "path": ["Sprinkler", "Wet", "Rain"]}
        self.assertEqual(self.json(f"{line} --given Slippery"), opened)
        self.assertIn("Sprinkler -> Wet <- Rain", self.text(f"{line} -e Wet=yes"))

    def test_an_intervention_cuts_arcs_and_holds_its_variable_still(self):
        for forced in ("Sprinkler=on", "Season=winter"):
            answer = self.json(f"dsep sprinkler.bif Sprinkler Rain --do {forced}")
            self.assertTrue(answer["separated"])


class Files(CommandTest):
    def test_a_circuit_file_repeats_and_needs_no_network_file(self):
        self.call("compile sprinkler.bif -o one.fdc --threads 1")
        self.write("packed.bif.gz", gzip.compress(self.read("sprinkler.bif")))
        self.call("compile packed.bif.gz -o two.fdc --max-memory 1.5GiB")
        self.assertEqual(self.read("one.fdc"), self.read("two.fdc"))
        (self.folder / "sprinkler.bif").unlink()
        self.assert_close(self.json("prob one.fdc -e Slippery=yes")["probability"], BASELINE)

    def test_a_specialised_circuit_records_its_scope_and_still_answers_anything(self):
        promises = "--observe Wet -e Season=summer --intervene Rain --target Sprinkler --effort 2"
        self.call(f"compile sprinkler.bif -o narrow.fdc {promises}")
        variables = self.json("info narrow.fdc")["variables"]
        findings = [variable["finding"] for variable in variables.values()]
        self.assertEqual(findings, ["fixed", "never", "never", "required", "never"])
        self.assertEqual([name for name, v in variables.items() if v["lever"]], ["Rain"])
        self.assertEqual([name for name, v in variables.items() if v["target"]], ["Sprinkler"])
        self.assertIn("fixed at summer", self.text("info narrow.fdc"))
        answer = self.json("prob narrow.fdc -e Slippery=yes --do Sprinkler=on")
        self.assert_close(answer["probability"], FORCED_ON)

    def test_info_counts_and_lists(self):
        info = self.json("info figure1.bif")
        self.assertEqual((info["variable_count"], info["arc_count"]), (5, 5))
        self.assertEqual(info["variables"]["D"]["parents"], ["B", "C"])
        self.assertIn(
            "5 variables, 5 arcs, 10 states, 22 parameters", self.text("info figure1.bif")
        )

    def test_convert_keeps_the_answers(self):
        expected = self.json("sweep sprinkler.bif -e Slippery=yes")
        for name in ("out.xdsl", "out.net.gz", "out.xmlbif"):
            self.call(f"convert sprinkler.bif -o {name}")
            self.assertEqual(self.json(f"sweep {name} -e Slippery=yes"), expected)
        self.assertTrue(self.text("convert sprinkler.bif -o - --to uai").startswith("BAYES"))

    def test_the_reading_options_reach_the_reader(self):
        self.write("odd.txt", bif(("Größe", ["a", "b"], [], [[1, 3]])).encode("latin-1"))
        answer = self.json("prob odd.txt --format bif --encoding latin1 --normalize -e Größe=a")
        self.assert_close(answer["probability"], 0.25)

    def test_the_answer_can_go_to_a_file(self):
        self.assertEqual(self.text("marginals figure1.bif -o out.txt"), "")
        self.assertEqual(self.read("out.txt").decode(), self.text("marginals figure1.bif"))


class Text(CommandTest):
    def test_control_characters_in_names_are_escaped_everywhere(self):
        name = "a\x1b[2J\x9b\x07b"
        self.write("odd.bif", roots(**{name: ["x\x1b", "y"], "B": ["x", "y"]}))
        outputs = [self.text(f"{c} odd.bif") for c in ("info", "marginals", "sweep", "derivatives")]
        outputs.append(self.text("effects odd.bif --outcome B=x --top 2"))
        outputs.append(self.text("dsep odd.bif B", name))
        outputs.append(self.text("marginals odd.bif --json"))
        outputs.append(self.call("prob odd.bif -e", f"{name}=z", status=1).stderr)
        for output in outputs:
            self.assertIn("[2J", output)
            self.assertNotRegex(output, "[\x00-\x09\x0b-\x1f\x7f-\x9f]")
        self.assertIn(name, self.json("marginals odd.bif")["marginals"])

    def test_columns_line_up_under_wide_letters(self):
        self.write("wide.bif", roots(V=["天気予報", "é"]))
        table = self.text("marginals wide.bif").replace("天気予報", "x" * 8)
        self.assertEqual(len({line.index("0.") for line in table.splitlines()[-2:]}), 1)


if __name__ == "__main__":
    unittest.main()
