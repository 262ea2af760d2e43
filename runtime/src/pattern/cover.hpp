#pragma once

#include <cstddef>
#include <vector>

#include "runtime/src/pattern/pattern.hpp"

namespace fulldo::runtime {

/// One pattern that serves a block of rows, so that they share one route. A variable whose kind of
/// finding varies is treated as having a likelihood: it keeps its axis, and each row writes its own
/// λ. One that only some rows force keeps its table, and has Pattern::kSometimes.
class Cover {
 public:
  explicit Cover(const ir::CircuitContents& circuit);

  /// Covers rows [first, end) for the task of `asking`. They need not have been checked.
  void set_rows(const Pattern& asking, const Batch& batch, std::size_t first, std::size_t end);

  /// Whether every cell is empty or a state that exists. If not, the rows must be checked singly.
  [[nodiscard]] bool has_only_states() const { return has_only_states_; }
  /// False if only some rows put a variable under the full intervention.
  [[nodiscard]] bool serves_all_rows() const { return serves_all_rows_; }
  /// Whether the pattern is each row's own.
  [[nodiscard]] bool is_uniform() const { return is_uniform_; }
  /// Whether every row observes the variable in the same state.
  [[nodiscard]] bool is_fixed(std::uint32_t variable) const {
    return findings_.lowest[variable] == findings_.highest[variable];
  }

  [[nodiscard]] const Pattern& pattern() const { return pattern_; }

 private:
  /// For each variable, over the rows.
  struct Column {
    explicit Column(std::size_t variables)
        : lowest(variables), highest(variables), kinds(variables) {}

    std::vector<State> lowest;
    std::vector<State> highest;
    std::vector<State> kinds;
  };

  void scan(const State* cells, std::size_t rows, State kind_if_varied, Column& column);

  const ir::Factors& factors_;
  Pattern pattern_;
  Column findings_;
  Column interventions_;
  bool has_only_states_ = true;
  bool serves_all_rows_ = true;
  bool is_uniform_ = true;
};

}  // namespace fulldo::runtime
