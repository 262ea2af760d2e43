#include "compiler/src/logic/joint_weights.hpp"

#include <algorithm>
#include <utility>

namespace fulldo::logic {

void JointWeights::start(const DecisionDiagram& diagram, DiagramPasses& passes) {
  diagram_ = &diagram;
  passes_ = &passes;
  keys_.resize(1);
  cells_.resize(1);
  buckets_.assign(16, 0);
}

Number JointWeights::weight_of(Literal first, Literal second) {
  const Cell cell = cell_for(first, second);
  return arithmetic_.product(passes_->weight_above(level_of(first, second)),
                             cells_[cell / 4][cell % 4]);
}

std::uint32_t JointWeights::level_of(Literal first, Literal second) const {
  return std::min(diagram_->level(first), diagram_->level(second));
}

JointWeights::Cell JointWeights::cell_for(Literal first, Literal second) {
  const std::uint32_t signs = 2 * (first.code % 2) + second.code % 2;
  for (std::uint32_t at = bucket_for(first.node(), second.node()); at != 0; at = keys_[at].next) {
    if (keys_[at].first == first.node() && keys_[at].second == second.node()) return 4 * at + signs;
  }
  count_pair_();
  first = Literal::of(first.node());
  second = Literal::of(second.node());
  const bool is_plain = first == kTrue || second == kTrue || first == second;
  return (is_plain ? add_plain_pair(first, second) : add_split_pair(first, second)) + signs;
}

JointWeights::Cell JointWeights::add_split_pair(Literal first, Literal second) {
  const std::uint32_t top = level_of(first, second);
  std::array<Sum, 4> sums;
  for (const bool side : {false, true}) {
    const auto below = [&](Literal function) {
      return diagram_->level(function) == top ? diagram_->branch(function, side) : function;
    };
    const Cell cell = cell_for(below(first), below(second));
    const Number edge = passes_->edge_weight(top, side, level_of(below(first), below(second)));
    for (std::uint32_t signs = 0; signs < 4; ++signs) {
      arithmetic_.add(sums[signs], edge, cells_[cell / 4][(cell % 4) ^ signs]);
    }
  }
  Cells cells;
  std::ranges::transform(sums, cells.begin(), [&](Sum sum) { return arithmetic_.total(sum); });
  return add(first, second, cells);
}

// One function decides both, since the other is the same or is true.
JointWeights::Cell JointWeights::add_plain_pair(Literal first, Literal second) {
  const Literal deciding = std::max(first, second);
  Cells cells;
  cells[(first == deciding ? 2 : 0) + (second == deciding ? 1 : 0)] =
      passes_->weight_below(!deciding);
  cells[0] = passes_->weight_below(deciding);
  return add(first, second, cells);
}

JointWeights::Cell JointWeights::add(Literal first, Literal second, const Cells& cells) {
  const auto place = static_cast<std::uint32_t>(keys_.size());
  keys_.push_back(
      {first.node(), second.node(), std::exchange(bucket_for(first.node(), second.node()), place)});
  cells_.push_back(cells);
  if (2 * keys_.size() > buckets_.size()) {
    buckets_.assign(4 * buckets_.size(), 0);
    for (std::uint32_t at = 1; at <= place; ++at) {
      keys_[at].next = std::exchange(bucket_for(keys_[at].first, keys_[at].second), at);
    }
  }
  return 4 * place;
}

std::uint32_t& JointWeights::bucket_for(std::uint32_t first, std::uint32_t second) {
  return buckets_[mixed(Literal::of(first), Literal::of(second)) & (buckets_.size() - 1)];
}

}  // namespace fulldo::logic
