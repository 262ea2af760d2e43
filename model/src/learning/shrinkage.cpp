// Each row has a Dirichlet prior: its mean is a target, and its strength a number of cases. The
// candidate targets are the uniform row, the pooled rows, and logits in the parents. To judge one,
// each row's target is fitted without that row, so that the Dirichlet-multinomial likelihood of the
// counts is a fair test at each strength. The result averages all these pairs by their likelihood.
// A table that follows its logit is pulled close to it, and an erratic one is left to its counts.
//
// A table can follow its target in all rows but one, such as the row in which every cause is
// present. So a row whose own cases speak against the target is left to them, as an exception. The
// strengths are judged without that, so that one exception leaves doubt about the rows without
// data.
//
// The constants were chosen by the error in effects, on samples of 2,000 rows from churn, alarm,
// child, hailfinder, win95pts and sachs.

#include "model/src/learning/shrinkage.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "circuits/support/random.hpp"
#include "model/src/learning/logit.hpp"

namespace fulldo::learning {
namespace {

constexpr std::array kStrengths = {0.1, 0.3, 1.0, 3.0, 10.0, 30.0, 100.0, 300.0, 1000.0};
using ByStrength = std::array<double, kStrengths.size()>;

/// A strength s has the prior weight s to this power, since two rows can agree by chance. Against
/// -0.5, the error in effects is 4% less on alarm, the same on churn, and the tables are up to 7%
/// further from the true ones by Kullback-Leibler divergence. Lower powers trade more of that away.
constexpr double kStrengthPower = -1.25;
constexpr std::size_t kMostFolds = 8;
/// Inference spreads crumbs over every row. Rows with less take no part in choosing the prior.
constexpr double kLeastCases = 1e-3;

/// The prior chance that a row is an exception. Against 0, the error in effects is within 1% on
/// nine networks, and intervals cover 96% in place of 85% on andes. No other value was tried.
constexpr double kExceptionChance = 0.02;
/// An exception's prior is uniform, and this strong.
constexpr double kExceptionStrength = 1;

enum class Target : std::uint8_t { kUniform, kPooled, kLogit };

struct Recipe {
  Target target;
  /// The most that one row can weigh in the fit. Where rows scatter about the target, more cases in
  /// one of them say little more about the rest.
  double row_cap = 0;
  double penalty = 0;
};

constexpr std::array<Recipe, 4> kRecipes = {{{Target::kUniform},
                                             {Target::kPooled, 4},
                                             {Target::kLogit, 20, 0.15},
                                             {Target::kLogit, 200, 1.5}}};

/// A row with data, less what the tables told themselves by inference.
struct OwnCounts {
  std::size_t row = 0;
  double total = 0;
  std::vector<double> shares;
  /// The log-likelihood of the counts if the row is an exception.
  double as_exception = 0;
};

/// ln Γ(base + count) − ln Γ(base). Below one case it is linear, or a crumb of a count would cost a
/// small base as much as a whole case does.
double log_rising(double base, double count) {
  if (count <= 1) return count * std::log(base);
  int sign = 0;  // std::lgamma writes a global.
  return ::lgamma_r(base + count, &sign) - ::lgamma_r(base, &sign);
}

double log_likelihood(const OwnCounts& own, std::span<const double> target, double strength) {
  double sum = -log_rising(strength, own.total);
  for (std::size_t v = 0; v < target.size(); ++v) {
    if (own.shares[v] > 0 && target[v] > 0)
      sum += log_rising(strength * target[v], own.total * own.shares[v]);
  }
  return sum;
}

/// Over the states that the row allows.
void write_uniform(const Variable& variable, std::size_t row, std::span<double> out) {
  const auto given = std::span(variable.parameters).subspan(row * out.size(), out.size());
  const double share = 1 / static_cast<double>(out.size() - std::ranges::count(given, 0.0));
  for (std::size_t v = 0; v < out.size(); ++v) out[v] = given[v] > 0 ? share : 0;
}

std::vector<OwnCounts> own_counts(const Variable& variable, const TableCounts& counts) {
  const std::size_t width = variable.states.size();
  std::vector<OwnCounts> rows;
  std::vector<double> uniform(width);
  for (std::size_t row = 0; row < counts.rows.size(); ++row) {
    if (counts.rows[row] < kLeastCases) continue;
    const std::span<const double> entries = counts.entries.subspan(row * width, width);
    const double echo = std::accumulate(entries.begin(), entries.end(), 0.0) - counts.rows[row];
    std::vector<double> shares(width);
    for (std::size_t v = 0; v < width; ++v)
      shares[v] = std::max(0.0, entries[v] - echo * variable.parameters[row * width + v]);
    const double sum = std::accumulate(shares.begin(), shares.end(), 0.0);
    if (sum == 0) continue;
    for (double& share : shares) share /= sum;
    rows.push_back({row, counts.rows[row], std::move(shares)});
    write_uniform(variable, row, uniform);
    rows.back().as_exception = log_likelihood(rows.back(), uniform, kExceptionStrength);
  }
  return rows;
}

/// Each run of rows is dealt out from a fold of its own. Otherwise one fold could take every row
/// with some state of the last parent.
std::size_t fold_of(std::size_t row, std::size_t folds) {
  return (row + Random(row / folds).bits() % folds) % folds;
}

struct Candidate {
  /// Fitted to all rows.
  Logit target;
  /// The log-likelihood at each strength, until weigh() makes it the share in the average.
  ByStrength weights{};
  /// For each row with data, the chance at each strength that it is an exception.
  std::vector<ByStrength> exceptions{};
};

/// Adds a row's log-likelihood at each strength, and returns the chances that it is an exception.
ByStrength judge_row(const OwnCounts& own, std::span<const double> target, ByStrength& sums) {
  ByStrength chances{};
  for (std::size_t s = 0; s < kStrengths.size(); ++s) {
    const double as_usual = log_likelihood(own, target, kStrengths[s]);
    sums[s] += as_usual;
    if (kStrengths[s] <= kExceptionStrength) continue;
    chances[s] = kExceptionChance / (kExceptionChance + (1 - kExceptionChance) *
                                                            std::exp(as_usual - own.as_exception));
  }
  return chances;
}

Candidate try_recipe(const Variable& variable, const Terms& terms, const Recipe& recipe,
                     std::span<const OwnCounts> rows) {
  const std::size_t width = variable.states.size();
  const std::size_t folds = std::min(variable.parameters.size() / width, kMostFolds);
  const auto fit_without = [&](std::size_t fold) {
    std::vector<Observation> others;
    for (const OwnCounts& own : rows) {
      if (recipe.target == Target::kUniform || fold_of(own.row, folds) == fold) continue;
      others.push_back({own.row, recipe.row_cap / (1 + recipe.row_cap / own.total), own.shares});
    }
    return Logit(variable, terms, others, recipe.penalty);
  };
  Candidate candidate{fit_without(folds)};
  candidate.exceptions.resize(rows.size());
  std::vector<double> target(width);
  for (std::size_t fold = 0; fold < folds; ++fold) {
    const auto is_held_out = [&](const OwnCounts& own) { return fold_of(own.row, folds) == fold; };
    if (std::ranges::none_of(rows, is_held_out)) continue;
    const Logit others = fit_without(fold);
    for (std::size_t i = 0; i < rows.size(); ++i) {
      if (!is_held_out(rows[i])) continue;
      others.predict(rows[i].row, target);
      candidate.exceptions[i] = judge_row(rows[i], target, candidate.weights);
    }
  }
  return candidate;
}

void weigh(std::span<Candidate> candidates, double least_strength, double most_strength) {
  double best = -HUGE_VAL;
  for (Candidate& candidate : candidates) {
    for (std::size_t s = 0; s < kStrengths.size(); ++s) {
      const bool is_allowed = least_strength <= kStrengths[s] && kStrengths[s] <= most_strength;
      candidate.weights[s] += is_allowed ? kStrengthPower * std::log(kStrengths[s]) : -HUGE_VAL;
      best = std::max(best, candidate.weights[s]);
    }
  }
  double sum = 0;
  for (Candidate& candidate : candidates) {
    for (double& weight : candidate.weights) sum += weight = std::exp(weight - best);
  }
  for (Candidate& candidate : candidates) {
    for (double& weight : candidate.weights) weight /= sum;
  }
}

/// What a row's counts, its target and the uniform row are each multiplied by in its mean.
struct Blend {
  double of_entries = 0;
  double of_target = 0;
  double of_uniform = 0;

