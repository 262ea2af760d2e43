// Given its target, a row is Dirichlet, with its own cases and the prior's. But the target was
// estimated too, and its error is shared by all the rows that lean on it, so it does not average
// out of an effect. Each draw therefore first moves the coefficients of a logit, by their Laplace
// approximation. The states are treated as independent Poisson counts, which keeps the matrices
// small. All of this is rebuilt from the fitted table, its row counts and the prior's strength.
//
// The fit gives a little weight to every event that no case shows. Often most of them are truly
// impossible, and then the error is the same in all rows and tables, and adds up along a chain of
// causes. So one factor, whose mean is 1, scales all that weight in each draw.

#include "model/src/learning/table_draws.hpp"

#include <algorithm>
#include <boost/random/gamma_distribution.hpp>
#include <boost/random/normal_distribution.hpp>
#include <cmath>
#include <limits>
#include <numeric>

#include "fulldo/intervals.hpp"
#include "model/src/learning/random_engine.hpp"

namespace fulldo::learning {
namespace {

/// The prior precision of a coefficient. It alone bounds the effect of a state that no case shows,
/// and real tables are often nearly certain of something else there. At 1, intervals covered 81% on
/// water. From 0.1 to 0.15 they cover about 97%, and hardly change where every state has cases.
constexpr double kCoefficientPrecision = 0.125;
/// An entry that stands for fewer cases than this is the prior's alone.
constexpr double kUnseenCases = 0.5;
/// In a draw such entries have at least their state's even share of this many cases, since a few
/// cases without an event do not rule it out. Without it, intervals covered 89% on asia, and from
/// 0.3 up, 96%. At 0.6 they covered over 99% on link, whose tables are mostly zeros.
constexpr double kLeastUnseenCases = 0.4;
/// What a case counts for in a draw, which leaves room for the bias of shrinking. At 1, intervals
/// covered 93% to 95% on churn, alarm, child and hailfinder.
constexpr double kCaseWorth = 0.9;
/// The entries of all of a table's factors. Past this, rows are drawn by their own cases alone.
constexpr std::size_t kMostFactorEntries = std::size_t{1} << 22;
/// A draw makes no new zero, which could make the findings impossible.
constexpr double kLeastDrawn = 1e-12;

/// `row` comes in proportion to the mean.
void draw_dirichlet(Random& random, double concentration, std::span<double> row) {
  RandomEngine engine{random};
  const double scale = concentration / std::accumulate(row.begin(), row.end(), 0.0);
  double sum = 0;
  for (double& entry : row) {
    if (entry == 0) continue;
    const double shape = std::max(entry * scale, kLeastDrawn);
    sum += entry = std::max(boost::random::gamma_distribution<>(shape)(engine),
                            std::numeric_limits<double>::min());
  }
  double floored_sum = 0;
  for (double& entry : row)
    floored_sum += entry = entry > 0 ? std::max(entry / sum, kLeastDrawn) : 0;
  for (double& entry : row) entry /= floored_sum;
}

/// Replaces the lower triangle of a positive definite matrix by L, where the matrix is L Lᵀ.
void cholesky(std::span<double> matrix, std::size_t size) {
  for (std::size_t i = 0; i < size; ++i) {
    double* const row = &matrix[i * size];
    for (std::size_t j = 0; j <= i; ++j) {
      const double* const above = &matrix[j * size];
      const double rest = row[j] - std::inner_product(row, row + j, above, 0.0);
      row[j] = j < i ? rest / above[j] : std::sqrt(std::max(rest, kCoefficientPrecision));
    }
  }
}

}  // namespace

TableDraws::TableDraws(const Network& network, VariableId id)
    : id_(id),
      variable_(&network[id]),
      terms_(network, variable_->parents),
      strength_(variable_->details.prior_strength) {
  const bool fits = terms_.size() * terms_.size() <= kMostFactorEntries / variable_->states.size();
  if (strength_ > 0 && variable_->mechanism == Mechanism::kTable && fits) {
    factor_precisions();
  } else {
    strength_ = 1;
  }
}

void TableDraws::factor_precisions() {
  const std::size_t size = terms_.size();
  const std::size_t width = variable_->states.size();
  factors_.assign(width, std::vector<double>(size * size));
  std::vector<std::uint32_t> terms(terms_.groups());
  for (std::size_t row = 0; row < variable_->details.row_counts.size(); ++row) {
    const double cases = variable_->details.row_counts[row];
    if (cases == 0) continue;
    // Rows scatter about the target, so that even endless cases in one say only so much about it.
    const double worth = cases * (strength_ + 1) / (cases + strength_);
    terms_.of_row(row, terms);
    for (std::size_t v = 0; v < width; ++v) {
      const double information = worth * variable_->parameters[row * width + v];
      for (std::size_t i = 0; i < terms.size(); ++i) {
        for (std::size_t j = 0; j <= i; ++j) factors_[v][terms[i] * size + terms[j]] += information;
      }
    }
  }
  for (std::vector<double>& matrix : factors_) {
    for (std::size_t i = 0; i < size; ++i) matrix[i * size + i] += kCoefficientPrecision;
    cholesky(matrix, size);
  }
}

/// By state and then term. Solving Lᵀ x = z gives x the inverse of L Lᵀ as its covariance.
std::vector<double> TableDraws::draw_coefficients(Random& random) const {
  RandomEngine engine{random};
  const std::size_t size = terms_.size();
  std::vector<double> coefficients(factors_.size() * size);
  for (double& x : coefficients) x = boost::random::normal_distribution<>()(engine);
  for (std::size_t v = 0; v < factors_.size(); ++v) {
    double* const x = &coefficients[v * size];
    for (std::size_t i = size; i-- > 0;) {
      const double* const row = &factors_[v][i * size];
      x[i] /= row[i];
      for (std::size_t j = 0; j < i; ++j) x[j] -= row[j] * x[i];
    }
  }
  return coefficients;
}

double draw_unseen_share(Random& random) {
  // Jeffreys' prior for a rate. It raised the worst coverage on munin1 by about 8 points.
  constexpr double kShape = 0.5;
  RandomEngine engine{random};
  return std::max(boost::random::gamma_distribution<>(kShape, 1 / kShape)(engine), kLeastDrawn);
}

void TableDraws::draw(Random& random, Moved moved, double unseen_share,
                      std::span<double> table) const {
  const std::size_t width = variable_->states.size();
  const double least_unseen = kLeastUnseenCases / static_cast<double>(width);
  const std::vector<double> coefficients = draw_coefficients(random);
  std::vector<std::uint32_t> terms(terms_.groups());
  for (std::size_t u = 0; u < variable_->details.row_counts.size(); ++u) {
    const std::span<double> row = table.subspan(u * width, width);
    const double cases = variable_->details.row_counts[u];
    if (moved == Moved::kThinRows && cases >= kThinRowCases) continue;
    const double concentration = cases + strength_;
    for (double& entry : row) {
      if (cases < 1 || entry == 0 || entry * concentration >= kUnseenCases) continue;
      entry = unseen_share * std::max(entry, least_unseen / concentration);
    }
    terms_.of_row(u, terms);
    for (std::size_t v = 0; v < factors_.size(); ++v) {
      double shift = 0;
      for (const std::uint32_t term : terms) shift += coefficients[v * terms_.size() + term];
      row[v] *= std::exp(shift * strength_ / concentration);
    }
    draw_dirichlet(
        random,
        moved == Moved::kThinRows ? cases + std::min(strength_, 1.0) : concentration * kCaseWorth,
        row);
  }
}

bool TableDraws::has_thin_rows() const {
  return std::ranges::min(variable_->details.row_counts) < kThinRowCases;
}

}  // namespace fulldo::learning
