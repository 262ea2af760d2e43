#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "fulldo/effects.hpp"

namespace fulldo::analysis {

/// These throw Error: for a state that the network lacks, for an outcome whose finding or
/// intervention leaves nothing to move, and for a variable that is unknown or named twice.
void check_outcome(const Network& network, Outcome outcome);
void check_movable(const Variable& outcome, State finding, State intervention);
void check_distinct(const Network& network, Asked asked);

/// `asked`, checked, or if that is empty the variables for which `is_default` holds.
template <class Predicate>
std::vector<VariableId> asked_or(const Network& network, Asked asked, Predicate is_default) {
  check_distinct(network, asked);
  std::vector<VariableId> variables(asked.begin(), asked.end());
  if (asked.empty()) variables.reserve(network.size());
  for (std::uint32_t i = 0; asked.empty() && i < network.size(); ++i) {
    if (is_default(VariableId{i})) variables.push_back(VariableId{i});
  }
  return variables;
}

/// The scope in which each finding that `scope` requires may be any, or be missing.
[[nodiscard]] Scope with_optional_findings(Scope scope);
void make_finding_optional(VariableScope& variable);

/// The query with the finding that the outcome happens, or that it does not, on top of any other.
[[nodiscard]] Query with_outcome(Query query, Outcome outcome, bool happens);

/// Evaluator::reaches_evidence, to keep.
[[nodiscard]] std::vector<bool> reaching(Evaluator& evaluator, const Query& query);

/// Queries that differ from one query in a few cells.
class QueryCopies {
 public:
  /// `query` must outlive this.
  QueryCopies(const Query& query, std::size_t rows);

  void observe(std::size_t row, VariableId variable, State state);
  void intervene(std::size_t row, VariableId variable, State state);

  [[nodiscard]] Batch batch() const {
    return {rows_, findings_, interventions_, original_.likelihoods};
  }

 private:
  Batch original_;
  std::size_t rows_;
  std::vector<State> findings_;
  std::vector<State> interventions_;
};

/// P(y, e) and P(not y, e), and their derivatives. Keeping the two apart, and not P(y, e) and P(e),
/// loses no digits where the outcome is nearly certain.
class OutcomeSlopes {
 public:
  OutcomeSlopes(Evaluator& evaluator, const Query& query, Outcome outcome, Asked variables);

  [[nodiscard]] Wide with() const { return with_; }
  [[nodiscard]] Wide against() const { return against_; }
  [[nodiscard]] std::optional<Wide> baseline() const;

  /// Whether one of `variables` leads to the outcome or the evidence, and keeps its own table.
  [[nodiscard]] bool matters(VariableId variable) const;
  /// For a variable that matters, in the order of its parameters.
  [[nodiscard]] std::span<const Wide> with(VariableId variable) const;
  [[nodiscard]] std::span<const Wide> against(VariableId variable) const;

 private:
  struct Extent {
    std::size_t first = 0;
    std::size_t size = 0;
  };

  std::vector<Extent> extents_;
  Wide with_;
  Wide against_;
  /// Those of P(y, e), and then those of P(not y, e).
  std::vector<Wide> slopes_;
};

}  // namespace fulldo::analysis
