#pragma once

// Every number by which the compiler weighs one choice against another. They change how long it
// works and how fast its circuits are, and which networks it gives up on, but never an answer.
// Tests vary them, so that small networks take the routes of large ones.
//
// A *term* is one multiply-add. A plan's *cost* is in terms too, with a charge for memory. *Work*
// is counted and never timed, in units of about a nanosecond, so that a search repeats exactly.
//
// No record was kept of how each value was chosen, so a comment gives only its purpose. Judge a
// change by the compile and query times in bench/.

#include <array>
#include <cstddef>
#include <cstdint>

#include "circuits/support/memory.hpp"

namespace fulldo::compiler {

struct Thresholds {
  /// Dense layers, sparse layers or both. A cost here is that of one greedy plan.
  struct Route {
    /// Above this cost, sparse layers alone get a trial before the long search for a dense plan.
    double slow_dense_cost = 5e8;
    /// The trial may list one term for this much cost, so that it loses only a share of the time.
    double cost_of_a_listed_term = 1000;
    /// Above this cost, sparse layers that fit are taken with no search for a dense plan.
    double hopeless_dense_cost = 1e13;
  } route;

  /// Memory that compiling takes whatever the layers. A chain of 40,000 variables with 1.3 million
  /// parameters took about 250 MB beside its workspace.
  struct Overhead {
    double bytes_for_a_variable = 5000;
    /// The network, its factors, the file's image, and the circuit's own network and factors.
    double bytes_for_a_parameter = 40;
    double free_bytes = kUnchargedBytes;
  } overhead;

  /// The cost of a dense layer, beyond its terms.
  struct LayerCost {
    /// Terms that a kernel does in the time that an entry of the result takes to store and load.
    double entry = 3;
    /// Entries of a table that stay in the first cache, and the further terms for each other entry.
    double cached_entries = 4096;
    double uncached_entry = 6;
    /// Terms for each entry of the table at which a tree gets a new root.
    double root_entry = 16;
    /// Below this cost a query is too short to share between threads, so the root stays.
    double worth_halving = 1e6;
  } layer_cost;

  /// The work that a search for a plan may do, in proportion to the cost at stake.
  struct Budget {
    /// Work for each unit of cost at effort 0, which one query should win back.
    double one_query_per_cost = 0.3;
    /// Work for each unit of cost at effort 1.
    double per_cost = 300;
    /// A cheap plan gets more for each unit, up to `brief` work, which nobody waits for.
    double cheap_per_cost = 3000;
    double brief = 4e6;
    /// A costly plan gets `long_search` work, and beyond that only this much for each unit.
    double long_search = 8e8;
    double costly_per_cost = 8;
    /// The most work at effort 1: in all, and for each table, as few tables have few trees.
    double most = 5e9;
    double most_per_table = 5e6;
  } budget;

  struct Search {
    /// How many trees are kept and annealed side by side. Fixed, so that threads change no plan.
    std::size_t chains = 4;
    /// The share of the budget for greedy orders. Annealing gets the rest.
    double greedy_share = 0.15;
    /// A variable with more neighbours is not eliminated, as no table could hold them.
    std::size_t max_neighbours = 48;
    /// Work for each table of each chain, below which annealing only undoes the greedy trees.
    double least_annealing_per_table = 4000;
    /// A rotation that multiplies its layers' cost by r is taken with chance r^(-1 / temperature).
    double first_temperature = 0.3;
    double last_temperature = 0.06;
    /// Cooling takes at least this many stages. A stage's most work spaces the progress reports.
    double least_stages = 16;
    double most_stage_work = 1e8;
    /// A layer this many times cheaper than the mean is rotated in only one of so many sweeps.
    double slight_layer_ratio = 64;
    std::uint32_t sweeps_per_slight_layer = 8;
  } search;

  /// The work that each step of a search is charged.
  struct Work {
    double adjacency_test = 12;
    double queue_entry = 150;
    double table_of_a_greedy_tree = 600;
    double impossible_rotation = 8;
    double rotation = 40;
    double axis_of_a_rotation = 8;
    double layer_of_a_sweep = 4;
  } work;

  /// Further plans for the runtime to choose from. On munin1, the best of four plans halved the
  /// time of a query that observes a random fifth of the variables.
  struct Spares {
    int count = 3;
    /// Terms in a pass, below which the gain does not repay the searches.
    double least_terms = 2e7;
    /// A spare's effort, and its most workspace, as multiples of the first plan's.
    double effort = 0.2;
    double most_workspace = 2;
  } spares;

