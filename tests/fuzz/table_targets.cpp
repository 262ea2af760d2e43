// Tables of cases: to answer for each row, and to learn from.

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "cli/cases/case_rows.hpp"
#include "cli/cases/collect.hpp"
#include "fulldo/evaluator.hpp"
#include "fulldo/fitting.hpp"
#include "fulldo/graph.hpp"
#include "tests/fuzz/claims.hpp"
#include "tests/fuzz/inputs.hpp"
#include "tests/fuzz/targets.hpp"

namespace fulldo::testing {
namespace {

constexpr std::size_t kMostParametersFitted = 500;

std::string encoding_of(std::string_view bytes) {
  return bytes.starts_with("\xFF\xFE") ? "utf-16" : "";
}

/// A root that no case forces must come out as the cases' own shares, where all of them show it.
class RootCounts {
 public:
  explicit RootCounts(const Network& network) : counts_(network.variables()[0].states.size()) {}

  void add(const Batch& batch, std::span<const double> weights) {
    is_complete_ &= batch.interventions.empty();
    for (std::size_t row = 0; row < batch.rows; ++row) {
      const State state = batch.findings[row * (batch.findings.size() / batch.rows)];
      is_complete_ &= state != kNone;
      if (state == kNone) continue;
      counts_[static_cast<std::size_t>(state)] += weights.empty() ? 1 : weights[row];
    }
  }

  void check(const Network& fitted) const {
    const double total = std::reduce(counts_.begin(), counts_.end());
    for (std::size_t state = 0; is_complete_ && state < counts_.size(); ++state) {
      expect(std::abs(fitted.variables()[0].parameters[state] - counts_[state] / total) < 1e-9,
             "plain counting gives the shares of the cases");
    }
  }

 private:
  std::vector<double> counts_;
  bool is_complete_ = true;
};

}  // namespace

bool fuzz_cases(std::string_view bytes) {
  const MemoryFile input(bytes);
  const Query shared(clinic().network());
  static Evaluator evaluator(clinic());
  return is_accepted([&] {
    cli::CaseFile file(input.path(), encoding_of(bytes), {shared});
    cli::CaseRows rows(file, shared);
    cli::CsvWriter writer(bytes.size() % 2 == 0);
    std::size_t before = 0;
    while (const auto records = file.read({2, 4})) {
      rows.load(*records, before);
      before += records->size();
      std::vector<Wide> evidence(rows.size());
      expect(is_accepted([&] { evaluator.probability(rows.batch(), evidence); }),
             "rows that were read can be answered");
      for (std::size_t row = 0; row < rows.size(); ++row) rows.begin_answer(row, writer).end_row();
    }
  });
}

bool fuzz_learn(std::string_view bytes) {
  static const CompiledModel graph(
      {make_graph("clinic", {{{"Dose", "Fever"}, {"Dose", "Cost"}, {"Fever", "Cost"}}})},
      kMostWorkspaceUsed);
  // Lines such as "--bins Dose=3" may stand before the table.
  std::vector<std::string> bins;
  std::vector<std::string> kept;
  Settings settings;
  while (bytes.starts_with("--")) {
    std::string_view value = take_until('\n', bytes);
    const std::string_view option = take_until(' ', value);
    if (option == "--bins") bins.emplace_back(value);
    if (option == "--keep") kept.emplace_back(value);
    if (option == "--weights") settings.set("weights", std::string(value));
  }
  const MemoryFile input(bytes);
  settings.set("cases", input.path()).set("encoding", encoding_of(bytes)).set("keep", kept);
  const Resources resources{1, [](std::string_view, double) {}, [](const std::string&) {}};

  return is_accepted([&] {
    cli::WeightedCases cases(graph, settings, resources);
    const CompiledModel model = graph.with({with_states(graph, cases.values(), bins, resources)});
    if (model.network().parameter_count() > kMostParametersFitted) return;
    CaseTally tally(model, 1);
    RootCounts root(model.network());
    cases.read(model.network(), [&](const Batch& batch, std::span<const double> weights) {
      tally.add(batch, weights);
      root.add(batch, weights);
    });
    FitOptions options{.max_iterations = 3};
    if (bytes.size() % 2 == 0) options.prior = 0;
    const Network fitted = fit(tally, options, resources).network;
    if (options.prior) root.check(fitted);
    const std::string text =
        print_network(fitted, NetworkFormat::kXmlBif, {.note = resources.note});
    expect(is_accepted([&] { (void)parse_network(text); }), "what is fitted reads back");
  });
}

}  // namespace fulldo::testing
