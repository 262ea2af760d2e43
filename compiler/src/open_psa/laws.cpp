#include "compiler/src/open_psa/laws.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace fulldo::open_psa {
namespace {

struct Condition {
  [[nodiscard]] double down() const { return failed + in_repair; }

  double working = 0;
  /// And nobody knows.
  double failed = 0;
  double in_repair = 0;
};

Condition operator+(Condition a, Condition b) {
  return {a.working + b.working, a.failed + b.failed, a.in_repair + b.in_repair};
}

Condition operator*(double weight, Condition a) {
  return {weight * a.working, weight * a.failed, weight * a.in_repair};
}

/// What becomes of a component that is working, failed or in repair.
struct Transition {
  [[nodiscard]] Condition operator()(Condition before) const {
    return before.working * rows[0] + before.failed * rows[1] + before.in_repair * rows[2];
  }

  std::array<Condition, 3> rows;
};

Condition after_running(const PeriodicTest& test, Condition before, double time) {
  const double repaired = exponential(test.repair_rate, time);
  const double gap = std::abs(test.repair_rate - test.rate);
  // Of being repaired at some moment, and working ever since.
  const double lasts = test.repair_rate * std::exp(-std::min(test.rate, test.repair_rate) * time) *
                       (gap > 0 ? exponential(gap, time) / gap : time);
  const double fails_again = std::max(repaired - lasts, 0.0);
  const Transition running{
      {{{std::exp(-test.rate * time), exponential(test.rate, time), 0},
        {0, 1, 0},
        {(1 - test.bad_restart) * lasts, test.bad_restart * lasts + fails_again,
         std::isfinite(test.repair_rate) ? std::exp(-test.repair_rate * time) : 0}}}};
  return running(before);
}

/// A component that is in repair when a test begins is not tested.
struct InTest {
  InTest(const PeriodicTest& test, Condition before, double time)
      : untested(time > 0 ? after_running(test, {0, 0, before.in_repair}, time)
                          : Condition{0, 0, before.in_repair}) {
    const double started = (1 - test.failure_by_test) * before.working;
    tested.working = started * std::exp(-test.rate_in_test * time);
    tested.failed = before.failed + test.failure_by_test * before.working +
                    started * exponential(test.rate_in_test, time);
  }

  Condition untested;
  Condition tested;
};

/// `time` counts from the start of a test, and is past its end.
Condition after_test(const PeriodicTest& test, Condition before, double time) {
  const InTest during(test, before, test.duration);
  const Condition& tested = during.tested;
  const Condition released{tested.working, (1 - test.detection) * tested.failed,
                           test.detection * tested.failed};
  return after_running(test, during.untested + released, time - test.duration);
}

}  // namespace

double exponential(double rate, double time) { return -std::expm1(-rate * time); }

double glm(double on_demand, double rate, double repair_rate, double time) {
  const double both = rate + repair_rate;
  if (both == 0) return on_demand;
  return std::min(on_demand * std::exp(-both * time) + rate / both * exponential(both, time), 1.0);
}

double weibull(double scale, double shape, double delay, double time) {
  return time <= delay ? 0 : exponential(1, std::pow((time - delay) / scale, shape));
}

double PeriodicTest::down_at(double time) const {
  if (time <= first_test) return exponential(rate, time);
  const double since_test = std::fmod(time - first_test, period);
  // At the very time of a test, the risk that matters is that of just before the repair.
  if (std::isinf(repair_rate)) return exponential(rate, since_test > 0 ? since_test : period);

  Condition now = after_running(*this, {1, 0, 0}, first_test);
  Transition periods{{after_test(*this, {1, 0, 0}, period), after_test(*this, {0, 1, 0}, period),
                      after_test(*this, {0, 0, 1}, period)}};
  const double whole_periods = std::round((time - first_test - since_test) / period);
  if (std::isinf(whole_periods)) return whole_periods;
  for (double left = whole_periods; left > 0; left = std::floor(left / 2)) {
    if (std::fmod(left, 2) == 1) now = periods(now);
    Transition twice;
    for (std::size_t i = 0; i < twice.rows.size(); ++i) {
      const Condition row = periods(periods.rows[i]);
      twice.rows[i] = 1 / (row.working + row.down()) * row;
    }
    periods = twice;
  }
  if (since_test > duration) return std::min(after_test(*this, now, since_test).down(), 1.0);
  const InTest during(*this, now, since_test);
  const double idle = is_available_in_test ? 0 : during.tested.working;
  return std::min(during.untested.down() + during.tested.down() + idle, 1.0);
}

}  // namespace fulldo::open_psa
