#include <array>
#include <cmath>
#include <cstring>
#include <filesystem>
#include <string>
#include <thread>

#include "fulldo/fulldo.h"
#include "fulldo/make_network.hpp"
#include "tests/catch.hpp"
#include "tests/inference/answers.hpp"
#include "tests/inference/generators.hpp"

namespace fulldo::testing {
namespace {

void ok(fulldo_status status) {
  INFO(fulldo_last_error());
  REQUIRE(status == FULLDO_OK);
}

void fails(fulldo_status status, fulldo_status expected, const std::string& words) {
  REQUIRE_THAT(fulldo_last_error(), Catch::Matchers::ContainsSubstring(words));
  REQUIRE(status == expected);
}

struct Handles {
  explicit Handles(const Circuit& compiled) {
    ok(fulldo_circuit_copy_of(compiled.image().data(), compiled.image().size(), &circuit));
    ok(fulldo_evaluator_new(circuit, 1, &evaluator));
  }
  Handles(const Handles&) = delete;
  ~Handles() {
    fulldo_circuit_free(circuit);
    fulldo_evaluator_free(evaluator);
  }

  fulldo_circuit* circuit = nullptr;
  fulldo_evaluator* evaluator = nullptr;
};

fulldo_query query_of(const Batch& batch, std::span<const std::uint32_t> asked = {}) {
  return {batch.rows,
          batch.findings.data(),
          batch.findings.size(),
          batch.interventions.data(),
          batch.interventions.size(),
          batch.likelihoods.data(),
          batch.likelihoods.size(),
          asked.data(),
          asked.size()};
}

std::vector<double> logs_of(std::span<const Wide> numbers) {
  std::vector<double> logs;
  for (const Wide number : numbers) logs.push_back(number.log());
  return logs;
}

std::vector<Real> reals_of(const std::vector<double>& numbers) {
  return {numbers.begin(), numbers.end()};
}

Circuit lawn(double rain = 0.25) {
  return compile(make_network("lawn", {{"Rain", {"yes", "no"}, {}, {rain, 1 - rain}},
                                       {"Wet", {"yes", "no"}, {"Rain"}, {rain, 1 - rain, 0, 1}}}));
}

TEST_CASE("a prepared query from C answers, and refuses as the others do") {
  const Handles handles(lawn());
  const std::uint32_t rain = 0;
  const std::uint32_t wet = 1;
  fulldo_query_form form{.question = FULLDO_SWEEP,
                         .observed = &wet,
                         .observed_count = 1,
                         .asked = &rain,
                         .asked_count = 1};
  fulldo_prepared* prepared = nullptr;
  ok(fulldo_prepare(handles.circuit, &form, &prepared));
  std::int32_t state = 0;
  std::array<double, 2> out{};
  double evidence = 0;
  ok(fulldo_prepared_run(prepared, &state, 1, FULLDO_LINEAR, out.data(), 2, &evidence));
  CHECK((evidence == 0.0625 && out == std::array{0.25, 0.0}));
  ok(fulldo_prepared_run(prepared, &state, 1, FULLDO_LOG, out.data(), 2, &evidence));
  CHECK((evidence == std::log(0.0625) && out[0] == std::log(0.25) && std::isinf(out[1])));
  state = 2;
  fails(fulldo_prepared_run(prepared, &state, 1, FULLDO_LINEAR, out.data(), 2, nullptr),
        FULLDO_INVALID_EVIDENCE, "'Wet'");
  fails(fulldo_prepared_run(prepared, nullptr, 1, FULLDO_LINEAR, out.data(), 2, nullptr),
        FULLDO_INVALID_ARGUMENT, "'states'");
  fulldo_prepared_free(prepared);

  form.question = FULLDO_PROBABILITY;
  fails(fulldo_prepare(handles.circuit, &form, &prepared), FULLDO_INVALID_ARGUMENT, "P(e) alone");
  CHECK(prepared == nullptr);
}

TEST_CASE("the marginal MAP from C sums the others out, in a circuit made for it or in any") {
  // The likeliest whole assignment has A=a, but A=b is likelier than that.
  const Network network =
      make_network("n", {{"A", {"a", "b"}, {}, {0.4, 0.6}},
                         {"B", {"x", "y", "never"}, {"A"}, {1, 0, 0, 0.5, 0.5, 0}}});
  Scope scope(2);
  scope[0].maximised = GENERATE(false, true);
  const Handles c(compile(network, {.scope = scope}));
  const std::vector<State> findings = {kNone, kNone, kNone, 0, kNone, 2};
  std::vector<std::uint32_t> asked = {0};
  const fulldo_query query = query_of({3, findings}, asked);
  std::vector<State> states(3);
  std::vector<double> logs(3);
  ok(fulldo_marginal_map(c.evaluator, &query, 100, states.data(), 3, logs.data(), 3));
  CHECK(states == std::vector<State>{1, 0, kNone});
  CHECK(std::exp(logs[0]) == Catch::Approx(0.6));
  CHECK(std::exp(logs[1]) == Catch::Approx(0.4));
  CHECK(std::exp(logs[2]) == 0);

  if (!scope[0].maximised) {
    fails(fulldo_marginal_map(c.evaluator, &query, 0, states.data(), 3, nullptr, 0),
          FULLDO_TOO_LARGE, "max_passes");
  }
  asked[0] = 2;
  CHECK(fulldo_marginal_map(c.evaluator, &query, 100, states.data(), 3, nullptr, 0) != FULLDO_OK);
}

TEST_CASE("batches from C match the oracle") {
  const int seed = GENERATE(range(0, 40));
  CAPTURE(seed);
  Random random(seed);
  const Network network = random_network(random, {.max_variables = 5, .tiny = false});
  const std::size_t count = seed == 0 ? 1030 : random.below(4);
  const std::vector<Scenario> rows = random_scenarios(random, network, count);
  const VariableList asked = seed % 2 == 0 ? VariableList() : random_variables(random, network);
  std::vector<std::uint32_t> numbers;
  for (const VariableId id : asked) numbers.push_back(index(id));
  const Answers expected = ask(Oracle(network), rows, asked);

  const Handles c(compile(network));
  const BatchArrays arrays(network, rows);
  const fulldo_query query = query_of(arrays.view(), numbers);
  std::vector<double> evidence(count);
  std::vector<double> out(expected.sweep.size());
  const auto take_logs = [&] {
    std::vector<Real> values;
    values.reserve(evidence.size());
    for (double& log : evidence) values.push_back(std::exp(std::exchange(log, 1)));
    return values;
  };
  Answers got;
  ok(fulldo_probability(c.evaluator, &query, FULLDO_LINEAR, evidence.data(), count));
  got.probability = reals_of(evidence);
  ok(fulldo_marginals(c.evaluator, &query, out.data(), out.size(), evidence.data(), count));
  got.marginals = out;
  got.evidence_of_marginals = take_logs();
  ok(fulldo_joints(c.evaluator, &query, FULLDO_LINEAR, out.data(), out.size(), evidence.data(),
                   count));
  got.joints = reals_of(out);
  got.evidence_of_joints = take_logs();
  ok(fulldo_sweep(c.evaluator, &query, FULLDO_LINEAR, out.data(), out.size(), evidence.data(),
                  count));
  got.sweep = reals_of(out);
  got.evidence_of_sweep = take_logs();
  require_close(got, expected);
}

TEST_CASE("the other questions from C match the C++ ones") {
  const int seed = GENERATE(range(0, 40));
  CAPTURE(seed);
  Random random(seed);
  const Network network = random_network(random, {.gates = false});
  const std::vector<Scenario> rows = random_scenarios(random, network, 2);
  const BatchArrays arrays(network, rows);
  const fulldo_query both = query_of(arrays.view());
  const Query second = to_query(network, rows[1]);
  const fulldo_query one = query_of(second.batch());
  Evaluator evaluator(compile(network));
  const Handles c(evaluator.circuit());
  const auto second_row = [](const auto& answers) {
    return std::vector(answers.begin() + std::ssize(answers) / 2, answers.end());
  };

  std::vector<Wide> theta(network.parameter_count());
  std::vector<Wide> lambda(network.state_count());
  std::vector<double> thetas(2 * theta.size());
  std::vector<double> lambdas(2 * lambda.size());
  evaluator.derivatives(second, theta, lambda, static_cast<Derivative>(seed % 2));
  ok(fulldo_derivatives(c.evaluator, &both, static_cast<fulldo_derivative>(seed % 2), FULLDO_LOG,
                        thetas.data(), thetas.size(), lambdas.data(), lambdas.size()));
  REQUIRE(second_row(thetas) == logs_of(theta));
  REQUIRE(second_row(lambdas) == logs_of(lambda));

  std::vector<std::uint8_t> reaches(2 * network.size());
  ok(fulldo_reaches_evidence(c.evaluator, &both, reaches.data(), reaches.size()));
  REQUIRE(second_row(reaches) == Oracle(network).reaches_evidence(rows[1]));

  std::vector<State> best(network.size());
  std::vector<State> states(2 * network.size());
  std::vector<double> logs(2);
  ok(fulldo_most_probable(c.evaluator, &both, states.data(), states.size(), logs.data(), 2));
  REQUIRE(logs[1] == evaluator.most_probable(second, best).log());
  REQUIRE(second_row(states) == best);

  std::vector<State> samples(states.size());
  evaluator.sample(second, samples, 5, 9);
  ok(fulldo_sample(c.evaluator, &one, 5, 9, states.data(), states.size()));
  REQUIRE(states == samples);

  const std::array weights = {2.0, 0.5};
  std::vector<Wide> evidence(2);
  std::vector<double> expected_counts(theta.size(), 1);
  std::vector<double> counts = expected_counts;
  evaluator.add_expected_counts(arrays.view(), weights, evidence, expected_counts);
  ok(fulldo_add_expected_counts(c.evaluator, &both, weights.data(), 2, counts.data(), counts.size(),
                                logs.data(), 2));
  REQUIRE(counts == expected_counts);
  REQUIRE(logs == logs_of(evidence));
}

TEST_CASE("from C, a ranking holds ranked rows only, of the allowed states") {
  const Handles c(
      compile(make_network("chain", {{"a", {"0", "1"}, {}, {0.5, 0.5}},
                                     {"b", {"0", "1", "2"}, {}, {0.5, 0.25, 0.25}},
                                     {"c", {"0", "1"}, {"a"}, {0.75, 0.25, 0.25, 0.75}},
                                     {"y", {"0", "1"}, {"b"}, {0, 1, 0.5, 0.5, 1, 0}}})));
  const std::array<State, 4> findings = {FULLDO_NONE, FULLDO_NONE, 0, FULLDO_NONE};
  fulldo_query query{1, findings.data(), 4};
  std::array<fulldo_effect, 5> ranked{};
  std::array<fulldo_effect, 5> apart{};
  std::size_t count = 0;
  double log_baseline = 0;
  ok(fulldo_effects(c.evaluator, &query, 3, 0, ranked.data(), 5, &count, &log_baseline));
  REQUIRE(count == 3);

  const std::array<std::uint32_t, 3> levers = {1, 0, 1};
  const std::array<State, 3> states = {1, FULLDO_NONE, 0};
  query.asked = levers.data();
  query.asked_count = 3;
  fulldo_ranking ranking{3, 0, FULLDO_RISE, states.data(), 3, ranked.data(), 5, apart.data(), 5};
  ok(fulldo_rank_effects(c.evaluator, &query, &ranking));
  REQUIRE((ranking.ranked_count == 2 && ranking.apart_count == 2));
  CHECK((ranked[0].lever == 1 && ranked[0].state == 1 && ranked[1].state == 0));
  require_close(ranked[0].change, 0.125);
  CHECK((apart[0].lever == 0 && apart[0].reaches_context != 0));
}

TEST_CASE("effects and conflicts from C") {
  const Handles c(lawn());
  std::array<State, 2> findings = {FULLDO_NONE, FULLDO_NONE};
  const fulldo_query query{1, findings.data(), 2};
  std::array<fulldo_effect, 2> effects{{{}, {.state = 7}}};
  std::size_t count = 0;
  double log_baseline = 0;
  ok(fulldo_effects(c.evaluator, &query, 1, 0, effects.data(), 1, &count, &log_baseline));
  REQUIRE(count == 2);
  require_close({std::exp(log_baseline), std::exp(effects[0].log_doing),
                 std::exp(effects[0].log_seeing), effects[0].change},
                {0.0625, 0.25, 0.25, 0.1875});
  REQUIRE((effects[0].lever == 0 && effects[0].state == 0 && effects[1].state == 7));
  REQUIRE(fulldo_effects(c.evaluator, &query, 9, 0, nullptr, 0, &count, &log_baseline) ==
          FULLDO_INVALID_ARGUMENT);

  std::array<std::uint32_t, 2> conflict{};
  ok(fulldo_minimal_conflict(c.evaluator, &query, conflict.data(), 2, &count));
  REQUIRE(count == 0);
  findings = {1, 0};
  ok(fulldo_minimal_conflict(c.evaluator, &query, conflict.data(), 2, &count));
  REQUIRE((count == 2 && conflict[0] == 0 && conflict[1] == 1));
}

TEST_CASE("C loads, describes and changes a circuit") {
  const Circuit compiled = lawn();
  fulldo_circuit* viewed = nullptr;
  fulldo_circuit* changed = nullptr;
  fulldo_circuit* loaded = nullptr;
  const std::array table = {0.5, 0.5, 0.125, 0.875};
  ok(fulldo_circuit_view_of(compiled.image().data(), compiled.image().size(), &viewed));
  ok(fulldo_circuit_with_table(viewed, 1, table.data(), table.size(), &changed));
  ok(fulldo_circuit_save(changed, "c_api.fdc"));
  ok(fulldo_circuit_load("c_api.fdc", &loaded));
  const std::size_t workspace_bytes = Circuit::load("c_api.fdc").workspace_bytes();
  std::filesystem::remove("c_api.fdc");

  fulldo_circuit_info info;
  ok(fulldo_describe_circuit(loaded, &info));
  REQUIRE(std::string(info.name.text, info.name.length) == "lawn");
  REQUIRE((info.variable_count == 2 && info.state_count == 4 && info.parameter_count == 6));
  REQUIRE(info.workspace_bytes == workspace_bytes);

  std::uint32_t wet = 0;
  std::uint32_t parent = 9;
  State no = 0;
  fulldo_name name;
  fulldo_variable_info variable;
  ok(fulldo_find_variable(loaded, "Wet", &wet));
  ok(fulldo_find_state(loaded, wet, "no", &no));
  ok(fulldo_state_name(loaded, wet, no, &name));
  ok(fulldo_parents(loaded, wet, &parent, 1));
  ok(fulldo_describe_variable(loaded, wet, &variable));
  REQUIRE((wet == 1 && no == 1 && parent == 0 && std::strcmp(name.text, "no") == 0));
  REQUIRE((variable.state_offset == 2 && variable.parameter_offset == 2));
  REQUIRE((variable.parameter_count == 4 && variable.parameters[2] == 0.125));

  // An evaluator outlives its circuit's handle.
  fulldo_evaluator* evaluator = nullptr;
  ok(fulldo_evaluator_new(loaded, 0, &evaluator));
  for (fulldo_circuit* circuit : {viewed, changed, loaded}) fulldo_circuit_free(circuit);
  const std::array<State, 2> findings = {FULLDO_NONE, 0};
  const fulldo_query query{1, findings.data(), 2};
  double probability = 0;
  ok(fulldo_probability(evaluator, &query, FULLDO_LINEAR, &probability, 1));
  require_close(probability, 0.25 * 0.5 + 0.75 * 0.125);
  fulldo_evaluator_free(evaluator);
}

TEST_CASE("bad input from C gets a status and a message") {
  const Handles c(lawn(1e-200));
  fulldo_circuit* circuit = c.circuit;
  fails(fulldo_circuit_load("missing.fdc", &circuit), FULLDO_IO, "missing.fdc");
  REQUIRE(circuit == nullptr);
  fails(fulldo_circuit_copy_of("no circuit", 10, &circuit), FULLDO_INVALID_CIRCUIT, "circuit");
  fails(fulldo_circuit_load(nullptr, &circuit), FULLDO_INVALID_ARGUMENT, "'path' is NULL");
  fails(fulldo_circuit_load("x", nullptr), FULLDO_INVALID_ARGUMENT, "handle is NULL");
  std::array<double, 4> out = {0.1, 0.2};
  fails(fulldo_circuit_with_table(c.circuit, 0, out.data(), 2, &circuit), FULLDO_INVALID_NETWORK,
        "'Rain'");

  std::uint32_t variable = 0;
  fulldo_name name;
  fails(fulldo_find_variable(c.circuit, "wet", &variable), FULLDO_UNKNOWN_NAME, "mean 'Wet'");
  fails(fulldo_state_name(c.circuit, 2, 0, &name), FULLDO_INVALID_ARGUMENT, "no variable 2");
  fails(fulldo_state_name(c.circuit, 0, -1, &name), FULLDO_INVALID_EVIDENCE, "no state -1");

  std::array<State, 2> findings = {0, 0};
  const auto probability = [&](const fulldo_query& query, fulldo_scale scale = FULLDO_LOG) {
    return fulldo_probability(c.evaluator, &query, scale, out.data(), 1);
  };
  fails(probability({1, findings.data(), 1}), FULLDO_INVALID_ARGUMENT, "'findings' has 1 entries");
  fails(probability({1, nullptr, 2}), FULLDO_INVALID_ARGUMENT, "'findings' is NULL");
  fails(probability({SIZE_MAX / 2 + 2, findings.data(), 2}), FULLDO_INVALID_ARGUMENT, "'findings'");
  const fulldo_query query{1, findings.data(), 2};
  fails(fulldo_marginals(c.evaluator, &query, out.data(), 3, nullptr, 0), FULLDO_INVALID_ARGUMENT,
        "it must have 4 for each row");
  fails(fulldo_marginals(nullptr, &query, out.data(), 4, nullptr, 0), FULLDO_INVALID_ARGUMENT,
        "'evaluator' is NULL");
  fails(fulldo_sample(c.evaluator, std::array{fulldo_query{}}.data(), 0, 0, nullptr, 0),
        FULLDO_INVALID_ARGUMENT, "one row");

  fails(probability(query, FULLDO_LINEAR), FULLDO_OUT_OF_RANGE, "FULLDO_LOG");
  ok(probability(query));
  require_close(-out[0], 400 * std::log(10.0));
  findings[1] = 2;
  fails(probability(query), FULLDO_INVALID_EVIDENCE, "'Wet' has no state 2");

  std::thread([] { (void)fulldo_describe_circuit(nullptr, nullptr); }).join();
  REQUIRE_THAT(fulldo_last_error(), Catch::Matchers::ContainsSubstring("'Wet' has no state 2"));
}

}  // namespace
}  // namespace fulldo::testing
