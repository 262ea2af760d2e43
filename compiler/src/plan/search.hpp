#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "circuits/ir/plan.hpp"
#include "circuits/support/random.hpp"
#include "compiler/src/job.hpp"
#include "compiler/src/plan/tree.hpp"

namespace fulldo::compiler {

/// Looks for a cheap way to contract the tables of some variables, which include their parents.
class PlanSearch {
 public:
  /// Tries one greedy order. What `job` refers to must outlive the search.
  PlanSearch(const Job& job, std::vector<std::uint32_t> leaves);

  /// In multiply-adds, of the best plan so far. Infinite if the order met a hopeless table.
  [[nodiscard]] double cost() const;

  /// Spends the rest of the budget. Gives nothing if the cost is infinite.
  [[nodiscard]] std::optional<ir::Plan> finish() &&;

 private:
  [[nodiscard]] double budget() const;
  [[nodiscard]] bool is_hopeless() const;
  /// A plan that looks far past the limits gets a short annealing, and more only if that helps.
  [[nodiscard]] bool survives_a_trial();
  void report(double fraction) const;
  void keep(Tree tree);
  void try_orders(std::size_t count);
  /// With that share of the budget that is left.
  void anneal(double share);

  const CompileOptions& options_;
  const Thresholds::Search& thresholds_;
  std::vector<std::uint32_t> leaves_;
  Contraction contraction_;
  Random random_;
  /// Cheapest first.
  std::vector<Tree> best_;
  std::size_t orders_tried_ = 0;
  double spent_ = 0;
};

}  // namespace fulldo::compiler
