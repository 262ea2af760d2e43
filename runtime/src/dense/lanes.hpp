#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "runtime/src/answers/results.hpp"
#include "runtime/src/dense/passes.hpp"
#include "runtime/src/dense/projection.hpp"
#include "runtime/src/numbers/workspace.hpp"

namespace fulldo::runtime {

/// Runs the dense layers for kLaneRows rows at once, with a row in each vector lane.
class LaneEngine {
 public:
  /// Whether the circuit's tables are small enough to have so many copies.
  [[nodiscard]] static bool suits(const ir::CircuitContents& circuit, const Thresholds& thresholds);
  /// Of its tables.
  [[nodiscard]] static std::size_t bytes(const ir::CircuitContents& circuit);

  LaneEngine(const ir::CircuitContents& circuit, const Thresholds& thresholds);

  /// About how long one run takes.
  [[nodiscard]] double cycles(const Pattern& cover);

  /// Takes from 1 to kLaneRows rows of the cover. Returns whether every number stayed in range.
  [[nodiscard]] bool run(const Pattern& cover, const Batch& batch, std::size_t first,
                         std::size_t rows);
  /// Valid until the next run.
  [[nodiscard]] Results results(std::size_t lane) const;

 private:
  [[nodiscard]] const Program& program(const Pattern& cover);
  void write_theta(const Input& input, const Batch& batch, std::size_t first, std::size_t rows);

  const ir::Factors& factors_;
  const Thresholds::Lanes& thresholds_;
  ir::WorkspaceSize size_;
  Workspace workspace_;
  Projection projection_;
  PassWriter passes_;
  PatternKey written_;
  bool has_constants_ = false;
  std::vector<double*> bases_;
  std::vector<int> shifts_;
  std::vector<std::uint32_t> state_slots_;
};

}  // namespace fulldo::runtime
