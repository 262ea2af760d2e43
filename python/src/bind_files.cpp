// Networks, circuits and evidence, to and from files and bytes.

#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <filesystem>
#include <optional>
#include <string>

#include "fulldo/evidence_file.hpp"
#include "model/front/numbers.hpp"
#include "python/src/bindings.hpp"
#include "python/src/names.hpp"

namespace fulldo::python {
namespace {

using Path = std::filesystem::path;
using Name = std::optional<std::string>;

std::optional<NetworkFormat> format_if_named(const Name& name) {
  return name ? std::optional(format_named(*name)) : std::nullopt;
}

ReadOptions read_options(const Name& format, bool normalize, const Name& uai_order,
                         const Name& encoding, std::uint64_t max_memory) {
  ReadOptions options = reading_within(max_memory);
  options.normalize = normalize;
  options.format = format_if_named(format);
  options.encoding = encoding.value_or("");
  if (uai_order == "agrum") options.uai_order = UaiOrder::kAgrum;
  if (uai_order == "standard") options.uai_order = UaiOrder::kStandard;
  if (uai_order && !options.uai_order) {
    throw Error(Errc::kInvalidArgument, "uai_order must be 'standard' or 'agrum'");
  }
  return options;
}

Engine read(const Path& path, const Name& format, bool normalize, const Name& uai_order,
            const Name& encoding, const std::vector<Path>& with_files,
            std::optional<double> mission_time, std::uint64_t max_memory) {
  ReadOptions options = read_options(format, normalize, uai_order, encoding, max_memory);
  options.with_files = with_files;
  options.mission_time = mission_time;
  return {without_gil([&] { return read_model(path, options); }), max_memory};
}

Engine parse(const std::string& text, const Name& format, bool normalize, const Name& uai_order,
             std::optional<double> mission_time, std::uint64_t max_memory) {
  ReadOptions options = read_options(format, normalize, uai_order, "utf-8", max_memory);
  options.mission_time = mission_time;
  return {{without_gil([&] { return parse_network(text, options.format, "<text>", options); })},
          max_memory};
}

void write(const Engine& engine, const Path& path, const Name& format) {
  without_gil([&] {
    write_network(engine.network(), path,
                  {format_if_named(format), note, engine.max_memory_bytes()});
  });
}

std::string print(const Engine& engine, const std::string& format) {
  return without_gil([&] {
    return print_network(engine.network(), format_named(format),
                         {.note = note, .max_memory_bytes = engine.max_memory_bytes()});
  });
}

Engine load(const Path& path, std::uint64_t max_memory) {
  const Circuit circuit = without_gil([&] { return Circuit::load(path, max_memory); });
  return {{circuit.network(), circuit}, max_memory};
}

Engine from_bytes(const nb::bytes& bytes, std::uint64_t max_memory) {
  const std::span image(static_cast<const std::byte*>(bytes.data()), bytes.size());
  const Circuit circuit = without_gil([&] { return Circuit::copy_of(image); });
  return {{circuit.network(), circuit}, max_memory};
}

void save(const Engine& engine, const Path& path) {
  without_gil([&] { engine.model().circuit.value().save(path); });
}

nb::bytes to_bytes(const Engine& engine) {
  const std::span<const std::byte> image = engine.model().circuit.value().image();
  return nb::bytes(image.data(), image.size());
}

nb::dict evidence_in(const Engine& engine, const Path& path, const Name& encoding) {
  const Network& network = engine.network();
  nb::dict findings;
  for (const auto& [variable, weights, state] : without_gil([&] {
         return read_evidence(path, network, encoding.value_or(""), engine.max_memory_bytes());
       })) {
    nb::dict likelihood;
    for (State each = 0; !state && each < std::ssize(weights); ++each) {
      likelihood[engine.name(variable, each)] = weights[static_cast<std::size_t>(each)];
    }
    findings[engine.name(variable)] =
        state ? engine.name(variable, *state) : nb::object(likelihood);
  }
  return findings;
}

}  // namespace

void bind_files(nb::module_& module) {
  define(module, "parse_bytes", front::parse_bytes);
  define(module, "read", read);
  define(module, "parse", parse);
  define(module, "write", write);
  define(module, "to_text", print);
  define(module, "load", load);
  define(module, "from_bytes", from_bytes);
  define(module, "save", save);
  define(module, "to_bytes", to_bytes);
  define(module, "read_evidence", evidence_in);
}

}  // namespace fulldo::python
