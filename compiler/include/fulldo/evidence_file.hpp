#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "fulldo/limits.hpp"
#include "fulldo/network.hpp"

namespace fulldo {

/// Everything that an evidence file says about one variable.
struct FileFinding {
  VariableId variable{};
  /// One for each state: 1 or 0 for a state that is allowed or ruled out, or else a likelihood.
  std::vector<double> weights;
  /// The observed state, when its weight is 1 and all the others are 0.
  std::optional<State> state;
};

/// Reads a UAI `.evid` file, an Ace or SamIam `.inst` file, or a JSON object; plain or gzipped.
/// Gives one finding for each variable that the file names, in the file's order. The last two are
/// as in ReadOptions. Throws Error with the place, the cause and the remedy.
[[nodiscard]] std::vector<FileFinding> read_evidence(
    const std::filesystem::path& path, const Network& network, const std::string& encoding = {},
    std::uint64_t max_memory_bytes = default_max_memory_bytes());

}  // namespace fulldo
