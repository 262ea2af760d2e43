#include "fulldo/decide.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "model/front/gauge.hpp"
#include "model/front/goal_wording.hpp"
#include "model/front/room.hpp"
#include "model/front/wording.hpp"
#include "model/src/learning/drawn_answers.hpp"
#include "model/src/questions/questions.hpp"
#include "model/src/questions/records.hpp"
#include "model/src/questions/showing.hpp"

namespace fulldo::questions {
namespace {

Assignments assignments_of(const ActionPlan& plan) {
  Assignments states;
  for (const Action& action : plan.actions) states.emplace_back(action.lever, action.state);
  return states;
}

/// A plan, beside what it is compared with.
struct PlanRow {
  const ActionPlan* plan;
  double baseline;
};

template <class Member>
auto of_plan(Member member) {
  return [member](const PlanRow& row) { return std::invoke(member, *row.plan); };
}

class DecideInquiry : public Inquiry {
 public:
  DecideInquiry(const CompiledModel& model, const Settings& settings)
      : Inquiry(model),
        goal_(goal_of(settings)),
        options_(decide_options(network(), settings)),
        top_(settings.count("top")),
        rows_have_intervals_(learning::asks_for_intervals(network(), settings)) {}

  [[nodiscard]] Answer answer(const Query& query, const Resources& resources) const override {
    const bool has_single_actions = options_.at_most.value_or(options_.budget ? kAll : 1) <= 1;
    return fields_of(decide_once(query, has_single_actions ? kAll : kDefaultTableRows, resources),
                     options_.intervals);
  }

  [[nodiscard]] RowAnswerer for_rows(const RowsToCome& rows,
                                     const Resources& resources) const override {
    DecideOptions options = with_top(1);
    options.intervals = rows_have_intervals_;
    const Decider decider(model(), rows.need_for_evidence(), goal_, options, resources);
    // Equal rows of a chunk are answered once, so it is large, unless that would take many seconds.
    constexpr double kTermsInAChunk = 1e9;
    constexpr std::size_t kCellsInAChunk = std::size_t{1} << 19;
    constexpr std::size_t kCellsForAPlan = 16;
    const std::size_t cells = kCellsForAPlan * std::min(options.top, kCellsInAChunk);
    const std::size_t chunk_rows = std::clamp<std::size_t>(
        std::min(static_cast<std::size_t>(kTermsInAChunk / decider.terms_for_a_case()),
                 kCellsInAChunk / (network().size() + cells)),
        1, 4096);
    return {.chunking = {chunk_rows, chunk_rows},
            .thread_bytes = decider.thread_bytes() + room::text_bytes(chunk_rows * cells),
            .answer = [this, decider](const Batch& batch, const Resources& allowed) {
              return fields_of(decider.decide(batch, allowed), rows_have_intervals_);
            }};
  }

  [[nodiscard]] Page describe(const Query& query, const Resources& resources) const override {
    const ByRow<Decision> found = decide_once(query, kDefaultTableRows, resources);
    const Decision& decision = found[0];
    const std::string findings = front::describe_findings(query);
    const std::string forced = front::describe_interventions(query);
    // Four decimals would leave a rare failure two digits.
    const bool is_rare = goal_.is_probability && decision.baseline < 0.01;
    Page page;
    page.add_line("Today:    " + (findings.empty() ? "nothing is known" : findings));
    if (!forced.empty()) page.add_line("Under:    " + forced);
    page.add_line(fmt::format("Baseline: {} = {}, if nothing is done",
                              front::describe_expectation(goal_, Query(network())),
                              front::format_quantity(decision.baseline, is_rare ? 6 : 4)));
    if (!decision.plans.empty())
      page.add_table(
          plan_table(decision, fields_of(found, false).lists.front().rows),
          fmt::format(
              "Plans to {} it{}, the best first:",
              options_.direction == Direction::kRaise ? "raise" : "lower",
              options_.budget ? fmt::format(" within a budget of {}", *options_.budget) : ""));
    add_doubts(page, decision);
    return page;
  }

 private:
  [[nodiscard]] DecideOptions with_top(std::size_t by_default) const {
    DecideOptions options = options_;
    options.top = top_.value_or(by_default);
    return options;
  }

  [[nodiscard]] ByRow<Decision> decide_once(const Query& query, std::size_t default_top,
                                            const Resources& resources) const {
    ByRow<Decision> found = decide(model(), query.batch(), goal_, with_top(default_top), resources);
    if (found[0].evidence.is_zero()) reject_impossible(model(), query, resources);
    if (!found[0].is_optimal && resources.note) {
      resources.note(fmt::format(
          "the search stopped at its limit, after {} sweeps, so the first plan is not proven "
          "best; allow fewer actions, or raise {}, and {} if that is low",
          found[0].sweeps, setting("max_sweeps"), setting("max_memory")));
    }
    return found;
  }

