#pragma once

// NumPy arrays through the buffer protocol, which costs a fraction of what nb::ndarray does a call.

#include <algorithm>
#include <cstddef>
#include <span>
#include <type_traits>

#include "fulldo/network.hpp"
#include "python/src/interpreter.hpp"

namespace fulldo::python {

/// Holds the memory of a contiguous array of State or of double. Destroy it with the GIL held.
template <class Number>
class Array {
 public:
  /// Throws TypeError for any other kind of object.
  explicit Array(nb::handle array);
  /// New NumPy arrays, which own their memory. It is not yet filled.
  explicit Array(std::size_t size);
  Array(std::size_t rows, std::size_t columns);
  Array(const Array&) = delete;
  Array& operator=(const Array&) = delete;
  ~Array() { PyBuffer_Release(&view_); }

  [[nodiscard]] std::span<Number> numbers() const {
    return {static_cast<Number*>(view_.buf), static_cast<std::size_t>(view_.len) / sizeof(Number)};
  }
  [[nodiscard]] std::span<const Py_ssize_t> shape() const {
    return {view_.shape, static_cast<std::size_t>(view_.ndim)};
  }
  [[nodiscard]] nb::object object() const { return nb::borrow(view_.obj); }

 private:
  /// Its type is known, and spelling that out is most of what a view costs.
  void view_new(nb::handle array);

  Py_buffer view_{};
};

/// Call once, before any Array is made.
void import_numpy();

[[nodiscard]] nb::object array_of(std::span<const double> numbers);

}  // namespace fulldo::python
