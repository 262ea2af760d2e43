// The C API's evaluators and questions.

#include <algorithm>
#include <limits>
#include <optional>

#include "circuits/support/checks.hpp"
#include "fulldo/assignment_search.hpp"
#include "fulldo/conflict.hpp"
#include "fulldo/effects.hpp"
#include "fulldo/error.hpp"
#include "runtime/src/c/call.hpp"

using namespace fulldo;
using namespace fulldo::c;

namespace {

constexpr double kUndefined = std::numeric_limits<double>::quiet_NaN();

using ScaledQuestion = void (Evaluator::*)(const Batch&, std::span<Wide>, std::span<double>, Scale,
                                           Asked);

fulldo_status answer_states(ScaledQuestion question, fulldo_evaluator* evaluator,
                            const fulldo_query* query, fulldo_scale scale, double* out,
                            size_t out_count, double* log_evidence, size_t evidence_count) {
  return guarded([&] {
    const Call call(evaluator, query);
    const size_t width = state_count(call.network(), call.asked());
    const std::span answers = call.per_row(out, out_count, width, "'out'");
    const std::span logs = call.optional_per_row(log_evidence, evidence_count, 1, "'log_evidence'");
    (call.evaluator().*question)(call.batch(), call.evidence(), answers, scale_of(scale),
                                 call.asked());
    convert(call.evidence(), FULLDO_LOG, logs);
  });
}

bool maximises_exactly(const Scope& scope, Asked asked) {
  const auto is_maximised = [&](VariableId id) { return scope[index(id)].maximised; };
  return std::ranges::count_if(scope, &VariableScope::maximised) == std::ssize(asked) &&
         std::ranges::all_of(asked, is_maximised);
}

Wide marginal_map(Evaluator& evaluator, const Query& query, std::span<State> out, Asked asked,
                  size_t max_passes) {
  if (asked.empty() || maximises_exactly(evaluator.circuit().scope(), asked))
    return evaluator.most_probable(query, out, asked);
  if (const auto found = search_most_probable(evaluator, query, out, asked, max_passes))
    return *found;
  throw Error(
      Errc::kTooLarge,
      "no assignment was proven the most probable; raise 'max_passes', or ask for fewer variables");
}

void write_assignments(const Call& call, Asked asked, size_t max_passes, int32_t* out,
                       size_t out_count, double* log_probability, size_t probability_count) {
  for (const VariableId id : asked) check_variable(call.network().size(), id);
  const size_t width = asked.empty() ? call.network().size() : asked.size();
  const std::span states = call.per_row(out, out_count, width, "'out'");
  const std::span logs =
      call.optional_per_row(log_probability, probability_count, 1, "'log_probability'");
  for (size_t row = 0; row < call.batch().rows; ++row) {
    call.evidence()[row] = marginal_map(call.evaluator(), call.row(row),
                                        states.subspan(row * width, width), asked, max_passes);
  }
  convert(call.evidence(), FULLDO_LOG, logs);
}

template <class Item, class Written, class Convert>
void write_first(const std::vector<Item>& items, Written* out, size_t capacity, Convert to_c) {
  const std::span written = array(out, std::min(capacity, items.size()), "'out'");
  for (size_t i = 0; i < written.size(); ++i) written[i] = to_c(items[i]);
}

fulldo_effect effect_for_c(const Effect& effect) {
  return {.lever = index(effect.lever),
          .state = effect.state,
          .log_doing = effect.doing ? effect.doing->log() : kUndefined,
          .log_seeing = effect.seeing ? effect.seeing->log() : kUndefined,
          .change = effect.change ? effect.change->value() : kUndefined,
          .reaches_context = effect.reaches_context};
}

Levers levers_of(const Call& call, const fulldo_ranking& ranking) {
  const std::span states = array(ranking.lever_states, ranking.lever_state_count, "'lever_states'");
  if (states.empty()) return call.asked();
  check_size("'lever_states'", states.size(), call.asked().size());
  Levers levers;
  for (size_t i = 0; i < states.size(); ++i) {
    states[i] == FULLDO_NONE ? levers.add(call.asked()[i]) : levers.add(call.asked()[i], states[i]);
  }
  return levers;
}

Order order_of(fulldo_order order) {
  if (order == FULLDO_RISE) return Order::kRise;
  return order == FULLDO_FALL ? Order::kFall : Order::kAbsolute;
}

void rank_effects(const Call& call, fulldo_ranking& ranking) {
  const Effects found = effects(call.evaluator(), call.only_row(),
                                {VariableId{ranking.outcome_variable}, ranking.outcome_state},
                                levers_of(call, ranking),
                                {.order = order_of(ranking.order),
                                 .top = std::max(ranking.ranked_capacity, ranking.apart_capacity)});
  if (!found.baseline) {
    throw Error(Errc::kImpossibleEvidence,
                "the context is impossible; fulldo_minimal_conflict() tells which findings clash");
  }
  write_first(found.effects, ranking.ranked, ranking.ranked_capacity, effect_for_c);
  write_first(found.apart, ranking.apart, ranking.apart_capacity, effect_for_c);
  ranking.ranked_count = found.ranked_count;
  ranking.apart_count = found.apart_count;
  ranking.log_baseline = found.baseline->log();
}

}  // namespace

