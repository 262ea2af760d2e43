// What says which query is meant: files of findings, and all that is typed as an option's value or
// stands in a file that one names.

#include <algorithm>
#include <cmath>
#include <vector>

#include "cli/cases/action_file.hpp"
#include "fulldo/evaluator.hpp"
#include "fulldo/evidence_file.hpp"
#include "fulldo/policy.hpp"
#include "fulldo/settings.hpp"
#include "model/front/syntax.hpp"
#include "tests/fuzz/claims.hpp"
#include "tests/fuzz/inputs.hpp"
#include "tests/fuzz/targets.hpp"

namespace fulldo::testing {
namespace {

void check_is_answered(const Query& query) {
  static Evaluator evaluator(clinic());
  Wide found;
  expect(is_accepted([&] { found = evaluator.probability(query); }) && !std::isnan(found.log()),
         "a query that was read can be answered");
}

void check_actions(std::span<const Action> actions) {
  for (const auto& [lever, state, cost] : actions) {
    expect(index(lever) < clinic().network().size() && state >= kNone &&
               state < std::ssize(clinic().network()[lever].states) && std::isfinite(cost),
           "an action has a lever, one of its states or none, and a finite cost");
  }
}

void check_policy(const Policy& policy) {
  const Network& network = clinic().network();
  std::size_t entries = network[policy.variable].states.size();
  for (const VariableId parent : policy.parents) entries *= network[parent].states.size();
  expect(policy.table.size() == entries, "a policy has a row for each setting of its parents");
  is_accepted([&] { (void)with_policies({network}, {&policy, 1}); });
}

void check_value(const Settings::Value& value) {
  const Network& network = clinic().network();
  if (const auto* actions = std::get_if<std::vector<Action>>(&value)) check_actions(*actions);
  if (const auto* levers = std::get_if<Levers>(&value)) check_actions(actions_on(network, *levers));
  if (const auto* number = std::get_if<double>(&value)) {
    expect(std::isfinite(*number) && *number >= 0, "an amount is a number from 0");
  }
  if (const auto* goal = std::get_if<Goal>(&value)) {
    for (const auto& [variable, amounts] : goal->worths) {
      expect(amounts.size() == network[variable].states.size() &&
                 std::ranges::all_of(amounts, [](double x) { return std::isfinite(x); }),
             "a goal has a finite worth for each state");
    }
  }
}

/// Returns whether some kind of setting that names variables takes the text.
bool read_as_each_setting(const std::string& text) {
  constexpr std::size_t kLongestAmount = 10;
  bool names_something = false;
  for (int i = 0; i <= static_cast<int>(SettingKind::kActionFile); ++i) {
    const SettingDefinition definition{"any", static_cast<SettingKind>(i)};
    if (!names_variables(definition.kind) && text.size() > kLongestAmount) continue;
    const bool is_read = is_accepted(
        [&] { check_value(read_setting(definition, {&text, 1}, &clinic().network())); });
    names_something |= is_read && names_variables(definition.kind);
  }
  return names_something;
}

}  // namespace

bool fuzz_evidence(std::string_view bytes) {
  const MemoryFile file(bytes);
  const Network& network = clinic().network();
  std::vector<FileFinding> findings;
  if (!is_accepted([&] { findings = read_evidence(file.path(), network); })) return false;
  Query query(network);
  for (const auto& [variable, weights, state] : findings) {
    expect(!state || weights[static_cast<std::size_t>(*state)] == 1, "a seen state has weight 1");
    query.observe_likelihood(variable, weights);
  }
  check_is_answered(query);
  return true;
}

bool fuzz_settings(std::string_view bytes) {
  const Network& network = clinic().network();
  const MemoryFile file(bytes);
  bool is_read = read_as_each_setting('@' + file.path());
  is_read |= is_accepted([&] { check_actions(cli::read_action_file(network, file.path(), "")); });
  is_read |=
      is_accepted([&] { check_policy(front::parse_policy(network, "Fever=@" + file.path())); });

  // Most parsers refuse any given line, and each refusal is slow under the sanitizers.
  constexpr int kMostLines = 2;
  Query query(network);
  for (int i = 0; i < kMostLines && !bytes.empty(); ++i) {
    const std::string line(take_until('\n', bytes));
    // It could name any file on the machine.
    if (line.find('@') != std::string::npos) continue;
    is_read |= read_as_each_setting(line);
    is_read |= is_accepted([&] { check_policy(front::parse_policy(network, line)); });
    is_read |= is_accepted([&] { check_policy(front::parse_soft_intervention(network, line)); });
    is_read |= is_accepted([&] {
      (i % 2 == 0 ? front::add_finding(query, line) : front::add_intervention(query, line));
    });
  }
  check_is_answered(query);
  return is_read;
}

}  // namespace fulldo::testing
