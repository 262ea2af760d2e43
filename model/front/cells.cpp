#include "model/front/cells.hpp"

#include <ranges>

#include "model/front/wording.hpp"

namespace fulldo::front {

std::vector<VariableId> listed(const Network& network, Asked asked) {
  if (!asked.empty()) return {asked.begin(), asked.end()};
  std::vector<VariableId> variables(network.size());
  for (std::uint32_t i = 0; i < variables.size(); ++i) variables[i] = VariableId{i};
  return variables;
}

std::size_t width_of(Extent extent, const Network& network, Asked asked) {
  std::size_t settings = 1;
  switch (extent) {
    case Extent::kOne:
      break;
    case Extent::kEachVariable:
      return asked.empty() ? network.size() : asked.size();
    case Extent::kEachState:
      return state_count(network, asked);
    case Extent::kEachParameter:
      return parameter_count(network, asked);
    case Extent::kEachSetting:
      for (const VariableId id : asked) settings *= network[id].states.size();
      break;
  }
  return settings;
}

Assignments setting_at(const Network& network, Asked variables, std::size_t entry) {
  Assignments setting;
  for (const VariableId id : variables) setting.emplace_back(id, 0);
  for (auto& place : std::views::reverse(setting)) {
    const std::size_t states = network[place.first].states.size();
    place.second = static_cast<State>(entry % states);
    entry /= states;
  }
  return setting;
}

bool holds_numbers(const Field& field) {
  return std::holds_alternative<std::vector<Quantity>>(field.cells) ||
         std::holds_alternative<LogarithmsOf>(field.cells);
}

std::string_view name_of(const Network& network, StateOf cell) {
  if (cell.state == kNone) return "";
  return network[cell.variable].states[static_cast<std::size_t>(cell.state)];
}

std::string cell_text(const Network& network, std::span<const VariableId> variables) {
  std::string text;
  for (const VariableId id : variables) text.append(text.empty() ? "" : ", ") += network[id].name;
  return text;
}

std::string cell_text(const Network& network, std::span<const StateOf> states) {
  std::string text;
  for (const StateOf state : states)
    text.append(text.empty() ? "" : ";") += name_of(network, state);
  return text;
}

std::string cell_text(const Network& network, const Assignments& assignments) {
  return describe_states(network, assignments, Naming::kNames);
}

}  // namespace fulldo::front
