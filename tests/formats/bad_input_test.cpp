#include "tests/catch.hpp"
#include "tests/formats/checks.hpp"

namespace fulldo::formats_test {
namespace {

/// One edit of a good file, and the message that it must bring.
struct Fault {
  const char* from;
  const char* to;
  const char* message;
};

void check_faults(const std::string& text, NetworkFormat format, const std::vector<Fault>& faults) {
  for (const Fault& fault : faults) {
    CAPTURE(fault.from, fault.to);
    const std::string broken = replaced(text, fault.from, fault.to);
    check_error([&] { (void)parse_network(broken, format, "f"); }, Errc::kInvalidNetwork,
                fault.message);
  }
}

TEST_CASE("faults in BIF are named with their line") {
  check_faults(
      contents(fixture("garden.bif")), NetworkFormat::kBif,
      {
          {"0.3, 0.7", "0.3, 0.6",
           "f:25: the row of 'Crop' for 'Sun'='dim', 'Soil'='clay' sums to 0.9; make it sum to 1, "
           "or pass the option 'normalize'"},
          {"0.3, 0.7", "-0.3, 1.3",
           "f:25: the row of 'Crop' for 'Sun'='dim', 'Soil'='clay' holds -0.3"},
          {"0.3, 0.7", "nan, 0.7", "holds nan"},
          {"0.3, 0.7", "1e-400, 1",
           "f:25: expected a probability, such as 0.25, in the table of 'Crop', but found "
           "'1e-400'"},
          {"0.3, 0.7", "30%, 70%", "but found '30%'"},
          {"0.3, 0.7", "0,3 0,7", "f:25: this row has 4 entries, but 'Crop' has 2 states"},
          {"0.3, 0.7;", "0.3, 0.7", "f:26: expected a probability"},
          {"(dim, clay) 0.3, 0.7;", "",
           "f:21: the row of 'Crop' for 'Sun'='dim', 'Soil'='clay' is missing"},
          {"(dim, clay)", "(dim, sand)",
           "f:25: the row of 'Crop' for 'Sun'='dim', 'Soil'='sand' is given twice"},
          {"(dim, clay)", "(dim, caly)", "f:25: 'Soil' has no state 'caly'; did you mean 'clay'?"},
          {"(dim, clay)", "(dim)", "f:25: expected a state of 'Soil', but found ')'"},
          {"(dim, clay)", "(dim, clay, wet)", "f:25: expected ')' after one state for each parent"},
          {"| Sun, Soil", "| Sun, soil", "f:21: unknown variable 'soil'; did you mean 'Soil'?"},
          {"( Sun )", "( , )", "f:14: this table names no variable"},
          {"( Sun ) {\n  table", "( Sun | Crop ) {\n  default",
           "f:14: the arcs form a cycle, 'Sun' -> 'Crop' -> 'Sun'"},
          {"table 0.25, 0.75", "table 1", "f:14: the table of 'Sun' has 1 entries, but it needs 2"},
          {"table 0.25, 0.75", "table 0.25, 0.75, 0",
           "f:15: the table of 'Sun' has more than the 2 entries"},
          {"table 0.25, 0.75;", "", "f:14: 'Sun' has no table"},
          {"table 0.25", "0.25", "f:15: expected 'table', 'default', or parent states"},
          {"0.375;", "0.375; default 1 0 0;", "f:18: 'Soil' has two default rows"},
          {"( Soil )", "( Sun )", "f:17: 'Sun' already has a table on line 14"},
          {"variable Crop", "variable Sun", "f:11: 'Sun' was already declared on line 4"},
          {"poor, rich", "poor, poor", "f:11: 'Crop' has two states named 'poor'"},
          {"[ 3 ]", "[ 4 ]", "f:7: 'Soil' announces 4 states but lists 3"},
          {"discrete [ 3 ]", "continuous", "f:7: 'Soil' is of type 'continuous'"},
          {"variable Crop", "varible Crop",
           "f:11: expected 'network', 'variable' or 'probability', but found 'varible'"},
          {"*/", "", "f:20: this comment never ends"},
          {"poor,", "\"poor,", "f:12: this string never ends"},
      });
}

TEST_CASE("faults in XMLBIF are named with their line") {
  check_faults(
      replaced(contents(fixture("garden_03.xml")), "\n", "\r\n"), NetworkFormat::kXmlBif,
      {
          {"0.4 0.6 0.55", "0.4 0.1 0.55",
           "f:9: the row of 'Crop' for 'Sun'='bright', 'Soil'='sand' sums"},
          {"\"nature\"><NAME>Sun", "\"gaussian\"><NAME>Sun", "f:12: 'Sun' is of type 'gaussian'"},
          {"variable>", "utility>", "f:20: 'Crop' is a node of kind 'utility'"},
          {"<FOR>Sun</FOR>", "", "f:21: <DEFINITION> has no <FOR>"},
          {"0.25, 0.75", "<P>1</P>", "f:21: expected only text in <TABLE>, but found 'P'"},
          {"</NETWORK>", "</NETWORK><NETWORK/>", "f:23: <BIF> has a second <NETWORK>"},
          {"</BIF>", "</BIF><BIF/>", "f:24: the XML has a second root element"},
          {"</name>", "", "f:20: the XML is not well formed"},
          {"BIF", "html", "f:2: expected the root element <BIF>, but found 'html'"},
      });
  check_faults(contents(fixture("garden_02.xml")), NetworkFormat::kXmlBif,
               {
                   {"<ENTRY><VALUE>bright</VALUE>", "<ENTRY>",
                    "f:14: this entry has 1 values, but 'Crop' has 2"},
                   {"0.55 0.45", "", "f:14: expected one unbroken row of numbers"},
               });
}

TEST_CASE("faults in XDSL are named with their line") {
  check_faults(
      contents(fixture("garden.xdsl")), NetworkFormat::kXdsl,
      {
          {"</nodes>", "<noisyadder id=\"N\"/></nodes>",
           "f:17: 'N' is a node of kind 'noisyadder'"},
          {"<cpt id=\"Sun\"", "<cpt id=\"Sun\" dynamic=\"plate\"", "f:4: 'Sun' is a temporal node"},
          {"state id=\"dim\"", "state", "f:5: <state> has no attribute 'id'"},
          {"</nodes>",
           "<deterministic id=\"D\"><state "
           "id=\"d\"/><parents>Sun</parents><resultingstates>d</resultingstates></deterministic></"
           "nodes>",
           "f:17: 'D' lists 1 outcomes, but it needs 2"},
      });
}

TEST_CASE("faults in NET are named with their line") {
  check_faults(
      contents(fixture("garden.net")), NetworkFormat::kNet,
      {
          {"discrete node", "continuous node", "f:4: 'Soil' is a continuous node"},
          {"discrete node", "discrete function", "f:4: 'Soil' is a function node"},
          {"discrete node", "function", "f:4: 'Soil' is a function node"},
          {"discrete node", "temporal", "f:4: 'Soil' is a temporal node"},
          {"data = (0.125 0.5 0.375);", "", "f:5: the table of 'Soil' is only an expression"},
          {"experience = 40", "data = (1 0)", "f:3: 'data' is set twice"},
          {"Crop | Sun", "Crop Sun |", "f:7: expected '|', but found 'Sun'"},
          {"0.55 0.45", "0.55 0.15",
           "f:11: the row of 'Crop' for 'Sun'='bright', 'Soil'='loam' sums"},
          {"states = (sand loam clay);", "", "f:4: 'Soil' has no states"},
          {"net {", "net n { node A { TYPE = CPT; };",
           "f:1: a name after 'net' marks GeNIe's old DSL format"},
      });
  check_faults(contents(fixture("garden_class.net")), NetworkFormat::kNet,
               {
                   {"% garden", "class farm { instance North : garden (; C = Crop) { } }",
                    "f:11: 'North' is an instance of a class"},
                   {"% garden", "class farm { }", "f:11: 'farm' is a second class"},
               });
}

TEST_CASE("faults in DNE are named with their line") {
  check_faults(
      contents(fixture("garden.dne")), NetworkFormat::kDne,
      {
          {"evidence = dim", "kind = ADVERSARY", "f:7: 'Sun' is a node of kind 'ADVERSARY'"},
          {"evidence = dim", "kind = CONSTANT", "f:7: 'Sun' is a node of kind 'CONSTANT'"},
          {"evidence = dim", "delays = ((1))", "f:7: 'Sun' is a time-delayed node"},
          {"statetitles =", "discrete = FALSE; title =",
           "f:14: 'Soil' is a continuous node without levels"},
          {"probs = (0.25, 0.75)", "equation = \"p (Sun | ) = 0.5\"",
           "f:7: the table of 'Sun' is only an equation"},
          {"probs = (0.25, 0.75)", "functable = #2", "f:10: '#2' is in no state of 'Sun'"},
          {"(0.25, 0.75)", "(*, *)",
           "f:10: expected a probability, such as 0.25, in the table of 'Sun'"},
          {"node Crop", "nod Crop", "f:16: 'Crop' is a block of kind 'nod'"},
          {"Crop (pair)", "Crop (trio)", "f:16: 'Crop' inherits from 'trio'; define that above it"},
          {"Crop (pair)", "Crop (pair, Sun)", "f:16: 'Crop' inherits two values of 'states'"},
          {"bnet garden", "bnet first { };\nbnet garden", "f:3: expected the end of the file"},
      });
}

TEST_CASE("faults in DSC are named with their line") {
  check_faults(contents(fixture("garden.dsc")), NetworkFormat::kDsc,
               {
                   {"(1, 0)", "(0, 0)",
                    "f:9: the row of 'Crop' for 'Sun'='dim', 'Soil'='sand' is given twice"},
                   {"(0, 2)", "(0, 3)", "f:12: 'Soil' has no state number 3; use 0 to 2"},
                   {"(0, 0) :", "function : max;", "f:8: expected a row of 'Crop'"},
                   {"discrete [ 3 ]", "continuous", "f:3: 'Soil' is of type 'continuous'"},
               });
}

TEST_CASE("faults in UAI are named with their line") {
  const std::string text = "BAYES\n2\n2 2\n2\n1 0\n2 0 1\n2 .25 .75\n4 .1 .9 .2 .8\n";
  check_faults(
      text, NetworkFormat::kUai,
      {
          {"BAYES", "ID", "f:1: expected 'BAYES' or 'MARKOV', but found 'ID'"},
          {"2 0 1", "2 0 2", "f:6: unknown variable '2'; the file declares 2"},
          {"2 0 1", "2 1 0", "f:6: '0' already has a table on line 5"},
          {"2 0 1", "2 1 1", "f:6: the arcs form a cycle, '1' -> '1'"},
          {".1 .9 .2 .8", ".1 .2 .9 .8",
           "f:6: the table of '1' sums to 1 only with the child changing slowest"},
          {"4 .1", "3 .1", "f:8: the table of '1' announces 3 entries, but its scope needs 4"},
          {".8", "", "but the text ends"},
          {".8", ".8 1", "f:8: expected the end of the file"},
          {"2 2\n", "2 0\n", "f:3: '1' has no states"},
      });

  const std::string markov = replaced(text, "BAYES", "MARKOV");
  check_faults(
      markov, NetworkFormat::kUai,
      {{"1 0\n", "2 1 0\n", "f:5: table 0, over '1', '0', is not a conditional distribution"}});
  check_error(
      [&] {
        (void)parse_network(replaced(markov, ".8", "8"), NetworkFormat::kUai, "f",
                            {.normalize = true});
      },
      Errc::kInvalidNetwork, "f:6: table 1, over '0', '1', is not a conditional distribution");
}

TEST_CASE("typed BIF that would be misread is refused") {
  const std::string rows = "(a) 0.9, 0.1; default 0.2, 0.8;";
  const char* const by_rows = "f:5: the table of 'B' sums to 1 only if it is read a row at a time";
  check_faults(
      "network n { }\nvariable A { type discrete [2] { a, b }; }\n"
      "variable B { type discrete [2] { a, b }; }\nprobability (A) { table 0.5, 0.5; }\n"
      "probability (B | A) { " +
          rows + " }",
      NetworkFormat::kBif,
      {{rows.c_str(), "table 0.9, 0.1, 0.7, 0.3;", by_rows},
       {rows.c_str(), "table 0.99, 0.01, 0.02, 0.98;", by_rows},
       {rows.c_str(), "table 0.99999, 0.00001, 0.0001, 0.9999;", by_rows},
       {"(a) 0.9", "property note = x\n (a) 0.9", "f:5: this property never ends"},
       {"default", "(*)", "would be replaced by this row"}});
}

TEST_CASE("XML text that would be cut or joined is refused") {
  check_faults(contents(fixture("garden_03.xml")), NetworkFormat::kXmlBif,
               {{"</TABLE>", "&#0; 7 8</TABLE>", "cannot hold the character 0"},
                {"</OUTCOME>", "<b>x</b>c</OUTCOME>", "expected only text in <OUTCOME>"}});
}

}  // namespace
}  // namespace fulldo::formats_test
