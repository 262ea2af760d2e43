#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "fulldo/fitting.hpp"
#include "model/src/learning/families.hpp"

namespace fulldo::learning {

/// Counts the cases that need no inference. Use one for each thread.
class BlockCounter {
 public:
  /// A block of alarm's cases then stays in the first-level cache.
  static constexpr std::size_t kRows = 64;

  /// About what one takes for each parameter of the network.
  static constexpr std::size_t kBytesPerParameter = 16;

  /// Both must outlive it.
  BlockCounter(const Network& network, const Families& families);

  /// Takes the rows of `batch` from `first` to `end`. Empty `weights` are all 1. It adds to `left`
  /// the numbers of those that need inference, and of impossible ones, which inference reports.
  /// It stops, and returns false, at a cell that is neither a state nor kNone.
  [[nodiscard]] bool count(const Batch& batch, std::span<const double> weights, std::size_t first,
                           std::size_t end, std::vector<std::size_t>& left);

  /// Adds the entries of the counted cases, and what all cases observe and force.
  void add_to(Counts& counts) const;

 private:
  using Lanes = std::array<std::int32_t, kRows>;

  struct Column {
    Lanes states;
    bool has_gap;
  };

  [[nodiscard]] bool load(std::span<const State> rows, std::vector<Column>& columns) const;
  void note_presence(bool intervenes);
  void find_cells(std::size_t variable, bool intervenes);
  /// Sends the rows that do not bear on the table to the spare entry, and leaves those in doubt.
  void set_aside(std::size_t variable, bool intervenes);
  void add_rows(std::size_t first, std::size_t rows, std::vector<std::size_t>& left);

  const Network* network_;
  const Families* families_;
  /// It has no entries until a case is counted. They end with a spare one, for the tables that a
  /// case does not bear on.
  Counts counts_;
  std::int32_t spare_;
  std::vector<std::uint8_t> is_zero_;
  std::vector<std::uint8_t> has_zero_;

  /// The rest are of one block, with a lane for each row.
  std::array<double, kRows> weights_{};
  std::vector<Column> seen_;
  std::vector<Column> forced_;
  /// Seen or forced.
  std::vector<Column> known_;
  std::vector<Lanes> cells_;
  Lanes is_left_{};
};

}  // namespace fulldo::learning
