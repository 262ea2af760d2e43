// `sensitivity` on a diagram: how far each probability moves the expected utility of the best
// strategy, while that strategy stays as it is.
//
// Each utility gets a child whose states "gain" and "loss" are as likely as the utility is positive
// or negative. The expected utility is a weighted sum of those outcomes' probabilities, so the
// runtime's sensitivities add up to its own. Keeping the signs apart means that no utility is
// shifted, so a huge one leaves the small ones their digits. Each outcome takes passes of its own,
// so where there are many, those of one sign and of like size become one.

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <map>
#include <utility>

#include "circuits/support/names.hpp"
#include "fulldo/goal.hpp"
#include "fulldo/plan_cost.hpp"
#include "fulldo/sensitivity.hpp"
#include "model/front/wording.hpp"
#include "model/src/diagrams/diagram_inquiry.hpp"
#include "model/src/questions/questions.hpp"
#include "model/src/questions/showing.hpp"

namespace fulldo::questions {
namespace {

struct UtilityRange {
  Parameter parameter;
  double derivative = 0;
  /// What moving the parameter down, and up, adds to the expected utility.
  double down = 0;
  double up = 0;
  double low = 0;
  double high = 0;
};

struct UtilityRanges {
  std::optional<Strategy> strategy;
  std::vector<UtilityRange> ranges;
};

/// An outcome, and the utility that its probability counts for.
struct Stake {
  Outcome outcome;
  double scale;
};

Network with_utilities_as_outcomes(const Network& solved, std::vector<Stake>& stakes) {
  std::vector<Variable> variables(solved.variables().begin(), solved.variables().end());
  for (const UtilityNode& utility : solved.diagram().utilities) {
    const auto [least, most] = std::ranges::minmax(utility.values);
    const std::array extremes = {std::max(most, 0.0), std::min(least, 0.0)};
    Variable child{utility.name, {"gain", "loss", "neither"}, utility.parents};
    for (const double value : utility.values) {
      const double gain = value > 0 ? value / most : 0;
      const double loss = value < 0 ? value / least : 0;
      child.parameters.insert(child.parameters.end(), {gain, loss, 1 - gain - loss});
    }
    for (State state = 0; state < std::ssize(extremes); ++state) {
      const double scale = utility.weight * extremes[state];
      if (scale != 0) stakes.push_back({{static_cast<VariableId>(variables.size()), state}, scale});
    }
    variables.push_back(std::move(child));
  }
  return {solved.name(), std::move(variables)};
}

/// The stakes as events, each with the utility that its probability counts for as its scale.
std::vector<GoalEvent> events_for(const CompiledModel& outcomes, std::span<const Stake> stakes) {
  // Below this many, compiling a further network takes longer than their passes on a chain.
  constexpr std::size_t kFewestWorthJoining = 16;
  // A stake that is joined to one 2^8 times its size loses about two of its digits.
  constexpr int kBitsOfLikeSize = 8;
  std::map<std::pair<bool, int>, std::vector<Stake>> groups;
  for (const Stake& stake : stakes) {
    groups[{stake.scale < 0, std::ilogb(stake.scale) / kBitsOfLikeSize}].push_back(stake);
  }
  const auto cost_of = [](const Network& network) {
    return greedy_plan_cost(network, Scope(network.size()));
  };
  std::vector<GoalEvent> events;
  for (const auto& [kind, group] : groups) {
    if (group.size() >= kFewestWorthJoining) {
      Goal sum;
      for (const auto& [outcome, scale] : group) {
        sum.worths.push_back({outcome.variable, {0, 0, 0}});
        sum.worths.back().amounts[static_cast<std::size_t>(outcome.state)] = std::abs(scale);
      }
      GoalEvent joined = goal_event(outcomes, sum, {.must_rise = true});
      joined.scale = std::copysign(joined.scale, group.front().scale);
      // The sum ties its utilities together, which can widen the network.
      if (cost_of(joined.model.network()) <
          static_cast<double>(group.size()) * cost_of(outcomes.network())) {
        events.push_back(std::move(joined));
        continue;
      }
    }
    for (const auto& [outcome, scale] : group) events.push_back({outcomes, outcome, 0, scale});
  }
  return events;
}

Query carried_to(const Network& larger, const StrategyOptions& options) {
  Query query(larger);
  for (const auto& [variable, weights] : options.findings)
    query.observe_likelihood(variable, weights);
  for (const auto& [variable, state] : options.forced) query.intervene(variable, state);
  return query;
}

Records utility_range_records(std::span<const UtilityRange> ranges) {
  return parameter_records(ranges)
      .add("derivative", &UtilityRange::derivative)
      .add("low", &UtilityRange::low)
      .add("high", &UtilityRange::high)
      .done();
}

class UtilityRangesInquiry : public DiagramInquiry {
 public:
  UtilityRangesInquiry(const CompiledModel& model, const Settings& settings)
      : DiagramInquiry(model, settings),
        asked_(settings.variables("variables")),
        delta_(settings.number("delta").value_or(SensitivityOptions().delta)) {
    const Diagram& diagram = network().diagram();
    for (const VariableId id : asked_) {
      if (!diagram.is_decision(id)) continue;
      throw Error(Errc::kInvalidArgument,
                  quote(network()[id].name) +
                      " is a decision, which has no probabilities to vary; leave it out");
    }
    for (std::uint32_t i = 0; !settings.has("variables") && i < network().size(); ++i) {
      if (!diagram.is_decision(VariableId{i})) asked_.push_back(VariableId{i});
    }
  }

