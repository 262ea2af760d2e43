#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "circuits/ir/lookup_tables.hpp"

namespace fulldo::compiler {

/// A program as C.
struct CArithmetic {
  /// Static tables and functions.
  std::string definitions;
  /// Statements that read `findings` and `interventions`, and leave P(e) in `work[0]` and the other
  /// outputs in `out`. If `is_checked`, they set `lost` where a product leaves a double's range.
  std::string calls;
  std::size_t work_entries = 1;
  bool is_checked = false;
  /// As in Magnitudes.
  double smallest_trusted = 0;
};

/// Every static name starts with `name`. Checked products call the function `checked_product`.
[[nodiscard]] CArithmetic write_arithmetic(const ir::ScalarProgram& program,
                                           const ir::Tabulation& tabulation, std::string_view name,
                                           std::string_view checked_product,
                                           std::size_t terms_in_a_part);

}  // namespace fulldo::compiler
