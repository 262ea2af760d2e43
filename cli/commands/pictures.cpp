// The commands for those who would rather look: draw, report and explore.

#include "fulldo/pictures.hpp"

#include <optional>
#include <string>

#include "circuits/support/names.hpp"
#include "cli/commands/commands.hpp"
#include "cli/request.hpp"
#include "cli/signals.hpp"

namespace fulldo::cli {
namespace {

std::string picture_format(const Settings& settings) {
  if (settings.has("to")) return settings.text("to");
  const std::string& path = settings.text("output");
  if (path.empty() || path == "-") return "dot";
  if (const auto format = picture_format_of(path)) return *format;
  throw UsageError(quote(path) +
                   " does not end in .dot, .svg or .png; rename it, or give --to a format");
}

std::string dot_for(Request& request) {
  if (request.plain_settings().flag("structure")) request.allow_graph();
  const Settings& settings = request.settings();
  if (settings.flag("circuit")) return draw_circuit(request.model(), request.query());
  DrawOptions options{.variables = settings.variables("variables"),
                      .max_nodes = settings.count("max_nodes").value_or(0),
                      .is_structure = settings.flag("structure")};
  if (settings.has("outcome")) options.outcome = settings.outcome("outcome");
  return draw_network(request.model(), request.query(), options, request.resources());
}

void run_draw(Request& request) {
  Output& output = request.output();
  const std::string format = picture_format(request.plain_settings());
  if (format == "png" && output.is_terminal()) {
    throw Error(Errc::kInvalidArgument, "a PNG is not text; give -o the name of a file");
  }
  const std::string dot = dot_for(request);
  // A signal waits until Graphviz has been ended.
  const DeferredSignals deferred;
  output.write(lay_out(dot, format, request.resources(), request.max_memory_bytes()));
}

void run_report(Request& request) {
  Output& output = request.output();
  const Query& query = request.query();
  const ReportOptions options = report_options(request.network(), request.settings());
  const DeferredSignals deferred;
  output.write(write_report(request.model(), query, options, request.resources()));
}

void run_explore(Request& request) {
  Output& output = request.output();
  const Query& query = request.query();
  const ExplorerOptions options = explorer_options(request.settings());
  output.write(write_explorer(request.model(), query, options, request.resources()));
}

Command page_command(Command command, const std::vector<SettingDefinition>& settings) {
  for (const SettingDefinition& setting : settings) command.add(setting);
  return command.add_output("The page to write, or - for standard output", true).add_query();
}

}  // namespace

Command draw_command() {
  return Command{"draw", "Draw the network with its posteriors, as DOT, SVG or PNG",
                 "churn.bif --outcome Cancels=yes -o churn.svg", run_draw}
      .add_variables(
          "Draw these, the outcome and the query's variables. Default: what matters most")
      .add_output("A .dot, .svg or .png file. Default: DOT on standard output")
      .add({.name = "to",
            .kind = SettingKind::kText,
            .placeholder = "NAME",
            .help = "dot, svg or png. Default: by the file's extension",
            .choices = {"dot", "svg", "png"}})
      .add({"outcome", SettingKind::kAssignment, "Y=y",
            "Shade variables by their effect on this event"})
      .add({"max_nodes", SettingKind::kCount, "N",
            "The most variables to draw. Default: all of up to 40, or else 20"})
      .add({.name = "circuit",
            .help = "Draw the arithmetic circuit of a small network",
            .excludes = {"outcome", "max_nodes", "variables"}})
      .add({.name = "structure",
            .help = "Draw the graph alone, with no inference",
            .excludes = {"outcome", "circuit"}})
      .add_query();
}

Command report_command() {
  return page_command(
      {"report", "Write one HTML page on what to do, given today's facts",
       "churn.bif --outcome Cancels=yes --fall -e Usage=low -o churn.html", run_report},
      report_settings());
}

Command explore_command() {
  return page_command({"explore", "Write a what-if page, which answers clicks in any browser",
                       "churn.bif --outcome Cancels=yes -o explore.html", run_explore},
                      explorer_settings());
}

}  // namespace fulldo::cli
