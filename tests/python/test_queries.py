"""Dicts and arrays, against the whole joint distribution."""

import gc
import json
import math
import pickle

import fulldo
import numpy as np
import oracle
import pytest
from oracle import IMPOSSIBLE, SPRINKLER, close

MODELS = {
    "circuit": fulldo.compile,
    "network": lambda network: network,
    "declared": lambda network: fulldo.compile(network, observe="V5", intervene="V1", target="V0"),
    "fixed": lambda network: fulldo.compile(network, evidence={"V4": "s0"}, intervene=[]),
}


def expected_answers(variables, evidence, do):
    states = oracle.states_of(variables)
    total = oracle.probability(variables, evidence, do)
    marginals = [
        oracle.conditional(variables, {v: s}, evidence, do) if total else math.nan
        for v, s in states
    ]
    return (
        total,
        marginals,
        [oracle.probability(variables, evidence, do | {v: s}) for v, s in states],
    )


@pytest.mark.parametrize("kind", MODELS)
@pytest.mark.parametrize("seed", range(4))
def test_every_kind_of_model_answers_every_query(kind, seed):
    variables = oracle.random_variables(seed)
    network = fulldo.Network(variables)
    findings = oracle.random_rows(variables, 12, seed)
    forced = oracle.random_rows(variables, 12, seed + 100, share=0.15)
    queries = [
        (oracle.named(variables, row), oracle.named(variables, forced[i]))
        for i, row in enumerate(findings)
    ]
    expected = [expected_answers(variables, *query) for query in queries]

    for position, name in enumerate(("probability", "marginals", "sweep")):
        ask = getattr(MODELS[kind](network), name)
        answers = np.array([row[position] for row in expected])
        assert ask(findings, do=forced) == close(answers)
        assert np.exp(ask(findings, do=forced, log=True)) == close(answers)

    model = MODELS[kind](network)
    for (evidence, do), (total, marginals, sweep) in zip(queries, expected, strict=True):
        assert model.probability(evidence, do=do) == close(total)
        assert math.exp(model.log_probability(evidence, do)) == close(total)
        swept = model.sweep(evidence, do)
        assert [swept[v][s] for v, s in model.columns()] == close(sweep)
        if total:
            found = model.marginals(evidence, do)
            assert [found[v][s] for v, s in model.columns()] == close(marginals)
            assert found.log_probability == close(math.log(total))


def test_named_variables_limit_and_order_the_answer(sprinkler):
    everything = sprinkler.marginals({"Wet": "yes"})
    some = sprinkler.marginals({"Wet": "yes"}, variables=["Rain", "Season"])
    assert list(some) == ["Rain", "Season"]
    assert some["Season"] == close(everything["Season"])
    assert "Wet" not in some
    row = sprinkler.marginals(np.array([[-1, -1, -1, 0, -1]]), variables=["Rain", "Season"])[0]
    assert list(row) == close([some[v][s] for v, s in sprinkler.columns(["Rain", "Season"])])
    with pytest.raises(fulldo.InputError, match="empty"):
        sprinkler.marginals(variables=[])


def test_sets_likelihoods_and_the_full_intervention(sprinkler):
    assert sprinkler.probability({"Season": {"spring", "summer"}}) == close(0.5)
    assert sprinkler.probability({"Season": ["spring"], "Rain": None, "Wet": math.nan}) == 0.25
    assert sprinkler.probability({"Rain": {"no": 0.2, "yes": 0.9}}) == close(
        0.45 * 0.9 + 0.55 * 0.2
    )
    swept = sprinkler.sweep({"Wet": "yes"})["Rain"]
    assert sprinkler.probability({"Wet": "yes"}, {"Rain": "*"}) == close(sum(swept.values()))
    assert sprinkler.probability() == close(1)
    assert sprinkler.reaching({"Wet": "yes"}, {"Wet": "yes"}) == ["Wet"]


def test_numbers_and_bools_are_names_and_never_positions():
    network = fulldo.Network(
        [
            fulldo.Variable("n", ["1", "0"], [0.3, 0.7]),
            fulldo.Variable("b", ["TRUE", "FALSE"], [0.1, 0.9]),
        ]
    )
    assert network.probability({"n": 0, "b": True}) == close(0.07)
    assert network.probability({"n": np.float64(1), "b": np.False_}) == close(0.27)
    with pytest.raises(fulldo.UnknownNameError):
        network.probability({"b": 0})


