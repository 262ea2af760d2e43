// Draws serve any quantity, however it is computed, and follow the skew of a rare event or of a
// product of weak effects, which derivatives would miss. One sweep a draw gives all effects at
// once.

#include "fulldo/intervals.hpp"

#include <algorithm>
#include <cmath>

#include "circuits/support/checks.hpp"
#include "circuits/support/float_guard.hpp"
#include "fulldo/graph.hpp"
#include "model/src/learning/random_engine.hpp"
#include "model/src/learning/table_draws.hpp"
#include "model/src/learning/threads.hpp"

namespace fulldo {
namespace learning {
namespace {

constexpr double kTail = 0.025;
/// Thin rows are judged by a standard deviation, which settles sooner than a tail.
constexpr std::size_t kDrawsForEachThinOne = 8;
/// Of the standard deviation: past this, a number rests on thin rows.
constexpr double kThinShare = 0.5;
/// A smaller standard deviation is rounding.
constexpr double kRounding = 1e-10;

/// The defined values of each quantity.
std::vector<std::vector<double>> sample(const Network& network, std::span<const TableDraws> tables,
                                        Moved moved, const Quantities& quantities,
                                        std::size_t count, const IntervalOptions& options,
                                        const Resources& resources) {
  const std::size_t wave = 4 * thread_count(resources);
  std::vector<std::vector<double>> in_wave(wave);
  std::vector<std::vector<double>> values(count);
  const auto draw = [&](std::size_t number) {
    std::vector<Variable> variables(network.variables().begin(), network.variables().end());
    const std::uint64_t seed = stream_of(options.seed, number);
    Random shared(seed);
    const double unseen_share = draw_unseen_share(shared);
    for (const TableDraws& table : tables) {
      // A stream for each table, so that its draws do not depend on which others are drawn.
      Random random(stream_of(seed, index(table.id())));
      table.draw(random, moved, unseen_share, variables[index(table.id())].parameters);
    }
    in_wave[number % wave] = quantities(network.with_variables(std::move(variables)));
  };
  const auto gather = [&](std::size_t number) {
    const std::vector<double>& drawn = in_wave[number % wave];
    check_size("the list of quantities", drawn.size(), count);
    for (std::size_t i = 0; i < count; ++i) {
      if (!std::isnan(drawn[i])) values[i].push_back(drawn[i]);
    }
  };
  in_waves(resources, "drawing tables", options.draws, wave, draw, gather);
  return values;
}

double spread_about(double centre, std::span<const double> values) {
  double sum = 0;
  for (const double value : values) sum += (value - centre) * (value - centre);
  return values.empty() ? 0 : std::sqrt(sum / static_cast<double>(values.size()));
}

Interval middle(double estimate, std::vector<double>& values) {
  if (std::isnan(estimate) || values.empty()) return Interval::undefined();
  const auto beyond = static_cast<std::ptrdiff_t>(kTail * static_cast<double>(values.size() - 1));
  const auto at = [&](auto place) {
    std::ranges::nth_element(values, place);
    return *place;
  };
  return {std::min(estimate, at(values.begin() + beyond)),
          std::max(estimate, at(values.end() - 1 - beyond))};
}

}  // namespace
}  // namespace learning

bool is_fitted(const Network& network) {
  return std::ranges::any_of(network.variables(), [](const Variable& variable) {
    return !variable.details.row_counts.empty();
  });
}

std::size_t draws_for(const Network& network, double terms) {
  // A few seconds in all. Drawing a parameter takes about as long as a hundred multiply-adds.
  constexpr double kTermsInAllDraws = 2e9;
  constexpr double kTermsInAParameter = 100;
  // Of 40k − 1 draws, the kth from each end leave out 5% on average.
  constexpr std::size_t kStep = 40;
  const double affordable =
      kTermsInAllDraws /
      (terms + kTermsInAParameter * static_cast<double>(network.parameter_count()));
  const std::size_t most = IntervalOptions().draws;
  if (affordable >= static_cast<double>(most)) return most;
  return std::max<std::size_t>(static_cast<std::size_t>(affordable) / kStep, 1) * kStep - 1;
}

std::vector<Interval> intervals(const Network& network, const Quantities& quantities,
                                const IntervalOptions& options, const Resources& resources) {
  using learning::TableDraws;
  const FloatGuard guard;
  const std::vector<bool> matters = ancestors(network, options.about);
  std::vector<TableDraws> tables;
  for (std::uint32_t i = 0; i < network.size(); ++i) {
    if ((options.about.empty() || matters[i]) && !network.variables()[i].details.row_counts.empty())
      tables.emplace_back(network, VariableId{i});
  }
  const std::vector<double> estimates = quantities(network);
  std::vector<std::vector<double>> values = learning::sample(
      network, tables, learning::Moved::kAllRows, quantities, estimates.size(), options, resources);

  std::erase_if(tables, [](const TableDraws& table) { return !table.has_thin_rows(); });
  IntervalOptions fewer = options;
  fewer.draws = tables.empty() ? 0 : options.draws / learning::kDrawsForEachThinOne;
  const std::vector<std::vector<double>> thin_values = learning::sample(
      network, tables, learning::Moved::kThinRows, quantities, estimates.size(), fewer, resources);

  std::vector<Interval> found;
  for (std::size_t i = 0; i < estimates.size(); ++i) {
    found.push_back(learning::middle(estimates[i], values[i]));
    const double thin = learning::spread_about(estimates[i], thin_values[i]);
    found.back().is_thin =
        thin > learning::kThinShare * learning::spread_about(estimates[i], values[i]) &&
        thin > learning::kRounding;
  }
  return found;
}

}  // namespace fulldo
