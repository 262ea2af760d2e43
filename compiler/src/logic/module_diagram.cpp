#include "compiler/src/logic/module_diagram.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

namespace fulldo::logic {

ModuleDiagram::ModuleDiagram(const Module& module, std::vector<std::uint32_t> order)
    : diagram(static_cast<std::uint32_t>(order.size())),
      module_(&module),
      order_(std::move(order)),
      levels_(order_.size()),
      entries_{{kTrue}},
      entry_of_{kTrue} {
  for (std::uint32_t level = 0; level < order_.size(); ++level) levels_[order_[level]] = level;
}

bool ModuleDiagram::build() {
  while (entry_of_.size() < module_->graph.size()) {
    const std::optional<Literal> entry = add_node(static_cast<std::uint32_t>(entry_of_.size()));
    if (!entry) return false;
    entry_of_.push_back(*entry);
  }
  if (!allowed_) allowed_ = add_all(required_);
  while (allowed_ && sides_.size() < 2) {
    const Literal side = entry_of(module_->root).negated_if(sides_.empty());
    const std::optional<Literal> entry = add_both(side, *allowed_);
    if (!entry) return false;
    sides_.push_back(*entry);
  }
  return allowed_.has_value();
}

std::optional<Literal> ModuleDiagram::add_node(std::uint32_t node) {
  const LogicGraph& graph = module_->graph;
  if (graph.kind(node) == NodeKind::kChoice) {
    return add({diagram.variable(levels_[graph.number(node)])});
  }
  if (graph.kind(node) == NodeKind::kAnd) return add_all(graph.operands(node));
  const Literal value = entry_of(graph.operands(node)[0]);
  const Literal entry = add({function(value), value, kTrue, entries_[value.node()].size});
  taps_.push_back({graph.number(node), entry.node()});
  if (graph.operands(node)[1] != kTrue) required_.push_back(graph.operands(node)[1]);
  return entry;
}

Literal ModuleDiagram::add(Entry entry) {
  entries_.push_back(entry);
  return Literal::of(static_cast<std::uint32_t>(entries_.size() - 1));
}

std::optional<Literal> ModuleDiagram::add_both(Literal left, Literal right) {
  const std::uint32_t before = diagram.size();
  const Literal result = diagram.both(function(left), function(right));
  if (result == DecisionDiagram::kUnfinished) return std::nullopt;
  const std::uint32_t size =
      std::max({diagram.size() - before, entries_[left.node()].size, entries_[right.node()].size});
  return add({result, left, right, size + 1});
}

// The two smallest go first, so that a large operand is copied as seldom as can be.
std::optional<Literal> ModuleDiagram::add_all(std::span<const Literal> operands) {
  if (operands.empty()) return kTrue;
  const auto is_later = [&](Literal a, Literal b) {
    return std::tuple(entries_[b.node()].size, diagram.level(function(a)), b) <
           std::tuple(entries_[a.node()].size, diagram.level(function(b)), a);
  };
  const auto take = [&] {
    std::ranges::pop_heap(waiting_, is_later);
    const Literal first = waiting_.back();
    waiting_.pop_back();
    return first;
  };
  const auto put = [&](Literal entry) {
    waiting_.push_back(entry);
    std::ranges::push_heap(waiting_, is_later);
  };
  if (waiting_.empty()) {
    for (const Literal operand : operands) put(entry_of(operand));
  }
  while (waiting_.size() > 1) {
    const Literal left = take();
    const std::optional<Literal> both = add_both(left, waiting_.front());
    if (both) take();
    put(both.value_or(left));
    if (!both) return std::nullopt;
  }
  return take();
}

std::optional<Sides> ModuleDiagram::sides_if_forced(Tap tap, bool value) {
  std::vector<Literal> changed(entries_.size() - tap.entry);
  const auto now = [&](Literal entry) {
    if (entry.node() < tap.entry) return function(entry);
    return changed[entry.node() - tap.entry].negated_if(entry.is_negated());
  };
  changed.front() = value ? kTrue : kFalse;
  for (std::size_t i = 1; i < changed.size(); ++i) {
    const Entry& entry = entries_[tap.entry + i];
    const Literal left = now(entry.left);
    const Literal right = now(entry.right);
    const bool is_same = left == function(entry.left) && right == function(entry.right);
    changed[i] = is_same ? entry.function : diagram.both(left, right);
    if (changed[i] == DecisionDiagram::kUnfinished) return std::nullopt;
  }
  // Passing an entry by takes about a tenth of a step.
  diagram.steps += changed.size() / 10;
  return Sides{now(sides_[0]), now(sides_[1])};
}

}  // namespace fulldo::logic
