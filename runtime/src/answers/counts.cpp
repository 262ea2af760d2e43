#include "runtime/src/answers/counts.hpp"

#include <algorithm>
#include <array>

#include "circuits/support/clones.hpp"
#include "runtime/src/dense/program.hpp"

namespace fulldo::runtime {
namespace {

using PerLane = std::array<double, kLaneRows>;

FULLDO_ALSO_FOR_AVX2 void add_shares(const double* theta, const double* derivatives, double inverse,
                                     double weight, std::span<double> counts) {
  for (std::size_t i = 0; i < counts.size(); ++i)
    counts[i] += theta[i] * derivatives[i] * inverse * weight;
}

void add_shares_of_a_lane(const double* theta, const double* derivatives, double inverse,
                          double weight, std::span<double> counts) {
  for (std::size_t i = 0; i < counts.size(); ++i)
    counts[i] += theta[i] * derivatives[i * kLaneRows] * inverse * weight;
}

FULLDO_ALSO_FOR_AVX2 void add_shares_of_lanes(const double* theta, const double* derivatives,
                                              PerLane scales, std::span<double> counts) {
  for (std::size_t i = 0; i < counts.size(); ++i, derivatives += kLaneRows) {
    PerLane shares;
    for (std::size_t lane = 0; lane < kLaneRows; ++lane) {
      shares[lane] = theta[i] * derivatives[lane] * scales[lane];
    }
    static_assert(kLaneRows == 8);
    counts[i] += ((shares[0] + shares[4]) + (shares[2] + shares[6])) +
                 ((shares[1] + shares[5]) + (shares[3] + shares[7]));
  }
}

/// Calls `add(first, count)` for the runs of parameters between those of the variables that
/// `stands_apart`, and `add_apart` for each of those.
template <class Apart, class Add, class AddApart>
void for_each_run(const Network& network, Apart stands_apart, Add add, AddApart add_apart) {
  std::size_t next = 0;
  for (std::uint32_t variable = 0; variable < network.size(); ++variable) {
    if (!stands_apart(variable)) continue;
    const std::size_t first = network.parameter_offset(VariableId{variable});
    const std::size_t count = network[VariableId{variable}].parameters.size();
    add(next, first - next);
    add_apart(variable, first, count);
    next = first + count;
  }
  add(next, network.parameter_count() - next);
}

}  // namespace

void add_counts(const Network& network, const ir::Factors& factors, const Row& row,
                const Results& results, double weight, std::span<double> counts) {
  const Wide total = results.evidence();
  if (total.is_zero()) return;
  const double* const theta = factors.theta.data();
  const std::size_t slot = first_parameter_slot(factors);
  const auto add = [&](std::size_t first, std::size_t count) {
    if (results.has_ordinary_evidence()) {
      const double* const derivatives = results.significands + (slot + first) * results.stride;
      const double inverse = 1 / total.significand;
      const std::span<double> part = counts.subspan(first, count);
      FULLDO_ASSERT(results.stride == 1 || results.stride == kLaneRows);
      return results.stride == 1
                 ? add_shares(theta + first, derivatives, inverse, weight, part)
                 : add_shares_of_a_lane(theta + first, derivatives, inverse, weight, part);
    }
    for (std::size_t i = first; i < first + count; ++i) {
      counts[i] += (Wide{theta[i]} * results.at(slot + i) / total).value() * weight;
    }
  };
  if (row.interventions == nullptr) return add(0, counts.size());
  for_each_run(
      network, [&](std::uint32_t variable) { return row.interventions[variable] != kNone; }, add,
      [](auto...) {});
}

void add_counts_of_lanes(const Network& network, const ir::Factors& factors, const Batch& batch,
                         std::size_t first, std::span<const Results> lanes,
                         std::span<const double> weights, std::span<double> counts) {
  PerLane row_scales{};
  for (std::size_t lane = 0; lane < lanes.size(); ++lane) {
    const double weight = weight_of(weights, first + lane);
    if (lanes[lane].has_ordinary_evidence() &&
        is_ordinary(weight / lanes[lane].evidence().significand)) {
      row_scales[lane] = weight / lanes[lane].evidence().significand;
    } else {
      add_counts(network, factors, Row(batch, first + lane, network.size()), lanes[lane], weight,
                 counts);
    }
  }
  const double* const derivatives =
      lanes[0].significands + first_parameter_slot(factors) * kLaneRows;
  const auto add_with = [&](const PerLane& scales, std::size_t from, std::size_t count) {
    add_shares_of_lanes(factors.theta.data() + from, derivatives + from * kLaneRows, scales,
                        counts.subspan(from, count));
  };
  if (batch.interventions.empty()) return add_with(row_scales, 0, counts.size());
  PerLane unforced{};
  const auto is_forced = [&](std::uint32_t variable) {
    unforced = row_scales;
    for (std::size_t lane = 0; lane < lanes.size(); ++lane) {
      if (batch.interventions[(first + lane) * network.size() + variable] != kNone)
        unforced[lane] = 0;
    }
    return unforced != row_scales;
  };
  for_each_run(
      network, is_forced,
      [&](std::size_t from, std::size_t count) { add_with(row_scales, from, count); },
      [&](std::uint32_t, std::size_t from, std::size_t count) {
        // A table that every row replaces has no derivatives to read.
        if (unforced != PerLane{}) add_with(unforced, from, count);
      });
}

}  // namespace fulldo::runtime
