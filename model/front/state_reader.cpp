#include "model/front/state_reader.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <cstddef>

#include "circuits/support/names.hpp"
#include "circuits/support/number_text.hpp"
#include "fulldo/named_intervals.hpp"
#include "fulldo/query.hpp"
#include "model/front/numbers.hpp"
#include "model/front/unicode.hpp"

namespace fulldo::front {
namespace {

constexpr std::size_t kMostRememberedSpellings = 32;

template <typename Map, typename Key>
void add_matches(const Map& map, const Key& key, std::vector<State>& states) {
  for (auto [match, end] = map.equal_range(key); match != end; ++match) {
    if (std::ranges::count(states, match->second) == 0) states.push_back(match->second);
  }
}

bool may_mark_missing(std::string_view letters) {
  return letters == "na" || letters == "nan" || letters == "n/a" || letters == "#n/a";
}

/// The state that is that interval, whichever end the text says it holds.
std::optional<State> state_spanning(const Variable& variable, NamedInterval interval) {
  const std::vector<double>& edges = variable.details.edges;
  const auto is_at = [](double edge, double end) {
    return edge == end || edge == std::nextafter(end, HUGE_VAL);
  };
  for (std::size_t state = 0; state + 1 < edges.size(); ++state) {
    const auto [low, high] = std::minmax(edges[state], edges[state + 1]);
    if (is_at(low, interval.low) && is_at(high, interval.high)) return static_cast<State>(state);
  }
  return std::nullopt;
}

std::optional<State> state_at_position(const Variable& variable, std::string_view text) {
  if (!text.starts_with('#') || text.find_first_not_of("0123456789", 1) != std::string_view::npos) {
    return std::nullopt;
  }
  const std::optional<double> position = finite_number(text.substr(1));
  if (!position || *position >= static_cast<double>(variable.states.size())) return std::nullopt;
  return static_cast<State>(*position);
}

}  // namespace

StateReader::StateReader(const Variable& variable, bool may_group_thousands)
    : variable_(&variable), may_group_thousands_(may_group_thousands) {
  for (const std::string& name : variable.states) {
    positions_.emplace(name, spellings_.size());
    spellings_.push_back({name, static_cast<State>(spellings_.size())});
  }
  if (variable.details.edges.empty()) return;
  index_states();
  const auto is_number = [](const std::string& text) { return finite_number(text).has_value(); };
  takes_measurements_ = by_number_.empty() && !may_group_thousands &&
                        std::ranges::none_of(variable.details.state_captions, is_number);
}

std::optional<State> StateReader::read(double number) {
  if (std::isnan(number)) return kNone;
  if (takes_measurements_) return state_holding(*variable_, number);
  std::string text;
  append_number(text, number);
  return read(text);
}

std::optional<State> StateReader::search(std::string_view cell, std::uint32_t& hint) {
  if (const auto number = takes_measurements_ ? finite_number(cell) : std::nullopt) {
    return state_holding(*variable_, *number);
  }
  if (const auto known = positions_.find(std::string(cell)); known != positions_.end()) {
    hint = known->second;
    return spellings_[hint].state;
  }
  const std::vector<State> states = readings(cell);
  if (states.size() != 1) return std::nullopt;
  if (spellings_.size() < 2 * variable_->states.size() + kMostRememberedSpellings) {
    positions_.emplace(cell, spellings_.size());
    spellings_.push_back({std::string(cell), states.front()});
  }
  return states.front();
}

void StateReader::index_states() {
  State state = 0;
  for (const std::string& name : variable_->states) {
    by_folded_name_.emplace(folded(name), state);
    if (const std::optional<double> number = finite_number(name))
      by_number_.emplace(*number, state);
    ++state;
  }
  state = 0;
  for (const std::string& caption : variable_->details.state_captions) {
    if (!caption.empty()) by_folded_caption_.emplace(folded(caption), state);
    ++state;
  }
}

std::vector<State> StateReader::states_holding(const std::string& text) const {
  std::vector<State> states;
  const auto add = [&](std::optional<State> state) {
    if (state && std::ranges::count(states, *state) == 0) states.push_back(*state);
  };
  if (const auto number = parse_written_number(text, may_group_thousands_)) {
    add(state_holding(*variable_, *number));
  }
  if (const auto thousands = as_thousands(text);
      thousands && may_group_thousands_ && !states.empty()) {
    add(state_holding(*variable_, *thousands));
  }
  if (text == "inf" || text == "-inf") add(find_state(*variable_, text));
  if (const auto interval = parse_interval(text)) add(state_spanning(*variable_, *interval));
  add(state_at_position(*variable_, text));
  return states;
}

std::vector<State> StateReader::readings(std::string_view cell) {
  const std::string_view text = trimmed(cell);
  for (const std::string_view name : {text, without_formula_guard(cell).value_or(text)}) {
    const auto known = positions_.find(std::string(name));
    if (known != positions_.end() && known->second < variable_->states.size()) {
      return {static_cast<State>(known->second)};
    }
  }

  if (by_folded_name_.empty()) index_states();
  const std::string letters = folded(text);
  const std::optional<double> number = parse_written_number(letters, may_group_thousands_);
  std::vector<State> states;
  add_matches(by_folded_name_, letters, states);
  if (number) add_matches(by_number_, *number, states);
  std::ranges::sort(states);
  if (const auto thousands = as_thousands(letters); thousands && !states.empty()) {
    add_matches(by_number_, *thousands, states);
  }
  if (states.empty()) add_matches(by_folded_caption_, letters, states);
  if (states.empty()) states = states_holding(letters);
  if (marks_missing(text) || (states.empty() && may_mark_missing(letters))) states.push_back(kNone);
  return states;
}

std::string StateReader::explain(std::string_view cell) {
  std::vector<std::string> meanings;
  for (const State state : readings(cell)) {
    meanings.push_back(state == kNone ? "a missing value"
                                      : quote(variable_->states[static_cast<std::size_t>(state)]));
  }
  if (!meanings.empty()) {
    return fmt::format(
        "{} is ambiguous: it could be {}; spell a state exactly, or leave the cell "
        "empty if it is unobserved",
        quote(cell), fmt::join(meanings, " or "));
  }
  const std::vector<double>& edges = variable_->details.edges;
  std::string numbers;
  if (!edges.empty()) {
    const auto [low, high] = std::minmax(edges.front(), edges.back());
    numbers = fmt::format(", nor a number from {} to {} with a decimal point", low, high);
  }
  if (!variable_->details.levels.empty()) numbers = ", nor the level of one";
  const std::vector<std::string_view> names(variable_->states.begin(), variable_->states.end());
  return fmt::format("{} is not a state of {}{}; {} (an unobserved cell is empty, NA, ? or *)",
                     quote(cell), quote(variable_->name), numbers, suggest_name(cell, names));
}

}  // namespace fulldo::front
