#include <fmt/format.h>

#include <algorithm>

#include "fulldo/goal.hpp"
#include "model/front/numbers.hpp"
#include "model/front/wording.hpp"
#include "model/src/questions/circuit_inquiry.hpp"
#include "model/src/questions/guesses.hpp"
#include "model/src/questions/questions.hpp"
#include "model/src/questions/records.hpp"
#include "model/src/questions/showing.hpp"
#include "model/src/reliability/events.hpp"
#include "model/src/reliability/measures.hpp"

namespace fulldo::questions {
namespace {

using reliability::Importance;
using reliability::ImportanceMeasures;
using reliability::Importances;
using reliability::kMeasures;
using reliability::Measure;

constexpr std::string_view kImportanceList = "importance";

Records importance_records(std::span<const Importance> rows) {
  RecordsOf records(rows);
  records.add("variable", &Importance::variable)
      .add("rank", &Importance::rank)
      .add_state("failed_state", &Importance::variable, &Importance::failed)
      .add_state("ok_state", &Importance::variable, &Importance::ok)
      .add("failure", &Importance::failure)
      .add("if_failed", &Importance::if_failed)
      .add("if_ok", &Importance::if_ok);
  for (const auto& [name, member] : kMeasures) records.add(name, member);
  return records.add("status", &Importance::status).done();
}

class ImportanceInquiry : public CircuitInquiry {
 public:
  ImportanceInquiry(const CompiledModel& model, const Settings& settings, Outcome outcome,
                    Levers events)
      : CircuitInquiry(model),
        measures_(network(), outcome, std::move(events)),
        top_(settings.count("top").value_or(kAll)),
        by_(*std::ranges::find(kMeasures, settings.has("by") ? settings.text("by") : "criticality",
                               &Measure::name)) {}

  [[nodiscard]] Need need(const Query& query) const override { return {measures_.scope(query)}; }
  [[nodiscard]] std::size_t cells_per_case() const override {
    constexpr std::size_t kCellsPerRow = 16;
    return kCellsPerRow * measures_.event_count();
  }
  [[nodiscard]] bool is_batched() const override { return true; }
  [[nodiscard]] std::vector<VariableId> predicted() const override {
    return {measures_.outcome().variable};
  }

  [[nodiscard]] RowAnswerer for_rows(const RowsToCome& rows,
                                     const Resources& resources) const override {
    RowsToCome widened = rows;
    if (!rows.observed.empty() || !rows.fully_forced.empty()) {
      widened.observed.push_back(measures_.outcome().variable);
    }
    return CircuitInquiry::for_rows(widened, resources);
  }

  [[nodiscard]] Answer evaluate(Evaluator& evaluator, const Batch& batch) const override {
    const std::vector<Importances> cases = measures_.rank(evaluator, batch, by_, top_);
    Answer found{.cases = probability_records(cases)};
    found.lists.push_back(
        list_of(kImportanceList, cases, &Importances::ranked, importance_records));
    found.lists.push_back(list_of(kApart, cases, &Importances::apart, importance_records));
    for (const Importances& each : cases) {
      const std::string_view status = each.ranked.empty() ? "all_apart" : kAnswered;
      found.statuses.push_back(each.probability ? status : kImpossible);
    }
    return found;
  }

  /// One query has its measures by variable, in file order, in place of a list.
  [[nodiscard]] Answer answer(const Query& query, const Resources& resources) const override {
    Importances one = measure(query, resources);
    Answer found{.statuses = {kAnswered}, .cases = probability_records({&one, 1})};
    std::ranges::sort(one.ranked, {}, &Importance::variable);
    for (const Importance& row : one.ranked) found.variables.push_back(row.variable);
    if (one.ranked.empty()) found.lists.push_back({kImportanceList, importance_records({}), {0}});
    for (Field& field : importance_records(one.ranked).fields) {
      if (one.ranked.empty() || field.name == "variable") continue;
      found.cases.fields.push_back(
          {field.name, std::move(field.cells), Extent::kEachVariable, kImportanceList});
    }
    found.lists.push_back({kApart, importance_records(one.apart), {one.apart.size()}});
    return found;
  }

  [[nodiscard]] Page describe(const Query& query, const Resources& resources) const override {
    const Importances found = measure(query, resources);
    const Outcome outcome = measures_.outcome();
    const std::string event = front::describe_state(network(), outcome.variable, outcome.state);
    Page page;
    page.add_line(fmt::format("Q = {} = {}", front::describe_conditional(event, query),
                              front::format_number(*found.probability, 6)));
    add_section(page, found.ranked, *found.probability, fmt::format("By {}:", by_.name));
    add_section(page, found.apart, *found.probability,
                "Not ranked, because they affect the findings, which describe the world after the\n"
                "intervention. To take a part out of service, force it instead of observing it:");
    add_total(page, found.ranked.size() + found.apart.size(), measures_.event_count(), "event");
    return page;
  }

