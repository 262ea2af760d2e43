#include "runtime/src/dense/small_kernels.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

#include "fulldo/wide.hpp"
#include "runtime/src/dense/odometer.hpp"
#include "runtime/src/numbers/extended.hpp"

namespace fulldo::runtime {
namespace {

constexpr int kFarExponent = 600;

/// The scalars of one row, and their product.
template <bool kIsExtended>
class Scalars {
 public:
  Scalars(const Step& step, const Memory& memory, std::size_t lane)
      : memory_(memory), lane_(lane), list_(memory.scalars, step.width) {
    for (const Scalar& scalar : list_) {
      const Wide value = value_of(scalar);
      value.is_zero() ? void(++zeros_) : void(product_ = product_ * value);
    }
    if (kIsExtended) return;
    // In doubles, an exponent that is far from 0 joins those of the rescaled tables.
    int exponent = 0;
    const double fraction = std::frexp(product_.significand, &exponent);
    exponent += static_cast<int>(product_.exponent);
    if (std::abs(exponent) > kFarExponent) shift_ = -exponent;
    product_ = {std::ldexp(fraction, exponent + shift_)};
  }

  [[nodiscard]] int shift() const { return shift_; }

  void write_product(Address to) const { store(zeros_ == 0 ? product_ : Wide{}, to); }

  /// Each is the product of the others. Zeros were left out, so none is divided by.
  void write_derivatives() const {
    for (const Scalar& scalar : list_) {
      if (!scalar.has_derivative) continue;
      const Wide value = value_of(scalar);
      if (zeros_ > (value.is_zero() ? 1 : 0)) {
        store({}, scalar.derivative);
      } else if (value.is_zero()) {
        store(product_, scalar.derivative);
      } else {
        store(kIsExtended ? product_ / value : Wide{product_.significand / value.significand},
              scalar.derivative);
      }
    }
  }

 private:
  [[nodiscard]] Wide value_of(const Scalar& scalar) const {
    const double* const at = memory_.at(scalar.value) + (scalar.has_rows ? lane_ : 0);
    if (!kIsExtended || *at == 0) return {*at};
    return {*at, static_cast<std::int64_t>(at[memory_.exponent_distance])};
  }

  void store(Wide number, Address to) const {
    double* const at = memory_.at(to) + lane_;
    *at = number.significand;
    if (!kIsExtended) return;
    extend(at, 1, at, memory_.exponent_distance);
    if (*at != 0) at[memory_.exponent_distance] += static_cast<double>(number.exponent);
  }

  const Memory& memory_;
  std::size_t lane_;
  std::span<const Scalar> list_;
  /// Of those that are not 0.
  Wide product_{1};
  int zeros_ = 0;
  int shift_ = 0;
};

}  // namespace

void multiply_few(const Step& step, const Memory& memory, std::size_t first, std::size_t count) {
  const Loop rows = step.rows;
  const Loop inner = step.inner_sum;
  double* const out = memory.at(step.out);
  const double* const a = memory.at(step.a);
  const double* const b = memory.at(step.b);
  Odometer outer(memory.loops + step.first_loop, step.outer_count, first);
  Odometer sums(memory.loops + step.first_loop + step.outer_count, step.sum_count);
  do {
    double* to = out + outer.out;
    const double* x = a + outer.a;
    const double* y = b + outer.b;
    for (std::uint32_t row = rows.extent; row != 0;
         --row, to += rows.out, x += rows.a, y += rows.b) {
      double sum = 0;
      do {
        std::size_t i = sums.a;
        std::size_t j = sums.b;
        std::uint32_t left = inner.extent;
        do {
          sum += x[i] * y[j];
          i += inner.a;
          j += inner.b;
        } while (--left != 0);
      } while (sums.advance());
      *to = sum;
    }
  } while (--count != 0 && outer.advance());
}

template <bool kIsExtended>
void join_scalars(const Step& step, const Memory& memory, std::size_t /*first*/,
                  std::size_t /*count*/) {
  for (std::size_t lane = 0; lane < step.rows.extent; ++lane) {
    const Scalars<kIsExtended> scalars(step, memory, lane);
    scalars.write_product(step.out);
    memory.shifts[std::size_t{step.index} * step.rows.extent + lane] = scalars.shift();
  }
}

template <bool kIsExtended>
void split_scalars(const Step& step, const Memory& memory, std::size_t /*first*/,
                   std::size_t /*count*/) {
  for (std::size_t lane = 0; lane < step.rows.extent; ++lane) {
    Scalars<kIsExtended>(step, memory, lane).write_derivatives();
  }
}

template void join_scalars<false>(const Step&, const Memory&, std::size_t, std::size_t);
template void join_scalars<true>(const Step&, const Memory&, std::size_t, std::size_t);
template void split_scalars<false>(const Step&, const Memory&, std::size_t, std::size_t);
template void split_scalars<true>(const Step&, const Memory&, std::size_t, std::size_t);

int shift_for(double largest) {
  return largest > 0 && largest < 0x1p-64 ? std::min(-std::ilogb(largest), 1000) : 0;
}

void scale_lanes_again(const Step& step, const Memory& memory, std::size_t /*first*/,
                       std::size_t /*count*/) {
  const std::span<const int> shifts(memory.shifts + step.index * kLaneRows, kLaneRows);
  if (std::ranges::max(shifts) == 0) return;
  std::array<double, kLaneRows> factors{};
  std::ranges::transform(shifts, factors.begin(), [](int shift) { return std::ldexp(1.0, shift); });
  double* const table = memory.at(step.out);
  for (std::size_t i = 0; i < step.width; i += kLaneRows) {
    for (std::size_t lane = 0; lane < kLaneRows; ++lane) table[i + lane] *= factors[lane];
  }
}

void rescale_lanes(const Step& step, const Memory& memory, std::size_t first, std::size_t count) {
  const double* const table = memory.at(step.out);
  std::array<double, kLaneRows> largest{};
  for (std::size_t i = 0; i < step.width; i += kLaneRows) {
    for (std::size_t lane = 0; lane < kLaneRows; ++lane) {
      largest[lane] = std::max(largest[lane], table[i + lane]);
    }
  }
  std::ranges::transform(largest, memory.shifts + step.index * kLaneRows, shift_for);
  scale_lanes_again(step, memory, first, count);
}

}  // namespace fulldo::runtime
