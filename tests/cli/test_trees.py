"""Open-PSA models and their importance measures, against enumeration and the laws' formulas."""

import itertools
import math
import random
import shutil

from harness import ROOT, CommandTest, roots

COOLING = "cooling.xml --mission-time 720"
P = {
    "Intake": 1e-4,
    "PumpA": 1 - math.exp(-2e-5 * 720),
    "PumpB": 1 - math.exp(-5e-5 * 720),
    "Grid": 0.01,
    "Diesel": 0.05,
}
GATES = {
    "TrainA": lambda w: w["PumpA"] or w["Grid"],
    "TrainB": lambda w: w["PumpB"] or (w["Grid"] and w["Diesel"]),
    "Trains": lambda w: w["TrainA"] and w["TrainB"],
    "Top": lambda w: w["Intake"] or w["Trains"],
}


def chance(seen, forced=(), events=P, gates=GATES):
    """The probability of the states in `seen` under those in `forced`, where True is failed."""
    total, forced = 0, dict(forced)
    for states in itertools.product([False, True], repeat=len(events)):
        world = dict(zip(events, states, strict=True))
        weight = math.prod(p if world[name] else 1 - p for name, p in events.items())
        world |= forced
        for name, gate in gates.items():
            world.setdefault(name, gate(world))
        total += weight * all(bool(world[name]) == state for name, state in seen.items())
    return total


def tag(kind, *parts, **attributes):
    listed = "".join(f' {key.replace("_", "-")}="{value}"' for key, value in attributes.items())
    inner = "".join(part if isinstance(part, str) else f'<float value="{part}"/>' for part in parts)
    return f"<{kind}{listed}>{inner}</{kind}>\n"


def ref(*names):
    return "".join(tag("event", name=name) for name in names)


def gate(name, formula, **attributes):
    return tag("define-gate", formula, name=name, **attributes)


def event(name, probability, **attributes):
    return tag("define-basic-event", probability, name=name, **attributes)


def model(*parts):
    return tag("opsa-mef", tag("define-fault-tree", *parts, name="T"))


class TreeTest(CommandTest):
    def setUp(self):
        super().setUp()
        shutil.copy(ROOT / "circuits/examples/cooling.xml", self.folder)

    def assert_near(self, got, expected):
        self.assertAlmostEqual(float(got), expected, delta=1e-9 * abs(expected) + 1e-18)

    def failures(self, text, options=""):
        found = self.json(f"marginals {self.write('model.xml', text)} {options}")["marginals"]
        return {name: states.get("failed") for name, states in found.items()}

    def refuses_model(self, text, *fragments):
        self.refuses(f"prob {self.write('model.xml', text)}", "model.xml:", *fragments)


