#include "runtime/src/answers/answer_writer.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <numeric>

#include "circuits/support/clones.hpp"
#include "circuits/support/float_guard.hpp"
#include "runtime/src/intervention/full_do.hpp"

namespace fulldo::runtime {
namespace {

/// Rounded up a little, so that what is certain comes out as exactly 1.
double inverse_of(double evidence) {
  return (1 + std::numeric_limits<double>::epsilon()) / evidence;
}

}  // namespace

FULLDO_ALSO_FOR_AVX2 void divide_by_evidence(std::span<const double> joints, double evidence,
                                             std::span<double> out) {
  const double factor = inverse_of(evidence);
  for (std::size_t i = 0; i < out.size(); ++i) {
    const double share = joints[i] * factor;
    out[i] = share < 1 ? share : 1;
  }
}

// The passes leave P(x, e) = λ(x) · ∂f/∂λ(x), but not for a pinned variable, whose one state has
// P(e).
void AnswerWriter::locate_joints(const Pattern& pattern, const Results& results) {
  for (const std::uint32_t variable : pattern.asked()) {
    const std::uint32_t states = factors_.cardinality[variable];
    if (pattern.is_pinned(variable)) {
      answers_.add_pinned(variable, states, nullptr);
      continue;
    }
    if (pattern.key().is_cover &&
        (pattern.finding(variable) != kNone || pattern.intervention(variable) != kNone)) {
      sometimes_pinned_.push_back(
          {variable, static_cast<std::uint32_t>(answers_.slots.size()), nullptr});
    }
    answers_.add_each(states, results.state_slots + factors_.state_offset[variable]);
  }
}

void AnswerWriter::locate(const Pattern& pattern, const Results& results) {
  answers_.clear();
  sometimes_pinned_.clear();
  if (results.state_slots == nullptr) {
    answers_.slots.resize_for_overwrite(pattern.asked_state_count());
    std::iota(answers_.slots.begin(), answers_.slots.end(), kFirstStateAnswer);
  } else if (pattern.task() == Task::kSweep) {
    FULLDO_ASSERT(&pattern == &pattern_);
    locate_full_do(factors_, pattern, reachability_.reaches_evidence(), results, answers_);
  } else {
    locate_joints(pattern, results);
  }
  FULLDO_ASSERT(answers_.slots.size() == pattern.asked_state_count());
  key_ = pattern.key();
  state_slots_ = results.state_slots;
}

const AnswerSlots& AnswerWriter::slots_in(const ir::Tape& tape) {
  locate(pattern_, {nullptr, 1, nullptr, 0, tape.evidence_slot, tape.answer_slots.data()});
  return answers_;
}

template <class Number, class Convert>
void AnswerWriter::fill(const Row& row, const Results& results, Number* out,
                        Convert convert) const {
  const std::size_t count = answers_.slots.size();
  const std::uint32_t* const slots = answers_.slots.data();
  _Pragma("GCC unroll 4") for (std::size_t i = 0; i < count; ++i) out[i] = convert(slots[i]);
  for (const auto [variable, position, state_slots] : answers_.pinned) {
    const std::uint32_t state = row.pinned_state(variable);
    out[position + state] =
        convert(state_slots != nullptr ? state_slots[state] : results.evidence_slot);
  }
  if (sometimes_pinned_.empty()) return;
  // Their other states are 0 already. Which rows pin them is unpredictable, so this has no branch.
  const Number certain = convert(results.evidence_slot);
  Number unused{};
  for (const AnswerSlots::Pinned& each : sometimes_pinned_) {
    const State forced = row.interventions != nullptr ? row.interventions[each.variable] : kNone;
    const State state = std::max(row.findings[each.variable], forced);
    const std::array<Number*, 2> places = {out + each.position + std::max(state, 0), &unused};
    *places[state < 0 ? 1 : 0] = certain;
  }
}

void AnswerWriter::write(const Pattern& cover, const Row& row, const Results& results,
                         const Output& output, std::size_t row_number) {
  const std::size_t count = cover.asked_state_count();
  const std::size_t first = row_number * count;
  if (results.state_slots == nullptr && output.form == Output::Form::kLinearOverEvidence &&
      results.has_ordinary_evidence()) {
    return divide_by_evidence({results.significands + kFirstStateAnswer, count},
                              results.evidence().significand, {output.doubles + first, count});
  }
  if (key_ != cover.key() || state_slots_ != results.state_slots) locate(cover, results);
  const auto fill_doubles = [&](auto convert) {
    fill(row, results, output.doubles + first, convert);
  };
  // Copies, so that the compiler knows that writing an answer cannot change them.
  const double* const significands = results.significands;
  const std::size_t stride = results.stride;
  const Wide evidence = results.evidence();
  const bool shares_exponent = results.exponents == nullptr;

  if (output.form == Output::Form::kWide && shares_exponent) {
    fill(row, results, output.wides + first,
         [=](std::uint32_t slot) { return Wide{significands[slot * stride], evidence.exponent}; });
  } else if (output.form == Output::Form::kWide) {
    fill(row, results, output.wides + first, [&](std::uint32_t slot) { return results.at(slot); });
  } else if (output.form == Output::Form::kLinear) {
    // Scaling is exact unless it leaves the range, so the slow way is seldom needed.
    bool is_quick = shares_exponent && std::abs(evidence.exponent) < 1000;
    if (is_quick) {
      const double scale =
          evidence.exponent == 0 ? 1 : std::ldexp(1.0, static_cast<int>(evidence.exponent));
      // Less 1, the bits of 0 are the largest of all, and those of subnormal numbers the least.
      std::uint64_t least = std::numeric_limits<std::uint64_t>::max();
      FloatGuard::forget();
      fill_doubles([=, &least](std::uint32_t slot) {
        const double value = significands[slot * stride] * scale;
        least = std::min(least, std::bit_cast<std::uint64_t>(value) - 1);
        return value;
      });
      is_quick = !FloatGuard::out_of_range() &&
                 least >= std::bit_cast<std::uint64_t>(std::numeric_limits<double>::min()) - 1;
    }
    if (!is_quick) {
      fill_doubles([&](std::uint32_t slot) { return on_scale(results.at(slot), Scale::kLinear); });
    }
  } else if (output.form == Output::Form::kLog) {
    fill_doubles([&](std::uint32_t slot) { return results.at(slot).log(); });
  } else if (output.form == Output::Form::kWideOverEvidence) {
    fill(row, results, output.wides + first, [&](std::uint32_t slot) {
      const Wide share = evidence.is_zero() ? Wide{} : results.at(slot) / evidence;
      return share.value() > 1 ? Wide{1} : share;
    });
  } else if (evidence.is_zero()) {
    fill_doubles([](std::uint32_t) { return std::numeric_limits<double>::quiet_NaN(); });
  } else if (output.form == Output::Form::kLogOverEvidence) {
    fill_doubles([&](std::uint32_t slot) { return log_share(results.at(slot), evidence); });
  } else if (results.has_ordinary_evidence()) {
    const double factor = inverse_of(evidence.significand);
    fill_doubles(
        [=](std::uint32_t slot) { return std::min(significands[slot * stride] * factor, 1.0); });
  } else {
    fill_doubles(
        [&](std::uint32_t slot) { return std::min((results.at(slot) / evidence).value(), 1.0); });
  }
}

}  // namespace fulldo::runtime
