#pragma once

#include <cstdint>
#include <limits>
#include <optional>

#include "compiler/src/diagram/problem.hpp"

namespace fulldo::solving {

/// Which of a problem's choices are open, and how much they know. The others follow their policies.
struct Outlook {
  static constexpr std::uint32_t kNoForesight = std::numeric_limits<std::uint32_t>::max() / 2;

  /// A variable's place among the open choices, if it is one.
  [[nodiscard]] std::optional<std::uint32_t> open_number(const Problem& problem,
                                                         std::uint32_t variable) const;
  /// For each variable, when it is eliminated. Stage 0 has what no open choice knows, 1 the last
  /// choice, 2 what that learnt last, and so on.
  [[nodiscard]] Variables stages(const Problem& problem) const;

  /// Each open choice knows what it sees, and all that earlier open ones saw and chose.
  std::uint32_t first_open = 0;
  std::uint32_t end_open = 0;
  /// It also knows every variable that no choice has affected for this many open choices. To know
  /// more is never worse, so a shorter horizon gives a looser bound, from smaller tables.
  std::uint32_t horizon = kNoForesight;
};

}  // namespace fulldo::solving