  /// Dropping and merging states, where dense layers look slow.
  struct Reducing {
    /// The cost at stake for each entry of the tables, below which reading them would not repay.
    double least_cost_per_entry = 200;
    /// The share of the cost that may be left. Otherwise the circuit keeps every state, and with
    /// them its derivatives and the freedom to change its parameters.
    double most_cost_left = 0.5;
    /// Bytes of workspace for each unit of a greedy plan's cost, to guess whether a plan will fit.
    double bytes_per_cost = 1;
  } reducing;

  /// Slices, for dense layers that do not fit.
  struct Slicing {
    /// Entries. A plan with a larger table is sliced even if it fits.
    double max_table = 0x1p31;
    /// Once a plan fits, it is sliced further down to a table of this many entries, while each
    /// variable multiplies the cost by less than this. On the pedigree BN_77, a pass over tables of
    /// 8e4 entries took a third of the time of one over 4e6, though it had 1.7 times the terms.
    double small_table = 1 << 17;
    double slight_overhead = 1.35;
    /// Each variable counts as this much overhead more, so that fewer are preferred.
    double charge_for_a_variable = 1.02;
    /// The annealing after each variable: work for each unit of cost, and the most work.
    double work_per_cost = 0.02;
    double most_work = 5e8;
    double most_work_per_table = 1e6;
    std::array<double, 3> temperatures = {0.15, 0.1, 0.06};
    /// Annealing seldom cuts the work by a greater ratio, so a plan that is further past the limit
    /// is refused without it: first a greedy plan, and then one that was annealed before slicing.
    double likely_first_gain = 1000;
    double likely_gain = 2;
    /// Between those, a trial with this share of the annealing. On 19 grids, pedigrees and other
    /// wide networks, the rest then cut the work by at most 4.1 times.
    double share_for_a_trial = 0.1;
    double likely_gain_after_a_trial = 10;
    /// A plan that needs no slices is held only to the memory, and seldom does more work in it.
    double most_cost_per_byte = 100;
  } slicing;

  /// Tapes that stand beside dense layers.
  struct BesideDense {
    /// Dense terms that take a batch as long as one term of a tape.
    double dense_terms_per_term = 2;
    /// Terms of a tape that take as long as the overhead of one dense layer.
    double terms_per_dense_layer = 200;
    /// Both passes as a multiple of the bottom-up pass: on dense layers, and in terms of a tape.
    double dense_passes = 3;
    double tape_passes = 2.5;
    /// The ratios by which pruning zeros, and then folding and merging, may shrink a list of terms.
    double likely_pruning = 4;
    double likely_folding = 4;
    /// Interventions revive every zero, so their search gives up at this many times fewer terms.
    double intervention_penalty = 8;
    /// Terms found for one tape, which bounds the time lost on a network with too few zeros.
    double max_terms_found = 5e6;
    /// Terms that queries must run, in all, for each term that is listed for a tape.
    double terms_for_a_listed_term = 500;
    /// Terms in all tapes, which bounds the file's size.
    double max_terms_in_all = 1.3e6;
    /// Terms of a tape for P(e), below which a parents-first plan is cheap to try as well.
    double short_tape = 50'000;
    /// That plan is given up when it has found this many times the terms of the first.
    double second_plan_ratio = 5;
    /// Of the memory limit, for listing one tape's terms. Two tapes are listed at once.
    double share_of_memory = 0.25;
  } beside_dense;

  /// Tapes with no dense layers beside them.
  struct Standalone {
    /// Terms found for one question at effort 1, which bounds the time before a refusal.
    double max_terms = 3e7;
    /// Plans are tried under a budget of terms that grows by this ratio, so bad ones fail early.
    double first_budget = 1e5;
    double budget_growth = 5;
    /// A plan is given up when one table takes more than one in so many of the budget's terms.
    double least_layers = 32;
    /// Optional tapes for interventions may find this many times the terms of the other tapes.
    double optional_ratio = 2;
    /// What a kept term takes on its way through two scalar circuits and into the file.
    double bytes_per_term = 250;
    /// Of the memory limit, for listing terms.
    double share_of_memory = 0.5;
  } standalone;

