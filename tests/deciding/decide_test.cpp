#include "fulldo/decide.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "fulldo/network_file.hpp"
#include "tests/catch.hpp"
#include "tests/deciding/structural_model.hpp"
#include "tests/inference/answers.hpp"
#include "tests/inference/refusal.hpp"

namespace fulldo::testing {
namespace {

constexpr double kSlack = 1e-9;

Goal random_goal(Random& random, const Network& network) {
  // The last variables have the most causes.
  const std::span<const VariableId> order = network.topological_order();
  const VariableId last = order[order.size() - 1];
  if (random.chance(0.5)) {
    return outcome_goal(network, last,
                        std::vector{random_state(random, network, index(last)),
                                    random_state(random, network, index(last))});
  }
  Goal goal{{{last}}};
  if (random.chance(0.5)) goal.worths.push_back({order[random.below(order.size() - 1)]});
  for (auto& [id, amounts] : goal.worths) {
    while (amounts.size() < network[id].states.size()) amounts.push_back(40 * random.unit() - 25);
  }
  return goal;
}

DecideOptions random_options(Random& random, const Network& network) {
  DecideOptions options{.actions = actions_on(network, random_variables(random, network))};
  random.shuffle(options.actions);
  options.actions.resize(std::min<std::size_t>(options.actions.size(), 8));
  for (Action& action : options.actions) action.cost = static_cast<double>(random.below(4));
  if (random.chance(0.5)) options.direction = Direction::kLower;
  if (random.chance(0.5)) options.budget = static_cast<double>(random.below(7));
  if (random.chance(0.6)) options.at_most = random.below(5);
  if (random.chance(0.3)) options.assume = static_cast<Assumption>(random.below(2));
  options.top = 1 + random.below(3);
  return options;
}

/// Every plan that the options allow.
std::vector<ActionPlan> allowed_plans(const DecideOptions& options) {
  const std::size_t most = options.at_most.value_or(options.budget ? 100 : 1);
  std::vector<ActionPlan> plans(1);
  for (const Action& action : options.actions) {
    for (ActionPlan plan : std::vector(plans)) {
      if (std::ranges::count(plan.actions, action.lever, &Action::lever) > 0) continue;
      plan.actions.push_back(action);
      plan.cost += action.cost;
      if (plan.actions.size() <= most && plan.cost <= options.budget.value_or(1e9)) {
        plans.push_back(plan);
      }
    }
  }
  return plans;
}

/// NaN if the facts are impossible.
double true_value(const StructuralModel& model, const Scenario& facts, const Goal& goal,
                  const ActionPlan& plan) {
  std::vector<State> had(facts.findings.size(), kNone);
  for (const Action& action : plan.actions) had[index(action.lever)] = action.state;
  const auto joints = model.joints(facts, had);
  long double sum = 0;
  for (const auto& [id, amounts] : goal.worths) {
    sum += std::inner_product(amounts.begin(), amounts.end(), joints[index(id)].begin(), 0.0L);
  }
  return static_cast<double>(sum / std::reduce(joints[0].begin(), joints[0].end()));
}

/// The scores of plans, from models whose noise is written out.
struct Judge {
  [[nodiscard]] double score(const ActionPlan& plan, std::optional<Assumption> assumption) const {
    if (!assumption) {
      return std::min(score(plan, Assumption::kMonotone), score(plan, Assumption::kIndependent));
    }
    const double value = assumption == Assumption::kMonotone ? *plan.monotone : *plan.independent;
    return (options.direction == Direction::kRaise ? value : -value) -
           (goal.is_probability ? 0 : plan.cost);
  }

  [[nodiscard]] bool is_best(const ActionPlan& plan, std::optional<Assumption> assumption) const {
    return std::ranges::none_of(plans, [&](const ActionPlan& other) {
      const double gain = score(other, assumption) - score(plan, assumption);
      return gain > kSlack || (gain > -kSlack && other.cost < plan.cost);
    });
  }

  /// The allowed plan with the same actions.
  [[nodiscard]] const ActionPlan& find(const ActionPlan& plan) const {
    const auto found = std::ranges::find(plans, plan.actions, &ActionPlan::actions);
    REQUIRE(found != plans.end());
    return *found;
  }

