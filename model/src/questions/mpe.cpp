#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "fulldo/assignment_search.hpp"
#include "fulldo/needed_scope.hpp"
#include "fulldo/plan_cost.hpp"
#include "model/front/cells.hpp"
#include "model/front/numbers.hpp"
#include "model/front/wording.hpp"
#include "model/src/questions/circuit_inquiry.hpp"
#include "model/src/questions/guesses.hpp"
#include "model/src/questions/questions.hpp"
#include "model/src/questions/records.hpp"
#include "model/src/questions/showing.hpp"

namespace fulldo::questions {
namespace {

/// In terms of a dense plan. Tables below this take some tens of milliseconds.
constexpr double kSlowTerms = 4e7;
/// Of the limit on work. Unlike slices, a search may end with nothing, so by default it gets only
/// some seconds.
constexpr double kShareForASearch = 0.02;
/// The overhead of a pair of passes, which outweighs the arithmetic in a small network.
constexpr double kTermsPerVariable = 200;

class MpeInquiry : public CircuitInquiry {
 public:
  MpeInquiry(const CompiledModel& model, const Settings& settings)
      : CircuitInquiry(model),
        asked_(settings.variables("variables")),
        listed_(front::listed(network(), asked_)) {}

  [[nodiscard]] Need need(const Query& query) const override {
    Scope scope = needed_scope(Question::kMarginals, query.narrowest_scope(), asked_);
    const auto is_gate = [](const Variable& variable) {
      return variable.mechanism != Mechanism::kTable;
    };
    // With nothing to sum out, any plan will do.
    if (listed_.size() < network().size() || std::ranges::any_of(network().variables(), is_gate)) {
      for (const VariableId id : listed_) scope[index(id)].maximised = true;
    }
    return {std::move(scope), true};
  }
  [[nodiscard]] std::size_t cells_per_case() const override { return listed_.size(); }

  [[nodiscard]] Answer evaluate(Evaluator& evaluator, const Batch& batch) const override {
    return assignments(batch, [&](const Query& query, std::span<State> states) {
      return evaluator.most_probable(query, states, asked_);
    });
  }

  [[nodiscard]] Answer answer(const Query& query, const Resources& resources) const override {
    if (asked_.empty()) return CircuitInquiry::answer(query, resources);
    const std::optional<Search> search = search_for({query});
    // A model's own circuit seldom maximises these, and its refusal takes longer than a query.
    Answer found = search ? searched(*search, query.batch(), resources)
                          : evaluate(*model().evaluator_for(need(query), resources), query.batch());
    if (found.statuses.front() == kImpossible) reject_impossible(model(), query, resources);
    return found;
  }

  [[nodiscard]] RowAnswerer for_rows(const RowsToCome& rows,
                                     const Resources& resources) const override {
    const std::optional<Search> search = search_for(rows);
    if (!search) return CircuitInquiry::for_rows(rows, resources);
    return {.thread_bytes = thread_bytes(model().circuit_for(search->need, resources)),
            .answer = [this, search = *search](const Batch& batch, const Resources& allowed) {
              return searched(search, batch, allowed);
            }};
  }

  [[nodiscard]] Page describe(const Query& query, const Resources& resources) const override {
    const Answer found = answer(query, resources);
    const Wide probability = found.cases.numbers("probability").front().size();
    Table table({"Variable", "State", ""}, 2);
    for (const StateOf cell : std::get<std::vector<StateOf>>(found.cases["assignment"].cells)) {
      const char* const seen = query.finding(cell.variable) >= 0 ? "observed" : "";
      table.add({front::with_caption(network()[cell.variable]),
                 std::string(front::name_of(network(), cell)),
                 query.intervention(cell.variable) != kNone ? "forced" : seen});
    }
    Page page;
    page.add_line(fmt::format(
        "P({0}) = {1}    ln P({0}) = {2}", asked_.empty() ? "assignment" : "assignment, findings",
        front::format_number(probability, 6), front::format_logarithm(probability)));
    page.add_table(std::move(table));
    return page;
  }

 private:
  struct Search {
    Need need;
    std::size_t max_passes;
  };

  /// A search, if the table that the asked variables share would be slow.
  [[nodiscard]] std::optional<Search> search_for(const RowsToCome& rows) const {
    double settings = 1;
    for (const VariableId id : asked_) settings *= static_cast<double>(network()[id].states.size());
    if (settings < kSlowTerms / 10) return std::nullopt;
    const double by_tables = greedy_plan_cost(network(), rows.widen(need(rows.shared)).scope);
    if (by_tables < kSlowTerms) return std::nullopt;
    Need plain = rows.widen({assignment_search_scope(rows.shared, asked_)});
    const double pass = 3 * greedy_plan_cost(network(), plain.scope) +
                        kTermsPerVariable * static_cast<double>(network().size());
    constexpr double kCountlessPasses = 1e18;
    const double terms = std::min(by_tables, kShareForASearch * model().max_work());
    return Search{std::move(plain),
                  static_cast<std::size_t>(std::min(terms / pass, kCountlessPasses))};
  }

  /// A search gets about the time that the tables would take, and then leaves a case to them.
  [[nodiscard]] Answer searched(const Search& search, const Batch& batch,
                                const Resources& resources) const {
    const auto evaluator = model().evaluator_for(search.need, resources);
    return assignments(batch, [&](const Query& query, std::span<State> states) {
      if (const auto found =
              search_most_probable(*evaluator, query, states, asked_, search.max_passes))
        return *found;
      Need tables = need(query);
      tables.is_aside = true;
      try {
        return model().evaluator_for(tables, resources)->most_probable(query, states, asked_);
      } catch (const Error& error) {
        if (error.code() != Errc::kTooLarge) throw;
        throw Error(error.code(),
                    fmt::format("a search of {} proved no assignment best, and {} lets it go on; "
                                "without a search, {}",
                                front::format_count(static_cast<double>(search.max_passes), "step"),
                                "a higher " + setting("max_work"), error.marked_message()));
      }
    });
  }

  /// `find(query, states)` writes a row's assignment, and returns its probability.
  template <class Find>
  [[nodiscard]] Answer assignments(const Batch& batch, const Find& find) const {
    std::vector<State> states(listed_.size());
    std::vector<StateOf> cells(batch.rows * states.size());
    auto cell = cells.begin();
    const auto find_row = [&](const Query& query) {
      const Wide probability = find(query, states);
      for (std::size_t i = 0; i < states.size(); ++i) *cell++ = {listed_[i], states[i]};
      return probability;
    };
    Answer found = with_evidence(for_each_query(network(), batch, find_row), asked_);
    found.cases.fields.push_back({"assignment", std::move(cells), Extent::kEachVariable});
    return found;
  }

  /// Empty for all, which are then listed.
  std::vector<VariableId> asked_;
  std::vector<VariableId> listed_;
};

std::unique_ptr<Inquiry> inquire_mpe(const CompiledModel& model, const Settings& settings) {
  return without_guesses({.together = settings.variables("variables")},
                         make<MpeInquiry>(model, settings));
}

}  // namespace

QuestionDefinition mpe_question() {
  return {.name = "mpe",
          .summary = "The most probable state of all variables together, or of some",
          .example = {"sprinkler.bif", {{"evidence", "Slippery=yes"}}},
          .settings = {variables_setting("Explain these, and sum the others out. Default: all")},
          .inquire = inquire_mpe};
}

}  // namespace fulldo::questions
