// Orders instructions into layers of one shape, so that a kernel runs each without a branch, and
// reuses slots, so that a batch's lanes stay in cache.

#include "compiler/src/tape/schedule.hpp"

#include <algorithm>
#include <iterator>
#include <tuple>

#include "circuits/ir/slot_pool.hpp"
#include "circuits/support/assert.hpp"

namespace fulldo::compiler {

ir::Tape view_of(const OwnedTape& tape) {
  ir::Tape view{tape.question, tape.slot_count, tape.evidence_slot};
  ir::for_each_array([](auto& viewed, const auto& owned) { viewed = owned; }, view, tape);
  return view;
}

void schedule(Instructions instructions, const RootedCircuit& rooted, OwnedTape& tape) {
  const ScalarCircuit& circuit = rooted.circuit;
  FULLDO_ASSERT(circuit.first_sum() == 1 + tape.indicators.size() + tape.interventions.size());
  std::ranges::sort(instructions.list, {}, [](const Instruction& each) {
    return std::tie(each.stage, each.opcode, each.terms, each.results[0]);
  });
  std::vector<std::uint32_t> reads(circuit.node_count());
  ++reads[ScalarCircuit::kOne];
  for (const std::uint32_t node : rooted.outputs) {
    if (node != kZeroNode) ++reads[node];
  }
  for (const Instruction& each : instructions.list) {
    for (const std::uint32_t node : instructions.operands_of(each)) ++reads[node];
  }

  std::vector<std::uint32_t> slot(circuit.node_count());
  for (std::uint32_t node = 0; node < circuit.first_sum(); ++node) slot[node] = ir::kOneSlot + node;
  ir::SlotPool pool(ir::kOneSlot + circuit.first_sum());
  for (const Instruction& each : instructions.list) {
    if (tape.layers.empty() || tape.layers.back().opcode != each.opcode ||
        tape.layers.back().terms != each.terms) {
      tape.layers.push_back({each.opcode, each.terms, 0});
    }
    ++tape.layers.back().instructions;
    const auto place_results = [&, at = tape.slots.size()] {
      tape.slots[at] = pool.take(ir::result_count(each.opcode));
      for (std::uint32_t i = 0; i < ir::result_count(each.opcode); ++i) {
        slot[each.results[i]] = tape.slots[at] + i;
      }
    };
    tape.slots.emplace_back();
    // A kernel may write some of a bundle's results before it has computed the others.
    if (ir::is_bundle(each.opcode)) place_results();
    for (const std::uint32_t node : instructions.operands_of(each)) {
      FULLDO_ASSERT(slot[node] != ir::kZeroSlot && reads[node] > 0);
      tape.slots.push_back(slot[node]);
      if (--reads[node] == 0) pool.give_back(slot[node]);
    }
    if (!ir::is_bundle(each.opcode)) place_results();
    std::ranges::copy(instructions.weights_of(each), std::back_inserter(tape.weights));
  }

  tape.slot_count = pool.end();
  const auto slot_of = [&](std::uint32_t node) {
    return node == kZeroNode ? ir::kZeroSlot : slot[node];
  };
  tape.evidence_slot = slot_of(rooted.outputs.front());
  for (const std::uint32_t node : std::span(rooted.outputs).subspan(1)) {
    tape.answer_slots.push_back(slot_of(node));
  }
}

}  // namespace fulldo::compiler
