#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "circuits/ir/scalar_program.hpp"
#include "circuits/ir/tape.hpp"
#include "runtime/src/answers/results.hpp"

namespace fulldo::runtime {

/// A tape, cut down to the queries that set only some variables.
struct SpecialisedTape {
  ir::ScalarProgram program;
  /// For each node, the first of the sums that came from the same bundle, or else itself.
  std::vector<std::uint32_t> bundle_of;
  /// Whether it is proved that no number can leave the range of a double.
  bool stays_in_range = false;
};

/// No variable outside `arguments` is observed or forced. `answers` are slots of `tape`.
[[nodiscard]] SpecialisedTape specialise(const ir::Factors& factors, const ir::Tape& tape,
                                         std::span<const ir::Argument> arguments,
                                         const AnswerSlots& answers);

}  // namespace fulldo::runtime
