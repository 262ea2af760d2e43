#include "runtime/src/route/router.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace fulldo::runtime {

std::size_t rows_in_block(const ir::CircuitContents& circuit, Task task,
                          const Thresholds& thresholds) {
  const auto answers = [&](const ir::Tape& tape) { return task_of(tape.question) == task; };
  if (std::ranges::any_of(circuit.tapes, answers) || LaneEngine::suits(circuit, thresholds)) {
    return ir::kMaxTapeRows;
  }
  const double most_terms =
      thresholds.route.most_terms_to_cover * static_cast<double>(circuit.factors.size());
  const bool may_cover = !circuit.shapes.empty() && circuit.shapes.front().terms < most_terms;
  return may_cover ? thresholds.route.covered_rows : 1;
}

Router::Router(const ir::CircuitContents& circuit, const Thresholds::Route& thresholds,
               const Pattern& pattern, DenseEngine& dense, LaneEngine* lanes, SparseEngine& sparse)
    : circuit_(circuit),
      thresholds_(thresholds),
      pattern_(pattern),
      dense_(dense),
      lanes_(lanes),
      sparse_(sparse) {
  for (std::uint32_t variable = 0; variable < circuit.scope.size(); ++variable) {
    if (circuit.scope[variable].is_always_observed()) usually_observed_.push_back(variable);
  }
  if (usually_observed_.empty()) usually_observed_ = circuit.factors.childless();
}

bool Router::has_usual_findings() const {
  return std::ranges::equal(pattern_.observed(), usually_observed_) &&
         pattern_.weighted().empty() && pattern_.intervened().empty();
}

// Finding the cost takes a projection, which is far slower than a tape. So it is remembered for the
// usual findings, which often come back after a row with others.
double Router::usual_dense_cycles() {
  if (!pattern_.asks_all()) return dense_.program(pattern_).cycles;
  std::optional<double>& cycles = usual_cycles_[pattern_.traits().kept_at];
  if (!cycles) cycles = dense_.program(pattern_).cycles;
  return *cycles;
}

// The tests that need no projection come first.
bool Router::beats_dense(double tape_cycles) {
  if (circuit_.plans.empty()) return true;
  const bool may_underflow = pattern_.observed().size() > thresholds_.many_findings;
  if (may_underflow) tape_cycles *= thresholds_.extended_slowdown;
  if (tape_cycles < thresholds_.short_tape && !pattern_.observed().empty()) return true;
  // These two kinds of pattern tend to last, so the work of setting them up is not charged.
  if (has_usual_findings()) {
    const bool gets_code = expects_code_ && tape_cycles < thresholds_.quickly_prepared;
    return (gets_code ? thresholds_.share_once_prepared : 1) * tape_cycles < usual_dense_cycles();
  }
  if (may_underflow) return tape_cycles < dense_.program(pattern_).cycles;
  const double share = thresholds_.share_of_pattern_work;
  if (tape_cycles < share * dense_.least_projection_cycles(pattern_)) return true;
  // Once the projection is made, its time is lost if the tape wins, so a guess comes first.
  const double open =
      static_cast<double>(dense_.needed_count(pattern_) - pattern_.observed().size()) /
      circuit_.factors.size();
  const double guess = thresholds_.guessed_term * circuit_.shapes.front().terms * std::pow(open, 3);
  if (tape_cycles < share * dense_.projection_cycles(pattern_) + guess) return true;
  const Program& program = dense_.program(pattern_);
  return tape_cycles < program.cycles + share * program.constant_cycles;
}

const PricedTape* Router::route_new_pattern() {
  const PricedTape* tape = sparse_.cheapest(pattern_);
  if (tape != nullptr && !beats_dense(tape->cycles)) tape = nullptr;
  row_routes_[pattern_.traits().kept_at] = {pattern_.key(), tape};
  return tape;
}

bool Router::should_extend(const PricedTape& tape) {
  return beats_dense(thresholds_.extended_slowdown * tape.cycles);
}

// Pricing a way takes a projection, so those that need none are ruled out first.
BlockRoute::Kind Router::route_dense_block(const Cover& cover, std::size_t rows) {
  const Pattern& shared = cover.pattern();
  const auto count = static_cast<double>(rows);
  BlockRoute::Kind best = BlockRoute::Kind::kEachRow;
  double least = std::numeric_limits<double>::infinity();
  if (lanes_ != nullptr && rows >= thresholds_.least_rows_for_lanes) {
    best = BlockRoute::Kind::kDenseInLanes;
    least = std::ceil(count / kLaneRows) * lanes_->cycles(shared);
  }
  const double projections = cover.is_uniform() ? 0 : count * dense_.projection_cycles(pattern_);
  // Classes of states rely on knowing which tables are replaced.
  const auto is_cut = [&](std::uint32_t variable) { return shared.is_cut(variable); };
  const bool may_cover = !cover.is_uniform() && least > projections &&
                         static_cast<double>(shared.weighted().size()) <=
                             thresholds_.most_covered_share * circuit_.factors.visible &&
                         (!circuit_.reduction || std::ranges::all_of(shared.intervened(), is_cut));
  if (may_cover) {
    const double projection = dense_.projection_cycles(shared);
    const Program& program = dense_.program(shared);
    const double together = projection + program.constant_cycles + count * program.cycles;
    if (together < least) best = BlockRoute::Kind::kCovered;
    least = std::min(least, together);
  }
  if (best == BlockRoute::Kind::kEachRow) return best;
  const PricedTape* const tape = sparse_.cheapest(pattern_);
  if (tape != nullptr && count * tape->cycles < least) return BlockRoute::Kind::kEachRow;
  if (least < projections) return best;
  const Program& own = dense_.program(pattern_);
  const double apart =
      projections + count * (own.cycles + (cover.is_uniform() ? 0 : own.constant_cycles));
  return least < apart ? best : BlockRoute::Kind::kEachRow;
}

BlockRoute Router::route_block(const Cover& cover, std::size_t rows) {
  if (!cover.serves_all_rows()) return {};
  if (const PricedTape* const tape = sparse_.cheapest(cover.pattern())) {
    const std::size_t lanes = std::min(
        {sparse_.kernel_for(*tape->tape, rows).width, rows, thresholds_.most_useful_lanes});
    if (beats_dense(thresholds_.lanes_slowdown * tape->cycles / static_cast<double>(lanes))) {
      return {BlockRoute::Kind::kTapeInLanes, tape};
    }
  }
  if (circuit_.plans.empty()) return {};
  return {route_dense_block(cover, rows)};
}

}  // namespace fulldo::runtime
