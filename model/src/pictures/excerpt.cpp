#include "model/src/pictures/excerpt.hpp"

#include <algorithm>
#include <ranges>
#include <set>

namespace fulldo::pictures {

namespace {

constexpr std::size_t kLargestWholeNetwork = 40;
constexpr std::size_t kExcerptSize = 20;

/// Variables in the order of their first mention.
class Choice {
 public:
  explicit Choice(std::size_t network_size) : has_(network_size) {}

  void add(VariableId id, std::size_t limit = kAll) {
    if (has(id) || order_.size() >= limit) return;
    has_[index(id)] = true;
    order_.push_back(id);
  }
  [[nodiscard]] bool has(VariableId id) const { return has_[index(id)]; }
  [[nodiscard]] std::size_t size() const { return order_.size(); }
  [[nodiscard]] VariableId operator[](std::size_t position) const { return order_[position]; }

 private:
  std::vector<bool> has_;
  std::vector<VariableId> order_;
};

void add_question(Choice& choice, const Scene& scene, std::size_t limit) {
  const auto all = scene.query.network().topological_order();
  for (const VariableId id : all) {
    if (scene.query.intervention(id) != kNone) choice.add(id, limit);
  }
  for (const VariableId id : all) {
    if (scene.query.finding(id) != kNone) choice.add(id, limit);
  }
}

/// Breadth first: up through the causes of what is chosen, and only then in both directions.
void add_neighbours(Choice& choice, const Network& network, std::size_t limit) {
  std::vector<std::vector<VariableId>> children(network.size());
  for (const VariableId id : network.topological_order()) {
    for (const VariableId parent : network[id].parents) children[index(parent)].push_back(id);
  }
  if (choice.size() == 0 && network.size() > 0) {
    choice.add(std::ranges::max(network.topological_order(), {}, [&](VariableId id) {
      return std::min(children[index(id)].size(), network[id].parents.size());
    }));
  }
  for (const bool descends : {false, true}) {
    for (std::size_t next = 0; next < choice.size(); ++next) {
      for (const VariableId parent : network[choice[next]].parents) choice.add(parent, limit);
      if (!descends) continue;
      for (const VariableId child : children[index(choice[next])]) choice.add(child, limit);
    }
  }
}

Choice chosen_variables(const Scene& scene, const DrawOptions& options) {
  const Network& network = scene.query.network();
  const bool is_named = !options.variables.empty();
  std::size_t limit = options.max_nodes;
  if (limit == 0) limit = is_named || network.size() <= kLargestWholeNetwork ? kAll : kExcerptSize;

  Choice choice(network.size());
  for (const Worth& worth : scene.goal.worths) choice.add(worth.variable);
  for (const VariableId id : options.variables) choice.add(id, limit);
  // Many findings must leave room for the levers, or for the causes that they tell about.
  add_question(choice, scene, is_named ? limit : limit - limit / 2);
  if (is_named) return choice;
  for (const Move& move : scene.moves) choice.add(move.lever, limit);
  add_neighbours(choice, network, limit);
  for (const VariableId id : network.topological_order()) choice.add(id, limit);
  return choice;
}

/// The drawn variables that reach `id` through variables that are all left out.
std::set<VariableId> hidden_sources(const Query& query, const Choice& drawn, VariableId id) {
  std::set<VariableId> sources;
  Choice walk(query.network().size());
  walk.add(id);
  for (std::size_t next = 0; next < walk.size(); ++next) {
    if (query.intervention(walk[next]) != kNone) continue;
    for (const VariableId parent : query.network()[walk[next]].parents) {
      if (!drawn.has(parent)) {
        walk.add(parent);
      } else if (next > 0) {
        sources.insert(parent);
      }
    }
  }
  return sources;
}

}  // namespace

Excerpt excerpt_of(const Scene& scene, const DrawOptions& options) {
  const Network& network = scene.query.network();
  const Choice drawn = chosen_variables(scene, options);
  Excerpt excerpt;
  std::vector<std::set<VariableId>> ancestors(network.size());
  const auto connect = [&](VariableId from, VariableId to, Arc::Kind kind) {
    excerpt.arcs.push_back({from, to, kind});
    if (kind == Arc::Kind::kCut || drawn.size() == network.size()) return;
    ancestors[index(to)].insert(from);
    ancestors[index(to)].insert(ancestors[index(from)].begin(), ancestors[index(from)].end());
  };
  for (const VariableId id : network.topological_order()) {
    if (!drawn.has(id)) continue;
    const bool is_forced = scene.query.intervention(id) != kNone;
    for (const VariableId parent : network[id].parents) {
      if (drawn.has(parent)) connect(parent, id, is_forced ? Arc::Kind::kCut : Arc::Kind::kDirect);
    }
    const std::set<VariableId> sources = hidden_sources(scene.query, drawn, id);
    // The latest first, since an arc from it may make those from earlier ones needless.
    for (const VariableId source : std::views::reverse(excerpt.variables)) {
      if (sources.contains(source) && !ancestors[index(id)].contains(source)) {
        connect(source, id, Arc::Kind::kIndirect);
      }
    }
    excerpt.variables.push_back(id);
  }
  return excerpt;
}

}  // namespace fulldo::pictures
