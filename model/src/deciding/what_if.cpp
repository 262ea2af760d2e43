#include "fulldo/what_if.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <map>
#include <utility>

#include "circuits/support/checks.hpp"
#include "circuits/support/float_guard.hpp"
#include "fulldo/needed_scope.hpp"
#include "model/front/goal_wording.hpp"
#include "model/src/deciding/bounds.hpp"
#include "model/src/deciding/rows.hpp"
#include "model/src/deciding/worlds_model.hpp"

namespace fulldo {
namespace deciding {
namespace {

/// Bounds this close, relative to their size, differ only by rounding.
constexpr double kBoundsThatMeet = 1e-12;

bool do_bounds_meet(double low, double high) { return high - low <= kBoundsThatMeet * high; }

/// Rows that force the same variables, and in which the same suppositions are so already. They
/// share their networks of two worlds.
class RowGroup {
 public:
  RowGroup(const CompiledModel& model, const Batch& rows, const WhatIf& what_if,
           const Resources& resources)
      : model_(model),
        network_(model.network()),
        rows_(rows),
        what_if_(what_if),
        resources_(resources),
        scope_(scope_of_rows(network_, rows)),
        worlds_(worlds_of(Query(network_).assign(rows, 0), what_if.had, what_if.asked)),
        answers_(rows.rows) {
    worlds_.observed = ever_observed(scope_);
  }

  std::vector<Counterfactual> answer() && {
    const std::vector<VariableId> exact = mark_determined();
    Marginals known;
    if (!exact.empty() && !fits([&] { known = marginals(exact, std::nullopt); })) {
      for (Counterfactual& answer : answers_) answer.determined.assign(worlds_.asked.size(), false);
    }
    if (std::ranges::all_of(answers_, &Counterfactual::is_determined)) {
      const std::size_t width = state_count(network_, exact);
      for (std::size_t row = 0; row < answers_.size(); ++row) {
        answers_[row].evidence = known.evidence[row];
        if (!known.evidence[row].is_zero()) answers_[row].low.resize(width);
        answers_[row].high = answers_[row].low;
      }
    } else {
      find_bounds(model_, worlds_, rows_, scope_, resources_, answers_);
      assume(Assumption::kMonotone, &Counterfactual::monotone);
      assume(Assumption::kIndependent, &Counterfactual::independent);
    }
    for (std::size_t row = 0; row < answers_.size(); ++row) {
      if (!answers_[row].evidence.is_zero()) settle(answers_[row], exact, known.of(row));
    }
    return std::move(answers_);
  }

 private:
  struct Marginals {
    std::vector<Wide> evidence;
    std::vector<Wide> numbers;

    [[nodiscard]] std::span<const Wide> of(std::size_t row) const {
      if (numbers.empty()) return {};
      const std::size_t width = numbers.size() / evidence.size();
      return std::span(numbers).subspan(row * width, width);
    }
  };

  /// Returns the asked variables that some row determines.
  std::vector<VariableId> mark_determined() {
    std::vector<bool> is_ever_determined(network_.size());
    Worlds own = worlds_;
    for (std::size_t row = 0; row < answers_.size(); ++row) {
      if (row > 0 && have_one_pattern(findings_in(rows_, row), findings_in(rows_, row - 1))) {
        answers_[row].determined = answers_[row - 1].determined;
        continue;
      }
      own.observed = worlds_.observed;
      std::erase_if(own.observed,
                    [&](VariableId id) { return findings_in(rows_, row)[index(id)] == kNone; });
      const std::vector<bool> is_undetermined = divergence(network_, own).is_undetermined;
      for (const VariableId id : worlds_.asked) {
        answers_[row].determined.push_back(!is_undetermined[index(id)]);
        if (!is_undetermined[index(id)]) is_ever_determined[index(id)] = true;
      }
    }
    std::vector<VariableId> exact = worlds_.asked;
    std::erase_if(exact, [&](VariableId id) { return !is_ever_determined[index(id)]; });
    return exact;
  }

