#include "bench/timing/feature_timer.hpp"

#include <numeric>
#include <stdexcept>

namespace fulldo::bench {

FeatureCases::FeatureCases(const Circuit& circuit) : findings(kContexts) {
  const Network& network = circuit.network();
  const std::span<const VariableId> order = network.topological_order();
  Evaluator evaluator(circuit);
  std::vector<State> world(order.size());
  for (Findings& seen : findings) {
    evaluator.sample(Query(network), world, contexts.size());
    if (contexts.empty()) outcome = {order.back(), world[index(order.back())]};
    for (std::size_t i = 4; i + 1 < order.size(); i += 5) {
      seen.emplace_back(order[i], world[index(order[i])]);
    }
    const Query& context = observe_all(contexts.emplace_back(network), seen);
    table.insert(table.end(), context.batch().findings.begin(), context.batch().findings.end());
    happening.push_back(Query(context).observe(outcome.variable, outcome.state));
    facts.push_back(Query(context).observe(outcome.variable, world[index(outcome.variable)]));
  }
  for (const VariableId id : order) {
    if (id != outcome.variable && contexts[0].finding(id) == kNone) hidden.push_back(id);
  }
  if (hidden.size() < 2) throw std::runtime_error("the network has too few hidden variables");
}

FeatureTimer::FeatureTimer(Budget budget) : budget_(budget) { budget_.clock = Clock::kProcessor; }

void FeatureTimer::time(const std::string& feature, const char* interface,
                        const std::function<void(std::size_t)>& work) {
  const StepTimes times = time_steps({kContexts, work}, budget_);
  const double sum = std::accumulate(times.seconds.begin(), times.seconds.end(), 0.0);
  report["seconds"][feature][interface] = sum / static_cast<double>(times.seconds.size());
  report["first_seconds"][feature][interface] = times.first_seconds;
}

}  // namespace fulldo::bench
