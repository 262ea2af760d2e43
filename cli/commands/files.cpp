// The commands that write a model to a file: compile, convert and export.

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cli/commands/commands.hpp"
#include "cli/commands/network_output.hpp"
#include "cli/console.hpp"
#include "cli/request.hpp"
#include "cli/signals.hpp"
#include "fulldo/determined_scope.hpp"
#include "fulldo/error.hpp"
#include "fulldo/export.hpp"

namespace fulldo::cli {
namespace {

Declarations declarations_of(Request& request) {
  const Settings& settings = request.settings();
  Declarations declarations{settings.variables("observe"), settings.assignments("evidence")};
  if (settings.has("intervene")) declarations.levers = settings.variables("intervene");
  if (settings.has("target")) declarations.targets = settings.variables("target");
  return declarations;
}

/// All but the scope.
CompileOptions compile_options(Request& request) {
  const Settings& settings = request.settings();
  CompileOptions options;
  options.effort = settings.number("effort").value_or(options.effort);
  options.seed = settings.count("seed").value_or(options.seed);
  options.max_memory_bytes = request.max_memory_bytes();
  options.max_work = request.max_work();
  options.progress = request.resources().progress;
  return options;
}

Command& add_declarations(Command& command) {
  constexpr std::string_view kGroup =
      "Promises about later queries (each repeats; V may be a glob or @FILE)";
  return command
      .add({"effort", SettingKind::kAmount, "X", "Scales the search for a plan. Default: 1"})
      .add({"seed", SettingKind::kWhole, "N", "Of the search for a plan"})
      .add({"observe", SettingKind::kVariables, "V", "Queries observe exactly these variables"},
           kGroup)
      .add({"evidence", SettingKind::kAssignments, "V=s", "Every query has this finding"}, kGroup,
           'e')
      .add({"intervene", SettingKind::kVariables, "V", "Queries intervene on these only"}, kGroup)
      .add({"target", SettingKind::kVariables, "V", "Queries ask for these marginals only"}, kGroup)
      .add_resources();
}

CExportOptions c_options(const Settings& settings) {
  CExportOptions options;
  if (settings.has("prefix")) options.prefix = settings.text("prefix");
  options.takes_interventions = settings.flag("with_do");
  options.max_table_bytes = settings.count("table_bytes").value_or(options.max_table_bytes);
  return options;
}

constexpr std::string_view kEarlierExport = "an earlier export";

std::string_view first_line(std::string_view text) { return text.substr(0, text.find('\n')); }

void export_c_files(Request& request, const CompileOptions& options) {
  std::filesystem::path path = request.settings().text("output");
  const bool has_header = !path.empty() && path != "-";
  if (has_header && path.extension() != ".c") {
    throw UsageError("give -o a name that ends in .c; the header is written beside it");
  }
  const CExport code = export_c(request.network(), c_options(request.settings()), options);
  request.output().replace_only(first_line(code.source), kEarlierExport);
  request.output().write(code.source);
  if (!has_header) return;
  // Both are written before either is put in place, and no signal comes between the two.
  const DeferredSignals deferred;
  AtomicFile header(path.replace_extension(".h"));
  header.replace_only(first_line(code.header), kEarlierExport);
  header.write(code.header);
  request.output().commit();
  header.commit();
}

void run_compile(Request& request) {
  if (request.output().is_terminal()) {
    throw Error(Errc::kInvalidArgument, "a circuit is not text; give -o the name of a file");
  }
  CompileOptions options = compile_options(request);
  options.scope = determined_scope(request.model(), declarations_of(request), request.resources());
  options.sweep_suffices = true;
  const Circuit circuit = compile(request.network(), options);
  if (!covers(circuit.scope(), options.scope)) {
    print_note(
        "explicit interventions did not fit, so this circuit sweeps its levers but takes no --do; "
        "to keep those, give --intervene fewer variables");
  }
  write_circuit(request.output(), circuit);
}

void run_convert(Request& request) {
  write_network_output(request.plain_settings(), request.network());
}

void run_export(Request& request) {
  Output& output = request.output();
  CompileOptions options = compile_options(request);
  const Declarations declarations = declarations_of(request);
  const bool has_promises = !is_general(declare(request.network(), declarations));
  if (request.settings().text("format") == "ac") {
    if (has_promises || c_options(request.settings()) != CExportOptions()) {
      throw UsageError(
          "--format ac keeps every leaf, so it takes no promises and no options for C");
    }
    const std::string text = export_ac(request.network(), options);
    output.replace_only(first_line(text), kEarlierExport);
    return output.write(text);
  }
  const std::optional<Circuit>& circuit = request.model().model().circuit;
  const bool keeps_scope = circuit && !has_promises && !is_general(circuit->scope());
  options.scope = keeps_scope ? circuit->scope()
                              : determined_scope(request.model(), declarations, request.resources(),
                                                 !request.settings().flag("with_do"));
  export_c_files(request, options);
}

}  // namespace

Command compile_command() {
  Command command{"compile", "Compile a network to a circuit file, for repeated queries",
                  "sprinkler.bif -o sprinkler.fdc", run_compile};
  return add_declarations(command.add_output("The circuit file to write", true));
}

Command convert_command() {
  return Command{"convert", "Write a network as BIF, XMLBIF, XDSL, NET or UAI",
                 "sprinkler.bif -o sprinkler.xdsl", run_convert}
      .add_output("The network to write; .gz compresses it", true)
      .add({"to", SettingKind::kText, "NAME", "Default: by the file's extension"});
}

Command export_command() {
  constexpr std::string_view kGroup = "For C";
  Command command{.name = "export",
                  .summary = "Write a circuit as C99 source, or as text for other circuit tools",
                  .example = "sprinkler.bif --format c --prefix lawn -o lawn.c",
                  .run = run_export,
                  .format_setting = "model_format"};
  command
      .add({.name = "format",
            .kind = SettingKind::kText,
            .placeholder = "NAME",
            .help = "c, or ac for the scalar circuit",
            .is_required = true,
            .choices = {"c", "ac"}})
      .add_output("The file to write. NAME.c gets its header, NAME.h, beside it.")
      .add({"prefix", SettingKind::kText, "NAME", "Of every name. Default: network"}, kGroup)
      .add({.name = "with_do",
            .help = "Let queries carry interventions, which the sweep does not need"},
           kGroup)
      .add({"table_bytes", SettingKind::kWhole, "N",
            "The most look-up data for each function. Default: 65536"},
           kGroup);
  return add_declarations(command);
}

}  // namespace fulldo::cli
