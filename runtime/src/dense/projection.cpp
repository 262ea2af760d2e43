// One plan serves every query, because dropping a leaf or an axis from a contraction tree leaves a
// smaller tree that is still right. A table that reaches neither a finding nor an answer sums to 1,
// and is dropped. A variable that the row pins needs no axis. A forced variable's θ becomes its
// PIT. Findings often cut the network into parts, so a table that is left without axes goes
// straight to the root, and is not multiplied into the tables above it.

#include "runtime/src/dense/projection.hpp"

#include <algorithm>
#include <optional>
#include <string>
#include <utility>

#include "circuits/ir/verify.hpp"
#include "circuits/support/names.hpp"
#include "fulldo/error.hpp"
#include "runtime/src/intervention/reachability.hpp"

namespace fulldo::runtime {
namespace {

/// A plan of a pattern's own may have a layer of so many more axes than any of the circuit's.
constexpr std::size_t kSpareAxes = 2;

std::size_t most_in_any_plan(const ir::CircuitContents& circuit,
                             std::size_t ir::PlanShape::* count) {
  std::size_t most = 0;
  for (const ir::PlanShape& shape : circuit.shapes) most = std::max(most, shape.*count);
  return most;
}

}  // namespace

Projection::Projection(const ir::CircuitContents& circuit, const Thresholds& thresholds,
                       std::uint32_t rows)
    : circuit_(circuit),
      factors_(circuit.dense_factors()),
      thresholds_(thresholds),
      max_layer_axes_(most_in_any_plan(circuit, &ir::PlanShape::max_layer_axes) + kSpareAxes),
      rows_(rows),
      needed_(factors_.size()),
      is_needed_(factors_.size()),
      mentions_(factors_.size()),
      sliced_(factors_.size()),
      variables_(factors_.size()),
      projected_(factors_.size()),
      // Each variable can have θ, λ, their product and a layer, and then there is the root.
      // A layer that sums and then maximises takes two more.
      nodes_(std::size_t{maximises(circuit.scope) ? 6U : 4U} * factors_.size() + 3),
      // The plan counts the axes of θ once, and here λ and their product have them too.
      axes_(3 * most_in_any_plan(circuit, &ir::PlanShape::loop_axes)),
      scalars_(factors_.size()),
      replanner_(factors_,
                 {axes_.capacity() / 3, max_layer_axes_,
                  ir::WorkspaceSize(factors_, circuit.shapes, {}).tables},
                 thresholds.projecting.entry),
      has_children_(factors_.size()) {
  for (const std::uint32_t parent : factors_.parent_list) has_children_[parent] = true;
  for (const ir::Plan& plan : circuit.plans) {
    std::vector<bool>& has = plan_has_.emplace_back(factors_.size());
    for (const std::uint32_t leaf : plan.leaves) has[leaf] = true;
  }
}

std::size_t Projection::select(const Pattern& pattern) {
  for (const std::uint32_t variable : needed_) is_needed_[variable] = mentions_[variable] = 0;
  needed_.clear();
  const auto need = [&](std::uint32_t variable) {
    if (std::exchange(is_needed_[variable], 1) == 0) needed_.push_back(variable);
  };
  std::ranges::for_each(pattern.observed(), need);
  for (const std::uint32_t variable : pattern.intervened()) {
    // A table of all ones does not sum to 1, so it counts wherever it is.
    if (pattern.intervention(variable) == kEveryState) need(variable);
  }
  // The sweep needs no table for a variable that cannot reach the evidence, by Theorem 4.2.
  if (pattern.task() != Task::kSweep) {
    for (const std::uint32_t variable : pattern.asked()) {
      if (pattern.traits().differentiates_theta || !pattern.is_pinned(variable)) {
        need(variable);
      }
    }
  }
  add_ancestors_after_cuts(circuit_.factors, pattern, needed_, is_needed_);
  return needed_.size();
}

// The workspace has room for the tables of a plain sum, or of a plain maximum, and for those of the
// one mixture that the scope declares.
void Projection::check_may_maximise(const Pattern& pattern) const {
  std::optional<std::uint32_t> summed;
  bool is_declared = true;
  for (const std::uint32_t variable : needed_) {
    if (!keeps_axis(pattern, variable)) continue;
    const bool is_maximised = variable < factors_.visible && circuit_.scope[variable].maximised;
    if (!pattern.is_asked(variable)) summed = variable;
    is_declared &= is_maximised == pattern.is_asked(variable);
  }
  if (!summed || is_declared) return;
  throw Error(Errc::kOutOfScope,
              std::string("this assignment must sum out ") +
                  (*summed < factors_.visible ? "" : "the draws of the gate ") +
                  quote(circuit_.network.variables()[factors_.owner[*summed]].name) +
                  " before it maximises; compile with exactly its variables marked as maximised in "
                  "the scope");
}

void Projection::project(const Pattern& pattern) {
  const bool is_most_probable = pattern.task() == Task::kMostProbable;
  if (is_most_probable && !plan_has_.empty()) check_may_maximise(pattern);
  is_maximised_ = is_most_probable ? pattern.asked_flags() : std::span<const std::uint8_t>();

  is_bounded_ = pattern.task() == Task::kAssignmentBound ? pattern.asked_flags()
                                                         : std::span<const std::uint8_t>();

  build_best_plan(pattern);
  if (pattern.task() == Task::kMarginals) place_marginals(pattern);
  for (const Node& node : nodes().first(nodes_.size() - 1)) {
    if (node.needs_derivative()) nodes_[node.parent].passes_derivative = true;
  }
}

bool Projection::serves(std::size_t plan) const {
  return std::ranges::all_of(needed_,
                             [&](std::uint32_t variable) { return plan_has_[plan][variable]; });
}

bool Projection::cuts_arcs(const Pattern& pattern) const {
  return !pattern.intervened().empty() ||
         std::ranges::any_of(pattern.observed(), [&](std::uint32_t variable) {
           return has_children_[variable] && pattern.finding(variable) == Pattern::kSomeState;
         });
}

// Each further plan is tried only while the best so far costs enough to repay the time.
void Projection::build_best_plan(const Pattern& pattern) {
  if (plan_has_.empty()) {
    throw Error(Errc::kOutOfScope,
                "this question needs dense layers, and the network is too wide to have them; ask "
                "for P(e), marginals or the sweep, or raise " +
                    setting("max_memory"));
  }
  std::size_t best = 0;
  while (!serves(best)) {
    if (++best == plan_has_.size())
      reject_circuit("its dense layers lack a variable that its scope promises");
  }
  const Thresholds::Projecting& thresholds = thresholds_.projecting;
  const auto variables = static_cast<double>(needed_.size());
  const bool needs_few =
      variables < thresholds.small_share * static_cast<double>(circuit_.plans[best].leaves.size());
  is_passing_ = !pattern.key().is_cover && (needs_few || cuts_arcs(pattern));
  // A maximum, or a slice, relies on what the compiler planned for it.
  const bool may_replan = is_maximised_.empty() && is_bounded_.empty() && !circuit_.has_slices();
  techniques_ = 0;
  if (may_replan && needs_few && build_own_plan(pattern, thresholds.worth_another_plan * variables))
    return;

  const auto build_plan = [&](std::size_t number) {
    const ir::Plan& plan = circuit_.plans[number];
    return build(pattern, {plan.leaves, plan.layers, plan.sliced});
  };
  double least = build_plan(best);
  std::size_t built = best;
  for (std::size_t plan = best + 1; plan < plan_has_.size(); ++plan) {
    if (least < thresholds.worth_another_plan * variables || !serves(plan)) continue;
    const double cost = build_plan(built = plan);
    if (cost >= thresholds.clearly_cheaper * least) continue;
    least = cost;
    best = plan;
    techniques_ = bit_of(Technique::kLaterPlan);
  }
  const bool is_worth_replanning =
      may_replan && least * rows_ > thresholds.worth_replanning * variables;
  if (is_worth_replanning && build_own_plan(pattern, thresholds.clearly_cheaper * least)) return;
  if (best != built) build_plan(best);
}

bool Projection::build_own_plan(const Pattern& pattern, double most) {
  using enum Replanner::Rule;
  const double worth_another =
      thresholds_.projecting.worth_another_rule * static_cast<double>(needed_.size());
  std::optional<Replanner::Rule> best;
  bool holds_best = false;
  for (const Replanner::Rule rule : {kLeastRatio, kLeastGrowth, kFewestTerms}) {
    const double cost = replan(pattern, rule, most);
    holds_best = cost <= most;
    if (holds_best) best = rule;
    most = std::min(most, cost);
    if (most <= worth_another) break;
  }
  if (!best) return false;
  if (!holds_best) (void)replan(pattern, *best, most);
  build(pattern, {replanner_.leaves(), replanner_.layers(), {}});
  techniques_ = bit_of(Technique::kOwnPlan);
  return true;
}

double Projection::replan(const Pattern& pattern, Replanner::Rule rule, double most) {
  replanner_.clear();
  const auto add_axis = [&](std::uint32_t variable) {
    if (keeps_axis(pattern, variable)) replanner_.add_axis(variable);
  };
  for (const std::uint32_t variable : needed_) {
    replanner_.add_table(variable);
    add_axis(variable);
    if (!pattern.is_cut(variable)) std::ranges::for_each(factors_.parents(variable), add_axis);
  }
  return replanner_.plan(rule, most);
}

bool Projection::answers_theta(const Pattern& pattern, std::uint32_t variable) const {
  if (pattern.task() == Task::kSweep) return pattern.is_asked(variable);
  const std::uint32_t owner = factors_.owner[variable];
  return pattern.traits().differentiates_theta && pattern.is_asked(owner) &&
         !pattern.is_cut(owner) && factors_.table_offset[variable] < factors_.parameter_count;
}

bool Projection::keeps_axis(const Pattern& pattern, std::uint32_t variable) const {
  if (factors_.cardinality[variable] == 1) return false;
  // Derivatives are wanted at the states that the row rules out too, and in lanes each row's counts
  // must lie in the same places.
  if (pattern.task() == Task::kDerivatives ||
      (pattern.task() == Task::kExpectedCounts && rows_ > 1)) {
    return true;
  }
  if (pattern.finding(variable) == Pattern::kSomeState) return false;
  return pattern.intervention(variable) != Pattern::kSomeState || answers_theta(pattern, variable);
}

double Projection::build(const Pattern& pattern, const PlanView& plan) {
  for (const std::uint32_t variable : needed_) {
    mentions_[variable] = keeps_axis(pattern, variable) ? 1 : 0;
  }
  sliced_.clear();
  double slices = 1;
  for (const std::uint32_t variable : plan.sliced) {
    if (std::exchange(mentions_[variable], 0) == 0) continue;
    sliced_.push_back(variable);
    slices *= factors_.cardinality[variable];
  }
  for (const std::uint32_t variable : needed_) {
    if (pattern.is_cut(variable)) continue;
    for (const std::uint32_t parent : factors_.parents(variable)) {
      if (has_axis(parent)) ++mentions_[parent];
    }
  }

  nodes_.clear();
  axes_.clear();
  scalars_.clear();
  const auto leaves = static_cast<std::uint32_t>(plan.leaves.size());
  const auto node_for = [&](std::uint32_t node) {
    if (node >= leaves) return projected_[node - leaves];
    const std::uint32_t variable = plan.leaves[node];
    return is_needed_[variable] != 0 ? unless_scalar(add_family(pattern, variable)) : kNoIndex;
  };
  for (std::size_t layer = 0; layer < plan.layers.size(); ++layer) {
    const std::uint32_t left = node_for(plan.layers[layer].left);
    const std::uint32_t right = node_for(plan.layers[layer].right);
    projected_[layer] = left != kNoIndex && right != kNoIndex
                            ? unless_scalar(add_layer(left, right))
                            : std::min(left, right);
  }
  if (leaves == 1) node_for(0);

  double cost = 0;
  for (const Node& node : nodes_) {
    if (node.kind == NodeKind::kLayer)
      cost += node.terms + thresholds_.projecting.entry * node.size;
  }
  const auto index = static_cast<std::uint32_t>(nodes_.size());
  Node& root = nodes_.emplace_back(Node{.kind = NodeKind::kRoot});
  for (const std::uint32_t scalar : scalars_) {
    nodes_[scalar].parent = index;
    root.subtree_terms += nodes_[scalar].subtree_terms;
  }
  return slices * cost;
}

std::uint32_t Projection::unless_scalar(std::uint32_t node) {
  if (!axes(nodes_[node]).empty()) return node;
  // The root keeps its own product in range.
  nodes_[node].is_rescaled = false;
  scalars_.push_back(node);
  return kNoIndex;
}

std::uint32_t Projection::add_family(const Pattern& pattern, std::uint32_t variable) {
  const State finding = pattern.finding(variable);
  const bool is_private = mentions_[variable] == 1;
  const bool answers_lambda = pattern.task() == Task::kDerivatives && pattern.is_asked(variable);
  const bool has_lambda =
      finding == kLikelihood || (finding == Pattern::kSomeState && keeps_axis(pattern, variable));
  // Only a layer can sum, so a variable that no other table has gets one, with λ or with ones.
  const bool multiplies = has_lambda || answers_lambda || is_private;
  if (multiplies && has_axis(variable)) ++mentions_[variable];

  const std::uint32_t table = add_leaf(pattern.is_cut(variable) ? NodeKind::kPit : NodeKind::kTheta,
                                       variable, answers_theta(pattern, variable));
  if (pattern.intervention(variable) == Pattern::kSometimes) {
    nodes_[table].is_sometimes_forced = true;
    nodes_[table].is_constant = false;
  }
  if (finding != kNone) nodes_[table].lost_bits = thresholds_.rescaling.bits_lost_to_a_finding;
  if (!multiplies) return table;
  return add_layer(
      table, add_leaf(has_lambda ? NodeKind::kLambda : NodeKind::kOnes, variable, answers_lambda));
}

std::uint32_t Projection::add_leaf(NodeKind kind, std::uint32_t variable, bool is_answer) {
  const auto index = static_cast<std::uint32_t>(nodes_.size());
  Node& node = nodes_.emplace_back();
  node.kind = kind;
  node.is_constant = kind == NodeKind::kTheta || kind == NodeKind::kOnes;
  node.is_answer = is_answer;
  node.variable = variable;
  node.first = index;
  node.axes_begin = static_cast<std::uint32_t>(axes_.size());
  const auto add_axis = [&](std::uint32_t member) {
    if (!has_axis(member)) {
      if (factors_.cardinality[member] > 1) node.is_constant = false;
      return;
    }
    node.size *= factors_.cardinality[member];
    axes_.push_back({member, 1});
    for (std::size_t i = axes_.size() - 1; i > node.axes_begin && axes_[i - 1].variable > member;
         --i) {
      std::swap(axes_[i - 1], axes_[i]);
    }
  };
  if (kind == NodeKind::kTheta) std::ranges::for_each(factors_.parents(variable), add_axis);
  if (variable != kNoIndex) add_axis(variable);
  node.axes_end = static_cast<std::uint32_t>(axes_.size());
  return index;
}

std::uint32_t Projection::add_layer(std::uint32_t left, std::uint32_t right) {
  const auto index = static_cast<std::uint32_t>(nodes_.size());
  Node& node = nodes_.emplace_back();
  Node& a = nodes_[left];
  Node& b = nodes_[right];
  node.left = left;
  node.right = right;
  a.parent = b.parent = index;
  node.first = std::min(a.first, b.first);
  node.is_constant = a.is_constant && b.is_constant;
  node.axes_begin = static_cast<std::uint32_t>(axes_.size());
  double size = 1;
  double summed = 1;
  const auto keep = [&](ir::Axis axis) {
    size *= factors_.cardinality[axis.variable];
    axes_.push_back(axis);
  };
  // A layer has one kind of sum, so one that sums leaves its maximum to a further layer.
  bool sums = false;
  bool defers_maximum = false;
  bool is_bound = !is_bounded_.empty();
  if (!is_maximised_.empty()) {
    ir::for_each_fate(axes(a), axes(b), mentions_, is_maximised_,
                      [&](ir::Axis, ir::Fate fate) { sums |= fate == ir::Fate::kSummed; });
  }
  ir::for_each_fate(axes(a), axes(b), mentions_, is_maximised_, [&](ir::Axis axis, ir::Fate fate) {
    if (fate == ir::Fate::kKept) return keep(axis);
    if (fate == ir::Fate::kMaximised) {
      (sums ? defers_maximum : node.maximises) = true;
      if (sums) return keep(axis);
    }
    summed *= factors_.cardinality[axis.variable];
    variables_[axis.variable].last_node = index;
    is_bound = is_bound && is_bounded_[axis.variable] != 0;
  });
  if (is_bound && summed > 1) node.maximises = true;
  node.axes_end = static_cast<std::uint32_t>(axes_.size());
  node.size = size;
  node.terms = size * summed;
  node.subtree_terms = a.subtree_terms + b.subtree_terms + node.terms;
  node.lost_bits = a.lost_bits + b.lost_bits;
  const Thresholds::Rescaling& rescaling = thresholds_.rescaling;
  // Every query rescales, so it must not be a constant, whose place may have been reused by then.
  node.is_rescaled = !node.is_constant && node.lost_bits > (size < rescaling.large_table
                                                                ? rescaling.bits_for_a_small_table
                                                                : rescaling.bits_for_a_large_table);
  if (node.is_rescaled) node.lost_bits = 0;
  return defers_maximum ? add_layer(index, add_leaf(NodeKind::kOnes, kNoIndex, false)) : index;
}

// P(v, e) is the sum of value times derivative over any table that has v, so take the cheapest.
void Projection::place_marginals(const Pattern& pattern) {
  for (const std::uint32_t variable : needed_) {
    variables_[variable].marginal_cost = std::numeric_limits<double>::infinity();
  }
  for (std::uint32_t index = 0; index + 1 < nodes_.size(); ++index) {
    const Node& node = nodes_[index];
    // Most layers' derivatives are needed anyway, on the way down, but a leaf's is not.
    const double cost = node.size + (node.kind == NodeKind::kLayer ? 0 : nodes_[node.parent].terms);
    for (const ir::Axis axis : axes(node)) {
      VariableFacts& facts = variables_[axis.variable];
      if (cost > facts.marginal_cost) continue;
      facts.marginal_cost = cost;
      facts.marginal_node = index;
    }
  }
  for (const std::uint32_t variable : pattern.asked()) {
    if (!has_axis(variable)) continue;
    VariableFacts& facts = variables_[variable];
    facts.next_marginal = std::exchange(nodes_[facts.marginal_node].marginal, variable);
  }
}

}  // namespace fulldo::runtime
