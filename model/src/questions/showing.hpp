#pragma once

// How a question shows its fields to people: as columns of a table, under a few lines of words.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "fulldo/answer.hpp"
#include "fulldo/compiled_model.hpp"
#include "fulldo/page.hpp"

namespace fulldo::questions {

constexpr std::size_t kDefaultTableRows = 10;

struct Column {
  enum class Look : std::uint8_t { kText, kNumber, kBar };

  /// A column of text without one holds remarks.
  std::string heading;
  Look look = Look::kText;
  std::vector<std::string> cells;
};

/// Any remarks come after the numbers, and all other text before them.
[[nodiscard]] Table table_of(std::vector<Column> columns);

/// `text(i)` for each i below `count`.
[[nodiscard]] Column texts(std::string heading, std::size_t count,
                           const std::function<std::string(std::size_t)>& text);
/// Bars for fractions from 0 to 1.
[[nodiscard]] Column bars(std::size_t count, const std::function<double(std::size_t)>& fraction);
[[nodiscard]] Column numbers(std::string heading, std::span<const Quantity> cells,
                             int decimals = 4);
/// Signed, and "~0" for what is only the rounding of numbers as large as `scale`.
[[nodiscard]] Column changes(std::string heading, std::span<const Quantity> cells, Wide scale);
/// Bars for the sizes of changes. The largest is full, unless it is only rounding.
[[nodiscard]] Column change_bars(std::span<const Quantity> cells, Wide scale);

/// The columns that label a field of Extent::kEachState.
[[nodiscard]] std::vector<Column> state_labels(const Network& network, Asked asked);
/// Those, the probabilities and their bars.
[[nodiscard]] Table distribution_table(const Network& network, Asked asked, std::string heading,
                                       std::span<const Quantity> probabilities);

/// Pages that open with the query and an answer's P(e), or with the outcome's baseline.
[[nodiscard]] Page evidence_page(const Query& query, const Answer& answer);
[[nodiscard]] Page baseline_page(const Query& query, Outcome outcome, Wide baseline);

/// Says how to list more, unless all of the `total` are shown.
void add_total(Page& page, std::size_t shown, std::size_t total, std::string_view noun);

}  // namespace fulldo::questions
