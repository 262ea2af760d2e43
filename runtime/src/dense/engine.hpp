#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "runtime/src/answers/results.hpp"
#include "runtime/src/dense/decoder.hpp"
#include "runtime/src/dense/passes.hpp"
#include "runtime/src/dense/projection.hpp"
#include "runtime/src/numbers/workspace.hpp"
#include "runtime/src/route/threads.hpp"

namespace fulldo::runtime {

/// Answers any query in a circuit's scope from its dense layers. It projects the plan onto each new
/// pattern, and keeps the program, with its constant tables, while the pattern lasts.
class DenseEngine {
 public:
  DenseEngine(const ir::CircuitContents& circuit, const Thresholds& thresholds, StopCheck& stop);

  /// How many variables' tables the pattern needs.
  [[nodiscard]] std::size_t needed_count(const Pattern& pattern);
  /// About how many cycles it takes to write the pattern's program. It is cheap to find out.
  [[nodiscard]] double projection_cycles(const Pattern& pattern);
  /// No more than that, and quicker still to find out.
  [[nodiscard]] double least_projection_cycles(const Pattern& pattern) const;
  [[nodiscard]] const Program& program(const Pattern& pattern);
  [[nodiscard]] const Projection& projection(const Pattern& pattern);

  /// Sets the first slots of the results to 0. A run writes only those that its pattern needs.
  void clear_answers(std::size_t slots) { std::fill_n(bases_[kAnswerBase], slots, 0); }

  /// The results are valid until the next run. With `threads`, a long run is shared between them.
  [[nodiscard]] Results run(const Pattern& pattern, const Row& row, Threads* threads);

  /// After a run of their task whose P(e) is not 0, these write an assignment. See Decoder.
  void decode_best(const Row& row, std::span<const std::uint32_t> asked, std::span<State> out);
  /// Leaves kNone for the variables that are neither forced nor reach a finding.
  void decode_sample(const Row& row, Random& random, std::span<State> out);

  /// All that it has used so far.
  [[nodiscard]] Techniques techniques() const {
    return techniques_.load(std::memory_order_relaxed);
  }

 private:
  /// One pattern's program, and what it was written from.
  struct Projected {
    Projected(const ir::CircuitContents& circuit, const DenseKernels& kernels,
              const Thresholds& thresholds, std::size_t capacity)
        : projection(circuit, thresholds),
          passes(circuit.dense_factors(), projection, kernels, thresholds, capacity) {}

    Projection projection;
    PassWriter passes;
    /// The patterns that the variables were selected for, the tree built for, and the program
    /// written for. A program outlasts its tree when another pattern is only priced.
    PatternKey selected;
    PatternKey projected;
    PatternKey written;
    std::size_t needed_count = 0;
  };

  [[nodiscard]] State decoded_state(const Row& row, std::uint32_t variable) const;
  void bind(const Row& row);
  /// Returns whether every number stayed in range.
  bool run_passes(const Row& row, bool is_extended, Threads* threads);
  void run_bottom_up_pass(bool is_threaded);
  void run_top_down_pass(bool is_threaded);
  void run_forks(std::size_t begin, std::size_t end, std::span<const Fork> forks);
  void run_steps(std::size_t begin, std::size_t end, bool is_threaded);
  void run_long_step(const Step& step, Kernel kernel, bool is_threaded);
  void run_turns(const Step& step, Kernel kernel, std::size_t first, std::size_t end);
  void run_turn_in_parts(const Step& step, Kernel kernel, std::size_t turn);
  void note_range();
  void note(Technique technique) {
    techniques_.fetch_or(bit_of(technique), std::memory_order_relaxed);
  }

  const ir::Factors& factors_;
  const Thresholds& thresholds_;
  StopCheck& stop_;
  const DenseKernels& kernels_;
  ir::WorkspaceSize size_;
  Workspace workspace_;
  std::array<Projected, kKeptTasks> kept_;
  /// The one that ran last, whose constants are in the workspace.
  const Projected* current_ = nullptr;
  PatternKey current_key_;

  std::vector<std::uint32_t> state_slots_;
  std::vector<double*> bases_;
  std::vector<int> shifts_;
  std::vector<State> states_;
  Memory memory_{};

  bool is_extended_ = false;
  bool has_constants_ = false;
  bool has_extended_theta_ = false;
  std::atomic<bool> is_out_of_range_ = false;
  std::atomic<Techniques> techniques_ = 0;
};

}  // namespace fulldo::runtime
