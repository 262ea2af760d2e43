#include "fulldo/prepared_query.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <utility>

#include "circuits/support/checks.hpp"
#include "circuits/support/float_guard.hpp"
#include "fulldo/error.hpp"
#include "runtime/src/route/workers.hpp"

namespace fulldo {

struct PreparedQuery::Data {
  Data(Circuit circuit, const QueryForm& form);

  void add_arguments(std::span<const VariableId> variables, bool are_forced);
  /// These turn what the code wrote into answers. They return false if the evaluator must answer.
  [[nodiscard]] bool finish_linear(double evidence, std::span<double> out) const;
  [[nodiscard]] bool finish_log(double evidence, std::span<double> out) const;
  [[nodiscard]] Wide run_guarded(std::span<const State> states, std::span<double> out, Scale scale);
  [[nodiscard]] Wide run_evaluator(std::span<const State> states, std::span<double> out,
                                   Scale scale);

  std::unique_ptr<runtime::PreparedTape> code;
  /// No floating-point mode can lose a number of code that stays in range.
  bool needs_no_guard = false;
  std::size_t state_count = 0;
  std::size_t answer_count = 0;
  Question question;
  std::vector<VariableId> asked;
  std::vector<ir::Argument> arguments;
  /// The places among the states, and the states, of the findings that the circuit has fixed.
  std::vector<std::pair<std::size_t, State>> fixed;
  Evaluator evaluator;
  Query query;
};

PreparedQuery::Data::Data(Circuit circuit, const QueryForm& form)
    : question(form.question),
      asked(form.asked),
      evaluator(std::move(circuit)),
      query(evaluator.circuit().network()) {
  if (question == Question::kDerivatives ||
      (question == Question::kProbability && !asked.empty())) {
    throw Error(Errc::kInvalidArgument,
                "a prepared query gives P(e) alone, or the marginals or the sweep of the asked "
                "variables; ask an Evaluator for anything else");
  }
  add_arguments(form.observed, false);
  add_arguments(form.forced, true);
  state_count = arguments.size();
  runtime::Worker& worker =
      evaluator.workers().prepare(runtime::task_of(question), query.batch(), asked);
  answer_count = worker.pattern().asked_state_count();
  code = worker.prepare(query.batch(), arguments);
  needs_no_guard = code && code->stays_in_range() && fixed.empty();
}

void PreparedQuery::Data::add_arguments(std::span<const VariableId> variables, bool are_forced) {
  for (const VariableId id : variables) {
    const bool is_repeated = (are_forced ? query.intervention(id) : query.finding(id)) != kNone;
    const Variable& variable = query.network()[id];
    if (is_repeated) {
      throw Error(Errc::kInvalidArgument,
                  fmt::format("'{}' is {} twice; name it once", variable.name,
                              are_forced ? "forced" : "observed"));
    }
    const VariableScope& scope = evaluator.circuit().scope()[index(id)];
    are_forced ? query.intervene(id, 0) : query.observe(id, scope.fixed_state);
    if (!are_forced && scope.finding == FindingUse::kFixed)
      fixed.emplace_back(arguments.size(), scope.fixed_state);
    arguments.push_back(
        {index(id), are_forced, 0, static_cast<std::uint32_t>(variable.states.size())});
  }
}

inline bool PreparedQuery::Data::finish_linear(double evidence, std::span<double> out) const {
  if (question != Question::kMarginals) return evidence >= 0;
  if (!runtime::is_ordinary(evidence)) return false;
  runtime::divide_by_evidence(out, evidence, out);
  return true;
}

bool PreparedQuery::Data::finish_log(double evidence, std::span<double> out) const {
  const bool divides = question == Question::kMarginals;
  if (evidence < 0 || (divides && evidence == 0)) return false;
  for (double& answer : out) {
    answer = divides ? runtime::log_share({answer}, {evidence}) : Wide{answer}.log();
  }
  return true;
}

Wide PreparedQuery::Data::run_guarded(std::span<const State> states, std::span<double> out,
                                      Scale scale) {
  check_size("the array of states", states.size(), state_count);
  check_size("the buffer for answers", out.size(), answer_count);
  const auto is_kept = [&](const auto& each) { return states[each.first] == each.second; };
  if (code && std::ranges::all_of(fixed, is_kept)) {
    const FloatGuard guard;
    const double evidence = code->run(states.data(), out.data());
    const auto is_subnormal = [](double x) {
      return x > 0 && x < std::numeric_limits<double>::min();
    };
    if (!FloatGuard::out_of_range() && std::ranges::none_of(out, is_subnormal) &&
        (scale == Scale::kLog ? finish_log(evidence, out) : finish_linear(evidence, out))) {
      return {evidence};
    }
  }
  return run_evaluator(states, out, scale);
}

Wide PreparedQuery::Data::run_evaluator(std::span<const State> states, std::span<double> out,
                                        Scale scale) {
  for (std::size_t i = 0; i < states.size(); ++i) {
    const VariableId id{arguments[i].variable};
    if (states[i] < kNone) reject_state(query.network()[id], states[i]);
    arguments[i].is_intervention ? query.intervene(id, states[i]) : query.observe(id, states[i]);
  }
  if (question == Question::kProbability) return evaluator.probability(query);
  if (question == Question::kMarginals) return evaluator.marginals(query, out, scale, asked);
  Wide evidence;
  evaluator.sweep(query.batch(), {&evidence, 1}, out, scale, asked);
  return evidence;
}

PreparedQuery::PreparedQuery(Circuit circuit, const QueryForm& form)
    : data_(std::make_unique<Data>(std::move(circuit), form)) {}
PreparedQuery::PreparedQuery(PreparedQuery&&) noexcept = default;
PreparedQuery& PreparedQuery::operator=(PreparedQuery&&) noexcept = default;
PreparedQuery::~PreparedQuery() = default;

std::size_t PreparedQuery::state_count() const { return data_->state_count; }
std::size_t PreparedQuery::answer_count() const { return data_->answer_count; }
bool PreparedQuery::has_machine_code() const { return data_->code != nullptr; }

Wide PreparedQuery::run(std::span<const State> states, std::span<double> out, Scale scale) {
  Data& data = *data_;
  if (data.needs_no_guard && states.size() == data.state_count && out.size() == data.answer_count &&
      scale == Scale::kLinear) {
    const double evidence = data.code->run(states.data(), out.data());
    if (data.finish_linear(evidence, out)) return {evidence};
  }
  return data.run_guarded(states, out, scale);
}

}  // namespace fulldo
