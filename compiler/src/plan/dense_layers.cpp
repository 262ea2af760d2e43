#include "compiler/src/plan/dense_layers.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "compiler/src/plan/graph.hpp"
#include "compiler/src/plan/slicing.hpp"
#include "compiler/src/refusal.hpp"

namespace fulldo::compiler {
namespace {

ir::PlanShape shape_of(const Job& job, const ir::Plan& plan) {
  return {job.factors, plan, job.options.scope, std::numeric_limits<double>::infinity()};
}

}  // namespace

DenseSearch::DenseSearch(const Job& job, const ir::Factors& whole) : job_(job) {
  // P(e) and the sweep may need far fewer variables than marginals, and then get their own plan.
  std::vector<std::uint32_t> few =
      needed_variables(whole, job.options.scope, Question::kProbability);
  std::vector<std::uint32_t> all = needed_variables(whole, job.options.scope, Question::kMarginals);
  if (few != all) searches_.emplace_back(job, std::move(few));
  searches_.emplace_back(job, std::move(all));
}

DenseLayers DenseSearch::finish() {
  DenseLayers dense;
  for (PlanSearch& search : searches_) {
    std::optional<ir::Plan> plan = std::move(search).finish();
    if (!plan) return {.excess = "more than 1 PiB, which is too much even for slices"};
    dense.shapes.push_back(shape_of(job_, *plan));
    dense.plans.push_back(*std::move(plan));
    dense.excess = dense_excess(job_, dense.shapes);
    if (dense.excess) break;
  }
  return dense;
}

DenseLayers DenseSearch::finish_in_slices(DenseLayers so_far) {
  if (so_far.plans.empty() || job_.options.max_work == 0) return so_far;
  DenseLayers dense;
  for (std::size_t i = 0; i < searches_.size(); ++i) {
    std::optional<ir::Plan> plan =
        i < so_far.plans.size() ? so_far.plans[i] : std::move(searches_[i]).finish();
    if (plan) plan = sliced_to_fit(job_, *std::move(plan));
    if (!plan) return so_far;
    const ir::PlanShape& shape = dense.shapes.emplace_back(shape_of(job_, *plan));
    // In very small slices, starting each layer takes longer than its arithmetic.
    const double work =
        std::max(shape.terms, shape.slices * static_cast<double>(plan->layers.size()) *
                                  job_.thresholds.beside_dense.terms_per_dense_layer);
    if (shape.slices > 1 && work > job_.options.max_work) {
      return {.excess = so_far.excess, .excess_work = work};
    }
    dense.plans.push_back(*std::move(plan));
  }
  return dense;
}

void add_spare_plans(const Job& job, DenseLayers& dense) {
  const Thresholds::Spares& spares = job.thresholds.spares;
  const bool findings_vary = std::ranges::any_of(
      job.options.scope, [](const VariableScope& v) { return v.finding == FindingUse::kOptional; });
  const ir::PlanShape first = dense.shapes.back();
  if (job.options.effort == 0 || !findings_vary || first.terms < spares.least_terms) return;
  CompileOptions options = job.options;
  options.effort *= spares.effort;
  options.queries *= spares.effort;
  for (int i = 0; i < spares.count; ++i) {
    ++options.seed;
    std::optional<ir::Plan> plan =
        PlanSearch({job.factors, options, job.thresholds}, dense.plans.back().leaves).finish();
    if (!plan) continue;
    dense.shapes.push_back(shape_of(job, *plan));
    if (dense_excess(job, dense.shapes) ||
        dense.shapes.back().workspace_entries > spares.most_workspace * first.workspace_entries) {
      dense.shapes.pop_back();
    } else {
      dense.plans.push_back(*std::move(plan));
    }
  }
}

}  // namespace fulldo::compiler
