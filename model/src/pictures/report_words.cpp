#include "model/src/pictures/report_words.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>
#include <span>
#include <vector>

#include "model/front/goal_wording.hpp"
#include "model/front/markup.hpp"
#include "model/front/numbers.hpp"
#include "model/front/wording.hpp"
#include "model/src/pictures/html.hpp"

namespace fulldo::pictures {

using namespace front;

namespace {

constexpr std::size_t kMostNamesListed = 8;

std::string actions_in_words(const Network& network, std::span<const Action> actions) {
  std::vector<std::string> names;
  for (const Action& action : actions) {
    names.push_back(inline_name(describe_state(network, action.lever, action.state)));
  }
  return names.empty() ? "nothing" : fmt::to_string(fmt::join(names, " and "));
}

std::string card(std::string_view kind, const std::string& above, const std::string& number,
                 const std::string& below) {
  return fmt::format(R"(<div class="{}"><span>{}</span><strong>{}</strong><span>{}</span></div>)",
                     kind, above, number, below);
}

std::string best_card(const Network& network, const ReportOptions& options, const Advice& advice,
                      Direction direction) {
  const bool falls = direction == Direction::kLower;
  const std::string_view kind = falls ? "falls" : "rises";
  const std::string_view arrow = falls ? "▼" : "▲";
  const std::string_view verb = falls ? "lower" : "raise";
  const auto best = std::ranges::find(advice.best, direction, &AdvisedPlan::way);
  if (best == advice.best.end()) {
    const bool has_unranked = !advice.singles.empty() && !advice.singles.back().unranked.empty();
    return card(kind, fmt::format("{} To {} it", arrow, verb),
                has_unranked ? "No action is known" : "No action helps",
                fmt::format("None {} {}s it{}{}", has_unranked ? "that can be ranked" : "on offer",
                            verb, advice.nets_costs ? " by more than it costs" : "",
                            options.deciding.budget ? " within the budget" : ""));
  }
  std::string how = "by forcing " + actions_in_words(network, best->actions);
  if (advice.has_costs) how += fmt::format(", at a cost of {:.10g}", best->cost);
  if (!best->is_determined) how += ", under an assumption";
  return card(kind,
              fmt::format("{} The best {} {}s it to", arrow,
                          best->actions.size() > 1 ? "plan" : "action", verb),
              format_quantity(best->doing), how);
}

std::string assumptions_in_words(const Network& network, const ReportOptions& options,
                                 const Advice& advice) {
  if (std::ranges::all_of(advice.singles, &AdvisedPlan::is_determined) &&
      std::ranges::all_of(advice.best, &AdvisedPlan::is_determined)) {
    return "";
  }
  const std::optional<Assumption> assumed = options.deciding.assume;
  std::string html = fmt::format(
      "<details><summary>Some actions work through something that is known today, so their effects "
      "rest on an assumption. {}</summary>Their effect on this case depends on why today's facts "
      "are as they are, and the model's tables do not say.",
      assumed ? fmt::format("This report takes the {} one.", name_of(*assumed))
              : "The less favourable of two counts, and the paler bar reaches to the other.");
  for (const Assumption assumption : kAssumptions) {
    if (assumed.value_or(assumption) != assumption) continue;
    html += "<br>" + html_text(explanation_of(assumption));
  }
  html += "</details>";
  if (advice.disagreement.empty()) return html;
  return html + notice(fmt::format("The assumptions disagree about what is best to force: {} under "
                                   "the monotone one, and {} under the independent one.",
                                   actions_in_words(network, advice.disagreement.front().actions),
                                   actions_in_words(network, advice.disagreement.back().actions)));
}

std::string unidentified_in_words(const Network& network, const Advice& advice) {
  std::set<VariableId> levers;
  for (const AdvisedPlan& plan : advice.singles) {
    if (plan.unranked == kNotIdentifiedRemark) levers.insert(plan.actions.front().lever);
  }
  if (levers.empty()) return "";
  std::vector<std::string> names;
  for (const VariableId id : levers) {
    if (names.size() < kMostNamesListed) names.push_back(inline_name(called(network, id)));
  }
  return notice(
      fmt::format("Effects of {}{} are not identified, and have no number: with hidden variables, "
                  "very different ones fit the cases equally well.",
                  fmt::join(names, ", "), names.size() < levers.size() ? " and others" : ""));
}

}  // namespace

std::string notice(const std::string& html) { return R"(<p class="notice">)" + html + "</p>"; }

std::string_view verb_for(const Advice& advice) {
  if (advice.directions.size() > 1) return "changes";
  return advice.directions.front() == Direction::kLower ? "lowers" : "raises";
}

std::string subject_in_words(const Network& network, const Goal& goal) {
  std::vector<std::string> names;
  for (const VariableId id : goal.variables()) names.push_back(inline_name(called(network, id)));
  if (!goal.is_probability) {
    return fmt::format("the expected value of {}", fmt::join(names, " and "));
  }
  const auto& [id, amounts] = goal.worths.front();
  std::vector<std::string> states;
  for (std::size_t state = 0; state < amounts.size(); ++state) {
    if (amounts[state] != 0) states.push_back(inline_name(network[id].states[state]));
  }
  return fmt::format("the chance that {} is {}", names.front(), fmt::join(states, " or "));
}

std::string conditions_in_words(const Scene& scene) {
  const Query& query = scene.query;
  const Network& network = query.network();
  std::vector<std::string> forced;
  std::vector<std::string> seen;
  for (std::uint32_t i = 0; i < network.size(); ++i) {
    const VariableId id{i};
    const State state = query.intervention(id);
    if (state != kNone) forced.push_back(inline_name(describe_state(network, id, state)));
    if (query.finding(id) != kNone) seen.push_back(inline_name(describe_finding(query, id)));
  }
  std::vector<std::string> steered;
  steered.reserve(scene.under_policy.size());
  for (const VariableId id : scene.under_policy)
    steered.push_back(inline_name(called(network, id)));
  const auto paragraph = [](std::string_view opening, const std::vector<std::string>& items,
                            std::string_view noun) {
    if (items.empty()) return std::string();
    if (items.size() <= kMostNamesListed) {
      return fmt::format("<p>{} {}.</p>", opening, fmt::join(items, ", "));
    }
    return fmt::format("<details><summary>{} {}.</summary>{}</details>", opening,
                       format_count(static_cast<double>(items.size()), noun),
                       fmt::join(items, ", "));
  };
  if (forced.empty() && seen.empty() && steered.empty()) {
    return "<p>Over all cases, with nothing known about them.</p>";
  }
  return paragraph("Under a policy for", steered, "variable") +
         paragraph("Already forced:", forced, "variable") +
         paragraph("Known today, before acting:", seen, "finding");
}

std::string summary_cards(const Network& network, const ReportOptions& options,
                          const Advice& advice) {
  std::string below = "if nothing is done";
  if (const Interval ends = advice.baseline_interval; ends.low < ends.high) {
    below += fmt::format(", with a 95% interval of {} to {}", format_quantity(ends.low),
                         format_quantity(ends.high));
  }
  std::string html = card(
      "", fmt::format("The {} is", noun_of(options.goal)),
      advice.baseline.is_defined() ? format_quantity(advice.baseline) : "not identified", below);
  for (const Direction direction : advice.directions) {
    html += best_card(network, options, advice, direction);
  }
  return html;
}

std::string doubts_in_words(const Network& network, const ReportOptions& options,
                            const Advice& advice) {
  std::string html;
  if (const std::optional<double> budget = options.deciding.budget) {
    html += fmt::format("<p>A plan may cost up to {:.10g}.</p>", *budget);
  }
  if (advice.nets_costs) {
    html += "<p><b>Gain</b> is the change for the better, less the cost.</p>";
  }
  if (const Interval ends = advice.baseline_interval; ends.low <= ends.high) {
    html +=
        "<p>The model was fitted to cases. The thin line on each bar, and the range under each "
        "change, is a 95% interval, from the amount of data.</p>";
  }
  html += assumptions_in_words(network, options, advice) + unidentified_in_words(network, advice);
  if (!advice.is_optimal) {
    html += notice("The first plan is not proven best, since the search stopped at its limit.");
  }
  if (!advice.refusal.empty()) {
    html += notice("Actions that lead to a finding are not ranked: " +
                   html_text(spell_settings(advice.refusal)) + ".");
  }
  return html;
}

}  // namespace fulldo::pictures
