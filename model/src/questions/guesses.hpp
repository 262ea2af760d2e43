#pragma once

// With hidden variables, EM picks one of many fits that are equally good. An answer that differs
// between them is a guess. A ranking sets such rows apart, and any other question refuses.

#include <memory>
#include <optional>
#include <vector>

#include "fulldo/question.hpp"

namespace fulldo::questions {

/// What a question's numbers are about. An empty list stands for all variables that were measured,
/// and in `swept` for the hidden ones too.
struct Subject {
  /// Their joint distribution.
  std::optional<std::vector<VariableId>> together;
  /// The distribution of each in turn, with those.
  std::optional<std::vector<VariableId>> each;
  /// All that, with each of these forced in turn.
  std::optional<std::vector<VariableId>> swept;
  /// The numbers are probabilities of the findings, and are not given them.
  bool is_of_findings = false;
  /// For a counterfactual about `each`: what is forced in the other world.
  Assignments had;
};

/// Throws Error if a row acts, and the cases that the model was fitted to leave its answer open.
void refuse_guesses(const CompiledModel& model, const Subject& subject, const Batch& rows);

/// `inner`, which does that before it answers.
[[nodiscard]] std::unique_ptr<Inquiry> without_guesses(Subject subject,
                                                       std::unique_ptr<Inquiry> inner);

}  // namespace fulldo::questions
