#pragma once

// Gives the variables of a graph their states, from the values in a table's columns.

#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "fulldo/compiled_model.hpp"
#include "fulldo/network.hpp"

namespace fulldo {

/// A numeric column with more values than this is cut into intervals. Months and a scale from 0 to
/// 10 stay whole.
constexpr std::size_t kMostLevels = 12;
/// Five strata remove about nine tenths of a confounder's bias (Cochran, 1968). A cause with
/// thousands of cases gets more.
constexpr std::size_t kDefaultBins = 5;
/// A column with more different texts holds names or notes, and not states.
constexpr std::size_t kMostTextStates = 1000;

/// The values of one column, in bounded memory. What it holds does not depend on their order.
class ColumnValues {
 public:
  /// A cell that is not missing, without the blanks around it. It may be a number.
  void add(std::string_view cell, double weight = 1);
  /// NaN is missing.
  void add(double number, double weight = 1);
  /// The states and their order, for a column that knows them. Its cells then do not matter.
  void declare(std::vector<std::string> states) { declared_ = std::move(states); }

  [[nodiscard]] const std::vector<std::string>& declared() const { return declared_; }
  /// The weight of each spelling, numbers too. Past kMostTextStates it takes no new ones.
  [[nodiscard]] std::map<std::string, double> spellings() const;
  /// The weight of each number. Very many are rounded towards zero, and then counted together.
  [[nodiscard]] std::map<double, double> numbers() const;
  /// A cell that is not a number, if there is one.
  [[nodiscard]] const std::optional<std::string>& some_text() const { return some_text_; }

 private:
  void add_number(double number, double weight);

  struct TextHash : std::hash<std::string_view> {
    using is_transparent = void;
  };
  struct Spelling {
    double weight = 0;
    std::optional<double> number;
  };

  std::vector<std::string> declared_;
  std::unordered_map<std::string, Spelling, TextHash, std::equal_to<>> spellings_;
  /// Those that are not among the spellings.
  std::unordered_map<double, double> numbers_;
  unsigned dropped_bits_ = 0;
  std::optional<std::string> some_text_;
};

/// The model's graph with uniform tables, and states in their natural order. A network that has
/// states is returned as it is. `columns` has one for each variable. A variable without values is
/// hidden, and gets enough states to carry what its children share.
///
/// Each of `bins` is "N", for at most N states from any numeric column, "V=N" for that of one, or
/// "V=x,y,..." for the points to cut it at, where a single one is "V=x,". Notes say what was cut or
/// merged. Throws Error for a column that cannot be states, and for tables beyond the memory limit.
[[nodiscard]] Network with_states(const CompiledModel& graph, std::span<const ColumnValues> columns,
                                  std::span<const std::string> bins = {},
                                  const Resources& resources = {});

}  // namespace fulldo
