#include "model/src/questions/showing.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "model/front/cells.hpp"
#include "model/front/gauge.hpp"
#include "model/front/numbers.hpp"
#include "model/front/wording.hpp"

namespace fulldo::questions {

Table table_of(std::vector<Column> columns) {
  const auto position_of = [&](Column::Look look) {
    return static_cast<std::size_t>(std::ranges::find(columns, look, &Column::look) -
                                    columns.begin());
  };
  std::vector<std::string> headings;
  headings.reserve(columns.size());
  for (const Column& column : columns) headings.push_back(column.heading);
  const std::size_t bar = position_of(Column::Look::kBar);
  Table table(std::move(headings), position_of(Column::Look::kNumber),
              bar < columns.size() ? std::optional(bar) : std::nullopt);
  for (std::size_t row = 0; row < columns.front().cells.size(); ++row) {
    std::vector<std::string> cells;
    cells.reserve(columns.size());
    for (Column& column : columns) cells.push_back(std::move(column.cells[row]));
    table.add(std::move(cells));
  }
  return table;
}

Column texts(std::string heading, std::size_t count,
             const std::function<std::string(std::size_t)>& text) {
  Column column{std::move(heading)};
  for (std::size_t i = 0; i < count; ++i) column.cells.push_back(text(i));
  return column;
}

Column bars(std::size_t count, const std::function<double(std::size_t)>& fraction) {
  Column column = texts("", count, [&](std::size_t i) { return text_bar(fraction(i)); });
  column.look = Column::Look::kBar;
  return column;
}

Column numbers(std::string heading, std::span<const Quantity> cells, int decimals) {
  Column column{std::move(heading), Column::Look::kNumber};
  for (const Quantity cell : cells) column.cells.push_back(front::format_quantity(cell, decimals));
  return column;
}

Column changes(std::string heading, std::span<const Quantity> cells, Wide scale) {
  Column column{std::move(heading), Column::Look::kNumber};
  for (const Quantity cell : cells) {
    column.cells.push_back(
        cell.is_defined() ? front::change_or_dash(Change{cell.size(), cell.is_negative()}, scale)
                          : "-");
  }
  return column;
}

Column change_bars(std::span<const Quantity> cells, Wide scale) {
  Wide largest;
  for (const Quantity cell : cells) {
    if (cell.log() > largest.log()) largest = cell.size();
  }
  return bars(cells.size(), [&](std::size_t i) {
    if (!cells[i].is_defined() || !front::is_real({largest}, scale)) return 0.0;
    return std::min((cells[i].size() / largest).value(), 1.0);
  });
}

std::vector<Column> state_labels(const Network& network, Asked asked) {
  std::vector<Column> columns = {{"Variable"}, {"State"}};
  for (const VariableId id : front::listed(network, asked)) {
    const Variable& variable = network[id];
    columns[0].cells.push_back(front::with_caption(variable));
    for (std::size_t state = 0; state < variable.states.size(); ++state) {
      columns[1].cells.push_back(front::with_caption(variable, state));
    }
    columns[0].cells.resize(columns[1].cells.size());
  }
  return columns;
}

Table distribution_table(const Network& network, Asked asked, std::string heading,
                         std::span<const Quantity> probabilities) {
  std::vector<Column> columns = state_labels(network, asked);
  columns.push_back(numbers(std::move(heading), probabilities));
  columns.push_back(
      bars(probabilities.size(), [&](std::size_t i) { return probabilities[i].value(); }));
  return table_of(std::move(columns));
}

Page evidence_page(const Query& query, const Answer& answer) {
  const Wide evidence = answer.cases.numbers("probability").front().size();
  const std::string findings = front::describe_findings(query);
  const std::string interventions = front::describe_interventions(query);
  Page page;
  page.add_line("Evidence e: " + (findings.empty() ? "none" : findings));
  if (!interventions.empty()) page.add_line("All under:  " + interventions);
  page.add_line(fmt::format("P(e) = {}    ln P(e) = {}", front::format_number(evidence, 6),
                            front::format_logarithm(evidence)));
  return page;
}

Page baseline_page(const Query& query, Outcome outcome, Wide baseline) {
  const std::string event = front::describe_state(query.network(), outcome.variable, outcome.state);
  Page page;
  page.add_line(fmt::format("Baseline: {} = {}", front::describe_conditional(event, query),
                            front::format_number(baseline)));
  return page;
}

void add_total(Page& page, std::size_t shown, std::size_t total, std::string_view noun) {
  if (shown >= total) return;
  page.add_line();
  page.add_advice(fmt::format("There are {} in all; {} lists more.",
                              front::format_count(static_cast<double>(total), noun),
                              setting("top", "N")));
}

}  // namespace fulldo::questions
