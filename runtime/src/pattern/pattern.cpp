#include "runtime/src/pattern/pattern.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "circuits/support/checks.hpp"
#include "circuits/support/clones.hpp"
#include "fulldo/error.hpp"

namespace fulldo::runtime {
namespace {

State kind_of(State state) { return std::min(state, Pattern::kSomeState); }

struct Comparison {
  bool differs;
  bool has_bad_state;
};

/// This runs for every row, so it has no branch to stop it from being vectorised.
FULLDO_ALSO_FOR_AVX2 Comparison compare(const State* states, std::uint32_t count, State least_state,
                                        const std::uint32_t* cardinality, const State* kinds) {
  State differs = 0;
  int is_bad = 0;
  for (std::uint32_t i = 0; i < count; ++i) {
    differs |= kind_of(states[i]) ^ kinds[i];
    is_bad |= static_cast<int>(states[i] < least_state) |
              static_cast<int>(states[i] >= static_cast<State>(cardinality[i]));
  }
  return {differs != 0, is_bad != 0};
}

}  // namespace

Pattern::Pattern(const ir::CircuitContents& circuit, bool is_cover)
    : circuit_(circuit),
      key_{.row_changes = 1, .is_cover = is_cover},
      asked_(circuit.factors.visible),
      is_asked_(circuit.factors.size()),
      nones_(circuit.factors.size(), kNone),
      findings_(nones_),
      interventions_(nones_),
      observed_(circuit.factors.visible),
      weighted_(circuit.factors.visible),
      intervened_(circuit.factors.visible) {}

void Pattern::begin_list(Task task, bool asks_all) {
  key_.task = task;
  key_.list_changes = asks_all ? 0 : ++lists_seen_;
  traits_ = traits_of(task);
  for (const std::uint32_t variable : asked_) is_asked_[variable] = 0;
  asked_.clear();
  asked_state_count_ = 0;
}

void Pattern::set_task(Task task, Asked asked) {
  const auto is_same = [](VariableId id, std::uint32_t variable) { return index(id) == variable; };
  const bool is_same_list =
      asked.empty() == asks_all() && (asked.empty() || std::ranges::equal(asked, asked_, is_same));
  if (is_same_list && task == key_.task) return;
  // Two tasks that take turns over one list each find their work again.
  if (is_same_list && traits_.asks && traits_of(task).asks) {
    key_.task = task;
    traits_ = traits_of(task);
    return;
  }
  // If the list is refused, the part that was read has a key of its own, so no work is mistaken.
  begin_list(task, asked.empty());
  if (!traits_.asks) return;

  const ir::Factors& factors = circuit_.factors;
  for (std::uint32_t i = 0; i < (asked.empty() ? factors.visible : asked.size()); ++i) {
    const VariableId id = asked.empty() ? VariableId{i} : asked[i];
    check_variable(factors.visible, id);
    if (std::exchange(is_asked_[index(id)], 1) != 0) {
      throw Error(Errc::kInvalidArgument, fmt::format("'{}' is asked about twice; name it once",
                                                      circuit_.network[id].name));
    }
    asked_.push_back(index(id));
    asked_state_count_ += factors.cardinality[index(id)];
  }
}

void Pattern::copy_task(const Pattern& other) {
  if (task() == other.task() && asks_all() == other.asks_all() &&
      std::ranges::equal(asked_, other.asked_)) {
    return;
  }
  begin_list(other.task(), other.asks_all());
  asked_.assign(other.asked_);
  is_asked_ = other.is_asked_;
  asked_state_count_ = other.asked_state_count_;
}

bool Pattern::read_kinds(const State* states, State least_state, std::vector<State>& kinds,
                         FixedVector<std::uint32_t>& members) {
  const std::uint32_t count = circuit_.factors.visible;
  const std::uint32_t* const cardinality = circuit_.factors.cardinality.data();
  const Comparison found = compare(states, count, least_state, cardinality, kinds.data());
  for (std::uint32_t i = 0; found.has_bad_state && i < count; ++i) {
    if (states[i] < least_state || std::cmp_greater_equal(states[i], cardinality[i])) {
      reject_state(circuit_.network[VariableId{i}], states[i]);
    }
  }
  if (!found.differs) return false;

  std::transform(states, states + count, kinds.begin(), kind_of);
  members.resize_for_overwrite(count);
  std::size_t size = 0;
  // Most runs of a large network have no member, and a test of the whole run is quick.
  constexpr std::uint32_t kRun = 16;
  for (std::uint32_t first = 0; first < count; first += kRun) {
    const std::uint32_t end = std::min(first + kRun, count);
    if (end - first == kRun && std::memcmp(&kinds[first], nones_.data(), kRun * sizeof(State)) == 0)
      continue;
    for (std::uint32_t i = first; i < end; ++i) {
      members[size] = i;
      size += static_cast<std::size_t>(kinds[i] != kNone);
    }
  }
  members.truncate(size);
  ++key_.row_changes;
  return true;
}

void Pattern::set_row(const Row& row) { read(row.findings, row.interventions, kLikelihood); }

void Pattern::set_kinds(const State* findings, const State* interventions) {
  read(findings, interventions, kSometimes);
}

void Pattern::read(const State* findings, const State* interventions, State least_state) {
  if (read_kinds(findings, least_state, findings_, observed_)) {
    weighted_.clear();
    for (const std::uint32_t variable : observed_) {
      if (findings_[variable] == kLikelihood) weighted_.push_back(variable);
    }
  }
  if (interventions != nullptr || !intervened_.empty()) {
    read_kinds(interventions != nullptr ? interventions : nones_.data(), least_state,
               interventions_, intervened_);
  }
}

}  // namespace fulldo::runtime
