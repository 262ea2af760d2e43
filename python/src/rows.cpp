#include "python/src/rows.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdint>
#include <tuple>

#include "circuits/support/names.hpp"

namespace fulldo::python {

Rows::Rows(Engine& engine, nb::handle findings, nb::handle interventions, nb::handle given)
    : network_(engine.network()) {
  PyList_Check(findings.ptr()) ? add_columns(findings) : add_array(findings_, findings, "findings");
  if (!interventions.is_none() && !PyDict_Check(interventions.ptr())) {
    const std::size_t rows = size_;
    add_array(interventions_, std::exchange(interventions, nb::none()), "interventions");
    if (size_ != rows) {
      throw Error(Errc::kInvalidArgument,
                  fmt::format("there are {} rows of findings but {} of interventions; give as "
                              "many of each, or a dict for all rows",
                              rows, size_));
    }
  }
  if (given.is_none() && interventions.is_none()) return;

  const Query& shared = *shared_.emplace(engine, given, interventions);
  const Batch states = shared.batch();
  for (std::uint32_t i = 0; i < network_.size(); ++i) {
    if (states.findings[i] != kNone)
      findings_.shared.emplace_back(VariableId{i}, states.findings[i]);
    if (!states.interventions.empty() && states.interventions[i] != kNone) {
      interventions_.shared.emplace_back(VariableId{i}, states.interventions[i]);
    }
  }
  // Beside likelihoods, the runtime would take a stray -2 for one of them.
  if (!states.likelihoods.empty()) check_states(0, size_);
}

void Rows::add_array(Cells& cells, nb::handle array, const char* what) {
  const std::span<const Py_ssize_t> shape = cells.array.emplace(array).shape();
  if (shape.size() != 2 || std::cmp_not_equal(shape[1], network_.size())) {
    throw Error(Errc::kInvalidArgument,
                fmt::format("the array of {} has the shape [{}]; it must be [rows, {}], with a "
                            "column for each variable",
                            what, fmt::join(shape, ", "), network_.size()));
  }
  size_ = static_cast<std::size_t>(shape[0]);
}

void Rows::add_columns(nb::handle columns) {
  for (const nb::handle column : columns) {
    auto& list = (nb::cast<bool>(column[1]) ? interventions_ : findings_).columns;
    const auto variable = nb::cast<std::uint32_t>(column[0]);
    list.emplace_back(std::piecewise_construct, std::tuple(VariableId{variable}),
                      std::tuple(nb::object(column[2])));
    const std::size_t rows = list.back().second.numbers().size();
    const bool is_first = findings_.columns.size() + interventions_.columns.size() == 1;
    if (variable >= network_.size() || (!is_first && rows != size_)) {
      throw nb::value_error("the columns do not fit the network or each other");
    }
    size_ = rows;
  }
}

std::span<const State> Rows::Cells::chunk(const Network& network, std::size_t first,
                                          std::size_t rows, std::vector<State>& scratch) const {
  const std::size_t width = network.size();
  const std::span<const State> given =
      array ? array->numbers().subspan(first * width, rows * width) : std::span<State>();
  if (columns.empty() && shared.empty()) return given;

  scratch.assign(given.begin(), given.end());
  scratch.resize(rows * width, kNone);
  for (const auto& [variable, column] : columns) {
    const std::span<const State> states = column.numbers().subspan(first, rows);
    for (std::size_t row = 0; row < rows; ++row)
      scratch[row * width + index(variable)] = states[row];
  }
  for (const auto& [variable, state] : shared) {
    for (std::size_t row = 0; row < rows; ++row) {
      if (std::exchange(scratch[row * width + index(variable)], state) == kNone) continue;
      throw Error(Errc::kInvalidArgument,
                  fmt::format("row {} (from 0) sets {}, which given= already sets for every row; "
                              "remove one of them",
                              first + row, quote(network[variable].name)));
    }
  }
  return scratch;
}

void Rows::check_states(std::size_t first, std::size_t rows) const {
  if (!findings_.array && !interventions_.array) return;
  Query query(network_);
  std::vector<State> counts;
  for (const Variable& variable : network_.variables()) {
    counts.push_back(static_cast<State>(variable.states.size()));
  }
  const auto is_plain = [&](const Cells& cells, std::size_t row) {
    if (!cells.array) return true;
    const std::span<const State> states = cells.array->numbers().subspan(row * counts.size());
    bool all = true;
    for (std::size_t i = 0; i < counts.size(); ++i)
      all &= states[i] >= kNone && states[i] < counts[i];
    return all;
  };
  for (std::size_t row = first; row < first + rows; ++row) {
    // The query has the rules and their words, but takes as long as a small row's answer.
    if (is_plain(findings_, row) && is_plain(interventions_, row)) continue;
    try {
      for (std::uint32_t i = 0; i < network_.size(); ++i) {
        const std::size_t cell = row * network_.size() + i;
        if (findings_.array) query.observe(VariableId{i}, findings_.array->numbers()[cell]);
        if (interventions_.array) {
          query.intervene(VariableId{i}, interventions_.array->numbers()[cell]);
        }
      }
    } catch (const Error& error) {
      throw Error(error.code(), fmt::format("row {} (from 0): {}", row, error.marked_message()));
    }
  }
}

Batch Rows::batch(std::size_t first, std::size_t count, std::vector<State>& findings,
                  std::vector<State>& forced) const {
  Batch batch{count, findings_.chunk(network_, first, count, findings),
              interventions_.chunk(network_, first, count, forced)};
  if (batch.findings.empty()) {
    findings.resize(count * network_.size(), kNone);
    batch.findings = findings;
  }
  if (shared_) batch.likelihoods = (*shared_)->batch().likelihoods;
  return batch;
}

void Rows::for_each_chunk(std::size_t chunk_rows, const Visit& visit) const {
  std::vector<State> findings;
  std::vector<State> interventions;
  std::optional<Signals> signals;
  if (size_ > chunk_rows) signals.emplace();
  for (std::size_t first = 0; first < size_; first += chunk_rows) {
    if (signals) signals->check();
    const std::size_t rows = std::min(chunk_rows, size_ - first);
    try {
      visit(batch(first, rows, findings, interventions), first);
    } catch (const Error& error) {
      // The runtime counts rows from the start of the chunk.
      if (error.code() == Errc::kInvalidEvidence) check_states(first, rows);
      throw;
    }
  }
}

RowsToCome Rows::to_come(const CompiledModel& model) const {
  RowsToCome rows{.shared = shared_ ? **shared_ : Query(network_),
                  .queries = model.expect_rows(size_)};
  for (const auto& [variable, column] : findings_.columns) rows.observed.push_back(variable);
  for (const auto& [variable, column] : interventions_.columns) rows.forced.push_back(variable);
  // An array has a column for every variable, so only its cells say which are used.
  const auto add_used = [&](const Cells& cells, std::vector<VariableId>& used, auto is_use) {
    if (!cells.array) return;
    std::vector<std::uint8_t> is_used(network_.size());
    for (auto rest = cells.array->numbers(); !rest.empty(); rest = rest.subspan(is_used.size())) {
      for (std::size_t i = 0; i < is_used.size(); ++i) is_used[i] |= is_use(rest[i]) ? 1 : 0;
    }
    for (std::uint32_t i = 0; i < is_used.size(); ++i) {
      if (is_used[i] != 0) used.push_back(VariableId{i});
    }
  };
  const auto is_given = [](State state) { return state != kNone; };
  add_used(findings_, rows.observed, is_given);
  add_used(interventions_, rows.forced, is_given);
  add_used(interventions_, rows.fully_forced, [](State state) { return state == kEveryState; });
  if (size_ <= kMostRowsLookedAt) {
    std::vector<State> scratch;
    rows.look_at({size_, findings_.chunk(network_, 0, size_, scratch)});
  }
  return rows;
}

}  // namespace fulldo::python
