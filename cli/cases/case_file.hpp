#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "cli/cases/csv_parser.hpp"
#include "cli/cases/header.hpp"
#include "fulldo/text_file.hpp"
#include "model/front/columns.hpp"

namespace fulldo::cli {

/// A table of cases, with its header understood and its records still to be streamed.
class CaseFile {
 public:
  /// Throws Error for a file without a usable header.
  CaseFile(const std::string& path, const std::string& encoding, const front::ColumnRules& rules);

  [[nodiscard]] const Header& header() const { return header_; }
  [[nodiscard]] const front::Columns& columns() const { return columns_; }
  /// About how many rows there are, or some number over `most`. Call it before the first read().
  [[nodiscard]] std::size_t count_rows(std::size_t most);
  /// All the records, if count_rows() read to the end of the file. read() still gives them.
  [[nodiscard]] std::optional<Records> peek() const;
  /// "file:line", to start a message with.
  [[nodiscard]] std::string place(std::size_t line) const;
  [[nodiscard]] std::optional<double> fraction_read() const { return source_.fraction_read(); }

  /// The next chunk of records, starting from the top of the file, or no value at its end.
  /// Throws Error for malformed text, once it has given all the records before that.
  [[nodiscard]] std::optional<Records> read(Chunking chunking);

 private:
  /// Adds to `start_` until that has more than so many lines. Returns whether it is the whole file.
  bool read_ahead(std::size_t lines);
  /// Empty at the end.
  [[nodiscard]] std::string next_block();

  TextReader source_;
  /// What was read to find the header, and to count the rows.
  std::string start_;
  std::size_t parsed_ = 0;
  Header header_;
  front::Columns columns_;
  std::optional<CsvParser> parser_;
  bool is_all_read_ = false;
  bool is_exhausted_ = false;
};

}  // namespace fulldo::cli
