#include "fulldo/column_states.hpp"

#include <array>
#include <charconv>
#include <ranges>

#include "fulldo/graph.hpp"
#include "tests/inference/refusal.hpp"
#include "tests/learning/samples.hpp"

namespace fulldo::testing {
namespace {

using Texts = std::vector<std::string>;

Variable variable_from(const ColumnValues& column, const Texts& bins = {}) {
  const CompiledModel graph({make_graph("g", {.variables = {"V"}})});
  return with_states(graph, {&column, 1}, bins).variables()[0];
}

ColumnValues column_of(const Texts& cells) {
  ColumnValues column;
  for (const std::string& cell : cells) column.add(cell);
  return column;
}

TEST_CASE("states come in their natural order, whatever the order of the cases") {
  const Texts states = GENERATE(
      Texts{"no", "yes"}, Texts{"Very_Low", "Low", "Medium", "High"}, Texts{"-3", "2.5", "10"},
      Texts{"<18", "18-64", "65-100", ">100"}, Texts{"(-inf, 0]", "(0, 9]", "(9, 10]", "(10, inf]"},
      Texts{"apple", "Banana", "cherry"}, Texts{"s2", "s10", "t1"}, Texts{"Mon", "Fri", "Sun"},
      Texts{"AA", "Aa", "aa"}, Texts{"1", "2", "3+"}, Texts{"None", "Mild", "Severe"});
  Texts cells = states;
  Random(1).shuffle(cells);
  CHECK(variable_from(column_of(cells)).states == states);
  CHECK(variable_from(column_of({states.rbegin(), states.rend()})).states == states);
}

TEST_CASE("one state in several spellings is one state") {
  CHECK(variable_from(column_of({"Yes", "yes", "yes", "NO", "no", "NO"})).states ==
        Texts{"NO", "yes"});
  CHECK(variable_from(column_of({"Paris", "PARIS", "Paris"})).states == Texts{"Paris"});
  CHECK(variable_from(column_of({"AaB", "AAB"})).states.size() == 2);
  const Variable levels = variable_from(column_of({"1.0", "1", "02", "1e0"}));
  CHECK(levels.states == Texts{"1", "02"});
  CHECK(find_state(levels, "2.0") == 1);
}

TEST_CASE("more cases cut a cause more finely, as far as they fill its children's tables") {
  const auto states_of = [](std::size_t causes, double cases, const Texts& bins = {}) {
    GraphParts described{.variables = {"Y"}};
    while (described.arcs.size() < causes)
      described.arcs.emplace_back("Z" + std::to_string(described.arcs.size()), "Y");
    ColumnValues column;
    for (int number = 0; number < 1000; ++number) column.add(number, cases / 1000);
    const Network network = with_states(CompiledModel({make_graph("g", described)}),
                                        std::vector(causes + 1, column), bins);
    CHECK(network[network.id("Y")].states.size() == kDefaultBins);
    return network[network.id("Z0")].states.size();
  };
  CHECK(states_of(1, 5000) == 5);
  CHECK(states_of(1, 200'000) == 19);
  CHECK(states_of(1, 1e9) == 32);
  CHECK(states_of(1, 200'000, {"5"}) == 5);
  CHECK(states_of(4, 150'000) == 9);
  // Passes would be slow.
  CHECK(states_of(6, 1e9) == 5);
}

TEST_CASE("many numbers are cut into even parts at round numbers, from text or doubles alike") {
  const auto [count, scale, offset] = GENERATE(table<std::size_t, double, double>(
      {{200, 100, 0}, {30'000, 1e-6, 0}, {30'000, 5000, 1.7e9}, {5000, 8, -4}}));
  Random random(0);
  std::vector<double> numbers;
  ColumnValues as_numbers;
  ColumnValues as_text;
  while (numbers.size() < count) {
    as_numbers.add(numbers.emplace_back(offset + scale * std::pow(random.unit(), 2)));
  }
  for (const double number : std::views::reverse(numbers)) {
    std::array<char, 32> text{};
    as_text.add({text.data(), std::to_chars(text.data(), text.data() + text.size(), number).ptr});
  }
  const Variable variable = variable_from(as_numbers);
  CAPTURE(variable.states);
  REQUIRE(variable.states.size() == kDefaultBins);
  CHECK(variable.details.edges == variable_from(as_text).details.edges);
  std::vector<double> shares(kDefaultBins);
  for (const double number : numbers) shares[*state_holding(variable, number)] += 1.0 / count;
  for (const double share : shares) CHECK(share == Catch::Approx(0.2).margin(0.04));
  CHECK(variable.states.back().size() < 20);
  CHECK(state_holding(variable, 1e300) == 4);
}

TEST_CASE("bins can be counted or placed, and a heavy value gets one to itself") {
  ColumnValues column;
  for (int age = 0; age < 100; ++age) column.add(age);
  CHECK(variable_from(column, {"2"}).states == Texts{"under_50", "from_50"});
  CHECK(variable_from(column, {"V=18, 64.5", "3"}).states ==
        Texts{"under_18", "from_18_to_64.5", "from_64.5"});
  CHECK(variable_from(column, {"V=18,"}).states.size() == 2);
  CHECK(variable_from(column, {"V=100"}).details.levels.size() == 100);
  column.add(0.0, 1000);
  CHECK(variable_from(column, {"3"}).details.edges == std::vector{-HUGE_VAL, 1.0, 50.0, HUGE_VAL});

  for (const char* text : {"1", "2.5", "V=3,2", "V=a,b", "1,2", "V="})
    refusal([&] { (void)variable_from(column, {text}); }, "bins");
  refusal([&] { (void)variable_from(column, {"W=3"}); }, "'W'");
  refusal([&] { (void)variable_from(column_of({"a"}), {"V=3"}); }, "no column of numbers");
  column.add("unknown");
  refusal([&] { (void)variable_from(column); }, "also 'unknown'");
}

TEST_CASE("a hidden variable gets the states that its children need, and limits hold") {
  const Network graph = make_graph("g", {.arcs = {{"X", "Y"}}, .confounded = {{"X", "Y"}}});
  std::vector<ColumnValues> columns = {column_of({"a", "b", "c"}), {}, {}};
  columns[1].declare({"z", "y"});
  const Network network = with_states(CompiledModel({graph}), columns);
  CHECK(network.variables()[1].states == Texts{"z", "y"});
  CHECK(network.variables()[2].states.size() == 6);

  CHECK(refusal([&] { (void)with_states(CompiledModel({graph}, 100), columns); }, "for 'Y'") ==
        Errc::kTooLarge);
  refusal([&] { (void)with_states(CompiledModel({network}), columns, Texts{"3"}); },
          "states already");
  refusal([&] { (void)variable_from({}); }, "no case has a value");
  for (int i = 0; i < 2000; ++i) columns[0].add("name" + std::to_string(i));
  refusal([&] { (void)variable_from(columns[0]); }, "different texts");
}

}  // namespace
}  // namespace fulldo::testing