fulldo_status fulldo_evaluator_new(const fulldo_circuit* circuit, unsigned threads,
                                   fulldo_evaluator** evaluator) {
  return create(evaluator, [&] {
    return Evaluator(required(circuit, "'circuit'").circuit, {.threads = threads});
  });
}

void fulldo_evaluator_free(fulldo_evaluator* evaluator) { delete evaluator; }

fulldo_status fulldo_probability(fulldo_evaluator* evaluator, const fulldo_query* query,
                                 fulldo_scale scale, double* out, size_t out_count) {
  return guarded([&] {
    const Call call(evaluator, query);
    const std::span answers = call.per_row(out, out_count, 1, "'out'");
    call.evaluator().probability(call.batch(), call.evidence());
    convert(call.evidence(), scale, answers);
  });
}

fulldo_status fulldo_marginals(fulldo_evaluator* evaluator, const fulldo_query* query, double* out,
                               size_t out_count, double* log_evidence, size_t evidence_count) {
  return guarded([&] {
    const Call call(evaluator, query);
    const size_t width = state_count(call.network(), call.asked());
    const std::span logs = call.optional_per_row(log_evidence, evidence_count, 1, "'log_evidence'");
    call.evaluator().marginals(call.batch(), call.evidence(),
                               call.per_row(out, out_count, width, "'out'"), call.asked());
    convert(call.evidence(), FULLDO_LOG, logs);
  });
}

fulldo_status fulldo_joints(fulldo_evaluator* evaluator, const fulldo_query* query,
                            fulldo_scale scale, double* out, size_t out_count, double* log_evidence,
                            size_t evidence_count) {
  return answer_states(&Evaluator::joints, evaluator, query, scale, out, out_count, log_evidence,
                       evidence_count);
}

fulldo_status fulldo_sweep(fulldo_evaluator* evaluator, const fulldo_query* query,
                           fulldo_scale scale, double* out, size_t out_count, double* log_evidence,
                           size_t evidence_count) {
  return answer_states(&Evaluator::sweep, evaluator, query, scale, out, out_count, log_evidence,
                       evidence_count);
}

fulldo_status fulldo_derivatives(fulldo_evaluator* evaluator, const fulldo_query* query,
                                 fulldo_derivative kind, fulldo_scale scale, double* theta,
                                 size_t theta_count, double* lambda, size_t lambda_count) {
  return guarded([&] {
    const Call call(evaluator, query);
    const size_t parameters = parameter_count(call.network(), call.asked());
    const size_t states = state_count(call.network(), call.asked());
    const std::span thetas = call.per_row(theta, theta_count, parameters, "'theta'");
    const std::span lambdas = call.per_row(lambda, lambda_count, states, "'lambda'");
    const std::span wide = call.answers(parameters + states);
    for (size_t row = 0; row < query->rows; ++row) {
      call.evaluator().derivatives(
          call.row(row), wide.first(parameters), wide.last(states),
          kind == FULLDO_POLYNOMIAL ? Derivative::kPolynomial : Derivative::kCausal, call.asked());
      convert(wide, scale, thetas.subspan(row * parameters, parameters));
      convert(wide.last(states), scale, lambdas.subspan(row * states, states));
    }
  });
}

