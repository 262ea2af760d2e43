#include "fulldo/decide.hpp"

#include <algorithm>
#include <cmath>
#include <deque>
#include <list>
#include <optional>
#include <utility>

#include "circuits/support/float_guard.hpp"
#include "model/src/deciding/determinacy.hpp"
#include "model/src/deciding/plan_identifier.hpp"
#include "model/src/deciding/plan_intervals.hpp"
#include "model/src/deciding/preparation.hpp"
#include "model/src/deciding/rows.hpp"

namespace fulldo {
namespace deciding {
namespace {

/// A case's search learns nothing from a round until it ends, so larger rounds prune less.
constexpr std::size_t kMostSweepsInARound = 256;

/// Runs the searches for a batch of cases, in rounds that sweep many cases' plans at once.
class Rounds {
 public:
  Rounds(const Preparation& prepared, const Batch& cases, const Resources& resources)
      : prepared_(prepared),
        rules_(prepared.rules),
        cases_(cases),
        resources_(resources),
        facts_(rules_.network),
        identifier_(prepared.model, rules_.goal_variables) {
    for (const ActionCircuit& circuit : prepared.circuits) {
      sweeps_.emplace_back(circuit, cases, resources);
    }
  }

  std::vector<Decision> run() && {
    const std::vector<Wide> evidence = sweeps_.front().evidence();
    decisions_.resize(cases_.rows);
    for (std::size_t row = 0; row < cases_.rows; ++row) {
      decisions_[row].evidence = evidence[row];
      if (identifier_.has_doubt() && !evidence[row].is_zero()) set_unidentified_apart(row);
    }
    while (next_row_ < cases_.rows || !running_.empty()) {
      report_progress();
      gather();
      for (ActionSweeps& sweeps : sweeps_) sweeps.sweep();
      for (std::size_t i = 0; i < asked_.size(); ++i) hand_back(i);
    }
    return std::move(decisions_);
  }

 private:
  struct Running {
    std::size_t row;
    CaseSearch search;
  };

  [[nodiscard]] static bool has_baseline(const Decision& decision) {
    return !decision.evidence.is_zero() && !std::isnan(decision.baseline);
  }

  void report_progress() const {
    if (!resources_.progress) return;
    const auto done = static_cast<double>(next_row_ - running_.size());
    resources_.progress("searching for plans", done / static_cast<double>(cases_.rows));
  }

  /// For a loop whose every turn may walk the whole network.
  void count_walk() {
    constexpr std::size_t kVariablesBetweenReports = std::size_t{1} << 20;
    walked_ += rules_.network.size();
    if (walked_ < kVariablesBetweenReports) return;
    walked_ = 0;
    report_progress();
  }

  void set_unidentified_apart(std::size_t row) {
    Decision& decision = decisions_[row];
    if (!identifier_.is_identified(cases_, row, {})) decision.baseline = std::nan("");
    for (const Action& action : rules_.actions) {
      count_walk();
      if (has_baseline(decision) && identifier_.is_identified(cases_, row, {&action, 1})) continue;
      decision.unidentified.push_back({{action}, action.cost, std::nan("")});
      decision.unidentified.back().is_determined = false;
    }
  }

  [[nodiscard]] CaseSearch::Admission admission(std::size_t row) {
    if (!identifier_.has_doubt()) return {};
    return [this, row](std::span<const std::uint32_t> plan) {
      count_walk();
      return identifier_.is_identified(cases_, row, actions_at(plan));
    };
  }

  [[nodiscard]] std::vector<Action> actions_at(std::span<const std::uint32_t> places) const {
    std::vector<Action> actions;
    for (const std::uint32_t i : places) actions.push_back(rules_.actions[i]);
    return actions;
  }

  /// What a case asks for in a round does not depend on the other cases.
  void gather() {
    asked_.clear();
    for (ActionSweeps& sweeps : sweeps_) sweeps.clear();
    std::size_t held_bytes = 0;
    for (const Running& running : running_) held_bytes += running.search.held_bytes();
    // While the searches fill their memory, the first goes on alone, and frees its own at the end.
    const bool is_crowded = held_bytes > rules_.search_bytes;
    for (auto at = running_.begin(); !sweeps_.back().is_full();) {
      if (is_crowded && !asked_.empty()) return;
      if (at == running_.end()) {
        while (next_row_ < cases_.rows && !has_baseline(decisions_[next_row_])) ++next_row_;
        if (next_row_ == cases_.rows) return;
        const std::size_t row = next_row_++;
        at = running_.insert(at, {row, CaseSearch(rules_, findings_in(cases_, row),
                                                  interventions_in(cases_, row), admission(row))});
      }
      if (gather_from(*at) > 0) {
        ++at;
      } else {
        conclude(*at);
        at = running_.erase(at);
      }
    }
  }

  std::size_t gather_from(Running& running) {
    // Rounds start small, so that the search reaches large plans early.
    const std::size_t most = std::min(running.search.sweeps() + 1, kMostSweepsInARound);
    std::size_t count = 0;
    for (; count < most; ++count) {
      const std::optional<CaseSearch::PlanId> plan = running.search.next();
      if (!plan) break;
      asked_.emplace_back(&running, *plan);
      for (ActionSweeps& sweeps : sweeps_)
        sweeps.add(running.row, running.search.actions_of(*plan));
    }
    return count;
  }

