#include "compiler/src/export/factoring.hpp"

#include <bit>
#include <utility>

namespace fulldo::compiler {
namespace {

constexpr std::uint32_t kOne = ScalarCircuit::kOne;

}  // namespace

Factoring::Factoring(ScalarCircuit& circuit, std::span<const ir::Indicator> inputs)
    : circuit_(circuit), dependencies_{0} {
  for (const ir::Indicator& input : inputs) {
    dependencies_.push_back(std::uint64_t{1} << input.argument % 64);
  }
}

std::uint32_t Factoring::add_sum(std::span<ScalarTerm> terms) {
  uses_.resize(circuit_.node_count());
  put_common_factors_first(terms, uses_,
                           [&](std::uint32_t node) { return std::popcount(dependencies_[node]); });
  std::vector<std::pair<std::uint32_t, Value>> products;
  for (std::size_t i = 0; i < terms.size(); ++i) {
    const ScalarTerm& term = terms[i];
    if (term.first == kOne) {
      products.emplace_back(kOne, Value{term.weight, term.second});
      continue;
    }
    circuit_.add({1, kOne}, {term.weight, term.second});
    if (i + 1 == terms.size() || terms[i + 1].first != term.first) {
      products.emplace_back(term.first, Value{1, end_sum()});
    }
  }
  for (const auto& [factor, rest] : products) circuit_.add({1, factor}, rest);
  return end_sum();
}

std::uint32_t Factoring::end_sum() {
  const std::uint32_t sum = circuit_.node_for(circuit_.sum());
  for (auto node = static_cast<std::uint32_t>(dependencies_.size()); node < circuit_.node_count();
       ++node) {
    std::uint64_t bits = 0;
    for (const ScalarTerm& term : circuit_.terms(node)) {
      bits |= dependencies_[term.first] | dependencies_[term.second];
    }
    dependencies_.push_back(bits);
  }
  return sum;
}

}  // namespace fulldo::compiler
