// The two passes of a circuit, over pairs of a probability and an expected utility. The first gives
// each node of a tree the product of the leaves below it, and the second that of all the others.

#include "compiler/src/diagram/outsides.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

#include "compiler/src/plan/elimination.hpp"

namespace fulldo::solving {
namespace {

compiler::Contraction contraction_over(const Problem& problem, std::span<const Potential> leaves,
                                       const Buckets& tables) {
  compiler::Contraction contraction{problem.factors.cardinality, {}, problem.thresholds};
  contraction.leaves.mentions.resize(problem.factors.size());
  for (const Potential& leaf : leaves) {
    std::vector<ir::Axis>& axes = contraction.leaves.axes.emplace_back();
    for (const std::uint32_t variable : tables.variables_of(leaf.chance, leaf.gain)) {
      axes.push_back({variable, 1});
      ++contraction.leaves.mentions[variable];
    }
    std::ranges::sort(axes, {}, &ir::Axis::variable);
  }
  // A variable that only one table has is summed out at that table's first product.
  for (std::vector<ir::Axis>& axes : contraction.leaves.axes) {
    std::erase_if(axes,
                  [&](ir::Axis axis) { return contraction.leaves.mentions[axis.variable] == 1; });
  }
  return contraction;
}

Potential product_over(std::span<const ir::Axis> kept, const Potential& a, const Potential& b,
                       Buckets& tables) {
  Potential both{tables.combine(Arithmetic::kSumOfProducts, a.chance, b.chance),
                 tables.combine(Arithmetic::kMaximumOfSums, a.gain, b.gain)};
  for (const std::uint32_t variable : tables.variables_of(both.chance, both.gain)) {
    if (std::ranges::count(kept, variable, &ir::Axis::variable) > 0) continue;
    const Table weighted =
        tables.combine(Arithmetic::kSumOfProducts, both.chance, both.gain, variable);
    both.chance =
        tables.combine(Arithmetic::kSumOfProducts, both.chance, TableProgram::one(), variable);
    both.gain = tables.combine(Arithmetic::kQuotient, weighted, both.chance);
  }
  return both;
}

}  // namespace

std::vector<Potential> write_outsides(const Problem& problem, TableProgram& program,
                                      std::vector<Potential> leaves,
                                      std::span<const std::uint32_t> wanted,
                                      const Variables& order) {
  Buckets tables(program, problem.factors.size(), order);
  const compiler::Contraction contraction = contraction_over(problem, leaves, tables);
  const compiler::Tree tree = compiler::tree_from_order(contraction, order);
  const compiler::SizedTree sized(contraction, tree);

  std::vector<Potential> inside = std::move(leaves);
  std::vector<bool> is_wanted(inside.size());
  for (const std::uint32_t leaf : wanted) is_wanted[leaf] = true;
  for (const auto [left, right] : tree.layers) {
    inside.push_back(product_over(sized.axes[inside.size()], inside[left], inside[right], tables));
    is_wanted.push_back(is_wanted[left] || is_wanted[right]);
  }

  std::vector<Potential> outside(inside.size());
  std::size_t node = inside.size();
  for (const auto [left, right] : std::views::reverse(tree.layers)) {
    --node;
    for (const auto& [child, sibling] : {std::pair(left, right), std::pair(right, left)}) {
      if (!is_wanted[child]) continue;
      outside[child] = product_over(sized.axes[child], outside[node], inside[sibling], tables);
    }
  }
  std::vector<Potential> found;
  found.reserve(wanted.size());
  for (const std::uint32_t leaf : wanted) found.push_back(outside[leaf]);
  return found;
}

}  // namespace fulldo::solving
