// Probabilities far outside a double's range, and the host's floating-point state around them.

#include <array>
#include <cfenv>
#include <cmath>
#include <limits>
#include <vector>

#include "tests/catch.hpp"
#include "tests/inference/answers.hpp"
#include "tests/inference/generators.hpp"
#include "tests/inference/refusal.hpp"
#include "tests/inference/routes.hpp"

#if defined(__x86_64__)
#include <xmmintrin.h>
#endif

namespace fulldo::testing {
namespace {

constexpr double kLogTolerance = 1e-9;

/// A hidden Markov model.
Network chain_network(Random& random, std::size_t steps) {
  std::vector<Variable> variables;
  variables.push_back(random_variable(random, variables, 3, {}));
  for (std::size_t hidden = 0; variables.size() < 2 * steps; hidden += 2) {
    variables.push_back(random_variable(random, variables, 6, {variable_at(hidden)}));
    variables.push_back(random_variable(random, variables, 3, {variable_at(hidden)}));
  }
  return {"chain", variables};
}

/// Naive Bayes, in which a feature in state 0 speaks 9 to 1 for class 0, and in state 1 against it.
Network star_network(Random& random, std::size_t features) {
  std::vector<Variable> variables;
  variables.push_back(random_variable(random, variables, 2, {}));
  while (variables.size() <= features) {
    variables.push_back(random_variable(random, variables, 2, {variable_at(0)}));
    variables.back().parameters = {0.9, 0.1, 0.1, 0.9};
  }
  return {"star", variables};
}

void require_same_logarithm(double got, Real expected) {
  CAPTURE(got, std::log(expected));
  if (expected == 0) {
    REQUIRE(got == -std::numeric_limits<double>::infinity());
  } else {
    REQUIRE(std::abs(got - std::log(expected)) <= kLogTolerance);
  }
}

/// For a scenario whose probability underflows.
void require_logarithms(const Network& network, const Scenario& scenario, const VariableList& asked,
                        bool needs_extended_numbers) {
  const std::vector<Scenario> rows{scenario};
  const Answers expected = ask(Oracle(network, Oracle::Method::kElimination), rows, asked);
  REQUIRE(expected.probability[0] > 0);
  REQUIRE(expected.probability[0] < 1e-700L);

  for (const CompileOptions& options : option_variants()) {
    CAPTURE(options.effort, options.sparse_layers);
    Evaluator evaluator(compile(network, options));
    const Wide evidence = evaluator.probability(to_query(network, scenario));
    REQUIRE(evidence.underflows());
    REQUIRE(evidence.value() == 0);
    require_same_logarithm(evidence.log(), expected.probability[0]);

    for (const Answers& got : {ask(evaluator, rows, asked), ask_in_batch(evaluator, rows, asked)}) {
      for (std::size_t i = 0; i < expected.sweep.size(); ++i) {
        require_same_logarithm(static_cast<double>(std::log(got.sweep[i])), expected.sweep[i]);
        require_same_logarithm(static_cast<double>(std::log(got.joints[i])), expected.joints[i]);
        REQUIRE(std::abs(got.marginals[i] - expected.marginals[i]) <= kLogTolerance);
      }
    }
    if (needs_extended_numbers) {
      CHECK(evaluator.routes().extended > 0);
    } else if (options.sparse_layers == SparseLayers::kNever) {
      // Where every table is left without axes, the root alone keeps the product in range.
      CHECK(evaluator.routes().extended == 0);
      CHECK((has_used(evaluator, Technique::kRescaling) || scenario.findings[0] != kNone));
    }
  }
}

TEST_CASE("a long chain's logarithms are right to 1e-9") {
  Random random(1);
  const Network network = chain_network(random, 1500);
  Scenario scenario = same_pattern_scenarios(random, network, 1, leaves_of(network)).front();
  scenario.interventions[1000] = GENERATE(as<State>(), kNone, 2);
  require_logarithms(network, scenario, {variable_at(2998), variable_at(0), variable_at(1501)},
                     false);
}

TEST_CASE("a star's class survives being over 1e308 times less likely than its rival") {
  Random random(1);
  const Network network = star_network(random, 2001);
  // Either the two halves all but cancel at the end, or one class wins by far.
  const std::size_t in_favour = GENERATE(1000, 1800);
  Scenario scenario(network);
  for (std::size_t v = 1; v < network.size(); ++v) scenario.findings[v] = v <= in_favour ? 0 : 1;
  scenario.findings[0] = in_favour == 1000 ? kNone : 1;
  require_logarithms(network, scenario, {variable_at(0), variable_at(7), variable_at(2001)},
                     in_favour == 1000);
}

TEST_CASE("a batch's sweep in doubles gives logarithms, and refuses to round an answer to zero") {
  const int seed = GENERATE(range(0, 150));
  CAPTURE(seed);
  Random random(seed);
  const Network network = random_network(random);
  const std::vector<Scenario> rows = random_scenarios(random, network, 9, {.soft_findings = false});
  const VariableList asked = seed % 2 == 0 ? random_variables(random, network) : VariableList();
  const Answers expected = ask(Oracle(network, Oracle::Method::kElimination), rows, asked);

  Evaluator evaluator(compile(network));
  const BatchArrays arrays(network, rows);
  std::vector<Wide> evidence(rows.size());
  std::vector<double> out(expected.sweep.size());
  evaluator.sweep(arrays.view(), evidence, out, Scale::kLog, asked);
  require_close(to_reals(evidence), expected.probability);
  bool underflows = false;
  for (std::size_t i = 0; i < out.size(); ++i) {
    require_same_logarithm(out[i], expected.sweep[i]);
    underflows |= expected.sweep[i] > 0 && expected.sweep[i] < std::numeric_limits<double>::min();
  }

  const auto linear = [&] { evaluator.sweep(arrays.view(), evidence, out, Scale::kLinear, asked); };
  if (underflows) {
    REQUIRE(refusal(linear, "too small for a double") == Errc::kOutOfRange);
  } else {
    linear();
    require_close({out.begin(), out.end()}, expected.sweep);
  }
}

TEST_CASE("marginals below a double's range come as logarithms or as wide numbers") {
  Random random(1);
  const Network network = star_network(random, 2001);
  Scenario scenario(network);
  for (std::size_t v = 1; v < network.size(); ++v) scenario.findings[v] = v <= 1800 ? 0 : 1;
  const VariableList asked = {variable_at(0), variable_at(1)};
  const Oracle oracle(network, Oracle::Method::kElimination);
  std::vector<Real> expected = oracle.joints(scenario, asked);
  const Real evidence = oracle.probability(scenario);
  for (Real& joint : expected) joint /= evidence;
  REQUIRE(std::min(expected[0], expected[1]) < 1e-400L);

  Evaluator evaluator(compile(network, {.effort = 0}));
  Query query = to_query(network, scenario);
  std::vector<double> logarithms(expected.size());
  std::vector<Wide> wides(expected.size());
  evaluator.marginals(query, logarithms, Scale::kLog, asked);
  evaluator.marginals(query, wides, asked);
  for (std::size_t i = 0; i < expected.size(); ++i) {
    require_same_logarithm(logarithms[i], expected[i]);
    require_same_logarithm(wides[i].log(), expected[i]);
  }

  query.intervene(variable_at(1), 1);
  CHECK(evaluator.marginals(query, logarithms, Scale::kLog, asked).is_zero());
  evaluator.marginals(query, wides, asked);
  CHECK((std::isnan(logarithms[0]) && wides[0].is_zero()));
}

TEST_CASE("wide numbers add, multiply and divide beyond a double's range") {
  const Wide tiny = Wide{1e-200} * Wide{1e-200};
  const Real expected = Real{1e-200} * Real{1e-200};
  require_close(to_real(tiny), expected);
  require_close(to_real(tiny + tiny + Wide{}), 2 * expected);
  require_close(to_real(Wide{3} / tiny), 3 / expected);
  require_same_logarithm(tiny.log(), expected);
  require_same_logarithm((tiny * Wide{}).log(), 0);
  CHECK((tiny + Wide{0.5}).value() == 0.5);
  CHECK(Wide{0.75, 2}.value() == 3);
  CHECK(tiny.underflows());
  CHECK_FALSE(tiny.is_zero());
  CHECK_FALSE(Wide{}.underflows());
  CHECK_FALSE(Wide{std::numeric_limits<double>::min()}.underflows());
}

/// Puts the floating-point environment back for the tests that follow.
class SavedEnvironment {
 public:
  SavedEnvironment() { std::fegetenv(&saved_); }
  ~SavedEnvironment() { std::fesetenv(&saved_); }

