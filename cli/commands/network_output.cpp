#include "cli/commands/network_output.hpp"

#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/output.hpp"
#include "fulldo/network_file.hpp"

namespace fulldo::cli {
namespace {

WriteOptions write_options(const Settings& settings) {
  WriteOptions options;
  options.note = print_note;
  options.max_memory_bytes = settings.count("max_memory").value_or(options.max_memory_bytes);
  if (settings.has("to")) options.format = format_named(settings.text("to"));
  if (settings.text("output") == "-" && !options.format) {
    throw UsageError("standard output has no extension; give --to a format");
  }
  return options;
}

}  // namespace

void write_network_output(const Settings& settings, const Network& network) {
  const std::string& path = settings.text("output");
  const std::string contents = network_file_contents(network, path, write_options(settings));
  Output output(path, Output::Content::kNetwork);
  output.write(contents);
  output.commit();
}

void check_network_output(const Settings& settings, const Network& network) {
  const std::string& path = settings.text("output");
  WriteOptions quiet = write_options(settings);
  quiet.note = [](const std::string&) {};
  static_cast<void>(network_file_contents(network, path, quiet));
  const Output abandoned(path, Output::Content::kNetwork);
}

void write_circuit(Output& output, const Circuit& circuit) {
  const std::span<const std::byte> image = circuit.image();
  const std::string_view bytes(reinterpret_cast<const char*>(image.data()), image.size());
  // A circuit file's magic number starts with a line of its own.
  output.replace_only(bytes.substr(0, bytes.find('\n')), "a circuit file");
  output.write(bytes);
}

}  // namespace fulldo::cli
