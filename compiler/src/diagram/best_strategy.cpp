// Without forgetting, one backward induction solves a diagram. With limited memory the same
// induction gives a bound, and often more: if its choices turn out to need only what they see, its
// strategy is the best one. Only otherwise is there a search. Where that induction is costly, a
// short search with loose bounds comes first, as it often ends sooner than one tight bound would.

#include <algorithm>
#include <utility>

#include "circuits/support/float_guard.hpp"
#include "compiler/src/diagram/best_options.hpp"
#include "compiler/src/diagram/induction.hpp"
#include "compiler/src/diagram/limited_memory.hpp"
#include "compiler/src/diagram/needless_links.hpp"
#include "compiler/src/with_thresholds.hpp"
#include "fulldo/strategy.hpp"

namespace fulldo::solving {
namespace {

DecisionRule rule_over(const Choice& choice, const Variables& observed) {
  DecisionRule rule{VariableId{choice.variable}};
  for (const std::uint32_t variable : observed) rule.observed.push_back(VariableId{variable});
  return rule;
}

/// The rules that an induction found. Under Recall::kLinks there are none if a choice must
/// remember.
std::optional<std::vector<DecisionRule>> rules_from(const Problem& problem,
                                                    const Induction& induction) {
  std::vector<DecisionRule> rules;
  for (std::uint32_t number = 0; number < problem.choices.size(); ++number) {
    const Choice& choice = problem.choices[number];
    const std::span<const std::uint32_t> links = problem.factors.parents(choice.variable);
    BestOptions best(problem, induction.given(number), induction.options(number),
                     induction.is_possible(number));
    for (const std::uint32_t variable : induction.given(number)) {
      if (std::ranges::count(links, variable) > 0 || best.try_to_forget(variable)) continue;
      if (problem.recall == Recall::kLinks) return std::nullopt;
    }
    DecisionRule& rule = rules.emplace_back(rule_over(choice, best.given()));
    rule.choices.resize(problem.settings(best.given()));
    for (std::size_t row = 0; row < rule.choices.size(); ++row)
      rule.choices[row] = best.first_best(row);
  }
  return rules;
}

std::vector<DecisionRule> rules_from_policies(const Problem& problem) {
  std::vector<DecisionRule> rules;
  for (const Choice& choice : problem.choices) {
    DecisionRule& rule = rules.emplace_back(rule_over(choice, choice.sees));
    for (std::size_t entry = 0; entry < choice.policy.size(); ++entry) {
      if (choice.policy[entry] == 1)
        rule.choices.push_back(static_cast<State>(entry % choice.options));
    }
  }
  return rules;
}

Strategy strategy_of(const Problem& problem, Found found) {
  return {found.value, found.bound, problem.recall, rules_from_policies(problem)};
}

/// `remembering` is the induction in which no choice forgets.
Strategy solve_with_limited_memory(Problem& problem, Induction& remembering) {
  const compiler::Thresholds::Solving& thresholds = problem.thresholds.solving;
  const double all_terms = thresholds.max_terms * problem.options.effort;
  double tight = thresholds.bound_terms;
  if (remembering.terms() > std::min(tight, thresholds.quick_bound_terms)) {
    const double least = thresholds.bound_ratio * Induction(problem, {}, Wanted::kValue).terms();
    const double loose = std::max(least, thresholds.quick_bound_terms);
    tight = std::max(least, tight);
    const double quick_terms =
        thresholds.quick_search_bounds * std::min(tight, remembering.terms());
    if (loose < std::min(tight, remembering.terms()) && quick_terms < all_terms) {
      const Found found = search_policies(problem, {loose, quick_terms}, std::nullopt);
      if (found.bound == found.value) return strategy_of(problem, found);
    }
  }
  std::optional<double> bound;
  if (remembering.terms() <= tight &&
      remembering.peak_bytes() <= static_cast<double>(problem.options.max_memory_bytes)) {
    remembering.run();
    bound = remembering.value();
    if (auto rules = rules_from(problem, remembering))
      return {*bound, *bound, problem.recall, *std::move(rules)};
  }
  return strategy_of(problem, search_policies(problem, {tight, all_terms}, bound));
}

bool forgets(const Problem& problem) {
  return problem.recall == Recall::kLinks && !problem.choices.empty();
}

/// The induction in which no choice forgets. Where choices do, it readies them for a search.
Induction remembering_induction(Problem& problem) {
  if (forgets(problem)) {
    drop_needless_links(problem);
    for (Choice& choice : problem.choices) {
      choice.policy.assign(problem.settings(choice.sees) * choice.options,
                           1.0 / static_cast<double>(choice.options));
    }
  }
  const auto count = static_cast<std::uint32_t>(problem.choices.size());
  return {problem, {0, count}, Wanted::kValueAndOptions};
}

/// With rules for the open choices alone.
Strategy solve(Problem& problem) {
  Induction induction = remembering_induction(problem);
  if (forgets(problem)) return solve_with_limited_memory(problem, induction);
  induction.run();
  return {induction.value(), induction.value(), problem.recall,
          rules_from(problem, induction).value()};
}

void add_forced_rules(const Problem& problem, Strategy& strategy) {
  if (strategy.rules.size() == problem.network.diagram().decisions.size()) return;
  std::vector<DecisionRule> open = std::exchange(strategy.rules, {});
  for (const std::uint32_t variable : problem.order) {
    if (const std::optional<std::uint32_t> choice = problem.choice_of[variable]) {
      strategy.rules.push_back(std::move(open[*choice]));
    } else if (problem.is_forced[variable] &&
               problem.network.diagram().is_decision(VariableId{variable})) {
      strategy.rules.push_back({VariableId{variable}, {}, {problem.pinned[variable]}, true});
    }
  }
}

}  // namespace
}  // namespace fulldo::solving

namespace fulldo {

Strategy compiler::best_strategy(const Network& diagram, const StrategyOptions& options,
                                 const Thresholds& thresholds) {
  const FloatGuard guard;
  const Network drawn = unsolved(diagram);
  solving::Problem problem(drawn, options, thresholds);
  Strategy strategy = solving::solve(problem);
  solving::add_forced_rules(problem, strategy);
  return strategy;
}

Strategy best_strategy(const Network& diagram, const StrategyOptions& options) {
  return compiler::best_strategy(diagram, options, {});
}

double bytes_to_solve(const Network& diagram) {
  const Network drawn = unsolved(diagram);
  const StrategyOptions options;
  const compiler::Thresholds thresholds;
  solving::Problem problem(drawn, options, thresholds);
  const double remembering = solving::remembering_induction(problem).peak_bytes();
  if (!solving::forgets(problem)) return remembering;
  // A search keeps two inductions for each choice, and no bound has more numbers than terms.
  const solving::Induction following(problem, {}, solving::Wanted::kValue);
  return std::min(remembering, thresholds.solving.bound_terms * sizeof(double)) +
         following.peak_bytes() +
         2 * static_cast<double>(problem.choices.size()) * following.held_bytes();
}

}  // namespace fulldo
