#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "fulldo/network_file.hpp"

namespace fulldo::testing {

/// Gives some bytes to one reader, and puts what it reads to use. Returns false if the reader
/// refuses them with an Error. Any other exception is a fault.
using FuzzTarget = std::function<bool(std::string_view)>;

[[nodiscard]] const std::map<std::string, FuzzTarget>& fuzz_targets();

bool fuzz_cases(std::string_view bytes);
bool fuzz_circuit(std::string_view bytes);
bool fuzz_evidence(std::string_view bytes);
/// DOT, dagitty, lists of arcs, and networks without tables.
bool fuzz_graph(std::string_view bytes);
bool fuzz_learn(std::string_view bytes);
bool fuzz_network(std::string_view bytes, NetworkFormat format);
bool fuzz_settings(std::string_view bytes);

}  // namespace fulldo::testing
