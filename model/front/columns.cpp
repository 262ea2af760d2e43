#include "model/front/columns.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <string_view>

#include "circuits/support/names.hpp"
#include "fulldo/error.hpp"
#include "model/front/unicode.hpp"

namespace fulldo::front {
namespace {

std::string suggest_variable(const Network& network, std::string_view name) {
  std::vector<std::string_view> names;
  for (const Variable& variable : network.variables()) names.emplace_back(variable.name);
  return suggest_name(name, names);
}

bool is_predicted(const ColumnRules& rules, VariableId variable) {
  return std::ranges::find(rules.predicted, variable) != rules.predicted.end();
}

/// Why a heading with these meanings cannot be used as it is, if it cannot.
std::optional<std::string> objection_to(std::string_view heading,
                                        const std::vector<ColumnMeaning>& meanings,
                                        const ColumnNames& names, const ColumnRules& rules) {
  const Network& network = names.network();
  if (meanings.size() > 1) {
    return fmt::format("is ambiguous: it could be {} or {}; spell the name exactly",
                       quote(network[meanings[0].variable].name),
                       quote(network[meanings[1].variable].name));
  }
  if (meanings.size() == 1) {
    const auto [variable, intervenes] = meanings.front();
    if (intervenes && is_predicted(rules, variable)) return "would force the outcome; remove it";
    const Query& shared = rules.shared;
    if ((intervenes ? shared.intervention(variable) : shared.finding(variable)) == kNone) return {};
    return "sets what an option already sets for every row; remove that option";
  }
  if (const std::optional<std::string_view> lever = ColumnNames::intervened_name(heading)) {
    return fmt::format("intervenes on no variable ({}); rename it",
                       suggest_variable(network, *lever));
  }
  if (const std::optional<std::string> meant = names.near_miss(heading)) {
    return fmt::format("is nearly {}, but as it is its cells would be ignored; rename it",
                       quote(*meant));
  }
  return {};
}

}  // namespace

Columns assign_columns(std::span<const std::string> headings, const ColumnNames& names,
                       const ColumnRules& rules, const std::string& place) {
  const auto refusal = [&](const std::string& message) {
    return Error(Errc::kInvalidEvidence, fmt::format("{}: {}", place, message));
  };
  std::set<std::string_view> kept;
  for (const std::string& name : rules.kept)
    kept.insert(headings[find_column(headings, name, place)]);

  Columns columns;
  std::map<ColumnMeaning, std::size_t> positions;
  for (std::size_t position = 0; position < headings.size(); ++position) {
    const std::string_view heading = headings[position];
    if (kept.contains(heading)) {
      columns.copied.push_back(position);
      continue;
    }
    const std::vector<ColumnMeaning> meanings = names.meanings(heading);
    if (const auto objection = objection_to(heading, meanings, names, rules)) {
      throw refusal(fmt::format("the column {0} {1}, or copy it to the answer with {2}",
                                quote(heading), *objection, setting("keep", printable(heading))));
    }
    if (meanings.empty() || is_predicted(rules, meanings[0].variable)) {
      columns.copied.push_back(position);
      continue;
    }
    if (const auto [first, is_new] = positions.emplace(meanings[0], position); !is_new) {
      throw refusal(fmt::format("columns {} and {} are both {}; remove or rename one",
                                first->second + 1, position + 1, quote(heading)));
    }
    columns.variables.push_back({position, meanings[0]});
  }

  if (columns.variables.empty()) {
    throw refusal(fmt::format(
        "no column gives a finding or an intervention; the header needs names of variables, "
        "between commas, semicolons, tabs or single spaces (for {}, {})",
        quote(headings.front()), suggest_variable(names.network(), headings.front())));
  }
  return columns;
}

RowsToCome rows_under(const Columns& columns, const Query& shared, double queries) {
  RowsToCome rows{.shared = shared, .queries = queries};
  for (const auto& [position, meaning] : columns.variables) {
    (meaning.intervenes ? rows.forced : rows.observed).push_back(meaning.variable);
  }
  return rows;
}

std::size_t find_column(std::span<const std::string> headings, std::string_view name,
                        const std::string& place) {
  const auto exact = std::ranges::find(headings, name);
  if (exact != headings.end()) return static_cast<std::size_t>(exact - headings.begin());
  const std::string letters = folded(name);
  std::vector<std::size_t> alike;
  for (std::size_t position = 0; position < headings.size(); ++position) {
    if (folded(headings[position]) == letters) alike.push_back(position);
  }
  if (alike.size() == 1) return alike.front();
  const std::vector<std::string_view> names(headings.begin(), headings.end());
  throw Error(Errc::kInvalidEvidence, fmt::format("{}: {} is not a column; {}", place, quote(name),
                                                  suggest_name(name, names)));
}

}  // namespace fulldo::front
