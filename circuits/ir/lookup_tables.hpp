#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "circuits/ir/scalar_program.hpp"

namespace fulldo::ir {

struct LookupLimits {
  /// Of all the tables together.
  std::size_t max_bytes;
  /// Rows of a table, and of one that only saves a leaf's comparison.
  std::size_t max_rows;
  std::size_t max_leaf_rows;
  /// Terms computed to fill the tables.
  std::size_t max_filling_terms;
};

/// Sums that depend on the same few arguments, for every setting of those.
struct LookupTable {
  /// A row for each of their settings, the last argument fastest.
  std::vector<std::uint32_t> arguments;
  std::vector<std::uint32_t> columns;
  std::vector<double> values;
};

/// A program's sums, split into those to look up and those to compute.
struct Tabulation {
  /// Without their values until fill_tables().
  std::vector<LookupTable> tables;
  /// Each after its operands.
  std::vector<std::uint32_t> computed;
  /// In `computed`.
  std::size_t terms = 0;
  /// Roughly the instructions for those, and for looking up.
  std::size_t cost = 0;
  /// The sums with up to this many values are looked up.
  std::size_t max_rows = 0;
};

/// The cheapest split within the limits. A sum that might leave a double's range is computed.
[[nodiscard]] Tabulation tabulate(const ScalarProgram& program, const LookupLimits& limits);

/// Adds each sum's terms in order, with fused multiply-adds, so an entry has the very bits that a
/// tape would give.
void fill_tables(const ScalarProgram& program, Tabulation& tabulation);

}  // namespace fulldo::ir
