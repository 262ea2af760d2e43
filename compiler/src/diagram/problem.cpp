#include "compiler/src/diagram/problem.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <ranges>

#include "circuits/support/assert.hpp"
#include "circuits/support/checks.hpp"
#include "circuits/support/names.hpp"
#include "circuits/support/number_text.hpp"
#include "compiler/src/plan/graph.hpp"
#include "fulldo/error.hpp"

namespace fulldo::solving {

void Choice::choose(std::size_t row, std::size_t option) {
  const std::span<double> chances = std::span(policy).subspan(row * options, options);
  std::ranges::fill(chances, 0);
  chances[option] = 1;
}

Problem::Problem(const Network& diagram, const StrategyOptions& asked,
                 const compiler::Thresholds& limits)
    : network(diagram),
      options(asked),
      thresholds(limits),
      recall(asked.recall.value_or(diagram.diagram().recall)),
      factors(diagram),
      pinned(factors.size(), -1),
      is_forced(factors.size()),
      has_finding(factors.size()),
      choice_of(factors.size()) {
  FULLDO_ASSERT(diagram.diagram().tables == DecisionTables::kUnsolved);
  if (!std::isfinite(options.effort) || options.effort < 0) {
    throw Error(Errc::kInvalidArgument,
                fmt::format("the effort is {}; it must be a number from 0 up", options.effort));
  }
  Variables goals;
  for (const DecisionNode& decision : diagram.diagram().decisions)
    goals.push_back(index(decision.variable));
  for (std::uint32_t variable = 0; variable < factors.size(); ++variable) {
    goals.push_back(variable);
    if (factors.cardinality[variable] == 1) pinned[variable] = 0;
  }
  order = compiler::with_ancestors(factors, goals);

  for (const auto& [variable, state] : options.forced) force(variable, state);
  for (const auto& [variable, weights] : options.findings) observe(variable, weights);
  list_choices();
  check_findings_come_first();

  for (const UtilityNode& utility : diagram.diagram().utilities) {
    if (utility.weight == 0) continue;
    Gain& gain = gains.emplace_back(Gain{{}, utility.values});
    for (const VariableId parent : utility.parents) gain.parents.push_back(index(parent));
    for (double& value : gain.values) value *= utility.weight;
  }
}

void Problem::force(VariableId variable, State state) {
  check_variable(network.size(), variable);
  if (state < 0 || state >= std::ssize(network[variable].states)) {
    reject_state(network[variable], state);
  }
  pinned[index(variable)] = state;
  is_forced[index(variable)] = true;
}

void Problem::observe(VariableId variable, std::span<const double> weights) {
  check_variable(network.size(), variable);
  check_likelihood(network[variable], weights);
  const std::uint32_t v = index(variable);
  const auto is_possible = [](double weight) { return weight > 0; };
  const auto possible = std::ranges::count_if(weights, is_possible);
  const auto first =
      static_cast<State>(std::ranges::find_if(weights, is_possible) - weights.begin());
  if (possible == 0 || (is_pinned(v) && !is_possible(weights[pinned[v]]))) {
    reject_impossible_findings();
  }
  // A finding that weighs every state alike says nothing.
  if (is_pinned(v) || std::ranges::count(weights, weights[0]) == std::ssize(weights)) return;
  if (possible == 1 && network.diagram().is_decision(variable)) return force(variable, first);
  has_finding[v] = true;
  if (possible == 1) {
    pinned[v] = first;
  } else {
    likelihoods.emplace_back(v, weights);
  }
}

void Problem::list_choices() {
  std::vector<bool> is_decision(factors.size());
  for (const DecisionNode& decision : network.diagram().decisions)
    is_decision[index(decision.variable)] = true;
  Variables sees;
  for (const std::uint32_t variable : order) {
    if (!is_decision[variable]) continue;
    // Without forgetting, what a forced decision saw is handed on to the next.
    if (recall == Recall::kLinks) sees.clear();
    for (const std::uint32_t parent : factors.parents(variable)) {
      if (!is_pinned(parent) && std::ranges::count(sees, parent) == 0) sees.push_back(parent);
    }
    if (is_pinned(variable)) {
      is_forced[variable] = true;
    } else {
      choice_of[variable] = static_cast<std::uint32_t>(choices.size());
      choices.push_back({variable, factors.cardinality[variable], std::exchange(sees, {})});
    }
  }
}

// To condition on an effect of an open decision would reward a choice for being evidence.
void Problem::check_findings_come_first() const {
  if (std::ranges::count(has_finding, true) == 0) return;
  std::vector<std::optional<std::uint32_t>> open_cause(factors.size());
  for (const std::uint32_t variable : order) {
    std::optional<std::uint32_t>& cause = open_cause[variable];
    if (choice_of[variable]) cause = variable;
    for (const std::uint32_t parent : parents(variable)) {
      if (!cause) cause = open_cause[parent];
    }
    if (!cause || !has_finding[variable]) continue;
    const std::string decision = quote(network.variables()[*cause].name);
    throw Error(Errc::kInvalidEvidence,
                fmt::format("the finding on {} cannot be known before the decision {} is made; "
                            "give the one option that was chosen for {} as well",
                            quote(network.variables()[variable].name), decision, decision));
  }
}

std::span<const std::uint32_t> Problem::parents(std::uint32_t variable) const {
  if (is_forced[variable] || factors.cardinality[variable] == 1) return {};
  const std::optional<std::uint32_t> choice = choice_of[variable];
  return choice ? choices[*choice].sees : factors.parents(variable);
}

std::size_t Problem::settings(std::span<const std::uint32_t> variables) const {
  std::size_t count = 1;
  for (const std::uint32_t variable : variables) count *= factors.cardinality[variable];
  return count;
}

void Problem::add_ancestors(std::vector<bool>& is_member) const {
  for (const auto variable : std::views::reverse(order)) {
    if (!is_member[variable]) continue;
    for (const std::uint32_t parent : parents(variable)) is_member[parent] = true;
  }
}

void Problem::add_descendants(std::vector<bool>& is_member) const {
  for (const std::uint32_t variable : order) {
    for (const std::uint32_t parent : parents(variable)) {
      if (is_member[parent]) is_member[variable] = true;
    }
  }
}

void Problem::refuse_memory(std::string_view needed) const {
  const bool remembers = recall == Recall::kAll && choices.size() > 1;
  throw Error(
      Errc::kTooLarge,
      fmt::format("solving this diagram needs {}, and the memory limit is {}; {}, or raise {}",
                  needed, describe_bytes(static_cast<double>(options.max_memory_bytes)),
                  remembers
                      ? "let each decision see only its parents with " + setting("recall", "links")
                      : "force some decisions or give more findings",
                  setting("max_memory")));
}

void reject_impossible_findings() {
  throw Error(Errc::kImpossibleEvidence,
              "the findings have probability 0, so no strategy is best; remove one of them");
}

}  // namespace fulldo::solving
