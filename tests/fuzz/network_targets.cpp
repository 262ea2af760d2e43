// Files of networks, influence diagrams, fault trees and graphs. An input's length chooses the
// options, so that every input is a plain file.

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <utility>
#include <vector>

#include "fulldo/adjustment.hpp"
#include "fulldo/compile.hpp"
#include "fulldo/evaluator.hpp"
#include "fulldo/gate.hpp"
#include "fulldo/identification.hpp"
#include "fulldo/needed_scope.hpp"
#include "fulldo/strategy.hpp"
#include "tests/fuzz/claims.hpp"
#include "tests/fuzz/inputs.hpp"
#include "tests/fuzz/targets.hpp"

namespace fulldo::testing {
namespace {

constexpr std::size_t kMostParametersUsed = 2000;
constexpr std::size_t kMostParentsUsed = 5;
constexpr double kMostWorlds = 1 << 14;
constexpr double kMostWorldsSolved = 1 << 8;
constexpr double kRounding = 1e-9;

double world_count(const Network& network) {
  double count = 1;
  for (const Variable& variable : network.variables()) {
    count *= static_cast<double>(variable.states.size());
  }
  return count;
}

std::size_t row_in(const Network& network, std::span<const VariableId> parents,
                   std::span<const std::size_t> world) {
  std::size_t row = 0;
  for (const VariableId id : parents) row = row * network[id].states.size() + world[index(id)];
  return row;
}

/// The mean of `worth(world)`, by enumeration.
template <class Worth>
double mean_over_worlds(const Network& network, const Worth& worth) {
  std::vector<std::vector<double>> tables;
  for (const VariableId id : network.topological_order()) tables.push_back(full_table(network, id));
  std::vector<std::size_t> world(network.size());
  const auto mean_from = [&](const auto& self, std::size_t depth) -> double {
    if (depth == network.size()) return worth(world);
    const VariableId id = network.topological_order()[depth];
    const std::size_t width = network[id].states.size();
    const double* const row = &tables[depth][width * row_in(network, network[id].parents, world)];
    double mean = 0;
    for (std::size_t state = 0; state < width; ++state) {
      world[index(id)] = state;
      if (row[state] > 0) mean += row[state] * self(self, depth + 1);
    }
    return mean;
  };
  return mean_from(mean_from, 0);
}

/// With `is_narrow`, the circuit is for the one query, which sends a fault tree through diagrams.
void check_probability(const Network& network, bool is_narrow) {
  const VariableId last = network.topological_order().back();
  Query query(network);
  query.observe(last, 0);
  CompileOptions options{
      .effort = 0, .max_memory_bytes = kMostWorkspaceUsed, .max_work = kMostWork};
  if (is_narrow) options.scope = needed_scope(Question::kSweep, query.narrowest_scope(), {});
  std::optional<Circuit> circuit;
  if (!is_accepted([&] { circuit = compile(network, options); })) return;
  const double found = Evaluator(*circuit).probability(query).value();
  expect(found >= 0 && found <= 1 + kRounding, "P(e) is a probability");
  if (world_count(network) > kMostWorlds) return;
  const auto is_seen = [&](const auto& world) { return world[index(last)] == 0 ? 1.0 : 0.0; };
  expect(std::abs(found - mean_over_worlds(network, is_seen)) <= kRounding,
         "P(e) agrees with enumeration");
}

/// Formats rename variables and reorder them, but keep the order within each table.
double digest_of_tables(const Network& network) {
  double digest = 0;
  for (const VariableId id : network.topological_order()) {
    if (network.diagram().is_decision(id)) continue;
    double place = 0;
    for (const double entry : full_table(network, id)) digest += std::sqrt(++place) * entry;
  }
  return digest;
}

std::size_t number_count(const Network& network) {
  std::size_t count = 0;
  for (const Variable& variable : network.variables()) {
    count += variable.details.edges.size() + variable.details.levels.size();
  }
  return count;
}

std::optional<Network> checked_copy(const Network& network, NetworkFormat format) {
  const WriteOptions renaming{.note = [](const std::string&) {}};
  std::string text;
  if (!is_accepted([&] { text = print_network(network, format, renaming); })) return std::nullopt;
  Network copy = parse_network(text, format, "copy", {.uai_order = UaiOrder::kStandard});
  expect(copy.state_count() == network.state_count(), "states read back");
  const double digest = digest_of_tables(network);
  expect(std::abs(digest_of_tables(copy) - digest) <= kRounding * digest, "tables read back");
  expect(format == NetworkFormat::kUai || number_count(copy) == number_count(network),
         "intervals and levels read back");
  return copy;
}

/// No total utility is further from 0.
double utility_range(const Diagram& diagram) {
  double range = 0;
  for (const UtilityNode& utility : diagram.utilities) {
    const auto [low, high] = std::ranges::minmax(utility.values);
    range += std::abs(utility.weight) * std::max(-low, high);
  }
  return range;
}

void check_strategy(const Network& diagram) {
  const double tolerance = kRounding * (1 + utility_range(diagram.diagram()));
  const StrategyOptions options{.effort = 0.01, .max_memory_bytes = kMostWorkspaceUsed};
  Strategy best;
  if (!is_accepted([&] { best = best_strategy(diagram, options); })) return;
  const auto total_utility = [&](const auto& world) {
    double total = 0;
    for (const UtilityNode& utility : diagram.diagram().utilities) {
      total += utility.weight * utility.values[row_in(diagram, utility.parents, world)];
    }
    return total;
  };
  expect(
      std::abs(best.value - mean_over_worlds(following(diagram, best), total_utility)) <= tolerance,
      "a strategy's value agrees with enumeration");
  using enum NetworkFormat;
  for (const NetworkFormat format : {kXdsl, kNet, kXmlBif}) {
    const std::optional<Network> copy = checked_copy(diagram, format);
    Strategy other;
    if (!copy || !is_accepted([&] { other = best_strategy(*copy, options); })) continue;
    expect(best.value <= other.bound + tolerance && other.value <= best.bound + tolerance,
           "a diagram that is written and read back has the same value");
  }
}

bool is_small(const Network& network) {
  const auto has_few_parents = [](const Variable& variable) {
    return variable.parents.size() <= kMostParentsUsed && variable.states.size() < 20;
  };
  return network.parameter_count() <= kMostParametersUsed &&
         std::ranges::all_of(network.variables(), has_few_parents);
}

}  // namespace

void check_network(const Network& network, std::size_t choice) {
  if (!is_small(network)) return;
  using enum NetworkFormat;
  checked_copy(network, std::array{kBif, kXmlBif, kXdsl, kNet, kUai}[choice % 5]);
  if (!needs_solving(network)) {
    check_probability(network, choice % 2 == 0);
  } else if (world_count(network) <= kMostWorldsSolved) {
    check_strategy(network);
  }
}

bool fuzz_network(std::string_view bytes, NetworkFormat format) {
  const std::size_t length = bytes.size();
  ReadOptions options{.normalize = length % 3 == 0, .note = [](const std::string&) {}};
  if (length % 7 != 0) options.format = format;
  // A form feed starts the model's second file.
  const MemoryFile file(format == NetworkFormat::kOpenPsa ? take_until('\f', bytes)
                                                          : std::exchange(bytes, {}));
  const MemoryFile second_file(bytes);
  if (!bytes.empty()) options.with_files = {second_file.path()};
  if (format == NetworkFormat::kOpenPsa && length % 3 == 1) options.mission_time = length - 1;

  std::optional<Network> network;
  if (!is_accepted([&] { network = read_network(file.path(), options); })) return false;
  check_network(*network, length);
  return true;
}

bool fuzz_graph(std::string_view bytes) {
  const MemoryFile file(bytes);
  std::optional<Network> graph;
  if (!is_accepted([&] { graph = read_network(file.path(), {.tables_optional = true}); })) {
    return false;
  }
  if (graph->size() < 2 || graph->size() > kMostParametersUsed) return true;
  const VariableId middle = graph->topological_order()[(graph->size() - 1) / 2];
  const VariableId last = graph->topological_order().back();
  const bool is_identifiable = Identification(*graph).is_identifiable({{{middle, 0}}, {last}});
  const std::optional<std::vector<VariableId>> set = minimal_adjustment(*graph, middle, last);
  if (!set) return true;
  expect(is_identifiable, "a back door identifies");
  expect(check_adjustment(*graph, middle, last, *set).is_valid(), "an adjustment set is valid");
  expect(set->empty() ||
             !check_adjustment(*graph, middle, last, std::span(*set).subspan(1)).is_valid(),
         "an adjustment set is minimal");
  return true;
}

}  // namespace fulldo::testing
