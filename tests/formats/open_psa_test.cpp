#include <cmath>
#include <numbers>

#include "fulldo/gate.hpp"
#include "tests/catch.hpp"
#include "tests/formats/checks.hpp"

namespace fulldo::formats_test {
namespace {

std::string element(const std::string& tag, const std::string& inner,
                    const std::string& more = "") {
  return "<" + tag + " " + more + ">" + inner + "</" + tag + ">";
}

std::string named(const std::string& tag, const std::string& name, const std::string& inner = "") {
  return element(tag, inner, "name='" + name + "'");
}

std::string floats(const Numbers& numbers) {
  std::string text;
  for (const double x : numbers) text += "<float value='" + std::to_string(x) + "'/>";
  return text;
}

Network model_of(const std::string& definitions, const ReadOptions& options = {}) {
  return parse_network(element("opsa-mef", definitions), std::nullopt, "f", options);
}

/// By enumeration.
double chance_of_failure(const Network& network, const std::string& name) {
  std::vector<std::size_t> world(network.size());
  const auto sum_from = [&](const auto& self, std::size_t depth) -> double {
    if (depth == network.size()) return world[index(network.id(name))] == 1 ? 1 : 0;
    const VariableId id = network.topological_order()[depth];
    std::size_t row = 0;
    for (const VariableId parent : network[id].parents) {
      row = row * network[parent].states.size() + world[index(parent)];
    }
    const std::size_t width = network[id].states.size();
    double sum = 0;
    for (std::size_t state = 0; state < width; ++state) {
      world[index(id)] = state;
      const double chance = full_table(network, id)[row * width + state];
      if (chance > 0) sum += chance * self(self, depth + 1);
    }
    return sum;
  };
  return sum_from(sum_from, 0);
}

/// Of an expression from -8 to 8, which it fits into a probability.
double value_of(const std::string& expression) {
  const std::string shifted =
      element("add", floats({0.5}) + element("div", expression + floats({16})));
  return 16 *
         (model_of(named("define-basic-event", "e", shifted)).variables()[0].parameters[1] - 0.5);
}

TEST_CASE("every operation of Open-PSA has its value") {
  constexpr double kPi = std::numbers::pi;
  constexpr double kE = std::numbers::e;
  const std::vector<std::tuple<std::string, Numbers, double>> operations = {
      {"neg", {2}, -2},
      {"not", {2}, 0},
      {"abs", {-2}, 2},
      {"acos", {0.5}, kPi / 3},
      {"asin", {0.5}, kPi / 6},
      {"atan", {1}, kPi / 4},
      {"cos", {1}, 0.540302305868},
      {"sin", {1}, 0.841470984808},
      {"tan", {1}, 1.557407724655},
      {"exp", {1}, kE},
      {"cosh", {1}, (kE + 1 / kE) / 2},
      {"sinh", {1}, (kE - 1 / kE) / 2},
      {"tanh", {1}, (kE * kE - 1) / (kE * kE + 1)},
      {"log", {2}, std::numbers::ln2},
      {"log10", {100}, 2},
      {"sqrt", {9}, 3},
      {"ceil", {1.5}, 2},
      {"floor", {-1.5}, -2},
      {"add", {1, 2, 4}, 7},
      {"sub", {1, 2, 4}, -5},
      {"min", {2, 1, 3}, 1},
      {"max", {2, 3, 1}, 3},
      {"and", {2, 0}, 0},
      {"or", {2, 0}, 1},
      {"mod", {7, 4}, 3},
      {"df", {1, 2}, 1},
      {"gt", {1, 1}, 0},
      {"geq", {1, 1}, 1},
      {"lt", {1, 1}, 0},
      {"leq", {1, 1}, 1},
      {"leq", {2, 1}, 0},
      {"gt", {2, 1}, 1},
      {"uniform-deviate", {1, 2}, 1.5},
      {"lognormal-deviate", {-1, 2}, kE}};
  for (const auto& [tag, arguments, expected] : operations) {
    CAPTURE(tag, arguments);
    CHECK(std::abs(value_of(element(tag, floats(arguments))) - expected) < 1e-11);
  }
  CHECK(value_of(element("switch", element("case", floats({0, 1})) + floats({2}))) == 2);
}

std::string collect(double probability) {
  return element("collect-expression", floats({probability}));
}

/// A quarter of the starts go on. Half of those follow the link, and then need the pump to fail.
const std::string kLinkedTrees =
    "<define-initiating-event name='Leak' event-tree='First'/>" +
    named("define-basic-event", "Pump", floats({0.1})) +
    named("define-event-tree", "First",
          named("define-sequence", "On", "<event-tree name='Second'/>") +
              named("define-sequence", "Safe") +
              element("initial-state",
                      element("if", "<bool value='false'/>" + collect(0.75) + collect(0.25)) +
                          element("fork",
                                  element("path", collect(0.5) + named("sequence", "On"),
                                          "state='on'") +
                                      element("path", collect(0.375) + named("sequence", "Safe"),
                                              "state='off'"),
                                  "functional-event='Crew'"))) +
    named("define-event-tree", "Second",
          named("define-sequence", "Melt") +
              element("initial-state", element("collect-formula", named("event", "Pump")) +
                                           named("sequence", "Melt")));

TEST_CASE("a sequence has the probability of its paths, through links and conditions") {
  const Network network = model_of(kLinkedTrees);
  CHECK(network[network.id("First.Crew")].states == Names{"on", "off", "(other)"});
  CHECK(chance_of_failure(network, "Safe") == 0.25 * 0.375);
  CHECK(std::abs(chance_of_failure(network, "Melt") - 0.25 * 0.5 * 0.1) < 1e-15);
}

std::string group_of(int size, const std::string& model, const std::string& factors) {
  std::string members;
  for (int i = 0; i < size; ++i) members += named("basic-event", "m" + std::to_string(i));
  return element("define-CCF-group",
                 element("members", members) + element("distribution", floats({0.25})) + factors,
                 "name='G' model='" + model + "'");
}

const std::string kHalf = element("factor", floats({0.5}));

TEST_CASE("a private group has members of its own, whatever is public under their names") {
  const Network network = model_of(
      named("define-basic-event", "m0", floats({0.75})) +
      element("define-fault-tree", group_of(2, "beta-factor", kHalf), "name='T' role='private'"));
  CHECK(chance_of_failure(network, "m0") == 0.75);
  CHECK(chance_of_failure(network, "T.m0") == 1 - 0.875 * 0.875);
}

TEST_CASE("faults in Open-PSA are named") {
  const auto event = [](const std::string& inner) {
    return named("define-basic-event", "m0", inner);
  };
  const auto gate = [](const std::string& inner) { return named("define-gate", "m0", inner); };
  const std::string truth = "<constant value='true'/>";
  const std::vector<std::pair<std::string, std::string>> faults = {
      {group_of(2, "MGL", ""), "the group 'G' has no <factor>"},
      {group_of(2, "MGL", floats({1})), "expected <members>, <distribution> or <factors>"},
      {group_of(2, "MGL", kHalf + kHalf), "has a factor of level 3; give each level from 2 to 2"},
      {group_of(3, "beta-factor", kHalf + kHalf), "has several factors"},
      {group_of(2, "phi-factor", kHalf), "sum to 0.5"},
      {group_of(2, "gamma", kHalf), "has the model 'gamma'"},
      {group_of(2, "MGL", kHalf) + event(floats({0.5})), "0.5 here and 0.25 in the group 'G'"},
      {group_of(2, "MGL", kHalf) + gate(truth), "'m0' is not a basic event"},
      {group_of(2, "MGL", kHalf) + group_of(2, "MGL", kHalf), "'m0' is already in a group"},
      {gate(element("atleast", truth, "min='1.5'")), "is 1.5; write a whole number"},
      {gate("<constant value='on'/>"), "is 'on'; write true or false"},
      {gate(element("cardinality", element("or", truth), "min='0' max='1'")), "a nested formula"},
      {element("define-gate", truth, "name='g' role='secret'"), "write public or private"},
      {named("define-house-event", "h", floats({1})), "expected <constant>"},
      {event(element("periodic-test", floats({1, 1, 1, 1, 1, 1}))), "give it 4, 5 or 11"},
      {event("<mission-time unit='years'/>"), "the mission time is in hours, not 'years'"},
      {event(element("lognormal-deviate", floats({0.1, 3}))), "a mean and an error factor"},
      {replaced(kLinkedTrees, "tree='First'", "tree='Third'"), "'Third' is not defined"},
      {replaced(kLinkedTrees, "tree='First'/>", "tree='First'><pi/></define-initiating-event>"),
       "expected nothing"},
      {replaced(kLinkedTrees, "0.375", "0.625"), "on 'Crew' have probabilities that sum to 1.125"},
      {replaced(kLinkedTrees, "collect-formula", "gather"), "expected an instruction"},
      {replaced(kLinkedTrees, "define-sequence", "define-end"), "expected a functional event"}};
  for (const auto& fault : faults) {
    CAPTURE(fault.first);
    check_error([&] { model_of(fault.first); }, Errc::kInvalidNetwork, fault.second);
  }
  check_error([] { model_of(kLinkedTrees, {.mission_time = -1}); }, Errc::kInvalidArgument,
              "a number of hours from 0");
}

TEST_CASE("a few lines of Open-PSA that stand for too much are refused") {
  check_error([] { model_of(group_of(200, "MGL", kHalf)); }, Errc::kTooLarge,
              "more than 10000 sets");

  std::string parameters = named("define-basic-event", "e", named("parameter", "0"));
  for (int i = 0; i < 2000; ++i) {
    parameters +=
        named("define-parameter", std::to_string(i), named("parameter", std::to_string(i + 1)));
  }
  check_error([&] { model_of(parameters); }, Errc::kTooLarge, "nest deeper than 1000");

  // Each branch doubles the paths, and all of them collect a long formula.
  constexpr int kBranches = 40;
  const std::string wide =
      element("and", replaced(std::string(1000, '?'), "?", "<constant value='1'/>"));
  std::string tree =
      named("define-sequence", "s") +
      named("define-branch", std::to_string(kBranches), named("sequence", "s")) +
      element("initial-state", element("collect-formula", wide) + named("branch", "0"));
  for (int i = 0; i < kBranches; ++i) {
    const std::string path = element("path", named("branch", std::to_string(i + 1)));
    tree += named("define-branch", std::to_string(i), element("fork", path + path));
  }
  check_error([&] { model_of(named("define-event-tree", "T", tree)); }, Errc::kTooLarge,
              "more than 2000000 steps");
}

}  // namespace
}  // namespace fulldo::formats_test
