// Kernels take some of a layer's axes a vector at a time. This tries a few choices of those axes,
// and takes the one with the fewest estimated cycles over both passes.
//
// Vector axes must be consecutive in memory. Axes that already are cost nothing; for others an
// operand is copied, an entry at a time, and repeated along any of them that it lacks. A copy puts
// the axes that are summed last innermost, so that it serves as many later layers as it can.

#include "runtime/src/dense/vector_axes.hpp"

#include <algorithm>
#include <bit>

namespace fulldo::runtime {
namespace {

class Chooser {
 public:
  Chooser(std::span<const Node> nodes, std::uint32_t layer, std::size_t lanes,
          const Thresholds::Vectors& costs, std::span<const FrameAxis> axes)
      : costs_(costs),
        node_(nodes[layer]),
        operands_{&nodes[node_.left], &nodes[node_.right]},
        layer_(layer),
        lanes_(lanes),
        axes_(axes),
        largest_(std::max({node_.size, operands_[0]->size, operands_[1]->size, costs.small_copy})) {
    best_cost_ = cost({});
  }

  void try_consecutive(std::size_t side) {
    Candidate candidate;
    while (candidate.count < axes_.size()) {
      const auto next = std::ranges::find(axes_, candidate.width, [&](const FrameAxis& axis) {
        return axis.strides[source_role(side)];
      });
      if (next == axes_.end() || !extend(candidate, next - axes_.begin())) return;
    }
  }

  template <class Suits>
  void try_longest_lived(Suits suits) {
    Candidate candidate;
    for (std::size_t i = 0; i < axes_.size() && candidate.width < costs_.wide_enough; ++i) {
      const FrameAxis& axis = axes_[i];
      if (suits(axis.strides[kLeftSource] != 0, axis.strides[kRightSource] != 0, is_kept(axis)) &&
          !extend(candidate, i)) {
        return;
      }
    }
  }

  [[nodiscard]] std::span<const std::uint8_t> best_axes() const {
    return {best_axes_.data(), best_.count};
  }
  [[nodiscard]] std::array<bool, 2> best_copies() const {
    return {best_.operands[0].is_copied(), best_.operands[1].is_copied()};
  }

 private:
  struct Operand {
    bool has_some = false;
    bool is_consecutive = true;
    double repeats = 1;

    [[nodiscard]] bool is_copied() const { return has_some && !is_consecutive; }
  };

  struct Candidate {
    std::size_t count = 0;
    std::size_t width = 1;
    std::uint64_t members = 0;
    bool is_summed = false;
    /// How much of the width the next layer can still use.
    std::size_t lasting_width = 1;
    std::array<Operand, 2> operands;
  };

  [[nodiscard]] bool is_kept(const FrameAxis& axis) const { return axis.last_node != layer_; }

  bool extend(Candidate& candidate, std::size_t index) {
    const FrameAxis& axis = axes_[index];
    if (candidate.count > 0 && candidate.is_summed == is_kept(axis)) return false;
    candidate.is_summed = !is_kept(axis);
    for (std::size_t side = 0; side < 2; ++side) {
      Operand& operand = candidate.operands[side];
      const std::uint32_t stride = axis.strides[source_role(side)];
      operand.has_some |= stride != 0;
      operand.is_consecutive &= stride == candidate.width;
      if (stride == 0) operand.repeats *= axis.extent;
      if (operand.is_copied() && operands_[side]->size * operand.repeats > largest_) return false;
    }
    if (candidate.lasting_width == candidate.width && axis.last_node > node_.parent) {
      candidate.lasting_width *= axis.extent;
    }
    candidate.width *= axis.extent;
    FULLDO_ASSERT(index < 64 && candidate.count < trial_axes_.size());
    candidate.members |= std::uint64_t{1} << index;
    trial_axes_[candidate.count++] = static_cast<std::uint8_t>(index);
    if (const double trial = cost(candidate); trial <= best_cost_) {
      best_cost_ = trial;
      best_ = candidate;
      best_axes_ = trial_axes_;
    }
    return true;
  }

  /// The consecutive entries of the result that the next layer does not sum over.
  [[nodiscard]] double lasting_width(const Candidate& candidate) const {
    std::size_t width = candidate.lasting_width;
    if (!candidate.is_summed && width != candidate.width) return static_cast<double>(width);
    for (std::size_t i = 0; i < axes_.size() && width < lanes_; ++i) {
      if (axes_[i].last_node <= node_.parent) break;
      if ((candidate.members >> i & 1U) == 0) width *= axes_[i].extent;
    }
    return static_cast<double>(width);
  }

