#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "runtime/src/answers/answer_writer.hpp"
#include "runtime/src/prepared/prepared_tape.hpp"
#include "runtime/src/sparse/engine.hpp"

namespace fulldo::runtime {

/// Prepares a tape once it has run for as long as preparing takes, so at most half the time is ever
/// lost. A pattern that lasts gets code of its own, and changing ones share code for the whole
/// tape.
class HotTapes {
 public:
  using Make = decltype(&PreparedTape::make);

  /// It prepares nothing that would take it past `max_bytes`.
  HotTapes(const ir::CircuitContents& circuit, const Thresholds::Preparing& thresholds,
           const Pattern& pattern, AnswerWriter& answers, Make make, std::size_t max_bytes);

  /// Code for the pattern, whose results are its answers in order, or null. `cycles` is what the
  /// caller is about to spend otherwise.
  [[nodiscard]] PreparedTape* for_pattern(const PricedTape& tape, double cycles) {
    ForPattern& kept = for_patterns_[pattern_.traits().kept_at];
    if (kept.key != pattern_.key() || kept.tape != tape.tape) turn_to_pattern(kept, tape);
    if (kept.fits) return kept.prepared.get();
    return (kept.cycles_left -= cycles) < 0 ? prepare_for_pattern(kept) : nullptr;
  }

  /// Runs the row on code for the whole tape, if there is any yet.
  [[nodiscard]] bool run_whole(const PricedTape& tape, const Row& row, Results& results);

 private:
  struct ForPattern {
    PatternKey key;
    const ir::Tape* tape = nullptr;
    double cycles_left = 0;
    /// The code outlasts a few rows of other patterns.
    std::unique_ptr<PreparedTape> prepared;
    const ir::Tape* prepared_from = nullptr;
    std::vector<std::uint32_t> asked;
    bool fits = false;
  };

  struct Whole {
    double cycles_to_make;
    /// On the first row of each pattern.
    double cycles_spent = 0;
    std::unique_ptr<PreparedTape> prepared;
  };

  [[nodiscard]] Whole& whole(const ir::Tape& tape);
  [[nodiscard]] bool has_only_states() const;
  [[nodiscard]] std::unique_ptr<PreparedTape> make_if_room(const ir::Tape& tape,
                                                           std::span<const ir::Argument> arguments,
                                                           const AnswerSlots& answers) const;
  void turn_to_pattern(ForPattern& kept, const PricedTape& tape);
  [[nodiscard]] PreparedTape* prepare_for_pattern(ForPattern& kept);

  const ir::CircuitContents& circuit_;
  const Thresholds::Preparing& thresholds_;
  const Pattern& pattern_;
  AnswerWriter& answers_;
  Make make_;
  std::size_t max_bytes_;
  std::array<ForPattern, kKeptTasks> for_patterns_;
  std::vector<Whole> wholes_;
  std::vector<std::uint32_t> state_slots_;
};

}  // namespace fulldo::runtime
