#include "fulldo/graph.hpp"
#include "fulldo/make_network.hpp"
#include "tests/inference/refusal.hpp"
#include "tests/learning/samples.hpp"

namespace fulldo::testing {
namespace {

TEST_CASE("counts match enumeration on the tables that each case bears on") {
  const int seed = GENERATE(range(0, 150));
  CAPTURE(seed);
  Random random(seed);
  const Network network =
      random_network(random, {.max_variables = 5, .max_states = 3, .gates = seed % 2 == 0});
  const Oracle oracle(network);
  std::vector<Scenario> rows =
      random_scenarios(random, network, 20, {.soft_findings = false, .full_interventions = false});
  std::erase_if(rows, [&](const Scenario& row) { return oracle.probability(row) == 0; });

  std::vector<double> weights;
  std::vector<Real> expected(network.parameter_count());
  Real log_likelihood = 0;
  for (const Scenario& row : rows) {
    const Real weight = weights.emplace_back(3 * random.unit());
    log_likelihood += weight * std::log(oracle.probability(row));
    const std::vector<Real> slopes = oracle.theta_derivatives(row);
    const std::vector<std::uint8_t> reaches = oracle.reaches_evidence(row);
    for (std::size_t v = 0, cell = 0; v < network.size(); ++v) {
      for (const double parameter : network.variables()[v].parameters) {
        expected[cell] += reaches[v] * weight * parameter * slopes[cell] / oracle.probability(row);
        ++cell;
      }
    }
  }
  CaseTally tally{CompiledModel({network})};
  tally.add(BatchArrays(network, rows).view(), weights);
  const Counts counts = tally.counts(network);
  for (std::size_t cell = 0; cell < expected.size(); ++cell)
    REQUIRE(std::abs(counts.entries[cell] - expected[cell]) <= 1e-11 * expected[cell] + 1e-300);
  REQUIRE(std::abs(counts.log_likelihood - log_likelihood) < 1e-8);
  if (rows.empty()) return;

  const Network fitted = fit_counts(network, counts);
  for (std::size_t v = 0; v < network.size(); ++v) {
    const Variable& before = network.variables()[v];
    const Variable& after = fitted.variables()[v];
    for (std::size_t cell = 0; cell < before.parameters.size(); ++cell)
      REQUIRE((after.parameters[cell] == 0) == (before.parameters[cell] == 0));
    if (!tally.coverage().is_informed[v]) REQUIRE(after.parameters == before.parameters);
  }
}

TEST_CASE("complete cases are counted with nothing kept or compiled, in any parts") {
  const Network truth = example("churn.bif");
  const std::vector<State> cells = draw_cases(compile(truth, {.effort = 0}), 600, 1);
  CaseTally whole{CompiledModel({truth}, 1)};
  whole.add({600, cells});
  CHECK(whole.kept() == 0);
  const Learned learned = fit(whole);
  CHECK(learned.converged);

  Counts sum = Counts::zero(truth);
  const auto middle = cells.begin() + 100 * std::ssize(truth.variables());
  sum += tally_of(truth, {middle, cells.end()}).counts(truth);
  sum += tally_of(truth, {cells.begin(), middle}).counts(truth);
  const Network by_parts = fit_counts(truth, sum, std::nullopt, {.threads = 1});
  for (const VariableId id : truth.topological_order()) {
    CHECK(by_parts[id].parameters == learned.network[id].parameters);
    CHECK(by_parts[id].details == learned.network[id].details);
  }
  CHECK(learned.network.variables()[0].details.row_counts == std::vector{600.0});
}

TEST_CASE("cases count the same all at once as one by one, around a gap or an impossible one") {
  const int seed = GENERATE(range(0, 40));
  CAPTURE(seed);
  Random random(seed);
  const Network network =
      random_network(random, {.max_variables = 6, .max_states = 3, .gates = seed % 4 == 0});
  constexpr std::size_t kRows = 300;
  const std::size_t size = network.size();
  std::vector<State> cells = draw_cases(compile(network, {.effort = 0}), kRows, seed);
  cells[70 * size] = kNone;
  std::ranges::fill(std::span(cells).subspan(200 * size, size), 0);

  CaseTally together{CompiledModel({network})};
  CaseTally singly{CompiledModel({network})};
  together.add({kRows, cells});
  for (std::size_t row = 0; row < kRows; ++row)
    singly.add({1, std::span(cells).subspan(row * size, size)});
  REQUIRE(together.kept() == singly.kept());
  CHECK(together.weight() == kRows);

  const auto outcome = [&](CaseTally& tally) {
    try {
      const Counts counts = tally.counts(network);
      return std::tuple(counts.entries, counts.observed, std::string());
    } catch (const Error& error) {
      return std::tuple(std::vector<double>(), std::vector<double>(), std::string(error.what()));
    }
  };
  CHECK(outcome(together) == outcome(singly));
}

TEST_CASE("threads count to the same bits as one, with any weights, and refuse a stray state") {
  const Network truth = example("churn.bif");
  constexpr std::size_t kRows = 4000;
  std::vector<State> cells = draw_cases(compile(truth, {.effort = 0}), kRows, 1, 1e-3);
  Random random(1);
  std::vector<double> whole(kRows);
  std::vector<double> fractions(kRows);
  std::ranges::generate(whole, [&] { return static_cast<double>(random.below(4)); });
  std::ranges::generate(fractions, [&] { return random.unit(); });
  const auto counted_on = [&](unsigned threads) {
    CaseTally tally(CompiledModel({truth}), threads);
    for (const std::vector<double>& weights : {whole, fractions, {}})
      tally.add({kRows, cells}, weights);
    const Counts counts = tally.counts(truth);
    return std::tuple(counts.entries, counts.observed, counts.weight, tally.kept());
  };
  CHECK(counted_on(1) == counted_on(0));

  cells.back() = GENERATE(2, kEveryState);
  CHECK_THROWS_WITH(counted_on(0), Catch::Matchers::ContainsSubstring("Cancels"));
}

TEST_CASE("shrinking finds the discount's sign, and errs less than counting") {
  const Network truth = example("churn.bif");
  const Circuit circuit = compile(truth, {.effort = 0});
  const VariableId outcome = truth.id("Cancels");
  VariableList levers = or_all(truth, {});
  std::erase(levers, outcome);
  const std::vector<double> right = changes(circuit, truth, outcome, levers);
  const std::size_t discount = truth.state_offset(truth.id("OfferedDiscount"));
  double squares[2] = {};
  int wrong_signs = 0;
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    const std::vector<State> cells = draw_cases(circuit, 2000, seed);
    for (const bool shrinks : {false, true}) {
      const FitOptions options{.prior = shrinks ? std::nullopt : std::optional(0.0)};
      const std::vector<double> found =
          changes(circuit, fitted_to(with_uniform_tables(truth), cells, options), outcome, levers);
      for (std::size_t i = 0; i < right.size(); ++i)
        squares[shrinks ? 1 : 0] += std::pow(found[i] - right[i], 2);
      if (shrinks && found[discount] * right[discount] < 0) ++wrong_signs;
    }
  }
  CHECK(wrong_signs <= 2);
  // Counting's error is erratic, so that over 20 samples this ratio lies between 0.67 and 0.88,
  // also for the logit that made the table. The benchmark takes more samples.
  CHECK(std::sqrt(squares[1] / squares[0]) <= 0.9);
}

TEST_CASE("a rare row whose cases all go against the rest of its table keeps to them") {
  // Y is likely only if all of five causes are present, and few cases have that.
  std::vector<Variable> variables;
  Variable effect{"Y", {"no", "yes"}, {}, std::vector(64, 0.5)};
  for (std::uint32_t i = 0; i < 5; ++i) {
    variables.push_back({"X" + std::to_string(i), {"no", "yes"}, {}, {0.5, 0.5}});
    effect.parents.push_back(VariableId{i});
  }
  variables.push_back(effect);
  std::vector<State> cells;
  std::vector<double> weights;
  for (State cell = 0; cell < 64; ++cell) {
    for (int bit = 6; bit-- > 0;) cells.push_back((cell >> bit) & 1);
    weights.push_back(cell % 2 == 0 ? 54 : 6);
  }
  weights[62] = 0;
  weights[63] = 12;
  CaseTally tally = tally_of(Network("all causes", variables), cells, weights);
  const Network fitted = fit(tally).network;
  const std::vector<double>& table = fitted.variables().back().parameters;
  CHECK(table.back() > 0.95);
  CHECK(table[1] == Catch::Approx(0.1).margin(0.01));
}

TEST_CASE("with gaps the fit has the same bits at any thread count, and gaps count for less") {
  const Network truth = example("sprinkler.bif");
  const std::vector<State> cells = draw_cases(compile(truth), 3000, 0, 0.3);
  CaseTally tally = tally_of(with_uniform_tables(truth), cells);
  const Learned alone = fit(tally, {}, {.threads = 1});
  CHECK(alone.converged);
  CHECK(alone.log_likelihoods == fit(tally, {}, {.threads = 0}).log_likelihoods);
  const double behind_season = alone.network.variables()[0].details.row_counts[0];
  CHECK(behind_season > 2100);
  CHECK(behind_season < 2700);
}

Network leak_and_hidden_pair() {
  return make_network("n", {{"H", {"a", "b", "c"}, {}, {0.2, 0.3, 0.5}},
                            {"Y", {"y", "n"}, {"H"}, {0.9, 0.1, 0.9, 0.1, 0, 1}},
                            {"Leak", {"yes", "no"}, {}, {0.5, 0.5}}});
}

TEST_CASE("a table that no case bears on stays exactly as given, whatever the options") {
  const Network network = leak_and_hidden_pair();
  const std::vector<State> cells = {kNone, kNone, 0, kNone, kNone, 1};
  const Start start = GENERATE(Start::kGiven, Start::kRandom);
  const double prior = GENERATE(0.0, 1.0);
  CaseMerger merger(network);
  merger.add({2, cells});
  for (const Network& fitted :
       {fitted_to(network, cells, {.start = start}),
        fitted_to(network, cells, {.prior = prior, .start = start}),
        learn(compile(network), merger.cases(), {.prior = prior, .start = start}).network}) {
    for (const char* name : {"H", "Y"})
      CHECK(fitted[network.id(name)].parameters == network[network.id(name)].parameters);
  }
}

TEST_CASE("notes name what is hidden and shaken, and say when EM was stopped") {
  CaseTally tally = tally_of(leak_and_hidden_pair(), {kNone, 0, 0, kNone, 1, 1}, {90, 10});
  std::string notes;
  const Resources resources{.note = [&](const std::string& note) { notes += note + "\n"; }};
  const Network fitted = fit(tally, {.max_iterations = 1}, resources).network;
  CHECK_THAT(notes, Catch::Matchers::ContainsSubstring("gives their state: 'H'\n"));
  CHECK_THAT(notes, Catch::Matchers::ContainsSubstring("alike: 'Y'\n"));
  CHECK_THAT(notes, Catch::Matchers::ContainsSubstring("before converging"));
  CHECK(fitted.variables()[0].details.was_hidden);
  CHECK(!fitted.variables()[1].details.was_hidden);
}

TEST_CASE("a variable that few cases observe is fitted to those few, in spite of the rest") {
  const Network network = with_uniform_tables(leak_and_hidden_pair());
  CaseTally tally = tally_of(network, {0, kNone, 0, 0, 0, 0, 0, 1, kNone}, {1e6, 9, 1});
  CHECK(fit(tally, {.prior = 0}).network[network.id("Y")].parameters[0] == Catch::Approx(0.9));
}

TEST_CASE("the front door's effect is found though its confounder is hidden") {
  Random random(GENERATE(range(0, 4)));
  const Network graph =
      make_graph("door", {.arcs = {{"X", "M"}, {"M", "Y"}}, .confounded = {{"X", "Y"}}});
  const Circuit truth = compile(with_random_tables(random, graph, 3));
  const Network blank = with_uniform_tables(with_random_tables(random, graph, 4));
  const Network fitted = fitted_to(blank, draw_cases(truth, 50'000, 0));
  const VariableList x = {graph.id("X")};
  CHECK(changes(compile(fitted), fitted, graph.id("Y"), x)[0] ==
        Catch::Approx(changes(truth, truth.network(), graph.id("Y"), x)[0]).margin(0.005));
}

TEST_CASE("a case against a given zero is refused by its number, unless a prior overturns it") {
  const Network network = leak_and_hidden_pair();
  const std::vector<State> cells = {0, 0, 0, 0, 0, 0, 2, 0, 0};
  CHECK(refusal([&] { (void)fitted_to(network, cells); }, "case 3") == Errc::kImpossibleEvidence);
  CHECK(fitted_to(network, cells, {.prior = 1})[network.id("Y")].parameters[4] ==
        Catch::Approx(2.0 / 3));
  refusal([&] { (void)fitted_to(network, {}); }, "no cases");
  refusal([&] { (void)tally_of(network, {0, 2, 0}); }, "'Y' has no state 2");
  refusal([&] { (void)tally_of(network, {0, 0, 0}, {-1}); }, "weight");
  refusal([&] { (void)fit_counts(network, Counts::zero(example("sprinkler.bif"))); }, "counts");
}

TEST_CASE("cases with gaps are refused once they pass the memory limit") {
  const Network truth = example("churn.bif");
  const std::vector<State> cells = draw_cases(compile(truth, {.effort = 0}), 2000, 0, 0.2);
  CaseTally tally{CompiledModel({truth}, 50'000)};
  CHECK(refusal([&] { tally.add({2000, cells}); }, "max_memory") == Errc::kTooLarge);
  CHECK(tally.kept() > 700);
}

}  // namespace
}  // namespace fulldo::testing
