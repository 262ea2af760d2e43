// The settings of the two pages, which the command and Python both read.

#include "fulldo/pictures.hpp"
#include "model/src/questions/questions.hpp"

namespace fulldo {
namespace {

std::optional<Direction> direction_in(const Settings& settings) {
  if (settings.flag("fall")) return Direction::kLower;
  return settings.flag("rise") ? std::optional(Direction::kRaise) : std::nullopt;
}

/// The goal, the direction and the title.
std::vector<SettingDefinition> settings_of_any_page(bool needs_goal,
                                                    std::string_view outcome_help) {
  return {{.name = "outcome",
           .kind = SettingKind::kOutcome,
           .placeholder = "Y=y",
           .help = outcome_help,
           .is_required = needs_goal,
           .excludes = {"value"}},
          questions::value_setting(),
          {.name = "rise", .help = "Rank what raises the goal. Default: what moves it either way"},
          {.name = "fall", .help = "Rank what lowers it", .excludes = {"rise"}},
          {"title", SettingKind::kText, "TEXT", "The page's heading"}};
}

}  // namespace

std::vector<SettingDefinition> report_settings() {
  std::vector<SettingDefinition> settings = settings_of_any_page(
      true, "The event to move, or Y=y,z; the findings describe today, before acting");
  const QuestionDefinition& decide = question_named("decide");
  settings.insert(settings.begin(), decide.setting_named("levers"))->help =
      "Each is V, or V=s. Default: those with a cost, or else all";
  for (const char* const name : {"cost", "actions", "budget", "at_most", "assume", "max_sweeps"}) {
    settings.push_back(decide.setting_named(name));
  }
  settings.push_back({.name = "no_intervals",
                      .help = "For a fitted model, leave out the intervals, which is quicker"});
  settings.push_back({"max_nodes", SettingKind::kCount, "N",
                      "The most variables to draw. Default: as many as stay legible"});
  return settings;
}

ReportOptions report_options(const Network& network, const Settings& settings) {
  return {.goal = questions::goal_of(settings),
          .direction = direction_in(settings),
          .deciding = questions::decide_options(network, settings),
          .title = settings.text("title"),
          .max_nodes = settings.count("max_nodes").value_or(0)};
}

std::vector<SettingDefinition> explorer_settings() {
  std::vector<SettingDefinition> settings =
      settings_of_any_page(false, "The outcome that the page opens with, or Y=y,z");
  settings.insert(settings.begin(),
                  questions::variables_setting("Keep just these and their causes. Default: all"));
  settings.push_back({"levers", SettingKind::kLevers, "V",
                      "Rank only this lever, as V or V=s; repeat it for more"});
  return settings;
}

ExplorerOptions explorer_options(const Settings& settings) {
  return {.goal = questions::goal_of(settings),
          .direction = direction_in(settings),
          .variables = settings.variables("variables"),
          .levers = settings.levers("levers"),
          .title = settings.text("title")};
}

}  // namespace fulldo
