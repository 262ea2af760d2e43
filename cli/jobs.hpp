#pragma once

#include <string_view>
#include <vector>

#include "cli/command.hpp"

namespace fulldo::cli {

/// One group of commands in the help.
struct Job {
  std::string_view heading;
  std::vector<const Command*> commands;
};

/// Each of all_commands() once, the common ones first. Any that no job names come last.
[[nodiscard]] std::vector<Job> commands_by_job();

}  // namespace fulldo::cli