  [[nodiscard]] Records plan_records(std::span<const PlanRow> rows, bool has_intervals) const {
    const auto change = [](const PlanRow& row) { return row.plan->value - row.baseline; };
    const auto gain = [&](const PlanRow& row) {
      const bool rises = options_.direction == Direction::kRaise;
      return (rises ? change(row) : row.baseline - row.plan->value) - row.plan->cost;
    };
    RecordsOf records(rows);
    records.add("do", of_plan(assignments_of))
        .add("value", of_plan(&ActionPlan::value))
        .add("change", change)
        .add("cost", of_plan(&ActionPlan::cost));
    if (!goal_.is_probability) records.add("gain", gain);
    if (has_intervals) {
      records.add("value_low", [](const PlanRow& row) { return row.plan->value_interval.low; })
          .add("value_high", [](const PlanRow& row) { return row.plan->value_interval.high; })
          .add("change_low", [](const PlanRow& row) { return row.plan->change_interval.low; })
          .add("change_high", [](const PlanRow& row) { return row.plan->change_interval.high; })
          .add("thin", [](const PlanRow& row) { return row.plan->change_interval.is_thin; });
    }
    const auto status = [](const PlanRow& row) {
      return std::isnan(row.plan->value) ? std::string_view("not_identified") : kAnswered;
    };
    return records.add("determined", of_plan(&ActionPlan::is_determined))
        .add("monotone", of_plan(&ActionPlan::monotone))
        .add("independent", of_plan(&ActionPlan::independent))
        .add("status", status)
        .done();
  }

  [[nodiscard]] List plan_list(std::string_view name, const ByRow<Decision>& found,
                               std::vector<ActionPlan> Decision::* plans,
                               bool has_intervals) const {
    std::vector<PlanRow> rows;
    std::vector<std::size_t> ends;
    for (std::size_t row = 0; row < found.size(); ++row) {
      for (const ActionPlan& plan : found[row].*plans) rows.push_back({&plan, found[row].baseline});
      ends.push_back(rows.size());
    }
    return {name, plan_records(rows, has_intervals), std::move(ends)};
  }

  [[nodiscard]] Answer fields_of(const ByRow<Decision>& found, bool has_intervals) const {
    const auto of_case = [&](auto get) {
      return [&found, get](std::size_t place) { return std::invoke(get, found.distinct[place]); };
    };
    RecordsOf<std::size_t> cases(found.places);
    cases.add("baseline", of_case([](const Decision& each) {
                return each.evidence.is_zero() ? Quantity() : Quantity(each.baseline);
              }));
    if (has_intervals) {
      cases
          .add("baseline_low",
               of_case([](const Decision& each) { return each.baseline_interval.low; }))
          .add("baseline_high",
               of_case([](const Decision& each) { return each.baseline_interval.high; }));
    }
    cases.add("optimal", of_case(&Decision::is_optimal))
        .add("disagree", of_case([](const Decision& each) { return !each.disagreement.empty(); }));
    Answer fields{.cases = cases.done(),
                  .lists = {plan_list("plans", found, &Decision::plans, has_intervals),
                            plan_list(kApart, found, &Decision::unidentified, has_intervals),
                            plan_list("disagreement", found, &Decision::disagreement, false)}};
    for (std::size_t row = 0; row < found.size(); ++row) {
      const std::string_view status = found[row].plans.empty() ? "all_apart" : kAnswered;
      fields.statuses.push_back(found[row].evidence.is_zero() ? kImpossible : status);
    }
    return fields;
  }

  [[nodiscard]] std::string plan_name(const ActionPlan& plan) const {
    return plan.actions.empty() ? "do nothing"
                                : front::describe_states(network(), assignments_of(plan));
  }

  [[nodiscard]] Table plan_table(const Decision& decision, const Records& rows) const {
    const std::vector<ActionPlan>& plans = decision.plans;
    const Wide rounding{std::abs(decision.baseline)};
    std::vector<Column> columns = {
        texts("Plan", plans.size(), [&](std::size_t i) { return plan_name(plans[i]); }),
        numbers(goal_.is_probability ? "Probability" : "Value", rows.numbers("value")),
        changes("Change", rows.numbers("change"), rounding)};
    if (options_.intervals) {
      for (const auto end : {&Interval::low, &Interval::high}) {
        std::vector<Quantity> ends;
        ends.reserve(plans.size());
        for (const ActionPlan& plan : plans) ends.emplace_back(plan.change_interval.*end);
        columns.push_back(changes(end == &Interval::low ? "Low" : "High", ends, rounding));
      }
    }
    if (std::ranges::any_of(options_.actions,
                            [](const Action& action) { return action.cost > 0; })) {
      columns.push_back(texts("Cost", plans.size(), [&](std::size_t i) {
        return fmt::format("{:.10g}", plans[i].cost);
      }));
      columns.back().look = Column::Look::kNumber;
      if (!goal_.is_probability) columns.push_back(changes("Gain", rows.numbers("gain"), rounding));
    }
    for (const Assumption assumption : kAssumptions) {
      if (std::ranges::all_of(plans, &ActionPlan::is_determined)) break;
      if (options_.assume.value_or(assumption) != assumption) continue;
      columns.push_back(numbers(heading_of(assumption), rows.numbers(front::name_of(assumption))));
      for (std::size_t i = 0; i < plans.size(); ++i) {
        if (plans[i].is_determined) columns.back().cells[i].clear();
      }
    }
    columns.push_back(texts("", plans.size(), [&](std::size_t i) {
      return plans[i].change_interval.is_thin ? "rests on little data" : "";
    }));
    return table_of(std::move(columns));
  }

