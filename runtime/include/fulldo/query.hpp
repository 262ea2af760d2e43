#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include "fulldo/network.hpp"
#include "fulldo/scope.hpp"

namespace fulldo {

/// In place of a state: no finding, or no intervention.
constexpr State kNone = -1;
/// In place of an observed state: the finding is the variable's entries in `likelihoods`.
constexpr State kLikelihood = -2;
/// In place of a forced state: the full intervention, whose table is all ones.
constexpr State kEveryState = -2;

/// A view of queries in the caller's arrays, which are row-major, [rows, variables].
struct Batch {
  std::size_t rows = 0;
  std::span<const State> findings;
  /// Empty if no row intervenes.
  std::span<const State> interventions;
  /// One weight for each state of the network, shared by all rows. Empty if no row uses it.
  std::span<const double> likelihoods;
};

/// Findings and interventions. Findings describe the world after the interventions.
/// A later finding or intervention on a variable replaces the earlier one. Only the constructor
/// allocates. Members throw Error for an unknown variable or state, and all but assign() then
/// change nothing.
class Query {
 public:
  explicit Query(Network network);

  /// kNone takes the finding back.
  Query& observe(VariableId variable, State state);
  Query& observe(std::string_view variable, std::string_view state);
  Query& observe_one_of(VariableId variable, std::span<const State> states);
  /// One finite, non-negative weight for each state. P(e) is scaled by the weights as given.
  Query& observe_likelihood(VariableId variable, std::span<const double> weights);

  /// kNone takes the intervention back, and kEveryState makes it full. In a circuit's scope,
  /// a full intervention needs its variable to be a target as well as a lever.
  Query& intervene(VariableId variable, State state);
  Query& intervene(std::string_view variable, std::string_view state);

  Query& clear();
  /// Becomes one row of a batch, whose arrays must be of this network's sizes.
  Query& assign(const Batch& batch, std::size_t row);

  [[nodiscard]] const Network& network() const { return network_; }
  [[nodiscard]] State finding(VariableId variable) const;
  [[nodiscard]] State intervention(VariableId variable) const;
  /// The weights of a finding that is kLikelihood.
  [[nodiscard]] std::span<const double> likelihood(VariableId variable) const;
  /// λ: what the finding on a variable, or the lack of one, multiplies a state by.
  [[nodiscard]] double weight(VariableId variable, State state) const;

  /// The smallest scope that holds this query's P(e). Add the levers and targets to ask about.
  [[nodiscard]] Scope narrowest_scope() const;

  /// This query as a batch of one row, valid until the query changes.
  [[nodiscard]] Batch batch() const {
    return {1, findings_, intervention_count_ > 0 ? interventions_ : std::span<const State>(),
            has_had_likelihood_ ? likelihoods_ : std::span<const double>()};
  }

 private:
  void check_state(VariableId variable, State state, State lowest) const;

  Network network_;
  std::vector<State> findings_;
  std::vector<State> interventions_;
  std::vector<double> likelihoods_;
  std::size_t intervention_count_ = 0;
  bool has_had_likelihood_ = false;
};

}  // namespace fulldo
