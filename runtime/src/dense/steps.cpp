// A product of two tables is a nest of loops, one for each axis. The vector axes become its width,
// one or two of the longest loops become a tile that stays in registers, and the others run in the
// memory order of the largest table. A copy is a product with 1, a gather or a transpose.

#include "runtime/src/dense/steps.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "runtime/src/dense/small_kernels.hpp"

namespace fulldo::runtime {
namespace {

double vectors_in(std::size_t width, const DenseKernels& kernels) {
  const std::size_t vectors = (width + kernels.lanes - 1) >> std::countr_zero(kernels.lanes);
  return static_cast<double>(vectors);
}

/// The tile size that covers `extent` in the fewest tiles, with the least overlap.
std::size_t tile_size(std::size_t extent, std::size_t most) {
  if (extent <= most) return extent;
  const std::size_t tiles = (extent + most - 1) / most;
  return (extent + tiles - 1) / tiles;
}

}  // namespace

void StepWriter::append(Step& step, Loops& outer, Loops& sums, double cycles) {
  FULLDO_ASSERT(step.kernel != nullptr);
  step.inner_sum = sums.take_longest();
  step.first_loop = static_cast<std::uint32_t>(program_.loops.size());
  step.outer_count = static_cast<std::uint8_t>(outer.list().size());
  step.sum_count = static_cast<std::uint8_t>(sums.list().size());
  for (const Loop& loop : outer.list()) {
    step.turns *= loop.extent;
    program_.loops.push_back(loop);
  }
  for (const Loop& loop : sums.list()) program_.loops.push_back(loop);
  count(step, cycles);
}

void StepWriter::count(Step& step, double cycles) {
  step.cycles = static_cast<float>(thresholds_.step + cycles);
  (step.is_constant ? program_.constant_cycles : program_.cycles) += step.cycles;
}

// Choosing a tile would take longer than so few terms do.
void StepWriter::multiply_few(const Frame& frame, Table out, Table a, Table b, bool is_constant,
                              double terms) {
  Step& step =
      program_.steps.emplace_back(Step{runtime::multiply_few, out.address, a.address, b.address});
  step.is_constant = is_constant;
  step.first_loop = static_cast<std::uint32_t>(program_.loops.size());
  for (const bool is_sum : {false, true}) {
    Loop& longest = is_sum ? step.inner_sum : step.rows;
    for (const FrameAxis& axis : frame.axes) {
      Loop loop{axis.extent, axis.strides[out.role], axis.strides[a.role], axis.strides[b.role]};
      if ((loop.out == 0) != is_sum || (loop.out | loop.a | loop.b) == 0) continue;
      if (loop.extent > longest.extent) std::swap(loop, longest);
      if (loop.extent == 1) continue;
      program_.loops.push_back(loop);
      ++(is_sum ? step.sum_count : step.outer_count);
      if (!is_sum) step.turns *= loop.extent;
    }
  }
  count(step, thresholds_.single_term * terms);
}

void StepWriter::multiply(const Frame& frame, Table out, Table a, Table b, bool is_constant) {
  if (out.rows > 1) {
    if (a.rows == 1) std::swap(a, b);
    return multiply_directly(frame, 0, false, out, a, b, is_constant);
  }
  double terms = 1;
  for (const FrameAxis& axis : frame.axes) {
    const auto strides = axis.strides[out.role] | axis.strides[a.role] | axis.strides[b.role];
    terms *= strides != 0 ? axis.extent : 1;
  }
  if (terms <= haste * thresholds_.few_terms)
    return multiply_few(frame, out, a, b, is_constant, terms);

  const auto has_vector = [&](Table table) { return frame.axes[0].strides[table.role] != 0; };
  std::size_t vector_axes = 0;
  std::size_t width = 1;
  bool out_has_all = true;
  bool out_has_none = true;
  if (frame.vector_axes > 0 && (has_vector(a) || has_vector(b))) {
    for (; vector_axes < frame.vector_axes; ++vector_axes) {
      const FrameAxis& axis = frame.axes[vector_axes];
      if (width * 4 > thresholds_.max_width && width * axis.extent > thresholds_.max_width) break;
      out_has_all &= axis.strides[out.role] == width;
      out_has_none &= axis.strides[out.role] == 0;
      width *= axis.extent;
    }
    if (!has_vector(a)) std::swap(a, b);
  }
  const bool is_dot = vector_axes > 0 && out_has_none && has_vector(b);

  // A long sum keeps its outer axes in a table of partial sums, which a copy then adds up. So does
  // a result whose layout does not suit the vector axes.
  std::size_t size = is_dot ? 1 : width;
  std::size_t partial_size = size;
  for (const FrameAxis& axis : frame.axes.subspan(vector_axes)) {
    if (axis.strides[out.role] != 0) partial_size *= axis.extent;
  }
  std::size_t sum_length = width;
  bool is_split = false;
  for (FrameAxis& axis : frame.axes.subspan(vector_axes)) {
    bool is_kept = axis.strides[out.role] != 0;
    if (!is_kept && (axis.strides[a.role] != 0 || axis.strides[b.role] != 0)) {
      is_kept = splits_sums && sum_length * 8 > thresholds_.long_sum &&
                sum_length * axis.extent > thresholds_.long_sum &&
                partial_size * axis.extent <= thresholds_.max_partial_sums;
      is_split |= is_kept;
      (is_kept ? partial_size : sum_length) *= axis.extent;
    }
    axis.strides[kPartialSums] = is_kept ? static_cast<std::uint32_t>(size) : 0;
    if (is_kept) size *= axis.extent;
  }
  if (is_split) program_.techniques |= bit_of(Technique::kSplitSum);
  if ((out_has_all || is_dot) && !is_split) {
    multiply_directly(frame, vector_axes, is_dot, out, a, b, is_constant);
    return;
  }
  Frame{frame.axes.first(vector_axes)}.lay_out(kPartialSums,
                                               [&](const FrameAxis&, bool) { return !is_dot; });
  const Table partial{{kTableBase, scratch_.take(size)}, kPartialSums};
  multiply_directly(frame, vector_axes, is_dot, partial, a, b, is_constant);
  copy(frame, out, partial, is_constant);
  scratch_.give_back(partial.address.offset, size);
}

void StepWriter::maximise(const Frame& frame, Table out, Table a, Table b, bool is_constant) {
  const std::size_t first = program_.steps.size();
  multiply(frame, out, a, b, is_constant);
  for (std::size_t i = first; i < program_.steps.size(); ++i) {
    Step& step = program_.steps[i];
    step.maximises = true;
    step.kernel = kernels_.maximising[static_cast<std::size_t>(step.operation)];
  }
}

void StepWriter::multiply_directly(const Frame& frame, std::size_t vector_axes, bool is_dot,
                                   Table out, Table a, Table b, bool is_constant) {
  Step& step = program_.steps.emplace_back();
  step.is_constant = is_constant;
  for (const FrameAxis& axis : frame.axes.first(vector_axes)) step.width *= axis.extent;
  step.width *= out.rows;
  const bool is_paired = b.rows > 1 || (vector_axes > 0 && frame.axes[0].strides[b.role] != 0);
  const bool is_symmetric = is_paired || step.width == 1;
  step.operation = is_dot      ? Operation::kDot
                   : is_paired ? Operation::kPairedRows
                               : Operation::kScaledRows;

  // `a` is the operand that rows can share, so let it be the one that lacks more of the result.
  const std::span<const FrameAxis> looped = frame.axes.subspan(vector_axes);
  double outputs = 1;
  double summed = 1;
  double only_in_a = 1;
  double only_in_b = 1;
  for (const FrameAxis& axis : looped) {
    const bool in_a = axis.strides[a.role] != 0;
    const bool in_b = axis.strides[b.role] != 0;
    if (axis.strides[out.role] == 0) {
      if (in_a || in_b) summed *= axis.extent;
      continue;
    }
    outputs *= axis.extent;
    if (in_a != in_b) (in_a ? only_in_a : only_in_b) *= axis.extent;
  }
  if (is_symmetric && only_in_a > only_in_b) std::swap(a, b);
  step.out = out.address;
  step.a = a.address;
  step.b = b.address;

  // Loops run in the memory order of the largest table.
  const auto order = !is_dot && summed < std::max(only_in_b, 2.0) ? &Loop::out
                     : is_symmetric                               ? &Loop::b
                                                                  : &Loop::a;
  Loops outer;
  Loops sums;
  for (const FrameAxis& axis : looped) {
    const Loop loop{axis.extent, axis.strides[out.role] * out.rows, axis.strides[a.role] * a.rows,
                    axis.strides[b.role] * b.rows};
    if (loop.out != 0) {
      outer.insert(loop, order);
    } else if (loop.a != 0 || loop.b != 0) {
      sums.insert(loop, &Loop::a);
    }
  }
  outer.join();
  sums.join();

  tile(step, outer, false);
  append(step, outer, sums, outputs * (vectors_in(step.width, kernels_) * (summed + 1) + 2));
}

void StepWriter::tile(Step& step, Loops& outer, bool is_copy) {
  const bool is_dot = step.operation == Operation::kDot;
  const auto vectors = static_cast<std::size_t>(vectors_in(step.width, kernels_));
  step.rows = outer.take_longest([](const Loop& loop) { return loop.a == 0; });
  // A copy reads its source in runs as long as it can, or each row would wait for memory.
  if (step.rows.extent == 1 && is_copy) {
    step.rows = outer.take_longest([&](const Loop& loop) { return loop.a == step.width; });
  }
  if (step.rows.extent == 1 && (is_dot || vectors < 3)) step.rows = outer.take_longest();
  const bool is_shared = step.rows.a == 0;
  Loop columns;
  if (is_dot) {
    if (is_shared) columns = outer.take_longest([](const Loop& loop) { return loop.b == 0; });
    step.index = static_cast<std::uint32_t>(program_.loops.size());
    program_.loops.push_back(columns);
  }
  std::size_t tile_width =
      is_shared ? tile_size(is_dot ? columns.extent : vectors, kernels_.max_tile_width) : 1;
  if (!is_dot && step.width < kernels_.lanes) tile_width = 0;
  step.kernel = kernels_.products[static_cast<std::size_t>(step.operation)][is_shared ? 1 : 0]
                                 [tile_size(step.rows.extent, kMaxTile) - 1][tile_width];
}

void StepWriter::add_offsets(Loops& loops, std::uint32_t Loop::* stride) {
  FixedVector<std::uint32_t>& gathers = program_.gathers;
  const std::size_t first = gathers.size();
  gathers.push_back(0);
  for (const Loop& loop : loops.list()) {
    const std::size_t added = (gathers.size() - first) * (loop.extent - 1);
    for (std::size_t i = 0; i < added; ++i) gathers.push_back(gathers[first + i] + loop.*stride);
  }
}

void StepWriter::copy(const Frame& frame, Table out, Table from, bool is_constant) {
  Step& step = program_.steps.emplace_back();
  step.is_constant = is_constant;
  step.out = out.address;
  step.a = from.address;
  Loops outer;
  Loops sums;
  double terms = 1;
  for (const FrameAxis& axis : frame.axes) {
    const Loop loop{axis.extent, axis.strides[out.role], axis.strides[from.role], 0};
    if (loop.out == 0 && loop.a == 0) continue;
    loop.out != 0 ? outer.insert(loop, &Loop::out) : sums.insert(loop, &Loop::a);
    terms *= axis.extent;
  }
  outer.join();
  sums.join();

  if (!outer.list().empty() && outer.list()[0].a == 1 && outer.list()[0].extent >= 3) {
    step.width =
        outer.take_part(&Loop::out, 1, static_cast<std::uint32_t>(4 * thresholds_.max_width))
            .extent;
    step.b = one_;
    tile(step, outer, true);
    append(step, outer, sums, 2 * terms / step.width * vectors_in(step.width, kernels_));
    return;
  }
  copy_by_offsets(step, outer, sums, terms);
}

// No run of entries is consecutive in both tables. So the copy takes a block at a time, through
// tables of offsets: `across` is consecutive in the result, and `down` in the source.
void StepWriter::copy_by_offsets(Step& step, Loops& outer, Loops& sums, double terms) {
  // Every later step must still have room for one offset.
  const bool has_room = program_.gathers.size() + program_.steps.capacity() + 2 * kMaxGatherWidth <
                        program_.gathers.capacity();
  if (!has_room) program_.techniques |= bit_of(Technique::kCopyWithoutOffsets);
  const std::uint32_t most = has_room ? kMaxGatherWidth : 1;
  Loops across;
  Loops down;
  std::uint32_t height = 1;
  const auto extend = [&](Loops& side, std::uint32_t Loop::* operand, std::uint32_t& length) {
    const Loop loop = outer.take_part(operand, length, most / length);
    if (loop.extent > 1) side.insert(loop, operand);
    length *= loop.extent;
    return loop.extent > 1;
  };
  const auto widen = [&] { return extend(across, &Loop::out, step.width); };
  const auto deepen = [&] { return extend(down, &Loop::a, height); };
  const bool may_transpose = has_room && sums.list().empty() &&
                             terms >= thresholds_.least_to_transpose && kernels_.lanes > 2;
  // The block is kept as square as it can be, by extending its shorter side first.
  for (bool has_grown = may_transpose; has_grown;) {
    has_grown = step.width <= height ? widen() || deepen() : deepen() || widen();
  }
  const double square_cycles = thresholds_.transposed_vector * static_cast<double>(kernels_.lanes) *
                               vectors_in(step.width, kernels_) * vectors_in(height, kernels_);
  double cycles = terms * square_cycles / step.width / height;
  step.operation = may_transpose && cycles < thresholds_.gathered_entry * terms
                       ? Operation::kTranspose
                       : Operation::kGather;
  if (step.operation == Operation::kGather) {
    for (const Loop& loop : down.list()) outer.insert(loop, &Loop::out);
    while (step.width < kMaxGatherWidth / 4 && widen()) {
    }
    step.rows = outer.take_longest(
        [&](const Loop& loop) { return step.width < 8 || loop.out == step.width; });
    cycles = thresholds_.gathered_entry * terms;
  }
  program_.techniques |=
      bit_of(step.operation == Operation::kGather ? Technique::kGather : Technique::kTranspose);
  step.index = static_cast<std::uint32_t>(program_.gathers.size());
  add_offsets(across, &Loop::a);
  if (step.operation == Operation::kTranspose) {
    step.rows.extent = height;
    add_offsets(down, &Loop::out);
  }
  step.kernel = kernels_.plain[static_cast<std::size_t>(step.operation)];
  append(step, outer, sums, cycles);
}

void StepWriter::scale(Operation operation, Table table, std::size_t size, std::uint32_t shift) {
  Step& step = program_.steps.emplace_back();
  step.kernel = kernels_.plain[static_cast<std::size_t>(operation)];
  if (table.rows > 1)
    step.kernel = operation == Operation::kRescale ? rescale_lanes : scale_lanes_again;
  step.operation = operation;
  step.out = table.address;
  step.width = static_cast<std::uint32_t>(size);
  step.index = shift;
  program_.techniques |= bit_of(Technique::kRescaling);
  count(step, static_cast<double>(size) / 4);
}

void StepWriter::take_scalars(Operation operation, Table product, std::uint32_t shift) {
  Step& step = program_.steps.emplace_back();
  step.kernel = kernels_.plain[static_cast<std::size_t>(operation)];
  step.operation = operation;
  step.out = product.address;
  step.width = static_cast<std::uint32_t>(program_.scalars.size());
  step.rows.extent = product.rows;
  step.index = shift;
  count(step, thresholds_.scalar * step.width * product.rows);
}

}  // namespace fulldo::runtime
