#include "model/front/column_cells.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "model/front/numbers.hpp"
#include "model/front/state_reader.hpp"
#include "model/front/unicode.hpp"

namespace fulldo::front {
namespace {

/// A quick test, which words and plain numbers fail. A space between thousands is often not ASCII.
bool may_be_written_number(std::string_view cell) {
  const auto is_mark = [](unsigned char c) { return c == ',' || c == ' ' || c >= 0x80; };
  return cell.back() >= '0' && cell.back() <= '9' &&
         (std::ranges::any_of(cell, is_mark) || std::ranges::count(cell, '.') > 1);
}

}  // namespace

void add_cell(ColumnValues& column, std::string_view cell, double weight,
              bool may_group_thousands) {
  cell = trimmed(cell);
  if (marks_missing(cell) || cell == "na") return;
  const std::optional<double> number = may_be_written_number(cell)
                                           ? parse_written_number(folded(cell), may_group_thousands)
                                           : std::nullopt;
  if (!number) return column.add(cell, weight);
  column.add(fmt::format("{}", *number), weight);
}

}  // namespace fulldo::front
