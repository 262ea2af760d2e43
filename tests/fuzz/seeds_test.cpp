#include <filesystem>
#include <fstream>
#include <iterator>
#include <string>
#include <vector>

#include "fulldo/circuit.hpp"
#include "tests/catch.hpp"
#include "tests/fuzz/section_mutator.hpp"
#include "tests/fuzz/targets.hpp"

namespace fulldo::testing {
namespace {

TEST_CASE("every fuzz target accepts some seeds, refuses others, and faults on none") {
  for (const auto& [name, target] : fuzz_targets()) {
    if (target.section_kind != 0) continue;
    CAPTURE(name);
    int accepted = 0;
    int refused = 0;
    for (const char* folder : {"circuits/saved", "formats/fixtures", "fuzz/seeds"}) {
      for (const std::filesystem::path& path :
           std::filesystem::directory_iterator(std::filesystem::path(FULLDO_TESTS) / folder)) {
        CAPTURE(path);
        std::ifstream file(path, std::ios::binary);
        ++(target.run(std::string(std::istreambuf_iterator(file), {})) ? accepted : refused);
      }
    }
    CHECK(accepted > 0);
    CHECK(refused > 0);
  }
}

TEST_CASE("each section of a saved circuit can be changed so that it is accepted, and refused") {
  const MutateBytes drop_a_byte = [](std::uint8_t*, std::size_t size, std::size_t) {
    return size - 1;
  };
  for (const auto& [name, target] : fuzz_targets()) {
    if (target.section_kind == 0) continue;
    CAPTURE(name);
    int accepted = 0;
    int refused = 0;
    for (const std::filesystem::path& path :
         std::filesystem::directory_iterator(FULLDO_TESTS "/circuits/saved")) {
      const Circuit circuit = Circuit::load(path);
      if (!has_section(circuit.image(), target.section_kind)) continue;
      for (std::uint64_t seed = 0; seed < 12; ++seed) {
        CAPTURE(path, seed);
        const std::vector<std::byte> image =
            mutate_section(circuit.image(), target.section_kind, seed, drop_a_byte);
        ++(target.run({reinterpret_cast<const char*>(image.data()), image.size()}) ? accepted
                                                                                   : refused);
      }
    }
    CHECK(accepted > 0);
    CHECK(refused > 0);
  }
}

}  // namespace
}  // namespace fulldo::testing
