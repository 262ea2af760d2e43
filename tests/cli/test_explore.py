"""The what-if page, clicked in headless Chromium and compared with the command's answers."""

import html
import json
import math
import random
import shutil
import time
import unittest

from browser import CONTROL, SHIFT, Browser
from harness import (
    HOSTILE_NAMES,
    CommandTest,
    bif,
    hostile_network,
    printable,
    star,
    wide_network,
)

CHURN = "churn.bif --outcome Cancels=yes"
MINUS, DASH = "\N{MINUS SIGN}", "\N{EN DASH}"
YES_NO = ["yes", "no"]
NETICA = """// ~->[DNET-1]->~
bnet Plant {
title = "A small plant";
node Age { title = "Age of pump"; kind = NATURE; discrete = TRUE; states = (young, old);
  statetitles = ("Under 5 years", "Older"); parents = (); probs = (0.7, 0.3);
  comment = "From the register"; visual V1 { center = (300, 40); }; };
node Flow { kind = NATURE; discrete = FALSE; levels = (0, 10, 30); parents = (Age);
  probs = ((0.2, 0.8), (0.6, 0.4)); visual V1 { center = (60, 45); }; };
node Alarm { kind = NATURE; discrete = TRUE; states = (on, off); parents = (Flow);
  probs = ((0.9, 0.1), (0.05, 0.95)); visual V1 { center = (170, 120); }; };
};
"""
NOISY = """<smile version="1.0" id="fever"><nodes>
<cpt id="Flu"><state id="yes"/><state id="no"/><probabilities>0.1 0.9</probabilities></cpt>
<cpt id="Cold"><state id="yes"/><state id="no"/><probabilities>0.3 0.7</probabilities></cpt>
<noisymax id="Fever"><state id="high"/><state id="mild"/><state id="none"/>
<parents>Flu Cold</parents><strengths>0 1 0 1</strengths>
<parameters>0.5 0.3 0.2 0 0 1 0.1 0.4 0.5 0 0 1 0.01 0.04 0.95</parameters></noisymax>
<cpt id="Home"><state id="yes"/><state id="no"/><parents>Fever</parents>
<probabilities>0.9 0.1 0.5 0.5 0.1 0.9</probabilities></cpt>
</nodes></smile>"""


def number(text):
    return float(text.replace(MINUS, "-").replace(",", "").lstrip(">"))


@unittest.skipUnless(shutil.which("chromium"), "needs Chromium")
class PageTest(CommandTest):
    @classmethod
    def setUpClass(cls):
        cls.page = Browser()
        cls.addClassCleanup(cls.page.close)

    def tearDown(self):
        """Whatever a test did, the page stayed quiet and asked for nothing but itself."""
        self.assertEqual(self.page.disturbances(), [])

    def show(self, line, *words, width=1400):
        self.call(f"explore {line} -o page.html", *words)
        self.page.open(self.folder / "page.html", width)

    def one(self, selector, member="textContent"):
        (found,) = self.page.each(selector, member)
        return found

    def card(self, label):
        return "#" + self.page.each(".card", "id")[self.page.each(".card h2").index(label)]

    def pick(self, label, state, modifiers=0):
        self.page.click(f"{self.card(label)} [title={json.dumps(state)}]", modifiers)

    def choose(self, selector, text):
        """A list's own pop-up takes no clicks from here."""
        value = self.page.each(f"{selector} option", "value")[
            self.page.each(f"{selector} option").index(text)
        ]
        self.page.evaluate(
            f"find('{selector}').value = '{value}';"
            f"find('{selector}').dispatchEvent(new Event('change'))"
        )

    def link(self):
        """The address follows after a pause."""
        return self.page.evaluate(
            "new Promise((done) => setTimeout(() => done(location.hash), 310))"
        )

    def bars(self):
        chances = "querySelectorAll('.chance').values().map((cell) => cell.textContent).toArray()"
        return dict(zip(self.page.each(".card h2"), self.page.each(".card", chances), strict=True))

    def table(self, name):
        """The numbers of each row, by its name."""
        cells = "querySelectorAll('td:not(.plot)').values().map((td) => td.textContent).toArray()"
        rows = self.page.each(f"#{name} tbody tr", cells)
        return dict(zip(self.page.each(f"#{name} tbody button"), rows, strict=True))

    def assert_shows(self, text, expected, decimals=4):
        """To its last digit, which for a small number is further down."""
        delta = 10**-decimals * (0.501 if abs(expected) >= 1e-3 else 51 * abs(expected))
        if text.startswith(">"):
            delta = 1.001 * 10**-decimals
        self.assertAlmostEqual(number(text), expected, delta=delta)

    def assert_bars(self, query):
        bars = self.bars()
        for name, posterior in self.json(f"marginals {query}")["marginals"].items():
            for text, expected in zip(bars[name], posterior.values(), strict=True):
                self.assert_shows(text, expected, 3)

    def assert_effects(self, table, rows, key="probability"):
        shown = self.table(table)
        self.assertTrue(shown)
        named = {" = ".join(*row["do"].items()): row for row in rows}
        for (name, cells), ranked in zip(shown.items(), rows, strict=False):
            self.assertAlmostEqual(abs(named[name]["change"]), abs(ranked["change"]), delta=1e-12)
            for text, field in zip(cells, (key, "seeing", "change"), strict=True):
                if named[name][field] is None:
                    self.assertEqual(text, DASH)
                else:
                    self.assert_shows(text, named[name][field], 4 if key == "probability" else 2)


