#pragma once

#include "fulldo/compiled_model.hpp"
#include "fulldo/effects.hpp"
#include "fulldo/goal.hpp"
#include "model/front/gauge.hpp"

namespace fulldo::pictures {

/// The effects on a goal's event, whose numbers `gauge` reads.
struct GoalEffects {
  GoalEvent event;
  front::Gauge gauge;
  Effects effects;
};

/// On a wide network it leaves out the seeing that does not fit. Throws Error if the evidence is
/// impossible, and as context_for() does.
[[nodiscard]] GoalEffects goal_effects(const CompiledModel& model, const Query& query,
                                       const Goal& goal, const Levers& levers, bool needs_seeing,
                                       const Resources& resources);

}  // namespace fulldo::pictures
