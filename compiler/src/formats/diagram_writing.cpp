#include "compiler/src/formats/diagram_writing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <optional>
#include <utility>

#include "circuits/support/names.hpp"
#include "compiler/src/diagram/needless_links.hpp"
#include "compiler/src/plan/graph.hpp"
#include "fulldo/strategy.hpp"

namespace fulldo::formats {
namespace {

/// A reader of the file will make a table of this size for a decision, though it is not written.
constexpr double kMaxDecisionEntries = 1 << 22;

bool has_same_links(const Network& first, const Network& second) {
  return std::ranges::equal(first.variables(), second.variables(), {}, &Variable::parents,
                            &Variable::parents);
}

/// A reader takes decisions that no path orders in the order of the file.
std::vector<VariableId> order_that_keeps_decisions(const Network& network,
                                                   std::span<const NodeKind> kinds) {
  std::vector<VariableId> usual(network.topological_order().begin(),
                                network.topological_order().end());
  if (network.diagram().decisions.size() < 2) return usual;
  std::vector<std::uint32_t> goals;
  for (const DecisionNode& decision : network.diagram().decisions)
    goals.push_back(index(decision.variable));
  for (const VariableId id : usual) goals.push_back(index(id));
  std::vector<VariableId> made;
  for (const std::uint32_t variable : compiler::with_ancestors(ir::Factors(network), goals)) {
    if (variable < network.size()) made.push_back(VariableId{variable});
  }
  const auto decisions_in = [&](std::vector<VariableId> order) {
    std::erase_if(order, [&](VariableId id) { return kinds[index(id)] != NodeKind::kDecision; });
    return order;
  };
  return decisions_in(usual) == decisions_in(made) ? usual : made;
}

}  // namespace

Network diagram_to_write(const Network& network, NetworkFormat format,
                         const WriteOptions& options) {
  const Diagram& diagram = network.diagram();
  if (diagram.empty()) return network;
  if (format == NetworkFormat::kBif || format == NetworkFormat::kUai) {
    throw Error(
        Errc::kInvalidArgument,
        fmt::format("{} cannot hold the {}; write XDSL, NET or XMLBIF",
                    format == NetworkFormat::kBif ? "BIF" : "UAI",
                    diagram.decisions.empty()
                        ? "utility " + quote(diagram.utilities.front().name)
                        : "decision " + quote(network[diagram.decisions.front().variable].name)));
  }
  Network drawn = unsolved(network);
  if (diagram.recall == recall_of(format)) return drawn;
  const std::optional<Network> linked = solving::with_memory_as_links(drawn, kMaxDecisionEntries);
  if (linked && has_same_links(drawn, *linked)) return drawn;
  if (diagram.recall == Recall::kLinks) {
    if (options.note) {
      options.note(
          "these decisions see only their parents, which the file records for fulldo; GeNIe will "
          "let them forget nothing");
    }
    return drawn;
  }
  if (!linked) {
    throw Error(Errc::kTooLarge,
                "in this format a decision sees only its parents, and these would need too many "
                "links to forget nothing; write XDSL");
  }
  if (options.note)
    options.note(
        "in this format a decision sees only its parents, so what each must remember becomes a "
        "link");
  return *linked;
}

void add_diagram_nodes(PrintableNetwork& network, NetworkFormat format) {
  const Diagram& diagram = network.original.diagram();
  network.kinds.assign(network.variables.size(), NodeKind::kChance);
  for (const DecisionNode& decision : diagram.decisions)
    network.kinds[index(decision.variable)] = NodeKind::kDecision;
  network.order = order_that_keeps_decisions(network.original, network.kinds);
  const auto add = [&](NodeKind kind, Variable node) {
    network.order.push_back(static_cast<VariableId>(network.variables.size()));
    network.kinds.push_back(kind);
    network.variables.push_back(std::move(node));
  };
  Variable sum{"Total", {"x"}};
  for (const UtilityNode& utility : diagram.utilities) {
    Variable node{utility.name,      {"x"},
                  utility.parents,   utility.values,
                  Mechanism::kTable, {utility.caption, utility.comment, utility.position}};
    if (format != NetworkFormat::kXdsl) {
      for (double& value : node.parameters) value *= utility.weight;
    }
    add(NodeKind::kUtility, std::move(node));
    sum.parents.push_back(network.order.back());
    sum.parameters.push_back(utility.weight);
  }
  if (format == NetworkFormat::kXdsl &&
      std::ranges::count(sum.parameters, 1) < std::ssize(sum.parameters)) {
    while (std::ranges::count(network.variables, sum.name, &Variable::name) > 0) sum.name += '_';
    add(NodeKind::kSum, std::move(sum));
  }
  std::ranges::transform(network.variables, std::back_inserter(network.own_names), &Variable::name);
}

}  // namespace fulldo::formats
