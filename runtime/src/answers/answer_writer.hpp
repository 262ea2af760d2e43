#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>

#include "runtime/src/answers/results.hpp"
#include "runtime/src/intervention/reachability.hpp"
#include "runtime/src/pattern/pattern.hpp"

namespace fulldo::runtime {

/// Where the answers of all rows go, and in what form.
struct Output {
  enum class Form : std::uint8_t {
    kNothing,
    kWide,
    kLinear,
    kLog,
    /// These three are divided by P(e).
    kWideOverEvidence,
    kLinearOverEvidence,
    kLogOverEvidence,
    /// The rows add their expected counts to `doubles`.
    kCounts,
    /// Each row writes its own.
    kCountsByRow,
  };

  Wide* evidence = nullptr;
  Form form = Form::kNothing;
  Wide* wides = nullptr;
  double* doubles = nullptr;
  /// For counts. Empty means all 1.
  std::span<const double> weights;
};

/// Turns results into joints, marginals or the sweep, and adds what is known without the passes.
class AnswerWriter {
 public:
  /// Both follow the row that is being answered.
  AnswerWriter(const ir::Factors& factors, const Pattern& pattern,
               AncestralReachability& reachability)
      : factors_(factors),
        pattern_(pattern),
        reachability_(reachability),
        answers_(factors),
        sometimes_pinned_(factors.visible) {}

  /// For the pattern's own row, or for any row of a cover unless it is a sweep. Reachability takes
  /// the row's own pattern.
  void write(const Pattern& cover, const Row& row, const Results& results, const Output& output,
             std::size_t row_number);

  /// Where a tape leaves the pattern's answers. Valid until the next call of any member.
  [[nodiscard]] const AnswerSlots& slots_in(const ir::Tape& tape);

 private:
  void locate(const Pattern& pattern, const Results& results);
  void locate_joints(const Pattern& pattern, const Results& results);

  template <class Number, class Convert>
  void fill(const Row& row, const Results& results, Number* out, Convert convert) const;

  const ir::Factors& factors_;
  const Pattern& pattern_;
  AncestralReachability& reachability_;
  AnswerSlots answers_;
  /// The asked variables that only some rows of a cover pin.
  FixedVector<AnswerSlots::Pinned> sometimes_pinned_;
  /// The pattern, and the tape's or the dense layers' slots, that those are for.
  PatternKey key_;
  const std::uint32_t* state_slots_ = nullptr;
};

/// The logarithm of a marginal.
inline double log_share(Wide joint, Wide evidence) {
  return std::min((joint / evidence).log(), 0.0);
}

/// Writes each joint over P(e), which must be ordinary. The two spans may be the same.
void divide_by_evidence(std::span<const double> joints, double evidence, std::span<double> out);

}  // namespace fulldo::runtime
