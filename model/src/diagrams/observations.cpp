// `information` on a diagram: what it is worth to observe each variable before each decision.

#include <algorithm>

#include "model/src/diagrams/diagram_inquiry.hpp"
#include "model/src/questions/questions.hpp"
#include "model/src/questions/showing.hpp"

namespace fulldo::questions {
namespace {

struct Observations {
  std::optional<double> baseline;
  std::vector<ValueOfObserving> values;
};

Records observation_records(std::span<const ValueOfObserving> values) {
  return RecordsOf(values)
      .add("variable", &ValueOfObserving::variable)
      .add("before", &ValueOfObserving::decision)
      .add("gain", &ValueOfObserving::gain)
      .add("exact", &ValueOfObserving::is_exact)
      .done();
}

class ObservationsInquiry : public DiagramInquiry {
 public:
  ObservationsInquiry(const CompiledModel& model, const Settings& settings)
      : DiagramInquiry(model, settings),
        candidates_(settings.variables("variables")),
        before_(settings.variables("before")) {}

  [[nodiscard]] Answer evaluate(const Batch& batch, bool is_table,
                                const Resources& resources) const override {
    Answer found;
    const auto cases = solve_cases(found, batch, is_table, resources, [&](const Query& query) {
      const StrategyOptions options = options_for(query, resources);
      Observations each{best_strategy(network(), options).value,
                        values_of_observing(network(), candidates_, before_, options)};
      each.values.resize(std::min(each.values.size(), top().value_or(kAll)));
      if (each.values.empty()) found.statuses.back() = "no_candidates";
      return each;
    });
    found.cases = RecordsOf<Observations>(cases).add("baseline", &Observations::baseline).done();
    found.lists.push_back(list_of("variables", cases, &Observations::values, observation_records));
    return found;
  }

  [[nodiscard]] Page describe(const Query& query, const Resources& resources) const override {
    const StrategyOptions options = options_for(query, resources);
    Page page = value_page(query, solved(query, resources, [&](const Query&) {
                             return best_strategy(network(), options);
                           }));
    const std::vector<ValueOfObserving> values =
        values_of_observing(network(), candidates_, before_, options);
    if (values.empty()) {
      page.add_line("No variable is left that a decision could observe.");
      return page;
    }
    const std::size_t shown = std::min(values.size(), top().value_or(kDefaultTableRows));
    Column gains =
        texts("Gain", shown, [&](std::size_t i) { return format_utility(values[i].gain); });
    gains.look = Column::Look::kNumber;
    const double most = values.front().gain;
    page.add_table(
        table_of({texts("Variable", shown,
                        [&](std::size_t i) { return network()[values[i].variable].name; }),
                  texts("Before", shown,
                        [&](std::size_t i) { return network()[values[i].decision].name; }),
                  gains,
                  bars(shown, [&](std::size_t i) { return most > 0 ? values[i].gain / most : 0; }),
                  texts("", shown,
                        [&](std::size_t i) { return values[i].is_exact ? "" : "not proven"; })}),
        "Observing one variable before one decision adds:");
    add_total(page, shown, values.size(), "observation");
    return page;
  }

 private:
  std::vector<VariableId> candidates_;
  std::vector<VariableId> before_;
};

}  // namespace

std::unique_ptr<Inquiry> inquire_observations(const CompiledModel& model,
                                              const Settings& settings) {
  return settings.has("target") ? nullptr : make<ObservationsInquiry>(model, settings);
}

}  // namespace fulldo::questions
