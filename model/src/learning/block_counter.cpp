// A case in which every observed variable has its parents' states known is a product of table
// entries, as all else sums out. So it only adds its weight to those entries. A block of cases is
// turned on its side, so that finding the entries takes loops of a fixed length without branches,
// which compilers turn into vector instructions.

#include "model/src/learning/block_counter.hpp"

#include <algorithm>
#include <functional>
#include <numeric>

namespace fulldo::learning {
namespace {

/// Asks for one of as many parts of the next block as there are variables. The processor does not
/// foresee reads by column, and waiting for them took a third of the time on alarm. Unless this is
/// inlined, GCC takes it for a function without effects, and drops it.
[[gnu::always_inline]] inline void prefetch_part(std::span<const State> ahead, std::size_t part) {
  constexpr std::size_t kStatesInALine = 64 / sizeof(State);
  const std::size_t end = std::min(ahead.size(), (part + 1) * BlockCounter::kRows);
  for (std::size_t i = part * BlockCounter::kRows; i < end; i += kStatesInALine)
    __builtin_prefetch(&ahead[i]);
}

}  // namespace

BlockCounter::BlockCounter(const Network& network, const Families& families)
    : network_(&network),
      families_(&families),
      counts_{.observed = std::vector<double>(network.size()),
              .forced = std::vector<double>(network.state_count())},
      spare_(static_cast<std::int32_t>(network.parameter_count())),
      seen_(network.size()),
      cells_(network.size()) {
  is_zero_.resize(network.parameter_count() + 1);
  auto first = is_zero_.begin();
  for (const Variable& variable : network.variables()) {
    const auto end = std::ranges::transform(variable.parameters, first, std::logical_not()).out;
    has_zero_.push_back(std::find(first, end, 1) != end ? 1 : 0);
    first = end;
  }
}

bool BlockCounter::count(const Batch& batch, std::span<const double> weights, std::size_t first,
                         std::size_t end, std::vector<std::size_t>& left) {
  const std::size_t size = families_->size();
  const bool intervenes = !batch.interventions.empty();
  for (; first < end; first += kRows) {
    const std::size_t rows = std::min(kRows, end - first);
    if (!load(batch.findings.subspan(first * size, rows * size), seen_)) return false;
    if (intervenes && !load(batch.interventions.subspan(first * size, rows * size), forced_))
      return false;
    weights_.fill(0);
    for (std::size_t r = 0; r < rows; ++r) weights_[r] = weights.empty() ? 1 : weights[first + r];
    note_presence(intervenes);
    is_left_.fill(0);
    for (std::size_t i = 0; i < size; ++i) {
      prefetch_part(batch.findings.subspan((first + rows) * size), i);
      find_cells(i, intervenes);
    }
    add_rows(first, rows, left);
  }
  return true;
}

bool BlockCounter::load(std::span<const State> rows, std::vector<Column>& columns) const {
  const std::size_t size = families_->size();
  const std::size_t count = rows.size() / size;
  columns.resize(size);
  for (std::size_t i = 0; i < size; ++i) {
    Lanes& states = columns[i].states;
#pragma GCC unroll 8
    for (std::size_t r = 0; r < count; ++r) states[r] = rows[r * size + i];
    std::fill(states.begin() + count, states.end(), 0);
    const auto width = static_cast<std::int32_t>((*families_)[i].width);
    std::int32_t signs = 0;
    std::int32_t outside = 0;
    for (const std::int32_t state : states) {
      signs |= state;
      outside |=
          static_cast<std::int32_t>(state < kNone) | static_cast<std::int32_t>(state >= width);
    }
    if (outside != 0) return false;
    columns[i].has_gap = signs < 0;
  }
  return true;
}

void BlockCounter::note_presence(bool intervenes) {
  const double total = std::accumulate(weights_.begin(), weights_.end(), 0.0);
  for (std::size_t i = 0; i < seen_.size(); ++i) {
    double observed = seen_[i].has_gap ? 0 : total;
    for (std::size_t r = 0; seen_[i].has_gap && r < kRows; ++r)
      observed += seen_[i].states[r] == kNone ? 0 : weights_[r];
    counts_.observed[i] += observed;
  }
  if (!intervenes) return;
  known_ = seen_;
  for (std::uint32_t i = 0; i < seen_.size(); ++i) {
    double* const forced = &counts_.forced[network_->state_offset(VariableId{i})];
    for (std::size_t r = 0; r < kRows; ++r) {
      const State state = forced_[i].states[r];
      if (state == kNone) continue;
      forced[state] += weights_[r];
      known_[i].states[r] = state;
    }
  }
}

void BlockCounter::find_cells(std::size_t variable, bool intervenes) {
  const Families::Family& family = (*families_)[variable];
  const std::vector<Column>& known = intervenes ? known_ : seen_;
  const auto first = static_cast<std::int32_t>(family.first_entry);
  // A local array cannot overlap the columns, which the compiler must know to use vectors.
  Lanes cells;
  for (std::size_t r = 0; r < kRows; ++r) cells[r] = first + seen_[variable].states[r];
  bool is_plain = !family.is_gate && !intervenes && !seen_[variable].has_gap;
  for (const auto [parent, stride] : family.parents) {
    if (family.is_gate) break;
    const Lanes& states = known[parent].states;
    const auto step = static_cast<std::int32_t>(stride * family.width);
    for (std::size_t r = 0; r < kRows; ++r) cells[r] += states[r] * step;
    is_plain &= !known[parent].has_gap;
  }
  cells_[variable] = cells;
  if (!is_plain) set_aside(variable, intervenes);
  if (has_zero_[variable] == 0) return;
  for (std::size_t r = 0; r < kRows; ++r) is_left_[r] |= is_zero_[cells_[variable][r]];
}

void BlockCounter::set_aside(std::size_t variable, bool intervenes) {
  const Families::Family& family = (*families_)[variable];
  // Negative where the row of the table is unknown. A gate draws from several rows, unseen.
  Lanes doubt;
  doubt.fill(family.is_gate ? kNone : 0);
  for (const Families::Parent& parent : family.parents) {
    const Lanes& states = (intervenes ? known_ : seen_)[parent.variable].states;
    for (std::size_t r = 0; r < kRows; ++r) doubt[r] |= states[r];
  }
  Lanes forced;
  forced.fill(kNone);
  if (intervenes) forced = forced_[variable].states;
  const Lanes seen = seen_[variable].states;
  Lanes cells = cells_[variable];
  const std::int32_t spare = spare_;
  for (std::size_t r = 0; r < kRows; ++r) {
    const bool is_open = forced[r] == kNone ? doubt[r] < 0 : forced[r] != seen[r];
    is_left_[r] |= seen[r] != kNone && is_open ? 1 : 0;
    cells[r] = (seen[r] | ~forced[r] | doubt[r]) < 0 ? spare : cells[r];
  }
  cells_[variable] = cells;
}

// Case by case, so that additions to one entry do not wait for each other.
void BlockCounter::add_rows(std::size_t first, std::size_t rows, std::vector<std::size_t>& left) {
  for (std::size_t r = 0; r < rows; ++r) {
    const double weight = weights_[r];
    if (is_left_[r] != 0) {
      if (weight > 0) left.push_back(first + r);
      continue;
    }
    if (counts_.entries.empty()) counts_.entries.resize(is_zero_.size());
    double* const entries = counts_.entries.data();
#pragma GCC unroll 4
    for (const Lanes& cells : cells_) entries[cells[r]] += weight;
  }
}

void BlockCounter::add_to(Counts& counts) const {
  for (const auto array : {&Counts::entries, &Counts::observed, &Counts::forced})
    std::ranges::transform(counts.*array, counts_.*array, (counts.*array).begin(), std::plus());
}

}  // namespace fulldo::learning
