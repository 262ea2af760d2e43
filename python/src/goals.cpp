#include "python/src/goals.hpp"

#include <fmt/format.h>
#include <nanobind/stl/string.h>

#include "circuits/support/names.hpp"
#include "model/front/action_table.hpp"
#include "python/src/names.hpp"

namespace fulldo::python {
namespace {

double amount_of(const Variable& variable, nb::handle number) {
  double amount = 0;
  if (nb::try_cast(number, amount)) return amount;
  throw Error(Errc::kInvalidArgument,
              fmt::format("{} for {} is not a number; write {{variable: {{state: number}}}}",
                          nb::repr(number).c_str(), quote(variable.name)));
}

Worth worth_of(const Network& network, VariableId id, nb::handle amounts) {
  if (amounts.is_none()) return own_worth(network, id);
  if (!is_mapping(amounts)) {
    throw Error(
        Errc::kInvalidArgument,
        fmt::format("the value of {} is {{state: amount}}, or None if its states are numbers",
                    quote(network[id].name)));
  }
  Worth worth{id, std::vector<double>(network[id].states.size())};
  for (const nb::handle item : amounts.attr("items")()) {
    worth.amounts[static_cast<std::size_t>(state_of(network, id, item[0]))] =
        amount_of(network[id], item[1]);
  }
  return worth;
}

}  // namespace

Goal outcome_goal_of(const Network& network, nb::handle outcome) {
  if (!PyDict_Check(outcome.ptr()) || nb::len(outcome) != 1) {
    throw Error(Errc::kInvalidArgument,
                "the outcome is one variable's state, or several of its states; write it as "
                "{variable: state} or {variable: [states]}");
  }
  const auto [name, named] = *nb::borrow<nb::dict>(outcome).begin();
  const VariableId id = variable_of(network, name);
  if (is_mapping(named)) {
    throw Error(Errc::kInvalidArgument,
                "an outcome has no amounts; give those as " + setting("value"));
  }
  std::vector<State> states;
  for (const nb::handle state : is_several(named) ? nb::borrow(named) : nb::make_tuple(named)) {
    states.push_back(state_of(network, id, state));
  }
  return outcome_goal(network, id, states);
}

Goal value_goal_of(const Network& network, nb::handle values) {
  Goal goal;
  if (is_mapping(values)) {
    for (const nb::handle item : values.attr("items")()) {
      goal.worths.push_back(worth_of(network, variable_of(network, item[0]), item[1]));
    }
    return goal;
  }
  for (const nb::handle name : is_several(values) ? nb::borrow(values) : nb::make_tuple(values)) {
    goal.worths.push_back(own_worth(network, variable_of(network, name)));
  }
  return goal;
}

std::vector<Action> costs_of(const Network& network, nb::handle costs) {
  std::vector<Action> actions;
  for (const auto& [name, cost] : nb::borrow<nb::dict>(costs)) {
    const VariableId id = variable_of(network, name);
    if (!is_mapping(cost)) {
      actions.push_back({id, kNone, amount_of(network[id], cost)});
      continue;
    }
    for (const nb::handle item : cost.attr("items")()) {
      actions.push_back({id, state_of(network, id, item[0]), amount_of(network[id], item[1])});
    }
  }
  return actions;
}

std::vector<Action> actions_in(const Network& network, nb::handle file) {
  const auto split = [&](char delimiter) {
    const nb::object found = file.attr("split")(std::string(1, delimiter));
    front::TextTable table;
    for (const nb::handle row : nb::object(found[0])) {
      table.rows.push_back({nb::cast<std::size_t>(row[0])});
      for (const nb::handle cell : nb::object(row[1])) {
        table.rows.back().cells.push_back(nb::cast<std::string>(cell));
      }
    }
    if (!found[1].is_none()) table.fault = nb::cast<std::string>(found[1]);
    return table;
  };
  return front::read_action_table(network, nb::cast<std::string>(file.attr("name")), split);
}

}  // namespace fulldo::python
