#pragma once

#include <optional>
#include <span>
#include <vector>

#include "fulldo/decide.hpp"
#include "model/src/deciding/action_circuit.hpp"
#include "model/src/deciding/plan_search.hpp"

namespace fulldo::deciding {

/// What a Decider knows before it sees the cases. It throws as the Decider's constructor does.
struct Preparation {
  Preparation(CompiledModel asked, const Need& cases, Goal aim, DecideOptions options,
              const Resources& resources);

  /// One for each assumption that counts, or one in all if the tables determine every plan of
  /// `actions`.
  [[nodiscard]] std::vector<CircuitRecipe> recipes(std::span<const Action> actions,
                                                   const Need& cases) const;
  /// The goal, from P(e, outcome) and P(e).
  [[nodiscard]] double value(Wide joint, Wide evidence) const;
  [[nodiscard]] double less_favourable(Values values) const;
  /// How many plans can grow, if none is pruned and every action costs the median.
  [[nodiscard]] double likely_sweeps() const;

  CompiledModel model;
  Scope scope;
  Goal goal;
  GoalEventOptions event_options;
  GoalEvent event;
  std::optional<Assumption> assume;
  bool gives_intervals;
  SearchRules rules;
  /// Whether some plan, in some case, may not be determined.
  bool is_open = false;
  std::vector<ActionCircuit> circuits;
  /// Multiply-adds in a pass over each of them.
  double terms = 1;
};

}  // namespace fulldo::deciding
