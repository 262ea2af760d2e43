// A circuit's plan was made for the whole network. Findings cut the network's loops, and then
// another tree can be many times cheaper. This finds one by greedy elimination.
//
// The compiler's greedy search tries many orders and allocates freely. This runs inside a query, so
// it tries few, and ranks variables only roughly, which needs no heap.

#include "runtime/src/dense/replanner.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <tuple>
#include <utility>

namespace fulldo::runtime {
namespace {

/// A variable with more tables waits, since ranking it after each neighbour would take quadratic
/// time.
constexpr std::uint32_t kMostRankedTables = 16;
/// Among more tables than this, the best pair is not looked for.
constexpr std::size_t kMostPairedTables = 6;

/// Rises by `2^fine_bits` with each doubling.
int rough_logarithm(float number, int fine_bits) {
  return (std::bit_cast<int>(number) - std::bit_cast<int>(1.0F)) >> (23 - fine_bits);
}

}  // namespace

Replanner::Replanner(const ir::Factors& factors, Room room, double entry_cost)
    : factors_(factors),
      room_(room),
      entry_cost_(entry_cost),
      variables_(factors.size()),
      leaves_(factors.size()),
      tables_(2 * std::size_t{factors.size()}),
      axes_(room.axes + room.axes_in_a_layer),
      links_(axes_.capacity()),
      // A variable is queued at the start, and then once for each new table that has it.
      queue_(factors.size() + axes_.capacity()),
      waiting_(tables_.capacity()),
      layers_(factors.size()),
      ordered_(factors.size()) {}

void Replanner::clear() {
  for (const std::uint32_t variable : axes_) variables_[variable] = {};
  cost_ = entries_ = largest_ = 0;
  axis_count_ = 0;
  filled_ranks_ = mark_ = 0;
  leaves_.clear();
  tables_.clear();
  axes_.clear();
  links_.clear();
  queue_.clear();
  layers_.clear();
}

void Replanner::add_table(std::uint32_t variable) {
  leaves_.push_back(variable);
  axis_count_ += factors_.parents(variable).size() + 1;
  entries_ += ir::entries_of_leaf(factors_, variable);
  const auto end = static_cast<std::uint32_t>(axes_.size());
  tables_.push_back({end, end, 1, false, 0});
}

void Replanner::add_axis(std::uint32_t variable) {
  VariableFacts& facts = variables_[variable];
  links_.push_back({static_cast<std::uint32_t>(tables_.size() - 1), facts.tables});
  facts.tables = tables_.back().axes_end++;
  ++facts.degree;
  axes_.push_back(variable);
  tables_.back().size *= static_cast<float>(factors_.cardinality[variable]);
}

std::span<const std::uint32_t> Replanner::axes_of(const Table& table) const {
  return {axes_.data() + table.axes_begin, axes_.data() + table.axes_end};
}

// Takes the used tables off the list on its way.
template <class Visit>
void Replanner::for_each_table(std::uint32_t variable, Visit visit) {
  for (std::uint32_t* link = &variables_[variable].tables; *link != kEnd;) {
    Link& entry = links_[*link];
    if (tables_[entry.item].is_used) {
      *link = entry.next;
      continue;
    }
    visit(entry.item);
    link = &entry.next;
  }
}

void Replanner::enqueue(std::uint32_t variable) {
  std::size_t rank = kRanks - 1;
  if (variables_[variable].degree <= kMostRankedTables) {
    variables_[variable].mark = ++mark_;
    float size = 1;
    float replaced = 0;
    for_each_table(variable, [&](std::uint32_t table) {
      replaced += tables_[table].size;
      for (const std::uint32_t other : axes_of(tables_[table])) {
        const bool is_new = std::exchange(variables_[other].mark, mark_) != mark_;
        size *= static_cast<float>(is_new ? factors_.cardinality[other] : 1);
      }
    });
    constexpr int kEven = kRanks / 2;
    const float growth = size - replaced;
    int rough = kEven + rough_logarithm(size / replaced, 2);
    if (rule_ == Rule::kLeastGrowth) {
      rough = growth < 0 ? kEven / 2 - rough_logarithm(1 - growth, 0)
                         : kEven / 2 + rough_logarithm(1 + growth, 1);
    } else if (rule_ == Rule::kFewestTerms) {
      rough = rough_logarithm(size * static_cast<float>(factors_.cardinality[variable]), 1);
    }
    rank = static_cast<std::size_t>(std::clamp<int>(rough, 0, kRanks - 2));
  }
  const std::uint64_t bit = std::uint64_t{1} << rank;
  const std::uint32_t next = (filled_ranks_ & bit) != 0 ? heads_[rank] : kEnd;
  heads_[rank] = variables_[variable].queued = static_cast<std::uint32_t>(queue_.size());
  queue_.push_back({variable, next});
  filled_ranks_ |= bit;
}

bool Replanner::join(std::uint32_t left, std::uint32_t right) {
  layers_.push_back({left, right});
  ++mark_;
  std::size_t axes = 0;
  double terms = 1;
  for (const std::uint32_t table : {left, right}) {
    tables_[table].is_used = true;
    for (const std::uint32_t variable : axes_of(tables_[table])) {
      --variables_[variable].degree;
      if (std::exchange(variables_[variable].mark, mark_) == mark_) continue;
      ++axes;
      terms *= factors_.cardinality[variable];
    }
  }
  axis_count_ += axes;
  if (axes > room_.axes_in_a_layer || axis_count_ > room_.axes) return false;
  const auto end = static_cast<std::uint32_t>(axes_.size());
  tables_.push_back({end, end, 1, false, 0});
  for (const std::uint32_t table : {left, right}) {
    for (const std::uint32_t variable : axes_of(tables_[table])) {
      VariableFacts& facts = variables_[variable];
      if (std::exchange(facts.mark, 0) == mark_ && facts.degree > 0) add_axis(variable);
    }
  }
  const double size = tables_.back().size;
  cost_ += terms + entry_cost_ * size;
  // A float may have rounded the size down.
  entries_ += 1.0001 * size + ir::kTablePadding;
  largest_ = std::max(largest_, 1.0001 * size);
  return cost_ <= most_cost_ && largest_ < ir::kMaxLayerEntries;
}

float Replanner::joint_size(std::uint32_t left, std::uint32_t right) {
  ++mark_;
  for (const std::uint32_t variable : axes_of(tables_[left])) variables_[variable].mark = mark_;
  float size = tables_[left].size;
  for (const std::uint32_t variable : axes_of(tables_[right])) {
    size *=
        static_cast<float>(variables_[variable].mark == mark_ ? 1 : factors_.cardinality[variable]);
  }
  return size;
}

// The two tables with the smallest product are multiplied first. They are moved to the end.
bool Replanner::eliminate(std::uint32_t variable) {
  waiting_.clear();
  for_each_table(variable, [&](std::uint32_t table) { waiting_.push_back(table); });
  if (waiting_.size() > kMostPairedTables) {
    std::ranges::sort(waiting_, {},
                      [&](std::uint32_t table) { return std::pair(-tables_[table].size, table); });
  }
  for (std::size_t count = waiting_.size(); count > 1; --count) {
    std::tuple best(std::numeric_limits<float>::infinity(), count - 1, count - 2);
    for (std::size_t i = 1; i < count && count > 2 && count <= kMostPairedTables; ++i) {
      for (std::size_t j = 0; j < i; ++j)
        best = std::min(best, {joint_size(waiting_[i], waiting_[j]), i, j});
    }
    std::swap(waiting_[std::get<1>(best)], waiting_[count - 1]);
    std::swap(waiting_[std::get<2>(best)], waiting_[count - 2]);
    if (!join(waiting_[count - 2], waiting_[count - 1])) return false;
    waiting_[count - 2] = static_cast<std::uint32_t>(tables_.size() - 1);
  }
  for (const std::uint32_t other : axes_of(tables_[waiting_[0]])) enqueue(other);
  return true;
}

double Replanner::plan(Rule rule, double most) {
  constexpr double kFailed = std::numeric_limits<double>::infinity();
  rule_ = rule;
  most_cost_ = most;
  for (std::uint32_t leaf = 0; leaf < leaves_.size(); ++leaf) {
    // A variable that no other table has is summed out of its own, where it is the first axis.
    VariableFacts& facts = variables_[leaves_[leaf]];
    if (facts.degree != 1) continue;
    facts.degree = 0;
    ++tables_[leaf].axes_begin;
    tables_[leaf].size /= static_cast<float>(factors_.cardinality[leaves_[leaf]]);
  }
  for (const std::uint32_t variable : leaves_) {
    if (variables_[variable].degree > 0) enqueue(variable);
  }
  while (filled_ranks_ != 0) {
    const auto rank = static_cast<std::size_t>(std::countr_zero(filled_ranks_));
    const std::uint32_t entry = std::exchange(heads_[rank], queue_[heads_[rank]].next);
    if (heads_[rank] == kEnd) filled_ranks_ &= filled_ranks_ - 1;
    const std::uint32_t variable = queue_[entry].item;
    const VariableFacts& facts = variables_[variable];
    if (facts.queued == entry && facts.degree > 0 && !eliminate(variable)) return kFailed;
  }
  if (ir::workspace_for(entries_, largest_) > room_.workspace_entries) return kFailed;
  put_in_post_order();
  return cost_;
}

// The tables that are left have no axes. They are joined one after another, which costs nothing.
void Replanner::put_in_post_order() {
  const auto leaves = static_cast<std::uint32_t>(leaves_.size());
  ordered_.clear();
  const auto add = [&](std::uint32_t left, std::uint32_t right) {
    ordered_.push_back({left, right});
    return leaves + static_cast<std::uint32_t>(ordered_.size() - 1);
  };
  for (std::uint32_t table = 0; table < tables_.size(); ++table) {
    tables_[table].node = table < leaves ? table : kEnd;
  }
  std::uint32_t all = kEnd;
  for (std::uint32_t root = 0; root < tables_.size(); ++root) {
    if (tables_[root].is_used) continue;
    waiting_.clear();
    if (root >= leaves) waiting_.push_back(root);
    while (!waiting_.empty()) {
      const auto [left, right] = layers_[waiting_.back() - leaves];
      if (tables_[left].node == kEnd || tables_[right].node == kEnd) {
        waiting_.push_back(tables_[left].node == kEnd ? left : right);
        continue;
      }
      tables_[waiting_.back()].node = add(tables_[left].node, tables_[right].node);
      waiting_.truncate(waiting_.size() - 1);
    }
    all = all == kEnd ? tables_[root].node : add(all, tables_[root].node);
  }
}

}  // namespace fulldo::runtime
