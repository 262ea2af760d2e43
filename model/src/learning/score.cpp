#include "fulldo/score.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "circuits/support/checks.hpp"
#include "circuits/support/float_guard.hpp"
#include "circuits/support/names.hpp"
#include "fulldo/error.hpp"
#include "fulldo/rows.hpp"
#include "model/src/learning/blocks.hpp"

namespace fulldo {
namespace learning {
namespace {

constexpr std::size_t kCalibrationBins = 10;
/// Merging first saves passes over repeated cases, and shows which variables are always observed.
constexpr std::size_t kMostMergedBytes = std::size_t{8} << 20;
constexpr std::size_t kMostTargetStates = 1000;

/// Until finished() its means are sums.
class TargetSums {
 public:
  TargetSums(VariableId target, std::size_t states) : states_(states), sums_{.target = target} {
    sums_.confusion.resize(states * states);
    sums_.calibration.resize(states * kCalibrationBins);
  }

  [[nodiscard]] VariableId target() const { return sums_.target; }
  [[nodiscard]] std::size_t states() const { return states_; }

  /// `chances` are NaN where there is no prediction.
  void add(std::size_t truth, std::span<const double> chances, double weight) {
    sums_.cases += weight;
    if (std::isnan(chances[0])) {
      sums_.log_loss = HUGE_VAL;
      sums_.brier += weight;
      return;
    }
    const auto best = static_cast<std::size_t>(std::ranges::max_element(chances) - chances.begin());
    sums_.confusion[truth * states_ + best] += weight;
    sums_.accuracy += best == truth ? weight : 0;
    sums_.log_loss -= weight * std::log(chances[truth]);
    for (std::size_t state = 0; state < states_; ++state) {
      const double happened = state == truth ? 1 : 0;
      sums_.brier += weight * (chances[state] - happened) * (chances[state] - happened);
      const auto bin = static_cast<std::size_t>(chances[state] * kCalibrationBins);
      CalibrationBin& sums =
          sums_.calibration[state * kCalibrationBins + std::min(bin, kCalibrationBins - 1)];
      sums.cases += weight;
      sums.predicted += weight * chances[state];
      sums.observed += weight * happened;
    }
  }

  [[nodiscard]] TargetScore finished() const {
    TargetScore score = sums_;
    for (double* sum : {&score.accuracy, &score.log_loss, &score.brier}) *sum /= score.cases;
    for (std::size_t i = 0; i < score.calibration.size(); ++i) {
      CalibrationBin& bin = score.calibration[i];
      bin.state = static_cast<State>(i / kCalibrationBins);
      bin.low = static_cast<double>(i % kCalibrationBins) / kCalibrationBins;
      bin.high = static_cast<double>(i % kCalibrationBins + 1) / kCalibrationBins;
      bin.predicted /= bin.cases;
      bin.observed /= bin.cases;
    }
    std::erase_if(score.calibration, [](const CalibrationBin& bin) { return bin.cases == 0; });
    return score;
  }

 private:
  std::size_t states_;
  TargetScore sums_;
};

/// Complete cases need hardly any circuit, however wide the network is.
void widen_for(Scope& scope, const CaseMerger& cases) {
  for (std::uint32_t i = 0; i < scope.size(); ++i) {
    if (!cases.is_always_observed(VariableId{i})) scope[i].finding = FindingUse::kOptional;
    if (cases.is_ever_forced(VariableId{i})) scope[i].lever = true;
  }
}

}  // namespace
}  // namespace learning

struct Scorer::Data {
  CompiledModel model;
  Resources resources;
  Network network = model.network();
  CaseMerger waiting{network};
  Scope scope{network.size(), {.finding = FindingUse::kRequired, .lever = false, .target = false}};
  double cases = 0;
  double impossible = 0;
  long double log_likelihood = 0;
  std::optional<learning::TargetSums> target;

