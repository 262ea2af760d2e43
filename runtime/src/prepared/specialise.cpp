// Runs a tape on symbols. The leaves that no query will set become 0 or 1, and the sums that its
// answers do not need are dropped. No sum is regrouped, so each keeps the bits that the tape gives
// it, and a caller cannot tell which of the two answered.

#include "runtime/src/prepared/specialise.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

#include "circuits/ir/magnitudes.hpp"

namespace fulldo::runtime {
namespace {

using ir::kOneNode;
using ir::kZeroNode;

class Specialiser {
 public:
  Specialiser(const ir::Factors& factors, const ir::Tape& tape)
      : factors_(factors),
        tape_(tape),
        leaves_{std::vector<Leaves>(factors.visible), std::vector<Leaves>(factors.visible)},
        nodes_(tape.slot_count, kZeroNode),
        slots_(tape.slots.data()),
        weights_(tape.weights.data()) {}

  SpecialisedTape run(std::span<const ir::Argument> arguments, const AnswerSlots& answers) && {
    add_arguments(arguments);
    bind_leaves();
    for (const ir::SparseLayer& layer : tape_.layers) {
      for (std::uint32_t i = 0; i < layer.instructions; ++i) add_instruction(layer);
    }
    add_outputs(answers);

    std::vector<std::uint32_t> all(program_.circuit.node_count());
    std::iota(all.begin(), all.end(), 0);
    program_.list_needed_sums(all);
    // Where the tape would leave a double's range this must too, even in a sum that nobody reads.
    const ir::Magnitudes magnitudes(program_);
    std::erase_if(all, [&](std::uint32_t node) {
      return std::ranges::all_of(program_.circuit.terms(node),
                                 [&](const auto& term) { return magnitudes.is_safe(term); });
    });
    program_.list_needed_sums(all);
    return {std::move(program_), std::move(bundle_of_), all.empty()};
  }

 private:
  /// Of one variable.
  struct Leaves {
    /// The node for the state kUnset, which those of the others follow.
    std::uint32_t first = kZeroNode;
    /// If there are no such nodes, the one setting that every query has.
    State fixed = ir::kUnset;
  };

  void add_arguments(std::span<const ir::Argument> arguments) {
    program_.arguments.assign(arguments.begin(), arguments.end());
    for (std::uint32_t i = 0; i < arguments.size(); ++i) {
      const auto [variable, is_pit, lowest, settings] = arguments[i];
      if (settings == 1) {
        leaves_[is_pit ? 1 : 0][variable].fixed = 0;
        continue;
      }
      leaves_[is_pit ? 1 : 0][variable] = {static_cast<std::uint32_t>(program_.inputs.size() + 1)};
      const auto states = static_cast<State>(factors_.cardinality[variable]);
      for (State state = ir::kUnset; state < states; ++state) {
        program_.inputs.push_back({i, state, is_pit});
      }
    }
    program_.circuit = ir::Sums(static_cast<std::uint32_t>(program_.inputs.size()));
    bundle_of_.resize(program_.circuit.node_count());
  }

  [[nodiscard]] std::uint32_t leaf_node(ir::StateLeaf leaf, bool is_pit) const {
    const auto [first, fixed] = leaves_[is_pit ? 1 : 0][leaf.variable];
    if (first == kZeroNode) {
      return ir::Indicator{0, leaf.state, is_pit}.holds(fixed) ? kOneNode : kZeroNode;
    }
    if (leaf.state < program_.arguments[program_.indicator(first).argument].lowest)
      return kZeroNode;
    return first + static_cast<std::uint32_t>(leaf.state - ir::kUnset);
  }

  void bind_leaves() {
    nodes_[ir::kOneSlot] = kOneNode;
    std::uint32_t slot = ir::kFirstInputSlot;
    for (const ir::StateLeaf leaf : tape_.indicators) nodes_[slot++] = leaf_node(leaf, false);
    for (const ir::StateLeaf leaf : tape_.interventions) nodes_[slot++] = leaf_node(leaf, true);
  }

  std::uint32_t node_for(std::span<const ir::ScalarTerm> terms) {
    if (terms.empty()) return kZeroNode;
    if (terms.size() == 1 && terms[0].second == kOneNode && terms[0].weight == 1) {
      return terms[0].first;
    }
    return bundle_of_.emplace_back(program_.circuit.append(terms));
  }

