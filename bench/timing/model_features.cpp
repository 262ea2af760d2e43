// Where a feature needs a circuit of its own, its passes compile one in their first call, with no
// search, and keep it.

#include "bench/timing/model_features.hpp"

#include <algorithm>
#include <numeric>
#include <optional>
#include <set>
#include <vector>

#include "fulldo/decide.hpp"
#include "fulldo/fitting.hpp"
#include "fulldo/graph.hpp"
#include "fulldo/intervals.hpp"
#include "fulldo/plan_cost.hpp"
#include "fulldo/question.hpp"
#include "fulldo/score.hpp"
#include "fulldo/strategy.hpp"
#include "fulldo/what_if.hpp"

namespace fulldo::bench {
namespace {

constexpr std::size_t kExplained = 4;
constexpr std::size_t kDecidingLevers = 8;
/// A table has this many rows, or as many as take about kTermsInATable.
constexpr std::size_t kMostTableRows = 4096;
constexpr double kTermsInATable = 2e8;
constexpr std::size_t kCompleteCells = 2'000'000;
/// As in the bounds of a counterfactual.
constexpr std::size_t kMostBoundingSettings = 64;

const Resources kOneThread{.threads = 1};

/// Rows, each padded with no finding for the copies in a second world.
std::vector<State> padded(const Batch& rows, std::size_t width) {
  const std::size_t own = rows.findings.size() / rows.rows;
  std::vector<State> cells(rows.rows * width, kNone);
  for (std::size_t row = 0; row < rows.rows; ++row) {
    std::ranges::copy(rows.findings.subspan(row * own, own), &cells[row * width]);
  }
  return cells;
}

/// Two worlds under one assumption, compiled for sweeping the levers or for the outcome's marginal.
class WorldPasses {
 public:
  WorldPasses(const Network& network, const Worlds& worlds, std::optional<Assumption> assumption)
      : both_(two_worlds(network, worlds, assumption)),
        outcome_(both_.after[index(worlds.asked[0])]),
        levers_(worlds.levers) {
    for (VariableId& id : levers_) id = both_.after[index(id)];
    Scope scope = declare(both_.network, {worlds.observed, {}, levers_, std::vector{outcome_}});
    for (const VariableId id : levers_) scope[index(id)].swept_only = true;
    if (!levers_.empty()) scope[index(outcome_)] = {FindingUse::kOptional, 0, false, false};
    evaluator_.emplace(compile(both_.network, {.scope = scope, .effort = 0}));
  }

  void marginals(const Batch& rows) {
    std::vector<Wide> evidence(rows.rows);
    std::vector<Wide> out(rows.rows * both_.network[outcome_].states.size());
    evaluator_->marginals({rows.rows, padded(rows, both_.network.size())}, evidence, out,
                          {&outcome_, 1});
  }

  void sweep(const Batch& rows, State outcome, bool with_evidence) {
    std::vector<State> cells = padded(rows, both_.network.size());
    std::vector<Wide> evidence(rows.rows);
    if (with_evidence) evaluator_->probability({rows.rows, cells}, evidence);
    for (std::size_t cell = index(outcome_); cell < cells.size(); cell += both_.network.size()) {
      cells[cell] = outcome;
    }
    std::vector<Wide> out(rows.rows * state_count(both_.network, levers_));
    evaluator_->sweep({rows.rows, cells}, evidence, out, levers_);
  }

 private:
  TwoWorlds both_;
  VariableId outcome_;
  std::vector<VariableId> levers_;
  std::optional<Evaluator> evaluator_;
};

/// One for each assumption, or one in all if the tables need none.
std::vector<WorldPasses> passes_over(const Network& network, const Worlds& worlds) {
  std::vector<WorldPasses> passes;
  if (divergence(network, worlds).open.empty()) {
    passes.emplace_back(network, worlds, std::nullopt);
    return passes;
  }
  for (const Assumption assumption : kAssumptions) passes.emplace_back(network, worlds, assumption);
  return passes;
}

Network with_causes_only(const Network& network, Asked variables) {
  const std::vector<bool> is_kept = ancestors(network, variables);
  std::vector<VariableId> places(network.size());
  std::vector<Variable> kept;
  for (const VariableId id : network.topological_order()) {
    if (!is_kept[index(id)]) continue;
    places[index(id)] = static_cast<VariableId>(kept.size());
    for (VariableId& parent : kept.emplace_back(network[id]).parents)
      parent = places[index(parent)];
  }
  return {network.name(), std::move(kept)};
}

class ModelFeatures {
 public:
  ModelFeatures(const Circuit& circuit, const FeatureCases& cases, FeatureTimer& timer)
      : circuit_(circuit),
        network_(circuit.network()),
        cases_(cases),
        outcome_(cases.outcome),
        timer_(timer) {
    for (const auto& finding : cases.findings[0]) observed_.push_back(finding.first);
    draw_table();
  }

