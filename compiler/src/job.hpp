#pragma once

#include <algorithm>

#include "circuits/ir/factors.hpp"
#include "compiler/src/thresholds.hpp"
#include "fulldo/compile.hpp"

namespace fulldo::compiler {

/// What every stage of one compilation reads.
struct Job {
  /// What the memory limit is charged for the network's copies and for keeping track of its
  /// variables, before any layers.
  [[nodiscard]] double overhead_bytes() const {
    const Thresholds::Overhead& rate = thresholds.overhead;
    const double bytes = rate.bytes_for_a_variable * factors.size() +
                         rate.bytes_for_a_parameter * static_cast<double>(factors.parameter_count);
    return std::max(bytes - rate.free_bytes, 0.0);
  }

  /// A share of what the limit leaves for layers.
  [[nodiscard]] double bytes_for(double share_of_memory = 1) const {
    return share_of_memory *
           std::max(static_cast<double>(options.max_memory_bytes) - overhead_bytes(), 0.0);
  }

  const ir::Factors& factors;
  /// From checked_options().
  const CompileOptions& options;
  const Thresholds& thresholds;
};

}  // namespace fulldo::compiler
