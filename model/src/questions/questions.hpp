#pragma once

// The questions, each in the file of its name, and the settings that several of them share.

#include <memory>
#include <string_view>

#include "fulldo/counterfactual.hpp"
#include "fulldo/decide.hpp"
#include "fulldo/question.hpp"
#include "fulldo/ranking.hpp"

namespace fulldo::questions {

[[nodiscard]] QuestionDefinition adjust_question();
[[nodiscard]] QuestionDefinition counterfactual_question();
[[nodiscard]] QuestionDefinition decide_question();
[[nodiscard]] QuestionDefinition derivatives_question();
[[nodiscard]] QuestionDefinition dsep_question();
[[nodiscard]] QuestionDefinition effects_question();
[[nodiscard]] QuestionDefinition importance_question();
[[nodiscard]] QuestionDefinition information_question();
[[nodiscard]] QuestionDefinition joint_question();
[[nodiscard]] QuestionDefinition marginals_question();
[[nodiscard]] QuestionDefinition mpe_question();
[[nodiscard]] QuestionDefinition policy_question();
[[nodiscard]] QuestionDefinition prob_question();
[[nodiscard]] QuestionDefinition sensitivity_question();
[[nodiscard]] QuestionDefinition sweep_question();

/// What `effects` becomes with the setting "pairs".
[[nodiscard]] std::unique_ptr<Inquiry> inquire_pairs(const CompiledModel& model,
                                                     const Settings& settings);

/// What `decide`, `information` and `sensitivity` become on a diagram, if they are given no goal,
/// target or outcome. They are in model/src/diagrams/.
[[nodiscard]] std::unique_ptr<Inquiry> inquire_strategy(const CompiledModel& model,
                                                        const Settings& settings);
[[nodiscard]] std::unique_ptr<Inquiry> inquire_observations(const CompiledModel& model,
                                                            const Settings& settings);
[[nodiscard]] std::unique_ptr<Inquiry> inquire_utility_ranges(const CompiledModel& model,
                                                              const Settings& settings);
[[nodiscard]] SettingDefinition diagram_effort_setting();
/// Throws Error unless a setting that only a diagram can do without was given.
void require_setting(const Settings& settings, std::string_view question, std::string_view name);

/// For QuestionDefinition::inquire.
template <class Kind>
std::unique_ptr<Inquiry> make(const CompiledModel& model, const Settings& settings) {
  return std::make_unique<Kind>(model, settings);
}

/// "variables", which follow the model.
[[nodiscard]] SettingDefinition variables_setting(
    std::string_view help = "Answer for these only. Default: all");
/// One variable that follows the model, and must be given.
[[nodiscard]] SettingDefinition end_setting(std::string_view name, std::string_view placeholder,
                                            std::string_view help);
[[nodiscard]] SettingDefinition value_setting();
/// That of "value", or else of an "outcome" that may be a set of states.
[[nodiscard]] Goal goal_of(const Settings& settings);
/// What the settings of `decide` ask for.
[[nodiscard]] DecideOptions decide_options(const Network& network, const Settings& settings);
[[nodiscard]] SettingDefinition assume_setting();
[[nodiscard]] std::optional<Assumption> assumption_of(const Settings& settings);
/// For a column.
[[nodiscard]] std::string heading_of(Assumption assumption);
[[nodiscard]] SettingDefinition top_setting();
/// "levers", "outcome" or "value", "rise", "fall" and "top".
[[nodiscard]] std::vector<SettingDefinition> ranking_settings();
[[nodiscard]] Order order_of(const Settings& settings);

}  // namespace fulldo::questions