  [[nodiscard]] Marginals marginals(const std::vector<VariableId>& asked,
                                    std::optional<Assumption> assumption) const {
    Worlds worlds = worlds_;
    worlds.asked = asked;
    const WorldsModel both = worlds_model(model_, worlds, assumption);
    const Network& network = both.model.network();
    const std::vector<VariableId> copies = both.copies_of(asked);
    const auto evaluator = both.model.evaluator_for(
        {.scope = needed_scope(Question::kMarginals, widened(scope_, network.size()), copies),
         .queries = queries_for_passes(static_cast<double>(rows_.rows)),
         .is_aside = assumption && assumption != what_if_.assume},
        resources_);

    const std::size_t width = state_count(network, copies);
    Marginals found{std::vector<Wide>(rows_.rows), std::vector<Wide>(rows_.rows * width)};
    Rows wide(network, rows_.likelihoods);
    for (std::size_t first = 0; first < rows_.rows; first += wide.size()) {
      if (resources_.progress) {
        resources_.progress("answering",
                            static_cast<double>(first) / static_cast<double>(rows_.rows));
      }
      wide.clear();
      while (first + wide.size() < rows_.rows && !wide.is_full())
        wide.add(rows_, first + wide.size());
      evaluator->marginals(wide.batch(), std::span(found.evidence).subspan(first, wide.size()),
                           std::span(found.numbers).subspan(first * width, wide.size() * width),
                           copies);
    }
    return found;
  }

  void assume(Assumption assumption, std::vector<double> Counterfactual::* list) {
    Marginals found;
    try {
      found = marginals(worlds_.asked, assumption);
    } catch (const Error& error) {
      if (error.code() != Errc::kTooLarge) throw;
      if (what_if_.assume != assumption) return;
      throw Error(
          Errc::kTooLarge,
          fmt::format("two worlds do not fit in the memory under the {} assumption; leave "
                      "out {} to get the bounds, ask about fewer variables, or raise {}",
                      front::name_of(assumption), setting("assume"), setting("max_memory")));
    }
    for (std::size_t row = 0; row < answers_.size(); ++row) {
      if (answers_[row].evidence.is_zero()) continue;
      (answers_[row].*list).resize(found.of(row).size());
      std::ranges::transform(found.of(row), (answers_[row].*list).begin(), &Wide::value);
      if (what_if_.assume != assumption) continue;
      answers_[row].marginals.assign(found.of(row).begin(), found.of(row).end());
    }
  }

  /// Gives each determined variable its one answer in every list. `known` is that of `exact`.
  void settle(Counterfactual& answer, std::span<const VariableId> exact,
              std::span<const Wide> known) const {
    const bool is_assumed = !answer.marginals.empty();
    answer.marginals.resize(answer.low.size());
    std::size_t first = 0;
    for (std::size_t i = 0; i < worlds_.asked.size(); ++i) {
      const std::size_t states = network_[worlds_.asked[i]].states.size();
      const std::span<double> low = std::span(answer.low).subspan(first, states);
      const std::span<double> high = std::span(answer.high).subspan(first, states);
      const std::span<Wide> marginals = std::span(answer.marginals).subspan(first, states);
      if (answer.determined[i]) {
        std::ranges::copy(known.first(states), marginals.begin());
        std::ranges::transform(marginals, high.begin(), &Wide::value);
      } else if (std::ranges::equal(low, high, do_bounds_meet)) {
        answer.determined[i] = true;
        std::ranges::transform(high, marginals.begin(), [](double number) { return Wide{number}; });
      }
      for (std::vector<double>* list : {&answer.low, &answer.monotone, &answer.independent}) {
        if (answer.determined[i] && !list->empty()) std::ranges::copy(high, &(*list)[first]);
      }
      if (!known.empty() && exact.front() == worlds_.asked[i]) {
        exact = exact.subspan(1);
        known = known.subspan(states);
      }
      first += states;
    }
    if (answer.is_determined()) answer.monotone = answer.independent = answer.high;
    if (!answer.is_determined() && !is_assumed) answer.marginals.clear();
  }

