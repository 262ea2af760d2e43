#include "bench/timing/features.hpp"

#include <algorithm>
#include <functional>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "bench/timing/feature_timer.hpp"
#include "bench/timing/model_features.hpp"
#include "fulldo/best_policy.hpp"
#include "fulldo/fulldo.h"
#include "fulldo/information.hpp"
#include "fulldo/joint.hpp"
#include "fulldo/pairs.hpp"
#include "fulldo/sensitivity.hpp"

namespace fulldo::bench {
namespace {

constexpr std::size_t kPairLevers = 8;
constexpr std::size_t kListedPairLevers = 64;
constexpr std::size_t kSampleRows = 1000;

void check(fulldo_status status) {
  if (status != FULLDO_OK) throw std::runtime_error(fulldo_last_error());
}

std::vector<VariableId> first_of(std::vector<VariableId> ids, std::size_t most) {
  ids.resize(std::min(ids.size(), most));
  return ids;
}

/// The features that one evaluator answers.
class EvaluatorFeatures {
 public:
  EvaluatorFeatures(const Circuit& circuit, const FeatureCases& cases, FeatureTimer& timer)
      : circuit_(circuit),
        network_(circuit.network()),
        timer_(timer),
        evaluator_(circuit),
        outcome_(cases.outcome),
        contexts_(cases.contexts),
        happening_(cases.happening),
        table_(cases.table),
        levers_(first_of(cases.hidden, kPairLevers)),
        listed_levers_(first_of(cases.hidden, kListedPairLevers)) {
    fulldo_circuit* handle = nullptr;
    check(fulldo_circuit_view_of(circuit.image().data(), circuit.image().size(), &handle));
    const std::unique_ptr<fulldo_circuit, void (*)(fulldo_circuit*)> owner(handle,
                                                                           fulldo_circuit_free);
    fulldo_evaluator* evaluator = nullptr;
    check(fulldo_evaluator_new(handle, 1, &evaluator));
    c_.reset(evaluator);
  }

  void run() {
    timer_.report.update(
        {{"levers", levers_}, {"listed_levers", listed_levers_}, {"samples", kSampleRows}});
    time_passes(1, "");
    time_passes(kContexts, " batch");
    time_assignments();
    time_interventions();
    time_parameters();
    time_joints();
  }

 private:
  /// On a new evaluator, as the command has.
  void time(const std::string& feature, const char* interface,
            const std::function<void(std::size_t)>& work) {
    evaluator_ = Evaluator(circuit_);
    timer_.time(feature, interface, work);
  }

  [[nodiscard]] Batch batch(std::size_t step, std::size_t rows) const {
    const std::size_t size = network_.size();
    return {rows, table_.subspan(rows == 1 ? step * size : 0, rows * size)};
  }

  /// Calls a function of the C API on those rows.
  template <class Function, class... Rest>
  void time_c(const std::string& feature, std::size_t rows, Function function, Rest... rest) {
    time(feature, "C", [&](std::size_t step) {
      const std::span<const State> cells = batch(step, rows).findings;
      const fulldo_query query{rows, cells.data(), cells.size()};
      check(function(c_.get(), &query, rest...));
    });
  }

  void time_passes(std::size_t rows, const std::string& suffix) {
    std::vector<Wide> evidence(rows);
    std::vector<double> out(rows * network_.state_count());
    time("prob" + suffix, "passes",
         [&](std::size_t step) { evaluator_.probability(batch(step, rows), evidence); });
    time_c("prob" + suffix, rows, fulldo_probability, FULLDO_LOG, out.data(), rows);
    time("marginals" + suffix, "passes",
         [&](std::size_t step) { evaluator_.marginals(batch(step, rows), evidence, out); });
    time_c("marginals" + suffix, rows, fulldo_marginals, out.data(), out.size(), nullptr, 0);
    time("sweep" + suffix, "passes", [&](std::size_t step) {
      evaluator_.sweep(batch(step, rows), evidence, out, Scale::kLog);
    });
    time_c("sweep" + suffix, rows, fulldo_sweep, FULLDO_LOG, out.data(), out.size(), nullptr, 0);
  }

  void time_assignments() {
    std::vector<State> states(kSampleRows * network_.size());
    const std::span<State> one = std::span(states).first(network_.size());
    time("mpe", "passes", [&](std::size_t i) { evaluator_.most_probable(contexts_[i], one); });
    time_c("mpe", 1, fulldo_most_probable, one.data(), one.size(), nullptr, 0);
    time("sample", "passes", [&](std::size_t i) { evaluator_.sample(contexts_[i], states, 0); });
    time_c("sample", 1, fulldo_sample, 0, 0, states.data(), states.size());

    std::vector<Wide> evidence(kContexts);
    std::vector<double> counts(network_.parameter_count());
    time("counts", "passes", [&](std::size_t step) {
      evaluator_.add_expected_counts(batch(step, kContexts), {}, evidence, counts);
    });
    time_c("counts", kContexts, fulldo_add_expected_counts, nullptr, 0, counts.data(),
           counts.size(), nullptr, 0);
  }

