#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "circuits/support/number_text.hpp"
#include "cli/answers/json_writer.hpp"
#include "cli/commands/commands.hpp"
#include "cli/request.hpp"
#include "fulldo/page.hpp"
#include "model/front/cells.hpp"
#include "model/front/numbers.hpp"
#include "model/front/wording.hpp"

namespace fulldo::cli {
namespace {

std::string_view name_of(Question question) {
  constexpr std::array kNames = {"prob", "marginals", "sweep", "derivatives"};
  return kNames.at(static_cast<std::size_t>(question));
}

std::string_view name_of(FindingUse use) {
  constexpr std::array kNames = {"optional", "never", "required", "fixed"};
  return kNames.at(static_cast<std::size_t>(use));
}

const std::string& fixed_state(const Variable& variable, const VariableScope& scope) {
  return variable.states[static_cast<std::size_t>(scope.fixed_state)];
}

std::size_t arc_count(const Network& network) {
  std::size_t arcs = 0;
  for (const Variable& variable : network.variables()) arcs += variable.parents.size();
  return arcs;
}

void write_circuit_json(JsonWriter& json, const Circuit& circuit) {
  const CircuitStatistics statistics = circuit.statistics();
  json.begin_object().key("format_version").integer(statistics.format_version);
  json.key("bytes").integer(circuit.image().size());
  json.key("workspace_bytes").integer(circuit.workspace_bytes());
  json.key("general").boolean(is_general(circuit.scope()));
  if (statistics.reduced_states) json.key("reduced_states").integer(*statistics.reduced_states);
  json.key("dense").begin_array();
  for (const DenseStatistics& dense : statistics.dense) {
    json.begin_object().key("variables").integer(dense.variables);
    json.key("layers").integer(dense.layers).key("terms").integer(dense.terms);
    json.key("largest_table").integer(dense.largest_table);
    json.key("slices").integer(dense.slices).end();
  }
  json.end().key("sparse").begin_array();
  for (const SparseStatistics& sparse : statistics.sparse) {
    json.begin_object().key("question").string(name_of(sparse.question));
    json.key("takes_interventions").boolean(sparse.takes_interventions);
    json.key("layers").integer(sparse.layers).key("terms").integer(sparse.terms).end();
  }
  json.end().end();
}

/// A key appears only if there is something to say. An infinite edge is null.
void write_text_json(JsonWriter& json, std::string_view key, const std::string& text) {
  if (!text.empty()) json.key(key).string(text);
}

void write_numbers_json(JsonWriter& json, std::string_view key,
                        const std::vector<double>& numbers) {
  if (numbers.empty()) return;
  json.key(key).begin_array();
  for (const double number : numbers) json.number(number);
  json.end();
}

void write_diagram_json(JsonWriter& json, const Network& network) {
  const Diagram& diagram = network.diagram();
  json.key("recall").string(front::name_of(diagram.recall)).key("decisions").begin_array();
  for (const DecisionNode& decision : diagram.decisions)
    json.string(network[decision.variable].name);
  json.end().key("utilities").begin_object();
  for (const UtilityNode& utility : diagram.utilities) {
    json.key(utility.name).begin_object().key("parents").begin_array();
    for (const VariableId parent : utility.parents) json.string(network[parent].name);
    json.end().key("weight").number(utility.weight);
    write_numbers_json(json, "values", utility.values);
    json.end();
  }
  json.end();
}

void write_diagram_lines(Page& page, const Network& network) {
  const Diagram& diagram = network.diagram();
  std::vector<std::string_view> names;
  names.reserve(diagram.decisions.size());
  for (const DecisionNode& decision : diagram.decisions)
    names.emplace_back(network[decision.variable].name);
  if (!names.empty()) {
    page.add_line(fmt::format("Decide:  {}, each {}", fmt::join(names, ", "),
                              front::describe_recall(diagram.recall)));
  }
  names.clear();
  for (const UtilityNode& utility : diagram.utilities) names.emplace_back(utility.name);
  if (!names.empty()) page.add_line(fmt::format("Utility: {}", fmt::join(names, ", ")));
}

void write_formula_json(JsonWriter& json, const Network& network, const Variable& gate,
                        const Formula& formula) {
  json.begin_array().string(name_of(formula.connective));
  if (formula.connective == Connective::kAtLeast) json.integer(formula.least);
  if (formula.connective == Connective::kIs) {
    const Variable& parent = network[gate.parents[formula.parent]];
    json.string(parent.name).string(parent.states[static_cast<std::size_t>(formula.state)]);
  }
  for (const Formula& operand : formula.operands) write_formula_json(json, network, gate, operand);
  json.end();
}

/// Goes in front of the list of parents.
std::string kind_of_gate(const Variable& variable) {
  if (variable.mechanism == Mechanism::kTable) return "";
  if (variable.mechanism == Mechanism::kNoisyMax) return "noisy-MAX of ";
  const Formula& formula = variable.formula;
  if (variable.parents.empty()) return "always " + variable.states[formula.holds({}, {}) ? 1 : 0];
  const auto is_plain = [](const Formula& operand) {
    return operand.connective == Connective::kIs && operand.state == 1;
  };
  if (formula.operands.size() != variable.parents.size() ||
      !std::ranges::all_of(formula.operands, is_plain)) {
    return "a formula of ";
  }
  return formula.connective == Connective::kAtLeast
             ? fmt::format("at least {} of ", formula.least)
             : fmt::format("'{}' of ", name_of(formula.connective));
}

void write_info_json(Request& request) {
  const auto& [network, circuit] = request.model().model();
  JsonWriter json(request.output());
  json.key("name").string(network.name());
  write_text_json(json, "caption", network.description().caption);
  write_text_json(json, "comment", network.description().comment);
  json.key("variable_count").integer(network.size());
  json.key("arc_count").integer(arc_count(network));
  json.key("state_count").integer(network.state_count());
  json.key("parameter_count").integer(network.parameter_count());
  if (!network.diagram().empty()) write_diagram_json(json, network);
  if (circuit) write_circuit_json(json.key("circuit"), *circuit);
  json.key("variables").begin_object();
  for (const VariableId id : front::listed(network, request.settings().variables("variables"))) {
    const Variable& variable = network[id];
    json.key(variable.name).begin_object().key("states").begin_array();
    for (const std::string& state : variable.states) json.string(state);
    json.end().key("parents").begin_array();
    for (const VariableId parent : variable.parents) json.string(network[parent].name);
    json.end().key("mechanism");
    constexpr std::array kMechanisms = {"table", "noisy_max", "logic"};
    json.string(kMechanisms.at(static_cast<std::size_t>(variable.mechanism)));
    if (variable.mechanism == Mechanism::kLogic) {
      write_formula_json(json.key("formula"), network, variable, variable.formula);
    }
    write_text_json(json, "caption", variable.details.caption);
    write_text_json(json, "comment", variable.details.comment);
    write_numbers_json(json, "edges", variable.details.edges);
    write_numbers_json(json, "levels", variable.details.levels);
    if (circuit) {
      const VariableScope& scope = circuit->scope()[index(id)];
      json.key("finding").string(name_of(scope.finding));
      if (scope.finding == FindingUse::kFixed) {
        json.key("fixed_state").string(fixed_state(variable, scope));
      }
      json.key("lever").boolean(scope.lever).key("target").boolean(scope.target);
    }
    json.end();
  }
  json.finish();
}

void write_circuit_lines(Page& page, const Circuit& circuit) {
  const CircuitStatistics statistics = circuit.statistics();
  page.add_line(fmt::format("Circuit: {}, format version {}, exact for {}",
                            describe_bytes(circuit.image().size()), statistics.format_version,
                            is_general(circuit.scope()) ? "every query" : "the scope below"));
  page.add_line("Memory:  at most " + describe_bytes(thread_bytes(circuit)) + " a thread");
  for (const DenseStatistics& dense : statistics.dense) {
    page.add_line(fmt::format(
        "Dense:   {} over {}, {} in a pass, {} in the largest{}",
        front::format_count(dense.layers, "layer"),
        front::format_count(dense.variables, "variable"), front::format_count(dense.terms, "term"),
        front::format_count(dense.largest_table, "number"),
        dense.slices > 1 ? ", in " + front::format_count(dense.slices, "slice") : ""));
  }
  if (statistics.reduced_states) {
    page.add_line("States:  " + front::format_count(*statistics.reduced_states, "state") +
                  " left in the dense layers, after dropping and merging");
  }
  for (const SparseStatistics& sparse : statistics.sparse) {
    page.add_line(fmt::format("Sparse:  {} and {} for {}{}",
                              front::format_count(sparse.layers, "layer"),
                              front::format_count(sparse.terms, "term"), name_of(sparse.question),
                              sparse.takes_interventions ? " under --do" : ""));
  }
}

std::string describe_scope(const Variable& variable, const VariableScope& scope) {
  const bool is_fixed = scope.finding == FindingUse::kFixed;
  return fmt::format("finding {}{}{}{}", name_of(scope.finding),
                     is_fixed ? " at " + fixed_state(variable, scope) : "",
                     scope.lever ? ", lever" : "", scope.target ? ", target" : "");
}

/// A table's column is as wide as its widest cell, so long lists are cut.
std::string abridged(const std::vector<std::string>& names) {
  constexpr std::size_t kMostListed = 6;
  if (names.size() <= kMostListed) return fmt::format("{}", fmt::join(names, ", "));
  const std::span<const std::string> first = std::span(names).first(kMostListed - 1);
  return fmt::format("{} and {} more", fmt::join(first, ", "), names.size() - first.size());
}

void run_info(Request& request) {
  Output& output = request.output();
  if (request.settings().flag("json")) return write_info_json(request);
  const auto& [network, circuit] = request.model().model();
  Page page;
  page.add_line(fmt::format("Network: {}{}{}, {}, {}, {}", network.name(),
                            network.name().empty() ? "" : ", with ",
                            front::format_count(network.size(), "variable"),
                            front::format_count(arc_count(network), "arc"),
                            front::format_count(network.state_count(), "state"),
                            front::format_count(network.parameter_count(), "parameter")));
  if (const std::string& caption = network.description().caption; !caption.empty()) {
    page.add_line("Caption: " + caption);
  }
  write_diagram_lines(page, network);
  if (circuit) write_circuit_lines(page, *circuit);

  const bool shows_scope = circuit && !is_general(circuit->scope());
  const auto list = [&](const std::vector<std::string>& names) {
    return !request.settings().has("variables") ? abridged(names)
                                                : fmt::format("{}", fmt::join(names, ", "));
  };
  Table table({"Variable", "States", "Parents", shows_scope ? "Scope" : ""}, 4);
  for (const VariableId id : front::listed(network, request.settings().variables("variables"))) {
    const Variable& variable = network[id];
    std::vector<std::string> parents;
    parents.reserve(variable.parents.size());
    for (const VariableId parent : variable.parents) parents.push_back(network[parent].name);
    table.add({front::with_caption(variable), list(variable.states),
               kind_of_gate(variable) + list(parents),
               shows_scope ? describe_scope(variable, circuit->scope()[index(id)]) : ""});
  }
  page.add_table(std::move(table));
  output.write(page);
}

}  // namespace

Command info_command() {
  return Command{"info", "Describe a network or a circuit", "sprinkler.bif", run_info}
      .add_variables("List these only. Default: all")
      .add_answer();
}

}  // namespace fulldo::cli
