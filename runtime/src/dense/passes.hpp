#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "runtime/src/dense/pool.hpp"
#include "runtime/src/dense/projection.hpp"
#include "runtime/src/dense/steps.hpp"

namespace fulldo::runtime {

/// A layer that sums, as a walk down the tree needs it.
struct Decision {
  Address left;
  Address right;
  std::span<const FrameAxis> axes;
  /// The program's loops over the summed axes. Their `out` counts the terms.
  std::uint32_t first_loop;
  std::uint32_t loop_count;
};

/// Writes the bottom-up and top-down passes over a projected tree as a program, and gives every
/// table its layout and its place. Only the constructor allocates.
class PassWriter {
 public:
  /// `capacity` is the circuit's WorkspaceSize::tables.
  PassWriter(const ir::Factors& factors, const Projection& projection, const DenseKernels& kernels,
             const Thresholds& thresholds, std::size_t capacity);

  void write(const Pattern& pattern);

  [[nodiscard]] const Program& program() const { return program_; }
  /// Of the workspace, that the program uses.
  [[nodiscard]] std::size_t entries() const {
    return scratch_.end() + constants_.end() + ir::kTablePadding;
  }
  /// From the root down, if the pattern's task decodes.
  [[nodiscard]] std::span<const Decision> decisions() const { return decisions_; }

 private:
  /// The pool that a table goes back to, if any.
  enum class Home : std::uint8_t { kNone, kScratch, kConstants };

  struct Storage {
    Address address;
    std::size_t size = 0;
    Home home = Home::kNone;
  };

  struct NodeLayout {
    Frame frame;
    /// After its parent is laid out, the copy that the parent reads if there is one.
    Storage value;
    Storage derivative;
    bool is_copied = false;
    std::uint32_t shift = 0;
  };

  /// A layer whose two subtrees are each worth a thread.
  struct OpenFork {
    std::uint32_t layer;
    Fork steps;
    std::array<std::size_t, 2> hidden;
  };

  void write_passes(std::size_t lanes);
  /// A sample draws at every layer that sums, and the best assignment chooses where one maximises.
  void write_decisions(bool draws);
  void find_forks();
  /// The first node of the second of a layer's two subtrees.
  [[nodiscard]] std::uint32_t middle_of(const Node& layer) const {
    return nodes_[std::max(layer.left, layer.right)].first;
  }
  void mark_forks(std::uint32_t node, bool is_bottom_up);

  Storage take(std::size_t size, bool is_constant);
  void give_back(const Storage& storage);
  Address with_cursor(Address start);
  Frame open_frame(std::size_t first_axis);
  [[nodiscard]] std::uint32_t rows_of(std::uint32_t node) const {
    return nodes_[node].is_constant ? 1 : rows_;
  }
  [[nodiscard]] Table value_of(std::uint32_t node, Role role) const {
    return {layouts_[node].value.address, role, rows_of(node)};
  }

  /// Calls `visit(variable, stride)` for each variable of a leaf that has more than one state.
  template <class Visit>
  void for_each_axis(const Node& leaf, Visit visit) const;
  void lay_out_leaf(std::uint32_t leaf);
  Address add_input(const Node& leaf, Input::Kind kind, std::size_t size);
  void gather_theta(std::uint32_t leaf, std::uint32_t first_stride);
  void write_bottom_up(std::uint32_t layer, std::size_t lanes);
  void copy_operand(const Frame& frame, std::size_t side, std::uint32_t operand);
  void write_top_down(std::uint32_t layer);
  void differentiate(std::uint32_t layer, std::size_t side);
  void write_root(std::uint32_t root);
  void differentiate_root(std::uint32_t root);
  /// Where the derivative of a leaf that is an answer goes, as an operand in that role.
  Table answer_for(const Frame& frame, const Node& leaf, Role role);
  /// Returns false, and writes nothing, if that would not be quicker than the plain product.
  bool write_reduced_answer(std::uint32_t layer, Table answer, Table other);
  Table state_answer(const Frame& frame, std::uint32_t variable);

  const ir::Factors& factors_;
  const Projection& projection_;
  const Thresholds& thresholds_;
  /// Over 1 if the rows are in lanes. Then no axis is a vector axis.
  std::uint32_t rows_;
  std::size_t lanes_;
  std::size_t capacity_;
  bool answers_each_parameter_ = false;
  bool keeps_values_ = false;
  std::span<const Node> nodes_;

  Program program_;
  /// Constants outlive a query, so they fill the workspace from its far end.
  Pool scratch_;
  Pool constants_;
  StepWriter steps_;
  FixedVector<NodeLayout> layouts_;
  FixedVector<FrameAxis> axes_;
  FixedVector<Decision> decisions_;
  FixedVector<OpenFork> forks_;
  /// For each node, whether a fork's branch begins or ends there.
  std::vector<bool> bounds_fork_;
};

}  // namespace fulldo::runtime
