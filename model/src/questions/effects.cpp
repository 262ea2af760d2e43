#include "fulldo/effects.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <memory>

#include "model/front/goal_wording.hpp"
#include "model/front/wording.hpp"
#include "model/src/questions/aim.hpp"
#include "model/src/questions/circuit_inquiry.hpp"
#include "model/src/questions/doubts.hpp"
#include "model/src/questions/questions.hpp"
#include "model/src/questions/records.hpp"
#include "model/src/questions/seeing.hpp"
#include "model/src/questions/showing.hpp"

namespace fulldo::questions {
namespace {

using Intervals = std::optional<learning::EffectIntervals>;

Records effect_records(std::span<const Effect> effects) {
  return RecordsOf(effects)
      .add("variable", &Effect::lever, "do")
      .add_state("state", &Effect::lever, &Effect::state, "do")
      .add("probability", &Effect::doing)
      .add("change", &Effect::change)
      .add("ratio", &Effect::ratio)
      .add("seeing", &Effect::seeing)
      .add_logarithm("log_probability", "probability")
      .add_logarithm("log_seeing", "seeing")
      .add("status", front::status_of<Effect>)
      .done();
}

class EffectsInquiry : public CircuitInquiry {
 public:
  EffectsInquiry(const Aim& aim, const Settings& settings)
      : CircuitInquiry(aim.event.model),
        aim_(aim),
        doubts_(aim, settings),
        outcome_(aim.event.outcome),
        levers_(aim.levers),
        options_{aim.order, settings.count("top").value_or(kAll)} {}

  [[nodiscard]] Need need(const Query& query) const override {
    return {effects_scope(query.narrowest_scope(), outcome_, levers_, options_)};
  }
  [[nodiscard]] std::size_t cells_per_case() const override {
    constexpr std::size_t kCellsPerEffect = 10;
    return kCellsPerEffect * state_count(network(), levers_.variables());
  }
  [[nodiscard]] bool is_batched() const override { return true; }
  [[nodiscard]] std::vector<VariableId> predicted() const override { return {outcome_.variable}; }

  [[nodiscard]] Answer evaluate(Evaluator& evaluator, const Batch& batch) const override {
    EffectOptions options = options_;
    options.top = doubts_.top_to_find(options_.top);
    std::vector<Effects> found = effects(evaluator, batch, outcome_, levers_, options);
    doubts_.set_apart(std::span(found), batch, options_.top);
    return ranking_of("effects", found, &Effects::effects, effect_records, "no_levers");
  }

  [[nodiscard]] Answer answer(const Query& query, const Resources& resources) const override {
    try {
      return CircuitInquiry::answer(query, resources);
    } catch (const Error& error) {
      return with_less_seeing(error, doing_need(query), resources)->answer(query, resources);
    }
  }

  [[nodiscard]] RowAnswerer for_rows(const RowsToCome& rows,
                                     const Resources& resources) const override {
    try {
      return CircuitInquiry::for_rows(rows, resources);
    } catch (const Error& error) {
      const auto lesser = with_less_seeing(error, rows.widen(doing_need(rows.shared)), resources);
      RowAnswerer answerer = lesser->for_rows(rows, resources);
      answerer.answer = [lesser, answer = answerer.answer](const Batch& batch,
                                                           const Resources& allowed) {
        return answer(batch, allowed);
      };
      return answerer;
    }
  }

  [[nodiscard]] Page describe(const Query& query, const Resources& resources) const override {
    try {
      return page_for(query, resources);
    } catch (const Error& error) {
      return with_less_seeing(error, doing_need(query), resources)->page_for(query, resources);
    }
  }

 private:
  [[nodiscard]] Need doing_need(const Query& query) const {
    return {effects_scope(query.narrowest_scope(), outcome_, levers_,
                          {.seen = std::vector<VariableId>()})};
  }

  /// This inquiry with only the seeing that fits, if that can mend `error`, which it otherwise
  /// throws.
  [[nodiscard]] std::shared_ptr<EffectsInquiry> with_less_seeing(const Error& error,
                                                                 const Need& doing,
                                                                 const Resources& resources) const {
    if (error.code() != Errc::kTooLarge || options_.seen) throw error;
    const auto lesser = std::make_shared<EffectsInquiry>(*this);
    lesser->options_.seen = affordable_seeing(model(), doing, levers_, resources);
    return lesser;
  }

