#pragma once

// Every number by which the runtime weighs one way of working against another. They change its
// speed, and through the order of sums the last bits of an answer, but nothing else. Tests vary
// them, so that small networks take the routes of large ones.
//
// A *cycle* is an estimate of one processor cycle, and a *term* is one multiply-add. The passes
// were tuned on the ten networks of docs/performance.md. Where a comment gives only a value's
// purpose, no record was kept of how it was chosen. Judge a change by bench/.

#include <cstddef>

namespace fulldo::runtime {

struct Thresholds {
  /// A tape or the dense layers, and for each row or for a block of them.
  struct Route {
    /// Cycles. A shorter tape is run without asking what the dense layers would cost.
    double short_tape = 3000;
    /// Where tapes get prepared, one of up to so many cycles is priced at this share for a lasting
    /// pattern. Its code took half the time on pathfinder, and a hundredth on insurance.
    double quickly_prepared = 1e5;
    double share_once_prepared = 0.5;
    /// Findings. With more, P(e) may underflow, and only the dense layers can rescale.
    std::size_t many_findings = 400;
    /// The share of a pattern's one-off work that is charged to a query, since the pattern may
    /// serve one query or millions.
    double share_of_pattern_work = 0.4;
    /// Cycles that a pass is guessed to take for each of the plan's terms, before it is projected,
    /// if the pattern needs every variable and observes none.
    double guessed_term = 0.1;
    /// How many times longer a tape takes on extended numbers.
    double extended_slowdown = 5;
    /// How many times longer a tape takes for a vector of rows than for one.
    double lanes_slowdown = 1.5;
    /// Rows. A wider run of a tape is no cheaper for each.
    std::size_t most_useful_lanes = 8;
    /// Rows. Fewer do not repay a program for lanes.
    std::size_t least_rows_for_lanes = 4;
    /// Rows in a block that has neither a tape nor lanes, if it may be covered. A power of 2.
    std::size_t covered_rows = 8;
    /// Terms for each variable. Past this, projecting is too small a part of a query to be worth
    /// blocks, which make coarser tasks for threads.
    double most_terms_to_cover = 12'000;
    /// The share of the variables that a cover may give a likelihood. Rows that pin most of the
    /// network have little left to compute, and covering would undo that.
    double most_covered_share = 2. / 3;
  } route;

  /// Cycles that a tape takes for one row, for each of these.
  struct TapeCost {
    double load = 0.6;
    double layer = 4;
    double input = 3;
  } tape_cost;

  struct Projecting {
    /// Cycles to write one pass, for each variable that it needs.
    double variable = 1600;
    /// The share of that for a variable that is observed in one state.
    double share_if_observed = 0.2;
    /// Terms for each variable. Below this, trying another plan takes longer than it could save.
    double worth_another_plan = 2000;
    /// The same for a plan of the pattern's own, and for trying a further rule for it. With a fifth
    /// of the variables observed, such plans had a third of the cost on the munin networks.
    double worth_replanning = 300;
    double worth_another_rule = 5000;
    /// A pattern that needs less than this share of the variables begins with a plan of its own.
    double small_share = 0.3;
    /// For a pattern that seldom lasts, layers count as small up to this many times the thresholds.
    /// On pigs and the munins, that made new patterns 10% quicker and lasting ones 5% slower.
    double haste = 16;
    /// Terms that take as long as storing an entry of a table, and reading it again.
    double entry = 3;
    /// A later plan is taken if it has at most this share of the cost, which is only a guide.
    double clearly_cheaper = 0.8;
  } projecting;

  /// Where to rescale a table, which shrinks by about the probability of the findings beneath it.
  /// A table that underflows all the same is noticed.
  struct Rescaling {
    /// Halvings of a table's entries that a finding is guessed to cause.
    float bits_lost_to_a_finding = 14;
    /// Halvings after which a table is rescaled. That takes a pass over it, so a large one waits.
    float bits_for_a_small_table = 350;
    float bits_for_a_large_table = 1000;
    /// Entries.
    double large_table = 1024;
  } rescaling;

  /// The choice of each layer's vector axes.
  struct Vectors {
    /// Cycles for a vector of terms in which one operand is a scalar, or both are vectors.
    double scaled_vector = 0.8;
    double paired_vector = 1.5;
    /// Cycles to store a vector of results, or to sum a vector's lanes and store that.
    double stored_vector = 2.5;
    double dot = 4;
    /// Cycles to copy an operand into another layout: for each entry, and to begin.
    double copied_entry = 0.8;
    double copy = 50;
    /// The share of the work on constants that is charged, since that is done once for a pattern.
    double share_of_constant_work = 0.15;
    /// Terms. A layer of no more has no vector axes.
    double too_small_to_choose = 12;
    /// Terms. A smaller layer takes its operands as they are.
    double too_small_to_copy = 48;
    /// Entries. Further vector axes would save next to nothing.
    std::size_t wide_enough = 48;
    /// Entries. A copy may always be this large, and otherwise no larger than the layer's tables.
    double small_copy = 4096;
  } vectors;

