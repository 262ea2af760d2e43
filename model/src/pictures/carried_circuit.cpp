#include "model/src/pictures/carried_circuit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <map>
#include <span>
#include <utility>

#include "circuits/ir/contents.hpp"
#include "fulldo/plan_cost.hpp"
#include "model/front/numbers.hpp"
#include "model/src/pictures/json.hpp"

namespace fulldo::pictures {
namespace {

/// Multiply-adds in a bottom-up pass. It keeps a click, which takes two pairs of passes, well under
/// a second.
constexpr double kMostPageTerms = 1e7;
/// Each takes up to 20 bytes, and mail servers refuse files of much over 20 MB.
constexpr double kMostPageParameters = 1e6;
/// A search is not started from a quick plan that is further than this beyond the limit.
constexpr double kLikelySearchGain = 100;

Scope scope_within(const std::vector<bool>& is_carried) {
  Scope scope(is_carried.size());
  for (std::size_t i = 0; i < scope.size(); ++i) {
    if (!is_carried[i]) scope[i] = {.finding = FindingUse::kNever, .lever = false, .target = false};
  }
  return scope;
}

std::string too_many_terms() {
  return "its circuit would take more than " + front::format_count(kMostPageTerms, "multiply-add") +
         " in a pass, which is too slow for a click";
}

std::string plan_json(const ir::Factors& factors, const ir::Plan& plan) {
  std::vector<std::uint32_t> variables = plan.leaves;
  std::ranges::sort(variables);
  const auto place = [&](std::uint32_t variable) {
    return std::ranges::lower_bound(variables, variable) - variables.begin();
  };
  // The helpers of gates share their fixed tables.
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::size_t> known;
  std::vector<std::string> tables;
  const auto factor_json = [&](std::uint32_t variable) {
    const std::pair range(factors.table_offset[variable], factors.table_size[variable]);
    const auto [table, is_new] = known.try_emplace(range, tables.size());
    if (is_new) tables.push_back(json_list(std::span(&factors.theta[range.first], range.second)));
    return JsonObject()
        .add("size", factors.cardinality[variable])
        .add("parents", json_list(factors.parents(variable), place))
        .add("table", table->second)
        .text();
  };
  const auto node = [&](std::uint32_t number) -> std::ptrdiff_t {
    return number < plan.leaves.size() ? place(plan.leaves[number]) : number;
  };
  const auto layer_json = [&](ir::Layer layer) {
    return fmt::format("[{},{}]", node(layer.left), node(layer.right));
  };
  JsonObject circuit;
  circuit.add("factors", json_list(variables, factor_json));
  return circuit.add("tables", json_list(tables))
      .add("layers", json_list(plan.layers, layer_json))
      .text();
}

}  // namespace

std::optional<std::string> excess_of(const Network& network, const std::vector<bool>& is_carried,
                                     double likely_gain) {
  double parameters = 0;
  for (std::size_t i = 0; i < is_carried.size(); ++i) {
    if (is_carried[i]) parameters += static_cast<double>(network.variables()[i].parameters.size());
  }
  if (parameters > kMostPageParameters) {
    return fmt::format("it would hold {}, and a page has room for {}",
                       front::format_count(parameters, "parameter"),
                       front::format_count(kMostPageParameters, "parameter"));
  }
  if (greedy_plan_cost(network, scope_within(is_carried)) > likely_gain * kMostPageTerms) {
    return too_many_terms();
  }
  return std::nullopt;
}

std::string carried_circuit(const CompiledModel& model, const std::vector<bool>& is_carried,
                            const Resources& resources) {
  if (const auto excess = excess_of(model.network(), is_carried, kLikelySearchGain)) {
    throw Error(Errc::kTooLarge, *excess);
  }
  // The passes run in a browser, so the memory here is no limit on them.
  const Circuit circuit = compile_with(resources, model.network(),
                                       {.scope = scope_within(is_carried),
                                        .max_memory_bytes = std::uint64_t{1} << 40U,
                                        .sparse_layers = SparseLayers::kNever,
                                        .max_work = 0});
  const ir::CircuitContents& contents = circuit.contents();
  if (contents.shapes.back().terms > kMostPageTerms) throw Error(Errc::kTooLarge, too_many_terms());
  return plan_json(contents.factors, contents.plans.back());
}

}  // namespace fulldo::pictures
