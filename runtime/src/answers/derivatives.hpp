#pragma once

// What is read from the derivatives in θ. Only dense layers give them.

#include <cstddef>
#include <span>

#include "runtime/src/route/worker.hpp"

namespace fulldo::runtime {

/// Evaluator::derivatives(), for a worker whose task is kDerivatives.
Wide write_derivatives(Worker& worker, const Batch& query, std::span<Wide> theta,
                       std::span<Wide> lambda, Derivative kind, Threads* threads);

}  // namespace fulldo::runtime
