// The reduction of Lauritzen and Nilsson (2001). A variable that a choice sees is needless if the
// rest of what it sees separates that variable from the utilities which the choice affects.
// Separation is tested by the components of the moral graph of their ancestors.

#include "compiler/src/diagram/needless_links.hpp"

#include <algorithm>
#include <boost/pending/disjoint_sets.hpp>
#include <utility>

#include "circuits/support/diagram.hpp"

namespace fulldo::solving {
namespace {

/// The parents of the utilities that the choice affects.
std::vector<bool> stakes_of(const Problem& problem, const Choice& choice) {
  std::vector<bool> is_effect(problem.factors.size());
  is_effect[choice.variable] = true;
  problem.add_descendants(is_effect);
  std::vector<bool> is_at_stake(problem.factors.size());
  for (const Gain& gain : problem.gains) {
    if (std::ranges::none_of(gain.parents, [&](std::uint32_t v) { return is_effect[v]; })) continue;
    for (const std::uint32_t parent : gain.parents) is_at_stake[parent] = true;
  }
  return is_at_stake;
}

/// Returns whether it dropped any.
bool drop_links_of(const Problem& problem, Choice& choice) {
  const std::uint32_t count = problem.factors.size();
  const std::vector<bool> is_at_stake = stakes_of(problem, choice);
  std::vector<bool> is_given(count);
  is_given[choice.variable] = true;
  for (const std::uint32_t seen : choice.sees) is_given[seen] = true;
  std::vector<bool> is_ancestor(count);
  for (std::uint32_t v = 0; v < count; ++v) {
    is_ancestor[v] = is_given[v] || is_at_stake[v] || problem.has_finding[v];
    if (problem.is_pinned(v)) is_given[v] = true;
  }
  problem.add_ancestors(is_ancestor);

  // Sets are the variables, then each variable's family, and then the utilities.
  const std::size_t utilities = 2 * std::size_t{count};
  boost::disjoint_sets_with_storage<> parts(utilities + 1);
  const auto for_each_member = [&](auto visit) {
    for (std::size_t v = 0; v < count; ++v) {
      if (is_at_stake[v]) visit(v, utilities);
      if (!is_ancestor[v]) continue;
      visit(v, count + v);
      for (const std::size_t parent : problem.parents(static_cast<std::uint32_t>(v)))
        visit(parent, count + v);
    }
  };
  for_each_member([&](std::size_t member, std::size_t family) {
    if (!is_given[member]) parts.union_set(member, family);
  });
  std::vector<bool> is_needed(count);
  for_each_member([&](std::size_t member, std::size_t family) {
    if (parts.find_set(family) == parts.find_set(utilities)) is_needed[member] = true;
  });
  return std::erase_if(choice.sees, [&](std::uint32_t seen) { return !is_needed[seen]; }) > 0;
}

}  // namespace

void drop_needless_links(Problem& problem) {
  // Dropping one link can make another needless.
  for (bool has_dropped = true; has_dropped;) {
    has_dropped = false;
    for (auto choice = problem.choices.rbegin(); choice != problem.choices.rend(); ++choice) {
      if (!choice->sees.empty()) has_dropped |= drop_links_of(problem, *choice);
    }
  }
}

std::optional<Network> with_memory_as_links(const Network& diagram, double max_entries) {
  const StrategyOptions options{.recall = Recall::kAll};
  const compiler::Thresholds thresholds;
  Problem problem(diagram, options, thresholds);
  Variables known;
  std::vector<bool> is_known(problem.factors.size());
  const auto learn = [&](std::uint32_t variable) {
    if (!is_known[variable]) known.push_back(variable);
    is_known[variable] = true;
  };
  std::vector<std::size_t> known_counts;
  for (const Choice& choice : problem.choices) {
    std::ranges::for_each(choice.sees, learn);
    known_counts.push_back(known.size());
    learn(choice.variable);
  }
  // A choice knows all that earlier ones do, so their links do not bear on its own. Going backwards
  // keeps only one full memory at a time.
  for (std::size_t i = problem.choices.size(); i-- > 0;) {
    known.resize(known_counts[i]);
    problem.choices[i].sees = known;
    drop_links_of(problem, problem.choices[i]);
    problem.choices[i].sees.shrink_to_fit();
  }
  drop_needless_links(problem);

  std::vector<Variable> variables(diagram.variables().begin(), diagram.variables().end());
  Description description = diagram.description();
  description.diagram.recall = Recall::kLinks;
  for (auto& [id, links] : description.diagram.decisions) {
    const std::optional<std::uint32_t> number = problem.choice_of[index(id)];
    if (!number) continue;
    Variable& decision = variables[index(id)];
    auto entries = static_cast<double>(decision.parameters.size());
    for (const std::uint32_t seen : problem.choices[*number].sees) {
      if (std::ranges::count(decision.parents, VariableId{seen}) > 0) continue;
      decision.parents.push_back(VariableId{seen});
      entries *= problem.factors.cardinality[seen];
      if (entries > max_entries) return std::nullopt;
    }
    links = static_cast<std::uint32_t>(decision.parents.size());
    give_uniform_table(variables, decision);
  }
  return Network(diagram.name(), std::move(variables), {}, std::move(description));
}

}  // namespace fulldo::solving
