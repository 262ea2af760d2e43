#include "circuits/ir/verify.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "circuits/ir/reduction.hpp"
#include "fulldo/error.hpp"

namespace fulldo::inline support {
namespace {

void verify_inputs(const ir::Factors& factors, std::span<const ir::StateLeaf> leaves,
                   State lowest) {
  for (const auto [variable, state] : leaves) {
    require(variable < factors.visible && state >= lowest &&
                std::cmp_less(state, factors.cardinality[variable]),
            "a sparse layer reads a state that does not exist");
  }
}

/// Kernels differ in when they write a bundle's results, and in whether they compute its spare
/// lanes.
void verify_bundle(std::size_t sums, std::uint32_t result, std::span<const std::uint32_t> reads,
                   std::span<const double> weights) {
  for (std::size_t term = 0; term < reads.size(); ++term) {
    require(reads[term] < result || reads[term] - result >= ir::kBundleWidth,
            "a bundle reads a slot that it writes");
    for (std::size_t lane = sums; lane < ir::kBundleWidth; ++lane) {
      require(weights[term * ir::kBundleWidth + lane] == 0, "a bundle has a spare weight");
    }
  }
}

/// Returns which slots hold a value at the end.
std::vector<std::uint8_t> verify_layers(const ir::Tape& tape, std::size_t input_count) {
  std::vector<std::uint8_t> written(tape.slot_count);
  std::fill_n(written.begin(), input_count, 1);
  std::span<const std::uint32_t> slots = tape.slots;
  std::span<const double> weights = tape.weights;
  for (const ir::SparseLayer& layer : tape.layers) {
    require(layer.opcode <= ir::Opcode::kBundleOf4 && layer.terms > 0 && layer.instructions > 0,
            "a sparse layer is of no known kind");
    const std::size_t length = 1 + layer.terms * ir::slots_in_term(layer.opcode);
    const std::size_t width = ir::is_bundle(layer.opcode) ? ir::kBundleWidth : 1;
    const std::size_t weight_count = layer.terms * ir::weights_in_term(layer.opcode);
    require(layer.instructions <= slots.size() / length &&
                layer.instructions * weight_count <= weights.size(),
            "a sparse layer is cut short");
    for (std::uint32_t i = 0; i < layer.instructions; ++i) {
      const std::span<const std::uint32_t> reads = slots.subspan(1, length - 1);
      for (const std::uint32_t slot : reads) {
        require(slot < written.size() && written[slot] != 0, "a term reads an empty slot");
      }
      require(slots[0] >= ir::kFirstInputSlot && slots[0] + width <= written.size(),
              "a sum has no slot");
      if (width > 1) verify_bundle(ir::result_count(layer.opcode), slots[0], reads, weights);
      for (std::size_t k = 0; k < width; ++k) {
        written[slots[0] + k] = k < ir::result_count(layer.opcode) ? 1 : 0;
      }
      slots = slots.subspan(length);
      weights = weights.subspan(weight_count);
    }
  }
  require(slots.empty() && weights.empty(), "the sparse layers do not match their terms");
  return written;
}

}  // namespace

void reject_circuit(const char* cause) {
  throw Error(Errc::kInvalidCircuit,
              fmt::format("the circuit file is damaged: {}; copy it again, or compile the "
                          "network again",
                          cause));
}

void verify_scope(const ir::Factors& factors, const Scope& scope) {
  require(scope.size() == factors.visible, "its scope does not match its network");
  for (std::size_t variable = 0; variable < scope.size(); ++variable) {
    const State state = scope[variable].fixed_state;
    require(scope[variable].finding <= FindingUse::kFixed && state >= 0 &&
                std::cmp_less(state, factors.cardinality[variable]),
            "its scope has a finding that does not exist");
  }
}

void verify_classes(const ir::Factors& factors, std::span<const std::uint32_t> classes) {
  require(ir::can_be_reduced(factors), "its tables are too large to have classes of states");
  for (const std::uint32_t states : factors.cardinality) {
    require(states <= classes.size(), "its classes of states are cut short");
    std::uint32_t count = 0;
    for (const std::uint32_t its_class : classes.first(states)) {
      require(its_class <= count || its_class == ir::kDropped, "a class of states is out of order");
      if (its_class == count) ++count;
    }
    require(count > 0, "a variable has no state left");
    classes = classes.subspan(states);
  }
  require(classes.empty(), "it has classes for states that do not exist");
}

void verify_plan(const ir::Factors& factors, const ir::Plan& plan) {
  std::vector<bool> is_leaf(factors.size());
  for (const std::uint32_t leaf : plan.leaves) {
    require(leaf < factors.size() && !is_leaf[leaf], "a leaf is unknown or repeated");
    is_leaf[leaf] = true;
  }
  for (const std::uint32_t leaf : plan.leaves) {
    for (const std::uint32_t parent : factors.parents(leaf)) {
      require(is_leaf[parent], "a leaf lacks its parent");
    }
  }
  for (const std::uint32_t variable : plan.sliced) {
    require(variable < factors.size() && is_leaf[variable],
            "a sliced variable is unknown or repeated");
    is_leaf[variable] = false;
  }
  require(plan.layers.size() + 1 == std::max<std::size_t>(plan.leaves.size(), 1),
          "the dense layers do not join all their leaves");
  std::vector<bool> is_used(plan.leaves.size());
  std::vector<std::uint32_t> waiting;
  auto node = static_cast<std::uint32_t>(plan.leaves.size());
  for (const ir::Layer layer : plan.layers) {
    for (const std::uint32_t operand : {layer.right, layer.left}) {
      if (operand < is_used.size()) {
        require(!is_used[operand], "a leaf is multiplied twice");
        is_used[operand] = true;
      } else {
        require(!waiting.empty() && waiting.back() == operand, "the dense layers are out of order");
        waiting.pop_back();
      }
    }
    waiting.push_back(node++);
  }
}

void verify_tape(const ir::Factors& factors, const ir::Tape& tape) {
  const std::size_t answers = tape.question == Question::kProbability ? 0 : factors.state_count();
  require(tape.abilities.size() == factors.visible && tape.answer_slots.size() == answers,
          "a tape does not match its network");
  verify_inputs(factors, tape.indicators, 0);
  verify_inputs(factors, tape.interventions, ir::kNotIntervened);
  const std::size_t inputs =
      ir::kFirstInputSlot + tape.indicators.size() + tape.interventions.size();
  require(
      tape.slot_count >= inputs && tape.slot_count - inputs <= ir::kBundleWidth * tape.slots.size(),
      "a tape has the wrong number of slots");
  for (const double weight : tape.weights) {
    require(weight >= 0 && std::isfinite(weight), "a term's weight is negative or not a number");
  }
  const std::vector<std::uint8_t> written = verify_layers(tape, inputs);
  const auto holds_value = [&](std::uint32_t slot) {
    return slot < written.size() && written[slot] != 0;
  };
  require(holds_value(tape.evidence_slot) && std::ranges::all_of(tape.answer_slots, holds_value),
          "an answer is in an empty slot");
}

}  // namespace fulldo::inline support
