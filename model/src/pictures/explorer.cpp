// Writes the what-if page: the model as JSON, beside the scripts of page/explore/.
//
// The page asks its circuit about one event at a time. So each utility of a diagram becomes a
// variable with two states, whose chance of the first rises with the utility (Cooper, 1988), and a
// sum of values becomes the outcome of a GoalEvent.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "circuits/support/names.hpp"
#include "fulldo/graph.hpp"
#include "fulldo/intervals.hpp"
#include "fulldo/pictures.hpp"
#include "fulldo/question.hpp"
#include "model/front/goal_wording.hpp"
#include "model/front/markup.hpp"
#include "model/front/wording.hpp"
#include "model/src/pictures/carried_circuit.hpp"
#include "model/src/pictures/html.hpp"
#include "model/src/pictures/json.hpp"
#include "model/src/pictures/scene.hpp"

namespace fulldo::pictures {
namespace {

using front::json_text;

/// The variables that the page must have, whichever others are named.
std::vector<VariableId> mentioned_by(const Query& query, const ExplorerOptions& options) {
  std::vector<VariableId> mentioned = options.goal.variables();
  const Asked levers = options.levers.variables();
  mentioned.insert(mentioned.end(), levers.begin(), levers.end());
  for (const VariableId id : query.network().topological_order()) {
    if (query.finding(id) != kNone || query.intervention(id) != kNone) mentioned.push_back(id);
  }
  return mentioned;
}

/// Identification reads the arcs that a policy replaced, so those count too.
std::vector<bool> with_all_causes(const CompiledModel& model, std::vector<VariableId> variables) {
  while (true) {
    std::vector<bool> found = ancestors(model.network(), variables);
    const std::size_t before = variables.size();
    for (const VariableId id : model.under_policy()) {
      for (const VariableId parent : model.network_before_policies()[id].parents) {
        if (found[index(id)] && !found[index(parent)]) variables.push_back(parent);
      }
    }
    if (variables.size() == before) return found;
  }
}

Variable chance_of(const UtilityNode& utility, std::string name) {
  const auto [least, greatest] = std::ranges::minmax(utility.values);
  Variable chance{std::move(name), {"greatest", "least"}, utility.parents};
  const double range = greatest - least;
  for (const double value : utility.values) {
    chance.parameters.push_back(range > 0 ? (value - least) / range : 1);
    chance.parameters.push_back(range > 0 ? (greatest - value) / range : 0);
  }
  return chance;
}

/// Empty unless each state stands for one number.
std::vector<double> amounts_of(const Network& network, VariableId id) {
  try {
    return own_worth(network, id).amounts;
  } catch (const Error&) {
    return {};
  }
}

JsonObject card_json(const std::string& name, const std::string& caption,
                     const std::string& comment, const std::optional<Box>& position) {
  JsonObject card;
  card.add("name", json_text(name)).add("caption", json_text(caption));
  // Of all the control characters, a comment's line breaks are meant to be shown.
  std::vector<std::string_view> lines;
  for (std::string_view rest = comment; !rest.empty();) {
    const std::string_view line = rest.substr(0, rest.find_first_of("\r\n"));
    if (!line.empty()) lines.push_back(line);
    rest.remove_prefix(std::min(line.size() + 1, rest.size()));
  }
  card.add("comment", json_list(lines, json_text));
  if (position) card.add("position", fmt::format(R"({{"x":{},"y":{}}})", position->x, position->y));
  return card;
}

class Explorer {
 public:
  /// The model's decisions must have been made.
  Explorer(const CompiledModel& model, const Query& query, const ExplorerOptions& options)
      : model_(model), query_(query), options_(options), extended_(model) {
    is_carried_.assign(network().size(), true);
    if (!options.variables.empty()) {
      std::vector<VariableId> named = mentioned_by(query, options);
      named.insert(named.end(), options.variables.begin(), options.variables.end());
      is_carried_ = with_all_causes(model, std::move(named));
    }
    for (std::uint32_t i = 0; i < network().size(); ++i) {
      if (is_carried_[i]) shown_.push_back(VariableId{i});
    }
    if (!options.goal.worths.empty() && !options.goal.is_probability) {
      add_value("the value of " + front::describe_goal(network(), options.goal), options.goal);
    }
    add_utilities();
  }

  [[nodiscard]] std::string json(const Resources& resources) const {
    return JsonObject()
        .add("circuit", circuit_json(resources))
        .add("variables", json_list(shown_, [&](VariableId id) { return variable_json(id); }))
        .add("utilities", json_list(utilities_))
        .add("values", json_list(values_))
        .add("start", start_json())
        .text();
  }