def test_findings_and_interventions_for_all_rows(sprinkler):
    rows = np.array([[0, -1, -1, -1, -1], [-1, -1, -1, -1, 1]])
    given, do = {"Rain": {"yes": 0.9, "no": 0.2}}, {"Sprinkler": "on"}
    expected = [
        sprinkler.probability(given | e, do) for e in ({"Season": "spring"}, {"Slippery": "no"})
    ]
    assert list(sprinkler.probability(rows, do, given=given)) == close(expected)
    with pytest.raises(fulldo.InputError, match=r"row 0 .* 'Season'"):
        sprinkler.probability(rows, given={"Season": "winter"})
    with pytest.raises(fulldo.InputError, match="no state -2"):
        sprinkler.probability(np.array([[-2, -1, -1, -1, -1]]), given=given)


def test_arrays_of_any_integer_type_and_layout(sprinkler):
    rows = np.array([[0, 1, -1, 0, -1], [3, -1, 1, -1, 1], [2, 0, 0, 0, 0]], np.int32)
    expected = sprinkler.sweep(rows)
    unaligned = np.frombuffer(b"x" + rows.tobytes(), np.int32, offset=1).reshape(rows.shape)
    masked = np.ma.array(abs(rows), mask=rows < 0)
    for same in (rows.astype("i1"), rows.astype(">i4"), np.asfortranarray(rows), unaligned, masked):
        assert np.array_equal(sprinkler.sweep(same), expected)
    assert np.array_equal(sprinkler.sweep(rows[::-1]), expected[::-1])
    assert sprinkler.probability(rows[:0]).shape == (0,)
    assert sprinkler.marginals(rows[:0]).shape == (0, 12)


def test_a_long_batch_has_the_same_bits_at_any_thread_count_and_names_a_bad_row():
    variables = oracle.random_variables(1)
    circuit = fulldo.compile(fulldo.Network(variables))
    rows = oracle.random_rows(variables, 200_001, 0)
    answers = circuit.sweep(rows, threads=1)
    assert np.array_equal(answers, circuit.sweep(rows, threads=3))
    assert answers[-1] == close(circuit.sweep(oracle.named(variables, rows[-1])).array)
    rows[199_999, 2] = 9
    with pytest.raises(fulldo.InputError, match=r"row 199999 .*'V2' has no state 9"):
        circuit.probability(rows)


@pytest.mark.parametrize(
    ("evidence", "options", "error", "message"),
    [
        ({"Rian": "yes"}, {}, LookupError, "did you mean 'Rain'"),
        ({"Rain": "yse"}, {}, ValueError, "did you mean 'yes'"),
        ({"Rain": [0.9, 0.1]}, {}, fulldo.InputError, "for a likelihood"),
        ({"Rain": {"yes": 0.9}}, {}, fulldo.InputError, "each of its 2 states"),
        ({"Rain": {"yes": -1, "no": 1}}, {}, fulldo.InputError, "not negative"),
        ({}, {"do": {"Rain": {"yes": 1}}}, fulldo.InputError, "with_policies"),
        ({}, {"do": "Rain"}, TypeError, "expected a dict"),
        ({}, {"threads": -1}, fulldo.InputError, "threads is -1"),
        ({}, {"given": {"Rain": "yes"}}, TypeError, "given="),
        ("Rain=yes", {}, TypeError, "not str"),
        (np.zeros((2, 5)), {}, TypeError, "float64"),
        (np.zeros(5, int), {}, fulldo.InputError, r"shape \[5\]; it must be \[rows, 5\]"),
        (np.zeros((5, 2), int), {}, fulldo.InputError, r"shape \[5, 2\]"),
        (np.full((1, 5), 2**32), {}, fulldo.InputError, "too large"),
        (np.zeros((2, 5), int), {"do": np.zeros((3, 5), int)}, fulldo.InputError, "2 rows"),
    ],
)
def test_bad_queries_are_explained_and_leave_nothing_behind(
    sprinkler, evidence, options, error, message
):
    before = sprinkler.probability({"Season": "winter"})
    with pytest.raises(error, match=message):
        sprinkler.probability(evidence, **options)
    assert sprinkler.probability({"Season": "winter"}) == before


def test_impossible_evidence_gets_the_message_of_the_command(sprinkler):
    with pytest.raises(fulldo.ImpossibleEvidenceError) as caught:
        sprinkler.marginals(IMPOSSIBLE)
    printed = oracle.command("marginals", SPRINKLER, *(f"-e{v}={s}" for v, s in IMPOSSIBLE.items()))
    assert printed.stderr == f"fulldo: error: {caught.value}\n"
    assert "Rain" not in str(caught.value)
    assert sprinkler.probability(IMPOSSIBLE) == 0
    assert sprinkler.log_probability(IMPOSSIBLE) == -math.inf
    assert sprinkler.sweep(IMPOSSIBLE)["Sprinkler"]["on"] == close(0.25 * 0.7)


