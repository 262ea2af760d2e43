#include "python/src/settings.hpp"

#include <fmt/format.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>

#include "circuits/support/names.hpp"
#include "fulldo/selection.hpp"
#include "python/src/goals.hpp"
#include "python/src/names.hpp"

namespace fulldo::python {
namespace {

std::vector<std::string> texts_of(nb::handle value) {
  if (!is_several(value)) return {nb::cast<std::string>(nb::str(value))};
  std::vector<std::string> texts;
  for (const nb::handle item : value) texts.push_back(nb::cast<std::string>(nb::str(item)));
  return texts;
}

/// An empty list would otherwise mean all.
[[noreturn]] void reject_empty_list() {
  throw Error(Errc::kInvalidArgument,
              "the list of variables is empty; name at least one, or pass None for all");
}

std::uint64_t whole_of(std::string_view name, nb::handle value) {
  const nb::object number = nb::steal(PyNumber_Index(value.ptr()));
  if (!number.is_valid()) throw nb::python_error();
  std::uint64_t whole = 0;
  if (nb::try_cast(number, whole)) return whole;
  throw Error(Errc::kInvalidArgument, fmt::format("{} is {}; it must be a whole number from 0",
                                                  name, nb::str(number).c_str()));
}

Settings::Value value_of(const SettingDefinition& definition, const Network& network,
                         nb::handle value) {
  switch (definition.kind) {
    case SettingKind::kFlag:
      return static_cast<bool>(nb::bool_(value));
    case SettingKind::kCount:
    case SettingKind::kWhole:
      return whole_of(definition.name, value);
    case SettingKind::kVariable:
      return std::vector{variable_of(network, value)};
    case SettingKind::kVariables: {
      const std::vector<std::string> patterns = texts_of(value);
      if (patterns.empty() && definition.is_positional) reject_empty_list();
      return select_variables(network, patterns);
    }
    case SettingKind::kLevers:
      return levers_of(network, value);
    case SettingKind::kAssignment: {
      const Outcome outcome = outcome_of(network, value);
      return Assignments{{outcome.variable, outcome.state}};
    }
    case SettingKind::kAssignments:
      return assignments_of(network, value);
    case SettingKind::kOutcome:
      return outcome_goal_of(network, value);
    case SettingKind::kValues:
      return value_goal_of(network, value);
    case SettingKind::kCosts:
      return costs_of(network, value);
    case SettingKind::kActionFile:
      return actions_in(network, value);
    case SettingKind::kAmount:
    case SettingKind::kFraction:
    case SettingKind::kBytes:
    case SettingKind::kText:
    case SettingKind::kPath:
    case SettingKind::kTexts:
    case SettingKind::kEquations:
      break;
  }
  return read_setting(definition, texts_of(value), &network);
}

}  // namespace

Settings settings_of(const QuestionDefinition& question, const Network& network,
                     nb::handle values) {
  Settings settings;
  for (const auto& [name, value] : nb::borrow<nb::dict>(values)) {
    if (value.is_none()) continue;
    const SettingDefinition& definition = question.setting_named(nb::cast<std::string_view>(name));
    settings.set(definition.name, value_of(definition, network, value));
  }
  return settings;
}

Levers levers_of(const Network& network, nb::handle levers) {
  if (levers.is_none()) return {};
  Assignments actions;
  if (!is_mapping(levers)) actions = select_actions(network, texts_of(levers));
  for (const nb::handle item : is_mapping(levers) ? levers.attr("items")() : nb::tuple()) {
    const nb::object states = item[1];
    for (const VariableId id : select_variables(network, texts_of(nb::str(item[0])))) {
      const std::size_t before = actions.size();
      for (const nb::handle state : is_several(states) ? states : nb::make_tuple(states)) {
        actions.emplace_back(id, state.is_none() ? kNone : state_of(network, id, state));
      }
      if (actions.size() > before) continue;
      throw Error(Errc::kInvalidArgument,
                  fmt::format("the lever {} has no states; name at least one, or pass None for all",
                              quote(network[id].name)));
    }
  }
  if (actions.empty()) reject_empty_list();
  return levers_for(actions);
}

}  // namespace fulldo::python
