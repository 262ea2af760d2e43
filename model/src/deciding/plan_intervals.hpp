#pragma once

#include <span>

#include "model/src/deciding/preparation.hpp"

namespace fulldo::deciding {

/// Sets the intervals of the baseline and the plans of each of `cases`. If the memory has no room
/// for that, a note says so.
void add_intervals(const Preparation& prepared, const Batch& cases, std::span<Decision> decisions,
                   const Resources& resources);

}  // namespace fulldo::deciding
