#include "python/src/names.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>

#include "circuits/support/names.hpp"
#include "model/front/state_reader.hpp"
#include "model/front/syntax.hpp"

namespace fulldo::python {
namespace {

bool is_text(nb::handle object) { return PyUnicode_Check(object.ptr()); }

/// None, NaN or pandas.NA.
bool is_missing(nb::handle value) {
  return value.is_none() || std::string_view(Py_TYPE(value.ptr())->tp_name).ends_with("NAType") ||
         (PyFloat_Check(value.ptr()) && std::isnan(PyFloat_AsDouble(value.ptr())));
}

/// Valid while `text` lives.
std::string_view view_of(nb::handle text) {
  Py_ssize_t size = 0;
  const char* const bytes = PyUnicode_AsUTF8AndSize(text.ptr(), &size);
  if (bytes == nullptr) throw nb::python_error();
  return {bytes, static_cast<std::size_t>(size)};
}

/// Calls `visit(key, value)` for a dict, or not at all for None.
template <class Visit>
void for_each_item(nb::handle items, const Visit& visit) {
  if (items.is_none()) return;
  if (!PyDict_Check(items.ptr())) throw nb::type_error("expected a dict of names");
  PyObject* key = nullptr;
  PyObject* value = nullptr;
  for (Py_ssize_t position = 0; PyDict_Next(items.ptr(), &position, &key, &value) != 0;) {
    visit(nb::borrow(key), nb::borrow(value));
  }
}

[[noreturn]] void reject_finding(const Variable& variable, std::string_view cause) {
  throw Error(Errc::kInvalidEvidence,
              fmt::format("the finding on {} {}", quote(variable.name), cause));
}

void observe_likelihood(Query& query, VariableId id, nb::handle weights_by_state) {
  const Variable& variable = query.network()[id];
  std::vector<double> weights(variable.states.size());
  std::vector<bool> is_named(weights.size());
  for_each_item(weights_by_state, [&](nb::handle name, nb::handle weight) {
    const auto state = static_cast<std::size_t>(state_of(query.network(), id, name));
    is_named[state] = nb::try_cast(weight, weights[state]);
  });
  if (is_named != std::vector(weights.size(), true)) {
    reject_finding(
        variable,
        fmt::format("needs a number as the likelihood of each of its {} states", weights.size()));
  }
  query.observe_likelihood(id, weights);
}

void observe_one_of(Query& query, VariableId id, nb::handle names) {
  std::vector<State> states;
  for (const nb::handle name : names) {
    // Other libraries would take [0, 1] as a likelihood.
    if (!is_text(name) && !PyAnySet_Check(names.ptr())) {
      reject_finding(query.network()[id],
                     "is a list of numbers; write {state: weight, ...} for a likelihood, or "
                     "{state, ...} for a set of states");
    }
    states.push_back(state_of(query.network(), id, name));
  }
  states.size() == 1 ? query.observe(id, states.front()) : query.observe_one_of(id, states);
}

void observe(Query& query, VariableId id, nb::handle finding) {
  PyObject* const object = finding.ptr();
  if (is_text(finding)) {
    query.observe(id, query.network().state(id, view_of(finding)));
  } else if (PyDict_Check(object)) {
    observe_likelihood(query, id, finding);
  } else if (PyList_Check(object) || PyTuple_Check(object) || PyAnySet_Check(object)) {
    observe_one_of(query, id, finding);
  } else if (!is_missing(finding)) {
    query.observe(id, state_of(query.network(), id, finding));
  }
}

void intervene(Query& query, VariableId id, nb::handle state) {
  const Variable& variable = query.network()[id];
  if (PyDict_Check(state.ptr())) {
    throw Error(Errc::kInvalidEvidence,
                fmt::format("do= forces {} into one state; for a distribution, ask the model that "
                            "with_policies() returns",
                            quote(variable.name)));
  }
  if (is_missing(state)) return;
  query.intervene(id, is_text(state)
                          ? front::parse_forced_state(query.network(), id, view_of(state))
                          : state_of(query.network(), id, state));
}

}  // namespace

// Asking for an attribute by name takes as long as a small query, so the usual types come first.

bool is_several(nb::handle value) {
  return !is_text(value) && (PyList_Check(value.ptr()) || nb::hasattr(value, "__iter__"));
}

bool is_mapping(nb::handle value) {
  if (is_text(value) || PyList_CheckExact(value.ptr())) return false;
  return PyDict_Check(value.ptr()) || nb::hasattr(value, "items");
}

VariableId variable_of(const Network& network, nb::handle name) {
  return is_text(name) ? network.id(view_of(name)) : network.id(view_of(nb::str(name)));
}

State state_of(const Network& network, VariableId variable, nb::handle name) {
  if (is_text(name)) return network.state(variable, view_of(name));
  // As a cell of a table is read: True is the state "TRUE", and 1.0 is the state "1".
  const nb::str spelling(name);
  const State state = front::StateReader(network[variable]).read(view_of(spelling)).value_or(kNone);
  return state != kNone ? state : network.state(variable, view_of(spelling));
}

std::vector<VariableId> variables_of(const Network& network, nb::handle names) {
  std::vector<VariableId> variables;
  if (names.is_none()) return variables;
  for (const nb::handle name : names) variables.push_back(variable_of(network, name));
  return variables;
}

std::vector<std::pair<VariableId, State>> assignments_of(const Network& network,
                                                         nb::handle states) {
  std::vector<std::pair<VariableId, State>> assignments;
  for_each_item(states, [&](nb::handle name, nb::handle state) {
    const VariableId variable = variable_of(network, name);
    assignments.emplace_back(variable, state_of(network, variable, state));
  });
  return assignments;
}

Outcome outcome_of(const Network& network, nb::handle outcome) {
  if (!PyDict_Check(outcome.ptr()) || nb::len(outcome) != 1) {
    throw Error(Errc::kInvalidArgument,
                "the outcome is one state of one variable; write it as {variable: state}");
  }
  const auto [variable, state] = assignments_of(network, outcome).front();
  return {variable, state};
}

nb::list names_of(const Engine& engine, std::span<const VariableId> variables) {
  nb::list names;
  for (const VariableId variable : variables) names.append(engine.name(variable));
  return names;
}

nb::dict names_of(const Engine& engine, std::span<const std::pair<VariableId, State>> assignments) {
  nb::dict names;
  for (const auto& [variable, state] : assignments) {
    names[engine.name(variable)] = engine.name(variable, state);
  }
  return names;
}

CallQuery::CallQuery(Engine& engine, nb::handle findings, nb::handle interventions)
    : query_(engine.spare_query()) {
  Query& query = query_->clear();
  const Network& network = query.network();
  std::size_t position = 0;
  for_each_item(findings, [&](nb::handle name, nb::handle finding) {
    // Only a plain str cannot change its text, or run code when it is dropped.
    if (!PyUnicode_CheckExact(name.ptr()) || !PyUnicode_CheckExact(finding.ptr())) {
      return observe(query, variable_of(network, name), finding);
    }
    const NameCache::Named& named = engine.findings_seen().variable(
        network, position++, name, [&] { return variable_of(network, name); });
    const auto read_state = [&] { return network.state(named.variable, view_of(finding)); };
    query.observe(named.variable, NameCache::state(named, finding, read_state));
  });
  for_each_item(interventions, [&](nb::handle name, nb::handle state) {
    intervene(query, variable_of(query.network(), name), state);
  });
}

}  // namespace fulldo::python