  /// A weak prior is weakened further, and its target blended with the uniform row, both by
  /// s / (s + 1). In an erratic table real rows are sharper than a Dirichlet's, and the rare ones
  /// are often faults, of which the common rows say nothing.
  void add(double weight, double cases, double nominal_strength, bool has_target) {
    const double trust = nominal_strength / (nominal_strength + 1);
    const double strength = nominal_strength * trust;
    const double scale = weight / (cases + strength);
    const double toward_target = has_target ? trust : 0;
    of_entries += scale;
    of_target += scale * strength * toward_target;
    of_uniform += scale * strength * (1 - toward_target);
  }
};

/// Adds the candidate's share of each row's mean.
void add_share(const Variable& variable, const Candidate& candidate, const TableCounts& counts,
               std::span<const OwnCounts> rows, std::span<double> table) {
  const std::size_t width = variable.states.size();
  std::vector<double> target(width);
  std::vector<double> uniform(width);
  std::size_t next = 0;
  for (std::size_t row = 0; row < counts.rows.size(); ++row) {
    const std::span<const double> entries = counts.entries.subspan(row * width, width);
    const double total = std::accumulate(entries.begin(), entries.end(), 0.0);
    const bool has_data = next < rows.size() && rows[next].row == row;
    const ByStrength exceptions = has_data ? candidate.exceptions[next++] : ByStrength{};
    Blend blend;
    double as_exception = 0;
    for (std::size_t s = 0; s < kStrengths.size(); ++s) {
      blend.add(candidate.weights[s] * (1 - exceptions[s]), total, kStrengths[s], true);
      as_exception += candidate.weights[s] * exceptions[s];
    }
    blend.add(as_exception, total, kExceptionStrength, false);
    candidate.target.predict(row, target);
    write_uniform(variable, row, uniform);
    for (std::size_t v = 0; v < width; ++v) {
      table[row * width + v] += blend.of_entries * entries[v] + blend.of_target * target[v] +
                                blend.of_uniform * uniform[v];
    }
  }
}

}  // namespace

ShrunkTable shrink(const Network& network, VariableId id, const TableCounts& counts) {
  const Variable& variable = network[id];
  const std::vector<OwnCounts> rows = own_counts(variable, counts);
  // A gate's rows have nothing in common.
  const bool has_rest = variable.mechanism == Mechanism::kTable && counts.rows.size() > 1;

  const Terms intercept(network, {});
  const Terms main_effects(network, variable.parents);
  std::vector<Candidate> candidates;
  for (const Recipe& recipe : kRecipes) {
    const bool is_logit = recipe.target == Target::kLogit;
    if (recipe.target != Target::kUniform && !has_rest) continue;
    // With one parent, a row's own term has no other row to learn from.
    if (is_logit && variable.parents.size() < 2) continue;
    candidates.push_back(try_recipe(variable, is_logit ? main_effects : intercept, recipe, rows));
  }
  // Without two rows to compare, the prior is one case. A strong one would also pull the states of
  // a hidden variable together, and lose the confounding that it stands for.
  const bool can_compare = has_rest && rows.size() > 1;
  weigh(candidates, can_compare ? 0 : 1, can_compare && !counts.touches_hidden ? HUGE_VAL : 1);

  ShrunkTable table{std::vector<double>(variable.parameters.size())};
  double scatter = 0;
  for (const Candidate& candidate : candidates) {
    add_share(variable, candidate, counts, rows, table.parameters);
    for (std::size_t s = 0; s < kStrengths.size(); ++s)
      scatter += candidate.weights[s] / (kStrengths[s] + 1);
  }
  // The strength at which rows scatter as they do on average.
  table.strength = 1 / scatter - 1;
  return table;
}

}  // namespace fulldo::learning