  void time_interventions() {
    std::vector<Wide> out(network_.state_count());
    time("effects", "passes", [&](std::size_t i) {
      for (const Query* query : {&contexts_[i], &happening_[i]}) {
        evaluator_.joints(*query, out);
        evaluator_.sweep(*query, out);
      }
    });
    time("effects", "C++",
         [&](std::size_t i) { (void)effects(evaluator_, contexts_[i], outcome_); });
    std::vector<fulldo_effect> top(kRankedRows);
    std::size_t count = 0;
    double baseline = 0;
    time_c("effects", 1, fulldo_effects, index(outcome_.variable), outcome_.state, top.data(),
           top.size(), &count, &baseline);

    time_pairs("pairs", levers_, kRankedRows);
    time_pairs("all pairs", listed_levers_, kAll);
  }

  void time_pairs(const char* feature, const std::vector<VariableId>& levers, std::size_t top) {
    std::vector<Wide> out(network_.state_count());
    time(feature, "passes", [&](std::size_t i) {
      for (Query query : {contexts_[i], happening_[i]}) {
        for (Asked rest = levers; rest.size() > 1; rest = rest.subspan(1)) {
          const Asked later = rest.subspan(1);
          for (State state = 0; state < std::ssize(network_[rest[0]].states); ++state) {
            evaluator_.sweep(query.intervene(rest[0], state),
                             std::span(out).first(state_count(network_, later)), later);
          }
          query.intervene(rest[0], kNone);
        }
      }
    });
    time(feature, "C++", [&](std::size_t i) {
      (void)pair_effects(evaluator_, contexts_[i], outcome_, levers, {.top = top});
    });
  }

  void time_parameters() {
    std::vector<Wide> theta(network_.parameter_count());
    std::vector<Wide> lambda(network_.state_count());
    time("derivatives", "passes",
         [&](std::size_t i) { evaluator_.derivatives(contexts_[i], theta, lambda); });
    std::vector<double> out(theta.size() + lambda.size());
    time_c("derivatives", 1, fulldo_derivatives, FULLDO_CAUSAL, FULLDO_LINEAR, out.data(),
           theta.size(), out.data() + theta.size(), lambda.size());

    for (const char* feature : {"policy", "sensitivity", "tune"}) {
      time(feature, "passes", [&](std::size_t i) {
        evaluator_.derivatives(contexts_[i], theta, lambda);
        evaluator_.derivatives(happening_[i], theta, lambda);
      });
    }
    time("policy", "C++",
         [&](std::size_t i) { (void)best_policies(evaluator_, contexts_[i], outcome_); });
    time("sensitivity", "C++", [&](std::size_t i) {
      (void)sensitivities(evaluator_, contexts_[i], outcome_, {}, {.top = kRankedRows});
    });
    time("tune", "C++", [&](std::size_t i) {
      (void)tunings(evaluator_, contexts_[i], outcome_, 0.5, {}, kRankedRows);
    });
  }

  void time_joints() {
    const auto for_each_state = [&](std::size_t i, Asked asked) {
      std::vector<Wide> out(state_count(network_, asked));
      Query query = contexts_[i];
      for (State state = 0; state < std::ssize(network_[levers_[0]].states); ++state) {
        evaluator_.joints(query.observe(levers_[0], state), out, asked);
      }
    };
    const Asked two = std::span(levers_).first(2);
    time("joint", "passes", [&](std::size_t i) { for_each_state(i, two.last(1)); });
    time("joint", "C++",
         [&](std::size_t i) { (void)joint_distribution(evaluator_, contexts_[i], two); });
    time("information", "passes", [&](std::size_t i) { for_each_state(i, {}); });
    time("information", "C++",
         [&](std::size_t i) { (void)rank_observations(evaluator_, contexts_[i], levers_[0]); });
  }

  const Circuit& circuit_;
  const Network& network_;
  FeatureTimer& timer_;
  Evaluator evaluator_;
  std::unique_ptr<fulldo_evaluator, void (*)(fulldo_evaluator*)> c_{nullptr, fulldo_evaluator_free};
  Outcome outcome_;
  std::span<const Query> contexts_;
  std::span<const Query> happening_;
  std::span<const State> table_;
  std::vector<VariableId> levers_;
  std::vector<VariableId> listed_levers_;
};

}  // namespace

nlohmann::ordered_json time_features(const Circuit& circuit, Budget budget,
                                     const std::filesystem::path& fitted_file) {
  FeatureTimer timer(budget);
  if (!circuit.network().diagram().empty()) {
    time_diagram(circuit.network(), timer);
    return timer.report;
  }
  const FeatureCases cases(circuit);
  timer.report = {{"findings", cases.findings},
                  {"outcome", {cases.outcome.variable, cases.outcome.state}},
                  {"top", kRankedRows}};
  for (const Query& facts : cases.facts) {
    timer.report["outcome_states"].push_back(facts.finding(cases.outcome.variable));
  }
  EvaluatorFeatures(circuit, cases, timer).run();
  time_model_features(circuit, cases, fitted_file, timer);
  return timer.report;
}

}  // namespace fulldo::bench
