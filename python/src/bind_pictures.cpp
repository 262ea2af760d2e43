// Drawings, the two pages, and text for notebooks.

#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <cmath>
#include <numbers>
#include <optional>
#include <string>
#include <vector>

#include "circuits/support/atomic_file.hpp"
#include "circuits/support/names.hpp"
#include "fulldo/pictures.hpp"
#include "model/front/markup.hpp"
#include "model/front/numbers.hpp"
#include "python/src/bindings.hpp"
#include "python/src/names.hpp"
#include "python/src/settings.hpp"

namespace fulldo::python {
namespace {

std::string draw(Engine& engine, nb::handle outcome, nb::handle findings, nb::handle interventions,
                 nb::handle variables, std::size_t max_nodes, bool is_structure, unsigned threads) {
  const CallQuery query(engine, findings, interventions);
  const std::vector<VariableId> drawn = variables_of(engine.network(), variables);
  DrawOptions options{.variables = drawn, .max_nodes = max_nodes, .is_structure = is_structure};
  if (!outcome.is_none()) options.outcome = outcome_of(engine.network(), outcome);
  const Call call(threads);
  return without_gil(
      [&] { return draw_network(engine.compiled(), *query, options, call.resources()); });
}

std::string circuit_drawing(Engine& engine, nb::handle findings, nb::handle interventions) {
  const CallQuery query(engine, findings, interventions);
  return without_gil([&] { return draw_circuit(engine.compiled(), *query); });
}

std::string report(Engine& engine, nb::handle values, nb::handle findings, nb::handle interventions,
                   unsigned threads) {
  const CallQuery query(engine, findings, interventions);
  const QuestionDefinition page{.name = "report", .settings = report_settings()};
  const ReportOptions options =
      report_options(engine.network(), settings_of(page, engine.network(), values));
  const Call call(threads);
  return without_gil(
      [&] { return write_report(engine.compiled(), *query, options, call.resources()); });
}

std::string explorer(Engine& engine, nb::handle values, nb::handle findings,
                     nb::handle interventions, unsigned threads) {
  const CallQuery query(engine, findings, interventions);
  const QuestionDefinition page{.name = "explore", .settings = explorer_settings()};
  const ExplorerOptions options = explorer_options(settings_of(page, engine.network(), values));
  const Call call(threads);
  return without_gil(
      [&] { return write_explorer(engine.compiled(), *query, options, call.resources()); });
}

nb::bytes laid_out(const std::string& dot, const std::string& format, std::uint64_t max_memory) {
  const Call call(1);
  const std::string picture =
      without_gil([&] { return lay_out(dot, format, call.resources(), max_memory); });
  return nb::bytes(picture.data(), picture.size());
}

std::string picture_format(const std::filesystem::path& path) {
  if (const auto format = picture_format_of(path)) return *format;
  throw Error(Errc::kInvalidArgument,
              quote(path.string()) + " does not end in .dot, .svg or .png; rename it");
}

void save_bytes(const std::filesystem::path& path, const nb::bytes& bytes) {
  AtomicFile file(path);
  file.write({bytes.c_str(), bytes.size()});
  file.commit();
}

std::string as_html(const std::string& text) { return front::html_text(text); }

std::string table_text(const std::vector<std::string>& headings, std::size_t first_number,
                       const std::vector<std::vector<std::string>>& rows) {
  Table table(headings, first_number);
  for (const std::vector<std::string>& row : rows) table.add(row);
  return table.text({});
}

std::string number_from_logarithm(double logarithm) {
  if (std::isinf(logarithm)) return "0";
  const double bits = logarithm / std::numbers::ln2;
  return front::format_number(
      {std::exp2(bits - std::floor(bits)), static_cast<std::int64_t>(std::floor(bits))});
}

}  // namespace

void bind_pictures(nb::module_& module) {
  define(module, "draw", draw);
  define(module, "draw_circuit", circuit_drawing);
  define(module, "report", report);
  define(module, "explore", explorer);
  define(module, "table_text", table_text);
  define(module, "lay_out", laid_out);
  define(module, "picture_format", picture_format);
  define(module, "save_bytes", save_bytes);
  define(module, "html_text", as_html);
  define(module, "number_from_logarithm", number_from_logarithm);
}

}  // namespace fulldo::python
