#pragma once

// Pictures show what the runtime computes, and infer nothing themselves.

#include <map>
#include <string_view>
#include <vector>

#include "fulldo/answer.hpp"
#include "fulldo/effects.hpp"
#include "fulldo/pictures.hpp"

namespace fulldo::pictures {

/// An intervention that moves the goal, with the change in the goal's units.
struct Move {
  VariableId lever{};
  State state = 0;
  Change change;
};

/// A query, and the answers about it that pictures show.
struct Scene {
  /// The graph with the query's variables marked, which takes no inference.
  Scene(const CompiledModel& model, const Query& asked);

  /// Sets the goal, and what reaches it.
  void aim_at(Goal aim);
  /// Adds what it can of the posteriors of `variables`, and notes what does not fit in the memory.
  /// Throws Error if the evidence is impossible, or if none fits and there is no goal to show.
  void add_posteriors(const CompiledModel& model, Asked variables, const Resources& resources);

  /// Null unless the variable is one of the goal's.
  [[nodiscard]] const Worth* worth_of(VariableId id) const;

  Query query;
  /// In file order.
  std::vector<VariableId> under_policy;
  /// Empty for a plain network.
  Diagram diagram;
  /// For each variable, whether it reaches a finding or the goal. All do if there is neither.
  std::vector<bool> reaches;
  bool is_structure = true;
  /// P(x | e), by state.
  std::map<VariableId, std::vector<Wide>> posteriors;

  /// It has no worths if there is none.
  Goal goal;
  Quantity baseline;
  /// The strongest first.
  std::vector<Move> moves;
  /// Why a variable has no move, or no posterior.
  std::map<VariableId, std::string_view> remarks;
};

/// The same findings and interventions, for a network with the same variables and states.
[[nodiscard]] Query carried_to(const CompiledModel& model, const Query& query);

/// The variables that have a finding, or lead to one or to one of `more`.
[[nodiscard]] std::vector<bool> leading_to_findings(const Query& query,
                                                    std::vector<VariableId> more = {});

}  // namespace fulldo::pictures
