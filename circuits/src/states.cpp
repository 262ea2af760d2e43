// Finds the state that a user's text or number stands for.

#include <algorithm>

#include "circuits/support/number_text.hpp"
#include "fulldo/network.hpp"

namespace fulldo {
namespace {

template <class T, class Value>
std::optional<State> only_position_of(const std::vector<T>& items, const Value& value) {
  const auto first = std::ranges::find(items, value);
  if (first == items.end() || std::find(first + 1, items.end(), value) != items.end()) return {};
  return static_cast<State>(first - items.begin());
}

/// Counts the intervals from the lowest. One of no width holds its point, ahead of the next.
template <class Iterator>
std::optional<State> rising_interval(const Iterator& first, const Iterator& last, double number) {
  if (!(*first <= number && number <= last[-1])) return std::nullopt;
  const Iterator edge = std::lower_bound(first, last, number);
  const bool starts_here = *edge == number && edge + 1 != last;
  return static_cast<State>(edge - first - (starts_here ? 0 : 1));
}

}  // namespace

std::optional<State> state_holding(const Variable& variable, double number) {
  const std::vector<double>& edges = variable.details.edges;
  if (edges.empty()) return only_position_of(variable.details.levels, number);
  if (edges.front() <= edges.back()) return rising_interval(edges.begin(), edges.end(), number);
  const std::optional<State> from_last = rising_interval(edges.rbegin(), edges.rend(), number);
  if (!from_last) return std::nullopt;
  return static_cast<State>(variable.states.size()) - 1 - *from_last;
}

std::optional<State> find_state(const Variable& variable, std::string_view text) {
  const auto named = std::ranges::find(variable.states, text);
  if (named != variable.states.end()) return static_cast<State>(named - variable.states.begin());
  if (text.empty()) return std::nullopt;
  if (const auto captioned = only_position_of(variable.details.state_captions, text)) {
    return captioned;
  }
  const std::optional<double> number = any_number(text);
  return number ? state_holding(variable, *number) : std::nullopt;
}

}  // namespace fulldo
