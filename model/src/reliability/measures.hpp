#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

#include "fulldo/answer.hpp"
#include "fulldo/evaluator.hpp"
#include "fulldo/levers.hpp"

namespace fulldo::reliability {

/// How much one event matters. docs/reliability.md defines the numbers.
struct Importance {
  /// Then `reduction` is infinite, and has no value.
  [[nodiscard]] bool removes_all_risk() const {
    return if_ok.is_defined() && if_ok.size().is_zero() && criticality.is_defined();
  }

  VariableId variable{};
  State failed = 0;
  State ok = 0;
  Quantity failure;
  Quantity if_failed;
  Quantity if_ok;
  Quantity birnbaum;
  Quantity criticality;
  Quantity diagnostic;
  Quantity achievement;
  Quantity reduction;
  std::string_view status;
  /// From 1. It is 0 for an event that stands apart.
  std::size_t rank = 0;
};

/// The answer for one case.
struct Importances {
  /// Of the outcome. It has no value if the findings are impossible.
  std::optional<Wide> probability;
  std::vector<Importance> ranked;
  /// The events that affect the findings.
  std::vector<Importance> apart;
};

struct Measure {
  std::string_view name;
  Quantity Importance::* member;
};

constexpr std::array<Measure, 5> kMeasures = {{{"birnbaum", &Importance::birnbaum},
                                               {"criticality", &Importance::criticality},
                                               {"diagnostic", &Importance::diagnostic},
                                               {"achievement", &Importance::achievement},
                                               {"reduction", &Importance::reduction}}};

class ImportanceMeasures {
 public:
  /// Throws Error for an event that the network lacks, or that has one state.
  ImportanceMeasures(Network network, Outcome outcome, Levers events);

  [[nodiscard]] Outcome outcome() const { return outcome_; }
  [[nodiscard]] std::size_t event_count() const { return events_.variables().size(); }

  /// What a circuit must answer for rank(). Both throw Error if the outcome is observed or forced.
  [[nodiscard]] Scope scope(const Query& query) const;
  /// For each row, with no more than `top` events in either list.
  [[nodiscard]] std::vector<Importances> rank(Evaluator& evaluator, const Batch& batch, Measure by,
                                              std::size_t top) const;

 private:
  struct Passes;

  void check_outcome_is_free(const Batch& batch) const;
  [[nodiscard]] Passes run_passes(Evaluator& evaluator, const Batch& batch) const;

  Network network_;
  Outcome outcome_;
  Levers events_;
  /// Those of the events whose marginals take passes.
  std::vector<VariableId> gates_;
};

}  // namespace fulldo::reliability
