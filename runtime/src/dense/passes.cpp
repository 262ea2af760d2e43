// The bottom-up pass computes each layer's table from its two operands. The top-down pass computes
// the derivative of each operand from that of the layer and the other operand, which is a product
// of the same form, with no division. This file writes both as steps, and DenseEngine runs them.
//
// A table that no row can change is marked constant, and is computed once for the pattern. Large
// sibling subtrees are marked as forks, and get separate memory so that two threads can run them.

#include "runtime/src/dense/passes.hpp"

#include <algorithm>
#include <tuple>

#include "circuits/support/memory.hpp"
#include "runtime/src/dense/inspect.hpp"
#include "runtime/src/dense/vector_axes.hpp"

namespace fulldo::runtime {
namespace {

// Half the nodes are layers. Each can have three products with their partial sums, two copies in
// each pass and two scalings, which is 12 steps. A quarter are variables, each with 2 for a
// marginal or for a reduced operand.
constexpr std::size_t kMaxStepsForANode = 7;

/// With room for the longest program of any pattern.
Program empty_program(const ir::Factors& factors, const Projection& projection,
                      const Thresholds::Steps& thresholds) {
  const std::size_t nodes = projection.max_nodes();
  const std::size_t axes = projection.max_axes();
  const std::size_t steps = kMaxStepsForANode * nodes;
  // Layers have a third of the axes, and each of their 12 steps can loop over them all. A dot
  // has one more, and θ in lanes has its own.
  const std::size_t loops = 5 * axes + 4 * projection.max_layer_axes() * factors.size() + steps;
  // Each step is sure of one offset, and the rest go to whichever come first.
  const std::size_t offsets =
      steps + std::min((nodes + 4) * kMaxGatherWidth, thresholds.max_offsets + 2 * kMaxGatherWidth);
  return {
      .steps = FixedVector<Step>(steps),
      .loops = FixedVector<Loop>(loops),
      .gathers = FixedVector<std::uint32_t>(offsets),
      // A leaf can have a cursor where it lies, where it is copied to, and where its answer goes.
      .cursors = FixedVector<Cursor>(2 * nodes),
      .strides = FixedVector<Stride>(2 * axes),
      .inputs = FixedVector<Input>(nodes),
      .scalars = FixedVector<Scalar>(factors.size()),
      // Each subtree forks once in each pass.
      .forks = FixedVector<Fork>(2 * kMaxForkShares)};
}

}  // namespace

PassWriter::PassWriter(const ir::Factors& factors, const Projection& projection,
                       const DenseKernels& kernels, const Thresholds& thresholds,
                       std::size_t capacity)
    : factors_(factors),
      projection_(projection),
      thresholds_(thresholds),
      rows_(projection.rows()),
      lanes_(rows_ > 1 ? 1 : kernels.lanes),
      capacity_(capacity),
      program_(empty_program(factors, projection, thresholds.steps)),
      // A step frees at most the one range that it wrote, and a node has at most two constants.
      scratch_(program_.steps.capacity()),
      constants_(2 * projection.max_nodes()),
      steps_(kernels, thresholds.steps, {kThetaBase, factors.ones_offset}, program_, scratch_),
      layouts_(projection.max_nodes()),
      // Copying θ adds its pinned axes for a moment.
      axes_(projection.max_axes() + kMaxAxes),
      decisions_(factors.size()),
      forks_(kMaxForkShares),
      bounds_fork_(projection.max_nodes()) {
  prefer_huge_pages(program_.steps.data(), program_.steps.capacity() * sizeof(Step));
}

void PassWriter::write(const Pattern& pattern) {
  answers_each_parameter_ = pattern.traits().differentiates_theta;
  keeps_values_ = pattern.traits().decodes;
  nodes_ = projection_.nodes();
  steps_.haste = projection_.is_passing() ? thresholds_.projecting.haste : 1;
  find_forks();
  write_passes(lanes_);
  // Copies can outgrow the workspace, which is only sure to hold every table and derivative once.
  if (static_cast<double>(entries()) >
      thresholds_.layout.usable_share * static_cast<double>(capacity_)) {
    write_passes(1);
    program_.techniques |= bit_of(Technique::kLayoutWithoutCopies);
  }
  program_.techniques |= projection_.techniques();
  FULLDO_ASSERT(entries() <= capacity_);
  FULLDO_ASSERT(is_sound(program_, capacity_));
  if (keeps_values_) write_decisions(pattern.task() == Task::kSample);
}

void PassWriter::write_decisions(bool draws) {
  decisions_.clear();
  for (std::size_t layer = nodes_.size(); layer-- > 0;) {
    const Node& node = nodes_[layer];
    if (draws ? node.terms <= node.size : !node.maximises) continue;
    Decision& decision = decisions_.emplace_back(
        Decision{layouts_[node.left].value.address, layouts_[node.right].value.address,
                 layouts_[layer].frame.axes, static_cast<std::uint32_t>(program_.loops.size()), 0});
    std::uint32_t terms = 1;
    for (const FrameAxis& axis : decision.axes) {
      if (axis.strides[kResult] != 0) continue;
      program_.loops.push_back({axis.extent, terms, axis.strides[kLeft], axis.strides[kRight]});
      terms *= axis.extent;
      ++decision.loop_count;
    }
  }
}

void PassWriter::write_passes(std::size_t lanes) {
  std::apply([](auto&... list) { (list.clear(), ...); },
             std::tie(program_.steps, program_.loops, program_.gathers, program_.cursors,
                      program_.strides, program_.inputs, program_.scalars, program_.forks, scratch_,
                      constants_, layouts_, axes_));
  program_.shift_count = program_.techniques = 0;
  program_.cycles = program_.constant_cycles = 0;
  steps_.splits_sums = lanes == lanes_ && rows_ == 1;

  const auto root = static_cast<std::uint32_t>(nodes_.size() - 1);
  for (std::uint32_t node = 0; node < root; ++node) {
    if (bounds_fork_[node]) mark_forks(node, true);
    layouts_.emplace_back();
    nodes_[node].kind == NodeKind::kLayer ? write_bottom_up(node, lanes) : lay_out_leaf(node);
  }
  write_root(root);
  program_.top_down_begin = program_.steps.size();
  if (nodes_[root].passes_derivative) differentiate_root(root);
  for (std::uint32_t node = root; node-- > 0 && nodes_[root].passes_derivative;) {
    if (nodes_[node].passes_derivative) write_top_down(node);
    if (bounds_fork_[node]) mark_forks(node, false);
  }
  std::ranges::sort(program_.forks, [](const Fork& a, const Fork& b) {
    return std::tie(a.begin, b.end) < std::tie(b.begin, a.end);
  });
}

void PassWriter::write_root(std::uint32_t root) {
  for (const std::uint32_t node : projection_.scalars()) {
    program_.scalars.push_back({layouts_[node].value.address, {}, rows_of(node) > 1});
  }
  layouts_.emplace_back().shift = program_.shift_count++;
  layouts_[root].value.address = {kAnswerBase, std::size_t{kEvidenceAnswer} * rows_};
  steps_.take_scalars(Operation::kJoinScalars, value_of(root, kResult), layouts_[root].shift);
}

// The top-down pass starts from ∂f/∂f = 1.
void PassWriter::differentiate_root(std::uint32_t root) {
  Scalar* scalar = program_.scalars.data();
  for (const std::uint32_t node : projection_.scalars()) {
    Storage& derivative = layouts_[node].derivative;
    if (nodes_[node].is_answer) {
      derivative.address = answer_for({}, nodes_[node], kResult).address;
    } else if (nodes_[node].passes_derivative) {
      derivative = take(rows_, false);
    }
    scalar->derivative = derivative.address;
    scalar++->has_derivative = nodes_[node].needs_derivative();
  }
  steps_.take_scalars(Operation::kSplitScalars, value_of(root, kResult), layouts_[root].shift);
}

void PassWriter::find_forks() {
  forks_.clear();
  std::fill_n(bounds_fork_.begin(), nodes_.size(), false);
  const double least =
      std::max(thresholds_.sharing.subtree, nodes_.back().subtree_terms / kMaxForkShares);
  if (rows_ > 1 || nodes_.back().subtree_terms < 2 * least) return;
  for (std::uint32_t layer = 0; layer < nodes_.size(); ++layer) {
    const Node& node = nodes_[layer];
    if (node.kind != NodeKind::kLayer || nodes_[node.left].subtree_terms < least ||
        nodes_[node.right].subtree_terms < least) {
      continue;
    }
    forks_.push_back({layer, {}, {}});
    bounds_fork_[node.first] = bounds_fork_[middle_of(node)] = bounds_fork_[layer] = true;
  }
}

// A subtree's nodes are consecutive, so its steps are too. The top-down pass meets the same three
// boundaries in the other order.
void PassWriter::mark_forks(std::uint32_t node, bool is_bottom_up) {
  const auto step = static_cast<std::uint32_t>(program_.steps.size());
  // Where forks end together the inner one must close first, and `forks_` lists inner ones first.
  for (OpenFork& fork : forks_) {
    const std::uint32_t first = nodes_[fork.layer].first;
    if (node == (is_bottom_up ? first : fork.layer)) fork.steps.begin = step;
    if (node == (is_bottom_up ? fork.layer : first)) {
      scratch_.reveal(fork.hidden[0]);
      constants_.reveal(fork.hidden[1]);
      fork.steps.end = step;
      if (fork.steps.begin < fork.steps.middle && fork.steps.middle < step) {
        program_.forks.push_back(fork.steps);
      }
    }
    if (node == middle_of(nodes_[fork.layer])) {
      fork.steps.middle = step;
      fork.hidden = {scratch_.hide(), constants_.hide()};
    }
  }
}

PassWriter::Storage PassWriter::take(std::size_t size, bool is_constant) {
  if (!is_constant) return {{kTableBase, scratch_.take(size)}, size, Home::kScratch};
  const std::size_t end = capacity_ - ir::kTablePadding - constants_.take(size);
  return {{kTableBase, end - Pool::padded(size)}, size, Home::kConstants};
}

void PassWriter::give_back(const Storage& storage) {
  if (storage.home == Home::kScratch) scratch_.give_back(storage.address.offset, storage.size);
  if (storage.home == Home::kConstants) {
    const std::size_t end = storage.address.offset + Pool::padded(storage.size);
    constants_.give_back(capacity_ - ir::kTablePadding - end, storage.size);
  }
}

// If strides were added since the last cursor, they make a new one, which each row moves from
// `start`.
Address PassWriter::with_cursor(Address start) {
  const auto end = static_cast<std::uint32_t>(program_.strides.size());
  if (end == (program_.cursors.empty() ? 0 : program_.cursors.back().strides_end)) return start;
  program_.cursors.push_back({start, end});
  return {kFirstCursorBase + static_cast<std::uint32_t>(program_.cursors.size() - 1), 0};
}

Frame PassWriter::open_frame(std::size_t first_axis) {
  return {std::span(axes_).subspan(first_axis)};
}

template <class Visit>
void PassWriter::for_each_axis(const Node& leaf, Visit visit) const {
  std::uint32_t stride = 1;
  const auto step = [&](std::uint32_t variable) {
    const std::uint32_t extent = factors_.cardinality[variable];
    if (extent > 1) visit(variable, stride);
    stride *= extent;
  };
  if (leaf.variable != kNoIndex) step(leaf.variable);
  if (leaf.kind == NodeKind::kTheta) {
    const std::span<const std::uint32_t> parents = factors_.parents(leaf.variable);
    std::for_each(parents.rbegin(), parents.rend(), step);
  }
}

void PassWriter::lay_out_leaf(std::uint32_t leaf) {
  const Node& node = nodes_[leaf];
  const std::size_t first_axis = axes_.size();
  Address start{kThetaBase, factors_.ones_offset};
  if (node.kind == NodeKind::kTheta) start.offset = factors_.table_offset[node.variable];
  if (node.kind == NodeKind::kLambda || node.kind == NodeKind::kPit) {
    start = add_input(node, node.kind == NodeKind::kPit ? Input::Kind::kPit : Input::Kind::kLambda,
                      factors_.cardinality[node.variable]);
  }
  if (node.is_sometimes_forced && rows_ == 1) {
    start = add_input(node, Input::Kind::kTheta, factors_.table_size[node.variable]);
  }
  const auto first_stride = static_cast<std::uint32_t>(program_.strides.size());
  for_each_axis(node, [&](std::uint32_t variable, std::uint32_t stride) {
    if (projection_.has_axis(variable)) {
      axes_.push_back(
          {variable, factors_.cardinality[variable], projection_.last_node(variable), {stride}});
    } else {
      program_.strides.push_back({variable, stride});
    }
  });
  layouts_[leaf].frame = open_frame(first_axis);
  layouts_[leaf].value.address = rows_ == 1 ? with_cursor(start) : start;
  if (rows_ == 1 || node.is_constant) return;
  if (node.kind == NodeKind::kTheta) return gather_theta(leaf, first_stride);
  program_.inputs.back().is_pinned = first_stride != program_.strides.size();
}

// Inputs are written before any step runs, so like constants they need a place of their own.
Address PassWriter::add_input(const Node& leaf, Input::Kind kind, std::size_t size) {
  size *= rows_;
  const std::size_t offset =
      capacity_ - ir::kTablePadding - constants_.take_new(size) - Pool::padded(size);
  program_.inputs.push_back({leaf.variable, kind, offset});
  return {kTableBase, offset};
}

void PassWriter::gather_theta(std::uint32_t leaf, std::uint32_t first_stride) {
  const Frame& frame = layouts_[leaf].frame;
  const auto first_loop = static_cast<std::uint32_t>(program_.loops.size());
  for (const FrameAxis& axis : frame.axes)
    program_.loops.push_back({axis.extent, 0, axis.strides[kResult], 0});
  const std::size_t size = frame.lay_out(kResult, [](const FrameAxis&, bool) { return true; });
  layouts_[leaf].value.address = add_input(nodes_[leaf], Input::Kind::kTheta, size);
  Input& input = program_.inputs.back();
  input.first_stride = first_stride;
  input.strides_end = static_cast<std::uint32_t>(program_.strides.size());
  input.first_loop = first_loop;
  input.loop_count = static_cast<std::uint32_t>(frame.axes.size());
}

void PassWriter::write_bottom_up(std::uint32_t layer, std::size_t lanes) {
  const Node& node = nodes_[layer];
  const std::array operands = {node.left, node.right};
  const std::size_t first_axis = axes_.size();
  for (std::size_t side = 0; side < 2; ++side) {
    const std::span<FrameAxis> known = open_frame(first_axis).axes;
    for (const FrameAxis& source : layouts_[operands[side]].frame.axes) {
      const std::uint32_t stride = source.strides[kResult];
      if (stride == 0) continue;
      const auto found = std::ranges::find(known, source.variable, &FrameAxis::variable);
      FrameAxis& axis =
          found != known.end()
              ? *found
              : axes_.emplace_back(FrameAxis{source.variable, source.extent, source.last_node, {}});
      axis.strides[operand_role(side)] = axis.strides[source_role(side)] = stride;
    }
  }
  NodeLayout& layout = layouts_[layer];
  Frame& frame = layout.frame = open_frame(first_axis);
  const std::array<bool, 2> is_copied =
      choose_vector_axes(nodes_, layer, lanes, thresholds_.vectors, steps_.haste, frame);
  for (std::size_t side = 0; side < 2; ++side) {
    if (is_copied[side]) copy_operand(frame, side, operands[side]);
  }

  const std::size_t size =
      rows_of(layer) *
      frame.lay_out(kResult, [&](const FrameAxis& axis, bool) { return axis.last_node != layer; });
  layout.value = take(size, node.is_constant);
  const auto write_layer = node.maximises ? &StepWriter::maximise : &StepWriter::multiply;
  (steps_.*write_layer)(frame, value_of(layer, kResult), value_of(node.left, kLeft),
                        value_of(node.right, kRight), node.is_constant);
  if (node.is_rescaled) {
    layout.shift = program_.shift_count++;
    steps_.scale(Operation::kRescale, value_of(layer, kResult), size, layout.shift);
  }
  for (std::size_t side = 0; side < 2; ++side) {
    Storage& value = layouts_[operands[side]].value;
    const bool is_read_again = keeps_values_ || nodes_[operands[1 - side]].needs_derivative() ||
                               nodes_[operands[side]].marginal != kNoIndex;
    if (!is_read_again && (value.home != Home::kConstants || node.is_constant)) give_back(value);
    if (!is_read_again || value.home == Home::kConstants) value.home = Home::kNone;
  }
}

void PassWriter::copy_operand(const Frame& frame, std::size_t side, std::uint32_t operand) {
  NodeLayout& layout = layouts_[operand];
  const Role role = operand_role(side);
  const Role source = source_role(side);
  std::size_t size = frame.lay_out(role, [&](const FrameAxis& axis, bool is_vector) {
    return is_vector || axis.strides[source] != 0;
  });
  Address from = layout.value.address;
  bool is_constant = nodes_[operand].is_constant;

  // θ is copied once with all the states that queries will pin, unless that would be too large.
  const std::size_t frame_end = axes_.size();
  const Node& node = nodes_[operand];
  const auto has_room_for_all = [&] {
    const double all = static_cast<double>(size) * factors_.table_size[node.variable] / node.size;
    return all < ir::kMaxLayerEntries &&
           static_cast<double>(constants_.end()) + all <
               thresholds_.layout.share_for_copies_of_theta * static_cast<double>(capacity_);
  };
  if (node.kind == NodeKind::kTheta && !is_constant && !node.is_sometimes_forced &&
      has_room_for_all()) {
    const std::size_t cursor = from.base - kFirstCursorBase;
    from = program_.cursors[cursor].start;
    is_constant = true;
    for (std::uint32_t i = cursor == 0 ? 0 : program_.cursors[cursor - 1].strides_end;
         i < program_.cursors[cursor].strides_end; ++i) {
      const Stride pinned = program_.strides[i];
      FrameAxis& axis = axes_.emplace_back(
          FrameAxis{pinned.variable, factors_.cardinality[pinned.variable], 0, {}});
      axis.strides[source] = pinned.stride;
      axis.strides[role] = static_cast<std::uint32_t>(size);
      program_.strides.push_back({pinned.variable, axis.strides[role]});
      size *= axis.extent;
    }
  }
  Storage copy = take(size, is_constant);
  steps_.copy(open_frame(frame_end - frame.axes.size()), {copy.address, role}, {from, source},
              is_constant);
  axes_.truncate(frame_end);
  give_back(layout.value);
  copy.address = with_cursor(copy.address);
  layout.value = copy;
  layout.is_copied = true;
}

void PassWriter::write_top_down(std::uint32_t layer) {
  const Node& node = nodes_[layer];
  const NodeLayout& layout = layouts_[layer];
  if (node.is_rescaled) {
    steps_.scale(Operation::kScaleAgain, {layout.derivative.address, kResult, rows_},
                 layout.derivative.size, layout.shift);
  }
  // The smaller goes first, so that the larger one's derivative is in cache for the next layer.
  const std::size_t first = nodes_[node.left].size < nodes_[node.right].size ? 0 : 1;
  differentiate(layer, first);
  differentiate(layer, 1 - first);
  give_back(layouts_[node.left].value);
  give_back(layouts_[node.right].value);
  give_back(layout.derivative);
}

void PassWriter::differentiate(std::uint32_t layer, std::size_t side) {
  const std::array operands = {nodes_[layer].left, nodes_[layer].right};
  const Node& node = nodes_[operands[side]];
  if (!node.needs_derivative()) return;
  const Frame& frame = layouts_[layer].frame;
  NodeLayout& layout = layouts_[operands[side]];
  const Role role = operand_role(side);
  const auto multiply_into = [&](Table out) {
    steps_.multiply(frame, out, {layouts_[layer].derivative.address, kResult, rows_},
                    value_of(operands[1 - side], operand_role(1 - side)), false);
  };

  if (node.is_answer) {
    const Table answer = answer_for(frame, node, source_role(side));
    if (!write_reduced_answer(layer, answer,
                              value_of(operands[1 - side], operand_role(1 - side)))) {
      multiply_into(answer);
    }
    return;
  }
  Storage derivative = take(rows_ * frame.span_of(role), false);
  multiply_into({derivative.address, role, rows_});
  for (std::uint32_t variable = node.marginal; variable != kNoIndex;
       variable = projection_.next_marginal(variable)) {
    steps_.multiply(frame, state_answer(frame, variable), value_of(operands[side], role),
                    {derivative.address, role, rows_}, false);
  }
  if (!node.passes_derivative) {
    give_back(derivative);
  } else if (layout.is_copied) {
    layout.derivative = take(frame.span_of(source_role(side)), false);
    steps_.copy(frame, {layout.derivative.address, source_role(side)}, {derivative.address, role},
                false);
    give_back(derivative);
  } else {
    layout.derivative = derivative;
  }
}

// The sweep sums a table's derivative over the parents. Where the layer sums them too, only its
// other operand has them, so they can be summed out of that first, and the product is that much
// smaller.
bool PassWriter::write_reduced_answer(std::uint32_t layer, Table answer, Table other) {
  const Thresholds::Steps& thresholds = thresholds_.steps;
  if (!steps_.splits_sums || nodes_[layer].terms < steps_.haste * thresholds.least_to_reduce)
    return false;
  Frame frame = layouts_[layer].frame;
  const auto goes = [&](const FrameAxis& axis) {
    return axis.strides[other.role] != 0 && axis.strides[kResult] == 0 &&
           axis.strides[answer.role] == 0;
  };
  const std::size_t size = frame.lay_out(kReduced, [&](const FrameAxis& axis, bool) {
    return axis.strides[other.role] != 0 && !goes(axis);
  });
  const auto whole = static_cast<double>(frame.span_of(other.role));
  const double terms = nodes_[layer].terms;
  if (size > thresholds.max_partial_sums ||
      thresholds.reduced_entry * (whole + terms * static_cast<double>(size) / whole) > terms) {
    return false;
  }
  program_.techniques |= bit_of(Technique::kReducedOperand);
  const Storage reduced = take(size, false);
  steps_.multiply(frame, {reduced.address, kReduced}, other,
                  {{kThetaBase, factors_.ones_offset}, kNoAxes}, false);
  if (std::ranges::any_of(frame.axes.first(frame.vector_axes), goes)) frame.vector_axes = 0;
  steps_.multiply(frame, answer, {layouts_[layer].derivative.address, kResult},
                  {reduced.address, kReduced}, false);
  give_back(reduced);
  return true;
}

Table PassWriter::answer_for(const Frame& frame, const Node& leaf, Role role) {
  // An answer for states has no axes for the parents, so it also takes the Σ_u of Theorem 4.2.
  if (!answers_each_parameter_ || leaf.kind != NodeKind::kTheta)
    return state_answer(frame, leaf.variable);
  const std::size_t first = first_parameter_slot(factors_) + factors_.table_offset[leaf.variable];
  if (rows_ > 1) return {{kAnswerBase, first * rows_}, role, rows_};
  // The derivatives at the pinned states belong where those entries of θ lie.
  for_each_axis(leaf, [&](std::uint32_t variable, std::uint32_t stride) {
    if (!projection_.has_axis(variable)) program_.strides.push_back({variable, stride});
  });
  return {with_cursor({kAnswerBase, first}), role};
}

Table PassWriter::state_answer(const Frame& frame, std::uint32_t variable) {
  frame.lay_out(kAnswer, [&](const FrameAxis& axis, bool) { return axis.variable == variable; });
  const std::size_t first = kFirstStateAnswer + factors_.state_offset[variable];
  if (rows_ > 1) return {{kAnswerBase, first * rows_}, kAnswer, rows_};
  if (!projection_.has_axis(variable) && factors_.cardinality[variable] > 1) {
    program_.strides.push_back({variable, 1});
  }
  return {with_cursor({kAnswerBase, first}), kAnswer};
}

}  // namespace fulldo::runtime
