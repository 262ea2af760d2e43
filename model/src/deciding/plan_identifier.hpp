#pragma once

#include <span>
#include <vector>

#include "fulldo/action.hpp"
#include "fulldo/compiled_model.hpp"
#include "model/src/learning/identifier.hpp"

namespace fulldo::deciding {

/// Whether the cases that a model was fitted to determine a plan's value, where they never showed
/// some variables. Use one for each thread.
class PlanIdentifier {
 public:
  PlanIdentifier(const CompiledModel& model, std::vector<VariableId> goal_variables);

  [[nodiscard]] bool has_doubt() const { return in_one_world_.has_doubt(); }

  /// The test is complete for a plan that leads to no finding, and otherwise only sufficient.
  [[nodiscard]] bool is_identified(const Batch& cases, std::size_t row,
                                   std::span<const Action> plan);

 private:
  std::vector<VariableId> goal_variables_;
  Query facts_;
  learning::Identifier in_one_world_;
  /// For what a second world reads of today's.
  learning::Identifier of_today_;
};

}  // namespace fulldo::deciding
