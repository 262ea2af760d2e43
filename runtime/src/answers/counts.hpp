#pragma once

#include <cstddef>
#include <span>

#include "runtime/src/answers/results.hpp"
#include "runtime/src/pattern/row.hpp"

namespace fulldo::runtime {

// Expected counts: P(v, u | e) = θ(v|u) · ∂f/∂θ(v|u) / f. A row adds nothing for a variable that it
// forces, and nothing at all if it is impossible.

/// Empty `weights` are all 1.
[[nodiscard]] inline double weight_of(std::span<const double> weights, std::size_t row) {
  return weights.empty() ? 1 : weights[row];
}

void add_counts(const Network& network, const ir::Factors& factors, const Row& row,
                const Results& results, double weight, std::span<double> counts);

/// For rows that ran in lanes, from `first`. `lanes` has each one's results.
void add_counts_of_lanes(const Network& network, const ir::Factors& factors, const Batch& batch,
                         std::size_t first, std::span<const Results> lanes,
                         std::span<const double> weights, std::span<double> counts);

}  // namespace fulldo::runtime
