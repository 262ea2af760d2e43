#include "fulldo/pairs.hpp"

#include <algorithm>
#include <utility>

#include "model/front/room.hpp"
#include "model/front/wording.hpp"
#include "model/src/questions/aim.hpp"
#include "model/src/questions/circuit_inquiry.hpp"
#include "model/src/questions/doubts.hpp"
#include "model/src/questions/questions.hpp"
#include "model/src/questions/records.hpp"
#include "model/src/questions/showing.hpp"

namespace fulldo::questions {
namespace {

Records pair_records(std::span<const PairEffect> pairs) {
  return RecordsOf(pairs)
      .add("first_variable", &PairEffect::first_lever, "do")
      .add_state("first_state", &PairEffect::first_lever, &PairEffect::first_state, "do")
      .add("second_variable", &PairEffect::second_lever, "do")
      .add_state("second_state", &PairEffect::second_lever, &PairEffect::second_state, "do")
      .add("probability", &PairEffect::doing)
      .add("change", &PairEffect::change)
      .add("interaction", &PairEffect::interaction)
      .add_logarithm("log_probability", "probability")
      .add("status", front::status_of<PairEffect>)
      .done();
}

class PairsInquiry : public CircuitInquiry {
 public:
  PairsInquiry(const Aim& aim, const Settings& settings)
      : CircuitInquiry(aim.event.model),
        aim_(aim),
        doubts_(aim, settings),
        outcome_(aim.event.outcome),
        levers_(aim.levers),
        // The records of a pair take about as much again as the pair does.
        options_{.order = aim.order,
                 .top = settings.count("top").value_or(kAll),
                 .max_memory_bytes = aim.asked.max_memory_bytes() / 2} {}

  [[nodiscard]] Need need(const Query& query) const override {
    return {pairs_scope(query, outcome_, levers_)};
  }
  [[nodiscard]] std::size_t cells_per_case() const override {
    const std::size_t states = state_count(network(), levers_.variables());
    return 5 * states * states;
  }
  [[nodiscard]] AnswerSize answer_size() const override {
    constexpr std::size_t kCellsPerPair = 8;
    const std::size_t states = state_count(network(), levers_.variables());
    const std::size_t cells = kCellsPerPair * std::min(states * states / 2, options_.top);
    return {cells, cells, "name the levers, " + room::keep_fewer()};
  }
  [[nodiscard]] std::vector<VariableId> predicted() const override { return {outcome_.variable}; }

  [[nodiscard]] Answer evaluate(Evaluator& evaluator, const Batch& batch) const override {
    const auto rank = [&](const Query& query) { return ranked(evaluator, query, options_); };
    return ranking_of("effects", for_each_query(network(), batch, rank), &PairEffects::effects,
                      pair_records, "no_levers");
  }

  [[nodiscard]] Page describe(const Query& query, const Resources& resources) const override {
    if (options_.top != kAll) check_room_for_text();
    PairOptions options = options_;
    if (options.top == kAll) options.top = kDefaultTableRows;
    options.skip_idle_levers = levers_.empty();
    if (resources.progress) {
      options.progress = [&](double done) { resources.progress("ranking pairs", done); };
    }
    const PairEffects found = run_for_baseline(
        query, resources, [&](Evaluator& evaluator) { return ranked(evaluator, query, options); });
    Page page = aim_.baseline_page(query, *found.baseline);
    page.add_line("Interaction is the pair's change, less the changes that its two make alone.");
    doubts_.explain_intervals(page);
    const std::span<const PairEffect> apart = identified_part(found.apart);
    const std::size_t shown = found.effects.size() + found.apart.size();
    if (shown == 0) {
      page.add_line();
      page.add_line("There are not two levers that could move it.");
    }
    add_section(page, front::ranking_heading("Pairs", aim_.goal_order), found.effects,
                *found.baseline, query, resources);
    add_section(
        page,
        "Not ranked, because they affect the context, which describes the world after them:", apart,
        *found.baseline, query, resources);
    doubts_.add_unidentified(page, query, found.apart,
                             [&](const PairEffect& pair) { return name_of(pair); });
    add_total(page, shown, found.ranked_count + found.apart_count, "pair");
    if (!apart.empty()) aim_.suggest_deciding(page, {{"at_most", "2"}});
    return page;
  }

 private:
  [[nodiscard]] PairEffects ranked(Evaluator& evaluator, const Query& query,
                                   PairOptions options) const {
    const std::size_t top = std::exchange(options.top, doubts_.top_to_find(options.top));
    PairEffects found = pair_effects(evaluator, query, outcome_, levers_, options);
    doubts_.set_apart(std::span(&found, 1), query.batch(), top);
    return found;
  }

  [[nodiscard]] std::string name_of(const PairEffect& pair) const {
    return front::describe_states(network(), Assignments{{pair.first_lever, pair.first_state},
                                                         {pair.second_lever, pair.second_state}});
  }

  void add_section(Page& page, std::string_view heading, std::span<const PairEffect> pairs,
                   Wide baseline, const Query& query, const Resources& resources) const {
    if (pairs.empty()) return;
    const Records rows = aim_.gauge.in_units(pair_records(pairs));
    const auto name = [&](std::size_t i) { return name_of(pairs[i]); };
    // An interaction is rounded on the scale of its largest term.
    Column interactions = texts("Interaction", rows.size, [&](std::size_t i) {
      return aim_.gauge.change_text(pairs[i].interaction,
                                    baseline + pairs[i].doing.value_or(Wide{}));
    });
    interactions.look = Column::Look::kNumber;
    std::vector<Column> columns = {
        texts("Interventions", rows.size, name), numbers("Doing", rows.numbers("probability")),
        changes("Change", rows.numbers("change"), aim_.gauge.size(baseline))};
    std::vector<learning::EffectInterval> ends(rows.size);
    if (doubts_.gives_intervals()) {
      ends = doubts_.of_pairs(pair_records(pairs), 0, rows.size, query, resources);
      doubts_.add_columns(columns, ends, baseline);
    }
    const auto remark = [&](std::size_t i) {
      if (!pairs[i].doing) return std::string("makes the context impossible");
      return std::string(ends[i].change.is_thin ? front::kThinRemark : "");
    };
    columns.insert(columns.end(), {interactions, texts("", rows.size, remark)});
    page.add_table(table_of(std::move(columns)), heading);
  }

  Aim aim_;
  Doubts doubts_;
  Outcome outcome_;
  Levers levers_;
  PairOptions options_;
};

}  // namespace

std::unique_ptr<Inquiry> inquire_pairs(const CompiledModel& model, const Settings& settings) {
  return make_with_intervals<PairsInquiry>(model, settings);
}

}  // namespace fulldo::questions
