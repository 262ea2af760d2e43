#include "fulldo/query.hpp"

#include <algorithm>
#include <utility>

#include "circuits/support/checks.hpp"

namespace fulldo {

Query::Query(Network network)
    : network_(std::move(network)),
      findings_(network_.size(), kNone),
      interventions_(network_.size(), kNone),
      likelihoods_(network_.state_count()) {}

void Query::check_state(VariableId variable, State state, State lowest) const {
  check_variable(network_.size(), variable);
  const Variable& named = network_[variable];
  if (state < lowest || state >= std::ssize(named.states)) reject_state(named, state);
}

Query& Query::observe(VariableId variable, State state) {
  check_state(variable, state, kNone);
  findings_[index(variable)] = state;
  return *this;
}

Query& Query::observe(std::string_view variable, std::string_view state) {
  const VariableId id = network_.id(variable);
  return observe(id, network_.state(id, state));
}

Query& Query::observe_one_of(VariableId variable, std::span<const State> states) {
  check_variable(network_.size(), variable);
  for (const State state : states) check_state(variable, state, 0);
  double* const weights = &likelihoods_[network_.state_offset(variable)];
  std::fill_n(weights, network_[variable].states.size(), 0);
  for (const State state : states) weights[state] = 1;
  findings_[index(variable)] = kLikelihood;
  has_had_likelihood_ = true;
  return *this;
}

Query& Query::observe_likelihood(VariableId variable, std::span<const double> weights) {
  check_variable(network_.size(), variable);
  check_likelihood(network_[variable], weights);
  std::ranges::copy(weights, &likelihoods_[network_.state_offset(variable)]);
  findings_[index(variable)] = kLikelihood;
  has_had_likelihood_ = true;
  return *this;
}

Query& Query::intervene(VariableId variable, State state) {
  check_state(variable, state, kEveryState);
  if (std::exchange(interventions_[index(variable)], state) != kNone) --intervention_count_;
  if (state != kNone) ++intervention_count_;
  return *this;
}

Query& Query::intervene(std::string_view variable, std::string_view state) {
  const VariableId id = network_.id(variable);
  return intervene(id, network_.state(id, state));
}

Query& Query::clear() {
  std::ranges::fill(findings_, kNone);
  has_had_likelihood_ = false;
  if (std::exchange(intervention_count_, 0) > 0) std::ranges::fill(interventions_, kNone);
  return *this;
}

State Query::finding(VariableId variable) const {
  check_variable(network_.size(), variable);
  return findings_[index(variable)];
}

State Query::intervention(VariableId variable) const {
  check_variable(network_.size(), variable);
  return interventions_[index(variable)];
}

std::span<const double> Query::likelihood(VariableId variable) const {
  check_variable(network_.size(), variable);
  return std::span(likelihoods_)
      .subspan(network_.state_offset(variable), network_[variable].states.size());
}

double Query::weight(VariableId variable, State state) const {
  check_state(variable, state, 0);
  const State found = finding(variable);
  if (found == kLikelihood) return likelihood(variable)[static_cast<std::size_t>(state)];
  return found == kNone || found == state ? 1 : 0;
}

Query& Query::assign(const Batch& batch, std::size_t row) {
  clear();
  const std::size_t size = findings_.size();
  const std::span<const State> findings = batch.findings.subspan(row * size, size);
  for (std::uint32_t i = 0; i < size; ++i) {
    if (findings[i] == kNone) continue;
    const VariableId id{i};
    if (findings[i] == kLikelihood && !batch.likelihoods.empty()) {
      observe_likelihood(
          id, batch.likelihoods.subspan(network_.state_offset(id), network_[id].states.size()));
    } else {
      observe(id, findings[i]);
    }
  }
  for (std::uint32_t i = 0; i < size && !batch.interventions.empty(); ++i) {
    const State forced = batch.interventions[row * size + i];
    if (forced != kNone) intervene(VariableId{i}, forced);
  }
  return *this;
}

Scope Query::narrowest_scope() const {
  Scope scope(findings_.size());
  for (std::size_t i = 0; i < scope.size(); ++i) {
    if (findings_[i] == kNone) scope[i].finding = FindingUse::kNever;
    if (findings_[i] >= 0) scope[i] = {FindingUse::kFixed, findings_[i]};
    scope[i].lever = interventions_[i] != kNone;
    scope[i].swept_only = !scope[i].lever;
    scope[i].target = interventions_[i] == kEveryState;
  }
  return scope;
}

}  // namespace fulldo