  void score_waiting() {
    if (waiting.size() == 0) return;
    const FloatGuard guard;
    const std::size_t cells = network.size() + (target ? target->states() : 0);
    learning::widen_for(scope, waiting);
    const CompiledModel::Lease evaluator = model.evaluator_for(
        {.scope = scope, .queries = model.expect_rows(waiting.size())}, resources);
    std::size_t done = 0;
    learning::for_each_block(waiting, cells, [&](Cases block) {
      add_likelihoods(*evaluator, block);
      done += block.weights.size();
      if (target) add_predictions(*evaluator, std::move(block));
      if (resources.progress)
        resources.progress("scoring",
                           static_cast<double>(done) / static_cast<double>(waiting.size()));
    });
    waiting = CaseMerger(network);
  }

  void add_likelihoods(Evaluator& evaluator, const Cases& block) {
    std::vector<Wide> evidence(block.weights.size());
    evaluator.probability(block.batch(), evidence);
    for (std::size_t row = 0; row < evidence.size(); ++row) {
      cases += block.weights[row];
      if (evidence[row].is_zero()) {
        impossible += block.weights[row];
      } else {
        log_likelihood += block.weights[row] * evidence[row].log();
      }
    }
  }

  void add_predictions(Evaluator& evaluator, Cases block) {
    const VariableId id = target->target();
    std::vector<State> truths;
    for (std::size_t cell = index(id); cell < block.findings.size(); cell += network.size()) {
      const bool is_forced = !block.interventions.empty() && block.interventions[cell] != kNone;
      truths.push_back(is_forced ? kNone : block.findings[cell]);
      block.findings[cell] = kNone;
    }
    std::vector<Wide> evidence(truths.size());
    std::vector<double> chances(truths.size() * target->states());
    evaluator.marginals(block.batch(), evidence, chances, {&id, 1});
    for (std::size_t row = 0; row < truths.size(); ++row) {
      if (truths[row] == kNone) continue;
      target->add(static_cast<std::size_t>(truths[row]),
                  std::span(chances).subspan(row * target->states(), target->states()),
                  block.weights[row]);
    }
  }
};

Scorer::Scorer(CompiledModel model, std::optional<VariableId> target, Resources resources)
    : data_(std::make_unique<Data>(Data{std::move(model), std::move(resources)})) {
  if (!target) return;
  check_variable(data_->network.size(), *target);
  const Variable& variable = data_->network[*target];
  if (variable.states.size() > learning::kMostTargetStates) {
    throw Error(Errc::kTooLarge,
                fmt::format("the target {} has more than {} states, too many for a confusion table",
                            quote(variable.name), learning::kMostTargetStates));
  }
  data_->target.emplace(*target, variable.states.size());
  data_->scope[index(*target)] = {.finding = FindingUse::kOptional, .lever = false, .target = true};
}

Scorer::Scorer(Scorer&&) noexcept = default;
Scorer& Scorer::operator=(Scorer&&) noexcept = default;
Scorer::~Scorer() = default;

void Scorer::add(const Batch& batch, std::span<const double> weights) {
  data_->waiting.add(batch, weights);
  if (data_->waiting.bytes() > learning::kMostMergedBytes) data_->score_waiting();
}

Score Scorer::score() {
  Data& data = *data_;
  data.score_waiting();
  if (data.cases == 0) {
    throw Error(Errc::kInvalidArgument,
                "there are no cases to score; give at least one row with a positive weight");
  }
  const auto mean = static_cast<double>(data.log_likelihood / (data.cases - data.impossible));
  Score score{data.cases, data.impossible, data.impossible > 0 ? -HUGE_VAL : mean, mean};
  if (!data.target) return score;
  score.target = data.target->finished();
  if (score.target->cases > 0) return score;
  throw Error(Errc::kInvalidArgument,
              fmt::format("no case observes the target {}, so its predictions cannot be checked; "
                          "give it a column",
                          quote(data.network[score.target->target].name)));
}

}  // namespace fulldo
