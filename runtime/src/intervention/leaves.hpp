#pragma once

// This folder follows Biao Qin, "Differential Semantics of Intervention in Bayesian Networks".
// Read leaves.hpp, then reachability.hpp, and then full_do.hpp.
//
// A network is a polynomial f in two kinds of leaf: λ(x) for each state, and θ(x|u) for each entry
// of a table. A query changes only leaves, and never the circuit above them.
//
// - Findings set the λ leaves. Then the bottom-up pass gives f = P(e).
// - do(V=v) replaces V's θ leaves by its partial intervention table (PIT), which is 1 at v and 0
//   elsewhere. Then the bottom-up pass gives P(e | do(v)) (Theorem 3.1).
// - The full intervention do(V) makes that table all ones. Then the top-down pass gives
//   P(e | do(v)) for every v, as λ(v) · ∂f/∂λ(v) (Definition 3.2).
//
// The rule for one leaf is in circuits/ir/, where the compiler's export finds it too. Dense layers
// take a variable's leaves together, from the functions here, and tapes take them one at a time.

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "circuits/ir/factors.hpp"
#include "circuits/ir/intervention.hpp"
#include "circuits/ir/tape.hpp"
#include "runtime/src/pattern/row.hpp"

namespace fulldo::runtime {

static_assert(kNone == ir::kUnset && ir::kNotIntervened == ir::kUnset);
static_assert(kEveryState == ir::kFullIntervention);

using ir::lambda_leaf;
using ir::pit_leaf;

/// Writes λ for each state of a variable, `stride` entries apart.
inline void write_lambda_leaves(const ir::Factors& factors, const Row& row, std::uint32_t variable,
                                double* leaves, std::size_t stride = 1) {
  const auto states = static_cast<State>(factors.cardinality[variable]);
  const State finding = row.findings[variable];
  if (finding == kLikelihood) {
    const double* const weights = row.likelihoods + factors.state_offset[variable];
    for (State state = 0; state < states; ++state) leaves[state * stride] = weights[state];
    return;
  }
  for (State state = 0; state < states; ++state)
    leaves[state * stride] = lambda_leaf(finding, state);
}

/// Writes the PIT of a variable that the row intervenes on. It is the same for every setting of the
/// parents, so it has no axes for them. That is what cuts the arcs into the variable.
inline void write_pit_leaves(const ir::Factors& factors, const Row& row, std::uint32_t variable,
                             double* leaves, std::size_t stride = 1) {
  const auto states = static_cast<State>(factors.cardinality[variable]);
  const State intervention = row.interventions[variable];
  for (State state = 0; state < states; ++state)
    leaves[state * stride] = pit_leaf(intervention, state);
}

/// Writes a variable's table, for a program that serves both the rows that force it and those that
/// do not. Its PIT is then repeated for each setting of the parents.
inline void write_theta_or_pit(const ir::Factors& factors, const Row& row, std::uint32_t variable,
                               double* leaves) {
  const std::size_t size = factors.table_size[variable];
  if (row.interventions[variable] == kNone) {
    std::copy_n(factors.theta.data() + factors.table_offset[variable], size, leaves);
    return;
  }
  for (std::size_t first = 0; first < size; first += factors.cardinality[variable]) {
    write_pit_leaves(factors, row, variable, leaves + first);
  }
}

}  // namespace fulldo::runtime
