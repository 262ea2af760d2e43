#pragma once

#include <optional>
#include <span>
#include <vector>

#include "fulldo/compiled_model.hpp"
#include "fulldo/counterfactual.hpp"

namespace fulldo::deciding {

/// TwoWorlds, ready to compile.
struct WorldsModel {
  CompiledModel model;
  std::vector<VariableId> after;

  [[nodiscard]] std::vector<VariableId> copies_of(std::span<const VariableId> variables) const;
};

/// two_worlds() within the model's memory limit, with any gates expanded that must be.
[[nodiscard]] WorldsModel worlds_model(const CompiledModel& model, const Worlds& worlds,
                                       std::optional<Assumption> assumption);

/// Need::queries for work whose size is known only in pieces, so that the pieces share a circuit. A
/// full search for a plan, and tapes, repay their time from some thousands of passes on.
[[nodiscard]] inline double queries_for_passes(double passes) {
  constexpr double kPassesWorthASearch = 4000;
  return passes > kPassesWorthASearch ? kCountlessQueries : 1;
}

/// Whether `work` ran, without running out of memory.
template <class Work>
[[nodiscard]] bool fits(const Work& work) {
  try {
    work();
    return true;
  } catch (const Error& error) {
    if (error.code() != Errc::kTooLarge) throw;
    return false;
  }
}

/// About the multiply-adds of one pass.
[[nodiscard]] double terms_of(const Circuit& circuit);

}  // namespace fulldo::deciding
