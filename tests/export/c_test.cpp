#include <algorithm>
#include <array>
#include <string>
#include <string_view>

#include "fulldo/make_network.hpp"
#include "tests/catch.hpp"
#include "tests/compiler/random_thresholds.hpp"
#include "tests/export/compiled_c.hpp"
#include "tests/inference/answers.hpp"
#include "tests/inference/generators.hpp"
#include "tests/inference/refusal.hpp"

namespace fulldo::testing {
namespace {

constexpr std::array kQuestions = {Question::kProbability, Question::kMarginals, Question::kSweep};

/// General, or with the leaves observed, or a random mixture.
Scope random_scope(Random& random, const Network& network, int kind) {
  if (kind == 0) return Scope(network.size());
  if (kind == 1) return declare(network, {.observed = leaves_of(network)});
  Scope scope;
  for (std::size_t i = 0; i < network.size(); ++i) {
    scope.push_back({static_cast<FindingUse>(random.below(4)), random_state(random, network, i),
                     random.chance(0.7), random.chance(0.7)});
  }
  return scope;
}

Scenario scenario_in(Random& random, const Network& network, const Scope& scope, bool intervenes) {
  Scenario scenario(network);
  for (std::size_t i = 0; i < network.size(); ++i) {
    const FindingUse use = scope[i].finding;
    if (use == FindingUse::kRequired || (use == FindingUse::kOptional && random.chance(0.3))) {
      scenario.findings[i] = random_state(random, network, i);
    }
    if (use == FindingUse::kFixed) scenario.findings[i] = scope[i].fixed_state;
    if (intervenes && scope[i].lever && random.chance(0.2)) {
      scenario.interventions[i] = random_state(random, network, i);
    }
  }
  return scenario;
}

/// The runtime's answers, for the variables that `scope` lets `question` ask about.
std::vector<Real> expected_of(const Answers& all, const Network& network, const Scope& scope,
                              Question question) {
  std::vector<Real> answers;
  for (std::size_t i = 0; question != Question::kProbability && i < network.size(); ++i) {
    if (!(question == Question::kSweep ? scope[i].lever : scope[i].target)) continue;
    for (std::size_t state = 0; state < network.variables()[i].states.size(); ++state) {
      const std::size_t at = network.state_offset(variable_at(i)) + state;
      answers.push_back(question == Question::kSweep ? all.sweep[at] : all.marginals[at]);
    }
  }
  return answers;
}

void require_runtime_answers(Random& random, const Network& network, const Scope& scope,
                             const CompiledC& code, bool intervenes) {
  Evaluator evaluator(compile(network, {.effort = 0}));
  for (int row = 0; row < 25; ++row) {
    const Scenario scenario = scenario_in(random, network, scope, intervenes);
    const Answers all = ask(evaluator, {&scenario, 1});
    for (const Question question : kQuestions) {
      CAPTURE(row, question, scenario.findings, scenario.interventions);
      const std::vector<Real> expected = expected_of(all, network, scope, question);
      const auto [status, evidence, out] = code.ask(question, scenario, expected.size());
      const bool is_impossible = question == Question::kMarginals && all.probability[0] == 0;
      if (status == CompiledC::kUnderflow) {
        REQUIRE(evidence == -1);
        // Only a tiny answer may be given up on.
        std::vector<Real> numbers = question == Question::kSweep ? all.sweep : all.joints;
        numbers.push_back(all.probability[0]);
        REQUIRE(std::ranges::any_of(numbers, [](Real p) { return p > 0 && p < 1e-250; }));
      } else {
        REQUIRE(status == (is_impossible ? CompiledC::kImpossible : CompiledC::kAnswered));
        require_close(evidence, all.probability[0]);
      }
      if (status == CompiledC::kAnswered) {
        require_close({out.begin(), out.end()}, expected);
      } else {
        REQUIRE(out == std::vector<double>(out.size(), -1));
      }
    }
  }
}

Network star(std::size_t children) {
  std::vector<NamedVariable> variables = {{"hub", {"a", "b"}, {}, {0.5, 0.5}}};
  for (std::size_t i = 0; i < children; ++i) {
    variables.push_back({std::to_string(i), {"rare", "usual"}, {"hub"}, {1e-9, 1, 2e-9, 1}});
  }
  return make_network("star", variables);
}

TEST_CASE("exported C answers as the runtime does, in any scope and with any tables") {
  const int seed = GENERATE(range(0, 72));
  CAPTURE(seed);
  Random random(seed);
  const Network network = random_network(random, {.tiny = seed % 2 == 1});
  const Scope scope = random_scope(random, network, seed % 3);
  const CExportOptions options{.takes_interventions = random.chance(0.5),
                               .max_table_bytes = std::array{0U, 200U, 65536U}[random.below(3)]};
  const CompiledC code(network, options, {.scope = scope}, "-O0",
                       seed % 4 == 3 ? random_compiler_thresholds(random) : compiler::Thresholds());
  require_runtime_answers(random, network, scope, code, options.takes_interventions);
}

TEST_CASE("exported C that is cut into parts answers as the runtime does") {
  const int seed = GENERATE(0, 1, 2);
  Random random(seed);
  const Network network = random_network(
      random, {.min_variables = 70, .max_variables = 70, .max_states = 6, .window = 6});
  const Scope scope = random_scope(random, network, seed % 2);
  const CExportOptions options{.takes_interventions = seed == 2};
  const CompiledC code(network, options, {.scope = scope}, seed == 1 ? "-O2" : "-O0");
  REQUIRE(code.source().find("_part1(") != std::string::npos);
  require_runtime_answers(random, network, scope, code, seed == 2);
}

TEST_CASE("exported C reports underflow exactly where it happens") {
  const Network network = star(40);
  const CompiledC code(network, {}, {.scope = declare(network, {.observed = leaves_of(network)})},
                       GENERATE("-O0", "-O2"));
  Evaluator evaluator(compile(network));
  Scenario scenario(network);
  std::fill(scenario.findings.begin() + 1, scenario.findings.end(), 1);
  for (std::size_t rare = 1; rare <= 40; ++rare) {
    CAPTURE(rare);
    scenario.findings[rare] = 0;
    const Wide expected = evaluator.probability(to_query(network, scenario));
    for (const Question question : kQuestions) {
      const CompiledC::Result result = code.ask(question, scenario, network.state_count());
      if (expected.underflows()) REQUIRE(result.status == CompiledC::kUnderflow);
      if (rare > 32) continue;
      REQUIRE(result.status == CompiledC::kAnswered);
      require_close(result.evidence, to_real(expected));
    }
  }
}

TEST_CASE("exported C does not take a subnormal parameter for zero") {
  const Network network = make_network("", {{"x", {"a", "b", "c"}, {}, {1e-310, 0, 1}}});
  const CompiledC code(network, {}, {});
  Scenario scenario(network);
  scenario.findings[0] = 0;
  REQUIRE(code.ask(Question::kProbability, scenario, 0).status == CompiledC::kUnderflow);
  scenario.findings[0] = 1;
  REQUIRE(code.ask(Question::kProbability, scenario, 0).evidence == 0);
}

TEST_CASE("exported C answers when an underflow is too small to matter") {
  const Network network = make_network(
      "", {{"x", {"a", "b"}, {}, {1e-200, 1}}, {"y", {"a", "b"}, {"x"}, {1e-200, 1, 0.25, 0.75}}});
  const CompiledC code(network, {}, {});
  Scenario scenario(network);
  scenario.findings[1] = 0;
  require_close(code.ask(Question::kProbability, scenario, 0).evidence, 0.25);
  REQUIRE(code.ask(Question::kMarginals, scenario, 4).status == CompiledC::kUnderflow);
}

TEST_CASE("exported C refuses a query outside its scope, and writes nothing") {
  const Network network = star(2);
  const Scope scope = declare(
      network,
      {.observed = {variable_at(1)}, .fixed = {{variable_at(2), 1}}, .levers = {{variable_at(0)}}});
  const CompiledC code(network, {.takes_interventions = true}, {.scope = scope});
  const auto status_of = [&](std::vector<State> findings, std::vector<State> interventions) {
    Scenario scenario(network);
    scenario.findings = std::move(findings);
    scenario.interventions = std::move(interventions);
    const CompiledC::Result result = code.ask(Question::kSweep, scenario, 2);
    REQUIRE((result.out[0] == CompiledC::kUnwritten) == (result.status == CompiledC::kRefused));
    return result.status;
  };
  REQUIRE(status_of({-1, 0, 1}, {1, -1, -1}) == CompiledC::kAnswered);
  for (const std::vector<State>& findings : std::vector<std::vector<State>>{
           {0, 0, 1}, {-2, 0, 1}, {-1, -1, 1}, {-1, 2, 1}, {-1, INT32_MIN, 1}, {-1, 0, 0}}) {
    REQUIRE(status_of(findings, {-1, -1, -1}) == CompiledC::kRefused);
  }
  for (const std::vector<State>& interventions : std::vector<std::vector<State>>{
           {2, -1, -1}, {-2, -1, -1}, {INT32_MAX, -1, -1}, {-1, 0, -1}}) {
    REQUIRE(status_of({-1, 0, 1}, interventions) == CompiledC::kRefused);
  }
  const std::array<State, 3> findings = {-1, 0, 1};
  const auto probability = code.symbol<int(const State*, const State*, double*)>("probability");
  REQUIRE(probability(findings.data(), nullptr, nullptr) == CompiledC::kAnswered);
}

TEST_CASE("names stay text in exported C") {
  struct Name {
    const char* text;
    std::size_t length;
  };
  struct Entry {
    Name name;
    std::int32_t state_count;
    const Name* states;
    std::int32_t marginal_offset;
    std::int32_t sweep_offset;
  };
  const std::vector<std::string> names = {std::string("a\0b", 3),
                                          "a",
                                          "\"; int x;",
                                          "*/ x /*",
                                          "// x\\",
                                          "?\?/ ?\?= ?\?'",
                                          "\n#error\r\t\x7f",
                                          "\0017",
                                          "é\u202e日本",
                                          "$ @ {} %s",
                                          std::string(5000, '\''),
                                          "int"};
  std::vector<NamedVariable> variables;
  variables.reserve(names.size());
  for (const std::string& name : names) variables.push_back({name, {"-", name}, {}, {0.5, 0.5}});
  const Network network = make_network("*/ \"", variables);
  const CompiledC code(network, {.prefix = "My_2"},
                       {.scope = declare(network, {.levers = {{variable_at(1)}}})});
  REQUIRE(
      std::ranges::all_of(code.source(), [](char c) { return c == '\n' || (c > 31 && c < 127); }));

  const auto find_variable = code.symbol<State(const char*)>("find_variable");
  const auto find_state = code.symbol<State(State, const char*)>("find_state");
  for (State i = 0; i < std::ssize(names); ++i) {
    const Entry& entry = code.symbol<const Entry>("variables")[i];
    REQUIRE(std::string_view(entry.name.text, entry.name.length) == names[i]);
    REQUIRE(std::string_view(entry.states[1].text, entry.states[1].length) == names[i]);
    REQUIRE(entry.state_count == 2);
    REQUIRE(entry.marginal_offset == 2 * i);
    REQUIRE(entry.sweep_offset == (i == 1 ? 0 : -1));
    REQUIRE(find_variable(names[i].c_str()) == std::max(i, 1));
    REQUIRE(find_state(i, names[i].c_str()) == (i == 0 ? -2 : 1));
  }
  REQUIRE(find_variable("in") == -2);
  REQUIRE(find_state(-2, "-") == -2);
}

TEST_CASE("exported C has an influence diagram's best policies") {
  const Network diagram = make_diagram(
      "picnic", {{"Rain", {"yes", "no"}, {}, {0.25, 0.75}}, {"Go", {"out", "in"}, {"Rain"}}},
      {"Go"}, {{"Joy", {"Rain", "Go"}, {-20, 4, 40, 4}}});
  Scenario goes_out(diagram);
  goes_out.findings[1] = 0;
  REQUIRE(CompiledC(diagram, {}, {}).ask(Question::kProbability, goes_out, 0).evidence == 0.75);
}

TEST_CASE("an export is refused for a bad prefix, bad options or its size") {
  for (const char* prefix :
       {"", "2x", "_x", "x_", "a__b", "a b", "a*/", "é", "Fulldo", "a234567890123456789012345"}) {
    REQUIRE(refusal([&] { (void)export_c(star(1), {.prefix = prefix}); }, "prefix") ==
            Errc::kInvalidArgument);
  }
  refusal([] { (void)export_c(star(1), {}, {.scope = Scope(3)}); }, "scope");
  refusal([] { (void)export_c(star(1), {}, {.scope = Scope(2, {FindingUse::kFixed, 2})}); },
          "no state 2");
  refusal([] { (void)export_ac(star(1), {.effort = -1}); }, "effort");

  Variable wide{"wide", {}, {}, std::vector<double>(kMaxCExportTerms + 1, 1)};
  while (wide.states.size() < wide.parameters.size()) {
    wide.states.push_back(std::to_string(wide.states.size()));
  }
  refusal([&] { (void)export_c({"n", {wide}, {.normalize = true}}); }, "100001 states");

  Random random(0);
  const Network network = clique_network(random, GENERATE(8, 30), 8);
  REQUIRE(refusal([&] { (void)export_c(network); }, "link the runtime") == Errc::kTooLarge);
  REQUIRE(refusal([&] { (void)export_ac(network, {.effort = 0}); }, "limit") == Errc::kTooLarge);
}

}  // namespace
}  // namespace fulldo::testing
