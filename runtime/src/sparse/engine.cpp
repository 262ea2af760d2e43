#include "runtime/src/sparse/engine.hpp"

#include <algorithm>

namespace fulldo::runtime {
namespace {

bool is_exact(const ir::Tape& tape, const Pattern& pattern) {
  const auto can = [&](std::uint32_t variable, std::uint8_t ability) {
    return (tape.abilities[variable] & ability) != 0;
  };
  const auto takes_finding = [&](std::uint32_t variable) {
    return can(variable, ir::kTakesFinding);
  };
  const auto takes_intervention = [&](std::uint32_t variable) {
    const bool is_full = pattern.intervention(variable) == kEveryState;
    return can(variable, is_full ? ir::kTakesFullIntervention : ir::kTakesIntervention);
  };
  // Every tape gives P(e), and that is all that a pinned variable's marginal needs.
  const auto answers = [&](std::uint32_t variable) {
    return (task_of(tape.question) == pattern.task() && can(variable, ir::kAnswers)) ||
           (pattern.task() == Task::kMarginals && pattern.is_pinned(variable));
  };
  // The likeliest reason comes first.
  return (pattern.asked().empty() || answers(pattern.asked().front())) &&
         std::ranges::all_of(pattern.intervened(), takes_intervention) &&
         std::ranges::all_of(pattern.observed(), takes_finding) &&
         std::ranges::all_of(pattern.asked(), answers);
}

double cycles_of(const ir::Tape& tape, const Thresholds::TapeCost& cost) {
  const std::size_t inputs = tape.indicators.size() + tape.interventions.size();
  std::size_t loads = tape.slots.size();
  for (const ir::SparseLayer& layer : tape.layers) {
    if (ir::weights_in_term(layer.opcode) > 0) loads += layer.term_count();
  }
  const double overhead = cost.layer * static_cast<double>(tape.layers.size()) +
                          cost.input * static_cast<double>(inputs);
  return cost.load * static_cast<double>(loads) + overhead;
}

}  // namespace

SparseEngine::SparseEngine(const ir::CircuitContents& circuit, const Thresholds::TapeCost& cost)
    : factors_(circuit.factors),
      kernels_(tape_kernels()),
      slot_entries_(static_cast<std::size_t>(ir::WorkspaceSize(factors_, {}, circuit.tapes).slots)),
      slots_(slot_entries_) {
  for (const ir::Tape& tape : circuit.tapes) tapes_.push_back({&tape, cycles_of(tape, cost)});
  std::ranges::stable_sort(tapes_, {}, &PricedTape::cycles);
}

const PricedTape* SparseEngine::cheapest(const Pattern& pattern) {
  Choice& choice = choices_[pattern.key().is_cover ? 1 : 0];
  if (choice.key != pattern.key()) {
    const auto found = std::ranges::find_if(
        tapes_, [&](const PricedTape& priced) { return is_exact(*priced.tape, pattern); });
    choice = {pattern.key(), found == tapes_.end() ? nullptr : &*found};
  }
  return choice.tape;
}

const TapeKernel& SparseEngine::kernel_for(const ir::Tape& tape, std::size_t rows) const {
  const TapeKernel* best = &kernels_.one_row;
  for (const TapeKernel& kernel : kernels_.many_rows) {
    const bool fits = kernel.width <= 8 || kernel.width * tape.slot_count <= kernels_.most_entries;
    if (best->width < rows && fits) best = &kernel;
  }
  return *best;
}

Results SparseEngine::run(const ir::Tape& tape, const TapeKernel& kernel, const Batch& batch,
                          std::size_t first_row, std::size_t rows) {
  FULLDO_ASSERT(rows >= 1 && rows <= kernel.width && first_row + rows <= batch.rows);
  FULLDO_ASSERT(std::max<std::size_t>(kernel.width, 2) * tape.slot_count <= slot_entries_);
  double* const slots = slots_.data();
  kernel.run({factors_, tape, batch, first_row, rows, slots});
  const double* const exponents = &kernel == &extended_kernel() ? slots + tape.slot_count : nullptr;
  return {slots, kernel.width, exponents, 0, tape.evidence_slot, tape.answer_slots.data()};
}

}  // namespace fulldo::runtime
