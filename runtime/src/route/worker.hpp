#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "runtime/src/answers/answer_writer.hpp"
#include "runtime/src/pattern/row_reader.hpp"
#include "runtime/src/prepared/hot_tapes.hpp"
#include "runtime/src/route/memory_shares.hpp"
#include "runtime/src/route/router.hpp"
#include "runtime/src/route/stop_check.hpp"
#include "runtime/src/slices/engine.hpp"

namespace fulldo::runtime {

/// One thread's state. It reads each row, runs the layers that the router chooses, and writes the
/// answers. Call it under a FloatGuard. Given `threads`, it may share a long pass between them.
class Worker {
 public:
  Worker(const ir::CircuitContents& circuit, const Thresholds& thresholds,
         const MemoryShares& memory, StopCheck& stop, const SliceOptions& slice_options);

  /// Null changes nothing.
  void prepare_tapes_with(HotTapes::Make make);

  [[nodiscard]] const ir::CircuitContents& circuit() const { return circuit_; }
  [[nodiscard]] Pattern& pattern() { return reader_.pattern(); }
  [[nodiscard]] DenseEngine& dense() { return dense_; }
  /// Null unless the circuit has slices or classes of states. Then it runs the dense layers.
  [[nodiscard]] SliceEngine* slices() { return slices_.get(); }
  [[nodiscard]] const RouteCounts& routes() const { return routes_; }
  /// For the pattern's row.
  [[nodiscard]] std::span<const std::uint8_t> reaches_evidence() {
    return reachability_.reaches_evidence();
  }
  /// One for each parameter.
  [[nodiscard]] std::span<double> room_for_counts() const {
    return {counts_.data(), circuit_.factors.parameter_count};
  }

  /// P(e), marginals, the sweep or counts, by the pattern's task: for one row, or for rows [first,
  /// end).
  void answer_row(const Batch& batch, std::size_t row, const Output& output, Threads* threads);
  void answer_block(const Batch& batch, std::size_t first, std::size_t end, const Output& output,
                    Threads* threads);

  /// Code for the pattern of a row, or null if the dense layers answer it or there can be none.
  /// It takes the states of `arguments`, which are the row's observed and forced variables.
  [[nodiscard]] std::unique_ptr<PreparedTape> prepare(const Batch& query,
                                                      std::span<const ir::Argument> arguments);

  /// Reads a row and runs the dense layers, for the tasks that only they can do.
  [[nodiscard]] Results run_dense(const Batch& batch, std::size_t row, Threads* threads);

  /// Counts the reading and writing of one row towards the next check for a stop.
  void count_row_work() { stop_.count(row_cycles_); }

 private:
  /// Some rows of a batch, and where their answers go.
  struct Block {
    const Batch& batch;
    std::size_t first;
    std::size_t end;
    const Output& output;
    Threads* threads;
  };

  void answer_each_row(const Block& block);
  void answer_on_tape(const Block& block, const PricedTape& tape);
  void answer_in_tape_lanes(const Block& block, const PricedTape& tape);
  void answer_in_dense_lanes(const Block& block);
  [[nodiscard]] Results run_tape(const PricedTape& tape, const Batch& batch, std::size_t row);
  [[nodiscard]] Results run_row(const Batch& batch, std::size_t row, Threads* threads);
  [[nodiscard]] Results run_dense(const Pattern& pattern, const Batch& batch, std::size_t row,
                                  Threads* threads);
  void write(const Pattern& pattern, const Batch& batch, std::size_t row, const Results& results,
             const Output& output);
  void write_covered(const Block& block, std::size_t row, const Results& results);

  const ir::CircuitContents& circuit_;
  const Thresholds& thresholds_;
  std::size_t code_bytes_;
  std::size_t variables_;
  StopCheck& stop_;
  double row_cycles_;
  RowReader reader_;
  AncestralReachability reachability_;
  DenseEngine dense_;
  std::unique_ptr<SliceEngine> slices_;
  /// Null unless the circuit suits it, and it fits in the memory.
  std::unique_ptr<LaneEngine> lanes_;
  SparseEngine sparse_;
  Router router_;
  AnswerWriter answers_;
  /// Null unless the evaluator may prepare tapes by itself.
  std::unique_ptr<HotTapes> hot_;
  Workspace counts_;
  RouteCounts routes_;
};

}  // namespace fulldo::runtime
