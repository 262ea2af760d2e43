// Dense layers that drop and merge states, and those that are summed in slices.

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numeric>
#include <vector>

#include "circuits/ir/contents.hpp"
#include "compiler/src/plan/states.hpp"
#include "tests/catch.hpp"
#include "tests/compiler/random_thresholds.hpp"
#include "tests/inference/answers.hpp"
#include "tests/inference/hardware.hpp"
#include "tests/inference/refusal.hpp"
#include "tests/inference/scopes.hpp"

namespace fulldo::testing {
namespace {

constexpr double kNeverSliced = 0x1p31;

Circuit compile_as_wide(const Network& network, double max_table, const Scope& scope = {}) {
  return compiler::compile(network, {.scope = scope, .effort = 0}, as_if_wide({}, max_table));
}

double slices_of(const Circuit& circuit) { return circuit.statistics().dense.back().slices; }

/// An allele that is passed down from A to B to C, and a test that sees whether C has the first.
Network inheritance() {
  const std::vector<std::string> alleles{"a", "b", "c", "d"};
  const std::vector<double> copy{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};
  return {"inheritance",
          {{"A", alleles, {}, {0.125, 0.25, 0.625, 0}},
           {"B", alleles, {VariableId{0}}, copy},
           {"C", alleles, {VariableId{1}}, copy},
           {"Test", {"yes", "no"}, {VariableId{2}}, {0.75, 0.25, 0.5, 0.5, 0.5, 0.5, 0, 1}}}};
}

TEST_CASE("a state goes only if no finding, marginal or intervention in the scope needs it") {
  const Network network = inheritance();
  const auto classes_of = [&](const char* name, const Declarations& declarations) {
    const ir::StateClasses classes =
        compiler::classes_of_states(ir::Factors(network), declare(network, declarations));
    const auto found = classes.of(index(network.id(name)));
    return std::vector(found.begin(), found.end());
  };
  using Classes = std::vector<std::uint32_t>;
  constexpr std::uint32_t kGone = ir::kDropped;
  const VariableId b = network.id("B");
  const VariableId test = network.id("Test");
  const VariableList none;

  CHECK(classes_of("A", {{test}, {}, none, none}) == Classes{0, 1, 1, kGone});
  CHECK(classes_of("C", {{test}, {}, none, none}) == Classes{0, 1, 1, kGone});
  // Forcing B brings back the allele that no founder has, unless the finding rules it out too.
  CHECK(classes_of("C", {{test}, {}, {{b}}, none}) == Classes{0, 1, 1, 2});
  CHECK(classes_of("A", {{test}, {}, {{b}}, none}) == Classes{0, 1, 1, kGone});
  CHECK(classes_of("B", {{}, {{test, 0}}, {{b}}, none}) == Classes{0, 1, 1, kGone});
  // B's marginal tells its own states apart, and so those of its parent.
  CHECK(classes_of("A", {{test}, {}, none, {{b}}}) == Classes{0, 1, 2, kGone});
  CHECK(classes_of("C", {{test}, {}, none, {{b}}}) == Classes{0, 1, 1, kGone});
}

/// How many circuits had each feature.
struct Reached {
  void add(const Circuit& circuit) {
    const ir::CircuitContents& contents = circuit.contents();
    if (!contents.reduction) return;
    const auto gone = std::ranges::count(contents.state_classes, ir::kDropped);
    const std::vector<std::uint32_t>& left = contents.reduction->factors.cardinality;
    dropped += static_cast<int>(gone > 0);
    merged += static_cast<int>(std::reduce(left.begin(), left.end(), gone) <
                               std::ssize(contents.state_classes));
    sliced_too += static_cast<int>(contents.has_slices());
  }

