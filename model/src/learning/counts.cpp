#include <algorithm>
#include <functional>
#include <numeric>

#include "circuits/support/checks.hpp"
#include "fulldo/fitting.hpp"

namespace fulldo {

Counts Counts::zero(const Network& network) {
  std::size_t rows = 0;
  for (const Variable& variable : network.variables())
    rows += variable.parameters.size() / variable.states.size();
  return {std::vector<double>(network.parameter_count()), std::vector<double>(rows),
          std::vector<double>(network.size()), std::vector<double>(network.state_count())};
}

Counts Counts::of_complete_cases(const Network& network, std::span<const double> entries) {
  check_size("the array of counts", entries.size(), network.parameter_count());
  Counts counts = zero(network);
  std::ranges::copy(entries, counts.entries.begin());
  auto row = counts.rows.begin();
  for (std::size_t i = 0; i < network.size(); ++i) {
    const Variable& variable = network.variables()[i];
    const std::size_t width = variable.states.size();
    for (std::size_t first = 0; first < variable.parameters.size(); first += width, ++row) {
      *row = std::accumulate(entries.begin(), entries.begin() + std::ssize(variable.states), 0.0);
      counts.observed[i] += *row;
      entries = entries.subspan(width);
    }
  }
  return counts;
}

Counts& Counts::operator+=(const Counts& other) {
  const auto arrays = {&Counts::entries, &Counts::rows, &Counts::observed, &Counts::forced};
  for (const auto array : arrays)
    check_size("an array of counts", (other.*array).size(), (this->*array).size());
  for (const auto array : arrays)
    std::ranges::transform(this->*array, other.*array, (this->*array).begin(), std::plus());
  weight += other.weight;
  log_likelihood += other.log_likelihood;
  return *this;
}

Coverage Counts::coverage(const Network& network) const {
  const auto is_positive = [](double count) { return count > 0; };
  Coverage found;
  std::span<const double> rest = entries;
  for (std::uint32_t i = 0; i < network.size(); ++i) {
    const Variable& variable = network.variables()[i];
    const auto own_forced =
        std::span(forced).subspan(network.state_offset(VariableId{i}), variable.states.size());
    found.is_hidden.push_back(observed[i] == 0 && std::ranges::none_of(own_forced, is_positive));
    found.is_informed.push_back(
        std::ranges::any_of(rest.first(variable.parameters.size()), is_positive));
    rest = rest.subspan(variable.parameters.size());
  }
  return found;
}

}  // namespace fulldo
