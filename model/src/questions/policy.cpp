#include <fmt/format.h>

#include <algorithm>

#include "fulldo/best_policy.hpp"
#include "model/front/cells.hpp"
#include "model/front/wording.hpp"
#include "model/src/questions/aim.hpp"
#include "model/src/questions/circuit_inquiry.hpp"
#include "model/src/questions/doubts.hpp"
#include "model/src/questions/questions.hpp"
#include "model/src/questions/records.hpp"
#include "model/src/questions/showing.hpp"

namespace fulldo::questions {
namespace {

class PolicyInquiry : public CircuitInquiry {
 public:
  PolicyInquiry(const Aim& aim, const Settings& settings)
      : CircuitInquiry(aim.event.model.with_full_tables(aim.levers.variables())),
        aim_(aim),
        doubts_(aim, settings),
        outcome_(aim.event.outcome),
        levers_(aim.levers),
        direction_(settings.flag("fall") != aim.gauge.is_reversed() ? Direction::kLower
                                                                    : Direction::kRaise),
        top_(settings.count("top")) {}

  [[nodiscard]] Need need(const Query& query) const override {
    return {slopes_scope(query, outcome_), true};
  }
  [[nodiscard]] std::size_t cells_per_case() const override {
    return parameter_count(network(), levers_.variables());
  }
  [[nodiscard]] std::vector<VariableId> predicted() const override { return {outcome_.variable}; }

  [[nodiscard]] Answer evaluate(Evaluator& evaluator, const Batch& batch) const override {
    const auto rank = [&](const Query& query) { return best(evaluator, query, kAll); };
    const auto records_of = [&](std::span<const BestPolicy> policies) { return records(policies); };
    return ranking_of("policies", for_each_query(network(), batch, rank), &BestPolicies::policies,
                      records_of, "no_levers");
  }

  [[nodiscard]] Page describe(const Query& query, const Resources& resources) const override {
    const BestPolicies found = run_for_baseline(query, resources, [&](Evaluator& evaluator) {
      return best(evaluator, query, kDefaultTableRows);
    });
    Page page = aim_.baseline_page(query, *found.baseline);
    page.add_line(fmt::format("The best policy to {} it sets a lever after looking at its parents.",
                              aim_.goal_order == Order::kFall ? "lower" : "raise"));
    page.add_line("Change compares it with the baseline, and Gain with the best constant.");
    add_section(page, "", found.policies, *found.baseline);
    for (const BestPolicy& policy : found.policies) add_rules(page, policy);
    add_section(
        page, "Not ranked, because they affect the context, which describes the world after them:",
        identified_part(found.apart), *found.baseline);
    doubts_.add_unidentified(page, query, found.apart, [&](const BestPolicy& policy) {
      return network()[policy.lever].name;
    });
    add_total(page, found.policies.size() + found.apart.size(),
              found.ranked_count + found.apart_count, "lever");
    return page;
  }

 private:
  [[nodiscard]] BestPolicies best(Evaluator& evaluator, const Query& query,
                                  std::size_t default_top) const {
    const std::size_t top = top_.value_or(default_top);
    BestPolicies found =
        best_policies(evaluator, query, outcome_, levers_, direction_, doubts_.top_to_find(top));
    doubts_.set_apart(std::span(&found, 1), query.batch(), top);
    return found;
  }

  [[nodiscard]] Records records(std::span<const BestPolicy> policies) const {
    const auto parents = [&](const BestPolicy& policy) { return network()[policy.lever].parents; };
    const auto choices = [](const BestPolicy& policy) {
      std::vector<StateOf> states;
      states.reserve(policy.choices.size());
      for (const State state : policy.choices) states.push_back({policy.lever, state});
      return states;
    };
    const auto if_possible = [](auto member) {
      return [member](const BestPolicy& policy) {
        return policy.is_possible && policy.is_identified ? Quantity(policy.*member) : Quantity();
      };
    };
    const auto status = [](const BestPolicy& policy) {
      return !policy.is_identified
                 ? front::kNotIdentified
                 : front::lever_status(policy.is_possible, policy.reaches_context);
    };
    return RecordsOf(policies)
        .add("variable", &BestPolicy::lever)
        .add("parents", parents)
        .add("choices", choices)
        .add("probability", if_possible(&BestPolicy::probability))
        .add("change", if_possible(&BestPolicy::change))
        .add_state("constant", &BestPolicy::lever, &BestPolicy::constant)
        .add("constant_probability", if_possible(&BestPolicy::constant_probability))
        .add("gain", if_possible(&BestPolicy::gain))
        .add_logarithm("log_probability", "probability")
        .add("status", status)
        .done();
  }

  [[nodiscard]] std::string state_name(const BestPolicy& policy, State state) const {
    return std::string(front::name_of(network(), {policy.lever, state}));
  }

  void add_section(Page& page, std::string_view heading, std::span<const BestPolicy> policies,
                   Wide baseline) const {
    if (policies.empty()) return;
    const Records rows = aim_.gauge.in_units(records(policies));
    const auto lever = [&](std::size_t i) {
      return front::with_caption(network()[policies[i].lever]);
    };
    const auto constant = [&](std::size_t i) {
      return state_name(policies[i], policies[i].constant);
    };
    page.add_table(
        table_of({texts("Lever", rows.size, lever), texts("Best constant", rows.size, constant),
                  numbers("Under that", rows.numbers("constant_probability")),
                  numbers("Under the policy", rows.numbers("probability")),
                  changes("Change", rows.numbers("change"), aim_.gauge.size(baseline)),
                  changes("Gain", rows.numbers("gain"), Wide{})}),
        heading);
  }

  /// Lists the rows in which the policy departs from its constant.
  void add_rules(Page& page, const BestPolicy& policy) const {
    constexpr std::size_t kMostRulesShown = 24;
    Table table({"When", "Set " + front::called(network(), policy.lever) + " to"}, 2);
    std::size_t rules = 0;
    for (std::size_t row = 0; row < policy.choices.size(); ++row) {
      if (policy.choices[row] == policy.constant || ++rules > kMostRulesShown) continue;
      table.add({front::describe_states(network(), row_condition(network(), policy.lever, row)),
                 state_name(policy, policy.choices[row])});
    }
    if (rules == 0) return;
    if (rules > kMostRulesShown) {
      table.add({fmt::format("({} more in JSON)", rules - kMostRulesShown), ""});
    }
    table.add({"otherwise", state_name(policy, policy.constant)});
    page.add_table(std::move(table));
  }

  Aim aim_;
  Doubts doubts_;
  Outcome outcome_;
  Levers levers_;
  Direction direction_;
  std::optional<std::size_t> top_;
};

}  // namespace

QuestionDefinition policy_question() {
  return {.name = "policy",
          .summary = "The best state for each lever, for each setting of its parents",
          .example = {"sprinkler.bif Sprinkler", {{"outcome", "Slippery=yes"}, {"fall", ""}}},
          .settings = ranking_settings(),
          .inquire = make_aimed<PolicyInquiry>,
          .sets_rows_apart = true};
}

}  // namespace fulldo::questions
