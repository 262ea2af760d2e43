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

namespace fulldo::pictures {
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
    scene.remarks[id] = front::kNotIdentifiedRemark;
    return true;
  });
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

}  // namespace fulldo::pictures
