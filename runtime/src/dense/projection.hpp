#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "circuits/ir/contents.hpp"
#include "runtime/src/dense/replanner.hpp"
#include "runtime/src/pattern/pattern.hpp"
#include "runtime/src/techniques.hpp"
#include "runtime/src/thresholds.hpp"

namespace fulldo::runtime {

constexpr std::uint32_t kNoIndex = std::numeric_limits<std::uint32_t>::max();

enum class NodeKind : std::uint8_t {
  kLayer,
  kRoot,  ///< The product of all the tables that have no axes.
  kTheta,
  kLambda,
  kPit,   ///< A partial intervention table (PIT), which needs no axes for the parents.
  kOnes,  ///< λ where there is no finding. Without a variable, the number 1.
};

struct Node {
  NodeKind kind = NodeKind::kLayer;
  /// Its value is the same for every query of the pattern.
  bool is_constant = false;
  /// It is a leaf whose derivative is an answer.
  bool is_answer = false;
  /// An answer needs the derivative of a node below it.
  bool passes_derivative = false;
  bool is_rescaled = false;
  /// It is a table of θ, for which some rows of a cover take the PIT.
  bool is_sometimes_forced = false;
  /// It is a layer that takes the largest of its terms, in place of their sum.
  bool maximises = false;
  std::uint32_t variable = kNoIndex;
  std::uint32_t left = kNoIndex;
  std::uint32_t right = kNoIndex;
  std::uint32_t parent = kNoIndex;
  /// The first node of its subtree.
  std::uint32_t first = 0;
  /// The first of the variables whose marginals are read off this table.
  std::uint32_t marginal = kNoIndex;
  std::uint32_t axes_begin = 0;
  std::uint32_t axes_end = 0;
  /// How many halvings its entries may have had since they were last rescaled.
  float lost_bits = 0;
  double size = 1;
  double terms = 0;
  double subtree_terms = 0;

  [[nodiscard]] bool needs_derivative() const {
    return is_answer || passes_derivative || marginal != kNoIndex;
  }
};

/// A plan's tree, cut down to what one pattern needs: variables that reach neither the evidence
/// nor an answer lose their leaves, and variables that the row pins lose their axes.
class Projection {
 public:
  /// `rows` is 1, or kLaneRows for a Cover.
  Projection(const ir::CircuitContents& circuit, const Thresholds& thresholds,
             std::uint32_t rows = 1);

  [[nodiscard]] std::uint32_t rows() const { return rows_; }

  /// Finds the variables whose tables the pattern needs, and returns how many there are.
  std::size_t select(const Pattern& pattern);
  /// Builds the tree, after select(), from the plan that suits the pattern best.
  void project(const Pattern& pattern);

  /// In post order. The last is the root, whose value is P(e).
  [[nodiscard]] std::span<const Node> nodes() const { return nodes_; }
  /// The root's operands.
  [[nodiscard]] std::span<const std::uint32_t> scalars() const { return scalars_; }
  /// Whether the pattern is of a kind that seldom lasts, so that writing its program must be quick.
  [[nodiscard]] bool is_passing() const { return is_passing_; }
  /// How the plan was come by.
  [[nodiscard]] Techniques techniques() const { return techniques_; }
  [[nodiscard]] bool needs(std::uint32_t variable) const { return is_needed_[variable] != 0; }
  [[nodiscard]] bool has_axis(std::uint32_t variable) const { return mentions_[variable] > 0; }
  /// The variables that would have an axis, but that the plan slices on.
  [[nodiscard]] std::span<const std::uint32_t> sliced() const { return sliced_; }
  /// The layer that sums a variable out.
  [[nodiscard]] std::uint32_t last_node(std::uint32_t variable) const {
    return variables_[variable].last_node;
  }
  /// The next variable whose marginal is read off the same table.
  [[nodiscard]] std::uint32_t next_marginal(std::uint32_t variable) const {
    return variables_[variable].next_marginal;
  }
  /// Whether the derivatives in a variable's table are answers.
  [[nodiscard]] bool answers_theta(const Pattern& pattern, std::uint32_t variable) const;

  /// No projection has more.
  [[nodiscard]] std::size_t max_nodes() const { return nodes_.capacity(); }
  [[nodiscard]] std::size_t max_axes() const { return axes_.capacity(); }
  [[nodiscard]] std::size_t max_layer_axes() const { return max_layer_axes_; }

 private:
  /// As in ir::Plan.
  struct PlanView {
    std::span<const std::uint32_t> leaves;
    std::span<const ir::Layer> layers;
    std::span<const std::uint32_t> sliced;
  };

  struct VariableFacts {
    std::uint32_t last_node;
    std::uint32_t marginal_node;
    std::uint32_t next_marginal;
    double marginal_cost;
  };

  void check_may_maximise(const Pattern& pattern) const;
  void build_best_plan(const Pattern& pattern);
  [[nodiscard]] bool serves(std::size_t plan) const;
  [[nodiscard]] bool cuts_arcs(const Pattern& pattern) const;
  /// Builds a plan of the pattern's own, unless it would cost more than `most`.
  [[nodiscard]] bool build_own_plan(const Pattern& pattern, double most);
  [[nodiscard]] double replan(const Pattern& pattern, Replanner::Rule rule, double most);
  /// Returns the cost: the terms in all the slices, and a charge for storing the tables.
  double build(const Pattern& pattern, const PlanView& plan);
  /// Returns the node, or kNoIndex if it has no axes and has gone to the root.
  std::uint32_t unless_scalar(std::uint32_t node);
  [[nodiscard]] bool keeps_axis(const Pattern& pattern, std::uint32_t variable) const;
  std::uint32_t add_family(const Pattern& pattern, std::uint32_t variable);
  std::uint32_t add_leaf(NodeKind kind, std::uint32_t variable, bool is_answer);
  std::uint32_t add_layer(std::uint32_t left, std::uint32_t right);
  void place_marginals(const Pattern& pattern);
  [[nodiscard]] std::span<const ir::Axis> axes(const Node& node) const {
    return {axes_.data() + node.axes_begin, axes_.data() + node.axes_end};
  }

  const ir::CircuitContents& circuit_;
  const ir::Factors& factors_;
  const Thresholds& thresholds_;
  /// For each plan, whether it has each variable.
  std::vector<std::vector<bool>> plan_has_;

  std::size_t max_layer_axes_;
  std::uint32_t rows_;
  bool is_passing_ = false;
  Techniques techniques_ = 0;
  /// For each variable, or empty if the task only sums.
  std::span<const std::uint8_t> is_maximised_;
  /// The same for a bound: a layer maximises if it ends only such variables, and none is carried.
  std::span<const std::uint8_t> is_bounded_;

  FixedVector<std::uint32_t> needed_;
  std::vector<std::uint8_t> is_needed_;
  /// For each variable, how many leaves have it as an axis.
  std::vector<std::uint32_t> mentions_;
  FixedVector<std::uint32_t> sliced_;
  std::vector<VariableFacts> variables_;
  /// For each layer of the plan, the node that stands for it.
  std::vector<std::uint32_t> projected_;
  FixedVector<Node> nodes_;
  FixedVector<ir::Axis> axes_;
  FixedVector<std::uint32_t> scalars_;
  Replanner replanner_;
  std::vector<bool> has_children_;
};

}  // namespace fulldo::runtime
