#include "fulldo/strategy.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "compiler/src/with_thresholds.hpp"
#include "fulldo/make_network.hpp"
#include "tests/catch.hpp"
#include "tests/compiler/random_diagram.hpp"
#include "tests/inference/answers.hpp"
#include "tests/inference/refusal.hpp"

namespace fulldo::testing {
namespace {

using Rules = std::vector<DecisionRule>;

/// Every setting of a diagram's variables, with its utility and the product of its chance tables.
class Worlds {
 public:
  Worlds(const Network& diagram, const StrategyOptions& options) : diagram_(diagram) {
    std::vector<State> states(diagram.size());
    for (bool is_done = false; !is_done;) {
      const Real weight = weight_of(states, options);
      if (weight > 0) worlds_.push_back({states, weight, utility_of(states)});
      is_done = true;
      for (std::size_t v = 0; is_done && v < states.size(); ++v) {
        is_done = ++states[v] == std::ssize(diagram.variables()[v].states);
        if (is_done) states[v] = 0;
      }
    }
  }

  [[nodiscard]] std::size_t row_of(const std::vector<VariableId>& variables,
                                   const std::vector<State>& states) const {
    std::size_t row = 0;
    for (const VariableId v : variables) row = row * diagram_[v].states.size() + states[index(v)];
    return row;
  }

  /// The mass of the worlds that obey the rules and pass a test, and their expected utility.
  template <class Test>
  [[nodiscard]] std::pair<Real, Real> mass_and_value(const Rules& rules, Test test) const {
    Real mass = 0;
    Real sum = 0;
    for (const World& world : worlds_) {
      const auto is_obeyed = [&](const DecisionRule& rule) {
        return rule.choices[row_of(rule.observed, world.states)] ==
               world.states[index(rule.decision)];
      };
      if (!std::ranges::all_of(rules, is_obeyed) || !test(world.states)) continue;
      mass += world.weight;
      sum += world.weight * world.utility;
    }
    return {mass, sum / mass};
  }
  [[nodiscard]] std::pair<Real, Real> mass_and_value(const Rules& rules) const {
    return mass_and_value(rules, [](const auto&) { return true; });
  }

  /// The greatest value of any choices for these rules, unless there are too many to list.
  [[nodiscard]] std::optional<Real> best_value(Rules rules) const {
    double count = static_cast<double>(worlds_.size());
    for (DecisionRule& rule : rules) {
      if (rule.is_forced) continue;
      double rows = 1;
      for (const VariableId v : rule.observed)
        rows *= static_cast<double>(diagram_[v].states.size());
      count *= std::pow(diagram_[rule.decision].states.size(), rows);
      if (count > 3e5) return std::nullopt;
      rule.choices.assign(static_cast<std::size_t>(rows), 0);
    }
    const auto advance = [&] {
      for (DecisionRule& rule : rules) {
        if (rule.is_forced) continue;
        for (State& choice : rule.choices) {
          if (++choice < std::ssize(diagram_[rule.decision].states)) return true;
          choice = 0;
        }
      }
      return false;
    };
    Real best = -std::numeric_limits<Real>::infinity();
    do {
      best = std::max(best, mass_and_value(rules).second);
    } while (advance());
    return best;
  }

  [[nodiscard]] bool empty() const { return worlds_.empty(); }

 private:
  struct World {
    std::vector<State> states;
    Real weight;
    Real utility;
  };

  /// A gate's state is the earliest of its draws.
  [[nodiscard]] Real chance_of(VariableId id, const std::vector<State>& states) const {
    const Variable& variable = diagram_[id];
    const std::size_t size = variable.states.size();
    const std::size_t state = states[index(id)];
    if (variable.mechanism == Mechanism::kTable) {
      return variable.parameters[row_of(variable.parents, states) * size + state];
    }
    Real is_here = 0;
    Real is_later = 1;
    const auto draw = [&](std::size_t row) {
      Real later = 0;
      for (std::size_t s = state + 1; s < size; ++s) later += variable.parameters[row * size + s];
      const Real here = variable.parameters[row * size + state];
      is_here = is_here * (here + later) + is_later * here;
      is_later *= later;
    };
    std::size_t first_row = 0;
    for (const VariableId parent : variable.parents) {
      draw(first_row + states[index(parent)]);
      first_row += diagram_[parent].states.size();
    }
    draw(first_row);
    return is_here;
  }

