#include "circuits/ir/factors.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

#include "fulldo/error.hpp"

#include "circuits/support/memory.hpp"

namespace fulldo::ir {
namespace {

constexpr double kMaxGateTableEntries = 1 << 26;

struct Family {
  std::uint32_t owner;
  std::vector<std::uint32_t> parents;
  std::size_t table_offset;
  /// 0 means as many as its owner has.
  std::uint32_t states = 0;
};

class GateSplitter {
 public:
  GateSplitter(const Network& network, std::vector<Family>& families, std::vector<double>& theta)
      : network_(network), families_(families), theta_(theta) {}

  void split(std::uint32_t gate) {
    const Variable& variable = network_[VariableId{gate}];
    const std::size_t states = variable.states.size();
    const std::size_t earliest = earliest_state_table(variable);
    std::size_t rows = families_[gate].table_offset;
    Family so_far{gate, {}, rows + variable.parameters.size() - states};
    for (const VariableId parent : variable.parents) {
      const std::uint32_t before = add(std::move(so_far));
      so_far = {gate, {before, add({gate, {index(parent)}, rows})}, earliest};
      rows += network_[parent].states.size() * states;
    }
    families_[gate] = std::move(so_far);
  }

 private:
  std::uint32_t add(Family helper) {
    families_.push_back(std::move(helper));
    return static_cast<std::uint32_t>(families_.size() - 1);
  }

  std::size_t earliest_state_table(const Variable& gate) {
    const std::size_t states = gate.states.size();
    const auto [table, is_new] = offset_by_states_.try_emplace(states, theta_.size());
    if (!is_new) return table->second;
    const auto side = static_cast<double>(states);
    entries_ += side * side * side;
    if (entries_ > kMaxGateTableEntries) {
      throw Error(Errc::kTooLarge, fmt::format("the gate '{}' has {} states, too many to compile; "
                                               "merge some of them",
                                               gate.name, states));
    }
    for (std::size_t first = 0; first < states; ++first) {
      for (std::size_t second = 0; second < states; ++second) {
        theta_.resize(theta_.size() + states);
        theta_[theta_.size() - states + std::min(first, second)] = 1;
      }
    }
    return table->second;
  }

  const Network& network_;
  std::vector<Family>& families_;
  std::vector<double>& theta_;
  std::map<std::size_t, std::size_t> offset_by_states_;
  double entries_ = 0;
};

class FormulaSplitter {
 public:
  FormulaSplitter(const Network& network, std::vector<Family>& families, std::vector<double>& theta)
      : network_(network), families_(families), theta_(theta) {}

  void split(std::uint32_t gate) {
    gate_ = gate;
    const Test whole = test_for(network_[VariableId{gate}].formula);
    if (whole.variable < network_.size() || whole.shape() != Test{}.shape()) {
      add(Connective::kAnd, 2, whole, whole);
    }
    families_[gate] = std::move(families_.back());
    families_.pop_back();
  }

 private:
  using Shape = std::tuple<std::uint32_t, std::uint32_t, bool>;

  /// Whether a variable is in a state.
  struct Test {
    [[nodiscard]] bool passes(std::uint32_t value) const { return (value == state) != is_negated; }
    [[nodiscard]] Shape shape() const { return {states, state, is_negated}; }

    std::uint32_t variable = 0;
    std::uint32_t states = 2;
    std::uint32_t state = 1;
    bool is_negated = false;
  };

  Test test_for(const Formula& formula) {
    std::span<const Formula> operands = formula.operands;
    if (formula.connective == Connective::kIs) {
      const VariableId parent = network_[VariableId{gate_}].parents[formula.parent];
      return {index(parent), static_cast<std::uint32_t>(network_[parent].states.size()),
              static_cast<std::uint32_t>(formula.state)};
    }
    Test so_far;
    if (formula.connective == Connective::kAtLeast) {
      const auto most = std::min<std::size_t>(formula.least, operands.size() + 1);
      so_far = add_zero(static_cast<std::uint32_t>(most + 1));
    } else if (operands.empty()) {
      so_far = add_zero(2);
      so_far.is_negated = formula.connective == Connective::kAnd;
    } else {
      so_far = test_for(operands.front());
      so_far.is_negated ^= formula.connective == Connective::kNot;
      operands = operands.subspan(1);
    }
    const std::uint32_t states = formula.connective == Connective::kAtLeast ? so_far.states : 2;
    for (const Formula& operand : operands) {
      so_far = add(formula.connective, states, so_far, test_for(operand));
    }
    return so_far;
  }

  /// Returns the test for the helper's last state.
  Test add_helper(std::vector<std::uint32_t> parents, std::size_t table, std::uint32_t states) {
    families_.push_back({gate_, std::move(parents), table, states});
    return {static_cast<std::uint32_t>(families_.size() - 1), states, states - 1};
  }

