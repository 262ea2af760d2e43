#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

#include "circuits/ir/scalar_program.hpp"

namespace fulldo::compiler {

using ir::kZeroNode;
using ir::ScalarTerm;

/// A node of a scalar circuit times a constant. Carrying the constant along, instead of
/// multiplying it in, lets entries that differ only by a factor share their node.
struct Value {
  double weight = 0;
  std::uint32_t node = 0;

  [[nodiscard]] bool is_zero() const { return weight == 0; }
  /// The product of two such weights is a normal double, so folding them never underflows.
  [[nodiscard]] bool is_moderate() const { return weight >= 0x1p-450 && weight <= 0x1p450; }
};

/// Its `first` is at least its `second`.
[[nodiscard]] inline ScalarTerm term_of(std::uint32_t left, std::uint32_t right, double weight) {
  return {std::max(left, right), std::min(left, right), weight};
}

/// Sorts the terms, and adds up those that have the same factors.
void collect_like_terms(std::vector<ScalarTerm>& terms);

/// Sums that fold constants and merge equal sums as they are built.
class ScalarCircuit : public ir::Sums {
 public:
  static constexpr std::uint32_t kOne = ir::kOneNode;

  explicit ScalarCircuit(std::uint32_t input_count);

  [[nodiscard]] static Value constant(double number) { return {number, kOne}; }
  [[nodiscard]] static Value input(std::uint32_t number) { return {1, number + 1}; }

  /// Adds a term to the sum that is being built.
  void add(Value left, Value right) {
    if (left.is_zero() || right.is_zero()) return;
    left = with_moderate_weight(left);
    right = with_moderate_weight(right);
    const ScalarTerm term = term_of(left.node, right.node, left.weight * right.weight);
    if (term.first == kOne) {
      open_constant_ += term.weight;
    } else {
      open_sum_.push_back(term);
    }
  }
  /// Ends that sum.
  [[nodiscard]] Value sum() {
    return open_sum_.empty() ? constant(std::exchange(open_constant_, 0)) : sum_of_nodes();
  }
  [[nodiscard]] Value product(Value left, Value right);
  /// A node that equals `value`, which is not zero, with no factor left to apply.
  [[nodiscard]] std::uint32_t node_for(Value value);
  /// A node for the sum of one or more `terms`, with their weights as they are. Empties the list.
  [[nodiscard]] std::uint32_t node_for(std::vector<ScalarTerm>& terms);

 private:
  using Sums::append;
  [[nodiscard]] Value with_moderate_weight(Value value) {
    return value.is_moderate() ? value : Value{1, node_for(value)};
  }
  [[nodiscard]] Value sum_of_nodes();
  [[nodiscard]] std::uint32_t intern(std::span<const ScalarTerm> sum);
  [[nodiscard]] std::uint32_t& bucket_for(std::span<const ScalarTerm> sum);

  std::vector<ScalarTerm> open_sum_;
  double open_constant_ = 0;
  /// An open-addressed set of the sums, by their terms. kOne marks an empty bucket.
  std::vector<std::uint32_t> buckets_;
};

/// Whether each of the terms has only one factor.
[[nodiscard]] inline bool is_linear(std::span<const ScalarTerm> terms) {
  return std::ranges::all_of(terms, [](const auto& t) { return t.second == ScalarCircuit::kOne; });
}

/// Makes the factor that most of the terms share each one's `first`, and sorts them by it.
/// `preference` of a node breaks ties. `uses` has a 0 for each node, before and after.
template <class Preference>
void put_common_factors_first(std::span<ScalarTerm> terms, std::span<std::uint32_t> uses,
                              Preference preference) {
  for (const ScalarTerm& term : terms) {
    ++uses[term.first];
    ++uses[term.second];
  }
  // The number 1 comes first where it is a factor, which keeps the linear terms together.
  const auto rank = [&](std::uint32_t node) {
    return std::tuple(node == ScalarCircuit::kOne, uses[node], preference(node));
  };
  for (ScalarTerm& term : terms) {
    if (rank(term.first) < rank(term.second)) std::swap(term.first, term.second);
  }
  for (const ScalarTerm& term : terms) uses[term.first] = uses[term.second] = 0;
  std::ranges::sort(terms);
}

/// A circuit, and the nodes that are wanted from it.
struct RootedCircuit {
  RootedCircuit(ScalarCircuit sums, std::span<const Value> wanted);

  /// How often each node is read on the way to the outputs. An output is read once more, at the
  /// end.
  [[nodiscard]] std::vector<std::uint32_t> count_reads() const;

  ScalarCircuit circuit;
  std::vector<std::uint32_t> outputs;
};

}  // namespace fulldo::compiler
