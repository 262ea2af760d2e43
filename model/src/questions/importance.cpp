// The importance measures of reliability engineering. All come from the sweep of the outcome, which
// gives Q₁ = P(outcome | do(failed)) and Q₀ = P(outcome | do(ok)) for every event at once. For a
// variable without parents, P(v, e) is θ(v) · P(e | do(v)), so only gates take passes for
// marginals.

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>

#include "circuits/support/names.hpp"
#include "fulldo/goal.hpp"
#include "fulldo/graph.hpp"
#include "fulldo/needed_scope.hpp"
#include "model/front/numbers.hpp"
#include "model/front/wording.hpp"
#include "model/src/questions/circuit_inquiry.hpp"
#include "model/src/questions/guesses.hpp"
#include "model/src/questions/questions.hpp"
#include "model/src/questions/records.hpp"
#include "model/src/questions/showing.hpp"

namespace fulldo::questions {
namespace importance {
namespace {

constexpr std::string_view kName = "importance";

struct Row {
  VariableId variable{};
  State failed = 0;
  State ok = 0;
  Quantity failure;
  Quantity if_failed;
  Quantity if_ok;
  Quantity birnbaum;
  Quantity criticality;
  Quantity diagnostic;
  Quantity achievement;
  Quantity reduction;
  std::string_view status;
  /// From 1. It is 0 for a row that stands apart.
  std::size_t rank = 0;
};

struct Case {
  std::optional<Wide> probability;
  std::vector<Row> ranked;
  std::vector<Row> apart;
  std::size_t count = 0;
};

struct Measure {
  std::string_view name;
  Quantity Row::* member;
};

constexpr std::array<Measure, 5> kMeasures = {{{"birnbaum", &Row::birnbaum},
                                               {"criticality", &Row::criticality},
                                               {"diagnostic", &Row::diagnostic},
                                               {"achievement", &Row::achievement},
                                               {"reduction", &Row::reduction}}};

Records records_of(std::span<const Row> rows) {
  RecordsOf records(rows);
  records.add("variable", &Row::variable)
      .add("rank", &Row::rank)
      .add_state("failed_state", &Row::variable, &Row::failed)
      .add_state("ok_state", &Row::variable, &Row::ok)
      .add("failure", &Row::failure)
      .add("if_failed", &Row::if_failed)
      .add("if_ok", &Row::if_ok);
  for (const auto& [name, member] : kMeasures) records.add(name, member);
  return records.add("status", &Row::status).done();
}

std::optional<State> state_named(const Variable& variable, std::string_view name) {
  for (State state = 0; state < std::ssize(variable.states); ++state) {
    if (equal_ignoring_case(variable.states[static_cast<std::size_t>(state)], name)) return state;
  }
  return std::nullopt;
}

bool is_basic(const Variable& variable) {
  return variable.parents.empty() && variable.mechanism != Mechanism::kLogic;
}

Outcome top_event(const Network& network) {
  std::vector<bool> has_child(network.size());
  for (const Variable& variable : network.variables()) {
    for (const VariableId parent : variable.parents) has_child[index(parent)] = true;
  }
  std::vector<VariableId> tops;
  for (std::uint32_t i = 0; i < network.size(); ++i) {
    if (!has_child[i] && !network.variables()[i].parents.empty()) tops.push_back(VariableId{i});
  }
  if (tops.size() == 1) {
    if (const auto failed = state_named(network[tops[0]], "failed")) return {tops[0], *failed};
  }
  // Sequences come last, and are the likeliest to be meant.
  constexpr std::size_t kMostListed = 12;
  std::ranges::reverse(tops);
  const std::string listed =
      front::describe_set(network, std::span(tops).first(std::min(tops.size(), kMostListed)));
  const std::string cause =
      tops.size() > 1 ? fmt::format("there are {} top events, {}{}", tops.size(),
                                    tops.size() > kMostListed ? "among them " : "", listed)
                      : "there is no top event with a state named 'failed'";
  throw Error(Errc::kInvalidArgument,
              fmt::format("{}; name the outcome with {}", cause, setting("outcome", "Y=y")));
}

/// The causes of the outcome that have no parents, and perhaps all its others.
Levers default_events(const Network& network, Outcome outcome, bool with_gates) {
  const std::vector<bool> is_cause = ancestors(network, {&outcome.variable, 1});
  std::vector<VariableId> events;
  for (std::uint32_t i = 0; i < network.size(); ++i) {
    const Variable& variable = network.variables()[i];
    if (!is_cause[i] || i == index(outcome.variable) || variable.states.size() < 2) continue;
    if (with_gates || is_basic(variable)) events.push_back(VariableId{i});
  }
  if (!events.empty()) return events;
  throw Error(Errc::kInvalidArgument,
              fmt::format("no basic event leads to {}; choose another outcome, or name the events",
                          quote(network[outcome.variable].name)));
}

bool is_larger(Wide a, Wide b) { return !a.is_zero() && (b.is_zero() || (a / b).value() > 1); }

std::optional<Wide> share(Wide part, Wide whole) {
  if (whole.is_zero()) return std::nullopt;
  return is_larger(part, whole) ? Wide{1} : part / whole;
}

/// P(e), and for each state P(e | do(v)) and P(v, e), by row.
struct Passes {
  std::vector<Wide> evidence;
  std::vector<Wide> doing;
  std::vector<Wide> seeing;
};

class ImportanceInquiry : public CircuitInquiry {
 public:
  ImportanceInquiry(const CompiledModel& model, const Settings& settings, Outcome outcome,
                    Levers events)
      : CircuitInquiry(model),
        outcome_(outcome),
        events_(std::move(events)),
        top_(settings.count("top")),
        by_(*std::ranges::find(kMeasures, settings.has("by") ? settings.text("by") : "criticality",
                               &Measure::name)) {
    events_.check(network());
    for (const VariableId id : events_.variables()) {
      if (network()[id].states.size() < 2) {
        throw Error(Errc::kInvalidArgument,
                    quote(network()[id].name) + " has one state, so it cannot fail; leave it out");
      }
      if (!is_basic(network()[id])) gates_.push_back(id);
    }
  }

