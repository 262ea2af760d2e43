#include "cli/answers/csv_writer.hpp"

#include <csv.h>

#include <algorithm>
#include <cmath>

#include "circuits/support/number_text.hpp"
#include "model/front/numbers.hpp"
#include "model/front/unicode.hpp"

namespace fulldo::cli {
namespace {

bool is_one_of(char character, std::string_view set) {
  return std::ranges::find(set, character) != set.end();
}

/// Semicolons and tabs count, since a spreadsheet may split at them too.
bool needs_quotes(std::string_view text) {
  return text.starts_with(' ') || text.ends_with(' ') ||
         std::ranges::any_of(text, [](char byte) { return is_one_of(byte, ",;\t\"\r\n"); });
}

}  // namespace

bool would_run_as_formula(std::string_view text) {
  const std::size_t start = text.find_first_not_of(" \t\r\n");
  if (start == std::string_view::npos || !is_one_of(text[start], "=+-@")) return false;
  // A signed number, with a decimal point or comma, is harmless and has to stay a number.
  std::string number(text);
  std::ranges::replace(number, ',', '.');
  return !finite_number(number);
}

CsvWriter& CsvWriter::text(std::string_view text) {
  std::string cell = would_run_as_formula(text) ? "'" : "";
  cell += text;
  if (for_terminal_) cell = front::printable(cell);
  if (!needs_quotes(cell)) return word(cell);
  std::string quoted(csv_write(nullptr, 0, cell.data(), cell.size()), '\0');
  csv_write(quoted.data(), quoted.size(), cell.data(), cell.size());
  return word(quoted);
}

CsvWriter& CsvWriter::word(std::string_view word) {
  rows_ += word;
  rows_ += ',';
  return *this;
}

CsvWriter& CsvWriter::number(std::optional<double> number) {
  if (number && std::isfinite(*number)) front::append_number(rows_, *number);
  return word("");
}

CsvWriter& CsvWriter::integer(std::size_t number) { return word(std::to_string(number)); }

}  // namespace fulldo::cli
