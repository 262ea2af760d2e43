#pragma once

#include <optional>

#include "compiler/src/diagram/problem.hpp"

namespace fulldo::solving {

struct Found {
  double value = 0;
  /// As in Strategy.
  double bound = 0;
};

/// In terms of the inductions that a search runs.
struct SearchLimits {
  double of_a_bound = 0;
  double in_all = 0;
};

/// Finds the best policies for choices that know only what they see, and leaves them in `problem`.
/// They must start out uniform, or as an earlier search left them. No strategy is worth more than
/// `bound`, if it is given.
[[nodiscard]] Found search_policies(Problem& problem, SearchLimits limits,
                                    std::optional<double> bound);

}  // namespace fulldo::solving
