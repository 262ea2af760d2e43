// Chooses the tapes that stand beside dense layers: for each question one of each Generality, the
// narrowest first, until a tape would be slower than the dense layers or make the file too large.

#include "compiler/src/tape/beside_dense.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include "circuits/support/parallel.hpp"
#include "compiler/src/plan/parents_first.hpp"
#include "compiler/src/tape/make_tape.hpp"

namespace fulldo::compiler {
namespace {

constexpr std::array kQuestions = {Question::kProbability, Question::kMarginals, Question::kSweep};

double terms_in(const OwnedTape& tape) { return static_cast<double>(tape.term_count()); }

class TapeMaker {
 public:
  TapeMaker(const Job& job, const DenseLayers& dense)
      : job_(job),
        thresholds_(job.thresholds.beside_dense),
        dense_(dense),
        is_forced_(job.options.sparse_layers == SparseLayers::kAlways),
        room_(std::min(thresholds_.max_terms_in_all,
                       job.bytes_for() / job.thresholds.standalone.bytes_per_term)) {}

  std::vector<OwnedTape> run() && {
    for (const Generality generality :
         {Generality::kChildlessFindings, Generality::kFindings, Generality::kInterventions}) {
      if (job_.options.progress)
        job_.options.progress("listing terms", static_cast<int>(generality) / 3.0);
      // P(e) has the fewest terms, so where it gains nothing no further tape can.
      if (!is_made(request(Question::kProbability, generality)) &&
          !keep(make(Question::kProbability, generality))) {
        break;
      }
      const double with_top_down = thresholds_.tape_passes * terms_in(tapes_.back());
      if (!is_forced_ && with_top_down > room_) break;
      std::array<std::optional<OwnedTape>, 2> made;
      for_each_in_parallel(made.size(),
                           [&](std::size_t i) { made[i] = make(kQuestions[i + 1], generality); });
      for (std::optional<OwnedTape>& tape : made) keep(std::move(tape));
    }
    return std::move(tapes_);
  }

 private:
  [[nodiscard]] std::size_t plan_for(Question question) const {
    return question == Question::kMarginals ? dense_.plans.size() - 1 : 0;
  }

  [[nodiscard]] Request request(Question question, Generality generality) const {
    return {job_.factors, job_.options.scope, dense_.plans[plan_for(question)].leaves, question,
            generality};
  }

  [[nodiscard]] bool is_made(const Request& wanted) const {
    return std::ranges::any_of(tapes_, [&](const OwnedTape& tape) {
      return tape.question == wanted.question && tape.abilities == wanted.abilities;
    });
  }

  [[nodiscard]] std::optional<OwnedTape> make(Question question, Generality generality) const {
    const Request wanted = request(question, generality);
    const bool is_probability = question == Question::kProbability;
    if (is_made(wanted) || !(is_probability || wanted.some_variable(ir::kAnswers)))
      return std::nullopt;
    const ir::Plan& plan = dense_.plans[plan_for(question)];
    TermSearch search{job_.factors, job_.options.scope, wanted.zeros(job_.factors),
                      job_.bytes_for(thresholds_.share_of_memory)};
    const double most_kept = std::min(thresholds_.likely_folding * break_even(question), room_);
    if (!is_forced_) {
      search.max_terms =
          generality == Generality::kInterventions
              ? most_kept / thresholds_.intervention_penalty
              : std::min(thresholds_.likely_pruning * most_kept, thresholds_.max_terms_found);
      search.max_terms = std::min(search.max_terms, job_.options.queries * break_even(question) /
                                                        thresholds_.terms_for_a_listed_term);
    }
    std::optional<SparseTerms> terms = find_terms(plan, search);
    if (!terms || (!is_forced_ && static_cast<double>(terms->kept) > most_kept)) {
      return std::nullopt;
    }
    const auto found = static_cast<double>(terms->found);
    OwnedTape tape = tape_of(plan, *std::move(terms), search, wanted);

    if (is_probability && generality == Generality::kChildlessFindings &&
        terms_in(tape) < thresholds_.short_tape) {
      // In a parents-first plan, everything above the findings is a constant and folds away.
      const ir::Plan other =
          parents_first_plans(job_.factors, job_.options.scope, plan.leaves).front();
      search.max_terms = std::min(thresholds_.second_plan_ratio * found,
                                  thresholds_.likely_folding * thresholds_.short_tape);
      terms = find_terms(other, search);
      if (terms) {
        OwnedTape folded = tape_of(other, *std::move(terms), search, wanted);
        if (folded.term_count() < tape.term_count()) tape = std::move(folded);
      }
    }
    const double passes = is_probability ? 1 : thresholds_.dense_passes;
    const bool gains = terms_in(tape) < passes * break_even(question);
    return is_forced_ || gains ? std::optional(std::move(tape)) : std::nullopt;
  }

  /// The terms of a tape that take as long as the dense bottom-up pass.
  [[nodiscard]] double break_even(Question question) const {
    const std::size_t plan = plan_for(question);
    return dense_.shapes[plan].terms / thresholds_.dense_terms_per_term +
           thresholds_.terms_per_dense_layer * dense_.plans[plan].node_count();
  }

  [[nodiscard]] OwnedTape tape_of(const ir::Plan& plan, SparseTerms terms, const TermSearch& search,
                                  const Request& wanted) const {
    return make_tape(lower(plan, std::move(terms), search, wanted), wanted, true, job_.thresholds);
  }

  bool keep(std::optional<OwnedTape> tape) {
    if (!tape || (!is_forced_ && terms_in(*tape) > room_)) return false;
    room_ -= terms_in(*tape);
    tapes_.push_back(*std::move(tape));
    return true;
  }

  const Job& job_;
  const Thresholds::BesideDense& thresholds_;
  const DenseLayers& dense_;
  bool is_forced_;
  /// The terms that further tapes may have, for the file's size and for the memory.
  double room_;
  std::vector<OwnedTape> tapes_;
};

}  // namespace

std::vector<OwnedTape> tapes_beside(const Job& job, const DenseLayers& dense) {
  const CompileOptions& options = job.options;
  // Listing a term takes far longer than one query spends on it.
  const bool is_one_off =
      options.sparse_layers == SparseLayers::kWhereFaster && options.effort == 0;
  if (is_one_off || options.sparse_layers == SparseLayers::kNever) return {};
  return TapeMaker(job, dense).run();
}

}  // namespace fulldo::compiler
