#include "fulldo/scalar_passes.hpp"

#include <vector>

#include "fulldo/make_network.hpp"
#include "tests/catch.hpp"
#include "tests/inference/answers.hpp"
#include "tests/inference/generators.hpp"

namespace fulldo::testing {
namespace {

constexpr std::size_t kAnySize = 1'000'000;

std::vector<Real> node_values(const ScalarPasses& passes, const Query& query) {
  const Network& network = query.network();
  std::vector<Real> values;
  for (std::uint32_t v = 0; v < network.size(); ++v) {
    for (State state = 0; state < std::ssize(network.variables()[v].states); ++state) {
      values.push_back(query.weight(VariableId{v}, state));
    }
  }
  for (const Variable& variable : network.variables()) {
    values.insert(values.end(), variable.parameters.begin(), variable.parameters.end());
  }
  for (const auto& [is_sum, operands] : passes.operations) {
    Real value = is_sum ? 0 : 1;
    for (const std::uint32_t operand : operands) {
      value = is_sum ? value + values.at(operand) : value * values.at(operand);
    }
    values.push_back(value);
  }
  return values;
}

TEST_CASE("the scalar passes give P(e) and its derivative in every leaf") {
  const int seed = GENERATE(range(0, 100));
  CAPTURE(seed);
  Random random(seed);
  const Network network = random_network(random);
  const Scenario seen = random_scenario(random, network, {.interventions = false});
  const ScalarPasses passes = scalar_passes(compile(network, {.effort = 0}), kAnySize).value();
  const std::vector<Real> values = node_values(passes, to_query(network, seen));

  const Oracle oracle(network);
  require_close(values[passes.root], oracle.probability(seen));
  std::vector<Real> expected = oracle.lambda_derivatives(seen);
  for (const Real theta : oracle.theta_derivatives(seen)) expected.push_back(theta);
  for (std::size_t leaf = 0; leaf < expected.size(); ++leaf) {
    require_close(values[passes.derivatives[leaf].value()], expected[leaf]);
  }
}

TEST_CASE("the scalar passes of a circuit follow its own plan") {
  const Network network = make_network(
      "", {{"a", {"x", "y"}, {}, {0.25, 0.75}}, {"b", {"x", "y"}, {"a"}, {0.5, 0.5, 1, 0}}});
  const VariableId a = network.id("a");
  const Scope scope = declare(network, {.observed = {a}, .targets = std::vector{a}});
  const ScalarPasses own = scalar_passes(compile(network, {.scope = scope}), kAnySize).value();
  const std::size_t lambda_of_b = network.state_offset(network.id("b"));
  REQUIRE(!own.derivatives[lambda_of_b]);
  REQUIRE(scalar_passes(network, kAnySize).value().derivatives[lambda_of_b]);
  require_close(node_values(own, Query(network).observe("a", "y"))[own.root], 0.75);
  const Circuit tapes = compile(network, {.scope = scope, .sparse_layers = SparseLayers::kAlone});
  REQUIRE(scalar_passes(tapes, kAnySize).value().derivatives[lambda_of_b]);
  REQUIRE(!scalar_passes(network, 5));
}

}  // namespace
}  // namespace fulldo::testing
