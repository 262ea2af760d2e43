#pragma once

// Solving influence diagrams: the policies with the greatest expected utility.

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "fulldo/compile.hpp"
#include "fulldo/network.hpp"

namespace fulldo {

struct StrategyOptions {
  /// The default is the diagram's own.
  std::optional<Recall> recall;
  /// What every decision knows already: for each of some variables, a weight for each state. A
  /// finding of one state of a decision says what was chosen. No other may be an effect of a
  /// decision that is still open.
  std::vector<std::pair<VariableId, std::vector<double>>> findings;
  /// Interventions, on decisions or on chance variables.
  std::vector<std::pair<VariableId, State>> forced;
  /// Scales the limit on the work of a search under Recall::kLinks. It counts work and not time.
  double effort = 1;
  std::uint64_t max_memory_bytes = default_max_memory_bytes();
  /// Called often, on the caller's thread. It may throw to stop the work.
  std::function<void(std::string_view stage, double fraction_done)> progress;
};

/// The policy of one decision.
struct DecisionRule {
  VariableId decision{};
  /// Of the variables that the decision knows, those that bear on it.
  std::vector<VariableId> observed;
  /// One for each setting of those, the last fastest.
  std::vector<State> choices;
  /// The options left it no choice.
  bool is_forced = false;
};

struct Strategy {
  /// The expected utility, given the findings.
  double value = 0;
  /// No strategy is worth more. It is above `value` only if the limit on work stopped the search.
  double bound = 0;
  Recall recall = Recall::kAll;
  /// In the order in which the decisions are made.
  std::vector<DecisionRule> rules;

  [[nodiscard]] bool is_optimal() const { return bound <= value; }
};

/// Throws Error if the findings are impossible, or if the tables would not fit in the memory.
[[nodiscard]] Strategy best_strategy(const Network& diagram, const StrategyOptions& options = {});

/// About the memory that best_strategy() takes without findings, if it has no limit. It may be
/// infinite.
[[nodiscard]] double bytes_to_solve(const Network& diagram);

/// What a decision can meet, if the others follow their rules.
struct Situation {
  /// Of the rule's observed variables.
  std::vector<State> states;
  double probability = 0;
  State choice = 0;
  /// For each of the decision's options, the expected total utility if it is taken here.
  std::vector<double> worth;
};

/// For each rule, the situations that can arise, and none for a forced one. `strategy` must have
/// been found with the same diagram and options. Throws Error if they would not fit in the memory.
[[nodiscard]] std::vector<std::vector<Situation>> situations(const Network& diagram,
                                                             const Strategy& strategy,
                                                             const StrategyOptions& options = {});

/// The diagram with each rule as its decision's table, so that any question can be put to it.
[[nodiscard]] Network following(const Network& diagram, const Strategy& strategy);

/// Whether the network has decisions whose tables are not policies yet.
[[nodiscard]] bool needs_solving(const Network& network);

/// The diagram as its author drew it: without policies, and without the parents that they remember.
[[nodiscard]] Network unsolved(const Network& diagram);

/// The diagram under that recall. Throws Error for a plain network.
[[nodiscard]] Network with_recall(const Network& diagram, Recall recall);

struct ValueOfObserving {
  VariableId variable{};
  VariableId decision{};
  /// How much the greatest expected utility rises if the decision knows the variable.
  double gain = 0;
  /// Whether both strategies were proven best.
  bool is_exact = true;
};

/// For each of `variables` before each of `decisions`, the largest gain first. An empty list means
/// all. It leaves out the pairs in which the decision is forced or knows the variable already, or
/// comes too early to see it.
[[nodiscard]] std::vector<ValueOfObserving> values_of_observing(
    const Network& diagram, std::span<const VariableId> variables,
    std::span<const VariableId> decisions, const StrategyOptions& options = {});

}  // namespace fulldo
