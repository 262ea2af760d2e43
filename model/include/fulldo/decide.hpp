#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <vector>

#include "fulldo/action.hpp"
#include "fulldo/best_policy.hpp"
#include "fulldo/by_row.hpp"
#include "fulldo/compiled_model.hpp"
#include "fulldo/counterfactual.hpp"
#include "fulldo/goal.hpp"
#include "fulldo/intervals.hpp"

namespace fulldo {

namespace deciding {
struct Preparation;
}  // namespace deciding

struct DecideOptions {
  /// Empty means every state of every cause of the goal, except for logic gates.
  std::vector<Action> actions;
  Direction direction = Direction::kRaise;
  /// What a plan may cost, and how many actions it may have. With neither, it has at most one.
  std::optional<double> budget;
  std::optional<std::size_t> at_most;
  /// Without a value, a plan counts for the less favourable of its values under the two.
  std::optional<Assumption> assume;
  /// How many plans to list.
  std::size_t top = 10;
  /// The search for one case stops after this many sweeps. The default suits the circuit's size.
  std::optional<std::size_t> max_sweeps;
  /// For a fitted model, gives the plans 95% intervals. That values them some hundred times more.
  bool intervals = false;
};

struct ActionPlan {
  /// In the order in which they were offered. Empty for doing nothing.
  std::vector<Action> actions;
  double cost = 0;
  /// The goal after the plan, before its cost: the assumed one of the next two, or else the less
  /// favourable.
  double value = 0;
  /// Each has no value if the other was assumed and the plan is not determined.
  std::optional<double> monotone;
  std::optional<double> independent;
  /// The tables determine the value, with no assumption.
  bool is_determined = true;
  /// Those of `value`, and of its change from the baseline.
  Interval value_interval = Interval::undefined();
  Interval change_interval = Interval::undefined();
};

struct Decision {
  /// The probability of today's facts. If that is zero there are no plans.
  Wide evidence;
  /// The goal if nothing is done. NaN, with no plans, if it is not identified.
  double baseline = 0;
  Interval baseline_interval = Interval::undefined();
  /// Best first: by value less cost, or for a probability by value and then by cost. A plan of
  /// several actions is left out if one of them cannot matter beside the others.
  std::vector<ActionPlan> plans;
  /// For a model that was fitted with hidden variables: the single actions, without values, that
  /// its cases cannot be shown to determine. No plan of that kind is ranked.
  std::vector<ActionPlan> unidentified;
  /// False if the search stopped at its limit, so that a better plan may exist.
  bool is_optimal = true;
  /// If the assumptions disagree about the best plan, the best under each: monotone, independent.
  std::vector<ActionPlan> disagreement;
  /// How many sets of actions were swept for one action more.
  std::size_t sweeps = 0;
};

/// Ranks plans for cases whose facts describe today, before acting, so a lever may be among them.
/// An action replaces any intervention that the facts have on its lever. It compiles once for all
/// the cases, and is safe to share between threads.
class Decider {
 public:
  /// `cases` holds the P(e) of every case, and says whether there will be many. Throws Error as
  /// goal_event() does, for an action that is offered twice or has a cost below 0, and if the
  /// circuits do not fit in the memory.
  Decider(const CompiledModel& model, const Need& cases, const Goal& goal, DecideOptions options,
          const Resources& resources = {});

  /// Throws Error for a case outside that need's scope, or with a full intervention.
  [[nodiscard]] ByRow<Decision> decide(const Batch& cases, const Resources& resources = {}) const;

  /// About how many multiply-adds a case takes, and the memory of each thread that decides.
  [[nodiscard]] double terms_for_a_case() const;
  [[nodiscard]] std::size_t thread_bytes() const;

 private:
  std::shared_ptr<const deciding::Preparation> prepared_;
};

/// A Decider, for these cases alone.
[[nodiscard]] Decision decide(const CompiledModel& model, const Query& today, const Goal& goal,
                              const DecideOptions& options = {}, const Resources& resources = {});
[[nodiscard]] ByRow<Decision> decide(const CompiledModel& model, const Batch& cases,
                                     const Goal& goal, const DecideOptions& options = {},
                                     const Resources& resources = {});

}  // namespace fulldo
