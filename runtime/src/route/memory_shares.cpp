#include "runtime/src/route/memory_shares.hpp"

#include <algorithm>
#include <thread>

#include "circuits/support/memory.hpp"
#include "runtime/src/dense/lanes.hpp"

namespace fulldo::runtime {
namespace {

/// Its patterns and programs. On a chain of 40,000 variables, they and its tables took 2.7 kB.
constexpr std::size_t kBytesForAVariable = 3000;

}  // namespace

MemoryShares::MemoryShares(const Circuit& circuit, const Thresholds& thresholds,
                           std::uint64_t max_bytes, unsigned threads) {
  const ir::CircuitContents& contents = circuit.contents();
  if (max_bytes == 0) max_bytes = available_memory_bytes() / 2;
  worker_bytes = circuit.workspace_bytes() + kBytesForAVariable * contents.factors.size();
  has_lanes = LaneEngine::suits(contents, thresholds) &&
              worker_bytes + LaneEngine::bytes(contents) <= max_bytes;
  if (has_lanes) worker_bytes += LaneEngine::bytes(contents);
  workers = std::max<std::size_t>(max_bytes / worker_bytes, 1);
  // Asking TBB would start it, which a single query should not wait for.
  if (threads == 0) threads = std::thread::hardware_concurrency();
  const std::size_t share = max_bytes / std::clamp<std::size_t>(threads, 1, workers);
  code_bytes = share - std::min(share, worker_bytes);
}

}  // namespace fulldo::runtime
