#pragma once

#include <cstddef>
#include <memory>

#include "circuits/ir/lookup_tables.hpp"
#include "runtime/src/prepared/specialise.hpp"

namespace fulldo::runtime {

/// Whether this build and this processor can have machine code at all.
[[nodiscard]] bool can_write_machine_code();

/// A specialised tape as one function of the processor's own instructions.
struct MachineCode {
  /// Takes each argument's setting, counted from its lowest. Returns P(e), and writes the other
  /// outputs to `out`. If a setting does not exist, it returns a negative number and writes
  /// nothing.
  using Function = double (*)(const State* settings, double* slots, double* out);

  /// Null if the host forbids executable memory.
  Function function = nullptr;
  /// The doubles that `slots` must have.
  std::size_t slot_entries = 0;
  /// Holds the instructions and their constants.
  std::shared_ptr<const void> owner;
};

/// The code reads the filled tables in place, and up to kReadPastATable entries past each one's
/// end.
[[nodiscard]] MachineCode write_machine_code(const SpecialisedTape& tape,
                                             const ir::Tabulation& tabulation);

constexpr std::size_t kReadPastATable = 3;

}  // namespace fulldo::runtime
