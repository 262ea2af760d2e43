// CLI11 only sorts the words into options. What they mean is read by model/, since CLI11 would take
// "0100" for an octal number and "[Ca]" for a list.

#include "cli/arguments.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <string_view>

#include "circuits/support/names.hpp"
#include "cli/jobs.hpp"

namespace fulldo::cli {
namespace {

/// Goes in front of a word that CLI11 would read as its own syntax.
constexpr char kShield = '\x01';

std::string shielded(const std::string& word) {
  const bool is_syntax = word.starts_with('[') || word.starts_with(kShield) || word == "{}" ||
                         word == "%%" || word == "++";
  return is_syntax ? kShield + word : word;
}

std::string unshielded(const std::string& word) {
  return word.starts_with(kShield) ? word.substr(1) : word;
}

std::string name_of(const SettingDefinition& setting) {
  return setting.is_positional ? std::string(setting.placeholder)
                               : as_flag({std::string(setting.name), ""});
}

CLI::Option* add_option(CLI::App& app, const Option& option, Arguments& arguments) {
  const SettingDefinition& setting = option.setting;
  const std::string name =
      (option.letter == 0 ? "" : std::string{'-', option.letter, ','}) + name_of(setting);
  const std::string help(setting.help);
  if (setting.kind == SettingKind::kFlag) {
    return app.add_flag_callback(name, [&] { arguments.texts[setting.name] = {""}; }, help);
  }
  const auto store = [&](const CLI::results_t& words) {
    std::ranges::transform(words, std::back_inserter(arguments.texts[setting.name]), unshielded);
    return true;
  };
  CLI::Option* added = app.add_option(name, store, help);
  added->type_name(setting.is_positional ? "" : std::string(setting.placeholder));
  if (is_repeatable(setting.kind)) {
    // A flag takes one value each time, so that it cannot swallow the variables after it.
    added->expected(1, CLI::detail::expected_max_vector_size)
        ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll)
        ->allow_extra_args(setting.is_positional);
  }
  return added->check([&](const std::string& word) {
    return objection_to(setting, unshielded(word)).value_or("");
  });
}

CLI::App& add_command(CLI::App& app, const Command& command, Arguments& arguments) {
  CLI::App& sub = *app.add_subcommand(std::string(command.name), std::string(command.summary));
  sub.callback([&] { arguments.command = &command; });
  sub.footer(std::string(command.remarks) + "Example:\n  fulldo " + std::string(command.name) +
             ' ' + command.example);
  std::map<std::string_view, CLI::Option*> added;
  for (const Option& option : command.options) {
    added[option.setting.name] =
        add_option(sub, option, arguments)
            ->required(option.setting.is_required && option.setting.excludes.empty())
            ->group(std::string(option.group));
  }
  for (const Option& option : command.options) {
    CLI::Option& own = *added.at(option.setting.name);
    for (const std::string_view other : option.setting.excludes) own.excludes(added.at(other));
    if (!option.needs.empty()) own.needs(added.at(option.needs));
  }
  return sub;
}

/// CLI11 has no option that is required unless another is given.
void check_alternatives(const Arguments& arguments) {
  const auto is_given = [&](std::string_view name) { return arguments.texts.contains(name); };
  for (const Option& option : arguments.command->options) {
    if (const auto missing = missing_setting(option.setting, is_given)) {
      throw CLI::RequiredError(spell_settings(*missing, as_flag));
    }
  }
}

void check_command_name(std::string_view word) {
  std::vector<std::string_view> names;
  for (const Command& command : all_commands()) names.push_back(command.name);
  if (word.starts_with('-') || std::ranges::find(names, word) != names.end()) return;
  throw UsageError("unknown command " + quote(word) + "; " + suggest_name(word, names));
}

}  // namespace

std::optional<Arguments> parse_arguments(int argc, const char* const* argv) {
  Arguments arguments;
  CLI::App app("Exact inference and interventions in causal Bayesian networks", "fulldo");
  app.set_version_flag("--version", "fulldo " FULLDO_VERSION);
  app.require_subcommand(1);
  app.footer(
      "Example:\n  fulldo effects circuits/examples/churn.bif --outcome Cancels=yes\n\n"
      "'fulldo COMMAND --help' lists a command's options, with an example.");
  app.get_formatter()->label("SUBCOMMAND", "COMMAND MODEL ...");
  if (argc == 1) throw UsageError("name a command; 'fulldo --help' lists them");
  const std::string_view first = argc > 1 ? argv[1] : "-";
  check_command_name(first);
  // Only the named command is described to CLI11, which keeps the start short.
  for (const Job& job : commands_by_job()) {
    for (const Command* command : job.commands) {
      if (first.starts_with('-') || command->name == first) {
        add_command(app, *command, arguments).group(std::string(job.heading));
      }
    }
  }

  std::vector<std::string> reversed;
  for (int i = argc - 1; i > 0; --i) reversed.push_back(shielded(argv[i]));
  try {
    app.parse(reversed);
    check_alternatives(arguments);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    const std::vector<CLI::App*> commands = app.get_subcommands();
    const std::string name = commands.empty() ? "" : commands.front()->get_name() + " ";
    std::string message = error.what();
    std::erase(message, kShield);
    throw UsageError(message + "; see 'fulldo " + name + "--help'");
  }
  return arguments;
}

}  // namespace fulldo::cli
