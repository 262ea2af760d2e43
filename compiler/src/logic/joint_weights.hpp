#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <utility>

#include "compiler/src/logic/diagram_passes.hpp"

namespace fulldo::logic {

/// Weighs the four ways in which two functions of a diagram can come out, in one walk over the
/// pairs of their nodes. Building the four conjunctions would make that walk four times.
class JointWeights {
 public:
  /// `count_pair` is called for each new pair, and may throw.
  JointWeights(Arithmetic& arithmetic, std::function<void()> count_pair)
      : arithmetic_(arithmetic), count_pair_(std::move(count_pair)) {}

  /// Call it first. It forgets all pairs but keeps their memory, since large blocks that are freed
  /// and taken again for each gate fragment the heap.
  void start(const DecisionDiagram& diagram, DiagramPasses& passes);

  /// Of the settings in which both hold. Asking again with either negated costs nothing.
  [[nodiscard]] Number weight_of(Literal first, Literal second);

 private:
  /// Of the levels from the pair's own down. Bit 1 of an index negates the first function, and bit
  /// 0 the second.
  using Cells = std::array<Number, 4>;
  /// A pair's place times 4, plus the index of one of its cells.
  using Cell = std::uint32_t;
  struct Key {
    std::uint32_t first;
    std::uint32_t second;
    /// In the same bucket, or 0.
    std::uint32_t next;
  };

  [[nodiscard]] std::uint32_t level_of(Literal first, Literal second) const;
  [[nodiscard]] Cell cell_for(Literal first, Literal second);
  [[nodiscard]] Cell add_split_pair(Literal first, Literal second);
  [[nodiscard]] Cell add_plain_pair(Literal first, Literal second);
  [[nodiscard]] Cell add(Literal first, Literal second, const Cells& cells);
  [[nodiscard]] std::uint32_t& bucket_for(std::uint32_t first, std::uint32_t second);

  Arithmetic& arithmetic_;
  std::function<void()> count_pair_;
  const DecisionDiagram* diagram_ = nullptr;
  DiagramPasses* passes_ = nullptr;
  /// By place. The first is unused.
  LargeArray<Key> keys_;
  LargeArray<Cells> cells_;
  LargeArray<std::uint32_t> buckets_;
};

}  // namespace fulldo::logic
