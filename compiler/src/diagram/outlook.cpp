#include "compiler/src/diagram/outlook.hpp"

#include <algorithm>

namespace fulldo::solving {

std::optional<std::uint32_t> Outlook::open_number(const Problem& problem,
                                                  std::uint32_t variable) const {
  const std::optional<std::uint32_t> choice = problem.choice_of[variable];
  if (!choice || *choice < first_open || *choice >= end_open) return std::nullopt;
  return *choice - first_open;
}

Variables Outlook::stages(const Problem& problem) const {
  const std::uint32_t count = end_open - first_open;
  // For each variable, the first open choice that could know it, and the first that does.
  Variables earliest(problem.factors.size());
  Variables known_to(problem.factors.size(), count);
  for (const std::uint32_t variable : problem.order) {
    const std::optional<std::uint32_t> open = open_number(problem, variable);
    for (const std::uint32_t parent : problem.parents(variable)) {
      earliest[variable] = std::max(earliest[variable], earliest[parent]);
      if (open) known_to[parent] = std::min(known_to[parent], *open);
    }
    if (open) earliest[variable] = *open + 1;
  }
  Variables stages(problem.factors.size());
  for (std::uint32_t variable = 0; variable < stages.size(); ++variable) {
    const std::optional<std::uint32_t> open = open_number(problem, variable);
    const std::uint32_t first = std::min(known_to[variable], earliest[variable] + horizon);
    stages[variable] = open ? 2 * (count - *open) - 1 : 2 * (count - first);
  }
  return stages;
}

}  // namespace fulldo::solving
