#include "fulldo/goal.hpp"

#include <algorithm>
#include <cmath>

#include "fulldo/best_policy.hpp"
#include "fulldo/pairs.hpp"
#include "fulldo/policy.hpp"
#include "tests/catch.hpp"
#include "tests/deciding/structural_model.hpp"
#include "tests/inference/refusal.hpp"

namespace fulldo::testing {
namespace {

/// The goal's value under every intervention, pair and best policy, in an order of their own.
std::vector<double> ranked_values(const GoalEvent& event, const Goal& goal, const Query& asked,
                                  const Levers& levers) {
  Evaluator evaluator(compile(event.model.network(), {.effort = 0}));
  const Query context = context_for(event, goal, asked);
  std::vector<double> values;
  const auto add = [&](const std::optional<Wide>& chance) {
    if (chance) values.push_back(event.value(chance->value()));
  };
  const Effects singles = effects(evaluator, context, event.outcome, levers);
  const PairEffects pairs = pair_effects(evaluator, context, event.outcome, levers);
  const BestPolicies policies = best_policies(evaluator, context, event.outcome, levers);
  add(singles.baseline);
  for (const auto* list : {&singles.effects, &singles.apart}) {
    for (const Effect& effect : *list) {
      add(effect.doing);
      add(effect.seeing);
    }
  }
  for (const auto* list : {&pairs.effects, &pairs.apart}) {
    for (const PairEffect& pair : *list) add(pair.doing);
  }
  for (const BestPolicy& policy : policies.policies) add(policy.probability);
  std::ranges::sort(values);
  return values;
}

TEST_CASE("an outcome with chances gives what a variable for the goal does") {
  const int seed = GENERATE(range(0, 60));
  CAPTURE(seed);
  Random random(seed);
  const Network network = with_full_tables({listable_network(random)}).network;
  const VariableId target = network.topological_order().back();
  Goal goal{{{target}}};
  std::vector<double> weights;
  for (std::size_t state = 0; state < network[target].states.size(); ++state) {
    goal.worths[0].amounts.push_back(40 * random.unit() - 20);
    weights.push_back(random.unit());
  }
  Query context(network);
  if (seed % 2 == 0) context.observe_likelihood(target, weights);
  const VariableId first = network.topological_order().front();
  if (seed % 3 == 0 && first != target) context.observe(first, 0);
  const std::span<const VariableId> order = network.topological_order();
  const Levers levers(std::vector(order.begin(), order.end()));

  const CompiledModel model({network});
  const GoalEvent weighed = goal_event(model, goal, {.may_have_chances = true});
  const GoalEvent extended = goal_event(model, goal);
  REQUIRE(weighed.model.network().size() == network.size());
  REQUIRE(extended.model.network().size() == network.size() + 1);
  const std::vector<double> found = ranked_values(weighed, goal, context, levers);
  const std::vector<double> expected = ranked_values(extended, goal, context, levers);
  REQUIRE(found.size() == expected.size());
  for (std::size_t i = 0; i < found.size(); ++i) REQUIRE(std::abs(found[i] - expected[i]) < 1e-10);
}

TEST_CASE("chances that are no probabilities, or cannot share a likelihood, are refused") {
  const Network network("", {{"X", {"0", "1"}, {}, {0.5, 0.5}}});
  Evaluator evaluator(compile(network));
  const auto ask = [&](const std::vector<double>& chances, const std::vector<State>& findings) {
    const std::vector<double> likelihoods = {1, 0.5};
    (void)effects(evaluator, {findings.size(), findings, {}, likelihoods}, {{}, 0, chances});
  };
  refusal([&] { ask({0.5, 1.5}, {kNone}); }, "from 0 to 1");
  refusal([&] { ask({0.5}, {kNone}); }, "the outcome's chances");
  refusal([&] { ask({0.5, 1}, {kNone, kLikelihood}); }, "only some rows");
}

}  // namespace
}  // namespace fulldo::testing
