// Fréchet's bounds on the chance that two events both happen: the findings e today, and a state y*
// in the second world. Call a variable of today's tainted if it is redrawn in the second world or
// follows from one that is. The other findings, e₁, say nothing about the chance that is redrawn,
// so the tables fix P(y*, e₁). They also fix P(e), and e implies e₁. So
//
//   P(y*, e) ≤ min(P(y*, e₁), P(e)),  and  P(y*, e) ≥ P(e) − the same bound on the other states.
//
// For one cause and one effect these are the bounds of Tian and Pearl (2000). They hold as well for
// each setting z of more variables that are not tainted, and the sum over z is tighter. Where z has
// every supposed variable in its supposed state anyway, the worlds are one and the term is exact.

#include "model/src/deciding/bounds.hpp"

#include <algorithm>
#include <numeric>
#include <optional>
#include <utility>

#include "fulldo/needed_scope.hpp"
#include "model/src/deciding/rows.hpp"
#include "model/src/deciding/worlds_model.hpp"

namespace fulldo::deciding {
namespace {

/// Each setting of z takes a pass over both circuits. These bound that work for one row.
constexpr double kMostSettings = 64;
constexpr double kMostTermsForARow = 2e9;
/// What is left of a difference of probabilities that is really 0.
constexpr double kRoundingOfADifference = 1e-14;

std::vector<bool> with_descendants(const Network& network, const Worlds& worlds,
                                   std::vector<bool> flags) {
  std::vector<bool> is_cut(network.size());
  for (const VariableId id : worlds.forced_today) is_cut[index(id)] = true;
  const auto is_flagged = [&](VariableId id) { return flags[index(id)]; };
  for (const VariableId id : network.topological_order()) {
    if (!is_cut[index(id)] && std::ranges::any_of(network[id].parents, is_flagged)) {
      flags[index(id)] = true;
    }
  }
  return flags;
}

/// The copies that are not supposed: those redrawn, and the deterministic ones too.
std::vector<bool> following_copies(const Divergence& parting, const Worlds& worlds) {
  std::vector<bool> flags = parting.is_copied;
  for (const auto& supposition : worlds.supposed) flags[index(supposition.first)] = false;
  return flags;
}

class Bounder {
 public:
  /// `sources` are the variables that taint their descendants.
  Bounder(const CompiledModel& model, Worlds worlds, const std::vector<bool>& sources,
          const Batch& rows, const Suppositions& had)
      : model_(model),
        network_(model.network()),
        worlds_(std::move(worlds)),
        rows_(rows),
        is_tainted_(with_descendants(network_, worlds_, sources)),
        width_(state_count(network_, worlds_.asked)),
        second_(fresh_second_world(had)),
        copies_(second_.copies_of(worlds_.asked)),
        today_rows_(network_, rows.likelihoods),
        second_rows_(second_.model.network(), rows.likelihoods) {
    std::vector<bool> is_excluded = is_tainted_;
    for (const VariableId id : worlds_.forced_today) is_excluded[index(id)] = true;
    const auto consider = [&](VariableId id) {
      if (!is_excluded[index(id)]) conditions_.push_back(id);
      is_excluded[index(id)] = true;
    };
    for (const auto& supposition : worlds_.supposed) consider(supposition.first);
    for (const VariableId id : network_.topological_order()) {
      if (sources[index(id)]) std::ranges::for_each(network_[id].parents, consider);
    }
  }

  void run(const Scope& scope, const Resources& resources, std::span<Counterfactual> answers) {
    const auto [today_need, second_need] = needs(scope);
    const auto today = model_.evaluator_for(today_need, resources);
    const auto second = second_.model.evaluator_for(second_need, resources);
    const double most_settings =
        std::min(kMostSettings, kMostTermsForARow /
                                    (1 + terms_of(today->circuit()) + terms_of(second->circuit())));

    for (std::size_t first = 0, end = 0; first < rows_.rows; first = end) {
      if (resources.progress) {
        resources.progress("bounding",
                           static_cast<double>(first) / static_cast<double>(rows_.rows));
      }
      today_rows_.clear();
      second_rows_.clear();
      std::vector<std::size_t> starts = {0};
      for (; end < rows_.rows && !second_rows_.is_full(); ++end) {
        add_settings(end, most_settings);
        starts.push_back(today_rows_.size());
      }
      evidence_.resize(starts.back());
      now_.resize(starts.back() * width_);
      then_.resize(now_.size());
      second->joints(second_rows_.batch(), evidence_, then_, copies_);
      today->joints(today_rows_.batch(), evidence_, now_, worlds_.asked);
      for (std::size_t row = first; row < end; ++row) {
        sum_settings(row, starts[row - first], starts[row - first + 1], answers[row]);
      }
    }
  }

 private:
  /// A kept variable that loses its finding must be supposed instead.
  [[nodiscard]] WorldsModel fresh_second_world(const Suppositions& had) const {
    Worlds fresh = worlds_;
    const auto is_tainted = [&](VariableId id) { return is_tainted_[index(id)]; };
    for (const auto& [id, state] : had) {
      if (is_tainted(id) && std::erase(fresh.kept, id) > 0) fresh.supposed.emplace_back(id, state);
    }
    std::erase_if(fresh.observed, is_tainted);
    return worlds_model(model_, fresh, std::nullopt);
  }

