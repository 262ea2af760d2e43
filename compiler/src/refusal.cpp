#include "compiler/src/refusal.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "circuits/support/number_text.hpp"
#include "fulldo/error.hpp"

namespace fulldo::compiler {
namespace {

std::string remedy(const StandaloneTapes& sparse, const Scope& scope) {
  if (maximises(scope)) {
    return "ask for the most probable states of fewer variables, give more findings";
  }
  if (sparse.too_large && !sparse.fits_interventions) {
    return "sparse layers fit the sweep but not explicit interventions, so sweep those variables";
  }
  if (sparse.too_large == Question::kSweep) {
    return "sparse layers fit P(e) but not every intervention, so name the levers (in the "
           "question, or with " +
           setting("intervene") + " when compiling)";
  }
  if (sparse.too_large == Question::kMarginals) {
    return "sparse layers fit P(e) but not every marginal, so name the ones you need (in the "
           "question, or with " +
           setting("target") + " when compiling)";
  }
  // Each target and lever keeps states that could otherwise be dropped or merged.
  const bool asks_about_many = std::ranges::count(scope, true, &VariableScope::target) > 1 ||
                               std::ranges::count(scope, true, &VariableScope::lever) > 1;
  return fmt::format(
      "{}give more findings, or when compiling declare them with {} or search longer with {}",
      asks_about_many ? "name fewer variables to ask about, " : "", setting("observe"),
      setting("effort"));
}

}  // namespace

std::optional<std::string> dense_excess(const Job& job, std::span<const ir::PlanShape> shapes) {
  const double bytes = ir::WorkspaceSize(job.factors, shapes, {}).bytes() + job.overhead_bytes();
  if (bytes > static_cast<double>(job.options.max_memory_bytes)) return describe_bytes(bytes);
  for (const ir::PlanShape& shape : shapes) {
    if (shape.is_addressable() && shape.largest_table <= job.thresholds.slicing.max_table) continue;
    return fmt::format("{} with a table of {:.3g} entries, where 512 GiB and 2^31 are the most",
                       describe_bytes(bytes), shape.largest_table);
  }
  return std::nullopt;
}

void check_overhead(const Job& job) {
  const auto limit = static_cast<double>(job.options.max_memory_bytes);
  if (job.overhead_bytes() <= limit) return;
  throw Error(
      Errc::kTooLarge,
      fmt::format("compiling a network of {} variables and {} parameters needs more than {}, "
                  "and the memory limit is {}; raise {}",
                  job.factors.visible, job.factors.parameter_count,
                  describe_bytes(job.overhead_bytes()), describe_bytes(limit),
                  setting("max_memory")));
}

void refuse(const DenseLayers& dense, const StandaloneTapes& sparse,
            const CompileOptions& options) {
  std::string cause =
      dense.excess ? fmt::format("dense layers for this network need {}, and ", *dense.excess) : "";
  cause += "the memory limit is " + describe_bytes(static_cast<double>(options.max_memory_bytes));
  std::string limits = setting("max_memory");
  if (dense.excess_work) {
    cause += fmt::format(
        "; in slices that fit they take about {:.2g} multiply-adds, and the limit on work is {:g}",
        *dense.excess_work, options.max_work);
    limits = setting("max_work") + " or " + limits;
  }
  throw Error(Errc::kTooLarge,
              fmt::format("{}; {}, or raise {}", cause, remedy(sparse, options.scope), limits));
}

}  // namespace fulldo::compiler
