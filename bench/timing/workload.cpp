#include "bench/timing/workload.hpp"

#include <algorithm>
#include <iterator>
#include <random>

#include "runtime/src/answers/forward_sampling.hpp"

namespace fulldo::bench {
namespace {

using Engine = std::mt19937_64;

/// The variables that a pattern chooses from, in file order.
std::vector<VariableId> candidates(const Network& network, Pattern pattern) {
  std::vector<bool> has_child(network.size());
  for (const Variable& variable : network.variables()) {
    for (const VariableId parent : variable.parents) has_child[index(parent)] = true;
  }
  std::vector<VariableId> ids;
  for (std::uint32_t v = 0; v < network.size(); ++v) {
    if (pattern == Pattern::kFifth || pattern == Pattern::kTable || !has_child[v])
      ids.push_back(VariableId{v});
  }
  return ids;
}

}  // namespace

std::vector<Findings> sample_findings(const Network& network, Pattern pattern, std::size_t count) {
  Engine engine(static_cast<std::uint64_t>(pattern));
  Random random(engine());
  std::vector<VariableId> ids = candidates(network, pattern);
  if (pattern == Pattern::kLeaf) std::ranges::shuffle(ids, engine);

  std::vector<Findings> queries(count);
  std::vector<State> world(network.size());
  std::vector<VariableId> observed = ids;
  for (std::size_t i = 0; i < count; ++i) {
    if (pattern == Pattern::kLeaf) observed = {ids[i % ids.size()]};
    if (pattern == Pattern::kFifth || pattern == Pattern::kGaps) {
      const auto fifth = (std::ssize(ids) + 2) / 5;
      observed.clear();
      std::ranges::sample(ids, std::back_inserter(observed),
                          pattern == Pattern::kFifth ? fifth : std::ssize(ids) - fifth, engine);
    }
    if (pattern == Pattern::kTable) {
      observed = ids;
      std::erase_if(observed, [&](VariableId) { return random.uniform() < 0.3; });
    }
    std::ranges::fill(world, kNone);
    runtime::sample_forward(network, random, world);
    queries[i].reserve(observed.size());
    for (const VariableId id : observed) queries[i].emplace_back(id, world[index(id)]);
  }
  return queries;
}

std::vector<std::pair<VariableId, State>> shuffled_states(const Network& network) {
  std::vector<std::pair<VariableId, State>> states;
  std::vector order(network.topological_order().begin(), network.topological_order().end());
  std::ranges::shuffle(order, Engine());
  for (const VariableId id : order) {
    for (State s = 0; s < std::ssize(network[id].states); ++s) states.emplace_back(id, s);
  }
  return states;
}

}  // namespace fulldo::bench