  [[nodiscard]] Need need(const Query& query) const override {
    check_outcome_is_free(query.batch());
    Scope scope = needed_scope(Question::kSweep, query.narrowest_scope(), events_.variables());
    if (!gates_.empty()) scope = needed_scope(Question::kMarginals, std::move(scope), gates_);
    // A fixed finding folds into the circuit, which takes half the passes.
    const bool needs_both = has_context(query.batch()) || !gates_.empty();
    scope[index(outcome_.variable)].finding =
        needs_both ? FindingUse::kOptional : FindingUse::kFixed;
    scope[index(outcome_.variable)].fixed_state = needs_both ? 0 : outcome_.state;
    return {std::move(scope)};
  }
  [[nodiscard]] std::size_t cells_per_case() const override {
    constexpr std::size_t kCellsPerRow = 16;
    return kCellsPerRow * events_.variables().size();
  }
  [[nodiscard]] bool is_batched() const override { return true; }
  [[nodiscard]] std::vector<VariableId> predicted() const override { return {outcome_.variable}; }

  [[nodiscard]] RowAnswerer for_rows(const RowsToCome& rows,
                                     const Resources& resources) const override {
    RowsToCome widened = rows;
    if (!rows.observed.empty() || !rows.fully_forced.empty()) {
      widened.observed.push_back(outcome_.variable);
    }
    return CircuitInquiry::for_rows(widened, resources);
  }

  [[nodiscard]] Answer evaluate(Evaluator& evaluator, const Batch& batch) const override {
    const std::vector<Case> cases = measure(evaluator, batch, top_.value_or(kAll));
    Answer found{.cases = RecordsOf<Case>(cases)
                              .add("probability", &Case::probability)
                              .add_logarithm("log_probability", "probability")
                              .done()};
    found.lists.push_back(list_of(kName, cases, &Case::ranked, records_of));
    found.lists.push_back(list_of(kApart, cases, &Case::apart, records_of));
    for (const Case& each : cases) {
      const std::string_view status = each.ranked.empty() ? "all_apart" : kAnswered;
      found.statuses.push_back(each.probability ? status : kImpossible);
    }
    return found;
  }

