#include "model/src/deciding/determinacy.hpp"

#include <algorithm>
#include <ranges>

namespace fulldo::deciding {

Suppositions suppositions_of(std::span<const Action> plan) {
  Suppositions had;
  for (const Action& action : plan) had.emplace_back(action.lever, action.state);
  return had;
}

Determinacy::Determinacy(const Query& facts, Asked goal_variables, std::span<const Action> offered)
    : facts_(facts), goal_variables_(goal_variables), opens_(facts.network().size()) {
  const Network& network = facts.network();
  Worlds worlds = worlds_of(facts, {}, goal_variables);
  for (const Action& action : offered) worlds.levers.push_back(action.lever);
  std::vector<bool> is_open(network.size());
  for (const VariableId id : divergence(network, worlds).open) is_open[index(id)] = true;
  for (const VariableId id : std::views::reverse(network.topological_order())) {
    if (facts.intervention(id) != kNone || !(is_open[index(id)] || opens_[index(id)])) continue;
    for (const VariableId parent : network[id].parents) opens_[index(parent)] = true;
  }
}

bool Determinacy::is_determined(std::span<const Action> plan) const {
  const auto opens = [&](const Action& action) {
    return opens_[index(action.lever)] && facts_.intervention(action.lever) != action.state &&
           facts_.finding(action.lever) != action.state;
  };
  if (std::ranges::none_of(plan, opens)) return true;
  if (plan.size() == 1) return false;
  // One action may cut the paths that another would open.
  const Worlds worlds = worlds_of(facts_, suppositions_of(plan), goal_variables_);
  return divergence(facts_.network(), worlds).open.empty();
}

}  // namespace fulldo::deciding
