// Cases that need no inference are counted at once, and never stored.

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <functional>
#include <numeric>
#include <ranges>
#include <utility>

#include "circuits/support/checks.hpp"
#include "circuits/support/float_guard.hpp"
#include "fulldo/error.hpp"
#include "fulldo/fitting.hpp"
#include "fulldo/rows.hpp"
#include "model/src/learning/block_counter.hpp"
#include "model/src/learning/inferred_counts.hpp"
#include "model/src/learning/threads.hpp"

namespace fulldo {

using learning::BlockCounter;
using learning::Families;

struct CaseTally::Data {
  CompiledModel model;
  unsigned threads;
  Network network = model.network();
  Families families{network};

  /// Whole weights add up exactly in any order, so threads share their cases out, with a counter
  /// each. The cases with other weights all go to the first counter.
  std::vector<BlockCounter> counters{};
  double weight = 0;
  std::size_t added = 0;

  CaseMerger kept{network};
  std::vector<std::uint8_t> is_informed_by_kept = std::vector<std::uint8_t>(network.size());
  std::vector<std::uint8_t> flags = std::vector<std::uint8_t>(network.size());
  std::vector<std::uint32_t> order{};
  std::optional<Circuit> circuit{};

  /// Checks the weights, and says whether all are whole numbers of a size that adds up exactly.
  [[nodiscard]] bool are_whole(std::span<const double> weights) const {
    constexpr double kMostWeight = 1 << 20;
    bool all = true;
    for (std::size_t row = 0; row < weights.size(); ++row) {
      const double one = weights[row];
      if (!std::isfinite(one) || one < 0) check_row_weight(added + row, one);
      all = all && one <= kMostWeight && one == static_cast<std::int32_t>(one);
    }
    return all;
  }

  [[nodiscard]] std::size_t threads_for(const Batch& batch) const {
    // Some tens of microseconds of work, which is about what it takes to wake a thread.
    constexpr std::size_t kCellsForAThread = std::size_t{1} << 15;
    const std::size_t most = batch.findings.size() / kCellsForAThread;
    if (most < 2) return 1;
    const std::size_t bytes = BlockCounter::kBytesPerParameter * network.parameter_count();
    return std::min<std::size_t>(most, threads_within(model.max_memory_bytes(), bytes, threads));
  }

  /// Returns the rows that need inference, in order.
  std::vector<std::size_t> count(const Batch& batch, std::span<const double> weights) {
    const std::size_t first = are_whole(weights) ? 1 : 0;
    const std::size_t parts = first == 0 ? 1 : threads_for(batch);
    while (counters.size() < first + parts) counters.emplace_back(network, families);
    std::vector<std::vector<std::size_t>> left(parts);
    std::atomic<bool> is_valid = true;
    for_each_in_parallel(parts, [&](std::size_t part) {
      if (!counters[first + part].count(batch, weights, batch.rows * part / parts,
                                        batch.rows * (part + 1) / parts, left[part]))
        is_valid = false;
    });
    if (!is_valid) check_states(batch);
    for (std::size_t part = 1; part < parts; ++part)
      left[0].insert(left[0].end(), left[part].begin(), left[part].end());
    return std::move(left[0]);
  }

  void check_states(const Batch& batch) const {
    for (const std::span<const State> cells : {batch.findings, batch.interventions}) {
      for (std::size_t cell = 0; cell < cells.size(); ++cell) {
        const Variable& variable = network.variables()[cell % network.size()];
        if (cells[cell] < kNone || cells[cell] >= std::ssize(variable.states))
          reject_state(variable, cells[cell]);
      }
    }
  }

  /// `entries` has the counted cases alone, and `rows` is not filled in.
  [[nodiscard]] Counts totals() const {
    Counts sum = Counts::zero(network);
    // The one sum that rounds comes last.
    for (const BlockCounter& counter : std::views::reverse(counters)) counter.add_to(sum);
    sum.weight = weight;
    return sum;
  }

