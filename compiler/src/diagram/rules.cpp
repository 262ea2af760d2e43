// A diagram with a strategy's rules as its decisions' tables, and without them.

#include "compiler/src/diagram/rules.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

#include "circuits/support/diagram.hpp"
#include "circuits/support/validation.hpp"
#include "fulldo/error.hpp"

namespace fulldo::solving {
namespace {

/// The rule's choice for each setting of `variables`, the last fastest, which include all that it
/// observes.
std::vector<State> choices_over(const Network& diagram, const DecisionRule& rule,
                                std::span<const VariableId> variables) {
  std::vector<std::size_t> rows{0};
  for (const VariableId variable : std::views::reverse(variables)) {
    std::size_t stride = 0;
    for (const VariableId seen : rule.observed)
      stride = seen == variable ? 1 : stride * diagram[seen].states.size();
    const std::size_t inner = rows.size();
    rows.resize(inner * diagram[variable].states.size());
    for (std::size_t i = inner; i < rows.size(); ++i) rows[i] = rows[i - inner] + stride;
  }
  std::vector<State> choices(rows.size());
  std::ranges::transform(rows, choices.begin(), [&](std::size_t row) { return rule.choices[row]; });
  return choices;
}

}  // namespace

void check_rules(const Network& diagram, const Strategy& strategy) {
  std::vector<bool> lacks_rule(diagram.size());
  for (const DecisionNode& decision : diagram.diagram().decisions)
    lacks_rule[index(decision.variable)] = true;
  const auto fits = [&](const DecisionRule& rule) {
    if (index(rule.decision) >= diagram.size() || !lacks_rule[index(rule.decision)]) return false;
    lacks_rule[index(rule.decision)] = false;
    double settings = 1;
    for (const VariableId seen : rule.observed) {
      if (index(seen) >= diagram.size()) return false;
      settings *= static_cast<double>(diagram[seen].states.size());
    }
    const auto is_option = [&](State state) {
      return state >= 0 && state < std::ssize(diagram[rule.decision].states);
    };
    return settings == static_cast<double>(rule.choices.size()) &&
           std::ranges::all_of(rule.choices, is_option);
  };
  if (strategy.rules.size() != diagram.diagram().decisions.size() ||
      !std::ranges::all_of(strategy.rules, fits)) {
    throw Error(Errc::kInvalidArgument,
                "the strategy is for another diagram; it needs one whole rule for each decision");
  }
}

std::vector<double> table_of(std::span<const State> choices, std::size_t options) {
  std::vector<double> table(choices.size() * options);
  for (std::size_t row = 0; row < choices.size(); ++row)
    table[row * options + static_cast<std::size_t>(choices[row])] = 1;
  return table;
}

}  // namespace fulldo::solving

namespace fulldo {

Network following(const Network& diagram, const Strategy& strategy) {
  solving::check_rules(diagram, strategy);
  const Network drawn = unsolved(diagram);
  std::vector<Variable> variables(drawn.variables().begin(), drawn.variables().end());
  for (const DecisionRule& rule : strategy.rules) {
    Variable& decision = variables[index(rule.decision)];
    for (const VariableId seen : rule.observed) {
      if (std::ranges::count(decision.parents, seen) == 0) decision.parents.push_back(seen);
    }
    static_cast<void>(checked_entry_count(variables, decision, Mechanism::kTable));
    decision.parameters = solving::table_of(solving::choices_over(drawn, rule, decision.parents),
                                            decision.states.size());
  }
  Description description = drawn.description();
  description.diagram.recall = strategy.recall;
  description.diagram.tables =
      strategy.is_optimal() ? DecisionTables::kBest : DecisionTables::kBestFound;
  return {drawn.name(), std::move(variables), {}, std::move(description)};
}

bool needs_solving(const Network& network) {
  return !network.diagram().decisions.empty() &&
         network.diagram().tables == DecisionTables::kUnsolved;
}

Network with_recall(const Network& diagram, Recall recall) {
  if (diagram.diagram().empty()) {
    throw Error(Errc::kInvalidArgument, setting("recall") +
                                            " is for an influence diagram, and this network has no "
                                            "decisions or utilities; leave it out");
  }
  if (diagram.diagram().recall == recall) return diagram;
  const Network drawn = unsolved(diagram);
  Description description = drawn.description();
  description.diagram.recall = recall;
  return {drawn.name(),
          {drawn.variables().begin(), drawn.variables().end()},
          {},
          std::move(description)};
}

Network unsolved(const Network& diagram) {
  const auto remembers = [&](const DecisionNode& decision) {
    return decision.links < diagram[decision.variable].parents.size();
  };
  if (diagram.diagram().tables == DecisionTables::kUnsolved &&
      std::ranges::none_of(diagram.diagram().decisions, remembers))
    return diagram;
  std::vector<Variable> variables(diagram.variables().begin(), diagram.variables().end());
  for (const auto [id, links] : diagram.diagram().decisions) {
    variables[index(id)].parents.resize(links);
    give_uniform_table(variables, variables[index(id)]);
  }
  Description description = diagram.description();
  description.diagram.tables = DecisionTables::kUnsolved;
  return {diagram.name(), std::move(variables), {}, std::move(description)};
}

}  // namespace fulldo