  [[nodiscard]] Real weight_of(const std::vector<State>& states,
                               const StrategyOptions& options) const {
    const std::map<VariableId, State> forced(options.forced.begin(), options.forced.end());
    Real weight = 1;
    for (std::uint32_t v = 0; v < states.size(); ++v) {
      if (forced.contains(VariableId{v})) {
        weight *= forced.at(VariableId{v}) == states[v] ? 1 : 0;
      } else if (!diagram_.diagram().is_decision(VariableId{v})) {
        weight *= chance_of(VariableId{v}, states);
      }
    }
    for (const auto& [variable, weights] : options.findings)
      weight *= weights[states[index(variable)]];
    return weight;
  }

  [[nodiscard]] Real utility_of(const std::vector<State>& states) const {
    Real total = 0;
    for (const UtilityNode& utility : diagram_.diagram().utilities) {
      total += utility.weight * utility.values[row_of(utility.parents, states)];
    }
    return total;
  }

  const Network& diagram_;
  std::vector<World> worlds_;
};

/// The strategy's rules, each over everything that its decision may know.
Rules knowing_all(const Network& diagram, const Strategy& strategy) {
  Rules rules = strategy.rules;
  std::vector<VariableId> known;
  for (DecisionRule& rule : rules) {
    if (strategy.recall == Recall::kLinks) known.clear();
    for (const VariableId parent : diagram[rule.decision].parents) {
      if (std::ranges::count(known, parent) == 0) known.push_back(parent);
    }
    for (const VariableId seen : rule.observed) REQUIRE(std::ranges::count(known, seen) == 1);
    if (!rule.is_forced) rule.observed = known;
    known.push_back(rule.decision);
  }
  return rules;
}

/// Utilities of about 100 may cancel, so the error is relative to at least that.
void require_same_value(Real got, Real expected) {
  CAPTURE(got, expected);
  REQUIRE(std::abs(got - expected) <= 1e-11 * std::max<Real>(std::abs(expected), 100));
}

/// Findings come only where no decision that is still open is a cause.
StrategyOptions random_options(Random& random, const Network& diagram) {
  StrategyOptions options{.recall = random.chance(0.7) ? Recall::kLinks : Recall::kAll};
  std::vector<bool> is_late(diagram.size());
  for (const VariableId v : diagram.topological_order()) {
    const State state = random_state(random, diagram, index(v));
    if (random.chance(0.07)) {
      options.forced.emplace_back(v, state);
      continue;
    }
    is_late[index(v)] =
        diagram.diagram().is_decision(v) ||
        std::ranges::any_of(diagram[v].parents, [&](VariableId p) { return is_late[index(p)]; });
    if (is_late[index(v)] || !random.chance(0.2)) continue;
    std::vector<double> weights(diagram[v].states.size(), random.chance(0.5) ? 0 : 0.3);
    weights[state] = 1;
    options.findings.emplace_back(v, weights);
  }
  return options;
}

void require_situations(const Worlds& worlds, const Strategy& strategy,
                        const std::vector<std::vector<Situation>>& lists) {
  const Real evidence = worlds.mass_and_value(strategy.rules).first;
  for (std::size_t i = 0; i < lists.size(); ++i) {
    const DecisionRule& rule = strategy.rules[i];
    Real total = rule.is_forced ? 1 : 0;
    for (const Situation& situation : lists[i]) {
      total += situation.probability;
      Rules deviating = strategy.rules;
      for (State option = 0; option < std::ssize(situation.worth); ++option) {
        std::ranges::fill(deviating[i].choices, option);
        const auto [mass, value] = worlds.mass_and_value(deviating, [&](const auto& states) {
          return std::ranges::equal(rule.observed, situation.states, {},
                                    [&](VariableId v) { return states[index(v)]; });
        });
        require_close(situation.probability, mass / evidence);
        require_same_value(situation.worth[option], value);
      }
      require_same_value(situation.worth[situation.choice], std::ranges::max(situation.worth));
    }
    require_close(total, 1);
  }
}

constexpr NetworkShape kSmallDiagram{
    .min_variables = 3, .max_variables = 7, .max_parents = 2, .max_states = 3, .tiny = false};

Network small_diagram(Random& random) {
  return random.chance(0.4) ? staged_diagram(random, random.chance(0.5) ? 2 : 3)
                            : random_diagram(random, kSmallDiagram);
}

TEST_CASE("the best strategy is worth the most of all strategies") {
  int enumerated = 0;
  int needed_a_search = 0;
  for (int seed = 0; seed < 1200; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const Network diagram = small_diagram(random);
    StrategyOptions options = random_options(random, diagram);
    const Worlds worlds(diagram, options);
    if (worlds.empty()) {
      REQUIRE(refusal([&] { return best_strategy(diagram, options); }) ==
              Errc::kImpossibleEvidence);
      continue;
    }
    compiler::Thresholds thresholds;
    if (seed % 3 == 0)
      thresholds.solving = {
          .terms_worth_an_order = 200, .bound_terms = 0, .bound_ratio = random.unit() * 1.5};
    if (seed % 3 == 1) {
      // A quick search that may or may not end in time.
      thresholds.solving = {
          .bound_ratio = 0, .quick_bound_terms = 0, .quick_search_bounds = 10 * random.unit()};
    }
    const Strategy strategy = compiler::best_strategy(diagram, options, thresholds);
    REQUIRE(strategy.is_optimal());
    require_same_value(strategy.value, worlds.mass_and_value(strategy.rules).second);
    require_situations(worlds, strategy, situations(diagram, strategy, options));
    thresholds.solving = {.most_listed_one_by_one = 0, .share_for_listing_together = 1e9};
    require_situations(worlds, strategy,
                       compiler::situations(diagram, strategy, options, thresholds));
    if (const std::optional<Real> best = worlds.best_value(knowing_all(diagram, strategy))) {
      require_same_value(strategy.value, *best);
      ++enumerated;
    }

    options.effort = 0;
    // With no work at all, even the first round of responses is cut short.
    thresholds.solving = {.max_terms =
                              seed % 2 == 0 ? 0 : compiler::Thresholds().solving.max_terms};
    const Strategy hasty = compiler::best_strategy(diagram, options, thresholds);
    require_same_value(hasty.value, worlds.mass_and_value(hasty.rules).second);
    require_same_value(std::clamp(strategy.value, hasty.value, hasty.bound), strategy.value);
    needed_a_search += hasty.is_optimal() ? 0 : 1;
  }
  REQUIRE(enumerated > 800);
  REQUIRE(needed_a_search > 30);
}

/// A lookout may raise a flag, which a skipper sees unreliably. Under limited memory, no change to
/// one policy alone improves on "never raise it, always sail".
Network lookout() {
  return make_diagram(
      "lookout",
      {{"Weather", {"storm", "calm"}, {}, {0.3, 0.7}},
       {"Flag", {"down", "up"}, {"Weather"}},
       {"Seen", {"down", "up"}, {"Flag"}, {0.9, 0.1, 0.1, 0.9}},
       {"Boat", {"sail", "shelter"}, {"Seen"}}},
      {"Flag", "Boat"},
      {{"Effort", {"Flag"}, {0, -2}}, {"Catch", {"Weather", "Boat"}, {-40, 0, 50, 0}}},
      Recall::kLinks);
}

TEST_CASE("a search that stops early says so, and gives a bound") {
  const Strategy hasty = best_strategy(lookout(), {.effort = 0});
  REQUIRE(!hasty.is_optimal());
  require_same_value(hasty.value, 23);
  require_same_value(hasty.bound, 35);
  require_same_value(best_strategy(lookout()).value, 29.7);
}

/// At each step a hidden state is seen through noise, and a bet on it also moves it.
Network betting(int steps, Recall recall) {
  std::vector<NamedVariable> variables;
  std::vector<std::string> decisions;
  std::vector<NamedUtility> utilities;
  for (int i = 0; i < steps; ++i) {
    const auto name = [&](const char* stem, int back = 0) {
      return stem + std::to_string(i - back);
    };
    variables.push_back({name("state"), {"a", "b"}, {}, {0.5, 0.5}});
    if (i > 0) {
      variables.back().parents = {name("state", 1), name("bet", 1)};
      variables.back().parameters = {0.9, 0.1, 0.6, 0.4, 0.3, 0.7, 0.15, 0.85};
    }
    variables.push_back({name("sign"), {"a", "b"}, {name("state")}, {0.7, 0.3, 0.35, 0.65}});
    variables.push_back({name("bet"), {"a", "b"}, {name("sign")}});
    decisions.push_back(name("bet"));
    utilities.push_back({name("win"), {name("state"), name("bet")}, {3, 0, 1, 4}});
  }
  return make_diagram("", variables, decisions, utilities, recall);
}

TEST_CASE("one long induction can be stopped") {
  struct Interrupted {};
  const StrategyOptions options{.progress = [](std::string_view, double) { throw Interrupted(); }};
  REQUIRE_THROWS_AS(best_strategy(betting(11, Recall::kAll), options), Interrupted);
}

TEST_CASE("the memory that a diagram is said to take is the least in which it is solved") {
  const Network diagram = betting(6, Recall::kAll);
  const auto bytes = static_cast<std::uint64_t>(bytes_to_solve(diagram));
  REQUIRE(best_strategy(diagram, {.max_memory_bytes = bytes}).value ==
          best_strategy(diagram).value);
  REQUIRE(refusal([&] { return best_strategy(diagram, {.max_memory_bytes = bytes - 1}); },
                  "recall") == Errc::kTooLarge);
}

TEST_CASE("a search with little memory takes looser bounds to the same strategy") {
  const Network diagram = betting(6, Recall::kLinks);
  constexpr std::uint64_t kLittle = 8000;
  REQUIRE(bytes_to_solve(with_recall(diagram, Recall::kAll)) > kLittle);
  const Strategy cramped = best_strategy(diagram, {.max_memory_bytes = kLittle});
  REQUIRE(cramped.is_optimal());
  require_same_value(cramped.value, best_strategy(diagram).value);
}

TEST_CASE("situations that do not fit in the memory are refused") {
  std::vector<NamedVariable> variables = {{"bet", {"a", "b"}}};
  std::vector<std::string> stakes = {"bet"};
  for (int i = 0; i < 12; ++i) {
    variables.push_back({std::to_string(i), {"a", "b"}, {}, {0.5, 0.5}});
    variables.front().parents.push_back(std::to_string(i));
    stakes.push_back(std::to_string(i));
  }
  std::vector<double> parity(1U << stakes.size());
  for (unsigned i = 0; i < parity.size(); ++i) parity[i] = std::popcount(i) % 2;
  const Network diagram = make_diagram("", variables, {"bet"}, {{"win", stakes, parity}});
  const StrategyOptions options{.max_memory_bytes = 500'000};
  const Strategy strategy = best_strategy(diagram, options);
  REQUIRE(situations(diagram, strategy).front().size() == 4096);
  REQUIRE(refusal([&] { return situations(diagram, strategy, options); }, "at least") ==
          Errc::kTooLarge);
}

TEST_CASE("a compiled diagram follows its best policies, and can be solved again") {
  const Network diagram = lookout();
  const Circuit circuit = Circuit::copy_of(
      compile(following(diagram, best_strategy(diagram, {.recall = Recall::kAll}))).image());
  const auto sails = [](const Circuit& compiled) {
    return Evaluator(compiled)
        .probability(Query(compiled.network()).observe("Boat", "sail"))
        .value();
  };
  require_close(sails(circuit), 0.7);
  require_close(sails(compile(diagram)), 0.7 * 0.9 + 0.3 * 0.1);
  REQUIRE(circuit.network().diagram().utilities == diagram.diagram().utilities);
  require_same_value(best_strategy(circuit.network(), {.recall = Recall::kLinks}).value, 29.7);
}

TEST_CASE("a finding may not be an effect of an open decision") {
  const Network diagram = lookout();
  StrategyOptions options{.findings = {{diagram.id("Seen"), {0, 1}}}};
  REQUIRE(refusal([&] { return best_strategy(diagram, options); }) == Errc::kInvalidEvidence);
  options.findings.emplace_back(diagram.id("Flag"), std::vector<double>{0, 1});
  require_same_value(best_strategy(diagram, options).value, 21);
}

TEST_CASE("findings that underflow a double still give the best strategy") {
  std::vector<NamedVariable> variables = {{"hub", {"a", "b"}, {}, {0.5, 0.5}}, {"bet", {"a", "b"}}};
  StrategyOptions options;
  for (int i = 0; i < 100; ++i) {
    options.findings.emplace_back(VariableId(variables.size()), std::vector<double>{1, 0});
    variables.push_back({std::to_string(i),
                         {"rare", "usual"},
                         {"hub"},
                         {1e-9, 1 - 1e-9, i == 0 ? 3e-9 : 1e-9, 1 - (i == 0 ? 3e-9 : 1e-9)}});
  }
  const Network diagram =
      make_diagram("", variables, {"bet"}, {{"win", {"hub", "bet"}, {1, 0, 0, 1}}});
  require_close(best_strategy(diagram, options).value, 0.75);

  for (std::size_t i = 2; i < variables.size(); ++i) variables[i].parameters = {1e-99, 1, 1e-99, 1};
  const Network hopeless =
      make_diagram("", variables, {"bet"}, {{"win", {"hub", "bet"}, {1, 0, 0, 1}}});
  refusal([&] { return best_strategy(hopeless, options); }, "too improbable");
}

TEST_CASE("bad options, and a strategy for another diagram, are refused") {
  const Network diagram = lookout();
  refusal([&] { return best_strategy(diagram, {.effort = -1}); }, "effort");
  refusal([&] { return best_strategy(diagram, {.forced = {{diagram.id("Flag"), 2}}}); }, "'Flag'");
  refusal([&] { return following(diagram, best_strategy(betting(2, Recall::kAll))); },
          "for another diagram");
}

TEST_CASE("observing is worth what one more link adds to the best of all strategies") {
  int gains = 0;
  for (int seed = 0; seed < 150; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const Network diagram = small_diagram(random);
    const StrategyOptions options{.recall = seed % 2 == 0 ? Recall::kAll : Recall::kLinks};
    const Strategy blind = best_strategy(diagram, options);
    if (blind.value < -1e6) continue;
    const Worlds worlds(diagram, options);
    for (const ValueOfObserving& value : values_of_observing(diagram, {}, {}, options)) {
      Rules rules = knowing_all(diagram, blind);
      bool knows = false;
      for (DecisionRule& rule : rules) {
        knows = rule.decision == value.decision || (knows && blind.recall == Recall::kAll);
        if (knows && !rule.is_forced && std::ranges::count(rule.observed, value.variable) == 0)
          rule.observed.push_back(value.variable);
      }
      if (const std::optional<Real> best = worlds.best_value(rules)) {
        require_same_value(value.gain, *best - blind.value);
        gains += value.gain > 0 ? 1 : 0;
      }
    }
  }
  REQUIRE(gains > 20);
}

}  // namespace
}  // namespace fulldo::testing
