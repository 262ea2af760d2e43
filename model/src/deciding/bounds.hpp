#pragma once

#include <span>

#include "fulldo/what_if.hpp"

namespace fulldo::deciding {

/// Sets `evidence`, `low` and `high` for each of `rows`, which `worlds` must all describe, and
/// whose scope_of_rows() is `scope`. It needs about the memory of one world.
void find_bounds(const CompiledModel& model, const Worlds& worlds, const Batch& rows,
                 const Scope& scope, const Resources& resources, std::span<Counterfactual> answers);

}  // namespace fulldo::deciding
