#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "fulldo/evaluator.hpp"
#include "runtime/src/thresholds.hpp"
#include "tests/circuits/image.hpp"
#include "tests/fuzz/claims.hpp"
#include "tests/fuzz/targets.hpp"

namespace fulldo::testing {
namespace {

constexpr double kMostSlices = 1e4;

/// Rows that keep the scope's promises, so that they get as far as the kernels.
/// Returns the answers that tapes can give.
std::vector<double> ask_everything(Evaluator& evaluator, std::size_t rows, bool intervenes) {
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
  std::vector<double> answers = doubles;
  for (const Wide number : evidence) answers.push_back(number.log());
  for (const Wide number : wides) answers.push_back(number.log());
  is_accepted([&] { evaluator.add_expected_counts(batch, {}, evidence, counts); });
  if (rows > 1) return answers;

  Query query(network);
  for (std::uint32_t v = 0; v < network.size(); ++v) {
    query.observe(VariableId{v}, findings[v]).intervene(VariableId{v}, interventions[v]);
  }
  std::vector<Wide> theta(counts.size());
  is_accepted([&] { evaluator.derivatives(query, theta, wides); });
  is_accepted([&] { evaluator.most_probable(query, findings); });
  is_accepted([&] { evaluator.sample(query, findings, 0); });
  return answers;
}

/// The sanitizers cannot see into machine code, so it is held to the bits of the interpreter.
void check_queries(const Circuit& circuit) {
  runtime::Thresholds thresholds;
  thresholds.tape_cost = {.load = 1e-3, .layer = 0, .input = 0};
  thresholds.route.share_once_prepared = 1;
  thresholds.preparing = {.table_rows = circuit.image().size() % 128 < 64 ? 1U : 20U,
                          .start = 0,
                          .term = 0,
                          .filled_term = 0,
                          .instruction = 0};
  Evaluator plain(circuit, {.thresholds = &thresholds});
  Evaluator preparing(circuit, {.thresholds = &thresholds});
  preparing.prepare_repeated_queries();
  const auto is_same = [](double a, double b) {
    return a == b || (std::isnan(a) && std::isnan(b));
  };
  for (const bool intervenes : {false, true}) {
    for (const std::size_t rows : {1, 9}) {
      const std::vector<double> answers = ask_everything(plain, rows, intervenes);
      if (circuit.statistics().sparse.empty()) continue;
      expect(std::ranges::equal(answers, ask_everything(preparing, rows, intervenes), is_same),
             "machine code gives the tape's bits");
    }
  }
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
  check_queries(*circuit);
  check_network(circuit->network(), static_cast<std::size_t>(image[kChecksumAt]));
  return true;
}

}  // namespace fulldo::testing
