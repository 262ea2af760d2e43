"""Influence diagrams: built in code, taken from pyAgrum, pickled and solved."""

import pickle

import fulldo
import numpy as np
import pandas as pd
import pyagrum
import pytest
from fulldo import DecisionNode, UtilityNode, Variable
from oracle import close


def lookout(recall):
    nodes = [
        Variable("Weather", ["storm", "calm"], [0.3, 0.7]),
        DecisionNode("Flag", ["down", "up"], ["Weather"]),
        Variable("Seen", ["down", "up"], [[0.9, 0.1], [0.1, 0.9]], ["Flag"]),
        DecisionNode("Boat", ["sail", "shelter"], ["Seen"]),
        UtilityNode("Effort", [0, -1], ["Flag"], weight=2),
        UtilityNode("Catch", [[-40, 0], [50, 0]], ["Weather", "Boat"]),
    ]
    return fulldo.Network(nodes, recall=recall)


def test_a_diagram_in_code_is_solved_under_its_recall():
    strategy = lookout("links").solve()
    assert (strategy.value, strategy.optimal, strategy.recall) == (close(29.7), True, "links")
    assert strategy.policy("Boat") == [({"Seen": "down"}, "sail"), ({"Seen": "up"}, "shelter")]
    assert lookout("links").with_recall("all").decide().value == close(35)
    assert not lookout("links").solve(effort=0).optimal
    frame = lookout("all").solve(pd.DataFrame({"Weather": ["storm", "calm"]}))
    assert sorted(set(frame["value"])) == [0, 50]


@pytest.mark.parametrize("recall", ["all", "links"])
@pytest.mark.parametrize(
    "make", [fulldo.read, fulldo.compile, lambda d: fulldo.read(fulldo.compile(d))]
)
def test_a_diagram_survives_compiling_and_pickling(make, recall):
    model = pickle.loads(pickle.dumps(make(lookout(recall))))
    assert model.solve().value == close(35 if recall == "all" else 29.7)
    assert [list(decision.parents) for decision in model.decisions] == [["Weather"], ["Seen"]]


def test_other_questions_follow_the_best_policies():
    diagram = lookout("all")
    with pytest.warns(fulldo.Note, match="follows its best policy"):
        assert diagram.probability({"Boat": "sail"}) == close(0.7)
    with pytest.warns(fulldo.Note, match="follows its best policy"):
        assert diagram.derivatives({"Boat": "sail"}).theta["Boat"].shape == (2, 2, 2)
    assert diagram.with_decisions_made().parents("Boat") == ["Seen", "Weather"]
    assert lookout("links").information()[0]["gain"] == close(35 - 29.7)
    assert abs(diagram.sensitivity()[0]["derivative"]) == close(50)
    with pytest.raises(fulldo.InputError, match="with_decisions_made"):
        diagram.to_pyagrum()


@pytest.mark.parametrize("question", ["probability", "marginals", "sweep", "sample"])
@pytest.mark.parametrize("make", [lambda diagram: diagram, fulldo.compile])
def test_each_pass_says_once_that_decisions_follow_their_policies(make, question):
    ask = getattr(make(lookout("all")), question)
    many = np.full((2, len(lookout("all").variables)), -1, np.int32)
    for argument in [3] if question == "sample" else [{"Boat": "sail"}, many]:
        with pytest.warns(fulldo.Note, match="follows its best policy") as notes:
            ask(argument)
        assert len(notes) == 1


def test_a_new_table_is_solved_anew_even_in_a_circuit():
    changed = fulldo.compile(lookout("links")).with_policies({"Weather": [0.001, 0.999]})
    with pytest.warns(fulldo.Note):
        assert changed.probability({"Boat": "sail"}) == close(1)


@pytest.mark.parametrize("seed", range(1, 6))
def test_pyagrum_diagrams_have_the_value_that_it_finds(seed, tmp_path):
    pyagrum.initRandom(seed)
    theirs = pyagrum.fastID("A[3]->B[2]->*D[3]->C[4]->$U<-A;A->C;D->*E[2]<-C;E->$V<-B;B->E;D->V")
    engine = pyagrum.ShaferShenoyLIMIDInference(theirs)
    engine.makeInference()
    best = pytest.approx(engine.MEU()["mean"], rel=1e-5)
    ours = fulldo.read(theirs)
    assert ours.solve().value == best

    theirs.saveBIFXML(str(tmp_path / "theirs.bifxml"))
    assert fulldo.read(tmp_path / "theirs.bifxml").solve().value == best
    ours.write(tmp_path / "ours.bifxml")
    assert fulldo.read(pyagrum.loadID(str(tmp_path / "ours.bifxml"))).solve().value == best


def test_values_of_another_shape_are_refused():
    nodes = [DecisionNode("a", ["x", "y"]), DecisionNode("b", ["x", "y", "z"])]
    with pytest.raises(fulldo.InputError, match=r"must be \(2, 3\)"):
        fulldo.Network([*nodes, UtilityNode("u", [[1, 2], [3, 4], [5, 6]], ["a", "b"])])
