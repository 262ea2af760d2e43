#include "tests/catch.hpp"
#include "tests/formats/checks.hpp"

namespace fulldo::formats_test {
namespace {

using enum NetworkFormat;

const Names kFixtures = {"garden.bif",       "garden_flat.bif", "garden_02.xml",
                         "garden_03.xml",    "garden.xdsl",     "garden.net",
                         "garden_class.net", "garden.dne",      "garden.dsc"};

TEST_CASE("every dialect gives the same network, however the file was saved") {
  const std::string name = GENERATE(from_range(kFixtures));
  CAPTURE(name);
  check_same(read_network(fixture(name)), garden());

  const ScratchFolder folder;
  const std::string text = contents(fixture(name));
  check_same(read_network(folder.write("no_extension", text)), garden());
  check_same(read_network(folder.write("misnamed.UAI", text)), garden());
  check_same(read_network(folder.write(name, "\xEF\xBB\xBF" + replaced(text, "\n", "\r\n"))),
             garden());
  check_same(read_network(folder.write(name, replaced(text, "\n", "\r"))), garden());
}

TEST_CASE("a file that was pasted from a web page, with no-break spaces, reads the same") {
  const std::string name = GENERATE("garden.bif", "garden.net", "garden.dne", "garden.dsc");
  CAPTURE(name);
  check_same_numbers(parse_network(replaced(contents(fixture(name)), " ", "\u00A0")), garden());
  CHECK(
      parse_network("digraph { A\u00A0-> B; A -> C }", {}, "", {.tables_optional = true}).size() ==
      3);
}

TEST_CASE("a file that is cut short is refused") {
  const std::string name = GENERATE(from_range(kFixtures));
  // Its nodes and tables alternate, so some of its beginnings are whole networks.
  if (name == "garden.net") return;
  const std::string text = contents(fixture(name));
  const NetworkFormat format = format_named(fixture(name).extension().string().substr(1));
  for (std::size_t size = 0; size <= text.find_last_of("}>"); ++size) {
    CAPTURE(name, size);
    CHECK_THROWS_AS(parse_network(text.substr(0, size), format), Error);
  }
}

TEST_CASE("keywords can be in any letter case") {
  const auto [name, format, keyword, respelled] =
      GENERATE(table<std::string, NetworkFormat, std::string, std::string>(
          {{"garden.bif", kBif, "probability", "PROBABILITY"},
           {"garden.net", kNet, "states", "States"},
           {"garden.dne", kDne, "NATURE", "nature"},
           {"garden.dsc", kDsc, "node", "Node"},
           {"garden.xdsl", kXdsl, "cpt", "CPT"}}));
  check_same(parse_network(replaced(contents(fixture(name)), keyword, respelled), format),
             garden());
}

TEST_CASE("BIF names need no quotes") {
  const auto [sand, loam] =
      GENERATE(table<std::string, std::string>({{"<5", ">=7.5"},
                                                {"a/b", "12+"},
                                                {"[1_2", "2_3]"},
                                                {"(0,1]", "(1,2]"},
                                                {"very", "very low"},
                                                {"no\u00A0break", "±5"},
                                                {"2", "0"},
                                                {"default", "table"},
                                                {"low (1)", "low (1) or less"},
                                                {"*", "it's"}}));
  const std::string text = replaced(contents(fixture("garden.bif")), "Soil", "Soil type");
  const Network network = parse_network(replaced(replaced(text, "sand", sand), "loam", loam), kBif);
  check_same_numbers(network, garden());
  CHECK(network[network.id("Soil type")].states == Names{sand, loam, "clay"});
}

TEST_CASE("BIF rows fall back on wildcards and the default") {
  const Network network = parse_network(R"(
    variable A { type discrete [2] { a0, a1 }; }
    variable B { type discrete [3] { b0, b1, b2 }; }
    variable C { type discrete [2] { c0, c1 }; }
    probability (A) { table 1 0; }
    probability (B) { table 1 0 0; }
    probability (C | A, B) { (*, b1) 0.2 0.8; default 0.1 0.9; (a1, b1) 0.3 0.7; (a0, b2) 1 0; })",
                                        kBif);
  CHECK(network[VariableId{2}].parameters ==
        Numbers{0.1, 0.9, 0.2, 0.8, 1, 0, 0.1, 0.9, 0.3, 0.7, 0.1, 0.9});
}

TEST_CASE("a DSC node can be named 'default'") {
  const std::string text = replaced(contents(fixture("garden.dsc")), "Sun", "default");
  check_same_numbers(parse_network(text, kDsc), garden());
}

TEST_CASE("DSC's definitions of properties are passed over, and a description is a comment") {
  const std::string text =
      replaced(contents(fixture("garden.dsc")), "node Crop {",
               "properties { type a = string; }\nnode Crop { description: \"Hay\";");
  CHECK(parse_network(text)[VariableId{2}].details.comment == "Hay");
  check_error([] { (void)format_named("dcs"); }, Errc::kInvalidArgument, "choose from bif");
}

TEST_CASE("NET states without labels are named from their values") {
  const Network network = parse_network(R"(
    node N { states = ("" ""); subtype = number; state_values = (2 4.5); }
    node I { states = ("" "big"); subtype = interval; state_values = (-infinity 1 3); }
    node B { states = ("" ""); subtype = boolean; }
    potential (N) { data = (1 0); } potential (I) { data = (1 0); } potential (B) { data = (1 0); })",
                                        kNet);
  CHECK(network[VariableId{0}].states == Names{"2", "4.5"});
  CHECK(network[VariableId{1}].states == Names{"-infinity - 1", "big"});
  CHECK(network[VariableId{2}].states == Names{"false", "true"});
}

