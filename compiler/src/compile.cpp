// Chooses the layers of a circuit. Dense layers answer every question, so a circuit has them
// wherever they fit, with tapes beside them where those are faster. A network that is too wide for
// dense layers may still have few possible worlds, and then tapes stand alone. Failing that, its
// dense layers do without the states that cannot matter, and as a last resort they are sliced.
// A network that is mostly logic tries decision diagrams before each of those steps.

#include "fulldo/compile.hpp"

#include <algorithm>
#include <memory>
#include <utility>

#include "circuits/ir/encoding.hpp"
#include "circuits/support/assert.hpp"
#include "circuits/support/float_guard.hpp"
#include "compiler/src/logic/logic_route.hpp"
#include "compiler/src/options.hpp"
#include "compiler/src/plan/dense_layers.hpp"
#include "compiler/src/plan/states.hpp"
#include "compiler/src/refusal.hpp"
#include "compiler/src/tape/beside_dense.hpp"
#include "compiler/src/tape/standalone.hpp"
#include "compiler/src/with_thresholds.hpp"

namespace fulldo::compiler {
namespace {

/// Encodes the parts and decodes them again, so that a new circuit is verified like any other.
Circuit assemble(ir::CircuitParts parts, std::span<const OwnedTape> tapes) {
  for (const OwnedTape& tape : tapes) parts.tapes.push_back(view_of(tape));
  const auto image = std::make_shared<const std::vector<std::byte>>(encode(parts));
  return Circuit::view_of(*image, image);
}

/// Refuses the network if it has no tapes.
Circuit sparse_circuit(const Network& network, const Job& job, const StandaloneTapes& sparse) {
  if (sparse.tapes.empty()) refuse({}, sparse, job.options);
  Scope scope = job.options.scope;
  for (VariableScope& variable : scope) variable.swept_only |= !sparse.fits_interventions;
  return assemble({network, std::move(scope), {}, {}}, sparse.tapes);
}

/// The search for dense layers, over all the states or over classes of them.
struct DenseRoute {
  explicit DenseRoute(const Job& whole) : job(whole), search(job) {}
  DenseRoute(const Job& whole, ir::StateClasses classes)
      : reduction(std::in_place, whole.factors, std::move(classes)),
        job{reduction->factors, whole.options, whole.thresholds},
        search(job, whole.factors) {}

  [[nodiscard]] ir::CircuitParts parts(const Network& network, DenseLayers dense) const {
    FULLDO_ASSERT(!dense.excess && !dense.plans.empty());
    ir::CircuitParts parts{network, job.options.scope, std::move(dense.plans)};
    if (reduction) parts.state_classes = reduction->classes.all();
    return parts;
  }

