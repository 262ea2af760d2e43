// Balke and Pearl's twin network. The two worlds share every variable that nothing forced in the
// second reaches, and the rest get a copy. A copy may draw its chance afresh if its table leaves
// nothing to chance, or if no finding says anything about how the original's chance fell. Any other
// copy is open: the tables do not say how it goes with its original, and an assumption must.

#include "fulldo/counterfactual.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "circuits/support/checks.hpp"
#include "circuits/support/float_guard.hpp"
#include "fulldo/error.hpp"
#include "fulldo/needed_scope.hpp"
#include "runtime/src/analysis/outcome.hpp"
#include "runtime/src/analysis/second_world.hpp"

namespace fulldo {
namespace {

std::vector<bool> flags_of(const Network& network, std::span<const VariableId> variables) {
  std::vector<bool> flags(network.size());
  for (const VariableId id : variables) {
    check_variable(network.size(), id);
    flags[index(id)] = true;
  }
  return flags;
}

/// Worlds, by variable.
struct Roles {
  Roles(const Network& network, const Worlds& worlds)
      : is_forced_today(flags_of(network, worlds.forced_today)),
        is_lever(flags_of(network, worlds.levers)),
        ignores_parents(flags_of(network, worlds.kept)),
        supposed(network.size(), kNone) {
    for (const VariableId id : worlds.forced_today) ignores_parents[index(id)] = true;
    for (const auto& [id, state] : worlds.supposed) {
      check_variable(network.size(), id);
      if (state < 0 || state >= std::ssize(network[id].states)) reject_state(network[id], state);
      supposed[index(id)] = state;
      ignores_parents[index(id)] = true;
    }
  }

