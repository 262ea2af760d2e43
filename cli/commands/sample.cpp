#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "circuits/support/names.hpp"
#include "cli/answers/csv_writer.hpp"
#include "cli/commands/commands.hpp"
#include "cli/request.hpp"
#include "fulldo/sampling.hpp"
#include "model/front/cells.hpp"

namespace fulldo::cli {
namespace {

/// Each state as a finished cell, so that it is quoted only once.
std::vector<std::string> state_cells(const Variable& variable, bool for_terminal) {
  std::vector<std::string> cells;
  for (const std::string& state : variable.states) {
    if (would_run_as_formula(state) && std::ranges::count(variable.states, "'" + state) > 0) {
      throw Error(Errc::kInvalidArgument,
                  fmt::format("the state {} of {} needs an apostrophe in front to be safe in a "
                              "spreadsheet, which makes it another state's name; rename one",
                              quote(state), quote(variable.name)));
    }
    cells.emplace_back(CsvWriter(for_terminal).text(state).rows()).pop_back();
  }
  return cells;
}

void run_sample(Request& request) {
  Output& output = request.output();
  const Settings& settings = request.settings();
  const Network& network = request.network();

  CsvWriter header(output.is_terminal());
  std::vector<std::pair<VariableId, std::vector<std::string>>> columns;
  const auto add_column = [&](VariableId id, const std::string& heading) {
    header.text(heading);
    columns.emplace_back(id, state_cells(network[id], output.is_terminal()));
  };
  for (const VariableId id : front::listed(network, settings.variables("variables"))) {
    add_column(id, network[id].name);
  }
  for (const VariableId id : forced_in_samples(request.model(), request.query())) {
    add_column(id, "do(" + network[id].name + ")");
  }
  header.end_row();

  // The header waits for the first samples, since the evidence may be impossible.
  bool is_first = true;
  const auto write = [&](std::span<const State> samples) {
    if (std::exchange(is_first, false)) output.write(header.rows());
    CsvWriter writer(output.is_terminal());
    for (; !samples.empty(); samples = samples.subspan(network.size())) {
      for (const auto& [id, cells] : columns) {
        writer.word(cells[static_cast<std::size_t>(samples[index(id)])]);
      }
      writer.end_row();
    }
    output.write(writer.rows());
  };
  draw_samples(
      request.model(), request.query(),
      {settings.count("rows").value_or(SampleOptions().rows),
       settings.count("seed").value_or(SampleOptions().seed), 0, settings.variables("variables")},
      request.resources(), write);
}

}  // namespace

Command sample_command() {
  return Command{"sample", "Draw exact, independent samples, as CSV",
                 "sprinkler.bif -n 100 -e Slippery=yes", run_sample}
      .add_variables("The columns. Default: all")
      .add({"rows", SettingKind::kCount, "N", "Default: 1000"}, "Options", 'n')
      .add({"seed", SettingKind::kWhole, "N", "Default: 0"})
      .add_output("Write the samples to a file, whole or not at all")
      .add_query();
}

}  // namespace fulldo::cli
