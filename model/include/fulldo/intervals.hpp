#pragma once

// How far the data leave any number that is computed from a fitted network in doubt.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <vector>

#include "fulldo/compiled_model.hpp"
#include "fulldo/network.hpp"

namespace fulldo {

/// Whether any table records the data behind it.
[[nodiscard]] bool is_fitted(const Network& network);

/// A 95% interval. It holds the estimate. Both ends are NaN if that is, or if no draw gave a
/// number.
struct Interval {
  double low = 0;
  double high = 0;
  /// Much of the doubt comes from rows with fewer than kThinRowCases behind them, so the number
  /// rests more on the prior than on the data.
  bool is_thin = false;

  [[nodiscard]] static constexpr Interval undefined() {
    return {std::numeric_limits<double>::quiet_NaN(), std::numeric_limits<double>::quiet_NaN()};
  }
};

constexpr double kThinRowCases = 5;

struct IntervalOptions {
  /// The outcomes and the findings that the numbers are about. Only their tables and their causes'
  /// are drawn, which is quicker. Empty means all.
  std::vector<VariableId> about;
  std::size_t draws = 500;
  std::uint64_t seed = 0;
};

/// How many draws to make where each takes about this many multiply-adds. On a large circuit there
/// are fewer, which makes an interval's ends less steady, but leaves its coverage as it is.
[[nodiscard]] std::size_t draws_for(const Network& network, double terms);

/// Computes the numbers under other tables, in the same order each time, with NaN for one that is
/// undefined. It is called from several threads at once. Circuit::with_parameters takes the
/// network.
using Quantities = std::function<std::vector<double>(const Network& drawn)>;

/// An interval for each of `quantities(network)`, over draws of the tables from their posterior. A
/// table without row counts is taken as exact, and so is a zero. The result has the same bits at
/// any count of threads.
[[nodiscard]] std::vector<Interval> intervals(const Network& network, const Quantities& quantities,
                                              const IntervalOptions& options = {},
                                              const Resources& resources = {});

}  // namespace fulldo
