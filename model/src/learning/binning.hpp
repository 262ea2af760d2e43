#pragma once

#include <cstddef>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "fulldo/column_states.hpp"
#include "fulldo/network.hpp"

namespace fulldo::learning {

/// How to cut one numeric column. Each interval holds its lower end, and the outer two are open.
struct Binning {
  /// Intervals with about equal weights, if the column has more values than this, or else 0.
  std::size_t count = 0;
  /// Or else the rising points at which intervals meet.
  std::vector<double> cuts;
  /// It was asked for this variable by name.
  bool is_named = false;
  /// The intervals that a column with many values gets if neither is given.
  std::size_t default_count = kDefaultBins;
};

/// One for each variable, from texts as with_states() takes them. Throws Error.
[[nodiscard]] std::vector<Binning> read_bins(const Network& graph,
                                             std::span<const std::string> texts);

/// Round numbers that cut the weights into `count` parts of about one size. Where one value
/// outweighs a part there may be fewer.
[[nodiscard]] std::vector<double> even_cuts(const std::map<double, double>& weights,
                                            std::size_t count);

/// Sets the variable's states and edges.
void make_intervals(Variable& variable, std::span<const double> cuts);

}  // namespace fulldo::learning
