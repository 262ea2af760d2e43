#pragma once

// The kernels that gain nothing from being built for each instruction set.

#include <cstddef>

#include "runtime/src/dense/program.hpp"

namespace fulldo::runtime {

/// A product of width 1, with as little to set up as can be.
void multiply_few(const Step& step, const Memory& memory, std::size_t first, std::size_t count);

/// Operation::kJoinScalars and kSplitScalars, for each of the step's rows.
template <bool kIsExtended>
void join_scalars(const Step& step, const Memory& memory, std::size_t first, std::size_t count);
template <bool kIsExtended>
void split_scalars(const Step& step, const Memory& memory, std::size_t first, std::size_t count);

/// Operation::kRescale and kScaleAgain, with a shift for each lane.
void rescale_lanes(const Step& step, const Memory& memory, std::size_t first, std::size_t count);
void scale_lanes_again(const Step& step, const Memory& memory, std::size_t first,
                       std::size_t count);

/// The power of 2 that brings a table's largest entry near 1. It changes no bit of any answer, so a
/// table that is large enough can stay as it is.
[[nodiscard]] int shift_for(double largest);

}  // namespace fulldo::runtime
