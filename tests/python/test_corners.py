"""The rarer forms of arguments and answers, and the refusals of those that make no sense."""

import math

import fulldo
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from fulldo import DecisionNode, UtilityNode, Variable
from oracle import SPRINKLER, close

WET = {"Wet": "yes"}
YES_NO = ["yes", "no"]
ROW = np.full((1, 5), -1, np.int32)


@pytest.mark.parametrize(
    ("ask", "words"),
    [
        (lambda m: m.effects({"Wet": "yes", "Rain": "no"}), "one variable's state"),
        (lambda m: m.effects({"Wet": {"yes": 2}}), "has no amounts"),
        (lambda m: m.effects(value={"Wet": 3}), "or None if its states are numbers"),
        (lambda m: m.effects(value={"Wet": {"yes": "much"}}), "is not a number"),
        (lambda m: m.effects(WET, top=-1), "whole number from 0"),
        (lambda m: m.sensitivity(), "needs outcome="),
        (lambda m: m.sensitivity({}), "one state of one variable"),
        (lambda m: m.sensitivity(WET, delta=2), "from 0 to 1"),
        (lambda m: m.information("Wet", variables="Wet"), "is the target"),
        (lambda m: m.counterfactual({}, WET, do={"Rain": "*"}), "not one world"),
        (lambda m: m.dsep("Rain", "Wet", evidence={"Season": {"spring", "summer"}}), "state open"),
        (lambda m: m.mpe(ROW, np.full((1, 5), 9, np.int32)), r"row 0 \(from 0\)"),
        (lambda m: m.score(ROW, weights="n"), "not a column"),
        (lambda m: m.solve(), "no decisions"),
        (lambda m: m.draw(outcome=WET, structure=True), "leave out one"),
        (lambda m: m.explore(outcome=WET, value={"Wet": {"yes": 1}}), "cannot go with"),
        (lambda m: m.probability(pa.table([["yes"], ["no"]], ["Wet", "Wet"])), "the DataFrame"),
        (lambda m: m.probability(pd.DataFrame({"Wet": pd.Categorical(["yes", "x"])})), "row 1"),
        (lambda m: fulldo.read(m, mission_time=1), "Open-PSA"),
        (lambda m: fulldo.learn([], pd.DataFrame({"A": [1]})), "no variables"),
        (lambda m: fulldo.Network([UtilityNode("U", [1, 2], ["A"])]), "no variable"),
    ],
)
def test_senseless_arguments_are_refused(sprinkler, ask, words):
    with pytest.raises(fulldo.InputError, match=words):
        ask(sprinkler)


@pytest.mark.parametrize(
    ("ask", "words"),
    [
        (lambda m: m.decide(WET, apart=True), "apart= is for"),
        (lambda m: m.score([[0]]), "expected a NumPy array"),
        (lambda m: m.probability(pd.DataFrame({"Wet": ["yes"]}), ROW), r"do\(V\)"),
        (lambda m: fulldo.learn([("A", "B")], ROW), "found in a DataFrame"),
        (lambda m: fulldo.Graph(3), "expected a path"),
    ],
)
def test_arguments_of_the_wrong_kind_are_refused(sprinkler, ask, words):
    with pytest.raises(TypeError, match=words):
        ask(sprinkler)


def test_a_file_of_actions_that_cannot_be_read_says_why(sprinkler, tmp_path):
    path = tmp_path / "actions.csv"
    with pytest.raises(fulldo.FileError, match="cannot read"):
        sprinkler.decide(WET, actions=path)
    for content, words in (
        ("lever,state,cost\nRain,sí,1\n".encode("latin-1"), "not UTF-8"),
        (b'lever,state,cost\n"Rain' + b"x" * 200_000, "quote that is not closed"),
        (b"lever,state,cost,Cost\nRain,no,1,1\n", "mean the same"),
    ):
        path.write_bytes(content)
        with pytest.raises(fulldo.InputError, match=words):
            sprinkler.decide(WET, actions=path)


@pytest.mark.parametrize("categories", [["yes", "no"], ["no", "yes"], ["unused", "yes", "no"]])
def test_a_categorical_gives_what_its_texts_give(sprinkler, categories):
    texts = pd.DataFrame({"Rain": ["no", None, "yes", "no"]})
    cases = texts.astype(pd.CategoricalDtype(categories))
    assert sprinkler.probability(cases).tolist() == sprinkler.probability(texts).tolist()


def test_an_arrow_answer_has_plans_as_text_and_takes_a_column_of_nan(sprinkler):
    cases = pl.DataFrame({"Season": ["summer"], "Slippery": [math.nan]})
    plans = sprinkler.decide(WET, cases, levers="Sprinkler")
    assert plans["do"].to_list() == ["Sprinkler=on"]


