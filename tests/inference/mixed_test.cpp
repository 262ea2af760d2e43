// Mixes everything that can vary. FULLDO_SEEDS=FIRST-END replaces the few seeds that CI runs.

#include <algorithm>
#include <array>
#include <cstdlib>
#include <functional>
#include <string>
#include <vector>

#include "fulldo/error.hpp"
#include "tests/catch.hpp"
#include "tests/compiler/random_thresholds.hpp"
#include "tests/inference/answers.hpp"
#include "tests/inference/hardware.hpp"
#include "tests/inference/routes.hpp"
#include "tests/inference/scopes.hpp"

namespace fulldo::testing {
namespace {

template <class Items>
auto one_of(Random& random, const Items& items) {
  return items[random.below(items.size())];
}

/// What the runs have reached between them.
struct Coverage {
  static constexpr std::array kRoutes = {&RouteCounts::dense,          &RouteCounts::covered,
                                         &RouteCounts::tape,           &RouteCounts::tape_in_lanes,
                                         &RouteCounts::dense_in_lanes, &RouteCounts::extended};

  RouteCounts routes;
  runtime::Techniques techniques = 0;
  int with_classes = 0;
  int with_slices = 0;
};

/// One evaluator's life, in which each step follows whatever the last one left behind.
class MixedRun {
 public:
  MixedRun(Random& random, const Oracle& oracle, const Circuit& circuit, VariableId always)
      : random_(random),
        oracle_(oracle),
        network_(oracle.network()),
        scope_(circuit.scope()),
        always_(always),
        has_everything_(is_general(scope_) && !circuit.statistics().dense.empty()),
        thresholds_(random.chance(0.75) ? random_thresholds(random) : Thresholds()),
        evaluator_(circuit,
                   {.threads = static_cast<unsigned>(random.below(4)),
                    .check_stop = random.chance(0.5) ? std::function<void()>([] {}) : nullptr,
                    .thresholds = &thresholds_,
                    .max_memory_bytes = random.chance(0.1) ? random.below(20'000'000) : 0}),
        pattern_(random.chance(0.5) ? leaves_of(network_) : random_variables(random, network_)) {
    if (random.chance(0.5)) evaluator_.prepare_repeated_queries();
  }

  void step() {
    const std::size_t kind = random_.below(8);
    CAPTURE(kind);
    if (kind == 0) return refused_batch();
    if (kind == 1 && has_everything_) return derivatives();
    if (kind == 2 && has_everything_) return sample();
    const std::vector<Scenario> rows =
        scenarios(one_of(random_, std::array{0, 1, 1, 1, 2, 3, 4, 5, 9, 17, 33, 70}));
    const VariableList asked = this->asked();
    require_close(kind < 5 ? ask(evaluator_, rows, asked) : ask_in_batch(evaluator_, rows, asked),
                  ask(oracle_, rows, asked));
  }

  void add_to(Coverage& coverage) {
    for (const auto route : Coverage::kRoutes) coverage.routes.*route += evaluator_.routes().*route;
    coverage.techniques |= evaluator_.workers().techniques();
  }

 private:
  std::vector<Scenario> scenarios(std::size_t count) {
    if (is_general(scope_) && random_.chance(0.4)) {
      return same_pattern_scenarios(random_, network_, count, pattern_);
    }
    if (is_general(scope_) && random_.chance(0.4)) {
      return incomplete_scenarios(random_, network_, count);
    }
    return scenarios_within(random_, network_, scope_, count);
  }

  /// Only variables that are both levers and targets, since every question gets the same list.
  VariableList asked() {
    if (is_general(scope_) && random_.chance(0.5)) return {};
    VariableList asked = random_variables(random_, network_);
    std::erase_if(asked, [&](VariableId id) {
      return !scope_[index(id)].lever || !scope_[index(id)].target;
    });
    return asked.empty() ? VariableList{always_} : asked;
  }

  void refused_batch() {
    std::vector<Scenario> rows = scenarios(1 + random_.below(40));
    rows[random_.below(rows.size())].findings[random_.below(network_.size())] = 1000;
    REQUIRE_THROWS_AS(ask_in_batch(evaluator_, rows, asked()), Error);
  }

  /// The polynomial is linear in each variable's λ, so their derivatives are its joints.
  void derivatives() {
    Scenario row = scenarios(1).front();
    const VariableList asked{variable_at(random_.below(network_.size()))};
    std::vector<Wide> theta(parameter_count(network_, asked));
    std::vector<Wide> lambda(state_count(network_, asked));
    const Wide evidence = evaluator_.derivatives(to_query(network_, row), theta, lambda,
                                                 Derivative::kPolynomial, asked);
    require_close(to_real(evidence), oracle_.probability(row));
    row.findings[index(asked[0])] = kNone;
    require_close(to_reals(lambda), oracle_.joints(row, asked));
  }

