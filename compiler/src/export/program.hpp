#pragma once

#include <vector>

#include "circuits/ir/scalar_program.hpp"
#include "compiler/src/job.hpp"
#include "fulldo/circuit.hpp"

namespace fulldo::compiler {

[[nodiscard]] bool is_answered(const VariableScope& variable, Question question);

/// Programs for `question` in the job's scope, from different plans. Gives up quickly on
/// those that would be far past kMaxCExportTerms, so there may be none.
[[nodiscard]] std::vector<ir::ScalarProgram> candidate_programs(const Job& job, Question question);

}  // namespace fulldo::compiler
