#include <limits>

#include "tests/catch.hpp"
#include "tests/formats/checks.hpp"

namespace fulldo::formats_test {
namespace {

using enum NetworkFormat;

constexpr double kEndless = std::numeric_limits<double>::infinity();

/// A network, and the notes that reading it brought.
struct Parsed {
  explicit Parsed(const std::string& text, ReadOptions options = {})
      : network([&] {
          options.note = [&](const std::string& note) { notes.push_back(note); };
          return parse_network(text, {}, "f", options);
        }()) {}

  [[nodiscard]] const Variable& operator[](const char* name) const {
    return network[network.id(name)];
  }

  Names notes;
  Network network;
};

/// Has every detail, in forms that a format has fields for and in forms that none has.
Network detailed_garden() {
  const std::string awkward = "50% of \"it\"; a = {b|c} \\n // <é> &amp;\n\tvariable probability";
  const Network plain = garden();
  std::vector<Variable> variables(plain.variables().begin(), plain.variables().end());
  variables[0].details = {.caption = "The \"sun\"; 100%",
                          .comment = awkward,
                          .position = Box{440, 320, 80, 40},
                          .state_captions = {"", "Very | bright"},
                          .edges = {0, 0.1, 1e20},
                          .row_counts = {12.5},
                          .prior_strength = 0.3,
                          .forced_states = {0, 1}};
  variables[1].details = {
      .position = Box{-10, 50, 20, 20}, .edges = {kEndless, 1, 1, -kEndless}, .was_hidden = true};
  variables[2].details = {.position = Box{7, 9, 2, 4},
                          .levels = {GENERATE(4.0, -4.0), 2},
                          .row_counts = {1, 2, 3, 0, 5, 6}};
  return {plain.name(), variables, {}, {"A garden", awkward}};
}

TEST_CASE("every detail comes back from every format that has room") {
  const NetworkFormat format = GENERATE(kBif, kXmlBif, kXdsl, kNet);
  const Network network = detailed_garden();
  const std::string text = print_network(network, format);
  CAPTURE(text);
  const Parsed read(text);
  CHECK(read.notes.empty());
  check_same(read.network, network);
  CHECK(read.network.description() == network.description());
  for (const VariableId id : network.topological_order()) {
    CAPTURE(network[id].name);
    CHECK(read.network[id].details == network[id].details);
  }
}

TEST_CASE("details go into the fields that the format's own tool reads") {
  const auto check_holds = [](NetworkFormat format, const Names& parts) {
    const std::string text = print_network(detailed_garden(), format);
    for (const std::string& part : parts)
      CHECK_THAT(text, Catch::Matchers::ContainsSubstring(part));
  };
  check_holds(kNet, {R"(label = "The \"sun\"; 100%";)", "position = (440 -320);",
                     "subtype = interval;\n  state_values = (0 0.1 1e+20);", "experience = 12.5;",
                     "experience = ((1 2 3) (0 5 6));", R"(HR_State_1 = "Very | bright";)"});
  check_holds(kXdsl, {"<position>400 300 480 340</position>", "<intervals>0 0.1 1e+20</intervals>",
                      "<name>The \"sun\"; 100%</name>", "<comment>50% of"});
  check_holds(kBif, {"property position = (440, 320);"});
  check_holds(kXmlBif, {"<PROPERTY>position = (440, 320)</PROPERTY>"});
}

TEST_CASE("what a format cannot keep is reported") {
  std::string notes;
  const WriteOptions options{.note = [&](const std::string& note) { notes += note; }};
  (void)print_network(detailed_garden(), kUai, options);
  CHECK_THAT(notes, Catch::Matchers::ContainsSubstring("UAI holds only tables, so captions"));
  const Network gate("n",
                     {{"G", {"a", "b"}, {}, {1, 0}, Mechanism::kNoisyMax, {.row_counts = {3}}}});
  (void)print_network(gate, kBif, options);
  CHECK_THAT(notes, Catch::Matchers::ContainsSubstring("counts of cases behind a gate's rows"));
}

TEST_CASE("a name that must change stays as the caption") {
  const Network network("n", {{"Pump fails", {"a"}, {}, {1}}});
  const Parsed read(print_network(network, GENERATE(kXdsl, kNet), {.note = [](const auto&) {}}));
  CHECK(read["Pump fails"].name == "Pump_fails");
}

TEST_CASE("Netica's details are read, and an untitled state keeps its place") {
  const Parsed read(contents(fixture("details.dne")));
  CHECK(read.notes.empty());
  CHECK(read.network.description() == Description{"A well", "Made up;\nwith a \"quote\"."});
  CHECK(read["Depth"].states == Names{"0 to 10", "Middle", "50 to INFINITY"});
  CHECK(read["Depth"].details == Details{.caption = "Depth of the water",
                                         .comment = "In metres.",
                                         .position = Box{120, 60},
                                         .edges = {0, 10, 50, kEndless},
                                         .row_counts = {40}});
  CHECK(read["Yield"].details == Details{.state_captions = {"Too little", ""},
                                         .levels = {4, 2},
                                         .row_counts = {10, 20, 10}});
  CHECK(read["Yield"].parameters == Numbers{0, 1, 0.5, 0.5, 1, 0});
}

TEST_CASE("a Netica state without a name or a title of its own is named by its position") {
  const auto states = [](const std::string& fields) {
    return Parsed("bnet n { node A { " + fields + " probs = #2; }; };")["A"].states;
  };
  CHECK(states(R"(statetitles = ("a", , "c");)") == Names{"a", "1", "c"});
  CHECK(states(R"(statetitles = ("a"); numstates = 3;)") == Names{"a", "1", "2"});
  CHECK(states(R"(statetitles = ("a", "a", "c");)") == Names{"0", "1", "c"});
  CHECK(states(R"(states = (, b, ); statetitles = ("a", "x"); numstates = 3;)") ==
        Names{"a", "b", "2"});
}

TEST_CASE("faults in Netica's links, levels and rows are named") {
  const std::string text = contents(fixture("details.dne"));
  const auto refused = [&](const char* from, const char* to, const std::string& message) {
    check_error([&] { Parsed(replaced(text, from, to)); }, Errc::kInvalidNetwork, message);
  };
  refused("#1, (0.5", "0.5, #1, (0.5", "f:24: this stands for a whole row of 'Yield'");
  refused("#0", "#2", "f:24: '#2' is in no state of 'Yield'");
  refused("(Depth);", "(, Depth); inputs = (Rain, );",
          "f:23: the link 'Rain' into 'Yield' is disconnected");
  refused("(Depth);", "(Depth, ); inputs = (, Rain);",
          "f:18: the link 'Rain' into 'Yield' is disconnected");
  refused("NATURE", "DISCONNECTED", "f:23: the link 'Depth' into 'Yield' is disconnected");
  refused("node Depth {\n  kind = NATURE", "param Depth {\n  kind = DISCONNECTED",
          "f:23: the link 'Depth' into 'Yield' is disconnected");
  refused("(4, 2);", "(4, 2, 1); chance = DETERMIN; functable = (4, 2, 4);",
          "f:18: the levels of 'Yield' must number 2, not 3");
}

TEST_CASE("a Netica node without a table is uniform, with a note") {
  const Parsed read(replaced(contents(fixture("garden.dne")), "probs = (0.25, 0.75);", ""));
  CHECK(read["Sun"].parameters == Numbers{0.5, 0.5});
  CHECK(read.notes ==
        Names{"f:7: 'Sun' has no table, so its states are taken to be equally likely"});
}

TEST_CASE("a file without tables is pointed to learning, and gives its graph on request") {
  const std::string text = GENERATE(
      "bnet n { node A { states = (a, b); }; node B { states = (a, b); parents = (A); }; };",
      "net {} node A { states = (a b); } node B { states = (a b); } potential (B | A) {}",
      "variable A { type discrete [2] { a, b }; } variable B { type discrete [2] { a, b }; } "
      "probability (B | A) {}",
      R"(<smile><nodes><cpt id="A"><state id="a"/><state id="b"/></cpt><cpt id="B"><state id="a"/>
         <state id="b"/><parents>A</parents></cpt></nodes></smile>)");
  CAPTURE(text);
  check_error([&] { Parsed{text}; }, Errc::kInvalidNetwork,
              "no tables; fit those to cases with 'learn'");
  const Parsed read(text, {.tables_optional = true});
  CHECK(read.notes.empty());
  CHECK(read["B"].parents == std::vector{VariableId{0}});
  CHECK(read["B"].parameters == Numbers{0.5, 0.5, 0.5, 0.5});
}

TEST_CASE("Hugin's details are read, and its drawing keeps its way up in other formats") {
  const Parsed read(R"(class c { HR_Desc = "About\nit";
    node A { label = "Top"; position = (10 200); states = ("" ""); subtype = interval;
             state_values = (-infinity 1 3); HR_Desc = "C:\\new"; HR_State_0 = ""; }
    node B { label = "B"; position = (30 0); states = ("x" "y"); subtype = number;
             state_values = (2 4.5); HR_State_1 = "Why"; }
    potential (A) { data = (1 0); experience = -1; }
    potential (B | A) { data = (1 0 1 0); experience = (7 % A = low
                                                        -1); } })");
  CHECK(read.network.description() == Description{"", "About\nit"});
  CHECK(read["A"].details == Details{.caption = "Top",
                                     .comment = "C:\\new",
                                     .position = Box{10, -200},
                                     .edges = {-kEndless, 1, 3}});
  CHECK(read["B"].details == Details{.position = Box{30, 0},
                                     .state_captions = {"", "Why"},
                                     .levels = {2, 4.5},
                                     .row_counts = {7, 0}});
  const Parsed converted(print_network(read.network, kXmlBif));
  CHECK(converted["A"].details.position == Box{10, 40});
  CHECK(converted["B"].details.position == Box{30, 240});
}

