// The network says which row is the header: it is the one that names variables. The same test
// chooses the delimiter, so that nothing is guessed from the look of the text.

#include "cli/cases/header.hpp"

#include <optional>
#include <utility>

#include "cli/cases/csv_parser.hpp"
#include "fulldo/graph.hpp"
#include "fulldo/query.hpp"
#include "model/front/state_reader.hpp"
#include "model/front/unicode.hpp"

namespace fulldo::cli {
namespace {

/// One record, taken as the header.
struct Candidate {
  std::size_t record = 0;
  std::size_t filled_cells = 0;
  std::vector<std::pair<std::size_t, front::StateReader>> variable_columns;
};

Records first_records(std::string_view start, bool is_whole, char delimiter) {
  CsvParser parser(delimiter, kRecordsSearched);
  // A little at a time, since most of the start lies past those records.
  constexpr std::size_t kBytesAtOnce = 4096;
  std::optional<Records> chunk;
  for (std::size_t at = 0; at < start.size() && !chunk; at += kBytesAtOnce) {
    parser.feed(start.substr(at, kBytesAtOnce));
    chunk = parser.take_full_chunk();
  }
  if (!chunk && is_whole) {
    parser.finish();
    chunk = parser.take_full_chunk();
  }
  return chunk ? std::move(*chunk) : parser.take_rest();
}

Candidate candidate_at(const Records& records, std::size_t record,
                       const front::ColumnNames& names) {
  Candidate candidate{.record = record};
  for (std::size_t column = 0; column < records.cell_count(record); ++column) {
    const std::string_view cell = records.cell(record, column);
    if (front::trimmed(cell).empty()) continue;
    ++candidate.filled_cells;
    const std::vector<front::ColumnMeaning> meanings = names.meanings(cell);
    if (meanings.empty()) continue;
    candidate.variable_columns.emplace_back(column, names.network()[meanings.front().variable]);
  }
  return candidate;
}

/// Whether the record has a state of one of the header's variables, in or just after its column.
bool holds_a_state(const Records& records, std::size_t record, Candidate& header) {
  for (auto& [column, reader] : header.variable_columns) {
    for (const std::size_t at : {column, column + 1}) {
      if (reader.read(records.cell(record, at)).value_or(kNone) != kNone) return true;
    }
  }
  return false;
}

/// A title can name a variable too, but the header under it is wider and comes before any data.
Candidate choose_record(const Records& records, const front::ColumnNames& names) {
  Candidate best;
  for (std::size_t record = 0; record < records.size(); ++record) {
    if (holds_a_state(records, record, best)) break;
    Candidate next = candidate_at(records, record, names);
    const bool is_first_to_name = best.variable_columns.empty() && !next.variable_columns.empty();
    if (is_first_to_name || (next.filled_cells > best.filled_cells &&
                             next.variable_columns.size() >= best.variable_columns.size())) {
      best = std::move(next);
    }
  }
  return best;
}

/// R's write.table gives its first column, of row names, no heading at all. That shows as rows
/// that are all one cell wider than the header, and that make sense only one column along.
bool has_row_names(const Records& records, Candidate& header, bool is_graph) {
  bool fits_in_place = true;
  for (std::size_t record = header.record + 1; record < records.size(); ++record) {
    if (records.filled_width(record) == 0) continue;
    if (records.cell_count(record) != records.cell_count(header.record) + 1) return false;
    // A graph has no states to go by, but a filled last cell would be under no heading.
    if (is_graph) {
      fits_in_place = fits_in_place && records.filled_width(record) < records.cell_count(record);
      continue;
    }
    for (auto& [column, reader] : header.variable_columns) {
      if (!reader.read(records.cell(record, column + 1))) return false;
      fits_in_place = fits_in_place && reader.read(records.cell(record, column));
    }
  }
  return !fits_in_place;
}

/// Single spaces, as GeNIe and R write them. Columns that are lined up with several would shift,
/// and a heading of several words has no row as wide as itself.
bool is_spaced_table(const Records& records, const Candidate& header) {
  const std::size_t width = records.filled_width(header.record);
  // R can head its row names with "".
  const bool has_one_gap =
      records.cell(header.record, 0).empty() && header.filled_cells + 1 == width;
  if (header.variable_columns.empty() || (header.filled_cells != width && !has_one_gap))
    return false;
  bool has_rows = false;
  for (std::size_t record = header.record + 1; record < records.size(); ++record) {
    if (records.cell_count(record) >= width) return true;
    has_rows = has_rows || records.filled_width(record) > 0;
  }
  return !has_rows;
}

}  // namespace

Header find_header(std::string_view start, bool is_whole, const front::ColumnNames& names) {
  Header header;
  std::pair<std::size_t, std::size_t> best_score;
  for (const char delimiter : {',', ';', '\t', '|', ' '}) {
    // Titles and names hold spaces too, so those come last.
    if (delimiter == ' ' && best_score.first > 0) break;
    const Records records = first_records(start, is_whole, delimiter);
    Candidate candidate = choose_record(records, names);
    const std::pair score(candidate.variable_columns.size(), candidate.filled_cells);
    if (score <= best_score || (delimiter == ' ' && !is_spaced_table(records, candidate))) continue;

    best_score = score;
    header = {delimiter, records.line(candidate.record), candidate.record + 1};
    if (has_row_names(records, candidate, is_bare_graph(names.network())))
      header.headings.emplace_back();
    for (std::size_t column = 0; column < records.filled_width(candidate.record); ++column) {
      header.headings.emplace_back(records.cell(candidate.record, column));
    }
  }
  return header;
}

}  // namespace fulldo::cli
