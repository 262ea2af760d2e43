#pragma once

// Fitting a network's tables to cases. Cases that need no inference are counted as they arrive,
// and the others go through expectation-maximisation (EM).

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "fulldo/compiled_model.hpp"
#include "fulldo/learn.hpp"
#include "fulldo/network.hpp"
#include "fulldo/query.hpp"

namespace fulldo {

/// All that a fit takes from some cases. It adds up over the parts of a data set.
struct Counts {
  /// For each parameter, the weight of the cases that fall on it, as far as inference can tell. A
  /// case counts only for the tables that it bears on.
  std::vector<double> entries;
  /// For each row of each table, how many complete cases would say as much about it.
  std::vector<double> rows;
  /// For each variable, the weight of the cases that observe it.
  std::vector<double> observed;
  /// For each state, the weight of the cases that force it.
  std::vector<double> forced;
  double weight = 0;
  double log_likelihood = 0;

  [[nodiscard]] static Counts zero(const Network& network);
  /// Throws Error for the counts of a network of another shape.
  Counts& operator+=(const Counts& other);
  /// For the network that they were counted for.
  [[nodiscard]] Coverage coverage(const Network& network) const;
};

/// Takes in cases. It keeps only those that need inference, each different one once.
class CaseTally {
 public:
  /// It counts on at most that many threads, or with 0 on all. The counts do not depend on it.
  explicit CaseTally(CompiledModel model, unsigned threads = 0);
  CaseTally(CaseTally&&) noexcept;
  CaseTally& operator=(CaseTally&&) noexcept;
  ~CaseTally();

  /// Empty `weights` are all 1. Throws Error for a weight that is negative or not finite, for a
  /// cell that is neither a state nor kNone, and once the kept cases pass the model's memory limit.
  void add(const Batch& batch, std::span<const double> weights = {});

  [[nodiscard]] const CompiledModel& model() const;
  [[nodiscard]] double weight() const;
  /// The different cases that need inference. Without any, nothing is compiled.
  [[nodiscard]] std::size_t kept() const;
  [[nodiscard]] Coverage coverage() const;

  /// The E step, under `tables`, which is the model's network with any parameters. It has the same
  /// bits at any count of threads. Throws Error, with Errc::kImpossibleEvidence, if they rule out a
  /// case.
  [[nodiscard]] Counts counts(const Network& tables, const Resources& resources = {});

 private:
  struct Data;
  std::unique_ptr<Data> data_;
};

/// The M step. Without a `prior`, each row is shrunk towards what the rest of its table says, as
/// far as the counts support that; zeros stay, and none is made. With one, that is added to every
/// count. A table without counts keeps its parameters. Details record what stands behind the
/// result.
[[nodiscard]] Network fit_counts(const Network& network, const Counts& counts,
                                 std::optional<double> prior = std::nullopt,
                                 const Resources& resources = {});

/// What is not described here is as in LearnOptions.
struct FitOptions {
  /// As in fit_counts().
  std::optional<double> prior;
  std::size_t max_iterations = 500;
  /// The default is LearnOptions's, but with a hidden variable at most 0.001 for all cases
  /// together.
  std::optional<double> tolerance;
  Start start = Start::kGiven;
  std::uint64_t seed = 0;
  std::function<void(std::size_t iteration, double log_likelihood)> progress;
};

/// Fits the tally's model to its cases. Notes name the hidden variables and the tables that had to
/// be shaken, and say if EM did not converge. Throws Error as counts() does, and without cases.
[[nodiscard]] Learned fit(CaseTally& cases, const FitOptions& options = {},
                          const Resources& resources = {});

}  // namespace fulldo