  const CompiledModel& model_;
  const Network& network_;
  Batch rows_;
  const WhatIf& what_if_;
  const Resources& resources_;
  Scope scope_;
  Worlds worlds_;
  std::vector<Counterfactual> answers_;
};

std::vector<bool> group_key(const Batch& rows, std::size_t row, const Suppositions& had) {
  const std::span<const State> findings = findings_in(rows, row);
  const std::span<const State> forced = interventions_in(rows, row);
  std::vector<bool> key;
  for (const State state : forced) key.push_back(state != kNone);
  for (const auto& [id, state] : had) {
    check_variable(findings.size(), id);
    key.push_back(findings[index(id)] == state);
    key.push_back(!forced.empty() && forced[index(id)] == state);
  }
  return key;
}

}  // namespace
}  // namespace deciding

bool Counterfactual::is_determined() const {
  return std::ranges::all_of(determined, std::identity());
}

Counterfactual counterfactual(const CompiledModel& model, const Query& facts, const WhatIf& what_if,
                              const Resources& resources) {
  return std::move(counterfactual(model, facts.batch(), what_if, resources).distinct.front());
}

ByRow<Counterfactual> counterfactual(const CompiledModel& model, const Batch& facts,
                                     const WhatIf& what_if, const Resources& resources) {
  const FloatGuard guard;
  const Network& network = model.network();
  if (facts.rows == 0) {
    // This checks the question, as any row would.
    static_cast<void>(divergence(network, worlds_of(Query(network), what_if.had, what_if.asked)));
  }
  auto [distinct, places] = deciding::distinct_rows(network, facts);
  std::map<std::vector<bool>, std::vector<std::size_t>> groups;
  for (std::size_t row = 0; row < distinct.size(); ++row) {
    groups[deciding::group_key(distinct.batch(), row, what_if.had)].push_back(row);
  }

  if (groups.size() == 1) {
    return {deciding::RowGroup(model, distinct.batch(), what_if, resources).answer(),
            std::move(places)};
  }
  std::vector<Counterfactual> answers(distinct.size());
  for (const auto& [key, members] : groups) {
    deciding::Rows rows(network, facts.likelihoods);
    for (const std::size_t row : members) rows.add(distinct.batch(), row);
    std::vector<Counterfactual> found =
        deciding::RowGroup(model, rows.batch(), what_if, resources).answer();
    for (std::size_t i = 0; i < members.size(); ++i) answers[members[i]] = std::move(found[i]);
  }
  return {std::move(answers), std::move(places)};
}

std::size_t counterfactual_bytes(const CompiledModel& model, const Scope& facts,
                                 const WhatIf& what_if, const Resources& resources) {
  Worlds worlds = worlds_of(Query(model.network()), what_if.had, what_if.asked);
  worlds.observed = deciding::ever_observed(facts);
  std::size_t bytes = 0;
  const auto measure = [&] {
    std::vector<std::optional<Assumption>> assumptions(kAssumptions.begin(), kAssumptions.end());
    if (divergence(model.network(), worlds).open.empty()) assumptions = {std::nullopt};
    for (const std::optional<Assumption> assumption : assumptions) {
      const deciding::WorldsModel both = deciding::worlds_model(model, worlds, assumption);
      const Scope scope = deciding::widened(facts, both.model.network().size());
      const Circuit circuit = both.model.circuit_for(
          {.scope = needed_scope(Question::kMarginals, scope, both.copies_of(worlds.asked)),
           .is_aside = assumption && assumption != what_if.assume},
          resources);
      bytes = std::max(bytes, thread_bytes(circuit) + 3 * circuit.image().size());
    }
  };
  return deciding::fits(measure) ? bytes : model.max_memory_bytes();
}

}  // namespace fulldo