  [[nodiscard]] Page page_for(const Query& query, const Resources& resources) const {
    // The whole ranking, since rows far down it can be the ones that mislead.
    EffectOptions whole = options_;
    whole.top = kAll;
    Effects found = run_for_baseline(query, resources, [&](Evaluator& evaluator) {
      return effects(evaluator, query, outcome_, levers_, whole);
    });
    doubts_.set_apart(std::span(&found, 1), query.batch(), kAll);
    const Intervals intervals = doubts_.of_effects(query, resources);
    const Wide baseline = *found.baseline;
    Page page = aim_.baseline_page(query, baseline);
    const Goal& goal = aim_.gauge.goal();
    page.add_line(fmt::format("Doing:    that {} if you force the variable into the state",
                              front::noun_of(goal)));
    page.add_line(fmt::format("Seeing:   that {} among the cases that are in the state anyway",
                              front::noun_of(goal)));
    page.add_line(goal.is_probability ? "Change and Ratio compare Doing with the baseline."
                                      : "Change compares Doing with the baseline.");
    doubts_.explain_intervals(page);

    const std::span<const Effect> shown = worth_showing(found.effects, baseline);
    if (shown.empty()) {
      page.add_line();
      page.add_line(fmt::format("No ranked intervention {}s it.", front::verb_of(aim_.goal_order)));
    }
    add_section(page, front::ranking_heading("Interventions", aim_.goal_order), shown, baseline,
                intervals, true);
    if (is_summary() && options_.order == Order::kAbsolute) {
      add_section(page, "These look strong when seen, but forcing them does much less:",
                  front::misleading(std::span(found.effects).subspan(shown.size()),
                                    shown.empty() ? Wide{} : shown.back().change->size, baseline),
                  baseline, intervals, false);
    }
    const std::span<const Effect> apart = first_rows(identified_part(found.apart));
    add_section(page,
                "Not ranked, because they affect the context. The context describes the world "
                "after the\nintervention, not today's, so these rows hold fixed something that "
                "the lever would move:",
                apart, baseline, intervals, false);
    doubts_.add_unidentified(page, query, found.apart, [&](const Effect& effect) {
      const Variable& lever = network()[effect.lever];
      return lever.details.was_hidden
                 ? lever.name + " (hidden)"
                 : front::describe_state(network(), effect.lever, effect.state);
    });
    add_total(page, shown.size() + apart.size(),
              found.ranked_count + identified_part(found.apart).size(), "intervention");
    if (!apart.empty()) aim_.suggest_deciding(page);
    return page;
  }

  /// Levers that are named or counted are listed whatever they do.
  [[nodiscard]] bool is_summary() const { return options_.top == kAll && levers_.empty(); }

  [[nodiscard]] std::span<const Effect> first_rows(std::span<const Effect> all) const {
    return all.first(std::min(all.size(), options_.top == kAll ? kDefaultTableRows : options_.top));
  }

  [[nodiscard]] std::span<const Effect> worth_showing(std::span<const Effect> ranked,
                                                      Wide baseline) const {
    const Order order = options_.order;
    const auto moves = [&](const Effect& effect) {
      return effect.change && front::is_real(*effect.change, baseline) &&
             (order == Order::kAbsolute || effect.change->falls == (order == Order::kFall));
    };
    std::span<const Effect> shown = first_rows(ranked);
    while (is_summary() && !shown.empty() && !moves(shown.back())) {
      shown = shown.first(shown.size() - 1);
    }
    return shown;
  }

  void add_section(Page& page, std::string_view heading, std::span<const Effect> shown,
                   Wide baseline, const Intervals& intervals, bool has_bars) const {
    if (shown.empty()) return;
    const Records rows = aim_.gauge.in_units(effect_records(shown));
    const Wide rounding = aim_.gauge.size(baseline);
    const auto name = [&](std::size_t i) {
      return front::describe_state(network(), shown[i].lever, shown[i].state);
    };
    std::vector<learning::EffectInterval> ends;
    for (std::size_t i = 0; intervals && i < shown.size(); ++i)
      ends.push_back(intervals->of(shown[i]));
    const auto remark = [&](std::size_t i) {
      if (intervals && ends[i].change.is_thin) return std::string(front::kThinRemark);
      return front::remark_on(shown[i], baseline);
    };
    std::vector<Column> columns = {texts("Intervention", rows.size, name),
                                   numbers("Doing", rows.numbers("probability")),
                                   numbers("Seeing", rows.numbers("seeing")),
                                   changes("Change", rows.numbers("change"), rounding)};
    if (intervals) doubts_.add_columns(columns, ends, baseline);
    if (aim_.gauge.goal().is_probability)
      columns.push_back(numbers("Ratio", rows.numbers("ratio"), 3));
    if (has_bars) columns.push_back(change_bars(rows.numbers("change"), rounding));
    columns.push_back(texts("", rows.size, remark));
    page.add_table(table_of(std::move(columns)), heading);
  }

  Aim aim_;
  Doubts doubts_;
  Outcome outcome_;
  Levers levers_;
  EffectOptions options_;
};

std::unique_ptr<Inquiry> inquire_effects(const CompiledModel& model, const Settings& settings) {
  return settings.flag("pairs") ? inquire_pairs(model, settings)
                                : make_with_intervals<EffectsInquiry>(model, settings);
}

}  // namespace

QuestionDefinition effects_question() {
  QuestionDefinition question{
      .name = "effects",
      .summary = "Rank interventions by how far they move an outcome",
      .example = {"sprinkler.bif", {{"outcome", "Slippery=yes"}, {"evidence", "Season=summer"}}},
      .settings = ranking_settings(),
      .inquire = inquire_effects,
      .sets_rows_apart = true};
  question.settings.push_back({.name = "pairs", .help = "Rank pairs of interventions"});
  question.settings.push_back(
      {.name = "intervals", .help = "For a fitted model, give 95% intervals with many cases too"});
  question.settings.push_back({.name = "no_intervals",
                               .help = "Leave them out for one case, which is quicker",
                               .excludes = {"intervals"}});
  return question;
}

}  // namespace fulldo::questions
