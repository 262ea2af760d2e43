#include "circuits/ir/scalar_program.hpp"

#include <algorithm>
#include <utility>

namespace fulldo::ir {

void ScalarProgram::list_needed_sums(std::span<const std::uint32_t> also) {
  std::vector<std::uint8_t> is_needed(circuit.node_count());
  for (const std::span<const std::uint32_t> roots : {std::span(std::as_const(outputs)), also}) {
    for (const std::uint32_t node : roots) {
      if (node != kZeroNode) is_needed[node] = 1;
    }
  }
  sums.clear();
  for (std::uint32_t node = circuit.node_count(); node-- > circuit.first_sum();) {
    if (is_needed[node] == 0) continue;
    sums.push_back(node);
    for (const ScalarTerm& term : circuit.terms(node)) {
      is_needed[term.first] = is_needed[term.second] = 1;
    }
  }
  std::ranges::reverse(sums);
}

}  // namespace fulldo::ir
