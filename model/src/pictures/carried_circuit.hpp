#pragma once

// The circuit that the what-if page carries: the tables, with gates split up, and a plan. They hold
// for any findings and interventions, and page/explore/circuit.js runs both passes over them.

#include <optional>
#include <string>
#include <vector>

#include "fulldo/compiled_model.hpp"

namespace fulldo::pictures {

/// Why a page cannot carry the tables of the flagged variables, which include their parents, if one
/// quick plan shows that it cannot. `likely_gain` is how far a search may still improve on it.
[[nodiscard]] std::optional<std::string> excess_of(const Network& network,
                                                   const std::vector<bool>& is_carried,
                                                   double likely_gain = 1);

/// As JSON, in which the flagged variables come first, in their order. Throws Error, with
/// Errc::kTooLarge and the cause alone, if a browser would be too slow or the page too large.
[[nodiscard]] std::string carried_circuit(const CompiledModel& model,
                                          const std::vector<bool>& is_carried,
                                          const Resources& resources);

}  // namespace fulldo::pictures
