// With the rest of its row varied in proportion, P(y, e) and P(not y, e) are each a line in one
// parameter t, so P(y | e) is a ratio of lines and monotone (Chan and Darwiche, "When do numbers
// really matter?"). The derivatives give both lines. Each is kept as its values at t = 0 and t = 1,
// which are sums of positive terms, so that rows with a 0 or a 1 lose nothing to cancellation.
// A row's largest derivatives bound what any of its parameters can do, which rules most rows out of
// a short ranking before their lines are worked out.

#include "fulldo/sensitivity.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <span>

#include "circuits/support/checks.hpp"
#include "circuits/support/float_guard.hpp"
#include "fulldo/error.hpp"
#include "runtime/src/analysis/arithmetic.hpp"
#include "runtime/src/analysis/outcome.hpp"
#include "runtime/src/analysis/top_list.hpp"

namespace fulldo {
namespace {

using namespace analysis;

/// Keeps a bound on the safe side of rounding.
constexpr Wide kSlack{1 + 1e-9};
/// About what it takes to work out and rank one.
constexpr double kCyclesForAParameter = 300;

struct Line {
  /// The terms that do not use the parameter's row.
  Wide outside;
  /// The terms that do, at t = 0 and at t = 1.
  Wide at_zero;
  Wide at_one;

