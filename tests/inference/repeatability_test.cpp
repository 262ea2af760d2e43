#include <tbb/task_group.h>

#include <algorithm>
#include <array>
#include <thread>
#include <vector>

#include "tests/catch.hpp"
#include "tests/inference/answers.hpp"
#include "tests/inference/generators.hpp"
#include "tests/inference/hardware.hpp"
#include "tests/inference/routes.hpp"

namespace fulldo::testing {
namespace {

/// Returns the answers on one thread, after requiring the same from several.
template <typename Ask>
Answers require_same_on_any_threads(const Circuit& circuit, const Ask& ask_evaluator) {
  Evaluator alone(circuit);
  Answers expected = ask_evaluator(alone);
  for (const unsigned threads : {2U, 3U, 0U}) {
    CAPTURE(threads);
    require_identical(with_threads(4,
                                   [&] {
                                     Evaluator evaluator(circuit, {.threads = threads});
                                     return ask_evaluator(evaluator);
                                   }),
                      expected);
  }
  return expected;
}

TEST_CASE("earlier queries do not change an answer's bits") {
  const int seed = GENERATE(range(0, 60));
  CAPTURE(seed);
  Random random(seed);
  const Network network = random_network(random, seed % 2 == 0 ? NetworkShape() : kMidSize);
  const std::vector<CompileOptions> variants = option_variants();
  const Circuit circuit = compile(network, variants[random.below(variants.size())]);
  const VariableList pattern = random_variables(random, network);

  Evaluator used(circuit);
  for (int step = 0; step < 16; ++step) {
    CAPTURE(step);
    // Patterns recur, with other states and other asked variables, to catch a stale projection.
    const std::size_t count = random.chance(0.5) ? 1 : 1 + random.below(12);
    const std::vector<Scenario> rows = random.chance(0.5)
                                           ? same_pattern_scenarios(random, network, count, pattern)
                                           : random_scenarios(random, network, count);
    const VariableList asked =
        random.chance(0.5) ? random_variables(random, network) : VariableList();
    if (random.chance(0.3)) {
      Evaluator fresh(circuit);
      require_identical(ask_in_batch(used, rows, asked), ask_in_batch(fresh, rows, asked));
      continue;
    }
    for (const Scenario& row : rows) {
      Evaluator fresh(circuit);
      require_identical(ask(used, {&row, 1}, asked), ask(fresh, {&row, 1}, asked));
    }
  }
}

TEST_CASE("repeating one question on one pattern does not change an answer's bits") {
  const int seed = GENERATE(range(0, 30));
  CAPTURE(seed);
  Random random(seed);
  const Network network = random_network(random, kMidSize);
  const Circuit circuit = compile(network);
  const VariableList pattern =
      seed % 2 == 0 ? leaves_of(network) : random_variables(random, network);

  Evaluator used(circuit);
  std::vector<Wide> got(network.state_count());
  std::vector<Wide> expected(network.state_count());
  for (const Scenario& row : same_pattern_scenarios(random, network, 20, pattern)) {
    const Query query = to_query(network, row);
    REQUIRE(to_real(used.sweep(query, got)) == to_real(Evaluator(circuit).sweep(query, expected)));
    REQUIRE(to_reals(got) == to_reals(expected));
  }
}

TEST_CASE("a batch has the same bits at any thread count") {
  const int seed = GENERATE(range(0, 12));
  CAPTURE(seed);
  Random random(seed);
  const Network network = random_network(random, kMidSize);
  const std::vector<Scenario> rows =
      seed % 2 == 0 ? random_scenarios(random, network, 700)
                    : same_pattern_scenarios(random, network, 700, leaves_of(network));
  require_same_on_any_threads(compile(network),
                              [&](Evaluator& evaluator) { return ask_in_batch(evaluator, rows); });
}

TEST_CASE("rows with empty cells have the same bits at any thread count, and after other rows") {
  const int seed = GENERATE(range(0, 12));
  CAPTURE(seed);
  Random random(seed);
  const Network network = random_network(random, kMidSize);
  const Circuit circuit = compile(network, {.sparse_layers = SparseLayers::kNever});
  const std::vector<Scenario> rows = incomplete_scenarios(random, network, 200);
  const Answers expected = require_same_on_any_threads(
      circuit, [&](Evaluator& evaluator) { return ask_in_batch(evaluator, rows); });
  Evaluator used(circuit);
  (void)ask_in_batch(used, rows, random_variables(random, network));
  require_identical(ask_in_batch(used, rows), expected);
}

TEST_CASE("one query that is large enough to split has the same bits at any thread count") {
  Random random(1);
  const Network network = clique_network(random, 5, 23);
  const Circuit circuit = compile(network);
  REQUIRE(circuit.statistics().dense.front().terms > 5e6);

  std::vector<Scenario> rows = same_pattern_scenarios(random, network, 1, leaves_of(network));
  // Only the last state of a member underflows, so perhaps only another thread sees it happen.
  const bool underflows = GENERATE(false, true);
  CAPTURE(underflows);
  for (std::size_t member = 1; underflows && member <= 5; ++member) {
    rows[0].findings[member] = kLikelihood;
    rows[0].weights[member].assign(23, 1e-40);
    rows[0].weights[member].back() = 1e-300;
  }
  int shared = 0;
  const Answers answers = require_same_on_any_threads(circuit, [&](Evaluator& evaluator) {
    Answers found = ask(evaluator, rows);
    if (has_used(evaluator, Technique::kSharedStep)) ++shared;
    CHECK((evaluator.routes().extended > 0) == underflows);
    return found;
  });
  CHECK(shared == 3);

  const Oracle oracle(network, Oracle::Method::kElimination);
  require_close({answers.sweep[0], answers.sweep[1]}, oracle.sweep(rows[0], {variable_at(0)}));
  // The network has no zeros, so no action on the first six variables rules the evidence out.
  CHECK(std::ranges::count(answers.sweep.begin(), answers.sweep.begin() + 2 + 5 * 23, 0) == 0);
}

TEST_CASE("spare plans give the answers of the first") {
  Random random(2);
  const Network network = clique_network(random, 6, 17);
  Thresholds eager;
  eager.projecting.clearly_cheaper = 100;
  eager.projecting.worth_another_plan = 0;
  eager.projecting.worth_replanning = 1e300;
  Evaluator spared(compile(network, {.sparse_layers = SparseLayers::kNever}),
                   {.thresholds = &eager});
  REQUIRE(spared.circuit().statistics().dense.size() > 1);
  Evaluator plain(compile(network, {.effort = 0, .sparse_layers = SparseLayers::kNever}));
  REQUIRE(plain.circuit().statistics().dense.size() == 1);
  std::vector<Scenario> rows = random_scenarios(random, network, 4, {.soft_findings = false});
  for (Scenario& row : rows) row.findings[1 + random.below(6)] = 0;
  require_close(ask(spared, rows), ask(plain, rows));
  CHECK(has_used(spared, Technique::kLaterPlan));
}

TEST_CASE("many threads share one circuit, each with an evaluator of its own") {
  const int seed = GENERATE(range(0, 4));
  CAPTURE(seed);
  Random random(seed);
  const Network network = random_network(random, kMidSize);
  const std::vector<Scenario> rows = random_scenarios(random, network, 40);
  const Circuit circuit = compile(network);
  const auto answer = [&] {
    Evaluator evaluator(circuit);
    return std::array{ask(evaluator, rows), ask_in_batch(evaluator, rows)};
  };
  std::vector<std::array<Answers, 2>> answers(16);
  std::vector<std::jthread> threads;
  threads.reserve(answers.size());
  for (auto& own : answers) threads.emplace_back([&] { own = answer(); });
  threads.clear();
  const auto [singly, in_batch] = answer();
  for (const auto& own : answers) {
    require_identical(own[0], singly);
    require_identical(own[1], in_batch);
  }
}

TEST_CASE("compiling gives the same bytes at any thread count") {
  const int seed = GENERATE(range(0, 8));
  CAPTURE(seed);
  Random random(seed);
  // Wide enough for the search to be worth sharing between threads.
  const Network network = random_network(
      random, {.min_variables = 50, .max_variables = 70, .max_parents = 4, .window = 14});
  const auto compile_on = [&](int threads) {
    return with_threads(threads, [&] { return compile(network); });
  };
  const Circuit alone = compile_on(1);
  CHECK(std::ranges::equal(compile_on(2).image(), alone.image()));
  CHECK(std::ranges::equal(compile_on(4).image(), alone.image()));
}

TEST_CASE("a host that cancels its own tasks does not cut a compile or a query short") {
  Random random(1);
  const Network network = clique_network(random, 5, 15);
  const std::vector<Scenario> rows = same_pattern_scenarios(random, network, 3, leaves_of(network));
  const Circuit circuit = compile(network);
  const auto answer = [&](Evaluator evaluator) {
    return std::array{ask(evaluator, rows), ask_in_batch(evaluator, rows)};
  };
  std::array<Answers, 2> got;
  bool has_same_bytes = false;
  with_threads(2, [&] {
    tbb::task_group host;
    host.run_and_wait([&] {
      host.cancel();
      has_same_bytes = std::ranges::equal(compile(network).image(), circuit.image());
      got = answer(Evaluator(circuit, {.threads = 0}));
    });
  });
  CHECK(has_same_bytes);
  const auto [singly, in_batch] = answer(Evaluator(circuit));
  require_identical(got[0], singly);
  require_identical(got[1], in_batch);
}

}  // namespace
}  // namespace fulldo::testing