TEST_CASE("DNE levels name states, function tables pick them, and captions are left out") {
  Names notes;
  const Network network = parse_network(
      R"(bnet n {
    node TITLE1 { kind = CONSTANT; discrete = FALSE; title = "A caption"; };
    node A { numstates = 3; probs = (0.5, 0.25, 0.25); };
    node B { discrete = FALSE; levels = (0, 10, 20); parents = (A); functable = (10, 9.5, 20); };
    node C { states = (x, y); chance = DETERMIN; parents = (B); functable = (y, #0); };
    node D { discrete = TRUE; levels = (1, 0); parents = (C); functable = (0, 1); };
    };)",
      kDne, "n.dne", {.note = [&](const std::string& note) { notes.push_back(note); }});
  CHECK(notes == Names{"n.dne:2: left out 'TITLE1', which is a caption or a constant"});
  CHECK(network[network.id("A")].states == Names{"0", "1", "2"});
  CHECK(network[network.id("B")].states == Names{"0 to 10", "10 to 20"});
  CHECK(network[network.id("B")].parameters == Numbers{0, 1, 1, 0, 0, 1});
  CHECK(network[network.id("C")].parameters == Numbers{0, 1, 1, 0});
  CHECK(network[network.id("D")].parameters == Numbers{0, 1, 1, 0});
}

TEST_CASE("notes name their own lines, in whatever order they come") {
  Names notes;
  (void)parse_network(
      "bnet n {\nnode A { states = (a); };\r\nnode B { states = (b); probs = (1); };\n"
      "node C { kind = CONSTANT; };\rnode D { kind = CONSTANT; };\nnode E { states = (e); }; };",
      kDne, "", {.note = [&](const std::string& note) { notes.push_back(note.substr(0, 3)); }});
  CHECK(notes == Names{":4:", ":5:", ":2:", ":6:"});
}

TEST_CASE("an XDSL deterministic node lists one state a row") {
  const Network network = parse_network(R"(<smile><nodes>
    <cpt id="A"><state id="a"/><state id="b"/><probabilities>1 0</probabilities></cpt>
    <deterministic id="B"><state id="x"/><state id="y"/><state id="z"/>
      <parents>A</parents><resultingstates>z x</resultingstates></deterministic>
    </nodes></smile>)",
                                        kXdsl);
  CHECK(network[VariableId{1}].parameters == Numbers{0, 0, 1, 1, 0, 0});
}

