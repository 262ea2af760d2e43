#include "python/src/arrays.hpp"

#include <cstdint>
#include <string_view>

namespace fulldo::python {
namespace {

// Never released, since they would outlive the interpreter.
nb::handle numpy_empty;
nb::handle numpy_int32;

template <class Number>
nb::object empty_array(const nb::object& shape) {
  return std::is_same_v<Number, double> ? numpy_empty(shape) : numpy_empty(shape, numpy_int32);
}

}  // namespace

template <class Number>
Array<Number>::Array(nb::handle array) {
  if (PyObject_GetBuffer(array.ptr(), &view_, PyBUF_C_CONTIGUOUS | PyBUF_FORMAT) != 0) {
    throw nb::python_error();
  }
  const bool is_double = std::is_same_v<Number, double>;
  if (std::string_view(view_.format) != (is_double ? "d" : "i") ||
      (view_.len > 0 && reinterpret_cast<std::uintptr_t>(view_.buf) % alignof(Number) != 0)) {
    PyBuffer_Release(&view_);
    throw nb::type_error(is_double ? "expected an aligned float64 array"
                                   : "expected an aligned int32 array");
  }
}

template <class Number>
Array<Number>::Array(std::size_t size) {
  view_new(empty_array<Number>(nb::int_(size)));
}

template <class Number>
Array<Number>::Array(std::size_t rows, std::size_t columns) {
  view_new(empty_array<Number>(nb::make_tuple(rows, columns)));
}

template <class Number>
void Array<Number>::view_new(nb::handle array) {
  if (PyObject_GetBuffer(array.ptr(), &view_, PyBUF_ND) != 0) throw nb::python_error();
}

template class Array<State>;
template class Array<double>;

void import_numpy() {
  const nb::module_ numpy = nb::module_::import_("numpy");
  numpy_empty = nb::object(numpy.attr("empty")).release();
  numpy_int32 = nb::object(numpy.attr("int32")).release();
}

nb::object array_of(std::span<const double> numbers) {
  const Array<double> array(numbers.size());
  std::ranges::copy(numbers, array.numbers().begin());
  return array.object();
}

}  // namespace fulldo::python