  /// Whether dropping one of its actions leaves both values as they are.
  [[nodiscard]] bool has_spare_action(const ActionPlan& plan) const {
    return std::ranges::any_of(plan.actions, [&](const Action& action) {
      ActionPlan fewer = plan;
      std::erase(fewer.actions, action);
      return std::abs(*find(fewer).monotone - *plan.monotone) < kSlack &&
             std::abs(*find(fewer).independent - *plan.independent) < kSlack;
    });
  }

  const Goal& goal;
  const DecideOptions& options;
  std::vector<ActionPlan> plans;
};

void require_ranking(const Judge& judge, const Decision& decision) {
  const std::optional<Assumption> assume = judge.options.assume;
  REQUIRE(decision.is_optimal);
  REQUIRE(std::abs(decision.baseline - *judge.plans[0].monotone) < kSlack);
  REQUIRE(decision.plans.size() <= judge.options.top);
  REQUIRE(judge.is_best(judge.find(decision.plans.at(0)), assume));
  double last = INFINITY;
  for (const ActionPlan& plan : decision.plans) {
    const ActionPlan& known = judge.find(plan);
    REQUIRE(plan.cost == known.cost);
    if (assume != Assumption::kIndependent)
      REQUIRE(std::abs(*plan.monotone - *known.monotone) < kSlack);
    if (assume != Assumption::kMonotone)
      REQUIRE(std::abs(*plan.independent - *known.independent) < kSlack);
    const ActionPlan flat{{}, plan.cost, 0, plan.value, plan.value};
    REQUIRE(std::abs(judge.score(flat, assume) - judge.score(known, assume)) < kSlack);
    REQUIRE(judge.score(known, assume) < std::exchange(last, judge.score(known, assume)) + kSlack);
  }
  if (decision.plans.size() < judge.options.top) last = -INFINITY;
  for (const ActionPlan& plan : judge.plans) {
    const bool is_listed =
        std::ranges::count(decision.plans, plan.actions, &ActionPlan::actions) == 1;
    if (is_listed || judge.score(plan, assume) < last + kSlack) continue;
    REQUIRE((plan.actions.size() > 1 && judge.has_spare_action(plan)));
  }

  const bool do_agree = assume || std::ranges::any_of(judge.plans, [&](const ActionPlan& plan) {
                          return judge.is_best(plan, Assumption::kMonotone) &&
                                 judge.is_best(plan, Assumption::kIndependent);
                        });
  REQUIRE(decision.disagreement.empty() == do_agree);
  for (std::size_t i = 0; i < decision.disagreement.size(); ++i) {
    REQUIRE(judge.is_best(judge.find(decision.disagreement[i]), static_cast<Assumption>(i)));
  }
}

TEST_CASE("plans rank as they do when each is tried in models whose noise is written out") {
  const int seed = GENERATE(range(0, 400));
  CAPTURE(seed);
  Random random(seed);
  const Network network = listable_network(random);
  const Goal goal = random_goal(random, network);
  const DecideOptions options = random_options(random, network);
  const std::vector<Scenario> rows = random_facts(random, network, seed % 2 == 0 ? 1 : 4);
  const ByRow<Decision> decisions = decide(
      CompiledModel({network}), BatchArrays(network, rows).view(), goal, options, {.threads = 1});

  const StructuralModel monotone(network, Noise::kMonotone, random);
  const StructuralModel independent(network, Noise::kIndependent, random);
  const StructuralModel scrambled(network, Noise::kScrambled, random);
  for (std::size_t row = 0; row < rows.size(); ++row) {
    CAPTURE(row);
    Judge judge{goal, options, allowed_plans(options)};
    for (ActionPlan& plan : judge.plans) {
      plan.monotone = true_value(monotone, rows[row], goal, plan);
      plan.independent = true_value(independent, rows[row], goal, plan);
    }
    REQUIRE(decisions[row].evidence.is_zero() == std::isnan(*judge.plans[0].monotone));
    if (decisions[row].evidence.is_zero()) continue;
    require_ranking(judge, decisions[row]);
    const auto had = [](const ActionPlan& plan) {
      Suppositions states;
      for (const Action& action : plan.actions) states.emplace_back(action.lever, action.state);
      return states;
    };
    for (const ActionPlan& plan : decisions[row].plans) {
      const Worlds worlds = worlds_of(to_query(network, rows[row]), had(plan), goal.variables());
      REQUIRE(plan.is_determined == divergence(network, worlds).open.empty());
      if (!plan.is_determined) continue;
      REQUIRE(std::abs(plan.value - true_value(scrambled, rows[row], goal, plan)) < kSlack);
    }
  }
}

struct Churn {
  [[nodiscard]] Action action(const char* lever, const char* state, double cost = 0) const {
    return {network.id(lever), network.state(network.id(lever), state), cost};
  }

