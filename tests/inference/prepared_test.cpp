#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cmath>
#include <cstddef>
#include <thread>
#include <vector>

#include "fulldo/error.hpp"
#include "fulldo/make_network.hpp"
#include "fulldo/prepared_query.hpp"
#include "runtime/src/prepared/machine_code.hpp"
#include "tests/catch.hpp"
#include "tests/inference/answers.hpp"
#include "tests/inference/routes.hpp"

namespace fulldo::testing {
namespace {

/// Any states, so that some rows are impossible.
std::vector<State> random_states(Random& random, const Network& network, const QueryForm& form) {
  std::vector<State> states;
  for (const VariableList& list : {form.observed, form.forced}) {
    for (const VariableId id : list) states.push_back(random_state(random, network, index(id)));
  }
  return states;
}

Scenario scenario_of(const Network& network, const QueryForm& form, std::span<const State> states) {
  Scenario row(network);
  auto state = states.begin();
  for (const VariableId id : form.observed) row.findings[index(id)] = *state++;
  for (const VariableId id : form.forced) row.interventions[index(id)] = *state++;
  return row;
}

QueryForm random_form(Random& random, const Network& network) {
  QueryForm form{.observed =
                     random.chance(0.5) ? leaves_of(network) : random_variables(random, network)};
  if (random.chance(0.3)) form.forced = random_variables(random, network);
  if (random.chance(0.5)) form.asked = random_variables(random, network);
  return form;
}

bool have_same_bits(const std::vector<double>& left, const std::vector<double>& right) {
  return std::ranges::equal(
      left, right, [](double a, double b) { return a == b || (std::isnan(a) && std::isnan(b)); });
}

TEST_CASE("a prepared query gives the oracle's answers, with an evaluator's bits", "[prepared]") {
  int with_code = 0;
  for (int seed = 0; seed < 90; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const Oracle oracle(random_network(random, {.max_variables = 9, .max_parents = 2}),
                        Oracle::Method::kElimination);
    const Network& network = oracle.network();
    const Circuit circuit = compile(
        network, {.sparse_layers = seed % 6 == 0 ? SparseLayers::kNever : SparseLayers::kAlways});
    Evaluator evaluator(circuit);
    evaluator.prepare_repeated_queries();
    QueryForm form = random_form(random, network);
    PreparedQuery probability(circuit, {Question::kProbability, form.observed, form.forced});
    form.question = Question::kMarginals;
    PreparedQuery marginals(circuit, form);
    form.question = Question::kSweep;
    PreparedQuery sweep(circuit, form);
    with_code += static_cast<int>(sweep.has_machine_code());

    for (int turn = 0; turn < 6; ++turn) {
      std::vector<State> states = random_states(random, network, form);
      if (turn == 3) states[random.below(states.size())] = kNone;
      const Scenario row = scenario_of(network, form, states);
      const Query query = to_query(network, row);
      require_close(to_real(probability.run(states)), oracle.probability(row));
      REQUIRE(to_real(probability.run(states)) == to_real(evaluator.probability(query)));

      std::vector<double> got(marginals.answer_count());
      std::vector<double> expected(state_count(network, form.asked));
      for (const Scale scale : {Scale::kLinear, Scale::kLog}) {
        REQUIRE(to_real(marginals.run(states, got, scale)) ==
                to_real(evaluator.marginals(query, expected, scale, form.asked)));
        REQUIRE(have_same_bits(got, expected));
      }
      std::vector<Wide> swept(got.size());
      evaluator.sweep(query, swept, form.asked);
      sweep.run(states, got, Scale::kLog);
      std::ranges::transform(swept, expected.begin(), &Wide::log);
      REQUIRE(got == expected);
      if (std::ranges::any_of(swept, &Wide::underflows)) {
        REQUIRE_THROWS_AS(sweep.run(states, got), Error);
        continue;
      }
      sweep.run(states, got);
      std::ranges::transform(swept, expected.begin(), &Wide::value);
      REQUIRE(got == expected);
    }
  }
  CHECK(with_code >= (runtime::can_write_machine_code() ? 60 : 0));
}

TEST_CASE("an evaluator's answers keep their bits once it has prepared them", "[prepared]") {
  std::uint64_t prepared = 0;
  for (int seed = 0; seed < 60; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const Network network = random_network(random, {.min_variables = 4,
                                                    .max_variables = 11,
                                                    .max_parents = 2,
                                                    .wide_states = seed % 3 == 0 ? 9U : 0U});
    const Circuit circuit = compile(network, {.sparse_layers = SparseLayers::kAlways});
    Thresholds thresholds;
    // Code for a pattern comes after about three of its rows, and that for a whole tape after as
    // many patterns.
    thresholds.preparing = {.table_bytes = seed % 2 == 0 ? 300U : 100'000U,
                            .table_rows = seed % 5 == 0 ? 1U : 500U,
                            .start = 0,
                            .term = 6,
                            .filled_term = 0,
                            .instruction = 0};
    thresholds.route.share_once_prepared = 1;
    Evaluator plain(circuit);
    Evaluator preparing(circuit, {.thresholds = &thresholds});
    preparing.prepare_repeated_queries();
    for (int turn = 0; turn < 4; ++turn) {
      const QueryForm form = random_form(random, network);
      std::vector<Scenario> rows = random_scenarios(random, network, 6);
      for (int i = 0; i < 42; ++i)
        rows.push_back(scenario_of(network, form, random_states(random, network, form)));
      rows.insert(rows.begin() + 20, rows.front());
      require_identical(ask(preparing, rows, form.asked), ask(plain, rows, form.asked));
      require_identical(ask_in_batch(preparing, rows, form.asked),
                        ask_in_batch(plain, rows, form.asked));
    }
    REQUIRE(plain.routes().prepared == 0);
    prepared += preparing.routes().prepared;
  }
  CHECK((prepared > 10'000) == runtime::can_write_machine_code());
}

TEST_CASE("under a memory limit an evaluator gives up its code, and then its lanes", "[prepared]") {
  Random random(3);
  const Oracle oracle(
      random_network(random, {.min_variables = 8, .max_variables = 8, .max_parents = 2}),
      Oracle::Method::kElimination);
  const Network& network = oracle.network();
  const auto routes_within = [&](const Circuit& circuit, const std::vector<Scenario>& rows,
                                 std::size_t spare_bytes, std::size_t missing_bytes) {
    Thresholds thresholds = preferring_tapes();
    thresholds.tape_cost.load = 1e-3;
    thresholds.preparing.start = thresholds.preparing.term = thresholds.preparing.filled_term = 0;
    Evaluator evaluator(circuit,
                        {.thresholds = &thresholds,
                         .max_memory_bytes = thread_bytes(circuit) + spare_bytes - missing_bytes});
    evaluator.prepare_repeated_queries();
    require_answers(evaluator, rows, ask(oracle, rows));
    return evaluator.routes();
  };

  const Circuit tapes = compile(network, {.sparse_layers = SparseLayers::kAlways});
  const std::vector<Scenario> alike =
      same_pattern_scenarios(random, network, 8, leaves_of(network));
  CHECK((routes_within(tapes, alike, 100'000'000, 0).prepared > 0) ==
        runtime::can_write_machine_code());
  CHECK(routes_within(tapes, alike, 1'000'000, 0).prepared == 0);

  const Circuit dense = compile(network, {.sparse_layers = SparseLayers::kNever});
  const std::vector<Scenario> with_gaps = incomplete_scenarios(random, network, 32);
  CHECK(routes_within(dense, with_gaps, 0, 0).dense_in_lanes > 0);
  CHECK(routes_within(dense, with_gaps, 0, 1).dense_in_lanes == 0);
}

Network two_node_lawn() {
  return make_network("lawn", {{"Rain", {"yes", "no"}, {}, {0.25, 0.75}},
                               {"Wet", {"yes", "no"}, {"Rain"}, {0.5, 0.5, 0.125, 0.875}}});
}

constexpr VariableId kRainId{0};
constexpr VariableId kWetId{1};
constexpr double kWetChance = 0.25 * 0.5 + 0.75 * 0.125;

TEST_CASE("a prepared query refuses what an evaluator would", "[prepared]") {
  const Circuit circuit = compile(two_node_lawn());
  PreparedQuery prepared(circuit, {Question::kMarginals, {kWetId}, {}, {kRainId}});
  std::array<double, 2> out{};
  for (const State state : {2, -2, 1 << 30}) {
    CHECK_THROWS_WITH(prepared.run({&state, 1}, out), Catch::Matchers::ContainsSubstring("'Wet'"));
  }
  CHECK_THROWS_AS(prepared.run(std::array{0, 0}, out), Error);
  CHECK_THROWS_AS(prepared.run(std::array{0}, std::span(out).first(1)), Error);
  PreparedQuery moved(std::move(prepared));
  prepared = std::move(moved);
  CHECK(prepared.state_count() == 1);
  CHECK(prepared.run(std::array{0}, out).value() == kWetChance);

  CHECK_THROWS_WITH(PreparedQuery(circuit, {.observed = {kWetId, kWetId}}),
                    Catch::Matchers::ContainsSubstring("twice"));
  CHECK_THROWS_AS(PreparedQuery(circuit, {.forced = {VariableId{2}}}), Error);
  CHECK_THROWS_AS(PreparedQuery(circuit, {.asked = {kRainId}}), Error);
  CHECK_THROWS_AS(PreparedQuery(circuit, {.question = Question::kDerivatives}), Error);

  const Circuit fixed = compile(
      two_node_lawn(), {.scope = Query(two_node_lawn()).observe(kWetId, 1).narrowest_scope()});
  CHECK_THROWS_AS(PreparedQuery(fixed, {.observed = {kRainId, kWetId}}), Error);
  PreparedQuery narrow(fixed, {.observed = {kWetId}});
  CHECK(narrow.run(std::array{1}).value() == 1 - kWetChance);
  CHECK_THROWS_WITH(narrow.run(std::array{0}),
                    Catch::Matchers::ContainsSubstring("only for the state 'no'"));
}

TEST_CASE("a prepared query answers where the host forbids machine code", "[prepared]") {
  const Circuit circuit = compile(two_node_lawn());
  const QueryForm form{.observed = {kWetId}};
  REQUIRE(PreparedQuery(circuit, form).has_machine_code() == runtime::can_write_machine_code());
  if (!runtime::can_write_machine_code()) return;

  bool is_forbidden = false;
  bool has_code = true;
  double answer = 0;
  // The filter binds only the thread that sets it.
  std::thread([&] {
    std::array<sock_filter, 6> rules = {{
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_mprotect, 0, 3),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, args[2])),
        BPF_JUMP(BPF_JMP | BPF_JSET | BPF_K, PROT_EXEC, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EACCES),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    }};
    const sock_fprog filter{rules.size(), rules.data()};
    is_forbidden = prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
                   prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) == 0;
    PreparedQuery prepared(circuit, form);
    has_code = prepared.has_machine_code();
    answer = prepared.run(std::array{0}).value();
  }).join();
  CHECK(has_code == !is_forbidden);
  CHECK(answer == kWetChance);
}

}  // namespace
}  // namespace fulldo::testing
