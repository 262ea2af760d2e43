#include "runtime/src/route/worker.hpp"

#include <algorithm>
#include <array>

#include "circuits/support/float_guard.hpp"
#include "runtime/src/answers/counts.hpp"

namespace fulldo::runtime {
namespace {

/// A rough figure, which only spaces the checks for a stop.
constexpr double kCyclesForAState = 10;

}  // namespace

Worker::Worker(const ir::CircuitContents& circuit, const Thresholds& thresholds,
               const MemoryShares& memory, StopCheck& stop, const SliceOptions& slice_options)
    : circuit_(circuit),
      thresholds_(thresholds),
      code_bytes_(memory.code_bytes),
      variables_(circuit.factors.visible),
      stop_(stop),
      row_cycles_(kCyclesForAState * static_cast<double>(circuit.factors.state_count() + 1)),
      reader_(circuit),
      reachability_(circuit.factors, reader_.pattern()),
      dense_(circuit, thresholds, stop),
      lanes_(memory.has_lanes ? std::make_unique<LaneEngine>(circuit, thresholds) : nullptr),
      sparse_(circuit, thresholds.tape_cost),
      router_(circuit, thresholds.route, reader_.pattern(), dense_, lanes_.get(), sparse_),
      answers_(circuit.factors, reader_.pattern(), reachability_),
      counts_(circuit.factors.parameter_count) {
  if (circuit.reduction || circuit.has_slices()) {
    slices_ = std::make_unique<SliceEngine>(circuit, thresholds, stop, dense_, slice_options);
  }
}

void Worker::prepare_tapes_with(HotTapes::Make make) {
  if (make == nullptr || hot_) return;
  router_.expect_machine_code();
  hot_ = std::make_unique<HotTapes>(circuit_, thresholds_.preparing, pattern(), answers_, make,
                                    code_bytes_);
}

void Worker::write(const Pattern& pattern, const Batch& batch, std::size_t row,
                   const Results& results, const Output& output) {
  output.evidence[row] = results.evidence();
  if (output.form == Output::Form::kNothing) return;
  if (output.form == Output::Form::kCounts || output.form == Output::Form::kCountsByRow) {
    std::span<double> counts(output.doubles, circuit_.factors.parameter_count);
    if (output.form == Output::Form::kCountsByRow) {
      counts = {output.doubles + row * counts.size(), counts.size()};
      std::ranges::fill(counts, 0);
    }
    return add_counts(circuit_.network, circuit_.factors, Row(batch, row, variables_), results,
                      weight_of(output.weights, row), counts);
  }
  answers_.write(pattern, Row(batch, row, variables_), results, output, row);
}

void Worker::write_covered(const Block& block, std::size_t row, const Results& results) {
  const Cover& cover = reader_.cover();
  const bool is_sweep = pattern().task() == Task::kSweep;
  if (is_sweep && !cover.is_uniform()) reader_.read(block.batch, row);
  write(is_sweep ? pattern() : cover.pattern(), block.batch, row, results, block.output);
}

Results Worker::run_dense(const Pattern& pattern, const Batch& batch, std::size_t row,
                          Threads* threads) {
  count_row_work();
  ++(pattern.key().is_cover ? routes_.covered : routes_.dense);
  if (slices_) return slices_->run(pattern, Row(batch, row, variables_), threads);
  // A run writes only the derivatives at the states that the row pins.
  if (pattern.task() == Task::kExpectedCounts) {
    dense_.clear_answers(first_parameter_slot(circuit_.factors) + circuit_.factors.parameter_count);
  }
  const Results results = dense_.run(pattern, Row(batch, row, variables_), threads);
  if (results.exponents != nullptr) ++routes_.extended;
  return results;
}

Results Worker::run_dense(const Batch& batch, std::size_t row, Threads* threads) {
  reader_.read(batch, row);
  return run_dense(reader_.pattern(), batch, row, threads);
}

inline Results Worker::run_tape(const PricedTape& tape, const Batch& batch, std::size_t row) {
  if (hot_) {
    const Row cells(batch, row, variables_);
    Results results{};
    PreparedTape* const prepared = hot_->for_pattern(tape, tape.cycles);
    if (prepared != nullptr || hot_->run_whole(tape, cells, results)) {
      ++routes_.prepared;
      return prepared != nullptr ? prepared->run(cells) : results;
    }
  }
  return sparse_.run(*tape.tape, sparse_.row_kernel(), batch, row, 1);
}

inline Results Worker::run_row(const Batch& batch, std::size_t row, Threads* threads) {
  if (const PricedTape* const priced = router_.route_row()) {
    const ir::Tape& tape = *priced->tape;
    stop_.count(priced->cycles + row_cycles_);
    FloatGuard::forget();
    const Results results = run_tape(*priced, batch, row);
    if (!FloatGuard::out_of_range()) {
      ++routes_.tape;
      return results;
    }
    if (router_.should_extend(*priced)) {
      ++routes_.tape;
      ++routes_.extended;
      return sparse_.run(tape, sparse_.extended_kernel(), batch, row, 1);
    }
  }
  return run_dense(reader_.pattern(), batch, row, threads);
}

void Worker::answer_row(const Batch& batch, std::size_t row, const Output& output,
                        Threads* threads) {
  reader_.read(batch, row);
  write(pattern(), batch, row, run_row(batch, row, threads), output);
}

void Worker::answer_each_row(const Block& block) {
  for (std::size_t row = block.first; row < block.end; ++row) {
    answer_row(block.batch, row, block.output, block.threads);
  }
}

void Worker::answer_block(const Batch& batch, std::size_t first, std::size_t end,
                          const Output& output, Threads* threads) {
  const Block block{batch, first, end, output, threads};
  if (end - first == 1) return answer_each_row(block);
  reader_.read_block(batch, first, end);
  const BlockRoute route = router_.route_block(reader_.cover(), end - first);
  switch (route.kind) {
    case BlockRoute::Kind::kEachRow:
      return answer_each_row(block);
    case BlockRoute::Kind::kTapeInLanes:
      return answer_on_tape(block, *route.tape);
    case BlockRoute::Kind::kDenseInLanes:
      return answer_in_dense_lanes(block);
    case BlockRoute::Kind::kCovered:
      for (std::size_t row = first; row < end; ++row) {
        write_covered(block, row, run_dense(reader_.cover().pattern(), batch, row, threads));
      }
  }
}

// Where look-up tables leave little to compute, one row at a time beats the lanes.
void Worker::answer_on_tape(const Block& block, const PricedTape& tape) {
  const auto& [batch, begin, end, output, threads] = block;
  const auto rows = static_cast<double>(end - begin);
  const double lane_cycles = thresholds_.preparing.share_in_lanes * tape.cycles;
  PreparedTape* const prepared =
      hot_ && reader_.cover().is_uniform() ? hot_->for_pattern(tape, rows * lane_cycles) : nullptr;
  if (prepared == nullptr || !prepared->stays_in_range() || prepared->cycles() >= lane_cycles) {
    return answer_in_tape_lanes(block, tape);
  }
  stop_.count(rows * (prepared->cycles() + row_cycles_));
  routes_.tape += end - begin;
  routes_.prepared += end - begin;
  for (std::size_t row = begin; row < end; ++row) {
    write(pattern(), batch, row, prepared->run(Row(batch, row, variables_)), output);
  }
}

// If any lane leaves the range of a double, its neighbours are answered again too, one at a time.
void Worker::answer_in_tape_lanes(const Block& block, const PricedTape& tape) {
  const auto& [batch, begin, end, output, threads] = block;
  const TapeKernel& kernel = sparse_.kernel_for(*tape.tape, end - begin);
  for (std::size_t first = begin; first < end; first += kernel.width) {
    const std::size_t last = std::min(end, first + kernel.width);
    stop_.count(static_cast<double>(last - first) * (tape.cycles + row_cycles_));
    FloatGuard::forget();
    Results results = sparse_.run(*tape.tape, kernel, batch, first, last - first);
    if (FloatGuard::out_of_range()) {
      answer_each_row({batch, first, last, output, threads});
      continue;
    }
    routes_.tape_in_lanes += last - first;
    for (std::size_t row = first; row < last; ++row, ++results.significands) {
      write_covered(block, row, results);
    }
  }
}

void Worker::answer_in_dense_lanes(const Block& block) {
  const auto& [batch, begin, end, output, threads] = block;
  const Pattern& cover = reader_.cover().pattern();
  const double cycles = lanes_->cycles(cover);
  for (std::size_t first = begin; first < end; first += kLaneRows) {
    const std::size_t rows = std::min(end - first, kLaneRows);
    stop_.count(cycles);
    if (!lanes_->run(cover, batch, first, rows)) {
      answer_each_row({batch, first, first + rows, output, threads});
      continue;
    }
    routes_.dense_in_lanes += rows;
    std::array<Results, kLaneRows> results{};
    for (std::size_t lane = 0; lane < rows; ++lane) {
      results[lane] = lanes_->results(lane);
      output.evidence[first + lane] = results[lane].evidence();
      if (output.form != Output::Form::kCounts) write_covered(block, first + lane, results[lane]);
    }
    if (output.form != Output::Form::kCounts) continue;
    add_counts_of_lanes(circuit_.network, circuit_.factors, batch, first,
                        std::span(results).first(rows), output.weights,
                        {output.doubles, circuit_.factors.parameter_count});
  }
}

std::unique_ptr<PreparedTape> Worker::prepare(const Batch& query,
                                              std::span<const ir::Argument> arguments) {
  router_.expect_machine_code();
  reader_.read(query, 0);
  const PricedTape* const tape = router_.route_row();
  if (tape == nullptr) return nullptr;
  return PreparedTape::make(circuit_.factors, *tape->tape, arguments,
                            answers_.slots_in(*tape->tape), thresholds_.preparing);
}

}  // namespace fulldo::runtime
