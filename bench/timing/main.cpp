// fulldo-bench: times each shape of query on each network. bench/run.py drives it through --json.

#include <fmt/format.h>
#include <tbb/global_control.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cstdio>
#include <exception>
#include <filesystem>
#include <fstream>
#include <map>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "bench/timing/analyses.hpp"
#include "bench/timing/core_limits.hpp"
#include "bench/timing/deciding.hpp"
#include "bench/timing/export.hpp"
#include "bench/timing/features.hpp"
#include "bench/timing/shapes.hpp"
#include "fulldo/compile.hpp"
#include "fulldo/network_file.hpp"

namespace fulldo::bench {
namespace {

using Json = nlohmann::ordered_json;
using Path = std::filesystem::path;

struct Arguments {
  std::vector<Path> models;
  std::vector<std::string> shapes;
  TimingOptions timing;
  CompileOptions compile;
  Path export_folder;
  Path cases_file;
  Path learning_file;
  Path customers_file;
  Path fitted_file;
  bool core_limits = false;
  bool json = false;
};

void add_options(CLI::App& app, Arguments& arguments) {
  std::vector<std::string> names{"none"};
  for (const Shape& shape : kShapes) {
    names.emplace_back(shape.name);
    if (shape.by_default) arguments.shapes.emplace_back(shape.name);
  }
  const std::map<std::string, SparseLayers> layers{{"faster", SparseLayers::kWhereFaster},
                                                   {"never", SparseLayers::kNever},
                                                   {"always", SparseLayers::kAlways}};
  const CLI::Range positive(1, 1 << 30);
  TimingOptions& timing = arguments.timing;

  app.option_defaults()->always_capture_default();
  app.add_option("models", arguments.models, "Network files or compiled circuits");
  app.add_option("--shape", arguments.shapes, "Shapes of query to time, with commas between")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->check(CLI::IsMember(names));
  app.add_option("--seconds", timing.budget.seconds, "Time for each shape; raise it to profile");
  app.add_option("--queries", timing.queries, "Different queries to go round")->check(positive);
  app.add_option("--min-queries", timing.budget.min_steps, "Time at least this many")
      ->check(positive);
  app.add_option("--rows", timing.batch_rows, "Rows in a batch")->check(positive);
  app.add_option("--threads", timing.threads, "For compiling and for queries")->check(positive);
  app.add_option("--prepares", timing.prepares, "Whether evaluators prepare repeated queries");
  app.add_option("--effort", arguments.compile.effort, "Of the search for a plan");
  app.add_option("--sparse", arguments.compile.sparse_layers, "Where to use sparse layers")
      ->transform(CLI::CheckedTransformer(layers));
  app.add_option("--export", arguments.export_folder,
                 "Save the circuit, and queries with their answers, in this folder");
  app.add_option("--export-cases", arguments.cases_file,
                 "Write --queries rows of CSV to this file");
  app.add_option("--analyses", arguments.learning_file,
                 "With --json, time the analyses, and write cases for a peer's EM to this file");
  app.add_option("--decide", arguments.customers_file,
                 "With --json and churn.bif, time decide, and write its customers to this file");
  app.add_option("--features", arguments.fitted_file,
                 "With --json, time each feature in C++ and C, and save a fitted circuit here");
  app.add_flag("--core-limits", arguments.core_limits, "Measure the core's own limits, as JSON");
  app.add_flag("--json", arguments.json, "One JSON object a model, in place of the table");
}

/// getrusage would also count the peak of the process that started this one.
double peak_resident_bytes() {
  std::ifstream status("/proc/self/status");
  for (std::string word; status >> word;) {
    if (double kibibytes = 0; word == "VmHWM:" && status >> kibibytes) return kibibytes * 1024;
  }
  return 0;
}

Circuit open_model(const Path& path, const CompileOptions& options, Json& report) {
  const Stopwatch watch;
  if (Circuit::is_circuit_file(path)) {
    Circuit circuit = Circuit::load(path);
    report["load_seconds"] = watch.seconds();
    return circuit;
  }
  const Network network = read_network(path);
  const double read_seconds = watch.seconds();
  Circuit circuit = compile(network, options);
  report["compile_seconds"] = watch.seconds() - read_seconds;
  report["read_seconds"] = read_seconds;
  return circuit;
}

void describe(const Circuit& circuit, Json& report) {
  const Network& network = circuit.network();
  std::size_t arcs = 0;
  for (const Variable& variable : network.variables()) arcs += variable.parents.size();
  report["variables"] = network.size();
  report["arcs"] = arcs;
  report["states"] = network.state_count();
  const CircuitStatistics statistics = circuit.statistics();
  report["terms"] = statistics.dense.empty() ? static_cast<double>(statistics.sparse.front().terms)
                                             : statistics.dense.front().terms;
  report["file_bytes"] = circuit.image().size();
}

Json measure(const Path& path, const Arguments& arguments) {
  const std::string file_name = path.filename().string();
  Json report{{"name", file_name.substr(0, file_name.find('.'))}};
  const Circuit circuit = open_model(path, arguments.compile, report);
  describe(circuit, report);

  for (const std::string& name : arguments.shapes) {
    const auto* const shape = std::ranges::find(kShapes, name, &Shape::name);
    if (shape == kShapes.end()) continue;
    const Timing timing = time_shape(circuit, *shape, arguments.timing);
    report["shapes"][name] = {{"microseconds", timing.microseconds},
                              {"first_microseconds", timing.first_microseconds},
                              {"step_microseconds", timing.step_microseconds},
                              {"log_probability", timing.log_probability}};
  }
  report["peak_bytes"] = peak_resident_bytes();

  if (!arguments.export_folder.empty()) {
    std::filesystem::create_directories(arguments.export_folder);
    circuit.save(arguments.export_folder / "circuit.fdc");
    export_for_peers(circuit, arguments.export_folder);
  }
  if (!arguments.cases_file.empty()) {
    export_cases(circuit.network(), arguments.timing.queries, arguments.cases_file);
  }
  if (!arguments.learning_file.empty()) {
    report["analyses"] = time_analyses(circuit, arguments.timing.budget, arguments.learning_file);
  }
  if (!arguments.customers_file.empty()) {
    report["decide"] =
        time_deciding(circuit.network(), arguments.timing.threads, arguments.customers_file);
  }
  if (!arguments.fitted_file.empty()) {
    report["features"] = time_features(circuit, arguments.timing.budget, arguments.fitted_file);
  }
  return report;
}

std::size_t column_width(const std::string& shape) {
  return std::max<std::size_t>(shape.size(), 9);
}

void print_header(const Arguments& arguments) {
  fmt::print("{:<18} {:>9} {:>9} {:>8}", "model", "compile-s", "terms", "MB");
  for (const std::string& shape : arguments.shapes) {
    if (shape != "none") fmt::print(" {:>{}}", shape, column_width(shape));
  }
  fmt::print("\n");
}

void print_line(const Json& report) {
  const std::string compile_seconds =
      report.contains("compile_seconds")
          ? fmt::format("{:.3f}", report["compile_seconds"].get<double>())
          : "-";
  fmt::print("{:<18} {:>9} {:>9.3g} {:>8.2f}", report["name"].get<std::string>(), compile_seconds,
             report["terms"].get<double>(), report["file_bytes"].get<double>() / 1e6);
  const Json shapes = report.value("shapes", Json::object());
  for (const auto& shape : shapes.items()) {
    const double microseconds = shape.value()["microseconds"];
    fmt::print(" {:>{}.{}f}", microseconds, column_width(shape.key()), microseconds < 100 ? 3 : 0);
  }
  fmt::print("\n");
}

Json core_limits() {
  return {{"multiply_adds", multiply_adds_a_second()},
          {"loads_16_kib", loads_a_second(std::size_t{16} << 10)},
          {"loads_512_kib", loads_a_second(std::size_t{512} << 10)},
          {"loads_8_mib", loads_a_second(std::size_t{8} << 20)},
          {"loads_512_mib", loads_a_second(std::size_t{512} << 20)}};
}

int run(const Arguments& arguments) {
  const tbb::global_control threads(tbb::global_control::max_allowed_parallelism,
                                    arguments.timing.threads);
  if (arguments.core_limits) fmt::print("{}\n", core_limits().dump());
  if (!arguments.json && !arguments.models.empty()) print_header(arguments);
  int status = 0;
  for (const Path& path : arguments.models) {
    try {
      const Json report = measure(path, arguments);
      arguments.json ? fmt::print("{}\n", report.dump()) : print_line(report);
    } catch (const std::exception& error) {
      fmt::print(stderr, "{}: {}\n", path.string(), error.what());
      status = 1;
    }
    std::fflush(stdout);
  }
  return status;
}

}  // namespace
}  // namespace fulldo::bench

int main(int argc, char** argv) {
  CLI::App app("Prints microseconds a query, or a row of a batch, for each shape of query.");
  fulldo::bench::Arguments arguments;
  fulldo::bench::add_options(app, arguments);
  app.require_option();
  CLI11_PARSE(app, argc, argv);
  return fulldo::bench::run(arguments);
}