  void sample() {
    Scenario row = scenarios(1).front();
    std::ranges::replace(row.interventions, kEveryState, kNone);
    std::vector<State> world(network_.size());
    const Wide evidence = evaluator_.sample(to_query(network_, row), world, random_.below(100));
    require_close(to_real(evidence), oracle_.probability(row));
    row.findings = world;
    REQUIRE((evidence.is_zero() || oracle_.probability(row) > 0));
  }

  Random& random_;
  const Oracle& oracle_;
  const Network& network_;
  const Scope& scope_;
  VariableId always_;
  bool has_everything_;
  Thresholds thresholds_;
  Evaluator evaluator_;
  VariableList pattern_;
};

Oracle random_oracle(Random& random, bool is_fault_tree) {
  if (is_fault_tree) {
    return Oracle(random_fault_tree(random, 2 + random.below(4), 1 + random.below(4), true));
  }
  if (random.chance(0.7)) return Oracle(random_network(random, {.max_variables = 6}));
  const NetworkShape wide{.min_variables = 3,
                          .max_variables = 5,
                          .max_parents = 2,
                          .wide_states = 5 + random.below(15),
                          .gates = false};
  constexpr NetworkShape kDeep{.min_variables = 8, .max_variables = 16, .window = 5};
  return Oracle(random_network(random, random.chance(0.5) ? wide : kDeep),
                Oracle::Method::kElimination);
}

void run_mixed(std::uint64_t seed, Coverage& coverage) {
  Random random(seed);
  const Oracle oracle = random_oracle(random, seed % 350 >= 300);
  const Network& network = oracle.network();
  const VariableId always = variable_at(random.below(network.size()));
  using enum SparseLayers;
  const CompileOptions options{
      .scope = random.chance(0.5) ? Scope() : random_scope(random, network, always),
      .effort = one_of(random, std::array{0.0, 0.1, 1.0}),
      .sparse_layers = one_of(random, std::array{kWhereFaster, kNever, kAlways, kAlone}),
      .seed = random.below(4)};
  const std::int64_t target = one_of(random, hwy::SupportedAndGeneratedTargets());
  const int threads = 1 + static_cast<int>(random.below(3));
  CAPTURE(seed, options.effort, options.sparse_layers, hwy::TargetName(target), threads);
  const OnlyTarget only(target);
  const auto run_on = [&](const Circuit& circuit) {
    coverage.with_classes += static_cast<int>(circuit.contents().reduction.has_value());
    coverage.with_slices += static_cast<int>(circuit.contents().has_slices());
    MixedRun run(random, oracle, circuit, always);
    for (int step = 0; step < 8; ++step) {
      CAPTURE(step);
      run.step();
    }
    run.add_to(coverage);
  };
  with_threads(threads, [&] {
    const compiler::Thresholds thresholds =
        random.chance(0.5) ? random_compiler_thresholds(random) : compiler::Thresholds();
    run_on(compiler::compile(network, options, thresholds));
    if (options.sparse_layers == kAlone || !random.chance(0.25)) return;
    const double max_table = one_of(random, std::array{6.0, 30.0, 1e9});
    CAPTURE(max_table);
    const Circuit sliced = compiler::compile(network, options, as_if_wide(thresholds, max_table));
    // A rare seed gets millions of slices from tables this small, and would all but never end.
    const auto is_quick = [](const DenseStatistics& dense) { return dense.slices <= 1e6; };
    if (std::ranges::all_of(sliced.statistics().dense, is_quick)) run_on(sliced);
  });
}

TEST_CASE("any mix of options, thresholds, hardware and queries gives the oracle's answers",
          "[mixed]") {
  const char* const given = std::getenv("FULLDO_SEEDS");
  const std::string seeds = given != nullptr ? given : "0-350";
  const std::uint64_t end = std::stoull(seeds.substr(seeds.find('-') + 1));
  Coverage coverage;
  for (std::uint64_t seed = std::stoull(seeds); seed < end; ++seed) run_mixed(seed, coverage);
  if (given != nullptr) return;

  for (const auto route : Coverage::kRoutes) CHECK(coverage.routes.*route > 0);
  CHECK(coverage.with_classes > 0);
  CHECK(coverage.with_slices > 0);
  // A transpose needs vectors of over two numbers.
  if (runtime::dense_kernels().lanes <= 2) coverage.techniques |= bit_of(Technique::kTranspose);
  for (std::size_t technique = 0; technique < runtime::kTechniqueCount; ++technique) {
    CAPTURE(technique);
    CHECK((coverage.techniques & bit_of(static_cast<Technique>(technique))) != 0);
  }
}

}  // namespace
}  // namespace fulldo::testing
