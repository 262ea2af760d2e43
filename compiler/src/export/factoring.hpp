#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "compiler/src/scalar/scalar_circuit.hpp"

namespace fulldo::compiler {

/// Adds sums to a circuit, with common factors taken out: Σ w·a·b becomes Σ a·(Σ w·b).
/// That saves multiplications, and the inner sums often depend on so few findings that a table can
/// hold them, weights and all.
class Factoring {
 public:
  /// `circuit` must outlive this.
  Factoring(ScalarCircuit& circuit, std::span<const ir::Indicator> inputs);

  /// A node for the sum of `terms`, which are one or more. Reorders them.
  [[nodiscard]] std::uint32_t add_sum(std::span<ScalarTerm> terms);

 private:
  [[nodiscard]] std::uint32_t end_sum();

  ScalarCircuit& circuit_;
  /// For each node, a bit for each argument that it depends on. Past 64 arguments share bits.
  std::vector<std::uint64_t> dependencies_;
  std::vector<std::uint32_t> uses_;
};

}  // namespace fulldo::compiler
