#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <vector>

#include "circuits/ir/lookup_tables.hpp"
#include "runtime/src/prepared/specialise.hpp"

namespace fulldo::runtime {

/// The order in which machine code does its sums, and when it reads each value.
struct CodeOrder {
  static constexpr std::uint32_t kNever = std::numeric_limits<std::uint32_t>::max();
  /// Outputs are read after everything else.
  static constexpr std::uint32_t kAtTheEnd = kNever - 1;
  /// Reads. A value that is not wanted again within so many would lose its register before then.
  static constexpr std::uint32_t kSoon = 64;

  /// One sum, or a bundle of several.
  struct Instruction {
    std::uint32_t sums = 0;
    std::array<std::uint32_t, ir::kBundleWidth> nodes{};
    /// Of a bundle.
    std::size_t first_term = 0;
    std::size_t term_count = 0;
  };

  struct BundleTerm {
    std::uint32_t node;
    std::array<double, ir::kBundleWidth> weights;
  };

  std::vector<Instruction> instructions;
  std::vector<BundleTerm> bundle_terms;
  /// Reads of any node but the number 1 are numbered in order. These give the first read of each
  /// node, and for each read the next one of the same node.
  std::vector<std::uint32_t> first_reads;
  std::vector<std::uint32_t> next_reads;
};

[[nodiscard]] CodeOrder order_code(const SpecialisedTape& tape, const ir::Tabulation& tabulation);

}  // namespace fulldo::runtime