  /// One query has its measures by variable, in file order, in place of a list.
  [[nodiscard]] Answer answer(const Query& query, const Resources& resources) const override {
    Case one = measure(query, resources, top_.value_or(kAll));
    Answer found{{kAnswered},
                 {},
                 RecordsOf(std::span<const Case>(&one, 1))
                     .add("probability", &Case::probability)
                     .add_logarithm("log_probability", "probability")
                     .done()};
    std::ranges::sort(one.ranked, {}, &Row::variable);
    for (const Row& row : one.ranked) found.variables.push_back(row.variable);
    if (one.ranked.empty()) found.lists.push_back({kName, records_of({}), {0}});
    for (Field& field : records_of(one.ranked).fields) {
      if (one.ranked.empty() || field.name == "variable") continue;
      found.cases.fields.push_back(
          {field.name, std::move(field.cells), Extent::kEachVariable, kName});
    }
    found.lists.push_back({kApart, records_of(one.apart), {one.apart.size()}});
    return found;
  }

  [[nodiscard]] Page describe(const Query& query, const Resources& resources) const override {
    const Case found = measure(query, resources, top_.value_or(kAll));
    const std::string event = front::describe_state(network(), outcome_.variable, outcome_.state);
    Page page;
    page.add_line(fmt::format("Q = {} = {}", front::describe_conditional(event, query),
                              front::format_number(*found.probability, 6)));
    add_section(page, found.ranked, *found.probability, fmt::format("By {}:", by_.name));
    add_section(page, found.apart, *found.probability,
                "Not ranked, because they affect the findings, which describe the world after the\n"
                "intervention. To take a part out of service, force it instead of observing it:");
    add_total(page, found.ranked.size() + found.apart.size(), found.count, "event");
    return page;
  }

 private:
  /// Without one, every P(context) is 1 and takes no pass.
  [[nodiscard]] static bool has_context(const Batch& batch) {
    return std::ranges::any_of(batch.findings, [](State state) { return state != kNone; }) ||
           std::ranges::count(batch.interventions, kEveryState) > 0;
  }

  void check_outcome_is_free(const Batch& batch) const {
    for (std::size_t cell = index(outcome_.variable); cell < batch.findings.size();
         cell += network().size()) {
      const bool is_forced = !batch.interventions.empty() && batch.interventions[cell] != kNone;
      if (batch.findings[cell] == kNone && !is_forced) continue;
      throw Error(
          Errc::kInvalidArgument,
          fmt::format("the outcome {} is already {}, so nothing can move it; remove that or "
                      "choose another outcome",
                      quote(network()[outcome_.variable].name),
                      is_forced ? "under an intervention" : "observed"));
    }
  }

  [[nodiscard]] Passes run_passes(Evaluator& evaluator, const Batch& batch) const {
    Passes passes{
        std::vector<Wide>(batch.rows, Wide{1}),
        std::vector<Wide>(batch.rows * state_count(network(), events_.variables()), Wide{1}),
        {}};
    if (!gates_.empty()) {
      passes.seeing.resize(batch.rows * state_count(network(), gates_));
      std::vector<Wide> evidence(batch.rows);
      evaluator.joints(batch, evidence, passes.seeing, gates_);
    }
    if (has_context(batch)) {
      evaluator.sweep(batch, passes.evidence, passes.doing, events_.variables());
    }
    return passes;
  }

  [[nodiscard]] Case measure(const Query& query, const Resources& resources,
                             std::size_t top) const {
    Case found = run(query, resources, [&](Evaluator& evaluator) {
      return std::move(measure(evaluator, query.batch(), top).front());
    });
    if (!found.probability) reject_impossible(model(), query, resources);
    return found;
  }

