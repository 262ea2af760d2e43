#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "runtime/src/answers/results.hpp"
#include "runtime/src/numbers/workspace.hpp"
#include "runtime/src/pattern/pattern.hpp"
#include "runtime/src/sparse/kernels.hpp"
#include "runtime/src/thresholds.hpp"

namespace fulldo::runtime {

struct PricedTape {
  const ir::Tape* tape;
  /// For one row by itself.
  double cycles;
};

/// Answers the queries that a circuit's tapes were made for.
class SparseEngine {
 public:
  SparseEngine(const ir::CircuitContents& circuit, const Thresholds::TapeCost& cost);

  /// The cheapest tape that is exact for the pattern, or null.
  [[nodiscard]] const PricedTape* cheapest(const Pattern& pattern);

  /// The kernel that suits that many waiting rows.
  [[nodiscard]] const TapeKernel& kernel_for(const ir::Tape& tape, std::size_t rows) const;
  [[nodiscard]] const TapeKernel& row_kernel() const { return kernels_.one_row; }
  [[nodiscard]] const TapeKernel& extended_kernel() const { return kernels_.one_extended_row; }

  /// Runs the bottom-up pass, and the top-down pass if the tape has one: the compiler has written
  /// both as one list of instructions. Returns the first row's results. The next row's significands
  /// are one further on.
  [[nodiscard]] Results run(const ir::Tape& tape, const TapeKernel& kernel, const Batch& batch,
                            std::size_t first_row, std::size_t rows);

 private:
  struct Choice {
    PatternKey key;
    const PricedTape* tape = nullptr;
  };

  const ir::Factors& factors_;
  const TapeKernels& kernels_;
  /// Cheapest first.
  std::vector<PricedTape> tapes_;
  std::size_t slot_entries_;
  Workspace slots_;
  /// For the row's pattern, and for the cover's.
  std::array<Choice, 2> choices_;
};

}  // namespace fulldo::runtime
