#pragma once

// A layer multiplies two tables and sums some axes out, and each of its two derivatives is such a
// product too, of the same three tables in other roles. So one list of axes, with a stride for each
// table, describes all three.

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "runtime/src/dense/program.hpp"

namespace fulldo::runtime {

/// The tables that meet at a layer. A derivative has the layout of its table.
enum Role : std::uint8_t {
  kResult,
  /// The operands as the layer reads them, and as they were made. Those differ after a copy.
  kLeft,
  kRight,
  kLeftSource,
  kRightSource,
  kAnswer,
  /// An operand, summed over the axes that nothing else in a step has.
  kReduced,
  kPartialSums,
  /// A single number.
  kNoAxes,
  kRoleCount,
};

constexpr Role operand_role(std::size_t side) { return side == 0 ? kLeft : kRight; }
constexpr Role source_role(std::size_t side) { return side == 0 ? kLeftSource : kRightSource; }

struct FrameAxis {
  std::uint32_t variable;
  std::uint32_t extent;
  /// The layer that sums the variable out.
  std::uint32_t last_node;
  /// 0 in a table that lacks the axis.
  std::array<std::uint32_t, kRoleCount> strides;
};

/// A layer's axes. The first `vector_axes` are consecutive, innermost first, in at least two of its
/// three tables and absent from the other. That serves the layer and both its derivatives.
struct Frame {
  std::span<FrameAxis> axes;
  std::size_t vector_axes = 0;

  /// Gives `role` dense strides, in the order of the axes, for those that `has`. Returns its size.
  template <class Has>
  std::size_t lay_out(Role role, Has has, std::size_t size = 1) const {
    for (std::size_t i = 0; i < axes.size(); ++i) {
      const bool is_in = has(axes[i], i < vector_axes);
      axes[i].strides[role] = is_in ? static_cast<std::uint32_t>(size) : 0;
      if (is_in) size *= axes[i].extent;
    }
    return size;
  }

  /// From a table's first entry to just past its last.
  [[nodiscard]] std::size_t span_of(Role role) const {
    std::size_t last = 0;
    for (const FrameAxis& axis : axes) last += std::size_t{axis.extent - 1} * axis.strides[role];
    return last + 1;
  }
};

struct Table {
  Address address;
  Role role;
  /// Over 1 if each entry has a lane for each of so many rows. Its strides are then that much
  /// longer.
  std::uint32_t rows = 1;
};

}  // namespace fulldo::runtime
