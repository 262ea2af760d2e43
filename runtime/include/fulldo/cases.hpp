#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "fulldo/network.hpp"
#include "fulldo/query.hpp"

namespace fulldo {

/// Weighted rows to learn from, laid out as in a Batch.
struct Cases {
  std::vector<State> findings;
  /// Empty if no row intervenes.
  std::vector<State> interventions;
  std::vector<double> weights;
  /// Where each row first came among all that were added, from 0.
  std::vector<std::size_t> origins;

  [[nodiscard]] Batch batch() const { return {weights.size(), findings, interventions, {}}; }
};

/// The variables that no case observes or forces.
[[nodiscard]] std::vector<VariableId> hidden_variables(const Network& network, const Cases& cases);

/// Flags the variables on whose tables one row bears: those that it does not force, and that have a
/// finding or cause one. The other tables sum out of its probability.
void flag_informed(const Network& network, const Batch& batch, std::size_t row,
                   std::span<std::uint8_t> is_informed);

/// Collects rows, at a few bits a cell, in memory that grows only with the number of different
/// ones.
class CaseMerger {
 public:
  explicit CaseMerger(Network network);
  CaseMerger(CaseMerger&&) noexcept;
  CaseMerger& operator=(CaseMerger&&) noexcept;
  ~CaseMerger();

  /// Empty `weights` are all 1, and rows of weight 0 are dropped. Throws Error for a weight that is
  /// negative or not finite, and for a cell that is neither a state nor kNone.
  void add(const Batch& batch, std::span<const double> weights = {});
  /// Passes over rows that the caller deals with, so that later ones keep their origins.
  void skip(std::size_t rows);

  /// The number of different rows.
  [[nodiscard]] std::size_t size() const;
  /// The most memory that they take, also while more are added.
  [[nodiscard]] std::size_t bytes() const;
  [[nodiscard]] bool is_always_observed(VariableId variable) const;
  [[nodiscard]] bool is_ever_forced(VariableId variable) const;

  /// Each different row once, with its weights summed. Rows that observe and intervene on the same
  /// variables come together.
  [[nodiscard]] Cases cases() const;

  /// The same in pieces: cases() is the rows at the positions in order().
  [[nodiscard]] std::vector<std::uint32_t> order() const;
  [[nodiscard]] Cases cases(std::span<const std::uint32_t> positions) const;

 private:
  struct Rows;
  std::unique_ptr<Rows> rows_;
};

}  // namespace fulldo
