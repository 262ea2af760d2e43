#include "bench/timing/stopwatch.hpp"

#include <algorithm>
#include <ctime>

namespace fulldo::bench {
namespace {

// Quick steps are timed in blocks, because reading the clock costs as much as the smallest query.
constexpr std::size_t kBlockSteps = 16;
constexpr double kQuickSeconds = 20e-6;

std::chrono::nanoseconds now_on(Clock clock) {
  std::timespec now{};
  clock_gettime(clock == Clock::kWall ? CLOCK_MONOTONIC : CLOCK_THREAD_CPUTIME_ID, &now);
  return std::chrono::seconds(now.tv_sec) + std::chrono::nanoseconds(now.tv_nsec);
}

double seconds_a_step(const Steps& steps, Clock clock, std::size_t begin, std::size_t end) {
  if (steps.prepare) steps.prepare();
  const Stopwatch watch(clock);
  for (std::size_t step = begin; step < end; ++step) steps.run(step);
  return watch.seconds() / static_cast<double>(end - begin);
}

double median(std::vector<double>& values) {
  const auto middle = values.begin() + (std::ssize(values) - 1) / 2;
  std::ranges::nth_element(values, middle);
  return *middle;
}

}  // namespace

Stopwatch::Stopwatch(Clock clock) : clock_(clock), start_(now_on(clock)) {}

double Stopwatch::seconds() const {
  return std::chrono::duration<double>(now_on(clock_) - start_).count();
}

StepTimes time_steps(const Steps& steps, Budget budget) {
  StepTimes times{.first_seconds = seconds_a_step(steps, budget.clock, 0, 1)};
  const bool too_slow_to_repeat = times.first_seconds > std::max(1.0, budget.seconds);
  if (too_slow_to_repeat && budget.min_steps <= 1) {
    times.seconds = {times.first_seconds};
    return times;
  }

  // Trying the last step also keeps step 0 from running twice in a row.
  const bool quick =
      seconds_a_step(steps, budget.clock, steps.count - 1, steps.count) < kQuickSeconds;
  const std::size_t block = quick && !steps.prepare ? kBlockSteps : 1;
  std::vector<std::vector<double>> rounds((steps.count + block - 1) / block);
  const Stopwatch watch(budget.clock);
  for (std::size_t turn = 0; turn * block < budget.min_steps || watch.seconds() < budget.seconds;
       ++turn) {
    const std::size_t begin = turn % rounds.size() * block;
    rounds[begin / block].push_back(
        seconds_a_step(steps, budget.clock, begin, std::min(begin + block, steps.count)));
  }

  for (std::vector<double>& samples : rounds) {
    if (samples.empty()) break;
    times.seconds.resize(std::min(times.seconds.size() + block, steps.count), median(samples));
  }
  return times;
}

}  // namespace fulldo::bench
