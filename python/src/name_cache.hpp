#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "fulldo/network.hpp"
#include "python/src/interpreter.hpp"

namespace fulldo::python {

/// Remembers which of Python's texts named which variable and state. A program that asks in a loop
/// passes the very same objects in the same order, and then no text need be read. It holds each
/// text, so that no other can take its address. The GIL guards it.
class NameCache {
 public:
  struct Named {
    nb::object text;
    VariableId variable{};
    /// The texts that last named its states.
    std::span<nb::object> states;
  };

  /// What `name` stands for, at that position of a dict. `find` is called if that is not known.
  template <class Find>
  [[nodiscard]] const Named& variable(const Network& network, std::size_t position, nb::handle name,
                                      const Find& find) {
    if (position < by_position_.size() && by_position_[position].text.is(name)) {
      return by_position_[position];
    }
    const VariableId id = find();
    states_.resize(network.state_count());
    if (position >= by_position_.size()) by_position_.resize(position + 1);
    return by_position_[position] = {
               nb::borrow(name), id,
               std::span(states_).subspan(network.state_offset(id), network[id].states.size())};
  }

  template <class Find>
  [[nodiscard]] static State state(const Named& variable, nb::handle name, const Find& find) {
    // States are unpredictable, so this reads them all without a branch.
    std::size_t found = 0;
    for (std::size_t i = 0; i < variable.states.size(); ++i) {
      found |= variable.states[i].is(name) ? i + 1 : 0;
    }
    if (found != 0) return static_cast<State>(found - 1);
    const State state = find();
    variable.states[static_cast<std::size_t>(state)] = nb::borrow(name);
    return state;
  }

 private:
  std::vector<Named> by_position_;
  std::vector<nb::object> states_;
};

}  // namespace fulldo::python
