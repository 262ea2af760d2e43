#include "cli/command.hpp"

#include <algorithm>
#include <utility>

#include "circuits/support/names.hpp"
#include "cli/commands/commands.hpp"
#include "fulldo/question.hpp"

namespace fulldo::cli {
namespace {

constexpr std::string_view kFindingsHelp = R"(Findings and interventions:
  -e V=s               V is seen to be s
  -e V=s,t             V is s or t
  -e V=s:0.9,t:0.2     A likelihood for each state of V
  --do V=s             V is forced to s. Findings describe the world after that.
  --do 'V=*'           The full intervention, which sums over forcing each state
  --soft V=s:0.3,t:0.7 V follows this distribution, whatever its parents
  --policy 'V=s;t;s'   V follows this table: a state or a distribution for each
                       setting of its parents. V=@FILE has a row on each line.

)";

void add_reading(Command& command) {
  constexpr std::string_view kGroup = "Reading";
  command.options.insert(command.options.begin(),
                         Option{{"model", SettingKind::kPath, "MODEL",
                                 "A network file, or a compiled .fdc file", true, true}});
  command
      .add({"max_memory", SettingKind::kBytes, "SIZE",
            "The most to use, such as 4G. Default: half the memory"},
           "Resources")
      .add({command.format_setting, SettingKind::kText, "NAME",
            "The network's format, if it is not recognised"},
           kGroup)
      .add({"encoding", SettingKind::kText, "NAME",
            "An iconv name: of the cases, or else of the other files"},
           kGroup)
      .add({"model_encoding", SettingKind::kText, "NAME", "Of the network file alone"}, kGroup)
      .add({.name = "uai_order",
            .kind = SettingKind::kText,
            .placeholder = "ORDER",
            .help = "Of parents in a UAI file's tables: standard or agrum",
            .choices = {"standard", "agrum"}},
           kGroup)
      .add({.name = "recall",
            .kind = SettingKind::kText,
            .placeholder = "RULE",
            .help = "What a diagram's decisions know: all that came before, or their links",
            .choices = {"all", "links"}},
           kGroup)
      .add({.name = "normalize", .help = "Rescale rows that do not sum to 1"}, kGroup)
      .add({"with_file", SettingKind::kTexts, "FILE",
            "A further file of an Open-PSA model; repeat it for more"},
           kGroup)
      .add({"mission_time", SettingKind::kAmount, "HOURS",
            "For an Open-PSA model's laws. Default: 8760"},
           kGroup);
}

}  // namespace

Command& Command::add(SettingDefinition setting, std::string_view group, char letter) {
  options.push_back({std::move(setting), group, letter});
  return *this;
}

Command& Command::add_variables(std::string_view help) {
  return add({"variables", SettingKind::kVariables, "VARIABLE", help, false, true});
}

Command& Command::add_output(std::string_view help, bool is_required) {
  return add({"output", SettingKind::kPath, "FILE", help, is_required}, "Options", 'o');
}

Command& Command::add_answer() {
  return add({.name = "json", .help = "Answer with one JSON object, in place of the table"})
      .add_output("Write the answer to a file, whole or not at all");
}

Command& Command::add_query() {
  remarks = kFindingsHelp;
  return add({"evidence", SettingKind::kEquations, "V=s", "A finding; repeat it for more"},
             "Options", 'e')
      .add({"do", SettingKind::kEquations, "V=s", "An intervention; repeat it for more"})
      .add({"evidence_file", SettingKind::kTexts, "FILE",
            "Findings from a UAI .evid, an .inst or a JSON file"})
      .add({"soft", SettingKind::kEquations, "V=ROW", "A soft intervention"})
      .add({"policy", SettingKind::kEquations, "V=ROWS", "A new table over V's parents"})
      .add_resources();
}

Command& Command::add_resources() {
  return add({"threads", SettingKind::kCount, "N", "Default: all cores"}, "Resources")
      .add({"max_work", SettingKind::kAmount, "N",
            "Refuse slices that take more multiply-adds. Default: 1e12"},
           "Resources");
}

const std::vector<Command>& all_commands() {
  static const std::vector<Command> all = [] {
    std::vector<Command> commands;
    for (const QuestionDefinition& question : all_questions()) {
      commands.push_back(question_command(question));
    }
    for (const auto make :
         {draw_command, explore_command, report_command, sample_command, learn_command,
          score_command, compile_command, info_command, convert_command, export_command}) {
      commands.push_back(make());
    }
    for (Command& command : commands) add_reading(command);
    return commands;
  }();
  return all;
}

std::string as_flag(const Setting& setting) {
  std::string flag = "--" + setting.name;
  std::ranges::replace(flag, '_', '-');
  if (setting.value.empty()) return flag;
  const bool is_our_word =
      setting.name != "keep" && setting.value.find_first_of(" '") == std::string::npos;
  return flag + ' ' + (is_our_word ? setting.value : quote(setting.value));
}

}  // namespace fulldo::cli
