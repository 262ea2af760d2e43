#include "runtime/src/answers/derivatives.hpp"

#include <algorithm>

namespace fulldo::runtime {

Wide write_derivatives(Worker& worker, const Batch& query, std::span<Wide> theta,
                       std::span<Wide> lambda, Derivative kind, Threads* threads) {
  const Results results = worker.run_dense(query, 0, threads);
  const Network& network = worker.circuit().network;
  const Pattern& pattern = worker.pattern();
  const std::span<const std::uint8_t> reaches_evidence = worker.reaches_evidence();
  auto theta_out = theta.begin();
  auto lambda_out = lambda.begin();
  for (const std::uint32_t variable : pattern.asked()) {
    const VariableId id{variable};
    // Theorem 4.1: the rows of a variable that cannot reach the evidence sum out.
    const bool matters = pattern.intervention(variable) == kNone &&
                         (kind == Derivative::kPolynomial || reaches_evidence[variable] != 0);
    const std::size_t first_slot =
        first_parameter_slot(worker.circuit().factors) + network.parameter_offset(id);
    for (std::size_t i = 0, count = network[id].parameters.size(); i < count; ++i) {
      *theta_out++ = matters ? results.at(first_slot + i) : Wide{};
    }
    const std::uint32_t* const slots = results.state_slots + network.state_offset(id);
    lambda_out = std::transform(slots, slots + network[id].states.size(), lambda_out,
                                [&](std::uint32_t slot) { return results.at(slot); });
  }
  return results.evidence();
}

}  // namespace fulldo::runtime
