"""decide and counterfactual. tests/deciding/ checks their numbers against structural models."""

import math
import pickle

import fulldo
import numpy as np
import pandas as pd
import pytest
from oracle import SPRINKLER, close

SLOW = {"Drug": "no", "Days": 10}


@pytest.fixture
def trial():
    """Half of the untreated recover in 2 days, and 80% of the treated."""
    drug = fulldo.Variable("Drug", ["no", "yes"], [0.5, 0.5])
    days = fulldo.Variable("Days", ["2", "10"], [[0.5, 0.5], [0.8, 0.2]], ["Drug"])
    return fulldo.Network([drug, days])


def test_plans_rank_by_the_less_favourable_assumption(trial):
    plans = trial.decide({"Days": 10}, SLOW, levers={"Drug": ["yes"]}, order="fall")
    assert [plan["do"] for plan in plans] == [{"Drug": "yes"}, {}]
    assert [plans[0][name] for name in ("value", "monotone", "independent")] == close(
        [0.4, 0.4, 0.2]
    )
    assert (plans.baseline, plans.optimal, len(plans.disagreement)) == (1, True, 0)
    assert trial.decide({"Days": [2, 10]}).baseline == 1


def test_values_and_costs_have_several_spellings(trial, tmp_path):
    path = tmp_path / "actions.csv"
    path.write_text("Lever;State;Cost\nDrug;yes;5,0\n", encoding="utf-8-sig")
    for options in (
        {"value": "Days", "order": "fall", "costs": {"Drug": {"yes": 5}}},
        {"value": {"Days": None}, "order": "fall", "costs": {"Drug": 5}, "levers": "Drug=yes"},
        {"value": {"Days": {2: 8}}, "actions": path},
    ):
        plans = pickle.loads(pickle.dumps(trial.decide(evidence=SLOW, **options)))
        assert [plan["gain"] for plan in plans] == close([0, 0.6 * 8 - 5])
        assert [plan["do"] for plan in plans.disagreement] == [{}, {"Drug": "yes"}]
        assert "disagree" in repr(plans) and "disagree" in plans._repr_html_()


def test_a_frame_gets_the_best_plan_for_each_row(trial):
    today = pd.DataFrame({"Drug": ["no", "yes", "no"], "Days": [10, 10, 2]}, index=list("abc"))
    best = trial.decide({"Days": 2}, today)
    assert list(best.index) == list("abc")
    assert list(best["do"]) == [{"Drug": "yes"}, {"Drug": "no"}, {}]
    assert list(best["value"]) == close([0.6, 0, 1])
    assert len(trial.decide({"Days": 2}, today, top=2)) == 6


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({}, "outcome.* or .*value"),
        ({"outcome": {"Days": 2}, "value": "Days"}, "cannot go with"),
        ({"outcome": {"Days": {2: 5}}}, "no amounts"),
        ({"outcome": {"Days": []}}, "no state"),
        ({"value": {"Days": 5}}, "state: amount"),
        ({"value": "Days", "costs": {"Drug": "much"}}, "not a number"),
        ({"value": "Days", "assume": "linear"}, "monotone, independent"),
    ],
)
def test_bad_goals_are_refused(trial, options, words):
    with pytest.raises(fulldo.InputError, match=words):
        trial.decide(**options)


def test_an_undetermined_counterfactual_gives_no_single_number(trial):
    answer = pickle.loads(pickle.dumps(trial.counterfactual(SLOW, {"Drug": "yes"})))
    parts = (answer.low, answer.monotone, answer.independent, answer.high)
    assert [part["Days"]["2"] for part in parts] == close([0.6, 0.6, 0.8, 1])
    assert not answer.determined and answer["Drug"]["yes"] == 1
    for read in (lambda: answer["Days"], answer.to_dict, answer.to_series):
        with pytest.raises(fulldo.InputError, match="assume="):
            read()
    assert "Days" in answer and "<th" in answer._repr_html_()
    assert "low=" in repr(answer) and "value" not in answer.to_frame()

    assumed = trial.counterfactual(SLOW, {"Drug": "yes"}, assume="independent", log=True)
    assert assumed["Days"]["2"] == assumed.independent["Days"]["2"] == close(math.log(0.8))
    rows = trial.counterfactual(pd.DataFrame([SLOW]), {"Drug": "yes"}, variables="Days")
    assert list(rows["high(Days=2)"]) == close([1])


def test_rankings_and_the_report_take_values(trial):
    effects = trial.effects(value="Days", order="fall")
    assert [row["value"] for row in effects] == close([3.6, 6])
    assert (effects.baseline, effects.log_baseline) == (close(4.8), None)
    assert trial.best_policies(value={"Days": {10: -1}})[0]["constant"] == "yes"
    assert trial.effects({"Days": [2, 10]}).baseline == 1
    assert "4.8000" in effects._repr_html_()
    assert "<strong>4.8000</strong>" in trial.report(value="Days").html


def test_answers_do_not_depend_on_what_was_asked_before():
    churn = SPRINKLER.with_name("churn.bif")
    used = fulldo.compile(churn, effort=0)
    image = bytes(used)
    questions = [
        lambda model, facts: list(model.decide({"Cancels": "yes"}, facts, levers="Onboarding")),
        lambda model, facts: list(model.decide({"Cancels": "yes"}, facts, levers="Contract")),
        lambda model, facts: list(model.effects(None, facts, value={"Cancels": {"yes": 2}})),
        lambda model, facts: list(model.effects(None, facts, value={"Cancels": {"no": 3}})),
        lambda model, facts: repr(model.counterfactual(facts, {"Onboarding": "guided"})),
        lambda model, facts: repr(model.counterfactual(facts, {"Contract": "annual"})),
        lambda model, facts: model.mpe(facts, variables=["Onboarding", "Contract"]),
    ]
    for ask in questions:
        for facts in [{"Usage": state} for state in used.states("Usage")] + [{"Bugs": "no"}]:
            assert ask(used, facts) == ask(fulldo.Circuit(image), facts)


def test_an_answer_that_the_tables_determine_gets_bounds_if_two_worlds_do_not_fit():
    """Each cell is a function of its neighbours and its own chance, so two worlds are tied."""
    three, random = ["a", "b", "c"], np.random.default_rng(0)
    variables = [fulldo.Variable("0,0", three, [0.2, 0.3, 0.5])]
    for row, column in list(np.ndindex(5, 5))[1:]:
        name = f"{row},{column}"
        parents = [f"{r},{c}" for r, c in ((row - 1, column), (row, column - 1)) if min(r, c) >= 0]
        table = np.eye(3)[random.integers(3, size=(3,) * (len(parents) + 1))]
        variables.append(fulldo.Variable(f"u{name}", three, [0.6, 0.3, 0.1]))
        variables.append(fulldo.Variable(name, three, table, [*parents, f"u{name}"]))
    network = fulldo.Network(variables)
    asked = {"evidence": {"4,4": "a", "0,0": "b"}, "had": {"0,0": "a"}, "variables": "4,4"}
    exact = network.counterfactual(**asked)
    with pytest.warns(fulldo.Note, match="do not fit"):
        bounded = fulldo.read(network, max_memory="1500K", max_work=0).counterfactual(**asked)
    assert exact.determined and not bounded.determined
    assert all(bounded.low.array <= exact.array) and all(exact.array <= bounded.high.array)
