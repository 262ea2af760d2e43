#include "model/src/pictures/scene.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <utility>

#include "fulldo/affordable.hpp"
#include "fulldo/graph.hpp"
#include "fulldo/needed_scope.hpp"
#include "fulldo/question.hpp"
#include "model/front/wording.hpp"
#include "model/src/learning/identifier.hpp"
#include "model/src/pictures/excerpt.hpp"
#include "model/src/questions/seeing.hpp"

namespace fulldo {
namespace pictures {
namespace {

void add_marginals(Scene& scene, const CompiledModel& model, Asked asked,
                   const Resources& resources) {
  const Network& network = model.network();
  const auto need = [&] {
    return Need{.scope = needed_scope(Question::kMarginals, scene.query.narrowest_scope(), asked),
                .is_aside = !scene.goal.worths.empty()};
  };
  std::vector<Wide> numbers(state_count(network, asked));
  const Wide evidence = model.run(resources, need, [&](Evaluator& evaluator) {
    return evaluator.marginals(scene.query, numbers, asked);
  });
  if (evidence.is_zero()) reject_impossible(model, scene.query, resources);
  auto next = numbers.begin();
  for (const VariableId id : asked) {
    const auto first = std::exchange(next, next + std::ssize(network[id].states));
    scene.posteriors[id].assign(first, next);
  }
}

/// Under an intervention, a fitted model's cases may not determine a posterior.
void drop_unidentified(Scene& scene, const CompiledModel& model, std::vector<VariableId>& asked) {
  if (scene.query.batch().interventions.empty() && scene.under_policy.empty()) return;
  learning::Identifier identifier(model, {});
  if (!identifier.has_doubt()) return;
  identifier.set_context(scene.query.batch(), 0);
  std::erase_if(asked, [&](VariableId id) {
    identifier.set_outcomes({id});
    if (identifier.is_identified({})) return false;
    scene.remarks[id] = kNotIdentifiedRemark;
    return true;
  });
}

void add_moves(Scene& scene, const GoalEffects& found) {
  const Wide baseline = *found.effects.baseline;
  scene.baseline = baseline;
  for (const Effect& effect : found.effects.effects) {
    if (!effect.change || !front::is_real(*effect.change, baseline)) continue;
    scene.moves.push_back({effect.lever, effect.state, *effect.change});
  }
  for (const Effect& effect : found.effects.apart) {
    scene.remarks.emplace(effect.lever,
                          effect.is_identified ? "affects a finding" : kNotIdentifiedRemark);
  }
}

}  // namespace

Scene::Scene(const CompiledModel& model, const Query& asked)
    : query(asked),
      under_policy(model.under_policy().begin(), model.under_policy().end()),
      diagram(model.diagram()),
      reaches(asked.network().size(), true) {}

void Scene::aim_at(Goal aim) {
  goal = std::move(aim);
  is_structure = false;
  std::vector<bool> leading = leading_to_findings(query, goal.variables());
  if (std::ranges::count(leading, true) > 0) reaches = std::move(leading);
}

void Scene::add_posteriors(const CompiledModel& model, Asked variables,
                           const Resources& resources) {
  std::vector<VariableId> asked(variables.begin(), variables.end());
  std::erase_if(asked, [&](VariableId id) { return posteriors.contains(id); });
  drop_unidentified(*this, model, asked);
  if (asked.empty()) return;
  try {
    add_marginals(*this, model, asked, resources);
  } catch (const Error& error) {
    if (error.code() != Errc::kTooLarge) throw;
    // The real search finds another plan than the trials did, so they leave it some room.
    const std::vector<VariableId> fitting =
        affordable_targets(model.network(),
                           {.scope = query.narrowest_scope(),
                            .max_memory_bytes = model.max_memory_bytes() / 2,
                            .progress = resources.progress},
                           asked);
    if (fitting.empty() && goal.worths.empty()) throw;
    if (!fitting.empty()) add_marginals(*this, model, fitting, resources);
    for (const VariableId id : asked) {
      if (!posteriors.contains(id)) remarks.emplace(id, "too wide for bars");
    }
    if (!resources.note) return;
    resources.note(
        fmt::format("{} of the variables that are drawn have no bars, because their causes do not "
                    "fit in the memory; for more, raise {}",
                    asked.size() - fitting.size(), setting("max_memory")));
  }
}

const Worth* Scene::worth_of(VariableId id) const {
  const auto found = std::ranges::find(goal.worths, id, &Worth::variable);
  return found == goal.worths.end() ? nullptr : &*found;
}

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

Query carried_to(const CompiledModel& model, const Query& query) {
  Query carried(model.network());
  carried.assign(query.batch(), 0);
  return carried;
}

std::vector<bool> leading_to_findings(const Query& query, std::vector<VariableId> more) {
  std::vector<VariableId> forced;
  for (const VariableId id : query.network().topological_order()) {
    if (query.finding(id) != kNone) more.push_back(id);
    if (query.intervention(id) != kNone) forced.push_back(id);
  }
  return ancestors(query.network(), more, forced);
}

}  // namespace pictures

std::string draw_network(const CompiledModel& model, const Query& query, const DrawOptions& options,
                         const Resources& resources) {
  using namespace pictures;
  if (options.is_structure) {
    const Scene scene(model, query);
    return network_picture(scene, excerpt_of(scene, options));
  }
  const CompiledModel decided = model.with_decisions_made(resources);
  Scene scene(decided, carried_to(decided, query));
  scene.aim_at(options.outcome ? outcome_goal(decided.network(), *options.outcome) : Goal{});
  if (options.outcome) {
    add_moves(scene, goal_effects(decided, scene.query, scene.goal, {}, false, resources));
  }
  const Excerpt excerpt = excerpt_of(scene, options);
  scene.add_posteriors(decided, excerpt.variables, resources);
  if (options.outcome && !scene.posteriors.contains(options.outcome->variable)) scene.baseline = {};
  return network_picture(scene, excerpt);
}

}  // namespace fulldo
