#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>

#include "fulldo/circuit.hpp"
#include "fulldo/network.hpp"
#include "fulldo/query.hpp"
#include "fulldo/wide.hpp"

namespace fulldo {

namespace runtime {
struct Thresholds;
class Workers;
}  // namespace runtime

struct EvaluatorOptions {
  /// 1 stays on the caller's thread and starts none. 0 uses all of the caller's TBB arena.
  /// Answers have the same bits at any count.
  unsigned threads = 1;
  /// Called on the caller's thread after every 10 ms or so of work, in the passes and in the
  /// analyses built on them. It may throw to stop the call, whose outputs then have no meaning, and
  /// the evaluator stays usable. It must not use the evaluator.
  std::function<void()> check_stop;
  /// For the library's own tests. Null means the tuned ones.
  const runtime::Thresholds* thresholds = nullptr;
  /// Bounds the memory of all the threads together, but one workspace is always made. Prepared
  /// code, further threads and the lanes for batches are given up to fit, in that order. 0 is half
  /// of the memory that the process can have.
  std::uint64_t max_memory_bytes = 0;
  /// Called on the caller's thread as the slices of one row are summed, if it has several.
  std::function<void(double fraction_done)> slice_progress;
};

/// What ∂P(e)/∂θ is for a variable that cannot reach the evidence.
enum class Derivative : std::uint8_t {
  kCausal,      ///< Zero, because its rows sum out (Theorem 4.1).
  kPolynomial,  ///< The network polynomial's own derivative, P(u, e).
};

enum class Scale : std::uint8_t { kLinear, kLog };

/// The number or its natural logarithm. Throws Error, with Errc::kOutOfRange, in place of giving a
/// false zero or infinity on the linear scale.
[[nodiscard]] double on_scale(Wide number, Scale scale);

/// How many rows each route has answered.
struct RouteCounts {
  /// Dense layers, cut down to the row's own pattern.
  std::uint64_t dense = 0;
  /// Dense layers, cut down once for a block of rows whose patterns differ.
  std::uint64_t covered = 0;
  /// Dense layers, with a row in each vector lane.
  std::uint64_t dense_in_lanes = 0;
  /// Sparse layers, for one row by itself.
  std::uint64_t tape = 0;
  /// Sparse layers, with a row in each vector lane.
  std::uint64_t tape_in_lanes = 0;
  /// Of all those, the rows that left the range of a double and were run again on wider numbers.
  std::uint64_t extended = 0;
  /// Of the rows on sparse layers, those that ran as machine code.
  std::uint64_t prepared = 0;
};

/// One of `count` nearly equal parts of a query's slices.
struct SlicePart {
  std::uint32_t number = 0;
  std::uint32_t count = 1;
};

/// The variables to answer for, in the order of the answer, each at most once. Empty means all.
using Asked = std::span<const VariableId>;

/// How many states, or parameters, the asked variables have together.
[[nodiscard]] std::size_t state_count(const Network& network, Asked asked);
[[nodiscard]] std::size_t parameter_count(const Network& network, Asked asked);

/// A batch is routed in blocks of this many rows, a power of 2. Cut it only between blocks, and its
/// parts have the same bits as the whole. Without a question, the size that suits them all.
[[nodiscard]] std::size_t rows_in_block(const Circuit& circuit, Question question);
[[nodiscard]] std::size_t rows_in_block(const Circuit& circuit);

/// The most that one thread of an Evaluator takes, without prepared code: the circuit's
/// workspace_bytes(), its programs, and the lanes in which a small circuit runs a batch.
[[nodiscard]] std::size_t thread_bytes(const Circuit& circuit);

/// Runs passes over a circuit. Use one Evaluator for each calling thread.
///
/// Answers are laid out by variable and then state, and a batch's by row first. Every question
/// also gives P(e). Members throw Error for a buffer of the wrong size, a state that does not exist
/// or a query outside the circuit's scope. Impossible evidence is a result and not an error.
/// No query allocates, except to set up each further thread on its first use, and in a circuit that
/// has slices or has dropped states.
class Evaluator {
 public:
  /// Shares ownership of `circuit`, and reserves up to its thread_bytes().
  explicit Evaluator(Circuit circuit, EvaluatorOptions options = {});
  Evaluator(Evaluator&&) noexcept;
  Evaluator& operator=(Evaluator&&) noexcept;
  ~Evaluator();

  [[nodiscard]] const Circuit& circuit() const;

  /// From now on, prepares the queries that keep coming back, as PreparedQuery does. Their answers
  /// still repeat to the bit, but the query at which that happens allocates, and can take 0.3 s.
  Evaluator& prepare_repeated_queries();

  [[nodiscard]] Wide probability(const Query& query);

