// Expands a noisy-MAX gate one parent at a time, starting from the leak. The usual difference of
// two cumulative products would cancel, and turn a small probability into zero.

#include "fulldo/gate.hpp"

#include <algorithm>
#include <span>

#include "circuits/support/float_guard.hpp"
#include "circuits/support/validation.hpp"

namespace fulldo {
namespace {

/// The distribution of the earlier of two independent draws.
void earlier_of(std::span<const double> a, std::span<const double> b, std::span<double> out) {
  double a_later = 0;
  double b_later = 0;
  for (std::size_t state = out.size(); state-- > 0;) {
    out[state] = a[state] * (b[state] + b_later) + a_later * b[state];
    a_later += a[state];
    b_later += b[state];
  }
}

std::vector<double> truth_table(const Network& network, const Variable& gate) {
  std::vector<double> table(checked_entry_count(network.variables(), gate, Mechanism::kTable));
  // The formula is shown the parents as if they were the only variables.
  std::vector<VariableId> places(gate.parents.size());
  for (std::uint32_t i = 0; i < places.size(); ++i) places[i] = VariableId{i};
  std::vector<State> states(places.size());
  for (std::size_t first = 0; first < table.size(); first += 2) {
    table[first + (gate.formula.holds(places, states) ? 1 : 0)] = 1;
    for (std::size_t i = states.size(); i-- > 0;) {
      if (++states[i] < std::ssize(network[gate.parents[i]].states)) break;
      states[i] = 0;
    }
  }
  return table;
}

}  // namespace

std::vector<double> full_table(const Network& network, VariableId id) {
  const FloatGuard guard;
  const Variable& variable = network[id];
  if (variable.mechanism == Mechanism::kTable) return variable.parameters;
  if (variable.mechanism == Mechanism::kLogic) return truth_table(network, variable);
  const std::size_t width = variable.states.size();
  const auto row_of = [&](auto& entries, std::size_t row) {
    return std::span(entries).subspan(row * width, width);
  };

  std::vector<double> table(checked_entry_count(network.variables(), variable, Mechanism::kTable));
  std::copy(variable.parameters.end() - static_cast<std::ptrdiff_t>(width),
            variable.parameters.end(), table.begin());
  std::vector<double> so_far(width);
  std::size_t rows = 1;
  std::size_t first_cause = 0;
  for (const VariableId parent : variable.parents) {
    const std::size_t states = network[parent].states.size();
    // Backwards, so that each row is read before the growing table overwrites it.
    for (std::size_t row = rows; row-- > 0;) {
      std::ranges::copy(row_of(table, row), so_far.begin());
      for (std::size_t state = 0; state < states; ++state) {
        earlier_of(so_far, row_of(variable.parameters, first_cause + state),
                   row_of(table, row * states + state));
      }
    }
    rows *= states;
    first_cause += states;
  }
  return table;
}

}  // namespace fulldo
