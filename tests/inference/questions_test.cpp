#include <algorithm>
#include <cstdint>
#include <functional>
#include <set>
#include <vector>

#include "circuits/ir/contents.hpp"
#include "tests/catch.hpp"
#include "tests/inference/answers.hpp"
#include "tests/inference/generators.hpp"
#include "tests/inference/hardware.hpp"
#include "tests/inference/routes.hpp"

namespace fulldo::testing {
namespace {

using Method = Oracle::Method;

void require_under_any_options(const Oracle& oracle, const std::vector<Scenario>& rows,
                               const VariableList& asked = {}) {
  const Answers expected = ask(oracle, rows, asked);
  for (const CompileOptions& options : option_variants()) {
    CAPTURE(options.effort, options.sparse_layers);
    Evaluator evaluator(compile(oracle.network(), options));
    require_answers(evaluator, rows, expected, asked);
  }
}

/// Runs `check` with dense layers and with sparse ones, on each SIMD target of the host.
/// Returns whether each target ran a tape for one row, and in lanes.
bool on_every_target(const Network& network, const std::function<void(Evaluator&)>& check) {
  const Thresholds thresholds = preferring_tapes();
  bool has_run_tapes = true;
  for (const SparseLayers layers : {SparseLayers::kNever, SparseLayers::kAlways}) {
    const Circuit circuit = compile(network, {.sparse_layers = layers});
    for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
      CAPTURE(layers, hwy::TargetName(target));
      const OnlyTarget only(target);
      Evaluator evaluator(circuit, {.thresholds = &thresholds});
      check(evaluator);
      if (layers == SparseLayers::kNever) continue;
      has_run_tapes &= evaluator.routes().tape > 0 && evaluator.routes().tape_in_lanes > 0;
    }
  }
  return has_run_tapes;
}

TEST_CASE("tapes with long sums, long products and bundles give the oracle's answers") {
  std::set<ir::Opcode> opcodes;
  for (int seed = 0; seed < 12; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const Network network = random_network(
        random, {.min_variables = 9, .max_variables = 12, .max_parents = 2, .wide_states = 35});
    const std::vector<Scenario> rows =
        same_pattern_scenarios(random, network, 19, leaves_of(network));
    const Answers expected = ask(Oracle(network, Method::kElimination), rows);
    const Circuit circuit = compile(network, {.sparse_layers = SparseLayers::kAlways});
    const bool has_run_tapes = on_every_target(
        network, [&](Evaluator& evaluator) { require_answers(evaluator, rows, expected); });
    for (const ir::Tape& tape : circuit.contents().tapes) {
      for (const ir::SparseLayer& layer : tape.layers) {
        if (has_run_tapes) opcodes.insert(layer.opcode);
      }
    }
  }
  REQUIRE(opcodes.size() == static_cast<std::size_t>(ir::Opcode::kBundleOf4) + 1);
}

TEST_CASE("hard findings give the answers of enumeration") {
  const int seed = GENERATE(range(0, 200));
  CAPTURE(seed);
  Random random(seed);
  const Network network = random_network(random);
  require_under_any_options(
      Oracle(network),
      random_scenarios(random, network, 4, {.soft_findings = false, .interventions = false}));
}

TEST_CASE("any findings and interventions give the answers of enumeration on the cut graph") {
  const int seed = GENERATE(range(1000, 1400));
  CAPTURE(seed);
  Random random(seed);
  const Network network = random_network(random);
  require_under_any_options(Oracle(network), random_scenarios(random, network, 5));
}

TEST_CASE("asked variables are answered in the order given") {
  const int seed = GENERATE(range(2000, 2200));
  CAPTURE(seed);
  Random random(seed);
  const Network network = random_network(random);
  const std::vector<Scenario> rows = random_scenarios(random, network, 5);
  require_under_any_options(Oracle(network), rows, random_variables(random, network));
}

TEST_CASE("a variable may have both a finding and an intervention") {
  const int seed = GENERATE(range(3000, 3060));
  CAPTURE(seed);
  Random random(seed);
  const Network network = random_network(random);
  const std::size_t v = random.below(network.size());
  const auto states = static_cast<State>(network.variables()[v].states.size());

  std::vector<Scenario> rows;
  Scenario row = random_scenario(random, network);
  row.findings[v] = random_state(random, network, v);
  for (row.interventions[v] = kEveryState; row.interventions[v] < states; ++row.interventions[v]) {
    rows.push_back(row);
  }
  require_under_any_options(Oracle(network), rows);
}

TEST_CASE("mid-size networks give the answers of variable elimination") {
  const int seed = GENERATE(range(4000, 4060));
  CAPTURE(seed);
  Random random(seed);
  const Network network = random_network(random, kMidSize);
  std::vector<Scenario> rows = random_scenarios(random, network, 3);
  rows.push_back(same_pattern_scenarios(random, network, 1, leaves_of(network)).front());
  const VariableList asked = seed % 3 == 0 ? random_variables(random, network) : VariableList();
  require_under_any_options(Oracle(network, Method::kElimination), rows, asked);
}

TEST_CASE("every SIMD target is right for every number of states up to 40") {
  const std::size_t states = GENERATE(range(1, 41));
  const std::size_t seed = 100 * states + GENERATE(range(0, 3));
  CAPTURE(states, seed);
  Random random(seed);
  const Network network = random_network(random, {.min_variables = 4,
                                                  .max_variables = 5,
                                                  .max_parents = 2,
                                                  .wide_states = states,
                                                  .gates = states < 12});
  std::vector<Scenario> rows = random_scenarios(random, network, 2);
  rows.push_back(same_pattern_scenarios(random, network, 1, leaves_of(network)).front());
  const Answers expected = ask(Oracle(network, Method::kElimination), rows);

  on_every_target(network,
                  [&](Evaluator& evaluator) { require_answers(evaluator, rows, expected); });
}

TEST_CASE("every SIMD target is right for layers with many axes of uneven sizes") {
  const int seed = GENERATE(range(6000, 6024));
  CAPTURE(seed);
  Random random(seed);
  const Network network = random_network(
      random,
      seed % 2 == 0
          ? NetworkShape{.min_variables = 8, .max_variables = 12, .max_states = 12, .window = 4}
          : NetworkShape{.min_variables = 30,
                         .max_variables = 40,
                         .max_parents = 5,
                         .max_states = 3,
                         .window = 10});
  std::vector<Scenario> rows = random_scenarios(random, network, 1);
  rows.push_back(same_pattern_scenarios(random, network, 1, leaves_of(network)).front());
  const Answers expected = ask(Oracle(network, Method::kElimination), rows);
  on_every_target(network,
                  [&](Evaluator& evaluator) { require_close(ask(evaluator, rows), expected); });
}

TEST_CASE("every SIMD target is right for batches around every number of lanes") {
  const std::size_t count = GENERATE(0, 1, 2, 3, 5, 7, 8, 9, 31, 32, 33, 100);
  const std::size_t seed = 100 * count + GENERATE(range(0, 12));
  CAPTURE(count, seed);
  Random random(seed);
  const Network network = random_network(random, {.min_variables = 4});
  const std::vector<Scenario> rows =
      seed % 3 == 0
          ? same_pattern_scenarios(random, network, count, random_variables(random, network))
          : random_scenarios(random, network, count, {.interventions = seed % 3 == 1});
  const VariableList asked = seed % 2 == 0 ? random_variables(random, network) : VariableList();
  const Answers expected = ask(Oracle(network, Method::kElimination), rows, asked);

  on_every_target(network, [&](Evaluator& evaluator) {
    require_close(ask_in_batch(evaluator, rows, asked), expected);
  });
}

TEST_CASE("a variable reaches the evidence along the arcs that interventions leave") {
  const int seed = GENERATE(range(5000, 5100));
  CAPTURE(seed);
  Random random(seed);
  const Network network = random_network(random, kMidSize);
  const Oracle oracle(network);
  Evaluator evaluator(compile(network, {.effort = 0}));
  for (const Scenario& row : random_scenarios(random, network, 5)) {
    const std::span<const std::uint8_t> got = evaluator.reaches_evidence(to_query(network, row));
    REQUIRE(std::vector(got.begin(), got.end()) == oracle.reaches_evidence(row));
  }
}

}  // namespace
}  // namespace fulldo::testing
