#include "compiler/src/formats/table_builder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "circuits/support/names.hpp"
#include "circuits/support/validation.hpp"

namespace fulldo::formats {
namespace {

/// Where each setting of `axes`, the last fastest, lies in a row-major array of `shape`.
std::vector<std::size_t> offsets_over(std::span<const std::size_t> shape,
                                      std::span<const std::size_t> axes) {
  std::vector<std::size_t> strides(shape.size());
  std::exclusive_scan(shape.rbegin(), shape.rend(), strides.rbegin(), std::size_t{1},
                      std::multiplies());
  std::vector<std::size_t> offsets = {0};
  for (const std::size_t axis : axes) {
    if (shape[axis] == 1) continue;
    std::vector<std::size_t> finer;
    finer.reserve(offsets.size() * shape[axis]);
    for (const std::size_t offset : offsets) {
      for (std::size_t i = 0; i < shape[axis]; ++i) finer.push_back(offset + i * strides[axis]);
    }
    offsets = std::move(finer);
  }
  return offsets;
}

}  // namespace

TableBuilder::TableBuilder(const Source& source, Token child, std::vector<std::size_t> shape,
                           std::size_t size)
    : source_(&source), child_(std::move(child)), shape_(std::move(shape)), size_(size) {
  source.hold(child_.at, size * sizeof(double) + size / width() * sizeof(Position));
}

void TableBuilder::borrow_copies(std::size_t count) const {
  source_->borrow(child_.at, count * entries_.size() * sizeof(double));
}

double TableBuilder::read_number(Tokenizer& tokens) const {
  if (const std::optional<double> number = tokens.number()) return *number;
  // Only a utility has much use for a table with one column.
  tokens.fail_expected(fmt::format("a {}, such as 0.25, in the table of {}",
                                   width() == 1 ? "number" : "probability", quote(child_.text)));
}

double TableBuilder::worst_row_miss() const {
  double worst = 0;
  for (std::size_t first = 0; first + width() <= entries_.size(); first += width()) {
    const std::span<const double> row = entries().subspan(first, width());
    worst = std::max(worst, std::abs(std::accumulate(row.begin(), row.end(), 0.0) - 1));
  }
  return worst;
}

void TableBuilder::read_entry(Tokenizer& tokens) {
  const Position at = tokens.position();
  add_entry(at, read_number(tokens));
}

void TableBuilder::add_certain_row(Position at, std::size_t state) {
  if (entries_.size() % width() != 0) {
    source_->fail(at, fmt::format("this stands for a whole row of {}, but the row before it is not "
                                  "complete; give that {} entries",
                                  quote(child_.text), width()));
  }
  for (std::size_t each = 0; each < width(); ++each) add_entry(at, each == state ? 1 : 0);
}

void TableBuilder::add_entry(Position at, double entry) {
  if (is_complete()) {
    source_->fail(at, fmt::format("the table of {} has more than the {} entries that it needs; "
                                  "check its parents and states, and write decimals with a point",
                                  quote(child_.text), size_));
  }
  if (entries_.size() == entries_.capacity()) borrow_copies(1);
  if (entries_.size() == row_positions_.size() * width()) row_positions_.push_back(at);
  entries_.push_back(entry);
}

void TableBuilder::read_entries(Tokenizer& tokens) {
  while (tokens.seek_item()) read_entry(tokens);
}

void TableBuilder::transpose_from(std::span<const std::size_t> axes) {
  if (!is_complete() || std::ranges::is_sorted(axes)) return;
  borrow_copies(3);
  const std::vector<std::size_t> targets = offsets_over(shape_, axes);
  std::vector<double> entries(size_);
  for (std::size_t i = 0; i < size_; ++i) entries[targets[i]] = entries_[i];
  entries_ = std::move(entries);
  // A row is now scattered over the text, so messages point to the start of the table.
  std::ranges::fill(row_positions_, Position{row_positions_.front()});
}

void TableBuilder::transpose_from_child_slowest() {
  std::vector<std::size_t> axes(shape_.size(), shape_.size() - 1);
  std::iota(axes.begin() + 1, axes.end(), 0);
  transpose_from(axes);
}

void TableBuilder::transpose_from_first_parent_fastest() {
  std::vector<std::size_t> axes(shape_.size(), shape_.size() - 1);
  std::iota(axes.rbegin() + 1, axes.rend(), 0);
  transpose_from(axes);
}

void TableBuilder::move_rows(std::span<const std::size_t> rows) {
  if (!is_complete()) return;
  borrow_copies(2);
  const std::vector<double> entries = entries_;
  const std::vector<Position> positions = row_positions_;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    std::copy_n(&entries[i * width()], width(), &entries_[rows[i] * width()]);
    row_positions_[rows[i]] = positions[i];
  }
}

