#include "runtime/src/pattern/row_reader.hpp"

#include <fmt/format.h>

#include "circuits/support/checks.hpp"
#include "fulldo/error.hpp"

namespace fulldo::runtime {

void RowReader::check_likelihoods(const Row& row) const {
  for (const std::uint32_t variable : pattern_.weighted()) {
    const Variable& named = circuit_.network[VariableId{variable}];
    if (row.likelihoods == nullptr) reject_state(named, kLikelihood);
    check_likelihood(
        named, {row.likelihoods + circuit_.factors.state_offset[variable], named.states.size()});
  }
}

void RowReader::read(const Batch& batch, std::size_t number) {
  const Row row(batch, number, circuit_.factors.visible);
  try {
    pattern_.set_row(row);
    check_likelihoods(row);
    scope_check_.admit(pattern_, row);
  } catch (const Error& error) {
    if (batch.rows == 1) throw;
    throw Error(error.code(), fmt::format("row {} (from 0): {}", number, error.marked_message()));
  }
}

// In a circuit of general scope, rows of states need no check but the cover's own. In any other, so
// do rows of one pattern that agree on the fixed findings.
void RowReader::read_block(const Batch& batch, std::size_t first, std::size_t end) {
  cover_.set_rows(pattern_, batch, first, end);
  const bool is_one_enough = cover_.has_only_states() && scope_check_.admits_alike(cover_);
  for (std::size_t row = is_one_enough ? end - 1 : first; row < end; ++row) {
    try {
      read(batch, row);
    } catch (const Error&) {
      // The first row that is at fault is the one to name.
      for (; first < row; ++first) read(batch, first);
      throw;
    }
  }
}

}  // namespace fulldo::runtime
