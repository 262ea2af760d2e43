#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "bench/timing/stopwatch.hpp"
#include "bench/timing/workload.hpp"
#include "fulldo/circuit.hpp"

namespace fulldo::bench {

/// How the queries reach the evaluator.
enum class Calls : std::uint8_t {
  kSingle,
  kPrepared,
  kBatch,
  /// A batch whose rows each force another variable.
  kBatchOfActions,
  /// Each follows an untimed query on another pattern, so that it finds no projection to reuse.
  kAfterOtherPattern,
  /// With a likelihood on every variable, so that no term is removed or constant.
  kSoftFindings,
  /// Pearl's way: one set of findings, under each atomic intervention in turn.
  kEachAction,
};

struct Shape {
  std::string_view name;
  Question question;
  Pattern pattern;
  Calls calls;
  bool by_default = true;
};

inline constexpr std::array kShapes{
    Shape{"sweep", Question::kSweep, Pattern::kLeaves, Calls::kSingle},
    Shape{"marginals", Question::kMarginals, Pattern::kLeaves, Calls::kSingle},
    Shape{"prob", Question::kProbability, Pattern::kLeaves, Calls::kSingle},
    Shape{"sweep-batch", Question::kSweep, Pattern::kLeaves, Calls::kBatch},
    Shape{"marginals-batch", Question::kMarginals, Pattern::kLeaves, Calls::kBatch},
    Shape{"prob-batch", Question::kProbability, Pattern::kLeaves, Calls::kBatch},
    Shape{"fifth", Question::kMarginals, Pattern::kFifth, Calls::kSingle},
    Shape{"leaf", Question::kProbability, Pattern::kLeaf, Calls::kSingle},
    Shape{"sweep-new", Question::kSweep, Pattern::kLeaves, Calls::kAfterOtherPattern},
    Shape{"sweep-gaps", Question::kSweep, Pattern::kGaps, Calls::kBatch},
    Shape{"prob-prepared", Question::kProbability, Pattern::kLeaves, Calls::kPrepared, false},
    Shape{"marginals-prepared", Question::kMarginals, Pattern::kLeaves, Calls::kPrepared, false},
    Shape{"sweep-prepared", Question::kSweep, Pattern::kLeaves, Calls::kPrepared, false},
    Shape{"marginals-table", Question::kMarginals, Pattern::kTable, Calls::kBatch, false},
    // Expected counts are the derivatives that a batch has.
    Shape{"counts-table", Question::kDerivatives, Pattern::kTable, Calls::kBatch, false},
    Shape{"prob-actions", Question::kProbability, Pattern::kLeaves, Calls::kBatchOfActions, false},
    Shape{"prob-soft", Question::kProbability, Pattern::kLeaves, Calls::kSoftFindings, false},
    Shape{"pearl", Question::kProbability, Pattern::kLeaves, Calls::kEachAction, false},
};

struct TimingOptions {
  Budget budget;
  /// How many different queries to go round.
  std::size_t queries = 1024;
  std::size_t batch_rows = 256;
  unsigned threads = 1;
  /// Whether evaluators prepare repeated queries, as those of Python and the command do.
  bool prepares = true;
};

struct Timing {
  /// A query, or a row of a batch: the mean of `step_microseconds`.
  double microseconds = 0;
  /// The same for a new evaluator's first call.
  double first_microseconds = 0;
  std::vector<double> step_microseconds;
  /// ln P(e) of the last query.
  double log_probability = 0;
};

/// Times whole calls, from filling the Query to the answers in the caller's buffer.
[[nodiscard]] Timing time_shape(const Circuit& circuit, const Shape& shape,
                                const TimingOptions& options);

}  // namespace fulldo::bench
