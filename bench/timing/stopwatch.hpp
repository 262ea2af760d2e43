#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

namespace fulldo::bench {

/// Other programs disturb the processor's time far less, but it only suits one thread.
enum class Clock : std::uint8_t { kWall, kProcessor };

class Stopwatch {
 public:
  explicit Stopwatch(Clock clock = Clock::kWall);
  [[nodiscard]] double seconds() const;

 private:
  Clock clock_;
  std::chrono::nanoseconds start_;
};

struct Budget {
  double seconds = 0.2;
  /// Time at least this many different steps, however long they take.
  std::size_t min_steps = 1;
  Clock clock = Clock::kWall;
};

/// A list of different pieces of work, such as queries.
struct Steps {
  std::size_t count = 0;
  std::function<void(std::size_t)> run;
  /// If set, runs before each step, off the clock.
  std::function<void()> prepare;
};

struct StepTimes {
  /// The very first step, which finds nothing cached and no memory touched.
  double first_seconds = 0;
  /// For each step that the budget reached, its median over the rounds.
  std::vector<double> seconds;
};

/// Goes round the steps until the budget is spent.
[[nodiscard]] StepTimes time_steps(const Steps& steps, Budget budget);

}  // namespace fulldo::bench