def test_underflow_is_an_error_that_names_the_log_form():
    circuit = fulldo.compile(oracle.star(1200))
    evidence = {f"c{i}": "rare" for i in range(1200)}
    row = np.array([[-1] + [0] * 1200])
    for ask in (circuit.probability, circuit.sweep):
        for query in (evidence, row, np.repeat(row, 3, 0)):
            with pytest.raises(fulldo.UnderflowError, match="log=True"):
                ask(query)
    with pytest.raises(fulldo.UnderflowError):
        circuit.derivatives(evidence)
    assert circuit.log_probability(evidence) == close(math.log(0.5) + 1200 * math.log(0.02))
    assert circuit.sweep(row, log=True)[0, 0] == close(1200 * math.log(0.01))
    assert circuit.marginals(evidence)["hub"]["b"] == 1
    assert circuit.marginals(evidence, log=True)["hub"]["a"] == close(-1200 * math.log(2))


@pytest.mark.parametrize("kind", MODELS)
def test_derivatives_are_the_slopes_of_the_polynomial(kind):
    variables = oracle.random_variables(2)
    model, evidence = MODELS[kind](fulldo.Network(variables)), {"V3": "s0"}
    found = model.derivatives(evidence, polynomial=True)
    for variable in variables:
        for entry in np.ndindex(variable.table.shape):
            unit = np.zeros(variable.table.shape)
            unit[entry] = 1
            slope = oracle.probability(oracle.replaced(variables, variable.name, unit), evidence)
            assert found.theta[variable.name][entry] == close(slope)
    assert found.lambda_["V3"]["s1"] == close(oracle.probability(variables, {"V3": "s1"}))
    assert not model.derivatives(evidence, variables="V5").theta["V5"].any()


def test_results_are_mappings_that_outlive_their_circuit():
    circuit = fulldo.compile(SPRINKLER)
    answer = circuit.marginals({"Wet": "yes"})
    rows = circuit.marginals(np.array([[-1, -1, -1, 0, -1]]))
    circuit.marginals({"Wet": "no"})
    del circuit
    gc.collect()
    expected = oracle.command_json("marginals", SPRINKLER, "-eWet=yes")["marginals"]
    assert list(answer) == list(expected)
    assert all(answer[name] == close(states) for name, states in expected.items())
    assert rows[0] == close(answer.array)
    assert json.loads(json.dumps(answer.to_dict())) == answer == pickle.loads(pickle.dumps(answer))
    assert answer.to_series()["Rain"]["no"] == answer["Rain"]["no"]


def test_a_loop_keeps_its_answers_as_it_gets_prepared():
    circuit = fulldo.compile(SPRINKLER)
    first, last = circuit.variables[0], circuit.variables[-1]
    # The same texts in other places, and new texts that are equal to them.
    asks = [
        dict(pairs[::order])
        for a in circuit.states(first)
        for b in circuit.states(last)
        for pairs in ([(first, a), (last, b)], [("".join(first), "".join(a)), (last, b)])
        for order in (1, -1)
    ]
    cold = [circuit.sweep(findings).to_dict() for findings in asks]
    assert cold[0] == cold[3] != cold[4]
    for _ in range(20_000 // len(asks)):
        for findings in asks:
            circuit.sweep(findings)
    assert [circuit.sweep(findings).to_dict() for findings in asks] == cold


def test_every_way_of_reading_an_answer_agrees():
    model = fulldo.read(SPRINKLER)
    for variables in (None, ["Wet", "Rain"], ["Rain"]):
        answer = model.marginals({"Slippery": "yes"}, variables=variables)
        lines = [(name, *each) for name in answer for each in answer[name].items()]
        assert [value for *_, value in lines] == answer.array.tolist()
        assert answer.to_dict() == dict(answer.items()) == {name: answer[name] for name in answer}
        for _ in range(2):
            frame, series = answer.to_frame(), answer.to_series()
            assert list(frame.itertuples(index=False)) == lines
            assert [(*key, value) for key, value in series.items()] == lines
            assert series.index.names == ["variable", "state"]
            # Changing one must not change the next.
            frame.loc[0, "variable"] = "other"
            series.index.names = ["a", "b"]