  /// What a reader should know about the whole model, as HTML.
  [[nodiscard]] std::string remarks() const {
    std::string html;
    const auto add = [&](const std::string& text) { html += "<p>" + text + "</p>"; };
    if (shown_.size() < network().size()) {
      add(fmt::format(
          "This page has {} of the model's {} variables. Leaving out the others changes "
          "none of its numbers.",
          shown_.size(), network().size()));
    }
    if (!model_.diagram().decisions.empty()) {
      add("Each decision that you have not made " + front::describe_following(model_.diagram()) +
          ". That policy was found with no findings, and yours do not change it.");
    }
    if (is_fitted(network())) {
      add("The model was fitted to cases, so its numbers are estimates. fulldo's "
          "<code>report</code> gives their intervals.");
    }
    return html;
  }

 private:
  [[nodiscard]] const Network& network() const { return model_.network(); }

  /// A variable's number on the page. Those that were added to the model are all carried.
  [[nodiscard]] std::size_t place(VariableId id) const {
    if (index(id) >= network().size()) return shown_.size() + index(id) - network().size();
    return static_cast<std::size_t>(std::ranges::lower_bound(shown_, id) - shown_.begin());
  }
  [[nodiscard]] std::string places(Asked variables) const {
    return json_list(variables, [&](VariableId id) { return place(id); });
  }

  /// `subjects` are the model's variables that the goal reads, if those are not its own.
  void add_value(const std::string& label, const Goal& goal, Asked subjects = {}) {
    const GoalEvent event = goal_event(extended_, goal);
    extended_ = event.model;
    const std::vector<VariableId> own = goal.variables();
    values_.push_back(JsonObject()
                          .add("label", json_text(label))
                          .add("variable", place(event.outcome.variable))
                          .add("state", event.outcome.state)
                          .add("ifNot", event.value(0))
                          .add("ifSo", event.value(1))
                          .add("subjects", places(subjects.empty() ? own : subjects))
                          .add("isUtility", !subjects.empty())
                          .text());
  }

  void add_utilities() {
    const std::vector<UtilityNode>& all = model_.diagram().utilities;
    if (all.empty()) return;
    const Network& so_far = extended_.network();
    std::vector<Variable> variables(so_far.variables().begin(), so_far.variables().end());
    Goal total;
    std::vector<VariableId> subjects;
    for (const UtilityNode& utility : all) {
      const auto is_shown = [&](VariableId id) { return is_carried_[index(id)]; };
      if (!std::ranges::all_of(utility.parents, is_shown)) continue;
      const auto id = static_cast<VariableId>(variables.size());
      std::string name = fmt::format("utility{}", index(id));
      while (so_far.find(name)) name += '_';
      variables.push_back(chance_of(utility, std::move(name)));
      const auto [least, greatest] = std::ranges::minmax(utility.values);
      total.worths.push_back({id, {utility.weight * greatest, utility.weight * least}});
      subjects.insert(subjects.end(), utility.parents.begin(), utility.parents.end());
      utilities_.push_back(
          card_json(utility.name, utility.caption, utility.comment, utility.position)
              .add("id", place(id))
              .add("parents", places(utility.parents))
              .add("amounts", fmt::format("[{},{}]", greatest, least))
              .text());
    }
    extended_ = extended_.with({so_far.with_variables(std::move(variables))});
    if (total.worths.size() == all.size() && !subjects.empty()) {
      add_value("the total utility", total, subjects);
    }
  }

  [[nodiscard]] std::string circuit_json(const Resources& resources) const {
    std::vector<bool> is_carried = is_carried_;
    is_carried.resize(extended_.network().size(), true);
    try {
      return carried_circuit(extended_, is_carried, resources);
    } catch (const Error& error) {
      if (error.code() != Errc::kTooLarge) throw;
      throw Error(Errc::kTooLarge, fmt::format("the model is too large for a page: {}; {}",
                                               error.marked_message(), remedy()));
    }
  }

  [[nodiscard]] std::string remedy() const {
    const std::vector<VariableId> mentioned = mentioned_by(query_, options_);
    if (!mentioned.empty() && excess_of(network(), with_all_causes(model_, mentioned))) {
      return "the causes of the outcome, levers and findings are too many by themselves, so choose "
             "some with fewer causes, or write a report, which holds its answers and no circuit";
    }
    const std::string example =
        mentioned.empty() ? "" : ", such as " + quote(network()[mentioned.front()].name);
    return fmt::format(
        "name {} variables to explore{}, and the page has just those and their causes",
        options_.variables.empty() ? "the" : "fewer", example);
  }

