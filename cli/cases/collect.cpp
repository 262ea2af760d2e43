#include "cli/cases/collect.hpp"

#include <algorithm>
#include <cmath>
#include <exception>
#include <filesystem>
#include <utility>

#include "circuits/support/parallel.hpp"
#include "cli/cases/case_rows.hpp"
#include "cli/cases/notes.hpp"
#include "model/front/column_cells.hpp"
#include "model/front/numbers.hpp"
#include "model/front/unicode.hpp"
#include "model/front/weight_column.hpp"

namespace fulldo::cli {
namespace {

/// A column's cell in each of a chunk's cases, before CaseRows can read them.
std::vector<std::string_view> cells_in(const CaseFile& file, const Records& records,
                                       std::size_t before, std::size_t position) {
  std::vector<std::string_view> cells;
  for (std::size_t record = 0; record < records.size(); ++record) {
    const std::string_view cell = records.cell(record, position);
    if (before + record >= file.header().records_to_skip &&
        (!front::trimmed(cell).empty() || records.filled_width(record) > 0)) {
      cells.push_back(cell);
    }
  }
  return cells;
}

/// NaN for a cell that is not a number.
std::vector<double> numbers_in(std::span<const std::string_view> cells) {
  std::vector<double> numbers;
  numbers.reserve(cells.size());
  for (const std::string_view cell : cells)
    numbers.push_back(front::parse_cell_number(front::trimmed(cell)).value_or(std::nan("")));
  return numbers;
}

}  // namespace

WeightedCases::WeightedCases(const CompiledModel& model, const Settings& settings,
                             const Resources& resources)
    : settings_(settings),
      resources_(resources),
      max_memory_bytes_(model.max_memory_bytes()),
      nothing_(model.network()) {
  open();
  weight_column_ = front::weight_column(
      file_->header().headings,
      settings.has("weights") ? std::optional(settings.text("weights")) : std::nullopt,
      settings.texts("keep"), model.network(), file_->place(file_->header().line));
}

void WeightedCases::open() {
  std::vector<std::string> kept = settings_.texts("keep");
  if (settings_.has("weights")) kept.push_back(settings_.text("weights"));
  file_.emplace(settings_.text("cases"), settings_.text("encoding"),
                front::ColumnRules{nothing_, kept});
}

/// The next chunk is parsed while this one is visited. A fault in it waits for its turn.
void WeightedCases::for_each_chunk(
    const std::function<void(const Records&, std::size_t before)>& visit) {
  constexpr std::size_t kCellsPerChunk = std::size_t{1} << 17;
  const Chunking chunking{
      1, kCellsPerChunk / std::max(nothing_.network().size(), file_->header().headings.size()) + 1};
  std::size_t before = 0;
  for (const Records& records : std::exchange(saved_, {})) {
    visit(records, before);
    before += records.size();
  }
  std::optional<Records> current = file_->read(chunking);
  while (current) {
    std::optional<Records> next;
    std::exception_ptr fault;
    for_each_in_parallel(2, [&](std::size_t part) {
      if (part == 0) return visit(*current, before);
      try {
        next = file_->read(chunking);
      } catch (...) {
        fault = std::current_exception();
      }
    });
    if (fault) std::rethrow_exception(fault);
    before += current->size();
    current = std::move(next);
    resources_.progress(front::format_count(static_cast<double>(before), "row"),
                        file_->fraction_read().value_or(std::nan("")));
  }
}

std::vector<ColumnValues> WeightedCases::values() {
  const std::string& path = settings_.text("cases");
  std::error_code unknown;
  const bool can_reopen = path != "-" && std::filesystem::is_regular_file(path, unknown);
  std::vector<ColumnValues> values(nothing_.network().size());
  std::size_t saved_bytes = 0;
  for_each_chunk([&](const Records& records, std::size_t before) {
    std::vector<double> weights;
    if (weight_column_) weights = numbers_in(cells_in(*file_, records, before, *weight_column_));
    for (const auto& [position, meaning] : file_->columns().variables) {
      ColumnValues& column = values[index(meaning.variable)];
      const std::vector<std::string_view> cells = cells_in(*file_, records, before, position);
      // A bad weight is reported on the second reading.
      for (std::size_t row = 0; row < cells.size(); ++row) {
        front::add_cell(column, cells[row], weights.empty() ? 1 : std::fmax(weights[row], 0),
                        file_->header().may_group_thousands());
      }
    }
    if (can_reopen) return;
    saved_bytes += saved_.emplace_back(records).bytes();
    if (saved_bytes <= max_memory_bytes_) return;
    throw Error(Errc::kTooLarge,
                "a graph's cases are read twice, and those from this pipe do not fit in memory; "
                "save them in a file, or raise " +
                    setting("max_memory"));
  });
  if (can_reopen) open();
  return values;
}

void WeightedCases::check_unused_columns(const Records& records, std::size_t before,
                                         const Batch& rows, const Network& network) const {
  const std::vector<std::string>& headings = file_->header().headings;
  const std::string place = file_->place(file_->header().line);
  std::vector<std::size_t> unexplained = file_->columns().copied;
  if (weight_column_) unexplained.clear();
  for (const std::string& name : settings_.texts("keep"))
    std::erase(unexplained, front::find_column(headings, name, place));
  for (const std::size_t position : unexplained) {
    front::check_is_no_count(headings[position],
                             numbers_in(cells_in(*file_, records, before, position)), network, rows,
                             place);
  }
  note_what_is_unused(resources_, *file_, "not used", weight_column_);
}

void WeightedCases::read(const Network& network, const Visit& visit) {
  const Query nothing(network);
  CaseRows rows(*file_, nothing);
  bool is_checked = false;
  bool noted_short_row = false;
  for_each_chunk([&](const Records& records, std::size_t before) {
    rows.load(records, before);
    if (rows.size() > 0 && !std::exchange(is_checked, true))
      check_unused_columns(records, before, rows.batch(), network);
    if (rows.first_short_line() && !std::exchange(noted_short_row, true))
      note_short_row(resources_, *file_, *rows.first_short_line());
    visit(rows.batch(), weight_column_ ? rows.weights(*weight_column_) : std::vector<double>());
  });
}

}  // namespace fulldo::cli
