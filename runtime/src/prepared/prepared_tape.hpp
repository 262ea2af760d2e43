#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "runtime/src/answers/results.hpp"
#include "runtime/src/numbers/workspace.hpp"
#include "runtime/src/pattern/row.hpp"
#include "runtime/src/prepared/machine_code.hpp"
#include "runtime/src/thresholds.hpp"

namespace fulldo::runtime {

/// A tape as look-up tables and machine code, for one thread. It gives the tape's own bits.
class PreparedTape {
 public:
  /// The arguments are those of specialise(). Null where there can be no machine code.
  [[nodiscard]] static std::unique_ptr<PreparedTape> make(const ir::Factors& factors,
                                                          const ir::Tape& tape,
                                                          std::span<const ir::Argument> arguments,
                                                          const AnswerSlots& answers,
                                                          const Thresholds::Preparing& thresholds);

  /// About how long make() takes, or infinity if it would give null.
  [[nodiscard]] static double cycles_to_make(const ir::Tape& tape,
                                             const Thresholds::Preparing& thresholds);

  PreparedTape(const SpecialisedTape& tape, ir::Tabulation tabulation, double cycles);

  /// As MachineCode::Function.
  double run(const State* settings, double* out) {
    return code_.function(settings, slots_.data(), out);
  }

  /// For a row that fits the arguments. Slot 1 has P(e), and the answers follow it in order.
  [[nodiscard]] Results run(const Row& row);

  [[nodiscard]] std::span<const ir::Argument> arguments() const { return arguments_; }
  /// Whether no number can leave the range of a double, so that nothing need watch for it.
  [[nodiscard]] bool stays_in_range() const { return stays_in_range_; }
  [[nodiscard]] double cycles() const { return cycles_; }

 private:
  std::vector<ir::Argument> arguments_;
  bool stays_in_range_;
  double cycles_;
  ir::Tabulation tabulation_;
  MachineCode code_;
  Pages slots_;
  std::vector<State> settings_;
  std::vector<double> results_;
};

}  // namespace fulldo::runtime