  Network network = read_network(EXAMPLES "/churn.bif");
  CompiledModel model{{network}};
  Goal cancels = outcome_goal(network, {network.id("Cancels"), 0});
  Query low_usage = Query(network).observe("Usage", "low");
};

TEST_CASE_METHOD(Churn, "guided onboarding helps customers whose usage is low today") {
  const Decision decision =
      decide(model, low_usage, cancels, {{action("Onboarding", "guided")}, Direction::kLower});
  REQUIRE(decision.plans.size() == 2);
  const ActionPlan& best = decision.plans[0];
  CHECK_FALSE(best.is_determined);
  CHECK(std::abs(*best.monotone - decision.baseline + 0.08396) < 5e-6);
  CHECK(std::abs(*best.independent - decision.baseline + 0.13268) < 5e-6);
  CHECK(best.value == *best.monotone);
  CHECK(decision.plans[1].actions.empty());
  CHECK(decision.sweeps == 1);
}

TEST_CASE_METHOD(Churn, "levers that lead to no finding need only the model's own circuit") {
  const CompiledModel compiled({network, compile(network, {.effort = 0})});
  const Resources watching{
      .progress = [](std::string_view stage, double) { CHECK(stage == "searching for plans"); }};
  const Decision decision = decide(compiled, low_usage, cancels,
                                   {{action("Contract", "annual")}, Direction::kLower}, watching);
  CHECK(decision.plans.at(0).is_determined);
  CHECK(decision.plans[0].value < decision.baseline);
}

TEST_CASE_METHOD(Churn, "costs prune the search, and a limit on work is reported") {
  DecideOptions options{.at_most = 3, .top = 1};
  for (const char* lever : {"Onboarding", "Contract", "SupportReply", "PaysBy", "PriceRise"}) {
    for (const Action& free : actions_on(network, std::vector{network.id(lever)})) {
      options.actions.push_back(free);
    }
  }
  const Goal revenue{{{network.id("Cancels"), {-1000, 0}}}};
  const Decision free = decide(model, low_usage, revenue, options);
  CHECK(free.is_optimal);
  CHECK(free.plans[0].actions.size() == 3);

  options.max_sweeps = 2;
  const Decision stopped = decide(model, low_usage, revenue, options);
  CHECK_FALSE(stopped.is_optimal);
  CHECK(stopped.sweeps == 2);
  CHECK(stopped.plans[0].actions.size() == 2);

  // Even the loss of no customer would not repay two such actions.
  for (Action& offered : options.actions) offered.cost = -0.6 * free.baseline;
  const Decision dear = decide(model, low_usage, revenue, options);
  CHECK(dear.is_optimal);
  CHECK(dear.sweeps == 1);
}

/// Each of many independent causes adds its own amount to the goal.
struct ManyLevers {
  ManyLevers() {
    for (std::uint32_t i = 0; i < kCount; ++i) {
      goal.worths.push_back({VariableId{i}, {0, 1.0 + i}});
      options.actions.push_back({VariableId{i}, 1});
    }
  }

  static Network roots() {
    std::vector<Variable> variables;
    variables.reserve(kCount);
    for (std::uint32_t i = 0; i < kCount; ++i) {
      variables.push_back({std::to_string(i), {"off", "on"}, {}, {0.5, 0.5}});
    }
    return {"", std::move(variables)};
  }

