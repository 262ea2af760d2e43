#pragma once

#include <cstddef>
#include <cstdint>

#include "fulldo/circuit.hpp"

namespace fulldo::runtime {

/// Everything that the engine can be asked to do with a row. The first are the public questions,
/// for which a circuit may have tapes.
enum class Task : std::uint8_t {
  kProbability = static_cast<std::uint8_t>(Question::kProbability),
  kMarginals = static_cast<std::uint8_t>(Question::kMarginals),
  kSweep = static_cast<std::uint8_t>(Question::kSweep),
  kDerivatives = static_cast<std::uint8_t>(Question::kDerivatives),
  /// The derivatives in θ alone. Those at the states that a row rules out are not needed.
  kExpectedCounts,
  kSample,
  kMostProbable,
  /// The same pass, but each maximum is taken where the plan would sum, which gives too much.
  kAssignmentBound,
};

constexpr Task task_of(Question question) { return static_cast<Task>(question); }

/// The engine keeps the work for this many tasks at once, so that a caller can take turns between
/// P(e), marginals and the sweep.
constexpr std::size_t kKeptTasks = 3;

struct TaskTraits {
  /// It is about a list of variables.
  bool asks = false;
  /// Those must be targets in the circuit's scope.
  bool asks_targets = false;
  /// It wants the derivatives in the entries of θ.
  bool differentiates_theta = false;
  /// In place of a top-down pass, it walks down the tables to choose states.
  bool decodes = false;
  /// Which of the kKeptTasks keeps its work.
  std::uint8_t kept_at = 0;
};

constexpr TaskTraits traits_of(Task task) {
  switch (task) {
    case Task::kProbability:
      return {};
    case Task::kMarginals:
      return {.asks = true, .asks_targets = true, .kept_at = 1};
    case Task::kSweep:
      return {.asks = true, .kept_at = 2};
    case Task::kDerivatives:
    case Task::kExpectedCounts:
      return {.asks = true, .differentiates_theta = true};
    case Task::kSample:
      return {.decodes = true};
    case Task::kAssignmentBound:
      return {.asks = true, .asks_targets = true};
    case Task::kMostProbable:
      return {.asks = true, .asks_targets = true, .decodes = true, .kept_at = 1};
  }
  return {};
}

}  // namespace fulldo::runtime
