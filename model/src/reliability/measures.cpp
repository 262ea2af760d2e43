// The importance measures of reliability engineering. All come from the sweep of the outcome, which
// gives Q₁ = P(outcome | do(failed)) and Q₀ = P(outcome | do(ok)) for every event at once. For a
// variable without parents, P(v, e) is θ(v) · P(e | do(v)), so only gates take passes for
// marginals.

#include "model/src/reliability/measures.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <span>
#include <tuple>
#include <utility>

#include "circuits/support/names.hpp"
#include "fulldo/error.hpp"
#include "fulldo/needed_scope.hpp"
#include "model/front/wording.hpp"
#include "model/src/reliability/events.hpp"

namespace fulldo::reliability {
namespace {

bool is_larger(Wide a, Wide b) { return !a.is_zero() && (b.is_zero() || (a / b).value() > 1); }

std::optional<Wide> share(Wide part, Wide whole) {
  if (whole.is_zero()) return std::nullopt;
  return is_larger(part, whole) ? Wide{1} : part / whole;
}

/// Without one, every P(context) is 1 and takes no pass.
bool has_context(const Batch& batch) {
  return std::ranges::any_of(batch.findings, [](State state) { return state != kNone; }) ||
         std::ranges::count(batch.interventions, kEveryState) > 0;
}

/// What the passes for some findings e say about one event.
struct EventNumbers {
  Wide evidence;
  /// For each state, P(e | do(v)), and P(v, e) unless the event is basic.
  std::span<const Wide> doing;
  std::span<const Wide> seeing;
};

/// The states named failed and ok. Where there are none, those that do most and least harm.
template <class Doing>
std::pair<State, State> failed_and_ok(const Variable& variable, VariableId id, const Levers& events,
                                      const Doing& doing) {
  std::optional<State> worst;
  std::optional<State> best;
  const auto harm = [&](State state) { return doing(state).value_or(Wide{}); };
  for (State state = 0; state < std::ssize(variable.states); ++state) {
    if (events.allows(id, state) && (!worst || is_larger(harm(state), harm(*worst)))) worst = state;
  }
  const std::optional<State> named = state_named(variable, "failed");
  const State failed = named && events.allows(id, *named) ? *named : *worst;
  for (State state = 0; state < std::ssize(variable.states); ++state) {
    if (state != failed && (!best || is_larger(harm(*best), harm(state)))) best = state;
  }
  const std::optional<State> ok = state_named(variable, "ok");
  return {failed, ok && *ok != failed ? *ok : *best};
}

/// `with` has the outcome among its findings, and `without` the context alone.
Importance importance_of(const Query& context, VariableId id, const Levers& events,
                         const EventNumbers& with, const EventNumbers& without) {
  const Variable& variable = context.network()[id];
  const auto doing = [&](State state) {
    const auto cell = static_cast<std::size_t>(state);
    return share(with.doing[cell], without.doing[cell]);
  };
  Importance row{id};
  std::tie(row.failed, row.ok) = failed_and_ok(variable, id, events, doing);
  const auto failed = static_cast<std::size_t>(row.failed);
  const auto failure_in = [&](const EventNumbers& numbers) {
    if (!is_basic(variable)) return share(numbers.seeing[failed], numbers.evidence);
    const State forced = context.intervention(id);
    double theta = forced == row.failed || forced == kEveryState ? 1 : 0;
    if (forced == kNone) theta = variable.parameters[failed];
    return share(Wide{theta} * numbers.doing[failed], numbers.evidence);
  };
  const Wide q = *share(with.evidence, without.evidence);
  const Wide failure = *failure_in(without);
  const std::optional<Wide> if_failed = doing(row.failed);
  const std::optional<Wide> if_ok = doing(row.ok);
  row.failure = failure;
  row.diagnostic = failure_in(with);
  row.if_failed = if_failed;
  row.if_ok = if_ok;
  if (if_failed && !q.is_zero()) row.achievement = *if_failed / q;
  if (if_ok && !if_ok->is_zero()) row.reduction = q / *if_ok;
  if (!if_failed || !if_ok) return row;
  const Change change = change_between(*if_ok, *if_failed);
  row.birnbaum = change;
  if (!q.is_zero()) row.criticality = Change{change.size * failure / q, change.falls};
  return row;
}

void keep_greatest(std::vector<Importance>& rows, Measure by, std::size_t top) {
  // Equal parts get numbers that differ by rounding alone, and should stay in file order.
  const auto rounded = [](Quantity number) {
    constexpr double kDigits = 1e9;
    if (!number.is_defined()) return std::pair(-2, 0.0);
    if (number.size().is_zero()) return std::pair(0, 0.0);
    const int sign = number.is_negative() ? -1 : 1;
    return std::pair(sign, sign * std::round(kDigits * number.log()));
  };
  std::vector<std::pair<std::array<std::pair<int, double>, 2>, Importance>> keyed;
  keyed.reserve(rows.size());
  for (const Importance& row : rows) {
    const bool is_infinite = by.member == &Importance::reduction && row.removes_all_risk();
    keyed.push_back(
        {{is_infinite ? std::pair(2, 0.0) : rounded(row.*by.member), rounded(row.birnbaum)}, row});
  }
  std::ranges::stable_sort(keyed, std::greater(), &decltype(keyed)::value_type::first);
  rows.resize(std::min(rows.size(), top));
  for (std::size_t i = 0; i < rows.size(); ++i) rows[i] = keyed[i].second;
}

}  // namespace

/// The numbers of a batch, by row and then by event.
struct ImportanceMeasures::Passes {
  /// Call it for each row, and in that for each event, in order.
  EventNumbers next(std::size_t row, const Variable& event) {
    const auto take = [](const std::vector<Wide>& all, std::size_t& taken, std::size_t count) {
      return std::span(all).subspan(std::exchange(taken, taken + count), count);
    };
    const std::size_t states = event.states.size();
    return {evidence[row], take(doing, doing_taken, states),
            take(seeing, seeing_taken, is_basic(event) ? 0 : states)};
  }

