// A plan that the tables do not determine counts for its less favourable value, and which that is
// depends on the direction. So a report on both directions decides twice, where it has to.

#include "model/src/pictures/advice.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>
#include <utility>

#include "fulldo/graph.hpp"
#include "fulldo/question.hpp"
#include "model/front/wording.hpp"

namespace fulldo::pictures {
namespace {

/// Below this, the doubles in which decide() gives its values have begun to lose digits.
constexpr double kLeastExactValue = 1e-290;

using ActionKey = std::pair<VariableId, State>;

ActionKey key_of(const Action& action) { return {action.lever, action.state}; }

/// Also those that are no cause of the goal, since the report shows where seeing misleads.
std::vector<Action> every_action(const Network& network, const Goal& goal) {
  std::vector<VariableId> levers;
  for (std::uint32_t i = 0; i < network.size(); ++i) {
    const VariableId id{i};
    const bool is_goal = std::ranges::count(goal.worths, id, &Worth::variable) > 0;
    if (!is_goal && !is_logic_gate(network[id])) levers.push_back(id);
  }
  return actions_on(network, levers);
}

class Adviser {
 public:
  Adviser(const CompiledModel& model, const Query& today, const ReportOptions& options,
          const Resources& resources)
      : model_(model),
        today_(today),
        goal_(options.goal),
        resources_(resources),
        asked_(options.deciding),
        offered_(asked_.actions.empty() ? every_action(model.network(), goal_) : asked_.actions) {
    advice_.has_costs = std::ranges::any_of(offered_, [](const Action& a) { return a.cost > 0; });
    advice_.nets_costs = advice_.has_costs && !goal_.is_probability;
    // A cost is set against a value, and so more of that must be better unless the reader says not.
    if (options.direction || advice_.nets_costs) {
      advice_.directions = {options.direction.value_or(Direction::kRaise)};
    } else {
      advice_.directions = {Direction::kLower, Direction::kRaise};
    }
  }

  Advice advise() && {
    add_effects();
    try {
      add_plans();
    } catch (const Error& error) {
      if (error.code() != Errc::kTooLarge || !keep_to_one_world()) throw;
      advice_.refusal = error.marked_message();
      add_plans();
    }
    for (auto& [key, plan] : singles_) advice_.singles.push_back(std::move(plan));
    for (std::vector<AdvisedPlan>* plans : {&advice_.best, &advice_.singles}) {
      std::ranges::stable_sort(*plans, std::greater(), [&](const AdvisedPlan& plan) {
        const Quantity gain = merit(plan);
        if (!gain.is_defined()) return std::tuple(-2, 0.0, 0.0);
        const int sign = gain.is_negative() ? -1 : 1;
        return std::tuple(sign, sign * gain.log(), -plan.cost);
      });
    }
    return std::move(advice_);
  }

 private:
  void add_effects() {
    const auto is_settled = [&](VariableId id) {
      return today_.finding(id) >= 0 || today_.intervention(id) != kNone;
    };
    const std::vector<VariableId> subjects = goal_.variables();
    if (std::ranges::all_of(subjects, is_settled)) return;
    Levers levers;
    for (const Action& action : asked_.actions) {
      if (std::ranges::count(subjects, action.lever) == 0) levers.add(action.lever);
    }
    const Effects& found =
        advice_.effects.emplace(goal_effects(model_, today_, goal_, levers, true, resources_))
            .effects;
    for (const std::vector<Effect>* list : {&found.effects, &found.apart}) {
      for (const Effect& effect : *list) effects_[{effect.lever, effect.state}] = &effect;
    }
  }

  /// Sets apart the actions that take a second world. Returns whether there are some, and others.
  bool keep_to_one_world() {
    const std::vector<bool> leads_to_finding = leading_to_findings(today_);
    const std::vector<bool> leads_to_goal = ancestors(model_.network(), goal_.variables());
    advice_.best.clear();
    advice_.disagreement.clear();
    singles_.clear();
    std::erase_if(offered_, [&](const Action& action) {
      if (!leads_to_finding[index(action.lever)] || !leads_to_goal[index(action.lever)]) {
        return false;
      }
      singles_[key_of(action)] = {
          .actions = {action}, .cost = action.cost, .unranked = "not ranked"};
      return true;
    });
    return !singles_.empty() && !offered_.empty();
  }

  [[nodiscard]] Decision decided(DecideOptions options, Direction direction) const {
    options.direction = direction;
    Decision decision = decide(model_, today_, goal_, options, resources_);
    if (decision.evidence.is_zero()) reject_impossible(model_, today_, resources_);
    return decision;
  }

