#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "circuits/support/random.hpp"
#include "fulldo/network.hpp"
#include "model/src/learning/logit.hpp"

namespace fulldo::learning {

enum class Moved : std::uint8_t {
  kAllRows,
  kThinRows,  ///< Those alone, and as far as their own cases would let them.
};

/// What all tables of one draw multiply the weight of unseen events by.
[[nodiscard]] double draw_unseen_share(Random& random);

/// Draws one fitted table from its posterior. The network must outlive it.
class TableDraws {
 public:
  TableDraws(const Network& network, VariableId id);

  [[nodiscard]] VariableId id() const { return id_; }
  [[nodiscard]] bool has_thin_rows() const;

  /// Takes the fitted table, and changes it in place.
  void draw(Random& random, Moved moved, double unseen_share, std::span<double> table) const;

 private:
  void factor_precisions();
  [[nodiscard]] std::vector<double> draw_coefficients(Random& random) const;

  VariableId id_;
  const Variable* variable_;
  Terms terms_;
  double strength_;
  /// For each state, the Cholesky factor of the precision of the target's coefficients. Empty where
  /// the target is left out.
  std::vector<std::vector<double>> factors_;
};

}  // namespace fulldo::learning
