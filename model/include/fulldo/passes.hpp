#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "fulldo/compiled_model.hpp"
#include "fulldo/query.hpp"

namespace fulldo {

/// P(e), marginals or the sweep, as bare numbers. One of these can take less time than building an
/// Answer, so callers that count microseconds ask here.
struct Passes {
  Question question = Question::kProbability;
  std::vector<VariableId> asked;

  /// The numbers in each row's answer.
  [[nodiscard]] std::size_t width(const Network& network) const;
  [[nodiscard]] Need need(const Query& query) const;
  /// Whether impossible evidence still has an answer.
  [[nodiscard]] bool is_always_defined() const { return question != Question::kMarginals; }

  /// Throws Error if a row acts, and hidden variables of a fitted model leave its answer open.
  void refuse_guesses(const CompiledModel& model, const Batch& rows) const;

  /// Throws Error as the Evaluator's members do.
  void run(Evaluator& evaluator, const Batch& batch, std::span<Wide> evidence,
           std::span<double> out, Scale scale) const;
};

}  // namespace fulldo
