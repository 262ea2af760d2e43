#pragma once

#include <optional>
#include <span>
#include <string>

#include "circuits/ir/contents.hpp"
#include "compiler/src/job.hpp"
#include "compiler/src/plan/dense_layers.hpp"
#include "compiler/src/tape/standalone.hpp"
#include "fulldo/compile.hpp"

namespace fulldo::compiler {

/// What dense layers of these shapes need, if that is more than they can have.
[[nodiscard]] std::optional<std::string> dense_excess(const Job& job,
                                                      std::span<const ir::PlanShape> shapes);

/// Throws Error if the memory limit has no room for any layers at all.
void check_overhead(const Job& job);

/// Throws the Error for a network that fits no route, with the sizes and what to try.
[[noreturn]] void refuse(const DenseLayers& dense, const StandaloneTapes& sparse,
                         const CompileOptions& options);

}  // namespace fulldo::compiler