  Test add_zero(std::uint32_t states) {
    const std::size_t table = add_table(states);
    theta_[table] = 1;
    return add_helper({}, table, states);
  }

  /// For kAtLeast, `first` is the count so far, which stops at its last state.
  Test add(Connective connective, std::uint32_t states, Test first, Test second) {
    const bool is_same = first.variable == second.variable;
    const auto [table, is_new] =
        tables_.try_emplace({connective, is_same, first.shape(), second.shape()});
    if (is_new) {
      const std::uint32_t columns = is_same ? 1 : second.states;
      table->second = add_table(static_cast<double>(first.states) * columns * states);
      for (std::uint32_t row = 0; row < first.states * columns; ++row) {
        const std::uint32_t value = row / columns;
        const std::uint32_t a = first.passes(value) ? 1 : 0;
        const std::uint32_t b = second.passes(is_same ? value : row % columns) ? 1 : 0;
        std::uint32_t result = std::min(value + b, states - 1);
        if (connective == Connective::kAnd) result = a & b;
        if (connective == Connective::kOr) result = a | b;
        if (connective == Connective::kXor) result = a ^ b;
        theta_[table->second + std::size_t{row} * states + result] = 1;
      }
    }
    return add_helper(
        is_same ? std::vector{first.variable} : std::vector{first.variable, second.variable},
        table->second, states);
  }

  std::size_t add_table(double entries) {
    entries_ += entries;
    if (entries_ > kMaxGateTableEntries) {
      throw Error(Errc::kTooLarge,
                  fmt::format("the logic gate '{}' counts too high, or reads too many states, to "
                              "compile; split it into several gates",
                              network_[VariableId{gate_}].name));
    }
    const std::size_t offset = theta_.size();
    theta_.resize(offset + static_cast<std::size_t>(entries));
    return offset;
  }

  const Network& network_;
  std::vector<Family>& families_;
  std::vector<double>& theta_;
  std::map<std::tuple<Connective, bool, Shape, Shape>, std::size_t> tables_;
  std::uint32_t gate_ = 0;
  double entries_ = 0;
};

}  // namespace

Factors::Factors(const Network& network)
    : visible(static_cast<std::uint32_t>(network.size())),
      parent_begin{0},
      state_offset{0},
      parameter_count(network.parameter_count()) {
  std::size_t most_states = 1;
  for (const Variable& variable : network.variables()) {
    most_states = std::max(most_states, variable.states.size());
  }
  theta.reserve(parameter_count + most_states + kTablePadding);
  prefer_huge_pages(theta.data(), theta.capacity() * sizeof(double));

  std::vector<Family> families;
  for (const Variable& variable : network.variables()) {
    Family family{static_cast<std::uint32_t>(families.size()), {}, theta.size()};
    for (const VariableId parent : variable.parents) family.parents.push_back(index(parent));
    families.push_back(std::move(family));
    theta.insert(theta.end(), variable.parameters.begin(), variable.parameters.end());
    state_offset.push_back(state_offset.back() +
                           static_cast<std::uint32_t>(variable.states.size()));
  }
  GateSplitter splitter(network, families, theta);
  FormulaSplitter formula_splitter(network, families, theta);
  for (std::uint32_t variable = 0; variable < visible; ++variable) {
    const Mechanism mechanism = network[VariableId{variable}].mechanism;
    if (mechanism == Mechanism::kNoisyMax) splitter.split(variable);
    if (mechanism == Mechanism::kLogic) formula_splitter.split(variable);
  }
  for (const Family& family : families) {
    most_states = std::max<std::size_t>(most_states, family.states);
  }
  ones_offset = theta.size();
  theta.resize(ones_offset + most_states + kTablePadding, 1);

  for (const Family& family : families) {
    const std::uint32_t of_owner = state_offset[family.owner + 1] - state_offset[family.owner];
    cardinality.push_back(family.states != 0 ? family.states : of_owner);
    owner.push_back(family.owner);
    table_offset.push_back(static_cast<std::uint32_t>(family.table_offset));
    parent_list.insert(parent_list.end(), family.parents.begin(), family.parents.end());
    parent_begin.push_back(static_cast<std::uint32_t>(parent_list.size()));
  }
  table_size = cardinality;
  for (std::uint32_t variable = 0; variable < size(); ++variable) {
    for (const std::uint32_t parent : parents(variable)) {
      table_size[variable] *= cardinality[parent];
    }
  }
}

std::vector<std::uint32_t> Factors::childless() const {
  std::vector<bool> has_children(size());
  for (const std::uint32_t parent : parent_list) has_children[parent] = true;
  std::vector<std::uint32_t> variables;
  for (std::uint32_t variable = 0; variable < visible; ++variable) {
    if (!has_children[variable]) variables.push_back(variable);
  }
  return variables;
}

}  // namespace fulldo::ir
