#include "compiler/src/formats/network_builder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "circuits/support/names.hpp"
#include "circuits/support/validation.hpp"
#include "compiler/src/formats/tidy_details.hpp"
#include "fulldo/limits.hpp"
#include "fulldo/named_intervals.hpp"

namespace fulldo::formats {
namespace {

std::size_t bytes_to_read(const Variable& variable) {
  // The name is also a key, and stands in its table's messages.
  std::size_t bytes = kBytesForAVariable + 3 * variable.name.size() +
                      variable.details.caption.size() + variable.details.comment.size();
  for (const std::string& state : variable.states) bytes += kBytesForAState + state.size();
  return bytes;
}

}  // namespace

void NetworkBuilder::note(Position at, std::string_view remark) const {
  if (options_.note) options_.note(fmt::format("{}: {}", source_.place(at), remark));
}

void NetworkBuilder::set_name(const Token& name) {
  if (!name.text.empty())
    source_.with_place(name.at, [&] { check_name(name.text, "the network"); });
  name_ = name.text;
}

void NetworkBuilder::declare(const Token& name, std::vector<std::string> states, Details details) {
  Variable variable{.name = name.text, .states = std::move(states), .details = std::move(details)};
  check_node_count(name.at, variables_.size() + 1);
  source_.with_place(name.at, [&] {
    check_declaration(variable);
    check_limit(total_states_ += variable.states.size(), kMaxTotalStates, "states");
  });
  source_.hold(name.at, bytes_to_read(variable));
  const auto [entry, is_new] = ids_.emplace(name.text, static_cast<VariableId>(variables_.size()));
  if (!is_new) {
    source_.fail(name.at, fmt::format("{} was already declared on line {}; rename one of the two",
                                      quote(name.text),
                                      source_.line(drafts_[index(entry->second)].declared_at)));
  }
  variables_.push_back(std::move(variable));
  kinds_.push_back(NodeKind::kChance);
  drafts_.push_back({.declared_at = name.at});
}

void NetworkBuilder::declare(NodeKind kind, const Token& name, std::vector<std::string> states,
                             Details details) {
  if (!is_variable(kind)) {
    states = {"utility"};
    details = {std::move(details.caption), std::move(details.comment), details.position};
  }
  declare(name, std::move(states), std::move(details));
  kinds_.back() = kind;
}

void NetworkBuilder::set_weights(const Family& family, std::vector<double> weights) {
  Variable& sum = variables_[index(id(family.child))];
  for (const Token& parent : family.parents) sum.parents.push_back(id(parent));
  sum.parameters = std::move(weights);
}

std::vector<std::string> NetworkBuilder::numbered_states(const Token& name,
                                                         std::size_t count) const {
  source_.with_place(name.at,
                     [&] { check_limit(count, kMaxStates, "states in " + quote(name.text)); });
  source_.borrow(name.at, count * sizeof(std::string));
  std::vector<std::string> states(count);
  for (std::size_t i = 0; i < count; ++i) states[i] = std::to_string(i);
  return states;
}

void NetworkBuilder::check_node_count(Position at, std::size_t count) const {
  source_.with_place(at, [&] { check_limit(count, kMaxVariables, "variables"); });
}

void NetworkBuilder::check_state_count(const Token& name, std::size_t announced,
                                       std::size_t listed) const {
  if (announced == listed) return;
  source_.fail(name.at, fmt::format("{} announces {} states but lists {}; make the two agree",
                                    quote(name.text), announced, listed));
}

void NetworkBuilder::refuse_node(const Token& name, std::string_view kind) const {
  source_.fail(name.at, fmt::format("{} is {}, and only discrete chance nodes, decisions and "
                                    "utilities can be read; remove it, or replace it with one",
                                    quote(name.text), kind));
}

VariableId NetworkBuilder::id(const Token& name) const {
  if (const auto found = ids_.find(name.text); found != ids_.end()) return found->second;
  source_.fail(name.at, unknown_variable_message(variables_, name.text));
}

std::optional<std::size_t> NetworkBuilder::find_state(VariableId id, std::string_view name) {
  auto& states = drafts_[index(id)].states;
  if (states.empty()) {
    for (const std::string& state : (*this)[id].states) states.emplace(state, states.size());
  }
  const auto found = states.find(name);
  if (found == states.end()) return std::nullopt;
  return found->second;
}

std::size_t NetworkBuilder::state(VariableId id, const Token& name) {
  if (const auto found = find_state(id, name.text)) return *found;
  source_.fail(name.at, unknown_state_message((*this)[id], name.text));
}

TableBuilder& NetworkBuilder::begin_table(const Family& family, Mechanism mechanism) {
  const std::uint32_t child = index(id(family.child));
  std::optional<TableBuilder>& table = drafts_[child].table;
  if (table) {
    source_.fail(family.child.at,
                 fmt::format("{} already has a table on line {}; remove one of the two",
                             quote(family.child.text), source_.line(table->position())));
  }
  Variable& variable = variables_[child];
  variable.mechanism = mechanism;
  std::vector<std::size_t> shape;
  for (const Token& parent : family.parents) {
    variable.parents.push_back(id(parent));
    shape.push_back((*this)[variable.parents.back()].states.size());
  }
  shape.push_back(variable.states.size());
  const std::size_t size = source_.with_place(family.child.at, [&] {
    const std::size_t entries = checked_entry_count(variables_, variable, mechanism);
    check_limit(total_entries_ += entries, kMaxParameters, "table entries");
    return entries;
  });
  return table.emplace(source_, family.child, std::move(shape), size);
}

void NetworkBuilder::finish_tables() {
  for (std::size_t v = 0; v < variables_.size(); ++v) {
    std::optional<TableBuilder>& table = drafts_[v].table;
    if (table) variables_[v].parameters = table->finish(variables_, variables_[v]);
  }
  const auto lacks_table = [](const Variable& variable) { return variable.parameters.empty(); };
  if (!options_.tables_optional && std::ranges::all_of(variables_, lacks_table)) {
    source_.fail(drafts_.front().declared_at,
                 "the file has variables but no tables; fit those to cases with 'learn'");
  }

  for (std::size_t v = 0; v < variables_.size(); ++v) {
    if (lacks_table(variables_[v])) fill_missing_table(v);
  }
}

void NetworkBuilder::fill_missing_table(std::size_t v) {
  Variable& variable = variables_[v];
  const bool is_utility = kinds_[v] == NodeKind::kUtility;
  const bool may_be_uniform = options_.tables_optional || allows_missing_tables_;
  if (!is_utility && !(kinds_[v] == NodeKind::kChance && may_be_uniform)) return;
  variable.parameters.assign(checked_entry_count(variables_, variable, variable.mechanism),
                             is_utility ? 0 : 1 / static_cast<double>(variable.states.size()));
  if (options_.tables_optional) return;
  const std::string name = quote(variable.name);
  note(drafts_[v].declared_at,
       is_utility ? "the utility " + name + " has no table, so it is taken to be 0"
                  : name + " has no table, so its states are taken to be equally likely");
}

void NetworkBuilder::finish_details() {
  std::optional<Position> first_other_bytes;
  if (tidy_texts(name_, {}, network_details_)) first_other_bytes = 0;
  // One mistake is often repeated on every node, so only the first fault gets a note.
  std::string first_fault;
  Position fault_at = 0;
  std::size_t faults = 0;
  for (std::size_t v = 0; v < variables_.size(); ++v) {
    Variable& variable = variables_[v];
    if (tidy_texts(variable.name, variable.states, variable.details) && !first_other_bytes) {
      first_other_bytes = drafts_[v].declared_at;
    }
    if (Details& details = variable.details; details.edges.empty() && details.levels.empty()) {
      details.edges = edges_in_names(variable.states);
    }
    for (std::string& reason : drop_unfit_details(variable)) {
      if (faults++ > 0) continue;
      first_fault = std::move(reason);
      fault_at = drafts_[v].declared_at;
    }
  }
  if (faults > 0) {
    note(fault_at, fmt::format("{}, so that detail is left out{}", first_fault,
                               faults > 1 ? fmt::format(", with {} more", faults - 1) : ""));
  }
  if (first_other_bytes) {
    note(*first_other_bytes,
         "a caption or comment is not UTF-8, and some of its characters are lost; to keep them, "
         "name the encoding, as in " +
             setting("encoding", "windows-1252"));
  }
}

Diagram NetworkBuilder::finish_diagram() {
  if (std::ranges::count(kinds_, NodeKind::kChance) == std::ssize(kinds_)) return {};
  std::vector<Position> positions;
  std::deque<Draft> of_variables;
  for (std::size_t v = 0; v < kinds_.size(); ++v) {
    positions.push_back(drafts_[v].declared_at);
    if (is_variable(kinds_[v])) of_variables.push_back(std::move(drafts_[v]));
  }
  drafts_ = std::move(of_variables);
  Diagram diagram = take_diagram(variables_, kinds_, source_, positions);
  diagram.recall = recall_;
  return diagram;
}

Network NetworkBuilder::finish() && {
  if (variables_.empty()) {
    source_.fail(source_.text().size(), "the file declares no variables; is it cut short?");
  }
  finish_tables();
  finish_details();
  Diagram diagram = finish_diagram();
  const auto place = [&](VariableId variable, std::optional<std::size_t> row) {
    const Draft& draft = drafts_[index(variable)];
    if (!draft.table) return source_.place(draft.declared_at);
    return source_.place(row ? draft.table->row_position(*row) : draft.table->position());
  };
  return {std::move(name_),
          std::move(variables_),
          {.normalize = options_.normalize, .place = place, .note = options_.note},
          {std::move(network_details_.caption), std::move(network_details_.comment),
           std::move(diagram)}};
}

std::vector<std::string> texts(const std::vector<Token>& tokens) {
  std::vector<std::string> strings;
  strings.reserve(tokens.size());
  for (const Token& token : tokens) strings.push_back(token.text);
  return strings;
}

std::vector<std::string> interval_names(const std::vector<Token>& edges, std::string_view joint) {
  std::vector<std::string> names;
  for (std::size_t i = 1; i < edges.size(); ++i) {
    names.push_back(fmt::format("{}{}{}", edges[i - 1].text, joint, edges[i].text));
  }
  return names;
}

Family read_family(Tokenizer& tokens) {
  tokens.expect('(');
  Family family{.child = tokens.name("the name of a variable")};
  if (!tokens.next_is(')')) tokens.expect('|');
  while (!tokens.accept(')')) {
    tokens.append_to(family.parents, tokens.name("the name of a parent, or ')'"));
    tokens.accept(',');
  }
  return family;
}

}  // namespace fulldo::formats
