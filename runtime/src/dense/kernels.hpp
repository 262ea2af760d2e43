#pragma once

#include <array>
#include <cstddef>

#include "runtime/src/dense/program.hpp"

namespace fulldo::runtime {

/// The most rows, and the most vectors or columns, that a kernel keeps in registers.
constexpr std::size_t kMaxTile = 4;

struct DenseKernels {
  /// By rows less one, and then by vectors or columns. 0 is for a width of less than a vector.
  using Tiles = std::array<std::array<Kernel, kMaxTile + 1>, kMaxTile>;
  /// By whether the rows leave `a` where it is, so that they can share its loads.
  using Products = std::array<Tiles, 2>;

  std::size_t lanes;
  /// The most vectors or columns that suit this target's registers.
  std::size_t max_tile_width;
  /// By Operation, up to kDot.
  std::array<Products, 3> products;

  /// One kernel for each Operation, which serves any step, for each kind of number and of sum.
  using General = std::array<Kernel, kOperationCount>;
  General plain;
  General extended;
  General maximising;
  General extended_maximising;

  [[nodiscard]] Kernel extended_for(const Step& step) const {
    return (step.maximises ? extended_maximising
                           : extended)[static_cast<std::size_t>(step.operation)];
  }
};

/// For the best instruction set that this processor has.
[[nodiscard]] const DenseKernels& dense_kernels();

}  // namespace fulldo::runtime
