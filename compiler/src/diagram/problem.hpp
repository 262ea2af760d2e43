#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "circuits/ir/factors.hpp"
#include "compiler/src/diagram/table_program.hpp"
#include "compiler/src/thresholds.hpp"
#include "fulldo/strategy.hpp"

namespace fulldo::solving {

/// A decision that is not forced.
struct Choice {
  /// Makes `option` certain in one row of the policy.
  void choose(std::size_t row, std::size_t option);

  std::uint32_t variable;
  std::size_t options;
  /// What it knows, apart from pinned variables. Under Recall::kAll it also knows what earlier
  /// decisions do, which is not listed.
  Variables sees;
  /// While it follows a policy: the chance of each option, for each setting of what it sees.
  std::vector<double> policy;
  /// While a search narrows it: 0 for each option that is left and -infinity for the others.
  std::vector<double> barred;
};

struct Gain {
  Variables parents;
  /// With the utility's weight multiplied in.
  std::vector<double> values;
};

/// A diagram under findings and interventions. Variables are those of its factors.
struct Problem {
  /// `diagram` must be unsolved. All three must outlive the problem. Throws Error for bad options.
  Problem(const Network& diagram, const StrategyOptions& asked, const compiler::Thresholds& limits);

  [[nodiscard]] bool is_pinned(std::uint32_t variable) const { return pinned[variable] >= 0; }
  /// None for a forced variable, and for a decision what it sees.
  [[nodiscard]] std::span<const std::uint32_t> parents(std::uint32_t variable) const;
  /// The number of settings of some variables, which must fit in memory.
  [[nodiscard]] std::size_t settings(std::span<const std::uint32_t> variables) const;

  /// Each extends a flag for each variable to those variables' ancestors, or descendants.
  void add_ancestors(std::vector<bool>& is_member) const;
  void add_descendants(std::vector<bool>& is_member) const;

  /// Throws the Error for a step that takes `needed`, such as "1.5 GiB", which is past the limit.
  [[noreturn]] void refuse_memory(std::string_view needed) const;

  const Network& network;
  const StrategyOptions& options;
  const compiler::Thresholds& thresholds;
  Recall recall;
  ir::Factors factors;
  /// Parents before children, and the decisions in the order in which they are made.
  Variables order;
  /// The only state that a variable can have, or -1.
  std::vector<State> pinned;
  std::vector<bool> is_forced;
  std::vector<bool> has_finding;
  /// The findings that leave several states.
  std::vector<std::pair<std::uint32_t, std::span<const double>>> likelihoods;
  std::vector<Choice> choices;
  /// For each variable, its place in `choices`.
  std::vector<std::optional<std::uint32_t>> choice_of;
  std::vector<Gain> gains;

 private:
  void force(VariableId variable, State state);
  void observe(VariableId variable, std::span<const double> weights);
  void list_choices();
  void check_findings_come_first() const;
};

[[noreturn]] void reject_impossible_findings();

}  // namespace fulldo::solving