 private:
  [[nodiscard]] static Records probability_records(std::span<const Importances> cases) {
    return RecordsOf(cases)
        .add("probability", &Importances::probability)
        .add_logarithm("log_probability", "probability")
        .done();
  }

  [[nodiscard]] Importances measure(const Query& query, const Resources& resources) const {
    Importances found = run(query, resources, [&](Evaluator& evaluator) {
      return std::move(measures_.rank(evaluator, query.batch(), by_, top_).front());
    });
    if (!found.probability) reject_impossible(model(), query, resources);
    return found;
  }

  void add_section(Page& page, std::span<const Importance> rows, Wide probability,
                   std::string_view heading) const {
    if (rows.empty()) return;
    const Records records = importance_records(rows);
    const auto name = [&](std::size_t i) {
      const Variable& variable = network()[rows[i].variable];
      return reliability::state_named(variable, "failed") == rows[i].failed
                 ? variable.name
                 : front::describe_state(network(), rows[i].variable, rows[i].failed);
    };
    Column birnbaum = changes("Birnbaum", records.numbers("birnbaum"), probability);
    Column criticality = changes("Criticality", records.numbers("criticality"), Wide{});
    Column reduction = numbers("RRW", records.numbers("reduction"), 3);
    for (std::size_t i = 0; i < rows.size(); ++i) {
      if (birnbaum.cells[i] == "~0") criticality.cells[i] = "~0";
      if (rows[i].removes_all_risk()) reduction.cells[i] = "inf";
      for (std::string* cell : {&birnbaum.cells[i], &criticality.cells[i]}) {
        if (cell->starts_with('+')) cell->erase(0, 1);
      }
    }
    const auto caption = [&](std::size_t i) { return network()[rows[i].variable].details.caption; };
    page.add_table(table_of({texts("Event", rows.size(), name),
                             numbers("Probability", records.numbers("failure")), birnbaum,
                             criticality, numbers("Diagnostic", records.numbers("diagnostic")),
                             numbers("RAW", records.numbers("achievement"), 3), reduction,
                             texts("", rows.size(), caption)}),
                   heading);
  }

  ImportanceMeasures measures_;
  std::size_t top_;
  Measure by_;
};

std::unique_ptr<Inquiry> inquire_importance(const CompiledModel& model, const Settings& settings) {
  const Network& network = model.network();
  const Outcome outcome =
      settings.has("outcome") ? settings.outcome("outcome") : reliability::top_event(network);
  Levers events = settings.levers("levers");
  if (events.empty())
    events = reliability::default_events(network, outcome, settings.flag("gates"));
  if (!settings.flag("pairs")) {
    const Asked swept = events.variables();
    return without_guesses({.together = std::vector{outcome.variable},
                            .swept = std::vector(swept.begin(), swept.end())},
                           std::make_unique<ImportanceInquiry>(model, settings, outcome, events));
  }
  Settings of_pairs;
  of_pairs.set("outcome", outcome_goal(network, outcome)).set("levers", events);
  if (settings.has("top")) of_pairs.set("top", *settings.count("top"));
  return inquire_pairs(model, of_pairs);
}

}  // namespace

QuestionDefinition importance_question() {
  SettingDefinition by{.name = "by",
                       .kind = SettingKind::kText,
                       .placeholder = "NAME",
                       .help =
                           "Rank by birnbaum, criticality (the default), diagnostic, achievement "
                           "or reduction",
                       .excludes = {"pairs"}};
  for (const Measure& measure : kMeasures) by.choices.push_back(measure.name);
  return {.name = "importance",
          .summary = "The top probability of a fault tree, and how much each event matters",
          .example = {"cooling.xml", {{"mission_time", "720"}}},
          .settings = {{.name = "levers",
                        .kind = SettingKind::kLevers,
                        .placeholder = "EVENT",
                        .help = "Each is V, or V=s if s is its failure. Default: the basic events",
                        .is_positional = true},
                       {"outcome", SettingKind::kAssignment, "Y=y",
                        "Default: that the top event fails"},
                       {.name = "gates", .help = "Rank all gates too", .excludes = {"levers"}},
                       by,
                       {.name = "pairs", .help = "Rank interventions on pairs of the events"},
                       {"top", SettingKind::kCount, "N",
                        "List the first N. Default: all, or 10 pairs in the table"}},
          .inquire = inquire_importance,
          .sets_rows_apart = true};
}

}  // namespace fulldo::questions
