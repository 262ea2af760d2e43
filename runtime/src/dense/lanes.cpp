// A small layer cannot fill a vector, and spends most of its time starting. So for a block of rows,
// every table that depends on the row gets the rows as one more axis, its innermost. Then every
// step is whole vectors, and nothing is ever transposed. Constant tables stay single.
//
// Rows pin different states, so no cursor can serve them all. Their entries of θ are gathered into
// an input table instead.

#include "runtime/src/dense/lanes.hpp"

#include <algorithm>
#include <array>

#include "circuits/support/float_guard.hpp"
#include "runtime/src/dense/odometer.hpp"
#include "runtime/src/intervention/leaves.hpp"

namespace fulldo::runtime {
namespace {

std::size_t in_lanes(double entries) { return kLaneRows * static_cast<std::size_t>(entries); }

std::size_t lane_entries(const ir::WorkspaceSize& size) {
  return in_lanes(size.answers + size.tables);
}

}  // namespace

bool LaneEngine::suits(const ir::CircuitContents& circuit, const Thresholds& thresholds) {
  return !circuit.plans.empty() && !circuit.reduction && !circuit.has_slices() &&
         ir::WorkspaceSize(circuit.factors, circuit.shapes, {}).tables <=
             thresholds.lanes.most_entries;
}

std::size_t LaneEngine::bytes(const ir::CircuitContents& circuit) {
  return sizeof(double) * lane_entries({circuit.factors, circuit.shapes, {}});
}

LaneEngine::LaneEngine(const ir::CircuitContents& circuit, const Thresholds& thresholds)
    : factors_(circuit.factors),
      thresholds_(thresholds.lanes),
      size_(factors_, circuit.shapes, {}),
      workspace_(lane_entries(size_)),
      projection_(circuit, thresholds, kLaneRows),
      passes_(factors_, projection_, dense_kernels(), thresholds, in_lanes(size_.tables)),
      // No step writes to θ.
      bases_{const_cast<double*>(factors_.theta.data()), workspace_.data(),
             workspace_.data() + in_lanes(size_.answers)},
      shifts_(kLaneRows * projection_.max_nodes()),
      state_slots_(factors_.state_count()) {}

const Program& LaneEngine::program(const Pattern& cover) {
  if (written_ == cover.key()) return passes_.program();
  written_ = {};
  has_constants_ = false;
  projection_.select(cover);
  projection_.project(cover);
  passes_.write(cover);
  written_ = cover.key();
  // A pinned variable has one answer, in the place of its first state.
  for (std::uint32_t variable = 0; variable < factors_.visible; ++variable) {
    const std::uint32_t first = factors_.state_offset[variable];
    for (std::uint32_t state = 0; state < factors_.cardinality[variable]; ++state) {
      state_slots_[first + state] =
          kFirstStateAnswer + first + (projection_.has_axis(variable) ? state : 0);
    }
  }
  return passes_.program();
}

double LaneEngine::cycles(const Pattern& cover) {
  const Program& steps = program(cover);
  const double uncached = static_cast<double>(passes_.entries()) - thresholds_.cached_entries;
  return steps.cycles + thresholds_.uncached_entry * std::max(uncached, 0.0);
}

// Where only some rows force the variable, the others take θ and they take its PIT.
void LaneEngine::write_theta(const Input& input, const Batch& batch, std::size_t first,
                             std::size_t rows) {
  const Program& program = passes_.program();
  const double* const theta = factors_.theta.data() + factors_.table_offset[input.variable];
  std::array<std::size_t, kLaneRows> starts{};
  std::array<State, kLaneRows> forced{};
  bool is_any_forced = false;
  for (std::size_t lane = 0; lane < kLaneRows; ++lane) {
    const Row row(batch, first + std::min(lane, rows - 1), factors_.visible);
    for (std::size_t i = input.first_stride; i < input.strides_end; ++i) {
      const Stride pinned = program.strides[i];
      starts[lane] += std::size_t{pinned.stride} * row.pinned_state(pinned.variable);
    }
    const bool may_be_forced = row.interventions != nullptr && input.variable < factors_.visible;
    forced[lane] = may_be_forced ? row.interventions[input.variable] : kNone;
    is_any_forced |= forced[lane] != kNone;
  }
  const std::uint32_t states = factors_.cardinality[input.variable];
  double* leaves = bases_[kTableBase] + input.offset;
  Odometer entries(program.loops.data() + input.first_loop, input.loop_count);
  do {
    for (std::size_t lane = 0; lane < kLaneRows; ++lane)
      leaves[lane] = theta[starts[lane] + entries.a];
    for (std::size_t lane = 0; is_any_forced && lane < kLaneRows; ++lane) {
      if (forced[lane] == kNone) continue;
      leaves[lane] =
          pit_leaf(forced[lane], static_cast<State>((starts[lane] + entries.a) % states));
    }
    leaves += kLaneRows;
  } while (entries.advance());
}

bool LaneEngine::run(const Pattern& cover, const Batch& batch, std::size_t first,
                     std::size_t rows) {
  FULLDO_ASSERT(rows >= 1 && rows <= kLaneRows);
  const Program& steps = program(cover);
  FloatGuard::forget();
  for (const Input& input : steps.inputs) {
    if (input.kind == Input::Kind::kTheta) {
      write_theta(input, batch, first, rows);
      continue;
    }
    double* const leaves = bases_[kTableBase] + input.offset;
    for (std::size_t lane = 0; lane < kLaneRows; ++lane) {
      const Row row(batch, first + std::min(lane, rows - 1), factors_.visible);
      input.kind == Input::Kind::kPit
          ? write_pit_leaves(factors_, row, input.variable, leaves + lane, kLaneRows)
          : write_lambda_leaves(factors_, row, input.variable, leaves + lane, kLaneRows);
      if (input.is_pinned)
        leaves[lane] = leaves[row.pinned_state(input.variable) * kLaneRows + lane];
    }
  }
  const Memory memory{bases_.data(),        steps.loops.data(), steps.gathers.data(),
                      steps.scalars.data(), shifts_.data(),     0};
  for (const Step& step : steps.steps) {
    if (!step.is_constant || !has_constants_) step.kernel(step, memory, 0, step.turns);
  }
  return has_constants_ = !FloatGuard::out_of_range();
}

Results LaneEngine::results(std::size_t lane) const {
  Results results{bases_[kAnswerBase] + lane, kLaneRows, nullptr, 0, kEvidenceAnswer,
                  state_slots_.data()};
  for (std::size_t i = 0; i < passes_.program().shift_count; ++i) {
    results.exponent -= shifts_[i * kLaneRows + lane];
  }
  return results;
}

}  // namespace fulldo::runtime
