#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "runtime/src/dense/frame.hpp"
#include "runtime/src/dense/projection.hpp"

namespace fulldo::runtime {

/// Chooses the axes that a layer's kernels take a vector at a time, and moves them to the front of
/// `frame`, whose source strides are set. The rest follow, the longest-lived first.
/// Layers count as small up to `haste` times the thresholds.
/// Returns which operands must first be copied into another layout.
std::array<bool, 2> choose_vector_axes(std::span<const Node> nodes, std::uint32_t layer,
                                       std::size_t lanes, const Thresholds::Vectors& costs,
                                       double haste, Frame& frame);

}  // namespace fulldo::runtime
