#pragma once

#include <memory>
#include <span>
#include <vector>

#include "fulldo/compiled_model.hpp"
#include "fulldo/effects.hpp"
#include "fulldo/network.hpp"

namespace fulldo {

/// What each state of one variable is worth.
struct Worth {
  VariableId variable{};
  std::vector<double> amounts;
};

/// The number that actions should move: the expected sum of some worths.
struct Goal {
  std::vector<Worth> worths;
  /// It is the probability of an outcome, and so not in the units of a cost.
  bool is_probability = false;

  [[nodiscard]] std::vector<VariableId> variables() const;
};

/// The probability that `variable` is in one of `states`. Throws Error if there are none.
[[nodiscard]] Goal outcome_goal(const Network& network, VariableId variable,
                                std::span<const State> states);
[[nodiscard]] Goal outcome_goal(const Network& network, Outcome outcome);

/// A variable whose states are numbers, as its own value. An interval is worth its midpoint. Throws
/// Error for a state that is no number, or is an interval without an end.
[[nodiscard]] Worth own_worth(const Network& network, VariableId variable);

/// A goal as one outcome, so that whatever moves an outcome can move any goal.
struct GoalEvent {
  /// The model's variables, at their own numbers, and then those that lead to the outcome.
  CompiledModel model;
  Outcome outcome;
  double offset = 0;
  /// Negative if the goal falls as the outcome becomes more likely.
  double scale = 1;
  /// Holds the outcome's chances, if it has any.
  std::shared_ptr<const std::vector<double>> chances;

  [[nodiscard]] double value(double probability) const { return offset + scale * probability; }
};

struct GoalEventOptions {
  /// Asks for an outcome that no finding can be on.
  bool may_be_observed = false;
  /// Asks for a scale that is not negative, though a rare and huge loss then keeps fewer digits.
  bool must_rise = false;
  /// Allows an outcome with chances, so that any goal on one variable keeps the model.
  bool may_have_chances = false;
};

/// The probability of one state is an outcome already, and keeps the model with its circuits.
/// Throws Error for a goal without worths, with two for one variable, or with amounts that are not
/// finite, one for each state.
[[nodiscard]] GoalEvent goal_event(const CompiledModel& model, const Goal& goal,
                                   GoalEventOptions options = {});

/// `context` on the event's network, for effects() and its kin. Throws Error if it observes or
/// forces each of the goal's variables, since nothing can move the goal then.
[[nodiscard]] Query context_for(const GoalEvent& event, const Goal& goal, const Query& context);

/// `levers`, or if there are none, default levers that leave out the goal's variables and the
/// event's.
[[nodiscard]] Levers levers_toward(const GoalEvent& event, const Goal& goal, Levers levers);

}  // namespace fulldo