  void add_doubts(Page& page, const Decision& decision) const {
    if (options_.intervals && !decision.plans.empty()) {
      page.add_line();
      page.add_line("Low and High are a 95% interval for the change, from the amount of data.");
    }
    if (!decision.unidentified.empty()) {
      Table table({"Action"}, 1);
      for (const ActionPlan& plan : decision.unidentified) table.add({plan_name(plan)});
      page.add_table(std::move(table),
                     "Not ranked, because hidden variables leave their effects unidentified:");
    }
    if (!decision.disagreement.empty() ||
        !std::ranges::all_of(decision.plans, &ActionPlan::is_determined)) {
      page.add_line();
      page.add_line(
          options_.assume
              ? "Where the tables alone do not determine a plan, it is assumed:"
              : "Where the tables alone do not determine a plan, the less favourable counts:");
      for (const Assumption assumption : kAssumptions) {
        if (options_.assume.value_or(assumption) != assumption) continue;
        page.add_line(front::explanation_of(assumption));
      }
    }
    if (!decision.disagreement.empty()) {
      page.add_line();
      page.add_line("The assumptions disagree about the best plan:");
      page.add_line("Monotone:    " + plan_name(decision.disagreement.front()));
      page.add_line("Independent: " + plan_name(decision.disagreement.back()));
    }
    if (!decision.is_optimal) {
      page.add_line();
      page.add_line("The first plan is not proven best, since the search stopped at its limit.");
    }
  }

  Goal goal_;
  DecideOptions options_;
  std::optional<std::size_t> top_;
  bool rows_have_intervals_;
};

}  // namespace

DecideOptions decide_options(const Network& network, const Settings& settings) {
  return {.actions = offered_actions(network, settings.levers("levers"),
                                     settings.actions("actions"), settings.actions("cost")),
          .direction = settings.flag("fall") ? Direction::kLower : Direction::kRaise,
          .budget = settings.number("budget"),
          .at_most = settings.count("at_most"),
          .assume = assumption_of(settings),
          .max_sweeps = settings.count("max_sweeps"),
          .intervals = is_fitted(network) && !settings.flag("no_intervals")};
}

QuestionDefinition decide_question() {
  return {
      .name = "decide",
      .summary = "What to do, given today's facts, values, costs and a budget",
      .example = {"churn.bif Onboarding Contract",
                  {{"outcome", "Cancels=yes"}, {"fall", ""}, {"evidence", "Usage=low"}}},
      .settings =
          {{.name = "levers",
            .kind = SettingKind::kLevers,
            .placeholder = "LEVER",
            .help = "Each is V, or V=s. Default: those with a cost, or else every cause but gates",
            .is_positional = true},
           {.name = "outcome",
            .kind = SettingKind::kOutcome,
            .placeholder = "Y=y",
            .help = "The event to move, or Y=y,z; the findings describe today, before acting",
            .excludes = {"value"}},
           value_setting(),
           {.name = "rise", .help = "Raise the goal, which is the default"},
           {.name = "fall", .help = "Lower the goal", .excludes = {"rise"}},
           {"cost", SettingKind::kCosts, "V=s:c",
            "What an action costs, or V:c for every state; repeat it for more"},
           {"actions", SettingKind::kActionFile, "FILE",
            "Actions from a CSV file, with the columns lever, state and cost"},
           {"budget", SettingKind::kAmount, "B", "What a plan of several actions may cost"},
           {"at_most", SettingKind::kWhole, "K",
            "The most actions in a plan. Default: 1, or any number within the budget"},
           assume_setting(),
           {"top", SettingKind::kCount, "N",
            "List the best N. Default: 10, or 1 for each of many cases"},
           {"max_sweeps", SettingKind::kCount, "N",
            "Stop a case's search after this many. Default: some seconds' worth"},
           {.name = "intervals",
            .help = "For a fitted model, give 95% intervals with many cases too"},
           {.name = "no_intervals",
            .help = "Leave them out for one case, which is quicker",
            .excludes = {"intervals"}},
           diagram_effort_setting()},
      .inquire = make<DecideInquiry>,
      .sets_rows_apart = true,
      .inquire_of_diagram = inquire_strategy};
}

}  // namespace fulldo::questions