  std::optional<ir::Reduction> reduction;
  Job job;
  DenseSearch search;
};

/// Classes hold for one set of parameters and give no derivatives, as tapes do, and so they are
/// tried where tapes would be. A caller who wants no tapes gets classes only in place of a plan
/// that would not fit, and only for a scope that has no derivatives anyway.
bool may_reduce(const Job& job, double cost) {
  const Scope& scope = job.options.scope;
  if (is_general(scope) || cost <= job.thresholds.route.slow_dense_cost ||
      cost < job.thresholds.reducing.least_cost_per_entry *
                 static_cast<double>(job.factors.theta.size()) ||
      !ir::can_be_reduced(job.factors)) {
    return false;
  }
  if (job.options.sparse_layers != SparseLayers::kNever || maximises(scope)) return true;
  return std::ranges::any_of(scope, &VariableScope::is_always_observed) &&
         cost * job.thresholds.reducing.bytes_per_cost > job.bytes_for();
}

void reduce_if_cheaper(const Job& job, std::unique_ptr<DenseRoute>& route) {
  const double cost = route->search.cost();
  if (!may_reduce(job, cost)) return;
  auto reduced =
      std::make_unique<DenseRoute>(job, classes_of_states(job.factors, job.options.scope));
  if (reduced->search.cost() < job.thresholds.reducing.most_cost_left * cost) {
    route = std::move(reduced);
  }
}

/// `tapes` are those that were made already, if any.
Circuit dense_circuit(const Network& network, const Job& job, const DenseRoute& route,
                      DenseLayers dense, std::vector<OwnedTape> tapes) {
  if (tapes.empty()) tapes = tapes_beside(job, dense);
  add_spare_plans(route.job, dense);
  std::erase_if(tapes, [&](const OwnedTape& tape) {
    const ir::Tape view = view_of(tape);
    return ir::WorkspaceSize(route.job.factors, dense.shapes, {&view, 1}).bytes() > job.bytes_for();
  });
  return assemble(route.parts(network, std::move(dense)), tapes);
}

/// The most terms that tapes which stand alone may list for one question.
double most_terms(const Job& job) {
  if (job.options.sparse_layers == SparseLayers::kNever) return 0;
  return job.thresholds.standalone.max_terms * std::max(job.options.effort, 1.0);
}

/// Where dense layers look slow, tapes get a share of that time to do better.
double trial_terms(const Job& job, double dense_cost) {
  const Thresholds::Route& route = job.thresholds.route;
  if (dense_cost <= route.slow_dense_cost) return 0;
  return std::min(most_terms(job), dense_cost / route.cost_of_a_listed_term);
}

/// Only dense layers give derivatives, so a general circuit goes without them only if it must.
bool can_skip_dense_layers(const Job& job, const StandaloneTapes& sparse, double dense_cost) {
  if (sparse.tapes.empty()) return false;
  return (!is_general(job.options.scope) && sparse.fits_interventions) ||
         dense_cost > job.thresholds.route.hopeless_dense_cost;
}

Circuit choose_layers(const Network& network, const Job& job) {
  check_overhead(job);
  LogicRoute logic(network, job);
  if (const StandaloneTapes found = logic.at_once(); !found.tapes.empty()) {
    return sparse_circuit(network, job, found);
  }
  if (job.options.sparse_layers == SparseLayers::kAlone) {
    return sparse_circuit(network, job, standalone_tapes(job, most_terms(job)));
  }

  auto route = std::make_unique<DenseRoute>(job);
  if (const StandaloneTapes found = logic.in_place_of(route->search.cost()); !found.tapes.empty()) {
    return sparse_circuit(network, job, found);
  }
  const double trial = trial_terms(job, route->search.cost());
  StandaloneTapes sparse = standalone_tapes(job, trial);
  if (can_skip_dense_layers(job, sparse, route->search.cost())) {
    return sparse_circuit(network, job, sparse);
  }

  if (sparse.tapes.empty()) reduce_if_cheaper(job, route);
  DenseLayers dense = route->search.finish();
  if (!dense.excess) {
    return dense_circuit(network, job, *route, std::move(dense), std::move(sparse.tapes));
  }

  if (sparse.tapes.empty() && trial < most_terms(job)) {
    sparse = standalone_tapes(job, most_terms(job));
  }
  if (!sparse.tapes.empty()) return sparse_circuit(network, job, sparse);
  if (const StandaloneTapes found = logic.as_last_resort(); !found.tapes.empty()) {
    return sparse_circuit(network, job, found);
  }

  dense = route->search.finish_in_slices(std::move(dense));
  if (dense.excess) refuse(dense, sparse, job.options);
  return assemble(route->parts(network, std::move(dense)), {});
}

}  // namespace

Circuit compile(const Network& network, const CompileOptions& options,
                const Thresholds& thresholds) {
  const FloatGuard guard;
  if (needs_solving(network)) return compile(solved_for(network, options), options, thresholds);
  const CompileOptions checked = checked_options(network, options);
  const ir::Factors factors(network);
  return choose_layers(network, {factors, checked, thresholds});
}

}  // namespace fulldo::compiler

namespace fulldo {

Circuit compile(const Network& network, const CompileOptions& options) {
  return compiler::compile(network, options, {});
}

}  // namespace fulldo
