#pragma once

// What a table of cases needs of a circuit, and how it is cut up. Every interface uses these, so
// that all of them give the same bits.

#include <cstddef>
#include <cstdint>
#include <vector>

#include "fulldo/compiled_model.hpp"
#include "fulldo/query.hpp"

namespace fulldo {

/// A table of more rows is compiled for as if they were countless.
constexpr std::size_t kMostRowsCounted = 16'384;

/// Up to this many rows, reading a table twice takes less time than compiling for gaps that it
/// does not have.
constexpr std::size_t kMostRowsLookedAt = 1024;

/// Need::queries for a table. It rises in a few steps, so that like tables share a circuit.
[[nodiscard]] double queries_for(std::size_t rows);

/// What is known about a table before its rows are read.
struct RowsToCome {
  /// What holds in every row.
  Query shared;
  /// The variables that a row may also observe, force, or put under the full intervention.
  std::vector<VariableId> observed;
  std::vector<VariableId> forced;
  std::vector<VariableId> fully_forced;
  /// As in Need.
  double queries = 1;
  /// Those of `observed` that are known to have a state in every row.
  std::vector<VariableId> gapless;

  /// Finds those, given the whole of a table of at most kMostRowsLookedAt.
  void look_at(const Batch& rows);

  /// What the P(e) of every row needs.
  [[nodiscard]] Need need_for_evidence() const;
  /// From what a question needs for `shared` to what it needs for every row.
  [[nodiscard]] Need widen(Need need) const;
};

struct Chunking {
  /// Every chunk but the last must be a multiple of this, or the answers' last bits may change.
  std::size_t block_rows = 1;
  /// A multiple that stays in the cache, and lets even a short table of hard cases use all threads.
  std::size_t chunk_rows = 1;
};

/// For answers of about `cells_per_case`. Rows that are answered one by one need no blocks.
[[nodiscard]] Chunking chunking_for(const Circuit& circuit, std::size_t cells_per_case,
                                    bool is_batched = true);

/// As many of `threads`, where 0 means all, as have room for `thread_bytes` each, and at least one.
[[nodiscard]] unsigned threads_within(std::uint64_t max_memory_bytes, std::size_t thread_bytes,
                                      unsigned threads);

}  // namespace fulldo
