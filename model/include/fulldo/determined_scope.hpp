#pragma once

#include "fulldo/compiled_model.hpp"
#include "fulldo/scope.hpp"

namespace fulldo {

/// declare(), for a circuit that will answer by itself, in the runtime or as exported C. Those take
/// the tables as they stand, so where the model was fitted with hidden variables, the scope keeps
/// only levers whose effects the cases determine. A note names the others. Throws Error if one of
/// those was declared. With `is_swept_only`, no query will carry an intervention.
[[nodiscard]] Scope determined_scope(const CompiledModel& model, const Declarations& declarations,
                                     const Resources& resources = {}, bool is_swept_only = false);

}  // namespace fulldo
