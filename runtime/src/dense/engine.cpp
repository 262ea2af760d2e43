// The dense path is a small compiler, which runs once for each pattern and allocates nothing:
//
//   Plan --projection--> tree of Nodes --passes, vector_axes, steps--> Program --kernels--> Results
//
// This file keeps the programs, and runs their bottom-up and top-down passes for each row: first in
// doubles, and again on extended numbers if any result left a double's range.

#include "runtime/src/dense/engine.hpp"

#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/parallel_invoke.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "circuits/support/float_guard.hpp"
#include "runtime/src/intervention/leaves.hpp"
#include "runtime/src/numbers/extended.hpp"

namespace fulldo::runtime {
namespace {

/// A pass that has left the range of a double is given up within this many steps.
constexpr std::size_t kStepsBetweenChecks = 64;

/// A small step is too short for the processor to see where it reads next.
[[gnu::always_inline]] inline void prefetch(const Step& step, const Memory& memory) {
  if (step.is_constant) return;
  const double* const a = memory.at(step.a);
  const double* const b = memory.at(step.b);
  for (std::size_t line = 0; line < 4; ++line) __builtin_prefetch(a + line * ir::kTablePadding);
  for (std::size_t line = 0; line < 2; ++line) __builtin_prefetch(b + line * ir::kTablePadding);
}

/// The forks that begin before a step, which are taken off the front of `forks`.
std::span<const Fork> take_forks_before(std::size_t step, std::span<const Fork>& forks) {
  const auto count = static_cast<std::size_t>(
      std::ranges::lower_bound(forks, step, {}, &Fork::begin) - forks.begin());
  return std::exchange(forks, forks.subspan(count)).first(count);
}

double cycles_to_project(const Pattern& pattern, std::size_t variables,
                         const Thresholds& thresholds) {
  const double passes = pattern.traits().asks ? 2 : 1;
  const auto pinned = static_cast<double>(pattern.observed().size() - pattern.weighted().size());
  return thresholds.projecting.variable * passes *
         (static_cast<double>(variables) - (1 - thresholds.projecting.share_if_observed) * pinned);
}

/// The workspace has one plane for significands, and another like it for exponents.
std::size_t plane_entries(const ir::WorkspaceSize& size) {
  return static_cast<std::size_t>(size.theta + size.answers + size.tables);
}

}  // namespace

DenseEngine::DenseEngine(const ir::CircuitContents& circuit, const Thresholds& thresholds,
                         StopCheck& stop)
    : factors_(circuit.dense_factors()),
      thresholds_(thresholds),
      stop_(stop),
      kernels_(dense_kernels()),
      size_(factors_, circuit.shapes, {}),
      workspace_(2 * plane_entries(size_)),
      kept_{{{circuit, kernels_, thresholds, static_cast<std::size_t>(size_.tables)},
             {circuit, kernels_, thresholds, static_cast<std::size_t>(size_.tables)},
             {circuit, kernels_, thresholds, static_cast<std::size_t>(size_.tables)}}},
      state_slots_(factors_.state_count()),
      bases_(kFirstCursorBase + kept_[0].passes.program().cursors.capacity()),
      shifts_(kept_[0].projection.max_nodes()),
      states_(factors_.size()) {
  std::iota(state_slots_.begin(), state_slots_.end(), kFirstStateAnswer);
  bases_[kAnswerBase] = workspace_.data() + static_cast<std::size_t>(size_.theta);
  bases_[kTableBase] = bases_[kAnswerBase] + static_cast<std::size_t>(size_.answers);
}

std::size_t DenseEngine::needed_count(const Pattern& pattern) {
  Projected& kept = kept_[pattern.traits().kept_at];
  if (kept.selected != pattern.key()) {
    kept.needed_count = kept.projection.select(pattern);
    kept.selected = pattern.key();
    kept.projected = {};
  }
  return kept.needed_count;
}

double DenseEngine::projection_cycles(const Pattern& pattern) {
  return cycles_to_project(pattern, needed_count(pattern), thresholds_);
}

double DenseEngine::least_projection_cycles(const Pattern& pattern) const {
  const std::size_t asked = pattern.task() == Task::kSweep ? 0 : pattern.asked().size();
  const std::size_t unforced = asked - std::min(asked, pattern.intervened().size());
  return cycles_to_project(pattern, std::max(unforced, pattern.observed().size()), thresholds_);
}

const Program& DenseEngine::program(const Pattern& pattern) {
  Projected& kept = kept_[pattern.traits().kept_at];
  if (kept.written != pattern.key()) {
    kept.written = {};
    (void)projection(pattern);
    kept.passes.write(pattern);
    kept.written = pattern.key();
  }
  return kept.passes.program();
}

const Projection& DenseEngine::projection(const Pattern& pattern) {
  Projected& kept = kept_[pattern.traits().kept_at];
  if (kept.projected != pattern.key()) {
    stop_.count(projection_cycles(pattern));
    kept.projected = {};
    kept.projection.project(pattern);
    kept.projected = pattern.key();
  }
  return kept.projection;
}

Results DenseEngine::run(const Pattern& pattern, const Row& row, Threads* threads) {
  const Program& steps = program(pattern);
  if (current_key_ != pattern.key()) {
    current_key_ = pattern.key();
    current_ = &kept_[pattern.traits().kept_at];

    techniques_.store(techniques() | steps.techniques, std::memory_order_relaxed);
    has_constants_ = false;
    memory_ = {bases_.data(),        steps.loops.data(), steps.gathers.data(),
               steps.scalars.data(), shifts_.data(),     plane_entries(size_)};
  }
  Results results{bases_[kAnswerBase], 1, nullptr, 0, kEvidenceAnswer, state_slots_.data()};
  if (run_passes(row, false, threads)) {
    // Rescaling a table multiplies P(e) and every derivative alike.
    for (const int shift : std::span(shifts_).first(steps.shift_count)) results.exponent -= shift;
  } else {
    run_passes(row, true, threads);
    results.exponents = results.significands + memory_.exponent_distance;
  }
  return results;
}

void DenseEngine::decode_best(const Row& row, std::span<const std::uint32_t> asked,
                              std::span<State> out) {
  FULLDO_ASSERT(current_key_.task == Task::kMostProbable);
  Decoder(current_->passes.decisions(), memory_, is_extended_).decode(states_, nullptr);
  std::ranges::transform(asked, out.begin(),
                         [&](std::uint32_t variable) { return decoded_state(row, variable); });
}

void DenseEngine::decode_sample(const Row& row, Random& random, std::span<State> out) {
  FULLDO_ASSERT(current_key_.task == Task::kSample);
  const Decoder decoder(current_->passes.decisions(), memory_, is_extended_);
  // A term takes a cycle at least, and on a wide plan a sample weighs a great many.
  stop_.count(static_cast<double>(decoder.decode(states_, &random)));
  for (std::uint32_t variable = 0; variable < out.size(); ++variable) {
    if (current_->projection.needs(variable)) {
      out[variable] = decoded_state(row, variable);
    } else {
      out[variable] = row.interventions != nullptr ? row.interventions[variable] : kNone;
    }
  }
}

State DenseEngine::decoded_state(const Row& row, std::uint32_t variable) const {
  return current_->projection.has_axis(variable) ? states_[variable]
                                                 : static_cast<State>(row.pinned_state(variable));
}

void DenseEngine::bind(const Row& row) {
  const Program& program = current_->passes.program();
  if (is_extended_ && !std::exchange(has_extended_theta_, true)) {
    extend(factors_.theta.data(), factors_.theta.size(), workspace_.data(),
           memory_.exponent_distance);
  }
  // No step writes to θ.
  bases_[kThetaBase] =
      is_extended_ ? workspace_.data() : const_cast<double*>(factors_.theta.data());

  const Stride* stride = program.strides.data();
  double** base = &bases_[kFirstCursorBase];
  for (const Cursor& cursor : program.cursors) {
    double* start = memory_.at(cursor.start);
    for (; stride != program.strides.data() + cursor.strides_end; ++stride) {
      start += std::size_t{stride->stride} * row.pinned_state(stride->variable);
    }
    *base++ = start;
  }

  for (const Input& input : program.inputs) {
    double* const leaves = bases_[kTableBase] + input.offset;
    std::size_t size = factors_.cardinality[input.variable];
    if (input.kind == Input::Kind::kTheta) {
      size = factors_.table_size[input.variable];
      write_theta_or_pit(factors_, row, input.variable, leaves);
    } else if (input.kind == Input::Kind::kPit) {
      write_pit_leaves(factors_, row, input.variable, leaves);
    } else {
      write_lambda_leaves(factors_, row, input.variable, leaves);
    }
    if (is_extended_) extend(leaves, size, leaves, memory_.exponent_distance);
  }
}

bool DenseEngine::run_passes(const Row& row, bool is_extended, Threads* threads) {
  const Program& program = current_->passes.program();
  if (std::exchange(is_extended_, is_extended) != is_extended) has_constants_ = false;
  is_out_of_range_.store(false, std::memory_order_relaxed);
  bind(row);
  const double cycles = program.cycles + (has_constants_ ? 0 : program.constant_cycles);
  if (threads != nullptr && cycles > thresholds_.sharing.query && threads->count() > 1) {
    threads->run([&] {
      run_bottom_up_pass(true);
      run_top_down_pass(true);
    });
  } else {
    const FloatGuard guard;
    run_bottom_up_pass(false);
    run_top_down_pass(false);
  }
  has_constants_ = !is_out_of_range_.load(std::memory_order_relaxed);
  return has_constants_;
}

// Leaves f, which is P(e), among the answers.
void DenseEngine::run_bottom_up_pass(bool is_threaded) {
  const Program& program = current_->passes.program();
  if (!is_threaded) return run_steps(0, program.top_down_begin, false);
  std::span<const Fork> forks = program.forks;
  run_forks(0, program.top_down_begin, take_forks_before(program.top_down_begin, forks));
}

// Leaves the derivatives of f that the task wants.
void DenseEngine::run_top_down_pass(bool is_threaded) {
  const Program& program = current_->passes.program();
  if (program.top_down_begin == program.steps.size()) return;
  if (!is_threaded) return run_steps(program.top_down_begin, program.steps.size(), false);
  std::span<const Fork> forks = program.forks;
  take_forks_before(program.top_down_begin, forks);
  run_forks(program.top_down_begin, program.steps.size(), forks);
}

void DenseEngine::run_forks(std::size_t begin, std::size_t end, std::span<const Fork> forks) {
  const auto run_up_to = [&](std::size_t step) {
    const FloatGuard guard;
    run_steps(begin, step, true);
  };
  while (!forks.empty()) {
    const Fork fork = forks.front();
    forks = forks.subspan(1);
    const std::span<const Fork> first = take_forks_before(fork.middle, forks);
    const std::span<const Fork> second = take_forks_before(fork.end, forks);
    run_up_to(fork.begin);
    note(Technique::kForkedSubtrees);
    tbb::parallel_invoke([&] { run_forks(fork.begin, fork.middle, first); },
                         [&] { run_forks(fork.middle, fork.end, second); });
    begin = fork.end;
  }
  run_up_to(end);
}

void DenseEngine::note_range() {
  if (!is_extended_ && FloatGuard::out_of_range()) {
    is_out_of_range_.store(true, std::memory_order_relaxed);
  }
}

void DenseEngine::run_steps(std::size_t begin, std::size_t end, bool is_threaded) {
  const std::span<const Step> steps = current_->passes.program().steps;
  const Memory memory = memory_;
  const bool is_extended = is_extended_;
  const bool prefetches = steps.size() > thresholds_.layout.steps_in_cache;
  if (prefetches) note(Technique::kPrefetching);
  const std::size_t ahead = thresholds_.layout.steps_ahead;
  const std::size_t prefetched_end = prefetches && end > ahead + 1 ? end - ahead - 1 : 0;
  const bool skips_constants = has_constants_;
  const auto long_cycles = static_cast<float>(is_threaded ? 2 * thresholds_.sharing.task
                                                          : thresholds_.between_stop_checks);

  while (begin < end && !is_out_of_range_.load(std::memory_order_relaxed)) {
    const std::size_t last = std::min(end, begin + kStepsBetweenChecks);
    float cycles = 0;
    for (; begin < last; ++begin) {
      const Step& step = steps[begin];
      if (begin < prefetched_end) prefetch(steps[begin + ahead + 1], memory);
      if (step.is_constant && skips_constants) continue;
      const Kernel kernel = is_extended ? kernels_.extended_for(step) : step.kernel;
      if (step.cycles > long_cycles) {
        run_long_step(step, kernel, is_threaded);
      } else {
        cycles += step.cycles;
        kernel(step, memory, 0, step.turns);
      }
    }
    note_range();
    stop_.count(cycles);
  }
}

void DenseEngine::run_long_step(const Step& step, Kernel kernel, bool is_threaded) {
  if (!is_threaded || step.turns == 1) return run_turns(step, kernel, 0, step.turns);
  const auto grain =
      static_cast<std::size_t>(step.turns * thresholds_.sharing.task / step.cycles) + 1;
  note(Technique::kSharedStep);
  // TBB may reset this thread's flags while it runs tasks.
  note_range();
  tbb::parallel_for(tbb::blocked_range<std::size_t>(0, step.turns, grain), [&](auto turns) {
    const FloatGuard guard;
    run_turns(step, kernel, turns.begin(), turns.end());
    note_range();
  });
}

// In pieces that are short enough to check for a stop between them. No entry is summed in two, so
// the pieces change no bit.
void DenseEngine::run_turns(const Step& step, Kernel kernel, std::size_t first, std::size_t end) {
  if (!stop_.is_wanted()) return kernel(step, memory_, first, end - first);
  const double turn_cycles = static_cast<double>(step.cycles) / step.turns;
  const auto piece = static_cast<std::size_t>(
      std::min<double>(thresholds_.between_stop_checks / turn_cycles, step.turns));
  if (piece == 0 && is_product(step.operation) && step.rows.extent >= 2 * kMaxTile) {
    for (; first < end; ++first) run_turn_in_parts(step, kernel, first);
    return;
  }
  while (first < end) {
    const std::size_t turns = std::clamp<std::size_t>(piece, 1, end - first);
    kernel(step, memory_, first, turns);
    stop_.count(static_cast<double>(turns) * turn_cycles);
    first += turns;
  }
}

void DenseEngine::run_turn_in_parts(const Step& step, Kernel kernel, std::size_t turn) {
  note(Technique::kTurnInParts);
  const Loop rows = step.rows;
  const double row_cycles = static_cast<double>(step.cycles) / step.turns / rows.extent;
  const auto tiles =
      static_cast<std::size_t>(thresholds_.between_stop_checks / row_cycles) / kMaxTile;
  const std::size_t part_rows = std::max<std::size_t>(tiles, 1) * kMaxTile;
  for (std::size_t row = 0; row < rows.extent;) {
    // A kernel needs a whole tile of rows, so the last part takes the remainder too.
    const std::size_t left = rows.extent - row;
    Step part = step;
    part.rows.extent = static_cast<std::uint32_t>(left < part_rows + kMaxTile ? left : part_rows);
    part.out.offset += row * rows.out;
    part.a.offset += row * rows.a;
    part.b.offset += row * rows.b;
    kernel(part, memory_, turn, 1);
    stop_.count(part.rows.extent * row_cycles);
    row += part.rows.extent;
  }
}

}  // namespace fulldo::runtime
