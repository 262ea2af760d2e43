#include <cmath>
#include <fstream>
#include <sstream>
#include <string>

#include "fulldo/make_network.hpp"
#include "fulldo/network_file.hpp"
#include "fulldo/strategy.hpp"
#include "tests/catch.hpp"
#include "tests/compiler/random_diagram.hpp"
#include "tests/inference/refusal.hpp"

namespace fulldo::testing {
namespace {

std::string seed_text(const std::string& name) {
  std::ostringstream text;
  text << std::ifstream(FULLDO_SEEDS_DIR "/" + name).rdbuf();
  return text.str();
}

Network with_change(const std::string& name, const std::string& from, const std::string& to) {
  std::string text = seed_text(name);
  return parse_network(text.replace(text.find(from), from.size(), to));
}

TEST_CASE("each format's decisions and utilities are read with their own meaning") {
  // Joy counts twice, Fare four times, and Base once.
  const Network genie = parse_network(seed_text("diagram.xdsl"));
  REQUIRE(genie.diagram().recall == Recall::kAll);
  REQUIRE(best_strategy(genie).value == 8 + 0.25 * 8 + 0.75 * (80 - 8));

  const Network hugin = parse_network(seed_text("diagram.net"));
  REQUIRE(hugin.diagram().recall == Recall::kLinks);
  REQUIRE(hugin.diagram().utilities.at(0).caption == "How it went");
  REQUIRE(best_strategy(hugin).value == 0.25 * 4 + 0.75 * 40);

  const Network netica = parse_network(seed_text("diagram.dne"));
  REQUIRE(netica.diagram().recall == Recall::kAll);
  REQUIRE(best_strategy(netica).value == 0.25 * 4 + 0.75 * 38);
}

TEST_CASE("a diagram that cannot be read is refused with its line") {
  const auto refuses = [](const std::string& name, const std::string& from, const std::string& to,
                          const std::string& words) {
    REQUIRE(refusal([&] { return with_change(name, from, to); }, words) == Errc::kInvalidNetwork);
  };
  refuses("diagram.xdsl", "0.5 2", "0.5", ":8: 'Trip' has 1 weights for 2 parents");
  refuses("diagram.xdsl", "Joy Fare", "Joy Go", ":8: the weights of 'Trip' depend on 'Go'");
  refuses("diagram.xdsl", "Joy Fare", "Joy All",
          ":8: the sum 'Trip' comes before its parent 'All'");
  refuses("diagram.xdsl", "-20 4 40 4", "-20 4 40",
          ":6: the utility 'Joy' has 3 values and needs 4");
  refuses("diagram.xdsl", "40 4", "1e308 4", ":6: the utility 'Joy' has the value 1e+308");
  refuses("diagram.net", "Go | Rain", "Go | Joy", ":3: 'Go' has the utility 'Joy' as a parent");
  refuses("diagram.dne", "#1, #0", "#2, #0", ":8: '#2' is no value for the utility 'Fare'");
  refuses("diagram.dne", "functable = (#1, #0)", "probs = (1, 1)", ":8: 'Fare' is a utility with");
}

TEST_CASE("NET may say 'decision node', and a utility without a table is 0") {
  REQUIRE(best_strategy(with_change("diagram.net", "decision Go", "decision node Go")).value == 31);
  std::string notes;
  const Network diagram = parse_network(seed_text("diagram.net") + "utility Fee { }", {}, "f",
                                        {.note = [&](const std::string& note) { notes += note; }});
  REQUIRE(notes == "f:8: the utility 'Fee' has no table, so it is taken to be 0");
  REQUIRE(best_strategy(diagram).value == 31);
}

TEST_CASE("a memory that would take too many links is written only as XDSL") {
  // The last decision has to remember each of the clues that the others saw.
  std::vector<NamedVariable> variables = {{"Truth", {"a", "b"}, {}, {0.5, 0.5}}};
  std::vector<std::string> decisions;
  for (int i = 0; i < 24; ++i) {
    const std::string clue = "Clue" + std::to_string(i);
    variables.push_back({clue, {"a", "b"}, {"Truth"}, {0.75, 0.25, 0.25, 0.75}});
    variables.push_back({decisions.emplace_back("Guess" + std::to_string(i)), {"a", "b"}, {clue}});
  }
  const Network diagram =
      make_diagram("d", variables, decisions, {{"Prize", {"Truth", "Guess23"}, {1, 0, 0, 1}}});
  REQUIRE(refusal([&] { return print_network(diagram, NetworkFormat::kNet); }, "write XDSL") ==
          Errc::kTooLarge);
  REQUIRE(parse_network(print_network(diagram, NetworkFormat::kXdsl)).size() == diagram.size());
}

TEST_CASE("a format without decisions refuses a diagram by name") {
  const NetworkFormat format = GENERATE(NetworkFormat::kBif, NetworkFormat::kUai);
  refusal([&] { return print_network(parse_network(seed_text("diagram.net")), format); },
          "cannot hold the decision 'Go'");
}

TEST_CASE("a diagram keeps its value in every format that can hold it") {
  int differ = 0;
  for (int seed = 0; seed < 200; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const Network drawn = seed % 3 == 0 ? staged_diagram(random, 3)
                                        : random_diagram(random, {.max_states = 3, .tiny = false});
    differ +=
        best_strategy(drawn, {.recall = Recall::kLinks}).value < best_strategy(drawn).value - 1e-6
            ? 1
            : 0;
    const Strategy strategy =
        best_strategy(drawn, {.recall = random.chance(0.5) ? Recall::kAll : Recall::kLinks});
    const Network solved = following(drawn, strategy);
    for (const NetworkFormat format :
         {NetworkFormat::kXdsl, NetworkFormat::kNet, NetworkFormat::kXmlBif}) {
      const std::string text = print_network(solved, format, {.note = [](const std::string&) {}});
      CAPTURE(text);
      const Network read = parse_network(text, format);
      REQUIRE(read.diagram().decisions.size() == drawn.diagram().decisions.size());
      REQUIRE(std::abs(best_strategy(read).value - strategy.value) <=
              1e-11 * (100 + std::abs(strategy.value)));
    }
  }
  REQUIRE(differ > 20);
}

}  // namespace
}  // namespace fulldo::testing