  /// Writes P(x | e), or NaN where the evidence is impossible. On the linear scale, which is the
  /// default, a marginal that is too small for a double is rounded to 0.
  Wide marginals(const Query& query, std::span<double> out, Asked asked = {});
  Wide marginals(const Query& query, std::span<double> out, Scale scale, Asked asked = {});
  /// Writes P(x | e) however small it is, or 0 where the evidence is impossible.
  Wide marginals(const Query& query, std::span<Wide> out, Asked asked = {});

  /// Writes P(x, e). For a variable under a full intervention that is P(e | do(x)).
  Wide joints(const Query& query, std::span<Wide> out, Asked asked = {});

  /// Writes P(e | do(x)), which replaces any intervention that the query has on that variable.
  Wide sweep(const Query& query, std::span<Wide> out, Asked asked = {});

  /// What some of the slices add to probability(), to joints() if the question is kMarginals, or to
  /// sweep(). So several machines that have the same circuit can share a query, and the sum of all
  /// the parts is its answer. Without slices, part 0 has it all.
  Wide sum_of_slices(Question question, const Query& query, SlicePart part,
                     std::span<Wide> out = {}, Asked asked = {});

  /// Writes ∂P(e)/∂θ in the order of Variable::parameters, and ∂P(e)/∂λ. An intervened variable's
  /// parameters no longer matter, so their derivatives are 0. Needs dense layers, and the scope
  /// that needed_scope() gives.
  Wide derivatives(const Query& query, std::span<Wide> theta, std::span<Wide> lambda,
                   Derivative kind = Derivative::kCausal, Asked asked = {});

  /// Writes the most probable joint state of the asked variables, with all others summed out, and
  /// returns its probability together with the findings. Where the evidence is impossible it
  /// returns 0 and writes kNone. Needs dense layers, and the asked variables to be targets. Unless
  /// they are all variables of a network without noisy gates, the scope must have exactly them as
  /// maximised.
  Wide most_probable(const Query& query, std::span<State> out, Asked asked = {});

  /// An upper bound on what most_probable() would return, which is at most P(e). It takes one
  /// bottom-up pass over any dense layers in which the asked variables are targets.
  [[nodiscard]] Wide most_probable_bound(const Query& query, Asked asked);

  /// Fills `out`, [rows, variables], with exact independent samples, and returns P(e). Where that
  /// is 0 it writes kNone. Row r depends only on `seed` and on `first_row + r`. Needs dense layers.
  Wide sample(const Query& query, std::span<State> out, std::uint64_t seed,
              std::uint64_t first_row = 0);

  /// Adds each row's P(v, u | e), times its weight, to `counts`, which has an entry for every
  /// parameter of the network. A gate's entries count the draws from each of its rows. A row adds
  /// nothing for a variable that it intervenes on, and nothing at all if it is impossible. Empty
  /// `weights` are all 1. Needs a circuit with general scope and dense layers.
  void add_expected_counts(const Batch& batch, std::span<const double> weights,
                           std::span<Wide> evidence, std::span<double> counts);
  /// Writes each row's own counts to `out`, [rows, parameters].
  void expected_counts(const Batch& batch, std::span<Wide> evidence, std::span<double> out);

  /// Whether each variable of the network has a finding or is an ancestor of one that has, once
  /// the arcs into intervened variables are cut: 1 or 0. Valid until the next call of any member.
  [[nodiscard]] std::span<const std::uint8_t> reaches_evidence(const Query& query);

  /// The same questions for many rows. `evidence` receives each row's P(e).
  void probability(const Batch& batch, std::span<Wide> evidence);
  void marginals(const Batch& batch, std::span<Wide> evidence, std::span<double> out,
                 Asked asked = {});
  void marginals(const Batch& batch, std::span<Wide> evidence, std::span<double> out, Scale scale,
                 Asked asked = {});
  void marginals(const Batch& batch, std::span<Wide> evidence, std::span<Wide> out,
                 Asked asked = {});
  void joints(const Batch& batch, std::span<Wide> evidence, std::span<Wide> out, Asked asked = {});
  void sweep(const Batch& batch, std::span<Wide> evidence, std::span<Wide> out, Asked asked = {});
  /// These two throw Error as on_scale() does.
  void joints(const Batch& batch, std::span<Wide> evidence, std::span<double> out, Scale scale,
              Asked asked = {});
  void sweep(const Batch& batch, std::span<Wide> evidence, std::span<double> out, Scale scale,
             Asked asked = {});

  /// Lets a long loop between passes be stopped too: counts about that many processor cycles
  /// towards the next call of EvaluatorOptions::check_stop.
  void count_work(double cycles);

  /// Since the evaluator was made.
  [[nodiscard]] RouteCounts routes() const;

  /// For the library's own use.
  [[nodiscard]] runtime::Workers& workers() { return *workers_; }

 private:
  std::unique_ptr<runtime::Workers> workers_;
};

}  // namespace fulldo
