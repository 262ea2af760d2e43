#pragma once

// What the report says to do: decide()'s plans for today's facts, with seeing beside them.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "fulldo/answer.hpp"
#include "fulldo/pictures.hpp"
#include "model/src/pictures/goal_effects.hpp"
#include "model/src/pictures/scene.hpp"

namespace fulldo::pictures {

/// Its numbers are in the goal's units.
struct AdvisedPlan {
  std::vector<Action> actions;
  double cost = 0;
  Quantity doing;
  Quantity change;
  /// For a single action on a variable that has no finding.
  Quantity seeing;
  /// If the tables do not determine `doing`, its value under the other assumption, if one counts.
  Quantity otherwise;
  bool is_determined = true;
  Interval doing_interval = Interval::undefined();
  Interval change_interval = Interval::undefined();
  /// Why `doing` is undefined, if it is.
  std::string_view unranked;

  [[nodiscard]] Direction way() const {
    return change.is_negative() ? Direction::kLower : Direction::kRaise;
  }
};

struct Advice {
  /// One, or both if the reader did not say which way the goal should go.
  std::vector<Direction> directions;
  /// Undefined if it is not identified.
  Quantity baseline;
  Interval baseline_interval = Interval::undefined();
  /// The plans that beat doing nothing in one of the directions, the best first.
  std::vector<AdvisedPlan> best;
  /// Every action alone, in the same order. Those that are not ranked come last.
  std::vector<AdvisedPlan> singles;
  /// Where the assumptions disagree about the best plan: the best under each, monotone first.
  std::vector<ActionPlan> disagreement;
  bool has_costs = false;
  /// False if a search stopped at its limit.
  bool is_optimal = true;
  /// Why the actions that lead to a finding are not ranked, with settings marked, if they are not.
  std::string refusal;
  /// No value if today's facts settle the goal.
  std::optional<GoalEffects> effects;
  /// Whether costs are in the goal's units, so that plans rank by the change less the cost.
  bool nets_costs = false;

  /// Whether `number` differs from the baseline by more than rounding.
  [[nodiscard]] bool is_moved(Quantity number) const;
};

/// The model's decisions must have been made. Throws Error if the facts are impossible.
[[nodiscard]] Advice advice_on(const CompiledModel& model, const Query& today,
                               const ReportOptions& options, const Resources& resources);

/// `to` less `from`, which keeps the digits of probabilities that are too small for a double.
[[nodiscard]] Quantity difference(Quantity from, Quantity to);

}  // namespace fulldo::pictures
