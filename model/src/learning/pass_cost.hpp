#pragma once

#include <algorithm>

#include "fulldo/circuit.hpp"

namespace fulldo::learning {

/// The multiply-adds in a bottom-up pass over the circuit's costliest plan, and at least 1.
[[nodiscard]] inline double most_terms(const Circuit& circuit) {
  double terms = 1;
  for (const DenseStatistics& plan : circuit.statistics().dense)
    terms = std::max(terms, plan.terms);
  return terms;
}

}  // namespace fulldo::learning