  int dropped = 0;
  int merged = 0;
  int sliced_too = 0;
};

// Unlike the mixed test, this sweeps the levers that are no targets, whose states may have merged.
TEST_CASE("classes of states and slices give the enumerated answers under any scope") {
  Reached reached;
  for (int seed = 0; seed < 300; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const Oracle oracle(random_network(random, {.min_variables = 3, .max_variables = 6}));
    const Network& network = oracle.network();
    const Scope scope = random_scope(random, network, variable_at(random.below(network.size())));
    const Circuit circuit = Circuit::copy_of(
        compile_as_wide(network, std::array{1.0, 3.0, kNeverSliced}[seed % 3], scope).image());
    reached.add(circuit);
    const VariableList levers = variables_with(scope, &VariableScope::lever);
    const VariableList targets = variables_with(scope, &VariableScope::target);
    Evaluator evaluator(circuit);
    for (const Scenario& row : scenarios_within(random, network, scope)) {
      const Query query = to_query(network, row);
      require_close(to_real(evaluator.probability(query)), oracle.probability(row));
      std::vector<Wide> out(state_count(network, levers));
      evaluator.sweep(query, out, levers);
      require_close(to_reals(out), oracle.sweep(row, levers));
      out.resize(state_count(network, targets));
      evaluator.joints(query, out, targets);
      require_close(to_reals(out), oracle.joints(row, targets));
    }
  }
  CHECK(reached.dropped > 75);
  CHECK(reached.merged > 20);
  CHECK(reached.sliced_too > 20);
}

TEST_CASE("slices give the enumerated derivatives and expected counts") {
  int sliced = 0;
  for (int seed = 0; seed < 100; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const Oracle oracle(random_network(random, {.min_variables = 3, .max_variables = 5}));
    const Network& network = oracle.network();
    const Circuit circuit = compile_as_wide(network, 1 + seed % 4);
    sliced += static_cast<int>(slices_of(circuit) > 1);
    Evaluator evaluator(circuit, {.threads = 2});
    const Scenario row = random_scenario(random, network, {.full_interventions = false});
    const Query query = to_query(network, row);
    std::vector<Wide> theta(network.parameter_count());
    std::vector<Wide> lambda(network.state_count());
    evaluator.derivatives(query, theta, lambda, Derivative::kPolynomial);
    const std::vector<Real> slopes = oracle.theta_derivatives(row);
    require_close(to_reals(theta), slopes);
    require_close(to_reals(lambda), oracle.lambda_derivatives(row));

    Wide evidence;
    std::vector<double> counts(network.parameter_count());
    evaluator.add_expected_counts(query.batch(), {}, {&evidence, 1}, counts);
    if (evidence.is_zero()) continue;
    std::size_t i = 0;
    for (const Variable& variable : network.variables()) {
      for (const double parameter : variable.parameters) {
        const auto expected = static_cast<double>(parameter * slopes[i] / oracle.probability(row));
        REQUIRE(std::abs(counts[i++] - expected) < 1e-12);
      }
    }
  }
  CHECK(sliced > 40);
}

/// P(world, e) for every assignment that the scenario allows.
std::map<std::vector<State>, Real> possible_worlds(const Oracle& oracle, const Scenario& row) {
  const Network& network = oracle.network();
  std::map<std::vector<State>, Real> worlds;
  Scenario world = row;
  std::ranges::fill(world.findings, 0);
  for (std::size_t v = 0; v < network.size();) {
    const bool agrees = std::ranges::equal(row.findings, world.findings, [](State seen, State is) {
      return seen == kNone || seen == is;
    });
    if (const Real weight = agrees ? oracle.probability(world) : 0; weight > 0) {
      worlds[world.findings] = weight;
    }
    for (v = 0; v < network.size(); ++v) {
      if (++world.findings[v] < std::ssize(network[variable_at(v)].states)) break;
      world.findings[v] = 0;
    }
  }
  return worlds;
}

constexpr ScenarioShape kPlainFindings{.soft_findings = false, .full_interventions = false};

TEST_CASE("the most probable assignment is found across slices and dropped states") {
  for (int seed = 0; seed < 100; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const Oracle oracle(random_network(random, {.max_variables = 5, .gates = false}));
    const Network& network = oracle.network();
    const Scenario row = random_scenario(random, network, kPlainFindings);
    const Query query = to_query(network, row);
    Scope scope = seed % 2 == 0 ? query.narrowest_scope() : Scope(network.size());
    for (VariableScope& variable : scope) variable.target = true;
    std::vector<State> found(network.size());
    const Wide probability =
        Evaluator(compile_as_wide(network, 1 + seed % 3, scope), {.threads = 2})
            .most_probable(query, found);
    auto worlds = possible_worlds(oracle, row);
    Real best = 0;
    for (const auto& [world, weight] : worlds) best = std::max(best, weight);
    require_close(to_real(probability), best);
    require_close(worlds[found], best);
  }
}

TEST_CASE("some variables are maximised and the rest summed across slices and merged states") {
  for (int seed = 0; seed < 150; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const Oracle oracle(random_network(random, {.min_variables = 3, .max_variables = 5}));
    const Network& network = oracle.network();
    const Scenario row = random_scenario(random, network, kPlainFindings);
    const Query query = to_query(network, row);
    const VariableList asked = random_variables(random, network);
    Scope scope = query.narrowest_scope();
    for (const VariableId id : asked) scope[index(id)].maximised = true;
    std::vector<State> found(asked.size());
    const Wide probability =
        Evaluator(compile_as_wide(network, 1 + seed % 5, scope)).most_probable(query, found, asked);

    std::map<std::vector<State>, Real> sums;
    Real best = 0;
    for (const auto& [world, weight] : possible_worlds(oracle, row)) {
      std::vector<State> part;
      for (const VariableId id : asked) part.push_back(world[index(id)]);
      best = std::max(best, sums[part] += weight);
    }
    require_close(to_real(probability), best);
    require_close(sums[found], best);
  }
}

TEST_CASE("samples from slices and merged states have the enumerated frequencies") {
  constexpr std::size_t kRows = 2000;
  for (int seed = 0; seed < 60; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const Oracle oracle(random_network(random, {.min_variables = 3, .max_variables = 4}));
    const Network& network = oracle.network();
    const Scenario row = random_scenario(random, network, kPlainFindings);
    const Query query = to_query(network, row);
    const Scope scope = seed % 3 == 0 ? Scope() : query.narrowest_scope();
    Evaluator evaluator(compile_as_wide(network, 1, scope), {.threads = 2});
    std::vector<State> samples(kRows * network.size());
    if (evaluator.sample(query, samples, 7).is_zero()) continue;

    std::map<std::vector<State>, double> counts;
    for (auto at = samples.begin(); at != samples.end(); at += std::ssize(row.findings)) {
      ++counts[{at, at + std::ssize(row.findings)}];
    }
    for (const auto& [world, weight] : possible_worlds(oracle, row)) {
      const auto expected = static_cast<double>(kRows * weight / oracle.probability(row));
      REQUIRE(std::abs(counts[world] - expected) < 5 * std::sqrt(expected) + 2);
      counts.erase(world);
    }
    REQUIRE(counts.empty());

    std::vector<State> last(network.size());
    evaluator.sample(query, last, 7, kRows - 1);
    REQUIRE(std::ranges::equal(last, std::span(samples).last(last.size())));
  }
}

/// Its dense layers need far more than this whole.
struct Clique {
  static constexpr std::uint64_t kMemory = 2U << 20U;