  std::vector<bool> is_forced_today;
  std::vector<bool> is_lever;
  /// In the second world.
  std::vector<bool> ignores_parents;
  std::vector<State> supposed;
};

/// `variables` and their ancestors, in the graph without the arcs into those that are cut.
std::vector<bool> with_ancestors(const Network& network, std::span<const VariableId> variables,
                                 const std::vector<bool>& is_cut) {
  std::vector<bool> flags = flags_of(network, variables);
  for (const VariableId id : std::views::reverse(network.topological_order())) {
    if (!flags[index(id)] || is_cut[index(id)]) continue;
    for (const VariableId parent : network[id].parents) flags[index(parent)] = true;
  }
  return flags;
}

bool some_parent(const Variable& variable, const std::vector<bool>& flags) {
  return std::ranges::any_of(variable.parents, [&](VariableId id) { return flags[index(id)]; });
}

bool leaves_chance(const Variable& variable) {
  const std::size_t width = variable.states.size();
  for (std::size_t first = 0; first < variable.parameters.size(); first += width) {
    const std::span row(&variable.parameters[first], width);
    if (std::ranges::count_if(row, [](double p) { return p > 0; }) > 1) return true;
  }
  return false;
}

[[noreturn]] void refuse_chance(const Variable& variable) {
  throw Error(
      Errc::kInvalidArgument,
      fmt::format("the tables do not determine this counterfactual: '{0}' is partly chance, "
                  "and the evidence says something about how that chance fell, but its "
                  "table does not say what the same chance would have given with other "
                  "parents; name an assumption, or make '{0}' deterministic",
                  variable.name));
}

Query carried_over(const Query& facts, const Network& twins) {
  Query query(twins);
  for (const VariableId id : facts.network().topological_order()) {
    query.intervene(id, facts.intervention(id));
    if (facts.finding(id) == kLikelihood) {
      query.observe_likelihood(id, facts.likelihood(id));
    } else {
      query.observe(id, facts.finding(id));
    }
  }
  return query;
}

}  // namespace

Divergence divergence(const Network& network, const Worlds& worlds) {
  const FloatGuard guard;
  const Roles roles(network, worlds);
  const std::vector<bool> is_needed = with_ancestors(network, worlds.asked, roles.ignores_parents);
  const std::vector<bool> none(network.size());
  Divergence found{none, with_ancestors(network, worlds.observed, roles.is_forced_today), none,
                   none};
  for (const VariableId id : network.topological_order()) {
    const std::size_t i = index(id);
    if (!is_needed[i]) continue;
    const Variable& variable = network[id];
    const bool follows = !roles.ignores_parents[i] && some_parent(variable, found.is_copied);
    found.is_copied[i] = follows || roles.is_lever[i] || roles.supposed[i] != kNone;
    if (!follows) continue;
    found.is_redrawn[i] = leaves_chance(variable);
    const bool is_open = found.is_redrawn[i] && found.is_witnessed[i];
    if (is_open) found.open.push_back(id);
    found.is_undetermined[i] = is_open || some_parent(variable, found.is_undetermined);
  }
  return found;
}

TwoWorlds two_worlds(const Network& network, const Worlds& worlds,
                     std::optional<Assumption> assumption, std::uint64_t max_bytes) {
  const FloatGuard guard;
  if (!network.diagram().decisions.empty() &&
      network.diagram().tables == DecisionTables::kUnsolved) {
    throw Error(Errc::kInvalidArgument,
                "this influence diagram's decisions have no policies yet; solve it first");
  }
  const Roles roles(network, worlds);
  const Divergence parting = divergence(network, worlds);
  analysis::SecondWorld second(network, max_bytes);
  for (const VariableId id : network.topological_order()) {
    const std::size_t i = index(id);
    if (!parting.is_copied[i]) continue;
    const bool has_same_parents = !some_parent(network[id], parting.is_copied);
    if (roles.supposed[i] != kNone) {
      second.suppose(id, roles.supposed[i]);
    } else if (roles.ignores_parents[i] || (has_same_parents && parting.is_witnessed[i])) {
      second.repeat(id);
    } else if (assumption && parting.is_redrawn[i] && parting.is_witnessed[i]) {
      second.couple(id, *assumption);
    } else {
      second.redraw(id);
    }
  }
  return std::move(second).finish();
}

Worlds worlds_of(const Query& facts, std::span<const std::pair<VariableId, State>> supposed,
                 Asked asked) {
  const Network& network = facts.network();
  Worlds worlds{.asked = analysis::asked_or(network, asked, [](VariableId) { return true; })};
  const Batch row = facts.batch();
  for (std::uint32_t i = 0; i < network.size(); ++i) {
    const VariableId id{i};
    const State forced = row.interventions.empty() ? kNone : row.interventions[i];
    if (forced == kEveryState) {
      throw Error(Errc::kInvalidArgument,
                  fmt::format("the full intervention on '{}' is not one world; force one state",
                              network[id].name));
    }
    if (row.findings[i] != kNone) worlds.observed.push_back(id);
    if (forced != kNone) worlds.forced_today.push_back(id);
  }

  std::vector<State> states(network.size(), kNone);
  for (const auto& [id, state] : supposed) {
    check_variable(network.size(), id);
    if (state < 0) reject_state(network[id], state);
    const State earlier = std::exchange(states[index(id)], state);
    if (earlier != kNone && earlier != state) {
      throw Error(Errc::kInvalidArgument,
                  fmt::format("'{}' is supposed to be in two states; keep one", network[id].name));
    }
    if (earlier != kNone || facts.intervention(id) == state) continue;
    if (facts.finding(id) == state) {
      worlds.kept.push_back(id);
    } else {
      worlds.supposed.emplace_back(id, state);
    }
  }
  return worlds;
}

Twin twin_network(const Query& facts, std::span<const std::pair<VariableId, State>> supposed,
                  Asked asked, std::optional<Assumption> assumption) {
  const Network& network = facts.network();
  const Worlds worlds = worlds_of(facts, supposed, asked);
  const std::vector<VariableId> open = divergence(network, worlds).open;
  if (!assumption && !open.empty()) refuse_chance(network[open.front()]);

  const TwoWorlds twins = two_worlds(network, worlds, assumption);
  std::vector<VariableId> answers = worlds.asked;
  for (VariableId& id : answers) id = twins.after[index(id)];
  Query query = carried_over(facts, twins.network);
  Scope scope = needed_scope(Question::kMarginals, query.narrowest_scope(), answers);
  return {std::move(query), std::move(answers), std::move(scope)};
}

}  // namespace fulldo
