// Making models, compiling them, and saying what they hold.

#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <string>
#include <unordered_map>
#include <vector>

#include "fulldo/determined_scope.hpp"
#include "fulldo/gate.hpp"
#include "fulldo/named_intervals.hpp"
#include "fulldo/policy.hpp"
#include "fulldo/selection.hpp"
#include "python/src/arrays.hpp"
#include "python/src/bindings.hpp"
#include "python/src/details.hpp"
#include "python/src/names.hpp"

namespace fulldo::python {
namespace {

using Texts = std::vector<std::string>;

std::vector<double> numbers_of(const nb::object& array) {
  const Array<double> held(array);
  return {held.numbers().begin(), held.numbers().end()};
}

/// From a connective's number, a parent's place, a state, a least count and the operands.
Formula formula_of(nb::handle parts) {
  Formula formula{static_cast<Connective>(nb::cast<int>(parts[0])),
                  nb::cast<std::uint32_t>(parts[1]), nb::cast<State>(parts[2]),
                  nb::cast<std::uint32_t>(parts[3])};
  for (const nb::handle operand : nb::object(parts[4]))
    formula.operands.push_back(formula_of(operand));
  return formula;
}

/// As users write it: ("and", ("is", "A", "failed"), ...).
nb::tuple tuple_of(const Engine& engine, const Variable& gate, const Formula& formula) {
  nb::list parts;
  parts.append(std::string(name_of(formula.connective)));
  if (formula.connective == Connective::kAtLeast) parts.append(formula.least);
  if (formula.connective == Connective::kIs) {
    parts.append(engine.name(gate.parents[formula.parent]));
    parts.append(engine.name(gate.parents[formula.parent], formula.state));
  }
  for (const Formula& operand : formula.operands) parts.append(tuple_of(engine, gate, operand));
  return nb::tuple(parts);
}

nb::object formula(const Engine& engine, nb::handle variable) {
  const Variable& gate = engine.network()[variable_of(engine.network(), variable)];
  return tuple_of(engine, gate, gate.formula);
}

/// From tuples of a name, states, parents' names, parameters, the mechanism's number, details or
/// None, and a formula or None.
Engine build(const std::string& name, const nb::list& described, const std::string& caption,
             const std::string& comment, bool normalize, std::uint64_t max_memory) {
  std::vector<Variable> variables;
  std::unordered_map<std::string, VariableId> ids;
  for (const nb::handle entry : described) {
    variables.push_back({nb::cast<std::string>(entry[0]),
                         nb::cast<Texts>(entry[1]),
                         {},
                         numbers_of(entry[3]),
                         static_cast<Mechanism>(nb::cast<int>(entry[4]))});
    if (!entry[6].is_none()) variables.back().formula = formula_of(entry[6]);
    Details& details = variables.back().details;
    if (!entry[5].is_none()) details = details_of(entry[5]);
    if (details.edges.empty() && details.levels.empty()) {
      details.edges = edges_in_names(variables.back().states);
    }
    ids.emplace(variables.back().name, static_cast<VariableId>(variables.size() - 1));
  }
  for (std::size_t i = 0; i < variables.size(); ++i) {
    for (const std::string& parent : nb::cast<Texts>(described[i][2])) {
      variables[i].parents.push_back(ids.at(parent));
    }
  }
  return {{Network(name, std::move(variables), {.normalize = normalize, .note = note},
                   {caption, comment})},
          max_memory};
}

Engine compile_declared(const Engine& engine, nb::handle observed, nb::handle fixed,
                        nb::handle levers, nb::handle targets, double effort, std::uint64_t seed,
                        unsigned threads, nb::handle progress) {
  const Network& network = engine.network();
  const std::uint64_t max_memory = engine.max_memory_bytes();
  Declarations declarations{variables_of(network, observed), assignments_of(network, fixed)};
  if (!levers.is_none()) declarations.levers = variables_of(network, levers);
  if (!targets.is_none()) declarations.targets = variables_of(network, targets);
  const Call call(threads, progress);
  const Circuit circuit = without_gil([&] {
    return compile_with(
        call.resources(), network,
        {.scope = determined_scope(engine.compiled(), declarations, call.resources()),
         .effort = effort,
         .max_memory_bytes = max_memory,
         .seed = seed,
         .max_work = engine.compiled().max_work()});
  });
  return Engine(engine.compiled()
                    .with({circuit.network(), circuit})
                    .following_policies(engine.compiled().under_policy()));
}

Engine network_of(const Engine& engine, std::uint64_t max_memory) {
  return Engine(CompiledModel({engine.network()}, max_memory)
                    .following_policies(engine.compiled().under_policy()));
}

/// From tuples of a variable, the parents that it reads, and its table.
Engine follow_policies(const Engine& engine, const nb::list& described) {
  std::vector<Policy> policies;
  for (const nb::handle entry : described) {
    policies.push_back({variable_of(engine.network(), entry[0]),
                        variables_of(engine.network(), entry[1]), numbers_of(entry[2])});
  }
  return Engine(without_gil([&] { return engine.compiled().with_policies(policies); }));
}

nb::list under_policy(const Engine& engine) {
  return names_of(engine, engine.compiled().under_policy());
}

Engine following_policies(const Engine& engine, nb::handle variables) {
  return Engine(engine.compiled().following_policies(variables_of(engine.network(), variables)));
}

nb::list describe(const Engine& engine) {
  nb::list described;
  for (const Variable& variable : engine.network().variables()) {
    described.append(nb::make_tuple(
        variable.name, variable.states, names_of(engine, variable.parents),
        static_cast<int>(variable.mechanism),
        variable.details == Details() ? nb::none() : nb::object(dict_of(variable.details))));
  }
  return described;
}

nb::object parameters(const Engine& engine, nb::handle variable, bool expand) {
  const VariableId id = variable_of(engine.network(), variable);
  if (expand) return array_of(full_table(engine.network(), id));
  return array_of(engine.network()[id].parameters);
}

std::uint32_t variable_number(const Engine& engine, nb::handle variable) {
  return index(variable_of(engine.network(), variable));
}

State state_number(const Engine& engine, nb::handle variable, nb::handle state) {
  return state_of(engine.network(), variable_of(engine.network(), variable), state);
}

nb::list select(const Engine& engine, const Texts& patterns) {
  return names_of(engine, select_variables(engine.network(), patterns));
}

nb::list scope_of(const Engine& engine) {
  nb::list scope;
  for (const VariableScope& each : engine.model().circuit.value().scope()) {
    scope.append(
        nb::make_tuple(static_cast<int>(each.finding), each.fixed_state, each.lever, each.target));
  }
  return scope;
}

nb::object statistics_of(const Engine& engine) {
  using namespace nb::literals;
  const Circuit& circuit = engine.model().circuit.value();
  const CircuitStatistics statistics = circuit.statistics();
  const nb::object record = nb::borrow(reinterpret_cast<PyObject*>(&PyDict_Type));
  nb::list dense;
  for (const DenseStatistics& each : statistics.dense) {
    dense.append(record("variables"_a = each.variables, "layers"_a = each.layers,
                        "terms"_a = each.terms, "largest_table"_a = each.largest_table,
                        "slices"_a = each.slices));
  }
  nb::list sparse;
  for (const SparseStatistics& each : statistics.sparse) {
    sparse.append(record("question"_a = static_cast<int>(each.question),
                         "takes_interventions"_a = each.takes_interventions,
                         "layers"_a = each.layers, "terms"_a = each.terms));
  }
  nb::object found =
      record("format_version"_a = statistics.format_version, "bytes"_a = circuit.image().size(),
             "workspace_bytes"_a = circuit.workspace_bytes(),
             "general"_a = is_general(circuit.scope()), "dense"_a = dense, "sparse"_a = sparse);
  if (statistics.reduced_states) found["reduced_states"] = *statistics.reduced_states;
  return found;
}

}  // namespace

void bind_models(nb::module_& module) {
  nb::class_<Engine>(module, "Engine")
      .def_prop_ro("name", [](const Engine& engine) { return engine.network().name(); })
      .def_prop_ro("caption",
                   [](const Engine& engine) { return engine.network().description().caption; })
      .def_prop_ro("comment",
                   [](const Engine& engine) { return engine.network().description().comment; })
      .def_prop_ro("is_compiled",
                   [](const Engine& engine) { return engine.model().circuit.has_value(); })
      .def_prop_ro("max_memory", &Engine::max_memory_bytes)
      .def_prop_ro("max_work", [](const Engine& engine) { return engine.compiled().max_work(); });
  define(module, "default_max_memory", default_max_memory_bytes);
  define(module, "build", build);
  define(module, "compile", compile_declared);
  define(module, "network_of", network_of);
  define(module, "with_policies", follow_policies);
  define(module, "under_policy", under_policy);
  define(module, "following_policies", following_policies);
  define(module, "describe", describe);
  define(module, "formula", formula);
  define(module, "parameters", parameters);
  define(module, "variable_number", variable_number);
  define(module, "state_number", state_number);
  define(module, "select", select);
  define(module, "scope", scope_of);
  define(module, "statistics", statistics_of);
}

}  // namespace fulldo::python
