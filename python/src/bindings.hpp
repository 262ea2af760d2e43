#pragma once

// fulldo._core is private, and takes its arguments by position. _core.pyi describes it, and the
// package's Python source gives it keywords, defaults and labels.

#include <nanobind/nanobind.h>

#include <utility>

#include "python/src/interpreter.hpp"

namespace fulldo::python {

/// Defines a function whose arguments may all be None, which nanobind otherwise refuses.
template <class Result, class... Arguments>
void define(nb::module_& module, const char* name, Result (*function)(Arguments...)) {
  [&]<std::size_t... Positions>(std::index_sequence<Positions...>) {
    module.def(name, function, (static_cast<void>(Positions), nb::arg().none())...);
  }(std::index_sequence_for<Arguments...>());
}

void bind_models(nb::module_& module);
void bind_diagrams(nb::module_& module);
void bind_files(nb::module_& module);
void bind_tables(nb::module_& module);
void bind_passes(nb::module_& module);
void bind_questions(nb::module_& module);
void bind_results(nb::module_& module);
void bind_samples(nb::module_& module);
void bind_slices(nb::module_& module);
void bind_learning(nb::module_& module);
void bind_pictures(nb::module_& module);

}  // namespace fulldo::python