  void time_marginal_map() {
    const Asked asked = std::span(cases_.hidden).first(std::min(kExplained, cases_.hidden.size()));
    const std::vector explained(asked.begin(), asked.end());
    timer_.report["explained"] = explained;
    Scope scope = declare(network_, {observed_, {}, std::vector<VariableId>(), explained});
    for (const VariableId id : asked) scope[index(id)].maximised = true;
    std::optional<Evaluator> evaluator;
    std::vector<State> states(asked.size());
    timer_.time("marginal MAP", "passes", [&](std::size_t i) {
      if (!evaluator) evaluator.emplace(compile(network_, {.scope = scope, .effort = 0}));
      evaluator->most_probable(cases_.contexts[i], states, asked);
    });
    time_inquiry("marginal MAP", "mpe", Settings().set("variables", explained));
  }

  /// The passes of `effects`, with the amounts as a likelihood in place of the outcome.
  void time_value() {
    std::vector<double> amounts(network_[outcome_.variable].states.size());
    std::iota(amounts.begin(), amounts.end(), 1);
    Evaluator evaluator(circuit_);
    std::vector<Wide> out(network_.state_count());
    timer_.time("effects on a value", "passes", [&](std::size_t i) {
      Query query = cases_.contexts[i];
      for (const bool is_weighted : {false, true}) {
        if (is_weighted) query.observe_likelihood(outcome_.variable, amounts);
        evaluator.joints(query, out);
        evaluator.sweep(query, out);
      }
    });
    time_inquiry(
        "effects on a value", "effects",
        Settings().set("value", Goal{{{outcome_.variable, amounts}}}).set("top", kRankedRows));
  }

  void time_importance() {
    std::vector<VariableId> events = causes();
    std::erase_if(events, [&](VariableId id) { return !network_[id].parents.empty(); });
    Evaluator evaluator(circuit_);
    std::vector<Wide> out(state_count(network_, events));
    timer_.time("importance", "passes", [&](std::size_t i) {
      evaluator.sweep(cases_.contexts[i], out, events);
      evaluator.sweep(cases_.happening[i], out, events);
    });
    time_inquiry("importance", "importance",
                 Settings().set("outcome", Assignments{{outcome_.variable, outcome_.state}}));
  }

  /// P(e), and one sweep under each assumption. The levers are the outcome's latest causes.
  void time_decide() {
    std::vector<VariableId> levers = causes();
    levers.erase(levers.begin(),
                 levers.end() - std::min<std::ptrdiff_t>(std::ssize(levers), kDecidingLevers));
    timer_.report["causes"] = levers;
    const Goal goal = outcome_goal(network_, outcome_);
    const std::vector<State> table = table_without_outcome();
    for (const bool is_table : {false, true}) {
      const std::string feature = is_table ? "decide table" : "decide";
      const auto rows = [&](std::size_t i) {
        return is_table ? Batch{table_rows_, table} : cases_.contexts[i].batch();
      };
      std::vector<WorldPasses> passes;
      timer_.time(feature, "passes", [&](std::size_t i) {
        if (passes.empty())
          passes = passes_over(network_, {observed_, levers, {outcome_.variable}});
        for (WorldPasses& each : passes)
          each.sweep(rows(i), outcome_.state, &each == passes.data());
      });
      const DecideOptions options{.actions = actions_on(network_, levers),
                                  .top = is_table ? 1 : kRankedRows};
      const CompiledModel model({network_, circuit_});
      timer_.time(feature, "C++",
                  [&](std::size_t i) { (void)decide(model, rows(i), goal, options, kOneThread); });
    }
  }

  /// The outcome is among the facts, and its latest hidden cause had been otherwise. That takes its
  /// marginal under each assumption. The bounds take two more passes for each setting of that cause
  /// and the outcome's hidden parents.
  void time_counterfactual() {
    std::vector<VariableId> hidden = causes();
    std::erase_if(hidden, [&](VariableId id) { return cases_.contexts[0].finding(id) != kNone; });
    if (hidden.empty()) return;
    const WhatIf what_if{{{hidden.back(), 0}}, {outcome_.variable}};
    timer_.report["had"] = what_if.had;
    const Worlds worlds = worlds_of(cases_.facts[0], what_if.had, what_if.asked);
    for (const bool is_table : {false, true}) {
      const std::string feature = is_table ? "counterfactual table" : "counterfactual";
      const auto rows = [&](std::size_t i) {
        return is_table ? Batch{table_rows_, table_} : cases_.facts[i].batch();
      };
      std::vector<WorldPasses> passes;
      Evaluator today(circuit_);
      timer_.time(feature, "passes", [&](std::size_t i) {
        if (passes.empty()) passes = passes_over(network_, worlds);
        for (WorldPasses& each : passes) each.marginals(rows(i));
        if (passes.size() > 1) run_bounding_passes(today, rows(i), hidden.back());
      });
      const CompiledModel model({network_, circuit_});
      timer_.time(feature, "C++", [&](std::size_t i) {
        (void)counterfactual(model, rows(i), what_if, kOneThread);
      });
    }
  }

