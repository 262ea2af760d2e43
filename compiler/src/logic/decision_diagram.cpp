// Bryant's diagrams with the negated edges and the cache of Brace, Rudell and Bryant (1990). With
// negation free, conjunction is the only operation. Nothing is collected, as the nodes of the last
// few conjunctions are most of those ever made.
//
// BuDDy keeps one diagram in global variables, so it could neither race several orders nor serve
// two threads, and it cannot stop after a number of steps.

#include "compiler/src/logic/decision_diagram.hpp"

#include <algorithm>
#include <utility>

namespace fulldo::logic {

DecisionDiagram::DecisionDiagram(std::uint32_t levels)
    : nodes_{{levels, kTrue, kTrue, 0}}, buckets_(16), memos_(32) {}

Literal DecisionDiagram::split(Literal left, Literal right) {
  const Node first = nodes_[left.node()];
  const Node second = nodes_[right.node()];
  if (const Memo& memo = memo_for(left, right); memo.left == left && memo.right == right) {
    return memo.result;
  }
  if (steps >= max_steps) return kUnfinished;
  if (++steps >= next_growth_) grow_memos();
  const std::uint32_t top = std::min(first.level, second.level);
  const auto below = [top](Literal literal, const Node& node, Literal branch) {
    return node.level == top ? branch.negated_if(literal.is_negated()) : literal;
  };
  const Literal left_high = below(left, first, first.high);
  const Literal right_high = below(right, second, second.high);
  __builtin_prefetch(&memo_for(std::min(left_high, right_high), std::max(left_high, right_high)));
  __builtin_prefetch(&nodes_[left_high.node()]);
  __builtin_prefetch(&nodes_[right_high.node()]);
  const Literal low = both(below(left, first, first.low), below(right, second, second.low));
  if (low == kUnfinished) return low;
  const Literal high = both(left_high, right_high);
  if (high == kUnfinished) return high;
  const Literal result = node_for(top, low, high);
  memo_for(left, right) = {left, right, result};
  return result;
}

Literal DecisionDiagram::node_for(std::uint32_t level, Literal low, Literal high) {
  if (low == high) return low;
  const bool negates = low.is_negated();
  low = low.negated_if(negates);
  high = high.negated_if(negates);
  std::uint32_t& bucket = bucket_for(level, low, high);
  for (std::uint32_t at = bucket; at != 0; at = nodes_[at].next) {
    const Node& node = nodes_[at];
    if (node.low == low && node.high == high && node.level == level) {
      return Literal::of(at).negated_if(negates);
    }
  }
  const std::uint32_t added = size();
  nodes_.push_back({level, low, high, std::exchange(bucket, added)});
  if (2 * nodes_.size() > buckets_.size()) fill_buckets(4 * buckets_.size());
  return Literal::of(added).negated_if(negates);
}

std::uint32_t& DecisionDiagram::bucket_for(std::uint32_t level, Literal low, Literal high) {
  return buckets_[mixed(low, high, level) & (buckets_.size() - 1)];
}

DecisionDiagram::Memo& DecisionDiagram::memo_for(Literal left, Literal right) {
  return memos_[mixed(left, right) & (memos_.size() - 1)];
}

void DecisionDiagram::fill_buckets(std::size_t count) {
  buckets_.assign(count, 0);
  nodes_.reserve(count / 2 + 1);
  for (std::uint32_t at = 1; at < size(); ++at) {
    Node& node = nodes_[at];
    node.next = std::exchange(bucket_for(node.level, node.low, node.high), at);
  }
}

void DecisionDiagram::grow_memos() {
  // The cache follows the steps, since a small result can take many, but it stays in proportion to
  // the nodes' memory.
  constexpr std::size_t kMostWhileSmall = std::size_t{1} << 16U;
  next_growth_ = 2 * steps;
  if (steps < 4 * memos_.size() || 4 * memos_.size() > std::max(buckets_.size(), kMostWhileSmall))
    return;
  const LargeArray<Memo> old = std::exchange(memos_, LargeArray<Memo>(4 * memos_.size()));
  for (const Memo& memo : old) {
    if (memo.left != kTrue) memo_for(memo.left, memo.right) = memo;
  }
}

void DecisionDiagram::keep_first(std::uint32_t count) {
  // Each bucket lists its newest node first.
  for (; size() > count; nodes_.pop_back()) {
    const Node& last = nodes_.back();
    bucket_for(last.level, last.low, last.high) = last.next;
  }
  for (Memo& memo : memos_) {
    if (std::max(memo.right, memo.result).node() >= count) memo = {};
  }
}

}  // namespace fulldo::logic
