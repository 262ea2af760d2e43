#pragma once

// Between Python's names and the libraries' numbers.

#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "fulldo/effects.hpp"
#include "fulldo/query.hpp"
#include "python/src/engine.hpp"

namespace fulldo::python {

/// Whether it can be iterated, and is no text.
[[nodiscard]] bool is_several(nb::handle value);
[[nodiscard]] bool is_mapping(nb::handle value);

/// A name is a str. A number or a bool stands for the name that spells it, never for a position.
[[nodiscard]] VariableId variable_of(const Network& network, nb::handle name);
[[nodiscard]] State state_of(const Network& network, VariableId variable, nb::handle name);

/// For a tuple of names. None gives an empty list.
[[nodiscard]] std::vector<VariableId> variables_of(const Network& network, nb::handle names);

/// For a dict of one state for each variable.
[[nodiscard]] std::vector<std::pair<VariableId, State>> assignments_of(const Network& network,
                                                                       nb::handle states);
/// For such a dict with one entry.
[[nodiscard]] Outcome outcome_of(const Network& network, nb::handle outcome);

[[nodiscard]] nb::list names_of(const Engine& engine, std::span<const VariableId> variables);
[[nodiscard]] nb::dict names_of(const Engine& engine,
                                std::span<const std::pair<VariableId, State>> assignments);

/// One call's findings and interventions, each a dict or None.
class CallQuery {
 public:
  CallQuery(Engine& engine, nb::handle findings, nb::handle interventions);

  const Query& operator*() const { return *query_; }
  const Query* operator->() const { return &*query_; }

 private:
  Pool<Query>::Lease query_;
};

}  // namespace fulldo::python
