"""Drawings, the report, and results in notebooks and as DataFrames."""

import html
import math
import os
import pickle
import subprocess

import fulldo
import pytest
from oracle import SPRINKLER

WET = {"Wet": "yes"}
HOSTILE = '</table><script>alert("降\\")</script>\x1b'


def command(*words):
    done = subprocess.run([os.environ["FULLDO"], *words], capture_output=True, check=True)
    return done.stdout.decode()


def test_pictures_and_the_report_are_the_commands(sprinkler):
    query = (SPRINKLER, "-e", "Season=spring", "--do", "Rain=no")
    asked = {"evidence": {"Season": "spring"}, "do": {"Rain": "no"}}
    assert sprinkler.draw(**asked).dot == command("draw", *query)
    assert sprinkler.draw_circuit(**asked).dot == command("draw", *query, "--circuit")
    assert sprinkler.draw(**asked, outcome=WET, max_nodes=3).svg() == command(
        "draw", *query, "--outcome", "Wet=yes", "--max-nodes", "3", "--to", "svg"
    )
    page = fulldo.read(SPRINKLER).report(WET, **asked)
    assert page.html == command("report", *query, "--outcome", "Wet=yes", "-o", "-")
    assert html.escape(page.html) in page._repr_html_()


def test_the_pages_take_the_commands_options(sprinkler, tmp_path):
    report = sprinkler.report(
        WET,
        {"Slippery": "yes"},
        order="fall",
        costs={"Rain": 2, "Sprinkler": 1},
        budget=3,
        title="T",
    )
    options = ["--outcome", "Wet=yes", "-e", "Slippery=yes", "--fall", "--title", "T", "-o", "-"]
    costs = ["--cost", "Rain:2", "--cost", "Sprinkler:1", "--budget", "3"]
    assert report.html == command("report", SPRINKLER, *options, *costs)
    page = sprinkler.explore(
        {"Slippery": "yes"},
        outcome=WET,
        order="fall",
        variables="Rain",
        levers="Rain=no",
        title="T",
    )
    assert page.html == command("explore", SPRINKLER, "Rain", *options, "--levers", "Rain=no")
    assert html.escape(page.html) in pickle.loads(pickle.dumps(page))._repr_html_()
    sprinkler.explore().save(tmp_path / "page.html")
    assert (tmp_path / "page.html").read_text() == command("explore", SPRINKLER, "-o", "-")


def test_a_ranking_prints_as_a_table(sprinkler):
    ranking = sprinkler.effects(WET, levers="Rain")
    baseline, headings, first, second = str(ranking).splitlines()
    assert baseline == f"Baseline: {ranking.baseline:.4f}"
    assert headings.split() == ["variable", "state", "probability", "change", "ratio", "seeing"]
    assert first.split()[:3] == ["Rain", "no", f"{ranking[0]['probability']:.4f}"]
    assert len(headings) == len(first) == len(second)
    assert "nothing" in str(sprinkler.decide(WET, levers="Rain"))
    assert str(ranking.apart).endswith("There are no rows.")


def test_tables_show_captions():
    details = fulldo.Details(caption="Rain <today>", state_captions=("Wet day", ""))
    model = fulldo.Network(
        [
            fulldo.Variable("R", ["r1", "r0"], [0.25, 0.75], details=details),
            fulldo.Variable("Wet", ["yes", "no"], [[0.9, 0.1], [0.1, 0.9]], parents=["R"]),
        ]
    )
    explanation = pickle.loads(pickle.dumps(model.mpe(WET)))
    assert explanation == ({"R": "r1", "Wet": "yes"}, explanation.log_probability)
    joint = model.joint(["R", "Wet"])._repr_html_()
    assert "R (Rain &lt;today&gt;), Wet</p>" in joint
    assert "r1 (Wet day), yes</td>" in joint
    results = (model.marginals(WET), model.derivatives(WET), model.effects(WET)[:1], explanation)
    for result in results:
        assert "R (Rain &lt;today&gt;)</td>" in result._repr_html_()
        assert "r1 (Wet day)</td>" in result._repr_html_()
    assert "R (Rain <today>)" in str(model.information("Wet"))


def test_a_picture_is_saved_by_its_extension(sprinkler, tmp_path):
    picture = pickle.loads(pickle.dumps(sprinkler.draw(WET)))
    for name, start in (("a.png", b"\x89PNG"), ("a.svg", b"<svg"), ("a.dot", b"digraph")):
        picture.save(tmp_path / name)
        assert (tmp_path / name).read_bytes().startswith(start)
    with pytest.raises(fulldo.InputError, match="rename it"):
        picture.save(tmp_path / "a.jpg")
    assert len(list(tmp_path.iterdir())) == 3


def test_impossible_evidence_is_not_drawn(sprinkler):
    with pytest.raises(fulldo.ImpossibleEvidenceError):
        sprinkler.draw(WET, do={"Wet": "no"})


def test_a_model_displays_without_being_compiled():
    bundle = fulldo.read(SPRINKLER, max_memory=1)._repr_mimebundle_(include=None, exclude=None)
    assert ">Slippery<" in bundle["image/svg+xml"]


def test_without_graphviz_a_notebook_says_what_is_missing(sprinkler, monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert "install the package graphviz" in sprinkler._repr_mimebundle_()["text/plain"]
    with pytest.warns(fulldo.Note, match="no network picture"):
        assert "Sprinkler" in sprinkler.report(WET).html


def test_results_convert_to_frames(sprinkler):
    marginals = sprinkler.marginals(WET)
    frame = marginals.to_frame().set_index(["variable", "state"])
    assert frame.loc[("Rain", "no"), "value"] == marginals["Rain"]["no"]
    derivatives = sprinkler.derivatives(WET)
    frame = derivatives.to_frame().set_index(["variable", "row", "state"])
    assert frame.loc[("Rain", 2, "no"), "value"] == derivatives.theta["Rain"][2, 1]
    joint = pickle.loads(pickle.dumps(sprinkler.joint(["Season", "Rain"], WET)))
    assert joint.to_frame().loc[("winter", "no"), "value"] == joint["winter", "no"]
    assert joint.to_frame().index.names == ["Season", "Rain"]
    best = sprinkler.mpe(WET)
    assert dict(best.to_frame().to_numpy().tolist()) == best.assignment


def test_results_display_with_names_as_text():
    model = fulldo.Network(
        [
            fulldo.Variable(HOSTILE, [HOSTILE, "no"], [0.25, 0.75]),
            fulldo.Variable("Wet", ["yes", "no"], [[0.9, 0.1], [0.1, 0.9]], parents=[HOSTILE]),
        ]
    )
    for result in (
        model.marginals(WET),
        model.derivatives(WET),
        model.effects(WET),
        model.sensitivity(WET),
        model.best_policies(WET),
        model.mpe(WET),
        model.joint([HOSTILE, "Wet"]),
    ):
        shown = result._repr_html_()
        assert "<script" not in shown
        assert HOSTILE.replace("\x1b", "\\x1B") in html.unescape(shown)
    assert "<td>0.7500</td>" in model.marginals(WET)._repr_html_()


def test_a_long_result_shows_its_top_and_a_tiny_probability_its_digits():
    names = [f"v{i}" for i in range(400)]
    model = fulldo.Network([fulldo.Variable(name, ["a", "b"], [0.01, 0.99]) for name in names])
    marginals = model.marginals(dict.fromkeys(names, "a"))
    assert marginals.log_probability == pytest.approx(-800 * math.log(10))
    assert "P(e) = 1e-800" in marginals._repr_html_()
    assert "20 of 800 rows" in marginals._repr_html_()