TEST_CASE("GeNIe's details are read, and intervals name states without ids") {
  const Parsed read(R"(<smile id="n"><nodes>
    <cpt id="Age"><state/><state id="old" label="Over 40"/><intervals>0 40 120</intervals>
      <probabilities>0.6 0.4</probabilities></cpt></nodes>
    <extensions><genie name="People"><comment>One\nTwo</comment><submodel id="s">
      <node id="Age"><name>Years</name><position>1 2 4 8</position><comment>Asked</comment></node>
      <node id="Gone"/><textbox><caption>Three</caption></textbox>
    </submodel></genie></extensions></smile>)");
  CHECK(read.network.description() == Description{"People", "One\nTwo\nThree"});
  CHECK(read["Age"].states == Names{"0 to 40", "old"});
  CHECK(read["Age"].details == Details{.caption = "Years",
                                       .comment = "Asked",
                                       .position = Box{2.5, 5, 3, 6},
                                       .state_captions = {"", "Over 40"},
                                       .edges = {0, 40, 120}});
  const WriteOptions renaming{.note = [](const std::string&) {}};
  const Parsed by_way_of_net(print_network(read.network, kNet, renaming));
  CHECK_THAT(print_network(by_way_of_net.network, kXdsl, renaming),
             Catch::Matchers::ContainsSubstring("<position>1 2 4 8</position>"));
}

