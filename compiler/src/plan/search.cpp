// Greedy orders with restarts, and then annealing from the best of them. Budgets count work and not
// seconds, and the tasks are the same however many threads run them, so the result repeats.

#include "compiler/src/plan/search.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "compiler/src/plan/annealing.hpp"
#include "compiler/src/plan/elimination.hpp"

#include "circuits/support/parallel.hpp"

namespace fulldo::compiler {

PlanSearch::PlanSearch(const Job& job, std::vector<std::uint32_t> leaves)
    : options_(job.options),
      thresholds_(job.thresholds.search),
      leaves_(std::move(leaves)),
      contraction_{job.factors.cardinality, ir::LeafAxes(job.factors, leaves_, options_.scope),
                   job.thresholds},
      random_(options_.seed) {
  try_orders(1);
}

double PlanSearch::cost() const {
  return best_.empty() ? std::numeric_limits<double>::infinity() : best_.front().cost;
}

std::optional<ir::Plan> PlanSearch::finish() && {
  if (best_.empty()) return std::nullopt;
  if (leaves_.size() > 2) {
    while (spent_ < thresholds_.greedy_share * budget()) try_orders(thresholds_.chains);
    const auto tables = static_cast<double>(thresholds_.chains * leaves_.size());
    const bool has_time = budget() - spent_ > thresholds_.least_annealing_per_table * tables;
    if (has_time && !is_hopeless() && survives_a_trial()) anneal(1);
  }
  Tree tree = std::move(best_.front());
  // A new root would carry the maximised variables through other layers.
  if (!contraction_.maximises() && tree.cost > contraction_.thresholds.layer_cost.worth_halving)
    tree = rooted_at_centre(contraction_, std::move(tree));
  return ir::Plan{std::move(leaves_), in_post_order(tree.layers)};
}

double PlanSearch::budget() const {
  const Thresholds::Budget& rate = contraction_.thresholds.budget;
  const double most = std::min(rate.most, rate.most_per_table * contraction_.leaf_count());
  const double if_cheap = std::min(rate.cheap_per_cost * cost(), rate.brief);
  const double if_costly = rate.long_search + rate.costly_per_cost * cost();
  const double for_many_queries =
      std::min({std::max(rate.per_cost * cost(), if_cheap), if_costly, most});
  const double for_one_query = std::min(rate.one_query_per_cost * cost(), most);
  const double wanted = options_.effort * for_many_queries;
  if (wanted <= for_one_query) return for_one_query;
  return std::clamp(options_.queries * for_one_query, for_one_query, wanted);
}

bool PlanSearch::is_hopeless() const {
  const Thresholds& all = contraction_.thresholds;
  return cost() >
         all.slicing.likely_first_gain * std::max(all.route.hopeless_dense_cost, options_.max_work);
}

bool PlanSearch::survives_a_trial() {
  const Thresholds::Slicing& slicing = contraction_.thresholds.slicing;
  const double reach =
      std::max(options_.max_work,
               slicing.most_cost_per_byte * static_cast<double>(options_.max_memory_bytes));
  const auto is_near = [&] { return cost() <= slicing.likely_gain_after_a_trial * reach; };
  if (is_near()) return true;
  anneal(slicing.share_for_a_trial);
  return is_near();
}

void PlanSearch::report(double fraction) const {
  if (options_.progress) options_.progress("searching for a plan", std::min(fraction, 1.0));
}

void PlanSearch::keep(Tree tree) {
  best_.insert(std::ranges::upper_bound(best_, tree.cost, {}, &Tree::cost), std::move(tree));
  if (best_.size() > thresholds_.chains) best_.pop_back();
}

void PlanSearch::try_orders(std::size_t count) {
  struct Attempt {
    EliminationOptions options;
    EliminationOrder order;
    Tree tree;
  };
  const std::vector<std::uint32_t> stages(contraction_.leaves.is_maximised.begin(),
                                          contraction_.leaves.is_maximised.end());
  std::vector<Attempt> attempts(count);
  for (Attempt& attempt : attempts)
    attempt.options = options_for_attempt(orders_tried_++, random_, stages);
  const auto run = [&](std::size_t i) {
    Attempt& attempt = attempts[i];
    attempt.order = greedy_order(contraction_, attempt.options);
    if (attempt.order.is_complete) {
      attempt.tree = tree_from_order(contraction_, attempt.order.variables);
    }
  };
  for_each_in_parallel(count, run);
  for (Attempt& attempt : attempts) {
    spent_ += attempt.order.work +
              contraction_.thresholds.work.table_of_a_greedy_tree * (contraction_.leaf_count() + 1);
    if (attempt.order.is_complete) keep(std::move(attempt.tree));
  }
  if (budget() > 0) report(spent_ / budget());
}

void PlanSearch::anneal(double share) {
  std::vector<Annealer> chains;
  chains.reserve(thresholds_.chains);
  for (std::size_t i = 0; i < thresholds_.chains; ++i) {
    chains.emplace_back(contraction_, best_[i % best_.size()], random_.bits());
  }
  const double stages =
      std::max(thresholds_.least_stages, std::ceil(share * budget() / thresholds_.most_stage_work));
  const double kept_back = (1 - share) * (budget() - spent_);
  const double cooling = thresholds_.last_temperature / thresholds_.first_temperature;
  for (std::uint64_t done = 0; static_cast<double>(done) < stages && spent_ + kept_back < budget();
       ++done) {
    const auto stage = static_cast<double>(done);
    const double work = (budget() - kept_back - spent_) / (stages - stage);
    const double temperature =
        thresholds_.first_temperature * std::pow(cooling, stage / (stages - 1));
    for_each_in_parallel(thresholds_.chains, [&](std::size_t i) {
      chains[i].run(temperature, work / static_cast<double>(chains.size()));
    });
    spent_ += work;
    for (const Annealer& chain : chains) {
      if (chain.best().cost < cost()) keep(chain.best());
    }
    report(thresholds_.greedy_share + (1 - thresholds_.greedy_share) * (stage + 1) / stages);
  }
}

}  // namespace fulldo::compiler
