// A plan that leads to no finding is an ordinary intervention. Any other has a value that is a sum,
// over today's world, of products of the copied variables' tables. The cases determine it if they
// determine those tables, and the joint distribution today of all that the copies read.

#include "model/src/deciding/plan_identifier.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "fulldo/counterfactual.hpp"
#include "model/src/deciding/determinacy.hpp"

namespace fulldo::deciding {

PlanIdentifier::PlanIdentifier(const CompiledModel& model, std::vector<VariableId> goal_variables)
    : goal_variables_(std::move(goal_variables)),
      facts_(model.network()),
      in_one_world_(model, goal_variables_),
      of_today_(in_one_world_) {}

bool PlanIdentifier::is_identified(const Batch& cases, std::size_t row,
                                   std::span<const Action> plan) {
  if (!has_doubt()) return true;
  const Network& network = facts_.network();
  Worlds worlds = worlds_of(facts_.assign(cases, row), suppositions_of(plan), goal_variables_);
  const Divergence parting = divergence(network, worlds);
  Suppositions& supposed = worlds.supposed;
  std::erase_if(supposed, [&](const auto& had) { return !parting.is_copied[index(had.first)]; });
  const auto is_witnessed = [&](const auto& had) { return parting.is_witnessed[index(had.first)]; };
  if (std::ranges::none_of(supposed, is_witnessed)) {
    in_one_world_.set_context(cases, row);
    return in_one_world_.is_identified(supposed);
  }

  std::set<VariableId> read(goal_variables_.begin(), goal_variables_.end());
  for (const VariableId id : network.topological_order()) {
    const bool is_supposed = std::ranges::count(supposed, id, &Suppositions::value_type::first) > 0;
    if (!parting.is_copied[index(id)] || is_supposed) continue;
    read.insert(id);
    read.insert(network[id].parents.begin(), network[id].parents.end());
  }
  if (std::ranges::any_of(read, [&](VariableId id) { return network[id].details.was_hidden; })) {
    return false;
  }
  std::erase_if(read, [&](VariableId id) {
    return facts_.finding(id) >= 0 || facts_.intervention(id) != kNone;
  });
  of_today_.set_outcomes({read.begin(), read.end()});
  of_today_.set_context(cases, row);
  return of_today_.is_identified({});
}

}  // namespace fulldo::deciding
