#include <array>
#include <cmath>
#include <stdexcept>
#include <string_view>
#include <vector>

#include "tests/catch.hpp"
#include "tests/inference/answers.hpp"
#include "tests/inference/generators.hpp"
#include "tests/inference/refusal.hpp"

namespace fulldo::testing {
namespace {

constexpr std::size_t kCauses = 60;
constexpr VariableId kGate = variable_at(kCauses);

/// Independent binary causes of one three-state gate.
Network wide_gate_network(Random& random) {
  std::vector<Variable> variables;
  VariableList causes;
  while (causes.size() < kCauses) {
    causes.push_back(variable_at(variables.size()));
    variables.push_back(random_variable(random, variables, 2, {}));
  }
  variables.push_back(random_variable(random, variables, 3, causes, Mechanism::kNoisyMax));
  return {"wide gate", variables};
}

/// P(the gate takes `state` or a later one), which needs every independent draw to.
Real at_least(const Network& network, const std::vector<State>& forced, std::size_t state) {
  const auto tail = [&](std::size_t row) {
    Real sum = 0;
    for (std::size_t s = state; s < 3; ++s) sum += network[kGate].parameters[3 * row + s];
    return sum;
  };
  Real product = tail(2 * kCauses);
  for (std::size_t v = 0; v < kCauses; ++v) {
    const std::vector<double>& prior = network.variables()[v].parameters;
    product *= forced[v] == kNone ? prior[0] * tail(2 * v) + prior[1] * tail(2 * v + 1)
                                  : tail(2 * v + forced[v]);
  }
  return product;
}

TEST_CASE("a gate with 60 parents has a small circuit and exact answers") {
  Random random(1);
  const Network network = wide_gate_network(random);
  const State seen = GENERATE(0, 1, 2);
  Scenario scenario(network);
  scenario.findings[kCauses] = seen;
  scenario.interventions[17] = GENERATE(as<State>(), kNone, 1);
  const auto probability_under = [&](const std::vector<State>& forced) {
    return at_least(network, forced, seen) - at_least(network, forced, seen + 1);
  };

  std::vector<Real> expected;
  for (std::size_t v = 0; v < kCauses; ++v) {
    std::vector<State> forced = scenario.interventions;
    for (forced[v] = 0; forced[v] < 2; ++forced[v]) expected.push_back(probability_under(forced));
  }
  for (State state = 0; state < 3; ++state) expected.push_back(state == seen ? 1 : 0);

  for (const CompileOptions& options : option_variants()) {
    CAPTURE(seen, options.effort, options.sparse_layers);
    Evaluator evaluator(compile(network, options));
    CHECK(evaluator.circuit().statistics().dense.front().terms < 200 * kCauses);
    const Answers got = ask(evaluator, {&scenario, 1});
    require_close(got.probability[0], probability_under(scenario.interventions));
    require_close(got.sweep, expected);
  }
}

TEST_CASE("a network that needs more than the memory limit is refused") {
  Random random(1);
  SECTION("far beyond any machine, under the default limit") {
    const Network network = clique_network(random, 16, 20);
    CHECK(refusal([&] { (void)compile(network, {.effort = 0}); }) == Errc::kTooLarge);
  }
  SECTION("a limit that the caller sets") {
    const Network network = clique_network(random, 5, 20);
    CHECK(refusal([&] { (void)compile(network, {.max_memory_bytes = 1 << 19}); }) ==
          Errc::kTooLarge);
    CHECK(compile(network, {.max_memory_bytes = 1 << 29}).workspace_bytes() <= 1 << 29);
  }
}

TEST_CASE("a progress callback can stop the compiler") {
  Random random(1);
  const auto stop = [](std::string_view, double) { throw std::domain_error("stopped"); };
  CHECK_THROWS_AS(compile(clique_network(random, 5, 20), {.progress = stop}), std::domain_error);
}

TEST_CASE("a gate whose helpers' tables would be too large is refused by name") {
  Random random(1);
  std::vector<Variable> variables{random_variable(random, {}, 2, {})};
  variables.push_back(
      random_variable(random, variables, 500, {variable_at(0)}, Mechanism::kNoisyMax));
  CHECK(refusal([&] { (void)compile({"", variables}); }, "'v1' has 500 states") == Errc::kTooLarge);

  constexpr std::uint32_t kOperands = 12'000;
  variables[1] = {.name = "Vote",
                  .states = {"no", "yes"},
                  .parents = {variable_at(0)},
                  .mechanism = Mechanism::kLogic};
  variables[1].formula = Formula::at_least(kOperands / 2, std::vector(kOperands, Formula::is(0)));
  CHECK(refusal([&] { (void)compile({"", variables}); }, "'Vote' counts too high") ==
        Errc::kTooLarge);
}

TEST_CASE("a refusal to maximise says to ask for fewer variables") {
  Random random(1);
  const Network network = clique_network(random, 10, 4);
  Scope scope(network.size());
  for (std::size_t member = 0; member < 10; ++member) scope[member].maximised = true;
  const CompileOptions options{
      .scope = scope, .effort = 0, .max_memory_bytes = 2'000'000, .max_work = 0};
  CHECK(refusal([&] { (void)compile(network, options); }, "of fewer variables") == Errc::kTooLarge);
}

TEST_CASE("a circuit of sparse layers alone takes no other parameters") {
  Random random(1);
  const Circuit circuit =
      compile(clique_network(random, 2, 3), {.sparse_layers = SparseLayers::kAlone});
  CHECK(refusal([&] { (void)circuit.with_parameters(circuit.network()); }, "only sparse layers") ==
        Errc::kOutOfScope);
}

/// Variables of 2, 3, 3 and 2 states.
struct SmallCircuit {
  Random random{1};
  Network network = clique_network(random, 2, 3);
  Evaluator evaluator{compile(network)};
  Query query{network};
};

TEST_CASE_METHOD(SmallCircuit, "buffers of the wrong size are refused") {
  const std::size_t wrong = GENERATE(0, 9, 11);
  std::vector<double> doubles(wrong);
  std::vector<Wide> wides(wrong);
  std::vector<Wide> states(network.state_count());
  std::vector<Wide> parameters(network.parameter_count());
  std::array<Wide, 1> evidence;
  refusal([&] { evaluator.marginals(query, doubles); });
  refusal([&] { evaluator.joints(query, wides); });
  refusal([&] { evaluator.sweep(query, wides); });
  refusal([&] { evaluator.derivatives(query, wides, states); });
  refusal([&] { evaluator.derivatives(query, parameters, wides); });
  refusal([&] { evaluator.probability(query.batch(), wides); });
  refusal([&] { evaluator.marginals(query.batch(), evidence, doubles); });
  refusal([&] { evaluator.joints(query.batch(), evidence, wides); });
  refusal([&] { evaluator.sweep(query.batch(), wides, states); });
  refusal([&] { evaluator.sweep(query.batch(), evidence, doubles, Scale::kLog); });
}

TEST_CASE_METHOD(SmallCircuit, "an evaluator that was moved, or refused a part, answers whole") {
  query.observe("v3", "s0");
  const Real expected = to_real(evaluator.probability(query));
  refusal([&] { evaluator.sum_of_slices(Question::kDerivatives, query, {}); }, "derivatives whole");
  refusal([&] { evaluator.sum_of_slices(Question::kSweep, query, {0, 2}); }, "buffer");
  Evaluator moved(std::move(evaluator));
  evaluator = std::move(moved);
  CHECK(to_real(evaluator.probability(query)) == expected);
}

TEST_CASE_METHOD(SmallCircuit, "a malformed batch is refused") {
  const std::vector<State> none(4, kNone);
  const std::vector<State> past_the_end{kNone, 3, kNone, kNone};
  const std::vector<State> negative{kNone, -3, kNone, kNone};
  const std::vector<State> weighed{kLikelihood, kNone, kNone, kNone};
  const std::vector<double> bad_weights(network.state_count(), -1);
  std::array<Wide, 1> evidence;
  const auto require_refused = [&](const Batch& batch, const std::string& words = "") {
    refusal([&] { evaluator.probability(batch, evidence); }, words);
  };
  require_refused({1, past_the_end}, "'v1'");
  require_refused({1, negative}, "'v1'");
  require_refused({1, none, past_the_end}, "'v1'");
  require_refused({1, none, negative}, "'v1'");
  require_refused({1, std::span(none).first(3)});
  require_refused({1, none, std::span(none).first(3)});
  require_refused({1, weighed});
  require_refused({1, weighed, {}, bad_weights});
}

TEST_CASE_METHOD(SmallCircuit, "asking for a missing or repeated variable is refused") {
  std::vector<Wide> out(4);
  refusal([&] { evaluator.sweep(query, out, std::array{variable_at(0), variable_at(4)}); });
  refusal([&] { evaluator.sweep(query, out, std::array{variable_at(0), variable_at(0)}); });
}

TEST_CASE_METHOD(SmallCircuit, "a query that refuses a change keeps its findings") {
  const VariableId v1 = variable_at(1);
  query.observe_likelihood(v1, std::array{2.0, 0.0, 0.5}).intervene("v2", "s1");
  const Real before = to_real(evaluator.probability(query));
  refusal([&] { query.observe(v1, 3); });
  refusal([&] { query.observe(variable_at(4), 0); });
  refusal([&] { query.observe("v1", "s9"); }, "'s9'");
  refusal([&] { query.intervene("v9", "s0"); }, "'v9'");
  refusal([&] { query.intervene(v1, -3); });
  refusal([&] { query.observe_one_of(v1, std::array{1, 3}); });
  refusal([&] { query.observe_likelihood(v1, std::array{1.0, 1.0}); });
  refusal([&] { query.observe_likelihood(v1, std::array{1.0, 1.0, -1.0}); });
  refusal([&] { query.observe_likelihood(v1, std::array{1.0, 1.0, HUGE_VAL}); });
  CHECK(to_real(evaluator.probability(query)) == before);
  require_close(to_real(evaluator.probability(query.clear())), 1);
}

}  // namespace
}  // namespace fulldo::testing
