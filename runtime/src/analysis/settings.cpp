#include "runtime/src/analysis/settings.hpp"

#include <algorithm>
#include <bit>
#include <ranges>
#include <span>

#include "fulldo/needed_scope.hpp"
#include "runtime/src/analysis/outcome.hpp"

namespace fulldo::analysis {
namespace {

/// A batch has enough rows to share between threads, unless they and their answers would have more
/// cells than this, which is 16 MiB.
constexpr std::size_t kMostSettingsInBatch = 1024;
constexpr std::size_t kMostSettingCells = std::size_t{1} << 20U;

}  // namespace

Scope settings_scope(const Query& query, Asked varied, Asked asked) {
  Scope scope = query.narrowest_scope();
  for (const VariableId id : varied) {
    scope[index(id)].finding = FindingUse::kRequired;
    scope[index(id)].fixed_state = 0;
  }
  return needed_scope(Question::kMarginals, std::move(scope), asked);
}

SettingJoints::SettingJoints(Evaluator& evaluator, const Query& query, Asked varied, Asked asked)
    : evaluator_(evaluator),
      query_(query),
      varied_(varied),
      asked_(asked),
      width_(asked.empty() ? 0 : state_count(query.network(), asked)),
      rows_(std::bit_floor(std::clamp<std::size_t>(
          kMostSettingCells / (width_ + query.network().size()), 1, kMostSettingsInBatch))) {
  for (const VariableId id : varied) settings_ *= query.network()[id].states.size();
  held_ = batch_count();
}

std::size_t SettingJoints::load(std::size_t batch) {
  const std::size_t first = batch * rows_;
  if (batch == held_) return first;
  const Network& network = query_.network();
  const std::size_t rows = std::min(rows_, settings_ - first);
  QueryCopies copies(query_, rows);
  std::vector<Wide> weights(rows, Wide{1});
  for (std::size_t row = 0; row < rows; ++row) {
    std::size_t setting = first + row;
    for (const VariableId id : std::views::reverse(varied_)) {
      const auto state = static_cast<State>(setting % network[id].states.size());
      setting /= network[id].states.size();
      copies.observe(row, id, state);
      // The setting replaces the query's own finding.
      weights[row] = weights[row] * Wide{query_.weight(id, state)};
    }
  }
  evidence_.resize(rows);
  joints_.resize(rows * width_);
  if (asked_.empty()) {
    evaluator_.probability(copies.batch(), evidence_);
  } else {
    evaluator_.joints(copies.batch(), evidence_, joints_, asked_);
  }
  for (std::size_t row = 0; row < rows; ++row) {
    if (weights[row].value() == 1) continue;
    evidence_[row] = evidence_[row] * weights[row];
    for (Wide& joint : std::span(joints_).subspan(row * width_, width_))
      joint = joint * weights[row];
  }
  held_ = batch;
  return first;
}

}  // namespace fulldo::analysis
