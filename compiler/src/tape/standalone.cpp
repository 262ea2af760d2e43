// The route for networks that are too wide for any dense table but have few possible worlds. Plans
// are scored on their real sizes: each is joined under a budget, which grows until one fits.

#include "compiler/src/tape/standalone.hpp"

#include <algorithm>
#include <utility>

#include "compiler/src/plan/graph.hpp"
#include "compiler/src/plan/parents_first.hpp"
#include "compiler/src/tape/make_tape.hpp"

namespace fulldo::compiler {
namespace {

/// A tape is held three times while the image is put together.
constexpr double kCopiesOfATape = 3;

class StandaloneMaker {
 public:
  explicit StandaloneMaker(const Job& job)
      : terms_found(job.thresholds.standalone.first_budget),
        job_(job),
        factors_(job.factors),
        options_(job.options),
        thresholds_(job.thresholds.standalone) {}

  /// Adds the tapes of one generality, or none. Returns the question that does not fit.
  std::optional<Question> add_tapes(Generality generality, double max_terms) {
    const std::size_t count_before = tapes.size();
    // P(e) has the fewest terms, so it finds out soonest that nothing fits.
    for (const Question question :
         {Question::kProbability, Question::kSweep, Question::kMarginals}) {
      const bool is_probability = question == Question::kProbability;
      const std::vector<std::uint32_t> leaves = needed_variables(
          factors_, options_.scope, question, generality == Generality::kInterventions);
      const Request request(factors_, options_.scope, leaves, question, generality);
      if ((is_probability || request.some_variable(ir::kAnswers)) &&
          !add(leaves, request, max_terms)) {
        tapes.resize(count_before);
        return question;
      }
    }
    return std::nullopt;
  }

  std::vector<OwnedTape> tapes;
  /// The most that any tape has needed.
  double terms_found;

 private:
  bool add(std::span<const std::uint32_t> leaves, const Request& request, double max_terms) {
    std::vector<ir::Plan> plans = parents_first_plans(factors_, options_.scope, leaves);
    // Without zeros every table is full, so a plan's shape says in advance that it cannot fit.
    if (std::ranges::count(factors_.theta, 0.0) == 0) {
      std::erase_if(plans, [&](const ir::Plan& plan) {
        return ir::PlanShape(factors_, plan, options_.scope, max_terms).largest_table >= max_terms;
      });
    }
    TermSearch search{factors_, options_.scope, request.zeros(factors_),
                      job_.bytes_for(thresholds_.share_of_memory)};
    if (options_.progress) {
      search.progress = [&](double done) { options_.progress("listing possible terms", done); };
    }
    std::optional<SparseTerms> best;
    const ir::Plan* best_plan = nullptr;
    double budget = thresholds_.first_budget;
    do {
      search.max_terms = std::min(budget, max_terms);
      search.max_layer_terms = search.max_terms / thresholds_.least_layers;
      for (const ir::Plan& plan : plans) {
        std::optional<SparseTerms> terms = find_terms(plan, search);
        if (!terms || (best && best->kept <= terms->kept)) continue;
        best = std::move(terms);
        best_plan = &plan;
      }
      budget *= thresholds_.budget_growth;
    } while (!best && search.max_terms < max_terms);
    if (!best ||
        static_cast<double>(best->kept) * thresholds_.bytes_per_term + bytes_ > job_.bytes_for()) {
      return false;
    }
    terms_found = std::max(terms_found, static_cast<double>(best->found));
    tapes.push_back(make_tape(lower(*best_plan, *std::move(best), search, request), request,
                              options_.effort > 0, job_.thresholds));
    ir::for_each_array(
        [&](const auto& array) { bytes_ += kCopiesOfATape * std::span(array).size_bytes(); },
        tapes.back());
    return true;
  }

  const Job& job_;
  const ir::Factors& factors_;
  const CompileOptions& options_;
  const Thresholds::Standalone& thresholds_;
  double bytes_ = 0;
};

}  // namespace

StandaloneTapes standalone_tapes(const Job& job, double max_terms) {
  if (max_terms == 0) return {};
  const CompileOptions& options = job.options;
  const bool intervenes = std::ranges::any_of(options.scope, &VariableScope::takes_interventions);
  const bool must_intervene = intervenes && !options.sweep_suffices;
  StandaloneMaker maker(job);
  // One query that intervenes has no use for the faster tapes that cannot.
  if (!(must_intervene && options.effort == 0)) {
    if (const auto too_large = maker.add_tapes(Generality::kFindings, max_terms))
      return {{}, too_large};
  }
  if (!intervenes) return {std::move(maker.tapes)};

  if (!must_intervene) {
    max_terms = std::min(max_terms, job.thresholds.standalone.optional_ratio * maker.terms_found);
  }
  const std::optional<Question> too_large = maker.add_tapes(Generality::kInterventions, max_terms);
  if (too_large && must_intervene) return {{}, too_large, options.effort == 0};
  return {std::move(maker.tapes), std::nullopt, !too_large};
}

}  // namespace fulldo::compiler
