#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "fulldo/compile.hpp"
#include "fulldo/error.hpp"
#include "fulldo/evaluator.hpp"
#include "fulldo/model.hpp"
#include "fulldo/policy.hpp"

namespace fulldo {

/// What a question needs of a circuit.
struct Need {
  Scope scope;
  /// Derivatives, samples and explanations cannot be read from tapes.
  bool dense_layers = false;
  /// About how many queries will follow, which says how much compiling they repay.
  double queries = 1;
  /// It only explains another question's result, so it suggests nothing about what will follow,
  /// and is not worth slices.
  bool is_aside = false;

  [[nodiscard]] bool is_met_by(const Circuit& circuit) const;
  bool operator==(const Need&) const = default;
};

/// What one call may use, and how it talks to its caller.
struct Resources {
  /// As in EvaluatorOptions, but the default is all of them.
  unsigned threads = 0;
  /// Called often, on the caller's thread. It may throw to stop the work. The fraction is NaN where
  /// it is not known.
  std::function<void(std::string_view stage, double fraction_done)> progress;
  /// Receives remarks that do not stop the work, with their settings marked as in an Error.
  std::function<void(const std::string&)> note;
};

/// A model with the circuits compiled for it. It uses the model's own circuit wherever that can
/// answer. Otherwise the first need gets a circuit for itself alone, which is the quickest to
/// compile. A second suggests that more will follow, so it gets one for all queries, if that fits.
/// Safe to share between threads. Copies share their circuits.
class CompiledModel {
  struct Evaluators;
  struct Lent;

 public:
  /// An evaluator on loan, for one thread.
  class Lease {
   public:
    Lease(std::shared_ptr<Evaluators> lender, const Resources& resources);
    Lease(Lease&&) noexcept;
    ~Lease();

    Evaluator& operator*() const;
    Evaluator* operator->() const { return &**this; }

   private:
    std::shared_ptr<Evaluators> lender_;
    std::unique_ptr<Lent> lent_;
  };

  /// The limits are those of CompileOptions.
  explicit CompiledModel(Model model, std::uint64_t max_memory_bytes = default_max_memory_bytes(),
                         double max_work = kDefaultMaxWork);

  [[nodiscard]] const Model& model() const;
  [[nodiscard]] const Network& network() const { return model().network; }
  [[nodiscard]] std::uint64_t max_memory_bytes() const;
  [[nodiscard]] double max_work() const;
  /// Another model under the same limits.
  [[nodiscard]] CompiledModel with(Model other) const;

  /// A network that is made from this one, and any of its variables that the maker will need again.
  using Derivation = std::pair<Network, std::vector<VariableId>>;
  /// The model of what `make` gives. While they are small, it and its circuits are kept for the
  /// next call with the same `recipe`, so those numbers must say all that `make` depends on.
  [[nodiscard]] std::pair<CompiledModel, std::vector<VariableId>> derived(
      std::vector<double> recipe, const std::function<Derivation()>& make) const;

  /// The model of with_policies(). Policies are interventions, and it remembers their variables.
  [[nodiscard]] CompiledModel with_policies(std::span<const Policy> policies) const;
  /// This model, with those variables known to follow policies already.
  [[nodiscard]] CompiledModel following_policies(Asked variables) const;
  /// In file order.
  [[nodiscard]] Asked under_policy() const;
  /// The network that with_policies() was first called on, whose arcs are those that cases
  /// followed.
  [[nodiscard]] const Network& network_before_policies() const {
    return before_policies_ ? *before_policies_ : network();
  }

  /// The model of with_full_tables(), which is kept for the next such call. Throws Error if the
  /// tables would not fit in the memory.
  [[nodiscard]] CompiledModel with_full_tables(Asked variables = {}) const;

  /// For an influence diagram, the plain network in which each decision follows its best policy,
  /// found once and without findings. A note says so. Any other model is returned as it is.
  [[nodiscard]] CompiledModel with_decisions_made(const Resources& resources = {}) const;
  /// The network's own diagram, or the solved one that with_decisions_made() took away.
  [[nodiscard]] const Diagram& diagram() const;
  /// The diagram under that recall. Throws Error for a plain network.
  [[nodiscard]] CompiledModel with_recall(Recall recall) const;

  /// Notes that a table of so many rows is coming, and returns its Need::queries. A loop over
  /// short tables compiles again only once, when their rows together repay a full search.
  [[nodiscard]] double expect_rows(std::size_t rows) const;

  /// Both throw Error, as compile() does, if the need is past the limits.
  [[nodiscard]] Circuit circuit_for(const Need& need, const Resources& resources = {}) const;
  [[nodiscard]] Lease evaluator_for(const Need& need, const Resources& resources = {}) const;

  /// Returns `work(evaluator)`. Stating a need costs as much as a small query, so `need()` is
  /// called only if the model's own circuit refuses, and the work then starts again.
  template <class GetNeed, class Work>
  auto run(const Resources& resources, const GetNeed& need, const Work& work) const {
    try {
      if (const std::optional<Lease> own = own_evaluator(resources)) return work(**own);
    } catch (const Error& error) {
      if (error.code() != Errc::kOutOfScope) throw;
    }
    return work(*Lease(recompiled(need(), resources), resources));
  }

 private:
  [[nodiscard]] std::optional<Lease> own_evaluator(const Resources& resources) const;
  [[nodiscard]] std::shared_ptr<Evaluators> evaluators_for(const Need& need,
                                                           const Resources& resources) const;
  [[nodiscard]] std::shared_ptr<Evaluators> recompiled(const Need& need,
                                                       const Resources& resources) const;
  [[nodiscard]] std::shared_ptr<Evaluators> compiled_exactly(const Need& need,
                                                             const Resources& resources) const;

  struct State;
  std::shared_ptr<State> state_;
  std::vector<VariableId> under_policy_;
  std::optional<Network> before_policies_;
};

/// compile(), on the threads of `resources` and reporting to them.
[[nodiscard]] Circuit compile_with(const Resources& resources, const Network& network,
                                   CompileOptions options);

}  // namespace fulldo
