#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>

namespace fulldo::testing {

/// Gives some bytes to one reader, and puts what it reads to use. Returns false if the reader
/// refuses them with an Error. Any other exception is a fault.
using FuzzTarget = std::function<bool(std::string_view)>;

[[nodiscard]] const std::map<std::string, FuzzTarget>& fuzz_targets();

bool fuzz_circuit(std::string_view bytes);

}  // namespace fulldo::testing