class Answers(PageTest):
    def test_seeing_and_forcing_give_the_commands_numbers(self):
        self.show("churn.bif")
        self.assert_bars("churn.bif")
        self.pick("Usage", "low")
        self.assert_bars("churn.bif -e Usage=low")
        self.page.click("#mode .force")
        self.pick("Usage", "low")
        self.assert_bars("churn.bif --do Usage=low")
        self.pick("SurveyScore", "poor", SHIFT)
        self.assert_bars("churn.bif --do Usage=low -e SurveyScore=poor")

        self.assertEqual(self.page.each(".card.force h2, .card.force .badge"), ["Usage", "forced"])
        self.assertEqual(self.page.each(".card.see h2, .card.see .badge"), ["SurveyScore", "seen"])
        parents = self.json("info churn.bif")["variables"]["Usage"]["parents"]
        self.assertEqual(len(self.page.each("#arcs .cut")), len(parents))
        self.pick("Usage", "low")
        self.assertEqual(self.page.each("#arcs .cut"), [])

    def test_the_panel_follows_the_outcome_and_each_click(self):
        self.show("churn.bif")
        self.choose("#subject", "Cancels")
        self.assert_effects("ranked", self.json(f"effects {CHURN}")["effects"])
        self.pick("Usage", "low")
        self.pick("OpensTicket", "yes")
        self.choose("#order", "to lower it")
        query = "-e Usage=low -e OpensTicket=yes"
        found = self.json(f"effects {CHURN} --fall {query}")
        self.assert_shows(self.one("#level strong"), found["baseline"])
        self.assert_effects("ranked", found["effects"])
        observed = ("Usage", "OpensTicket")
        self.assert_effects(
            "apart", [r for r in found["apart"] if next(iter(r["do"])) not in observed]
        )

        for name, other in (("Usage = low", "OpensTicket=yes"), ("OpensTicket = yes", "Usage=low")):
            without = self.json(f"marginals churn.bif -e {other}")["marginals"]["Cancels"]["yes"]
            self.assert_shows(self.table("driving")[name][0], without)
            self.assert_shows(self.table("driving")[name][1], found["baseline"] - without)

        telling = self.json(f"information churn.bif --target Cancels {query}")
        self.assertEqual(
            [(name, cells[2]) for name, cells in self.table("telling").items()],
            [
                (row["variable"], f"{row['mutual_information'] / telling['entropy']:.1%}")
                for row in telling["variables"][:5]
            ],
        )

        self.page.click("#ranked tbody button")
        self.assert_shows(self.one("#level strong"), found["effects"][0]["probability"])
        self.assertIn(f"down from {found['baseline']:.4f}", self.one("#level"))

    def test_the_passes_match_the_runtime_to_twelve_digits(self):
        """Random networks, with zeros, one-state variables and parts that are not connected."""
        for seed in range(6):
            draw = random.Random(seed)
            variables = []
            for i in range(draw.randint(1, 12)):
                parents = draw.sample(variables, min(len(variables), draw.randint(0, 3)))
                states = list("abcd"[: draw.randint(1, 4)])
                rows = [
                    [1, *(draw.choice([0, 1e-140, draw.random()]) for _ in states[1:])]
                    for _ in range(math.prod(len(parent[1]) for parent in parents))
                ]
                table = [[p / sum(row) for p in row] for row in rows]
                variables.append((f"v{i}", states, [parent[0] for parent in parents], table))
            self.write("m.bif", bif(*variables))
            forced, *seen = draw.sample(variables, (len(variables) + 1) // 2)
            query = f"m.bif --do {forced[0]}={forced[1][-1]}"
            query += "".join(
                f" -e {v[0]}=" + ",".join(f"{s}:{draw.random()}" for s in v[1]) for v in seen
            )
            self.show(query)
            side = json.loads(self.page.evaluate("JSON.stringify(state.now.sides[0])"))
            swept = self.json(f"sweep {query}")["interventions"]
            for logs, expected in zip(side["sweep"], swept.values(), strict=True):
                for log, other in zip(logs, expected["log_probability"].values(), strict=True):
                    self.assertAlmostEqual(log, other, delta=1e-12)
            self.assert_bars(query)

    def test_underflow_shows_no_wrong_number(self):
        rows = [[0.001, 0.999], [0.999, 0.001]]
        signs = [(f"c{i}", YES_NO, ["hub"], rows) for i in range(130)]
        self.write("m.bif", bif(("hub", ["a", "b"], [], [[0.5, 0.5]]), *signs))
        self.show("m.bif --outcome hub=a " + " ".join(f"-e c{i}=yes" for i in range(1, 130)))
        # The odds are 999 ** -129, and then 999 ** -130.
        self.assertEqual(self.bars()["hub"], ["1.1e-387", ">0.999"])
        self.pick("c0", "yes")
        self.assertEqual(self.one("#level"), "1.14e-390 ▼ down from 1.14e-387")
        self.assertEqual(
            set(map(tuple, self.table("driving").values())), {("1.14e-387", f"{MINUS}1.14e-387")}
        )
        self.pick("hub", "a")
        self.assertEqual((self.bars()["hub"], self.page.each(".impossible")), (["1", "0"], []))

    def test_impossible_findings_are_named(self):
        self.show("cooling.xml -e Diesel=failed")
        self.pick("PumpA", "failed", SHIFT)
        self.pick("Intake", "ok")
        self.pick("TrainA", "ok")
        self.assertEqual(
            self.page.each(".impossible .chip"), ["Seen TrainA = ok", "Forced PumpA = failed"]
        )
        self.assertEqual(set(self.page.each(".chance")), {DASH})
        self.assertEqual(self.page.each("#panel table"), [])
        self.page.click(".impossible .force")
        self.assert_bars("cooling.xml -e Diesel=failed -e Intake=ok -e TrainA=ok")
        self.refuses("explore cooling.xml -e Top=ok -e Intake=failed -o x.html", "hold", status=3)


class Models(PageTest):
    def test_a_fault_tree_opens_on_what_to_fix(self):
        self.show("cooling.xml")
        found = self.json(
            "effects cooling.xml Intake Pump* Grid Diesel --outcome Top=failed --fall"
        )
        self.assert_effects("ranked", found["effects"])
        self.assertIn("Cooling is lost", self.one(self.card("Top")))

    def test_a_noisy_gate_can_be_seen_and_forced(self):
        self.show(self.write("m.xdsl", NOISY) + " --outcome Home=yes")
        self.assert_effects("ranked", self.json("effects m.xdsl --outcome Home=yes")["effects"])
        self.pick("Fever", "mild")
        self.assert_bars("m.xdsl -e Fever=mild")
        self.pick("Fever", "mild", SHIFT)
        self.assert_bars("m.xdsl --do Fever=mild")

    def test_a_diagram_shows_utilities_and_a_click_makes_a_decision(self):
        self.show("orchard.xdsl")
        self.assertAlmostEqual(
            number(self.one("#level strong")), self.json("decide orchard.xdsl")["value"], delta=0.5
        )
        self.pick("Heaters", "on")
        self.assert_bars("orchard.xdsl --do Heaters=on")
        full = self.json("marginals orchard.xdsl --do Heaters=on")["marginals"]["Crop"]["full"]
        total = 2000 + 18000 * full - 3000 - 200
        self.assertAlmostEqual(number(self.one("#level strong")), total, delta=0.5)
        self.assertEqual(self.one(self.card("Fee") + " .average"), f"{MINUS}200")
        self.pick("BuyForecast", "no")
        line = "decide orchard.xdsl --do BuyForecast=no"
        cold = self.json(f"{line} --do Heaters=off")["value"]
        self.assertAlmostEqual(number(self.table("ranked")["Heaters = off"][0]), cold)
        self.pick("Heaters", "on")
        self.assertAlmostEqual(number(self.one("#level strong")), self.json(line)["value"])

    def test_the_authors_layout_captions_and_numbers_are_kept(self):
        self.show(self.write("m.dne", NETICA))
        self.assertEqual(self.one("h1"), "A small plant")
        age, flow, alarm = self.page.each(".card", "getBoundingClientRect().toJSON()")
        self.assertLess(flow["x"], alarm["x"])
        self.assertLess(alarm["x"], age["x"])
        self.assertGreater(alarm["top"], max(age["bottom"], flow["bottom"]))
        self.choose("#subject", "Flow")
        self.choose("#event", "on average")
        self.assertEqual(
            self.table("ranked")["Age of pump = Older"],
            ["11", "11", f"{MINUS}{self.json('effects m.dne --value Flow')['baseline'] - 11:g}"],
        )
        self.pick("Age of pump", "Under 5 years")
        self.assertEqual(self.one(".average"), "Average 17 (+1.8)")

    def test_it_opens_with_values_sets_likelihoods_policies_and_levers(self):
        goal = "--value Cancels=yes:-120 --value Usage=high:30 --rise"
        query = (
            "-e SurveyScore=poor,fair -e Bugs=yes:0.9,no:0.2 --soft Contract=monthly:0.5,annual:0.5"
        )
        self.show(f"churn.bif {goal} {query} --levers OfferedDiscount --levers TriesRival=no")
        self.assert_bars(f"churn.bif {query}")
        found = self.json(f"effects churn.bif OfferedDiscount TriesRival=no {goal} {query}")
        self.assertEqual(len(self.table("ranked")), 2)
        self.assert_effects("ranked", found["effects"], "value")
        self.page.open(self.folder / "page.html", fragment=self.link())
        self.assert_effects("ranked", found["effects"], "value")

    def test_what_is_not_identified_has_no_number(self):
        self.write("g.dot", "digraph { U -> {X Y}; X -> Y -> Z }")
        self.write("c.csv", "X,Y,Z,NumCases\na,a,a,40\na,b,b,9\nb,a,b,7\nb,b,b,30\nb,b,a,5\n")
        self.call("learn g.dot --cases c.csv -o m.bif")
        self.show("m.bif --outcome Z=a")
        self.assertEqual(set(self.table("ranked")), {"Y = a", "Y = b"})
        self.assertRegex(self.one("#ranking .notice"), "Effects of (U, X|X, U) are not identified")
        self.pick("X", "a", SHIFT)
        self.assertEqual({text for name in "UYZ" for text in self.bars()[name]}, {"?"})
        self.assertNotRegex(self.one("#level") + self.one("#spoken"), r"0\.\d")
        self.assertEqual(self.page.each("#panel table"), [])
        self.pick("Y", "a", SHIFT)
        self.assert_shows(
            self.bars()["Z"][0], self.json("marginals m.bif --do Y=a")["marginals"]["Z"]["a"], 3
        )
        self.assertNotIn("down from", self.one("#level"))

    def test_the_page_and_the_command_identify_the_same_effects(self):
        verdicts = set()
        for seed in range(12):
            draw = random.Random(seed)
            names = list("ABCDEF")
            arcs = [f"{a} -> {b}" for a in names for b in names if a < b and draw.random() < 0.35]
            arcs += [f"U{i} -> {{{' '.join(draw.sample(names, 2))}}}" for i in range(3)]
            self.write("g.dot", f"digraph {{ {'; '.join(names + arcs)} }}")
            tried = draw.choice(names)
            rows = [[draw.choice("ab") for _ in names] for _ in range(40)]
            for i, row in enumerate(rows):
                row.append("a" if seed % 2 and i < 9 and row[names.index(tried)] == "a" else "")
            self.write("c.csv", "\n".join(map(",".join, [[*names, f"do({tried})"], *rows])))
            self.call("learn g.dot --cases c.csv -o m.bif")
            seen, steered = draw.sample(names[:-1], 2)
            query = f"m.bif --outcome F=a -e {seen}=a" + f" --soft {steered}=a:0.5,b:0.5" * (
                seed % 3 == 0
            )
            found = self.json(f"effects {query} --no-intervals")
            expected = {
                "=".join(*row["do"].items()): row["status"] != "not_identified"
                for row in found["effects"] + found["apart"]
            }
            self.show(query)
            known = self.page.evaluate(
                "panel.baseline ? state.now.effects(panel.levers).filter((e) => e.isKnown)"
                ".map((e) => stateText(e.id, e.state).replaceAll(' ', '')) : []"
            )
            self.assertEqual(set(known), {name for name in expected if expected[name]}, seed)
            verdicts |= {expected[name] for name in expected if name[0] != "U"}
        self.assertEqual(verdicts, {True, False})

    def test_a_circuit_that_is_too_large_is_refused_with_a_remedy_that_works(self):
        self.write("wide.bif", wide_network())
        self.refuses("explore wide.bif -o x.html", "too large for a page", "name the variables")
        self.refuses("explore wide.bif --outcome g29_29=yes -o x.html", "fewer causes")
        self.refuses("explore wide.bif --outcome g3_2=yes -o x.html", "such as 'g3_2'")
        self.show("wide.bif g3_2 -e g0_4=no")
        self.assertEqual(len(self.bars()), 14)
        self.assertIn("14 of the model's 900 variables", self.one("#about"))
        self.assert_bars("wide.bif g3_2 g1_1 g0_3 -e g0_4=no")

    def test_names_stay_text_on_the_page_and_in_its_link(self):
        self.show(
            self.write("m.xml", hostile_network()) + " --outcome Y=no", "--title", HOSTILE_NAMES[0]
        )
        names = list(map(printable, HOSTILE_NAMES))
        self.page.click("#view [value=list]")
        for i in range(len(names)):
            self.page.click(f"#card-{i} .state", SHIFT * (i == 0))
        self.page.open(self.folder / "page.html", fragment=self.link())
        self.assertEqual(
            sorted(self.page.each("#scenario bdi")), sorted(f"{n} = {n}" for n in names)
        )
        self.assertEqual(self.page.each("h1, title"), names[:1] * 2)
        self.assertIsNone(self.page.evaluate("window.broken"))
        self.assertEqual(self.page.each("script, img", "tagName"), ["SCRIPT", "SCRIPT"])


class Controls(PageTest):
    def test_changes_undo_and_reset(self):
        self.show("sprinkler.bif -e Season=summer")
        first = self.bars()
        self.pick("Wet", "yes")
        second = self.bars()
        rise = float(second["Rain"][0]) - float(first["Rain"][0])
        self.assertEqual(
            self.page.each(self.card("Rain") + " .change"), [f"+{rise:.2f}", f"{MINUS}{rise:.2f}"]
        )
        self.page.click("#scenario .chip")
        self.assert_bars("sprinkler.bif -e Wet=yes")
        self.page.click("#undo")
        self.assertEqual(self.bars(), second)
        self.page.click("#reset")
        self.assertEqual(self.bars(), first)
        self.page.press("z", CONTROL)
        self.assertEqual(self.bars(), second)

    def test_the_link_and_a_saved_copy_hold_the_scenario(self):
        self.show("sprinkler.bif -e Season=summer")
        self.pick("Season", "summer")
        self.pick("Rain", "no", SHIFT)
        self.choose("#subject", "Slippery")
        link = self.link()
        self.page.send("Page.setDownloadBehavior", behavior="allow", downloadPath=str(self.folder))
        self.page.click("#save")
        copy, deadline = self.folder / "sprinkler.html", time.monotonic() + 60
        while not copy.exists() and time.monotonic() < deadline:
            time.sleep(0.02)
        level = self.one("#level strong")
        for path, fragment in ((self.folder / "page.html", link), (copy, "")):
            self.page.open(path, fragment=fragment)
            self.assertEqual(self.page.each("#scenario .chip"), ["Forced Rain = no"])
            self.assertEqual(self.one("#level strong"), level)

        for broken, reason in (
            (link.replace("Rain", "Hail"), "“Hail”"),
            (link[:14], "end is missing"),
        ):
            self.page.open(self.folder / "page.html", fragment=broken)
            self.assertIn(reason, self.one("#notices"))
            self.assertEqual(self.page.each("#scenario .chip"), ["Seen Season = summer"])

    def test_dragging_zooming_and_searching_the_network(self):
        self.show("churn.bif")
        boxes = self.page.each(".card", "getBoundingClientRect().toJSON()")
        for i, a in enumerate(boxes):
            for b in boxes[:i]:
                self.assertTrue(
                    a["left"] > b["right"]
                    or b["left"] > a["right"]
                    or a["top"] > b["bottom"]
                    or b["top"] > a["bottom"]
                )
        state = self.card("Usage") + " .state"
        start = self.page.centre(state)
        self.page.mouse("mousePressed", start, clickCount=1, buttons=1)
        for step in (30, 60):
            self.page.mouse("mouseMoved", {**start, "x": start["x"] + step}, buttons=1)
        self.page.mouse("mouseReleased", {**start, "x": start["x"] + 60}, clickCount=1)
        self.assertAlmostEqual(self.page.centre(state)["x"], start["x"] + 60, delta=1)
        self.assertEqual(self.page.each(".chip"), [])

        self.page.click("#zoom-in")
        width = self.page.each(".card", "getBoundingClientRect().width")[0]
        self.assertAlmostEqual(width, 1.3 * boxes[0]["width"], delta=1)
        self.page.click("#search")
        for key in "posts":
            self.page.press(key)
        self.assertEqual(self.page.each(".card:not(.faded) h2"), ["PostsBadReview"])
        self.assertAlmostEqual(
            self.page.centre(".found")["y"], self.page.centre("#stage")["y"], delta=2
        )

    def test_a_large_network_is_a_list_and_many_states_fold(self):
        self.show(self.write("star.bif", star(1000)))
        self.assertEqual(self.one("#count"), "Showing 60 of 1,001")
        self.page.click("#search")
        self.page.send("Input.insertText", text="c999")
        self.pick("c999", "rare")
        self.assertEqual(self.page.each("#scenario .chip"), ["Seen c999 = rare"])

        states = [f"s{i}" for i in range(12)]
        self.show(self.write("m.bif", bif(("V", states, [], [[(i + 1) / 78 for i in range(12)]]))))
        self.assertEqual(self.page.each(".state bdi"), states[7:])
        self.page.click("#view [value=list]")
        self.page.click(".unfold")
        self.pick("V", "s0")
        self.page.click(".unfold")
        self.assertEqual(self.page.each("[aria-pressed=true] bdi"), ["s0"])

    def test_a_phone_shows_the_list_or_the_panel(self):
        self.show(CHURN, width=360)
        self.pick("Usage", "low")
        baseline = self.json(f"effects {CHURN} -e Usage=low")["baseline"]
        self.assertIn(f"Cancels = yes: {baseline:.4f}", self.one("#flip"))
        for part in ("#stage.list", "#panel"):
            self.assertEqual(self.one("html", "scrollWidth"), 360)
            self.assertEqual(self.one(part, "scrollWidth"), self.one(part, "clientWidth"))
            self.assertGreater(self.one(part, "clientHeight"), 500)
            self.page.click("#flip")
        self.page.click("#flip")
        name = self.page.each("#telling tbody button")[0]
        self.page.click("#telling tbody button")
        self.assertEqual(self.one(".card:focus h2"), name)

        # The network is laid out for the cards' own size, and not for the one they had in the list.
        self.page.click("#view [value=map]")
        heights = self.page.evaluate("[...stage.map.boxes.values()].map((box) => box.height)")
        self.page.click("#fit")
        self.page.screenshot()
        self.assertEqual(self.page.each(".card", "offsetHeight"), heights)

    def test_the_keyboard_and_a_screen_reader(self):
        self.show("sprinkler.bif --outcome Slippery=yes")
        for _ in range(12):
            if not self.page.each(".state:focus"):
                self.page.press("Tab")
        for key, modifiers in (("ArrowDown", 0), ("Enter", 0), ("Tab", 0), ("Enter", SHIFT)):
            self.page.press(key, modifiers)
        self.assertEqual(
            self.page.each("#scenario .chip"), ["Seen Season = summer", "Forced Sprinkler = on"]
        )
        self.assertEqual(self.one(".state:focus bdi"), "on")
        self.assertRegex(
            self.one("#spoken"), r"1 seen, 1 forced\. Slippery = yes: 0\.\d+ ▲ up from"
        )

        tree = self.page.send("Accessibility.getFullAXTree")["nodes"]
        named = [
            (n["role"]["value"], n["name"]["value"])
            for n in tree
            if not n["ignored"] and "name" in n
        ]
        self.assertIn(("group", "Sprinkler"), named)
        controls = ("button", "radio", "combobox", "searchbox", "link")
        self.assertEqual([role for role, name in named if role in controls and not name], [])
        self.assertTrue(
            any(role == "button" and name.startswith("summer ") for role, name in named)
        )

    def test_it_works_in_the_frame_that_a_notebook_gives_it(self):
        self.show("sprinkler.bif", width=1000)
        where = self.page.centre(self.card("Rain") + " .state")
        page = (self.folder / "page.html").read_text()
        tell = "parent.postMessage(find('#scenario').textContent, '*')"
        report = f"<script>onclick = ({{target}}) => target.closest('.state') && {tell}</script>"
        self.write(
            "frame.html",
            "<meta charset=utf-8><body style='margin:0;overflow:hidden'>"
            "<script>heard = []; onmessage = ({data}) => heard.push(data)</script>"
            "<iframe sandbox='allow-scripts' style='width:100vw;height:100vh;border:0' "
            f'srcdoc="{html.escape(page + report)}"></iframe>',
        )
        self.page.open(self.folder / "frame.html", 1000)
        # A frame has a process of its own, and gets no clicks until that has been drawn.
        deadline = time.monotonic() + 30
        while not self.page.evaluate("heard") and time.monotonic() < deadline:
            for kind in ("mousePressed", "mouseReleased"):
                self.page.mouse(kind, where, clickCount=1)
            time.sleep(0.2)
        self.assertIn("Seen Rain = yes", self.page.evaluate("heard"))


if __name__ == "__main__":
    unittest.main()
