#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "fulldo/evaluator.hpp"
#include "tests/circuits/image.hpp"
#include "tests/fuzz/claims.hpp"
#include "tests/fuzz/targets.hpp"

namespace fulldo::testing {
namespace {

constexpr double kMostSlices = 1e4;

/// Rows that keep the scope's promises, so that they get as far as the kernels.
void ask_everything(Evaluator& evaluator, std::size_t rows, bool intervenes) {
  const Network& network = evaluator.circuit().network();
  const Scope& scope = evaluator.circuit().scope();
  std::vector<State> findings;
  std::vector<State> interventions;
  for (std::size_t cell = 0; cell < rows * network.size(); ++cell) {
    const VariableScope& entry = scope[cell % network.size()];
    const auto state =
        static_cast<State>(cell % network.variables()[cell % network.size()].states.size());
    const bool is_seen =
        entry.is_always_observed() || (entry.finding == FindingUse::kOptional && cell % 3 == 2);
    findings.push_back(entry.finding == FindingUse::kFixed ? entry.fixed_state
                       : is_seen                           ? state
                                                           : kNone);
    interventions.push_back(intervenes && entry.takes_interventions() && cell % 2 == 0 ? state
                                                                                       : kNone);
  }
  const Batch batch{rows, findings, interventions};
  std::vector<Wide> evidence(rows);
  std::vector<Wide> wides(rows * network.state_count());
  std::vector<double> doubles(wides.size());
  std::vector<double> counts(network.parameter_count());
  is_accepted([&] { evaluator.probability(batch, evidence); });
  is_accepted([&] { evaluator.marginals(batch, evidence, doubles); });
  is_accepted([&] { evaluator.sweep(batch, evidence, wides); });
  is_accepted([&] { evaluator.add_expected_counts(batch, {}, evidence, counts); });
  if (rows > 1) return;

  Query query(network);
  for (std::uint32_t v = 0; v < network.size(); ++v) {
    query.observe(VariableId{v}, findings[v]).intervene(VariableId{v}, interventions[v]);
  }
  std::vector<Wide> theta(counts.size());
  is_accepted([&] { evaluator.derivatives(query, theta, wides); });
  is_accepted([&] { evaluator.most_probable(query, findings); });
  is_accepted([&] { evaluator.sample(query, findings, 0); });
}

}  // namespace

bool fuzz_circuit(std::string_view bytes) {
  const auto given = std::as_bytes(std::span(bytes));
  std::vector<std::byte> image(given.begin(), given.end());
  if (image.size() >= kHeaderBytes) repair_checksum(image);
  std::optional<Circuit> circuit;
  if (!is_accepted([&] { circuit = Circuit::copy_of(image); })) return false;
  if (circuit->workspace_bytes() > kMostWorkspaceUsed) return true;
  for (const DenseStatistics& dense : circuit->statistics().dense) {
    if (dense.slices > kMostSlices || (dense.slices > 1 && dense.terms > kMostWork)) return true;
  }
  Evaluator evaluator(*circuit);
  for (const bool intervenes : {false, true}) {
    for (const std::size_t rows : {1, 9}) ask_everything(evaluator, rows, intervenes);
  }
  return true;
}

}  // namespace fulldo::testing
