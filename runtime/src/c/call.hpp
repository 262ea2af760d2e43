#pragma once

#include <cmath>
#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include "fulldo/evaluator.hpp"
#include "runtime/src/c/boundary.hpp"

/// The arrays only grow, so a query allocates nothing once one of its size has been answered.
struct fulldo_evaluator {  // NOLINT(readability-identifier-naming)
  fulldo::Evaluator evaluator;
  fulldo::Query row{evaluator.circuit().network()};
  std::vector<fulldo::VariableId> asked;
  std::vector<fulldo::Wide> evidence;
  std::vector<fulldo::Wide> answers;
};

namespace fulldo::c {

/// The evaluator and the query of one call from C, checked and in C++'s terms.
class Call {
 public:
  Call(fulldo_evaluator* handle, const fulldo_query* query);

  [[nodiscard]] Evaluator& evaluator() const { return handle_.evaluator; }
  [[nodiscard]] const Network& network() const { return network_; }
  [[nodiscard]] const Batch& batch() const { return batch_; }
  [[nodiscard]] Asked asked() const { return handle_.asked; }

  /// Valid until the next row is taken.
  [[nodiscard]] const Query& row(std::size_t number) const;
  /// Throws Error unless there is exactly one.
  [[nodiscard]] const Query& only_row() const;

  /// Room for each row's P(e), and for `count` answers.
  [[nodiscard]] std::span<Wide> evidence() const;
  [[nodiscard]] std::span<Wide> answers(std::size_t count) const;

  /// The caller's array, which must have `width` entries for each row.
  template <class T>
  [[nodiscard]] std::span<T> per_row(T* first, std::size_t count, std::size_t width,
                                     std::string_view name) const {
    check_count(count, width, name);
    return array(first, count, name);
  }

  /// The same, or nothing if `count` is 0.
  template <class T>
  [[nodiscard]] std::span<T> optional_per_row(T* first, std::size_t count, std::size_t width,
                                              std::string_view name) const {
    return count == 0 ? std::span<T>() : per_row(first, count, width, name);
  }

 private:
  void check_count(std::size_t count, std::size_t width, std::string_view name) const;

  fulldo_evaluator& handle_;
  const Network& network_;
  Batch batch_;
};

[[nodiscard]] inline Scale scale_of(fulldo_scale scale) {
  return scale == FULLDO_LOG ? Scale::kLog : Scale::kLinear;
}

/// As on_scale(), but most numbers need no call.
[[nodiscard]] inline double converted(Wide number, fulldo_scale scale) {
  const bool is_plain = scale == FULLDO_LINEAR && number.exponent == 0 &&
                        (std::isnormal(number.significand) || number.is_zero());
  return is_plain ? number.significand : on_scale(number, scale_of(scale));
}

/// Fills `out` from the start of `numbers`. Throws Error for one that does not fit.
void convert(std::span<const Wide> numbers, fulldo_scale scale, std::span<double> out);

}  // namespace fulldo::c
