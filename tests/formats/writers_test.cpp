#include <algorithm>
#include <cmath>
#include <random>

#include "tests/catch.hpp"
#include "tests/formats/checks.hpp"

namespace fulldo::formats_test {
namespace {

using enum NetworkFormat;

/// Has one-state variables, zeros, and numbers from 1 down into the subnormals.
Network random_network(unsigned seed, Names names) {
  std::mt19937 random(seed);
  std::vector<Variable> variables(1 + random() % 7);
  for (std::uint32_t v = 0; v < variables.size(); ++v) {
    Variable& variable = variables[v];
    std::ranges::shuffle(names, random);
    variable.states.assign(names.begin(), names.begin() + 1 + static_cast<int>(random() % 4));
    std::size_t rows = 1;
    for (std::uint32_t parent = 0; parent < v; ++parent) {
      if (random() % 2 == 0) continue;
      variable.parents.push_back(VariableId{parent});
      rows *= variables[parent].states.size();
    }
    std::ranges::shuffle(variable.parents, random);
    for (std::size_t i = 0; i < rows * variable.states.size(); ++i) {
      const bool is_tiny = i % variable.states.size() > 0 && random() % 3 == 0;
      const double exponent = std::uniform_real_distribution(is_tiny ? -900.0 : -2.0, 0.0)(random);
      variable.parameters.push_back(std::exp(exponent));
    }
  }
  for (std::size_t v = 0; v < variables.size(); ++v) variables[v].name = names[v];
  return {names.back(), variables, {.normalize = true}};
}

TEST_CASE("random networks round-trip to the bit") {
  const NetworkFormat format = GENERATE(kBif, kXmlBif, kXdsl, kNet);
  const unsigned seed = GENERATE(range(0U, 100U));
  CAPTURE(format, seed);
  const Network network =
      random_network(seed, {"a", "B", "b", "c_1", "e5", "long_name", "Zürich", "x"});
  check_same(parse_network(print_network(network, format), format), network);
}

TEST_CASE("an awkward name is kept, or else renamed with a report or refused") {
  const NetworkFormat format = GENERATE(kBif, kXmlBif, kXdsl, kNet, kUai);
  const unsigned seed = GENERATE(range(0U, 200U));
  CAPTURE(format, seed);
  const Network network = random_network(
      seed, {"a b",   "a_b",      "a,b",  "a_b_2", " a",    "a ",      "<5",    "lt5",  ">=7.5",
             "0",     "-1",       "-",    "1e5",   "*",     "\"q\"",   "\\",    "a\nb", "\t",
             "//",    "/*",       "%",    "#",     "&amp;", "]]>",     "(0,1]", "{;}",  "|",
             "table", "property", "node", "data",  "é",     "a\u00A0b"});
  std::string notes;
  const WriteOptions options{.note = [&](const std::string& note) { notes += note; }};
  const Network reread = parse_network(print_network(network, format, options), format);
  check_same_numbers(reread, network);
  if (notes.empty()) {
    check_same(reread, network);
    return;
  }
  check_error([&] { (void)print_network(network, format); }, Errc::kInvalidArgument, "other names");
  if (format == kUai) return;
  const auto is_accounted_for = [&](const std::string& before, const std::string& after) {
    return before == after || notes.find(" as '" + after + "'") != std::string::npos;
  };
  for (const VariableId id : network.topological_order()) {
    CHECK(is_accounted_for(network[id].name, reread[id].name));
    CHECK(std::ranges::equal(network[id].states, reread[id].states, is_accounted_for));
  }
}

TEST_CASE("renaming spells out signs, and avoids the names in use") {
  const Network network("n", {{"Age", {"<5", ">5", "lt5", "12", "0_3"}, {}, {1, 0, 0, 0, 0}}});
  Names notes;
  (void)print_network(network, kBif,
                      {.note = [&](const std::string& note) { notes.push_back(note); }});
  CHECK(notes == Names{"this format needs other names for states of 'Age': '<5' as 'lt5_2', '>5' "
                       "as 'gt5' (XMLBIF would keep them)"});
}

TEST_CASE("one note names the gates that become tables") {
  std::vector<Variable> variables = {{"0", {"0", "1"}, {}, {0.5, 0.5}}};
  for (std::uint32_t v = 1; v <= 12; ++v) {
    variables.push_back({.name = std::to_string(v),
                         .states = {"0", "1"},
                         .parents = {VariableId{v - 1}},
                         .mechanism = Mechanism::kLogic,
                         .formula = Formula::is(0)});
  }
  Names notes;
  const WriteOptions options{.note = [&](const std::string& note) { notes.push_back(note); }};
  const Network copy = parse_network(print_network({"chain", variables}, kUai, options));
  CHECK(copy[VariableId{12}].parameters == Numbers{1, 0, 0, 1});
  CHECK(notes == Names{"this format needs a full table in place of the gates '1', '2', '3', '4', "
                       "'5', '6', '7', '8', '9', '10' and 2 more"});
}

TEST_CASE("XDSL lists parents first, and says so") {
  const Network network("n", {{"Child", {"c"}, {VariableId{1}}, {1}}, {"Parent", {"p"}, {}, {1}}});
  std::string notes;
  const std::string text =
      print_network(network, kXdsl, {.note = [&](const std::string& note) { notes += note; }});
  CHECK(parse_network(text, kXdsl)[VariableId{0}].name == "Parent");
  CHECK_THAT(notes, Catch::Matchers::ContainsSubstring("order of the variables changes"));
}

TEST_CASE("NET data is nested by parent, as Hugin requires") {
  CHECK_THAT(replaced(print_network(garden(), kNet), "\n    ", ""),
             Catch::Matchers::ContainsSubstring(
                 "(((0.1 0.9)(0.2 0.8)(0.3 0.7))((0.4 0.6)(0.55 0.45)(0.6 0.4)));"));
}

}  // namespace
}  // namespace fulldo::formats_test
