#include "fulldo/cases.hpp"

#include <algorithm>
#include <bit>
#include <deque>
#include <functional>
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

  [[nodiscard]] bool has(std::span<const std::uint64_t> key, std::size_t cell) const {
    return flags_[cell].read(key) != 0;
  }

  [[nodiscard]] State get(std::span<const std::uint64_t> key, std::size_t cell) const {
    return has(key, cell) ? static_cast<State>(states_[cell].read(key)) : kNone;
  }

 private:
  static constexpr unsigned kWordBits = 64;

  struct Field {
    [[nodiscard]] std::uint64_t read(std::span<const std::uint64_t> key) const {
      return key[word] >> shift & mask;
    }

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
/// keys and totals grow without moving what they hold.
struct CaseMerger::Rows {
  static constexpr std::uint32_t kFree = std::numeric_limits<std::uint32_t>::max();

  struct Total {
    double weight = 0;
    std::size_t origin = 0;
  };

  Network network;
  RowPacking packing{network};
  /// Each block has 2 to the power of `block_bits` keys, and takes up to 32 KiB if they are short.
  std::vector<std::vector<std::uint64_t>> blocks;
  unsigned block_bits = std::bit_width(2048 / packing.words());
  /// The bits that some key has, and those that all have.
  std::vector<std::uint64_t> in_some = std::vector<std::uint64_t>(packing.words());
  std::vector<std::uint64_t> in_all = std::vector(packing.words(), ~std::uint64_t{0});
  std::deque<Total> totals;
  /// A power of two of them, of which at most half hold a row's position.
  std::vector<std::uint32_t> slots = std::vector<std::uint32_t>(2, kFree);
  std::size_t added = 0;
  bool intervenes = false;

  [[nodiscard]] std::span<const std::uint64_t> key(std::size_t position) const {
    const std::size_t block = position >> block_bits;
    return {&blocks[block][(position - (block << block_bits)) * packing.words()], packing.words()};
  }

  void append(std::span<const std::uint64_t> key) {
    if (totals.size() >> block_bits == blocks.size()) {
      blocks.emplace_back().reserve(key.size() << block_bits);
    }
    blocks.back().insert(blocks.back().end(), key.begin(), key.end());
    totals.push_back({0, added});
    std::ranges::transform(in_some, key, in_some.begin(), std::bit_or());
    std::ranges::transform(in_all, key, in_all.begin(), std::bit_and());
  }

  std::uint32_t& slot_for(std::span<const std::uint64_t> wanted) {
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
      append(wanted);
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
  return size() * (rows_->packing.words() * sizeof(std::uint64_t) + sizeof(Rows::Total)) +
         rows_->slots.size() * sizeof(std::uint32_t) * 3 / 2;
}

bool CaseMerger::is_always_observed(VariableId variable) const {
  check_variable(rows_->network.size(), variable);
  return rows_->packing.has(rows_->in_all, index(variable));
}

bool CaseMerger::is_ever_forced(VariableId variable) const {
  check_variable(rows_->network.size(), variable);
  return rows_->packing.has(rows_->in_some, rows_->network.size() + index(variable));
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
  cases.findings.resize(positions.size() * size, kNone);
  if (rows_->intervenes) cases.interventions.resize(cases.findings.size(), kNone);
  std::vector<std::size_t> used;
  for (std::size_t cell = 0; cell < 2 * size; ++cell) {
    if (rows_->packing.has(rows_->in_some, cell)) used.push_back(cell);
  }
  for (const std::uint32_t position : positions) {
    const Rows::Total& total = rows_->totals.at(position);
    const std::span<const std::uint64_t> key = rows_->key(position);
    const std::size_t first = cases.weights.size() * size;
    for (const std::size_t cell : used) {
      (cell < size ? cases.findings[first + cell] : cases.interventions[first + cell - size]) =
          rows_->packing.get(key, cell);
    }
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