TableBuilder::ListedRow TableBuilder::read_listed_row(Tokenizer& tokens) {
  ListedRow listed{.at = tokens.position(), .offset = listed_entries_.size()};
  source_->hold(listed.at, sizeof listed + width() * sizeof(double));
  while (!tokens.at_end_of_list()) {
    source_->append(listed.at, listed_entries_, read_number(tokens));
    tokens.accept(',');
  }
  if (const std::size_t count = listed_entries_.size() - listed.offset; count != width()) {
    source_->fail(listed.at, fmt::format("this row has {} entries, but {} has {} states; give one "
                                         "for each state, and write decimals with a point",
                                         count, quote(child_.text), width()));
  }
  return listed;
}

void TableBuilder::read_row(std::span<const KeyState> key, Tokenizer& tokens) {
  ListedRow listed = read_listed_row(tokens);
  std::size_t rows = 1;
  for (std::size_t i = 0; i < key.size(); ++i) {
    listed.row = listed.row * shape_[i] + key[i].value_or(0);
    if (key[i]) continue;
    listed.open_parents.push_back(i);
    rows *= shape_[i];
  }
  if (!listed.open_parents.empty()) count_open_rows(listed, rows);
  listed_rows_.push_back(std::move(listed));
}

/// Each may replace the whole table, so without a limit the time would grow with the square.
void TableBuilder::count_open_rows(const ListedRow& listed, std::size_t rows) {
  constexpr std::size_t kMostTimesOver = 100;
  source_->hold(listed.at, listed.open_parents.capacity() * sizeof(std::size_t));
  source_->borrow(listed.at, 2 * rows * sizeof(std::size_t));
  open_rows_ += rows;
  if (open_rows_ <= kMostTimesOver * (size_ / width())) return;
  source_->fail(listed.at,
                fmt::format("the rows with * fill the table of {} more than {} times over; remove "
                            "those that later rows replace",
                            quote(child_.text), kMostTimesOver),
                Errc::kTooLarge);
}

void TableBuilder::read_default_row(Tokenizer& tokens) {
  if (default_row_) {
    source_->fail(tokens.position(), quote(child_.text) + " has two default rows; remove one");
  }
  default_row_ = read_listed_row(tokens);
}

std::vector<double> TableBuilder::finish(std::span<const Variable> variables,
                                         const Variable& variable) {
  if (!outcomes_.empty()) place_outcomes();
  // A short flat table goes on as it is, for the validator to report.
  if ((default_row_ || !listed_rows_.empty()) && (entries_.empty() || is_complete())) {
    place_listed_rows(variables, variable);
  }
  listed_rows_ = std::vector<ListedRow>();
  listed_entries_ = std::vector<double>();
  return std::move(entries_);
}

void TableBuilder::place_outcomes() {
  if (outcomes_.size() * width() != size_) {
    source_->fail(child_.at, fmt::format("{} lists {} outcomes, but it needs {}: one for each "
                                         "setting of its parents",
                                         quote(child_.text), outcomes_.size(), size_ / width()));
  }
  entries_.assign(size_, 0);
  for (std::size_t row = 0; row < outcomes_.size(); ++row) {
    entries_[row * width() + outcomes_[row]] = 1;
  }
}

void TableBuilder::place_listed_rows(std::span<const Variable> variables,
                                     const Variable& variable) {
  const std::size_t rows = size_ / width();
  std::vector<bool> filled(rows, is_complete());
  std::vector<bool> named(rows);
  entries_.resize(size_);
  row_positions_.resize(rows);
  const auto fill = [&](std::size_t row, const ListedRow& listed) {
    std::copy_n(&listed_entries_[listed.offset], width(), &entries_[row * width()]);
    row_positions_[row] = listed.at;
    filled[row] = true;
    source_->allowance().count_steps(1);
  };

  for (const ListedRow& listed : listed_rows_) {
    if (!listed.open_parents.empty()) {
      const std::span<const std::size_t> parents = shape().first(shape_.size() - 1);
      for (const std::size_t offset : offsets_over(parents, listed.open_parents)) {
        if (named[listed.row + offset]) {
          source_->fail(listed.at, describe_row(variables, variable, listed.row + offset) +
                                       " would be replaced by this row; put rows with * first");
        }
        fill(listed.row + offset, listed);
      }
    } else if (named[listed.row]) {
      source_->fail(listed.at, describe_row(variables, variable, listed.row) +
                                   " is given twice; give each row its own parent states");
    } else {
      named[listed.row] = true;
      fill(listed.row, listed);
    }
  }
  for (std::size_t row = 0; row < rows; ++row) {
    if (filled[row]) continue;
    if (!default_row_) {
      source_->fail(child_.at, describe_row(variables, variable, row) +
                                   " is missing; add it, or a default row");
    }
    fill(row, *default_row_);
  }
}

Position TableBuilder::row_position(std::size_t row) const {
  return row < row_positions_.size() ? row_positions_[row] : child_.at;
}

}  // namespace fulldo::formats
