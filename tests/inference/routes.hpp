#pragma once

// For tests that must know that their subject ran, or that steer small networks to it.

#include <initializer_list>
#include <type_traits>

#include "fulldo/evaluator.hpp"
#include "runtime/src/route/workers.hpp"
#include "tests/inference/generators.hpp"

namespace fulldo::testing {

using runtime::Technique;
using runtime::Thresholds;

inline bool has_used(Evaluator& evaluator, Technique technique) {
  return (evaluator.workers().techniques() & runtime::bit_of(technique)) != 0;
}

/// Under these, any tape that is exact for a row answers it.
inline Thresholds preferring_tapes() {
  Thresholds thresholds;
  thresholds.tape_cost = {0, 0, 0};
  return thresholds;
}

/// Thresholds under which small networks take the routes of large ones.
inline Thresholds random_thresholds(Random& random) {
  Thresholds t;
  const auto vary = [&]<class T>(T& value, std::initializer_list<std::type_identity_t<T>> others) {
    if (random.chance(0.6)) value = others.begin()[random.below(others.size())];
  };
  vary(t.route.short_tape, {0, 1e9});
  vary(t.route.many_findings, {0, 2});
  vary(t.route.share_of_pattern_work, {0, 10});
  vary(t.route.guessed_term, {0});
  vary(t.route.extended_slowdown, {1, 1e6});
  vary(t.route.lanes_slowdown, {1e6});
  vary(t.route.covered_rows, {2, 32});
  vary(t.route.most_covered_share, {1});
  vary(t.projecting.variable, {0, 1e6});
  vary(t.projecting.worth_another_plan, {0});
  vary(t.projecting.worth_replanning, {0});
  vary(t.projecting.worth_another_rule, {0});
  vary(t.projecting.small_share, {0, 2});
  vary(t.projecting.haste, {1});
  vary(t.projecting.clearly_cheaper, {2});
  vary(t.vectors.too_small_to_choose, {0, 100});
  vary(t.steps.few_terms, {0, 1e9});
  vary(t.lanes.most_entries, {0});
  vary(t.preparing.table_bytes, {0, 200});
  vary(t.preparing.table_rows, {1, 6});
  if (random.chance(0.7)) t.preparing.start = t.preparing.term = t.preparing.filled_term = 0;
  vary(t.preparing.instruction, {0});
  vary(t.rescaling.bits_for_a_small_table, {0, 20});
  vary(t.rescaling.large_table, {4});
  vary(t.vectors.copied_entry, {0, 10});
  vary(t.vectors.copy, {0});
  vary(t.vectors.dot, {0, 50});
  vary(t.vectors.too_small_to_copy, {0});
  vary(t.vectors.wide_enough, {4, 1000});
  vary(t.steps.max_width, {4, 16});
  vary(t.steps.long_sum, {2, 16});
  vary(t.steps.max_partial_sums, {16});
  vary(t.steps.least_to_transpose, {0});
  vary(t.steps.transposed_vector, {0});
  vary(t.steps.least_to_reduce, {0});
  vary(t.steps.reduced_entry, {0});
  vary(t.steps.max_offsets, {0});
  vary(t.layout.share_for_copies_of_theta, {0});
  if (random.chance(0.2)) t.layout.usable_share = 0;
  vary(t.layout.steps_in_cache, {0});
  vary(t.layout.steps_ahead, {1});
  vary(t.sharing.query, {0});
  vary(t.sharing.subtree, {1, 10});
  vary(t.sharing.task, {1, 30});
  vary(t.sharing.samples, {1});
  vary(t.between_stop_checks, {1, 100});
  return t;
}

}  // namespace fulldo::testing
