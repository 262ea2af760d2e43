#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "runtime/src/dense/engine.hpp"
#include "runtime/src/dense/lanes.hpp"
#include "runtime/src/pattern/cover.hpp"
#include "runtime/src/prepared/machine_code.hpp"
#include "runtime/src/sparse/engine.hpp"
#include "runtime/src/thresholds.hpp"

namespace fulldo::runtime {

/// A batch is routed in blocks of this many rows, which must stay whole for answers to repeat.
[[nodiscard]] std::size_t rows_in_block(const ir::CircuitContents& circuit, Task task,
                                        const Thresholds& thresholds);

/// How the rows of a block are answered.
struct BlockRoute {
  enum class Kind : std::uint8_t {
    kEachRow,
    kTapeInLanes,
    kDenseInLanes,
    /// One row at a time, on the cover's dense layers.
    kCovered,
  };

  Kind kind = Kind::kEachRow;
  const PricedTape* tape = nullptr;
};

/// Chooses the layers that answer a row, or a block of rows, by their estimated cycles. The choice
/// depends on the rows alone, and not on earlier queries or on threads, so that answers repeat.
class Router {
 public:
  /// `lanes` may be null.
  Router(const ir::CircuitContents& circuit, const Thresholds::Route& thresholds,
         const Pattern& pattern, DenseEngine& dense, LaneEngine* lanes, SparseEngine& sparse);

  /// From now on, prices tapes as if they were machine code already, if this host can have any.
  void expect_machine_code() {
    expects_code_ = can_write_machine_code();
    row_routes_ = {};
  }

  /// The tape for the pattern's row, or null for the dense layers.
  [[nodiscard]] const PricedTape* route_row() {
    const RowRoute& route = row_routes_[pattern_.traits().kept_at];
    return route.key == pattern_.key() ? route.tape : route_new_pattern();
  }
  /// Once that tape has left the range of a double, whether to run it on extended numbers.
  [[nodiscard]] bool should_extend(const PricedTape& tape);

  /// The pattern is that of one of the cover's rows, and each row is taken to cost as much.
  [[nodiscard]] BlockRoute route_block(const Cover& cover, std::size_t rows);

 private:
  struct RowRoute {
    PatternKey key;
    const PricedTape* tape = nullptr;
  };

  [[nodiscard]] const PricedTape* route_new_pattern();
  [[nodiscard]] BlockRoute::Kind route_dense_block(const Cover& cover, std::size_t rows);
  [[nodiscard]] bool beats_dense(double tape_cycles);
  [[nodiscard]] bool has_usual_findings() const;
  [[nodiscard]] double usual_dense_cycles();

  const ir::CircuitContents& circuit_;
  const Thresholds::Route& thresholds_;
  const Pattern& pattern_;
  DenseEngine& dense_;
  LaneEngine* lanes_;
  SparseEngine& sparse_;
  bool expects_code_ = false;
  std::array<RowRoute, kKeptTasks> row_routes_;
  /// The variables that repeated queries most often observe: all that the scope requires, or else
  /// the childless ones.
  std::vector<std::uint32_t> usually_observed_;
  std::array<std::optional<double>, kKeptTasks> usual_cycles_;
};

}  // namespace fulldo::runtime
