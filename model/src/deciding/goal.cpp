// Cooper's reduction of a value to a probability. Each worth is scaled into the table of a new
// binary variable, which also mixes in the one before it, so that the last one's probability is the
// whole sum, scaled.

#include "fulldo/goal.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <string>
#include <utility>

#include "circuits/support/checks.hpp"
#include "circuits/support/float_guard.hpp"
#include "circuits/support/number_text.hpp"
#include "fulldo/error.hpp"
#include "model/src/deciding/rows.hpp"

namespace fulldo {
namespace {

/// A probability keeps its own scale, even if every state counts.
std::pair<double, double> range_of(const Goal& goal, const Worth& worth) {
  const auto [least, greatest] = std::ranges::minmax(worth.amounts);
  if (goal.is_probability) return {std::min(least, 0.0), std::max(greatest, 1.0)};
  return {least, greatest};
}

/// The least and the greatest sum of amounts.
std::pair<double, double> checked_range(const Network& network, const Goal& goal) {
  if (goal.worths.empty()) {
    throw Error(Errc::kInvalidArgument, fmt::format("there is no goal; give {} or {}",
                                                    setting("outcome"), setting("value")));
  }
  std::vector<bool> is_named(network.size());
  double least = 0;
  double greatest = 0;
  for (const Worth& worth : goal.worths) {
    const auto& [id, amounts] = worth;
    check_variable(network.size(), id);
    const std::string& name = network[id].name;
    check_size(fmt::format("the list of amounts for '{}'", name), amounts.size(),
               network[id].states.size());
    if (is_named[index(id)]) {
      throw Error(Errc::kInvalidArgument,
                  fmt::format("'{}' has two lists of amounts; join them into one", name));
    }
    is_named[index(id)] = true;
    least += range_of(goal, worth).first;
    greatest += range_of(goal, worth).second;
    const auto is_finite = [](double amount) { return std::isfinite(amount); };
    if (!std::ranges::all_of(amounts, is_finite) || !is_finite(greatest - least)) {
      throw Error(Errc::kInvalidArgument,
                  fmt::format("the amounts for '{}' must be finite, and so must their sums", name));
    }
  }
  return {least, greatest};
}

std::optional<Outcome> single_state(const Goal& goal) {
  const auto& [id, amounts] = goal.worths.front();
  const auto one = std::ranges::find(amounts, 1);
  if (goal.worths.size() > 1 || one == amounts.end() ||
      std::ranges::count(amounts, 0) + 1 != std::ssize(amounts)) {
    return std::nullopt;
  }
  return Outcome{id, static_cast<State>(one - amounts.begin())};
}

/// `earlier` is the range of the worths before this one, whose sum the variable `sum` holds.
Variable running_sum(const Goal& goal, const Worth& worth, std::optional<VariableId> sum,
                     double earlier, bool counts_down) {
  const auto [least, greatest] = range_of(goal, worth);
  const double range = earlier + (greatest - least);
  Variable next{{}, {"yes", "no"}};
  if (sum) next.parents.push_back(*sum);
  next.parents.push_back(worth.variable);
  for (std::size_t before = 0; before < (sum ? 2 : 1); ++before) {
    for (const double amount : worth.amounts) {
      const double yes =
          (before == 0 ? earlier : 0) + (counts_down ? greatest - amount : amount - least);
      const double no =
          (before == 0 ? 0 : earlier) + (counts_down ? amount - least : greatest - amount);
      next.parameters.push_back(range > 0 ? yes / range : 0);
      next.parameters.push_back(range > 0 ? no / range : 1);
    }
  }
  return next;
}

/// The network with a running sum for each worth, and the last of them.
CompiledModel::Derivation with_sums(const Network& network, const Goal& goal, bool counts_down) {
  std::vector<Variable> variables(network.variables().begin(), network.variables().end());
  std::optional<VariableId> sum;
  double range = 0;
  for (const Worth& worth : goal.worths) {
    Variable next = running_sum(goal, worth, sum, range, counts_down);
    next.name = fmt::format("goal{}", variables.size() - network.size() + 1);
    while (network.find(next.name)) next.name += '_';
    range += range_of(goal, worth).second - range_of(goal, worth).first;
    sum = static_cast<VariableId>(variables.size());
    variables.push_back(std::move(next));
  }
  return {network.with_variables(std::move(variables)), {*sum}};
}

std::optional<double> number_of_state(const Variable& variable, std::size_t state) {
  const Details& details = variable.details;
  if (!details.levels.empty()) return details.levels[state];
  if (!details.edges.empty()) return std::midpoint(details.edges[state], details.edges[state + 1]);
  return finite_number(variable.states[state]);
}

}  // namespace

std::vector<VariableId> Goal::variables() const {
  std::vector<VariableId> variables(worths.size());
  std::ranges::transform(worths, variables.begin(), &Worth::variable);
  return variables;
}

Goal outcome_goal(const Network& network, VariableId variable, std::span<const State> states) {
  check_variable(network.size(), variable);
  const Variable& named = network[variable];
  if (states.empty()) {
    throw Error(Errc::kInvalidArgument,
                fmt::format("the outcome has no state of '{}'; name one or more", named.name));
  }
  Worth worth{variable, std::vector<double>(named.states.size())};
  for (const State state : states) {
    if (state < 0 || state >= std::ssize(named.states)) reject_state(named, state);
    worth.amounts[static_cast<std::size_t>(state)] = 1;
  }
  return {{std::move(worth)}, true};
}

Goal outcome_goal(const Network& network, Outcome outcome) {
  if (outcome.chances.empty()) return outcome_goal(network, outcome.variable, {&outcome.state, 1});
  return {{{outcome.variable, {outcome.chances.begin(), outcome.chances.end()}}}, true};
}

Worth own_worth(const Network& network, VariableId variable) {
  check_variable(network.size(), variable);
  const Variable& named = network[variable];
  Worth worth{variable};
  for (std::size_t state = 0; state < named.states.size(); ++state) {
    const std::optional<double> number = number_of_state(named, state);
    if (!number || !std::isfinite(*number)) {
      throw Error(
          Errc::kInvalidArgument,
          fmt::format("'{}' cannot be its own value, since its state '{}' stands for no one "
                      "number; give each state an amount",
                      named.name, named.states[state]));
    }
    worth.amounts.push_back(*number);
  }
  return worth;
}

GoalEvent goal_event(const CompiledModel& model, const Goal& goal, GoalEventOptions options) {
  const FloatGuard guard;
  const Network& network = model.network();
  const auto [least, greatest] = checked_range(network, goal);
  if (const auto outcome = single_state(goal); outcome && !options.may_be_observed) {
    return {model, *outcome};
  }

  // Counting from the end nearer to 0 keeps the digits of a rare and huge loss, or gain.
  const bool counts_down = !options.must_rise && std::abs(greatest) < std::abs(least);
  const double offset = counts_down ? greatest : least;
  if (goal.worths.size() == 1 && options.may_have_chances && !options.may_be_observed) {
    const Worth& worth = goal.worths.front();
    const std::vector<double> table = running_sum(goal, worth, {}, 0, counts_down).parameters;
    const auto chances = std::make_shared<std::vector<double>>(worth.amounts.size());
    for (std::size_t i = 0; i < chances->size(); ++i) (*chances)[i] = table[2 * i];
    return {model,
            {worth.variable, 0, *chances},
            offset,
            counts_down ? least - greatest : greatest - least,
            chances};
  }
  std::vector<double> recipe = {counts_down ? 1.0 : 0.0, goal.is_probability ? 1.0 : 0.0};
  double range = 0;
  for (const Worth& worth : goal.worths) {
    recipe.push_back(index(worth.variable));
    recipe.insert(recipe.end(), worth.amounts.begin(), worth.amounts.end());
    range += range_of(goal, worth).second - range_of(goal, worth).first;
  }
  auto [with_goal, last] =
      model.derived(std::move(recipe), [&] { return with_sums(network, goal, counts_down); });
  return {std::move(with_goal), {last.front(), 0}, offset, counts_down ? -range : range};
}

Query context_for(const GoalEvent& event, const Goal& goal, const Query& context) {
  const auto is_settled = [&](VariableId id) {
    return context.finding(id) >= 0 || context.intervention(id) != kNone;
  };
  if (std::ranges::all_of(goal.variables(), is_settled)) {
    const VariableId id = goal.worths.front().variable;
    throw Error(
        Errc::kInvalidArgument,
        fmt::format("the outcome '{}' is already {}, so nothing can move it; remove that or "
                    "choose another outcome",
                    context.network()[id].name,
                    context.intervention(id) != kNone ? "under an intervention" : "observed"));
  }
  deciding::Rows wide(event.model.network(), context.batch().likelihoods);
  wide.add(context.batch(), 0);
  return Query(event.model.network()).assign(wide.batch(), 0);
}

Levers levers_toward(const GoalEvent& event, const Goal& goal, Levers levers) {
  if (!levers.empty() || event.outcome.variable == goal.worths.front().variable) return levers;
  std::uint32_t sum = index(event.outcome.variable);
  for (const Worth& worth : goal.worths) levers.forbid(worth.variable).forbid(VariableId{sum--});
  return levers;
}

}  // namespace fulldo
