#include "model/front/syntax.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <optional>
#include <set>

#include "circuits/support/names.hpp"
#include "circuits/support/number_text.hpp"
#include "fulldo/error.hpp"
#include "fulldo/limits.hpp"
#include "fulldo/text_file.hpp"
#include "model/front/numbers.hpp"
#include "model/front/unicode.hpp"
#include "model/front/wording.hpp"

namespace fulldo::front {
namespace {

[[noreturn]] void refuse(const std::string& message, Errc code = Errc::kInvalidArgument) {
  throw Error(code, message);
}

std::pair<VariableId, std::string_view> split_assignment(const Network& network,
                                                         std::string_view text) {
  const std::size_t equals = text.find('=');
  if (equals == std::string_view::npos) refuse("expected VARIABLE=STATE, not " + quote(text));
  return {network.id(text.substr(0, equals)), text.substr(equals + 1)};
}

bool is_state(const Variable& variable, std::string_view name) {
  return std::ranges::find(variable.states, name) != variable.states.end();
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (std::size_t end = 0; (end = text.find(separator)) != std::string_view::npos;) {
    parts.push_back(trimmed(text.substr(0, end)));
    text.remove_prefix(end + 1);
  }
  parts.push_back(trimmed(text));
  return parts;
}

/// One of the items of "s,t:0.2".
struct StateItem {
  State state = 0;
  /// What follows its colon, if it has one.
  std::optional<std::string_view> number;
};

/// `subject` starts a message, as "the row 's,t'" does.
std::vector<StateItem> parse_items(const Network& network, VariableId id, std::string_view text,
                                   const std::string& subject, Errc code) {
  const Variable& variable = network[id];
  std::vector<StateItem> items;
  std::set<State> named;
  for (std::size_t start = 0; start <= text.size();) {
    std::string_view name = text.substr(start);
    if (!is_state(variable, name)) name = name.substr(0, name.find(','));
    start += name.size() + 1;

    StateItem& item = items.emplace_back();
    const std::size_t colon = name.rfind(':');
    if (colon != std::string_view::npos && !is_state(variable, name) &&
        !is_state(variable, trimmed(name))) {
      item.number = trimmed(name.substr(colon + 1));
      name = name.substr(0, colon);
    }
    item.state = network.state(id, is_state(variable, name) ? name : trimmed(name));
    if (!named.insert(item.state).second) {
      refuse(fmt::format("{} names {} twice; name it once", subject, quote(name)), code);
    }
  }
  return items;
}

/// Where commas separate states, "7,5" for a variable with intervals could as well be one number.
void check_is_no_decimal(const Variable& variable, std::string_view text) {
  const bool takes_numbers = !variable.details.edges.empty();
  if (!takes_numbers || is_state(variable, text) || std::ranges::count(text, ',') != 1 ||
      text.find_first_not_of("+-0123456789,") != std::string_view::npos) {
    return;
  }
  refuse(fmt::format("{} for {} could be one number or two; write a number with a decimal point "
                     "and no separator, and a set of states by their names",
                     quote(text), quote(variable.name)),
         Errc::kInvalidEvidence);
}

/// The weights of "s", "s,t" or "s:0.9,t:0.2".
std::vector<double> parse_weights(const Network& network, VariableId id, std::string_view text) {
  const Variable& variable = network[id];
  check_is_no_decimal(variable, text);
  const std::string subject =
      fmt::format("the finding {} on {}", quote(text), quote(variable.name));
  std::vector<double> weights(variable.states.size());
  std::size_t likelihoods = 0;
  for (const auto& [state, number] :
       parse_items(network, id, text, subject, Errc::kInvalidEvidence)) {
    const auto at = static_cast<std::size_t>(state);
    const std::optional<double> weight = number ? finite_number(*number) : 1;
    if (!(weight >= 0)) {
      refuse(fmt::format("{} needs a number from 0 as the likelihood of {}", subject,
                         quote(variable.states[at])),
             Errc::kInvalidEvidence);
    }
    weights[at] = *weight;
    if (number) ++likelihoods;
  }
  if (likelihoods > 0 && likelihoods < weights.size()) {
    refuse(fmt::format("{} needs a likelihood for each of its {} states", subject, weights.size()),
           Errc::kInvalidEvidence);
  }
  return weights;
}

double parse_probability(const Variable& variable, std::string_view text) {
  const std::optional<double> number = finite_number(text);
  if (number >= 0 && number <= 1) return *number;
  refuse(fmt::format("a row for {} has {}; write a probability from 0 to 1 there",
                     quote(variable.name), quote(text)));
}

void append_row(const Network& network, std::string_view text, Policy& policy) {
  const Variable& variable = network[policy.variable];
  const std::size_t width = variable.states.size();
  policy.table.resize(policy.table.size() + width);
  const std::span<double> row = std::span(policy.table).last(width);
  if (is_state(variable, text) || text.find_first_of(",:") == std::string_view::npos) {
    row[static_cast<std::size_t>(network.state(policy.variable, text))] = 1;
    return;
  }
  const std::string subject = "the row " + quote(text);
  if (text.find(':') == std::string_view::npos) {
    const std::vector<std::string_view> cells = split(text, ',');
    if (cells.size() != width) {
      refuse(fmt::format("{} has {} numbers; give one for each of the {} states of {}", subject,
                         cells.size(), width, quote(variable.name)));
    }
    for (std::size_t i = 0; i < width; ++i) row[i] = parse_probability(variable, cells[i]);
    return;
  }
  for (const auto& [state, number] :
       parse_items(network, policy.variable, text, subject, Errc::kInvalidArgument)) {
    const auto at = static_cast<std::size_t>(state);
    if (!number) {
      refuse(fmt::format("{} in {} has no probability; write STATE:P", quote(variable.states[at]),
                         subject));
    }
    row[at] = parse_probability(variable, *number);
  }
}

std::size_t table_entries(const Network& network, const Variable& variable) {
  std::size_t entries = variable.states.size();
  for (const VariableId parent : variable.parents) {
    entries *= network[parent].states.size();
    if (entries <= kMaxTableEntries) continue;
    refuse(fmt::format("a policy for {} would have more than {} entries; use a soft intervention",
                       quote(variable.name), kMaxTableEntries),
           Errc::kTooLarge);
  }
  return entries;
}

/// The states of "V=s:x,t:y", each with its number as its cost. `noun` is what the numbers are.
std::vector<Action> parse_amounts(const Network& network, std::string_view text,
                                  std::string_view noun) {
  const auto [id, list] = split_assignment(network, text);
  std::vector<Action> amounts;
  for (const auto& [state, number] :
       parse_items(network, id, list, quote(text), Errc::kInvalidArgument)) {
    const std::optional<double> amount = finite_number(number.value_or(""));
    if (!amount) {
      refuse(fmt::format("{} needs a number as the {} of {}; write STATE:NUMBER", quote(text), noun,
                         quote(network[id].states[static_cast<std::size_t>(state)])));
    }
    amounts.push_back({id, state, *amount});
  }
  return amounts;
}

}  // namespace

std::pair<VariableId, State> parse_assignment(const Network& network, std::string_view text) {
  const auto [variable, state] = split_assignment(network, text);
  return {variable, network.state(variable, state)};
}

std::vector<State> parse_states(const Network& network, VariableId variable,
                                std::string_view text) {
  check_is_no_decimal(network[variable], text);
  std::vector<State> states;
  for (const StateItem& item :
       parse_items(network, variable, text, quote(text), Errc::kInvalidArgument)) {
    if (item.number) refuse(quote(text) + " has a number after a colon; name states alone here");
    states.push_back(item.state);
  }
  return states;
}

State parse_forced_state(const Network& network, VariableId variable, std::string_view text) {
  const bool is_full = text == kEveryStateName && !is_state(network[variable], text);
  return is_full ? kEveryState : network.state(variable, text);
}

void add_finding(Query& query, std::string_view text) {
  const auto [variable, value] = split_assignment(query.network(), text);
  add_finding(query, variable, parse_weights(query.network(), variable, value));
}

void add_finding(Query& query, VariableId variable, const std::vector<double>& weights) {
  const bool repeats = query.finding(variable) != kNone;
  const std::string earlier = repeats ? describe_finding(query, variable) : "";

  const auto certain = std::ranges::find(weights, 1.0);
  if (certain != weights.end() && std::ranges::count(weights, 0.0) + 1 == std::ssize(weights)) {
    query.observe(variable, static_cast<State>(certain - weights.begin()));
  } else {
    query.observe_likelihood(variable, weights);
  }

  if (repeats && describe_finding(query, variable) != earlier) {
    throw Error(Errc::kInvalidEvidence,
                fmt::format("{} has two findings, {} and {}; keep one, or write V=s,t for "
                            "\"s or t\"",
                            quote(query.network()[variable].name), quote(earlier),
                            quote(describe_finding(query, variable))));
  }
}

void add_intervention(Query& query, std::string_view text) {
  const Network& network = query.network();
  const auto [variable, name] = split_assignment(network, text);
  const State state = parse_forced_state(network, variable, name);
  const State earlier = query.intervention(variable);
  if (earlier != kNone && earlier != state) {
    refuse(
        fmt::format("{} has two interventions, {} and {}; keep one", quote(network[variable].name),
                    quote(describe_state(network, variable, earlier)), quote(text)),
        Errc::kInvalidEvidence);
  }
  query.intervene(variable, state);
}

Goal parse_outcome(const Network& network, std::string_view text) {
  const auto [id, states] = split_assignment(network, text);
  return outcome_goal(network, id, parse_states(network, id, states));
}

Goal parse_values(const Network& network, std::span<const std::string> texts) {
  Goal goal;
  for (const std::string& text : texts) {
    if (network.find(text) || text.find('=') == std::string::npos) {
      goal.worths.push_back(own_worth(network, network.id(text)));
      continue;
    }
    Worth& worth = goal.worths.emplace_back();
    for (const auto& [id, state, amount] : parse_amounts(network, text, "value")) {
      worth.variable = id;
      worth.amounts.resize(network[id].states.size());
      worth.amounts[static_cast<std::size_t>(state)] = amount;
    }
  }
  return goal;
}

std::vector<Action> parse_costs(const Network& network, std::span<const std::string> texts) {
  std::vector<Action> costs;
  for (const std::string_view text : texts) {
    const std::string_view name = text.substr(0, text.rfind(':'));
    if (!network.find(name) && text.find('=') != std::string_view::npos) {
      std::ranges::copy(parse_amounts(network, text, "cost"), std::back_inserter(costs));
      continue;
    }
    const auto cost = finite_number(trimmed(text.substr(std::min(name.size() + 1, text.size()))));
    if (!cost) refuse(quote(text) + " needs a number as the cost; write VARIABLE:NUMBER");
    costs.push_back({network.id(name), kNone, *cost});
  }
  return costs;
}

Policy parse_soft_intervention(const Network& network, std::string_view text) {
  const auto [id, row] = split_assignment(network, text);
  Policy policy{.variable = id};
  append_row(network, row, policy);
  return policy;
}

Policy parse_policy(const Network& network, std::string_view text) {
  const auto [id, rows] = split_assignment(network, text);
  const Variable& variable = network[id];
  const std::size_t entries = table_entries(network, variable);
  Policy policy{id, variable.parents, {}};
  const auto refuse_count = [&](std::string_view amount) {
    std::vector<std::string> names;
    names.reserve(variable.parents.size());
    for (const VariableId parent : variable.parents) names.push_back(quote(network[parent].name));
    refuse(fmt::format(
        "the policy for {} has too {} rows; give {}, one for each setting of its "
        "parents ({}), the last one fastest",
        quote(variable.name), amount, entries / variable.states.size(), fmt::join(names, ", ")));
  };
  const auto add = [&](std::string_view row) {
    if (policy.table.size() == entries) refuse_count("many");
    append_row(network, is_state(variable, row) ? row : trimmed(row), policy);
  };
  const std::vector<std::string_view> parts = split(rows, ';');
  if (rows.starts_with('@') && !is_state(variable, parts.front())) {
    read_lines(std::string(rows.substr(1)), add);
  } else {
    std::ranges::for_each(parts, add);
  }
  if (policy.table.size() < entries) refuse_count("few");
  return policy;
}

}  // namespace fulldo::front
