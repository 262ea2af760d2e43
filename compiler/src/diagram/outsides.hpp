#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "compiler/src/diagram/buckets.hpp"
#include "compiler/src/diagram/problem.hpp"

namespace fulldo::solving {

/// The probability of each setting of some variables, and the expected utility given it.
struct Potential {
  Table chance = TableProgram::one();
  Table gain = TableProgram::zero();
};

/// For each of the `wanted` among `leaves`, writes the product of all the others, with each
/// variable that it lacks averaged out. Every variable's own table must be among the leaves, and
/// `order` must hold them all. It takes a few times the work of one elimination in that order.
[[nodiscard]] std::vector<Potential> write_outsides(const Problem& problem, TableProgram& program,
                                                    std::vector<Potential> leaves,
                                                    std::span<const std::uint32_t> wanted,
                                                    const Variables& order);

}  // namespace fulldo::solving
