#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "compiler/src/logic/decision_diagram.hpp"
#include "compiler/src/logic/modules.hpp"

namespace fulldo::logic {

/// The worlds in which a module's root is false, and true. Both leave out those that its taps rule
/// out.
using Sides = std::array<Literal, 2>;

/// The diagram of one module under one order. It is built in instalments, and remembers each
/// conjunction, so that those above a tap can be done again with another value for it.
class ModuleDiagram {
 public:
  struct Tap {
    std::uint32_t number;
    std::uint32_t entry;
  };

  /// `module` must outlive it. `order` lists the module's inputs.
  ModuleDiagram(const Module& module, std::vector<std::uint32_t> order);

  /// Goes on until it is finished, which it returns, or until the diagram's steps run out.
  bool build();
  /// How many conjunctions are done. All orders need equally many.
  [[nodiscard]] std::size_t progress() const { return entries_.size(); }

  [[nodiscard]] std::span<const std::uint32_t> order() const { return order_; }
  [[nodiscard]] std::span<const Tap> taps() const { return taps_; }
  [[nodiscard]] Sides sides() const { return {function(sides_[0]), function(sides_[1])}; }
  [[nodiscard]] Literal function_of(Tap tap) const { return entries_[tap.entry].function; }

  /// The sides with a constant in the tap's place. No value if the steps run out.
  [[nodiscard]] std::optional<Sides> sides_if_forced(Tap tap, bool value);

  DecisionDiagram diagram;

 private:
  /// A variable, or the conjunction of two earlier entries. Those literals number entries.
  struct Entry {
    Literal function;
    Literal left = kTrue;
    Literal right = kTrue;
    /// A guess at the function's number of nodes.
    std::uint32_t size = 1;
  };

  [[nodiscard]] Literal function(Literal entry) const {
    return entries_[entry.node()].function.negated_if(entry.is_negated());
  }
  [[nodiscard]] Literal entry_of(Literal node) const {
    return entry_of_[node.node()].negated_if(node.is_negated());
  }
  Literal add(Entry entry);
  [[nodiscard]] std::optional<Literal> add_both(Literal left, Literal right);
  /// Goes on with the conjunction of `operands`, or with `waiting_` if that was begun.
  [[nodiscard]] std::optional<Literal> add_all(std::span<const Literal> operands);
  [[nodiscard]] std::optional<Literal> add_node(std::uint32_t node);

  const Module* module_;
  std::vector<std::uint32_t> order_;
  std::vector<std::uint32_t> levels_;
  std::vector<Entry> entries_;
  /// For the nodes that are done.
  std::vector<Literal> entry_of_;
  /// A heap of the entries that the present conjunction has yet to take in.
  std::vector<Literal> waiting_;
  std::vector<Tap> taps_;
  /// The nodes that the taps require, and then the entry for all of them.
  std::vector<Literal> required_;
  std::optional<Literal> allowed_;
  std::vector<Literal> sides_;
};

}  // namespace fulldo::logic
