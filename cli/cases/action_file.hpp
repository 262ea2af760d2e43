#pragma once

#include <string>
#include <vector>

#include "fulldo/action.hpp"

namespace fulldo::cli {

/// Reads a CSV file of actions. Throws Error, with the line, for a bad one.
[[nodiscard]] std::vector<Action> read_action_file(const Network& network, const std::string& path,
                                                   const std::string& encoding);

}  // namespace fulldo::cli
