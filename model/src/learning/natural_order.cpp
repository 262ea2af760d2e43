#include "model/src/learning/natural_order.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <string_view>
#include <utility>

#include "circuits/support/number_text.hpp"
#include "fulldo/folding.hpp"

namespace fulldo::learning {
namespace {

/// Each rises, and has a bar before and after every word.
constexpr std::array<std::string_view, 15> kScales = {
    "|no|n|false|f|off|absent|negative|maybe|neutral|yes|y|true|t|on|present|positive|",
    "|none|zero|no|very low|low|medium|mid|middle|moderate|normal|average|high|very high|",
    "|none|no|absent|normal|slight|mild|light|weak|moderate|medium|heavy|strong|severe|critical|",
    "|tiny|very small|xs|small|s|short|medium|m|large|l|big|long|tall|very large|xl|huge|xxl|",
    "|none|few|some|several|many|most|all|",
    "|never|rarely|seldom|occasionally|sometimes|often|frequently|usually|always|",
    "|very poor|very bad|poor|bad|fair|ok|average|good|very good|great|excellent|",
    "|strongly disagree|disagree|neutral|agree|strongly agree|",
    "|infant|child|teen|young|adult|middle|middle aged|old|senior|elderly|",
    "|freezing|cold|cool|mild|warm|hot|",
    "|decreased|less|lower|down|worse|same|unchanged|normal|increased|more|higher|up|better|",
    "|first|second|third|fourth|fifth|",
    "|spring|summer|autumn|fall|winter|",
    "|mon|monday|tue|tuesday|wed|wednesday|thu|thursday|fri|friday|sat|saturday|sun|sunday|",
    "|jan|january|feb|february|mar|march|apr|april|may|jun|june|jul|july|aug|august|sep|september|"
    "oct|october|nov|november|dec|december|"};

std::optional<std::size_t> place_on(std::string_view scale, const std::string& state) {
  std::string word = fold_case(state);
  std::ranges::replace(word, '_', ' ');
  std::ranges::replace(word, '-', ' ');
  const std::size_t place = scale.find('|' + word + '|');
  return place == std::string_view::npos ? std::nullopt : std::optional(place);
}

/// The number that a range starts with, and whether the range lies below it or above it.
std::optional<std::pair<double, int>> place_of_range(std::string_view state) {
  const int side = state.starts_with('<') ? -1 : state.starts_with('>') ? 1 : 0;
  state.remove_prefix(std::min(state.find_first_not_of("<>=([ $"), state.size()));
  if (state.starts_with("-inf")) return std::pair(-HUGE_VAL, side);
  const std::optional<double> number = take_finite_number(state);
  return number ? std::optional(std::pair(*number, side)) : std::nullopt;
}

/// With every run of digits padded to one length, the order of the text is the natural one.
std::optional<std::string> padded(const std::string& state) {
  constexpr std::size_t kDigits = 20;
  const std::string folded = fold_case(state);
  std::string key;
  for (std::size_t at = 0; at < folded.size();) {
    const std::size_t run =
        std::min(folded.find_first_not_of("0123456789", at), folded.size()) - at;
    if (run > 0) key.append(kDigits - std::min(run, kDigits), '0');
    key.append(folded, at, std::max<std::size_t>(run, 1));
    at += std::max<std::size_t>(run, 1);
  }
  return key;
}

/// Does nothing, and returns false, unless every state has a key.
template <class KeyOf>
bool sort_by(std::vector<std::string>& states, const KeyOf& key_of) {
  std::vector<std::pair<decltype(key_of(states[0])), std::string>> keyed;
  for (const std::string& state : states) {
    if (!keyed.emplace_back(key_of(state), state).first) return false;
  }
  std::ranges::stable_sort(keyed, [](const auto& a, const auto& b) { return *a.first < *b.first; });
  std::ranges::transform(keyed, states.begin(), [](const auto& entry) { return entry.second; });
  return true;
}

}  // namespace

void sort_naturally(std::vector<std::string>& states) {
  std::ranges::sort(states);
  sort_by(states, padded);
  for (const std::string_view scale : kScales) {
    if (sort_by(states, [&](const std::string& state) { return place_on(scale, state); })) return;
  }
  sort_by(states, place_of_range);
}

bool is_scale_word(const std::string& word) {
  return std::ranges::any_of(kScales,
                             [&](auto scale) { return place_on(scale, word).has_value(); });
}

}  // namespace fulldo::learning
