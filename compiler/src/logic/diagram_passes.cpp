// A diagram skips the variables that do not matter on a path, but the network polynomial has every
// variable in every term. So each edge also multiplies by the total weight of the levels that it
// skips. That total is mostly 1, but its derivative still counts: it is what forcing a variable
// keeps of the paths that never test it. This way no answer is a difference of two larger numbers.

#include "compiler/src/logic/diagram_passes.hpp"

#include <algorithm>
#include <utility>

namespace fulldo::logic {
namespace {

constexpr std::size_t kNodesBetweenChecks = 1 << 14;

std::vector<Number> totals_of(Arithmetic& arithmetic, std::span<const Weights> levels) {
  std::vector<Number> totals;
  totals.reserve(levels.size());
  for (const auto& [sides, is_normalized] : levels) {
    totals.push_back(is_normalized ? kUnit : arithmetic.plus(sides[0], sides[1]));
  }
  return totals;
}

}  // namespace

DiagramPasses::DiagramPasses(Arithmetic& arithmetic, const DecisionDiagram& diagram,
                             std::vector<Weights> levels, const std::function<void()>& check)
    : arithmetic_(&arithmetic),
      diagram_(&diagram),
      check_(&check),
      levels_(std::move(levels)),
      skipped_(arithmetic, totals_of(arithmetic, levels_)),
      nodes_{{kUnit}, {}},
      arcs_(1),
      arc_places_(2 * levels_.size()) {
  // Growing would copy them, and memory that is only reserved costs nothing.
  nodes_.reserve(2 * std::size_t{diagram.size()});
}

Number DiagramPasses::weight_of(Literal function) {
  const Number below = weight_below(function);
  return arithmetic_->product(weight_above(diagram_->level(function)), below);
}

Number DiagramPasses::weight_below(Literal function) {
  places_.resize(2 * std::size_t{diagram_->size()});
  return nodes_[node_for(function)].weight;
}

std::uint32_t DiagramPasses::node_for(Literal function) {
  if (function.is_constant()) return function.code;
  if (const std::uint32_t known = places_[function.code]; known != 0) return known;
  const std::array branches = {diagram_->branch(function, false), diagram_->branch(function, true)};
  __builtin_prefetch(&places_[branches[1].code]);
  Node node;
  Sum sum;
  for (const bool side : {false, true}) {
    const Literal branch = branches[side];
    node.branches[side] = node_for(branch);
    if (branch == kFalse) continue;
    node.arcs[side] = arc_for(diagram_->level(function), side, diagram_->level(branch));
    arithmetic_->add(sum, arcs_[node.arcs[side]].weight, nodes_[node.branches[side]].weight);
  }
  node.weight = arithmetic_->total(sum);
  nodes_.push_back(node);
  if (nodes_.size() % kNodesBetweenChecks == 0) (*check_)();
  return places_[function.code] = static_cast<std::uint32_t>(nodes_.size() - 1);
}

std::uint32_t DiagramPasses::arc_for(std::uint32_t from, bool side, std::uint32_t to) {
  std::vector<std::uint32_t>& places = arc_places_[2 * std::size_t{from} + (side ? 1 : 0)];
  const std::size_t distance = to == levels_.size() ? 0 : to - from;
  if (distance >= places.size()) places.resize(distance + 1);
  if (places[distance] == 0) {
    places[distance] = static_cast<std::uint32_t>(arcs_.size());
    const Number skipped = skipped_.product(from + 1, to);
    arcs_.push_back({from, side, to, arithmetic_->product(levels_[from].sides[side], skipped)});
  }
  return places[distance];
}

std::vector<Pair> DiagramPasses::derivatives(std::array<Literal, 2> functions, Pair slopes) {
  Arithmetic& math = *arithmetic_;
  LargeArray<Sum> in_nodes(nodes_.size());
  for (std::size_t i = 0; i < functions.size(); ++i) {
    const std::uint32_t root = node_for(functions[i]);
    const std::uint32_t top = diagram_->level(functions[i]);
    if (!functions[i].is_constant()) math.add(in_nodes[root], slopes[i], skipped_.product(0, top));
    skipped_.add(0, top, math.product(slopes[i], nodes_[root].weight));
  }

  std::vector<Sum> in_arcs(arcs_.size());
  for (std::size_t at = nodes_.size(); at-- > 2;) {
    const Number slope = math.total(in_nodes[at]);
    for (const bool side : {false, true}) {
      const std::uint32_t branch = nodes_[at].branches[side];
      const std::uint32_t arc = nodes_[at].arcs[side];
      math.add(in_arcs[arc], slope, nodes_[branch].weight);
      if (branch > 1) math.add(in_nodes[branch], slope, arcs_[arc].weight);
    }
    if (at % kNodesBetweenChecks == 0) (*check_)();
  }

  std::vector<std::array<Sum, 2>> in_sides(levels_.size());
  for (std::size_t at = 1; at < arcs_.size(); ++at) {
    const Arc& arc = arcs_[at];
    const Number slope = math.total(in_arcs[at]);
    math.add(in_sides[arc.from][arc.side], slope, skipped_.product(arc.from + 1, arc.to));
    skipped_.add(arc.from + 1, arc.to, math.product(slope, levels_[arc.from].sides[arc.side]));
  }
  const std::vector<Number> in_totals = skipped_.derivatives();
  std::vector<Pair> derivatives(levels_.size());
  for (std::size_t level = 0; level < levels_.size(); ++level) {
    for (const bool side : {false, true}) {
      math.add(in_sides[level][side], in_totals[level], kUnit);
      derivatives[level][side] = math.total(in_sides[level][side]);
    }
  }
  return derivatives;
}

void DiagramPasses::keep_first(std::uint32_t count) {
  const std::size_t kept = std::min(places_.size(), 2 * std::size_t{count});
  auto first = static_cast<std::uint32_t>(nodes_.size());
  for (const std::uint32_t place : std::span(places_).subspan(kept)) {
    if (place != 0) first = std::min(first, place);
  }
  nodes_.resize(first);
  places_.resize(kept);
  std::ranges::replace_if(places_, [&](std::uint32_t place) { return place >= first; }, 0);
}

}  // namespace fulldo::logic
