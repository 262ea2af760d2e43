#include "model/src/deciding/rows.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <numeric>
#include <string_view>
#include <unordered_map>

#include "circuits/support/checks.hpp"
#include "fulldo/error.hpp"

namespace fulldo::deciding {
namespace {

constexpr std::size_t kCellsInAFullBatch = std::size_t{1} << 18;
/// However wide the rows are, each thread gets a block of them.
constexpr std::size_t kLeastRowsInAFullBatch = 128;

std::size_t hash_of(std::span<const State> cells) {
  return std::hash<std::string_view>()(
      {reinterpret_cast<const char*>(cells.data()), cells.size_bytes()});
}

void check_cells(const Network& network, const Batch& batch, std::size_t row) {
  const std::span<const State> findings = findings_in(batch, row);
  const std::span<const State> forced = interventions_in(batch, row);
  const State lowest_finding = batch.likelihoods.empty() ? kNone : kLikelihood;
  const std::span<const Variable> variables = network.variables();
  for (std::size_t i = 0; i < variables.size(); ++i) {
    const Variable& variable = variables[i];
    if (findings[i] < lowest_finding || findings[i] >= std::ssize(variable.states)) {
      reject_state(variable, findings[i]);
    }
    if (forced.empty()) continue;
    if (forced[i] == kEveryState) {
      throw Error(Errc::kInvalidArgument,
                  fmt::format("the full intervention on '{}' is not one world; force one state",
                              variable.name));
    }
    if (forced[i] < kNone || forced[i] >= std::ssize(variable.states)) {
      reject_state(variable, forced[i]);
    }
  }
}

std::strong_ordering compare_patterns(std::span<const State> left, std::span<const State> right) {
  if (have_one_pattern(left, right)) return std::strong_ordering::equal;
  return std::lexicographical_compare_three_way(
      left.begin(), left.end(), right.begin(), right.end(),
      [](State a, State b) { return std::min(a, 0) <=> std::min(b, 0); });
}

VariableScope without_use() {
  return {.finding = FindingUse::kNever, .lever = false, .target = false};
}

}  // namespace

Rows::Rows(const Network& network, std::span<const double> likelihoods)
    : width_(network.size()), likelihoods_(likelihoods.begin(), likelihoods.end()) {
  if (!likelihoods_.empty()) likelihoods_.resize(network.state_count());
}

void Rows::add(const Batch& batch, std::size_t row, std::span<const VariableId> after) {
  const std::span<const State> findings = findings_in(batch, row);
  findings_.insert(findings_.end(), findings.begin(), findings.end());
  findings_.resize(++rows_ * width_, kNone);
  if (!interventions_.empty()) interventions_.resize(findings_.size(), kNone);
  const std::span<const State> forced = interventions_in(batch, row);
  for (std::uint32_t i = 0; i < forced.size(); ++i) {
    if (forced[i] == kNone) continue;
    intervene(VariableId{i}, forced[i]);
    if (!after.empty()) intervene(after[i], forced[i]);
  }
}

void Rows::observe(VariableId variable, State state) {
  findings_[(rows_ - 1) * width_ + index(variable)] = state;
}

void Rows::intervene(VariableId variable, State state) {
  interventions_.resize(findings_.size(), kNone);
  interventions_[(rows_ - 1) * width_ + index(variable)] = state;
}

void Rows::clear() {
  rows_ = 0;
  findings_.clear();
  interventions_.clear();
}

bool Rows::is_full() const {
  return rows_ >= kLeastRowsInAFullBatch && findings_.size() >= kCellsInAFullBatch;
}

std::span<const State> findings_in(const Batch& batch, std::size_t row) {
  const std::size_t width = batch.findings.size() / batch.rows;
  return batch.findings.subspan(row * width, width);
}

std::span<const State> interventions_in(const Batch& batch, std::size_t row) {
  const std::size_t width = batch.interventions.size() / batch.rows;
  return batch.interventions.subspan(row * width, width);
}

bool have_one_pattern(std::span<const State> left, std::span<const State> right) {
  // Without an early end, this takes vector instructions.
  State differences = 0;
  for (std::size_t i = 0; i < left.size(); ++i) {
    differences |= std::min(left[i], 0) ^ std::min(right[i], 0);
  }
  return differences == 0;
}

DistinctRows distinct_rows(const Network& network, const Batch& batch) {
  check_size("the array of findings", batch.findings.size(), batch.rows * network.size());
  if (!batch.interventions.empty()) {
    check_size("the array of interventions", batch.interventions.size(), batch.findings.size());
  }
  if (!batch.likelihoods.empty()) {
    check_size("the array of likelihoods", batch.likelihoods.size(), network.state_count());
  }

  const auto hash = [&](std::size_t row) {
    return hash_of(findings_in(batch, row)) ^ (3 * hash_of(interventions_in(batch, row)));
  };
  const auto are_equal = [&](std::size_t a, std::size_t b) {
    return std::ranges::equal(findings_in(batch, a), findings_in(batch, b)) &&
           std::ranges::equal(interventions_in(batch, a), interventions_in(batch, b));
  };
  std::unordered_map<std::size_t, std::size_t, decltype(hash), decltype(are_equal)> first_equal(
      batch.rows, hash, are_equal);
  std::vector<std::size_t> places(batch.rows);
  std::vector<std::size_t> firsts;
  for (std::size_t row = 0; row < batch.rows; ++row) {
    places[row] = first_equal.try_emplace(row, row).first->second;
    if (places[row] != row) continue;
    check_cells(network, batch, row);
    firsts.push_back(row);
  }

  const auto by_pattern = [&](std::size_t a, std::size_t b) {
    const auto order = compare_patterns(interventions_in(batch, a), interventions_in(batch, b));
    return order != 0 ? order < 0
                      : compare_patterns(findings_in(batch, a), findings_in(batch, b)) < 0;
  };
  if (!std::ranges::is_sorted(firsts, by_pattern)) std::ranges::stable_sort(firsts, by_pattern);
  Rows rows(network, batch.likelihoods);
  std::vector<std::size_t> place_of_first(batch.rows);
  for (const std::size_t row : firsts) {
    place_of_first[row] = rows.size();
    rows.add(batch, row);
  }
  for (std::size_t& place : places) place = place_of_first[place];
  return {std::move(rows), std::move(places)};
}

Scope scope_of_rows(const Network& network, const Batch& batch) {
  Scope scope(network.size(), without_use());
  for (std::size_t row = 0; row < batch.rows; ++row) {
    const std::span<const State> findings = findings_in(batch, row);
    const std::span<const State> forced = interventions_in(batch, row);
    if (row > 0 && have_one_pattern(findings, findings_in(batch, row - 1)) &&
        have_one_pattern(forced, interventions_in(batch, row - 1))) {
      continue;
    }
    for (std::size_t i = 0; i < scope.size(); ++i) {
      FindingUse use = findings[i] == kNone ? FindingUse::kNever : FindingUse::kOptional;
      if (findings[i] >= 0) use = batch.rows == 1 ? FindingUse::kFixed : FindingUse::kRequired;
      if (use == FindingUse::kFixed) scope[i].fixed_state = findings[i];
      scope[i].finding = row == 0 || scope[i].finding == use ? use : FindingUse::kOptional;
      if (!forced.empty() && forced[i] != kNone) scope[i].lever = true;
    }
  }
  return scope;
}

std::vector<VariableId> ever_observed(const Scope& scope) {
  std::vector<VariableId> observed;
  for (std::uint32_t i = 0; i < scope.size(); ++i) {
    if (scope[i].finding != FindingUse::kNever) observed.push_back(VariableId{i});
  }
  return observed;
}

Scope widened(Scope today, std::size_t size, std::span<const VariableId> after) {
  const std::size_t own_size = today.size();
  today.resize(size, without_use());
  for (std::size_t i = 0; i < own_size && !after.empty(); ++i) {
    if (today[i].takes_interventions()) today[index(after[i])].lever = true;
  }
  return today;
}

}  // namespace fulldo::deciding
