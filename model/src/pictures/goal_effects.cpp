#include "model/src/pictures/goal_effects.hpp"

#include "fulldo/question.hpp"
#include "model/src/learning/identifier.hpp"
#include "model/src/questions/seeing.hpp"

namespace fulldo::pictures {

GoalEffects goal_effects(const CompiledModel& model, const Query& query, const Goal& goal,
                         const Levers& levers, bool needs_seeing, const Resources& resources) {
  const GoalEvent event = goal_event(model, goal);
  const Query context = context_for(event, goal, query);
  const Levers allowed = levers_toward(event, goal, levers);
  const EffectOptions doing_alone{.seen = std::vector<VariableId>()};
  const auto need_for = [&](const EffectOptions& options) {
    return Need{effects_scope(context.narrowest_scope(), event.outcome, allowed, options)};
  };
  const auto effects_with = [&](const EffectOptions& options) {
    return event.model.run(
        resources, [&] { return need_for(options); },
        [&](Evaluator& evaluator) {
          return effects(evaluator, context, event.outcome, allowed, options);
        });
  };
  GoalEffects found{event, {goal, event}};
  try {
    found.effects = effects_with(needs_seeing ? EffectOptions{} : doing_alone);
  } catch (const Error& error) {
    if (error.code() != Errc::kTooLarge || !needs_seeing) throw;
    found.effects = effects_with({.seen = questions::affordable_seeing(
                                      event.model, need_for(doing_alone), allowed, resources)});
  }
  if (!found.effects.baseline) reject_impossible(model, query, resources);
  if (learning::Identifier identifier(model, goal.variables()); identifier.has_doubt()) {
    identifier.set_context(query.batch(), 0);
    identifier.set_apart(found.effects, kAll);
  }
  return found;
}

}  // namespace fulldo::pictures
