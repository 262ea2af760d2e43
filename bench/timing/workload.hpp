#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "fulldo/network.hpp"
#include "fulldo/query.hpp"

namespace fulldo::bench {

/// Which variables the queries observe.
enum class Pattern : std::uint8_t {
  kLeaves,  ///< Every variable without children.
  kFifth,   ///< A different random fifth of the variables each time.
  kLeaf,    ///< A different leaf each time.
  kGaps,    ///< The leaves, without a different random fifth of them each time.
  /// Every variable, but each cell is missing with a chance of 30%.
  kTable,
};

using Findings = std::vector<std::pair<VariableId, State>>;

/// Each query's states come from a new forward sample. The sequence is the same on every run, and
/// a shorter one is the start of a longer one.
[[nodiscard]] std::vector<Findings> sample_findings(const Network& network, Pattern pattern,
                                                    std::size_t count);

/// Every state of every variable. The variables' order is random, and the same on every run.
[[nodiscard]] std::vector<std::pair<VariableId, State>> shuffled_states(const Network& network);

inline Query& observe_all(Query& query, const Findings& findings) {
  for (const auto& [variable, state] : findings) query.observe(variable, state);
  return query;
}

}  // namespace fulldo::bench
