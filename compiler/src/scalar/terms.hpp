#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "circuits/ir/factors.hpp"
#include "circuits/ir/plan.hpp"
#include "fulldo/scope.hpp"

namespace fulldo::compiler {

/// What queries can do to a variable's zero parameters.
enum class Zeros : std::uint8_t {
  kStay,
  kSwept,       ///< The sweep revives one such zero at a time.
  kIntervened,  ///< Interventions revive any number at once.
};

/// out[sum] += left_operand[left] × right_operand[right]. In a leaf, `left` is a position in θ.
struct Term {
  std::uint32_t sum;
  std::uint32_t left;
  std::uint32_t right;
};

/// The terms of a plan that some query needs, for each of its nodes.
struct SparseTerms {
  std::vector<std::vector<Term>> nodes;
  /// The entries of each node's table. Some may have no term left.
  std::vector<std::uint32_t> sizes;
  /// How many terms the bottom-up pass found, before the top-down pass pruned them.
  std::size_t found = 0;
  std::size_t kept = 0;
};

struct TermSearch {
  const ir::Factors& factors;
  /// Its fixed findings are folded in.
  const Scope& scope;
  /// One for each variable of `factors`.
  std::vector<Zeros> zeros;
  /// The search gives up past any of these.
  double max_bytes;
  double max_terms = 1e9;
  double max_layer_terms = 1e9;
  /// If set, is called now and then with the share of the layers that is done.
  std::function<void(double)> progress;
};

[[nodiscard]] std::optional<SparseTerms> find_terms(const ir::Plan& plan, const TermSearch& search);

}  // namespace fulldo::compiler
