#pragma once

#include <cstdint>
#include <span>

#include "fulldo/cases.hpp"
#include "fulldo/fitting.hpp"

namespace fulldo::learning {

[[nodiscard]] Need need_of_counts(const Network& network);

/// Adds the entries, rows and log-likelihood of the merged cases at `order` to `counts`.
/// It borrows the evaluators of `model`, as making one takes longer than counting a few cases.
void add_inferred_counts(const CompiledModel& model, const CaseMerger& cases,
                         std::span<const std::uint32_t> order, const Resources& resources,
                         Counts& counts);

}  // namespace fulldo::learning
