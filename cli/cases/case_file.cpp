#include "cli/cases/case_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string_view>
#include <utility>

#include "fulldo/error.hpp"

namespace fulldo::cli {
namespace {

/// Whether `start` has more than so many lines, however they end, or is too long to hold more.
bool is_enough(std::string_view start, std::size_t lines) {
  constexpr std::size_t kMostBytes = std::size_t{4} << 20;
  const auto ends = std::max(std::ranges::count(start, '\n'), std::ranges::count(start, '\r'));
  return std::cmp_greater(ends, lines) || start.size() > kMostBytes;
}

}  // namespace

CaseFile::CaseFile(const std::string& path, const std::string& encoding,
                   const front::ColumnRules& rules)
    : source_(path == "-" ? TextReader::standard_input({encoding}) : TextReader(path, {encoding})) {
  const bool is_whole = read_ahead(2 * kRecordsSearched);
  if (source_.fault()) {
    const auto line = static_cast<std::size_t>(std::ranges::count(start_, '\n')) + 1;
    throw Error(Errc::kInvalidEvidence, place(line) + ": " + *source_.fault());
  }

  const front::ColumnNames names(rules.shared.network());
  header_ = find_header(start_, is_whole, names);
  if (header_.headings.empty()) {
    throw Error(Errc::kInvalidEvidence,
                place(1) +
                    ": there is no header; the first row must name variables, and close "
                    "any quote that it opens");
  }
  columns_ = front::assign_columns(header_.headings, names, rules, place(header_.line));
}

bool CaseFile::read_ahead(std::size_t lines) {
  // Each test goes over all that was read, so it waits until that has doubled.
  for (std::size_t tested = 0; !is_all_read_;) {
    if (start_.size() >= 2 * tested) {
      if (is_enough(start_, lines)) return false;
      tested = start_.size();
    }
    const std::string block = source_.read();
    is_all_read_ = block.empty();
    start_ += block;
  }
  return true;
}

std::size_t CaseFile::count_rows(std::size_t most) {
  if (!read_ahead(most + kRecordsSearched)) return most + 1;
  // Parsing them twice would take as long as answering a small network's rows.
  const std::string empty{' ', '\t', '\r', '\n', header_.delimiter};
  const char line_end = start_.find('\n') != std::string::npos ? '\n' : '\r';
  std::size_t at = start_.find(line_end);
  for (std::size_t line = 1; line < header_.line && at != std::string::npos; ++line) {
    at = start_.find(line_end, at + 1);
  }
  std::size_t rows = 0;
  for (; (at = start_.find_first_not_of(empty, at)) != std::string::npos; ++rows) {
    at = start_.find(line_end, at);
  }
  return rows;
}

std::optional<Records> CaseFile::peek() const {
  if (!is_all_read_) return std::nullopt;
  CsvParser parser(header_.delimiter, start_.size() + 1);
  parser.feed(start_);
  parser.finish();
  if (parser.take_full_chunk()) return std::nullopt;
  return parser.take_rest();
}

std::string CaseFile::place(std::size_t line) const {
  return fmt::format("{}:{}", source_.name(), line);
}

std::string CaseFile::next_block() {
  constexpr std::size_t kBlockBytes = std::size_t{1} << 16;
  if (parsed_ >= start_.size()) return is_all_read_ ? "" : source_.read();
  return start_.substr(std::exchange(parsed_, parsed_ + kBlockBytes), kBlockBytes);
}

std::optional<Records> CaseFile::read(Chunking chunking) {
  if (!parser_) {
    parser_.emplace(header_.delimiter, chunking.chunk_rows, chunking.block_rows,
                    header_.records_to_skip);
  }
  while (!is_exhausted_) {
    if (std::optional<Records> chunk = parser_->take_full_chunk()) return chunk;
    const std::string block = parser_->fault() ? "" : next_block();
    parser_->feed(block);
    if (!block.empty()) continue;

    is_exhausted_ = true;
    if (!source_.fault()) parser_->finish();
    std::optional<Records> completed_by_last_record = parser_->take_full_chunk();
    return completed_by_last_record ? std::move(completed_by_last_record) : parser_->take_rest();
  }
  if (const auto& fault = parser_->fault() ? parser_->fault() : source_.fault()) {
    throw Error(Errc::kInvalidEvidence, place(parser_->line()) + ": " + *fault);
  }
  return std::nullopt;
}

}  // namespace fulldo::cli
