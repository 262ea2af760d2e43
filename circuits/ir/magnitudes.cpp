#include "circuits/ir/magnitudes.hpp"

#include <algorithm>
#include <limits>

namespace fulldo::ir {
namespace {

using Limits = std::numeric_limits<double>;

constexpr double kSmallestNormal = Limits::min();
/// Allows for a target that rounds differently.
constexpr double kMargin = 2;

double raised(double product) { return std::max(product, kSmallestNormal); }

}  // namespace

Magnitudes::Magnitudes(const ScalarProgram& program)
    : least_(program.circuit.node_count(), 1), most_(least_) {
  // How far raised products can move each node, in units of kSmallestNormal.
  std::vector<double> error(least_.size());
  for (const std::uint32_t node : program.sums) {
    least_[node] = kLargestProduct;
    most_[node] = 0;
    for (const ScalarTerm& term : program.circuit.terms(node)) {
      const auto [first, second, weight] = term;
      least_[node] = std::min(least_[node], raised(weight * least_[first] * least_[second]));
      const double weighted = raised(weight * most_[first]);
      most_[node] += std::min(raised(weighted * most_[second]), kLargestProduct);
      if (error[first] == 0 && error[second] == 0 && is_safe(term)) continue;
      error[node] += (weight * error[first] + 1) * most_[second] + 1;
      if (error[second] > 0) error[node] += weighted * error[second];
    }
  }
  for (const std::uint32_t node : program.outputs) {
    if (node != kZeroNode) smallest_trusted_ = std::max(smallest_trusted_, error[node]);
  }
  smallest_trusted_ =
      std::min(smallest_trusted_ * (kSmallestNormal / Limits::epsilon()), Limits::max());
}

bool Magnitudes::is_safe(const ScalarTerm& term) const {
  const double least = term.weight * least_[term.first];
  const double most = term.weight * most_[term.first];
  return std::min({term.weight, least, least * least_[term.second]}) > kSmallestNormal * kMargin &&
         std::max(most, most * most_[term.second]) < kLargestProduct / kMargin;
}

}  // namespace fulldo::ir