  [[nodiscard]] Answer evaluate(const Batch& batch, bool is_table,
                                const Resources& resources) const override {
    Answer found;
    const auto cases = solve_cases(found, batch, is_table, resources, [&](const Query& query) {
      UtilityRanges each = ranges_for(query, top().value_or(kAll), resources);
      if (each.ranges.empty()) found.statuses.back() = "no_parameters";
      return each;
    });
    found.cases = RecordsOf<UtilityRanges>(cases)
                      .add("baseline",
                           [](const UtilityRanges& each) {
                             return each.strategy ? Quantity(each.strategy->value) : Quantity();
                           })
                      .add("delta", [&](const UtilityRanges&) { return delta_; })
                      .done();
    found.lists.push_back(
        list_of("parameters", cases, &UtilityRanges::ranges, utility_range_records));
    return found;
  }

  [[nodiscard]] Page describe(const Query& query, const Resources& resources) const override {
    const UtilityRanges found = solved(query, resources, [&](const Query& asked) {
      return ranges_for(asked, top().value_or(kDefaultTableRows), resources);
    });
    const std::vector<UtilityRange>& ranges = found.ranges;
    const auto utilities = [&](std::string heading, double UtilityRange::* member) {
      Column column = texts(std::move(heading), ranges.size(),
                            [&](std::size_t i) { return format_utility(ranges[i].*member); });
      column.look = Column::Look::kNumber;
      return column;
    };
    const auto width = [&](std::size_t i) { return std::abs(ranges[i].up - ranges[i].down); };
    Page page = value_page(query, found.strategy.value());
    page.add_line(fmt::format(
        "Low and High bound it while one parameter moves by up to {}, and the strategy stays.",
        delta_));
    page.add_table(table_of(
        {texts("Parameter", ranges.size(),
               [&](std::size_t i) {
                 return front::describe_parameter(network(), ranges[i].parameter);
               }),
         numbers("Value", utility_range_records(ranges).numbers("value")),
         utilities("Derivative", &UtilityRange::derivative), utilities("Low", &UtilityRange::low),
         utilities("High", &UtilityRange::high), bars(ranges.size(), [&](std::size_t i) {
           return width(0) > 0 ? width(i) / width(0) : 0;
         })}));
    return page;
  }

 private:
  [[nodiscard]] UtilityRanges ranges_for(const Query& query, std::size_t most,
                                         const Resources& resources) const {
    const StrategyOptions options = options_for(query, resources);
    const Strategy strategy = best_strategy(network(), options);
    std::vector<Stake> stakes;
    const CompiledModel outcomes =
        model().with({with_utilities_as_outcomes(following(network(), strategy), stakes)});
    if (asked_.empty() || stakes.empty()) return {strategy};

    std::vector<std::optional<UtilityRange>> totals(network().parameter_count());
    for (const GoalEvent& event : events_for(outcomes, stakes)) {
      const Network& larger = event.model.network();
      const auto evaluator = event.model.evaluator_for({Scope(larger.size()), true}, resources);
      const double scale = event.scale;
      const auto [baseline, parameters] =
          sensitivities(*evaluator, carried_to(larger, options), event.outcome, asked_, {delta_});
      for (const auto& [parameter, derivative, low, high] : parameters) {
        const std::size_t width = network()[parameter.variable].states.size();
        std::optional<UtilityRange>& total = totals[network().parameter_offset(parameter.variable) +
                                                    parameter.row * width + parameter.state];
        if (!total) total = {parameter};
        if (derivative.size.is_zero()) continue;
        const auto move_to = [&, from = baseline.value().value()](Wide end) {
          return end.value() - from;
        };
        total->derivative += scale * Quantity(derivative).value();
        total->down += scale * move_to(derivative.falls ? high : low);
        total->up += scale * move_to(derivative.falls ? low : high);
      }
    }
    std::vector<UtilityRange> ranges;
    for (std::optional<UtilityRange>& total : totals) {
      if (!total) continue;
      total->low = strategy.value + std::min({total->down, total->up, 0.0});
      total->high = strategy.value + std::max({total->down, total->up, 0.0});
      ranges.push_back(*total);
    }
    std::ranges::stable_sort(ranges, std::greater(), [](const UtilityRange& range) {
      return std::abs(range.up - range.down);
    });
    ranges.resize(std::min(ranges.size(), most));
    return {strategy, std::move(ranges)};
  }

  std::vector<VariableId> asked_;
  double delta_;
};

}  // namespace

std::unique_ptr<Inquiry> inquire_utility_ranges(const CompiledModel& model,
                                                const Settings& settings) {
  return settings.has("outcome") || settings.has("target")
             ? nullptr
             : make<UtilityRangesInquiry>(model, settings);
}

}  // namespace fulldo::questions
