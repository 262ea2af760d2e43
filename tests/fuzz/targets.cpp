#include "tests/fuzz/targets.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <vector>

#include "cli/cases/case_rows.hpp"
#include "fulldo/adjustment.hpp"
#include "fulldo/compile.hpp"
#include "fulldo/error.hpp"
#include "fulldo/evaluator.hpp"
#include "fulldo/evidence_file.hpp"
#include "fulldo/identification.hpp"
#include "fulldo/make_network.hpp"
#include "fulldo/network_file.hpp"
#include "tests/fuzz/claims.hpp"

namespace fulldo::testing {
namespace {

/// Larger inputs are read, but using them would leave the fuzzer few runs.
constexpr std::size_t kMostParametersUsed = 2000;

/// A path to a file in memory, which holds the bytes until the next call.
std::string file_with(std::string_view bytes) {
  static const int descriptor = memfd_create("input", 0);
  expect(ftruncate(descriptor, 0) == 0 &&
             pwrite(descriptor, bytes.data(), bytes.size(), 0) == std::ssize(bytes),
         "the input can be written");
  return "/proc/self/fd/" + std::to_string(descriptor);
}

/// Its names are awkward in the ways that readers of findings must handle.
const Circuit& clinic() {
  static const Circuit circuit = compile(
      make_network("clinic", {{"Dose", {"1", "2.5", ">=7.5"}, {}, {0.2, 0.3, 0.5}},
                              {"Fever", {"TRUE", "FALSE"}, {"Dose"}, {1, 0, 0.4, 0.6, 0.1, 0.9}},
                              {"fever", {"NA", "=a, b"}, {"Fever"}, {0.7, 0.3, 0, 1}},
                              {"Größe cm", {"low", "Low", "?"}, {}, {0.5, 0.25, 0.25}}}));
  return circuit;
}

std::size_t number_count(const Network& network) {
  std::size_t count = 0;
  for (const Variable& variable : network.variables()) {
    count += variable.details.edges.size() + variable.details.levels.size();
  }
  return count;
}

void use_network(const Network& network, NetworkFormat written) {
  const WriteOptions renaming{.note = [](const std::string&) {}};
  std::string text;
  if (is_accepted([&] { text = print_network(network, written, renaming); })) {
    const Network copy = parse_network(text, written, "copy", {.uai_order = UaiOrder::kStandard});
    expect(copy.state_count() == network.state_count(), "what is written reads back");
    expect(written == NetworkFormat::kUai || number_count(copy) == number_count(network),
           "intervals and levels read back");
  }
  const CompileOptions options{
      .effort = 0, .max_memory_bytes = kMostWorkspaceUsed, .max_work = kMostWork};
  std::optional<Circuit> circuit;
  if (!is_accepted([&] { circuit = compile(network, options); })) return;
  Query query(network);
  const VariableId last = network.topological_order().back();
  query.observe_likelihood(last, std::vector<double>(network[last].states.size(), 1));
  expect(std::abs(Evaluator(*circuit).probability(query).log()) < 1e-9, "all worlds sum to 1");
}

bool fuzz_network(std::string_view bytes, NetworkFormat format) {
  // The length chooses the options, so that every input is a plain file.
  ReadOptions options{.normalize = bytes.size() % 3 == 0};
  if (bytes.size() % 7 != 0) options.format = format;
  std::optional<Network> network;
  if (!is_accepted([&] { network = read_network(file_with(bytes), options); })) return false;
  const auto is_small = [](const Variable& variable) { return variable.parents.size() < 6; };
  if (network->parameter_count() <= kMostParametersUsed &&
      std::ranges::all_of(network->variables(), is_small)) {
    using enum NetworkFormat;
    use_network(*network, std::array{kBif, kXmlBif, kXdsl, kNet, kUai}[bytes.size() % 5]);
  }
  return true;
}

/// DOT, dagitty and lists of arcs.
bool fuzz_graph(std::string_view bytes) {
  std::optional<Network> graph;
  if (!is_accepted([&] { graph = read_network(file_with(bytes), {.tables_optional = true}); }))
    return false;
  if (graph->size() < 2 || graph->size() > kMostParametersUsed) return true;
  const VariableId first = graph->topological_order().front();
  const VariableId last = graph->topological_order().back();
  const bool is_identifiable = Identification(*graph).is_identifiable({{{first, 0}}, {last}});
  expect(is_identifiable || !minimal_adjustment(*graph, first, last), "a back door identifies");
  return true;
}

bool fuzz_evidence(std::string_view bytes) {
  const Network& network = clinic().network();
  std::vector<FileFinding> findings;
  if (!is_accepted([&] { findings = read_evidence(file_with(bytes), network); })) return false;
  Query query(network);
  for (const FileFinding& finding : findings) {
    query.observe_likelihood(finding.variable, finding.weights);
  }
  static Evaluator evaluator(clinic());
  expect(!std::isnan(evaluator.probability(query).log()), "P(e) is a number");
  return true;
}

bool fuzz_cases(std::string_view bytes) {
  const Query shared(clinic().network());
  const std::string encoding = bytes.starts_with("\xFF\xFE") ? "utf-16" : "";
  static Evaluator evaluator(clinic());
  return is_accepted([&] {
    cli::CaseFile file(file_with(bytes), encoding, {shared});
    cli::CaseRows rows(file, shared);
    cli::CsvWriter writer(bytes.size() % 2 == 0);
    std::size_t before = 0;
    while (const auto records = file.read({2, 4})) {
      rows.load(*records, before);
      before += records->size();
      std::vector<Wide> evidence(rows.size());
      expect(is_accepted([&] { evaluator.probability(rows.batch(), evidence); }),
             "rows that were read can be answered");
      for (std::size_t row = 0; row < rows.size(); ++row) rows.begin_answer(row, writer).end_row();
      is_accepted([&] { (void)rows.weights(0); });
    }
  });
}

const FuzzTarget* chosen_target = nullptr;

}  // namespace

const std::map<std::string, FuzzTarget>& fuzz_targets() {
  static const auto targets = [] {
    std::map<std::string, FuzzTarget> all = {{"cases", fuzz_cases},
                                             {"circuit", fuzz_circuit},
                                             {"evidence", fuzz_evidence},
                                             {"graph", fuzz_graph}};
    for (const char* name : {"bif", "xmlbif", "xdsl", "net", "dne", "dsc", "uai", "opsa"}) {
      all[name] = [format = format_named(name)](std::string_view bytes) {
        return fuzz_network(bytes, format);
      };
    }
    return all;
  }();
  return targets;
}

// NOLINTBEGIN(readability-identifier-naming): libFuzzer calls these.

/// The first argument is --TARGET, which libFuzzer passes over.
extern "C" int LLVMFuzzerInitialize(const int* argc, char*** argv) {
  expect(*argc > 1, "a target is named");
  chosen_target = &fuzz_targets().at(std::string((*argv)[1]).substr(2));
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  (*chosen_target)({reinterpret_cast<const char*>(bytes), size});
  return 0;
}

// NOLINTEND(readability-identifier-naming)

}  // namespace fulldo::testing
