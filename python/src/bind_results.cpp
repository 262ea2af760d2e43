// Turns an answer's numbers into dicts. In Python that takes many times as long as the query.

#include "python/src/arrays.hpp"
#include "python/src/bindings.hpp"

namespace fulldo::python {
namespace {

/// Takes the numbers of one variable's states off the front of `numbers`.
nb::dict take_states(nb::handle states, std::span<const double>& numbers) {
  const auto names = nb::cast<nb::tuple>(states);
  if (names.size() > numbers.size()) throw nb::value_error("the answer's array is too short");
  nb::dict by_state;
  const double* number = numbers.data();
  for (const nb::handle name : names) by_state[name] = nb::float_(*number++);
  numbers = numbers.subspan(names.size());
  return by_state;
}

nb::dict numbers_by_state(nb::handle states, nb::handle array, std::size_t start) {
  const Array<double> answer(array);
  std::span<const double> rest = answer.numbers().subspan(std::min(start, answer.numbers().size()));
  return take_states(states, rest);
}

nb::dict numbers_by_variable(nb::handle states_of, nb::handle variables, nb::handle array) {
  const Array<double> answer(array);
  std::span<const double> rest = answer.numbers();
  nb::dict by_variable;
  for (const nb::handle name : variables) by_variable[name] = take_states(states_of[name], rest);
  return by_variable;
}

}  // namespace

void bind_results(nb::module_& module) {
  define(module, "numbers_by_state", numbers_by_state);
  define(module, "numbers_by_variable", numbers_by_variable);
}

}  // namespace fulldo::python
