#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "fulldo/query.hpp"
#include "fulldo/scope.hpp"

namespace fulldo::deciding {

/// Rows that a batch can view, for a network that may have more variables than they came with.
class Rows {
 public:
  /// `likelihoods` may be those of the first variables alone.
  Rows(const Network& network, std::span<const double> likelihoods);

  /// Appends a row of `batch`, whose variables are the first of this network's. Where it forces a
  /// variable that has a copy in `after`, the copy is forced too.
  void add(const Batch& batch, std::size_t row, std::span<const VariableId> after = {});
  /// These change the last row.
  void observe(VariableId variable, State state);
  void intervene(VariableId variable, State state);

  void clear();
  [[nodiscard]] std::size_t size() const { return rows_; }
  /// Whether it is time to answer these rows, before they outgrow the processor's caches.
  [[nodiscard]] bool is_full() const;
  [[nodiscard]] Batch batch() const { return {rows_, findings_, interventions_, likelihoods_}; }

 private:
  std::size_t width_;
  std::size_t rows_ = 0;
  std::vector<State> findings_;
  std::vector<State> interventions_;
  std::vector<double> likelihoods_;
};

struct DistinctRows {
  /// Those that observe and force the same variables stand together.
  Rows rows;
  /// For each row of the batch, its place among them.
  std::vector<std::size_t> places;
};

/// Throws Error for arrays of the wrong size, a state that does not exist, or a full intervention.
[[nodiscard]] DistinctRows distinct_rows(const Network& network, const Batch& batch);

[[nodiscard]] std::span<const State> findings_in(const Batch& batch, std::size_t row);
/// Empty if no row of the batch intervenes.
[[nodiscard]] std::span<const State> interventions_in(const Batch& batch, std::size_t row);

/// Whether two rows' cells differ in their states alone.
[[nodiscard]] bool have_one_pattern(std::span<const State> left, std::span<const State> right);

/// The smallest scope that holds P(e) of each row.
[[nodiscard]] Scope scope_of_rows(const Network& network, const Batch& batch);

[[nodiscard]] std::vector<VariableId> ever_observed(const Scope& scope);

/// `today` for a network of `size` variables that starts with today's, as Rows::add() widens a row.
[[nodiscard]] Scope widened(Scope today, std::size_t size, std::span<const VariableId> after = {});

}  // namespace fulldo::deciding
