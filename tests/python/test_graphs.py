"""From a graph and a DataFrame to a fitted model."""

import pickle

import fulldo
import networkx as nx
import numpy as np
import pandas as pd
import polars as pl
import pyagrum
import pytest
from oracle import close
from pgmpy.base import DAG

ARCS = [("Rain", "Wet"), ("Sprinkler", "Wet")]


@pytest.fixture
def days(sprinkler):
    return sprinkler.sample(1000)[["Rain", "Wet", "Sprinkler"]].astype(str)


def test_every_kind_of_graph_and_of_table_gives_the_same_fit(days, tmp_path):
    (tmp_path / "g.csv").write_text("from,to\nRain,Wet\nSprinkler,Wet\n")
    expected = fulldo.learn(ARCS, days)
    assert expected.states("Wet") == ["no", "yes"]
    for graph in (
        "digraph { Rain -> Wet; Sprinkler -> Wet }",
        "dag { Rain -> Wet <- Sprinkler }",
        tmp_path / "g.csv",
        str(tmp_path / "g.csv"),
        set(ARCS),
        np.array(ARCS),
        pd.DataFrame(ARCS, columns=["source", "target"]),
        nx.DiGraph(ARCS),
        DAG(ARCS),
        pyagrum.fastBN("Rain->Wet<-Sprinkler"),
        fulldo.Graph(ARCS),
    ):
        assert np.array_equal(fulldo.learn(graph, days).table("Wet"), expected.table("Wet")), graph
    counted = days.value_counts().reset_index(name="NumCases")
    for cases in (pl.DataFrame(days.to_dict("list")), days.set_index("Rain"), counted):
        assert fulldo.learn(ARCS, cases).table("Wet") == close(expected.table("Wet"))
    with pytest.raises(fulldo.InputError, match="weights='count'"), pytest.warns(fulldo.Note):
        fulldo.learn(ARCS, days.value_counts().reset_index())


def test_numbered_nodes_are_not_taken_for_the_columns(days):
    graph = pyagrum.DAG()
    graph.addNodes(3)
    graph.addArc(0, 1)
    with pytest.raises(fulldo.InputError, match="names"):
        fulldo.learn(graph, days)


@pytest.mark.parametrize(
    ("graph", "message"),
    [
        (nx.Graph(ARCS), "without a direction"),
        ([("Rain", "Wet"), ("Wet", "Rain")], "cycle"),
        (["Rain"], "not an arc"),
        ([], "no variables"),
    ],
)
def test_what_is_no_causal_graph_is_refused(days, graph, message):
    with pytest.raises(fulldo.InputError, match=message):
        fulldo.learn(graph, days)


def test_states_follow_the_column():
    ages = np.arange(200) / 2
    cases = pd.DataFrame(
        {
            "age": ages,
            "kids": [0, 2, None, 1] * 50,
            "risk": pd.Series(["high", "low"] * 100, dtype="category"),
            "tier": pd.Categorical(["b"] * 200, ["c", "b", "a"]),
            "band": pd.cut(ages, [-1, 50, 100]),
        }
    )
    arcs = [("age", name) for name in cases.columns[1:]]
    with pytest.warns(fulldo.Note, match="'age' is cut into 5 intervals.*bins="):
        model = fulldo.learn(arcs, cases)
    assert [model.states(name) for name in ("kids", "risk", "tier")] == [
        ["0", "1", "2"],
        ["low", "high"],
        ["c", "b", "a"],
    ]
    assert model.probability({"age": 57}) == pytest.approx(0.2, abs=0.01)
    assert model.probability({"band": 70}) == pytest.approx(0.5, abs=0.02)
    assert fulldo.learn(arcs, cases, bins={"age": [30]}).states("age") == ["under_30", "from_30"]


def test_a_fit_warns_and_keeps_what_it_knows_through_a_pickle(days):
    graph = fulldo.Graph("dag { Rain -> Wet <- Sprinkler; Rain <-> Wet }")
    assert graph.minimal_adjustment("Rain", "Wet") is None
    assert not graph.identifiable("Rain", "Wet")
    assert graph.identifiable("Sprinkler", "Wet")
    with pytest.warns(fulldo.Note) as notes:
        model = fulldo.learn(graph, days, max_iterations=2)
    for words in ("state: 'U_Rain_Wet'", "shaken", "max_iterations="):
        assert any(words in str(note.message) for note in notes)

    found = pickle.loads(pickle.dumps(model)).effects({"Wet": "yes"}, levers=["Rain", "Sprinkler"])
    assert {row["variable"] for row in found} == {"Sprinkler"}
    assert found[0]["change_low"] < found[0]["change"] < found[0]["change_high"]
    assert {(row["status"], row["change"]) for row in found.apart} == {("not_identified", None)}
    for findings in ({"Wet": "yes"}, days[["Wet"]]):
        with pytest.raises(fulldo.InputError, match="not identified"):
            model.probability(findings, do={"Rain": "yes"})


def test_scores_and_intervals_of_marginals(days):
    model = fulldo.learn(ARCS, days)
    score = model.score(days, target="Wet")
    assert score.log_likelihood == close(model.log_probability(days).mean())
    assert score.confusion["yes"]["yes"] + score.confusion["no"]["no"] == close(
        score.accuracy * 1000
    )
    assert sum(row["cases"] for row in score.calibration) == 2000
    assert model.score(days).accuracy is None
    low, high = model.marginal_intervals({"Wet": "yes"}, variables="Rain")
    assert low["Rain"]["yes"] < model.marginals({"Wet": "yes"})["Rain"]["yes"] < high["Rain"]["yes"]


def test_a_holdout_is_scored_and_not_fitted(days):
    model = fulldo.learn(ARCS, days, holdout=0.25, target="Wet")
    held = model.holdout
    assert 200 < held.cases < 300
    assert sum(model.variable("Wet").details.row_counts) == len(days) - held.cases
    assert held.accuracy == pytest.approx(model.score(days, target="Wet").accuracy, abs=0.04)
    assert model.learn(days, holdout=0.25, seed=1).model.holdout.cases != held.cases
    assert model.learn(days).model.holdout is None
    for options, words in [({"holdout": 1}, "below 1"), ({"target": "Wet"}, "holdout=")]:
        with pytest.raises(fulldo.InputError, match=words):
            model.learn(days, **options)
