#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "runtime/src/pattern/cover.hpp"

namespace fulldo::runtime {

/// Refuses the queries that a circuit was not compiled for.
class ScopeCheck {
 public:
  explicit ScopeCheck(const ir::CircuitContents& circuit);

  /// Throws Error, with the declaration to change. `pattern` is that of `row`.
  void admit(const Pattern& pattern, const Row& row) {
    if (!is_general_) admit_to_declared(pattern, row);
  }

  /// Whether it would admit all the cover's rows if it admits one.
  [[nodiscard]] bool admits_alike(const Cover& cover) const {
    const auto is_fixed = [&](std::uint32_t variable) { return cover.is_fixed(variable); };
    return is_general_ || (cover.is_uniform() && std::ranges::all_of(fixed_, is_fixed));
  }

 private:
  void admit_to_declared(const Pattern& pattern, const Row& row);
  void check_variable_use(const Pattern& pattern, std::uint32_t variable) const;

  const ir::CircuitContents& circuit_;
  bool is_general_;
  /// The variables that every query must observe in one given state.
  std::vector<std::uint32_t> fixed_;
  /// For each variable, whether it may have a finding or is a target, or is an ancestor of one.
  std::vector<std::uint8_t> has_table_;
  PatternKey admitted_;
};

}  // namespace fulldo::runtime
