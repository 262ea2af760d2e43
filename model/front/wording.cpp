#include "model/front/wording.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <functional>

#include "circuits/support/names.hpp"
#include "model/front/numbers.hpp"
#include "model/front/syntax.hpp"

namespace fulldo::front {
namespace {

std::string list_or_count(const std::vector<std::string>& items, std::string_view singular) {
  constexpr std::size_t kMostListed = 6;
  if (items.size() > kMostListed) return format_count(static_cast<double>(items.size()), singular);
  return fmt::format("{}", fmt::join(items, ", "));
}

std::string name_and_caption(const std::string& name, const std::string& caption) {
  return caption.empty() ? name : fmt::format("{} ({})", name, caption);
}

/// A fault tree's event is captioned by its failure, so "The pump stops=ok" would read backwards.
bool is_event(const Variable& variable) {
  return variable.states.size() == 2 && variable.states[0] == "ok" &&
         variable.states[1] == "failed";
}

}  // namespace

const std::string& called(const Network& network, VariableId variable, Naming naming) {
  const std::string& caption = network[variable].details.caption;
  const bool can_be_typed = naming == Naming::kCaptions && !caption.empty() &&
                            caption.find('=') == std::string::npos &&
                            network.find(caption) == variable;
  return can_be_typed && !is_event(network[variable]) ? caption : network[variable].name;
}

std::string with_caption(const Variable& variable) {
  return name_and_caption(variable.name, variable.details.caption);
}

std::string with_caption(const Variable& variable, std::size_t state) {
  const std::vector<std::string>& captions = variable.details.state_captions;
  return name_and_caption(variable.states[state], captions.empty() ? "" : captions[state]);
}

std::string describe_state(const Network& network, VariableId variable, State state,
                           Naming naming) {
  const Variable& named = network[variable];
  return fmt::format(
      "{}={}", called(network, variable, naming),
      state == kEveryState ? kEveryStateName : named.states[static_cast<std::size_t>(state)]);
}

std::string describe_finding(const Query& query, VariableId variable) {
  if (query.finding(variable) != kLikelihood) {
    return describe_state(query.network(), variable, query.finding(variable));
  }
  const Variable& named = query.network()[variable];
  const std::span<const double> weights = query.likelihood(variable);
  const auto allowed = std::ranges::count(weights, 1.0);
  const bool is_set = allowed > 0 && allowed + std::ranges::count(weights, 0.0) == ssize(weights);
  std::vector<std::string> items;
  for (std::size_t state = 0; state < weights.size(); ++state) {
    if (!is_set) items.push_back(fmt::format("{}:{}", named.states[state], weights[state]));
    if (is_set && weights[state] == 1) items.push_back(named.states[state]);
  }
  return fmt::format("{}={}", called(query.network(), variable), fmt::join(items, ","));
}

std::string describe_findings(const Query& query) {
  std::vector<std::string> items;
  for (std::uint32_t i = 0; i < query.network().size(); ++i) {
    const VariableId variable{i};
    if (query.finding(variable) != kNone) items.push_back(describe_finding(query, variable));
  }
  return list_or_count(items, "finding");
}

std::string describe_interventions(const Query& query) {
  std::vector<std::string> items;
  for (std::uint32_t i = 0; i < query.network().size(); ++i) {
    const State state = query.intervention(VariableId{i});
    if (state == kNone) continue;
    items.push_back(fmt::format("do({})", describe_state(query.network(), VariableId{i}, state)));
  }
  return list_or_count(items, "intervention");
}

std::string describe_conditional(std::string_view event, const Query& query) {
  std::vector<std::string> conditions = {describe_interventions(query), describe_findings(query)};
  std::erase(conditions, "");
  return fmt::format("P({}{}{})", event, conditions.empty() ? "" : " | ",
                     fmt::join(conditions, ", "));
}

std::string describe_set(const Network& network, std::span<const VariableId> set) {
  std::vector<std::string> names;
  for (const VariableId variable : set) names.push_back(quote(network[variable].name));
  return names.empty() ? "nothing" : fmt::format("{}", fmt::join(names, ", "));
}

std::string describe_few(const Network& network, std::span<const VariableId> set) {
  constexpr std::size_t kMostNamed = 8;
  if (set.size() <= kMostNamed) return describe_set(network, set);
  return fmt::format("{} and {} more", describe_set(network, set.first(kMostNamed)),
                     set.size() - kMostNamed);
}

std::string describe_path(const Network& network, std::span<const VariableId> path) {
  std::string text = network[path.front()].name;
  for (std::size_t step = 1; step < path.size(); ++step) {
    const Variable& next = network[path[step]];
    const bool is_child = std::ranges::find(next.parents, path[step - 1]) != next.parents.end();
    text += (is_child ? " -> " : " <- ") + next.name;
  }
  return text;
}

std::string_view verb_of(Order order) {
  if (order == Order::kAbsolute) return "move";
  return order == Order::kRise ? "raise" : "lower";
}

std::string ranking_heading(const std::string& subject, Order order) {
  if (order == Order::kAbsolute) return subject + " that move it most:";
  return subject +
         (order == Order::kRise ? ", the largest rise first:" : ", the largest fall first:");
}

bool is_real(Change change, Wide baseline) {
  constexpr Wide kRounding{1e-12};
  return change.size.log() > (baseline * kRounding).log();
}

std::string change_or_dash(const std::optional<Change>& change, Wide baseline) {
  if (!change) return "-";
  return change->size.is_zero() || is_real(*change, baseline) ? format_change(*change) : "~0";
}

std::string_view name_of(Recall recall) { return recall == Recall::kAll ? "all" : "links"; }

std::string_view describe_recall(Recall recall) {
  return recall == Recall::kAll ? "with no forgetting" : "seeing only its parents";
}

std::string describe_following(const Diagram& diagram) {
  return fmt::format("follows {}, {}",
                     diagram.tables == DecisionTables::kBest
                         ? "its best policy"
                         : "the best policy found, which is not proven best",
                     describe_recall(diagram.recall));
}

bool has_name(const Network& network) {
  return !network.name().empty() && network.name() != "unknown";
}

std::string describe_states(const Network& network,
                            std::span<const std::pair<VariableId, State>> states, Naming naming) {
  std::vector<std::string> items;
  for (const auto& [id, state] : states)
    items.push_back(describe_state(network, id, state, naming));
  return fmt::format("{}", fmt::join(items, ", "));
}

std::string describe_entry(const Network& network, VariableId id, std::size_t parameter,
                           Naming naming) {
  const std::size_t width = network[id].states.size();
  const std::string event =
      describe_state(network, id, static_cast<State>(parameter % width), naming);
  const std::string row =
      describe_states(network, row_condition(network, id, parameter / width), naming);
  if (network[id].mechanism == Mechanism::kNoisyMax) {
    return fmt::format("{} by {}", event, row.empty() ? "the leak" : row);
  }
  return fmt::format("{}{}{}", event, row.empty() ? "" : " | ", row);
}

std::string describe_parameter(const Network& network, VariableId id, std::size_t parameter) {
  return "P(" + describe_entry(network, id, parameter) + ")";
}

std::string describe_parameter(const Network& network, const Parameter& parameter) {
  const std::size_t width = network[parameter.variable].states.size();
  return describe_parameter(network, parameter.variable,
                            parameter.row * width + static_cast<std::size_t>(parameter.state));
}

std::string remark_on(const Effect& effect, Wide baseline) {
  if (!effect.is_identified) return std::string(kNotIdentifiedRemark);
  if (!effect.doing) return "makes the context impossible";
  const Change apparent = change_between(baseline, effect.seeing.value_or(baseline));
  if (!is_real(apparent, baseline)) return "";
  if (!is_real(*effect.change, baseline)) return "a sign, not a cause";
  return apparent.falls == effect.change->falls ? "" : "seeing points the wrong way";
}

std::vector<Effect> misleading(std::span<const Effect> hidden, Wide threshold, Wide baseline) {
  constexpr std::size_t kMisleadingRows = 3;
  std::vector<Effect> effects;
  for (const Effect& effect : hidden) {
    if (!effect.seeing || !effect.doing) continue;
    const Wide apparent = change_between(baseline, *effect.seeing).size;
    const Wide error = change_between(*effect.doing, *effect.seeing).size;
    const bool mostly_spurious =
        is_real({error}, baseline) && error.log() > effect.change->size.log();
    if (mostly_spurious && apparent.log() > threshold.log()) {
      effects.push_back(effect);
    }
  }
  std::ranges::stable_sort(effects, std::greater(), [](const Effect& effect) {
    return change_between(*effect.doing, *effect.seeing).size.log();
  });
  effects.resize(std::min(effects.size(), kMisleadingRows));
  return effects;
}

}  // namespace fulldo::front