class ImportanceTest(TreeTest):
    def check_row(self, name, row, forced=(), seen=()):
        forced, seen = dict(forced), dict(seen)

        def given(states, forced):
            return chance(seen | states, forced) / chance(seen, forced)

        q, p = given({"Top": True}, forced), given({name: True}, forced)
        q1, q0 = (given({"Top": True}, forced | {name: state}) for state in (True, False))
        expected = {
            "failure": p,
            "if_failed": q1,
            "if_ok": q0,
            "birnbaum": q1 - q0,
            "criticality": (q1 - q0) * p / q,
            "diagnostic": given({"Top": True, name: True}, forced) / q,
            "achievement": q1 / q,
            "reduction": q / q0,
        }
        for measure, number in expected.items():
            with self.subTest(name=name, measure=measure):
                self.assert_near(row[measure], number)

    def test_a_repair_is_not_called_by_the_failure_that_it_prevents(self):
        plans = self.text(f"decide {COOLING} Diesel=ok --outcome Top=failed --fall")
        self.assertIn("Diesel=ok", plans)
        self.assertIn("The generator does not start", self.text(f"importance {COOLING}"))

    def test_a_saved_circuit_keeps_its_gates(self):
        saved = ROOT / "tests/circuits/saved/v1-logic.fdc"
        year = {**P, "PumpA": 1 - math.exp(-2e-5 * 8760), "PumpB": 1 - math.exp(-5e-5 * 8760)}
        answer = self.json("importance", saved)
        self.assert_close(answer["probability"], chance({"Top": True}, events=year))
        forced = chance({"Top": True}, {"TrainA": True}, events=year)
        self.assert_close(
            self.json("prob --do TrainA=failed -e Top=failed", saved)["probability"], forced
        )

    def test_basic_events_by_default_and_gates_on_request(self):
        for words, names in [("", P), ("TrainA Grid", ["TrainA", "Grid"]), ("--gates", P | GATES)]:
            found = self.json(f"importance {COOLING} {words}")
            self.assert_near(found["probability"], chance({"Top": True}))
            self.assertEqual(set(found["importance"]), set(names) - {"Top"})
            for name, row in found["importance"].items():
                self.check_row(name, row)

    def test_parts_and_gates_out_of_service(self):
        for forced in ("PumpA", "TrainB"):
            found = self.json(f"importance {COOLING} --gates --do {forced}=failed")
            for name, row in found["importance"].items():
                self.check_row(name, row, {forced: True})

    def test_causes_of_a_finding_stand_apart(self):
        found = self.json(f"importance {COOLING} -e TrainA=failed")
        self.assertEqual({row["variable"] for row in found["apart"]}, {"PumpA", "Grid"})
        for name, row in [
            *found["importance"].items(),
            *((r["variable"], r) for r in found["apart"]),
        ]:
            self.check_row(name, row, seen={"TrainA": True})
        self.refuses(f"importance {COOLING} -e Top=failed", "'Top' is already observed")
        self.refuses(f"importance {COOLING} -e TrainA=ok -e Grid=failed", "TrainA", status=3)

    def test_the_table_is_ranked(self):
        for by in ("criticality", "birnbaum", "achievement", "reduction", "diagnostic"):
            rows = self.json(f"importance {COOLING} --by {by}")["importance"]
            ranked = sorted(rows, key=lambda name: rows[name]["rank"])
            self.assertEqual(
                [rows[n][by] for n in ranked], sorted((r[by] for r in rows.values()), reverse=True)
            )
            lines = self.text(f"importance {COOLING} --by {by} --top 3").splitlines()
            self.assertEqual(
                [line.split()[0] for line in lines if line and line.split()[0] in P], ranked[:3]
            )

    def test_cases_force_and_observe(self):
        cases = "do(PumpB),do(TrainA),Diesel\nfailed,,\n,ok,\n,,failed\n"
        settings = [({"PumpB": True}, {}), ({"TrainA": False}, {}), ({}, {"Diesel": True})]
        rows = self.rows(f"importance {COOLING} Grid PumpA", cases)
        self.assertEqual(len(rows), 6)
        for number, row in enumerate(rows):
            self.check_row(row["variable"], row, *settings[number // 2])

    def test_pairs_and_what_to_fix_within_a_budget(self):
        pairs = self.json(f"importance {COOLING} --pairs")["effects"]
        self.assertEqual(len(pairs), 4 * math.comb(len(P), 2))
        for pair in pairs:
            forced = {name: state == "failed" for name, state in pair["do"].items()}
            self.assert_near(pair["probability"], chance({"Top": True}, forced))
        costs = "--cost PumpB=ok:3 --cost Diesel=ok:1 --cost Grid=ok:2 --cost Intake=ok:1"
        line = f"decide {COOLING} PumpB=ok Diesel=ok Grid=ok Intake=ok --outcome Top=failed --fall"
        best = self.json(f"{line} {costs} --budget 4")["plans"][0]
        self.assertEqual(set(best["do"]), {"PumpB", "Diesel"})
        self.assert_near(best["value"], chance({"Top": True}, {"PumpB": False, "Diesel": False}))

    def test_no_gate_is_offered_as_a_repair_unless_it_is_named(self):
        line = f"decide {COOLING} --outcome Top=failed --fall"
        self.assertEqual({name for plan in self.json(line)["plans"] for name in plan["do"]}, set(P))
        self.assertEqual(self.json(line, "Trains")["plans"][0]["do"], {"Trains": "ok"})

    def test_any_network_with_an_outcome(self):
        self.refuses("importance sprinkler.bif", "--outcome Y=y")
        row = self.json("importance sprinkler.bif Rain --outcome Slippery=yes")["importance"][
            "Rain"
        ]
        swept = self.json("sweep sprinkler.bif Rain -e Slippery=yes")["interventions"]["Rain"]
        self.assertEqual((row["failed_state"], row["ok_state"]), ("yes", "no"))
        self.assert_near(row["if_failed"], swept["probability"]["yes"])
        self.assert_near(row["if_ok"], swept["probability"]["no"])

    def test_several_tops_need_an_outcome_and_an_event_can_remove_all_risk(self):
        self.write("two.xml", model(gate("A", ref("x")), gate("B", ref("x")), event("x", 0.5)))
        self.refuses("importance two.xml", "2 top events", "'A'", "'B'", "--outcome")
        self.assertIsNone(
            self.json("importance two.xml --outcome A=failed")["importance"]["x"]["reduction"]
        )
        self.assertIn("inf", self.text("importance two.xml --outcome A=failed"))

    def test_other_commands_take_gates(self):
        self.text(f"compile {COOLING} -o cooling.fdc")
        self.text(f"convert {COOLING} -o cooling.xdsl")
        for saved in ("cooling.fdc", "cooling.xdsl"):
            self.check_row("Grid", self.json(f"importance {saved}")["importance"]["Grid"])
        self.refuses("importance cooling.fdc --mission-time 1", "--mission-time", "Open-PSA")
        self.assertEqual(self.json(f"mpe {COOLING} -e Top=failed")["assignment"]["PumpB"], "failed")
        twin = self.json(f"counterfactual {COOLING} Top -e Top=failed --had Intake=ok")
        expected = chance({"Trains": True}) / chance({"Top": True})
        self.assert_near(twin["marginals"]["Top"]["failed"], expected)
        for line in self.text(f"sample {COOLING} -n 50 --do Grid=failed").splitlines()[1:]:
            self.assertIn("failed", line)
        self.assertIn("PumpB", self.text(f"sensitivity {COOLING} --outcome Top=failed"))

    def test_info_shows_what_each_gate_does(self):
        table = self.text("info cooling.xml")
        self.assertIn("'or' of Intake, Trains", table)
        self.assertIn("a formula of PumpB, Grid, Diesel", table)
        formula = self.json("info cooling.xml Top")["variables"]["Top"]["formula"]
        self.assertEqual(formula, ["or", ["is", "Intake", "failed"], ["is", "Trains", "failed"]])

    def test_importance_needs_events_that_can_fail(self):
        self.refuses("importance cooling.xml --outcome Grid=failed", "no basic event leads to")
        self.write("one.bif", roots(Fixed=["only"], Y=["ok", "failed"]))
        self.refuses("importance one.bif Fixed --outcome Y=failed", "'Fixed' has one state")


class ReaderTest(TreeTest):
    def test_every_static_gate(self):
        events = {"a": 0.1, "b": 0.3, "c": 0.6}
        abc = ref(*events)
        kinds = {
            "and": (tag("and", abc), lambda a, b, c: a and b and c),
            "or": (tag("or", abc, ref("a")), lambda a, b, c: a or b or c),
            "nand": (tag("nand", abc), lambda a, b, c: not (a and b and c)),
            "nor": (tag("nor", abc), lambda a, b, c: not (a or b or c)),
            "xor": (tag("xor", abc), lambda a, b, c: a ^ b ^ c),
            "iff": (tag("iff", ref("a", "b")), lambda a, b, c: a == b),
            "iff3": (tag("iff", abc), lambda a, b, c: (a == b) == c),
            "imply": (tag("imply", ref("a", "b")), lambda a, b, c: b or not a),
            "atleast": (tag("atleast", abc, min=2), lambda *x: sum(x) >= 2),
            "between": (tag("cardinality", abc, min=1, max=2), lambda *x: 1 <= sum(x) <= 2),
            "nested": (
                tag("and", tag("not", ref("a")), ref("c", "on")),
                lambda a, b, c: c and not a,
            ),
            "never": (tag("and", ref("a"), tag("constant", value="false")), lambda *x: False),
        }
        house = tag("define-house-event", tag("constant", value="true"), name="on")
        text = model(
            house, *map(event, events, events.values()), *(gate(n, k[0]) for n, k in kinds.items())
        )
        found = self.failures(text)
        for name, (_, holds) in kinds.items():
            rule = {"g": lambda w, holds=holds: holds(w["a"], w["b"], w["c"])}
            self.assert_near(found[name], chance({"g": True}, (), events, rule))
        self.assertEqual(self.failures(text, "--do on=false")["nested"], 0)

    def test_laws_and_arithmetic(self):
        time, rate = "<system-mission-time/>", tag("parameter", name="rate")
        cases = [
            (tag("exponential", rate, time), 1 - math.exp(-0.2)),
            (tag("exponential", 1e-18, time), 2e-16),
            (tag("GLM", 0.1, rate, 0.004, time), 0.2 - (0.2 - 0.1) * math.exp(-1)),
            (tag("Weibull", 400, 2, 100, time), 1 - math.exp(-1 / 16)),
            (tag("Weibull", 400, 2, 300, time), 0),
            (tag("periodic-test", rate, 70, 50, time), 1 - math.exp(-0.01)),
            (tag("periodic-test", rate, 70, 500, time), 1 - math.exp(-0.2)),
            (tag("div", tag("sub", 9, 2, 1), tag("pow", 2, 3), tag("max", 1, 2)), 0.375),
            (tag("ite", tag("lt", time, 100), 0.1, tag("mean", 0.2, 0.4)), 0.3),
            (
                tag(
                    "switch",
                    tag("case", tag("eq", 1, 2), 0.1),
                    tag("case", tag("geq", 2, 2), 0.2),
                    0.3,
                ),
                0.2,
            ),
            (tag("lognormal-deviate", 0.01, 3, 0.95), 0.01),
            (tag("beta-deviate", 1, 3), 0.25),
            (tag("uniform-deviate", 0.1, 0.3), 0.2),
        ]
        parameter = tag("define-parameter", tag("mul", 2, 5e-4), name="rate")
        text = model(parameter, *(event(f"e{i}", law) for i, (law, _) in enumerate(cases)))
        found = self.failures(text, "--mission-time 200")
        for number, (_, expected) in enumerate(cases):
            self.assert_near(found[f"e{number}"], expected)
        self.assertIn("8760 hours; --mission-time", self.call("prob model.xml").stderr)

    def test_periodic_tests_match_a_simulation_in_small_steps(self):
        rate, in_test, repair, period, first, gamma, length, sigma, omega = (
            2e-3,
            1e-2,
            0.05,
            40,
            10,
            0.1,
            4,
            0.8,
            0.2,
        )
        steps = 200
        working, hidden, repairing, on_test, found_out, expected = 1, 0, 0, 0, 0, {}
        for step in range(140 * steps):
            phase = (step - first * steps) % (period * steps) if step >= first * steps else -1
            if phase == 0:
                on_test, found_out, working, hidden = (
                    (1 - gamma) * working,
                    hidden + gamma * working,
                    0,
                    0,
                )
            if phase == length * steps:
                working, hidden = working + on_test, hidden + (1 - sigma) * found_out
                repairing, on_test, found_out = repairing + sigma * found_out, 0, 0
            expected[step / steps] = 1 - working - on_test
            fails, breaks, mends = (
                r / steps for r in (rate * working, in_test * on_test, repair * repairing)
            )
            working, hidden = working - fails + (1 - omega) * mends, hidden + fails + omega * mends
            repairing, on_test, found_out = repairing - mends, on_test - breaks, found_out + breaks
        times = [5, 12, 30, 92, 139]
        law = [rate, in_test, repair, period, first, gamma, length, 1, sigma, omega]
        found = self.failures(
            model(*(event(f"t{t}", tag("periodic-test", *law, t)) for t in times))
        )
        for t in times:
            self.assertAlmostEqual(found[f"t{t}"], expected[t], delta=1e-4)

    def test_common_causes(self):
        models = {
            "beta-factor": ([0.2], [0.8, 0, 0.2]),
            "MGL": ([0.2, 0.3], [0.8, 0.2 * 0.7 / 2, 0.2 * 0.3]),
            "alpha-factor": ([0.7, 0.2, 0.1], [0.7 / 1.4, 0.2 / 1.4, 0.3 / 1.4]),
            "phi-factor": ([0.7, 0.2, 0.1], [0.7, 0.2, 0.1]),
        }
        sets = ["a", "b", "c", "ab", "ac", "bc", "abc"]
        for name, (factors, shares) in models.items():
            parts = [
                tag("members", *(tag("basic-event", name=member) for member in "abc")),
                tag("distribution", 0.1),
                tag("factors", *(tag("factor", factor) for factor in factors)),
            ]
            group = tag("define-CCF-group", *parts, name="G", model=name)
            found = self.failures(model(gate("top", tag("and", ref(*"abc"))), group))
            events = {members: 0.1 * shares[len(members) - 1] for members in sets}
            rule = {"top": lambda w: all(any(w[s] for s in sets if m in s) for m in "abc")}
            self.assert_near(found["top"], chance({"top": True}, (), events, rule))
            self.assert_near(found["G.a+b+c"], events["abc"])

    def test_private_names_and_several_files(self):
        inner = tag(
            "define-component", gate("g", ref("x")), event("x", 0.1), name="c", role="private"
        )
        self.write(
            "tree.xml", model(gate("g", tag("and", ref("c.g", "x", "T.y"))), inner, event("y", 0.5))
        )
        self.write("data.xml", tag("opsa-mef", tag("model-data", event("x", 0.3))))
        self.refuses("importance tree.xml", "tree.xml:", "'x' is not defined", "--with-file")
        found = self.json("importance tree.xml --with-file data.xml")
        self.assertEqual(set(found["importance"]), {"T.c.x", "x", "y"})
        self.assert_near(found["probability"], 0.015)
        twice = "prob tree.xml --with-file data.xml --with-file data.xml"
        self.refuses(twice, "'x' is already defined at data.xml:")
        self.refuses("prob sprinkler.bif --with-file data.xml", "--with-file", "Open-PSA")

    def test_sequences_are_events(self):
        found = self.failures((ROOT / "tests/fuzz/seeds/open_psa.xml").read_text())
        self.assertGreater(found["T.top"], 0.01)
        self.assert_near(found["Melt"], 0.25 * found["T.top"])
        self.assert_near(found["Safe"], 1 - found["Melt"])

    def test_what_cannot_be_read_is_refused_by_name(self):
        x = event("x", 0.5)
        loop = tag("define-branch", tag("branch", name="b"), name="b")
        start = tag("initial-state", tag("branch", name="b"))
        yearly = tag("define-parameter", 0.1, name="r", unit="years-1")
        for text, *fragments in [
            (model(x, tag("define-substitution", name="s")), "'define-substitution' 's'"),
            (model(gate("g", tag("pand", ref("x"))), x), "'pand'"),
            (model(event("x", tag("extern-function", name="f"))), "'extern-function' 'f'"),
            (model(event("x", 1.5)), "'x' is 1.5"),
            (model(event("x", "")), "'x' has no probability"),
            (model(event("x", '<float value="0,5"/>')), "'0,5'"),
            (model(event("x", tag("div", 1, 0))), "<div>", "infinite"),
            (model(event("x", tag("exponential", -1, 1))), "negative"),
            (model(event("x", tag("exponential", 1))), "give it 2"),
            (model(gate("g", ref("h")), gate("h", ref("g"))), "cycle"),
            (
                model(
                    tag("define-parameter", tag("parameter", name="p"), name="p"),
                    event("x", tag("parameter", name="p")),
                ),
                "'p' depends on itself",
            ),
            (
                model(
                    yearly,
                    event(
                        "x",
                        tag("exponential", tag("parameter", name="r"), "<system-mission-time/>"),
                    ),
                ),
                "'years-1'",
            ),
            (
                tag("opsa-mef", tag("define-event-tree", loop, start, name="E")),
                "leads back to itself",
            ),
            (model(), "no events"),
        ]:
            with self.subTest(fragments[0]):
                self.refuses_model(text, *fragments)

    def test_random_trees_with_shared_events(self):
        for seed in range(5):
            source = random.Random(seed)
            events = {f"e{i}": 10 ** -source.uniform(0, 5) for i in range(9)}
            names, rules, parts = list(events), {}, []
            for number in range(14):
                inputs = [names[-1], *source.sample(names[:-1], 2)]
                least = source.randint(1, 3)
                names.append(f"g{number}")
                rules[names[-1]] = lambda w, i=inputs, k=least: sum(w[n] for n in i) >= k
                parts.append(gate(names[-1], tag("atleast", ref(*inputs), min=least)))
            self.write("random.xml", model(*parts, *map(event, events, events.values())))
            for name, row in self.json("importance random.xml --gates")["importance"].items():
                for field, state in (("if_failed", True), ("if_ok", False)):
                    expected = chance({"g13": True}, {name: state}, events, rules)
                    self.assertAlmostEqual(row[field], expected, delta=1e-12 * expected)
