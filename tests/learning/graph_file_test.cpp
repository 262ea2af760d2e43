#include <string>

#include "fulldo/graph.hpp"
#include "fulldo/network_file.hpp"
#include "tests/inference/refusal.hpp"

namespace fulldo::testing {
namespace {

Network graph_in(const std::string& text) {
  return parse_network(text, std::nullopt, "g", {.tables_optional = true});
}

/// Each variable with its parents, and a star if it is latent.
std::string families(const std::string& text) {
  const Network graph = graph_in(text);
  REQUIRE(is_bare_graph(graph));
  std::string found;
  for (const Variable& variable : graph.variables()) {
    found += variable.name + (variable.details.was_hidden ? "*(" : "(");
    for (const VariableId parent : variable.parents) found += graph[parent].name + ";";
    found += ")";
  }
  return found;
}

TEST_CASE("one graph reads the same in each way that people write it") {
  const std::string text = GENERATE(
      "digraph { A -> B -> C; A -> C }",
      "/* x */ strict DiGraph \"my graph\"\n{A->B;B->C;A->C;A->B}",
      "digraph G { rankdir=LR; node [shape=box]; A -> B -> C [weight=-1.5]; {B A} -> C // end\n}",
      "digraph { A:n -> B:s:e; subgraph cluster_0 { label=<<b>x</b>>; B -> \"\" + \"C\" } A -> C }",
      "digraph { A; B; C; B -> A [dir=back]; B, C [color=red]; B -> C; A -> C; C -> A "
      "[style=invis] }",
      "digraph { 0 [label=A]; 1 [label=B]; 2 [label=C]; 0 -> 1 -> 2; edge [dir=both]; 0 -> 2 "
      "[arrowtail=none, arrowhead=normal] }",
      "dag {\nbb=\"0,0,1,1\"\nA [exposure,pos=\"-1,2\"]\nB\nC [outcome]\nA -> B, C <- B\nC <- A\n}",
      "from,to\nA,B\nB,C\nA,C\n",
      "Arcs from cause to effect\r\n\r\nTo;From\r\nB;A\r\n;\r\nC;B\r\nC; A ",
      "\"\",\"from\",\"to\"\n\"1\",\"A\",\"B\"\n\"2\",\"B\",\"C\"\n\"3\",\"A\",\"C\"\n",
      "source\ttarget\tweight\nA\tB\t1\nB\tC\t2\nA\tC\t\n", "A,B\nB,C\nA,C", "A B\nB  C\nA C\n");
  CAPTURE(text);
  CHECK(families(text) == "A()B(A;)C(B;A;)");
}

TEST_CASE("latent variables and bidirected arcs become hidden parents") {
  CHECK(families("dag { U [latent]; U -> X; X -> Y; X <-> Y; Y <-> X }") ==
        "U*()X(U;U_X_Y;)Y(X;U_X_Y;)U_X_Y*()");
  CHECK(families("digraph { U [observed=\"no\"]; U_a_b [latent=false]; a -> b [dir=both] }") ==
        "U*()U_a_b()a(U_a_b_;)b(U_a_b_;)U_a_b_*()");
  CHECK(families("from,to\n\"a, \"\"b\"\"\",Größe cm\n") == "a, \"b\"()Größe cm(a, \"b\";)");
  CHECK(graph_in("digraph { a [label=\"Age in years\"] }").variables()[0].details.caption ==
        "Age in years");
}

TEST_CASE("a file that is no causal graph is refused with its line and cause") {
  const auto [text, words] = GENERATE(table<std::string, std::string>({
      {"graph {\na -- b }", "g:2: this edge has no certain direction"},
      {"digraph { a -> b [dir=none] }", "no certain direction"},
      {"pdag { a -> b; b -- c }", "no certain direction"},
      {"pag { a @-> b }", "many causal graphs"},
      {"digraph {\na -> b\nb -> a }", "cycle"},
      {"digraph { a -> a }", "g:1"},
      {"digraph { blood-pressure -> b }", "double quotes"},
      {"digraph { a -> b", "cut short"},
      {"digraph { a -> b } digraph { c }", "after one graph"},
      {"digraph { a [label=<b] }", "a whole HTML label"},
      {"digraph { }", "no variables"},
      {"digraph " + std::string(5000, '{'), "1000"},
      {"from,to\na,b\nb,\n", "g:3: this arc has no effect"},
      {"from,to\na,b,c\n", "more cells"},
      {"from,to\n\"a,b\n", "quote"},
      {"from,to\n", "no arcs"},
      {"from,to\nLeak,Alarm\nalarm,Call\n", "g:3: 'alarm' is nearly 'Alarm'"},
      {"Leak,Alarm\nyes,no\nno,no\n", "'from,to'"},
  }));
  CAPTURE(text);
  const std::string file = text;
  refusal([&] { (void)graph_in(file); }, words);
  refusal([] { (void)parse_network("digraph { a -> b }"); }, "learn");
}

TEST_CASE("two long lists joined by one arrow are refused before they fill the memory") {
  std::string left;
  std::string right;
  for (int i = 0; i < 2100; ++i) {
    left += " a" + std::to_string(i);
    right += " b" + std::to_string(i);
  }
  CHECK(refusal([&] { (void)graph_in("dag { {" + left + "} -> {" + right + "} }"); }, "arcs") ==
        Errc::kTooLarge);
}

}  // namespace
}  // namespace fulldo::testing
