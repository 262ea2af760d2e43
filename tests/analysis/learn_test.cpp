#include "fulldo/learn.hpp"

#include <algorithm>

#include "fulldo/compile.hpp"
#include "tests/analysis/contexts.hpp"
#include "tests/inference/refusal.hpp"

namespace fulldo::testing {
namespace {

struct Data {
  std::vector<Scenario> rows;
  std::vector<double> weights;
};

/// Possible rows with missing cells, interventions and repeats.
Data random_data(Random& random, const Oracle& oracle) {
  Data data{{Scenario(oracle.network())}, {1}};
  for (const Scenario& row : random_scenarios(
           random, oracle.network(), 12, {.soft_findings = false, .full_interventions = false})) {
    while (oracle.probability(row) > 0 && random.chance(0.6)) {
      data.rows.push_back(row);
      data.weights.push_back(3 * random.unit());
    }
  }
  return data;
}

Cases merged(const Network& network, const Batch& batch, std::span<const double> weights = {}) {
  CaseMerger merger(network);
  merger.add(batch, weights);
  return merger.cases();
}

Real log_likelihood(const Oracle& oracle, const Data& data) {
  Real sum = 0;
  for (std::size_t row = 0; row < data.rows.size(); ++row)
    sum += data.weights[row] * std::log(oracle.probability(data.rows[row]));
  return sum;
}

TEST_CASE("expected counts match enumeration, with gates, weights and interventions") {
  const int seed = GENERATE(range(0, 150));
  CAPTURE(seed);
  Random random(seed);
  const Network network = random_network(random, {.max_variables = 5, .max_states = 3});
  const Oracle oracle(network);
  const Data data = random_data(random, oracle);
  std::vector<Real> expected(network.parameter_count());
  for (std::size_t row = 0; row < data.rows.size(); ++row) {
    const Real scale = data.weights[row] / oracle.probability(data.rows[row]);
    const std::vector<Real> slopes = oracle.theta_derivatives(data.rows[row]);
    std::size_t cell = 0;
    for (const Variable& variable : network.variables()) {
      for (const double parameter : variable.parameters) {
        expected[cell] += scale * parameter * slopes[cell];
        ++cell;
      }
    }
  }

  Evaluator evaluator(compile(network, {.effort = 0}), {.threads = seed % 2 == 0 ? 0U : 1U});
  const ExpectedCounts found = expected_counts(
      evaluator, merged(network, BatchArrays(network, data.rows).view(), data.weights));
  for (std::size_t cell = 0; cell < expected.size(); ++cell) {
    CAPTURE(cell);
    REQUIRE(std::abs(found.counts[cell] - expected[cell]) <= 1e-12 * expected[cell] + 1e-300);
  }
  REQUIRE(std::abs(found.log_likelihood - log_likelihood(oracle, data)) < 1e-9);
}

TEST_CASE("the log-likelihood never falls, and the last one is the learned network's") {
  const int seed = GENERATE(range(0, 100));
  CAPTURE(seed);
  Random random(seed);
  const Network network = random_network(random, {.max_variables = 5, .max_states = 3});
  const Data data = random_data(random, Oracle(network));
  const Learned learned =
      learn(compile(network, {.effort = 0}),
            merged(network, BatchArrays(network, data.rows).view(), data.weights),
            {.max_iterations = 8,
             .tolerance = 0,
             .start = seed % 2 == 0 ? Start::kGiven : Start::kRandom});
  const std::vector<double>& history = learned.log_likelihoods;
  REQUIRE(history.size() >= 2);
  for (std::size_t i = 1; i < history.size(); ++i) REQUIRE(history[i] >= history[i - 1] - 1e-10);
  REQUIRE(std::abs(history.back() - log_likelihood(Oracle(learned.network), data)) < 1e-9);
}

/// A cause and three effects, all with uniform tables.
Network uniform_star() {
  std::vector<Variable> star = {{"cause", {"a", "b"}, {}, {0.5, 0.5}}};
  for (const char* name : {"x", "y", "z"})
    star.push_back({name, {"a", "b"}, {variable_at(0)}, {0.5, 0.5, 0.5, 0.5}});
  return {"star", star};
}

TEST_CASE("complete cases give frequencies with the prior, and a forced cell teaches nothing") {
  const Network network = uniform_star();
  const std::vector<State> findings = {0, 0, 0, 0, 1, 1, 1, 1, kNone, 0, 0, 0};
  std::vector<State> interventions(12, kNone);
  interventions[8] = 1;
  const Cases cases = merged(network, {3, findings, interventions}, std::vector{5.0, 1.0, 3.0});
  const Learned learned = learn(compile(network), cases, {.prior = 1});
  CHECK(learned.converged);
  CHECK(learned.network[variable_at(0)].parameters[0] == Catch::Approx(6.0 / 8));
  CHECK(learned.network[variable_at(1)].parameters[2] == Catch::Approx(4.0 / 6));
}

TEST_CASE("a symmetric start is broken by the seed, so a hidden cause is found") {
  const std::uint64_t seed = GENERATE(range(0, 20));
  const Network network = uniform_star();
  const std::vector<State> findings = {kNone, 0, 0, 0, kNone, 1, 1, 1};
  const Cases cases = merged(network, {2, findings});
  CHECK(learn(compile(network), cases, {.seed = seed}).log_likelihoods.back() ==
        Catch::Approx(2 * std::log(0.5)));

  const auto table = [&](const Network& from, std::uint64_t with) {
    return starting_tables(from, cases, Start::kGiven, with)[variable_at(2)].parameters;
  };
  CHECK(table(network, seed) == table(network, seed));
  CHECK(table(network, seed) != table(network, seed + 1));
  CHECK(table(with_parameters(network, variable_at(1), {0.5, 0.5, 0.25, 0.75}), seed) ==
        network[variable_at(2)].parameters);
}

TEST_CASE("identical rows merge, and equal patterns come together") {
  const Network network = uniform_star();
  const std::vector<State> findings = {0, kNone, 0, 0,     0, 0, 0, 0, 1, kNone,
                                       0, 0,     0, kNone, 0, 0, 1, 1, 1, 1};
  const Cases cases = merged(network, {5, findings}, std::vector{1.0, 2.0, 4.0, 8.0, 0.0});
  CHECK(cases.weights == std::vector{9.0, 4.0, 2.0});
  CHECK(cases.origins == std::vector<std::size_t>{0, 2, 1});
  CHECK(cases.interventions.empty());
}

TEST_CASE("thousands of different rows come back whole, with what they all observe") {
  constexpr std::size_t kRows = 9000;
  constexpr std::size_t kBits = 14;
  std::vector<Variable> variables(kBits + 2, {.states = {"a", "b"}, .parameters = {0.5, 0.5}});
  for (std::size_t i = 0; i < variables.size(); ++i) variables[i].name = std::to_string(i);
  const Network network("coins", variables);
  std::vector<State> findings(kRows * network.size(), kNone);
  std::vector<State> forced = findings;
  for (std::size_t row = 0; row < kRows; ++row) {
    for (std::size_t bit = 0; bit < kBits; ++bit)
      findings[row * network.size() + bit] = static_cast<State>(row >> (kBits - 1 - bit) & 1U);
  }
  findings[findings.size() - 2] = 0;
  forced.back() = 1;

  CaseMerger merger(network);
  merger.add({kRows, findings, forced});
  merger.add({kRows, findings, forced});
  const Cases cases = merger.cases();
  CHECK(cases.findings == findings);
  CHECK(cases.interventions == forced);
  CHECK(cases.weights == std::vector(kRows, 2.0));
  for (std::uint32_t i = 0; i < network.size(); ++i) {
    CHECK(merger.is_always_observed(VariableId{i}) == (i < kBits));
    CHECK(merger.is_ever_forced(VariableId{i}) == (i == kBits + 1));
  }
}

TEST_CASE("bad cases are refused") {
  const Network network = with_parameters(uniform_star(), variable_at(0), {1, 0});
  const std::vector<State> findings = {0, 0, 0, 0, 1, 0, 0, 0};
  const Circuit circuit = compile(network);
  const Cases cases = merged(network, {2, findings});
  CHECK(refusal([&] { (void)learn(circuit, cases); }, "case 2") == Errc::kImpossibleEvidence);
  CHECK(learn(circuit, cases, {.start = Start::kRandom}).network[variable_at(0)].parameters[0] ==
        Catch::Approx(0.5));
  refusal([&] { (void)learn(circuit, {}); }, "no cases");
  refusal([&] { (void)learn(circuit, cases, {.prior = -1}); }, "the prior");
  refusal([&] { (void)merged(network, {2, findings}, std::vector{1.0, -1.0}); }, "row 1");
  refusal([&] { (void)merged(network, {1, std::vector<State>{0, 0, 2, 0}}); },
          "'y' has no state 2");
  refusal([&] { (void)fit_tables(network, std::vector{1.0}); }, "counts");
}

}  // namespace
}  // namespace fulldo::testing
