// What one pair of passes gives: prob, marginals and sweep.

#include "fulldo/passes.hpp"

#include "fulldo/needed_scope.hpp"
#include "model/front/cells.hpp"
#include "model/front/wording.hpp"
#include "model/src/learning/drawn_answers.hpp"
#include "model/src/questions/circuit_inquiry.hpp"
#include "model/src/questions/guesses.hpp"
#include "model/src/questions/questions.hpp"
#include "model/src/questions/records.hpp"
#include "model/src/questions/showing.hpp"

namespace fulldo {
namespace questions {
namespace {

Subject subject_of(const Passes& passes) {
  if (passes.question == Question::kMarginals) return {.each = passes.asked};
  if (passes.question == Question::kSweep) return {.swept = passes.asked, .is_of_findings = true};
  return {.is_of_findings = true};
}

}  // namespace
}  // namespace questions

std::size_t Passes::width(const Network& network) const {
  return question == Question::kProbability ? 1 : state_count(network, asked);
}

Need Passes::need(const Query& query) const {
  return {needed_scope(question, query.narrowest_scope(), asked)};
}

void Passes::refuse_guesses(const CompiledModel& model, const Batch& rows) const {
  const bool acts =
      question == Question::kSweep || !rows.interventions.empty() || !model.under_policy().empty();
  if (acts) questions::refuse_guesses(model, questions::subject_of(*this), rows);
}

void Passes::run(Evaluator& evaluator, const Batch& batch, std::span<Wide> evidence,
                 std::span<double> out, Scale scale) const {
  if (question == Question::kSweep) return evaluator.sweep(batch, evidence, out, scale, asked);
  if (question == Question::kMarginals) {
    return evaluator.marginals(batch, evidence, out, scale, asked);
  }
  evaluator.probability(batch, evidence);
  for (std::size_t row = 0; row < batch.rows; ++row) out[row] = on_scale(evidence[row], scale);
}

namespace questions {
namespace {

template <Question kQuestion>
class PassesInquiry : public CircuitInquiry {
 public:
  PassesInquiry(const CompiledModel& model, const Settings& settings)
      : CircuitInquiry(model), passes_{kQuestion, settings.variables("variables")} {}

  [[nodiscard]] const Passes& passes() const { return passes_; }

 protected:
  [[nodiscard]] Asked asked() const { return passes_.asked; }
  [[nodiscard]] Need need(const Query& query) const override { return passes_.need(query); }
  [[nodiscard]] std::size_t cells_per_case() const override { return passes_.width(network()); }
  [[nodiscard]] bool is_batched() const override { return true; }
  [[nodiscard]] bool is_always_defined() const override { return passes_.is_always_defined(); }

 private:
  Passes passes_;
};

class ProbInquiry : public PassesInquiry<Question::kProbability> {
 public:
  using PassesInquiry::PassesInquiry;

  [[nodiscard]] Answer evaluate(Evaluator& evaluator, const Batch& batch) const override {
    std::vector<Wide> evidence(batch.rows);
    evaluator.probability(batch, evidence);
    return with_evidence(evidence);
  }

  [[nodiscard]] Page describe(const Query& query, const Resources& resources) const override {
    return evidence_page(query, answer(query, resources));
  }
};

class MarginalsInquiry : public PassesInquiry<Question::kMarginals> {
 public:
  MarginalsInquiry(const CompiledModel& model, const Settings& settings)
      : PassesInquiry(model, settings),
        gives_intervals_(learning::asks_for_intervals(network(), settings)) {}

  [[nodiscard]] Answer answer(const Query& query, const Resources& resources) const override {
    return with_intervals(PassesInquiry::answer(query, resources), query.batch(), resources);
  }

  [[nodiscard]] RowAnswerer for_rows(const RowsToCome& rows,
                                     const Resources& resources) const override {
    RowAnswerer answerer = PassesInquiry::for_rows(rows, resources);
    if (!gives_intervals_) return answerer;
    answerer.thread_bytes +=
        answerer.chunking.chunk_rows * cells_per_case() * IntervalOptions().draws * sizeof(double);
    answerer.answer = [this, plain = std::move(answerer.answer)](const Batch& batch,
                                                                 const Resources& allowed) {
      return with_intervals(plain(batch, allowed), batch, allowed);
    };
    return answerer;
  }

  [[nodiscard]] Answer evaluate(Evaluator& evaluator, const Batch& batch) const override {
    std::vector<Wide> evidence(batch.rows);
    std::vector<double> marginals(batch.rows * cells_per_case());
    evaluator.marginals(batch, evidence, marginals, asked());
    Answer found = with_evidence(evidence, asked());
    found.cases.fields.push_back(
        {.name = "marginals",
         .cells = std::vector<Quantity>(marginals.begin(), marginals.end()),
         .extent = Extent::kEachState,
         .function = "P"});
    return found;
  }

  [[nodiscard]] Page describe(const Query& query, const Resources& resources) const override {
    // A table shows even the marginals that are too small for a double.
    std::vector<Wide> marginals(cells_per_case());
    const Wide evidence = run(query, resources, [&](Evaluator& evaluator) {
      return evaluator.marginals(query, marginals, asked());
    });
    if (evidence.is_zero()) reject_impossible(model(), query, resources);
    Page page = evidence_page(query, with_evidence({&evidence, 1}));
    const std::vector<Quantity> cells(marginals.begin(), marginals.end());
    if (!gives_intervals_) {
      page.add_table(distribution_table(network(), asked(), "P(state | e)", cells));
      return page;
    }
    const Records ends = with_intervals({}, query.batch(), resources).cases;
    std::vector<Column> columns = state_labels(network(), asked());
    columns.insert(columns.end(),
                   {numbers("P(state | e)", cells), numbers("95% from", ends.numbers("low")),
                    numbers("to", ends.numbers("high"))});
    page.add_table(table_of(std::move(columns)));
    return page;
  }

