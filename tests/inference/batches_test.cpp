// The ways in which the rows of a batch share the dense layers.

#include <algorithm>
#include <cmath>
#include <vector>

#include "tests/catch.hpp"
#include "tests/inference/answers.hpp"
#include "tests/inference/hardware.hpp"
#include "tests/inference/routes.hpp"

namespace fulldo::testing {
namespace {

/// Under these, a block's rows share a program if they can: in lanes, or else one after another.
Thresholds sharing_a_program(bool in_lanes) {
  Thresholds thresholds;
  thresholds.projecting.variable = 1e9;
  thresholds.route.most_covered_share = 1;
  if (!in_lanes) thresholds.lanes.most_entries = 0;
  return thresholds;
}

/// Rows with different empty cells. In every other batch, they also force different variables.
std::vector<Scenario> unlike_rows(Random& random, const Network& network, int seed) {
  std::vector<Scenario> rows = incomplete_scenarios(random, network, 9 + random.below(14));
  for (Scenario& row : rows) {
    std::ranges::replace(row.interventions, kEveryState, kNone);
    const std::size_t variable = random.below(network.size());
    if (seed % 2 == 0) row.interventions[variable] = random_state(random, network, variable);
  }
  return rows;
}

TEST_CASE("rows with different empty cells and actions give the answers of variable elimination") {
  const bool in_lanes = GENERATE(false, true);
  const Thresholds thresholds = sharing_a_program(in_lanes);
  int shared = 0;
  for (int seed = 0; seed < 24; ++seed) {
    CAPTURE(in_lanes, seed);
    Random random(seed);
    NetworkShape shape = kMidSize;
    shape.tiny = seed % 3 == 0;
    const Oracle oracle(random_network(random, shape), Oracle::Method::kElimination);
    Evaluator evaluator(compile(oracle.network(), {.sparse_layers = SparseLayers::kNever}),
                        {.thresholds = &thresholds});
    const std::vector<Scenario> rows = unlike_rows(random, oracle.network(), seed);
    VariableList asked = random_variables(random, oracle.network());
    asked.resize(std::min<std::size_t>(asked.size(), 4));
    require_close(ask_in_batch(evaluator, rows, asked), ask(oracle, rows, asked));
    shared += static_cast<int>(
        (in_lanes ? evaluator.routes().dense_in_lanes : evaluator.routes().covered) > 0);
  }
  CHECK(shared >= 16);
}

TEST_CASE("the counts of a batch are those that its rows' derivatives give") {
  const bool in_lanes = GENERATE(false, true);
  const Thresholds thresholds = sharing_a_program(in_lanes);
  int shared = 0;
  for (int seed = 0; seed < 40; ++seed) {
    CAPTURE(in_lanes, seed);
    Random random(seed);
    NetworkShape shape = kMidSize;
    shape.tiny = seed % 3 == 0;
    const Network network = random_network(random, shape);
    Evaluator evaluator(compile(network, {.sparse_layers = SparseLayers::kNever}),
                        {.thresholds = &thresholds});
    const std::vector<Scenario> rows = unlike_rows(random, network, seed);

    std::vector<double> weights;
    std::vector<double> expected(network.parameter_count());
    std::vector<double> own;
    std::vector<Wide> theta(expected.size());
    std::vector<Wide> lambda(network.state_count());
    for (const Scenario& row : rows) {
      weights.push_back(static_cast<double>(random.below(4)));
      const Wide evidence =
          evaluator.derivatives(to_query(network, row), theta, lambda, Derivative::kPolynomial);
      std::size_t i = 0;
      for (const Variable& variable : network.variables()) {
        for (const double parameter : variable.parameters) {
          own.push_back(evidence.is_zero() ? 0 : (Wide{parameter} * theta[i] / evidence).value());
          expected[i++] += weights.back() * own.back();
        }
      }
    }
    std::vector<Wide> evidence(rows.size());
    std::vector<double> counts(expected.size());
    evaluator.add_expected_counts(BatchArrays(network, rows).view(), weights, evidence, counts);
    for (std::size_t i = 0; i < counts.size(); ++i) {
      REQUIRE(std::abs(counts[i] - expected[i]) <= 1e-12 * expected[i] + 1e-290);
    }
    std::vector<double> by_row(rows.size() * counts.size(), -1);
    evaluator.expected_counts(BatchArrays(network, rows).view(), evidence, by_row);
    for (std::size_t i = 0; i < by_row.size(); ++i) {
      REQUIRE(std::abs(by_row[i] - own[i]) <= 1e-12 * own[i] + 1e-290);
    }
    shared += static_cast<int>(
        (in_lanes ? evaluator.routes().dense_in_lanes : evaluator.routes().covered) > 0);
  }
  CHECK(shared >= 25);
}

TEST_CASE("a batch that is cut between blocks has the bits of the whole") {
  const int seed = GENERATE(range(0, 12));
  CAPTURE(seed);
  Random random(seed);
  const Network network = random_network(random, kMidSize);
  Evaluator evaluator(compile(network, option_variants()[seed % 6]));
  const std::size_t block = rows_in_block(evaluator.circuit());
  const std::vector<Scenario> rows = incomplete_scenarios(random, network, 2 * block + 5);
  const std::vector<Real> whole = ask_in_batch(evaluator, rows).joints;
  const std::vector<Real> rest = ask_in_batch(evaluator, std::span(rows).subspan(block)).joints;
  REQUIRE(std::ranges::equal(rest, std::span(whole).subspan(block * network.state_count())));
}

TEST_CASE("the routes of all the threads add up to the rows") {
  Random random(3);
  const Network network = random_network(random, {.min_variables = 8, .max_variables = 8});
  const std::size_t rows = 20'000;
  const std::vector<State> findings(rows * network.size(), kNone);
  std::vector<Wide> evidence(rows);
  with_threads(3, [&] {
    Evaluator evaluator(compile(network), {.threads = 0});
    evaluator.probability({rows, findings}, evidence);
    const RouteCounts all = evaluator.routes();
    CHECK(all.dense + all.covered + all.dense_in_lanes + all.tape + all.tape_in_lanes == rows);
  });
}

}  // namespace
}  // namespace fulldo::testing
