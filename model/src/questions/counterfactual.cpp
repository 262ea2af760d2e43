#include <fmt/format.h>

#include <algorithm>

#include "fulldo/what_if.hpp"
#include "model/front/goal_wording.hpp"
#include "model/front/room.hpp"
#include "model/front/wording.hpp"
#include "model/src/questions/guesses.hpp"
#include "model/src/questions/questions.hpp"
#include "model/src/questions/records.hpp"
#include "model/src/questions/showing.hpp"

namespace fulldo::questions {
namespace {

class CounterfactualInquiry : public Inquiry {
 public:
  CounterfactualInquiry(const CompiledModel& model, const Settings& settings)
      : Inquiry(model),
        what_if_{settings.assignments("had"), settings.variables("variables"),
                 assumption_of(settings)},
        width_(state_count(network(), what_if_.asked)) {}

  [[nodiscard]] Answer answer(const Query& query, const Resources& resources) const override {
    const ByRow<Counterfactual> found = counterfactual(model(), query.batch(), what_if_, resources);
    if (found[0].evidence.is_zero()) reject_impossible(model(), query, resources);
    for (const Assumption assumption : kAssumptions) {
      if (!found[0].under(assumption).empty() || !resources.note) continue;
      resources.note(fmt::format(
          "two worlds do not fit in the memory under the {} assumption, so its answer is left out; "
          "ask about fewer variables, or raise {}",
          front::name_of(assumption), setting("max_memory")));
    }
    return fields_of(found, !found[0].marginals.empty());
  }

  [[nodiscard]] RowAnswerer for_rows(const RowsToCome& rows,
                                     const Resources& resources) const override {
    // Each chunk may need two worlds of its own, so chunks are as large as the memory allows.
    constexpr std::size_t kCellsInAChunk = std::size_t{1} << 19;
    const std::size_t cells = 5 * width_;
    const std::size_t chunk_rows =
        std::clamp<std::size_t>(kCellsInAChunk / (network().size() + cells), 32, 4096);
    const Scope scope = rows.need_for_evidence().scope;
    return {.chunking = {chunk_rows, chunk_rows},
            .thread_bytes = counterfactual_bytes(model(), scope, what_if_, resources) +
                            room::text_bytes(chunk_rows * cells),
            .answer = [this](const Batch& batch, const Resources& allowed) {
              return fields_of(counterfactual(model(), batch, what_if_, allowed), true);
            }};
  }

  [[nodiscard]] Page describe(const Query& query, const Resources& resources) const override {
    const Answer found = answer(query, resources);
    const Records& fields = found.cases;
    const std::string had = "Had " + front::describe_states(network(), what_if_.had);
    Page page = evidence_page(query, found);
    if (std::get<std::vector<bool>>(fields["determined"].cells).front()) {
      page.add_table(
          distribution_table(network(), what_if_.asked, had, fields.numbers("marginals")));
      return page;
    }

    std::vector<Column> columns = state_labels(network(), what_if_.asked);
    columns.push_back(numbers("Low", fields.numbers("low")));
    columns.push_back(numbers("High", fields.numbers("high")));
    std::vector<std::string_view> legend = {"Low, High:   no mechanism gives less, or more."};
    for (const Assumption assumption : kAssumptions) {
      const std::vector<Quantity>& assumed = fields.numbers(front::name_of(assumption));
      if (what_if_.assume.value_or(assumption) != assumption || !assumed[0].is_defined()) continue;
      columns.push_back(numbers(heading_of(assumption), assumed));
      legend.push_back(front::explanation_of(assumption));
    }
    page.add_table(table_of(std::move(columns)),
                   had + ", which the tables alone do not determine:");
    page.add_line();
    for (const std::string_view line : legend) page.add_line(line);
    return page;
  }

 private:
  [[nodiscard]] Answer fields_of(const ByRow<Counterfactual>& found, bool has_marginals) const {
    std::vector<Wide> evidence;
    std::vector<bool> determined;
    for (std::size_t row = 0; row < found.size(); ++row) {
      evidence.push_back(found[row].evidence);
      determined.push_back(found[row].is_determined());
    }
    Answer fields = with_evidence(evidence, what_if_.asked);
    fields.cases.fields.push_back({"determined", std::move(determined)});
    const auto add = [&](std::string_view name, std::string_view function, auto list) {
      std::vector<Quantity> cells(found.size() * width_);
      for (std::size_t row = 0; row < found.size(); ++row) {
        std::ranges::copy(found[row].*list, &cells[row * width_]);
      }
      fields.cases.fields.push_back({name, std::move(cells), Extent::kEachState, {}, function});
    };
    if (has_marginals) {
      add("marginals", "P", &Counterfactual::marginals);
      add_logarithm(fields.cases, "log_marginals", "marginals");
    }
    add("low", "low", &Counterfactual::low);
    add("high", "high", &Counterfactual::high);
    add("monotone", "monotone", &Counterfactual::monotone);
    add("independent", "independent", &Counterfactual::independent);
    return fields;
  }

  WhatIf what_if_;
  std::size_t width_;
};

std::unique_ptr<Inquiry> inquire_counterfactual(const CompiledModel& model,
                                                const Settings& settings) {
  return without_guesses(
      {.each = settings.variables("variables"), .had = settings.assignments("had")},
      make<CounterfactualInquiry>(model, settings));
}

}  // namespace

QuestionDefinition counterfactual_question() {
  return {.name = "counterfactual",
          .summary = "What would have been, given what was",
          .example = {"backup.bif Outage", {{"evidence", "Outage=yes"}, {"had", "Backup=on"}}},
          .settings = {{"had", SettingKind::kAssignments, "V=s",
                        "Forced in the other world; repeat it for more", true},
                       variables_setting(),
                       assume_setting()},
          .inquire = inquire_counterfactual};
}

}  // namespace fulldo::questions
