#include "fulldo/sensitivity.hpp"

#include <algorithm>

#include "fulldo/compile.hpp"
#include "tests/analysis/contexts.hpp"
#include "tests/inference/refusal.hpp"

namespace fulldo::testing {
namespace {

/// Moves one parameter to `t`, and the rest of its row, in proportion, to a total of `rest`.
Oracle moved(const Network& network, Parameter parameter, double t, double rest) {
  const std::size_t width = network[parameter.variable].states.size();
  std::vector<double> table = network[parameter.variable].parameters;
  const std::span<double> row = std::span(table).subspan(parameter.row * width, width);
  row[parameter.state] = 0;
  Real others = 0;
  for (const double entry : row) others += entry;
  for (double& entry : row)
    entry = static_cast<double>(rest * (others > 0 ? entry / others : Real{1} / (width - 1)));
  row[parameter.state] = t;
  return Oracle(with_parameters(network, parameter.variable, table));
}

/// 1 - t, from the other entries.
double rest_of(const Network& network, Parameter parameter) {
  const Variable& variable = network[parameter.variable];
  double rest = 0;
  for (State state = 0; state < std::ssize(variable.states); ++state) {
    if (state != parameter.state)
      rest += variable.parameters[parameter.row * variable.states.size() + state];
  }
  return rest;
}

/// P(y, e) and P(e) with the parameter at 0 or at 1.
std::pair<Real, Real> at_end(const Problem& problem, Parameter parameter, double t) {
  const Oracle oracle = moved(problem.network, parameter, t, 1 - t);
  return {oracle.probability(also_seeing(problem.network, problem.context, problem.outcome.variable,
                                         problem.outcome.state)),
          oracle.probability(problem.context)};
}

constexpr NetworkShape kFewParameters{
    .min_variables = 2, .max_variables = 5, .max_parents = 2, .max_states = 3};

TEST_CASE("derivatives and ranges match networks with the parameter moved") {
  const int seed = GENERATE(range(0, 200));
  CAPTURE(seed);
  const Problem problem = random_problem(seed, kFewParameters);
  const auto& [network, outcome, context, asked] = problem;
  const double delta = seed % 5 == 0 ? 1 : 0.125;
  Evaluator evaluator(compile(network, {.effort = 0}));
  const Query query = to_query(network, context);
  const Sensitivities found = sensitivities(evaluator, query, outcome, asked, {.delta = delta});

  const std::optional<Real> baseline = conditional(Oracle(network), context, outcome);
  require_same(found.baseline, baseline);
  std::size_t count = 0;
  for (const VariableId id : or_all(network, asked)) {
    if (baseline && network[id].states.size() > 1) count += network[id].parameters.size();
  }
  REQUIRE(found.parameters.size() == count);

  const Real evidence = Oracle(network).probability(context);
  Real previous_width = 1;
  Real previous_high = 0;
  for (const auto& [parameter, derivative, low, high] : found.parameters) {
    CAPTURE(index(parameter.variable), parameter.row, parameter.state);
    const auto [joint0, total0] = at_end(problem, parameter, 0);
    const auto [joint1, total1] = at_end(problem, parameter, 1);
    const Real slope = (joint1 * total0 - joint0 * total1) / (evidence * evidence);
    REQUIRE(std::abs(signed_real(derivative) - slope) <=
            1e-12 * (joint1 * total0 + joint0 * total1) / (evidence * evidence));

    const double rest = rest_of(network, parameter);
    const auto answer = [&, moving = parameter](double step) {
      return conditional(moved(problem.network, moving, moving.value + step, rest - step),
                         problem.context, problem.outcome)
          .value_or(*baseline);
    };
    const Real below = answer(-std::min(delta, parameter.value));
    const Real above = answer(std::min(delta, rest));
    require_close(to_real(low), std::min(below, above));
    require_close(to_real(high), std::max(below, above));
    REQUIRE(std::abs(above - below) <= previous_width + 1e-12 * (to_real(high) + previous_high));
    previous_width = std::abs(above - below);
    previous_high = to_real(high);
  }

  const Sensitivities top = sensitivities(evaluator, query, outcome, asked, {delta, 3});
  REQUIRE(top.parameters.size() == std::min<std::size_t>(count, 3));
  for (std::size_t i = 0; i < top.parameters.size(); ++i) {
    REQUIRE(to_real(top.parameters[i].high) == to_real(found.parameters[i].high));
  }
}

TEST_CASE("each tuning reaches the target, and no parameter that could is missing") {
  const int seed = GENERATE(range(0, 200));
  CAPTURE(seed);
  NetworkShape shape = kFewParameters;
  // A new value within 1e-200 of 1 could not be written into a table to check it.
  shape.tiny = false;
  const Problem problem = random_problem(seed, shape);
  const auto& [network, outcome, context, asked] = problem;
  const double target = Random(seed).unit();
  Evaluator evaluator(compile(network, {.effort = 0}));
  const Query query = to_query(network, context);
  const Tunings found = tunings(evaluator, query, outcome, target, asked);

  for (const auto& [parameter, new_value, change] : found.parameters) {
    const Oracle oracle =
        moved(network, parameter, new_value.value(), rest_of(network, parameter) - change.value());
    REQUIRE(std::abs(*conditional(oracle, context, outcome) - target) < 1e-9);
    REQUIRE(std::abs(parameter.value + change.value() - new_value.value()) < 1e-12);
  }
  REQUIRE(std::ranges::is_sorted(found.parameters, {},
                                 [](const Tuning& tuning) { return to_real(tuning.change.size); }));
  const auto can_reach = [&](const Sensitivity& range) {
    const Variable& variable = problem.network[range.parameter.variable];
    if (variable.states.size() == 2) {
      const double* const row = &variable.parameters[2 * range.parameter.row];
      if (range.parameter.state != (row[1] < row[0] ? 1 : 0)) return false;
    }
    return range.low.value() < target && target < range.high.value();
  };
  REQUIRE(std::ssize(found.parameters) ==
          std::ranges::count_if(
              sensitivities(evaluator, query, outcome, asked, {.delta = 1}).parameters, can_reach));
}

TEST_CASE("sensitivity survives evidence far below a double") {
  // Each pair of findings is as likely under either cause, so the answer is the prior.
  std::vector<Variable> star = {{"cause", {"yes", "no"}, {}, {0.25, 0.75}}};
  for (std::size_t i = 1; i <= 8; ++i) {
    star.push_back({"v" + std::to_string(i),
                    {"yes", "no"},
                    {variable_at(0)},
                    i % 2 == 0 ? std::vector{1e-200, 1.0, 1e-100, 1.0}
                               : std::vector{1e-100, 1.0, 1e-200, 1.0}});
  }
  const Network network("star", star);
  Query query(network);
  for (std::size_t i = 1; i <= 8; ++i) query.observe(variable_at(i), 0);
  Evaluator evaluator(compile(network));
  const Outcome outcome{variable_at(0), 0};
  const Sensitivity prior =
      sensitivities(evaluator, query, outcome, VariableList{variable_at(0)}).parameters.front();
  CHECK(prior.derivative.size.value() == Catch::Approx(1));
  CHECK(prior.low.value() == Catch::Approx(0.15));
  // The odds must triple, which one of the smallest entries does by falling to a third.
  const Tuning least = tunings(evaluator, query, outcome, 0.5).parameters.front();
  CHECK(least.change.size.value() * 1e200 == Catch::Approx(2.0 / 3));

  refusal([&] { (void)tunings(evaluator, query, outcome, 1.5); }, "from 0 to 1");
  refusal([&] { (void)sensitivities(evaluator, query, outcome, {}, {.delta = -1}); }, "delta");
}

TEST_CASE("a short ranking of parameters is the start of the whole one") {
  const int seed = GENERATE(range(0, 200));
  CAPTURE(seed);
  Random random(seed);
  const Network network = random_network(random, seed % 2 == 0 ? NetworkShape() : kMidSize);
  Scenario scenario = random_scenario(random, network);
  const std::size_t v = random.below(network.size());
  scenario.findings[v] = scenario.interventions[v] = kNone;
  const Outcome outcome{variable_at(v), random_state(random, network, v)};
  const Query query = to_query(network, scenario);
  Evaluator evaluator(compile(network, {.effort = 0}));
  const std::size_t top = 1 + random.below(4);
  const auto require_start = [&](const auto& few, const auto& all) {
    REQUIRE(few.size() == std::min(top, all.size()));
    for (std::size_t i = 0; i < few.size(); ++i) {
      const Parameter& a = few[i].parameter;
      const Parameter& b = all[i].parameter;
      REQUIRE((a.variable == b.variable && a.row == b.row && a.state == b.state));
    }
  };
  const double amount = random.unit() * random.unit();
  require_start(sensitivities(evaluator, query, outcome, {}, {amount, top}).parameters,
                sensitivities(evaluator, query, outcome, {}, {amount}).parameters);
  require_start(tunings(evaluator, query, outcome, amount, {}, top).parameters,
                tunings(evaluator, query, outcome, amount).parameters);
}

}  // namespace
}  // namespace fulldo::testing