 private:
  [[nodiscard]] Answer with_intervals(Answer found, const Batch& batch,
                                      const Resources& resources) const {
    if (!gives_intervals_) return found;
    const std::vector<Interval> intervals =
        learning::marginal_intervals(model(), batch, asked(), resources);
    for (const auto& [name, end] :
         {std::pair("low", &Interval::low), std::pair("high", &Interval::high)}) {
      std::vector<Quantity> cells;
      cells.reserve(intervals.size());
      for (const Interval& interval : intervals) cells.emplace_back(interval.*end);
      found.cases.fields.push_back({.name = name,
                                    .cells = std::move(cells),
                                    .extent = Extent::kEachState,
                                    .function = name});
    }
    return found;
  }

  bool gives_intervals_;
};

class SweepInquiry : public PassesInquiry<Question::kSweep> {
 public:
  using PassesInquiry::PassesInquiry;

  [[nodiscard]] Answer evaluate(Evaluator& evaluator, const Batch& batch) const override {
    std::vector<Wide> evidence(batch.rows);
    std::vector<Wide> sweeps(batch.rows * cells_per_case());
    evaluator.sweep(batch, evidence, sweeps, asked());
    Answer found = with_evidence(evidence, asked());
    add_numbers(found, {"probability", {}, Extent::kEachState, kGroup, "do"}, sweeps, false);
    add_logarithm(found.cases, "log_probability", "probability", "log_do");
    return found;
  }

  /// One query also says which variables reach its evidence.
  [[nodiscard]] Answer answer(const Query& query, const Resources& resources) const override {
    return run(query, resources, [&](Evaluator& evaluator) {
      Answer found = evaluate(evaluator, query.batch());
      const std::span<const std::uint8_t> reaches = evaluator.reaches_evidence(query);
      std::vector<bool> flags;
      for (const VariableId id : front::listed(network(), asked())) {
        flags.push_back(reaches[index(id)] != 0);
      }
      found.cases.fields.push_back({"reaches", std::move(flags), Extent::kEachVariable, kGroup});
      return found;
    });
  }

  [[nodiscard]] Page describe(const Query& query, const Resources& resources) const override {
    const Answer found = answer(query, resources);
    const Wide evidence = found.cases.numbers("probability").front().size();
    const auto& reaches = std::get<std::vector<bool>>(found.cases["reaches"].cells);
    std::span<const Quantity> rest = found.cases.numbers("probability", kGroup);

    // A variable that cannot reach the evidence has one answer, and gets one row.
    Column variables{"Variable"};
    Column states{"State"};
    Column remarks;
    std::vector<Quantity> shown;
    std::vector<Quantity> ratios;
    auto matters = reaches.begin();
    for (const VariableId id : front::listed(network(), asked())) {
      const Variable& variable = network()[id];
      for (std::size_t state = 0; state < (*matters ? variable.states.size() : 1); ++state) {
        variables.cells.push_back(state == 0 ? front::with_caption(variable) : "");
        states.cells.push_back(*matters ? front::with_caption(variable, state) : "(any)");
        shown.push_back(rest[state]);
        ratios.push_back(evidence.is_zero() ? Quantity() : rest[state].size() / evidence);
        remarks.cells.emplace_back(*matters ? "" : "cannot reach e");
      }
      rest = rest.subspan(variable.states.size());
      ++matters;
    }
    Page page = evidence_page(query, found);
    page.add_table(table_of({variables, states, numbers("P(e | do(state))", shown),
                             numbers("Ratio to P(e)", ratios), remarks}));
    return page;
  }

 private:
  static constexpr std::string_view kGroup = "interventions";
};

template <class Kind>
std::unique_ptr<Inquiry> inquire_passes(const CompiledModel& model, const Settings& settings) {
  auto inquiry = std::make_unique<Kind>(model, settings);
  Subject subject = subject_of(inquiry->passes());
  return without_guesses(std::move(subject), std::move(inquiry));
}

}  // namespace

QuestionDefinition prob_question() {
  return {.name = "prob",
          .summary = "The probability of the evidence, P(e)",
          .example = {"sprinkler.bif", {{"evidence", "Slippery=yes"}, {"do", "Sprinkler=on"}}},
          .inquire = inquire_passes<ProbInquiry>};
}

QuestionDefinition marginals_question() {
  return {.name = "marginals",
          .summary = "The probability of each state, given the findings",
          .example = {"sprinkler.bif Rain Season", {{"evidence", "Slippery=yes"}}},
          .settings = {variables_setting(),
                       {.name = "intervals", .help = "On a fitted model, add 95% intervals"}},
          .inquire = inquire_passes<MarginalsInquiry>};
}

QuestionDefinition sweep_question() {
  return {.name = "sweep",
          .summary = "The probability of the findings under every single intervention",
          .example = {"sprinkler.bif", {{"evidence", "Slippery=yes"}}},
          .settings = {variables_setting()},
          .inquire = inquire_passes<SweepInquiry>};
}

}  // namespace questions
}  // namespace fulldo
