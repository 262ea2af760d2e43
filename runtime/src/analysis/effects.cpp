// Doing is P(y | do(v), c) = sweep(y, c) / sweep(c), and seeing is P(y | v, c) = P(v, y, c) /
// P(v, c). Both quotients are taken in Wide arithmetic, since P(c) may be far below a double.

#include "fulldo/effects.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <span>
#include <utility>

#include "circuits/support/float_guard.hpp"
#include "fulldo/error.hpp"
#include "fulldo/needed_scope.hpp"
#include "fulldo/ranking.hpp"
#include "runtime/src/analysis/arithmetic.hpp"
#include "runtime/src/analysis/outcome.hpp"
#include "runtime/src/analysis/top_list.hpp"

namespace fulldo {
namespace {

using namespace analysis;

/// About what it takes to work out and rank one effect.
constexpr double kCyclesForAnEffect = 300;

/// The levers that get their seeing, and where each starts in a row of their joints.
class SeenLevers {
 public:
  static constexpr std::size_t kLeftOut = std::numeric_limits<std::size_t>::max();

  SeenLevers(const Network& network, Asked levers, const EffectOptions& options)
      : levers_(levers), seen_(options.seen) {
    if (!seen_) return;
    check_distinct(network, *seen_);
    starts_.assign(network.size(), kLeftOut);
    std::size_t start = 0;
    for (const VariableId id : *seen_) {
      starts_[index(id)] = std::exchange(start, start + network[id].states.size());
    }
  }

  [[nodiscard]] bool empty() const { return seen_ && seen_->empty(); }
  [[nodiscard]] Asked asked() const { return seen_ ? *seen_ : levers_; }
  /// `swept_start` is where the lever starts in a row of the sweep.
  [[nodiscard]] std::size_t start(VariableId lever, std::size_t swept_start) const {
    return seen_ ? starts_[index(lever)] : swept_start;
  }

 private:
  Asked levers_;
  const std::optional<std::vector<VariableId>>& seen_;
  std::vector<std::size_t> starts_;
};

/// For each row P(e), and for each of its levers' states P(e | do(v)) and P(v, e).
struct Passes {
  std::vector<Wide> evidence;
  std::vector<Wide> doing;
  std::vector<Wide> seeing;
};

Passes run_passes(Evaluator& evaluator, const Batch& batch, Asked levers, const SeenLevers& seen) {
  const Network& network = evaluator.circuit().network();
  Passes passes{std::vector<Wide>(batch.rows),
                std::vector<Wide>(batch.rows * state_count(network, levers)),
                {}};
  if (!seen.empty()) {
    passes.seeing.resize(batch.rows * state_count(network, seen.asked()));
    evaluator.joints(batch, passes.evidence, passes.seeing, seen.asked());
  }
  // The sweep comes last because its P(e) is, to the bit, its value for a lever with no effect.
  evaluator.sweep(batch, passes.evidence, passes.doing, levers);
  return passes;
}

/// Runs the passes with the outcome added to each row's findings.
Passes run_passes_with_outcome(Evaluator& evaluator, Batch batch, Outcome outcome, Asked levers,
                               const SeenLevers& seen) {
  const Network& network = evaluator.circuit().network();
  const Variable& variable = network[outcome.variable];
  std::vector<State> findings(batch.findings.begin(), batch.findings.end());
  std::size_t narrowed_rows = 0;
  for (std::size_t cell = index(outcome.variable); cell < findings.size(); cell += network.size()) {
    check_movable(variable, findings[cell],
                  batch.interventions.empty() ? kNone : batch.interventions[cell]);
    if (findings[cell] != kNone) {
      ++narrowed_rows;
    } else {
      findings[cell] = outcome.chances.empty() ? outcome.state : kLikelihood;
    }
  }
  // The rows share one likelihood.
  if (!outcome.chances.empty() && narrowed_rows > 0 && narrowed_rows < batch.rows) {
    throw Error(Errc::kInvalidArgument,
                fmt::format("only some rows have a likelihood on the outcome '{}'; ask about those "
                            "apart from the others",
                            variable.name));
  }

  std::vector<double> likelihoods(batch.likelihoods.begin(), batch.likelihoods.end());
  if (!outcome.chances.empty()) likelihoods.resize(network.state_count());
  for (std::size_t state = 0; !likelihoods.empty() && state < variable.states.size(); ++state) {
    double& weight = likelihoods[network.state_offset(outcome.variable) + state];
    weight = outcome.chance(state) * (narrowed_rows > 0 ? weight : 1);
  }
  batch.findings = findings;
  batch.likelihoods = likelihoods;
  return run_passes(evaluator, batch, levers, seen);
}

/// The passes for a batch of contexts, from which each row's effects are ranked.
class EffectRanker {
 public:
  EffectRanker(Evaluator& evaluator, const Batch& contexts, Outcome outcome, const Levers& levers,
               const EffectOptions& options)
      : evaluator_(evaluator),
        contexts_(contexts),
        outcome_(outcome),
        levers_(levers),
        options_(options),
        context_(evaluator.circuit().network()),
        seen_(context_.network(), levers.variables(), options),
        without_(run_passes(evaluator, contexts, levers.variables(), seen_)),
        with_(run_passes_with_outcome(evaluator, contexts, outcome, levers.variables(), seen_)) {}

