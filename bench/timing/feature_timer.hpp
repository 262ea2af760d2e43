#pragma once

#include <cstddef>
#include <functional>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "bench/timing/stopwatch.hpp"
#include "bench/timing/workload.hpp"
#include "fulldo/effects.hpp"

namespace fulldo::bench {

constexpr std::size_t kContexts = 32;
constexpr std::size_t kRankedRows = 10;

/// What every interface is asked. The outcome is a leaf, and each context observes the same fifth
/// of the other variables.
struct FeatureCases {
  /// Throws if the network has too few variables.
  explicit FeatureCases(const Circuit& circuit);

  Outcome outcome;
  std::vector<Findings> findings;
  std::vector<Query> contexts;
  /// Each context, with the outcome.
  std::vector<Query> happening;
  /// Each context, with the state that the outcome's variable had in its sample.
  std::vector<Query> facts;
  /// The contexts, as rows.
  std::vector<State> table;
  /// The variables that are neither observed nor the outcome, parents first.
  std::vector<VariableId> hidden;
};

class FeatureTimer {
 public:
  explicit FeatureTimer(Budget budget);

  /// Goes round `work(context)`. Its first call is reported apart, since that is all that one run
  /// of the command makes.
  void time(const std::string& feature, const char* interface,
            const std::function<void(std::size_t)>& work);

  /// The times, and whatever the other interfaces need in order to ask the same.
  nlohmann::ordered_json report;

 private:
  Budget budget_;
};

}  // namespace fulldo::bench
