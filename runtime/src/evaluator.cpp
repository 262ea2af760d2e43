#include "fulldo/evaluator.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "circuits/support/checks.hpp"
#include "circuits/support/float_guard.hpp"
#include "fulldo/error.hpp"
#include "runtime/src/answers/assignments.hpp"
#include "runtime/src/answers/derivatives.hpp"
#include "runtime/src/route/workers.hpp"

namespace fulldo {
namespace {

using runtime::Output;
using runtime::Task;
using runtime::Worker;

template <class Member>
std::size_t count_of(const Network& network, Asked asked, Member Variable::* member) {
  std::size_t count = 0;
  for (const VariableId id : asked) {
    check_variable(network.size(), id);
    count += (network[id].*member).size();
  }
  return count;
}

}  // namespace

double on_scale(Wide number, Scale scale) {
  if (scale == Scale::kLog) return number.log();
  if (number.underflows() || std::isinf(number.value())) {
    throw Error(Errc::kOutOfRange,
                fmt::format("an answer is e^{:.1f}, which is too {} for a double; ask for its "
                            "logarithm with {}",
                            number.log(), number.underflows() ? "small" : "large", setting("log")));
  }
  return number.value();
}

std::size_t state_count(const Network& network, Asked asked) {
  return asked.empty() ? network.state_count() : count_of(network, asked, &Variable::states);
}

std::size_t parameter_count(const Network& network, Asked asked) {
  return asked.empty() ? network.parameter_count()
                       : count_of(network, asked, &Variable::parameters);
}

std::size_t rows_in_block(const Circuit& circuit, Question question) {
  return runtime::rows_in_block(circuit.contents(), runtime::task_of(question),
                                runtime::kTunedThresholds);
}

std::size_t rows_in_block(const Circuit& circuit) {
  return std::max({rows_in_block(circuit, Question::kProbability),
                   rows_in_block(circuit, Question::kMarginals),
                   rows_in_block(circuit, Question::kSweep)});
}

std::size_t thread_bytes(const Circuit& circuit) {
  constexpr std::uint64_t kNoLimit = std::numeric_limits<std::uint64_t>::max();
  return runtime::MemoryShares(circuit, runtime::kTunedThresholds, kNoLimit, 1).worker_bytes;
}

Evaluator::Evaluator(Circuit circuit, EvaluatorOptions options)
    : workers_(std::make_unique<runtime::Workers>(std::move(circuit), std::move(options))) {}
Evaluator::Evaluator(Evaluator&&) noexcept = default;
Evaluator& Evaluator::operator=(Evaluator&&) noexcept = default;
Evaluator::~Evaluator() = default;

const Circuit& Evaluator::circuit() const { return workers_->circuit(); }

// Nothing else names make(), so a program that never asks is linked without it.
Evaluator& Evaluator::prepare_repeated_queries() {
  workers_->prepare_tapes_with(runtime::PreparedTape::make);
  return *this;
}

Wide Evaluator::probability(const Query& query) {
  Wide evidence;
  probability(query.batch(), {&evidence, 1});
  return evidence;
}

Wide Evaluator::marginals(const Query& query, std::span<double> out, Asked asked) {
  Wide evidence;
  marginals(query.batch(), {&evidence, 1}, out, asked);
  return evidence;
}

Wide Evaluator::marginals(const Query& query, std::span<double> out, Scale scale, Asked asked) {
  Wide evidence;
  marginals(query.batch(), {&evidence, 1}, out, scale, asked);
  return evidence;
}

Wide Evaluator::marginals(const Query& query, std::span<Wide> out, Asked asked) {
  Wide evidence;
  marginals(query.batch(), {&evidence, 1}, out, asked);
  return evidence;
}

Wide Evaluator::joints(const Query& query, std::span<Wide> out, Asked asked) {
  Wide evidence;
  joints(query.batch(), {&evidence, 1}, out, asked);
  return evidence;
}

Wide Evaluator::sweep(const Query& query, std::span<Wide> out, Asked asked) {
  Wide evidence;
  sweep(query.batch(), {&evidence, 1}, out, asked);
  return evidence;
}

Wide Evaluator::sum_of_slices(Question question, const Query& query, SlicePart part,
                              std::span<Wide> out, Asked asked) {
  if (question == Question::kDerivatives) {
    throw Error(Errc::kInvalidArgument,
                "only P(e), marginals and the sweep are summed in parts; ask for the derivatives "
                "whole");
  }
  if (part.number >= part.count) {
    throw Error(Errc::kInvalidArgument,
                fmt::format("there is no part {} of {}; they are numbered from 0", part.number,
                            part.count));
  }
  Wide evidence;
  workers_->answer_part(runtime::task_of(question), query.batch(), asked, part, evidence, out);
  return evidence;
}

Wide Evaluator::derivatives(const Query& query, std::span<Wide> theta, std::span<Wide> lambda,
                            Derivative kind, Asked asked) {
  Worker& worker = workers_->prepare(Task::kDerivatives, query.batch(), asked);
  check_size("the buffer for θ", theta.size(), parameter_count(circuit().network(), asked));
  check_size("the buffer for λ", lambda.size(), worker.pattern().asked_state_count());
  const FloatGuard guard;
  return write_derivatives(worker, query.batch(), theta, lambda, kind, &workers_->threads());
}

Wide Evaluator::most_probable(const Query& query, std::span<State> out, Asked asked) {
  check_size("the buffer for states", out.size(),
             asked.empty() ? circuit().network().size() : asked.size());
  Worker& worker = workers_->prepare(Task::kMostProbable, query.batch(), asked);
  const FloatGuard guard;
  return write_most_probable(worker, query.batch(), out, &workers_->threads());
}

Wide Evaluator::most_probable_bound(const Query& query, Asked asked) {
  Worker& worker = workers_->prepare(Task::kAssignmentBound, query.batch(), asked);
  const FloatGuard guard;
  return worker.run_dense(query.batch(), 0, &workers_->threads()).evidence();
}

Wide Evaluator::sample(const Query& query, std::span<State> out, std::uint64_t seed,
                       std::uint64_t first_row) {
  const std::size_t variables = circuit().network().size();
  check_size("the buffer for samples", out.size(),
             out.size() / std::max<std::size_t>(variables, 1) * variables);
  return workers_->sample(query.batch(), out, seed, first_row);
}

void Evaluator::add_expected_counts(const Batch& batch, std::span<const double> weights,
                                    std::span<Wide> evidence, std::span<double> counts) {
  workers_->prepare(Task::kExpectedCounts, batch, {});
  if (!weights.empty()) check_size("the array of weights", weights.size(), batch.rows);
  check_size("the buffer for P(e)", evidence.size(), batch.rows);
  check_size("the buffer for counts", counts.size(), circuit().network().parameter_count());
  for (std::size_t row = 0; row < weights.size(); ++row) check_row_weight(row, weights[row]);
  workers_->add_expected_counts(batch, weights, evidence, counts);
}

void Evaluator::expected_counts(const Batch& batch, std::span<Wide> evidence,
                                std::span<double> out) {
  workers_->answer(Task::kExpectedCounts, batch, {}, evidence, out.size(),
                   {.form = Output::Form::kCountsByRow, .doubles = out.data()});
}

std::span<const std::uint8_t> Evaluator::reaches_evidence(const Query& query) {
  const std::size_t variables = circuit().network().size();
  Worker& worker = workers_->prepare(Task::kProbability, query.batch(), {});
  worker.pattern().set_row(runtime::Row(query.batch(), 0, variables));
  return worker.reaches_evidence().first(variables);
}

void Evaluator::probability(const Batch& batch, std::span<Wide> evidence) {
  workers_->answer(Task::kProbability, batch, {}, evidence, 0, {});
}

void Evaluator::marginals(const Batch& batch, std::span<Wide> evidence, std::span<double> out,
                          Asked asked) {
  marginals(batch, evidence, out, Scale::kLinear, asked);
}

void Evaluator::marginals(const Batch& batch, std::span<Wide> evidence, std::span<double> out,
                          Scale scale, Asked asked) {
  const Output::Form form =
      scale == Scale::kLog ? Output::Form::kLogOverEvidence : Output::Form::kLinearOverEvidence;
  workers_->answer(Task::kMarginals, batch, asked, evidence, out.size(),
                   {.form = form, .doubles = out.data()});
}

void Evaluator::marginals(const Batch& batch, std::span<Wide> evidence, std::span<Wide> out,
                          Asked asked) {
  workers_->answer(Task::kMarginals, batch, asked, evidence, out.size(),
                   {.form = Output::Form::kWideOverEvidence, .wides = out.data()});
}

void Evaluator::joints(const Batch& batch, std::span<Wide> evidence, std::span<double> out,
                       Scale scale, Asked asked) {
  const Output::Form form = scale == Scale::kLog ? Output::Form::kLog : Output::Form::kLinear;
  workers_->answer(Task::kMarginals, batch, asked, evidence, out.size(),
                   {.form = form, .doubles = out.data()});
}

void Evaluator::joints(const Batch& batch, std::span<Wide> evidence, std::span<Wide> out,
                       Asked asked) {
  workers_->answer(Task::kMarginals, batch, asked, evidence, out.size(),
                   {.form = Output::Form::kWide, .wides = out.data()});
}

void Evaluator::sweep(const Batch& batch, std::span<Wide> evidence, std::span<Wide> out,
                      Asked asked) {
  workers_->answer(Task::kSweep, batch, asked, evidence, out.size(),
                   {.form = Output::Form::kWide, .wides = out.data()});
}

void Evaluator::sweep(const Batch& batch, std::span<Wide> evidence, std::span<double> out,
                      Scale scale, Asked asked) {
  const Output::Form form = scale == Scale::kLog ? Output::Form::kLog : Output::Form::kLinear;
  workers_->answer(Task::kSweep, batch, asked, evidence, out.size(),
                   {.form = form, .doubles = out.data()});
}

RouteCounts Evaluator::routes() const { return workers_->routes(); }

void Evaluator::count_work(double cycles) { workers_->stop_check().count(cycles); }

}  // namespace fulldo
