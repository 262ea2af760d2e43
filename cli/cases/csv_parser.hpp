#pragma once

#include <csv.h>

#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace fulldo::cli {

/// Consecutive records of a CSV file, blank ones included, in flat arrays.
class Records {
 public:
  [[nodiscard]] std::size_t size() const { return lines_.size(); }
  /// The line of the file that a record starts on, from 1.
  [[nodiscard]] std::size_t line(std::size_t record) const { return lines_[record]; }
  [[nodiscard]] std::size_t cell_count(std::size_t record) const {
    return first_cells_[record + 1] - first_cells_[record];
  }
  /// Empty past the record's last cell.
  [[nodiscard]] std::string_view cell(std::size_t record, std::size_t column) const {
    if (column >= cell_count(record)) return {};
    const std::uint32_t* start = &cell_starts_[first_cells_[record] + column];
    return {text_.data() + start[0], start[1] - start[0]};
  }
  /// The number of cells up to the last that holds more than spaces: 0 for a blank record.
  [[nodiscard]] std::size_t filled_width(std::size_t record) const;
  /// The memory that a copy takes.
  [[nodiscard]] std::size_t bytes() const {
    return text_.size() + sizeof(std::uint32_t) * (cell_starts_.size() + first_cells_.size()) +
           sizeof(std::size_t) * lines_.size();
  }

 private:
  friend class CsvParser;

  std::string text_;
  std::vector<std::uint32_t> cell_starts_ = {0};
  std::vector<std::uint32_t> first_cells_ = {0};
  std::vector<std::size_t> lines_;
};

/// Turns text into chunks of records, with libcsv. Where chunks end depends on the records alone.
class CsvParser {
 public:
  /// A row is a record that is not blank, after the first `records_to_skip`. A chunk goes on until
  /// its rows are a multiple of `block_rows`.
  CsvParser(char delimiter, std::size_t records_per_chunk, std::size_t block_rows = 1,
            std::size_t records_to_skip = 0);
  CsvParser(const CsvParser&) = delete;
  CsvParser& operator=(const CsvParser&) = delete;
  ~CsvParser();

  /// Neither does anything after a fault.
  void feed(std::string_view text);
  void finish();

  /// The oldest complete chunk, if there is one.
  [[nodiscard]] std::optional<Records> take_full_chunk();
  /// The records after the last complete chunk. Feed nothing afterwards.
  [[nodiscard]] Records take_rest() { return std::move(current_); }

  /// The cause and remedy, if the record that starts on line() is malformed.
  [[nodiscard]] const std::optional<std::string>& fault() const { return fault_; }
  [[nodiscard]] std::size_t line() const { return line_; }

 private:
  [[nodiscard]] std::size_t parse(std::string_view text, unsigned char options);
  static void on_cell(void* bytes, std::size_t size, void* parser);
  static void on_record(int terminator, void* parser);

  csv_parser parser_{};
  std::size_t records_per_chunk_;
  std::size_t block_rows_;
  std::size_t records_to_skip_;
  std::size_t row_count_ = 0;
  std::deque<Records> full_;
  Records current_;
  std::size_t line_ = 1;
  std::size_t bytes_since_record_ = 0;
  bool after_carriage_return_ = false;
  std::optional<std::string> fault_;
};

}  // namespace fulldo::cli
