#pragma once

// The dense passes for one pattern, as a list of loop nests over strided tables. A program does not
// depend on which states a row has. A row only writes its λ and PIT leaves, and moves some base
// pointers to the entries for the states that it pins.

#include <cstddef>
#include <cstdint>

#include "runtime/src/answers/results.hpp"
#include "runtime/src/fixed_vector.hpp"
#include "runtime/src/techniques.hpp"

namespace fulldo::runtime {

/// A layer has fewer than 64 axes, and copying θ adds the fewer than 32 that a query fixes.
constexpr std::size_t kMaxAxes = 96;

/// A place in memory. The first bases are fixed, and each later one belongs to a Cursor.
struct Address {
  Address() = default;
  Address(std::uint32_t base_number, std::size_t entries) : base(base_number), offset(entries) {}

  // Packed, since a long program's steps are read from beyond the caches.
  std::size_t base : 28 = 0;
  std::size_t offset : 36 = 0;
};

constexpr std::uint32_t kThetaBase = 0;
constexpr std::uint32_t kAnswerBase = 1;
constexpr std::uint32_t kTableBase = 2;
constexpr std::uint32_t kFirstCursorBase = 3;

/// The rows that dense layers take at once, where they run in lanes.
constexpr std::size_t kLaneRows = 8;

struct Stride {
  std::uint32_t variable;
  std::uint32_t stride;
};

/// A base that each query moves to the entries for the states that it pins.
struct Cursor {
  Address start;
  /// Its strides are those of the program up to here, from the previous cursor's end.
  std::uint32_t strides_end;
};

/// A variable's leaves, which each query writes.
struct Input {
  /// θ is an input only in lanes, or where some rows of a cover take the PIT in its place.
  enum class Kind : std::uint8_t { kLambda, kPit, kTheta };

  std::uint32_t variable;
  Kind kind;
  std::size_t offset;
  /// In lanes: a PIT without an axis, which has only the leaf of each row's pinned state.
  bool is_pinned = false;
  /// For θ in lanes, among the program's: the strides of the pinned axes, and the loops over the
  /// others.
  std::uint32_t first_stride = 0;
  std::uint32_t strides_end = 0;
  std::uint32_t first_loop = 0;
  std::uint32_t loop_count = 0;
};

/// A table without axes. P(e) is the product of them all.
struct Scalar {
  Address value;
  Address derivative;
  bool has_rows;
  bool has_derivative = false;
};

struct Loop {
  std::uint32_t extent = 1;
  std::uint32_t out = 0;
  std::uint32_t a = 0;
  std::uint32_t b = 0;
};

enum class Operation : std::uint8_t {
  kScaledRows,    ///< out[i] = Σ a[i] × b, for i across the width.
  kPairedRows,    ///< out[i] = Σ a[i] × b[i]
  kDot,           ///< out = Σ Σ_i a[i] × b[i]
  kGather,        ///< out[i] = Σ a[gathers[i]]
  kTranspose,     ///< out[j][i] = a[i][j], with the offsets of the rows of each in the gathers.
  kRescale,       ///< Multiplies a table by a power of 2 that brings it near 1, and records it.
  kScaleAgain,    ///< Multiplies that table's derivative by the same power.
  kJoinScalars,   ///< out = the product of the scalars, rescaled in the same way.
  kSplitScalars,  ///< Writes the derivative of that product in each scalar.
};

constexpr std::size_t kOperationCount = 9;

constexpr bool is_product(Operation operation) { return operation <= Operation::kDot; }

struct Step;

/// What kernels read besides their step.
struct Memory {
  [[nodiscard]] double* at(Address address) const { return bases[address.base] + address.offset; }

  double* const* bases;
  const Loop* loops;
  const std::uint32_t* gathers;
  const Scalar* scalars;
  int* shifts;
  std::size_t exponent_distance;
};

/// Runs `count` turns of the step's outer loops, from turn `first`.
using Kernel = void (*)(const Step& step, const Memory& memory, std::size_t first,
                        std::size_t count);

/// Loops that move `out` are outer loops, `rows` and `columns`. The others are sums. So no entry
/// is written by two turns, and threads can share out the turns without changing any bit.
struct Step {
  Kernel kernel = nullptr;
  Address out;
  Address a;
  Address b;
  /// Consecutive entries, which kernels take a vector at a time.
  std::uint32_t width = 1;
  /// Into the program's gathers or shifts. For a dot, into its loops: that of the columns, which do
  /// not move `b`.
  std::uint32_t index = 0;
  /// Kernels keep several of these in registers.
  Loop rows;
  Loop inner_sum;
  /// The program's loops from here are the outer ones and then the further sums, inner first.
  std::uint32_t first_loop = 0;
  std::uint32_t turns = 1;
  std::uint8_t outer_count = 0;
  std::uint8_t sum_count = 0;
  Operation operation = Operation::kScaledRows;
  /// Its result is the same for every query of the pattern, and nothing overwrites it.
  bool is_constant : 1 = false;
  /// Its sums are maxima.
  bool maximises : 1 = false;
  float cycles = 0;
};

/// Two runs of steps that share no memory, [begin, middle) and [middle, end).
struct Fork {
  std::uint32_t begin;
  std::uint32_t middle;
  std::uint32_t end;
};

/// Forks hold at least this share of the work on each side, which bounds their number.
constexpr std::size_t kMaxForkShares = 32;
/// The most offsets in one table of a gather or a transpose.
constexpr std::uint32_t kMaxGatherWidth = 128;

struct Program {
  FixedVector<Step> steps;
  FixedVector<Loop> loops;
  FixedVector<std::uint32_t> gathers;
  FixedVector<Cursor> cursors;
  FixedVector<Stride> strides;
  FixedVector<Input> inputs;
  FixedVector<Scalar> scalars;
  /// By their beginning, and an enclosing fork before those inside it.
  FixedVector<Fork> forks;
  /// The steps before this are the bottom-up pass, and the rest are the top-down pass.
  std::size_t top_down_begin = 0;
  std::uint32_t shift_count = 0;
  Techniques techniques = 0;
  /// Estimates, for each query and for the first query's constant steps.
  double cycles = 0;
  double constant_cycles = 0;
};

}  // namespace fulldo::runtime
