#pragma once

#include <cstddef>
#include <cstdint>

#include "fulldo/circuit.hpp"
#include "runtime/src/thresholds.hpp"

namespace fulldo::runtime {

/// How an evaluator divides its memory limit. One worker is always made. Lanes come next, then
/// further workers, and prepared code gets what is left. Lanes change the last bits of an answer,
/// so whether there are any does not depend on the number of threads.
struct MemoryShares {
  /// 0 means for `max_bytes` and `threads` what it does in EvaluatorOptions.
  MemoryShares(const Circuit& circuit, const Thresholds& thresholds, std::uint64_t max_bytes,
               unsigned threads);

  bool has_lanes;
  /// Of one worker, without its code.
  std::size_t worker_bytes;
  /// How many fit.
  std::size_t workers;
  /// For each worker.
  std::size_t code_bytes;
};

}  // namespace fulldo::runtime
