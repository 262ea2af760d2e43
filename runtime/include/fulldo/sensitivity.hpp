#pragma once

// How P(y | e) depends on one parameter, when the rest of its row is varied in proportion. Where
// the rest of the row is all zeros, it is varied in equal shares. Both functions take two pairs of
// passes and dense layers for slopes_scope(). They throw Error for an outcome as effects() does,
// and leave out variables with one state, whose parameters cannot move.

#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

#include "fulldo/effects.hpp"
#include "fulldo/ranking.hpp"

namespace fulldo {

/// The entry of `state` in a row of Variable::parameters.
struct Parameter {
  VariableId variable{};
  std::size_t row = 0;
  State state = 0;
  double value = 0;
};

/// The parents' states that select a row: all of them for a table, one for a row of a noisy gate,
/// and none for its leak.
[[nodiscard]] std::vector<std::pair<VariableId, State>> row_condition(const Network& network,
                                                                      VariableId variable,
                                                                      std::size_t row);

struct Sensitivity {
  Parameter parameter;
  Change derivative;
  /// The exact range of P(y | e) while the parameter moves by up to `delta`, within [0, 1].
  Wide low;
  Wide high;
};

struct Sensitivities {
  /// P(y | e). If the evidence is impossible it has no value, and the list is empty.
  std::optional<Wide> baseline;
  /// Widest range first.
  std::vector<Sensitivity> parameters;
};

struct SensitivityOptions {
  double delta = 0.1;
  std::size_t top = kAll;
};

[[nodiscard]] Sensitivities sensitivities(Evaluator& evaluator, const Query& query, Outcome outcome,
                                          Asked asked = {}, const SensitivityOptions& options = {});

struct Tuning {
  Parameter parameter;
  /// The value at which P(y | e) is the target.
  Wide new_value;
  Change change;
};

struct Tunings {
  /// As in Sensitivities.
  std::optional<Wide> baseline;
  /// Every parameter that can reach the target by itself, smallest change first. A row of two
  /// states has one change, which is given for its smaller entry, or the first of equals.
  std::vector<Tuning> parameters;
};

[[nodiscard]] Tunings tunings(Evaluator& evaluator, const Query& query, Outcome outcome,
                              double target, Asked asked = {}, std::size_t top = kAll);

}  // namespace fulldo
