#include <array>
#include <atomic>
#include <cstdint>
#include <cstdlib>
#include <new>
#include <string_view>
#include <vector>

#include "fulldo/fulldo.h"
#include "fulldo/make_network.hpp"
#include "fulldo/prepared_query.hpp"
#include "tests/catch.hpp"
#include "tests/inference/answers.hpp"
#include "tests/inference/generators.hpp"

namespace {

std::atomic<std::size_t> allocations = 0;

/// From this count on, there is no more memory.
std::atomic<std::size_t> most_allocations = SIZE_MAX;

void* counted(void* memory) {
  if (memory == nullptr || allocations >= most_allocations) {
    std::free(memory);
    throw std::bad_alloc();
  }
  ++allocations;
  return memory;
}

}  // namespace

// The array forms of new call these. They are kept out of line because g++
// otherwise sees free() meet the result of new, and warns.
[[gnu::noinline]] void* operator new(std::size_t size) { return counted(std::malloc(size + 1)); }
[[gnu::noinline]] void* operator new(std::size_t size, std::align_val_t alignment) {
  const auto step = static_cast<std::size_t>(alignment);
  return counted(std::aligned_alloc(step, (size / step + 1) * step));
}
// AddressSanitizer has one of its own, which would not match the delete below.
void* operator new(std::size_t size, const std::nothrow_t&) noexcept {
  ++allocations;
  return std::malloc(size + 1);
}
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t) noexcept { operator delete(memory); }
void operator delete(void* memory, std::align_val_t) noexcept { operator delete(memory); }
void operator delete(void* memory, std::size_t, std::align_val_t) noexcept {
  operator delete(memory);
}

namespace fulldo::testing {
namespace {

TEST_CASE("no query allocates, not even an evaluator's first") {
  const int seed = GENERATE(range(0, 60));
  CAPTURE(seed);
  Random random(seed);
  const Network network = random_network(random, kMidSize);
  const std::vector<Scenario> rows =
      seed < 40 ? random_scenarios(random, network, 20) : incomplete_scenarios(random, network, 20);
  const BatchArrays arrays(network, rows);
  std::vector<Query> queries;
  queries.reserve(rows.size());
  for (const Scenario& row : rows) queries.push_back(to_query(network, row));
  const VariableList asked = seed % 2 == 0 ? random_variables(random, network) : VariableList();

  const std::size_t width = state_count(network, asked);
  std::vector<Wide> evidence(rows.size());
  std::vector<Wide> theta(parameter_count(network, asked));
  std::vector<Wide> wides(rows.size() * width);
  std::vector<double> doubles(rows.size() * width);

  const std::size_t before_set_up = allocations;
  const std::vector<CompileOptions> variants = option_variants();
  Evaluator evaluator(compile(network, variants[random.below(variants.size())]));
  PreparedQuery prepared(evaluator.circuit(), {Question::kMarginals, {variable_at(0)}, {}, asked});
  const std::size_t before = allocations;

  for (Query& query : queries) {
    evidence[0] = evaluator.probability(query);
    evaluator.marginals(query, std::span(doubles).first(width), asked);
    evaluator.joints(query, std::span(wides).first(width), asked);
    evaluator.sweep(query, std::span(wides).first(width), asked);
    evaluator.derivatives(query, theta, std::span(wides).first(width), Derivative::kCausal, asked);
    (void)evaluator.reaches_evidence(query);
    query.clear().observe("v0", "s0").intervene("v1", "s0");
  }
  evaluator.probability(arrays.view(), evidence);
  evaluator.marginals(arrays.view(), evidence, doubles, asked);
  evaluator.joints(arrays.view(), evidence, wides, asked);
  evaluator.sweep(arrays.view(), evidence, wides, asked);
  evaluator.sweep(arrays.view(), evidence, doubles, Scale::kLog, asked);
  for (const State state : {0, kNone}) prepared.run({&state, 1}, std::span(doubles).first(width));
  const std::size_t after = allocations;

  REQUIRE(before > before_set_up);  // The count is live.
  CHECK(after == before);
}

/// Opens a circuit from C, and asks for a P(e) that is too small for a double.
fulldo_status underflow_from_c(std::span<const std::byte> image) {
  fulldo_circuit* circuit = nullptr;
  fulldo_evaluator* evaluator = nullptr;
  const std::array<std::int32_t, 2> findings = {0, 0};
  const fulldo_query query{1, findings.data(), findings.size()};
  double answer = 0;
  fulldo_status status = fulldo_circuit_copy_of(image.data(), image.size(), &circuit);
  if (status == FULLDO_OK) status = fulldo_evaluator_new(circuit, 1, &evaluator);
  if (status == FULLDO_OK)
    status = fulldo_probability(evaluator, &query, FULLDO_LINEAR, &answer, 1);
  fulldo_evaluator_free(evaluator);
  fulldo_circuit_free(circuit);
  return status;
}

TEST_CASE("C gets a status and a message, wherever the memory runs out") {
  const Circuit circuit = compile(make_network(
      "rare", {{"A", {"yes", "no"}, {}, {1e-200, 1}}, {"B", {"yes", "no"}, {}, {1e-200, 1}}}));
  int failures = 0;
  for (std::size_t allowed = 0; true; ++allowed) {
    most_allocations = allocations + allowed;
    const fulldo_status status = underflow_from_c(circuit.image());
    most_allocations = SIZE_MAX;
    const std::string_view message = fulldo_last_error();
    CAPTURE(allowed, message);
    if (message.find("FULLDO_LOG") != std::string_view::npos) break;
    REQUIRE((status == FULLDO_OUT_OF_MEMORY || status == FULLDO_OUT_OF_RANGE));
    REQUIRE(!message.empty());
    failures += status == FULLDO_OUT_OF_MEMORY ? 1 : 0;
  }
  CHECK(failures > 20);
}

}  // namespace
}  // namespace fulldo::testing
