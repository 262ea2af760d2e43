// What each decision meets under a strategy. Each takes an induction of its own, in which it is the
// only open choice. Those take time with the square of their number, so many decisions share one
// pair of passes instead, unless that makes their tables much larger.

#include <algorithm>
#include <optional>

#include "circuits/support/float_guard.hpp"
#include "circuits/support/number_text.hpp"
#include "compiler/src/diagram/induction.hpp"
#include "compiler/src/diagram/rules.hpp"
#include "compiler/src/with_thresholds.hpp"
#include "fulldo/strategy.hpp"

namespace fulldo::solving {
namespace {

void follow(Problem& problem, const DecisionRule& rule) {
  Choice& choice = problem.choices[problem.choice_of[index(rule.decision)].value()];
  choice.sees.clear();
  for (const VariableId seen : rule.observed) choice.sees.push_back(index(seen));
  choice.policy = table_of(rule.choices, choice.options);
}

/// A rule need not see an earlier decision if it sees all that the decision did, for it can work
/// the choice out. That halves its table for each such decision. `followed` has each variable's
/// rule, or null.
std::optional<DecisionRule> without_known_choices(const Network& diagram, const DecisionRule& rule,
                                                  std::span<const DecisionRule* const> followed) {
  const auto is_seen = [&](VariableId id) { return std::ranges::count(rule.observed, id) > 0; };
  DecisionRule shorter{rule.decision};
  std::vector<const DecisionRule*> known;
  for (const VariableId seen : rule.observed) {
    const DecisionRule* const other = followed[index(seen)];
    if (other != nullptr && std::ranges::all_of(other->observed, is_seen)) {
      known.push_back(other);
    } else {
      shorter.observed.push_back(seen);
    }
  }
  if (known.empty()) return std::nullopt;
  // A strategy has its rules in the order in which the decisions are made.
  std::ranges::sort(known);

  std::vector<std::size_t> states(diagram.size());
  const auto choice_of = [&](const DecisionRule& each) {
    std::size_t row = 0;
    for (const VariableId id : each.observed) {
      row = row * diagram[id].states.size() + states[index(id)];
    }
    return each.choices[row];
  };
  for (bool is_done = false; !is_done;) {
    for (const DecisionRule* other : known)
      states[index(other->decision)] = static_cast<std::size_t>(choice_of(*other));
    shorter.choices.push_back(choice_of(rule));
    is_done = true;
    for (auto id = shorter.observed.rbegin(); is_done && id != shorter.observed.rend(); ++id) {
      is_done = ++states[index(*id)] == diagram[*id].states.size();
      if (is_done) states[index(*id)] = 0;
    }
  }
  return shorter;
}

/// Lets every decision follow its rule but `open`, which only sees what its rule does.
void follow_all_but(Problem& problem, const Strategy& strategy, const DecisionRule& open) {
  std::vector<const DecisionRule*> followed(problem.network.size());
  for (const DecisionRule& rule : strategy.rules) {
    if (!problem.choice_of[index(rule.decision)]) continue;
    if (&rule == &open) {
      follow(problem, rule);
      continue;
    }
    const std::optional<DecisionRule> shorter =
        without_known_choices(problem.network, rule, followed);
    follow(problem, shorter ? *shorter : rule);
    followed[index(rule.decision)] = &rule;
  }
}

/// The induction for all the choices, already run, if it is the quicker way and fits.
std::optional<Induction> for_all_at_once(Problem& problem, const Strategy& strategy) {
  const compiler::Thresholds::Solving& thresholds = problem.thresholds.solving;
  if (problem.choices.size() <= thresholds.most_listed_one_by_one) return std::nullopt;
  const auto is_open = [&](const DecisionRule& rule) {
    return problem.choice_of[index(rule.decision)].has_value();
  };
  // The first choice leaves the others their shortest rules.
  follow_all_but(problem, strategy, *std::ranges::find_if(strategy.rules, is_open));
  const double one_by_one = static_cast<double>(problem.choices.size()) *
                            Induction(problem, {0, 1}, Wanted::kSituations).terms();
  for (const DecisionRule& rule : strategy.rules) {
    if (is_open(rule)) follow(problem, rule);
  }
  Induction all(problem, {}, Wanted::kAllSituations);
  // Improbable findings take numbers of twice the size.
  if (!(all.terms() < thresholds.share_for_listing_together * one_by_one) ||
      2 * all.peak_bytes() > static_cast<double>(problem.options.max_memory_bytes)) {
    return std::nullopt;
  }
  all.run();
  return all;
}

/// From the results for the induction's choice `open`. Adds the list's memory to `held_bytes`,
/// which must stay within the limit.
std::vector<Situation> situations_of(const Problem& problem, const DecisionRule& rule,
                                     const Induction& induction, std::uint32_t open,
                                     double& held_bytes) {
  const Choice& choice = problem.choices[problem.choice_of[index(rule.decision)].value()];
  const std::size_t rows = rule.choices.size();
  const std::size_t count =
      rows - static_cast<std::size_t>(std::ranges::count(induction.probabilities(open), 0.0));
  constexpr std::size_t kOverheadOfTwoLists = 32;
  held_bytes +=
      static_cast<double>(count) *
      static_cast<double>(sizeof(Situation) + kOverheadOfTwoLists +
                          choice.sees.size() * sizeof(State) + choice.options * sizeof(double));
  if (held_bytes > static_cast<double>(problem.options.max_memory_bytes)) {
    problem.refuse_memory("at least " + describe_bytes(held_bytes));
  }

  std::vector<Situation> list;
  list.reserve(count);
  for (std::size_t row = 0; row < rows; ++row) {
    if (induction.probabilities(open)[row] == 0) continue;
    Situation& situation =
        list.emplace_back(Situation{std::vector<State>(choice.sees.size()),
                                    induction.probabilities(open)[row], rule.choices[row]});
    for (std::size_t i = choice.sees.size(), rest = row; i-- > 0;) {
      const std::size_t states = problem.factors.cardinality[choice.sees[i]];
      situation.states[i] = static_cast<State>(rest % states);
      rest /= states;
    }
    for (std::size_t option = 0; option < choice.options; ++option) {
      situation.worth.push_back(induction.options(open)[option * rows + row] +
                                induction.other_utility(open)[row]);
    }
  }
  return list;
}

}  // namespace
}  // namespace fulldo::solving

