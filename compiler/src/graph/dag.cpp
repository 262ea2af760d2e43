#include "compiler/src/graph/dag.hpp"

#include <algorithm>
#include <boost/graph/breadth_first_search.hpp>
#include <functional>
#include <ranges>

#include "circuits/support/membership.hpp"
#include "fulldo/graph.hpp"

namespace fulldo {
namespace graph {
namespace {

template <class Operation>
Flags combined(Flags a, const Flags& b, Operation operation) {
  std::transform(a.begin(), a.end(), b.begin(), a.begin(), operation);
  return a;
}

}  // namespace

Flags reached(const Digraph& graph, const Flags& starts, const Flags& within) {
  std::vector<std::size_t> sources;
  // A search does not enter a vertex that it takes for finished.
  std::vector<boost::default_color_type> colors(starts.size(), boost::white_color);
  const auto is_barred = [&](std::size_t i) { return !starts[i] && !within.empty() && !within[i]; };
  for (std::size_t i = 0; i < starts.size(); ++i) {
    if (starts[i]) sources.push_back(i);
    if (is_barred(i)) colors[i] = boost::black_color;
  }
  boost::queue<std::size_t> queue;
  boost::breadth_first_visit(graph, sources.begin(), sources.end(), queue,
                             boost::default_bfs_visitor(), colors.data());
  Flags found(starts.size());
  for (std::size_t i = 0; i < found.size(); ++i)
    found[i] = colors[i] != boost::white_color && !is_barred(i);
  return found;
}

Dag::Dag(const Network& network, const Cuts& cuts) : up_(network.size()), down_(network.size()) {
  for (std::size_t child = 0; child < network.size(); ++child) {
    if (!cuts.into.empty() && cuts.into[child]) continue;
    for (const VariableId parent : network.variables()[child].parents) {
      if (parent == cuts.out_of) continue;
      boost::add_edge(child, index(parent), up_);
      boost::add_edge(index(parent), child, down_);
    }
  }
}

Flags hidden_or_among(const Network& network, std::span<const VariableId> unmeasured) {
  Flags flags = membership(network, unmeasured);
  for (std::size_t i = 0; i < flags.size(); ++i) {
    if (network.variables()[i].details.was_hidden) flags[i] = true;
  }
  return flags;
}

Flags only(std::size_t size, std::size_t vertex) {
  Flags flags(size);
  flags.at(vertex) = true;
  return flags;
}

Flags either(Flags a, const Flags& b) { return combined(std::move(a), b, std::logical_or<bool>()); }
Flags both(Flags a, const Flags& b) { return combined(std::move(a), b, std::logical_and<bool>()); }
Flags without(Flags a, const Flags& b) { return combined(std::move(a), b, std::greater<bool>()); }
bool any(const Flags& flags) { return std::find(flags.begin(), flags.end(), true) != flags.end(); }

}  // namespace graph

std::vector<bool> ancestors(const Network& network, std::span<const VariableId> of,
                            std::span<const VariableId> cut) {
  // Questions ask this for each query, and building a Dag takes longer than a small one.
  const graph::Flags is_cut = membership(network, cut);
  graph::Flags found = membership(network, of);
  for (const VariableId id : std::views::reverse(network.topological_order())) {
    if (!found[index(id)] || is_cut[index(id)]) continue;
    for (const VariableId parent : network[id].parents) found[index(parent)] = true;
  }
  return found;
}

}  // namespace fulldo