  [[nodiscard]] std::string variable_json(VariableId id) const {
    const Variable& variable = network()[id];
    const Details& details = variable.details;
    JsonObject json = card_json(variable.name, details.caption, details.comment, details.position);
    json.add("id", place(id))
        .add("states", json_list(variable.states, json_text))
        .add("stateCaptions", json_list(details.state_captions, json_text))
        .add("parents", places(variable.parents));
    if (const auto amounts = amounts_of(network(), id); !amounts.empty()) {
      json.add("amounts", json_list(amounts));
    }
    if (model_.diagram().is_decision(id)) json.add("isDecision", true);
    if (is_logic_gate(variable)) json.add("isGate", true);
    if (details.was_hidden) json.add("isHidden", true);
    if (!details.forced_states.empty()) json.add("triedStates", json_list(details.forced_states));
    if (std::ranges::binary_search(model_.under_policy(), id)) {
      json.add("parentsBeforePolicy", places(model_.network_before_policies()[id].parents));
    }
    return json.text();
  }

  /// A fault tree is about its top event, and needs no goal to be named.
  [[nodiscard]] Goal first_goal() const {
    if (!options_.goal.worths.empty() || !values_.empty()) return options_.goal;
    const VariableId last = network().topological_order().back();
    const std::vector<bool> causes = ancestors(network(), {&last, 1});
    const bool is_top = network()[last].mechanism == Mechanism::kLogic && causes == is_carried_;
    return is_top ? outcome_goal(network(), {last, 1}) : Goal{};
  }

  [[nodiscard]] std::string start_json() const {
    std::vector<std::string> seen;
    std::vector<std::string> forced;
    for (const VariableId id : shown_) {
      std::vector<State> states(network()[id].states.size());
      std::iota(states.begin(), states.end(), 0);
      const auto weight = [&](State state) { return query_.weight(id, state); };
      if (query_.finding(id) != kNone) {
        seen.push_back(fmt::format("[{},{}]", place(id), json_list(states, weight)));
      }
      if (query_.intervention(id) != kNone) {
        forced.push_back(fmt::format("[{},{}]", place(id), query_.intervention(id)));
      }
    }
    JsonObject start;
    start.add("seen", json_list(seen)).add("forced", json_list(forced));
    std::optional<Direction> direction = options_.direction;
    if (const Goal goal = first_goal(); goal.is_probability) {
      if (!direction && options_.goal.worths.empty()) direction = Direction::kLower;
      start.add("outcome", place(goal.worths.front().variable))
          .add("weights", json_list(goal.worths.front().amounts));
    }
    if (direction) {
      start.add("order", json_text(direction == Direction::kRaise ? "rise" : "fall"));
    }
    const auto action_json = [&](const Action& action) {
      return fmt::format("[{},{}]", place(action.lever), action.state);
    };
    return start.add("levers", json_list(actions_on(network(), options_.levers), action_json))
        .text();
  }

  const CompiledModel& model_;
  const Query& query_;
  const ExplorerOptions& options_;
  /// The model, with the variables for its utilities and values.
  CompiledModel extended_;
  std::vector<bool> is_carried_;
  std::vector<VariableId> shown_;
  std::vector<std::string> utilities_;
  std::vector<std::string> values_;
};

}  // namespace
}  // namespace fulldo::pictures

std::string fulldo::write_explorer(const CompiledModel& model, const Query& query,
                                   const ExplorerOptions& options, const Resources& resources) {
  using namespace pictures;
  const CompiledModel decided = model.with_decisions_made(resources);
  const Query start = carried_to(decided, query);
  for (const VariableId id : decided.network().topological_order()) {
    if (start.intervention(id) != kEveryState) continue;
    throw Error(Errc::kInvalidArgument,
                fmt::format("a page cannot force {} to each state at once; name one state",
                            quote(decided.network()[id].name)));
  }
  const Explorer explorer(decided, start, options);
  const std::string json = explorer.json(resources);
  const auto evaluator = decided.evaluator_for({start.narrowest_scope()}, resources);
  if (evaluator->probability(start).is_zero()) reject_impossible(decided, start, resources);

  std::string title = options.title.empty() ? network_title(model.network()) : options.title;
  if (title.empty()) title = "What if?";
  return html_page(
      title,
      {"explore/explore.html", "explore/explore.css", "explore/cards.css", "explore/numbers.js",
       "explore/circuit.js", "explore/model.js", "explore/identification.js", "explore/answers.js",
       "explore/scenario.js", "explore/cards.js", "explore/layout.js", "explore/map.js",
       "explore/stage.js", "explore/chart.js", "explore/panel.js", "explore/main.js"},
      {{"title", inline_name(title)}, {"remarks", explorer.remarks()}, {"data", json}});
}
