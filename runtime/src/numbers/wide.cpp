#include "fulldo/wide.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <utility>

#include "circuits/support/float_guard.hpp"

namespace fulldo {
namespace {

/// Past this, a significand in [0.5, 1) scales to 0 or infinity.
constexpr std::int64_t kFarExponent = 2200;

double scale(double significand, std::int64_t exponent) {
  return std::ldexp(significand,
                    static_cast<int>(std::clamp(exponent, -kFarExponent, kFarExponent)));
}

}  // namespace

Wide Wide::normalized(Wide number) {
  if (number.is_zero()) return {};
  // The host may treat a subnormal number as zero. Its bits are a whole multiple of 2^-1074.
  if (const std::uint64_t bits = number.bits(); bits >> 52U == 0) {
    number = {static_cast<double>(bits), number.exponent - 1074};
  }
  int shift = 0;
  const double fraction = std::frexp(number.significand, &shift);
  return {fraction, number.exponent + shift};
}

double Wide::scaled_value(Wide number) {
  const double value = scale(number.significand, number.exponent);
  if (value >= std::numeric_limits<double>::min()) return value;
  number = normalized(number);
  if (number.is_zero() || number.exponent < -1074) return 0;
  // The host may flush a subnormal result to zero.
  const FloatGuard guard;
  return scale(number.significand, number.exponent);
}

double Wide::logarithm(Wide number) {
  if (number.is_zero()) return -std::numeric_limits<double>::infinity();
  if (number.exponent == 0 && std::isnormal(number.significand)) {
    return std::log(number.significand);
  }
  // Equal numbers must give equal bits, however they split.
  number = normalized(number);
  if (number.exponent >= std::numeric_limits<double>::min_exponent &&
      number.exponent <= std::numeric_limits<double>::max_exponent) {
    return std::log(scaled_value(number));
  }
  return std::log(number.significand) + static_cast<double>(number.exponent) * std::numbers::ln2;
}

Wide Wide::aligned_sum(Wide left, Wide right) {
  if (left.is_zero()) return right;
  if (right.is_zero()) return left;
  Wide larger = normalized(left);
  Wide smaller = normalized(right);
  if (larger.exponent < smaller.exponent) std::swap(larger, smaller);
  return {larger.significand + scale(smaller.significand, smaller.exponent - larger.exponent),
          larger.exponent};
}

Wide Wide::moderated_product(Wide left, Wide right) {
  left = left.moderated();
  right = right.moderated();
  return {left.significand * right.significand, left.exponent + right.exponent};
}

Wide Wide::moderated_quotient(Wide left, Wide right) {
  left = left.moderated();
  right = right.moderated();
  return {left.significand / right.significand, left.exponent - right.exponent};
}

}  // namespace fulldo
