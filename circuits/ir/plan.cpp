#include "circuits/ir/plan.hpp"

#include <algorithm>
#include <utility>

namespace fulldo::ir {
namespace {

constexpr double kSpareEntries = 1 << 16;

bool always_observed(const Scope& scope, std::uint32_t variable) {
  return variable < scope.size() && scope[variable].is_always_observed();
}

}  // namespace

LeafAxes::LeafAxes(const Factors& factors, std::span<const std::uint32_t> leaves,
                   const Scope& scope, std::span<const std::uint32_t> sliced)
    : mentions(factors.size()) {
  std::vector<bool> is_sliced(factors.size());
  for (const std::uint32_t variable : sliced) is_sliced[variable] = true;
  axes.reserve(leaves.size());
  for (const std::uint32_t leaf : leaves) {
    std::vector<Axis>& table = axes.emplace_back();
    const auto add = [&](std::uint32_t variable) {
      if (factors.cardinality[variable] == 1 || always_observed(scope, variable)) return;
      if (is_sliced[variable]) return;
      table.push_back({variable, 1});
      ++mentions[variable];
    };
    std::ranges::for_each(factors.parents(leaf), add);
    add(leaf);
    std::ranges::sort(table, {}, &Axis::variable);
  }
  if (maximises(scope)) {
    is_maximised.resize(factors.size());
    std::ranges::transform(scope, is_maximised.begin(), &VariableScope::maximised);
  }
  std::vector<Axis> kept;
  for (std::vector<Axis>& table : axes) {
    join(factors.cardinality, table, {}, kept);
    table = kept;
  }
}

PlanShape::PlanShape(const Factors& factors, const Plan& plan, const Scope& scope,
                     double max_entries) {
  LeafAxes tables(factors, plan.leaves, scope, plan.sliced);
  for (const std::uint32_t variable : plan.sliced) slices *= factors.cardinality[variable];
  const auto add_axes = [&](std::size_t count) {
    loop_axes += count;
    max_layer_axes = std::max(max_layer_axes, count);
  };
  double entries = 0;
  for (const std::uint32_t leaf : plan.leaves) {
    entries += entries_of_leaf(factors, leaf);
    add_axes(factors.parents(leaf).size() + 1);
  }
  for (const auto [left, right] : plan.layers) {
    std::vector<Axis> kept;
    const LayerSize layer =
        tables.join(factors.cardinality, tables.axes[left], tables.axes[right], kept);
    add_axes(layer.axes);
    largest_table = std::max(largest_table, layer.size);
    if (layer.size >= max_entries) return;
    entries += layer.size + kTablePadding;
    terms += slices * layer.terms;
    if (!tables.is_maximised.empty()) {
      // Under some query, any layer may sum and then maximise into a table of at most half the
      // size.
      add_axes(layer.axes);
      entries += layer.size / 2 + kTablePadding;
    }
    tables.axes[left] = std::vector<Axis>();
    tables.axes[right] = std::vector<Axis>();
    tables.axes.push_back(std::move(kept));
  }
  workspace_entries = workspace_for(entries, largest_table);
}

double workspace_for(double entries, double largest_table) {
  return 2 * (entries + largest_table) + kSpareEntries;
}

}  // namespace fulldo::ir
