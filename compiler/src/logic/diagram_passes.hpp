#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "compiler/src/logic/arithmetic.hpp"
#include "compiler/src/logic/decision_diagram.hpp"
#include "compiler/src/logic/large_array.hpp"
#include "compiler/src/logic/range_products.hpp"

namespace fulldo::logic {

/// For false, and for true.
using Pair = std::array<Number, 2>;

struct Weights {
  Pair sides;
  /// Whether they add up to 1 in every query.
  bool is_normalized = true;
};

/// The bottom-up and top-down passes over a diagram, as an arithmetic circuit. A function's weight
/// is the sum, over the settings of all levels in which it holds, of the product of their weights.
class DiagramPasses {
 public:
  /// `levels` has the weights of each level. `check` is called every so often, and may throw.
  DiagramPasses(Arithmetic& arithmetic, const DecisionDiagram& diagram, std::vector<Weights> levels,
                const std::function<void()>& check);

  /// Remembers the nodes that it passes, so a later function costs only its new ones.
  [[nodiscard]] Number weight_of(Literal function);
  /// Its two factors: for the levels from the function's own down, and for all above a level.
  [[nodiscard]] Number weight_below(Literal function);
  [[nodiscard]] Number weight_above(std::uint32_t level) { return skipped_.product(0, level); }
  /// Of leaving a level on one side, and skipping to another.
  [[nodiscard]] Number edge_weight(std::uint32_t from, bool side, std::uint32_t to) {
    return arcs_[arc_for(from, side, to)].weight;
  }

  /// The derivatives, in the weights of each level, of the sum of the functions' weights, each
  /// times its slope. They must be the only functions that were weighed. Call it once.
  [[nodiscard]] std::vector<Pair> derivatives(std::array<Literal, 2> functions, Pair slopes);

  /// Forgets what it remembers about the diagram's later nodes, and about any that it weighed after
  /// the first of those.
  void keep_first(std::uint32_t count);

 private:
  /// A node with its sign. Each branch is a node here, and the arc that leads to it.
  struct Node {
    Number weight;
    std::array<std::uint32_t, 2> branches{};
    std::array<std::uint32_t, 2> arcs{};
  };
  /// What all edges share that leave one level on one side, for the same lower level: the weight of
  /// that side, times both weights of every level that they skip.
  struct Arc {
    std::uint32_t from = 0;
    bool side = false;
    std::uint32_t to = 0;
    Number weight;
  };

  [[nodiscard]] std::uint32_t node_for(Literal function);
  [[nodiscard]] std::uint32_t arc_for(std::uint32_t from, bool side, std::uint32_t to);

  Arithmetic* arithmetic_;
  const DecisionDiagram* diagram_;
  const std::function<void()>* check_;
  std::vector<Weights> levels_;
  RangeProducts skipped_;
  /// The first two are the constants.
  LargeArray<Node> nodes_;
  /// By literal. It is 0 for one that is not weighed yet, as it is for true.
  LargeArray<std::uint32_t> places_;
  /// The first has the weight 0, and is for edges to false.
  std::vector<Arc> arcs_;
  /// By level and side, and then by the number of levels down, where 0 stands for all of them.
  std::vector<std::vector<std::uint32_t>> arc_places_;
};

}  // namespace fulldo::logic
