// Branch and bound over sets of actions. One sweep under a plan gives the value of that plan with
// each further action, so the largest plans, which are most of them, take no pass of their own. A
// plan grows only by actions that come later in a fixed order, so each set is met once, and the
// best plan so far grows first, so a search that is stopped has done at least as well as a greedy
// one.
//
// A plan stops growing when no further action is within the budget, when even the ideal value would
// not repay its cost and one more action's, or when one of its actions is idle. If too many plans
// wait to grow, the worse are dropped, and the answer is proven only if none of them could win.

#include "model/src/deciding/plan_search.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <numeric>
#include <ranges>

#include "fulldo/error.hpp"

namespace fulldo::deciding {
namespace {

bool is_within(double cost, double budget) { return cost <= budget || are_tied(cost, budget); }

}  // namespace

CaseSearch::CaseSearch(const SearchRules& rules, std::span<const State> findings,
                       std::span<const State> forced, Admission admits)
    : rules_(rules), findings_(findings), forced_(forced), admits_(std::move(admits)) {
  lists_.emplace_back(rules.top, rules.value_size);
  if (rules.has_two_assumptions) lists_.resize(3, Shortlist(1, rules.value_size));
  waiting_.emplace_back();
}

std::optional<CaseSearch::PlanId> CaseSearch::next() {
  while (!waiting_.empty()) {
    std::pop_heap(waiting_.begin(), waiting_.end());
    const Step step = waiting_.back().step;
    waiting_.pop_back();
    if (step.size > 0 && (!may_grow_better(step) || has_idle_action(actions_of(step)))) continue;
    if (sweeps() < rules_.max_sweeps && 4 * sweeps() * sizeof(Step) < rules_.search_bytes) {
      swept_.push_back(step);
      return static_cast<PlanId>(swept_.size() - 1);
    }
    has_run_out_ = true;
    waiting_.clear();
  }
  return std::nullopt;
}

std::size_t CaseSearch::held_bytes() const {
  return swept_.capacity() * sizeof(Step) + waiting_.capacity() * sizeof(Waiting);
}

bool CaseSearch::is_optimal() const {
  return !has_run_out_ && !(best_dropped_ && may_grow_better(*best_dropped_));
}

void CaseSearch::take(PlanId id, Values own, std::span<const Values> with_each) {
  if (id == 0) {
    swept_[0].values = own;
    offer(swept_[0]);
    order_actions(with_each);
  }
  const Step earlier = swept_[id];
  if (earlier.size == rules_.at_most) return;
  const std::span<const std::uint32_t> so_far = actions_of(id);
  std::vector<VariableId> levers(so_far.size());
  std::ranges::transform(so_far, levers.begin(), [&](auto i) { return rules_.actions[i].lever; });

  for (std::uint32_t place = earlier.end; place < order_.size(); ++place) {
    const Action& action = rules_.actions[order_[place]];
    Step step{id, earlier.size + 1, place + 1, earlier.cost + action.cost,
              with_each[order_[place]]};
    if (!is_within(step.cost, rules_.budget) || std::ranges::count(levers, action.lever) > 0) {
      continue;
    }
    for (std::size_t i = 0; i < step.values.size(); ++i) {
      if (are_tied(step.values[i], earlier.values[i], rules_.value_size)) {
        step.values[i] = earlier.values[i];
      }
    }
    offer(step);
    if (may_grow_better(step)) add_waiting(step);
  }
}

// Each of the two lists gets half of the memory, and may have room for twice its length.
void CaseSearch::add_waiting(const Step& step) {
  if (4 * waiting_.size() * sizeof(Waiting) >= rules_.search_bytes) drop_worse_half();
  waiting_.push_back({{merit(step, 0).score, ++found_}, step});
  std::push_heap(waiting_.begin(), waiting_.end());
}

void CaseSearch::drop_worse_half() {
  const auto bound_key = [&](const Step& step) { return std::pair(next_cost(step), step.size); };
  const auto middle = waiting_.begin() + std::ssize(waiting_) / 2;
  std::nth_element(waiting_.begin(), middle, waiting_.end());
  for (const auto& [key, step] : std::ranges::subrange(waiting_.begin(), middle)) {
    if (!best_dropped_ || bound_key(step) < bound_key(*best_dropped_)) best_dropped_ = step;
  }
  waiting_.erase(waiting_.begin(), middle);
  std::make_heap(waiting_.begin(), waiting_.end());
}

// The best single actions come first. Those that hold a variable as it is today come last, causes
// before effects: then no later action can give an idle one a use.
void CaseSearch::order_actions(std::span<const Values> with_each) {
  order_.resize(rules_.actions.size());
  std::iota(order_.begin(), order_.end(), 0);
  if (rules_.at_most < 2) return;

  std::vector<double> depths(rules_.network.size());
  for (std::size_t i = 0; i < rules_.causes.size(); ++i) {
    depths[index(rules_.causes[i])] = static_cast<double>(i);
  }
  std::ranges::stable_sort(order_, {}, [&](std::uint32_t i) {
    const Action& action = rules_.actions[i];
    if (is_so_today(action)) return std::pair(true, depths[index(action.lever)]);
    return std::pair(false, -merit({.cost = action.cost, .values = with_each[i]}, 0).score);
  });
  cheapest_from_.assign(order_.size() + 1, std::numeric_limits<double>::infinity());
  for (std::size_t place = order_.size(); place-- > 0;) {
    cheapest_from_[place] = std::min(cheapest_from_[place + 1], rules_.actions[order_[place]].cost);
  }
}

void CaseSearch::offer(const Step& step) {
  for (std::size_t list = 0; list < lists_.size(); ++list) {
    const Merit own = merit(step, list);
    if (!lists_[list].may_admit(own)) continue;
    const std::span<const std::uint32_t> plan = actions_of(step);
    if ((plan.size() > 1 && has_idle_action(plan)) || (admits_ && !admits_(plan))) return;
    lists_[list].add({own, step.values, {plan.begin(), plan.end()}});
  }
  if (std::min(lists_.front().size(), rules_.top) > rules_.most_listed) {
    throw Error(Errc::kTooLarge,
                fmt::format("the memory has room to list {} plans, and there are more; keep fewer "
                            "with {}, or raise {}",
                            rules_.most_listed, setting("top"), setting("max_memory")));
  }
}

double CaseSearch::next_cost(const Step& step) const {
  return step.cost + cheapest_from_[step.end];
}

bool CaseSearch::may_grow_better(const Step& step) const {
  if (step.size == rules_.at_most || step.end == order_.size()) return false;
  const Step best{
      .size = step.size + 1, .cost = next_cost(step), .values = {rules_.ideal, rules_.ideal}};
  const Merit bound = merit(best, 0);
  return is_within(best.cost, rules_.budget) &&
         std::ranges::any_of(lists_, [&](const Shortlist& list) { return list.may_admit(bound); });
}

Merit CaseSearch::merit(const Step& step, std::size_t list) const {
  const auto score = [&](std::size_t assumption) {
    return rules_.sign * step.values[assumption] - rules_.price * step.cost;
  };
  const double first = score(list == 2 ? 1 : 0);
  const double second = score(list == 1 ? 0 : 1);
  return {std::min(first, second), step.cost, std::max(first, second), step.size};
}

std::span<const std::uint32_t> CaseSearch::actions_of(PlanId id) { return actions_of(swept_[id]); }

std::span<const std::uint32_t> CaseSearch::actions_of(const Step& step) {
  plan_.clear();
  for (const Step* at = &step; at->size > 0; at = &swept_[at->earlier]) {
    plan_.push_back(order_[at->end - 1]);
  }
  std::ranges::sort(plan_);
  return plan_;
}

bool CaseSearch::is_forced_today(VariableId id) const {
  return !forced_.empty() && forced_[index(id)] != kNone;
}

bool CaseSearch::is_so_today(const Action& action) const {
  return (is_forced_today(action.lever) ? forced_ : findings_)[index(action.lever)] == action.state;
}

// An action is idle if the others cut every path from it to the goal, or if it holds a variable
// that the others would not have moved. The plan is then worth just the same without it.
bool CaseSearch::has_idle_action(std::span<const std::uint32_t> plan) {
  const Network& network = rules_.network;
  uses_.assign(network.size(), Use::kFree);
  for (const std::uint32_t i : plan) {
    const Action& action = rules_.actions[i];
    uses_[index(action.lever)] = is_so_today(action) ? Use::kHeld : Use::kChanged;
  }

  std::vector<std::uint8_t>& reaches_goal = marks_;
  reaches_goal.assign(network.size(), 0);
  for (const VariableId id : rules_.goal_variables) reaches_goal[index(id)] = 1;
  for (const VariableId id : std::views::reverse(rules_.causes)) {
    if (reaches_goal[index(id)] == 0 || uses_[index(id)] != Use::kFree || is_forced_today(id)) {
      continue;
    }
    for (const VariableId parent : network[id].parents) reaches_goal[index(parent)] = 1;
  }
  const auto is_cut_off = [&](auto i) { return reaches_goal[index(rules_.actions[i].lever)] == 0; };
  if (std::ranges::any_of(plan, is_cut_off)) return true;

  std::vector<std::uint8_t>& moves = marks_;
  for (const VariableId id : rules_.causes) {
    const bool would_move =
        !is_forced_today(id) &&
        std::ranges::any_of(network[id].parents, [&](VariableId p) { return moves[index(p)]; });
    const Use use = uses_[index(id)];
    if (use == Use::kHeld && !would_move) return true;
    moves[index(id)] =
        static_cast<std::uint8_t>(use == Use::kFree ? would_move : use == Use::kChanged);
  }
  return false;
}

// A plan that is best under both assumptions leads the ranking. So they disagree if either prefers
// another to the leader.
std::vector<Candidate> CaseSearch::disagreement() {
  if (!rules_.has_two_assumptions) return {};
  const Candidate& leader = ranked().front();
  const auto is_outdone = [&](std::size_t list) {
    const Merit& best = lists_[list].ranked().front().merit;
    const Step step{.size = static_cast<std::uint32_t>(best.size),
                    .cost = leader.merit.cost,
                    .values = leader.values};
    return lists_[list].is_better(best, merit(step, list));
  };
  if (!is_outdone(1) && !is_outdone(2)) return {};
  return {lists_[1].ranked().front(), lists_[2].ranked().front()};
}

}  // namespace fulldo::deciding