  std::vector<Wide> evidence;
  std::vector<Wide> doing;
  std::vector<Wide> seeing;
  std::size_t doing_taken = 0;
  std::size_t seeing_taken = 0;
};

ImportanceMeasures::ImportanceMeasures(Network network, Outcome outcome, Levers events)
    : network_(std::move(network)), outcome_(outcome), events_(std::move(events)) {
  events_.check(network_);
  for (const VariableId id : events_.variables()) {
    if (network_[id].states.size() < 2) {
      throw Error(Errc::kInvalidArgument,
                  quote(network_[id].name) + " has one state, so it cannot fail; leave it out");
    }
    if (!is_basic(network_[id])) gates_.push_back(id);
  }
}

Scope ImportanceMeasures::scope(const Query& query) const {
  check_outcome_is_free(query.batch());
  Scope scope = needed_scope(Question::kSweep, query.narrowest_scope(), events_.variables());
  if (!gates_.empty()) scope = needed_scope(Question::kMarginals, std::move(scope), gates_);
  // A fixed finding folds into the circuit, which takes half the passes.
  const bool needs_both = has_context(query.batch()) || !gates_.empty();
  scope[index(outcome_.variable)].finding = needs_both ? FindingUse::kOptional : FindingUse::kFixed;
  scope[index(outcome_.variable)].fixed_state = needs_both ? 0 : outcome_.state;
  return scope;
}

std::vector<Importances> ImportanceMeasures::rank(Evaluator& evaluator, const Batch& batch,
                                                  Measure by, std::size_t top) const {
  check_outcome_is_free(batch);
  std::vector<State> findings(batch.findings.begin(), batch.findings.end());
  for (std::size_t row = 0; row < batch.rows; ++row) {
    findings[row * network_.size() + index(outcome_.variable)] = outcome_.state;
  }
  Passes with =
      run_passes(evaluator, {batch.rows, findings, batch.interventions, batch.likelihoods});
  Passes without = run_passes(evaluator, batch);

  std::vector<Importances> cases(batch.rows);
  Query context(network_);
  for (std::size_t row = 0; row < batch.rows; ++row) {
    Importances& each = cases[row];
    each.probability = share(with.evidence[row], without.evidence[row]);
    context.assign(batch, row);
    std::vector<std::uint8_t> reaches(network_.size());
    if (has_context(context.batch())) {
      std::ranges::copy(evaluator.reaches_evidence(context), reaches.begin());
    }
    for (const VariableId id : events_.variables()) {
      const EventNumbers happening = with.next(row, network_[id]);
      const EventNumbers at_all = without.next(row, network_[id]);
      if (!each.probability) continue;
      Importance found = importance_of(context, id, events_, happening, at_all);
      found.status = front::lever_status(found.birnbaum.is_defined(), reaches[index(id)] != 0);
      (found.status == kAnswered ? each.ranked : each.apart).push_back(found);
    }
    keep_greatest(each.ranked, by, top);
    keep_greatest(each.apart, by, top);
    for (std::size_t i = 0; i < each.ranked.size(); ++i) each.ranked[i].rank = i + 1;
  }
  return cases;
}

void ImportanceMeasures::check_outcome_is_free(const Batch& batch) const {
  for (std::size_t cell = index(outcome_.variable); cell < batch.findings.size();
       cell += network_.size()) {
    const bool is_forced = !batch.interventions.empty() && batch.interventions[cell] != kNone;
    if (batch.findings[cell] == kNone && !is_forced) continue;
    throw Error(Errc::kInvalidArgument,
                fmt::format("the outcome {} is already {}, so nothing can move it; remove that or "
                            "choose another outcome",
                            quote(network_[outcome_.variable].name),
                            is_forced ? "under an intervention" : "observed"));
  }
}

ImportanceMeasures::Passes ImportanceMeasures::run_passes(Evaluator& evaluator,
                                                          const Batch& batch) const {
  Passes passes{std::vector(batch.rows, Wide{1}),
                std::vector(batch.rows * state_count(network_, events_.variables()), Wide{1})};
  if (!gates_.empty()) {
    passes.seeing.resize(batch.rows * state_count(network_, gates_));
    std::vector<Wide> evidence(batch.rows);
    evaluator.joints(batch, evidence, passes.seeing, gates_);
  }
  if (has_context(batch))
    evaluator.sweep(batch, passes.evidence, passes.doing, events_.variables());
  return passes;
}

}  // namespace fulldo::reliability