  [[nodiscard]] Circuit sliced(double max_work = kDefaultMaxWork) const {
    return compile(network, {.effort = 0,
                             .max_memory_bytes = kMemory,
                             .sparse_layers = SparseLayers::kNever,
                             .max_work = max_work});
  }

  Random random{1};
  Network network = clique_network(random, 10, 4);
  std::vector<Scenario> rows = same_pattern_scenarios(random, network, 2, leaves_of(network));
  Query query = to_query(network, rows[0]);
};

TEST_CASE_METHOD(Clique, "slices fit the memory, and have the same bits at any thread count") {
  const Circuit whole = compile(network, {.effort = 0, .sparse_layers = SparseLayers::kNever});
  const Circuit circuit = sliced();
  REQUIRE(whole.workspace_bytes() > 3 * kMemory);
  REQUIRE(circuit.workspace_bytes() <= kMemory);
  Evaluator reference(whole);
  Evaluator alone(circuit);
  const Answers answers = ask(alone, rows);
  require_close(answers, ask(reference, rows));
  // With room for one workspace, the threads share each slice.
  for (const std::uint64_t memory : {kMemory, 100 * kMemory}) {
    with_threads(3, [&] {
      REQUIRE(std::ranges::equal(sliced().image(), circuit.image()));
      Evaluator together(circuit, {.threads = 0, .max_memory_bytes = memory});
      require_identical(ask_in_batch(together, rows), answers);
    });
  }
}

TEST_CASE_METHOD(Clique, "the parts of a query's slices add up to its answer") {
  const bool has_slices = GENERATE(true, false);
  const Question question = GENERATE(Question::kMarginals, Question::kSweep);
  Evaluator evaluator(has_slices ? sliced() : compile(network, {.effort = 0}));
  constexpr std::uint32_t kParts = 7;
  Wide evidence;
  std::vector<Wide> sum(network.state_count());
  std::vector<Wide> out(sum.size());
  for (std::uint32_t part = 0; part < kParts; ++part) {
    evidence = evidence + evaluator.sum_of_slices(question, query, {part, kParts}, out);
    std::ranges::transform(sum, out, sum.begin(), std::plus());
  }
  const Wide whole =
      question == Question::kSweep ? evaluator.sweep(query, out) : evaluator.joints(query, out);
  require_close(to_real(evidence), to_real(whole));
  require_close(to_reals(sum), to_reals(out));
  refusal([&] { evaluator.sum_of_slices(question, query, {kParts, kParts}, out); }, "no part 7");
}

TEST_CASE_METHOD(Clique, "slices report their progress, and can be stopped") {
  struct Stop {};
  std::vector<double> reported;
  bool stops = true;
  Evaluator evaluator(sliced(), {.threads = 2,
                                 .check_stop =
                                     [&] {
                                       if (stops && !reported.empty()) throw Stop();
                                     },
                                 .slice_progress = [&](double done) { reported.push_back(done); }});
  // One query may be shorter than the time between two checks.
  const auto ask_often = [&] {
    for (int i = 0; i < 1000; ++i) (void)evaluator.probability(query);
  };
  REQUIRE_THROWS_AS(ask_often(), Stop);
  stops = false;
  reported.clear();
  REQUIRE(evaluator.probability(query).log() == Evaluator(sliced()).probability(query).log());
  CHECK(reported.size() > 1);
  CHECK(std::ranges::is_sorted(reported));
  CHECK(reported.back() == 1);
}

TEST_CASE_METHOD(Clique, "slices are refused only past the limit on work, with the estimate") {
  const double work = sliced().statistics().dense.back().terms;
  CHECK(slices_of(sliced(2 * work)) > 1);
  CHECK(refusal([&] { (void)sliced(1000); }, "multiply-adds, and the limit on work is 1000") ==
        Errc::kTooLarge);
  refusal([&] { (void)sliced(1000); }, "'max_work'");
  CHECK(refusal([&] { (void)sliced(0); }, "'max_memory'") == Errc::kTooLarge);
  CHECK(refusal([&] { (void)sliced(std::nan("")); }, "from 0 up") == Errc::kInvalidArgument);
}

TEST_CASE("tiny slices count the time that it takes to start them") {
  Random random(1);
  const Network network = clique_network(random, 6, 3);
  compiler::Thresholds thresholds;
  thresholds.slicing.max_table = 9;
  const auto compiled = [&](double max_work) {
    return compiler::compile(
        network, {.effort = 0, .sparse_layers = SparseLayers::kNever, .max_work = max_work},
        thresholds);
  };
  const double terms = compiled(kDefaultMaxWork).statistics().dense.back().terms;
  CHECK(refusal([&] { (void)compiled(3 * terms); }, "the limit on work") == Errc::kTooLarge);
}

TEST_CASE("a circuit that merged states refuses what it would get wrong") {
  const Network network = inheritance();
  Query query(network);
  query.observe_likelihood(network.id("Test"), std::array{0.5, 1.0});
  const Circuit circuit = compile_as_wide(network, kNeverSliced, query.narrowest_scope());
  REQUIRE(circuit.statistics().reduced_states == 8);
  CHECK_FALSE(circuit.takes_any_parameters());
  CHECK(refusal([&] { (void)circuit.with_parameters(network); }, "merges") == Errc::kOutOfScope);
  std::vector<Wide> theta(network.parameter_count());
  std::vector<Wide> lambda(network.state_count());
  CHECK(refusal([&] { Evaluator(circuit).derivatives(query, theta, lambda); }, "merged") ==
        Errc::kOutOfScope);
}

}  // namespace
}  // namespace fulldo::testing