 private:
  std::fenv_t saved_{};
};

/// The rounding mode, the flags, and on x86-64 the bits that flush subnormals or mask traps.
/// Any arithmetic at all raises the inexact flag, so that one is left out.
std::array<unsigned, 3> floating_point_state() {
  std::array<unsigned, 3> state{
      static_cast<unsigned>(std::fegetround()),
      static_cast<unsigned>(std::fetestexcept(FE_ALL_EXCEPT & ~FE_INEXACT))};
#if defined(__x86_64__)
  state[2] = _mm_getcsr() & ~static_cast<unsigned>(_MM_EXCEPT_MASK);
#endif
  return state;
}

TEST_CASE("queries leave the host's floating-point mode and flags as they found them") {
  const std::size_t steps = GENERATE(5, 600);
  const int flags = GENERATE(0, FE_UNDERFLOW | FE_OVERFLOW);
  const bool unusual_mode = GENERATE(false, true);
  CAPTURE(steps, flags, unusual_mode);
  Random random(1);
  const Network network = chain_network(random, steps);
  const Scenario scenario = same_pattern_scenarios(random, network, 1, leaves_of(network)).front();
  const Query query = to_query(network, scenario);
  Evaluator evaluator(compile(network, {.effort = 0}));
  std::vector<double> marginals(network.state_count());
  std::vector<Wide> sweep(network.state_count());
  std::array<Wide, 3> evidence;

  std::array<unsigned, 3> before{};
  std::array<unsigned, 3> after{};
  {
    const SavedEnvironment saved;
    if (unusual_mode) {
      std::fesetround(FE_TOWARDZERO);
#if defined(__x86_64__)
      _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_ON);
#endif
    }
    std::feclearexcept(FE_ALL_EXCEPT);
    std::feraiseexcept(flags);
    before = floating_point_state();
    evidence[0] = evaluator.probability(query);
    evidence[1] = evaluator.marginals(query, marginals);
    evaluator.sweep(query.batch(), std::span(evidence).last(1), sweep);
    after = floating_point_state();
  }
  CHECK(after == before);
  const Real expected = Oracle(network, Oracle::Method::kElimination).probability(scenario);
  for (const Wide got : evidence) require_same_logarithm(got.log(), expected);
}

}  // namespace
}  // namespace fulldo::testing
