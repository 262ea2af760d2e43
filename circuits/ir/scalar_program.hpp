#pragma once

// One question as straight-line arithmetic on a few states. Exported C and the runtime's machine
// code are both written from this form.

#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "circuits/ir/intervention.hpp"

namespace fulldo::ir {

/// The node that is the number 1.
constexpr std::uint32_t kOneNode = 0;
/// In place of a node: the number 0.
constexpr std::uint32_t kZeroNode = std::numeric_limits<std::uint32_t>::max();

/// weight × first × second, in that order. A term with one factor has it first.
struct ScalarTerm {
  std::uint32_t first;
  std::uint32_t second;
  double weight;

  auto operator<=>(const ScalarTerm&) const = default;
};

/// Sums of products. Node 0 is the number 1, the inputs follow, and every sum comes after its
/// operands.
class Sums {
 public:
  explicit Sums(std::uint32_t input_count)
      : first_sum_(input_count + 1), term_begin_(first_sum_ + 1) {}

  /// Returns the new node.
  std::uint32_t append(std::span<const ScalarTerm> sum) {
    terms_.insert(terms_.end(), sum.begin(), sum.end());
    term_begin_.push_back(terms_.size());
    return node_count() - 1;
  }

  [[nodiscard]] std::size_t term_count() const { return terms_.size(); }
  [[nodiscard]] std::uint32_t first_sum() const { return first_sum_; }
  [[nodiscard]] std::uint32_t node_count() const {
    return static_cast<std::uint32_t>(term_begin_.size() - 1);
  }
  [[nodiscard]] std::span<const ScalarTerm> terms(std::uint32_t node) const {
    return {terms_.data() + term_begin_[node], terms_.data() + term_begin_[node + 1]};
  }

 private:
  std::uint32_t first_sum_;
  std::vector<ScalarTerm> terms_;
  std::vector<std::size_t> term_begin_;
};

/// One number that the caller passes: a variable's finding, or the intervention on it.
struct Argument {
  std::uint32_t variable;
  bool is_intervention;
  /// -1 if it may be absent, and otherwise 0.
  State lowest;
  std::uint32_t settings;
};

/// A λ or PIT leaf, which is 1 for some settings of one argument, and 0 for the others.
struct Indicator {
  std::uint32_t argument;
  State state;
  bool is_pit;

  [[nodiscard]] bool holds(State setting) const {
    return (is_pit ? pit_leaf(setting, state) : lambda_leaf(setting, state)) != 0;
  }
};

/// Everything that one question computes from the arguments, with nothing left to fill in.
struct ScalarProgram {
  [[nodiscard]] const Indicator& indicator(std::uint32_t node) const { return inputs[node - 1]; }

  /// Sets `sums` to those that the outputs need, and those that `also` need.
  void list_needed_sums(std::span<const std::uint32_t> also = {});

  std::vector<Argument> arguments;
  std::vector<Indicator> inputs;
  Sums circuit{0};
  /// P(e), and then P(x, e) or P(e | do(x)) for each state of each answered variable.
  std::vector<std::uint32_t> outputs;
  /// Each after its operands.
  std::vector<std::uint32_t> sums;
};

}  // namespace fulldo::ir
