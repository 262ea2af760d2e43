#pragma once

// Intervals for the answers that one circuit gives.

#include <cstddef>
#include <span>
#include <vector>

#include "fulldo/effects.hpp"
#include "fulldo/intervals.hpp"
#include "fulldo/settings.hpp"

namespace fulldo::learning {

/// Whether the flag "intervals" is set. Throws Error if it is, and the network was not fitted.
[[nodiscard]] bool asks_for_intervals(const Network& network, const Settings& settings);

/// Those of P(y | do(...), c), and of its change from the baseline.
struct EffectInterval {
  Interval doing = Interval::undefined();
  Interval change = Interval::undefined();

  /// Stretched to the answer, which another circuit gave, with other last bits. Undefined if that
  /// is.
  [[nodiscard]] EffectInterval holding(double probability, double difference) const;
};

/// For every state of every lever, in each of some contexts.
class EffectIntervals {
 public:
  EffectIntervals(const CompiledModel& model, const Batch& contexts, Outcome outcome,
                  const Levers& levers, const Resources& resources);

  [[nodiscard]] Interval baseline(std::size_t row = 0) const;
  [[nodiscard]] EffectInterval of(VariableId lever, State state, std::size_t row) const;
  /// In the first context. Undefined for an effect without a number.
  [[nodiscard]] EffectInterval of(const Effect& effect) const;

 private:
  [[nodiscard]] std::size_t place_of(VariableId lever, State state, std::size_t row) const;

  /// Where each lever's states start among a row's numbers, which begin with the baseline.
  std::vector<std::size_t> starts_;
  std::size_t width_ = 1;
  std::vector<Interval> intervals_;
};

/// Laid out as the marginals are.
[[nodiscard]] std::vector<Interval> marginal_intervals(const CompiledModel& model,
                                                       const Batch& contexts, Asked asked,
                                                       const Resources& resources);

/// One for each of `plans`, which are sets of interventions.
[[nodiscard]] std::vector<EffectInterval> plan_intervals(const CompiledModel& model,
                                                         const Query& context, Outcome outcome,
                                                         std::span<const Assignments> plans,
                                                         const Resources& resources);

}  // namespace fulldo::learning
