#include <cmath>
#include <limits>
#include <random>

#include "circuits/support/names.hpp"
#include "fulldo/limits.hpp"
#include "fulldo/make_network.hpp"
#include "tests/catch.hpp"
#include "tests/formats/checks.hpp"

namespace fulldo::formats_test {
namespace {

Network coin(const Numbers& row, const ValidationOptions& options = {}) {
  Variable variable{.name = "Coin", .parameters = row};
  for (std::size_t i = 0; i < row.size(); ++i) variable.states.push_back(std::to_string(i));
  return {"", {variable}, options};
}

TEST_CASE("rows are rescaled silently, with a note, or only on request") {
  Names notes;
  ValidationOptions options{.note = [&](const std::string& note) { notes.push_back(note); }};
  const auto first = [&](const Numbers& row) {
    return coin(row, options).variables()[0].parameters[0];
  };
  CHECK(first({0.49999, 0.49999}) == 0.5);
  CHECK(notes.empty());
  CHECK(first({0.33, 0.33, 0.33}) == Catch::Approx(1.0 / 3).epsilon(1e-15));
  CHECK(notes == Names{"the row of 'Coin' sums to 0.99 and was rescaled"});
  check_error([&] { first({0.5, 0.489}); }, Errc::kInvalidNetwork, "sums to 0.989");

  options.normalize = true;
  CHECK(first({1, 3}) == 0.25);
  CHECK(!std::signbit(first({-0.0, 1})));
  check_error([&] { first({0, 0}); }, Errc::kInvalidNetwork, "sums to 0;");
  check_error([&] { first({1e308, 1e308}); }, Errc::kInvalidNetwork, "overflows");
  check_error([&] { first({std::numeric_limits<double>::infinity(), 1}); }, Errc::kInvalidNetwork,
              "holds inf");
}

TEST_CASE("validating a rescaled row again changes no bit") {
  const unsigned seed = GENERATE(range(0U, 300U));
  std::mt19937 random(seed);
  Numbers row(1 + seed * seed / 30);
  for (double& entry : row) entry = std::exp(std::uniform_real_distribution(-9.0, 9.0)(random));
  const Network once = coin(row, {.normalize = true});
  check_same(coin(once.variables()[0].parameters), once);
}

TEST_CASE("a diagram, a formula and a caption built in code are validated") {
  const Network good = garden();
  std::vector<Variable> variables(good.variables().begin(), good.variables().end());
  const auto refused = [&](const Description& description, const std::string& message) {
    check_error([&] { Network("", variables, {}, description); }, Errc::kInvalidNetwork, message);
  };
  const VariableId sun = good.id("Sun");
  refused({.caption = "\xFF"}, "must be UTF-8");
  refused({.diagram = {.decisions = {{sun}, {sun}}}}, "'Sun' must be listed once");
  refused({.diagram = {.decisions = {{sun, 1}}}}, "no more links than parents");
  refused({.diagram = {.utilities = {{"Gain", {sun, sun}, {1, 2, 3, 4}}}}}, "'Sun' twice");
  refused({.diagram = {.utilities = {{"Soil", {}, {1}}}}}, "'Soil' has the name of another node");

  Formula deep = Formula::is(0);
  for (std::size_t depth = 0; depth <= kMaxNesting; ++depth) {
    Formula outer{Connective::kNot};
    outer.operands.push_back(std::move(deep));
    deep = std::move(outer);
  }
  variables.push_back(
      {.name = "Deep", .states = {"no", "yes"}, .parents = {sun}, .mechanism = Mechanism::kLogic});
  variables.back().formula = std::move(deep);
  check_error([&] { Network("", std::move(variables)); }, Errc::kTooLarge,
              "nests deeper than 1000");
}

TEST_CASE("a network built in code is validated too") {
  const auto refused = [](const std::function<void(std::vector<Variable>&)>& edit,
                          const std::string& message) {
    const Network good = garden();
    std::vector<Variable> variables(good.variables().begin(), good.variables().end());
    edit(variables);
    check_error([&] { Network("", variables); }, Errc::kInvalidNetwork, message);
  };
  using List = std::vector<Variable>;
  refused([](List& v) { v[1].name = v[0].name; }, "two variables are named 'Sun'");
  refused([](List& v) { v[1].name.clear(); }, "a variable has an empty name");
  refused([](List& v) { v[1].states[0].clear(); }, "a state of 'Soil' has an empty name");
  refused([](List& v) { v[2].parents[1] = VariableId{0}; }, "'Crop' has the parent 'Sun' twice");
  refused([](List& v) { v[2].parents[1] = VariableId{3}; }, "'Crop' has variable 3 as a parent");
  refused([](List& v) { v[2].parameters.push_back(0); }, "has 13 entries, but it needs 12");
  refused(
      [](List& v) {
        v[2].mechanism = Mechanism::kNoisyMax;
        v[2].parameters[11] = 0;
      },
      "the leak of 'Crop' sums to 0.6");
  refused(
      [](List& v) {
        v[0].parents = {VariableId{2}};
        v[2].parents = {VariableId{1}};
        v[1].parents = {VariableId{0}};
      },
      "cycle, 'Sun' -> 'Soil' -> 'Crop' -> 'Sun'");
}

TEST_CASE("names are found, and the nearest is suggested") {
  const Network network = garden();
  CHECK(network.state(network.id("Soil"), "clay") == 2);
  CHECK(network.state_offset(network.id("Crop")) == 5);
  CHECK(network.parameter_count() == 17);
  check_error([&] { (void)network.id("CORP"); }, Errc::kUnknownName, "did you mean 'Crop'?");
  check_error([&] { (void)network.state(VariableId{0}, "off"); }, Errc::kUnknownName,
              "'Sun' has no state 'off'; choose from 'dim', 'bright'");
}

TEST_CASE("only well-formed UTF-8 counts as UTF-8") {
  CHECK(is_utf8("aé€𝛉"));
  for (const char* bytes :
       {"\x80", "\xC0\xAF", "\xE0\x80\xAF", "\xED\xA0\x80", "\xF4\x90\x80\x80", "\xE2\x82"}) {
    CHECK(!is_utf8(bytes));
  }
}

TEST_CASE("a long chain listed backwards, and a hub, are put in order") {
  constexpr std::uint32_t kSize = 100'000;
  const bool is_hub = GENERATE(false, true);
  std::vector<Variable> variables(kSize);
  for (std::uint32_t v = 0; v < kSize; ++v) {
    variables[v] = {std::to_string(v), {"only"}, {VariableId{is_hub ? kSize - 1 : v + 1}}, {1}};
  }
  variables.back().parents.clear();
  const Network network("", variables);
  CHECK(network.topological_order().size() == kSize);
  CHECK(index(network.topological_order().front()) == kSize - 1);
  CHECK(index(network.topological_order().back()) == (is_hub ? kSize - 2 : 0));
}

Variable with_edges(const Numbers& edges) {
  Variable variable{.name = "V", .details = {.edges = edges}};
  for (std::size_t i = 1; i < edges.size(); ++i) variable.states.push_back(std::string(i, 's'));
  variable.parameters.assign(variable.states.size(), 1);
  return variable;
}

TEST_CASE("an interval holds its lower end, and the highest holds both") {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  const auto states_of = [](const Numbers& edges, const Numbers& numbers) {
    std::vector<State> states;
    for (const double x : numbers)
      states.push_back(state_holding(with_edges(edges), x).value_or(-1));
    return states;
  };
  const Numbers numbers = {-1, 0, 9.9, 10, 50, 50.1, std::nan("")};
  CHECK(states_of({0, 10, 50}, numbers) == std::vector{-1, 0, 0, 1, 1, -1, -1});
  CHECK(states_of({50, 10, 0}, numbers) == std::vector{-1, 1, 1, 0, 0, -1, -1});
  CHECK(states_of({-kInfinity, 10, kInfinity}, numbers) == std::vector{0, 0, 0, 1, 1, 1, -1});
  CHECK(states_of({0, 0, 10, 10, 50, 50}, numbers) == std::vector{-1, 0, 1, 2, 4, -1, -1});
}

TEST_CASE("a state is found by its name, then by its caption, then by a number") {
  const Details details{.state_captions = {"one", "low", "", "twin", "twin"},
                        .levels = {4, 1, 2.5, 7, 7}};
  const Network network("", {{"V", {"1", "b", "low", "d", "e"}, {}, {1, 0, 0, 0, 0}, {}, details},
                             {"Depth", {"a", "b"}, {}, {1, 0}, {}, {.edges = {0, 10, 50}}}});
  const auto state = [&](const char* text) { return find_state(network[VariableId{0}], text); };
  CHECK(state("1") == 0);
  CHECK(state("low") == 2);
  CHECK(state("one") == 0);
  CHECK(state("+25e-1") == 2);
  for (const char* text : {"", "twin", "7", "3", "4x"}) CHECK(!state(text));
  CHECK(network.state(VariableId{1}, "7.5") == 0);
  check_error([&] { (void)network.state(VariableId{1}, "75"); }, Errc::kUnknownName,
              "'Depth' has no state '75', and its intervals hold only numbers from 0 to 50");
}

TEST_CASE("a caption names its variable, unless it is a name or is shared") {
  const auto captioned = [](const char* name, const char* caption) {
    return Variable{name, {"s"}, {}, {1}, {}, {.caption = caption}};
  };
  const Network network("", {captioned("A", "B"), captioned("B", "Pump fails"),
                             captioned("C", "Valve"), captioned("D", "Valve"), captioned("E", "")});
  CHECK(network.id("B") == VariableId{1});
  CHECK(network.id("Pump fails") == VariableId{1});
  CHECK(!network.find(""));
  check_error([&] { (void)network.id("Valve"); }, Errc::kUnknownName,
              "'Valve' is the caption of both 'C' and 'D'");
  check_error([&] { (void)network.id("Pump fail"); }, Errc::kUnknownName,
              "did you mean 'Pump fails'?");
}

TEST_CASE("details that do not fit their variable are refused") {
  const auto refused = [](const Details& details, const std::string& message) {
    check_error([&] { Network("", {{"V", {"a", "b"}, {}, {1, 0}, {}, details}}); },
                Errc::kInvalidNetwork, message);
  };
  refused({.edges = {0, 1}}, "the interval edges of 'V' must number 3, not 2");
  refused({.edges = {0, 2, 1}}, "all rise or all fall");
  refused({.levels = {0, std::nan("")}}, "the levels of 'V' must be finite");
  refused({.edges = {0, 1, 2}, .levels = {0, 1}}, "not both");
  refused({.row_counts = {1, 2}}, "the row counts of 'V' must number 1, not 2");
  refused({.row_counts = {-1}}, "not negative");
  refused({.prior_strength = -1}, "not negative");
  refused({.forced_states = {1, 2}}, "the forced states of 'V'");
  refused({.comment = "\xE9"}, "must be UTF-8");
}

TEST_CASE("a new table keeps every detail but the counts behind the old one") {
  const Details details{.caption = "c", .levels = {1, 2}, .row_counts = {9}, .was_hidden = true};
  const Network network = make_network(
      "n", {{"A", {"a", "b"}, {}, {1, 0}, {}, details}, {"B", {"a", "b"}, {}, {1, 0}, {}, details}},
      {}, {"Title", "Remark"});
  const Network changed = with_table(network, "A", {0, 1});
  CHECK(changed.description() == Description{"Title", "Remark"});
  CHECK(changed[VariableId{0}].details ==
        Details{.caption = "c", .levels = {1, 2}, .was_hidden = true});
  CHECK(changed[VariableId{1}].details == details);
}

}  // namespace
}  // namespace fulldo::formats_test
