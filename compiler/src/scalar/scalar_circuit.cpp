#include "compiler/src/scalar/scalar_circuit.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "circuits/support/assert.hpp"

namespace fulldo::compiler {

void collect_like_terms(std::vector<ScalarTerm>& terms) {
  FULLDO_ASSERT(!terms.empty());
  std::ranges::sort(terms);
  std::size_t last = 0;
  for (const ScalarTerm& term : std::span(terms).subspan(1)) {
    if (term.first == terms[last].first && term.second == terms[last].second) {
      terms[last].weight += term.weight;
    } else {
      terms[++last] = term;
    }
  }
  terms.resize(last + 1);
}

ScalarCircuit::ScalarCircuit(std::uint32_t input_count) : Sums(input_count), buckets_(1024) {}

Value ScalarCircuit::sum_of_nodes() {
  if (open_constant_ > 0) open_sum_.push_back({kOne, kOne, std::exchange(open_constant_, 0)});
  collect_like_terms(open_sum_);
  const ScalarTerm lead = open_sum_.front();
  Value value{1, lead.first};
  if (std::ranges::all_of(open_sum_,
                          [&](const auto& term) { return term.weight == lead.weight; })) {
    value.weight = lead.weight;
    for (ScalarTerm& term : open_sum_) term.weight = 1;
  }
  if (open_sum_.size() > 1 || lead.second != kOne) value.node = intern(open_sum_);
  open_sum_.clear();
  return value;
}

Value ScalarCircuit::product(Value left, Value right) {
  add(left, right);
  return sum();
}

std::uint32_t ScalarCircuit::node_for(Value value) {
  const ScalarTerm term{value.node, kOne, value.weight};
  return value.weight == 1 ? value.node : intern({&term, 1});
}

std::uint32_t ScalarCircuit::node_for(std::vector<ScalarTerm>& terms) {
  collect_like_terms(terms);
  const std::uint32_t node = terms.size() == 1 && terms[0].second == kOne
                                 ? node_for({terms[0].weight, terms[0].first})
                                 : intern(terms);
  terms.clear();
  return node;
}

std::uint32_t& ScalarCircuit::bucket_for(std::span<const ScalarTerm> sum) {
  std::uint64_t hash = 0;
  for (const ScalarTerm& term : sum) {
    const std::uint64_t nodes = std::uint64_t{term.first} << 32U | term.second;
    hash = std::rotl((hash ^ nodes) * 0x9e3779b97f4a7c15U, 31);
    hash = std::rotl((hash ^ std::bit_cast<std::uint64_t>(term.weight)) * 0xbf58476d1ce4e5b9U, 31);
  }
  for (;; ++hash) {
    std::uint32_t& node = buckets_[hash & (buckets_.size() - 1)];
    if (node == kOne || std::ranges::equal(terms(node), sum)) return node;
  }
}

std::uint32_t ScalarCircuit::intern(std::span<const ScalarTerm> sum) {
  FULLDO_ASSERT(std::ranges::all_of(sum, [&](const ScalarTerm& term) {
    return term.second <= term.first && term.first < node_count() && term.weight > 0;
  }));
  if (std::size_t{2} * (node_count() - first_sum()) >= buckets_.size()) {
    buckets_.assign(4 * buckets_.size(), kOne);
    for (std::uint32_t node = first_sum(); node < node_count(); ++node) {
      bucket_for(terms(node)) = node;
    }
  }
  std::uint32_t& node = bucket_for(sum);
  if (node == kOne) node = append(sum);
  return node;
}

RootedCircuit::RootedCircuit(ScalarCircuit sums, std::span<const Value> wanted)
    : circuit(std::move(sums)) {
  for (const Value value : wanted) {
    outputs.push_back(value.is_zero() ? kZeroNode : circuit.node_for(value));
  }
}

std::vector<std::uint32_t> RootedCircuit::count_reads() const {
  std::vector<std::uint32_t> reads(circuit.node_count());
  for (const std::uint32_t node : outputs) {
    if (node != kZeroNode) ++reads[node];
  }
  for (std::uint32_t node = circuit.node_count(); node-- > circuit.first_sum();) {
    if (reads[node] == 0) continue;
    for (const ScalarTerm& term : circuit.terms(node)) {
      ++reads[term.first];
      ++reads[term.second];
    }
  }
  return reads;
}

}  // namespace fulldo::compiler
