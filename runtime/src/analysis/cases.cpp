#include "fulldo/cases.hpp"

#include <algorithm>
#include <bit>
#include <deque>
#include <limits>
#include <numeric>
#include <ranges>
#include <utility>

#include "circuits/support/checks.hpp"
#include "circuits/support/random.hpp"

namespace fulldo {
namespace {

/// Packs a row into words. First come flags, for each variable whether it has a finding and whether
/// an intervention, so that sorting brings equal patterns together. Then come the states.
class RowPacking {
 public:
  explicit RowPacking(const Network& network) {
    for (std::size_t cell = 0; cell < 2 * network.size(); ++cell) flags_.push_back(place(1));
    for (std::size_t cell = 0; cell < 2 * network.size(); ++cell) {
      const std::size_t states = network.variables()[cell % network.size()].states.size();
      states_.push_back(place(static_cast<unsigned>(std::bit_width(states - 1))));
    }
  }

  [[nodiscard]] std::size_t words() const { return words_; }

  /// Cells number the findings, and then the interventions.
  void set(std::span<std::uint64_t> key, std::size_t cell, State state) const {
    key[flags_[cell].word] |= std::uint64_t{1} << flags_[cell].shift;
    key[states_[cell].word] |= static_cast<std::uint64_t>(state) << states_[cell].shift;
  }

  [[nodiscard]] State get(std::span<const std::uint64_t> key, std::size_t cell) const {
    const auto read = [&](const Field& field) {
      return key[field.word] >> field.shift & field.mask;
    };
    return read(flags_[cell]) != 0 ? static_cast<State>(read(states_[cell])) : kNone;
  }

 private:
  static constexpr unsigned kWordBits = 64;

  struct Field {
    std::size_t word;
    unsigned shift;
    std::uint32_t mask;
  };

  /// Words fill from the top, so that earlier fields count for more in a comparison.
  Field place(unsigned bits) {
    if (bits > free_bits_) {
      ++words_;
      free_bits_ = kWordBits;
    }
    free_bits_ -= bits;
    return {words_ - 1, free_bits_, (1U << bits) - 1};
  }

  std::vector<Field> flags_;
  std::vector<Field> states_;
  std::size_t words_ = 1;
  unsigned free_bits_ = kWordBits;
};

}  // namespace

/// A hash table with open addressing, since a node for each row would take more than the row. The
/// deques grow without moving what they hold.
struct CaseMerger::Rows {
  static constexpr std::uint32_t kFree = std::numeric_limits<std::uint32_t>::max();

  struct Total {
    double weight = 0;
    std::size_t origin = 0;
  };

  Network network;
  RowPacking packing{network};
  std::deque<std::uint64_t> keys;
  std::deque<Total> totals;
  /// A power of two of them, of which at most half hold a row's position.
  std::vector<std::uint32_t> slots = std::vector<std::uint32_t>(2, kFree);
  std::size_t added = 0;
  bool intervenes = false;

  [[nodiscard]] auto key(std::size_t position) const {
    const auto words = static_cast<std::ptrdiff_t>(packing.words());
    const auto first = keys.begin() + static_cast<std::ptrdiff_t>(position) * words;
    return std::ranges::subrange(first, first + words);
  }

  template <class Key>
  std::uint32_t& slot_for(const Key& wanted) {
    std::uint64_t hash = 0;
    for (const std::uint64_t word : wanted) hash = Random(hash ^ word).bits();
    for (;; ++hash) {
      std::uint32_t& slot = slots[hash & (slots.size() - 1)];
      if (slot == kFree || std::ranges::equal(key(slot), wanted)) return slot;
    }
  }

  Total& total_for(std::span<const std::uint64_t> wanted) {
    if (2 * totals.size() >= slots.size()) {
      slots.assign(2 * slots.size(), kFree);
      for (std::uint32_t i = 0; i < totals.size(); ++i) slot_for(key(i)) = i;
    }
    std::uint32_t& slot = slot_for(wanted);
    if (slot == kFree) {
      slot = static_cast<std::uint32_t>(totals.size());
      keys.insert(keys.end(), wanted.begin(), wanted.end());
      totals.push_back({0, added});
    }
    return totals[slot];
  }

