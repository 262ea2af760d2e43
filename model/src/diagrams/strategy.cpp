// `decide` on a diagram: the greatest expected utility, and each decision's policy.

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <numeric>

#include "model/front/numbers.hpp"
#include "model/front/room.hpp"
#include "model/front/wording.hpp"
#include "model/src/diagrams/diagram_inquiry.hpp"
#include "model/src/questions/questions.hpp"
#include "model/src/questions/showing.hpp"

namespace fulldo::questions {
namespace {

constexpr std::size_t kDefaultSituations = 20;
constexpr std::size_t kFieldsOfAnOption = 6;

/// One option of one decision, in one situation.
struct OptionRow {
  const DecisionRule* rule;
  const Situation* situation;
  State option;
};

struct Solution {
  std::optional<Strategy> strategy;
  std::vector<std::vector<Situation>> situations;
  /// For each rule, how many situations there are, listed or not.
  std::vector<std::size_t> counts;
};

/// Keeps their order.
void keep_likeliest(std::vector<Situation>& situations, std::size_t count) {
  if (situations.size() <= count) return;
  std::ranges::stable_sort(situations, std::greater(), &Situation::probability);
  situations.resize(count);
  std::ranges::sort(situations, {}, &Situation::states);
}

/// Puts each rule's variables in the file's order, in place of the solver's. The rules' choices no
/// longer fit, and are dropped.
void put_in_file_order(DecisionRule& rule, std::vector<Situation>& situations) {
  std::vector<std::size_t> places(rule.observed.size());
  std::iota(places.begin(), places.end(), 0);
  std::ranges::sort(places, {}, [&](std::size_t place) { return rule.observed[place]; });
  std::ranges::sort(rule.observed);
  rule.choices.resize(rule.is_forced ? 1 : 0);
  for (Situation& situation : situations) {
    const std::vector<State> states = situation.states;
    std::ranges::transform(places, situation.states.begin(),
                           [&](std::size_t place) { return states[place]; });
  }
  std::ranges::sort(situations, {}, &Situation::states);
}

Records option_records(std::span<const OptionRow> rows) {
  const auto decision = [](const OptionRow& row) { return row.rule->decision; };
  const auto given = [](const OptionRow& row) {
    Assignments seen;
    seen.reserve(row.rule->observed.size());
    for (const VariableId id : row.rule->observed)
      seen.emplace_back(id, row.situation->states[seen.size()]);
    return seen;
  };
  return RecordsOf(rows)
      .add("decision", decision)
      .add("given", given)
      .add("probability", [](const OptionRow& row) { return row.situation->probability; })
      .add_state("option", decision, &OptionRow::option)
      .add("worth", [](const OptionRow& row) { return row.situation->worth[row.option]; })
      .add("chosen", [](const OptionRow& row) { return row.option == row.situation->choice; })
      .done();
}

List policy_list(std::span<const Solution> solutions) {
  std::vector<OptionRow> rows;
  std::vector<std::size_t> ends;
  for (const Solution& solution : solutions) {
    for (std::size_t i = 0; solution.strategy && i < solution.situations.size(); ++i) {
      for (const Situation& situation : solution.situations[i]) {
        for (State option = 0; option < std::ssize(situation.worth); ++option) {
          rows.push_back({&solution.strategy->rules[i], &situation, option});
        }
      }
    }
    ends.push_back(rows.size());
  }
  return {"policies", option_records(rows), std::move(ends)};
}

class StrategyInquiry : public DiagramInquiry {
 public:
  using DiagramInquiry::DiagramInquiry;

  [[nodiscard]] Answer evaluate(const Batch& batch, bool is_table,
                                const Resources& resources) const override {
    Answer found;
    const std::vector<Solution> cases = solve_cases(
        found, batch, is_table, resources,
        [&](const Query& query) { return solution_for(query, top().value_or(kAll), resources); });
    const auto number = [](double Strategy::* member) {
      return [=](const Solution& each) {
        return each.strategy ? Quantity(*each.strategy.*member) : Quantity();
      };
    };
    found.cases =
        RecordsOf<Solution>(cases)
            .add("value", number(&Strategy::value))
            .add("optimal",
                 [](const Solution& each) { return each.strategy && each.strategy->is_optimal(); })
            .add("bound", number(&Strategy::bound))
            .add("recall",
                 [&](const Solution&) { return front::name_of(network().diagram().recall); })
            .done();
    found.lists.push_back(policy_list(cases));
    return found;
  }

