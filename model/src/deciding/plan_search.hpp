#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "fulldo/decide.hpp"
#include "model/src/deciding/shortlist.hpp"

namespace fulldo::deciding {

/// What the searches for all the cases share.
struct SearchRules {
  Network network;
  std::vector<Action> actions;
  std::vector<VariableId> goal_variables;
  /// Those and their ancestors, parents first. No other variable's action can matter.
  std::vector<VariableId> causes;
  /// 1 to raise the goal, and -1 to lower it.
  double sign = 1;
  /// 1 if a cost is taken off the value, and otherwise 0.
  double price = 0;
  /// The best value that any state of the world has.
  double ideal = 0;
  /// As in are_tied().
  double value_size = 0;
  double budget = 0;
  std::size_t at_most = 0;
  std::size_t top = 0;
  std::size_t max_sweeps = 0;
  /// What one search may hold of plans that wait or have been swept, and all of a thread's
  /// likewise.
  std::size_t search_bytes = 0;
  /// A search that would list more plans than this throws Error.
  std::size_t most_listed = 0;
  bool has_two_assumptions = false;
};

/// The search for one case's best plans. Its caller sweeps the plans that it asks for, many cases'
/// at once, and gives it the values.
class CaseSearch {
 public:
  using PlanId = std::uint32_t;
  /// Whether a plan may be listed. If empty, all may.
  using Admission = std::function<bool(std::span<const std::uint32_t>)>;

  /// The first three must outlive this. `forced` may be empty.
  CaseSearch(const SearchRules& rules, std::span<const State> findings,
             std::span<const State> forced, Admission admits);

  /// The next plan to sweep, which is at first to do nothing. Without a value there is none, until
  /// more values come in.
  [[nodiscard]] std::optional<PlanId> next();
  /// Places in the list of actions, valid until the next call of any member.
  [[nodiscard]] std::span<const std::uint32_t> actions_of(PlanId id);
  /// Takes the values of a plan from next(), and of that plan with each of the actions.
  void take(PlanId id, Values own, std::span<const Values> with_each);

  [[nodiscard]] std::size_t sweeps() const { return swept_.size(); }
  [[nodiscard]] std::size_t held_bytes() const;
  /// Once it is over.
  [[nodiscard]] bool is_optimal() const;
  [[nodiscard]] std::span<const Candidate> ranked() { return lists_.front().ranked(); }
  /// Each assumption's best plan, if they disagree.
  [[nodiscard]] std::vector<Candidate> disagreement();

 private:
  /// A plan: an earlier plan and one action more.
  struct Step {
    PlanId earlier = 0;
    std::uint32_t size = 0;
    /// The place in `order_` just after that action, from which the plan may grow.
    std::uint32_t end = 0;
    double cost = 0;
    Values values{};
  };
  /// Of equal scores, the plan that was found last goes first.
  struct Waiting {
    std::pair<double, std::uint64_t> score_and_number;
    Step step;

    bool operator<(const Waiting& other) const { return score_and_number < other.score_and_number; }
  };
  enum class Use : std::uint8_t { kFree, kHeld, kChanged };

  void order_actions(std::span<const Values> with_each);
  void offer(const Step& step);
  void add_waiting(const Step& step);
  void drop_worse_half();
  /// The least that a plan costs with one more action.
  [[nodiscard]] double next_cost(const Step& step) const;
  [[nodiscard]] bool may_grow_better(const Step& step) const;
  [[nodiscard]] Merit merit(const Step& step, std::size_t list) const;
  [[nodiscard]] std::span<const std::uint32_t> actions_of(const Step& step);
  [[nodiscard]] bool is_so_today(const Action& action) const;
  [[nodiscard]] bool is_forced_today(VariableId id) const;
  [[nodiscard]] bool has_idle_action(std::span<const std::uint32_t> plan);

  const SearchRules& rules_;
  std::span<const State> findings_;
  std::span<const State> forced_;
  Admission admits_;
  /// The ranking, and then with two assumptions the best plan under each.
  std::vector<Shortlist> lists_;
  std::vector<std::uint32_t> order_;
  /// For each place in `order_`, the least cost from there on.
  std::vector<double> cheapest_from_;
  /// The plans that were swept, by their PlanId.
  std::vector<Step> swept_;
  /// A heap of the plans to sweep.
  std::vector<Waiting> waiting_;
  std::uint64_t found_ = 0;
  /// Of the plans that had no room to wait, the one with the best bound.
  std::optional<Step> best_dropped_;
  bool has_run_out_ = false;

  std::vector<std::uint32_t> plan_;
  std::vector<Use> uses_;
  std::vector<std::uint8_t> marks_;
};

}  // namespace fulldo::deciding