  /// Each row's P(e), and the outcome's marginal given the rest of the row.
  void time_score() {
    Evaluator evaluator(circuit_);
    const std::vector<State> others = table_without_outcome();
    std::vector<Wide> evidence(table_rows_);
    std::vector<double> out(table_rows_ * network_[outcome_.variable].states.size());
    timer_.time("score", "passes", [&](std::size_t) {
      evaluator.probability({table_rows_, table_}, evidence);
      evaluator.marginals({table_rows_, others}, evidence, out, {&outcome_.variable, 1});
    });
    const CompiledModel model({network_, circuit_});
    timer_.time("score", "C++", [&](std::size_t) {
      Scorer scorer(model, outcome_.variable, kOneThread);
      scorer.add({table_rows_, table_});
      (void)scorer.score();
    });
  }

  /// Complete cases take no passes, so the measure is a plain loop that counts, and one M step.
  Network time_learning() {
    const std::size_t rows = kCompleteCells / network_.size();
    timer_.report["complete_rows"] = rows;
    std::vector<State> cells(rows * network_.size());
    Evaluator(circuit_).sample(Query(network_), cells, 0);
    timer_.time("learn", "passes",
                [&](std::size_t) { (void)fit_counts(network_, counted(cells), {}, kOneThread); });
    const CompiledModel model({network_, circuit_});
    std::optional<Network> fitted;
    timer_.time("learn", "C++", [&](std::size_t) {
      CaseTally tally(model, 1);
      tally.add({rows, cells});
      fitted = fit(tally, {}, kOneThread).network;
    });
    return *fitted;
  }

  /// Each draw of the tables that bear on the answer, and two sweeps for it.
  void time_intervals(const Circuit& fitted) {
    std::vector<VariableId> about = observed_;
    about.push_back(outcome_.variable);
    const Scope scope =
        effects_scope(cases_.contexts[0].narrowest_scope(), outcome_,
                      flagged(ancestors(network_, about)), {.seen = std::vector<VariableId>()});
    const std::size_t draws = draws_for(network_, greedy_plan_cost(network_, scope));
    const Network part = with_causes_only(fitted.network(), about);
    Evaluator evaluator(circuit_);
    std::vector<Wide> out(network_.state_count());
    timer_.time("intervals", "passes", [&](std::size_t i) {
      const auto sweep_twice = [&](const Network& /*drawn*/) {
        const Wide context = evaluator.sweep(cases_.contexts[i], out);
        return std::vector{(evaluator.sweep(cases_.happening[i], out) / context).value()};
      };
      (void)intervals(part, sweep_twice, {.draws = draws}, kOneThread);
    });
    const auto inquiry = inquire(
        question_named("effects"), CompiledModel({fitted.network(), fitted}),
        Settings().set("outcome", outcome_goal(network_, outcome_)).set("top", kRankedRows));
    timer_.time("intervals", "C++", [&](std::size_t i) {
      (void)inquiry->answer(Query(fitted.network()).assign(cases_.contexts[i].batch(), 0),
                            kOneThread);
    });
  }

 private:
  /// Different rows, since some features answer equal ones once.
  void draw_table() {
    const auto wanted = static_cast<std::size_t>(
        std::clamp(kTermsInATable / circuit_.statistics().dense.front().terms, double{kContexts},
                   double{kMostTableRows}));
    std::vector<State> samples(wanted * network_.size());
    Evaluator(circuit_).sample(Query(network_), samples, 0);
    std::set<Findings> contexts;
    for (std::span<const State> rest = samples; !rest.empty();
         rest = rest.subspan(network_.size())) {
      Findings row;
      for (const VariableId id : observed_) row.emplace_back(id, rest[index(id)]);
      if (!contexts.insert(row).second) continue;
      row.emplace_back(outcome_.variable, rest[index(outcome_.variable)]);
      table_.resize(++table_rows_ * network_.size(), kNone);
      for (const auto& [id, state] : row)
        std::span(table_).last(network_.size())[index(id)] = state;
      timer_.report["table"].push_back(row);
    }
  }

