#pragma once

#include <bit>
#include <cstdint>
#include <limits>

namespace fulldo {

/// A non-negative number, significand × 2^exponent, that cannot underflow or overflow.
/// Equal numbers may split differently between the two.
struct Wide {
  double significand = 0;
  std::int64_t exponent = 0;

  [[nodiscard]] bool is_zero() const { return bits() << 1U == 0; }
  /// The nearest double, which is 0 for a number that is too small.
  [[nodiscard]] double value() const { return exponent == 0 ? significand : scaled_value(*this); }
  /// The natural logarithm; -infinity only for exactly zero.
  [[nodiscard]] double log() const { return logarithm(*this); }
  /// Whether the number is positive but below the smallest normal double.
  [[nodiscard]] bool underflows() const {
    return !is_zero() && value() < std::numeric_limits<double>::min();
  }

  [[nodiscard]] friend Wide operator+(Wide left, Wide right) {
    if (left.exponent != right.exponent || !left.is_moderate() || !right.is_moderate()) {
      return aligned_sum(left, right);
    }
    return {left.significand + right.significand, left.exponent};
  }
  [[nodiscard]] friend Wide operator*(Wide left, Wide right) {
    if (!left.is_moderate() || !right.is_moderate()) return moderated_product(left, right);
    return {left.significand * right.significand, left.exponent + right.exponent};
  }
  /// `right` must not be zero.
  [[nodiscard]] friend Wide operator/(Wide left, Wide right) {
    if (!left.is_moderate() || !right.is_moderate()) return moderated_quotient(left, right);
    return {left.significand / right.significand, left.exponent - right.exponent};
  }

 private:
  /// Tests go by these, because in a host linked with -ffast-math a subnormal number compares equal
  /// to 0. The empty statement stops clang from turning a test back into that comparison.
  [[nodiscard]] std::uint64_t bits() const {
    auto word = std::bit_cast<std::uint64_t>(significand);
    __asm__("" : "+r"(word));
    return word;
  }

  /// Zero, or within 2^±500, so that sums, products and quotients of two are normal doubles.
  [[nodiscard]] bool is_moderate() const {
    const std::uint64_t word = bits();
    return (word >> 52U) - (1023 - 500) < 1000 || word == 0;
  }
  [[nodiscard]] Wide moderated() const { return is_moderate() ? *this : normalized(*this); }

  // These take copies, so that the callers' numbers can stay in registers.
  /// The same number, with its significand in [0.5, 1).
  [[nodiscard]] static Wide normalized(Wide number);
  [[nodiscard]] static Wide aligned_sum(Wide left, Wide right);
  [[nodiscard]] static Wide moderated_product(Wide left, Wide right);
  [[nodiscard]] static Wide moderated_quotient(Wide left, Wide right);
  [[nodiscard]] static double scaled_value(Wide number);
  [[nodiscard]] static double logarithm(Wide number);
};

}  // namespace fulldo
