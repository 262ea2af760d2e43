// Whatever a colour says, a word or a line style says too.

#include "model/src/pictures/network_picture.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>

#include "model/front/goal_wording.hpp"
#include "model/front/numbers.hpp"
#include "model/front/wording.hpp"
#include "model/src/pictures/dot_style.hpp"
#include "model/src/pictures/goal_effects.hpp"
#include "model/src/pictures/html.hpp"

namespace fulldo::pictures {

using namespace front;

namespace {

constexpr std::size_t kMostStates = 4;
constexpr int kDecimals = 3;
constexpr std::string_view kGreen = "#2b7a3d";

/// How one node is drawn.
struct Look {
  std::string fill = "white";
  std::string_view text = kInk;
  std::string_view bar = "#3f5163";
  std::string_view border = "#8793a0";
  std::string_view outline = R"(style="rounded,filled")";
  std::string caption;
};

/// From white to an orange that dark text is still legible on.
std::string shade(double strength) {
  const auto channel = [&](double full) { return std::lround(255 + (full - 255) * strength); };
  return fmt::format("#{:02x}{:02x}{:02x}", channel(247), channel(168), channel(74));
}

std::string bar_cell(double fraction, std::string_view colour) {
  constexpr long kLength = 36;
  const auto part = [](long width, std::string_view fill) {
    if (width == 0) return std::string();
    return fmt::format(R"(<td width="{}" height="7" fixedsize="true" bgcolor="{}"></td>)", width,
                       fill);
  };
  const long filled = std::lround(fraction * kLength);
  return fmt::format(
      R"(<td width="44"><table border="0" cellspacing="0" cellpadding="0" width="{}" height="7" fixedsize="true"><tr>{}{}</tr></table></td>)",
      kLength, part(filled, colour), part(kLength - filled, "#1c273320"));
}

std::string state_row(std::string_view name, Wide probability, const Look& look) {
  return fmt::format(
      R"(<tr><td align="left" balign="left">{}</td>{}<td align="right">{}</td></tr>)",
      label_text(name), bar_cell(probability.value(), look.bar),
      format_number(probability, kDecimals));
}

/// A variable with many states shows the outcome's, the most probable, and the rest together.
std::string state_rows(const Scene& scene, VariableId id, const Look& look) {
  const Network& network = scene.query.network();
  const std::vector<std::string>& names = network[id].states;
  const std::vector<Wide>& posterior = scene.posteriors.at(id);
  std::vector<std::size_t> states(names.size());
  std::iota(states.begin(), states.end(), 0);
  std::ranges::stable_sort(states, std::greater(), [&](std::size_t state) {
    const Worth* const worth = scene.worth_of(id);
    const bool is_outcome =
        worth != nullptr && scene.goal.is_probability && worth->amounts[state] != 0;
    return is_outcome ? 1 : posterior[state].log();
  });
  const std::size_t listed = states.size() <= kMostStates ? states.size() : kMostStates - 1;
  std::ranges::sort(std::span(states).first(listed));

  std::string rows;
  for (const std::size_t state : std::span(states).first(listed)) {
    rows += state_row(with_caption(network[id], state), posterior[state], look);
  }
  if (listed == states.size()) return rows;
  Wide rest;
  for (const std::size_t state : std::span(states).subspan(listed)) rest = rest + posterior[state];
  return rows + state_row(fmt::format("({} others)", states.size() - listed), rest, look);
}

Look look_of(const Scene& scene, VariableId id) {
  const Query& query = scene.query;
  const std::vector<std::string>& states = query.network()[id].states;
  Look look;
  std::vector<std::string> captions;
  if (!scene.reaches[index(id)]) {
    look = {"#f5f6f8", "#717b86", "#a9b1ba", "#c3c9d0", R"(style="rounded,filled,dashed")"};
  }
  if (scene.worth_of(id) != nullptr) {
    look = {"white", kInk, kInk, kInk, R"(style="rounded,filled", penwidth=3)"};
    captions.emplace_back("OUTCOME");
  }
  if (query.finding(id) != kNone) {
    look = {"#e4f0fa", kInk, kBlue, kBlue, R"(style="rounded,filled", penwidth=2)"};
    captions.emplace_back(query.finding(id) == kLikelihood ? "PARTLY SEEN" : "SEEN");
  }
  if (query.intervention(id) == kNone && std::ranges::binary_search(scene.under_policy, id)) {
    look = {"#f6eaf7", kInk, kPurple, kPurple, "style=filled"};
    captions.emplace_back("UNDER A POLICY");
  }
  if (query.intervention(id) != kNone) {
    look = {"#f6eaf7", kInk, kPurple, kPurple, "style=filled, peripheries=2"};
    captions.emplace_back(query.intervention(id) == kEveryState ? "FORCED TO EACH" : "FORCED");
  }
  if (query.intervention(id) == kNone && scene.diagram.is_decision(id)) {
    if (captions.empty()) look = {"#e8f4ea", kInk, kGreen, kGreen};
    look.outline = "style=filled, penwidth=2";
    captions.emplace_back("DECISION");
  }
  const auto strongest = std::ranges::find(scene.moves, id, &Move::lever);
  if (strongest != scene.moves.end()) {
    const Change change = strongest->change;
    if (captions.empty())
      look.fill = shade((change.size / scene.moves.front().change.size).value());
    captions.push_back(
        fmt::format("do({}) {}{}", states[static_cast<std::size_t>(strongest->state)],
                    change.falls ? "−" : "+", format_number(change.size, kDecimals)));
  }
  const auto remark = scene.remarks.find(id);
  if (remark != scene.remarks.end() && (captions.empty() || !scene.posteriors.contains(id))) {
    captions.emplace_back(remark->second);
  }
  look.caption = fmt::to_string(fmt::join(captions, "; "));
  return look;
}

std::string node(const Scene& scene, VariableId id, const Look& look) {
  const Variable& variable = scene.query.network()[id];
  const bool has_caption = !variable.details.caption.empty();
  std::string rows =
      fmt::format(R"(<tr><td colspan="3"><font point-size="12"><b>{}</b></font></td></tr>)",
                  label_text(has_caption ? variable.details.caption : variable.name));
  if (has_caption) {
    rows += fmt::format(R"(<tr><td colspan="3">{}</td></tr>)", label_text(variable.name));
  }
  if (scene.posteriors.contains(id)) rows += state_rows(scene, id, look);
  if (!look.caption.empty()) {
    rows += fmt::format(R"(<tr><td colspan="3"><b>{}</b></td></tr>)", label_text(look.caption));
  }
  return fmt::format(
      R"(  v{0} [id="v{0}", shape=box, margin="0.07,0.04", {1}, color="{2}", fillcolor="{3}", fontcolor="{4}", label=<<table border="0" cellspacing="0" cellpadding="1">{5}</table>>];)"
      "\n",
      index(id), look.outline, look.border, look.fill, look.text, rows);
}

std::string edge(const Scene& scene, const Arc& arc) {
  std::string style;
  if (arc.kind == Arc::Kind::kCut) {
    style = fmt::format(
        R"(, style=dashed, arrowhead=teenone, color="{0}", fontcolor="{0}", label=" cut")",
        kPurple);
  } else if (!scene.reaches[index(arc.to)]) {
    style = R"(, color="#bcc3cb")";
  }
  if (arc.kind == Arc::Kind::kIndirect) style += ", style=dotted, penwidth=1.4, arrowhead=empty";
  return fmt::format("  v{0} -> v{1} [id=\"{2}-v{0}-v{1}\"{3}];\n", index(arc.from), index(arc.to),
                     arc.kind == Arc::Kind::kCut ? "cut" : "arc", style);
}

/// A diamond for each utility, with arcs from those of its parents that are drawn.
std::string utilities(const Scene& scene, const Excerpt& excerpt) {
  const bool is_whole = excerpt.variables.size() == scene.query.network().size();
  std::string dot;
  for (std::size_t i = 0; i < scene.diagram.utilities.size(); ++i) {
    const UtilityNode& utility = scene.diagram.utilities[i];
    std::string arcs;
    for (const VariableId parent : utility.parents) {
      if (std::ranges::count(excerpt.variables, parent) == 0) continue;
      arcs += fmt::format("  v{0} -> u{1} [id=\"arc-v{0}-u{1}\"];\n", index(parent), i);
    }
    if (arcs.empty() && !is_whole) continue;
    dot += fmt::format(
        R"(  u{0} [id="u{0}", shape=diamond, style=filled, color="{1}", fillcolor="#e8f4ea", label=<<b>{2}</b>>];)"
        "\n{3}",
        i, kGreen, label_text(utility.caption.empty() ? utility.name : utility.caption), arcs);
  }
  return dot;
}

std::string title_of(const Scene& scene) {
  const Query& query = scene.query;
  if (scene.is_structure) {
    const std::string title = network_title(query.network());
    return title.empty() ? "The network" : title;
  }
  if (!scene.goal.worths.empty()) {
    std::string subject = describe_expectation(scene.goal, query);
    if (!scene.baseline.is_defined()) return subject;
    return subject + " = " + format_quantity(scene.baseline, kDecimals);
  }
  const bool is_prior = describe_findings(query).empty() && describe_interventions(query).empty();
  return is_prior ? "Prior probabilities" : describe_conditional("state", query);
}

std::vector<std::string> notes_on(const Scene& scene, const Excerpt& excerpt) {
  const bool has_findings = !describe_findings(scene.query).empty();
  std::vector<std::string> notes;
  if (!scene.under_policy.empty()) {
    notes.push_back("Under a policy: " + describe_set(scene.query.network(), scene.under_policy));
  }
  if (!scene.is_structure && !scene.diagram.decisions.empty()) {
    notes.push_back("Each decision that is not forced " + describe_following(scene.diagram) + ".");
  }
  if (!scene.moves.empty()) {
    notes.emplace_back(
        "do(state) is each variable's strongest intervention, with the change it makes. Darker is "
        "stronger.");
  }
  if (std::ranges::any_of(excerpt.variables,
                          [&](VariableId id) { return !scene.reaches[index(id)]; })) {
    const std::string_view either = has_findings ? "outcome or the findings" : "outcome";
    notes.push_back(
        fmt::format("Dimmed variables cannot reach the {}, so forcing them changes nothing there.",
                    scene.goal.worths.empty() ? "findings" : either));
  }
  const std::size_t total = scene.query.network().size();
  if (excerpt.variables.size() == total) return notes;

  std::string left_out = "Left out: " + format_count(total - excerpt.variables.size(), "variable");
  const auto is_in_query = [&](VariableId id) {
    return scene.query.finding(id) != kNone || scene.query.intervention(id) != kNone;
  };
  const auto hidden =
      std::ranges::count_if(scene.query.network().topological_order(), is_in_query) -
      std::ranges::count_if(excerpt.variables, is_in_query);
  if (hidden > 0) left_out += fmt::format(", {} of them seen or forced", hidden);
  left_out += scene.is_structure ? "." : ". The numbers take all into account.";
  if (std::ranges::count(excerpt.arcs, Arc::Kind::kIndirect, &Arc::kind) > 0) {
    left_out += " Dotted arcs pass through them.";
  }
  notes.push_back(left_out);
  return notes;
}

void add_moves(Scene& scene, const GoalEffects& found) {
  const Wide baseline = *found.effects.baseline;
  scene.baseline = baseline;
  for (const Effect& effect : found.effects.effects) {
    if (!effect.change || !is_real(*effect.change, baseline)) continue;
    scene.moves.push_back({effect.lever, effect.state, *effect.change});
  }
  for (const Effect& effect : found.effects.apart) {
    scene.remarks.emplace(effect.lever,
                          effect.is_identified ? "affects a finding" : kNotIdentifiedRemark);
  }
}

}  // namespace

std::string network_picture(const Scene& scene, const Excerpt& excerpt, bool runs_right) {
  std::string dot = begin_graph(title_of(scene), notes_on(scene, excerpt));
  if (runs_right) dot += "  rankdir=LR;\n";
  for (const VariableId id : excerpt.variables) dot += node(scene, id, look_of(scene, id));
  for (const Arc& arc : excerpt.arcs) dot += edge(scene, arc);
  return dot + utilities(scene, excerpt) + "}\n";
}

}  // namespace fulldo::pictures

std::string fulldo::draw_network(const CompiledModel& model, const Query& query,
                                 const DrawOptions& options, const Resources& resources) {
  using namespace pictures;
  if (options.is_structure) {
    const Scene scene(model, query);
    return network_picture(scene, excerpt_of(scene, options));
  }
  const CompiledModel decided = model.with_decisions_made(resources);
  Scene scene(decided, carried_to(decided, query));
  scene.aim_at(options.outcome ? outcome_goal(decided.network(), *options.outcome) : Goal{});
  if (options.outcome) {
    add_moves(scene, goal_effects(decided, scene.query, scene.goal, {}, false, resources));
  }
  const Excerpt excerpt = excerpt_of(scene, options);
  scene.add_posteriors(decided, excerpt.variables, resources);
  if (options.outcome && !scene.posteriors.contains(options.outcome->variable)) scene.baseline = {};
  return network_picture(scene, excerpt);
}
