#include "runtime/src/prepared/prepared_tape.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "circuits/support/float_guard.hpp"

namespace fulldo::runtime {
namespace {

double filling_terms(double terms, const Thresholds::Preparing& thresholds) {
  return std::min(thresholds.filling_for_a_term * terms, thresholds.most_filling);
}

}  // namespace

double PreparedTape::cycles_to_make(const ir::Tape& tape, const Thresholds::Preparing& thresholds) {
  const auto terms = static_cast<double>(tape.term_count());
  if (terms > thresholds.most_terms || !can_write_machine_code()) {
    return std::numeric_limits<double>::infinity();
  }
  return thresholds.start + thresholds.term * terms +
         thresholds.filled_term * filling_terms(terms, thresholds);
}

std::unique_ptr<PreparedTape> PreparedTape::make(const ir::Factors& factors, const ir::Tape& tape,
                                                 std::span<const ir::Argument> arguments,
                                                 const AnswerSlots& answers,
                                                 const Thresholds::Preparing& thresholds) {
  if (std::isinf(cycles_to_make(tape, thresholds))) return nullptr;
  const FloatGuard guard;
  const SpecialisedTape special = specialise(factors, tape, arguments, answers);
  const double filling = filling_terms(static_cast<double>(tape.term_count()), thresholds);
  ir::Tabulation tabulation =
      ir::tabulate(special.program, {thresholds.table_bytes, thresholds.table_rows,
                                     thresholds.table_rows, static_cast<std::size_t>(filling)});
  ir::fill_tables(special.program, tabulation);
  for (ir::LookupTable& table : tabulation.tables) {
    table.values.reserve(table.values.size() + kReadPastATable);
  }
  const double cycles = thresholds.instruction *
                        static_cast<double>(tabulation.cost + 2 * special.program.outputs.size());
  auto prepared = std::make_unique<PreparedTape>(special, std::move(tabulation), cycles);
  return prepared->code_.function != nullptr ? std::move(prepared) : nullptr;
}

PreparedTape::PreparedTape(const SpecialisedTape& tape, ir::Tabulation tabulation, double cycles)
    : arguments_(tape.program.arguments),
      stays_in_range_(tape.stays_in_range),
      cycles_(cycles),
      tabulation_(std::move(tabulation)),
      code_(write_machine_code(tape, tabulation_)),
      slots_(code_.slot_entries),
      settings_(arguments_.size()),
      results_(kEvidenceAnswer + tape.program.outputs.size()) {}

Results PreparedTape::run(const Row& row) {
  for (std::size_t i = 0; i < settings_.size(); ++i) {
    const ir::Argument& argument = arguments_[i];
    const State* const states = argument.is_intervention ? row.interventions : row.findings;
    settings_[i] = (states != nullptr ? states[argument.variable] : kNone) - argument.lowest;
  }
  results_[kEvidenceAnswer] = run(settings_.data(), results_.data() + kFirstStateAnswer);
  FULLDO_ASSERT(!(results_[kEvidenceAnswer] < 0));
  return {results_.data(), 1, nullptr, 0, kEvidenceAnswer, nullptr};
}

}  // namespace fulldo::runtime
