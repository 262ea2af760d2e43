#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "fulldo/error.hpp"
#include "fulldo/fitting.hpp"
#include "model/front/wording.hpp"
#include "model/src/learning/families.hpp"
#include "model/src/learning/shrinkage.hpp"
#include "model/src/learning/threads.hpp"

namespace fulldo {
namespace learning {
namespace {

void check_counts(const Network& network, const Counts& counts) {
  Counts::zero(network) += counts;  // Checks the sizes.
  for (const std::vector<double>* array : {&counts.entries, &counts.rows}) {
    if (std::ranges::all_of(*array,
                            [](double count) { return std::isfinite(count) && count >= 0; }))
      continue;
    throw Error(Errc::kInvalidArgument, "a count is negative or not finite; check the weights");
  }
}

std::vector<State> forced_states(const Network& network, VariableId id, const Counts& counts) {
  std::vector<State> forced;
  for (State state = 0; state < std::ssize(network[id].states); ++state) {
    if (counts.forced[network.state_offset(id) + state] > 0) forced.push_back(state);
  }
  return forced;
}

bool is_uniform(const Variable& variable) {
  return variable.mechanism == Mechanism::kTable &&
         std::ranges::adjacent_find(variable.parameters, std::not_equal_to()) ==
             variable.parameters.end();
}

/// The variables that no case shows, less those whose tables stand on their author's word: no case
/// bears on them, and no parent is guessed at. If all such tables are uniform, they are blanks.
std::vector<bool> guessed_at(const Network& network, const Coverage& coverage) {
  bool are_given = false;
  for (std::size_t i = 0; i < network.size(); ++i)
    are_given |= !coverage.is_informed[i] && !is_uniform(network.variables()[i]);
  std::vector<bool> is_guess = coverage.is_hidden;
  for (const VariableId id : network.topological_order()) {
    if (!are_given || !is_guess[index(id)] || coverage.is_informed[index(id)]) continue;
    is_guess[index(id)] = network[id].details.was_hidden ||
                          std::ranges::any_of(network[id].parents, [&](VariableId parent) {
                            return static_cast<bool>(is_guess[index(parent)]);
                          });
  }
  return is_guess;
}

/// With a hidden variable EM creeps along a ridge, and a limit that grows with the cases stops it
/// while the effects are still off by more than their intervals. That showed at 200,000 rows.
double default_tolerance(const EmSteps& steps) {
  constexpr double kLastGainWithHidden = 1e-3;
  const double usual = LearnOptions().tolerance;
  for (std::size_t i = 0; i < steps.coverage.is_hidden.size(); ++i) {
    if (steps.coverage.is_hidden[i] && steps.coverage.is_informed[i])
      return std::min(usual, kLastGainWithHidden / steps.weight);
  }
  return usual;
}

void note_start(const Network& network, const Coverage& coverage, Start start,
                const Resources& resources) {
  if (!resources.note) return;
  const std::vector<bool> is_guess = guessed_at(network, coverage);
  std::vector<VariableId> hidden;
  std::vector<VariableId> given;
  for (std::uint32_t i = 0; i < network.size(); ++i) {
    if (coverage.is_hidden[i]) (is_guess[i] ? hidden : given).push_back(VariableId{i});
  }
  if (!given.empty()) {
    resources.note("left as given, since no case bears on them: " +
                   front::describe_few(network, given));
  }
  if (hidden.empty()) return;
  resources.note("hidden, since no case gives their state: " +
                 front::describe_few(network, hidden));
  const std::vector<VariableId> shaken = symmetric_tables(network, coverage);
  if (start == Start::kRandom || shaken.empty()) return;
  resources.note(fmt::format(
      "shaken by {} at the start, since they treat two states of a hidden parent alike: {}",
      setting("seed"), front::describe_few(network, shaken)));
}

}  // namespace
}  // namespace learning

Network fit_counts(const Network& network, const Counts& counts, std::optional<double> prior,
                   const Resources& resources) {
  learning::check_counts(network, counts);
  const learning::Families families(network);
  const Network start = prior ? fit_tables(network, counts.entries, *prior) : network;
  std::vector<Variable> variables(start.variables().begin(), start.variables().end());
  const Coverage coverage = counts.coverage(network);
  const std::vector<bool> is_guess = learning::guessed_at(network, coverage);
  const auto fit_table = [&](std::size_t i) {
    if (coverage.is_hidden[i] && !is_guess[i]) return;
    const auto id = static_cast<VariableId>(i);
    Variable& variable = variables[i];
    Details& details = variable.details;
    const std::size_t size = variable.parameters.size();
    const auto is_hidden = [&](VariableId member) { return coverage.is_hidden[index(member)]; };
    const learning::TableCounts table{
        std::span(counts.entries).subspan(families[i].first_entry, size),
        std::span(counts.rows).subspan(families[i].first_row, size / families[i].width),
        is_hidden(id) || std::ranges::any_of(variable.parents, is_hidden)};
    const bool is_informed = coverage.is_informed[i];
    // Where these cases say nothing, the record of an earlier fit holds.
    if (is_informed || details.row_counts.empty()) {
      details.row_counts.assign(table.rows.begin(), table.rows.end());
      details.was_hidden = is_hidden(id);
      details.forced_states = learning::forced_states(network, id, counts);
    }
    if (!is_informed) return;
    if (prior) {
      details.prior_strength = *prior * families[i].width;
      return;
    }
    learning::ShrunkTable shrunk = learning::shrink(network, id, table);
    variable.parameters = std::move(shrunk.parameters);
    details.prior_strength = shrunk.strength;
  };
  constexpr std::size_t kTablesInAWave = 64;
  learning::in_waves(resources, "fitting", variables.size(), kTablesInAWave, fit_table,
                     [](std::size_t) {});
  return network.with_variables(std::move(variables));
}

Learned fit(CaseTally& cases, const FitOptions& options, const Resources& resources) {
  const Network& network = cases.model().network();
  EmSteps steps{cases.coverage(), cases.weight()};
  if (steps.weight > 0) learning::note_start(network, steps.coverage, options.start, resources);
  Counts counts;
  steps.expect = [&](const Network& tables) {
    counts = cases.counts(tables, resources);
    return counts.log_likelihood;
  };
  steps.maximize = [&](const Network& tables) {
    return fit_counts(tables, counts, options.prior, resources);
  };
  // Without inference the counts never change, so one iteration is the last.
  const bool is_counted = cases.kept() == 0 && options.max_iterations > 0;
  Learned learned =
      learn(network, steps,
            {.prior = options.prior.value_or(0),
             .max_iterations = is_counted ? 1 : options.max_iterations,
             .tolerance = options.tolerance.value_or(learning::default_tolerance(steps)),
             .start = options.start,
             .seed = options.seed,
             .progress = options.progress});
  learned.converged |= is_counted;
  if (!learned.converged && resources.note) {
    resources.note(
        fmt::format("stopped before converging; raise {} to go on", setting("iterations")));
  }
  return learned;
}

}  // namespace fulldo