  void add_plans() {
    DecideOptions each_alone = asked_;
    each_alone.actions = offered_;
    each_alone.budget.reset();
    each_alone.at_most = 1;
    each_alone.top = kAll;
    DecideOptions together = asked_;
    together.actions = offered_;
    // Only a cause of the goal can add to a plan, and the others would just widen the search.
    const std::vector<bool> causes = ancestors(model_.network(), goal_.variables());
    const auto is_idle = [&](const Action& action) { return !causes[index(action.lever)]; };
    if (!std::ranges::all_of(offered_, is_idle)) std::erase_if(together.actions, is_idle);
    std::optional<Decision> alone;
    for (const Direction direction : advice_.directions) {
      if (!alone || !std::ranges::all_of(alone->plans, &ActionPlan::is_determined)) {
        alone = decided(each_alone, direction);
        add_singles(*alone);
      }
      add_best(asked_.budget || asked_.at_most ? decided(together, direction) : *alone, direction);
    }
  }

  void add_singles(const Decision& decision) {
    advice_.baseline = decision.baseline;
    advice_.baseline_interval = decision.baseline_interval;
    if (advice_.effects && is_too_small(decision.baseline)) {
      advice_.baseline = advice_.effects->effects.baseline;
    }
    for (const ActionPlan& plan : decision.plans) {
      if (plan.actions.empty()) continue;
      const AdvisedPlan advised = restated(plan, decision);
      const auto [known, is_new] = singles_.try_emplace(key_of(plan.actions.front()), advised);
      // Of its two values, the one nearer to the baseline is the less favourable to its own way.
      if (!is_new && advised.change.log() < known->second.change.log()) known->second = advised;
    }
    for (const ActionPlan& plan : decision.unidentified) {
      singles_[key_of(plan.actions.front())] = restated(plan, decision);
    }
  }

  void add_best(const Decision& decision, Direction direction) {
    advice_.is_optimal &= decision.is_optimal;
    if (advice_.directions.size() == 1) advice_.disagreement = decision.disagreement;
    for (const ActionPlan& plan : decision.plans) {
      const AdvisedPlan advised = restated(plan, decision);
      const bool helps =
          !plan.actions.empty() && advice_.is_moved(advised.doing) && advised.way() == direction;
      if (helps && !merit(advised).is_negative()) advice_.best.push_back(advised);
    }
  }

  [[nodiscard]] bool is_too_small(double value) const {
    return goal_.is_probability && value < kLeastExactValue;
  }

  [[nodiscard]] AdvisedPlan restated(const ActionPlan& plan, const Decision& decision) const {
    AdvisedPlan advised{.actions = plan.actions,
                        .cost = plan.cost,
                        .doing = plan.value,
                        .is_determined = plan.is_determined || std::isnan(plan.value),
                        .doing_interval = plan.value_interval,
                        .change_interval = plan.change_interval};
    if (std::isnan(plan.value)) advised.unranked = front::kNotIdentifiedRemark;
    if (!advised.is_determined && plan.monotone && plan.independent) {
      advised.otherwise = plan.value == plan.monotone ? plan.independent : plan.monotone;
    }
    const auto found =
        plan.actions.size() == 1 ? effects_.find(key_of(plan.actions.front())) : effects_.end();
    const Effect* const effect = found == effects_.end() ? nullptr : found->second;
    if (effect != nullptr && effect->seeing && today_.finding(effect->lever) < 0) {
      advised.seeing = advice_.effects->gauge.level(effect->seeing);
    }
    if (is_too_small(plan.value) && effect != nullptr && !effect->reaches_context) {
      advised.doing = effect->doing;
    } else if (is_too_small(decision.baseline) && plan.value == decision.baseline) {
      advised.doing = advice_.baseline.size().is_zero() ? Quantity(0.0) : Quantity();
      if (!advised.doing.is_defined()) advised.unranked = "too small to rank";
    }
    advised.change = difference(advice_.baseline, advised.doing);
    return advised;
  }

  /// The change for the better, less the cost if that is in the same units.
  [[nodiscard]] Quantity merit(const AdvisedPlan& plan) const {
    if (!plan.change.is_defined()) return {};
    const Wide size = advice_.is_moved(plan.doing) ? plan.change.size() : Wide{};
    const bool is_worse =
        advice_.directions.size() == 1 && !size.is_zero() && plan.way() != advice_.directions[0];
    const Quantity gain = Change{size, is_worse};
    return goal_.is_probability ? gain : Quantity(gain.value() - plan.cost);
  }

  const CompiledModel& model_;
  const Query& today_;
  const Goal& goal_;
  const Resources& resources_;
  const DecideOptions& asked_;
  std::vector<Action> offered_;
  Advice advice_;
  std::map<ActionKey, const Effect*> effects_;
  std::map<ActionKey, AdvisedPlan> singles_;
};

}  // namespace

bool Advice::is_moved(Quantity number) const {
  const Quantity change = difference(baseline, number);
  return change.is_defined() && front::is_real({change.size()}, baseline.size());
}

Advice advice_on(const CompiledModel& model, const Query& today, const ReportOptions& options,
                 const Resources& resources) {
  return Adviser(model, today, options, resources).advise();
}

Quantity difference(Quantity from, Quantity to) {
  if (!from.is_defined() || !to.is_defined()) return {};
  if (from.is_negative() || to.is_negative()) return to.value() - from.value();
  return change_between(from.size(), to.size());
}

}  // namespace fulldo::pictures
