// Observing each state y of the target in turn gives P(x, y, e) for every other variable at once.
// With p = P(x, y | e) and q = P(x | e) P(y | e), the mutual information is Σ p ln(p / q) - p + q.
// The last two terms sum to zero, and make each summand positive, so that nothing cancels.
// If the joints are too many to hold, they are found twice: for the marginals, and for the sums.

#include "fulldo/information.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>

#include "circuits/support/checks.hpp"
#include "circuits/support/float_guard.hpp"
#include "fulldo/error.hpp"
#include "runtime/src/analysis/outcome.hpp"
#include "runtime/src/analysis/settings.hpp"
#include "runtime/src/analysis/top_list.hpp"

namespace fulldo {
namespace {

using namespace analysis;

/// About what one summand takes.
constexpr double kCyclesForADivergence = 60;

std::vector<VariableId> candidates_of(const Query& query, VariableId target, Asked candidates) {
  const Network& network = query.network();
  check_variable(network.size(), target);
  if (std::ranges::find(candidates, target) != candidates.end()) {
    throw Error(
        Errc::kInvalidArgument,
        fmt::format("'{}' is the target; name other variables to observe", network[target].name));
  }
  const Batch row = query.batch();
  return asked_or(network, candidates, [&](VariableId id) {
    return id != target && row.findings[index(id)] < 0 &&
           (row.interventions.empty() || row.interventions[index(id)] < 0);
  });
}

Wide divergence(Wide p, Wide q) {
  if (p.is_zero()) return q;
  const Wide ratio = p / q;
  const double r = ratio.value();
  if (r > 2) return p * Wide{ratio.log() - 1 + 1 / r};
  const double d = r - 1;
  // So little is the passes' rounding, and an independent variable should get exactly 0.
  if (std::abs(d) < 1e-14) return {};
  // Most variables say next to nothing, and there the series is quicker and loses fewer digits.
  if (std::abs(d) < 1e-3) return q * Wide{d * d * (0.5 - d * (1. / 6 - d * (1. / 12 - d * 0.05)))};
  return q * Wide{r * ratio.log() - d};
}

/// Times P(e). It is the target's information about itself, for which p is P(y, e) where x is y and
/// otherwise 0. `joints` are those, and `posterior` is P(y | e).
Wide entropy_of(std::span<const Wide> joints, std::span<const Wide> posterior) {
  // Summing every pair would be quadratic, so the states outside x's own group count as one.
  constexpr std::size_t kGroup = 128;
  const std::size_t count = posterior.size();
  std::vector<Wide> from(count + 1);
  for (std::size_t y = count; y-- > 0;) from[y] = from[y + 1] + posterior[y];
  Wide before;
  Wide sum;
  for (std::size_t first = 0; first < count; first += kGroup) {
    const std::size_t end = std::min(first + kGroup, count);
    for (std::size_t x = first; x < end; ++x) {
      sum = sum + joints[x] * (before + from[end]);
      for (std::size_t y = first; y < end; ++y) {
        sum = sum + divergence(x == y ? joints[x] : Wide{}, joints[x] * posterior[y]);
      }
    }
    for (const Wide probability : posterior.subspan(first, end - first))
      before = before + probability;
  }
  return sum;
}

/// Adds the terms of the batch that `settings` holds, for the asked states [begin, end), times
/// P(e). `posterior` is P(y | e) for the batch's states of the target, and `marginals` is P(x, e).
void add_divergences(const SettingJoints& settings, std::span<const Wide> posterior,
                     std::span<const Wide> marginals, std::size_t begin, std::size_t end,
                     Wide& sum) {
  const std::span<const Wide> joints = settings.joints();
  for (std::size_t x = begin; x < end; ++x) {
    for (std::size_t y = 0; y < posterior.size(); ++y) {
      sum = sum + divergence(joints[y * settings.width() + x], marginals[x] * posterior[y]);
    }
  }
}

}  // namespace

Scope information_scope(const Query& query, VariableId target, Asked candidates) {
  std::vector<VariableId> asked = candidates_of(query, target, candidates);
  asked.push_back(target);
  return settings_scope(query, {&target, 1}, asked);
}

InformationRanking rank_observations(Evaluator& evaluator, const Query& query, VariableId target,
                                     Asked candidates) {
  const FloatGuard guard;
  const Network& network = query.network();
  const std::vector<VariableId> asked = candidates_of(query, target, candidates);
  SettingJoints settings(evaluator, query, {&target, 1}, asked);
  std::vector<Wide> target_joints;
  std::vector<Wide> marginals(settings.width());
  for (std::size_t batch = 0; batch < settings.batch_count(); ++batch) {
    settings.load(batch);
    target_joints.insert(target_joints.end(), settings.evidence().begin(),
                         settings.evidence().end());
    for (std::span<const Wide> rest = settings.joints(); !rest.empty();
         rest = rest.subspan(marginals.size())) {
      for (std::size_t x = 0; x < marginals.size(); ++x) marginals[x] = marginals[x] + rest[x];
    }
  }
  const Wide evidence = std::accumulate(target_joints.begin(), target_joints.end(), Wide{});
  if (evidence.is_zero()) return {};
  std::vector<Wide> posterior = target_joints;
  for (Wide& probability : posterior) probability = probability / evidence;

  std::vector<Wide> sums(asked.size());
  // Backwards, since the last batch is still held.
  for (std::size_t batch = settings.batch_count(); batch-- > 0 && !asked.empty();) {
    const std::size_t first = settings.load(batch);
    const auto part = std::span(posterior).subspan(first, settings.evidence().size());
    evaluator.count_work(kCyclesForADivergence * static_cast<double>(settings.joints().size()));
    for (std::size_t i = 0, begin = 0; i < asked.size(); ++i) {
      const std::size_t end = begin + network[asked[i]].states.size();
      add_divergences(settings, part, marginals, begin, end, sums[i]);
      begin = end;
    }
  }

  TopList<Information> ranking;
  ranking.expect(asked.size());
  for (std::size_t i = 0; i < asked.size(); ++i) {
    const Wide information = sums[i] / evidence;
    ranking.add(score_of(information), {asked[i], information});
  }
  return {entropy_of(target_joints, posterior) / evidence, std::move(ranking).take()};
}

}  // namespace fulldo