  [[nodiscard]] std::vector<Case> measure(Evaluator& evaluator, const Batch& batch,
                                          std::size_t top) const {
    check_outcome_is_free(batch);
    std::vector<State> findings(batch.findings.begin(), batch.findings.end());
    for (std::size_t row = 0; row < batch.rows; ++row) {
      findings[row * network().size() + index(outcome_.variable)] = outcome_.state;
    }
    const Passes with =
        run_passes(evaluator, {batch.rows, findings, batch.interventions, batch.likelihoods});
    const Passes without = run_passes(evaluator, batch);

    std::vector<Case> cases(batch.rows);
    Query context(network());
    for (std::size_t row = 0; row < batch.rows; ++row) {
      Case& each = cases[row];
      each.probability = share(with.evidence[row], without.evidence[row]);
      if (!each.probability) continue;
      context.assign(batch, row);
      std::vector<std::uint8_t> reaches(network().size());
      if (has_context(context.batch()))
        std::ranges::copy(evaluator.reaches_evidence(context), reaches.begin());
      Place place{row, row * with.doing.size() / batch.rows, row * with.seeing.size() / batch.rows};
      for (const VariableId id : events_.variables()) {
        Row found = row_for(context, id, with, without, place);
        found.status = front::lever_status(found.birnbaum.is_defined(), reaches[index(id)] != 0);
        (found.status == kAnswered ? each.ranked : each.apart).push_back(found);
        place.doing += network()[id].states.size();
        place.seeing += is_basic(network()[id]) ? 0 : network()[id].states.size();
      }
      each.count = events_.variables().size();
      for (std::vector<Row>* rows : {&each.ranked, &each.apart}) rank(*rows, top);
      for (std::size_t i = 0; i < each.ranked.size(); ++i) each.ranked[i].rank = i + 1;
    }
    return cases;
  }

  /// Of a case, and of one variable's first state, in Passes.
  struct Place {
    std::size_t row;
    std::size_t doing;
    std::size_t seeing;
  };

  /// The states named failed and ok. Where there are none, those that do most and least harm.
  template <class Doing>
  [[nodiscard]] std::pair<State, State> states_of(VariableId id, const Doing& doing) const {
    const Variable& variable = network()[id];
    std::optional<State> worst;
    std::optional<State> best;
    const auto harm = [&](State state) { return doing(state).value_or(Wide{}); };
    for (State state = 0; state < std::ssize(variable.states); ++state) {
      if (events_.allows(id, state) && (!worst || is_larger(harm(state), harm(*worst))))
        worst = state;
    }
    const std::optional<State> named = state_named(variable, "failed");
    const State failed = named && events_.allows(id, *named) ? *named : *worst;
    for (State state = 0; state < std::ssize(variable.states); ++state) {
      if (state != failed && (!best || is_larger(harm(*best), harm(state)))) best = state;
    }
    const std::optional<State> ok = state_named(variable, "ok");
    return {failed, ok && *ok != failed ? *ok : *best};
  }

  [[nodiscard]] Row row_for(const Query& context, VariableId id, const Passes& with,
                            const Passes& without, Place place) const {
    const auto doing = [&](State state) {
      const std::size_t cell = place.doing + static_cast<std::size_t>(state);
      return share(with.doing[cell], without.doing[cell]);
    };
    Row row{id};
    std::tie(row.failed, row.ok) = states_of(id, doing);
    const auto failed = static_cast<std::size_t>(row.failed);
    const auto failure_in = [&](const Passes& passes) {
      if (!is_basic(network()[id]))
        return share(passes.seeing[place.seeing + failed], passes.evidence[place.row]);
      const State forced = context.intervention(id);
      double theta = forced == row.failed || forced == kEveryState ? 1 : 0;
      if (forced == kNone) theta = network()[id].parameters[failed];
      return share(Wide{theta} * passes.doing[place.doing + failed], passes.evidence[place.row]);
    };
    const Wide q = *share(with.evidence[place.row], without.evidence[place.row]);
    const Wide failure = *failure_in(without);
    const std::optional<Wide> if_failed = doing(row.failed);
    const std::optional<Wide> if_ok = doing(row.ok);
    row.failure = failure;
    row.diagnostic = failure_in(with);
    row.if_failed = if_failed;
    row.if_ok = if_ok;
    if (if_failed && !q.is_zero()) row.achievement = *if_failed / q;
    if (if_ok && !if_ok->is_zero()) row.reduction = q / *if_ok;
    if (!if_failed || !if_ok) return row;
    const Change change = change_between(*if_ok, *if_failed);
    row.birnbaum = change;
    if (!q.is_zero()) row.criticality = Change{change.size * failure / q, change.falls};
    return row;
  }