  [[nodiscard]] double cost(const Candidate& candidate) const {
    const auto width = static_cast<double>(candidate.width);
    const std::size_t vectors = (candidate.width + lanes_ - 1) >> std::countr_zero(lanes_);
    const double vectors_per_entry = static_cast<double>(vectors) / width;
    const bool is_paired =
        candidate.operands[0].has_some && candidate.operands[1].has_some && !candidate.is_summed;
    const auto pass = [&](double size, bool is_vector) {
      return node_.terms * vectors_per_entry *
                 (is_paired ? costs_.paired_vector : costs_.scaled_vector) +
             size * (is_vector ? vectors_per_entry * costs_.stored_vector : costs_.dot);
    };
    const auto share = [&](bool is_constant) {
      return is_constant ? costs_.share_of_constant_work : 1;
    };

    double cycles = share(node_.is_constant) * pass(node_.size, !candidate.is_summed);
    for (std::size_t side = 0; side < 2; ++side) {
      const Node& node = *operands_[side];
      const Operand& operand = candidate.operands[side];
      const double size = node.size * (operand.has_some ? operand.repeats : 1);
      if (node.needs_derivative()) cycles += pass(size, operand.has_some || candidate.count == 0);
      if (!operand.is_copied()) continue;
      const double copies = share(node.is_constant || node.kind == NodeKind::kTheta) +
                            (node.passes_derivative || node.is_answer ? 1 : 0);
      cycles += copies * (costs_.copy + costs_.copied_entry * size);
    }
    const double unusable = 1 - lasting_width(candidate) / static_cast<double>(lanes_);
    const double later_copies = share(node_.is_constant) + (node_.passes_derivative ? 1 : 0);
    return cycles + std::max(unusable, 0.0) * later_copies * costs_.copied_entry * node_.size;
  }

  const Thresholds::Vectors& costs_;
  const Node& node_;
  std::array<const Node*, 2> operands_;
  std::uint32_t layer_;
  std::size_t lanes_;
  std::span<const FrameAxis> axes_;
  double largest_;
  Candidate best_;
  double best_cost_;
  /// A table has fewer than 32 axes.
  std::array<std::uint8_t, 32> trial_axes_{};
  std::array<std::uint8_t, 32> best_axes_{};
};

}  // namespace

std::array<bool, 2> choose_vector_axes(std::span<const Node> nodes, std::uint32_t layer,
                                       std::size_t lanes, const Thresholds::Vectors& costs,
                                       double haste, Frame& frame) {
  if (nodes[layer].terms <= haste * costs.too_small_to_choose) return {};
  std::ranges::sort(frame.axes, [](const FrameAxis& a, const FrameAxis& b) {
    return a.last_node != b.last_node ? a.last_node > b.last_node : a.variable > b.variable;
  });
  if (lanes == 1 || frame.axes.empty()) return {};

  Chooser chooser(nodes, layer, lanes, costs, frame.axes);
  chooser.try_consecutive(0);
  chooser.try_consecutive(1);
  if (nodes[layer].terms > haste * costs.too_small_to_copy) {
    chooser.try_longest_lived([](bool, bool right, bool) { return !right; });
    chooser.try_longest_lived([](bool left, bool, bool) { return !left; });
    chooser.try_longest_lived(
        [](bool left, bool right, bool kept) { return left && right && kept; });
    chooser.try_longest_lived([](bool left, bool, bool kept) { return left && kept; });
    chooser.try_longest_lived([](bool, bool right, bool kept) { return right && kept; });
    chooser.try_longest_lived([](bool, bool, bool kept) { return !kept; });
  }

  std::array<std::uint32_t, 32> variables;
  for (const std::uint8_t axis : chooser.best_axes()) {
    variables[frame.vector_axes++] = frame.axes[axis].variable;
  }
  for (std::size_t i = 0; i < frame.vector_axes; ++i) {
    const auto axis = std::ranges::find(frame.axes, variables[i], &FrameAxis::variable);
    std::rotate(frame.axes.begin() + static_cast<std::ptrdiff_t>(i), axis, axis + 1);
  }
  return chooser.best_copies();
}

}  // namespace fulldo::runtime