  /// The loop nests.
  struct Steps {
    /// Entries. Vector axes past this width become loops, which threads can share and which stay in
    /// cache.
    std::size_t max_width = 256;
    /// Entries. A sum that reads more is done in parts, each of which stays in cache.
    std::size_t long_sum = 8192;
    /// Entries of the table that holds those parts.
    std::size_t max_partial_sums = 32768;
    /// Terms of a layer, from which an operand may be summed before the sweep multiplies it, and
    /// the terms that take as long as one entry of that sum or of that product.
    double least_to_reduce = 1000;
    double reduced_entry = 2;
    /// Entries. A smaller copy is not worth a transpose's two tables of offsets.
    double least_to_transpose = 32;
    /// Terms. A step of no more takes them one at a time. With 48, win95pts was 15% slower.
    double few_terms = 12;
    /// Cycles for such a term, and for one of the root's scalars.
    double single_term = 2;
    double scalar = 8;
    /// Cycles to begin any step, to gather one entry, and to transpose one vector.
    double step = 40;
    double gathered_entry = 1.3;
    double transposed_vector = 3;
    /// Entries in all of a program's tables of offsets. Later copies go one entry at a time.
    std::size_t max_offsets = std::size_t{1} << 22U;
  } steps;

  struct Layout {
    /// The share of the workspace that constants may fill with copies of θ, each of which saves a
    /// copy in every query.
    double share_for_copies_of_theta = 0.4;
    /// The share of it that a program may fill. Past this it is laid out again, with no copies.
    double usable_share = 1;
    /// Steps. A longer program's tables have left the caches, so it prefetches this far ahead.
    std::size_t steps_in_cache = 20'000;
    std::size_t steps_ahead = 48;
  } layout;

  /// Dense layers with a row in each lane.
  struct Lanes {
    /// Entries of a circuit's workspace. Past this, the lanes' tables outgrow the caches. On a
    /// Zen 3, pigs is the largest of the ten within it, and gains a fifth.
    double most_entries = 6e5;
    /// Entries that stay in the second cache, and the cycles for each other entry of the lanes.
    double cached_entries = 6e4;
    double uncached_entry = 2.5;
  } lanes;

  /// Turning a tape into look-up tables and machine code.
  struct Preparing {
    /// Terms of a tape. Its code takes about 16 bytes for each.
    double most_terms = 1e6;
    /// Of the look-up tables: their bytes in all, and the rows of one. With 4 MB in place of 0.5,
    /// the sweep was 6% quicker on alarm and 11% on win95pts. child's whole sweep fits in 1 MB.
    std::size_t table_bytes = std::size_t{1} << 20U;
    std::size_t table_rows = std::size_t{1} << 16U;
    /// Terms computed to fill them: for each term of the tape, and in all.
    double filling_for_a_term = 1000;
    double most_filling = 1e7;
    /// Cycles to prepare: to begin, for each term of the tape, and for each term of the filling.
    double start = 2e5;
    double term = 800;
    double filled_term = 2;
    /// Cycles for an instruction of the code, as on alarm and win95pts on a Zen 3.
    double instruction = 0.5;
    /// The share of a tape's cycles that a row takes in the lanes of its interpreter.
    double share_in_lanes = 0.2;
  } preparing;

  /// What repays the cost of handing work to another thread.
  struct Sharing {
    /// Cycles in a query's passes.
    double query = 2e5;
    /// Terms in each of two subtrees. At least 1.
    double subtree = 1e5;
    /// Cycles in a task, which is a part of one step.
    double task = 5e4;
    /// States drawn.
    std::size_t samples = 1 << 15;
  } sharing;

  /// Cycles between calls of EvaluatorOptions::check_stop: 3 ms at 3 GHz. That leaves room for a
  /// first pass over a large workspace, which took 25 times its estimate on munin1.
  double between_stop_checks = 1e7;
  /// Cycles that a slice takes beside its passes, for each variable and answer. It spaces the
  /// checks.
  double slice_cycles_for_a_slot = 20;
};

inline constexpr Thresholds kTunedThresholds;

}  // namespace fulldo::runtime
