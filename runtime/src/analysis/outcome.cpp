#include "runtime/src/analysis/outcome.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "circuits/support/checks.hpp"
#include "fulldo/error.hpp"
#include "runtime/src/analysis/arithmetic.hpp"

namespace fulldo::analysis {
namespace {

std::vector<State> repeated(std::span<const State> row, std::size_t rows) {
  std::vector<State> cells;
  cells.reserve(rows * row.size());
  for (std::size_t i = 0; i < rows; ++i) cells.insert(cells.end(), row.begin(), row.end());
  return cells;
}

}  // namespace

void check_outcome(const Network& network, Outcome outcome) {
  if (index(outcome.variable) >= network.size() || outcome.state < 0 ||
      std::cmp_greater_equal(outcome.state, network[outcome.variable].states.size())) {
    throw Error(Errc::kInvalidArgument, "the outcome is not a state of a variable of the network");
  }
  if (outcome.chances.empty()) return;
  check_size("the list of the outcome's chances", outcome.chances.size(),
             network[outcome.variable].states.size());
  if (!std::ranges::all_of(outcome.chances, [](double each) { return each >= 0 && each <= 1; })) {
    throw Error(Errc::kInvalidArgument, "the outcome's chances must be from 0 to 1");
  }
}

void check_movable(const Variable& outcome, State finding, State intervention) {
  if (intervention == kNone && finding < 0) return;
  throw Error(
      Errc::kInvalidArgument,
      fmt::format("the outcome '{}' is already {}, so nothing can move it; remove that or "
                  "choose another outcome",
                  outcome.name, intervention != kNone ? "under an intervention" : "observed"));
}

void check_distinct(const Network& network, Asked asked) {
  if (asked.empty()) return;
  std::vector<std::uint8_t> is_named(network.size());
  for (const VariableId id : asked) {
    check_variable(network.size(), id);
    if (std::exchange(is_named[index(id)], 1) == 0) continue;
    throw Error(Errc::kInvalidArgument,
                fmt::format("'{}' is asked about twice; name it once", network[id].name));
  }
}

void make_finding_optional(VariableScope& variable) {
  variable.finding = FindingUse::kOptional;
  variable.fixed_state = 0;
}

Scope with_optional_findings(Scope scope) {
  for (VariableScope& variable : scope) {
    if (variable.is_always_observed()) make_finding_optional(variable);
  }
  return scope;
}

Query with_outcome(Query query, Outcome outcome, bool happens) {
  check_outcome(query.network(), outcome);
  const VariableId id = outcome.variable;
  const Variable& variable = query.network()[id];
  check_movable(variable, query.finding(id), query.intervention(id));
  const bool is_free = query.finding(id) == kNone && outcome.chances.empty();
  // One state is faster than a likelihood, since it takes an axis out of every layer.
  if (is_free && happens) return query.observe(id, outcome.state);
  if (is_free && variable.states.size() == 2) return query.observe(id, 1 - outcome.state);

  std::vector<double> weights(variable.states.size());
  for (std::size_t state = 0; state < weights.size(); ++state) {
    const double chance = happens ? outcome.chance(state) : 1 - outcome.chance(state);
    weights[state] = chance * query.weight(id, static_cast<State>(state));
  }
  return query.observe_likelihood(id, weights);
}

std::vector<bool> reaching(Evaluator& evaluator, const Query& query) {
  const std::span<const std::uint8_t> reaches = evaluator.reaches_evidence(query);
  return {reaches.begin(), reaches.end()};
}

QueryCopies::QueryCopies(const Query& query, std::size_t rows)
    : original_(query.batch()),
      rows_(rows),
      findings_(repeated(original_.findings, rows)),
      interventions_(repeated(original_.interventions, rows)) {}

void QueryCopies::observe(std::size_t row, VariableId variable, State state) {
  findings_[row * original_.findings.size() + index(variable)] = state;
}

void QueryCopies::intervene(std::size_t row, VariableId variable, State state) {
  interventions_.resize(findings_.size(), kNone);
  interventions_[row * original_.findings.size() + index(variable)] = state;
}

OutcomeSlopes::OutcomeSlopes(Evaluator& evaluator, const Query& query, Outcome outcome,
                             Asked variables)
    : extents_(evaluator.circuit().network().size()) {
  const Query happening = with_outcome(query, outcome, true);
  const std::vector<bool> reaches = reaching(evaluator, happening);
  std::vector<VariableId> asked;
  std::size_t first = 0;
  for (const VariableId id : variables) {
    if (!reaches[index(id)] || query.intervention(id) != kNone) continue;
    asked.push_back(id);
    extents_[index(id)] = {first, evaluator.circuit().network()[id].parameters.size()};
    first += extents_[index(id)].size;
  }
  slopes_.resize(2 * first);
  std::vector<Wide> lambda(state_count(query.network(), asked));
  const auto differentiate = [&](const Query& side, std::span<Wide> theta) {
    return asked.empty() ? evaluator.probability(side)
                         : evaluator.derivatives(side, theta, lambda, Derivative::kCausal, asked);
  };
  with_ = differentiate(happening, std::span(slopes_).first(first));
  against_ = differentiate(with_outcome(query, outcome, false), std::span(slopes_).last(first));
}

std::optional<Wide> OutcomeSlopes::baseline() const { return quotient(with(), with() + against()); }

bool OutcomeSlopes::matters(VariableId variable) const {
  return extents_[index(variable)].size > 0;
}

std::span<const Wide> OutcomeSlopes::with(VariableId variable) const {
  const auto [first, size] = extents_[index(variable)];
  return std::span(slopes_).subspan(first, size);
}

std::span<const Wide> OutcomeSlopes::against(VariableId variable) const {
  const auto [first, size] = extents_[index(variable)];
  return std::span(slopes_).subspan(slopes_.size() / 2 + first, size);
}

}  // namespace fulldo::analysis
