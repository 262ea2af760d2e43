#pragma once

// Tells which answers a fitted model's cases determine, and keeps the others out of a ranking.

#include <cstddef>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "fulldo/best_policy.hpp"
#include "fulldo/compiled_model.hpp"
#include "fulldo/identification.hpp"
#include "fulldo/pairs.hpp"
#include "fulldo/settings.hpp"

namespace fulldo::learning {

[[nodiscard]] bool has_hidden(const Network& network);

/// It remembers its verdicts, so each thread needs a copy.
class Identifier {
 public:
  /// `model` is the one that was asked, with any policies, and before a goal added variables.
  Identifier(const CompiledModel& model, std::vector<VariableId> outcomes);

  /// False if no variable was hidden. Everything is then identified.
  [[nodiscard]] bool has_doubt() const { return identification_.has_value(); }

  /// Takes the findings and interventions of one row, which may go on past the model's variables.
  /// With `is_of_findings` the findings are among the outcomes, and are not given.
  void set_context(const Batch& contexts, std::size_t row, bool is_of_findings = false);
  /// Rows that agree on this get the same verdicts.
  [[nodiscard]] const std::vector<State>& context() const { return context_; }
  /// Whether it has an intervention or a policy.
  [[nodiscard]] bool context_acts() const;

  void set_outcomes(std::vector<VariableId> outcomes);

  /// Whether the cases determine the outcomes in the context, after `actions`. The state
  /// kEveryState stands for each in turn, and kNone for a policy that reads the lever's parents.
  [[nodiscard]] bool is_identified(const Assignments& actions);

  /// Each takes whole lists for the context. Rows that are not identified, or whose baseline is
  /// not, lose their numbers and go to the end of `apart`. Then each list keeps its first `top`.
  void set_apart(Effects& found, std::size_t top);
  void set_apart(PairEffects& found, std::size_t top, const Resources& resources = {});
  void set_apart(BestPolicies& found, std::size_t top);

 private:
  Network network_;
  std::vector<VariableId> under_policy_;
  std::vector<VariableId> outcomes_;
  std::optional<Identification> identification_;
  /// The kind of each finding, and then the interventions.
  std::vector<State> context_;
  std::map<std::vector<State>, std::map<Assignments, bool>> verdicts_;
};

}  // namespace fulldo::learning
