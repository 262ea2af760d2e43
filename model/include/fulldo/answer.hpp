#pragma once

// What any question returns: named fields, stored by column. Tables, JSON, CSV and Python's columns
// are all written from these, so a field that is added here reaches every interface.

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "fulldo/effects.hpp"
#include "fulldo/network.hpp"
#include "fulldo/settings.hpp"
#include "fulldo/wide.hpp"

namespace fulldo {

/// A number that may be negative, undefined, or too small for a double.
class Quantity {
 public:
  Quantity() = default;
  Quantity(Wide number) : number_(number) {}
  Quantity(double number) : number_{number} {}
  Quantity(Change change) : number_(change.size) {
    if (change.falls) number_.significand = -number_.significand;
  }
  template <class Number>
  Quantity(const std::optional<Number>& number) {
    if (number) *this = *number;
  }

  [[nodiscard]] bool is_defined() const { return !std::isnan(number_.significand); }
  [[nodiscard]] bool is_negative() const { return number_.significand < 0; }
  [[nodiscard]] Wide size() const { return {std::abs(number_.significand), number_.exponent}; }
  /// Both are NaN if it is undefined.
  [[nodiscard]] double value() const {
    if (number_.exponent == 0) return number_.significand;
    return std::copysign(size().value(), number_.significand);
  }
  [[nodiscard]] double log() const { return is_defined() ? size().log() : number_.significand; }

 private:
  Wide number_{std::numeric_limits<double>::quiet_NaN()};
};

/// A cell that shows a state's name. It is empty for kNone.
struct StateOf {
  VariableId variable{};
  State state = 0;
};

/// A cell that shows the parents' states that select a row of a variable's parameters.
struct RowOf {
  VariableId variable{};
  std::size_t row = 0;
};

/// In place of cells: the logarithms of another field, which are worked out only if they are shown.
struct LogarithmsOf {
  std::size_t field = 0;
};

/// A string_view is one of our own words, and lives as long as the program. A string is any text.
using Cells =
    std::variant<std::vector<Quantity>, LogarithmsOf, std::vector<std::int64_t>, std::vector<bool>,
                 std::vector<std::string_view>, std::vector<std::string>, std::vector<VariableId>,
                 std::vector<StateOf>, std::vector<RowOf>, std::vector<std::vector<VariableId>>,
                 std::vector<std::vector<StateOf>>, std::vector<Assignments>>;

/// How many cells a field has in each record, in terms of Answer::variables.
enum class Extent : std::uint8_t {
  kOne,
  kEachVariable,
  kEachState,
  kEachParameter,
  /// Each joint state of the variables, the last one fastest.
  kEachSetting,
};

struct Field {
  std::string_view name;
  Cells cells;
  Extent extent = Extent::kOne;
  /// Neighbouring fields with one group share an object of that name in JSON. In a group of single
  /// cells, a variable and its state are written as {V: s}.
  std::string_view group;
  /// In a flat table, a field of several cells has columns such as "P(V=s)", for the function "P".
  /// Without a function, a field for each variable has the variables' names, and any other is
  /// left out.
  std::string_view function;
};

/// Records with the same fields.
struct Records {
  std::size_t size = 0;
  std::vector<Field> fields;

  /// Throws Error for a name that no field has.
  [[nodiscard]] const Field& operator[](std::string_view name) const;
  /// A group may repeat a name from outside it.
  [[nodiscard]] const Field& in_group(std::string_view group, std::string_view name) const;
  /// The cells of a field of numbers.
  [[nodiscard]] const std::vector<Quantity>& numbers(std::string_view name,
                                                     std::string_view group = {}) const {
    return std::get<std::vector<Quantity>>(in_group(group, name).cells);
  }
};

/// The rows of all cases, one case after another.
struct List {
  std::string_view name;
  Records rows;
  /// For each case, where its rows end.
  std::vector<std::size_t> ends;
};

constexpr std::string_view kAnswered = "ok";
/// The case's evidence has probability 0.
constexpr std::string_view kImpossible = "impossible";
/// The name of the list of rows that are not ranked.
constexpr std::string_view kApart = "apart";

/// The answer for one query, or for each of many, which are called cases.
struct Answer {
  /// For each case: kAnswered, kImpossible, or why its first list is empty.
  std::vector<std::string_view> statuses;
  /// What extents refer to. Empty means all of the network's.
  std::vector<VariableId> variables;
  /// A record for each case.
  Records cases;
  /// A ranking comes first, and holds ranked rows only. Any others follow in kApart.
  std::vector<List> lists;

  /// Throws Error for a name that no list has.
  [[nodiscard]] const List& list(std::string_view name) const;
  /// In all fields and lists.
  [[nodiscard]] std::size_t cell_count() const;
  /// Adds the cases of a later answer to the same inquiry.
  void append(const Answer& later);
};

}  // namespace fulldo
