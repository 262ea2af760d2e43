#include "tests/fuzz/targets.hpp"

#include <cstdint>

#include "tests/fuzz/claims.hpp"

namespace fulldo::testing {
namespace {

const FuzzTarget* chosen_target = nullptr;

}  // namespace

const std::map<std::string, FuzzTarget>& fuzz_targets() {
  static const auto targets = [] {
    std::map<std::string, FuzzTarget> all = {
        {"cases", fuzz_cases}, {"circuit", fuzz_circuit}, {"evidence", fuzz_evidence},
        {"graph", fuzz_graph}, {"learn", fuzz_learn},     {"settings", fuzz_settings}};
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