  [[nodiscard]] static bool removes_all_risk(const Row& row) {
    return row.if_ok.is_defined() && row.if_ok.size().is_zero() && row.criticality.is_defined();
  }

  void rank(std::vector<Row>& rows, std::size_t top) const {
    // Equal parts get numbers that differ by rounding alone, and should stay in file order.
    const auto rounded = [](Quantity number) {
      constexpr double kDigits = 1e9;
      if (!number.is_defined()) return std::pair(-2, 0.0);
      if (number.size().is_zero()) return std::pair(0, 0.0);
      const int sign = number.is_negative() ? -1 : 1;
      return std::pair(sign, sign * std::round(kDigits * number.log()));
    };
    std::vector<std::pair<std::array<std::pair<int, double>, 2>, Row>> keyed;
    for (const Row& row : rows) {
      const bool is_infinite = by_.member == &Row::reduction && removes_all_risk(row);
      keyed.push_back(
          {{is_infinite ? std::pair(2, 0.0) : rounded(row.*by_.member), rounded(row.birnbaum)},
           row});
    }
    std::ranges::stable_sort(keyed, std::greater(), &decltype(keyed)::value_type::first);
    rows.resize(std::min(rows.size(), top));
    for (std::size_t i = 0; i < rows.size(); ++i) rows[i] = keyed[i].second;
  }

  void add_section(Page& page, std::span<const Row> rows, Wide probability,
                   std::string_view heading) const {
    if (rows.empty()) return;
    const Records records = records_of(rows);
    const auto name = [&](std::size_t i) {
      const Variable& variable = network()[rows[i].variable];
      return state_named(variable, "failed") == rows[i].failed
                 ? variable.name
                 : front::describe_state(network(), rows[i].variable, rows[i].failed);
    };
    Column birnbaum = changes("Birnbaum", records.numbers("birnbaum"), probability);
    Column criticality = changes("Criticality", records.numbers("criticality"), Wide{});
    Column reduction = numbers("RRW", records.numbers("reduction"), 3);
    for (std::size_t i = 0; i < rows.size(); ++i) {
      if (birnbaum.cells[i] == "~0") criticality.cells[i] = "~0";
      if (removes_all_risk(rows[i])) reduction.cells[i] = "inf";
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

  Outcome outcome_;
  Levers events_;
  /// Those of the events whose marginals take passes.
  std::vector<VariableId> gates_;
  std::optional<std::size_t> top_;
  Measure by_;
};

std::unique_ptr<Inquiry> inquire_importance(const CompiledModel& model, const Settings& settings) {
  const Network& network = model.network();
  const Outcome outcome =
      settings.has("outcome") ? settings.outcome("outcome") : top_event(network);
  Levers events = settings.levers("levers");
  if (events.empty()) events = default_events(network, outcome, settings.flag("gates"));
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
}  // namespace importance

QuestionDefinition importance_question() {
  SettingDefinition by{.name = "by",
                       .kind = SettingKind::kText,
                       .placeholder = "NAME",
                       .help =
                           "Rank by birnbaum, criticality (the default), diagnostic, achievement "
                           "or reduction",
                       .excludes = {"pairs"}};
  for (const importance::Measure& measure : importance::kMeasures)
    by.choices.push_back(measure.name);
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
          .inquire = importance::inquire_importance,
          .sets_rows_apart = true};
}

}  // namespace fulldo::questions
