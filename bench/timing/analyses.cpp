#include "bench/timing/analyses.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <random>
#include <span>
#include <string>
#include <vector>

#include "bench/timing/workload.hpp"
#include "circuits/support/atomic_file.hpp"
#include "fulldo/best_policy.hpp"
#include "fulldo/compiled_model.hpp"
#include "fulldo/information.hpp"
#include "fulldo/joint.hpp"
#include "fulldo/learn.hpp"
#include "fulldo/pairs.hpp"
#include "fulldo/sensitivity.hpp"

namespace fulldo::bench {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::size_t kSamples = 10'000;
constexpr double kMostCases = 100'000;
constexpr double kTermsInAnIteration = 1e9;
/// The peer takes this share of the cases.
constexpr std::size_t kCasesForEachOfThePeers = 200;
constexpr double kPeerPrior = 0.01;

class AnalysisTimer {
 public:
  AnalysisTimer(const Circuit& circuit, Budget budget)
      : circuit_(circuit),
        network_(circuit.network()),
        budget_(budget),
        evaluator_(circuit),
        leaves_(sample_findings(network_, Pattern::kLeaves, 1).front()),
        outcome_{leaves_.back().first, leaves_.back().second},
        context_(network_) {
    leaves_.pop_back();
    observe_all(context_, leaves_);
  }

  Json pairs(bool has_context) {
    const Query context = has_context ? context_ : Query(network_);
    std::vector<VariableId> levers;
    for (const VariableId id : network_.topological_order()) {
      if (id != outcome_.variable && context.finding(id) == kNone) levers.push_back(id);
    }
    PairEffects found;
    const auto rank = [&](std::size_t top) {
      return seconds(
          [&] { found = pair_effects(evaluator_, context, outcome_, {}, {.top = top}); });
    };
    Json report = {{"top_seconds", rank(10)}};
    const std::size_t pairs = found.ranked_count + found.apart_count;
    report["pairs"] = pairs;
    if (pairs <= kMaxListedPairs) report["all_seconds"] = rank(kAll);
    if (levers.size() < 2) return report;
    report["joint_seconds"] =
        one_pair(Query(context).observe(outcome_.variable, outcome_.state), levers);
    report["context_seconds"] = has_context ? one_pair(context, levers) : 0;
    return report;
  }

  Json explanations() {
    std::vector<VariableId> hidden;
    for (const VariableId id : network_.topological_order()) {
      if (context_.finding(id) == kNone) hidden.push_back(id);
    }
    const Asked few = std::span(hidden).first(std::min<std::size_t>(hidden.size(), 3));
    Json report = {{"findings", leaves_}, {"few", few}, {"hidden", hidden}};

    Joint joint;
    report["seconds"]["joint"] =
        seconds([&] { joint = joint_distribution(evaluator_, context_, few); });
    for (const Wide p : joint.probabilities) report["answers"]["joint"].push_back(p.value());

    InformationRanking ranking;
    report["seconds"]["information"] =
        seconds([&] { ranking = rank_observations(evaluator_, context_, hidden.front()); });
    for (const auto& [id, information] : ranking.variables) {
      report["information"][std::to_string(index(id))] = information.value();
    }

    const Model tables = with_full_tables({network_, circuit_});
    Evaluator decoder(CompiledModel(tables).circuit_for(
        {.scope = Scope(tables.network.size()), .queries = kCountlessQueries}));
    std::vector<State> states(network_.size());
    report["seconds"]["mpe"] = seconds([&] { decoder.most_probable(context_, states); });

    states.resize(kSamples * network_.size());
    report["samples"] = kSamples;
    report["seconds"]["sample"] = seconds([&] { evaluator_.sample(Query(network_), states, 0); });
    report["seconds"]["sample given e"] = seconds([&] { evaluator_.sample(context_, states, 0); });
    report["seconds"]["policy"] =
        seconds([&] { (void)best_policies(decoder, context_, outcome_); });
    report["seconds"]["sensitivity"] =
        seconds([&] { (void)sensitivities(evaluator_, context_, outcome_, {}, {.top = 10}); });
    return report;
  }