fulldo_status fulldo_reaches_evidence(fulldo_evaluator* evaluator, const fulldo_query* query,
                                      uint8_t* out, size_t out_count) {
  return guarded([&] {
    const Call call(evaluator, query);
    auto next = call.per_row(out, out_count, call.network().size(), "'out'").begin();
    for (size_t row = 0; row < query->rows; ++row) {
      next = std::ranges::copy(call.evaluator().reaches_evidence(call.row(row)), next).out;
    }
  });
}

fulldo_status fulldo_most_probable(fulldo_evaluator* evaluator, const fulldo_query* query,
                                   int32_t* out, size_t out_count, double* log_probability,
                                   size_t probability_count) {
  return guarded([&] {
    write_assignments(Call(evaluator, query), {}, 0, out, out_count, log_probability,
                      probability_count);
  });
}

fulldo_status fulldo_marginal_map(fulldo_evaluator* evaluator, const fulldo_query* query,
                                  size_t max_passes, int32_t* out, size_t out_count,
                                  double* log_probability, size_t probability_count) {
  return guarded([&] {
    const Call call(evaluator, query);
    write_assignments(call, call.asked(), max_passes, out, out_count, log_probability,
                      probability_count);
  });
}

fulldo_status fulldo_add_expected_counts(fulldo_evaluator* evaluator, const fulldo_query* query,
                                         const double* weights, size_t weight_count, double* counts,
                                         size_t parameter_count, double* log_evidence,
                                         size_t evidence_count) {
  return guarded([&] {
    const Call call(evaluator, query);
    const std::span logs = call.optional_per_row(log_evidence, evidence_count, 1, "'log_evidence'");
    call.evaluator().add_expected_counts(
        call.batch(), call.optional_per_row(weights, weight_count, 1, "'weights'"), call.evidence(),
        array(counts, parameter_count, "'counts'"));
    convert(call.evidence(), FULLDO_LOG, logs);
  });
}

fulldo_status fulldo_sample(fulldo_evaluator* evaluator, const fulldo_query* query, uint64_t seed,
                            uint64_t first_sample, int32_t* out, size_t out_count) {
  return guarded([&] {
    const Call call(evaluator, query);
    call.evaluator().sample(call.only_row(), array(out, out_count, "'out'"), seed, first_sample);
  });
}

fulldo_status fulldo_rank_effects(fulldo_evaluator* evaluator, const fulldo_query* context,
                                  fulldo_ranking* ranking) {
  return guarded([&] { rank_effects(Call(evaluator, context), required(ranking, "'ranking'")); });
}

fulldo_status fulldo_effects(fulldo_evaluator* evaluator, const fulldo_query* context,
                             uint32_t outcome_variable, int32_t outcome_state, fulldo_effect* out,
                             size_t capacity, size_t* count, double* log_baseline) {
  return guarded([&] {
    fulldo_ranking ranking{.outcome_variable = outcome_variable,
                           .outcome_state = outcome_state,
                           .ranked = out,
                           .ranked_capacity = capacity};
    rank_effects(Call(evaluator, context), ranking);
    required(log_baseline, "'log_baseline'") = ranking.log_baseline;
    required(count, "'count'") = ranking.ranked_count;
  });
}

fulldo_status fulldo_minimal_conflict(fulldo_evaluator* evaluator, const fulldo_query* query,
                                      uint32_t* out, size_t capacity, size_t* count) {
  return guarded([&] {
    const Call call(evaluator, query);
    const std::vector<VariableId> conflict = minimal_conflict(call.evaluator(), call.only_row());
    required(count, "'count'") = conflict.size();
    write_first(conflict, out, capacity, fulldo::index);
  });
}