  /// Gives a search the values from the `added`th sweep of this round.
  void hand_back(std::size_t added) {
    const auto [running, plan] = asked_[added];
    Decision& decision = decisions_[running->row];
    const auto value = [&](Wide joint) { return prepared_.value(joint, decision.evidence); };
    if (running->search.actions_of(plan).empty()) {
      decision.baseline = observed_value(running->row).value_or(value(sweeps_[0].joint(added)));
    }
    with_each_.resize(rules_.actions.size());
    for (std::size_t action = 0; action < with_each_.size(); ++action) {
      with_each_[action] = {value(sweeps_.front().joint(added, action)),
                            value(sweeps_.back().joint(added, action))};
    }
    running->search.take(plan, {decision.baseline, decision.baseline}, with_each_);
  }

  /// The goal's value, with no rounding, if the case observes all of it.
  [[nodiscard]] std::optional<double> observed_value(std::size_t row) const {
    double sum = 0;
    for (const auto& [id, amounts] : prepared_.goal.worths) {
      const State state = findings_in(cases_, row)[index(id)];
      if (state < 0) return std::nullopt;
      sum += amounts[static_cast<std::size_t>(state)];
    }
    return sum;
  }

  void conclude(Running& running) {
    Decision& decision = decisions_[running.row];
    std::optional<Determinacy> determinacy;
    if (prepared_.is_open) {
      determinacy.emplace(facts_.assign(cases_, running.row), rules_.goal_variables,
                          rules_.actions);
    }
    const auto plans_of = [&](std::span<const Candidate> candidates) {
      std::vector<ActionPlan> plans;
      plans.reserve(candidates.size());
      for (const Candidate& candidate : candidates) {
        count_walk();
        plans.push_back(plan_of(candidate, determinacy));
      }
      return plans;
    };
    decision.plans = plans_of(running.search.ranked());
    decision.disagreement = plans_of(running.search.disagreement());
    decision.is_optimal = running.search.is_optimal();
    decision.sweeps = running.search.sweeps();
  }

  [[nodiscard]] ActionPlan plan_of(const Candidate& candidate,
                                   const std::optional<Determinacy>& determinacy) const {
    ActionPlan plan{actions_at(candidate.actions)};
    for (const Action& action : plan.actions) plan.cost += action.cost;
    const auto [first, second] = candidate.values;
    plan.value = prepared_.less_favourable(candidate.values);
    plan.is_determined = !determinacy || determinacy->is_determined(plan.actions);
    if (prepared_.assume != Assumption::kIndependent) plan.monotone = first;
    if (prepared_.assume != Assumption::kMonotone) plan.independent = second;
    if (plan.is_determined) plan.monotone = plan.independent = plan.value;
    return plan;
  }

  const Preparation& prepared_;
  const SearchRules& rules_;
  Batch cases_;
  const Resources& resources_;
  /// Those of the case that is being concluded.
  Query facts_;
  PlanIdentifier identifier_;
  std::deque<ActionSweeps> sweeps_;
  std::vector<Decision> decisions_;
  std::size_t next_row_ = 0;
  std::size_t walked_ = 0;
  std::list<Running> running_;
  /// The plans of this round, in the order of their sweeps.
  std::vector<std::pair<Running*, CaseSearch::PlanId>> asked_;
  std::vector<Values> with_each_;
};

}  // namespace
}  // namespace deciding

Decider::Decider(const CompiledModel& model, const Need& cases, const Goal& goal,
                 DecideOptions options, const Resources& resources)
    : prepared_(std::make_shared<deciding::Preparation>(model, cases, goal, std::move(options),
                                                        resources)) {}

ByRow<Decision> Decider::decide(const Batch& cases, const Resources& resources) const {
  const FloatGuard guard;
  const Network& network = prepared_->rules.network;
  auto [distinct, places] = deciding::distinct_rows(network, cases);
  // A circuit may take more than was declared, and then the worlds would be the wrong ones.
  if (cases.rows > 0 &&
      !covers(prepared_->scope, deciding::scope_of_rows(network, distinct.batch()))) {
    throw Error(Errc::kOutOfScope,
                "a case has other findings or interventions than were declared for this decision; "
                "declare a wider scope");
  }
  std::vector<Decision> decisions = deciding::Rounds(*prepared_, distinct.batch(), resources).run();
  if (prepared_->gives_intervals) add_intervals(*prepared_, distinct.batch(), decisions, resources);
  return {std::move(decisions), std::move(places)};
}

double Decider::terms_for_a_case() const {
  const deciding::SearchRules& rules = prepared_->rules;
  return prepared_->terms *
         std::min(prepared_->likely_sweeps(), static_cast<double>(rules.max_sweeps));
}

std::size_t Decider::thread_bytes() const {
  const deciding::SearchRules& rules = prepared_->rules;
  std::size_t bytes = rules.at_most > 1 ? 2 * rules.search_bytes : 0;
  for (const deciding::ActionCircuit& circuit : prepared_->circuits)
    bytes += fulldo::thread_bytes(circuit.circuit());
  return bytes;
}

Decision decide(const CompiledModel& model, const Query& today, const Goal& goal,
                const DecideOptions& options, const Resources& resources) {
  return std::move(decide(model, today.batch(), goal, options, resources).distinct.front());
}

ByRow<Decision> decide(const CompiledModel& model, const Batch& cases, const Goal& goal,
                       const DecideOptions& options, const Resources& resources) {
  auto [distinct, places] = deciding::distinct_rows(model.network(), cases);
  const Need need{.scope = deciding::scope_of_rows(model.network(), distinct.batch()),
                  .queries = model.expect_rows(distinct.size())};
  ByRow<Decision> found =
      Decider(model, need, goal, options, resources).decide(distinct.batch(), resources);
  for (std::size_t& place : places) place = found.places[place];
  return {std::move(found.distinct), std::move(places)};
}

}  // namespace fulldo
