#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "fulldo/query.hpp"
#include "fulldo/rows.hpp"
#include "model/front/column_names.hpp"

namespace fulldo::front {

struct VariableColumn {
  std::size_t position = 0;
  ColumnMeaning meaning;
};

/// What each column of a table of cases is for.
struct Columns {
  std::vector<VariableColumn> variables;
  /// The positions of those that are copied to the answer.
  std::vector<std::size_t> copied;
};

struct ColumnRules {
  /// What holds in every row. No column may say it again.
  const Query& shared;
  /// Headings to copy, whatever they look like.
  std::span<const std::string> kept;
  /// Variables whose columns are copied and not observed, since they are to be predicted.
  std::vector<VariableId> predicted;
};

/// Throws Error, starting with `place`, for a heading that is ambiguous, repeated or a near miss
/// for a variable's name, and if no column names a variable.
[[nodiscard]] Columns assign_columns(std::span<const std::string> headings,
                                     const ColumnNames& names, const ColumnRules& rules,
                                     const std::string& place);

[[nodiscard]] RowsToCome rows_under(const Columns& columns, const Query& shared, double queries);

/// The position of the heading that a user means by `name`: the same, or else the only one that
/// differs in letter case or outer spaces. Throws Error, starting with `place`, if there is none.
[[nodiscard]] std::size_t find_column(std::span<const std::string> headings, std::string_view name,
                                      const std::string& place);

}  // namespace fulldo::front
