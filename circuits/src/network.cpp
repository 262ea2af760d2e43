#include "fulldo/network.hpp"

#include <algorithm>
#include <array>
#include <unordered_map>
#include <utility>

#include "circuits/support/details.hpp"
#include "circuits/support/diagram.hpp"
#include "circuits/support/float_guard.hpp"
#include "circuits/support/validation.hpp"
#include "fulldo/error.hpp"

namespace fulldo {

struct Network::Data {
  std::string name;
  Description description;
  std::vector<Variable> variables;
  std::vector<VariableId> topological_order;
  /// The keys point into `variables`.
  std::unordered_map<std::string_view, VariableId> ids;
  /// No value for a caption that several variables share.
  std::unordered_map<std::string_view, std::optional<VariableId>> ids_by_caption;
  std::vector<std::size_t> state_offsets = {0};
  std::vector<std::size_t> parameter_offsets = {0};
};

Network::Network(std::string name, std::vector<Variable> variables,
                 const ValidationOptions& options, Description description) {
  const FloatGuard guard;
  check_description(description);
  auto data = std::make_shared<Data>();
  data->topological_order = validate(name, variables, options);
  check_diagram(variables, description.diagram);
  data->name = std::move(name);
  data->description = std::move(description);
  data->variables = std::move(variables);
  data->ids.reserve(data->variables.size());
  for (const Variable& variable : data->variables) {
    const auto variable_id = static_cast<VariableId>(data->ids.size());
    data->ids.emplace(variable.name, variable_id);
    if (const std::string& caption = variable.details.caption; !caption.empty()) {
      const auto [entry, is_new] = data->ids_by_caption.emplace(caption, variable_id);
      if (!is_new) entry->second.reset();
    }
    data->state_offsets.push_back(data->state_offsets.back() + variable.states.size());
    data->parameter_offsets.push_back(data->parameter_offsets.back() + variable.parameters.size());
  }
  variables_ = data->variables;
  data_ = std::move(data);
}

Network Network::with_variables(std::vector<Variable> variables,
                                const ValidationOptions& options) const {
  Description kept{description().caption, description().comment, diagram_for(*this, variables)};
  return {name(), std::move(variables), options, std::move(kept)};
}

const std::string& Network::name() const { return data_->name; }

const Description& Network::description() const { return data_->description; }

std::span<const VariableId> Network::topological_order() const { return data_->topological_order; }

std::optional<VariableId> Network::find(std::string_view name) const {
  if (const auto named = data_->ids.find(name); named != data_->ids.end()) return named->second;
  const auto captioned = data_->ids_by_caption.find(name);
  return captioned == data_->ids_by_caption.end() ? std::nullopt : captioned->second;
}

VariableId Network::id(std::string_view name) const {
  if (const auto found = find(name)) return *found;
  throw Error(Errc::kUnknownName, unknown_variable_message(variables(), name));
}

State Network::state(VariableId id, std::string_view name) const {
  const Variable& variable = (*this)[id];
  if (const std::optional<State> found = find_state(variable, name)) return *found;
  throw Error(Errc::kUnknownName, unknown_state_message(variable, name));
}

std::size_t Network::state_offset(VariableId id) const { return data_->state_offsets[index(id)]; }

std::size_t Network::parameter_offset(VariableId id) const {
  return data_->parameter_offsets[index(id)];
}

std::size_t Network::state_count() const { return data_->state_offsets.back(); }

std::size_t Network::parameter_count() const { return data_->parameter_offsets.back(); }

bool Diagram::is_decision(VariableId variable) const {
  return std::ranges::find(decisions, variable, &DecisionNode::variable) != decisions.end();
}

bool Formula::holds(std::span<const VariableId> parents, std::span<const State> states) const {
  if (connective == Connective::kIs) return states[index(parents[parent])] == state;
  std::size_t count = 0;
  for (const Formula& operand : operands) count += operand.holds(parents, states) ? 1 : 0;
  switch (connective) {
    case Connective::kNot:
      return count == 0;
    case Connective::kAnd:
      return count == operands.size();
    case Connective::kOr:
      return count > 0;
    case Connective::kXor:
      return count % 2 == 1;
    default:
      return count >= least;
  }
}

std::string_view name_of(Connective connective) {
  constexpr std::array kNames = {"is", "not", "and", "or", "xor", "at_least"};
  return kNames.at(static_cast<std::size_t>(connective));
}

}  // namespace fulldo