def test_many_variables_are_explained_by_a_search():
    """Their table would have 2^26 entries."""
    signs = [Variable(f"S{i}", YES_NO, [[0.99, 0.01], [0.02, 0.98]], ["Cause"]) for i in range(27)]
    never = Variable("Never", YES_NO, [0, 1])
    model = fulldo.Network([Variable("Cause", YES_NO, [0.6, 0.4]), *signs, never])
    asked = [sign.name for sign in signs[1:]]

    def chance(first, rest):
        both = zip((0.6, 0.4), first, rest, strict=True)
        return sum(prior * seen * each**26 for prior, seen, each in both)

    found = model.mpe({"S0": "no"}, variables=asked)
    assert found.assignment == dict.fromkeys(asked, "no")
    assert math.exp(found.log_probability) == close(chance((0.01, 0.98), (0.01, 0.98)))
    rows = model.mpe(pd.DataFrame({"S0": ["yes", "no"]}), variables=asked)
    assert rows["S26"].tolist() == ["yes", "no"]
    assert rows["probability"][0] == close(chance((0.99, 0.02), (0.99, 0.02)))
    with pytest.raises(fulldo.ImpossibleEvidenceError):
        model.mpe({"Never": "yes"}, variables=asked)


def test_a_row_of_two_is_tuned_once_by_its_smaller_entry(sprinkler):
    tuned = sprinkler.tune({"Rain": "yes"}, 0.6, {"Slippery": "yes"})
    binary = [row for row in tuned if len(sprinkler.states(row["variable"])) == 2]
    assert len({(row["variable"], row["row"]) for row in binary}) == len(binary) > 2
    assert all(row["value"] <= 0.5 for row in binary)


def test_a_noisy_gates_parameters_are_named_by_one_parent():
    causes = [Variable(name, ["no", "yes"], [0.7, 0.3]) for name in "AB"]
    table = [[1, 0], [0.2, 0.8], [1, 0], [0.4, 0.6], [0.9, 0.1]]
    model = fulldo.Network([*causes, Variable("G", ["no", "yes"], table, ["A", "B"], "noisy_max")])
    rows = model.sensitivity({"G": "yes"}, variables="G")
    named = {row["row"]: row["given"] for row in rows}
    assert [named[row] for row in (1, 2, 4)] == [{"A": "yes"}, {"B": "no"}, {}]


def test_many_rows_get_intervals_around_their_marginals(sprinkler):
    fitted = sprinkler.learn(sprinkler.sample_array(500)).model
    found = fitted.marginal_intervals(pd.DataFrame({"Wet": YES_NO}), variables="Rain")
    assert (found["low(Rain=yes)"] < found["P(Rain=yes)"]).all()
    assert (found["P(Rain=yes)"] < found["high(Rain=yes)"]).all()


def test_a_long_table_is_the_same_on_one_thread(sprinkler):
    rows = sprinkler.sample_array(10_000)
    rows[:, 2:] = -1
    pd.testing.assert_frame_equal(sprinkler.mpe(rows, threads=1), sprinkler.mpe(rows))


def test_derivatives_are_defined_for_impossible_evidence(sprinkler):
    found = sprinkler.derivatives({"Wet": "no", "Slippery": "yes"})
    assert found.log_probability == -math.inf
    assert found.theta["Slippery"][1, 0] == close(sprinkler.probability({"Wet": "no"}))
    assert len(found.theta) == 5 and repr(found.theta).startswith("{'Season'")


def test_a_graph_answers_as_its_model_does(sprinkler):
    graph = fulldo.Graph(SPRINKLER)
    assert repr(graph) == "<fulldo.Graph, 5 variables>"
    assert (graph.variables, graph.parents("Wet")) == (sprinkler.variables, ["Sprinkler", "Rain"])
    assert graph.open_path("Sprinkler", "Rain") == ["Sprinkler", "Season", "Rain"]
    assert graph.dsep("Sprinkler", "Rain", "Season")
    assert graph.check_adjustment("Sprinkler", "Wet", "Slippery").descendants == ["Slippery"]
    assert graph.draw().dot == sprinkler.draw(structure=True).dot
    assert "image/svg+xml" in graph._repr_mimebundle_()


def test_a_diagram_takes_graph_questions_and_rows_and_prints_its_value():
    weather = Variable("Rain", YES_NO, [0.3, 0.7])
    umbrella = DecisionNode("Umbrella", YES_NO)
    comfort = UtilityNode("Comfort", [[70, 0], [20, 100]], ["Rain", "Umbrella"])
    diagram = fulldo.Network([weather, umbrella, comfort])
    assert diagram.dsep("Rain", "Umbrella")
    assert str(diagram.solve()).startswith("Expected utility: 70\n")
    rows = diagram.solve(pd.DataFrame({"Rain": YES_NO}))
    assert rows.groupby(level=0)["value"].first().tolist() == close([70, 100])
    with pytest.raises(fulldo.UnknownNameError, match="left open"):
        diagram.solve().policy("Rain")
    with pytest.raises(fulldo.InputError, match="always raised"):
        diagram.decide(order="fall")
