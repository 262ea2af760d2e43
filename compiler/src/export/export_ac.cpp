#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <iterator>
#include <nlohmann/json.hpp>

#include "circuits/support/float_guard.hpp"
#include "compiler/src/export/operations.hpp"
#include "compiler/src/options.hpp"
#include "compiler/src/scalar/polynomial.hpp"
#include "fulldo/error.hpp"
#include "fulldo/export.hpp"

namespace fulldo {
namespace {

/// In ASCII, so that no reader finds the end of a line in a name.
std::string describe(const Variable& variable) {
  constexpr std::array kMechanisms = {"table", "noisy-max", "logic"};
  const nlohmann::ordered_json description = {
      {"name", variable.name},
      {"states", variable.states},
      {"parents", variable.parents},
      {"mechanism", kMechanisms.at(static_cast<std::size_t>(variable.mechanism))}};
  return description.dump(-1, ' ', true);
}

}  // namespace

std::string export_ac(const Network& network, const CompileOptions& compiling) {
  const FloatGuard guard;
  if (needs_solving(network)) return export_ac(compiler::solved_for(network, compiling), compiling);
  // With its line of text, as measured on a grid of 14 by 14.
  constexpr std::uint64_t kBytesForATerm = 75;
  const std::size_t max_terms =
      std::min<std::uint64_t>(kMaxAcExportTerms, compiling.max_memory_bytes / kBytesForATerm);
  const std::optional<compiler::RootedCircuit> rooted =
      compiler::polynomial(network, compiling, max_terms);
  if (!rooted) {
    const std::string more_memory = ", or raise " + setting("max_memory");
    throw Error(Errc::kTooLarge,
                fmt::format("the scalar circuit would pass the limit of {} multiply-adds; compile "
                            "the network to a circuit file instead, which stores whole layers{}",
                            max_terms, max_terms < kMaxAcExportTerms ? more_memory : ""));
  }
  const std::span<const Variable> variables = network.variables();
  std::string text = fmt::format("fulldo-ac 1\nvariables {}\n", variables.size());
  const auto out = std::back_inserter(text);
  for (const Variable& variable : variables) text += describe(variable) + '\n';
  const compiler::Operations operations(rooted->circuit);
  fmt::format_to(out, "nodes {}\n", operations.node_count());
  for (std::size_t v = 0; v < variables.size(); ++v) {
    for (std::size_t state = 0; state < variables[v].states.size(); ++state) {
      fmt::format_to(out, "lambda {} {}\n", v, state);
    }
  }
  for (std::size_t v = 0; v < variables.size(); ++v) {
    const std::size_t states = variables[v].states.size();
    for (std::size_t i = 0; i < variables[v].parameters.size(); ++i) {
      fmt::format_to(out, "theta {} {} {} {}\n", v, i / states, i % states,
                     variables[v].parameters[i]);
    }
  }
  operations.for_each([&](bool is_sum, std::span<const std::uint32_t> operands) {
    text += is_sum ? '+' : '*';
    for (const std::uint32_t operand : operands) fmt::format_to(out, " {}", operand);
    text += '\n';
  });
  return text;
}

}  // namespace fulldo
