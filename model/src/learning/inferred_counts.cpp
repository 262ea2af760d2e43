// The E step for cases with gaps. One pair of passes gives a case's P(v, u | e) for every table.
//
// Much of that is what the tables told themselves, so it overstates the data. A case's score for
// row u is P(v, u | e) − θ(v|u) P(u | e). Its squared length, over the length that a complete case
// would have, is the share of a case that the row really gains (Louis, 1982, row by row). With the
// child seen and the parents in doubt, that comes to P(u | e)².

#include "model/src/learning/inferred_counts.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <optional>

#include "model/src/learning/families.hpp"
#include "model/src/learning/pass_cost.hpp"
#include "model/src/learning/threads.hpp"

namespace fulldo::learning {
namespace {

/// `joint` is a case's P(v, u | e) for one row, and `mass` its sum.
double share_of_a_case(const double* joint, double mass, const double* theta, std::size_t width) {
  double seen = 0;
  double complete = 0;
  for (std::size_t v = 0; v < width; ++v) {
    if (theta[v] == 0) continue;
    const double ratio = joint[v] / theta[v];
    seen += (ratio - mass) * theta[v] * (ratio - mass);
    complete += ratio - joint[v];
  }
  // The quotient is not a number for a row that allows one state only.
  const double share = seen / complete;
  return mass * (share >= 0 && share <= 1 ? share : mass);
}

/// Cases that are inferred together share a program and vector lanes, while their joints fit in
/// a second-level cache of 1 MB.
std::size_t rows_at_once(const Network& network) {
  constexpr std::size_t kMostJoints = std::size_t{1} << 16;
  constexpr std::size_t kMostRows = 32;
  const std::size_t fitting = kMostJoints / (network.parameter_count() + 1);
  return std::bit_floor(std::clamp<std::size_t>(fitting, 1, kMostRows));
}

/// One thread's part: it counts a block of cases at a time.
class InferringCounter {
 public:
  InferringCounter(CompiledModel::Lease evaluator, const Families& families)
      : counts(Counts::zero(evaluator->circuit().network())),
        evaluator_(std::move(evaluator)),
        families_(families),
        rows_at_once_(rows_at_once(evaluator_->circuit().network())),
        joints_(rows_at_once_ * evaluator_->circuit().network().parameter_count()),
        is_informed_(families.size()),
        states_(families.size()) {}

  void count(Cases block) {
    cases = std::move(block);
    for (std::vector<double>* sums : {&counts.entries, &counts.rows}) std::ranges::fill(*sums, 0);
    counts.log_likelihood = 0;
    evidence.assign(cases.weights.size(), Wide{});
    const std::size_t width = counts.entries.size();
    for (std::size_t first = 0; first < evidence.size(); first += rows_at_once_) {
      const std::size_t rows = std::min(rows_at_once_, evidence.size() - first);
      evaluator_->expected_counts(rows_from(first, rows), std::span(evidence).subspan(first, rows),
                                  std::span(joints_).first(rows * width));
      for (std::size_t i = 0; i < rows; ++i) {
        if (!evidence[first + i].is_zero()) count_case(first + i, &joints_[i * width]);
      }
    }
  }

  Cases cases;
  std::vector<Wide> evidence;
  Counts counts;

 private:
  [[nodiscard]] Batch rows_from(std::size_t first, std::size_t rows) const {
    const auto part = [&](std::span<const State> cells) {
      return cells.empty() ? cells : cells.subspan(first * states_.size(), rows * states_.size());
    };
    return {rows, part(cases.findings), part(cases.interventions)};
  }

  void count_case(std::size_t row, const double* joints) {
    const Network& network = evaluator_->circuit().network();
    const std::span<const Variable> variables = network.variables();
    const Batch one = rows_from(row, 1);
    std::ranges::copy(one.findings, states_.begin());
    if (!one.interventions.empty()) {
      std::ranges::transform(states_, one.interventions, states_.begin(), std::ranges::max);
    }
    flag_informed(network, one, 0, is_informed_);

    const double weight = cases.weights[row];
    counts.log_likelihood += weight * evidence[row].log();
    for (std::size_t i = 0; i < variables.size(); ++i) {
      if (is_informed_[i] == 0) continue;
      const Families::Family& family = families_[i];
      const std::size_t selected = Families::row_of(family, states_.data());
      if (selected == Families::kUnknownRow) {
        const std::size_t rows = variables[i].parameters.size() / family.width;
        for (std::size_t u = 0; u < rows; ++u) add_row(family, variables[i], u, joints, weight);
      } else if (states_[i] == kNone) {
        add_row(family, variables[i], selected, joints, weight);
      } else {
        counts.entries[family.first_entry + selected * family.width + states_[i]] += weight;
        counts.rows[family.first_row + selected] += weight;
      }
    }
  }

  void add_row(const Families::Family& family, const Variable& variable, std::size_t row,
               const double* joints, double weight) {
    const std::size_t first = family.first_entry + row * family.width;
    const double* const joint = joints + first;
    const double mass = std::accumulate(joint, joint + family.width, 0.0);
    if (mass == 0) return;
    for (std::size_t v = 0; v < family.width; ++v) counts.entries[first + v] += weight * joint[v];
    const double* const theta = &variable.parameters[row * family.width];
    counts.rows[family.first_row + row] +=
        weight * share_of_a_case(joint, mass, theta, family.width);
  }

  CompiledModel::Lease evaluator_;
  const Families& families_;
  std::size_t rows_at_once_;
  std::vector<double> joints_;
  std::vector<std::uint8_t> is_informed_;
  std::vector<State> states_;
};

/// About a tenth of a second of work at most, so that the caller can stop it.
std::size_t cases_in_a_block(const Circuit& circuit) {
  constexpr double kTermsInABlock = 1e8;
  constexpr double kMostCases = 256;
  return static_cast<std::size_t>(
      std::clamp(kTermsInABlock / most_terms(circuit), 1.0, kMostCases));
}

}  // namespace

Need need_of_counts(const Network& network) {
  return {.scope = Scope(network.size()), .dense_layers = true, .queries = kCountlessQueries};
}

void add_inferred_counts(const CompiledModel& model, const CaseMerger& cases,
                         std::span<const std::uint32_t> order, const Resources& resources,
                         Counts& counts) {
  const Families families(model.network());
  const Need need = need_of_counts(model.network());
  const std::size_t block = cases_in_a_block(model.circuit_for(need, resources));
  std::vector<std::optional<InferringCounter>> counters(thread_count(resources));
  Cases impossible;
  const auto count_block = [&](std::size_t i) {
    std::optional<InferringCounter>& counter = counters[i % counters.size()];
    if (!counter) counter.emplace(model.evaluator_for(need, {.threads = 1}), families);
    counter->count(
        cases.cases(order.subspan(i * block, std::min(block, order.size() - i * block))));
  };
  const auto gather = [&](std::size_t i) {
    const InferringCounter& counter = *counters[i % counters.size()];
    counts += counter.counts;
    for (std::size_t row = 0; row < counter.evidence.size(); ++row) {
      if (counter.evidence[row].is_zero()) impossible.origins.push_back(counter.cases.origins[row]);
    }
  };
  in_waves(resources, "counting", (order.size() + block - 1) / block, counters.size(), count_block,
           gather);
  check_possible(impossible, std::vector<Wide>(impossible.origins.size()));
}

}  // namespace fulldo::learning
