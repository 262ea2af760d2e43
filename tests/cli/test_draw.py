"""Pictures of networks and circuits, read back from the SVG that Graphviz makes of them."""

import os
import re
import unittest
import xml.etree.ElementTree as ET

from harness import (
    HOSTILE_NAMES,
    CommandTest,
    hostile_network,
    printable,
    roots,
    star,
    wide_network,
)

SVG = "{http://www.w3.org/2000/svg}"


def words(element):
    return [text.text.strip() for text in element.iter(f"{SVG}text")]


class Draw(CommandTest):
    def svg(self, line, *more):
        self.call(f"draw {line} -o out.svg", *more)
        return ET.fromstring(self.read("out.svg"))

    def nodes(self, svg):
        return {words(g)[0]: g for g in svg.iter(f"{SVG}g") if g.get("class") == "node"}

    def arcs(self, svg):
        return {g.get("id"): g for g in svg.iter(f"{SVG}g") if g.get("class") == "edge"}

    def test_nodes_show_the_posteriors(self):
        query = "sprinkler.bif -e Wet=yes --do Sprinkler=on"
        rain = self.json(f"marginals {query}")["marginals"]["Rain"]
        nodes = self.nodes(self.svg(query))
        self.assertEqual(
            words(nodes["Rain"]), ["Rain", "yes", f"{rain['yes']:.3f}", "no", f"{rain['no']:.3f}"]
        )
        self.assertEqual(words(nodes["Wet"])[-1], "SEEN")
        self.assertEqual(words(nodes["Sprinkler"])[-1], "FORCED")

    def test_cut_arcs_and_variables_that_cannot_reach_the_evidence_are_marked(self):
        svg = self.svg("sprinkler.bif -e Wet=yes --do Sprinkler=on")
        cut = [name for name, arc in self.arcs(svg).items() if words(arc) == ["cut"]]
        self.assertEqual(cut, ["cut-v0-v1"])
        dashed = [name for name, g in self.nodes(svg).items() if g[0].get("stroke-dasharray")]
        self.assertEqual(dashed, ["Slippery"])

    def test_a_stronger_lever_is_darker(self):
        strongest = {}
        for effect in self.json("effects sprinkler.bif --outcome Slippery=yes")["effects"]:
            strongest.setdefault(*effect["do"], effect)
        nodes = self.nodes(self.svg("sprinkler.bif --outcome Slippery=yes"))
        blues = [int(nodes[name][0].get("fill")[-2:], 16) for name in strongest]
        self.assertEqual(blues, sorted(set(blues)))
        for name, effect in strongest.items():
            self.assertRegex(words(nodes[name])[-1], rf"do\(.*\) .{abs(effect['change']):.3f}")

    def test_a_large_network_is_drawn_in_part_and_says_so(self):
        svg = self.svg(self.write("star.bif", star(3000)), "-e", "c2999=rare")
        self.assertEqual(len(self.nodes(svg)), 20)
        self.assertLessEqual({"hub", "c2999"}, set(self.nodes(svg)))
        self.assertIn("Left out: 2,981 variables", " ".join(words(svg)))

    def test_a_path_through_what_is_left_out_is_one_dotted_arc(self):
        arcs = self.arcs(self.svg("sprinkler.bif Season Slippery"))
        self.assertEqual(list(arcs), ["arc-v0-v4"])
        self.assertTrue(arcs["arc-v0-v4"][0].get("stroke-dasharray"))

    def test_the_structure_takes_no_inference(self):
        self.refuses("draw churn.bif --max-memory 1K -o out.svg", "--max-memory")
        nodes = self.nodes(self.svg("churn.bif --structure --max-memory 1K"))
        self.assertEqual((len(nodes), words(nodes["Usage"])), (35, ["Usage"]))

    def test_a_network_that_is_too_wide_has_bars_where_they_fit(self):
        self.write("wide.bif", wide_network())
        self.refuses("marginals wide.bif --max-memory 20M --max-work 0", "--max-memory")
        line = "wide.bif --max-memory 20M --max-work 0"
        expected = self.json(f"marginals {line} g1_1")["marginals"]["g1_1"]["yes"]
        nodes = self.nodes(self.svg(f"{line} g1_1 g29_29"))
        self.assertEqual(words(nodes["g1_1"])[2], f"{expected:.3f}")
        self.assertEqual(words(nodes["g29_29"]), ["g29_29", "too wide for bars"])

        done = self.call(f"report {line} --outcome g2_2=yes --fall -o -")
        self.assertIn("seeing is left out", done.stderr)
        best = self.json(f"decide {line} --outcome g2_2=yes --fall")["plans"][0]
        self.assertIn(f"<strong>{best['value']:.4f}</strong>", done.stdout)

    def test_the_circuit_shows_values_and_derivatives(self):
        query = "sprinkler.bif -e Slippery=yes -e Rain=no --do Sprinkler=on"
        answer = self.json(f"derivatives {query} --polynomial")
        nodes = self.nodes(self.svg(f"{query} --circuit"))
        for leaf, value, slope in (
            ("λ(Slippery=no)", 0, answer["lambda"]["Slippery"]["no"]),
            ("θ(Season=spring)", 0.25, answer["theta"]["Season"][0]),
        ):
            shown = re.findall(r"[\d.]+", " ".join(words(nodes[leaf])[1:]))
            self.assertEqual([float(number) for number in shown], [value, round(slope, 4)])
        self.assertIn("forced θ(Sprinkler=on |", "".join(nodes))
        self.refuses("draw churn.bif --circuit -o out.png", "too many to draw")

    def test_the_extension_chooses_the_format(self):
        self.assertTrue(self.text("draw sprinkler.bif").startswith("digraph"))
        self.call("draw sprinkler.bif -o OUT.PNG")
        self.assertTrue(self.read("OUT.PNG").startswith(b"\x89PNG"))
        self.refuses("draw sprinkler.bif -o out.jpg", ".dot, .svg or .png", status=2)

    def test_impossible_evidence_is_not_drawn(self):
        self.refuses("draw sprinkler.bif -e Wet=no --do Wet=yes -o out.svg", "impossible", status=3)

    def test_only_dot_needs_no_graphviz(self):
        bare = {**os.environ, "PATH": str(self.folder)}
        self.call("draw sprinkler.bif -o out.dot", env=bare)
        done = self.call("draw sprinkler.bif -o out.svg", env=bare, status=1)
        self.assertIn("install the package graphviz", done.stderr)
        self.assertNotIn("out.svg", self.files())

    def test_a_graphviz_that_fails_is_reported_and_leaves_no_file(self):
        stand_in = {**os.environ, "PATH": str(self.folder)}
        for script, message in (("echo no fonts >&2; exit 1", "no fonts"), ("echo hi", "no SVG")):
            (self.folder / self.write("dot", f"#!/bin/sh\n{script}\n")).chmod(0o755)
            done = self.call("draw sprinkler.bif -o out.svg", env=stand_in, status=1)
            self.assertIn(message, done.stderr)
            self.assertNotIn("out.svg", self.files())

    def test_the_least_likely_of_many_states_are_drawn_together(self):
        self.write("die.bif", roots(die=list("abcdef")))
        shown = words(self.nodes(self.svg("die.bif"))["die"])
        self.assertEqual(shown[1::2], ["d", "e", "f", "(3 others)"])
        self.assertEqual(shown[-1], f"{6 / 21:.3f}")

    def test_a_logic_gate_has_no_leaves_to_force(self):
        self.refuses("draw cooling.xml --circuit --do TrainA=ok", "'TrainA'", "convert")

    def test_names_stay_text(self):
        self.write("names.xml", hostile_network())
        for options in ("--outcome Y=no", "--structure", "--circuit"):
            svg = self.svg(f"names.xml {options}")
            tags = {element.tag.removeprefix(SVG) for element in svg.iter()}
            self.assertLessEqual(tags, {"svg", "g", "path", "polygon", "text"})
            shown = "".join("".join(words(svg)).split())
            for name in HOSTILE_NAMES:
                self.assertIn("".join(printable(name).split()), shown)


if __name__ == "__main__":
    unittest.main()
