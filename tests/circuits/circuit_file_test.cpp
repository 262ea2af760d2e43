#include <unistd.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>
#include <limits>
#include <string>
#include <vector>

#include "circuits/ir/contents.hpp"
#include "circuits/ir/verify.hpp"
#include "fulldo/circuit.hpp"
#include "fulldo/make_network.hpp"
#include "tests/catch.hpp"
#include "tests/circuits/image.hpp"
#include "tests/inference/answers.hpp"
#include "tests/inference/generators.hpp"
#include "tests/inference/refusal.hpp"

namespace fulldo::testing {
namespace {

using Image = std::vector<std::byte>;

Image image_of(const Circuit& circuit) { return {circuit.image().begin(), circuit.image().end()}; }

Circuit small_circuit(int seed, SparseLayers layers = SparseLayers::kAlways) {
  Random random(seed);
  return compile(random_network(random, {.min_variables = 3, .max_variables = 4, .max_states = 3}),
                 {.sparse_layers = layers});
}

Errc refusal_of(const Image& image, const std::string& words = "") {
  return refusal([&] { (void)Circuit::copy_of(image); }, words);
}

class ScratchFolder {
 public:
  ScratchFolder() { std::filesystem::create_directories(path); }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() { std::filesystem::remove_all(path); }

  const std::filesystem::path path =
      std::filesystem::temp_directory_path() / ("fulldo-circuits-" + std::to_string(getpid()));
};

TEST_CASE("a saved circuit loads with the same bytes and the same answers") {
  const int seed = GENERATE(range(0, 20));
  CAPTURE(seed);
  Random random(seed);
  const Network network = random_network(random);
  const std::vector<Scenario> rows = random_scenarios(random, network, 4);
  Evaluator compiled(compile(network));
  const ScratchFolder folder;
  compiled.circuit().save(folder.path / "circuit.fdc");

  for (const Circuit& circuit : {Circuit::load(folder.path / "circuit.fdc"),
                                 Circuit::view_of(compiled.circuit().image()), compile(network)}) {
    REQUIRE(image_of(circuit) == image_of(compiled.circuit()));
    Evaluator loaded(circuit);
    require_identical(ask(loaded, rows), ask(compiled, rows));
  }
}

TEST_CASE("a loaded circuit is untouched when its file is overwritten in place") {
  const ScratchFolder folder;
  const Circuit saved = small_circuit(1);
  saved.save(folder.path / "circuit.fdc");
  const Circuit loaded = Circuit::load(folder.path / "circuit.fdc");
  std::ofstream(folder.path / "circuit.fdc") << "gone";
  REQUIRE(image_of(loaded) == image_of(saved));
  REQUIRE(refusal([&] { (void)Circuit::load(folder.path / "circuit.fdc"); }, "circuit.fdc: ") ==
          Errc::kInvalidCircuit);
  REQUIRE(refusal([&] { (void)Circuit::load(folder.path / "none.fdc"); }, "none.fdc") == Errc::kIo);
}

TEST_CASE("every truncation and every altered byte is refused") {
  const Image image = image_of(small_circuit(2));
  for (std::size_t size = 0; size < image.size(); ++size) {
    CAPTURE(size);
    const Image start(image.begin(), image.begin() + static_cast<std::ptrdiff_t>(size));
    REQUIRE(refusal_of(start, size < kVersionAt ? "not a circuit file" : "truncated") ==
            Errc::kInvalidCircuit);
    Image altered = image;
    altered[size] ^= std::byte{0x10};
    REQUIRE(refusal_of(altered) == Errc::kInvalidCircuit);
  }
}

TEST_CASE("a newer format is refused as newer") {
  Image image = image_of(small_circuit(3));
  write_at(image, kVersionAt, read_at<std::uint32_t>(image, kVersionAt) + 1);
  REQUIRE(refusal_of(image, "upgrade") == Errc::kInvalidCircuit);
}

TEST_CASE("an unknown section is skipped unless it is required") {
  const Circuit circuit = small_circuit(4);
  Image image = image_of(circuit);
  const std::size_t last =
      kHeaderBytes + kSectionEntryBytes * (read_at<std::uint32_t>(image, kSectionCountAt) - 1);
  write_at<std::uint32_t>(image, last, 99);
  repair_checksum(image);
  REQUIRE(refusal_of(image, "newer release") == Errc::kInvalidCircuit);

  write_at<std::uint32_t>(image, last + 4, 0);
  repair_checksum(image);
  REQUIRE(Circuit::copy_of(image).statistics().sparse.size() ==
          circuit.statistics().sparse.size() - 1);
}

TEST_CASE("a misaligned image is refused in place and accepted as a copy") {
  const Circuit circuit = small_circuit(5);
  Image shifted(circuit.image().size() + 1);
  std::ranges::copy(circuit.image(), shifted.begin() + 1);
  const std::span<const std::byte> image = std::span(shifted).subspan(1);
  REQUIRE(refusal([&] { (void)Circuit::view_of(image); }, "aligned") == Errc::kInvalidArgument);
  REQUIRE(image_of(Circuit::copy_of(image)) == image_of(circuit));
}

TEST_CASE("a forged file with a good checksum is refused, or runs without a fault") {
  const int seed = GENERATE(range(0, 9));
  CAPTURE(seed);
  Random random(seed);
  const Image image =
      image_of(small_circuit(seed, std::array{SparseLayers::kNever, SparseLayers::kAlways,
                                              SparseLayers::kAlone}[seed % 3]));
  std::size_t refused = 0;
  std::size_t ran = 0;
  for (int trial = 0; trial < 400; ++trial) {
    Image forged = image;
    const std::size_t at = kSectionCountAt + 4 * random.below((image.size() - kSectionCountAt) / 4);
    const auto word = read_at<std::uint32_t>(forged, at);
    write_at(forged, at, std::array{word + 1, word - 1, 0U, 1U << 31U, ~0U}[random.below(5)]);
    repair_checksum(forged);
    try {
      Evaluator evaluator(Circuit::copy_of(forged));
      const std::vector<Scenario> rows = random_scenarios(random, evaluator.circuit().network(), 3);
      (void)ask(evaluator, rows);
      (void)ask_in_batch(evaluator, rows);
      ++ran;
    } catch (const Error&) {
      ++refused;
    }
  }
  REQUIRE(refused > 50);
  REQUIRE(ran > 10);
}

TEST_CASE("a bundle may neither read its own results nor weigh a sum that it lacks") {
  const Circuit circuit = small_circuit(0);
  const auto verify = [&](std::uint32_t read, double spare_weight) {
    const std::vector<std::uint8_t> abilities(circuit.network().size());
    const std::array layers{ir::SparseLayer{ir::Opcode::kBundleOf2, 1, 2}};
    const std::array<std::uint32_t, 4> slots{4, ir::kOneSlot, 4, read};
    const std::array<double, 8> weights{0.5, 0.5, 0, 0, 0.5, 0.5, 0, spare_weight};
    verify_tape(circuit.contents().factors, {.slot_count = 8,
                                             .evidence_slot = 4,
                                             .abilities = abilities,
                                             .layers = layers,
                                             .slots = slots,
                                             .weights = weights});
  };
  REQUIRE_NOTHROW(verify(ir::kOneSlot, 0));
  CHECK(refusal([&] { verify(5, 0); }, "reads a slot that it writes") == Errc::kInvalidCircuit);
  CHECK(refusal([&] { verify(ir::kOneSlot, 1e-320); }, "spare weight") == Errc::kInvalidCircuit);
}

TEST_CASE("forged classes of states and slices are refused, or run without a fault") {
  const Image image =
      image_of(Circuit::load(std::filesystem::path(FULLDO_SAVED_CIRCUITS) / "v1-sliced.fdc"));
  const auto classes_at = read_at<std::uint64_t>(image, kHeaderBytes + 2 * kSectionEntryBytes + 8);
  std::size_t refused = 0;
  std::size_t ran = 0;
  for (std::size_t at = classes_at; at < image.size(); at += 4) {
    for (const std::uint32_t word : {0U, 1U, 2U, 3U, 4U, 1U << 31U, ~0U}) {
      Image forged = image;
      write_at(forged, at, word);
      repair_checksum(forged);
      try {
        Evaluator evaluator(Circuit::copy_of(forged));
        const Network& network = evaluator.circuit().network();
        Query query(network);
        query.observe("Test", "yes");
        std::vector<State> sample(network.size());
        evaluator.sample(query, sample, 0);
        std::vector<Wide> sweep(4);
        evaluator.sweep(query.intervene("B", "d"), sweep, {{network.id("B")}});
        ++ran;
      } catch (const Error&) {
        ++refused;
      }
    }
  }
  REQUIRE(refused > 50);
  REQUIRE(ran > 50);
}

TEST_CASE("changed parameters give the changed network's answers, and leave the old circuit") {
  const int seed = GENERATE(range(0, 40));
  CAPTURE(seed);
  Random random(seed);
  const Network network = random_network(random);
  std::vector<Variable> variables(network.variables().begin(), network.variables().end());
  for (Variable& variable : variables) {
    variable.parameters = random_variable(random, variables, variable.states.size(),
                                          variable.parents, variable.mechanism)
                              .parameters;
  }
  const Network changed(network.name(), variables);
  const std::vector<Scenario> rows = random_scenarios(random, network, 4);
  Evaluator before(compile(network));
  Evaluator after(before.circuit().with_parameters(changed));
  require_answers(after, rows, ask(Oracle(changed), rows));
  Evaluator saved(Circuit::copy_of(after.circuit().image()));
  require_answers(saved, rows, ask(Oracle(changed), rows));
  require_answers(before, rows, ask(Oracle(network), rows));

  variables.front().name = "another";
  REQUIRE(refusal([&] { (void)before.circuit().with_parameters({"", variables}); }) ==
          Errc::kInvalidArgument);
}

// These files are never written again: each stands for what users saved in its format version.
TEST_CASE("circuits saved in every format version open and answer") {
  const std::string name = GENERATE("v1-general.fdc", "v1-declared.fdc");
  CAPTURE(name);
  Evaluator evaluator(Circuit::load(std::filesystem::path(FULLDO_SAVED_CIRCUITS) / name));
  const Network& network = evaluator.circuit().network();
  REQUIRE(network.size() == 3);
  REQUIRE(network[network.id("Alarm")].mechanism == Mechanism::kNoisyMax);
  Query query(network);
  query.observe("Alarm", "on");

  // The alarm stays off with probability 0.9, times 0.2 for a fire and 0.5 for smoke.
  const double with_fire = 1 - 0.9 * 0.2 * 0.5;
  const double without_fire = 1 - 0.9 * (0.75 + 0.25 * 0.5);
  const double evidence = 0.1 * with_fire + 0.9 * without_fire;
  std::vector<double> marginals(6);
  require_close(to_real(evaluator.marginals(query, marginals)), evidence);
  require_close(marginals[0], 0.1 * with_fire / evidence);
  std::vector<Wide> sweep(6);
  evaluator.sweep(query, sweep);
  require_close(to_reals(sweep),
                {with_fire, without_fire, 1 - 0.9 * 0.92 * 0.5, 1 - 0.9 * 0.92, 1, 0});
}

TEST_CASE("a saved circuit with every detail opens whole, and a new table keeps them") {
  const Circuit circuit =
      Circuit::load(std::filesystem::path(FULLDO_SAVED_CIRCUITS) / "v1-details.fdc");
  const Network& network = circuit.network();
  CHECK(network.description() == Description{"A well", "Made up."});
  const Details depth{.caption = "Depth in m",
                      .comment = "Measured\nin spring.",
                      .position = Box{120, -60, 80, 40},
                      .edges = {0, 10, std::numeric_limits<double>::infinity()},
                      .row_counts = {40},
                      .prior_strength = 1.5,
                      .forced_states = {1}};
  const Details yield{.state_captions = {"Too little", ""}, .levels = {4, 2}, .was_hidden = true};
  CHECK(network[VariableId{0}].details == depth);
  CHECK(network[VariableId{1}].details == yield);
  Query query(network);
  query.observe("Depth in m", "12").observe("Yield", "4");
  require_close(to_real(Evaluator(circuit).probability(query)), 0.75 * 0.2);

  const Circuit changed = with_table(circuit, "Yield", {1, 0, 0, 1});
  CHECK(changed.network().description() == network.description());
  CHECK(changed.network()[VariableId{0}].details == depth);
  CHECK(changed.network()[VariableId{1}].details == yield);
}

TEST_CASE("details are an optional last section, which a network without any lacks") {
  const Circuit plain = small_circuit(6);
  const Network& network = plain.network();
  const Network described(network.name(), {network.variables().begin(), network.variables().end()},
                          {}, {.comment = "A remark"});
  Image image = image_of(compile(described, {.sparse_layers = SparseLayers::kAlways}));
  const auto sections = read_at<std::uint32_t>(plain.image(), kSectionCountAt);
  REQUIRE(read_at<std::uint32_t>(image, kSectionCountAt) == sections + 1);
  // This is how a release that does not know the section sees it.
  write_at<std::uint32_t>(image, kHeaderBytes + kSectionEntryBytes * sections, 99);
  repair_checksum(image);
  CHECK(Circuit::copy_of(image).network().description() == Description());
}

TEST_CASE("saving replaces a circuit, and no other file") {
  const ScratchFolder folder;
  small_circuit(1).save(folder.path / "a");
  small_circuit(2).save(folder.path / "a");
  CHECK(image_of(Circuit::load(folder.path / "a")) == image_of(small_circuit(2)));
  std::ofstream(folder.path / "mine.bif") << "network mine {}";
  CHECK(refusal([&] { small_circuit(1).save(folder.path / "mine.bif"); }, "not a circuit file") ==
        Errc::kInvalidArgument);
  CHECK(std::filesystem::file_size(folder.path / "mine.bif") == 15);
}

TEST_CASE("a saved circuit with classes of states and slices opens and answers") {
  const Circuit circuit =
      Circuit::load(std::filesystem::path(FULLDO_SAVED_CIRCUITS) / "v1-sliced.fdc");
  REQUIRE(circuit.statistics().reduced_states);
  REQUIRE(circuit.statistics().dense[0].slices > 1);
  // An allele passes from A to B to C. It is a, b or c with probability 1/8, 1/4 and 5/8, and the
  // test then says yes with 3/4, 1/2 and 1/2. For d it never does.
  Query query(circuit.network());
  query.observe("Test", "yes");
  std::vector<Wide> sweep(4);
  const Wide evidence = Evaluator(circuit).sweep(query, sweep, {{circuit.network().id("B")}});
  require_close(to_real(evidence), 0.125 * 0.75 + 0.875 * 0.5);
  require_close(to_reals(sweep), {0.75, 0.5, 0.5, 0});

  // A release that does not know these sections must refuse the file.
  for (std::uint32_t i = 2; i < read_at<std::uint32_t>(circuit.image(), kSectionCountAt); ++i) {
    const std::size_t entry = kHeaderBytes + kSectionEntryBytes * i;
    CHECK(read_at<std::uint32_t>(circuit.image(), entry) >= 7);
    CHECK(read_at<std::uint32_t>(circuit.image(), entry + 4) == 1);
  }
}

TEST_CASE("a saved circuit with every opcode opens and answers") {
  Evaluator evaluator(
      Circuit::load(std::filesystem::path(FULLDO_SAVED_CIRCUITS) / "v1-every-opcode.fdc"));
  const Network& network = evaluator.circuit().network();
  REQUIRE(network.size() == 6);
  Random random(0);
  const std::vector<Scenario> rows = same_pattern_scenarios(random, network, 9, leaves_of(network));
  require_answers(evaluator, rows, ask(Oracle(network), rows));
}

}  // namespace
}  // namespace fulldo::testing
