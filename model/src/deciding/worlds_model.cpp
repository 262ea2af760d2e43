#include "model/src/deciding/worlds_model.hpp"

#include <fmt/format.h>

#include <utility>

#include "circuits/ir/contents.hpp"
#include "fulldo/policy.hpp"

namespace fulldo::deciding {
namespace {

/// The table that joins a gate to its copy has at least four times the entries of its full table,
/// and is held about four times over.
constexpr double kBytesForAnEntryOfAGate = 16 * sizeof(double);

Network with_open_gates_expanded(const CompiledModel& model, const Worlds& worlds) {
  const Network& network = model.network();
  std::vector<VariableId> gates = divergence(network, worlds).open;
  std::erase_if(gates, [&](VariableId id) { return network[id].mechanism == Mechanism::kTable; });
  for (const VariableId id : gates) {
    auto entries = static_cast<double>(network[id].states.size());
    for (const VariableId parent : network[id].parents) {
      entries *= static_cast<double>(network[parent].states.size());
    }
    if (kBytesForAnEntryOfAGate * entries > static_cast<double>(model.max_memory_bytes())) {
      throw Error(Errc::kTooLarge,
                  fmt::format("there is no room for the {:.3g} entries of the full table of the "
                              "gate '{}'",
                              entries, network[id].name));
    }
  }
  return gates.empty() ? network : with_full_tables({network}, gates).network;
}

/// It starts with a negative number, as no goal's does.
std::vector<double> recipe_of(const Worlds& worlds, std::optional<Assumption> assumption) {
  const auto& [observed, levers, asked, supposed, forced_today, kept] = worlds;
  std::vector<double> recipe = {-1, assumption ? static_cast<double>(*assumption) : -1};
  for (const std::vector<VariableId>* list : {&observed, &levers, &asked, &forced_today, &kept}) {
    recipe.push_back(static_cast<double>(list->size()));
    for (const VariableId id : *list) recipe.push_back(index(id));
  }
  for (const auto& [id, state] : supposed) {
    recipe.push_back(index(id));
    recipe.push_back(state);
  }
  return recipe;
}

}  // namespace

std::vector<VariableId> WorldsModel::copies_of(std::span<const VariableId> variables) const {
  std::vector<VariableId> copies;
  for (const VariableId id : variables) copies.push_back(after[index(id)]);
  return copies;
}

WorldsModel worlds_model(const CompiledModel& model, const Worlds& worlds,
                         std::optional<Assumption> assumption) {
  auto [both, after] = model.derived(recipe_of(worlds, assumption), [&] {
    const Network today = assumption == Assumption::kMonotone
                              ? with_open_gates_expanded(model, worlds)
                              : model.network();
    TwoWorlds made = two_worlds(today, worlds, assumption, model.max_memory_bytes());
    return std::pair(std::move(made.network), std::move(made.after));
  });
  return {std::move(both), std::move(after)};
}

double terms_of(const Circuit& circuit) {
  const ir::CircuitContents& contents = circuit.contents();
  if (!contents.shapes.empty()) return contents.shapes.back().terms;
  return static_cast<double>(contents.tapes.back().term_count());
}

}  // namespace fulldo::deciding
