#pragma once

#include <filesystem>
#include <nlohmann/json.hpp>

#include "bench/timing/stopwatch.hpp"
#include "fulldo/circuit.hpp"

namespace fulldo::bench {

/// The seconds for each feature through C++ and C, and for the bare passes that it needs. The
/// report also holds the questions, so that Python and the command can be asked the same.
[[nodiscard]] nlohmann::ordered_json time_features(const Circuit& circuit, Budget budget,
                                                   const std::filesystem::path& fitted_file);

}  // namespace fulldo::bench
