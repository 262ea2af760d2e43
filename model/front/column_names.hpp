#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "circuits/support/near_words.hpp"
#include "fulldo/network.hpp"

namespace fulldo::front {

/// What the cells of a column say: a variable's finding, or for "do(V)" its intervention.
struct ColumnMeaning {
  VariableId variable{};
  bool intervenes = false;

  auto operator<=>(const ColumnMeaning&) const = default;
};

/// Matches the cells of a header with a network's variables.
class ColumnNames {
 public:
  explicit ColumnNames(Network network);

  [[nodiscard]] const Network& network() const { return network_; }

  /// An exact name or caption wins; failing that, spaces and letter case do not matter, and there
  /// may be several meanings.
  [[nodiscard]] std::vector<ColumnMeaning> meanings(std::string_view heading) const;

  /// For a heading with no meaning: the one that its writer probably meant, if any.
  [[nodiscard]] std::optional<std::string> near_miss(std::string_view heading) const;

  /// The V of "do(V)".
  [[nodiscard]] static std::optional<std::string_view> intervened_name(std::string_view heading);

 private:
  [[nodiscard]] std::vector<VariableId> variables_named(std::string_view name) const;
  [[nodiscard]] std::optional<std::string> with_bare_form(const std::string& bare) const;
  [[nodiscard]] std::optional<std::string> few_edits_from(const std::string& bare) const;

  Network network_;
  std::unordered_map<std::string, std::vector<VariableId>> by_folded_name_;
  std::unordered_map<std::string, std::vector<VariableId>> by_folded_caption_;
  /// The names and captions as they are, and without punctuation.
  std::vector<std::string> spellings_;
  NearWords bare_spellings_;
};

}  // namespace fulldo::front
