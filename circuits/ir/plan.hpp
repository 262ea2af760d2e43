#pragma once

// The dense layers of a circuit. They are stored as a binary contraction tree and nothing else:
// each layer multiplies two tables and sums out the variables that no other table mentions. So the
// tree fixes every table's axes, and it stays valid when a query drops leaves or fixes variables.

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "circuits/ir/factors.hpp"
#include "fulldo/scope.hpp"

namespace fulldo::ir {

/// Strides are 32 bits, so a table has fewer entries than this, and fewer than 32 axes.
constexpr double kMaxLayerEntries = 1U << 31U;

/// Offsets in a workspace are 36 bits.
constexpr double kMaxWorkspaceEntries = 0x1p35;

/// Slices are numbered in 64 bits, and counted exactly in a double.
constexpr double kMaxSlices = 0x1p48;

struct Layer {
  std::uint32_t left;
  std::uint32_t right;
};

/// Nodes are numbered leaves first and then layers, in post order.
struct Plan {
  /// The variables whose tables are the leaves. Their parents are among them.
  std::vector<std::uint32_t> leaves;
  std::vector<Layer> layers;
  /// No table has an axis for these variables. The passes run once for each setting of them, which
  /// is a *slice*, and the slices' results are added up.
  std::vector<std::uint32_t> sliced;

  [[nodiscard]] std::uint32_t node_count() const {
    return static_cast<std::uint32_t>(leaves.size() + layers.size());
  }
};

/// An axis of a table. A table lists its axes by increasing variable.
struct Axis {
  std::uint32_t variable;
  /// How many of the leaves beneath the table mention the variable.
  std::uint32_t mentions;
};

/// Calls `visit(axis)` for each variable of either table, with the mentions of both added up.
template <class Visit>
void merge_axes(std::span<const Axis> left, std::span<const Axis> right, Visit visit) {
  auto l = left.begin();
  auto r = right.begin();
  while (l != left.end() && r != right.end()) {
    if (l->variable < r->variable) {
      visit(*l++);
    } else if (r->variable < l->variable) {
      visit(*r++);
    } else {
      visit(Axis{l->variable, l->mentions + r->mentions});
      ++l;
      ++r;
    }
  }
  while (l != left.end()) visit(*l++);
  while (r != right.end()) visit(*r++);
}

/// What a layer does with an axis of its operands.
enum class Fate : std::uint8_t { kKept, kSummed, kMaximised };

/// Calls `visit(axis, fate)` for each variable of either table. `mentions` has the count over all
/// leaves, and `is_maximised` a flag, for each variable. Without flags, every variable is summed.
///
/// A maximum cannot be moved inside a sum. So a maximised variable is carried up the tree until a
/// layer keeps no summed one, and that layer sums before it maximises. Under this rule any tree is
/// right for any set of maximised variables, and the planner's part is to keep its tables small.
template <class Visit>
[[gnu::always_inline]] inline void for_each_fate(std::span<const Axis> left,
                                                 std::span<const Axis> right,
                                                 std::span<const std::uint32_t> mentions,
                                                 std::span<const std::uint8_t> is_maximised,
                                                 Visit visit) {
  const auto is_open = [&](Axis axis) { return axis.mentions < mentions[axis.variable]; };
  if (is_maximised.empty()) {
    merge_axes(left, right,
               [&](Axis axis) { visit(axis, is_open(axis) ? Fate::kKept : Fate::kSummed); });
    return;
  }
  bool keeps_a_sum = false;
  merge_axes(left, right,
             [&](Axis axis) { keeps_a_sum |= is_open(axis) && is_maximised[axis.variable] == 0; });
  const Fate of_maximised = keeps_a_sum ? Fate::kKept : Fate::kMaximised;
  merge_axes(left, right, [&](Axis axis) {
    const Fate if_closed = is_maximised[axis.variable] != 0 ? of_maximised : Fate::kSummed;
    visit(axis, is_open(axis) ? Fate::kKept : if_closed);
  });
}

/// A layer's multiply-adds, and the entries of the largest table that it writes.
struct LayerSize {
  double terms = 1;
  double size = 1;
  std::size_t axes = 0;
};

/// The leaves of a plan, ready to contract.
struct LeafAxes {
  /// Leaves out the variables that have one state, are `sliced`, or that `scope` says are always
  /// observed, and sums out those that one table alone mentions. An empty `scope` observes none.
  LeafAxes(const Factors& factors, std::span<const std::uint32_t> leaves, const Scope& scope,
           std::span<const std::uint32_t> sliced = {});
  LeafAxes() = default;

  /// Sizes the layer that joins two tables, and writes the axes of its result to `kept`.
  LayerSize join(std::span<const std::uint32_t> cardinality, std::span<const Axis> left,
                 std::span<const Axis> right, std::vector<Axis>& kept) const {
    LayerSize layer;
    double maximised = 1;
    kept.clear();
    for_each_fate(left, right, mentions, is_maximised, [&](Axis axis, Fate fate) {
      const double states = cardinality[axis.variable];
      ++layer.axes;
      layer.terms *= states;
      if (fate == Fate::kMaximised) maximised *= states;
      if (fate != Fate::kKept) return;
      layer.size *= states;
      kept.push_back(axis);
    });
    // The sums of a layer that does both go into a table of their own.
    if (maximised > 1 && layer.terms > layer.size * maximised) {
      layer.size *= maximised;
      layer.terms += layer.size;
    }
    return layer;
  }

  /// Whether a table that has `axis` must keep it, for the sake of a leaf elsewhere.
  [[nodiscard]] bool keeps(Axis axis) const { return axis.mentions < mentions[axis.variable]; }

  std::vector<std::vector<Axis>> axes;
  /// For each variable, how many of all the leaves mention it.
  std::vector<std::uint32_t> mentions;
  /// For each variable, or empty if the scope maximises none.
  std::vector<std::uint8_t> is_maximised;
};

/// A leaf is a table of θ, a row of λ and their product.
[[nodiscard]] inline double entries_of_leaf(const Factors& factors, std::uint32_t leaf) {
  return 2.0 * factors.table_size[leaf] + factors.cardinality[leaf] + 3 * kTablePadding;
}

/// As PlanShape::workspace_entries, for leaves and padded layers of so many entries in all.
[[nodiscard]] double workspace_for(double entries, double largest_table);

/// The sizes in a plan. No projection onto a query in the same scope exceeds them.
struct PlanShape {
  /// Stops at a table of `max_entries` or more, and then only `largest_table` has meaning.
  PlanShape(const Factors& factors, const Plan& plan, const Scope& scope, double max_entries);

  [[nodiscard]] bool is_addressable() const {
    return largest_table < kMaxLayerEntries && workspace_entries < kMaxWorkspaceEntries &&
           slices <= kMaxSlices;
  }

  /// The multiply-adds in a bottom-up pass, over all the slices.
  double terms = 0;
  double slices = 1;
  double largest_table = 1;
  /// The doubles that hold every table and its derivative, and some room to rearrange them.
  double workspace_entries = 0;
  /// The axes that the layers loop over, in all.
  std::size_t loop_axes = 0;
  std::size_t max_layer_axes = 0;
};

}  // namespace fulldo::ir