  std::uint32_t product(std::uint32_t left, std::uint32_t right, double weight = 1) {
    if (left == kZeroNode || right == kZeroNode) return kZeroNode;
    const ir::ScalarTerm term{std::max(left, right), std::min(left, right), weight};
    return node_for({&term, 1});
  }

  void add_term(std::uint32_t first, std::uint32_t second, double weight) {
    if (first != kZeroNode && second != kZeroNode && weight != 0) {
      sum_.push_back(first == kOneNode ? ir::ScalarTerm{second, first, weight}
                                       : ir::ScalarTerm{first, second, weight});
    }
  }

  void add_instruction(const ir::SparseLayer& layer) {
    const std::uint32_t result = *slots_++;
    if (ir::is_bundle(layer.opcode)) return add_bundle(layer, result);
    const auto next = [&] { return nodes_[*slots_++]; };
    if (layer.opcode == ir::Opcode::kLongProduct) {
      std::uint32_t node = next();
      for (std::uint32_t term = 1; term < layer.terms; ++term) node = product(node, next());
      nodes_[result] = node;
      return;
    }
    sum_.clear();
    for (std::uint32_t term = 0; term < layer.terms; ++term) {
      const bool is_product = ir::slots_in_term(layer.opcode) == 2;
      const std::uint32_t first = next();
      const std::uint32_t second = is_product ? next() : kOneNode;
      const double weight = ir::weights_in_term(layer.opcode) > 0 ? *weights_++ : 1;
      // The tape rounds weight × first, whatever it then multiplies that by.
      const bool is_rounded_apart = is_product && (second == kOneNode || second == kZeroNode);
      is_rounded_apart ? add_term(product(first, kOneNode, weight), second, 1)
                       : add_term(first, second, weight);
    }
    nodes_[result] = node_for(sum_);
  }

  void add_bundle(const ir::SparseLayer& layer, std::uint32_t first_result) {
    const std::uint32_t first_node = program_.circuit.node_count();
    std::array<std::uint32_t, ir::kBundleWidth> results{};
    for (std::uint32_t lane = 0; lane < ir::result_count(layer.opcode); ++lane) {
      sum_.clear();
      for (std::uint32_t term = 0; term < layer.terms; ++term) {
        add_term(nodes_[slots_[term]], kOneNode, weights_[term * ir::kBundleWidth + lane]);
      }
      results[lane] = node_for(sum_);
    }
    std::copy_n(results.begin(), ir::result_count(layer.opcode), nodes_.begin() + first_result);
    std::fill(bundle_of_.begin() + first_node, bundle_of_.end(), first_node);
    slots_ += layer.terms;
    weights_ += std::size_t{layer.terms} * ir::kBundleWidth;
  }

  void add_outputs(const AnswerSlots& answers) {
    std::vector<std::uint32_t>& outputs = program_.outputs;
    outputs.push_back(nodes_[tape_.evidence_slot]);
    for (const std::uint32_t slot : answers.slots) outputs.push_back(nodes_[slot]);
    for (const auto [variable, position, slots] : answers.pinned) {
      const bool is_observed = leaves_[0][variable].first != kZeroNode;
      for (std::uint32_t state = 0; state < factors_.cardinality[variable]; ++state) {
        const std::uint32_t is_pinned =
            factors_.cardinality[variable] == 1
                ? kOneNode
                : leaf_node({variable, static_cast<State>(state)}, !is_observed);
        outputs[1 + position + state] =
            product(is_pinned, nodes_[slots != nullptr ? slots[state] : tape_.evidence_slot]);
      }
    }
  }

  const ir::Factors& factors_;
  const ir::Tape& tape_;
  /// For λ, and for the PIT.
  std::array<std::vector<Leaves>, 2> leaves_;
  /// What each slot holds.
  std::vector<std::uint32_t> nodes_;
  const std::uint32_t* slots_;
  const double* weights_;
  std::vector<ir::ScalarTerm> sum_;
  std::vector<std::uint32_t> bundle_of_;
  ir::ScalarProgram program_;
};

}  // namespace

SpecialisedTape specialise(const ir::Factors& factors, const ir::Tape& tape,
                           std::span<const ir::Argument> arguments, const AnswerSlots& answers) {
  return Specialiser(factors, tape).run(arguments, answers);
}

}  // namespace fulldo::runtime
