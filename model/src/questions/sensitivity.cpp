#include "fulldo/sensitivity.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "model/front/room.hpp"
#include "model/front/wording.hpp"
#include "model/src/questions/circuit_inquiry.hpp"
#include "model/src/questions/guesses.hpp"
#include "model/src/questions/questions.hpp"
#include "model/src/questions/records.hpp"
#include "model/src/questions/showing.hpp"

namespace fulldo::questions {
namespace {

constexpr std::size_t kCellsPerParameter = 10;

Records range_records(std::span<const Sensitivity> ranges) {
  return parameter_records(ranges)
      .add("derivative", &Sensitivity::derivative)
      .add("low", &Sensitivity::low)
      .add("high", &Sensitivity::high)
      .add_logarithm("log_low", "low")
      .add_logarithm("log_high", "high")
      .done();
}

Records tuning_records(std::span<const Tuning> tuned) {
  return parameter_records(tuned)
      .add("new_value", &Tuning::new_value)
      .add("change", &Tuning::change)
      .add_logarithm("log_new_value", "new_value")
      .done();
}

/// What the two forms of the question share.
class ParameterInquiry : public CircuitInquiry {
 public:
  ParameterInquiry(const CompiledModel& model, const Settings& settings)
      : CircuitInquiry(model),
        outcome(settings.outcome("outcome")),
        asked(settings.variables("variables")),
        top(settings.count("top")),
        delta(settings.number("delta").value_or(SensitivityOptions().delta)),
        target(settings.number("target").value_or(0)) {}

  [[nodiscard]] Need need(const Query& query) const override {
    return {slopes_scope(query, outcome), true};
  }
  [[nodiscard]] std::size_t cells_per_case() const override {
    return kCellsPerParameter * parameter_count(network(), asked);
  }
  [[nodiscard]] AnswerSize answer_size() const override {
    const std::size_t cells =
        kCellsPerParameter * std::min(parameter_count(network(), asked), top.value_or(kAll));
    return {cells, cells, room::keep_fewer()};
  }
  [[nodiscard]] std::vector<VariableId> predicted() const override { return {outcome.variable}; }

 protected:
  /// Repeats a setting in each case, so that the answer says what it is for.
  static Answer with_setting(Answer found, std::string_view name, double value) {
    found.cases.fields.push_back({name, std::vector<Quantity>(found.cases.size, value)});
    return found;
  }

  template <class Item>
  [[nodiscard]] Column names(const std::vector<Item>& items) const {
    return texts("Parameter", items.size(), [&](std::size_t i) {
      return front::describe_parameter(network(), items[i].parameter);
    });
  }

  const Outcome outcome;
  const std::vector<VariableId> asked;
  const std::optional<std::size_t> top;
  const double delta;
  const double target;
};

class RangesInquiry : public ParameterInquiry {
 public:
  using ParameterInquiry::ParameterInquiry;

  [[nodiscard]] Answer evaluate(Evaluator& evaluator, const Batch& batch) const override {
    const auto found = for_each_query(network(), batch, [&](const Query& query) {
      return sensitivities(evaluator, query, outcome, asked, {delta, top.value_or(kAll)});
    });
    return with_setting(
        ranking_of("parameters", found, &Sensitivities::parameters, range_records, "no_parameters"),
        "delta", delta);
  }

  [[nodiscard]] Page describe(const Query& query, const Resources& resources) const override {
    if (top) check_room_for_text();
    const auto [baseline, ranges] = run_for_baseline(query, resources, [&](Evaluator& evaluator) {
      return sensitivities(evaluator, query, outcome, asked,
                           {delta, top.value_or(kDefaultTableRows)});
    });
    const Records rows = range_records(ranges);
    std::vector<Quantity> widths;
    widths.reserve(ranges.size());
    for (const Sensitivity& range : ranges)
      widths.emplace_back(change_between(range.low, range.high));
    Page page = baseline_page(query, outcome, *baseline);
    page.add_line(fmt::format(
        "Low and High bound it while one parameter moves by up to {}. Widest first:", delta));
    page.add_table(
        table_of({names(ranges), numbers("Value", rows.numbers("value")),
                  changes("Derivative", rows.numbers("derivative"), *baseline),
                  numbers("Low", rows.numbers("low")), numbers("High", rows.numbers("high")),
                  change_bars(widths, *baseline)}));
    return page;
  }
};

class TuningInquiry : public ParameterInquiry {
 public:
  using ParameterInquiry::ParameterInquiry;

  [[nodiscard]] Answer evaluate(Evaluator& evaluator, const Batch& batch) const override {
    const auto found = for_each_query(network(), batch, [&](const Query& query) {
      return tunings(evaluator, query, outcome, target, asked, top.value_or(kAll));
    });
    return with_setting(
        ranking_of("parameters", found, &Tunings::parameters, tuning_records, "no_parameters"),
        "target", target);
  }

  [[nodiscard]] Page describe(const Query& query, const Resources& resources) const override {
    if (top) check_room_for_text();
    const auto [baseline, tuned] = run_for_baseline(query, resources, [&](Evaluator& evaluator) {
      return tunings(evaluator, query, outcome, target, asked, top.value_or(kDefaultTableRows));
    });
    Page page = baseline_page(query, outcome, *baseline);
    if (tuned.empty()) {
      page.add_line(fmt::format("No single parameter can bring it to {}.", target));
      return page;
    }
    const Records rows = tuning_records(tuned);
    page.add_line(fmt::format("Any one of these changes brings it to {}. Smallest first:", target));
    page.add_table(table_of({names(tuned), numbers("Value", rows.numbers("value")),
                             numbers("New value", rows.numbers("new_value")),
                             changes("Change", rows.numbers("change"), Wide{})}));
    return page;
  }
};

std::unique_ptr<Inquiry> inquire_sensitivity(const CompiledModel& model, const Settings& settings) {
  require_setting(settings, "sensitivity", "outcome");
  return without_guesses({.together = std::vector{settings.outcome("outcome").variable}},
                         settings.has("target") ? make<TuningInquiry>(model, settings)
                                                : make<RangesInquiry>(model, settings));
}

}  // namespace

QuestionDefinition sensitivity_question() {
  return {
      .name = "sensitivity",
      .summary = "Rank parameters by how far they move an answer",
      .example = {"sprinkler.bif", {{"outcome", "Rain=yes"}, {"evidence", "Slippery=yes"}}},
      .settings = {variables_setting("Whose parameters to vary. Default: all"),
                   {"outcome", SettingKind::kAssignment, "Y=y",
                    "The event to move; the findings give its context. Default for a diagram: the "
                    "expected utility"},
                   {"delta", SettingKind::kFraction, "X", "How far each may move. Default: 0.1"},
                   {.name = "target",
                    .kind = SettingKind::kFraction,
                    .placeholder = "P",
                    .help = "Find the smallest changes that bring the answer to P",
                    .excludes = {"delta"}},
                   top_setting(),
                   diagram_effort_setting()},
      .inquire = inquire_sensitivity,
      .inquire_of_diagram = inquire_utility_ranges};
}

}  // namespace fulldo::questions
