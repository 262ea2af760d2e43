#pragma once

#include <cstdint>
#include <span>

#include "fulldo/cases.hpp"
#include "fulldo/fitting.hpp"

namespace fulldo::learning {

/// Adds the entries, rows and log-likelihood of the merged cases at `order` to `counts`.
void add_inferred_counts(const Circuit& circuit, const CaseMerger& cases,
                         std::span<const std::uint32_t> order, const Resources& resources,
                         Counts& counts);

}  // namespace fulldo::learning
