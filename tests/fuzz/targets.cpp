#include "tests/fuzz/targets.hpp"

namespace fulldo::testing {

const std::map<std::string, FuzzTarget>& fuzz_targets() {
  static const auto targets = [] {
    std::map<std::string, FuzzTarget> all = {{"cases", {fuzz_cases}},
                                             {"circuit", {fuzz_circuit}},
                                             {"circuit-tape", {fuzz_circuit, 4}},
                                             {"circuit-details", {fuzz_circuit, 5}},
                                             {"circuit-diagram", {fuzz_circuit, 6}},
                                             {"circuit-classes", {fuzz_circuit, 7}},
                                             {"circuit-slices", {fuzz_circuit, 8}},
                                             {"circuit-formulas", {fuzz_circuit, 9}},
                                             {"evidence", {fuzz_evidence}},
                                             {"graph", {fuzz_graph}},
                                             {"learn", {fuzz_learn}},
                                             {"settings", {fuzz_settings}}};
    for (const char* name : {"bif", "xmlbif", "xdsl", "net", "dne", "dsc", "uai", "opsa"}) {
      all[name].run = [format = format_named(name)](std::string_view bytes) {
        return fuzz_network(bytes, format);
      };
    }
    return all;
  }();
  return targets;
}

}  // namespace fulldo::testing
