#include "cli/cases/csv_parser.hpp"

#include <new>

#include "model/front/unicode.hpp"

namespace fulldo::cli {
namespace {

constexpr std::size_t kMostRecordBytes = std::size_t{32} << 20;
constexpr std::size_t kChunkBytes = std::size_t{1} << 20;

// Without CSV_STRICT, a quote that is never closed would silently swallow the rows after it.
constexpr unsigned char kLenient = CSV_REPALL_NL;
constexpr unsigned char kStrict = kLenient | CSV_STRICT | CSV_STRICT_FINI;

constexpr const char* kBadQuotes =
    "a quoted cell is not closed, or has text after its closing quote; write a quote inside a "
    "quoted cell twice";

}  // namespace

std::size_t Records::filled_width(std::size_t record) const {
  std::size_t width = cell_count(record);
  while (width > 0 && front::trimmed(cell(record, width - 1)).empty()) --width;
  return width;
}

CsvParser::CsvParser(char delimiter, std::size_t records_per_chunk, std::size_t block_rows,
                     std::size_t records_to_skip)
    : records_per_chunk_(records_per_chunk),
      block_rows_(block_rows),
      records_to_skip_(records_to_skip) {
  csv_init(&parser_, kStrict);
  csv_set_delim(&parser_, static_cast<unsigned char>(delimiter));
  // libcsv's buffer grows by this much at a time, and not by doubling.
  csv_set_blk_size(&parser_, kChunkBytes);
}

CsvParser::~CsvParser() { csv_free(&parser_); }

void CsvParser::feed(std::string_view text) {
  bytes_since_record_ += text.size();
  while (!text.empty() && !fault_) {
    text.remove_prefix(parse(text, kStrict));
    if (text.empty()) break;
    if (csv_error(&parser_) != CSV_EPARSE) throw std::bad_alloc();
    if (parser_.quoted != 0) {
      fault_ = kBadQuotes;
    } else {
      // A quote in the middle of an unquoted cell, as in 5" disk, can only be text.
      text.remove_prefix(parse(text.substr(0, 1), kLenient));
    }
  }
  if (bytes_since_record_ > kMostRecordBytes) {
    fault_ = "the row is longer than 32 MiB; look for a quote that is not closed";
  }
}

void CsvParser::finish() {
  if (fault_) return;
  csv_set_opts(&parser_, kStrict);
  if (csv_fini(&parser_, on_cell, on_record, this) != 0) fault_ = kBadQuotes;
}

std::optional<Records> CsvParser::take_full_chunk() {
  if (full_.empty()) return std::nullopt;
  Records chunk = std::move(full_.front());
  full_.pop_front();
  return chunk;
}

std::size_t CsvParser::parse(std::string_view text, unsigned char options) {
  csv_set_opts(&parser_, options);
  return csv_parse(&parser_, text.data(), text.size(), on_cell, on_record, this);
}

void CsvParser::on_cell(void* bytes, std::size_t size, void* parser) {
  Records& records = static_cast<CsvParser*>(parser)->current_;
  records.text_.append(static_cast<const char*>(bytes), size);
  records.cell_starts_.push_back(static_cast<std::uint32_t>(records.text_.size()));
}

void CsvParser::on_record(int terminator, void* parser) {
  CsvParser& self = *static_cast<CsvParser*>(parser);
  Records& records = self.current_;
  const auto cells = static_cast<std::uint32_t>(records.cell_starts_.size() - 1);
  const std::uint32_t first_cell = records.first_cells_.back();
  self.bytes_since_record_ = 0;
  // libcsv reports both halves of CRLF.
  const bool follows_return = std::exchange(self.after_carriage_return_, terminator == '\r');
  if (follows_return && terminator == '\n' && cells == first_cell) return;

  records.first_cells_.push_back(cells);
  records.lines_.push_back(self.line_++);
  for (std::size_t at = records.cell_starts_[first_cell];
       (at = records.text_.find('\n', at)) != std::string::npos; ++at) {
    ++self.line_;
  }
  if (self.records_to_skip_ > 0) {
    --self.records_to_skip_;
  } else if (records.filled_width(records.size() - 1) > 0) {
    ++self.row_count_;
  }
  const std::size_t bytes = records.text_.size() + cells + records.size();
  const bool is_full = records.size() >= self.records_per_chunk_ || bytes > kChunkBytes;
  // Only huge rows, or a flood of blank ones, can split a block.
  if ((is_full && self.row_count_ % self.block_rows_ == 0) || bytes > kMostRecordBytes) {
    self.full_.push_back(std::exchange(records, {}));
  }
}

}  // namespace fulldo::cli