  /// `rest` is 1 - t, which t alone may have rounded away.
  [[nodiscard]] Wide at(double t, double rest) const {
    return outside + at_zero * Wide{rest} + at_one * Wide{t};
  }
};

/// Writes, for each of `count` terms, the sum of all the others.
template <class Term>
void sums_of_others(std::size_t count, Term term, std::span<Wide> out) {
  Wide sum;
  for (std::size_t i = 0; i < count; ++i) {
    out[i] = sum;
    sum = sum + term(i);
  }
  sum = {};
  for (std::size_t i = count; i-- > 0;) {
    out[i] = out[i] + sum;
    sum = sum + term(i);
  }
}

/// The sizes of the groups of rows from which every term of the polynomial uses exactly one.
std::vector<std::size_t> row_groups(const Network& network, const Variable& variable) {
  if (variable.mechanism != Mechanism::kNoisyMax) {
    return {variable.parameters.size() / variable.states.size()};
  }
  std::vector<std::size_t> groups;
  groups.reserve(variable.parents.size() + 1);
  for (const VariableId parent : variable.parents) groups.push_back(network[parent].states.size());
  groups.push_back(1);
  return groups;
}

/// For each row, the terms of one side that do not use it.
std::vector<Wide> outside_rows(const Network& network, const Variable& variable,
                               std::span<const Wide> slopes) {
  const std::size_t width = variable.states.size();
  std::vector<Wide> row_sums(slopes.size() / width);
  for (std::size_t row = 0; row < row_sums.size(); ++row) {
    Wide sum;
    for (std::size_t cell = row * width; cell < (row + 1) * width; ++cell) {
      const double parameter = variable.parameters[cell];
      if (parameter != 0) sum = sum + Wide{parameter} * slopes[cell];
    }
    row_sums[row] = sum;
  }
  std::vector<Wide> outside(row_sums.size());
  std::size_t first_row = 0;
  for (const std::size_t size : row_groups(network, variable)) {
    sums_of_others(
        size, [&](std::size_t i) { return row_sums[first_row + i]; },
        std::span(outside).subspan(first_row));
    first_row += size;
  }
  return outside;
}

/// For each parameter of a row, one side's slope along the rest of the row. That keeps its
/// proportions, or is shared equally if it is all zeros. `rests` holds 1 - t.
void slopes_of_rest(std::span<const double> row, std::span<const Wide> rests,
                    std::span<const Wide> slopes, std::span<Wide> out) {
  sums_of_others(row.size(), [&](std::size_t i) { return Wide{row[i]} * slopes[i]; }, out);
  for (std::size_t i = 0; i < row.size(); ++i) {
    if (!rests[i].is_zero()) {
      out[i] = out[i] / rests[i];
      continue;
    }
    for (std::size_t other = 0; other < row.size(); ++other) {
      if (other != i) out[i] = out[i] + slopes[other] / Wide{static_cast<double>(row.size() - 1)};
    }
  }
}

Wide largest(std::span<const Wide> numbers) {
  // They nearly always share an exponent, and then need no branches.
  Wide most = numbers.front();
  bool share_exponent = true;
  for (const Wide number : numbers) {
    most.significand = std::max(most.significand, number.significand);
    share_exponent &= number.exponent == most.exponent;
  }
  if (share_exponent) return most;
  most = {};
  for (const Wide number : numbers) {
    if (is_less(most, number)) most = number;
  }
  return most;
}

/// One parameter, and how P(y, e) and P(not y, e) depend on it.
struct Dependence {
  Parameter parameter;
  double rest = 0;
  Line with;
  Line against;
};

Parameter parameter_at(VariableId id, const Variable& variable, std::size_t cell) {
  const std::size_t width = variable.states.size();
  return {id, cell / width, static_cast<State>(cell % width), variable.parameters[cell]};
}

/// Skips a row unless `may_matter` holds for its largest slopes of P(y, e) and of P(not y, e).
void for_each_dependence(Evaluator& evaluator, const OutcomeSlopes& slopes, VariableId id,
                         const std::function<bool(Wide, Wide)>& may_matter,
                         const std::function<void(const Dependence&)>& visit) {
  const Network& network = evaluator.circuit().network();
  const Variable& variable = network[id];
  const std::size_t width = variable.states.size();
  std::vector<Wide> outside_with;
  std::vector<Wide> outside_against;
  std::vector<Wide> scratch;
  for (std::size_t first = 0; first < variable.parameters.size(); first += width) {
    const std::span<const Wide> with = slopes.with(id).subspan(first, width);
    const std::span<const Wide> against = slopes.against(id).subspan(first, width);
    evaluator.count_work(kCyclesForAParameter * static_cast<double>(width));
    if (!may_matter(largest(with), largest(against))) continue;
    if (scratch.empty()) {
      outside_with = outside_rows(network, variable, slopes.with(id));
      outside_against = outside_rows(network, variable, slopes.against(id));
      scratch.resize(3 * width);
    }
    const std::span<const double> row = std::span(variable.parameters).subspan(first, width);
    const std::span<Wide> rests = std::span(scratch).first(width);
    const std::span<Wide> rest_with = std::span(scratch).subspan(width, width);
    const std::span<Wide> rest_against = std::span(scratch).last(width);
    sums_of_others(width, [&](std::size_t i) { return Wide{row[i]}; }, rests);
    slopes_of_rest(row, rests, with, rest_with);
    slopes_of_rest(row, rests, against, rest_against);
    for (std::size_t i = 0; i < width; ++i) {
      const Parameter parameter = parameter_at(id, variable, first + i);
      visit({parameter,
             rests[i].value(),
             {outside_with[parameter.row], rest_with[i], with[i]},
             {outside_against[parameter.row], rest_against[i], against[i]}});
    }
  }
}

std::vector<VariableId> movable(const Network& network, Asked asked) {
  std::vector<VariableId> variables = asked_or(network, asked, [](VariableId) { return true; });
  std::erase_if(variables, [&](VariableId id) { return network[id].states.size() == 1; });
  return variables;
}

void add_range(const Dependence& dependence, const OutcomeSlopes& slopes, Wide baseline,
               double delta, TopList<Sensitivity>& ranking) {
  const auto& [parameter, rest, with, against] = dependence;
  // The derivative's numerator, without the product of the outside terms, which would only cancel.
  const Change cross =
      change_between(with.at_zero * against.at(1, 0) + with.outside * against.at_one,
                     with.at_one * against.at(0, 1) + with.outside * against.at_zero);
  const Wide evidence = slopes.with() + slopes.against();
  Sensitivity found{
      parameter, {cross.size / (evidence * evidence), cross.falls}, baseline, baseline};

  const double down = std::min(delta, parameter.value);
  const double up = std::min(delta, rest);
  const Wide with_below = with.at(parameter.value - down, rest + down);
  const Wide with_above = with.at(parameter.value + up, rest - up);
  const Wide below = with_below + against.at(parameter.value - down, rest + down);
  const Wide above = with_above + against.at(parameter.value + up, rest - up);
  // If one end makes the evidence impossible, both lines vanish there, and their ratio is constant.
  if (below.is_zero() || above.is_zero()) return ranking.add({}, found);
  found.low = with_below / below;
  found.high = with_above / above;
  if (is_less(found.high, found.low)) std::swap(found.low, found.high);
  // This is high - low, without the cancellation.
  ranking.add(score_of(cross.size * Wide{down + up} / (below * above)), found);
}

void add_tuning(const Dependence& dependence, double target, TopList<Tuning>& ranking) {
  const auto& [parameter, rest, with, against] = dependence;
  // The target is met where this line crosses zero.
  const auto excess = [&](double t) {
    return change_between(Wide{target} * dependence.against.at(t, 1 - t),
                          Wide{1 - target} * dependence.with.at(t, 1 - t));
  };
  const Change at_zero = excess(0);
  const Change at_one = excess(1);
  const Wide span = at_zero.size + at_one.size;
  if (span.is_zero()) return ranking.add({}, {parameter, Wide{parameter.value}, {}});
  if (!at_zero.size.is_zero() && !at_one.size.is_zero() && at_zero.falls == at_one.falls) return;
  const Wide evidence = at_one.size * (with.at(0, 1) + against.at(0, 1)) +
                        at_zero.size * (with.at(1, 0) + against.at(1, 0));
  if (evidence.is_zero()) return;

  const Wide new_value = at_zero.size / span;
  // Near 1, only the complements hold the digits.
  const Change change = parameter.value < 0.5 ? change_between(Wide{parameter.value}, new_value)
                                              : change_between(at_one.size / span, Wide{rest});
  ranking.add(score_of(change.size, true), {parameter, new_value, change});
}

void check_fraction(std::string_view name, double value) {
  if (value >= 0 && value <= 1) return;
  throw Error(Errc::kInvalidArgument, fmt::format("{} is {}; it must be from 0 to 1", name, value));
}

}  // namespace

std::vector<std::pair<VariableId, State>> row_condition(const Network& network, VariableId variable,
                                                        std::size_t row) {
  check_variable(network.size(), variable);
  const std::vector<VariableId>& parents = network[variable].parents;
  if (network[variable].mechanism == Mechanism::kNoisyMax) {
    for (const VariableId parent : parents) {
      if (row < network[parent].states.size()) return {{parent, static_cast<State>(row)}};
      row -= network[parent].states.size();
    }
    return {};
  }
  std::vector<std::pair<VariableId, State>> condition(parents.size());
  for (std::size_t position = parents.size(); position-- > 0;) {
    const std::size_t states = network[parents[position]].states.size();
    condition[position] = {parents[position], static_cast<State>(row % states)};
    row /= states;
  }
  return condition;
}

Sensitivities sensitivities(Evaluator& evaluator, const Query& query, Outcome outcome, Asked asked,
                            const SensitivityOptions& options) {
  const FloatGuard guard;
  check_fraction("delta", options.delta);
  const Network& network = evaluator.circuit().network();
  const std::vector<VariableId> variables = movable(network, asked);
  const OutcomeSlopes slopes(evaluator, query, outcome, variables);
  const std::optional<Wide> baseline = slopes.baseline();
  if (!baseline) return {};

  TopList<Sensitivity> ranking(options.top);
  ranking.expect(parameter_count(network, asked));
  const Wide evidence = slopes.with() + slopes.against();
  const Wide delta{options.delta};
  const auto may_matter = [&](Wide with, Wide against) {
    // P(e) falls by at most this, and the range is at most the derivative's numerator, times the
    // distance moved, over the square of what is left.
    const Wide fall = delta * (with + against);
    if (is_less(evidence, fall + fall)) return true;
    const Wide left = change_between(fall, evidence).size;
    const Wide cross = with * slopes.against() + against * slopes.with();
    return ranking.admits(score_of(kSlack * cross * (delta + delta) / (left * left)));
  };
  for (const VariableId id : variables) {
    if (slopes.matters(id)) {
      for_each_dependence(evaluator, slopes, id, may_matter, [&](const Dependence& dependence) {
        add_range(dependence, slopes, *baseline, options.delta, ranking);
      });
      continue;
    }
    for (std::size_t cell = 0; cell < network[id].parameters.size() && ranking.admits({}); ++cell) {
      ranking.add({}, {parameter_at(id, network[id], cell), {}, *baseline, *baseline});
    }
  }
  return {baseline, std::move(ranking).take()};
}

Tunings tunings(Evaluator& evaluator, const Query& query, Outcome outcome, double target,
                Asked asked, std::size_t top) {
  const FloatGuard guard;
  check_fraction("the target", target);
  const std::vector<VariableId> variables = movable(evaluator.circuit().network(), asked);
  const OutcomeSlopes slopes(evaluator, query, outcome, variables);
  if (!slopes.baseline()) return {};

  TopList<Tuning> ranking(top);
  // The target is met where these two are equal.
  const Wide with_share = Wide{1 - target} * slopes.with();
  const Wide against_share = Wide{target} * slopes.against();
  const Wide gap = change_between(with_share, against_share).size;
  const bool is_nearly_met = is_less(gap, Wide{1e-5} * (with_share + against_share));
  const auto may_matter = [&](Wide with, Wide against) {
    if (is_nearly_met || gap.is_zero()) return true;
    const Wide steepest = kSlack * (Wide{1 - target} * with + Wide{target} * against);
    return !is_less(steepest, gap) && ranking.admits(score_of(gap / steepest, true));
  };
  for (const VariableId id : variables) {
    if (!slopes.matters(id)) continue;
    const bool has_two_states = query.network()[id].states.size() == 2;
    for_each_dependence(evaluator, slopes, id, may_matter, [&](const Dependence& dependence) {
      // A row of two has one change, and its smaller entry shows more of the digits.
      const auto& [parameter, rest, with, against] = dependence;
      const bool is_larger =
          parameter.state == 0 ? parameter.value > rest : parameter.value >= rest;
      if (!has_two_states || !is_larger) add_tuning(dependence, target, ranking);
    });
  }
  return {slopes.baseline(), std::move(ranking).take()};
}

}  // namespace fulldo
