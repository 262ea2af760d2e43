#pragma once

// The report's tables and charts, as HTML that needs no script to be read or printed.

#include <span>
#include <string>

#include "fulldo/sensitivity.hpp"
#include "model/src/pictures/advice.hpp"

namespace fulldo::pictures {

/// The stretch of the goal's values that a chart spans. It always holds the baseline.
class ChartAxis {
 public:
  explicit ChartAxis(Quantity baseline) : low_(baseline), high_(baseline) {}

  /// Both skip what is undefined.
  void include(Quantity number);
  void include(std::span<const AdvisedPlan> plans);
  /// From 0 at the low end to 100 at the high end.
  [[nodiscard]] double position(Quantity number) const;

 private:
  Quantity low_;
  Quantity high_;
};

/// Tables of the plans of one Advice.
struct PlanTables {
  /// Doing as a bar from the baseline, and seeing as a mark beside it.
  [[nodiscard]] std::string chart(std::span<const AdvisedPlan> plans, const ChartAxis& axis) const;
  /// The headings, and then the rows, of a table that a script sorts by the keys in its cells.
  [[nodiscard]] std::string sortable_headings() const;
  [[nodiscard]] std::string sortable_rows() const;

  const Network& network;
  const Advice& advice;
};

[[nodiscard]] std::string tornado_chart(const Network& network, const front::Gauge& gauge,
                                        Wide baseline, std::span<const Sensitivity> parameters);

}  // namespace fulldo::pictures
