#include "runtime/src/pattern/cover.hpp"

#include <algorithm>

#include "circuits/support/clones.hpp"

namespace fulldo::runtime {
namespace {

FULLDO_ALSO_FOR_AVX2 void find_ranges(const State* cells, std::size_t rows, std::size_t count,
                                      State* __restrict lowest, State* __restrict highest) {
  std::copy_n(cells, count, lowest);
  std::copy_n(cells, count, highest);
  for (std::size_t row = 1; row < rows; ++row) {
    cells += count;
    for (std::size_t i = 0; i < count; ++i) {
      lowest[i] = std::min(lowest[i], cells[i]);
      highest[i] = std::max(highest[i], cells[i]);
    }
  }
}

}  // namespace

Cover::Cover(const ir::CircuitContents& circuit)
    : factors_(circuit.factors),
      pattern_(circuit, true),
      findings_(factors_.visible),
      interventions_(factors_.visible) {}

void Cover::scan(const State* cells, std::size_t rows, State kind_if_varied, Column& column) {
  find_ranges(cells, rows, factors_.visible, column.lowest.data(), column.highest.data());
  int is_odd = 0;
  int varies = 0;
  for (std::size_t i = 0; i < factors_.visible; ++i) {
    const State lowest = std::clamp(column.lowest[i], kLikelihood, Pattern::kSomeState);
    const State highest = std::clamp(column.highest[i], kLikelihood, Pattern::kSomeState);
    column.kinds[i] = lowest == highest ? lowest : kind_if_varied;
    varies |= lowest ^ highest;
    is_odd |= static_cast<int>(lowest < kNone) |
              static_cast<int>(column.highest[i] >= static_cast<State>(factors_.cardinality[i]));
  }
  has_only_states_ &= is_odd == 0;
  is_uniform_ &= varies == 0;
}

void Cover::set_rows(const Pattern& asking, const Batch& batch, std::size_t first,
                     std::size_t end) {
  const Row row(batch, first, factors_.visible);
  has_only_states_ = serves_all_rows_ = is_uniform_ = true;
  scan(row.findings, end - first, kLikelihood, findings_);
  if (row.interventions != nullptr) {
    scan(row.interventions, end - first, Pattern::kSometimes, interventions_);
    for (std::size_t i = 0; !has_only_states_ && i < factors_.visible; ++i) {
      serves_all_rows_ &=
          interventions_.kinds[i] != Pattern::kSometimes || interventions_.lowest[i] == kNone;
    }
  }
  pattern_.copy_task(asking);
  pattern_.set_kinds(findings_.kinds.data(),
                     row.interventions != nullptr ? interventions_.kinds.data() : nullptr);
}

}  // namespace fulldo::runtime
