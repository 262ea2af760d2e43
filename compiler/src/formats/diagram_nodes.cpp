#include "compiler/src/formats/diagram_nodes.hpp"

#include <fmt/format.h>

#include <optional>
#include <string>
#include <utility>

#include "circuits/support/diagram.hpp"
#include "circuits/support/names.hpp"

namespace fulldo::formats {
namespace {

/// What each utility counts for in the total: the product of the weights along each path of sums
/// from it, added up. A node that is in no sum counts once.
std::vector<double> total_weights(std::span<const Variable> nodes, std::span<const NodeKind> kinds,
                                  const Source& source, std::span<const Position> positions) {
  std::vector<std::optional<double>> in_sums(nodes.size());
  std::vector<double> weights(nodes.size());
  for (std::size_t node = nodes.size(); node-- > 0;) {
    weights[node] = in_sums[node].value_or(1);
    const Variable& sum = nodes[node];
    if (kinds[node] != NodeKind::kSum) continue;
    if (sum.parameters.size() != sum.parents.size()) {
      source.fail(positions[node],
                  fmt::format("{} has {} weights for {} parents; give one each", quote(sum.name),
                              sum.parameters.size(), sum.parents.size()));
    }
    for (std::size_t i = 0; i < sum.parents.size(); ++i) {
      const std::size_t parent = index(sum.parents[i]);
      if (parent >= node) {
        source.fail(positions[node],
                    fmt::format("the sum {} comes before its parent {}; move it after that",
                                quote(sum.name), quote(nodes[parent].name)));
      }
      in_sums[parent] = in_sums[parent].value_or(0) + weights[node] * sum.parameters[i];
    }
  }
  return weights;
}

void check_parents(std::span<const Variable> nodes, std::span<const NodeKind> kinds,
                   const Source& source, std::span<const Position> positions) {
  for (std::size_t node = 0; node < nodes.size(); ++node) {
    const bool is_sum = kinds[node] == NodeKind::kSum;
    for (const VariableId parent : nodes[node].parents) {
      if (is_variable(kinds[index(parent)]) != is_sum) continue;
      const std::string name = quote(nodes[node].name);
      const std::string other = quote(nodes[index(parent)].name);
      source.fail(positions[node],
                  is_sum ? fmt::format("the weights of {} depend on {}, which cannot be read; make "
                                       "that a parent of the utilities instead",
                                       name, other)
                         : fmt::format("{} has the utility {} as a parent, and utilities can only "
                                       "be added up; remove that link",
                                       name, other));
    }
  }
}

}  // namespace

Diagram take_diagram(std::vector<Variable>& nodes, std::span<const NodeKind> kinds,
                     const Source& source, std::span<const Position> positions) {
  check_parents(nodes, kinds, source, positions);
  const std::vector<double> weights = total_weights(nodes, kinds, source, positions);
  std::vector<VariableId> ids;
  std::uint32_t count = 0;
  for (const NodeKind kind : kinds) ids.push_back(VariableId{is_variable(kind) ? count++ : 0});
  if (count == 0) source.fail(positions.front(), "the file has only utilities; is it cut short?");

  Diagram diagram;
  const auto renumber = [&](std::vector<VariableId>& parents) {
    for (VariableId& parent : parents) parent = ids[index(parent)];
  };
  for (std::size_t node = 0; node < nodes.size(); ++node) {
    Variable& each = nodes[node];
    if (kinds[node] == NodeKind::kDecision) {
      give_uniform_table(nodes, each);
      diagram.decisions.push_back({ids[node], static_cast<std::uint32_t>(each.parents.size())});
    }
    if (kinds[node] != NodeKind::kUtility) continue;
    UtilityNode& utility = diagram.utilities.emplace_back(
        UtilityNode{each.name, each.parents, std::move(each.parameters), weights[node],
                    each.details.caption, each.details.comment, each.details.position});
    source.with_place(positions[node], [&] { check_utility(nodes, utility); });
    renumber(utility.parents);
  }
  std::vector<Variable> variables;
  for (std::size_t node = 0; node < nodes.size(); ++node) {
    if (is_variable(kinds[node])) renumber(variables.emplace_back(std::move(nodes[node])).parents);
  }
  nodes = std::move(variables);
  return diagram;
}

Recall recall_of(NetworkFormat format) {
  const bool remembers = format == NetworkFormat::kXdsl || format == NetworkFormat::kDne;
  return remembers ? Recall::kAll : Recall::kLinks;
}

}  // namespace fulldo::formats
