#pragma once

// A command is a list of settings and a function. Those that ask a question are made from its
// definition in model/.

#include <functional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "fulldo/error.hpp"
#include "fulldo/settings.hpp"

namespace fulldo::cli {

class Request;

struct Option {
  SettingDefinition setting;
  /// The heading that it has in the help.
  std::string_view group = "Options";
  /// Its short form, if it has one.
  char letter = 0;
  /// A setting that it cannot go without.
  std::string_view needs;
};

struct Command {
  std::string_view name;
  std::string_view summary;
  /// What follows the name in the help's example.
  std::string example;
  std::function<void(Request&)> run;
  std::vector<Option> options;
  /// Text for the help, between the options and the example.
  std::string_view remarks;
  /// The setting that names the model's format.
  std::string_view format_setting = "format";

  Command& add(SettingDefinition setting, std::string_view group = "Options", char letter = 0);

  // Options that several commands share.
  Command& add_variables(std::string_view help);
  Command& add_output(std::string_view help, bool is_required = false);
  /// --json and -o.
  Command& add_answer();
  /// Findings, interventions and policies.
  Command& add_query();
  /// Threads and work. Every command has a limit on memory.
  Command& add_resources();
};

/// Each has the options for reading its model, too.
[[nodiscard]] const std::vector<Command>& all_commands();

/// "--max-memory" for the setting "max_memory".
[[nodiscard]] std::string as_flag(const Setting& setting);

class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace fulldo::cli