  [[nodiscard]] std::pair<Need, Need> needs(Scope today) const {
    for (const VariableId id : conditions_) {
      if (!today[index(id)].is_always_observed()) today[index(id)].finding = FindingUse::kOptional;
    }
    Scope second = widened(today, second_.model.network().size());
    for (std::size_t i = 0; i < today.size(); ++i) {
      if (is_tainted_[i]) second[i] = {FindingUse::kNever, 0, today[i].lever, false};
    }
    const double queries = queries_for_passes(static_cast<double>(rows_.rows));
    return {{needed_scope(Question::kMarginals, today, worlds_.asked), false, queries},
            {needed_scope(Question::kMarginals, second, copies_), false, queries}};
  }

  void add_settings(std::size_t row, double most_settings) {
    const std::span<const State> findings = findings_in(rows_, row);
    chosen_.clear();
    std::size_t settings = 1;
    for (const VariableId id : conditions_) {
      const std::size_t more = settings * network_[id].states.size();
      if (findings[index(id)] != kNone || static_cast<double>(more) > most_settings) continue;
      chosen_.push_back(id);
      settings = more;
    }
    for (std::size_t setting = 0; setting < settings; ++setting) {
      today_rows_.add(rows_, row);
      second_rows_.add(rows_, row);
      for (const VariableId id : worlds_.observed) {
        if (is_tainted_[index(id)]) second_rows_.observe(id, kNone);
      }
      std::size_t rest = setting;
      for (const VariableId id : chosen_) {
        const auto state = static_cast<State>(rest % network_[id].states.size());
        rest /= network_[id].states.size();
        today_rows_.observe(id, state);
        second_rows_.observe(id, state);
      }
    }
  }

  /// The most that the row's tainted findings can multiply a world's probability by.
  [[nodiscard]] Wide greatest_weight(std::size_t row) const {
    Wide weight{1};
    for (const VariableId id : worlds_.observed) {
      if (!is_tainted_[index(id)] || findings_in(rows_, row)[index(id)] != kLikelihood) continue;
      weight = weight * Wide{std::ranges::max(rows_.likelihoods.subspan(
                            network_.state_offset(id), network_[id].states.size()))};
    }
    return weight;
  }

  void sum_settings(std::size_t row, std::size_t first, std::size_t end, Counterfactual& answer) {
    const std::span<const Wide> evidence = std::span(evidence_).first(end).subspan(first);
    answer.evidence = std::accumulate(evidence.begin(), evidence.end(), Wide{});
    if (answer.evidence.is_zero()) return;
    answer.low.assign(width_, 0);
    answer.high.assign(width_, 0);
    const Wide weight = greatest_weight(row);
    const std::span<double> most = most_;
    for (std::size_t setting = first; setting < end; ++setting) {
      const std::span<const State> findings = findings_in(today_rows_.batch(), setting);
      const bool is_one_world = std::ranges::all_of(worlds_.supposed, [&](const auto& supposed) {
        return findings[index(supposed.first)] == supposed.second;
      });
      const double share = (evidence_[setting] / answer.evidence).value();
      for (std::size_t i = 0, cell = setting * width_; i < width_; ++i, ++cell) {
        const Wide joint = is_one_world ? now_[cell] : then_[cell] * weight;
        most[i] = std::min(share, (joint / answer.evidence).value());
        answer.high[i] += most[i];
        if (is_one_world) answer.low[i] += most[i];
      }
      if (!is_one_world) add_what_others_leave(share, most, answer.low);
    }
    for (std::size_t i = 0; i < width_; ++i) {
      answer.high[i] = std::min(answer.high[i], 1.0);
      answer.low[i] = std::min(answer.low[i], answer.high[i]);
    }
  }

  void add_what_others_leave(double share, std::span<const double> most,
                             std::span<double> low) const {
    for (const VariableId id : worlds_.asked) {
      const std::size_t states = network_[id].states.size();
      const double excess = std::reduce(most.begin(), most.first(states).end()) - share;
      for (std::size_t state = 0; state < states; ++state) {
        const double left = most[state] - excess;
        if (left > kRoundingOfADifference * share) low[state] += left;
      }
      most = most.subspan(states);
      low = low.subspan(states);
    }
  }

  const CompiledModel& model_;
  const Network& network_;
  Worlds worlds_;
  Batch rows_;
  std::vector<bool> is_tainted_;
  std::size_t width_;
  WorldsModel second_;
  std::vector<VariableId> copies_;
  /// The variables that z may set, the most useful first.
  std::vector<VariableId> conditions_;

  /// These have a row for each setting of z in each row. They hold e and z, and e₁ and z.
  Rows today_rows_;
  Rows second_rows_;
  /// P(e, z), P(y, e, z) and P(y*, e₁, z).
  std::vector<Wide> evidence_;
  std::vector<Wide> now_;
  std::vector<Wide> then_;

  /// Scratch for one row.
  std::vector<VariableId> chosen_;
  std::vector<double> most_ = std::vector<double>(width_);
};

}  // namespace

void find_bounds(const CompiledModel& model, const Worlds& worlds, const Batch& rows,
                 const Scope& scope, const Resources& resources,
                 std::span<Counterfactual> answers) {
  Suppositions kept;
  for (const VariableId id : worlds.kept) kept.emplace_back(id, findings_in(rows, 0)[index(id)]);
  const auto bound = [&](const std::vector<bool>& sources) {
    Bounder(model, worlds, sources, rows, kept).run(scope, resources, answers);
  };
  // Findings on deterministic copies tighten the bounds, but keep those variables in both worlds.
  const Divergence parting = divergence(model.network(), worlds);
  const std::vector<bool>& redrawn = parting.is_redrawn;
  const std::vector<bool> following = following_copies(parting, worlds);
  if (redrawn == following || !fits([&] { bound(redrawn); })) bound(following);
}

}  // namespace fulldo::deciding
