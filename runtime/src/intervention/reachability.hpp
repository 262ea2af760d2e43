#pragma once

// The ancestral-reachability pass. A variable reaches the evidence if it has a finding, or is an
// ancestor of one that has, once the arcs into intervened variables are cut. The rows of any other
// variable's table sum out, so its parameters do not move P(e) (Theorem 4.1), and neither does
// forcing it (Theorem 4.2).
//
// The pass is a breadth-first search over flat arrays. It does not use Boost.Graph, as the compiler
// does, because it runs inside queries, which allocate nothing.

#include <cstdint>
#include <span>
#include <vector>

#include "runtime/src/fixed_vector.hpp"
#include "runtime/src/pattern/pattern.hpp"

namespace fulldo::runtime {

/// Adds to `members`, and to their flags, their ancestors in the graph that the pattern's
/// interventions leave.
inline void add_ancestors_after_cuts(const ir::Factors& factors, const Pattern& pattern,
                                     FixedVector<std::uint32_t>& members,
                                     std::span<std::uint8_t> is_member) {
  ir::add_ancestors(factors, members, is_member,
                    [&](std::uint32_t variable) { return pattern.is_cut(variable); });
}

class AncestralReachability {
 public:
  /// Follows `pattern` as it changes.
  AncestralReachability(const ir::Factors& factors, const Pattern& pattern)
      : factors_(factors), pattern_(pattern), found_(factors.size()), flags_(factors.size()) {}

  /// 1 or 0 for each variable, helpers too. The pass runs only if the pattern's row has changed.
  [[nodiscard]] std::span<const std::uint8_t> reaches_evidence();

 private:
  const ir::Factors& factors_;
  const Pattern& pattern_;
  std::uint64_t row_changes_ = 0;
  FixedVector<std::uint32_t> found_;
  std::vector<std::uint8_t> flags_;
};

}  // namespace fulldo::runtime
