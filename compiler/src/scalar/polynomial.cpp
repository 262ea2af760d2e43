#include "compiler/src/scalar/polynomial.hpp"

#include <limits>
#include <utility>
#include <vector>

#include "circuits/support/assert.hpp"
#include "compiler/src/options.hpp"
#include "compiler/src/plan/graph.hpp"
#include "compiler/src/plan/search.hpp"
#include "compiler/src/scalar/bottom_up.hpp"

namespace fulldo::compiler {
namespace {

/// The other tables are the fixed ones inside gates, which hold only 0 and 1.
bool has_parameters(const ir::Factors& factors, std::uint32_t variable) {
  return factors.table_offset[variable] < factors.parameter_count;
}

double terms_of(const ir::Factors& factors, const ir::Plan& plan) {
  double terms = ir::PlanShape(factors, plan, {}, std::numeric_limits<double>::infinity()).terms;
  for (const std::uint32_t leaf : plan.leaves) terms += factors.table_size[leaf];
  return terms;
}

}  // namespace

std::optional<RootedCircuit> polynomial(const ir::Factors& factors, const ir::Plan& plan,
                                        std::size_t max_terms) {
  FULLDO_ASSERT(!plan.leaves.empty());
  if (terms_of(factors, plan) > static_cast<double>(max_terms)) return std::nullopt;
  const Scope general(factors.visible);
  TermSearch search{factors, general, {}, std::numeric_limits<double>::infinity()};
  for (std::uint32_t variable = 0; variable < factors.size(); ++variable) {
    search.zeros.push_back(has_parameters(factors, variable) ? Zeros::kIntervened : Zeros::kStay);
  }
  std::optional<SparseTerms> terms = find_terms(plan, search);
  if (!terms) return std::nullopt;

  const auto first_theta = static_cast<std::uint32_t>(factors.state_count());
  ScalarCircuit circuit(first_theta + static_cast<std::uint32_t>(factors.parameter_count));
  const Value root = bottom_up(
      plan, *std::move(terms), circuit, [&](std::uint32_t variable, std::uint32_t position) {
        const std::uint32_t state = position % factors.cardinality[variable];
        const std::uint32_t entry = factors.table_offset[variable] + position;
        circuit.add(variable < factors.visible
                        ? ScalarCircuit::input(factors.state_offset[variable] + state)
                        : ScalarCircuit::constant(1),
                    has_parameters(factors, variable) ? ScalarCircuit::input(first_theta + entry)
                                                      : ScalarCircuit::constant(1));
      });
  FULLDO_ASSERT(root.weight == 1 && root.node + 1 == circuit.node_count());
  return RootedCircuit(std::move(circuit), {&root, 1});
}

std::optional<RootedCircuit> polynomial(const Network& network, CompileOptions options,
                                        std::size_t max_terms) {
  if (network.parameter_count() > max_terms) return std::nullopt;
  options.scope.clear();
  options = checked_options(network, options);
  const ir::Factors factors(network);
  const Thresholds thresholds;
  PlanSearch search({factors, options, thresholds},
                    needed_variables(factors, options.scope, Question::kDerivatives));
  if (search.cost() > thresholds.exporting.likely_search_gain * static_cast<double>(max_terms)) {
    return std::nullopt;
  }
  const std::optional<ir::Plan> plan = std::move(search).finish();
  return plan ? polynomial(factors, *plan, max_terms) : std::nullopt;
}

}  // namespace fulldo::compiler