TEST_CASE("the properties of JavaBayes, aGrUM and DSC are read, and XMLBIF needs no BIF element") {
  const Parsed xml(R"(<NETWORK><VARIABLE><NAME>A</NAME><OUTCOME>a</OUTCOME><OUTCOME>b</OUTCOME>
    <PROPERTY>description = Dose</PROPERTY><PROPERTY>fast = A[1,2.5,4]</PROPERTY>
    <PROPERTY>position = None</PROPERTY></VARIABLE>
    <DEFINITION><FOR>A</FOR><TABLE>0.2 0.8</TABLE></DEFINITION></NETWORK>)");
  CHECK(xml.notes.empty());
  CHECK(xml["A"].parameters == Numbers{0.2, 0.8});
  CHECK(xml["A"].details == Details{.caption = "Dose", .edges = {1, 2.5, 4}});
  const Parsed bif(
      replaced(contents(fixture("garden_flat.bif")), "observed dim", "position = (3, 4)"));
  CHECK(bif["Sun"].details == Details{.position = Box{3, 4}});
  CHECK(Parsed(contents(fixture("garden.dsc")))["Sun"].details ==
        Details{.caption = "The sun", .position = Box{1, 2}});
}

TEST_CASE("states that are named as intervals hold the numbers that their names say") {
  const auto states_of = [](const std::string& names) {
    const Parsed read("variable A { type discrete [2] { " + names +
                      " }; } probability (A) { table 1 0; }");
    std::vector<State> states;
    for (const double x : {0.0, 10.0, 10.01, 50.0, 51.0}) {
      states.push_back(state_holding(read["A"], x).value_or(-1));
    }
    return states;
  };
  CHECK(states_of("[0,10], (10,50]") == std::vector{0, 0, 1, 1, -1});
  CHECK(states_of(R"x("[0;10[", "[10, inf)")x") == std::vector{0, 1, 1, 1, 1});
  CHECK(states_of("(0,10], (20,50]") == std::vector{-1, -1, -1, -1, -1});
  CHECK(states_of("(0,10], more") == std::vector{-1, -1, -1, -1, -1});
}

TEST_CASE("a faulty detail is left out with a note, and the network still opens") {
  const std::string text = contents(fixture("details.dne"));
  const Parsed short_counts(
      replaced(replaced(text, "(10, 20, 10)", "(10, 20)"), "(120, 60)", "(x)"));
  CHECK(short_counts.notes == Names{"f:6: the position of 'Depth' must be finite, with no negative "
                                    "size, so that detail is left out, with 1 more"});
  CHECK(short_counts["Yield"].details ==
        Details{.state_captions = {"Too little", ""}, .levels = {4, 2}});

  const std::string latin = replaced(text, "metres", "m\xE8tres");
  const Parsed unnamed(latin);
  CHECK(unnamed["Depth"].details.comment == "In m\uFFFDtres.");
  REQUIRE(unnamed.notes.size() == 1);
  CHECK_THAT(unnamed.notes[0],
             Catch::Matchers::ContainsSubstring("f:6: a caption or comment is not"));
  CHECK(Parsed(latin, {.encoding = "latin1"})["Depth"].details.comment == "In mètres.");
}

}  // namespace
}  // namespace fulldo::formats_test
