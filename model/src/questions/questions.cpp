#include "model/src/questions/questions.hpp"

namespace fulldo {

std::span<const QuestionDefinition> all_questions() {
  using namespace questions;
  // In the order of the command's help.
  static const std::vector<QuestionDefinition> all = {
      effects_question(),   decide_question(),      prob_question(),
      marginals_question(), sweep_question(),       derivatives_question(),
      dsep_question(),      policy_question(),      counterfactual_question(),
      adjust_question(),    sensitivity_question(), information_question(),
      mpe_question(),       joint_question(),       importance_question(),
  };
  return all;
}

namespace questions {

SettingDefinition variables_setting(std::string_view help) {
  return {"variables", SettingKind::kVariables, "VARIABLE", help, false, true};
}

SettingDefinition end_setting(std::string_view name, std::string_view placeholder,
                              std::string_view help) {
  return {name, SettingKind::kVariable, placeholder, help, true, true};
}

SettingDefinition value_setting() {
  return {"value", SettingKind::kValues, "V=s:x,t:y",
          "In place of an outcome: amounts that add up, or V if its states are numbers"};
}

Goal goal_of(const Settings& settings) {
  return settings.goal(settings.has("value") ? "value" : "outcome");
}

SettingDefinition assume_setting() {
  return {.name = "assume",
          .kind = SettingKind::kText,
          .placeholder = "NAME",
          .help = "monotone or independent, where the tables do not determine the answer",
          .choices = {"monotone", "independent"}};
}

std::optional<Assumption> assumption_of(const Settings& settings) {
  if (!settings.has("assume")) return std::nullopt;
  return settings.text("assume") == "monotone" ? Assumption::kMonotone : Assumption::kIndependent;
}

std::string heading_of(Assumption assumption) {
  return assumption == Assumption::kMonotone ? "Monotone" : "Independent";
}

SettingDefinition diagram_effort_setting() {
  return {"effort", SettingKind::kAmount, "X",
          "For a diagram with limited memory, scales the limit on the search. Default: 1"};
}

void require_setting(const Settings& settings, std::string_view question, std::string_view name) {
  if (settings.has(name)) return;
  throw Error(Errc::kInvalidArgument, std::string(question) + " needs " + setting(name));
}

SettingDefinition top_setting() {
  return {"top", SettingKind::kCount, "N", "List the first N. Default: 10 in the table, else all"};
}

std::vector<SettingDefinition> ranking_settings() {
  return {{.name = "levers",
           .kind = SettingKind::kLevers,
           .placeholder = "LEVER",
           .help = "Each is V, or V=s. Default: all but the outcome and the context",
           .is_positional = true},
          {.name = "outcome",
           .kind = SettingKind::kOutcome,
           .placeholder = "Y=y",
           .help = "The event to move, or Y=y,z; the findings give its context",
           .is_required = true,
           .excludes = {"value"}},
          value_setting(),
          {.name = "rise", .help = "Largest rise first"},
          {.name = "fall", .help = "Largest fall first", .excludes = {"rise"}},
          top_setting()};
}

Order order_of(const Settings& settings) {
  if (settings.flag("rise")) return Order::kRise;
  return settings.flag("fall") ? Order::kFall : Order::kAbsolute;
}

}  // namespace questions
}  // namespace fulldo