  void keep(const Batch& batch, std::size_t row, double row_weight) {
    const std::size_t size = network.size();
    Batch one{1, batch.findings.subspan(row * size, size)};
    if (!batch.interventions.empty())
      one.interventions = batch.interventions.subspan(row * size, size);
    kept.add(one, {&row_weight, 1});
    flag_informed(network, one, 0, flags);
    std::ranges::transform(flags, is_informed_by_kept, is_informed_by_kept.begin(), std::bit_or());
    if (kept.bytes() <= model.max_memory_bytes()) return;
    throw Error(Errc::kTooLarge,
                fmt::format("the first {} cases have {} different ones with gaps, which fill the "
                            "memory limit; raise {}, or fit a sample",
                            added + row + 1, kept.size(), setting("max_memory")));
  }
};

CaseTally::CaseTally(CompiledModel model, unsigned threads)
    : data_(new Data{std::move(model), threads}) {
  if (!data_->network.diagram().decisions.empty()) {
    throw Error(Errc::kInvalidArgument,
                "the tables of an influence diagram cannot be fitted; fit a network that has its "
                "decisions as variables");
  }
}
CaseTally::CaseTally(CaseTally&&) noexcept = default;
CaseTally& CaseTally::operator=(CaseTally&&) noexcept = default;
CaseTally::~CaseTally() = default;

void CaseTally::add(const Batch& batch, std::span<const double> weights) {
  const FloatGuard guard;
  Data& data = *data_;
  const std::size_t size = data.network.size();
  check_size("the array of findings", batch.findings.size(), batch.rows * size);
  if (!batch.interventions.empty())
    check_size("the array of interventions", batch.interventions.size(), batch.rows * size);
  if (!weights.empty()) check_size("the array of weights", weights.size(), batch.rows);

  std::size_t passed = 0;
  for (const std::size_t row : data.count(batch, weights)) {
    data.kept.skip(row - std::exchange(passed, row + 1));
    data.keep(batch, row, weights.empty() ? 1 : weights[row]);
  }
  data.kept.skip(batch.rows - passed);
  data.added += batch.rows;
  data.weight = weights.empty() ? data.weight + static_cast<double>(batch.rows)
                                : std::accumulate(weights.begin(), weights.end(), data.weight);
}

const CompiledModel& CaseTally::model() const { return data_->model; }
double CaseTally::weight() const { return data_->weight; }
std::size_t CaseTally::kept() const { return data_->kept.size(); }

Coverage CaseTally::coverage() const {
  Coverage coverage = data_->totals().coverage(data_->network);
  for (std::size_t i = 0; i < data_->network.size(); ++i) {
    if (data_->is_informed_by_kept[i] != 0) coverage.is_informed[i] = true;
  }
  return coverage;
}

Counts CaseTally::counts(const Network& tables, const Resources& resources) {
  const FloatGuard guard;
  Data& data = *data_;
  check_size("the network's list of variables", tables.size(), data.network.size());
  Counts counts = data.totals();
  for (std::size_t i = 0; i < tables.size(); ++i) {
    const Families::Family& family = data.families[i];
    const std::vector<double>& theta = tables.variables()[i].parameters;
    check_size("a table", theta.size(), data.network.variables()[i].parameters.size());
    for (std::size_t cell = 0; cell < theta.size(); ++cell) {
      const double count = counts.entries[family.first_entry + cell];
      if (count == 0) continue;
      counts.rows[family.first_row + cell / family.width] += count;
      counts.log_likelihood += count * std::log(theta[cell]);
    }
  }
  if (kept() == 0) return counts;

  if (!data.circuit)
    data.circuit = data.model.circuit_for(learning::need_of_counts(tables), resources);
  if (data.order.size() != kept()) data.order = data.kept.order();
  Resources allowed = resources;
  allowed.threads =
      threads_within(data.model.max_memory_bytes(), thread_bytes(*data.circuit), resources.threads);
  const bool is_own = data.circuit->takes_any_parameters() &&
                      std::ranges::equal(tables.variables(), data.circuit->network().variables(),
                                         {}, &Variable::parameters, &Variable::parameters);
  learning::add_inferred_counts(
      is_own ? data.model : data.model.with({tables, data.circuit->with_parameters(tables)}),
      data.kept, data.order, allowed, counts);
  return counts;
}

}  // namespace fulldo
