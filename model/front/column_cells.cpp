#include "model/front/column_cells.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "model/front/numbers.hpp"
#include "model/front/state_reader.hpp"
#include "model/front/unicode.hpp"

namespace fulldo::front {

void add_cell(ColumnValues& column, std::string_view cell, double weight,
              bool may_group_thousands) {
  cell = trimmed(cell);
  if (marks_missing(cell) || cell == "na") return;
  const bool is_plain = std::ranges::none_of(cell, [](char c) { return c == ',' || c == ' '; }) &&
                        std::ranges::count(cell, '.') < 2;
  const std::optional<double> number =
      is_plain ? std::nullopt : parse_written_number(cell, may_group_thousands);
  if (!number) return column.add(cell, weight);
  column.add(fmt::format("{}", *number), weight);
}

}  // namespace fulldo::front
