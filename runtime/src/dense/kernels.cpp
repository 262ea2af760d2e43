// Every dense layer, in both passes, is a small matrix product whose tile stays in registers.
// A tile that would run off the end of its rows or its width is moved back to overlap the one
// before it. That writes some entries twice, with the same value, and saves a remainder loop.

#include "runtime/src/dense/kernels.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "runtime/src/dense/odometer.hpp"
#include "runtime/src/dense/small_kernels.hpp"
#include "runtime/src/numbers/simd_targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/src/dense/kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "runtime/src/numbers/arithmetic-inl.hpp"

// Tiles only stay in registers if their loops are unrolled early.
#define FULLDO_UNROLL _Pragma("GCC unroll 8")

HWY_BEFORE_NAMESPACE();
namespace fulldo::runtime::HWY_NAMESPACE {
namespace {

constexpr std::size_t kMaxLanes = 8;

/// A kTileWidth of 0 is one vector under a mask, which suits any width. Other tiles need none.
template <class Arithmetic, bool kPaired, bool kShared, std::size_t kRows, std::size_t kTileWidth>
HWY_FLATTEN void multiply_rows(const Step& step, const Memory& memory, std::size_t first,
                               std::size_t count) {
  using Number = typename Arithmetic::Number;
  constexpr std::size_t kLanes = Arithmetic::kLanes;
  constexpr std::size_t kVectors = std::max<std::size_t>(kTileWidth, 1);
  constexpr std::size_t kSpan = kVectors * kLanes;
  const Arithmetic math(memory.exponent_distance);
  const Loop rows = step.rows;
  const Loop inner = step.inner_sum;
  const std::size_t span = std::min<std::size_t>(step.width, kSpan);
  const std::size_t last_start = step.width - span;
  const std::size_t last_row = rows.extent - kRows;
  const auto tail = math.first(span);
  const auto offset = [&](std::size_t vector) {
    return vector > 0 && vector + 1 == kVectors ? span - kLanes : vector * kLanes;
  };
  const auto load = [&](const double* from, std::size_t vector) HWY_ATTR {
    return kTileWidth > 0 ? math.load(from + offset(vector)) : math.load(from, tail);
  };
  double* const out = memory.at(step.out);
  const double* const a = memory.at(step.a);
  const double* const b = memory.at(step.b);
  Odometer outer(memory.loops + step.first_loop, step.outer_count, first);
  Odometer sums(memory.loops + step.first_loop + step.outer_count, step.sum_count);

  do {
    for (std::size_t start = 0;; start = std::min(start + kSpan, last_start)) {
      for (std::size_t row = 0;; row = std::min(row + kRows, last_row)) {
        Number tile[kRows][kVectors];
        FULLDO_UNROLL for (std::size_t r = 0; r < kRows; ++r) {
          FULLDO_UNROLL for (std::size_t v = 0; v < kVectors; ++v) tile[r][v] = math.zero();
        }
        do {
          const double* x = a + outer.a + sums.a + start + row * rows.a;
          const double* y = b + outer.b + sums.b + (kPaired ? start : 0) + row * rows.b;
          std::size_t left = inner.extent;
          do {
            Number shared[kVectors];
            FULLDO_UNROLL for (std::size_t r = 0; r < kRows; ++r) {
              FULLDO_UNROLL for (std::size_t v = 0; v < kVectors; ++v) {
                if (!kShared || r == 0) shared[v] = load(x + r * rows.a, v);
                const Number other =
                    kPaired ? load(y + r * rows.b, v) : math.broadcast(y + r * rows.b);
                tile[r][v] = math.multiply_add(shared[v], other, tile[r][v]);
              }
            }
            x += inner.a;
            y += inner.b;
          } while (--left != 0);
        } while (sums.advance());
        double* const to = out + outer.out + start + row * rows.out;
        FULLDO_UNROLL for (std::size_t r = 0; r < kRows; ++r) {
          FULLDO_UNROLL for (std::size_t v = 0; v < kVectors; ++v) {
            double* const at = to + r * rows.out + offset(v);
            kTileWidth > 0 ? math.store(tile[r][v], at) : math.store(tile[r][v], at, tail);
          }
        }
        if (row == last_row) break;
      }
      if (start == last_start) break;
    }
  } while (--count != 0 && outer.advance());
}

template <class Arithmetic, bool kShared, std::size_t kRows, std::size_t kColumns>
HWY_FLATTEN void dot(const Step& step, const Memory& memory, std::size_t first, std::size_t count) {
  using Number = typename Arithmetic::Number;
  constexpr std::size_t kLanes = Arithmetic::kLanes;
  const Arithmetic math(memory.exponent_distance);
  const Loop rows = step.rows;
  const Loop columns = memory.loops[step.index];
  const Loop inner = step.inner_sum;
  const std::size_t last_row = rows.extent - kRows;
  const std::size_t last_column = columns.extent - kColumns;
  const std::size_t tail_start = (step.width - 1) / kLanes * kLanes;
  const auto tail = math.first(step.width - tail_start);
  double* const out = memory.at(step.out);
  const double* const a = memory.at(step.a);
  const double* const b = memory.at(step.b);
  Odometer outer(memory.loops + step.first_loop, step.outer_count, first);
  Odometer sums(memory.loops + step.first_loop + step.outer_count, step.sum_count);

  do {
    for (std::size_t column = 0;; column = std::min(column + kColumns, last_column)) {
      for (std::size_t row = 0;; row = std::min(row + kRows, last_row)) {
        Number tile[kRows][kColumns];
        FULLDO_UNROLL for (std::size_t r = 0; r < kRows; ++r) {
          FULLDO_UNROLL for (std::size_t c = 0; c < kColumns; ++c) tile[r][c] = math.zero();
        }
        const auto add = [&](const double* x, const double* y, auto... mask) HWY_ATTR {
          Number shared[kColumns];
          FULLDO_UNROLL for (std::size_t r = 0; r < kRows; ++r) {
            const Number other = math.load(y + r * rows.b, mask...);
            FULLDO_UNROLL for (std::size_t c = 0; c < kColumns; ++c) {
              if (!kShared || r == 0) {
                shared[c] = math.load(x + r * rows.a + c * columns.a, mask...);
              }
              tile[r][c] = math.multiply_add(shared[c], other, tile[r][c]);
            }
          }
        };
        do {
          const double* x = a + outer.a + sums.a + column * columns.a + row * rows.a;
          const double* y = b + outer.b + sums.b + row * rows.b;
          std::size_t left = inner.extent;
          do {
            for (std::size_t i = 0; i < tail_start; i += kLanes) add(x + i, y + i);
            add(x + tail_start, y + tail_start, tail);
            x += inner.a;
            y += inner.b;
          } while (--left != 0);
        } while (sums.advance());
        double* const to = out + outer.out + column * columns.out + row * rows.out;
        FULLDO_UNROLL for (std::size_t r = 0; r < kRows; ++r) {
          FULLDO_UNROLL for (std::size_t c = 0; c < kColumns; ++c) {
            math.store_total(tile[r][c], to + r * rows.out + c * columns.out);
          }
        }
        if (row == last_row) break;
      }
      if (column == last_column) break;
    }
  } while (--count != 0 && outer.advance());
}

template <class Arithmetic>
HWY_FLATTEN void gather(const Step& step, const Memory& memory, std::size_t first,
                        std::size_t count) {
  const Arithmetic math(memory.exponent_distance);
  const Loop rows = step.rows;
  const Loop inner = step.inner_sum;
  const std::size_t width = step.width;
  const std::uint32_t* const offsets = memory.gathers + step.index;
  double* const out = memory.at(step.out);
  const double* const a = memory.at(step.a);
  Odometer outer(memory.loops + step.first_loop, step.outer_count, first);
  Odometer sums(memory.loops + step.first_loop + step.outer_count, step.sum_count);

  do {
    for (std::size_t row = 0; row < rows.extent; ++row) {
      double* const to = out + outer.out + row * rows.out;
      const double* const from = a + outer.a + row * rows.a;
      if (inner.extent == 1) {
        FULLDO_UNROLL for (std::size_t i = 0; i < width; ++i) {
          math.store(math.load(from + offsets[i]), to + i);
        }
        continue;
      }
      for (std::size_t i = 0; i < width; ++i) {
        auto sum = math.zero();
        do {
          const double* const x = from + offsets[i] + sums.a;
          for (std::size_t k = 0; k < inner.extent; ++k) {
            sum = math.add(sum, math.load(x + k * inner.a));
          }
        } while (sums.advance());
        math.store(sum, to + i);
      }
    }
  } while (--count != 0 && outer.advance());
}

template <std::size_t kLanes, class Tag>
HWY_INLINE void transpose_square([[maybe_unused]] Tag tag,
                                 [[maybe_unused]] hn::Vec<Tag> (&square)[kLanes]) {
#if HWY_TARGET == HWY_AVX2
  // Shuffles that cross the two halves of a vector are slow here, so each entry takes only one.
  const auto even_top = hn::InterleaveLower(tag, square[0], square[1]);
  const auto odd_top = hn::InterleaveUpper(tag, square[0], square[1]);
  const auto even_bottom = hn::InterleaveLower(tag, square[2], square[3]);
  const auto odd_bottom = hn::InterleaveUpper(tag, square[2], square[3]);
  square[0] = hn::ConcatLowerLower(tag, even_bottom, even_top);
  square[1] = hn::ConcatLowerLower(tag, odd_bottom, odd_top);
  square[2] = hn::ConcatUpperUpper(tag, even_bottom, even_top);
  square[3] = hn::ConcatUpperUpper(tag, odd_bottom, odd_top);
#elif HWY_TARGET != HWY_SCALAR
  // Deals even and odd lanes apart, log2(lanes) times over.
  FULLDO_UNROLL for (std::size_t round = 1; round < kLanes; round *= 2) {
    hn::Vec<Tag> dealt[kLanes];
    FULLDO_UNROLL for (std::size_t k = 0; k < kLanes / 2; ++k) {
      dealt[k] = hn::ConcatEven(tag, square[2 * k + 1], square[2 * k]);
      dealt[kLanes / 2 + k] = hn::ConcatOdd(tag, square[2 * k + 1], square[2 * k]);
    }
    FULLDO_UNROLL for (std::size_t k = 0; k < kLanes; ++k) square[k] = dealt[k];
  }
#endif
}

HWY_FLATTEN void transpose_plane(const Step& step, const Memory& memory, std::size_t first,
                                 std::size_t count, std::size_t plane) {
  using Math = Plain<kMaxLanes>;
  constexpr std::size_t kLanes = Math::kLanes;
  const std::size_t width = step.width;
  const std::size_t height = step.rows.extent;
  const std::uint32_t* const from_rows = memory.gathers + step.index;
  const std::uint32_t* const to_rows = from_rows + width;
  double* const out = memory.at(step.out) + plane;
  const double* const a = memory.at(step.a) + plane;
  Odometer outer(memory.loops + step.first_loop, step.outer_count, first);
  do {
    for (std::size_t j = 0; j < height; j += kLanes) {
      const std::size_t rows = std::min(height - j, kLanes);
      const auto in_height = Math::first(rows);
      for (std::size_t i = 0; i < width; i += kLanes) {
        Math::Number square[kLanes];
        FULLDO_UNROLL for (std::size_t k = 0; k < kLanes; ++k) {
          square[k] =
              Math::load(a + outer.a + from_rows[std::min(i + k, width - 1)] + j, in_height);
        }
        transpose_square(Math::Tag(), square);
        const auto in_width = Math::first(std::min(width - i, kLanes));
        FULLDO_UNROLL for (std::size_t k = 0; k < kLanes; ++k) {
          if (k < rows) Math::store(square[k], out + outer.out + to_rows[j + k] + i, in_width);
        }
      }
    }
  } while (--count != 0 && outer.advance());
}

template <bool kIsExtended>
void transpose(const Step& step, const Memory& memory, std::size_t first, std::size_t count) {
  transpose_plane(step, memory, first, count, 0);
  if (kIsExtended) transpose_plane(step, memory, first, count, memory.exponent_distance);
}

void scale_again(const Step& step, const Memory& memory, std::size_t /*first*/,
                 std::size_t /*count*/) {
  const int shift = memory.shifts[step.index];
  if (shift == 0) return;
  const double factor = std::ldexp(1.0, shift);
  double* const table = memory.at(step.out);
  for (std::size_t i = 0; i < step.width; ++i) table[i] *= factor;
}

void rescale(const Step& step, const Memory& memory, std::size_t first, std::size_t count) {
  using Math = Plain<kMaxLanes>;
  const double* const table = memory.at(step.out);
  auto largest = Math::zero();
  for (std::size_t i = 0; i < step.width; i += Math::kLanes) {
    largest =
        hn::Max(largest, Math::load(table + i, Math::first(std::min(step.width - i, kMaxLanes))));
  }
  memory.shifts[step.index] = shift_for(hn::GetLane(hn::MaxOfLanes(Math::Tag(), largest)));
  scale_again(step, memory, first, count);
}

void skip(const Step& /*step*/, const Memory& /*memory*/, std::size_t /*first*/,
          std::size_t /*count*/) {}

/// As wide as the registers allow. Processors from before AVX2 are too rare for the code it takes.
constexpr std::size_t kMaxTileWidth = !HWY_ARCH_X86 || HWY_TARGET == HWY_AVX2 ? 2
                                      : HWY_TARGET <= HWY_AVX3                ? kMaxTile
                                                                              : 1;

/// A smaller tile can always stand in for a larger one.
constexpr std::size_t kMaxTileRows = Plain<kMaxLanes>::kLanes == 1 ? 1
                                     : kMaxTileWidth == 1          ? 2
                                                                   : kMaxTile;
/// Only here is a masked load slow enough to repay a second kernel for one vector.
constexpr bool kAvoidsMasks = HWY_TARGET == HWY_AVX2;

template <Operation kOperation, bool kShared, std::size_t kWantedRows, std::size_t kWidth>
constexpr Kernel product_kernel() {
  using Math = Plain<kMaxLanes>;
  constexpr std::size_t kRows = std::min(kWantedRows, kMaxTileRows);
  // One row shares nothing, and rows that share nothing gain little from a wide tile.
  constexpr bool kShares = kShared || kRows == 1;
  if constexpr (kWidth > (kShares ? kMaxTileWidth : 1)) {
    return nullptr;
  } else if constexpr (kOperation == Operation::kDot) {
    return dot<Math, kShares, kRows, std::max<std::size_t>(kWidth, 1)>;
  } else {
    constexpr bool kPaired = kOperation == Operation::kPairedRows;
    constexpr std::size_t kTileWidth = kWidth == 1 && !kAvoidsMasks ? 0 : kWidth;
    return multiply_rows<Math, kPaired, kShares, kRows, kTileWidth>;
  }
}

template <Operation kOperation, std::size_t... kTiles>
constexpr DenseKernels::Products product_kernels(std::index_sequence<kTiles...> /*tiles*/) {
  DenseKernels::Products products{};
  const auto set = [&](std::size_t tile, Kernel unshared, Kernel shared) {
    products[0][tile % kMaxTile][tile / kMaxTile] = unshared;
    products[1][tile % kMaxTile][tile / kMaxTile] = shared;
  };
  (set(kTiles, product_kernel<kOperation, false, kTiles % kMaxTile + 1, kTiles / kMaxTile>(),
       product_kernel<kOperation, true, kTiles % kMaxTile + 1, kTiles / kMaxTile>()),
   ...);
  return products;
}

template <template <std::size_t, bool> class Math, bool kIsExtended, bool kMaximises>
constexpr DenseKernels::General kGeneral = {
    multiply_rows<Math<kMaxLanes, kMaximises>, false, true, 1, 0>,
    multiply_rows<Math<kMaxLanes, kMaximises>, true, true, 1, 0>,
    dot<Math<kMaxLanes, kMaximises>, true, 1, 1>,
    gather<Math<1, kMaximises>>,
    transpose<kIsExtended>,
    kIsExtended ? skip : rescale,
    kIsExtended ? skip : scale_again,
    join_scalars<kIsExtended>,
    split_scalars<kIsExtended>};

}  // namespace

const DenseKernels* target_kernels() {
  constexpr auto kTiles = std::make_index_sequence<kMaxTile*(kMaxTile + 1)>();
  static constexpr DenseKernels kKernels = {
      Plain<kMaxLanes>::kLanes,
      kMaxTileWidth,
      {product_kernels<Operation::kScaledRows>(kTiles),
       product_kernels<Operation::kPairedRows>(kTiles), product_kernels<Operation::kDot>(kTiles)},
      kGeneral<Plain, false, false>,
      kGeneral<Extended, true, false>,
      kGeneral<Plain, false, true>,
      kGeneral<Extended, true, true>};
  return &kKernels;
}

}  // namespace fulldo::runtime::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace fulldo::runtime {

HWY_EXPORT(target_kernels);

const DenseKernels& dense_kernels() { return *HWY_DYNAMIC_DISPATCH(target_kernels)(); }

}  // namespace fulldo::runtime
#endif
