#pragma once

#include <span>
#include <vector>

#include "fulldo/action.hpp"
#include "fulldo/counterfactual.hpp"
#include "fulldo/query.hpp"

namespace fulldo::deciding {

[[nodiscard]] Suppositions suppositions_of(std::span<const Action> plan);

/// Which plans the tables determine for one case, with no assumption.
class Determinacy {
 public:
  /// `facts` and `goal_variables` must outlive this. Plans may have only actions of `offered`.
  Determinacy(const Query& facts, Asked goal_variables, std::span<const Action> offered);

  /// A single action takes constant time, so that listing them all is linear in the network.
  [[nodiscard]] bool is_determined(std::span<const Action> plan) const;

 private:
  const Query& facts_;
  Asked goal_variables_;
  /// For each variable, whether forcing it alone would redraw a variable that a finding witnesses.
  std::vector<bool> opens_;
};

}  // namespace fulldo::deciding
