#include "fulldo/intervals.hpp"

#include "fulldo/make_network.hpp"
#include "tests/learning/samples.hpp"

namespace fulldo::testing {
namespace {

std::vector<double> all_parameters(const Network& network) {
  std::vector<double> all;
  for (const Variable& variable : network.variables())
    all.insert(all.end(), variable.parameters.begin(), variable.parameters.end());
  return all;
}

TEST_CASE("intervals cover the true effects, with and without gaps in the cases") {
  const double missing = GENERATE(0.0, 0.2);
  std::size_t covered = 0;
  std::size_t count = 0;
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    Random random(seed);
    std::vector<Variable> variables;
    for (const VariableList& parents :
         std::vector<VariableList>{{},
                                   {variable_at(0)},
                                   {variable_at(0)},
                                   {variable_at(0), variable_at(1), variable_at(2)}})
      variables.push_back(random_variable(random, variables, 3, parents));
    const Circuit truth = compile(Network("n", variables), {.effort = 0});
    const auto effects_under = [&](const Network& tables) {
      return changes(truth, tables, variable_at(3), variables[3].parents);
    };
    const Network fitted = fitted_to(with_uniform_tables(truth.network()),
                                     draw_cases(truth, 500, seed, missing), {.tolerance = 1e-4});
    const std::vector<double> right = effects_under(truth.network());
    const std::vector<Interval> found = intervals(fitted, effects_under, {.draws = 120});
    for (std::size_t i = 0; i < right.size(); ++i, ++count)
      covered += found[i].low <= right[i] && right[i] <= found[i].high ? 1 : 0;
  }
  CAPTURE(missing, covered, count);
  CHECK(covered >= count * 90 / 100);
  CHECK(covered <= count * 99 / 100);
}

TEST_CASE("the effect of a state that no case shows is left open, as it may be the exception") {
  // A level persists, and starts at 1 in every case. So no case shows what follows from 0.
  const std::vector<std::string> levels = {"0", "1", "2"};
  std::vector<double> persists;
  for (const double stays : {0.95, 0.9, 0.97, 0.92})
    persists.insert(persists.end(), {stays, 1 - stays, 0, 0, stays, 1 - stays, 0, 0, 1});
  const Circuit truth =
      compile(make_network("n", {{"Load", {"a", "b", "c", "d"}, {}, {0.25, 0.25, 0.25, 0.25}},
                                 {"Before", levels, {}, {0, 1, 0}},
                                 {"After", levels, {"Load", "Before"}, persists}}));
  const auto effects_under = [&](const Network& tables) {
    return changes(truth, tables, variable_at(2), {variable_at(1)});
  };
  const Network fitted = fitted_to(with_uniform_tables(truth.network()),
                                   draw_cases(truth, 2000, GENERATE(range(0, 10))));
  const Interval found = intervals(fitted, effects_under).front();
  CHECK(found.high >= effects_under(truth.network()).front());
  CHECK(found.is_thin);
}

TEST_CASE("twenty cases without an event do not rule out a rate of one in twenty") {
  const Network network = make_network(
      "n", {{"A", {"a", "b"}, {}, {0.5, 0.5}}, {"B", {"x", "y"}, {"A"}, {0.5, 0.5, 0.5, 0.5}}});
  CaseTally tally = tally_of(network, {0, 1, 1, 0, 1, 1}, {20, 20, 1960});
  CHECK(intervals(fit(tally).network, all_parameters, {.draws = 2000})[2].high > 0.05);
}

TEST_CASE("a share's interval is the textbook's, it repeats, and only a thin row is marked") {
  const Network network =
      make_network("n", {{"A", {"a", "b"}, {}, {0.5, 0.5}},
                         {"B", {"x", "y", "never"}, {"A"}, {0.5, 0.5, 0, 0.5, 0.5, 0}}});
  CHECK(!is_fitted(network));
  CaseTally tally = tally_of(network, {0, 0, 0, 1, 1, 0, 1, 1}, {300, 700, 1, 1});
  const Network fitted = fit(tally).network;
  CHECK(is_fitted(fitted));
  const std::vector<Interval> found = intervals(fitted, all_parameters, {.draws = 2000});
  const double half_width = 1.96 * std::sqrt(0.3 * 0.7 / 1000);
  CHECK(found[2].low == Catch::Approx(0.3 - half_width).margin(half_width / 6));
  CHECK(found[2].high == Catch::Approx(0.3 + half_width).margin(half_width / 6));
  CHECK(!found[2].is_thin);
  CHECK(found[4].high == 0);
  CHECK(found[5].is_thin);
  CHECK(found[5].high - found[5].low > 0.5);

  const std::vector<Interval> again =
      intervals(fitted, all_parameters, {.about = {variable_at(0)}, .draws = 2000}, {.threads = 1});
  CHECK(again[0].low == found[0].low);
  CHECK(again[2].low == again[2].high);
}

}  // namespace
}  // namespace fulldo::testing