  [[nodiscard]] Page describe(const Query& query, const Resources& resources) const override {
    const Solution solution = solved(query, resources, [&](const Query& asked) {
      return solution_for(asked, top().value_or(kDefaultSituations), resources);
    });
    const Strategy& strategy = solution.strategy.value();
    Page page = value_page(query, strategy);
    for (std::size_t i = 0; i < strategy.rules.size(); ++i) {
      const DecisionRule& rule = strategy.rules[i];
      const Variable& decision = network()[rule.decision];
      if (rule.is_forced) {
        page.add_line();
        page.add_line(
            fmt::format("{} is {}.", decision.name, decision.states[rule.choices.front()]));
        continue;
      }
      page.add_table(policy_table(rule, solution.situations[i]),
                     decision.name + ", with the expected utility of each option:");
      add_total(page, solution.situations[i].size(), solution.counts[i], "situation");
    }
    return page;
  }

 private:
  [[nodiscard]] Solution solution_for(const Query& query, std::size_t most,
                                      const Resources& resources) const {
    const StrategyOptions options = options_for(query, resources);
    Strategy strategy = best_strategy(network(), options);
    Solution solution{.situations = situations(network(), strategy, options)};
    std::size_t cells = 0;
    for (std::size_t i = 0; i < strategy.rules.size(); ++i) {
      solution.counts.push_back(solution.situations[i].size());
      keep_likeliest(solution.situations[i], most);
      put_in_file_order(strategy.rules[i], solution.situations[i]);
      const DecisionRule& rule = strategy.rules[i];
      cells += solution.situations[i].size() * network()[rule.decision].states.size() *
               (rule.observed.size() + kFieldsOfAnOption);
    }
    room::check(model(), room::number_bytes(cells), room::keep_fewer());
    solution.strategy = std::move(strategy);
    return solution;
  }

  [[nodiscard]] Table policy_table(const DecisionRule& rule,
                                   std::span<const Situation> rows) const {
    const Variable& decision = network()[rule.decision];
    std::vector<Column> columns;
    for (std::size_t v = 0; v < rule.observed.size(); ++v) {
      const Variable& seen = network()[rule.observed[v]];
      columns.push_back(texts(seen.name, rows.size(),
                              [&](std::size_t i) { return seen.states[rows[i].states[v]]; }));
    }
    columns.push_back(texts("Choose", rows.size(),
                            [&](std::size_t i) { return decision.states[rows[i].choice]; }));
    const auto add_numbers = [&](std::string heading, const auto& text) {
      columns.emplace_back(texts(std::move(heading), rows.size(), text)).look =
          Column::Look::kNumber;
    };
    if (!rule.observed.empty()) {
      add_numbers("Probability",
                  [&](std::size_t i) { return front::format_number({rows[i].probability}); });
    }
    for (std::size_t option = 0; option < decision.states.size(); ++option) {
      add_numbers(decision.states[option],
                  [&](std::size_t i) { return format_utility(rows[i].worth[option]); });
    }
    return table_of(std::move(columns));
  }
};

}  // namespace

std::unique_ptr<Inquiry> inquire_strategy(const CompiledModel& model, const Settings& settings) {
  if (settings.has("outcome") || settings.has("value")) return nullptr;
  for (const SettingDefinition& definition : question_named("decide").settings) {
    if (definition.name == "top" || definition.name == "effort" || !settings.has(definition.name))
      continue;
    throw Error(Errc::kInvalidArgument,
                fmt::format("a diagram has its own decisions and utilities; leave out {}, or give "
                            "a goal with {} or {}",
                            definition.is_positional ? "the levers" : setting(definition.name),
                            setting("outcome"), setting("value")));
  }
  return make<StrategyInquiry>(model, settings);
}

}  // namespace fulldo::questions