  /// Decision diagrams, for networks that are mostly logic. A *step* makes one node at most, and
  /// took 50 to 250 ns on the Aralia fault trees, on which the values for orders were chosen.
  struct Logic {
    /// The share of the variables with parents that must leave nothing to chance.
    double least_share = 0.8;
    /// Each gate that takes findings or interventions adds variables that the rest must wait for.
    /// With more than this many, diagrams are only a last resort, and get `last_steps`.
    std::size_t most_open_gates = 48;
    double last_steps = 1e7;
    /// Steps for one query, before dense layers are even considered.
    double first_steps = 1e6;
    /// After that, one step for so much cost of a dense plan: for one query, and for many.
    double cost_of_a_step = 200;
    double cost_of_a_reused_step = 20;
    /// The most steps at effort 1: to build the diagrams, and then to answer for gates.
    double max_steps = 1.5e8;
    double max_steps_for_gates = 5e9;
    /// Entries of tables and nodes of formulas, past which a network is not even translated.
    double max_size = 4e6;
    /// The variables that one diagram may test, which bounds the depth of recursion.
    std::size_t max_levels = 8000;
    int rewriting_rounds = 8;
    /// The leading order's first budget of steps, which doubles, and the share that others get.
    double first_budget = 1.5e5;
    double share_of_a_rival = 0.25;
    /// Edges that the search for one order may visit.
    double ordering_work = 5e6;
    /// Nodes that answers for gates may leave behind, or as many as the diagram has if that is
    /// more.
    std::size_t spare_nodes = 200'000;
    /// What a node takes with its buckets, its cache and its numbers.
    double bytes_per_node = 120;
  } logic;

  /// Regrouping a scalar circuit's terms. With fusing, it made one query on a tape 1.2 to 3.6
  /// times faster on the benchmark's small networks.
  struct Simplifying {
    /// Terms of a circuit, above which regrouping and fusing would slow compiling noticeably.
    std::size_t max_terms = 400'000;
    /// Uses that a product or a common factor needs, to repay a sum of its own.
    std::size_t uses_worth_a_sum = 3;
    /// Terms that take as long as storing a sum's result.
    double terms_per_store = 0.7;
    /// Terms of a linear sum that readers may copy, and of one that must be computed anyway.
    std::size_t max_expansion = 64;
    std::size_t max_redundant_expansion = 4;
    /// Terms in each part of a long sum, at least 2. Separate sums overlap in the processor.
    std::size_t part_of_a_long_sum = 16;
  } simplifying;

  struct Fusing {
    /// Sums that are reordered together. More give longer layers, but keep more values alive.
    std::size_t window = 2048;
    /// Factors in one product instruction.
    std::size_t max_factors = 8;
    /// The ratio by which weights of 0 may pad a bundle. A batch pays for them in full.
    double most_padding = 1.25;
    /// How many later sums are tried as partners in a bundle, which bounds the search.
    std::ptrdiff_t bundle_candidates = 16;
  } fusing;

  struct Exporting {
    /// Terms found and kept, as multiples of the limit on C. Zeros, folding and look-up tables
    /// seldom shrink a circuit by more.
    double found_ratio = 20;
    double kept_ratio = 4;
    /// Above this cost of a greedy plan, only parents-first plans are tried for C.
    double max_dense_cost = 1e9;
    /// A search cannot see what look-up tables will save, so it is repeated up to this many
    /// times, until the plans have so many terms together.
    std::size_t max_plans = 8;
    std::size_t terms_in_all_plans = 100'000;
    /// Of the memory limit, for listing terms.
    double share_of_memory = 0.5;
    /// Rows of a look-up table, and of one that only saves a leaf's comparison.
    std::size_t max_rows = 4096;
    std::size_t max_leaf_rows = 16;
    /// Terms computed to fill the look-up tables, which bounds the export's time and memory.
    std::size_t max_filling_terms = 20'000'000;
    /// Terms in one C function. A C compiler's time grows faster than a function's length.
    std::size_t terms_in_a_part = 1000;
    /// A full search seldom cuts a greedy plan's cost by a greater ratio, so a scalar circuit that
    /// is further past its limit is refused at once.
    double likely_search_gain = 30;
  } exporting;

  /// Solving an influence diagram.
  struct Solving {
    /// Terms that a search under limited memory may take at effort 1.
    double max_terms = 4e9;
    /// Terms that take as long as the overhead of one step of an elimination.
    double terms_per_step = 30;
    /// The same for writing a step, as measured on a chain of 1,000 decisions.
    double terms_to_write_a_step = 500;
    /// With more decisions, one pair of passes may list the situations of all. It takes five to ten
    /// times the terms of the pass that lists those of one, on chains of decisions.
    std::size_t most_listed_one_by_one = 8;
    /// That pair may take this share of the terms of a pass for each.
    double share_for_listing_together = 1;
    /// Another order of elimination is tried for each so many terms, up to a number in all.
    double terms_worth_an_order = 3e6;
    std::size_t max_orders = 24;
    /// A bound may take this many terms, or this multiple of those of evaluating one strategy. A
    /// costlier one gives way to a looser one.
    double bound_terms = 2e7;
    double bound_ratio = 10;
    /// A first search has bounds of this many terms. On pig breeding over 10 and 13 months, any
    /// limit from 1e3 to 1e5 was 9 to 20 times as quick as the one above.
    double quick_bound_terms = 2e4;
    /// That search may take as long as this many tight bounds.
    double quick_search_bounds = 5;
  } solving;
};

}  // namespace fulldo::compiler
