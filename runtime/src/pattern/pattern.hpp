#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "circuits/ir/contents.hpp"
#include "fulldo/evaluator.hpp"
#include "runtime/src/fixed_vector.hpp"
#include "runtime/src/pattern/row.hpp"
#include "runtime/src/pattern/task.hpp"

namespace fulldo::runtime {

/// The key under which work for a pattern is kept. Within a worker, equal keys mean equal patterns,
/// and no pattern has the default key.
struct PatternKey {
  /// Counts the changes to which variables have what kind of finding or intervention.
  std::uint64_t row_changes = 0;
  /// Counts the changes to the list of asked variables. It is 0 while all are asked, so that a task
  /// finds its work again after a turn of another.
  std::uint64_t list_changes = 0;
  Task task = Task::kProbability;
  /// A worker has two patterns, that of its row and that of a Cover.
  bool is_cover = false;

  bool operator==(const PatternKey&) const = default;
};

/// A query without its states: the task, and which variables it observes, intervenes on and asks
/// about. Work that depends on the pattern alone is kept until the pattern changes.
class Pattern {
 public:
  /// In place of a state, since the pattern does not record which.
  static constexpr State kSomeState = 0;
  /// In place of an intervention, in a Cover: some of its rows force the variable to a state.
  static constexpr State kSometimes = -3;

  explicit Pattern(const ir::CircuitContents& circuit, bool is_cover = false);

  /// Throws Error for a variable that is unknown or asked twice.
  void set_task(Task task, Asked asked);
  void copy_task(const Pattern& other);
  /// Throws Error for a state that does not exist.
  void set_row(const Row& row);
  /// Takes kinds in place of states. `interventions` may be null.
  void set_kinds(const State* findings, const State* interventions);

  [[nodiscard]] const PatternKey& key() const { return key_; }
  [[nodiscard]] Task task() const { return key_.task; }
  [[nodiscard]] const TaskTraits& traits() const { return traits_; }

  [[nodiscard]] bool asks_all() const { return key_.list_changes == 0; }
  /// Empty for a task that asks about no variables.
  [[nodiscard]] std::span<const std::uint32_t> asked() const { return asked_; }
  /// The same as a flag for each variable of the circuit's factors.
  [[nodiscard]] std::span<const std::uint8_t> asked_flags() const { return is_asked_; }
  [[nodiscard]] std::size_t asked_state_count() const { return asked_state_count_; }

  /// These take any variable of the circuit's factors, helpers too.
  [[nodiscard]] bool is_asked(std::uint32_t variable) const { return is_asked_[variable] != 0; }
  [[nodiscard]] State finding(std::uint32_t variable) const { return findings_[variable]; }
  [[nodiscard]] State intervention(std::uint32_t variable) const {
    return interventions_[variable];
  }
  /// Whether the arcs into the variable are cut in every row.
  [[nodiscard]] bool is_cut(std::uint32_t variable) const {
    return intervention(variable) != kNone && intervention(variable) != kSometimes;
  }
  /// Whether the row leaves the variable only one state.
  [[nodiscard]] bool is_pinned(std::uint32_t variable) const {
    return finding(variable) == kSomeState || intervention(variable) == kSomeState ||
           circuit_.factors.cardinality[variable] == 1;
  }

  [[nodiscard]] std::span<const std::uint32_t> observed() const { return observed_; }
  /// Those of the observed that have a likelihood.
  [[nodiscard]] std::span<const std::uint32_t> weighted() const { return weighted_; }
  [[nodiscard]] std::span<const std::uint32_t> intervened() const { return intervened_; }

 private:
  void begin_list(Task task, bool asks_all);
  void read(const State* findings, const State* interventions, State least_state);
  /// Returns whether the kinds changed.
  bool read_kinds(const State* states, State least_state, std::vector<State>& kinds,
                  FixedVector<std::uint32_t>& members);

  const ir::CircuitContents& circuit_;
  PatternKey key_;
  TaskTraits traits_;
  std::uint64_t lists_seen_ = 0;

  FixedVector<std::uint32_t> asked_;
  std::vector<std::uint8_t> is_asked_;
  std::size_t asked_state_count_ = 0;

  std::vector<State> nones_;
  std::vector<State> findings_;
  std::vector<State> interventions_;
  FixedVector<std::uint32_t> observed_;
  FixedVector<std::uint32_t> weighted_;
  FixedVector<std::uint32_t> intervened_;
};

}  // namespace fulldo::runtime