  /// Samples with a fifth of the cells missing.
  Json learning(const std::filesystem::path& cases_file) {
    const double terms = circuit_.statistics().dense.front().terms;
    const auto rows = static_cast<std::size_t>(
        std::clamp(kTermsInAnIteration / terms, double{kCasesForEachOfThePeers}, kMostCases));
    std::vector<State> cells(rows * network_.size());
    evaluator_.sample(Query(network_), cells, 0);
    std::mt19937_64 engine(rows);
    for (State& cell : cells) cell = engine() % 5 == 0 ? kNone : cell;

    const auto merged = [&](std::size_t count) {
      CaseMerger merger(network_);
      merger.add({count, std::span(cells).first(count * network_.size())});
      return merger.cases();
    };
    const auto iterate = [&](const Network& start, const Cases& cases) {
      Evaluator evaluator(circuit_.with_parameters(start));
      return fit_tables(start, expected_counts(evaluator, cases).counts, kPeerPrior);
    };
    const Cases cases = merged(rows);
    const std::size_t peer_rows = rows / kCasesForEachOfThePeers;
    write_cases(std::span(cells).first(peer_rows * network_.size()), cases_file);
    Json report = {{"rows", rows},
                   {"peer_rows", peer_rows},
                   {"prior", kPeerPrior},
                   {"seconds", seconds([&] { (void)iterate(network_, cases); })}};
    // The second iteration starts from fitted tables, so it tests more than the first.
    const Cases few = merged(peer_rows);
    const Network fitted = iterate(iterate(network_, few), few);
    for (const Variable& variable : fitted.variables()) {
      report["tables"].push_back({{"parents", variable.parents}, {"entries", variable.parameters}});
    }
    return report;
  }

 private:
  [[nodiscard]] double seconds(const std::function<void()>& work) const {
    return time_steps({1, [&](std::size_t) { work(); }}, budget_).seconds.front();
  }

  /// One P(e) for each pair of states of random pairs of levers, which keeps each pattern cached.
  double one_pair(Query query, std::span<const VariableId> levers) {
    std::mt19937_64 engine(levers.size());
    std::size_t count = 0;
    const Stopwatch watch;
    while (count == 0 || watch.seconds() < budget_.seconds) {
      const VariableId first = levers[engine() % levers.size()];
      const VariableId second = levers[engine() % levers.size()];
      if (first == second) continue;
      for (State a = 0; a < std::ssize(network_[first].states); ++a) {
        for (State b = 0; b < std::ssize(network_[second].states); ++b, ++count) {
          (void)evaluator_.probability(query.intervene(first, a).intervene(second, b));
        }
      }
      query.intervene(first, kNone).intervene(second, kNone);
    }
    return watch.seconds() / static_cast<double>(count);
  }

  /// By the numbers of variables and states, with -1 for a missing cell.
  void write_cases(std::span<const State> cells, const std::filesystem::path& path) const {
    AtomicFile file(path);
    for (; !cells.empty(); cells = cells.subspan(network_.size())) {
      file.write(fmt::format("{}\n", fmt::join(cells.first(network_.size()), ",")));
    }
    file.commit();
  }

  const Circuit& circuit_;
  const Network& network_;
  Budget budget_;
  Evaluator evaluator_;
  /// All but the last, which is the outcome.
  Findings leaves_;
  Outcome outcome_;
  Query context_;
};

}  // namespace

Json time_analyses(const Circuit& circuit, Budget budget, const std::filesystem::path& cases_file) {
  AnalysisTimer timer(circuit, budget);
  Json report = timer.explanations();
  report["pairs"] = {{"no context", timer.pairs(false)}, {"leaves", timer.pairs(true)}};
  report["learning"] = timer.learning(cases_file);
  return report;
}

}  // namespace fulldo::bench
