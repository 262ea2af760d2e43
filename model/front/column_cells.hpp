#pragma once

#include <string_view>

#include "fulldo/column_states.hpp"

namespace fulldo::front {

/// Adds a cell of a table as StateReader will read it later: it may be missing, padded, or a number
/// with a decimal comma or grouped thousands.
void add_cell(ColumnValues& column, std::string_view cell, double weight,
              bool may_group_thousands = false);

}  // namespace fulldo::front
