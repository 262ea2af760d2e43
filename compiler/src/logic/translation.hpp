#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "circuits/ir/tape.hpp"
#include "compiler/src/logic/diagram_passes.hpp"
#include "compiler/src/logic/logic_graph.hpp"
#include "fulldo/network.hpp"
#include "fulldo/scope.hpp"

namespace fulldo::logic {

/// A state's entry in the sweep or among the joints P(x, e).
struct Entry {
  Question question;
  /// Among all states of the network.
  std::size_t state;
};

/// An entry that is a derivative in one weight of a choice, times a factor.
struct SlopeAnswer {
  Entry entry;
  std::uint32_t choice;
  bool side;
  Number factor;
};

/// An entry that is the polynomial with a tap forced to a value, for the sweep, or else the part of
/// the polynomial in which the tap has that value.
struct TapAnswer {
  Entry entry;
  bool value;
};

/// A network's polynomial for one scope, as the weight of the worlds that no tap rules out.
struct Translation {
  /// The inputs of `arithmetic`, in order.
  std::vector<ir::StateLeaf> indicators;
  std::vector<ir::StateLeaf> interventions;
  Arithmetic arithmetic{0};
  LogicGraph graph;
  std::vector<Weights> choices;
  std::vector<SlopeAnswer> slope_answers;
  /// For each tap. All of one tap's are for the same question.
  std::vector<std::vector<TapAnswer>> tap_answers;
};

/// The variables that some query in the scope needs (Theorem 4.1), parents first.
[[nodiscard]] std::vector<VariableId> needed_in_order(const Network& network, const Scope& scope);

/// `needed` are those variables. No value if that takes more than `max_size` nodes and entries.
[[nodiscard]] std::optional<Translation> translate(const Network& network, const Scope& scope,
                                                   std::span<const VariableId> needed,
                                                   double max_size);

}  // namespace fulldo::logic
