#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "fulldo/network_file.hpp"

namespace fulldo::testing {

struct FuzzTarget {
  /// Gives some bytes to one reader, and puts what it reads to use. Returns false if the reader
  /// refuses them with an Error. Any other exception is a fault.
  std::function<bool(std::string_view)> run;
  /// If it is not 0, the inputs are circuit files, and the fuzzer changes mostly their sections of
  /// this kind, as docs/circuit-file.md numbers them.
  std::uint32_t section_kind = 0;
};

[[nodiscard]] const std::map<std::string, FuzzTarget>& fuzz_targets();

bool fuzz_cases(std::string_view bytes);
bool fuzz_circuit(std::string_view bytes);
bool fuzz_evidence(std::string_view bytes);
/// DOT, dagitty, lists of arcs, and networks without tables.
bool fuzz_graph(std::string_view bytes);
bool fuzz_learn(std::string_view bytes);
bool fuzz_network(std::string_view bytes, NetworkFormat format);
bool fuzz_settings(std::string_view bytes);

/// Writes a small network and reads it back, and checks an answer or a strategy by enumeration.
/// `choice` picks the format and the kind of circuit.
void check_network(const Network& network, std::size_t choice);

}  // namespace fulldo::testing
