#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "fulldo/evaluator.hpp"
#include "runtime/src/route/threads.hpp"
#include "runtime/src/route/worker.hpp"
#include "runtime/src/techniques.hpp"

namespace fulldo::runtime {

/// What is behind an Evaluator: a Worker for each thread, and the sharing of rows between them.
/// Rows are cut in the same places at any thread count, so that answers have the same bits.
class Workers {
 public:
  Workers(Circuit circuit, EvaluatorOptions options);

  [[nodiscard]] const Circuit& circuit() const { return circuit_; }
  [[nodiscard]] Threads& threads() { return threads_; }
  [[nodiscard]] StopCheck& stop_check() { return stop_; }

  void prepare_tapes_with(HotTapes::Make make);

  /// Checks the shape of `batch`, and returns the worker for the caller's thread, set to `task`.
  Worker& prepare(Task task, const Batch& batch, Asked asked);

  void answer(Task task, const Batch& batch, Asked asked, std::span<Wide> evidence,
              std::size_t out_size, Output output);
  /// The same for one row, summed over a part of its slices.
  void answer_part(Task task, const Batch& query, Asked asked, SlicePart part, Wide& evidence,
                   std::span<Wide> out);
  void add_expected_counts(const Batch& batch, std::span<const double> weights,
                           std::span<Wide> evidence, std::span<double> counts);
  Wide sample(const Batch& query, std::span<State> out, std::uint64_t seed,
              std::uint64_t first_row);

  /// Of all the workers, since they were made.
  [[nodiscard]] RouteCounts routes();
  [[nodiscard]] Techniques techniques();

 private:
  void answer_blocks(const Batch& batch, const Output& output, Task task, Asked asked);

  /// Calls `work(i)` for each i below `count`, in parallel. It may use worker_at(i).
  template <class Work>
  void on_workers(std::size_t count, const Work& work);
  Worker& worker_at(std::size_t i);
  std::size_t worker_limit();

  Circuit circuit_;
  const ir::CircuitContents& contents_;
  Thresholds thresholds_;
  StopCheck stop_;
  Threads threads_;
  MemoryShares memory_;
  /// Null unless the workers may prepare tapes.
  HotTapes::Make make_prepared_ = nullptr;
  SliceOptions slice_options_;
  Worker first_;
  std::vector<std::unique_ptr<Worker>> others_;
};

}  // namespace fulldo::runtime
