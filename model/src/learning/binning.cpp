#include "model/src/learning/binning.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "circuits/support/names.hpp"
#include "circuits/support/number_text.hpp"
#include "fulldo/column_states.hpp"
#include "fulldo/error.hpp"

namespace fulldo::learning {
namespace {

/// A cut may move by this share of a part, to land on a rounder number.
constexpr double kCutSlack = 0.1;

[[noreturn]] void reject_bins(std::string_view text, std::string_view cause) {
  throw Error(Errc::kInvalidArgument,
              fmt::format("{} is {}; {}", setting("bins"), quote(text), cause));
}

Binning read_binning(std::string_view whole, std::string_view value) {
  Binning binning;
  if (value.find(',') == std::string_view::npos) {
    const double count = finite_number(value).value_or(0);
    if (count < 2 || count > kMostTextStates || count != std::floor(count)) {
      reject_bins(whole, fmt::format("give a number of intervals from 2 to {}, as N or V=N, or the "
                                     "cuts, as V=18,40,65 or V=18,",
                                     kMostTextStates));
    }
    binning.count = static_cast<std::size_t>(count);
    return binning;
  }
  while (!value.empty()) {
    const std::optional<double> cut = take_finite_number(value);
    if (!cut || (!value.empty() && value[0] != ','))
      reject_bins(whole, "each cut must be a number");
    if (!binning.cuts.empty() && *cut <= binning.cuts.back())
      reject_bins(whole, "the cuts must rise");
    binning.cuts.push_back(*cut);
    value.remove_prefix(std::min(value.find_first_not_of(' ', 1), value.size()));
  }
  return binning;
}

/// The number with the fewest digits in (above, at_most], and of those the nearest to `ideal`.
double roundest(double above, double ideal, double at_most) {
  if (above < 0 && at_most >= 0) return 0;
  for (int decimals = 0; decimals < std::numeric_limits<double>::digits10; ++decimals) {
    for (const double near : {ideal, above / 2 + at_most / 2}) {
      // Through text, so that the cut is the double that its own name reads as.
      const double rounded = finite_number(fmt::format("{:.{}e}", near, decimals)).value_or(above);
      if (above < rounded && rounded <= at_most) return rounded;
    }
  }
  return ideal;
}

}  // namespace

std::vector<Binning> read_bins(const Network& graph, std::span<const std::string> texts) {
  std::vector<Binning> bins(graph.size());
  for (const std::string& text : texts) {
    const std::size_t equals = text.rfind('=');
    const bool is_named = equals != std::string::npos;
    Binning binning = read_binning(text, std::string_view(text).substr(is_named ? equals + 1 : 0));
    binning.is_named = is_named;
    if (is_named) {
      bins[index(graph.id(text.substr(0, equals)))] = std::move(binning);
      continue;
    }
    if (!binning.cuts.empty()) reject_bins(text, "say which variable to cut there, as V=" + text);
    std::ranges::replace_if(bins, std::not_fn(&Binning::is_named), binning);
  }
  return bins;
}

std::vector<double> even_cuts(const std::map<double, double>& weights, std::size_t count) {
  std::vector<double> values;
  std::vector<double> below = {0};
  for (const auto& [value, weight] : weights) {
    values.push_back(value);
    below.push_back(below.back() + weight);
  }
  const auto first_from = [&](double weight) -> std::size_t {
    return std::ranges::lower_bound(below, weight) - below.begin();
  };
  std::vector<double> cuts;
  // Each part starts at the value after the last, and takes its share of the weight that is left.
  for (std::size_t start = 0; cuts.size() + 1 < count && start + 1 < values.size();) {
    const double part = (below.back() - below[start]) / static_cast<double>(count - cuts.size());
    const double goal = below[start] + part;
    const auto within = [&](std::size_t end) {
      return std::clamp(end, start + 1, values.size() - 1);
    };
    std::size_t end = within(first_from(goal));
    if (end > start + 1 && goal - below[end - 1] < below[end] - goal) --end;
    const std::size_t earliest = std::min(end, within(first_from(goal - kCutSlack * part)));
    const std::size_t latest = std::max(end, within(first_from(goal + kCutSlack * part)) - 1);
    const double cut = roundest(values[earliest - 1], values[end], values[latest]);
    if (!std::isfinite(cut)) break;
    cuts.push_back(cut);
    start = std::ranges::lower_bound(values, cut) - values.begin();
  }
  return cuts;
}

void make_intervals(Variable& variable, std::span<const double> cuts) {
  variable.states = {fmt::format("under_{}", cuts.front())};
  for (std::size_t i = 1; i < cuts.size(); ++i)
    variable.states.push_back(fmt::format("from_{}_to_{}", cuts[i - 1], cuts[i]));
  variable.states.push_back(fmt::format("from_{}", cuts.back()));
  variable.details.edges = {-HUGE_VAL};
  variable.details.edges.insert(variable.details.edges.end(), cuts.begin(), cuts.end());
  variable.details.edges.push_back(HUGE_VAL);
}

}  // namespace fulldo::learning