  /// Returns whether any cell has a state.
  bool pack(std::span<const State> cells, std::size_t first_cell,
            std::span<std::uint64_t> packed) const {
    const std::span<const Variable> variables = network.variables();
    bool has_state = false;
    for (std::size_t i = 0; i < cells.size(); ++i) {
      if (cells[i] == kNone) continue;
      if (cells[i] < 0 || cells[i] >= std::ssize(variables[i].states))
        reject_state(variables[i], cells[i]);
      packing.set(packed, first_cell + i, cells[i]);
      has_state = true;
    }
    return has_state;
  }
};

CaseMerger::CaseMerger(Network network) : rows_(std::make_unique<Rows>(Rows{std::move(network)})) {}
CaseMerger::CaseMerger(CaseMerger&&) noexcept = default;
CaseMerger& CaseMerger::operator=(CaseMerger&&) noexcept = default;
CaseMerger::~CaseMerger() = default;

void CaseMerger::add(const Batch& batch, std::span<const double> weights) {
  const std::size_t size = rows_->network.size();
  check_size("the array of findings", batch.findings.size(), batch.rows * size);
  if (!batch.interventions.empty()) {
    check_size("the array of interventions", batch.interventions.size(), batch.rows * size);
  }
  if (!weights.empty()) check_size("the array of weights", weights.size(), batch.rows);

  std::vector<std::uint64_t> key;
  for (std::size_t row = 0; row < batch.rows; ++row, ++rows_->added) {
    const double weight = weights.empty() ? 1 : weights[row];
    check_row_weight(rows_->added, weight);
    key.assign(rows_->packing.words(), 0);
    rows_->pack(batch.findings.subspan(row * size, size), 0, key);
    if (!batch.interventions.empty())
      rows_->intervenes |= rows_->pack(batch.interventions.subspan(row * size, size), size, key);
    if (weight > 0) rows_->total_for(key).weight += weight;
  }
}

void CaseMerger::skip(std::size_t rows) { rows_->added += rows; }

std::size_t CaseMerger::size() const { return rows_->totals.size(); }

std::size_t CaseMerger::bytes() const {
  // While the slots double, the old ones are still there. At other times order() takes their room.
  return rows_->keys.size() * sizeof(std::uint64_t) + size() * sizeof(Rows::Total) +
         rows_->slots.size() * sizeof(std::uint32_t) * 3 / 2;
}

std::vector<std::uint32_t> CaseMerger::order() const {
  std::vector<std::uint32_t> positions(size());
  std::iota(positions.begin(), positions.end(), 0);
  std::ranges::sort(positions, [&](std::uint32_t a, std::uint32_t b) {
    return std::ranges::lexicographical_compare(rows_->key(a), rows_->key(b));
  });
  return positions;
}

Cases CaseMerger::cases() const { return cases(order()); }

Cases CaseMerger::cases(std::span<const std::uint32_t> positions) const {
  const std::size_t size = rows_->network.size();
  Cases cases;
  cases.findings.resize(positions.size() * size);
  if (rows_->intervenes) cases.interventions.resize(cases.findings.size());
  std::vector<std::uint64_t> key(rows_->packing.words());
  for (const std::uint32_t position : positions) {
    const Rows::Total& total = rows_->totals.at(position);
    std::ranges::copy(rows_->key(position), key.begin());
    const std::size_t first = cases.weights.size() * size;
    for (std::size_t i = 0; i < size; ++i) cases.findings[first + i] = rows_->packing.get(key, i);
    for (std::size_t i = 0; rows_->intervenes && i < size; ++i)
      cases.interventions[first + i] = rows_->packing.get(key, size + i);
    cases.weights.push_back(total.weight);
    cases.origins.push_back(total.origin);
  }
  return cases;
}

std::vector<VariableId> hidden_variables(const Network& network, const Cases& cases) {
  std::vector<VariableId> hidden;
  for (std::uint32_t i = 0; i < network.size(); ++i) {
    const auto is_empty = [&](std::span<const State> cells) {
      std::size_t cell = i;
      while (cell < cells.size() && cells[cell] == kNone) cell += network.size();
      return cell >= cells.size();
    };
    if (is_empty(cases.findings) && is_empty(cases.interventions)) hidden.push_back(VariableId{i});
  }
  return hidden;
}

void flag_informed(const Network& network, const Batch& batch, std::size_t row,
                   std::span<std::uint8_t> is_informed) {
  const std::span<const Variable> variables = network.variables();
  check_size("the buffer for flags", is_informed.size(), variables.size());
  const std::size_t first = row * variables.size();
  for (std::size_t i = 0; i < variables.size(); ++i)
    is_informed[i] = batch.findings[first + i] != kNone ? 1 : 0;
  for (const VariableId id : std::views::reverse(network.topological_order())) {
    const std::size_t i = index(id);
    if (!batch.interventions.empty() && batch.interventions[first + i] != kNone) is_informed[i] = 0;
    if (is_informed[i] == 0) continue;
    for (const VariableId parent : variables[i].parents) is_informed[index(parent)] = 1;
  }
}

}  // namespace fulldo
