#pragma once

#include <cstdint>
#include <vector>

#include "circuits/ir/scalar_program.hpp"

namespace fulldo::ir {

/// The exported code reports any product above this, which leaves room to add them up.
constexpr double kLargestProduct = 0x1p1000;

/// Bounds on every value of a program that is not 0. Leaves are 0 or 1 and weights are positive,
/// so nothing cancels, and most programs are proved never to underflow and need no checks.
class Magnitudes {
 public:
  explicit Magnitudes(const ScalarProgram& program);

  /// Whether weight × first × second, in that order, stays a normal double or is exactly 0.
  [[nodiscard]] bool is_safe(const ScalarTerm& term) const;

  /// A checked product that underflows is raised to the smallest normal double, so it never becomes
  /// 0. An output of at least this size is right to rounding, however often that happened.
  [[nodiscard]] double smallest_trusted() const { return smallest_trusted_; }

 private:
  std::vector<double> least_;
  std::vector<double> most_;
  double smallest_trusted_ = 0;
};

}  // namespace fulldo::ir
