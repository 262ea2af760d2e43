#include <algorithm>
#include <functional>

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
