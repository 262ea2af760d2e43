#include "compiler/src/diagram/table_program.hpp"

#include <algorithm>
#include <array>
#include <cfenv>
#include <cmath>
#include <functional>
#include <memory>
#include <ranges>
#include <type_traits>
#include <utility>

#include "circuits/support/assert.hpp"
#include "circuits/support/float_guard.hpp"

namespace fulldo::solving {
namespace {

/// Enough entries to hide the cost of moving the outer loops on.
constexpr std::size_t kBlockEntries = 64;
constexpr std::array kZeroAndOne = {0.0, 1.0};
constexpr std::size_t kTermsBetweenReports = std::size_t{1} << 22;

}  // namespace

/// Counts the terms of a run, and reports now and then.
class TableProgram::Meter {
 public:
  Meter(const Progress& progress, double terms) : progress_(progress), all_(terms) {}

  void count(std::size_t terms) {
    done_ += terms;
    if (done_ < next_report_) return;
    next_report_ = done_ + kTermsBetweenReports;
    // The caller's arithmetic must not pass for an underflow in ours.
    const FloatGuard guard;
    progress_(static_cast<double>(done_) / all_);
  }

 private:
  const Progress& progress_;
  double all_;
  std::size_t done_ = 0;
  std::size_t next_report_ = kTermsBetweenReports;
};

std::size_t Table::stride_of(std::uint32_t variable) const {
  const auto axis = std::ranges::find(axes, variable, &Axis::variable);
  return axis == axes.end() ? 0 : axis->stride;
}

void Table::drop(std::uint32_t variable) {
  const auto axis = std::ranges::find(axes, variable, &Axis::variable);
  if (axis != axes.end()) axes.erase(axis);
}

TableProgram::TableProgram(std::span<const std::uint32_t> cardinality) : cardinality_(cardinality) {
  for (const double& constant : kZeroAndOne) buffers_.push_back({&constant, 1, kKept});
}

Table TableProgram::input(std::span<const double> entries, std::span<const std::uint32_t> variables,
                          std::span<const State> pinned) {
  Table table{static_cast<std::uint32_t>(buffers_.size())};
  std::size_t stride = 1;
  for (const auto variable : std::views::reverse(variables)) {
    if (pinned.empty() || pinned[variable] < 0) {
      table.axes.push_back({variable, stride});
    } else {
      table.offset += stride * static_cast<std::size_t>(pinned[variable]);
    }
    stride *= cardinality_[variable];
  }
  FULLDO_ASSERT(stride == entries.size());
  buffers_.push_back({entries.data(), static_cast<double>(entries.size()), kKept});
  return table;
}

Table TableProgram::combine(Arithmetic arithmetic, const Table& a, const Table& b,
                            const Variables& variables, std::optional<std::uint32_t> reduced) {
  const auto loop_over = [&](std::uint32_t variable) {
    return Loop{cardinality_[variable], a.stride_of(variable), b.stride_of(variable)};
  };
  Table out{static_cast<std::uint32_t>(buffers_.size())};
  Step step{arithmetic, out.buffer,           a.buffer,
            b.buffer,   {a.offset, b.offset}, reduced ? loop_over(*reduced) : Loop()};
  step.loops.resize(variables.size());
  out.axes.reserve(variables.size());
  for (std::size_t i = variables.size(), stride = 1; i-- > 0;) {
    step.loops[i] = loop_over(variables[i]);
    out.axes.push_back({variables[i], stride});
    // Only a table that is far too large to be run reaches the cap.
    stride = std::min<std::size_t>(stride, 1ULL << 40U) * step.loops[i].extent;
  }
  for (const Table* operand : {&a, &b}) {
    FULLDO_ASSERT(std::ranges::all_of(operand->axes, [&](Table::Axis axis) {
      return out.has(axis.variable) || axis.variable == reduced;
    }));
    std::size_t& last_step = buffers_[operand->buffer].last_step;
    last_step = std::max(last_step, steps_.size());
  }
  buffers_.push_back({nullptr, size_of(out), steps_.size()});
  terms_ += buffers_.back().size * static_cast<double>(step.reduced.extent);
  steps_.push_back(std::move(step));
  return out;
}

std::size_t TableProgram::keep(const Table& table) {
  FULLDO_ASSERT(buffers_[table.buffer].entries == nullptr);
  buffers_[table.buffer].last_step = kKept;
  kept_.push_back(table.buffer);
  results_.emplace_back();
  return kept_.size() - 1;
}

double TableProgram::size_of(const Table& table) const {
  double size = 1;
  for (const Table::Axis axis : table.axes) size *= cardinality_[axis.variable];
  return size;
}

double TableProgram::peak_entries() const {
  std::vector<double> freed(steps_.size());
  double live = 0;
  double peak = 0;
  // A result is held twice.
  for (const std::uint32_t buffer : kept_) live += buffers_[buffer].size;
  for (std::size_t i = 0; i < steps_.size(); ++i) {
    const Buffer& out = buffers_[steps_[i].out];
    live += out.size;
    peak = std::max(peak, live);
    if (out.last_step != kKept) freed[out.last_step] += out.size;
    live -= freed[i];
  }
  return peak;
}

double TableProgram::held_bytes() const {
  std::size_t bytes = steps_.capacity() * sizeof(Step) + buffers_.capacity() * sizeof(Buffer);
  for (const Step& step : steps_) bytes += step.block.size() * sizeof(Offsets);
  for (const std::vector<double>& result : results_) bytes += result.size() * sizeof(double);
  return static_cast<double>(bytes);
}

void TableProgram::unroll(Step& step) {
  std::size_t entries = 1;
  for (auto loop = step.loops.rbegin(); loop != step.loops.rend() && entries < kBlockEntries;
       ++loop)
    entries *= loop->extent;
  step.block.resize(entries);
  for (std::size_t inner = 1; inner < entries; step.loops.pop_back()) {
    const Loop loop = step.loops.back();
    for (std::size_t i = inner; i < inner * loop.extent; ++i) {
      step.block[i] = {step.block[i - inner].a + loop.a, step.block[i - inner].b + loop.b};
    }
    inner *= loop.extent;
  }
}

template <class Number, class Entry>
void TableProgram::for_each_entry(const Step& step, Meter& meter, Number* out, const Number* a,
                                  const Number* b, Entry entry) {
  std::vector<std::size_t> turns(step.loops.size());
  Offsets at = step.start;
  for (bool is_done = false; !is_done;) {
    for (const Offsets next : step.block) *out++ = entry(a + at.a + next.a, b + at.b + next.b);
    meter.count(step.block.size() * step.reduced.extent);
    is_done = true;
    for (std::size_t i = turns.size(); is_done && i-- > 0;) {
      const Loop loop = step.loops[i];
      is_done = ++turns[i] == loop.extent;
      at = {at.a + loop.a, at.b + loop.b};
      if (!is_done) break;
      at = {at.a - loop.extent * loop.a, at.b - loop.extent * loop.b};
      turns[i] = 0;
    }
  }
}

template <class Number>
void TableProgram::run_step(const Step& step, Meter& meter, Number* out, const Number* a,
                            const Number* b) {
  const Loop loop = step.reduced;
  const auto reduce = [&](auto term, auto add) {
    if (loop.extent == 1) {
      for_each_entry(step, meter, out, a, b,
                     [=](const Number* x, const Number* y) { return term(*x, *y); });
      return;
    }
    for_each_entry(step, meter, out, a, b, [=](const Number* x, const Number* y) {
      Number total = add(term(*x, *y), term(x[loop.a], y[loop.b]));
      for (std::size_t i = 2; i < loop.extent; ++i) {
        total = add(total, term(x[i * loop.a], y[i * loop.b]));
      }
      return total;
    });
  };
  switch (step.arithmetic) {
    case Arithmetic::kSumOfProducts:
      return reduce(std::multiplies<Number>(), std::plus<Number>());
    case Arithmetic::kMaximumOfSums:
      return reduce(std::plus<Number>(), [](Number x, Number y) { return std::max(x, y); });
    case Arithmetic::kQuotient:
      return for_each_entry(step, meter, out, a, b,
                            [](const Number* x, const Number* y) { return *y == 0 ? 0 : *x / *y; });
  }
}

template <class Number>
void TableProgram::run_steps(Meter& meter) {
  // Small tables lie side by side in one allocation. A large one is freed after its last step.
  const auto is_small = [](const Buffer& buffer) { return buffer.size <= kBlockEntries; };
  std::size_t small_entries = 0;
  for (const Buffer& buffer : buffers_)
    small_entries += is_small(buffer) ? static_cast<std::size_t>(buffer.size) : 0;
  const auto small = std::make_unique_for_overwrite<Number[]>(small_entries);
  std::vector<std::unique_ptr<Number[]>> large(buffers_.size());
  std::vector<Number*> places(buffers_.size());
  const auto allocate = [&](std::uint32_t buffer) {
    const auto size = static_cast<std::size_t>(buffers_[buffer].size);
    if (is_small(buffers_[buffer])) return places[buffer] = &small[small_entries -= size];
    large[buffer] = std::make_unique_for_overwrite<Number[]>(size);
    return places[buffer] = large[buffer].get();
  };
  const auto operand = [&](std::uint32_t buffer) -> const Number* {
    if (places[buffer] != nullptr) return places[buffer];
    const Buffer& input = buffers_[buffer];
    if constexpr (std::is_same_v<Number, double>) {
      return input.entries;
    } else {
      std::copy_n(input.entries, static_cast<std::size_t>(input.size), allocate(buffer));
      return places[buffer];
    }
  };
  for (std::size_t i = 0; i < steps_.size(); ++i) {
    Step& step = steps_[i];
    if (step.block.empty()) unroll(step);
    const Number* const a = operand(step.a);
    run_step(step, meter, allocate(step.out), a, operand(step.b));
    for (const std::uint32_t buffer : {step.a, step.b, step.out}) {
      if (buffers_[buffer].last_step == i) large[buffer].reset();
    }
  }
  for (std::size_t i = 0; i < kept_.size(); ++i) {
    const Number* const entries = places[kept_[i]];
    results_[i].resize(static_cast<std::size_t>(buffers_[kept_[i]].size));
    std::transform(entries, entries + results_[i].size(), results_[i].begin(), [](Number entry) {
      // Rounding a negligible result must not count as an underflow.
      return std::abs(entry) < std::numeric_limits<double>::min() ? 0 : static_cast<double>(entry);
    });
  }
}

void TableProgram::run(const Progress& progress) {
  Meter meter(progress, terms_);
  run_steps<double>(meter);
}

template <class Number>
bool TableProgram::run_in_range(const Progress& progress) {
  Meter meter(progress, terms_);
  // FloatGuard does not watch the unit that long double uses on x86.
  std::fexcept_t callers{};
  std::fegetexceptflag(&callers, FE_UNDERFLOW);
  std::feclearexcept(FE_UNDERFLOW);
  run_steps<Number>(meter);
  const bool is_in_range = std::fetestexcept(FE_UNDERFLOW) == 0;
  std::fesetexceptflag(&callers, FE_UNDERFLOW);
  return is_in_range;
}

template bool TableProgram::run_in_range<double>(const Progress&);
template bool TableProgram::run_in_range<long double>(const Progress&);

}  // namespace fulldo::solving