namespace fulldo {

std::vector<std::vector<Situation>> compiler::situations(const Network& diagram,
                                                         const Strategy& strategy,
                                                         const StrategyOptions& options,
                                                         const Thresholds& thresholds) {
  using solving::Induction;
  solving::check_rules(diagram, strategy);
  const FloatGuard guard;
  const Network drawn = unsolved(diagram);
  solving::Problem problem(drawn, options, thresholds);
  const std::optional<Induction> all = solving::for_all_at_once(problem, strategy);
  std::vector<std::vector<Situation>> lists;
  double held_bytes = all ? all->held_bytes() : 0;
  for (const DecisionRule& rule : strategy.rules) {
    if (options.progress) {
      options.progress("listing situations", static_cast<double>(lists.size()) /
                                                 static_cast<double>(strategy.rules.size()));
    }
    const std::optional<std::uint32_t> number = problem.choice_of[index(rule.decision)];
    if (!number) {
      lists.emplace_back();
    } else if (all) {
      lists.push_back(solving::situations_of(problem, rule, *all, *number, held_bytes));
    } else {
      solving::follow_all_but(problem, strategy, rule);
      Induction own(problem, {*number, *number + 1}, solving::Wanted::kSituations);
      own.run();
      held_bytes += own.held_bytes();
      lists.push_back(solving::situations_of(problem, rule, own, 0, held_bytes));
      held_bytes -= own.held_bytes();
    }
  }
  return lists;
}

std::vector<std::vector<Situation>> situations(const Network& diagram, const Strategy& strategy,
                                               const StrategyOptions& options) {
  return compiler::situations(diagram, strategy, options, {});
}

}  // namespace fulldo
