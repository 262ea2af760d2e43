#include "fulldo/information.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "model/front/numbers.hpp"
#include "model/front/wording.hpp"
#include "model/src/questions/circuit_inquiry.hpp"
#include "model/src/questions/guesses.hpp"
#include "model/src/questions/questions.hpp"
#include "model/src/questions/records.hpp"
#include "model/src/questions/showing.hpp"

namespace fulldo::questions {
namespace {

Records information_records(std::span<const Information> variables) {
  return RecordsOf(variables)
      .add("variable", &Information::variable)
      .add("mutual_information", &Information::mutual_information)
      .add_logarithm("log_mutual_information", "mutual_information")
      .done();
}

class InformationInquiry : public CircuitInquiry {
 public:
  InformationInquiry(const CompiledModel& model, const Settings& settings)
      : CircuitInquiry(model),
        target_(settings.variable("target")),
        candidates_(settings.variables("variables")),
        top_(settings.count("top")) {}

  [[nodiscard]] Need need(const Query& query) const override {
    return {information_scope(query, target_, candidates_)};
  }
  [[nodiscard]] std::size_t cells_per_case() const override { return 3 * network().size(); }
  [[nodiscard]] std::vector<VariableId> predicted() const override { return {target_}; }

  [[nodiscard]] Answer evaluate(Evaluator& evaluator, const Batch& batch) const override {
    const auto cases = for_each_query(network(), batch, [&](const Query& query) {
      InformationRanking ranking = rank_observations(evaluator, query, target_, candidates_);
      ranking.variables.resize(std::min(ranking.variables.size(), top_.value_or(kAll)));
      return ranking;
    });
    Answer found{.cases = RecordsOf<InformationRanking>(cases)
                              .add("entropy", &InformationRanking::entropy)
                              .add_logarithm("log_entropy", "entropy")
                              .done()};
    found.lists.push_back(
        list_of("variables", cases, &InformationRanking::variables, information_records));
    for (const auto& [entropy, variables] : cases) {
      const std::string_view status = variables.empty() ? "no_candidates" : kAnswered;
      found.statuses.push_back(entropy ? status : kImpossible);
    }
    return found;
  }

  [[nodiscard]] Page describe(const Query& query, const Resources& resources) const override {
    const Answer found = answer(query, resources);
    const Wide entropy = found.cases.numbers("entropy").front().size();
    const Records& rows = found.lists.front().rows;
    const auto& variables = std::get<std::vector<VariableId>>(rows["variable"].cells);
    const std::size_t shown = std::min(rows.size, top_.value_or(kDefaultTableRows));
    const auto gains = std::span(rows.numbers("mutual_information")).first(shown);

    Column amounts = numbers("Mutual information", gains);
    Column percentages{"Share", Column::Look::kNumber};
    std::vector<double> shares(shown);
    for (std::size_t i = 0; i < shown; ++i) {
      if (!entropy.is_zero() && front::is_real({gains[i].size()}, entropy)) {
        shares[i] = (gains[i].size() / entropy).value();
      } else if (!gains[i].size().is_zero()) {
        amounts.cells[i] = "~0";
      }
      percentages.cells.push_back(fmt::format("{:.1f}%", 100 * shares[i]));
    }
    Page page;
    page.add_line(
        fmt::format("The entropy of {} is {} nats. Observing one variable removes, on average:",
                    front::called(network(), target_), front::format_number(entropy)));
    page.add_table(table_of(
        {texts("Variable", shown,
               [&](std::size_t i) { return front::with_caption(network()[variables[i]]); }),
         amounts, percentages, bars(shown, [&](std::size_t i) { return shares[i]; })}));
    return page;
  }

 private:
  VariableId target_;
  std::vector<VariableId> candidates_;
  std::optional<std::size_t> top_;
};

std::unique_ptr<Inquiry> inquire_information(const CompiledModel& model, const Settings& settings) {
  require_setting(settings, "information", "target");
  return without_guesses({.together = std::vector{settings.variable("target")},
                          .each = settings.variables("variables")},
                         make<InformationInquiry>(model, settings));
}

}  // namespace

QuestionDefinition information_question() {
  return {
      .name = "information",
      .summary = "What to observe next, by mutual information with a target",
      .example = {"sprinkler.bif", {{"target", "Rain"}, {"evidence", "Slippery=yes"}}},
      .settings =
          {{"target", SettingKind::kVariable, "V",
            "The variable to learn about. Default for a diagram: what raises the expected utility"},
           {.name = "before",
            .kind = SettingKind::kVariables,
            .placeholder = "D",
            .help = "For a diagram, the decisions to observe before. Default: each",
            .excludes = {"target"}},
           variables_setting("The candidates. Default: all that are not known"),
           top_setting(),
           diagram_effort_setting()},
      .inquire = inquire_information,
      .inquire_of_diagram = inquire_observations};
}

}  // namespace fulldo::questions
