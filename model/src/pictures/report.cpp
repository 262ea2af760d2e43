// Fills the {{slots}} of page/report/report.html.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <functional>
#include <span>

#include "circuits/support/number_text.hpp"
#include "fulldo/error.hpp"
#include "model/front/cells.hpp"
#include "model/front/goal_wording.hpp"
#include "model/front/markup.hpp"
#include "model/front/numbers.hpp"
#include "model/front/wording.hpp"
#include "model/src/pictures/charts.hpp"
#include "model/src/pictures/html.hpp"
#include "model/src/pictures/network_picture.hpp"
#include "model/src/pictures/report_words.hpp"

namespace fulldo::pictures {

using namespace front;

namespace {

constexpr std::size_t kChartRows = 10;
constexpr std::size_t kSignRows = 3;
/// The page's column is 780 points wide, so a picture of this width is shown at three quarters of
/// its size, where its letters are 11 pixels high.
constexpr double kWidestPicturePoints = 1040;
constexpr std::size_t kFewestDrawn = 6;

/// The actions outside `top` that seeing would have put into it, the most wrongly first.
std::vector<AdvisedPlan> mere_signs(const Advice& advice, std::span<const AdvisedPlan> top) {
  const auto error_of = [](const AdvisedPlan& plan) {
    return difference(plan.doing, plan.seeing).log();
  };
  std::vector<AdvisedPlan> signs;
  for (const AdvisedPlan& plan : advice.singles) {
    if (!plan.doing.is_defined() || !plan.is_determined || !advice.is_moved(plan.seeing)) continue;
    const Quantity apparent = difference(advice.baseline, plan.seeing);
    const Direction way = apparent.is_negative() ? Direction::kLower : Direction::kRaise;
    if (std::ranges::count(advice.directions, way) > 0 && error_of(plan) > plan.change.log() &&
        (top.empty() || apparent.log() > top.back().change.log()) &&
        std::ranges::count(top, plan.actions, &AdvisedPlan::actions) == 0) {
      signs.push_back(plan);
    }
  }
  std::ranges::stable_sort(signs, std::greater(), error_of);
  signs.resize(std::min(signs.size(), kSignRows));
  return signs;
}

void add_rankings(Slots& slots, const PlanTables& tables) {
  const Advice& advice = tables.advice;
  const auto top = std::span(advice.best).first(std::min(advice.best.size(), kChartRows));
  const std::vector<AdvisedPlan> signs = mere_signs(advice, top);
  ChartAxis axis(advice.baseline);
  axis.include(top);
  axis.include(signs);
  slots["ranking"] = top.empty() ? notice("No ranked action does better than doing nothing.")
                                 : tables.chart(top, axis);
  slots["signs"] = tables.chart(signs, axis);
  slots["signs_hidden"] = signs.empty() ? "hidden" : "";
  slots["headings"] = tables.sortable_headings();
  slots["rows"] = tables.sortable_rows();
}

void add_advice(Scene& scene, const Advice& advice) {
  scene.baseline = advice.baseline;
  for (const AdvisedPlan& plan : advice.singles) {
    const Action& action = plan.actions.front();
    if (!plan.unranked.empty()) scene.remarks.emplace(action.lever, plan.unranked);
    if (!advice.is_moved(plan.doing) || std::ranges::count(advice.directions, plan.way()) == 0)
      continue;
    scene.moves.push_back(
        {action.lever, action.state, {plan.change.size(), plan.change.is_negative()}});
  }
  std::ranges::stable_sort(scene.moves, std::greater(),
                           [](const Move& move) { return move.change.size.log(); });
}

double width_in_points(std::string_view svg) {
  constexpr std::string_view kOpening = "width=\"";
  svg.remove_prefix(svg.find(kOpening) + kOpening.size());
  return finite_number(svg.substr(0, svg.find("pt"))).value_or(0);
}

/// Unless the reader gave a number, it has as many variables as stay legible at the page's width.
std::string legible_picture(const CompiledModel& model, Scene& scene, std::size_t max_nodes,
                            const Resources& resources) {
  for (std::size_t limit = max_nodes;;) {
    const Excerpt excerpt = excerpt_of(scene, {.max_nodes = limit});
    scene.add_posteriors(model, excerpt.variables, resources);
    std::string svg =
        lay_out(network_picture(scene, excerpt), "svg", resources, model.max_memory_bytes());
    if (width_in_points(svg) > kWidestPicturePoints) {
      std::string turned = lay_out(network_picture(scene, excerpt, true), "svg", resources,
                                   model.max_memory_bytes());
      if (width_in_points(turned) < width_in_points(svg)) svg = std::move(turned);
    }
    const std::size_t drawn = excerpt.variables.size();
    limit = std::min(drawn, limit == 0 ? drawn : limit) * 3 / 4;
    if (width_in_points(svg) <= kWidestPicturePoints || max_nodes > 0 || limit < kFewestDrawn) {
      return fmt::format(R"(<div style="--width:{}pt">{}</div>)", width_in_points(svg), svg);
    }
  }
}

std::string tornado(const Query& query, const GoalEffects& aimed, const SensitivityOptions& options,
                    const Resources& resources) {
  const Network& network = query.network();
  const GoalEvent& event = aimed.event;
  const Query context = context_for(event, aimed.gauge.goal(), query);
  const auto evaluator = event.model.evaluator_for(
      {.scope = slopes_scope(context, event.outcome), .dense_layers = true, .is_aside = true},
      resources);
  const Sensitivities found =
      sensitivities(*evaluator, context, event.outcome, listed(network, {}), options);
  std::vector<Sensitivity> shown;
  for (const Sensitivity& range : found.parameters) {
    // The two entries of a binary variable's row move as one.
    const auto is_twin = [&](const Sensitivity& other) {
      return other.parameter.variable == range.parameter.variable &&
             other.parameter.row == range.parameter.row &&
             network[range.parameter.variable].states.size() == 2;
    };
    if (shown.size() < kChartRows && std::ranges::none_of(shown, is_twin) &&
        is_real(change_between(range.low, range.high), *found.baseline)) {
      shown.push_back(range);
    }
  }
  if (shown.empty()) return notice("No single parameter moves it.");
  return tornado_chart(network, aimed.gauge, *found.baseline, shown);
}

/// What `make` gives, or else a notice, if it throws the `expected` kind of Error.
std::string part_or_notice(const Resources& resources, std::string_view part, Errc expected,
                           const std::function<std::string()>& make) {
  try {
    return make();
  } catch (const Error& error) {
    if (error.code() != expected) throw;
    if (resources.note) {
      resources.note(fmt::format("the report has no {}: {}", part, error.marked_message()));
    }
    return notice(fmt::format("The {} is missing: {}.", part, html_text(error.what())));
  }
}

Slots header_of(const Scene& scene, const ReportOptions& options, const Advice& advice) {
  const Network& network = scene.query.network();
  const std::string name = network_title(network);
  const std::string question =
      fmt::format("What {} {}?", verb_for(advice), subject_in_words(network, scene.goal));
  return {{"network", name.empty() ? "" : inline_name(name) + " · "},
          {"size", format_count(static_cast<double>(network.size()), "variable")},
          {"heading", options.title.empty() ? question : html_text(options.title)},
          {"question", options.title.empty() ? "" : R"(<p class="question">)" + question + "</p>"},
          {"conditions", conditions_in_words(scene)},
          {"cards", summary_cards(network, options, advice)}};
}

}  // namespace
}  // namespace fulldo::pictures

