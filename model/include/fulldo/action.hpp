#pragma once

#include <span>
#include <vector>

#include "fulldo/evaluator.hpp"
#include "fulldo/levers.hpp"
#include "fulldo/network.hpp"

namespace fulldo {

/// Forcing one variable to one state.
struct Action {
  VariableId lever{};
  State state = 0;
  double cost = 0;

  bool operator==(const Action&) const = default;
};

/// Forcing a logic gate is nothing that anyone can do, so only its inputs are levers by default.
[[nodiscard]] inline bool is_logic_gate(const Variable& variable) {
  return variable.mechanism == Mechanism::kLogic && !variable.parents.empty();
}

/// Each state that `levers` allow, at no cost.
[[nodiscard]] std::vector<Action> actions_on(const Network& network, const Levers& levers);

/// The actions that `levers` and `listed` offer, in file order, or with neither, those that `costs`
/// name. In both lists the state kNone stands for every state, and a cost for one state wins over
/// it. `costs` win over those of `listed`. Throws Error for two costs of one action in one list,
/// and for the cost of an action that is not offered.
[[nodiscard]] std::vector<Action> offered_actions(const Network& network, const Levers& levers,
                                                  std::span<const Action> listed,
                                                  std::span<const Action> costs);

}  // namespace fulldo
