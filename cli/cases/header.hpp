#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "model/front/column_names.hpp"

namespace fulldo::cli {

/// The header must be among this many records.
constexpr std::size_t kRecordsSearched = 100;

struct Header {
  /// Where semicolons separate cells, a comma marks decimals, and "1.200" is often twelve hundred.
  [[nodiscard]] bool may_group_thousands() const { return delimiter == ';'; }

  char delimiter = ',';
  std::size_t line = 0;
  /// Counting the header itself, and any title or blank rows above it.
  std::size_t records_to_skip = 0;
  /// One for each column. There are none if the text holds no filled row.
  std::vector<std::string> headings;
};

/// Finds the delimiter and the header in the first part of a table, which is all of it if
/// `is_whole`. If no row names a variable, it gives the first of the widest rows.
[[nodiscard]] Header find_header(std::string_view start, bool is_whole,
                                 const front::ColumnNames& names);

}  // namespace fulldo::cli
