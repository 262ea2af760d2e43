#include "model/src/learning/identifier.hpp"

#include <algorithm>
#include <iterator>

namespace fulldo::learning {
namespace {

/// The verdicts on more patterns than this are forgotten, for a table in which few repeat.
constexpr std::size_t kMostContexts = 256;

/// `judge` sets a row's `is_identified`, and takes its numbers away if it is not.
template <class Ranking, class Row, class Judge>
void move_apart(Ranking& found, std::vector<Row>& ranked, std::size_t top, const Judge& judge) {
  std::ranges::for_each(ranked, judge);
  std::ranges::for_each(found.apart, judge);
  std::ranges::copy_if(ranked, std::back_inserter(found.apart), std::not_fn(&Row::is_identified));
  std::erase_if(ranked, std::not_fn(&Row::is_identified));
  const auto doubted = std::ranges::stable_partition(found.apart, &Row::is_identified);
  // Their order must not give away the numbers that they had.
  std::ranges::sort(doubted, {}, [](const Row& row) {
    if constexpr (std::is_same_v<Row, PairEffect>) {
      return std::tuple(row.first_lever, row.second_lever, row.first_state, row.second_state);
    } else if constexpr (std::is_same_v<Row, Effect>) {
      return std::pair(row.lever, row.state);
    } else {
      return row.lever;
    }
  });
  found.ranked_count = ranked.size();
  found.apart_count = found.apart.size();
  ranked.resize(std::min(ranked.size(), top));
  found.apart.resize(std::min(found.apart.size(), top));
}

}  // namespace

bool has_hidden(const Network& network) {
  return std::ranges::any_of(network.variables(),
                             [](const Variable& variable) { return variable.details.was_hidden; });
}

Identifier::Identifier(const CompiledModel& model, std::vector<VariableId> outcomes)
    : network_(model.network()),
      under_policy_(model.under_policy().begin(), model.under_policy().end()),
      outcomes_(std::move(outcomes)) {
  if (has_hidden(network_)) identification_.emplace(model.network_before_policies());
}

void Identifier::set_context(const Batch& contexts, std::size_t row, bool is_of_findings) {
  const std::size_t size = network_.size();
  const std::size_t first = row * (contexts.findings.size() / contexts.rows);
  context_.assign(2 * size, kNone);
  for (std::size_t i = 0; i < size; ++i) {
    context_[i] = std::min(contexts.findings[first + i], 0);
    if (is_of_findings && context_[i] == 0) context_[i] = kLikelihood;
    if (!contexts.interventions.empty()) context_[size + i] = contexts.interventions[first + i];
  }
  if (verdicts_.size() > kMostContexts) verdicts_.clear();
}

bool Identifier::context_acts() const {
  const auto forced = std::span(context_).last(network_.size());
  return !under_policy_.empty() || std::ranges::count(forced, kNone) < std::ssize(forced);
}

void Identifier::set_outcomes(std::vector<VariableId> outcomes) {
  outcomes_ = std::move(outcomes);
  verdicts_.clear();
}

bool Identifier::is_identified(const Assignments& actions) {
  if (!identification_) return true;
  const auto [verdict, is_new] = verdicts_[context_].try_emplace(actions);
  if (!is_new) return verdict->second;

  const std::size_t size = network_.size();
  Estimand estimand{actions, outcomes_};
  const auto is_free = [&](VariableId id) {
    return std::ranges::count(estimand.levers, id, &Assignments::value_type::first) == 0;
  };
  for (std::uint32_t i = 0; i < size; ++i) {
    const VariableId id{i};
    if (context_[size + i] != kNone && is_free(id))
      estimand.levers.emplace_back(id, context_[size + i]);
    // Only one observed state can stand in for an intervention, and under a policy not even that.
    const bool is_plain = context_[i] == 0 && under_policy_.empty();
    if (context_[i] != kNone) (is_plain ? estimand.given : estimand.outcomes).push_back(id);
  }
  for (const VariableId id : under_policy_) {
    if (is_free(id)) estimand.levers.emplace_back(id, kNone);
  }
  for (const auto& [lever, state] : estimand.levers) {
    const std::vector<VariableId>& read = network_[lever].parents;
    if (state == kNone) estimand.outcomes.insert(estimand.outcomes.end(), read.begin(), read.end());
  }
  return verdict->second = identification_->is_identifiable(estimand);
}

void Identifier::set_apart(Effects& found, std::size_t top) {
  const bool has_baseline = is_identified({});
  move_apart(found, found.effects, top, [&](Effect& effect) {
    if (!has_baseline || network_[effect.lever].details.was_hidden) effect.seeing.reset();
    if (has_baseline && is_identified({{effect.lever, effect.state}})) return;
    effect.is_identified = false;
    effect.doing = effect.ratio = std::nullopt;
    effect.change.reset();
  });
}

void Identifier::set_apart(PairEffects& found, std::size_t top, const Resources& resources) {
  const bool has_baseline = is_identified({});
  std::size_t done = 0;
  const auto count = static_cast<double>(found.effects.size() + found.apart.size());
  move_apart(found, found.effects, top, [&](PairEffect& pair) {
    if (resources.progress) resources.progress("identifying", static_cast<double>(++done) / count);
    const Assignments both = {{pair.first_lever, pair.first_state},
                              {pair.second_lever, pair.second_state}};
    if (!is_identified({both[0]}) || !is_identified({both[1]})) pair.interaction.reset();
    if (has_baseline && is_identified(both)) return;
    pair.is_identified = false;
    pair.doing.reset();
    pair.change = pair.interaction = std::nullopt;
  });
}

void Identifier::set_apart(BestPolicies& found, std::size_t top) {
  const bool has_baseline = is_identified({});
  move_apart(found, found.policies, top, [&](BestPolicy& policy) {
    if (has_baseline && is_identified({{policy.lever, kNone}})) return;
    policy.is_identified = false;
    policy.choices.clear();
    policy.constant = kNone;
  });
}

}  // namespace fulldo::learning