  [[nodiscard]] std::vector<State> table_without_outcome() const {
    std::vector<State> cells = table_;
    for (std::size_t cell = index(outcome_.variable); cell < cells.size();
         cell += network_.size()) {
      cells[cell] = kNone;
    }
    return cells;
  }

  /// The outcome's, parents first.
  [[nodiscard]] std::vector<VariableId> causes() const {
    std::vector<VariableId> found = flagged(ancestors(network_, {&outcome_.variable, 1}));
    found.pop_back();
    return found;
  }

  /// Parents first.
  [[nodiscard]] std::vector<VariableId> flagged(const std::vector<bool>& flags) const {
    std::vector<VariableId> found;
    for (const VariableId id : network_.topological_order()) {
      if (flags[index(id)]) found.push_back(id);
    }
    return found;
  }

  void run_bounding_passes(Evaluator& today, const Batch& rows, VariableId supposed) const {
    std::vector<VariableId> conditions = network_[outcome_.variable].parents;
    std::erase(conditions, supposed);
    conditions.insert(conditions.begin(), supposed);
    std::vector<State> cells(rows.findings.begin(), rows.findings.end());
    std::size_t settings = 1;
    for (const VariableId id : conditions) {
      const std::size_t states = network_[id].states.size();
      if (cells[index(id)] != kNone || settings * states > kMostBoundingSettings) continue;
      settings *= states;
      const std::size_t size = cells.size();
      cells.resize(size * states);
      for (std::size_t state = 0; state < states; ++state) {
        if (state > 0) std::copy_n(cells.begin(), size, &cells[state * size]);
        for (std::size_t cell = index(id); cell < size; cell += network_.size()) {
          cells[state * size + cell] = static_cast<State>(state);
        }
      }
    }
    std::vector<Wide> evidence(rows.rows * settings);
    std::vector<Wide> out(evidence.size() * network_[outcome_.variable].states.size());
    for (int world = 0; world < 2; ++world) {
      today.joints({evidence.size(), cells}, evidence, out, {&outcome_.variable, 1});
    }
  }

  [[nodiscard]] Counts counted(std::span<const State> cells) const {
    Counts counts = Counts::zero(network_);
    const std::span<const Variable> variables = network_.variables();
    for (; !cells.empty(); cells = cells.subspan(variables.size())) {
      for (std::size_t i = 0, first = 0; i < variables.size(); ++i) {
        std::size_t row = 0;
        for (const VariableId id : variables[i].parents) {
          row = row * variables[index(id)].states.size() + cells[index(id)];
        }
        ++counts.entries[first + row * variables[i].states.size() + cells[i]];
        first += variables[i].parameters.size();
      }
    }
    auto entry = counts.entries.begin();
    auto row = counts.rows.begin();
    for (std::size_t i = 0; i < variables.size(); ++i) {
      const auto width = std::ssize(variables[i].states);
      for (const auto end = entry + std::ssize(variables[i].parameters); entry != end;
           entry += width) {
        *row = std::accumulate(entry, entry + width, 0.0);
        counts.observed[i] += *row++;
      }
    }
    counts.weight = counts.observed.front();
    return counts;
  }

  void time_inquiry(const std::string& feature, std::string_view question,
                    const Settings& settings) {
    const auto inquiry =
        inquire(question_named(question), CompiledModel({network_, circuit_}), settings);
    timer_.time(feature, "C++",
                [&](std::size_t i) { (void)inquiry->answer(cases_.contexts[i], kOneThread); });
  }

  const Circuit& circuit_;
  const Network& network_;
  const FeatureCases& cases_;
  Outcome outcome_;
  FeatureTimer& timer_;
  std::vector<VariableId> observed_;
  /// Each row has a context and a state of the outcome's variable.
  std::vector<State> table_;
  std::size_t table_rows_ = 0;
};

}  // namespace

void time_model_features(const Circuit& circuit, const FeatureCases& cases,
                         const std::filesystem::path& fitted_file, FeatureTimer& timer) {
  ModelFeatures features(circuit, cases, timer);
  features.time_marginal_map();
  features.time_value();
  features.time_importance();
  features.time_decide();
  features.time_counterfactual();
  features.time_score();
  const Circuit fitted = circuit.with_parameters(features.time_learning());
  fitted.save(fitted_file);
  features.time_intervals(fitted);
}

void time_diagram(const Network& diagram, FeatureTimer& timer) {
  timer.time("solve", "passes",
             [&](std::size_t) { (void)situations(diagram, best_strategy(diagram)); });
  const auto inquiry = inquire("decide", CompiledModel({diagram}));
  timer.time("solve", "C++",
             [&](std::size_t) { (void)inquiry->answer(Query(diagram), kOneThread); });
}

}  // namespace fulldo::bench
