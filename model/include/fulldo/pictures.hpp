#pragma once

// Drawings, the report and the what-if page. Where the evidence is impossible they throw the Error
// that names the findings that conflict.

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "fulldo/compiled_model.hpp"
#include "fulldo/decide.hpp"
#include "fulldo/effects.hpp"
#include "fulldo/goal.hpp"
#include "fulldo/levers.hpp"
#include "fulldo/settings.hpp"

namespace fulldo {

struct DrawOptions {
  /// Shades each variable by its strongest effect on this.
  std::optional<Outcome> outcome;
  /// If not empty, draws these, the outcome and the query's variables.
  Asked variables;
  /// 0 draws a small network whole, and a readable part of a large one.
  std::size_t max_nodes = 0;
  /// The graph alone, which takes no inference.
  bool is_structure = false;
};

/// DOT for the network with its posteriors.
[[nodiscard]] std::string draw_network(const CompiledModel& model, const Query& query,
                                       const DrawOptions& options = {},
                                       const Resources& resources = {});

/// DOT for the scalar circuit under a query. Throws Error if it is too large to read.
[[nodiscard]] std::string draw_circuit(const CompiledModel& model, const Query& query);

struct ReportOptions {
  Goal goal;
  /// Without a value the report ranks both ways, except that it raises a value that has costs.
  std::optional<Direction> direction;
  /// Its own direction is not used. Without actions, every state of every other variable is one.
  DecideOptions deciding;
  /// Without one, the question is the heading.
  std::string title;
  /// 0 draws as many variables as stay legible at the page's width.
  std::size_t max_nodes = 0;
};

/// One HTML page on what to do, where the findings are today's facts, as in decide(). If a part of
/// it cannot be made, the page and a note both say why.
[[nodiscard]] std::string write_report(const CompiledModel& model, const Query& today,
                                       const ReportOptions& options,
                                       const Resources& resources = {});

struct ExplorerOptions {
  /// What the page opens with. The goal may have no worths.
  Goal goal;
  std::optional<Direction> direction;
  /// If not empty, the page has just these, those that the query or an option names, and the causes
  /// of them all.
  std::vector<VariableId> variables;
  /// Those that the page ranks. Its reader can still force any variable.
  Levers levers;
  std::string title;
};

/// One HTML page that carries a circuit and answers its reader's clicks, starting from `query`.
/// Throws Error, with Errc::kTooLarge, if a browser would be too slow or the page too large.
[[nodiscard]] std::string write_explorer(const CompiledModel& model, const Query& query,
                                         const ExplorerOptions& options = {},
                                         const Resources& resources = {});

/// For interfaces: the settings of each page, and the options that they give.
[[nodiscard]] std::vector<SettingDefinition> report_settings();
[[nodiscard]] ReportOptions report_options(const Network& network, const Settings& settings);
[[nodiscard]] std::vector<SettingDefinition> explorer_settings();
[[nodiscard]] ExplorerOptions explorer_options(const Settings& settings);

/// Turns DOT into "svg" or "png", by running Graphviz's `dot`; "dot" returns it as it is. Stopping
/// the work ends `dot`. Throws Error, with Errc::kIo, if Graphviz is missing or fails, and with
/// Errc::kTooLarge if it comes to hold more than `max_memory_bytes`.
[[nodiscard]] std::string lay_out(const std::string& dot, const std::string& format,
                                  const Resources& resources = {},
                                  std::uint64_t max_memory_bytes = default_max_memory_bytes());

/// "dot", "svg" or "png", by the extension, or else nothing.
[[nodiscard]] std::optional<std::string> picture_format_of(const std::filesystem::path& path);

}  // namespace fulldo
