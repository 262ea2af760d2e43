#include "model/src/deciding/preparation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <limits>
#include <set>
#include <utility>

#include "circuits/support/checks.hpp"
#include "fulldo/graph.hpp"
#include "model/front/goal_wording.hpp"
#include "model/front/room.hpp"

namespace fulldo::deciding {
namespace {

/// The default limit on one case's search, in multiply-adds of bottom-up passes. It is meant to
/// take some seconds.
constexpr double kTermsForACase = 2e10;
constexpr double kLeastDefaultSweeps = 16;
constexpr double kMostDefaultSweeps = 200'000;
/// The search's own work in a sweep, for each action and each variable. That was 40 ns on banded
/// networks and trees of 1,000 variables, and more than the passes took.
constexpr double kTermsForAnAction = 100;
/// A search has room for this much for each sweep, which is some plans that wait.
constexpr double kSearchBytesForASweep = 1024;
/// With its fields, and its row in a table.
constexpr std::uint64_t kBytesForAListedPlan = 800;

[[noreturn]] void refuse_option(const std::string& message) {
  throw Error(Errc::kInvalidArgument, message);
}

void check_options(const Network& network, const DecideOptions& options) {
  std::set<std::pair<VariableId, State>> offered;
  for (const auto& [id, state, cost] : options.actions) {
    check_variable(network.size(), id);
    const Variable& lever = network[id];
    if (state < 0 || state >= std::ssize(lever.states)) reject_state(lever, state);
    const std::string& name = lever.states[static_cast<std::size_t>(state)];
    if (!offered.emplace(id, state).second) {
      refuse_option(fmt::format("the action '{}={}' is offered twice; keep one", lever.name, name));
    }
    if (!std::isfinite(cost) || cost < 0) {
      refuse_option(fmt::format("the action '{}={}' costs {}; a cost must be finite, and 0 or more",
                                lever.name, name, cost));
    }
  }
  if (options.budget && !(*options.budget >= 0)) {
    refuse_option(
        fmt::format("{} is {}; it must be 0 or more", setting("budget"), *options.budget));
  }
  if (options.top == 0) refuse_option(fmt::format("{} must be 1 or more", setting("top")));
  if (options.max_sweeps == 0U) {
    refuse_option(fmt::format("{} must be 1 or more", setting("max_sweeps")));
  }
}

/// `variables` and their ancestors, parents first.
std::vector<VariableId> with_causes(const Network& network, std::span<const VariableId> variables) {
  const std::vector<bool> is_cause = ancestors(network, variables);
  std::vector<VariableId> causes;
  std::ranges::copy_if(network.topological_order(), std::back_inserter(causes),
                       [&](VariableId id) { return is_cause[index(id)]; });
  return causes;
}

SearchRules rules_for(const Network& network, const Goal& goal, const GoalEvent& event,
                      DecideOptions options) {
  check_options(network, options);
  SearchRules rules{network, std::move(options.actions), goal.variables()};
  rules.causes = with_causes(network, rules.goal_variables);
  if (rules.actions.empty()) {
    std::set<VariableId> levers(rules.causes.begin(), rules.causes.end());
    for (const VariableId id : rules.goal_variables) levers.erase(id);
    std::erase_if(levers, [&](VariableId id) { return is_logic_gate(network[id]); });
    rules.actions = actions_on(network, std::vector(levers.begin(), levers.end()));
  }
  rules.sign = options.direction == Direction::kRaise ? 1 : -1;
  rules.price = goal.is_probability ? 0 : 1;
  rules.ideal = event.value(rules.sign * event.scale > 0 ? 1 : 0);
  rules.value_size = std::abs(event.offset);
  rules.budget = options.budget.value_or(std::numeric_limits<double>::max());
  rules.at_most = options.at_most.value_or(options.budget ? rules.actions.size() : 1);
  rules.top = options.top;
  rules.max_sweeps = options.max_sweeps.value_or(0);
  return rules;
}

/// `terms` are those of a pass over each circuit.
void limit_search(SearchRules& rules, double terms, std::uint64_t room_bytes) {
  if (rules.max_sweeps == 0) {
    terms += kTermsForAnAction * static_cast<double>(rules.actions.size() + rules.network.size());
    rules.max_sweeps = static_cast<std::size_t>(
        std::clamp(kTermsForACase / terms, kLeastDefaultSweeps, kMostDefaultSweeps));
  }
  const double sweeps = std::max(static_cast<double>(rules.max_sweeps), kMostDefaultSweeps);
  // One search may grow while the others of its thread hold as much, and the circuits need the
  // rest.
  rules.search_bytes = static_cast<std::size_t>(
      std::min(kSearchBytesForASweep * sweeps, static_cast<double>(room_bytes) / 4));
  rules.most_listed = room_bytes / kBytesForAListedPlan;
}

GoalEventOptions event_options_for(const Network& network, const Goal& goal, const Scope& cases) {
  check_size("the scope", cases.size(), network.size());
  return {.may_be_observed = std::ranges::any_of(goal.variables(), [&](VariableId id) {
            return index(id) < cases.size() && cases[index(id)].finding != FindingUse::kNever;
          })};
}

[[noreturn]] void refuse_two_worlds(Assumption assumption) {
  const Assumption other = kAssumptions[assumption == kAssumptions[0] ? 1 : 0];
  throw Error(Errc::kTooLarge,
              fmt::format("some levers lead to findings, which takes two worlds, and those do not "
                          "fit in the memory under the {} assumption; name fewer levers, try {}, "
                          "or raise {}",
                          front::name_of(assumption), setting("assume", front::name_of(other)),
                          setting("max_memory")));
}

}  // namespace

Preparation::Preparation(CompiledModel asked, const Need& cases, Goal aim, DecideOptions options,
                         const Resources& resources)
    : model(std::move(asked)),
      scope(cases.scope),
      goal(std::move(aim)),
      event_options(event_options_for(model.network(), goal, scope)),
      event(goal_event(model, goal, event_options)),
      assume(options.assume),
      gives_intervals(options.intervals && is_fitted(model.network())),
      rules(rules_for(model.network(), goal, event, std::move(options))) {
  Need need = cases;
  need.queries =
      cases.queries > 1 ? cases.queries * likely_sweeps() : queries_for_passes(likely_sweeps());
  for (const CircuitRecipe& recipe : recipes(rules.actions, need)) {
    const auto add = [&] { circuits.emplace_back(event, recipe, resources); };
    is_open = recipe.assumption.has_value();
    if (!is_open) {
      add();
    } else if (!fits(add)) {
      refuse_two_worlds(*recipe.assumption);
    }
    terms += terms_of(circuits.back().circuit());
  }
  rules.has_two_assumptions = circuits.size() == 2;
  limit_search(rules, terms, room::for_answers(model));
}

std::vector<CircuitRecipe> Preparation::recipes(std::span<const Action> actions,
                                                const Need& cases) const {
  Worlds worlds{.observed = ever_observed(cases.scope), .asked = {event.outcome.variable}};
  std::vector<bool> is_lever(cases.scope.size());
  for (const Action& action : actions) is_lever[index(action.lever)] = true;
  for (const VariableId id : rules.causes) {
    if (is_lever[index(id)]) worlds.levers.push_back(id);
  }
  CircuitRecipe recipe{worlds, std::nullopt, rules.actions, cases, rules.at_most > 1};
  if (divergence(event.model.network(), worlds).open.empty()) return {recipe};
  std::vector<CircuitRecipe> found;
  for (const Assumption assumption : kAssumptions) {
    recipe.assumption = assumption;
    if (assume.value_or(assumption) == assumption) found.push_back(recipe);
  }
  return found;
}

double Preparation::value(Wide joint, Wide evidence) const {
  return event.value(std::min((joint / evidence).value(), 1.0));
}

double Preparation::less_favourable(Values values) const {
  return rules.sign * values[0] <= rules.sign * values[1] ? values[0] : values[1];
}

double Preparation::likely_sweeps() const {
  if (rules.actions.empty()) return 1;
  std::vector<double> costs(rules.actions.size());
  std::ranges::transform(rules.actions, costs.begin(), &Action::cost);
  std::ranges::sort(costs);
  double sweeps = 1;
  double plans = 1;
  for (std::size_t size = 1; size < std::min(rules.at_most, costs.size()); ++size) {
    if (static_cast<double>(size + 1) * costs[costs.size() / 2] > rules.budget) break;
    plans *= static_cast<double>(costs.size() - size + 1) / static_cast<double>(size);
    sweeps += plans;
  }
  return sweeps;
}

}  // namespace fulldo::deciding
