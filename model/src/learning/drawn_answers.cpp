#include "model/src/learning/drawn_answers.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <optional>

#include "fulldo/error.hpp"
#include "fulldo/graph.hpp"
#include "fulldo/needed_scope.hpp"
#include "fulldo/rows.hpp"
#include "model/front/cells.hpp"
#include "model/src/deciding/rows.hpp"
#include "model/src/learning/pass_cost.hpp"

namespace fulldo::learning {
namespace {

std::vector<VariableId> with_findings(const Network& network, const Batch& contexts, Asked asked) {
  std::vector<bool> is_about(network.size(), asked.empty());
  for (const VariableId id : asked) is_about[index(id)] = true;
  for (std::size_t cell = 0; cell < contexts.findings.size(); ++cell) {
    if (contexts.findings[cell] != kNone) is_about[cell % network.size()] = true;
  }
  std::vector<VariableId> about;
  for (std::uint32_t i = 0; i < network.size(); ++i) {
    if (is_about[i]) about.push_back(VariableId{i});
  }
  return about;
}

/// An interval for each of `answer(evaluator)`, which needs `scope`, and is about `asked` and the
/// findings of `contexts`. No value, and a note, if dense layers do not fit in the memory.
std::optional<std::vector<Interval>> circuit_intervals(
    const CompiledModel& model, Scope scope, const Batch& contexts, Asked asked,
    const std::function<std::vector<double>(Evaluator&)>& answer, const Resources& resources) {
  const Network& network = model.network();
  // The model's own circuit may be far larger, and the draws must not depend on where it came from.
  std::optional<Circuit> circuit;
  try {
    circuit = compile_with(resources, network,
                           {.scope = std::move(scope),
                            .effort = 0,
                            .max_memory_bytes = model.max_memory_bytes(),
                            .sparse_layers = SparseLayers::kNever,
                            .max_work = 0});
    if (!circuit->takes_any_parameters()) {
      throw Error(Errc::kTooLarge,
                  "a circuit for other tables does not fit; raise " + setting("max_memory"));
    }
  } catch (const Error& error) {
    if (error.code() != Errc::kTooLarge) throw;
    if (resources.note)
      resources.note(std::string("there are no intervals: ") + error.marked_message());
    return std::nullopt;
  }
  Resources allowed = resources;
  allowed.threads =
      threads_within(model.max_memory_bytes(), thread_bytes(*circuit), resources.threads);
  const auto under = [&](const Network& drawn) {
    Evaluator evaluator(circuit->with_parameters(drawn));
    return answer(evaluator);
  };
  return intervals(
      network, under,
      {with_findings(network, contexts, asked), draws_for(network, most_terms(*circuit))}, allowed);
}

}  // namespace

bool asks_for_intervals(const Network& network, const Settings& settings) {
  if (!settings.flag("intervals")) return false;
  if (is_fitted(network)) return true;
  throw Error(Errc::kInvalidArgument,
              "the model does not say how much data stands behind its tables; leave out " +
                  setting("intervals") + ", or fit the tables with 'learn'");
}

EffectIntervals::EffectIntervals(const CompiledModel& model, const Batch& contexts, Outcome outcome,
                                 const Levers& levers, const Resources& resources)
    : starts_(model.network().size()) {
  if (contexts.rows == 0) return;
  const Network& network = model.network();
  const std::vector<bool> is_cause =
      ancestors(network, with_findings(network, contexts, {&outcome.variable, 1}));
  // Any other lever leaves the baseline as it is.
  std::vector<VariableId> causes;
  for (const VariableId id : front::listed(network, levers.variables())) {
    if (!is_cause[index(id)] || (levers.empty() && id == outcome.variable)) continue;
    causes.push_back(id);
    starts_[index(id)] = std::exchange(width_, width_ + 2 * network[id].states.size());
  }
  if (causes.empty()) causes = {outcome.variable};
  const EffectOptions doing_alone{.seen = std::vector<VariableId>()};
  const auto answer = [&](Evaluator& evaluator) {
    std::vector<double> numbers(contexts.rows * width_, std::nan(""));
    const std::vector<Effects> found = effects(evaluator, contexts, outcome, causes, doing_alone);
    for (std::size_t row = 0; row < found.size(); ++row) {
      if (found[row].baseline) numbers[row * width_] = found[row].baseline->value();
      for (const std::vector<Effect>* list : {&found[row].effects, &found[row].apart}) {
        for (const Effect& effect : *list) {
          if (!effect.doing || starts_[index(effect.lever)] == 0) continue;
          numbers[place_of(effect.lever, effect.state, row)] = effect.doing->value();
          numbers[place_of(effect.lever, effect.state, row) + 1] = effect.change->value();
        }
      }
    }
    return numbers;
  };
  intervals_ = circuit_intervals(model,
                                 effects_scope(deciding::scope_of_rows(network, contexts), outcome,
                                               causes, doing_alone),
                                 contexts, {&outcome.variable, 1}, answer, resources)
                   .value_or(std::vector<Interval>());
}

std::size_t EffectIntervals::place_of(VariableId lever, State state, std::size_t row) const {
  return row * width_ + starts_[index(lever)] + 2 * static_cast<std::size_t>(state);
}

Interval EffectIntervals::baseline(std::size_t row) const {
  return intervals_.empty() ? Interval::undefined() : intervals_[row * width_];
}

EffectInterval EffectIntervals::of(VariableId lever, State state, std::size_t row) const {
  if (intervals_.empty()) return {};
  if (starts_[index(lever)] == 0) return {baseline(row), Interval()};
  const std::size_t place = place_of(lever, state, row);
  return {intervals_[place], intervals_[place + 1]};
}

EffectInterval EffectIntervals::of(const Effect& effect) const {
  if (!effect.doing) return {};
  return of(effect.lever, effect.state, 0).holding(effect.doing->value(), effect.change->value());
}

EffectInterval EffectInterval::holding(double probability, double difference) const {
  if (std::isnan(probability) || std::isnan(doing.low)) return {};
  const auto stretched = [](Interval interval, double estimate) {
    return Interval{std::min(interval.low, estimate), std::max(interval.high, estimate),
                    interval.is_thin};
  };
  return {stretched(doing, probability), stretched(change, difference)};
}

std::vector<Interval> marginal_intervals(const CompiledModel& model, const Batch& contexts,
                                         Asked asked, const Resources& resources) {
  if (contexts.rows == 0) return {};
  const std::size_t count = contexts.rows * state_count(model.network(), asked);
  const auto answer = [&](Evaluator& evaluator) {
    std::vector<Wide> evidence(contexts.rows);
    std::vector<double> marginals(count);
    evaluator.marginals(contexts, evidence, marginals, asked);
    return marginals;
  };
  const Scope scope = deciding::scope_of_rows(model.network(), contexts);
  return circuit_intervals(model, needed_scope(Question::kMarginals, scope, asked), contexts, asked,
                           answer, resources)
      .value_or(std::vector(count, Interval::undefined()));
}

std::vector<EffectInterval> plan_intervals(const CompiledModel& model, const Query& context,
                                           Outcome outcome, std::span<const Assignments> plans,
                                           const Resources& resources) {
  if (plans.empty()) return {};
  const auto answer = [&](Evaluator& evaluator) {
    std::vector<Wide> joints(model.network()[outcome.variable].states.size());
    const auto chance_after = [&](const Assignments& plan) {
      Query query = context;
      for (const auto& [lever, state] : plan) query.intervene(lever, state);
      const Wide total = evaluator.joints(query, joints, {&outcome.variable, 1});
      Wide happening;
      for (std::size_t state = 0; state < joints.size(); ++state) {
        happening = happening + joints[state] * Wide{outcome.chance(state)};
      }
      return total.is_zero() ? std::nan("") : (happening / total).value();
    };
    const double baseline = chance_after({});
    std::vector<double> numbers;
    for (const Assignments& plan : plans) {
      const double doing = chance_after(plan);
      numbers.insert(numbers.end(), {doing, doing - baseline});
    }
    return numbers;
  };
  Scope scope = context.narrowest_scope();
  scope[index(outcome.variable)].target = true;
  for (const Assignments& plan : plans) {
    for (const auto& [lever, state] : plan) {
      scope[index(lever)].lever = true;
      scope[index(lever)].swept_only = false;
    }
  }
  std::vector<EffectInterval> found(plans.size());
  const auto all = circuit_intervals(model, std::move(scope), context.batch(),
                                     {&outcome.variable, 1}, answer, resources);
  for (std::size_t i = 0; all && i < plans.size(); ++i)
    found[i] = {(*all)[2 * i], (*all)[2 * i + 1]};
  return found;
}

}  // namespace fulldo::learning
