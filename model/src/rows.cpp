#include "fulldo/rows.hpp"

#include <oneapi/tbb/global_control.h>

#include <algorithm>

#include "circuits/support/parallel.hpp"

namespace fulldo {

double queries_for(std::size_t rows) {
  constexpr std::size_t kLeastRowsCounted = 32;
  if (rows < kLeastRowsCounted) return 1;
  if (rows > kMostRowsCounted) return kCountlessQueries;
  std::size_t step = 1;
  while (step < rows) step *= 4;
  return static_cast<double>(step);
}

void RowsToCome::look_at(const Batch& rows) {
  const std::size_t width = shared.network().size();
  gapless = observed;
  for (std::size_t row = 0; row < rows.rows; ++row) {
    std::erase_if(gapless,
                  [&](VariableId id) { return rows.findings[row * width + index(id)] < 0; });
  }
}

Need RowsToCome::need_for_evidence() const {
  Need need = widen({shared.narrowest_scope()});
  for (const VariableId id : gapless) need.scope[index(id)].finding = FindingUse::kRequired;
  return need;
}

Need RowsToCome::widen(Need need) const {
  for (const VariableId id : observed) {
    need.scope[index(id)].finding = FindingUse::kOptional;
    need.scope[index(id)].fixed_state = 0;
  }
  for (const VariableId id : forced) {
    need.scope[index(id)].lever = true;
    need.scope[index(id)].swept_only = false;
  }
  for (const VariableId id : fully_forced) need.scope[index(id)].target = true;
  need.queries = queries;
  return need;
}

Chunking chunking_for(const Circuit& circuit, std::size_t cells_per_case, bool is_batched) {
  // About a tenth of a second of passes, and half a megabyte of numbers.
  constexpr double kTermsPerChunk = 1e8;
  constexpr std::size_t kCellsPerChunk = std::size_t{1} << 16;
  const CircuitStatistics statistics = circuit.statistics();
  double terms = 1;
  for (const DenseStatistics& dense : statistics.dense) terms = std::max(terms, dense.terms);
  for (const SparseStatistics& sparse : statistics.sparse) {
    terms = std::max(terms, static_cast<double>(sparse.terms));
  }
  const std::size_t rows = std::min(static_cast<std::size_t>(kTermsPerChunk / terms),
                                    kCellsPerChunk / (circuit.network().size() + cells_per_case));
  const std::size_t block = is_batched ? rows_in_block(circuit) : 1;
  return {block, std::max(rows - rows % block, block)};
}

unsigned threads_within(std::uint64_t max_memory_bytes, std::size_t thread_bytes,
                        unsigned threads) {
  std::uint64_t most = threads == 1 ? 1 : available_threads();
  if (most == 1) return 1;
  most = std::min<std::uint64_t>(
      most, tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism));
  if (threads != 0) most = std::min<std::uint64_t>(most, threads);
  return static_cast<unsigned>(
      std::clamp<std::uint64_t>(max_memory_bytes / (thread_bytes + 1), 1, most));
}

}  // namespace fulldo
