#include "model/src/reliability/events.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "circuits/support/names.hpp"
#include "fulldo/error.hpp"
#include "fulldo/graph.hpp"
#include "model/front/wording.hpp"

namespace fulldo::reliability {

std::optional<State> state_named(const Variable& variable, std::string_view name) {
  for (State state = 0; state < std::ssize(variable.states); ++state) {
    if (equal_ignoring_case(variable.states[static_cast<std::size_t>(state)], name)) return state;
  }
  return std::nullopt;
}

bool is_basic(const Variable& variable) {
  return variable.parents.empty() && variable.mechanism != Mechanism::kLogic;
}

Outcome top_event(const Network& network) {
  std::vector<bool> has_child(network.size());
  for (const Variable& variable : network.variables()) {
    for (const VariableId parent : variable.parents) has_child[index(parent)] = true;
  }
  std::vector<VariableId> tops;
  for (std::uint32_t i = 0; i < network.size(); ++i) {
    if (!has_child[i] && !network.variables()[i].parents.empty()) tops.push_back(VariableId{i});
  }
  if (tops.size() == 1) {
    if (const auto failed = state_named(network[tops[0]], "failed")) return {tops[0], *failed};
  }
  // Sequences come last, and are the likeliest to be meant.
  constexpr std::size_t kMostListed = 12;
  std::ranges::reverse(tops);
  const std::string listed =
      front::describe_set(network, std::span(tops).first(std::min(tops.size(), kMostListed)));
  const std::string cause =
      tops.size() > 1 ? fmt::format("there are {} top events, {}{}", tops.size(),
                                    tops.size() > kMostListed ? "among them " : "", listed)
                      : "there is no top event with a state named 'failed'";
  throw Error(Errc::kInvalidArgument,
              fmt::format("{}; name the outcome with {}", cause, setting("outcome", "Y=y")));
}

Levers default_events(const Network& network, Outcome outcome, bool with_gates) {
  const std::vector<bool> is_cause = ancestors(network, {&outcome.variable, 1});
  std::vector<VariableId> events;
  for (std::uint32_t i = 0; i < network.size(); ++i) {
    const Variable& variable = network.variables()[i];
    if (!is_cause[i] || i == index(outcome.variable) || variable.states.size() < 2) continue;
    if (with_gates || is_basic(variable)) events.push_back(VariableId{i});
  }
  if (!events.empty()) return events;
  throw Error(Errc::kInvalidArgument,
              fmt::format("no basic event leads to {}; choose another outcome, or name the events",
                          quote(network[outcome.variable].name)));
}

}  // namespace fulldo::reliability
