#include "cli/cases/case_rows.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "circuits/support/names.hpp"
#include "fulldo/error.hpp"
#include "model/front/numbers.hpp"
#include "model/front/unicode.hpp"

namespace fulldo::cli {

CaseRows::CaseRows(const CaseFile& file, const Query& shared)
    : file_(file),
      shared_(shared.batch()),
      shared_interventions_(shared_.interventions.begin(), shared_.interventions.end()) {
  for (const front::VariableColumn& column : file.columns().variables) {
    readers_.emplace_back(shared.network()[column.meaning.variable],
                          file.header().may_group_thousands());
    takes_numbers_.push_back(!shared.network()[column.meaning.variable].details.edges.empty());
    if (column.meaning.intervenes) shared_interventions_.resize(shared.network().size(), kNone);
  }
  const std::vector<std::size_t>& copied = file.columns().copied;
  may_have_totals_ =
      std::ranges::count(takes_numbers_, true) > 0 && !copied.empty() && copied[0] == 0;
}

void CaseRows::load(const Records& records, std::size_t records_before) {
  records_ = &records;
  records_before_ = records_before;
  row_records_.clear();
  findings_.clear();
  interventions_.clear();
  first_short_line_.reset();

  const std::size_t header_width = file_.header().headings.size();
  for (std::size_t record = 0; record < records.size(); ++record) {
    const std::size_t width = records.filled_width(record);
    if (records_before + record < file_.header().records_to_skip || width == 0) continue;
    if (width > header_width) {
      throw Error(Errc::kInvalidEvidence,
                  fmt::format("{}: row {} has {} cells, but the header has {}; give every column a "
                              "heading, and put quotes around a cell that holds {}",
                              file_.place(records.line(record)), row_number(record), width,
                              header_width, quote({&file_.header().delimiter, 1})));
    }
    if (records.cell_count(record) < header_width && !first_short_line_) {
      first_short_line_ = records.line(record);
    }
    if (may_have_totals_) check_is_no_total(record);
    add_row(record);
  }
}

Batch CaseRows::batch() const { return {size(), findings_, interventions_, shared_.likelihoods}; }

std::vector<double> CaseRows::weights(std::size_t position) const {
  std::vector<double> weights;
  for (const std::size_t record : row_records_) {
    const std::string_view cell = records_->cell(record, position);
    const std::optional<double> weight = front::parse_cell_number(front::trimmed(cell));
    if (!weight || *weight < 0) {
      throw Error(
          Errc::kInvalidEvidence,
          fmt::format("{}: {} is not a weight; write a number from 0, with no thousands separator",
                      place(record, position), quote(cell)));
    }
    if (file_.header().may_group_thousands() && front::as_thousands(front::trimmed(cell))) {
      throw Error(Errc::kInvalidEvidence,
                  fmt::format("{}: the point in {} could mark thousands or decimals; remove it, or "
                              "add a fourth decimal",
                              place(record, position), quote(cell)));
    }
    weights.push_back(*weight);
  }
  return weights;
}

CsvWriter& CaseRows::begin_answer(std::size_t row, CsvWriter& writer) const {
  const std::size_t record = row_records_[row];
  writer.integer(row_number(record));
  for (const std::size_t column : file_.columns().copied) {
    writer.text(records_->cell(record, column));
  }
  return writer;
}

void CaseRows::add_row(std::size_t record) {
  const std::size_t row_start = findings_.size();
  row_records_.push_back(record);
  findings_.insert(findings_.end(), shared_.findings.begin(), shared_.findings.end());
  interventions_.insert(interventions_.end(), shared_interventions_.begin(),
                        shared_interventions_.end());

  auto reader = readers_.begin();
  for (const auto& [position, meaning] : file_.columns().variables) {
    const std::string_view cell = records_->cell(record, position);
    const std::optional<State> state = reader->read(cell);
    if (!state) {
      throw Error(Errc::kUnknownName, place(record, position) + ": " + reader->explain(cell));
    }
    (meaning.intervenes ? interventions_ : findings_)[row_start + index(meaning.variable)] = *state;
    ++reader;
  }
}

/// Under columns of states, a spreadsheet's sums are no states. Under intervals they would pass.
void CaseRows::check_is_no_total(std::size_t record) const {
  const std::string_view label = front::trimmed(records_->cell(record, 0));
  const auto is_label = [&](std::string_view word) { return equal_ignoring_case(label, word); };
  if (!is_label("total") && !is_label("totals") && !is_label("grand total") && !is_label("sum"))
    return;
  auto takes_numbers = takes_numbers_.begin();
  for (const front::VariableColumn& column : file_.columns().variables) {
    if (!*takes_numbers++ && !front::trimmed(records_->cell(record, column.position)).empty())
      return;
  }
  throw Error(
      Errc::kInvalidEvidence,
      fmt::format("{}: {} marks a row of sums; remove the row, or if it is a case, rename it",
                  place(record, 0), quote(label)));
}

std::string CaseRows::place(std::size_t record, std::size_t position) const {
  return fmt::format("{}: row {}, column {}", file_.place(records_->line(record)),
                     row_number(record), quote(file_.header().headings[position]));
}

std::size_t CaseRows::row_number(std::size_t record) const {
  return records_before_ + record + 1 - file_.header().records_to_skip;
}

}  // namespace fulldo::cli
