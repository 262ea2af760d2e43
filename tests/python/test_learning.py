"""EM, whole and by steps."""

import math

import fulldo
import numpy as np
import oracle
import pandas as pd
import pytest
from oracle import close


def test_expected_counts_match_enumeration_and_add_up():
    variables = oracle.random_variables(0, zeros=0)
    findings = oracle.random_rows(variables, 30, 1)
    forced = np.where(findings < 0, oracle.random_rows(variables, 30, 2, share=0.2), -1)
    weights = np.linspace(0, 3, 30)
    expected = {variable.name: np.zeros(variable.table.shape) for variable in variables}
    log_likelihood = 0
    for row, forcing, weight in zip(findings, forced, weights, strict=True):
        do = oracle.named(variables, forcing)
        joint = oracle.joint(variables, oracle.named(variables, row), do)
        log_likelihood += weight * math.log(joint.sum())
        informed = set(oracle.named(variables, row)) - set(do)
        for _ in variables:
            informed |= {p for v in variables if v.name in informed for p in v.parents} - set(do)
        for variable in variables:
            family = [int(name[1]) for name in (*variable.parents, variable.name)]
            share = np.einsum(joint / joint.sum(), range(6), family)
            expected[variable.name] += weight * share * (variable.name in informed)

    model = fulldo.Network(variables)
    parts = (slice(0, 11), slice(11, 11), slice(11, 30))
    found = sum(model.expected_counts(findings[p], forced[p], weights=weights[p]) for p in parts)
    assert found.log_likelihood == close(log_likelihood)
    fitted = model.fit(found, prior=0.5)
    for name, counts in expected.items():
        assert found.counts[name] == close(counts)
        assert fitted.table(name) == close((counts + 0.5) / (counts + 0.5).sum(-1, keepdims=True))


@pytest.mark.filterwarnings("ignore:hidden")
def test_weights_priors_and_forced_rows_in_a_frame(sprinkler):
    cases = pd.DataFrame(
        {
            "Wet": ["yes"] * 3,
            "Slippery": ["yes", "no", "no"],
            "do(Slippery)": [None, None, "no"],
            "n": [3, 1, 50],
        }
    )
    learned = sprinkler.learn(cases, weights="n", prior=1)
    assert isinstance(learned.model, fulldo.Circuit)
    assert learned.model.table("Slippery")[0] == close([4 / 6, 2 / 6])
    assert sprinkler.table("Slippery")[0] == close([0.7, 0.3])
    reordered = sprinkler.learn(cases, weights=cases["n"][::-1], prior=1, keep="n")
    assert reordered.log_likelihoods == learned.log_likelihoods


@pytest.mark.filterwarnings("ignore:hidden")
def test_the_log_likelihood_never_falls_with_hidden_and_missing_values():
    truth = fulldo.Network(oracle.random_variables(1))
    cases = truth.sample(2000).drop(columns="V2")
    cases = cases.mask(np.random.default_rng(0).random(cases.shape) < 0.2)
    reported = []
    model, log_likelihoods, converged = truth.learn(
        cases,
        prior=0,
        start="random",
        seed=4,
        tolerance=1e-4,
        progress=lambda *step: reported.append(step),
    )
    assert converged
    assert reported == list(enumerate(log_likelihoods))
    assert len(reported) > 3
    assert log_likelihoods == sorted(log_likelihoods)
    assert log_likelihoods[-1] == close(model.log_probability(cases).sum())


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"weights": [1, 2]}, "2 weights for 3 cases"),
        ({"weights": [1, -2, 1]}, "weight"),
        ({"weights": "n"}, "not a column"),
        ({"prior": -1}, "prior"),
        ({"start": "uniform"}, "choose from"),
    ],
)
def test_bad_options_are_refused(sprinkler, options, message):
    with pytest.raises(fulldo.InputError, match=message):
        sprinkler.learn(sprinkler.sample(3), **options)


def test_impossible_cases_and_foreign_counts_are_refused(sprinkler):
    with pytest.raises(fulldo.ImpossibleEvidenceError):
        sprinkler.expected_counts(pd.DataFrame([oracle.IMPOSSIBLE]))
    other = oracle.star(1)
    foreign = other.expected_counts(other.sample(3))
    with pytest.raises(fulldo.InputError, match="another network"):
        sprinkler.fit(foreign)
    with pytest.raises(fulldo.InputError, match="different networks"):
        sprinkler.expected_counts(sprinkler.sample(3)) + foreign


def test_a_column_of_many_different_numbers_is_cut_as_its_texts_would_be():
    depths = np.random.default_rng(0).uniform(0, 100, 30_000).round(3)
    frame = pd.DataFrame({"Depth": depths, "Wet": np.where(depths > 50, "yes", "no")})
    with pytest.warns(fulldo.Note, match="is cut into 10 intervals"):
        fits = [fulldo.learn([("Depth", "Wet")], cases) for cases in (frame, frame.astype(str))]
    assert fits[0].states("Depth") == fits[1].states("Depth")
