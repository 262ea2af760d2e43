#include "compiler/src/graph/builder.hpp"

#include <algorithm>
#include <set>

#include "circuits/support/validation.hpp"
#include "fulldo/graph.hpp"
#include "fulldo/limits.hpp"

namespace fulldo {
namespace graph {
namespace {

constexpr std::string_view kPlaceholderState = "(states not known)";

/// Two lists of variables joined by one arrow make quadratically many.
constexpr std::size_t kMaxArcs = 4 * kMaxVariables;

void drop_repeats(std::vector<VariableId>& parents) {
  std::set<VariableId> seen;
  std::erase_if(parents, [&](VariableId parent) { return !seen.insert(parent).second; });
}

}  // namespace

VariableId Builder::variable(const std::string& name, formats::Position at) {
  const auto [entry, is_new] = ids_.try_emplace(name, static_cast<VariableId>(variables_.size()));
  if (!is_new) return entry->second;
  check_limit(variables_.size() + 1, kMaxVariables, "variables");
  hold(formats::kBytesForABareVariable + 3 * name.size());
  variables_.push_back({name, {std::string(kPlaceholderState)}, {}, {1}});
  places_.push_back(at);
  return entry->second;
}

void Builder::hold(std::size_t bytes) const {
  if (source_ != nullptr) source_->allowance().hold(bytes);
}

void Builder::count_arc() {
  check_limit(++arc_count_, kMaxArcs, "arcs");
  hold(formats::kBytesForAnArc);
}

void Builder::add_arc(VariableId from, VariableId to) {
  count_arc();
  variables_[index(to)].parents.push_back(from);
}

void Builder::add_common_cause(VariableId a, VariableId b) {
  count_arc();
  if (a != b) confounded_.emplace_back(std::min(a, b), std::max(a, b));
}

void Builder::prefer_captions_to_numbers() {
  const auto is_captioned_number = [](const Variable& variable) {
    return variable.name.find_first_not_of("0123456789") == std::string::npos &&
           !variable.details.caption.empty();
  };
  if (!std::ranges::all_of(variables_, is_captioned_number)) return;
  ids_.clear();
  for (std::uint32_t i = 0; i < variables_.size(); ++i) {
    variables_[i].name = std::exchange(variables_[i].details.caption, {});
    ids_.emplace(variables_[i].name, VariableId{i});
  }
}

Network Builder::finish(std::string name) && {
  for (const auto& [a, b] : std::set(confounded_.begin(), confounded_.end())) {
    std::string cause_name = "U_" + variables_[index(a)].name + "_" + variables_[index(b)].name;
    while (ids_.contains(cause_name)) cause_name += '_';
    const VariableId cause = variable(cause_name, places_[index(b)]);
    details(cause).was_hidden = true;
    add_arc(cause, a);
    add_arc(cause, b);
  }
  for (Variable& variable : variables_) drop_repeats(variable.parents);
  ValidationOptions options;
  if (source_ != nullptr) {
    options.place = [&](VariableId id, std::optional<std::size_t>) {
      return source_->place(places_[index(id)]);
    };
  }
  return {std::move(name), std::move(variables_), options};
}

}  // namespace graph

Network make_graph(std::string name, const GraphParts& parts) {
  graph::Builder builder;
  for (const std::string& variable : parts.variables) builder.variable(variable);
  for (const auto& [from, to] : parts.arcs) {
    const VariableId cause = builder.variable(from);
    builder.add_arc(cause, builder.variable(to));
  }
  for (const auto& [a, b] : parts.confounded) {
    const VariableId first = builder.variable(a);
    builder.add_common_cause(first, builder.variable(b));
  }
  for (const std::string& variable : parts.latent)
    builder.details(builder.variable(variable)).was_hidden = true;
  return std::move(builder).finish(std::move(name));
}

bool lacks_states(const Variable& variable) {
  return variable.states.size() == 1 && variable.states[0] == graph::kPlaceholderState;
}

bool is_bare_graph(const Network& network) {
  return network.size() > 0 && std::ranges::all_of(network.variables(), lacks_states);
}

}  // namespace fulldo
