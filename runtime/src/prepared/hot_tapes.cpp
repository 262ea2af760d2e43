#include "runtime/src/prepared/hot_tapes.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

namespace fulldo::runtime {
namespace {

constexpr double kNever = std::numeric_limits<double>::infinity();

// What code takes beside its tables, and what preparing it takes for a moment. These bound the
// tapes of 8,000 to 800,000 terms in the benchmark's circuits.
constexpr std::size_t kKeptBytesForATerm = 32;
constexpr std::size_t kScratchBytesForATerm = 100;
constexpr std::size_t kScratchBytes = std::size_t{2} << 20U;

/// One for each variable that has leaves, which a row may also leave unset.
void add_optional_arguments(const ir::Factors& factors, std::span<const ir::StateLeaf> leaves,
                            bool are_interventions, std::vector<ir::Argument>& arguments) {
  std::vector<bool> has_leaves(factors.visible);
  for (const ir::StateLeaf leaf : leaves) has_leaves[leaf.variable] = true;
  for (std::uint32_t variable = 0; variable < factors.visible; ++variable) {
    if (!has_leaves[variable]) continue;
    arguments.push_back({variable, are_interventions, kNone, factors.cardinality[variable] + 1});
  }
}

}  // namespace

HotTapes::HotTapes(const ir::CircuitContents& circuit, const Thresholds::Preparing& thresholds,
                   const Pattern& pattern, AnswerWriter& answers, Make make, std::size_t max_bytes)
    : circuit_(circuit),
      thresholds_(thresholds),
      pattern_(pattern),
      answers_(answers),
      make_(make),
      max_bytes_(max_bytes) {
  for (const ir::Tape& tape : circuit.tapes) {
    wholes_.push_back({PreparedTape::cycles_to_make(tape, thresholds)});
  }
}

HotTapes::Whole& HotTapes::whole(const ir::Tape& tape) {
  return wholes_[static_cast<std::size_t>(&tape - circuit_.tapes.data())];
}

bool HotTapes::has_only_states() const {
  return pattern_.weighted().empty() &&
         std::ranges::none_of(pattern_.intervened(), [&](std::uint32_t variable) {
           return pattern_.intervention(variable) == kEveryState;
         });
}

std::unique_ptr<PreparedTape> HotTapes::make_if_room(const ir::Tape& tape,
                                                     std::span<const ir::Argument> arguments,
                                                     const AnswerSlots& answers) const {
  const auto bytes_for = [&](const ir::Tape& each) {
    return thresholds_.table_bytes + kKeptBytesForATerm * each.term_count();
  };
  std::size_t bytes = bytes_for(tape) + kScratchBytes + kScratchBytesForATerm * tape.term_count();
  for (const ForPattern& kept : for_patterns_) {
    if (kept.prepared) bytes += bytes_for(*kept.prepared_from);
  }
  for (std::size_t i = 0; i < wholes_.size(); ++i) {
    if (wholes_[i].prepared) bytes += bytes_for(circuit_.tapes[i]);
  }
  if (bytes > max_bytes_) return nullptr;
  return make_(circuit_.factors, tape, arguments, answers, thresholds_);
}

void HotTapes::turn_to_pattern(ForPattern& kept, const PricedTape& tape) {
  kept.key = pattern_.key();
  kept.tape = tape.tape;
  kept.cycles_left = kNever;
  kept.fits = false;
  if (!has_only_states()) return;
  kept.cycles_left = whole(*tape.tape).cycles_to_make;
  whole(*tape.tape).cycles_spent += tape.cycles;
  const auto is_set = [&](const ir::Argument& argument) {
    return (argument.is_intervention ? pattern_.intervention(argument.variable)
                                     : pattern_.finding(argument.variable)) != kNone;
  };
  kept.fits = kept.prepared && kept.prepared_from == tape.tape &&
              kept.prepared->arguments().size() ==
                  pattern_.observed().size() + pattern_.intervened().size() &&
              std::ranges::all_of(kept.prepared->arguments(), is_set) &&
              std::ranges::equal(kept.asked, pattern_.asked());
}

PreparedTape* HotTapes::prepare_for_pattern(ForPattern& kept) {
  kept.cycles_left = kNever;
  std::vector<ir::Argument> arguments;
  for (const bool is_forced : {false, true}) {
    for (const std::uint32_t variable : is_forced ? pattern_.intervened() : pattern_.observed()) {
      arguments.push_back({variable, is_forced, 0, circuit_.factors.cardinality[variable]});
    }
  }
  kept.prepared.reset();
  kept.asked.assign(pattern_.asked().begin(), pattern_.asked().end());
  kept.prepared_from = kept.tape;
  kept.prepared = make_if_room(*kept.tape, arguments, answers_.slots_in(*kept.tape));
  kept.fits = kept.prepared != nullptr;
  return kept.prepared.get();
}

bool HotTapes::run_whole(const PricedTape& tape, const Row& row, Results& results) {
  if (!has_only_states()) return false;
  Whole& kept = whole(*tape.tape);
  if (!kept.prepared) {
    if (kept.cycles_spent < kept.cycles_to_make) return false;
    kept.cycles_spent = -kNever;
    std::vector<ir::Argument> arguments;
    add_optional_arguments(circuit_.factors, tape.tape->indicators, false, arguments);
    add_optional_arguments(circuit_.factors, tape.tape->interventions, true, arguments);
    AnswerSlots all(circuit_.factors);
    all.slots.assign(tape.tape->answer_slots);
    state_slots_.resize(circuit_.factors.state_count());
    std::iota(state_slots_.begin(), state_slots_.end(), kFirstStateAnswer);
    kept.prepared = make_if_room(*tape.tape, arguments, all);
    if (!kept.prepared) return false;
  }
  results = kept.prepared->run(row);
  results.state_slots = state_slots_.data();
  return true;
}

}  // namespace fulldo::runtime
