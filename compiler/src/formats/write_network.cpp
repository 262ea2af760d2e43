#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "circuits/support/atomic_file.hpp"
#include "circuits/support/float_guard.hpp"
#include "circuits/support/memory.hpp"
#include "circuits/support/names.hpp"
#include "circuits/support/validation.hpp"
#include "compiler/src/formats/diagram_writing.hpp"
#include "compiler/src/formats/format_choice.hpp"
#include "compiler/src/formats/renaming.hpp"
#include "compiler/src/formats/writers.hpp"
#include "compiler/src/text/byte_stream.hpp"
#include "fulldo/gate.hpp"
#include "fulldo/limits.hpp"
#include "fulldo/network_file.hpp"

namespace fulldo {
namespace {

constexpr std::string_view kWritable = "bif, xmlbif, xdsl, net and uai";

auto printer_of(NetworkFormat format) {
  switch (format) {
    case NetworkFormat::kBif:
      return formats::print_bif;
    case NetworkFormat::kXmlBif:
      return formats::print_xmlbif;
    case NetworkFormat::kXdsl:
      return formats::print_xdsl;
    case NetworkFormat::kNet:
      return formats::print_net;
    case NetworkFormat::kUai:
      return formats::print_uai;
    case NetworkFormat::kDne:
    case NetworkFormat::kDsc:
    case NetworkFormat::kOpenPsa:
      break;
  }
  throw Error(Errc::kInvalidArgument,
              fmt::format("DNE, DSC and Open-PSA can only be read; choose from {}", kWritable));
}

/// BIF starts each row with its parents' states.
std::size_t bytes_of_row_labels(const Network& network) {
  std::vector<double> mean_label;
  for (const Variable& variable : network.variables()) {
    double bytes = 0;
    for (const std::string& state : variable.states) bytes += static_cast<double>(state.size() + 2);
    mean_label.push_back(bytes / static_cast<double>(variable.states.size()));
  }
  double bytes = 0;
  for (const Variable& variable : network.variables()) {
    double rows = 1;
    double label = 0;
    for (const VariableId parent : variable.parents) {
      rows *= static_cast<double>(network[parent].states.size());
      label += mean_label[index(parent)];
    }
    bytes += rows * label;
  }
  // A longer text is refused as it is written.
  return static_cast<std::size_t>(std::min<double>(bytes, kMaxFileBytes));
}

/// The network, a copy, and its text, which is copied as it grows. Measured as in allowance.hpp.
void check_room_to_write(const Network& network, std::size_t entries, NetworkFormat format,
                         const WriteOptions& options) {
  const bool is_xml = format == NetworkFormat::kXmlBif || format == NetworkFormat::kXdsl;
  const std::size_t for_a_variable = is_xml ? 3000 : 1800;
  const std::size_t for_a_state = is_xml ? 280 : 80;
  constexpr std::size_t kForAnEntry = 56;
  const std::size_t labels = format == NetworkFormat::kBif ? 2 * bytes_of_row_labels(network) : 0;
  check_memory("writing the network",
               for_a_variable * network.size() + for_a_state * network.state_count() +
                   kForAnEntry * entries + labels,
               options.max_memory_bytes);
}

/// One note for all, since a fault tree has hundreds.
std::string about_expanding(const Network& network, std::span<const VariableId> gates) {
  constexpr std::size_t kListed = 10;
  std::vector<std::string> names;
  bool has_counts = false;
  for (const VariableId id : gates) {
    if (names.size() < kListed) names.push_back(quote(network[id].name));
    has_counts |= !network[id].details.row_counts.empty();
  }
  return fmt::format(
      "this format needs a full table in place of the gate{} {}{}{}", gates.size() > 1 ? "s" : "",
      fmt::join(names, ", "),
      gates.size() > kListed ? fmt::format(" and {} more", gates.size() - kListed) : "",
      has_counts ? ", so the counts of cases behind a gate's rows are left out" : "");
}

void expand_gates(NetworkFormat format, formats::PrintableNetwork& network,
                  const WriteOptions& options) {
  const Network& original = network.original;
  std::vector<VariableId> gates;
  std::size_t entries = original.parameter_count();
  for (const VariableId id : original.topological_order()) {
    const Variable& variable = original[id];
    if (variable.mechanism == Mechanism::kTable) continue;
    if (format == NetworkFormat::kXdsl && variable.mechanism == Mechanism::kNoisyMax &&
        formats::idle_states(original, variable)) {
      continue;
    }
    entries -= variable.parameters.size();
    entries += checked_entry_count(original.variables(), variable, Mechanism::kTable);
    check_limit(entries, kMaxParameters,
                "table entries with " + quote(variable.name) + " expanded");
    gates.push_back(id);
  }
  check_room_to_write(original, entries, format, options);
  if (options.note && !gates.empty()) options.note(about_expanding(original, gates));
  for (const VariableId id : gates) {
    Variable& variable = network.variables[index(id)];
    variable.parameters = full_table(original, id);
    variable.mechanism = Mechanism::kTable;
    variable.details.forget_counts();
  }
}

/// A drawing from NET lies wholly above the top edge of the other formats' pages.
void move_onto_page(std::vector<Variable>& variables) {
  constexpr double kMargin = 40;
  double top = 0;
  for (const Variable& variable : variables) {
    const std::optional<Box>& box = variable.details.position;
    if (box && box->y > 0) return;
    if (box) top = std::min(top, box->y);
  }
  for (Variable& variable : variables) {
    if (auto& box = variable.details.position; box && top < 0) box->y = box->y - top + kMargin;
  }
}

void fit_details(NetworkFormat format, formats::PrintableNetwork& network,
                 const WriteOptions& options) {
  const auto has_details = [](const Variable& variable) { return variable.details != Details(); };
  if (format == NetworkFormat::kUai && options.note &&
      (network.details != Details() || std::ranges::any_of(network.variables, has_details))) {
    options.note(
        "UAI holds only tables, so captions, comments, positions, intervals, levels and counts of "
        "cases are left out (every other format would keep them)");
  }
  if (format != NetworkFormat::kNet) move_onto_page(network.variables);
}

NetworkFormat format_for(const std::filesystem::path& path, const WriteOptions& options) {
  const auto format = options.format ? options.format : format_by_extension(path);
  if (!format) {
    throw Error(Errc::kInvalidArgument,
                fmt::format("the name '{}' gives no format; choose its extension from {}",
                            path.string(), kWritable));
  }
  return *format;
}

}  // namespace

std::string print_network(const Network& network, NetworkFormat format,
                          const WriteOptions& options) {
  const FloatGuard guard;
  const auto print = printer_of(format);
  const Network written = formats::diagram_to_write(network, format, options);
  formats::PrintableNetwork printable{
      written.name().empty() ? "unknown" : written.name(),
      {.caption = written.description().caption, .comment = written.description().comment},
      {written.variables().begin(), written.variables().end()},
      written};
  expand_gates(format, printable, options);
  formats::add_diagram_nodes(printable, format);
  fit_details(format, printable, options);
  formats::rename_for(format, printable, options.note);
  if (format == NetworkFormat::kXdsl && options.note && !std::ranges::is_sorted(printable.order)) {
    options.note("XDSL lists parents before their children, so the order of the variables changes");
  }
  std::string text = print(printable);
  formats::check_text_size(text);
  return text;
}

std::string network_file_contents(const Network& network, const std::filesystem::path& path,
                                  const WriteOptions& options) {
  std::string text = print_network(network, format_for(path, options), options);
  if (formats::has_gzip_extension(path)) text = bytes::gzip(text);
  return text;
}

void write_network(const Network& network, const std::filesystem::path& path,
                   const WriteOptions& options) {
  const std::string contents = network_file_contents(network, path, options);
  AtomicFile file(path);
  file.write(contents);
  file.commit();
}

}  // namespace fulldo