  Effects rank(std::size_t row) {
    const std::optional<Wide> baseline = conditional(with_.evidence[row], without_.evidence[row]);
    if (!baseline) return {};
    const Network& network = context_.network();
    const std::size_t doing_width = with_.doing.size() / contexts_.rows;
    const std::size_t seeing_width = with_.seeing.size() / contexts_.rows;
    evaluator_.count_work(kCyclesForAnEffect * static_cast<double>(doing_width));
    const auto reaches = evaluator_.reaches_evidence(context_.assign(contexts_, row));

    Effects found{.baseline = baseline};
    found.effects.reserve(doing_width);
    found.apart.reserve(doing_width);
    const Asked named = levers_.variables();
    std::size_t next = 0;
    for (std::uint32_t i = 0; i < (named.empty() ? network.size() : named.size()); ++i) {
      const VariableId lever = named.empty() ? VariableId{i} : named[i];
      const std::size_t states = network[lever].states.size();
      const std::size_t doing_start = std::exchange(next, next + states);
      if (named.empty() && (lever == outcome_.variable || context_.finding(lever) != kNone))
        continue;
      const std::size_t seeing_start = seen_.start(lever, doing_start);
      std::vector<Effect>& list = reaches[index(lever)] != 0 ? found.apart : found.effects;
      for (std::size_t state = 0; state < states; ++state) {
        if (!levers_.allows(lever, static_cast<State>(state))) continue;
        Effect& effect = list.emplace_back();
        effect.lever = lever;
        effect.state = static_cast<State>(state);
        effect.doing = share(&Passes::doing, row * doing_width + doing_start + state);
        effect.reaches_context = reaches[index(lever)] != 0;
        effect.is_seeing_left_out = seeing_start == SeenLevers::kLeftOut;
        if (!effect.is_seeing_left_out) {
          effect.seeing = share(&Passes::seeing, row * seeing_width + seeing_start + state);
        }
        if (effect.doing) {
          effect.change = change_between(*baseline, *effect.doing);
          effect.ratio = quotient(*effect.doing, *baseline);
        }
      }
    }
    found.ranked_count = found.effects.size();
    found.apart_count = found.apart.size();
    rank_effects(found.effects, options_.order, options_.top);
    rank_effects(found.apart, options_.order, options_.top);
    return found;
  }

 private:
  [[nodiscard]] std::optional<Wide> share(std::vector<Wide> Passes::* answers,
                                          std::size_t cell) const {
    return conditional((with_.*answers)[cell], (without_.*answers)[cell]);
  }

  Evaluator& evaluator_;
  const Batch& contexts_;
  Outcome outcome_;
  const Levers& levers_;
  const EffectOptions& options_;
  Query context_;
  SeenLevers seen_;
  Passes without_;
  Passes with_;
};

}  // namespace

Change change_between(Wide from, Wide to) {
  if (from.is_zero()) return {to, false};
  // A tiny difference takes the long way, since the host may flush it to zero.
  if (const double rise = to.significand - from.significand;
      from.exponent == to.exponent && std::isnormal(rise)) {
    return {{std::abs(rise), to.exponent}, rise < 0};
  }
  const double ratio = (to / from).value();
  if (ratio <= 1) return {from * Wide{1 - ratio}, ratio < 1};
  return {to * Wide{1 - (from / to).value()}, false};
}

void rank_effects(std::vector<Effect>& effects, Order order, std::size_t top) {
  const FloatGuard guard;
  TopList<Effect> ranking(top);
  ranking.expect(effects.size());
  for (const Effect& effect : effects) ranking.add(score_of(effect.change, order), effect);
  effects = std::move(ranking).take();
}

Scope effects_scope(Scope context, Outcome outcome, const Levers& levers,
                    const EffectOptions& options) {
  make_finding_optional(context.at(index(outcome.variable)));
  context = needed_scope(Question::kSweep, std::move(context), levers.variables());
  if (options.seen && options.seen->empty()) return context;
  return needed_scope(Question::kMarginals, std::move(context),
                      options.seen ? *options.seen : levers.variables());
}

Scope slopes_scope(const Query& context, Outcome outcome) {
  check_outcome(context.network(), outcome);
  Scope scope = with_optional_findings(context.narrowest_scope());
  make_finding_optional(scope[index(outcome.variable)]);
  return scope;
}

Effects effects(Evaluator& evaluator, const Query& context, Outcome outcome, const Levers& levers,
                const EffectOptions& options) {
  return std::move(effects(evaluator, context.batch(), outcome, levers, options).front());
}

std::vector<Effects> effects(Evaluator& evaluator, const Batch& contexts, Outcome outcome,
                             const Levers& levers, const EffectOptions& options) {
  const FloatGuard guard;
  check_outcome(evaluator.circuit().network(), outcome);
  levers.check(evaluator.circuit().network());
  EffectRanker ranker(evaluator, contexts, outcome, levers, options);
  std::vector<Effects> results;
  results.reserve(contexts.rows);
  for (std::size_t row = 0; row < contexts.rows; ++row) results.push_back(ranker.rank(row));
  return results;
}

}  // namespace fulldo