std::string fulldo::write_report(const CompiledModel& model, const Query& today,
                                 const ReportOptions& options, const Resources& resources) {
  using namespace pictures;
  const CompiledModel decided = model.with_decisions_made(resources);
  const Network& network = decided.network();
  Scene scene(decided, carried_to(decided, today));
  const Advice advice = advice_on(decided, scene.query, options, resources);
  if (!advice.refusal.empty() && resources.note) {
    resources.note("the report does not rank the actions that lead to a finding: " +
                   advice.refusal);
  }
  scene.aim_at(options.goal);
  add_advice(scene, advice);

  Slots slots = header_of(scene, options, advice);
  add_rankings(slots, {network, advice});
  slots["verb"] = verb_for(advice);
  slots["noun"] = noun_of(options.goal);
  slots["doubts"] = doubts_in_words(network, options, advice);
  slots["outcome_nodes"] = "";
  for (const VariableId id : options.goal.variables()) {
    slots["outcome_nodes"] += fmt::format("v{} ", index(id));
  }
  slots["picture"] = part_or_notice(resources, "network picture", Errc::kIo, [&] {
    return legible_picture(decided, scene, options.max_nodes, resources);
  });

  const SensitivityOptions sensitivity{.top = 2 * kChartRows};
  const bool has_tornado = advice.effects && advice.baseline.is_defined();
  slots["delta"] = fmt::to_string(sensitivity.delta);
  slots["tornado_hidden"] = has_tornado ? "" : "hidden";
  slots["tornado"] = part_or_notice(resources, "sensitivity chart", Errc::kTooLarge, [&] {
    return has_tornado ? tornado(scene.query, *advice.effects, sensitivity, resources) : "";
  });
  const std::string question =
      fmt::format("What {} {}", verb_for(advice), describe_goal(network, options.goal));
  return html_page(options.title.empty() ? question : options.title,
                   {"report/report.html", "report/report.css", "report/report.js"}, slots);
}
