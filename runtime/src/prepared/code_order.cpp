#include "runtime/src/prepared/code_order.hpp"

#include <algorithm>
#include <utility>

namespace fulldo::runtime {
namespace {

/// Terms. The compiler's bundles are shorter, and a file's must not take quadratic time.
constexpr std::size_t kLookAhead = 32;

/// Each lane keeps its terms in their order, and has a weight of 0 for the other lanes' terms.
void merge_terms(const ir::Sums& circuit, CodeOrder::Instruction& bundle,
                 std::vector<CodeOrder::BundleTerm>& merged) {
  std::array<std::span<const ir::ScalarTerm>, ir::kBundleWidth> rest;
  for (std::uint32_t lane = 0; lane < bundle.sums; ++lane) {
    rest[lane] = circuit.terms(bundle.nodes[lane]);
  }
  bundle.first_term = merged.size();
  while (true) {
    // Take a term that no other lane is still to reach, or else the longest lane's.
    const auto is_later = [&](std::uint32_t node) {
      return std::ranges::any_of(rest, [&](std::span<const ir::ScalarTerm> terms) {
        terms = terms.first(std::min(terms.size(), kLookAhead));
        return !terms.empty() && terms[0].first != node &&
               std::ranges::find(terms, node, &ir::ScalarTerm::first) != terms.end();
      });
    };
    auto* next = std::ranges::find_if(
        rest, [&](auto terms) { return !terms.empty() && !is_later(terms[0].first); });
    if (next == rest.end()) next = std::ranges::max_element(rest, {}, std::ranges::size);
    if (next->empty()) break;
    CodeOrder::BundleTerm& term =
        merged.emplace_back(CodeOrder::BundleTerm{next->front().first, {}});
    for (std::uint32_t lane = 0; lane < bundle.sums; ++lane) {
      if (rest[lane].empty() || rest[lane][0].first != term.node) continue;
      term.weights[lane] = rest[lane][0].weight;
      rest[lane] = rest[lane].subspan(1);
    }
  }
  bundle.term_count = merged.size() - bundle.first_term;
}

template <class Visit>
void for_each_read(const ir::Sums& circuit, const CodeOrder& order,
                   const CodeOrder::Instruction& each, Visit visit) {
  const auto read = [&](std::uint32_t node) {
    if (node != ir::kOneNode) visit(node);
  };
  for (std::size_t i = 0; i < each.term_count; ++i)
    read(order.bundle_terms[each.first_term + i].node);
  if (each.sums > 1) return;
  for (const ir::ScalarTerm& term : circuit.terms(each.nodes[0])) {
    read(term.first);
    read(term.second);
  }
}

}  // namespace

CodeOrder order_code(const SpecialisedTape& tape, const ir::Tabulation& tabulation) {
  const ir::Sums& circuit = tape.program.circuit;
  CodeOrder order;
  std::uint32_t bundle = ir::kZeroNode;
  for (const std::uint32_t node : tabulation.computed) {
    if (std::exchange(bundle, tape.bundle_of[node]) != tape.bundle_of[node]) {
      order.instructions.emplace_back();
    }
    CodeOrder::Instruction& last = order.instructions.back();
    last.nodes[last.sums++] = node;
  }
  for (CodeOrder::Instruction& each : order.instructions) {
    if (each.sums > 1) merge_terms(circuit, each, order.bundle_terms);
  }

  for (const CodeOrder::Instruction& each : order.instructions) {
    for_each_read(circuit, order, each,
                  [&](std::uint32_t node) { order.next_reads.push_back(node); });
  }
  order.first_reads.resize(circuit.node_count(), CodeOrder::kNever);
  for (const std::uint32_t node : tape.program.outputs) {
    if (node != ir::kZeroNode) order.first_reads[node] = CodeOrder::kAtTheEnd;
  }
  for (auto read = static_cast<std::uint32_t>(order.next_reads.size()); read-- > 0;) {
    order.next_reads[read] = std::exchange(order.first_reads[order.next_reads[read]], read);
  }
  return order;
}

}  // namespace fulldo::runtime
