// A sample, or the most probable assignment, is one term of the polynomial. The bottom-up pass has
// left the value of every partial sum, so a term can be chosen one layer at a time from the root,
// with no search and no rejection.

#include "runtime/src/dense/decoder.hpp"

#include <algorithm>
#include <cmath>

#include "runtime/src/dense/odometer.hpp"
#include "runtime/src/numbers/extended.hpp"

namespace fulldo::runtime {

std::size_t Decoder::decode(std::span<State> states, Random* random) const {
  std::size_t weighed = 0;
  for (const Decision& decision : decisions_) {
    const double* a = memory_.at(decision.left);
    const double* b = memory_.at(decision.right);
    for (const FrameAxis& axis : decision.axes) {
      if (axis.strides[kResult] == 0) continue;
      const auto state = static_cast<std::size_t>(states[axis.variable]);
      a += state * axis.strides[kLeft];
      b += state * axis.strides[kRight];
    }
    Odometer terms(memory_.loops + decision.first_loop, decision.loop_count);
    const auto exponent = [&] {
      return a[terms.a + memory_.exponent_distance] + b[terms.b + memory_.exponent_distance];
    };
    double top = 4 * kExponentOfZero;
    if (is_extended_) {
      do {
        top = std::max(top, exponent());
      } while (terms.advance());
    }
    const auto value = [&] {
      const double product = a[terms.a] * b[terms.b];
      return is_extended_ ? product * std::exp2(exponent() - top) : product;
    };

    double total = 0;
    double largest = 0;
    std::size_t chosen = 0;
    do {
      const double term = value();
      total += term;
      ++weighed;
      if (term > largest) chosen = terms.out;
      largest = std::max(largest, term);
    } while (terms.advance());
    // Rounding may leave some of the total over, and then the last possible term stands.
    for (double left = random == nullptr ? -1 : random->uniform() * total; left >= 0;) {
      const double term = value();
      if (term > 0) chosen = terms.out;
      left -= term;
      if (!terms.advance()) break;
    }

    auto rest = static_cast<std::uint32_t>(chosen);
    for (const FrameAxis& axis : decision.axes) {
      if (axis.strides[kResult] != 0) continue;
      states[axis.variable] = static_cast<State>(rest % axis.extent);
      rest /= axis.extent;
    }
  }
  return weighed;
}

}  // namespace fulldo::runtime
