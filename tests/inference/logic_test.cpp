// Logic gates on every route, and the route of decision diagrams on every kind of network.

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <vector>

#include "fulldo/error.hpp"
#include "fulldo/gate.hpp"
#include "fulldo/needed_scope.hpp"
#include "tests/catch.hpp"
#include "tests/compiler/random_thresholds.hpp"
#include "tests/inference/answers.hpp"
#include "tests/inference/scopes.hpp"

namespace fulldo::testing {
namespace {

/// Leaves the joins no terms, so a circuit can only come from diagrams.
Circuit from_diagrams(const Network& network, Scope scope, compiler::Thresholds thresholds = {},
                      double effort = 0) {
  thresholds.logic.least_share = 0;
  thresholds.logic.most_open_gates = network.size();
  thresholds.standalone.max_terms = 0;
  return compiler::compile(
      network, {.scope = std::move(scope), .effort = effort, .sparse_layers = SparseLayers::kAlone},
      thresholds);
}

/// Asks for everything that the scope allows.
void require_right_within(const Circuit& circuit, const Oracle& oracle, Random& random) {
  const Network& network = circuit.network();
  const std::vector<Scenario> rows = scenarios_within(random, network, circuit.scope(), 3);
  const VariableList levers = variables_with(circuit.scope(), &VariableScope::lever);
  const VariableList targets = variables_with(circuit.scope(), &VariableScope::target);
  Evaluator evaluator(circuit);
  for (const Scenario& row : rows) {
    const Query query = to_query(network, row);
    require_close(to_real(evaluator.probability(query)), oracle.probability(row));
    if (!levers.empty()) {
      std::vector<Wide> swept(state_count(network, levers));
      evaluator.sweep(query, swept, levers);
      require_close(to_reals(swept), oracle.sweep(row, levers));
    }
    if (targets.empty()) continue;
    std::vector<Wide> joints(state_count(network, targets));
    evaluator.joints(query, joints, targets);
    require_close(to_reals(joints), oracle.joints(row, targets));
  }
}

/// As users ask of a tree: a finding on the top, and few others, so that most gates are rewritten.
Scope scope_of_a_tree(Random& random, const Network& network) {
  const double share = std::array{0.0, 0.1, 0.3}[random.below(3)];
  const bool sweeps_all = random.chance(0.3);
  Scope scope(network.size());
  for (std::size_t v = 0; v < scope.size(); ++v) {
    const bool is_event = network.variables()[v].parents.empty();
    scope[v] = {.finding = random.chance(share / 2) ? FindingUse::kOptional : FindingUse::kNever,
                .lever = sweeps_all || random.chance(is_event ? 0.8 : share),
                .target = random.chance(share),
                .swept_only = !random.chance(share)};
  }
  for (const VariableId top : leaves_of(network)) {
    if (network[top].parents.empty()) continue;
    scope[index(top)].finding = random.chance(0.5) ? FindingUse::kFixed : FindingUse::kOptional;
    scope[index(top)].fixed_state = random_state(random, network, index(top));
  }
  return scope;
}

bool has_arcs_within(const Network& network, const Scope& scope) {
  for (std::size_t v = 0; v < scope.size(); ++v) {
    const bool is_needed = scope[v].target || scope[v].finding != FindingUse::kNever;
    if (is_needed && !network.variables()[v].parents.empty()) return true;
  }
  return false;
}

TEST_CASE("diagrams match enumeration on any network, for any scope") {
  const int seed = GENERATE(range(0, 300));
  CAPTURE(seed);
  Random random(seed);
  const Oracle oracle(seed % 2 == 0 ? random_network(random, {.max_variables = 6, .max_states = 3})
                                    : random_fault_tree(random, 4, 4, true));
  const Network& network = oracle.network();
  const Scope scope =
      random.chance(0.1) ? Scope(network.size()) : random_scope(random, network, variable_at(0));
  if (!has_arcs_within(network, scope)) return;
  require_right_within(from_diagrams(network, scope, random_compiler_thresholds(random), seed % 3),
                       oracle, random);
}

TEST_CASE("rewriting, modules and orders change no answer about a fault tree") {
  const int seed = GENERATE(range(0, 150));
  CAPTURE(seed);
  Random random(seed);
  const bool is_large = seed % 10 == 0;
  const Oracle oracle(random_fault_tree(random, is_large ? 8 : 5, is_large ? 7 : 4, seed % 4 == 0),
                      is_large ? Oracle::Method::kElimination : Oracle::Method::kEnumeration);
  const Scope scope = scope_of_a_tree(random, oracle.network());
  if (!has_arcs_within(oracle.network(), scope)) return;
  require_right_within(from_diagrams(oracle.network(), scope, random_compiler_thresholds(random)),
                       oracle, random);
}

TEST_CASE("logic gates mean the same to dense layers, to joins, in a file and as full tables") {
  const int seed = GENERATE(range(0, 100));
  CAPTURE(seed);
  Random random(seed);
  const Oracle oracle(random_fault_tree(random, 3, 4, true));
  const Network& network = oracle.network();
  compiler::Thresholds no_diagrams;
  no_diagrams.logic.least_share = 2;
  const CompileOptions options{
      .effort = 0, .sparse_layers = seed % 2 == 0 ? SparseLayers::kNever : SparseLayers::kAlone};
  const Circuit saved = Circuit::copy_of(compiler::compile(network, options, no_diagrams).image());
  require_right_within(saved, oracle, random);

  std::vector<Variable> variables(network.variables().begin(), network.variables().end());
  for (std::size_t v = 0; v < variables.size(); ++v) {
    REQUIRE(saved.network().variables()[v].formula == variables[v].formula);
    variables[v].parameters = variables[v].mechanism == Mechanism::kLogic
                                  ? full_table(network, variable_at(v))
                                  : variables[v].parameters;
    if (variables[v].mechanism == Mechanism::kLogic) variables[v].mechanism = Mechanism::kTable;
  }
  require_close(Oracle(network.with_variables(variables)).joints(Scenario(network)),
                oracle.joints(Scenario(network)));
}

/// One gate over `count` events that each fail with probability `p`. The gate comes last.
Network one_gate(std::uint32_t count, double p, Formula gate) {
  std::vector<Variable> variables;
  Variable top{.name = "top", .states = {"ok", "failed"}, .mechanism = Mechanism::kLogic};
  for (std::uint32_t i = 0; i < count; ++i) {
    variables.push_back({fmt::format("e{}", i), {"ok", "failed"}, {}, {1 - p, p}});
    top.parents.push_back(VariableId{i});
    gate.operands.push_back(Formula::is(i));
  }
  top.formula = std::move(gate);
  variables.push_back(std::move(top));
  return {"gate", std::move(variables)};
}

/// P(top), P(top | do(e0 = ok)) and P(top | do(e0 = failed)).
std::array<Wide, 3> sweep_of_first(const Network& network) {
  Query query(network);
  query.observe("top", "failed");
  const std::array first = {VariableId{0}};
  Evaluator evaluator(
      from_diagrams(network, needed_scope(Question::kSweep, query.narrowest_scope(), first)));
  std::array<Wide, 3> found;
  found[0] = evaluator.sweep(query, std::span(found).subspan(1), first);
  return found;
}

TEST_CASE("wide gates keep the digits of tiny probabilities") {
  const auto any = sweep_of_first(one_gate(20'000, 1e-18, {Connective::kOr}));
  CHECK(std::abs(any[0].value() / 2e-14 - 1) < 1e-10);
  CHECK(std::abs(any[1].value() / 1.9999e-14 - 1) < 1e-10);
  CHECK(std::abs(any[2].value() - 1) < 1e-10);

  const auto all = sweep_of_first(one_gate(3000, 1e-3, {Connective::kAnd}));
  CHECK(std::abs(all[0].log() - 3000 * std::log(1e-3)) < 1e-9);
  CHECK(all[1].is_zero());
  CHECK(std::abs(all[2].log() - 2999 * std::log(1e-3)) < 1e-9);

  // Only the first term of the binomial tail counts, and it is far below a double.
  const auto half = sweep_of_first(one_gate(60, 1e-20, Formula::at_least(30, {})));
  const double log_sets = std::lgamma(61) - 2 * std::lgamma(31);
  CHECK(std::abs(half[0].log() - (log_sets + 30 * std::log(1e-20))) < 1e-9);
  CHECK(std::abs((half[1] / half[0]).value() - 0.5) < 1e-12);
}

/// The top fails if two events in any row or column of a square do, so no join is narrow.
Network square(std::uint32_t side) {
  std::vector<Variable> variables;
  variables.reserve(side * side + 1);
  for (std::uint32_t i = 0; i < side * side; ++i) {
    variables.push_back({fmt::format("e{}", i), {"ok", "failed"}, {}, {0.9, 0.1}});
  }
  Variable top{.name = "top", .states = {"ok", "failed"}, .mechanism = Mechanism::kLogic};
  for (std::uint32_t i = 0; i < side * side; ++i) top.parents.push_back(VariableId{i});
  for (std::uint32_t line = 0; line < 2 * side; ++line) {
    Formula& two = top.formula.operands.emplace_back(Formula::at_least(2, {}));
    for (std::uint32_t i = 0; i < side; ++i) {
      two.operands.push_back(Formula::is(line < side ? line * side + i : i * side + line - side));
    }
  }
  variables.push_back(std::move(top));
  return {"square", std::move(variables)};
}

TEST_CASE("a tree that is too wide for tables is answered by default, and can be stopped") {
  constexpr int kSide = 8;
  const Network network = square(kSide);
  Query query(network);
  query.observe("top", "ok");
  CompileOptions options{
      .scope = query.narrowest_scope(), .effort = 0, .max_memory_bytes = 1 << 29};
  const Circuit circuit = compile(network, options);
  CHECK(circuit.statistics().dense.empty());
  // The top is ok if the failed events are k rooks that do not attack each other.
  double expected = 0;
  double placings = 1;
  for (int k = 0; k <= kSide; placings *= (kSide - k) * (kSide - k) / (k + 1.0), ++k) {
    expected += placings * std::pow(0.1, k) * std::pow(0.9, kSide * kSide - k);
  }
  CHECK(std::abs(Evaluator(circuit).probability(query).value() / expected - 1) < 1e-12);

  options.progress = [](std::string_view stage, double) { throw std::string(stage); };
  CHECK_THROWS_WITH(compile(network, options), "building decision diagrams");
}

TEST_CASE("diagrams that pass the memory or the steps are given up") {
  const Network network = square(8);
  Query query(network);
  const Scope scope = query.observe("top", "ok").narrowest_scope();
  compiler::Thresholds thresholds;
  const int limit = GENERATE(range(0, 3));
  if (limit == 0) thresholds.logic.max_steps = 1000;
  if (limit == 1) thresholds.logic.max_levels = 63;
  if (limit == 2) {
    thresholds.logic.bytes_per_node = static_cast<double>(default_max_memory_bytes()) / 2000;
  }
  CHECK_THROWS_AS(from_diagrams(network, scope, thresholds), Error);
}

TEST_CASE("under any limit on the steps for gates, diagrams are right or are given up") {
  Random random(1);
  const Oracle oracle(random_fault_tree(random, 8, 7, false), Oracle::Method::kElimination);
  const Network& network = oracle.network();
  const bool sweeps = GENERATE(false, true);
  Scope scope(
      network.size(),
      {.finding = FindingUse::kNever, .lever = sweeps, .target = !sweeps, .swept_only = true});
  for (const VariableId top : leaves_of(network)) scope[index(top)].finding = FindingUse::kOptional;
  int refused = 0;
  int answered = 0;
  compiler::Thresholds thresholds;
  for (int steps = 8; steps < 50'000; steps += steps / 4) {
    thresholds.logic.max_steps_for_gates = steps;
    try {
      require_right_within(from_diagrams(network, scope, thresholds), oracle, random);
      ++answered;
    } catch (const Error& error) {
      REQUIRE(error.code() == Errc::kTooLarge);
      ++refused;
    }
  }
  CHECK((refused > 0 && answered > 0));
}

TEST_CASE("the nodes that one gate's answer leaves behind are dropped before the next") {
  const int seed = GENERATE(range(0, 8));
  CAPTURE(seed);
  Random random(seed);
  const Oracle oracle(random_fault_tree(random, 8, 12, false), Oracle::Method::kElimination);
  Scope scope(oracle.network().size(), {.finding = FindingUse::kNever, .swept_only = true});
  for (const VariableId top : leaves_of(oracle.network())) {
    scope[index(top)].finding = FindingUse::kOptional;
  }
  compiler::Thresholds thresholds;
  thresholds.logic.spare_nodes = 0;
  require_right_within(from_diagrams(oracle.network(), scope, thresholds), oracle, random);
}

TEST_CASE("a tree whose gates cannot all be forced is compiled for their sweep, if that suffices") {
  // The square's lines as gates of their own, whose joins do not fit in the memory.
  const Network whole = square(5);
  std::vector<Variable> variables(whole.variables().begin(), whole.variables().end() - 1);
  Variable top{.name = "top", .states = {"ok", "failed"}, .mechanism = Mechanism::kLogic};
  for (const Formula& line : whole.variables().back().formula.operands) {
    Variable gate = one_gate(5, 0.5, Formula::at_least(2, {})).variables().back();
    gate.name = fmt::format("line{}", top.parents.size());
    for (std::size_t i = 0; i < 5; ++i) gate.parents[i] = VariableId{line.operands[i].parent};
    top.formula.operands.push_back(Formula::is(static_cast<std::uint32_t>(top.parents.size())));
    top.parents.push_back(variable_at(variables.size()));
    variables.push_back(std::move(gate));
  }
  variables.push_back(std::move(top));
  const Network network("lines", std::move(variables));
  const VariableList line = {network.id("line0")};

  compiler::Thresholds thresholds;
  thresholds.standalone.max_terms = 0;
  thresholds.standalone.bytes_per_term = thresholds.logic.bytes_per_node = 0.01;
  thresholds.logic.most_open_gates = 1;
  thresholds.logic.last_steps = 1;
  CompileOptions options{
      .scope = declare(
          network, {.observed = {network.id("top")}, .levers = line, .targets = VariableList()}),
      .effort = 0,
      .max_memory_bytes = 30'000,
      .max_work = 0};
  CHECK_THROWS_AS(compiler::compile(network, options, thresholds), Error);
  options.sweep_suffices = true;
  Evaluator evaluator(compiler::compile(network, options, thresholds));
  Query query(network);
  std::array<Wide, 2> swept;
  const Wide evidence = evaluator.sweep(query.observe("top", "ok"), swept, line);
  CHECK(swept[0].value() > evidence.value());
  CHECK(swept[1].is_zero());
  CHECK_THROWS_AS(evaluator.probability(query.intervene(line[0], 0)), Error);
}

TEST_CASE("an unsound logic gate is refused by name") {
  const Network sound = one_gate(2, 0.5, {Connective::kOr});
  std::vector<Variable> variables(sound.variables().begin(), sound.variables().end());
  Variable& top = variables.back();
  const int fault = GENERATE(range(0, 6));
  if (fault == 0) top.states.emplace_back("third");
  if (fault == 1) top.parameters = {0.5, 0.5};
  if (fault == 2) top.formula.operands.pop_back();
  if (fault == 3) top.formula.operands.push_back(Formula::is(2));
  if (fault == 4) top.formula.operands.push_back(Formula::is(0, 2));
  if (fault == 5) top.formula.connective = Connective::kNot;
  try {
    static_cast<void>(sound.with_variables(variables));
    FAIL("it was accepted");
  } catch (const Error& error) {
    CHECK(std::string(error.what()).starts_with("the logic gate 'top'"));
  }
}

}  // namespace
}  // namespace fulldo::testing
