#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "fulldo/strategy.hpp"

namespace fulldo::solving {

/// Throws Error unless the strategy has one whole rule for each of the diagram's decisions.
void check_rules(const Network& diagram, const Strategy& strategy);

/// A row for each of `choices`, in which that option is certain.
[[nodiscard]] std::vector<double> table_of(std::span<const State> choices, std::size_t options);

}  // namespace fulldo::solving