  static constexpr std::uint32_t kCount = 200;
  Network network = roots();
  CompiledModel cramped{{network}, std::uint64_t{16} << 20U};
  Goal goal;
  DecideOptions options{.at_most = 3};
};

TEST_CASE_METHOD(ManyLevers, "a search that has no room for all its plans is not proven best") {
  options.at_most = 4;
  options.max_sweeps = 1'000'000'000;
  const Decision stopped = decide(cramped, Query(network), goal, options);
  CHECK_FALSE(stopped.is_optimal);
  CHECK(stopped.sweeps < 30'000);
  CHECK(stopped.plans[0].actions == std::vector(options.actions.end() - 4, options.actions.end()));
}

TEST_CASE_METHOD(ManyLevers, "more plans than the memory can list are refused") {
  options.top = 1'000'000;
  CHECK(refusal([&] { return decide(cramped, Query(network), goal, options); }, "keep fewer") ==
        Errc::kTooLarge);
  options.at_most = 1;
  CHECK(decide(cramped, Query(network), goal, options).plans.size() == kCount + 1);
}

TEST_CASE_METHOD(Churn, "costs that add up to the budget are within it") {
  const Decision decision =
      decide(model, Query(network), cancels,
             {.actions = {action("Onboarding", "guided", 0.1), action("Contract", "annual", 0.2)},
              .direction = Direction::kLower,
              .budget = 0.3});
  CHECK(decision.plans.at(0).actions.size() == 2);
}

TEST_CASE("a rare and huge loss keeps its digits, and numeric states are their own value") {
  const Network network(
      "plant",
      {{"Guard", {"off", "on"}, {}, {1, 0}},
       {"Profit", {"-1e15", "2.5"}, {variable_at(0)}, {4e-15, 1 - 4e-15, 1e-15, 1 - 1e-15}}});
  const Decision decision =
      decide(CompiledModel({network}), Query(network), {{own_worth(network, variable_at(1))}});
  CHECK(std::abs(decision.baseline + 1.5) < 1e-12);
  CHECK(std::abs(decision.plans.at(0).value - 1.5) < 1e-12);
  refusal([&] { (void)own_worth(network, variable_at(0)); }, "'off' stands for no one number");
}

/// X and Y, with `cases` behind each row of Y.
Network fitted_pair(double cases) {
  std::vector<Variable> variables = {{"X", {"0", "1"}, {}, {0.5, 0.5}},
                                     {"Y", {"0", "1"}, {variable_at(0)}, {0.7, 0.3, 0.4, 0.6}}};
  variables[1].details = {.row_counts = {cases, cases}, .prior_strength = 1};
  return {"fitted", variables};
}

TEST_CASE("a fitted model's plans have intervals as wide as the sampling error") {
  const auto best_plan = [](double cases, bool is_y_seen) {
    const Network network = fitted_pair(cases);
    Query facts = Query(network).observe("X", "0");
    if (is_y_seen) facts.observe("Y", "0");
    return decide(CompiledModel({network}), facts, outcome_goal(network, {variable_at(1), 1}),
                  {.actions = {{variable_at(0), 1}}, .intervals = true})
        .plans.at(0);
  };
  const auto require_width = [](Interval interval, double variance) {
    CAPTURE(interval.low, interval.high);
    REQUIRE(std::abs((interval.high - interval.low) / (2 * 1.96 * std::sqrt(variance)) - 1) < 0.15);
  };
  const ActionPlan untreated = best_plan(1000, false);
  require_width(untreated.value_interval, 0.4 * 0.6 / 1000);
  require_width(untreated.change_interval, (0.4 * 0.6 + 0.7 * 0.3) / 1000);
  CHECK_FALSE(untreated.change_interval.is_thin);
  CHECK(best_plan(2, false).change_interval.is_thin);
  // The monotone value, 1 − 0.4 / 0.7, is the less favourable. Its variance is by the delta method.
  require_width(best_plan(1000, true).change_interval,
                std::pow(0.4 / 0.7, 2) * (0.6 / 0.4 + 0.3 / 0.7) / 1000);
}

TEST_CASE("plans that a hidden variable confounds are not ranked") {
  Random random(0);
  std::vector<Variable> variables;
  for (const VariableList& parents : std::vector<VariableList>{
           {}, {variable_at(0)}, {}, {variable_at(0), variable_at(1), variable_at(2)}}) {
    variables.push_back(random_variable(random, variables, 2, parents));
  }
  variables[0].details.was_hidden = true;
  const Network network("confounded", variables);
  const Action confounded{variable_at(1), 1};
  const Action clear{variable_at(2), 1};
  const auto decided = [&](const Query& facts, VariableId goal) {
    return decide(CompiledModel({network}), facts, outcome_goal(network, {goal, 0}),
                  {.actions = {confounded, clear}, .at_most = 2});
  };
  const Decision decision = decided(Query(network), variable_at(3));
  REQUIRE(decision.unidentified.size() == 1);
  CHECK(decision.unidentified[0].actions == std::vector{confounded});
  REQUIRE(decision.plans.size() == 2);
  CHECK(decision.plans[0].actions.size() + decision.plans[1].actions.size() == 1);
  // What the outcome would be in this very case depends on the hidden variable's part in it.
  CHECK(decided(Query(network).observe("v3", "s1"), variable_at(3)).unidentified.size() == 2);
  CHECK(decided(Query(network), variable_at(0)).plans.empty());
}

TEST_CASE("a plan that leads to a finding is ranked if no hidden variable is beside its paths") {
  // The hidden v0 causes v1 and v2. The goal v4 has the causes v1 and v3.
  Random random(0);
  std::vector<Variable> variables;
  for (const VariableList& parents : std::vector<VariableList>{
           {}, {variable_at(0)}, {variable_at(0)}, {}, {variable_at(1), variable_at(3)}}) {
    variables.push_back(random_variable(random, variables, 2, parents));
  }
  variables[0].details.was_hidden = true;
  const Network network("", variables);
  const Decision decision =
      decide(CompiledModel({network}), Query(network).observe("v4", "s1"),
             outcome_goal(network, {variable_at(4), 0}), {.actions = {{variable_at(3), 1}}});
  CHECK(decision.unidentified.empty());
  CHECK(decision.plans.size() == 2);
}

TEST_CASE_METHOD(Churn, "bad goals, actions and limits are refused") {
  const auto refuses = [&](const Goal& goal, const DecideOptions& options, const char* words) {
    refusal([&] { (void)decide(model, low_usage, goal, options); }, words);
  };
  const Action guided = action("Onboarding", "guided");
  const Worth worth = cancels.worths[0];
  refuses({}, {}, "no goal");
  refuses({{worth, worth}}, {}, "two lists of amounts");
  refuses({{{worth.variable, {1}}}}, {}, "'Cancels'");
  refuses({{{worth.variable, {1e308, -1e308}}}}, {}, "finite");
  refuses({{{worth.variable, {1, NAN}}}}, {}, "finite");
  refuses(cancels, {{guided, guided}}, "offered twice");
  refuses(cancels, {{action("Onboarding", "guided", -1)}}, "0 or more");
  refuses(cancels, {.budget = NAN}, "budget");
  refuses(cancels, {.top = 0}, "top");
  refuses(cancels, {.max_sweeps = 0}, "max_sweeps");
  refusal([&] { (void)outcome_goal(network, worth.variable, {}); }, "no state");
  const Action no_such_state{guided.lever, 7};
  refusal([&] { (void)offered_actions(network, {}, {&no_such_state, 1}, {}); }, "'Onboarding'");
  std::vector<State> none(network.size(), kNone);
  std::vector<State> bad = none;
  bad[index(guided.lever)] = 7;
  for (const Batch& rows : {Batch{1, bad}, Batch{1, none, bad}}) {
    refusal([&] { (void)decide(model, rows, cancels); }, "'Onboarding'");
  }

  const Decider decider(model, {low_usage.narrowest_scope()}, cancels, {{guided}});
  CHECK(refusal([&] { (void)decider.decide(Query(network).observe("Bugs", "yes").batch()); }) ==
        Errc::kOutOfScope);
}

}  // namespace
}  // namespace fulldo::testing
