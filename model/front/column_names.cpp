#include "model/front/column_names.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "circuits/support/names.hpp"
#include "model/front/unicode.hpp"

namespace fulldo::front {
namespace {

/// In very short names one edit makes another word, as from "D" to "id".
std::size_t tolerated_edits(std::size_t length) {
  if (length < 3) return 0;
  return length < 8 ? 1 : NearWords::kMostEdits;
}

}  // namespace

ColumnNames::ColumnNames(Network network) : network_(std::move(network)) {
  std::vector<std::string> bare_forms;
  const auto add_spelling = [&](const std::string& spelling) {
    std::string bare = without_punctuation(spelling);
    if (bare.empty()) return;
    spellings_.push_back(spelling);
    bare_forms.push_back(std::move(bare));
  };
  for (std::uint32_t i = 0; i < network_.size(); ++i) {
    const std::string& name = network_[VariableId{i}].name;
    by_folded_name_[folded(name)].push_back(VariableId{i});
    add_spelling(name);
    const std::string& caption = network_[VariableId{i}].details.caption;
    if (caption.empty()) continue;
    by_folded_caption_[folded(caption)].push_back(VariableId{i});
    add_spelling(caption);
  }
  bare_spellings_ = NearWords(bare_forms);
}

std::vector<ColumnMeaning> ColumnNames::meanings(std::string_view heading) const {
  std::vector<VariableId> variables = variables_named(heading);
  const std::optional<std::string_view> lever = intervened_name(heading);
  const bool intervenes = variables.empty() && lever;
  if (intervenes) variables = variables_named(*lever);

  std::vector<ColumnMeaning> found;
  found.reserve(variables.size());
  for (const VariableId variable : variables) found.push_back({variable, intervenes});
  return found;
}

std::optional<std::string> ColumnNames::near_miss(std::string_view heading) const {
  // Tools rewrite punctuation freely: R turns "do(Blood pressure)" into "do.Blood.pressure.".
  const std::string bare = without_punctuation(heading);
  if (bare.empty()) return std::nullopt;
  if (bare.starts_with("do")) {
    if (const auto lever = with_bare_form(bare.substr(2))) return "do(" + *lever + ")";
  }
  // R puts an X before a name that starts with a digit.
  if (heading.starts_with('X')) {
    if (auto from_r = with_bare_form(bare.substr(1))) return from_r;
  }
  const std::string_view before_remark = heading.substr(0, heading.find_first_of("(["));
  if (auto name = with_bare_form(without_punctuation(before_remark))) return name;
  return few_edits_from(bare);
}

std::optional<std::string> ColumnNames::with_bare_form(const std::string& bare) const {
  const std::optional<std::size_t> position = bare_spellings_.find(bare);
  return position ? std::optional(spellings_[*position]) : std::nullopt;
}

std::optional<std::string> ColumnNames::few_edits_from(const std::string& bare) const {
  for (const auto [edits, position] : bare_spellings_.near(bare)) {
    const std::size_t length = without_punctuation(spellings_[position]).size();
    if (edits <= tolerated_edits(std::max(bare.size(), length))) return spellings_[position];
  }
  return std::nullopt;
}

std::optional<std::string_view> ColumnNames::intervened_name(std::string_view heading) {
  heading = trimmed(heading);
  const std::size_t open = heading.find('(');
  if (open == std::string_view::npos || !heading.ends_with(')') ||
      !equal_ignoring_case(trimmed(heading.substr(0, open)), "do")) {
    return std::nullopt;
  }
  return heading.substr(open + 1, heading.size() - open - 2);
}

std::vector<VariableId> ColumnNames::variables_named(std::string_view name) const {
  const std::array spellings = {name, trimmed(name), without_formula_guard(name).value_or(name)};
  for (const std::string_view spelling : spellings) {
    if (const std::optional<VariableId> exact = network_.find(spelling)) return {*exact};
  }
  for (const auto* known : {&by_folded_name_, &by_folded_caption_}) {
    if (const auto found = known->find(folded(name)); found != known->end()) return found->second;
  }
  return {};
}

}  // namespace fulldo::front