TEST_CASE("an XDSL file that aGrUM signed is read in aGrUM's order") {
  const std::string text =
      replaced(contents(fixture("garden.xdsl")), "0.2 0.8 0.3 0.7 0.4 0.6 0.55 0.45",
               "0.4 0.6 0.2 0.8 0.55 0.45 0.3 0.7");
  const auto signed_by = [&](const std::string& writer) {
    return parse_network(replaced(text, "name=\"A garden", "app=\"" + writer), kXdsl);
  };
  check_same(signed_by("aGrUM 1.17.2"), garden());
  check_same(signed_by("aGrUM 3.3.1"), garden());
  CHECK(signed_by("GeNIe 4.1")[VariableId{2}].parameters[2] == 0.4);
  check_error([&] { signed_by("aGrUM 3.10.0"); }, Errc::kInvalidNetwork,
              ":19: the tables are ambiguous");
}

TEST_CASE("UAI tables belong to their scopes, wherever a Markov file puts the child") {
  const std::string roots = "3 0.125 0.5 0.375  2 0.25 0.75";
  const std::string last = "12 .1 .9 .2 .8 .3 .7 .4 .6 .55 .45 .6 .4 ";
  const std::string first = "12 .1 .2 .3 .4 .55 .6 .9 .8 .7 .6 .45 .4 ";
  check_same_numbers(parse_network("BAYES 3 2 3 2 3 3 0 1 2 1 1 1 0 " + last + roots, kUai),
                     garden());
  check_same_numbers(parse_network("MARKOV 3 2 3 2 3 3 0 1 2 1 1 1 0 " + last + roots, kUai),
                     garden());
  check_same_numbers(parse_network("MARKOV 3 2 3 2 3 3 2 0 1 1 1 1 0 " + first + roots, kUai),
                     garden());
}

TEST_CASE("a UAI file with aGrUM's comments needs its order named") {
  const std::string text =
      "BAYES 3 2 3 2 3\n1 0 # Sun\n1 1 # Soil\n3 0 1 2 # Crop\n2 .25 .75 3 .125 .5 .375\n"
      "12 .1 .9 .4 .6 .2 .8 .55 .45 .3 .7 .6 .4";
  check_error([&] { (void)parse_network(text, kUai); }, Errc::kInvalidNetwork,
              "'uai_order' set to 'agrum'");
  check_same_numbers(parse_network(text, kUai, "", {.uai_order = UaiOrder::kAgrum}), garden());
  const Network standard = parse_network(text, kUai, "", {.uai_order = UaiOrder::kStandard});
  CHECK(standard[VariableId{2}].parameters[2] == 0.4);
  CHECK(parse_network("BAYES 1 2 1 1 0 # no parents to order\n2 .25 .75", kUai).size() == 1);
}

TEST_CASE("text is decoded as XML declares or the option says") {
  const std::string xdsl = replaced(contents(fixture("garden.xdsl")), "Crop",
                                    "R\xE9"
                                    "colte");
  CHECK(parse_network(xdsl, kXdsl)[VariableId{2}].name == "Récolte");

  const std::string bif = contents(fixture("garden.bif"));
  const std::string latin = replaced(bif, "Crop",
                                     "R\xE9"
                                     "colte");
  CHECK(parse_network(latin, kBif, "", {.encoding = "latin1"})[VariableId{2}].name == "Récolte");
  check_error([&] { (void)parse_network(latin, kBif); }, Errc::kInvalidNetwork,
              ":11: a variable is named 'R\\xE9colte', which is not UTF-8");
  check_error([&] { (void)parse_network(latin, kBif, "", {.encoding = "ascii"}); },
              Errc::kInvalidNetwork, ":11: the text is not in the encoding 'ascii'");
  check_error([&] { (void)parse_network(latin, kBif, "", {.encoding = "runes"}); },
              Errc::kInvalidArgument, "unknown encoding 'runes'");
  check_same(parse_network(replaced(bif, "no order", "d\xE9sordre"), kBif), garden());

  std::string wide = "\xFF\xFE";
  for (const char c : bif) wide += {c, '\0'};
  check_same(parse_network(wide, kBif, "", {.encoding = "utf-16"}), garden());
  check_error([&] { (void)parse_network(wide, kBif); }, Errc::kInvalidNetwork,
              "'encoding' set to 'utf-16'");
}

}  // namespace
}  // namespace fulldo::formats_test
