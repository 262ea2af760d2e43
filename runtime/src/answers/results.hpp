#pragma once

#include <cstddef>
#include <cstdint>

#include "circuits/ir/factors.hpp"
#include "circuits/ir/tape.hpp"
#include "fulldo/wide.hpp"
#include "runtime/src/fixed_vector.hpp"

namespace fulldo::runtime {

/// Among the answers of dense layers and of prepared tapes, a zero and P(e) come first, then the
/// states, and then the parameters.
constexpr std::uint32_t kEvidenceAnswer = 1;
constexpr std::uint32_t kFirstStateAnswer = 2;

inline std::size_t first_parameter_slot(const ir::Factors& factors) {
  return kFirstStateAnswer + factors.state_count();
}

/// Whether dividing by the number is far from leaving the range of a double.
inline bool is_ordinary(double number) { return number > 1e-290 && number < 1e290; }

/// The numbers that one row's passes left, in numbered slots. Slot kZeroSlot holds 0.
struct Results {
  [[nodiscard]] Wide at(std::size_t slot) const {
    const double significand = significands[slot * stride];
    if (exponents == nullptr) return {significand, exponent};
    return {significand,
            significand == 0 ? 0 : static_cast<std::int64_t>(exponents[slot * stride])};
  }
  [[nodiscard]] Wide evidence() const { return at(evidence_slot); }
  /// Whether a significand can be divided by P(e)'s in plain doubles.
  [[nodiscard]] bool has_ordinary_evidence() const {
    return exponents == nullptr && is_ordinary(evidence().significand);
  }

  const double* significands;
  std::size_t stride;
  /// One for each slot, or null if all share `exponent`.
  const double* exponents;
  std::int64_t exponent;
  std::uint32_t evidence_slot;
  /// One for each state of the network, or null if the answers lie in order from kFirstStateAnswer.
  const std::uint32_t* state_slots;
};

/// The slot that holds the answer for each asked state, in order, for every row of one pattern.
struct AnswerSlots {
  /// A variable whose answer is 0 except at the state that a row pins it to.
  struct Pinned {
    std::uint32_t variable;
    /// Of its first state, among the answers.
    std::uint32_t position;
    /// The slot for each state if it is the pinned one, or null if that answer is P(e).
    const std::uint32_t* slots;
  };

  explicit AnswerSlots(const ir::Factors& factors)
      : slots(factors.state_count()), pinned(factors.visible) {}

  void clear() {
    slots.clear();
    pinned.clear();
  }

  // Each of these adds the next variable's states. Most have so few that a call would take longer.
  void add_each(std::uint32_t states, const std::uint32_t* state_slots) {
    for (std::uint32_t state = 0; state < states; ++state) slots.push_back(state_slots[state]);
  }
  void add_alike(std::uint32_t states, std::uint32_t slot) {
    for (std::uint32_t state = 0; state < states; ++state) slots.push_back(slot);
  }
  void add_pinned(std::uint32_t variable, std::uint32_t states, const std::uint32_t* state_slots) {
    pinned.push_back({variable, static_cast<std::uint32_t>(slots.size()), state_slots});
    add_alike(states, ir::kZeroSlot);
  }

  FixedVector<std::uint32_t> slots;
  FixedVector<Pinned> pinned;
};

}  // namespace fulldo::runtime
