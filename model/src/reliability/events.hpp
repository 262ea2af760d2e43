#pragma once

// Reading any network as a fault tree.

#include <optional>
#include <string_view>

#include "fulldo/effects.hpp"
#include "fulldo/levers.hpp"
#include "fulldo/network.hpp"

namespace fulldo::reliability {

/// In any letter case.
[[nodiscard]] std::optional<State> state_named(const Variable& variable, std::string_view name);

[[nodiscard]] bool is_basic(const Variable& variable);

/// The state "failed" of the only variable that has parents and no children, or else throws Error.
[[nodiscard]] Outcome top_event(const Network& network);

/// The basic causes of the outcome, and perhaps all its others. Throws Error if there are none.
[[nodiscard]] Levers default_events(const Network& network, Outcome outcome, bool with_gates);

}  // namespace fulldo::reliability
