#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "circuits/support/random.hpp"
#include "runtime/src/dense/passes.hpp"

namespace fulldo::runtime {

/// Walks down the tables that a bottom-up pass left. At each layer the result's variables have
/// their states already, so one term of its sum can be chosen, which sets the variables summed
/// there.
class Decoder {
 public:
  /// `memory` holds extended numbers if `is_extended`.
  Decoder(std::span<const Decision> decisions, const Memory& memory, bool is_extended)
      : decisions_(decisions), memory_(memory), is_extended_(is_extended) {}

  /// Sets the `states` of the variables that have an axis. It draws each term in proportion to its
  /// value, or without `random` takes the first of the largest. P(e) must not be 0. Returns how
  /// many terms it weighed.
  std::size_t decode(std::span<State> states, Random* random) const;

 private:
  std::span<const Decision> decisions_;
  const Memory& memory_;
  bool is_extended_;
};

}  // namespace fulldo::runtime
