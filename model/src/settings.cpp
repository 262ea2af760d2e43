#include "fulldo/settings.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <map>

#include "circuits/support/assert.hpp"
#include "circuits/support/names.hpp"
#include "circuits/support/number_text.hpp"
#include "fulldo/error.hpp"
#include "fulldo/selection.hpp"
#include "model/front/numbers.hpp"
#include "model/front/syntax.hpp"

namespace fulldo {
namespace {

/// Decimal digits alone, so that "0100" is a hundred and "-1" is refused.
std::optional<std::uint64_t> parse_whole(std::string_view text) {
  std::uint64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return number;
}

std::optional<std::string> unless(bool holds, std::string expected) {
  return holds ? std::nullopt : std::optional(std::move(expected));
}

std::optional<std::string> expected_form(const SettingDefinition& definition,
                                         std::string_view text) {
  constexpr std::uint64_t kLargestCount = 999'999'999;
  switch (definition.kind) {
    case SettingKind::kCount:
      return unless(parse_whole(text) >= 1U && parse_whole(text) <= kLargestCount,
                    "a whole number from 1");
    case SettingKind::kWhole:
      return unless(parse_whole(text).has_value(), "a whole number from 0");
    case SettingKind::kAmount:
      return unless(finite_number(text) >= 0, "a number from 0");
    case SettingKind::kFraction:
      return unless(finite_number(text) >= 0 && finite_number(text) <= 1, "a number from 0 to 1");
    case SettingKind::kBytes:
      return unless(front::parse_bytes(std::string(text)).has_value(),
                    "a size such as 500M or 1.5G");
    case SettingKind::kPath:
    case SettingKind::kActionFile:
      return unless(!text.empty(), "a file's name");
    case SettingKind::kEquations:
    case SettingKind::kAssignment:
    case SettingKind::kAssignments:
    case SettingKind::kOutcome:
      return unless(text.find('=') != std::string_view::npos, "VARIABLE=STATE");
    case SettingKind::kCosts:
      return unless(text.find(':') != std::string_view::npos, "VARIABLE=STATE:COST");
    case SettingKind::kText:
      return unless(definition.choices.empty() || std::ranges::count(definition.choices, text) > 0,
                    fmt::format("one of {}", fmt::join(definition.choices, ", ")));
    case SettingKind::kFlag:
    case SettingKind::kTexts:
    case SettingKind::kVariable:
    case SettingKind::kVariables:
    case SettingKind::kLevers:
    case SettingKind::kValues:
      break;
  }
  return std::nullopt;
}

Assignments read_assignments(const Network& network, std::span<const std::string> texts) {
  Assignments assignments;
  std::map<VariableId, std::pair<State, std::string_view>> earlier;
  for (const std::string& text : texts) {
    const auto [variable, state] = front::parse_assignment(network, text);
    const auto [first, is_new] = earlier.try_emplace(variable, state, text);
    if (is_new) assignments.emplace_back(variable, state);
    if (first->second.first == state) continue;
    throw Error(Errc::kInvalidEvidence, fmt::format("{} is given twice, as {} and {}; keep one",
                                                    quote(network[variable].name),
                                                    quote(first->second.second), quote(text)));
  }
  return assignments;
}

template <class Item>
std::vector<Item> sorted(std::vector<Item> items) {
  std::ranges::sort(items);
  return items;
}

}  // namespace

bool is_repeatable(SettingKind kind) {
  return kind == SettingKind::kTexts || kind == SettingKind::kEquations ||
         kind == SettingKind::kVariables || kind == SettingKind::kLevers ||
         kind == SettingKind::kAssignments || kind == SettingKind::kValues ||
         kind == SettingKind::kCosts;
}

bool names_variables(SettingKind kind) { return kind >= SettingKind::kVariable; }

Settings& Settings::set(std::string_view name, Value value) {
  std::erase_if(values_, [&](const auto& entry) { return entry.first == name; });
  // A flag that is off is one that was not given.
  const bool* const is_on = std::get_if<bool>(&value);
  if (is_on == nullptr || *is_on) values_.emplace_back(name, std::move(value));
  return *this;
}

bool Settings::has(std::string_view name) const { return find(name) != nullptr; }

const Settings::Value* Settings::find(std::string_view name) const {
  for (const auto& [given, value] : values_) {
    if (given == name) return &value;
  }
  return nullptr;
}

std::optional<std::string> missing_setting(const SettingDefinition& definition,
                                           const std::function<bool(std::string_view)>& is_given) {
  if (!definition.is_required || is_given(definition.name) ||
      std::ranges::any_of(definition.excludes, is_given)) {
    return std::nullopt;
  }
  std::string marks = setting(definition.name);
  for (const std::string_view other : definition.excludes) marks += " or " + setting(other);
  return marks;
}

std::optional<std::string> objection_to(const SettingDefinition& definition,
                                        std::string_view text) {
  const std::optional<std::string> expected = expected_form(definition, text);
  return expected ? std::optional("expected " + *expected + ", not " + quote(text)) : std::nullopt;
}

Settings::Value read_setting(const SettingDefinition& definition,
                             std::span<const std::string> texts, const Network* network) {
  FULLDO_ASSERT(network != nullptr || !names_variables(definition.kind));
  const auto refuse = [&](const std::string& cause) {
    throw Error(Errc::kInvalidArgument, setting(definition.name) + ": " + cause);
  };
  if (texts.size() != 1 && !is_repeatable(definition.kind)) refuse("give it exactly once");
  for (const std::string& text : texts) {
    if (const auto objection = objection_to(definition, text)) refuse(*objection);
  }
  switch (definition.kind) {
    case SettingKind::kFlag:
      return true;
    case SettingKind::kCount:
    case SettingKind::kWhole:
      return *parse_whole(texts[0]);
    case SettingKind::kAmount:
    case SettingKind::kFraction:
      return *finite_number(texts[0]);
    case SettingKind::kBytes:
      return *front::parse_bytes(texts[0]);
    case SettingKind::kText:
    case SettingKind::kPath:
      return texts[0];
    case SettingKind::kTexts:
    case SettingKind::kEquations:
      return std::vector(texts.begin(), texts.end());
    case SettingKind::kVariable:
      return std::vector{network->id(texts[0])};
    case SettingKind::kVariables:
      return sorted(select_variables(*network, texts));
    case SettingKind::kLevers:
      return levers_for(sorted(select_actions(*network, texts)));
    case SettingKind::kOutcome:
      return front::parse_outcome(*network, texts[0]);
    case SettingKind::kValues:
      return front::parse_values(*network, texts);
    case SettingKind::kCosts:
      return front::parse_costs(*network, texts);
    case SettingKind::kActionFile:
      refuse("only the command and Python read such a file; give levers and costs");
      break;
    case SettingKind::kAssignment:
    case SettingKind::kAssignments:
      break;
  }
  return read_assignments(*network, texts);
}

}  // namespace fulldo
