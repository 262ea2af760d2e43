// EvaluatorOptions::check_stop. The checks are spaced by counted work, so no test takes the time.

#include <functional>
#include <string>
#include <thread>
#include <vector>

#include "fulldo/best_policy.hpp"
#include "fulldo/information.hpp"
#include "fulldo/pairs.hpp"
#include "fulldo/sensitivity.hpp"
#include "tests/catch.hpp"
#include "tests/inference/answers.hpp"
#include "tests/inference/hardware.hpp"
#include "tests/inference/routes.hpp"

namespace fulldo::testing {
namespace {

struct Interrupted {};

/// An evaluator that is stopped at a given check.
class Stoppable {
 public:
  Stoppable(const Circuit& circuit, unsigned threads, double cycles_between)
      : thresholds_{.between_stop_checks = cycles_between},
        evaluator_(circuit, {threads, [this] { check(); }, &thresholds_}) {}

  Evaluator& evaluator() { return evaluator_; }

  void require_stopped(int at_check, const std::function<void()>& call) {
    checks_left_ = at_check;
    REQUIRE_THROWS_AS(call(), Interrupted);
    REQUIRE(checks_left_ == 0);
    REQUIRE_FALSE(was_on_another_thread_);
  }

 private:
  void check() {
    was_on_another_thread_ |= std::this_thread::get_id() != caller_;
    if (--checks_left_ == 0) throw Interrupted();
  }

  std::thread::id caller_ = std::this_thread::get_id();
  int checks_left_ = 0;
  bool was_on_another_thread_ = false;
  Thresholds thresholds_;
  Evaluator evaluator_;
};

TEST_CASE("samples that each weigh many terms can be stopped between them") {
  constexpr std::size_t kStates = 4096;
  Variable cause{"cause", {}, {}, std::vector(kStates, 1.0 / kStates)};
  for (std::size_t i = 0; i < kStates; ++i) cause.states.push_back(std::to_string(i));
  const Variable sign{"sign", {"yes", "no"}, {VariableId{0}}, std::vector(2 * kStates, 0.5)};
  const Network network("", {cause, sign});
  const Circuit circuit = compile(network, {.effort = 0, .sparse_layers = SparseLayers::kNever});
  const Query query = Query(network).observe("sign", "yes");
  const auto checks_for = [&](std::size_t rows) {
    int checks = 0;
    const Thresholds thresholds{.between_stop_checks = kStates};
    std::vector<State> samples(rows * network.size());
    (void)Evaluator(circuit, {1, [&] { ++checks; }, &thresholds}).sample(query, samples, 0);
    return checks;
  };
  REQUIRE(checks_for(21) - checks_for(1) >= 20);
}

TEST_CASE("one long pass can be stopped, and the next query has its usual bits") {
  Random random(1);
  const Network network = clique_network(random, 5, 20);
  const Circuit circuit = compile(network, {.effort = 0, .sparse_layers = SparseLayers::kNever});
  const std::vector<Scenario> rows = same_pattern_scenarios(random, network, 1, leaves_of(network));
  const Query query = to_query(network, rows[0]);
  Evaluator plain(circuit);
  const Answers expected = ask(plain, rows);
  for (const unsigned threads : {1U, 3U}) {
    CAPTURE(threads);
    with_threads(3, [&] {
      Stoppable stoppable(circuit, threads, 1000);
      for (const int at_check : {2, threads == 1 ? 50 : 4}) {
        stoppable.require_stopped(at_check,
                                  [&] { (void)stoppable.evaluator().probability(query); });
      }
      require_identical(ask(stoppable.evaluator(), rows), expected);
    });
  }
}

TEST_CASE("every batch and analysis can be stopped") {
  const SparseLayers layers = GENERATE(SparseLayers::kNever, SparseLayers::kAlways);
  const unsigned threads = GENERATE(1U, 3U);
  CAPTURE(layers, threads);
  Random random(3);
  const Network network = random_network(
      random,
      {.min_variables = 15, .max_variables = 15, .window = 4, .gates = false, .tiny = false});
  const Circuit circuit = compile(network, {.effort = 0, .sparse_layers = layers});
  const std::vector<Scenario> rows =
      same_pattern_scenarios(random, network, 2000, leaves_of(network));
  const BatchArrays arrays(network, rows);
  std::vector<Wide> evidence(rows.size());
  std::vector<double> counts(network.parameter_count());
  std::vector<State> samples(10'000 * network.size());
  const Query nothing(network);
  const Outcome outcome{leaves_of(network).back(), 0};

  with_threads(3, [&] {
    Stoppable stoppable(circuit, threads, 100);
    Evaluator& evaluator = stoppable.evaluator();
    const std::vector<std::function<void()>> calls = {
        [&] { evaluator.probability(arrays.view(), evidence); },
        [&] { evaluator.add_expected_counts(arrays.view(), {}, evidence, counts); },
        [&] { evaluator.sample(nothing, samples, 0); },
        [&] { (void)effects(evaluator, nothing, outcome); },
        [&] { (void)pair_effects(evaluator, nothing, outcome); },
        [&] { (void)best_policies(evaluator, nothing, outcome); },
        [&] { (void)sensitivities(evaluator, nothing, outcome); },
        [&] { (void)rank_observations(evaluator, nothing, outcome.variable); }};
    for (std::size_t call = 0; call < calls.size(); ++call) {
      CAPTURE(call);
      // The other threads may take every row before the caller's is due to check, but not always.
      stoppable.require_stopped(1, [&] {
        for (int attempt = 0; attempt < (threads == 1 ? 1 : 100); ++attempt) calls[call]();
      });
    }
    Evaluator plain(circuit);
    require_identical(ask_in_batch(evaluator, std::span(rows).first(100)),
                      ask_in_batch(plain, std::span(rows).first(100)));
  });
}

}  // namespace
}  // namespace fulldo::testing
