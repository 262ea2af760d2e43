// The plans stay as they were ranked. Each draw of the tables builds the two worlds again, since
// the tables that join them are functions of the drawn ones, and values those plans in them.

#include "model/src/deciding/plan_intervals.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "fulldo/rows.hpp"
#include "model/front/room.hpp"

namespace fulldo::deciding {
namespace {

/// Building, checking and storing a parameter of two worlds takes about this many multiply-adds'
/// time.
constexpr double kTermsToRebuildAParameter = 100;

/// The baselines and the listed plans of some cases, as sweeps to read them from.
class Valuation {
 public:
  Valuation(const Preparation& prepared, const Batch& cases, std::span<const Decision> decisions)
      : prepared_(prepared), cases_(cases) {
    std::map<std::pair<VariableId, State>, std::uint32_t> places;
    for (const Action& action : prepared.rules.actions) {
      places.emplace(std::pair(action.lever, action.state), places.size());
    }
    for (std::size_t row = 0; row < decisions.size(); ++row) {
      if (decisions[row].plans.empty()) continue;
      add_reading(row, {});
      for (const ActionPlan& plan : decisions[row].plans) {
        std::vector<std::uint32_t> actions;
        for (const Action& action : plan.actions) {
          actions.push_back(places.at({action.lever, action.state}));
          used_.push_back(action);
        }
        add_reading(row, std::move(actions));
      }
    }
  }

  [[nodiscard]] std::span<const Action> used_actions() const { return used_; }
  [[nodiscard]] std::size_t sweep_count() const { return sweeps_.size(); }
  [[nodiscard]] std::size_t number_count() const { return 2 * readings_.size(); }

  /// For each case with plans, the value and the change of doing nothing, and then of each plan.
  [[nodiscard]] std::vector<double> numbers(std::span<const ActionCircuit> circuits) const {
    const std::vector<double> first = values_in(circuits.front());
    const std::vector<double> second = circuits.size() > 1 ? values_in(circuits.back()) : first;
    std::vector<double> numbers;
    for (std::size_t i = 0; i < readings_.size(); ++i) {
      const std::size_t baseline = readings_[i].baseline;
      numbers.push_back(prepared_.less_favourable({first[i], second[i]}));
      numbers.push_back(
          prepared_.less_favourable({first[i] - first[baseline], second[i] - second[baseline]}));
    }
    return numbers;
  }

 private:
  struct Reading {
    std::size_t row;
    std::optional<std::uint32_t> last_action;
    /// The place of the case's first reading.
    std::size_t baseline;
  };

  void add_reading(std::size_t row, std::vector<std::uint32_t> plan) {
    const bool is_first = readings_.empty() || readings_.back().row != row;
    Reading reading{.row = row,
                    .baseline = is_first ? readings_.size() : readings_.back().baseline};
    if (!plan.empty()) {
      reading.last_action = plan.back();
      plan.pop_back();
    }
    sweeps_[{row, std::move(plan)}].push_back(readings_.size());
    readings_.push_back(reading);
  }

  [[nodiscard]] std::vector<double> values_in(const ActionCircuit& circuit) const {
    ActionSweeps sweeps(circuit, cases_, {.threads = 1});
    const std::vector<Wide> evidence = sweeps.evidence();
    std::vector<double> values(readings_.size(), std::nan(""));
    for (auto first = sweeps_.begin(); first != sweeps_.end();) {
      sweeps.clear();
      auto end = first;
      for (; end != sweeps_.end() && !sweeps.is_full(); ++end) {
        sweeps.add(end->first.first, end->first.second);
      }
      sweeps.sweep();
      for (std::size_t added = 0; first != end; ++first, ++added) {
        for (const std::size_t i : first->second) {
          const auto& [row, last_action, baseline] = readings_[i];
          if (evidence[row].is_zero()) continue;
          const Wide joint = last_action ? sweeps.joint(added, *last_action) : sweeps.joint(added);
          values[i] = prepared_.value(joint, evidence[row]);
        }
      }
    }
    return values;
  }

  const Preparation& prepared_;
  Batch cases_;
  std::vector<Action> used_;
  /// For a case and a plan, the places of the readings that its sweep gives.
  std::map<std::pair<std::size_t, std::vector<std::uint32_t>>, std::vector<std::size_t>> sweeps_;
  std::vector<Reading> readings_;
};

/// The answer came from another circuit, with other last bits.
Interval stretched_to(Interval interval, double answer) {
  return {std::min(interval.low, answer), std::max(interval.high, answer), interval.is_thin};
}

std::vector<Interval> drawn_intervals(const Preparation& prepared, const Valuation& valuation,
                                      const Resources& resources) {
  const Network& network = prepared.model.network();
  const auto event_in = [&](const Network& tables) {
    return goal_event(prepared.model.with({tables}), prepared.goal, prepared.event_options);
  };
  std::vector<ActionCircuit> circuits;
  double terms = 0;
  std::size_t bytes = 0;
  for (const CircuitRecipe& recipe :
       prepared.recipes(valuation.used_actions(),
                        {.scope = prepared.scope, .dense_layers = true, .is_aside = true})) {
    const Circuit& circuit = circuits.emplace_back(event_in(network), recipe, resources).circuit();
    terms += 3 * terms_of(circuit) * static_cast<double>(valuation.sweep_count()) +
             kTermsToRebuildAParameter * static_cast<double>(circuit.network().parameter_count());
    bytes += thread_bytes(circuit) + 3 * circuit.image().size();
  }
  const auto numbers_under = [&](const Network& drawn) {
    const GoalEvent event = event_in(drawn);
    std::vector<ActionCircuit> rebuilt;
    rebuilt.reserve(circuits.size());
    for (const ActionCircuit& circuit : circuits) rebuilt.push_back(circuit.with_tables(event));
    return valuation.numbers(rebuilt);
  };
  IntervalOptions options{ever_observed(prepared.scope), draws_for(network, terms)};
  std::ranges::copy(prepared.rules.goal_variables, std::back_inserter(options.about));
  // Every draw's numbers are kept, to be sorted.
  const std::size_t drawn_bytes = options.draws * valuation.number_count() * sizeof(double);
  room::check(prepared.model, drawn_bytes, room::keep_fewer());
  Resources allowed = resources;
  allowed.threads = threads_within(prepared.model.max_memory_bytes(), bytes, resources.threads);
  return intervals(network, numbers_under, options, allowed);
}

}  // namespace

void add_intervals(const Preparation& prepared, const Batch& cases, std::span<Decision> decisions,
                   const Resources& resources) {
  const Valuation valuation(prepared, cases, decisions);
  if (valuation.sweep_count() == 0) return;
  std::vector<Interval> found;
  if (!fits([&] { found = drawn_intervals(prepared, valuation, resources); })) {
    if (resources.note)
      resources.note("there are no intervals; they need a larger " + setting("max_memory"));
    return;
  }
  auto next = found.begin();
  for (Decision& decision : decisions) {
    if (decision.plans.empty()) continue;
    decision.baseline_interval = stretched_to(*next, decision.baseline);
    next += 2;
    for (ActionPlan& plan : decision.plans) {
      plan.value_interval = stretched_to(*next++, plan.value);
      plan.change_interval = stretched_to(*next++, plan.value - decision.baseline);
    }
  }
}

}  // namespace fulldo::deciding
