// One test for each lever is enough. What keeps the cases from determining the effect of several
// levers together is a hedge, and that is also a hedge for one of them alone.

#include "fulldo/determined_scope.hpp"

#include <fmt/format.h>

#include <utility>
#include <vector>

#include "model/front/wording.hpp"
#include "model/src/learning/identifier.hpp"

namespace fulldo {

Scope determined_scope(const CompiledModel& model, const Declarations& declarations,
                       const Resources& resources, bool is_swept_only) {
  const Network& network = model.network();
  Scope scope = declare(network, declarations);
  if (!learning::has_hidden(network)) return scope;

  std::vector<VariableId> outcomes;
  for (std::uint32_t i = 0; i < network.size(); ++i) {
    const bool is_asked =
        scope[i].finding != FindingUse::kNever || (scope[i].target && !is_swept_only);
    if (is_asked && !network[VariableId{i}].details.was_hidden) outcomes.push_back(VariableId{i});
  }
  learning::Identifier identifier(model, std::move(outcomes));
  identifier.set_context(Query(network).batch(), 0);
  std::vector<VariableId> open;
  for (std::uint32_t i = 0; i < network.size(); ++i) {
    if (resources.progress)
      resources.progress("identifying", i / static_cast<double>(network.size()));
    if (!scope[i].lever || identifier.is_identified({{VariableId{i}, kEveryState}})) continue;
    scope[i].lever = false;
    open.push_back(VariableId{i});
  }
  if (open.empty()) return scope;

  const std::string cause = fmt::format(
      "the effect of {} on the circuit's findings{} is not identified: with hidden variables, very "
      "different numbers fit the model's cases equally well",
      front::describe_few(network, open), is_swept_only ? "" : " and targets");
  if (declarations.levers) {
    throw Error(Errc::kInvalidArgument,
                fmt::format("{}; name other levers, declare fewer variables with {} and {}, or fit "
                            "the model to cases that force the lever or measure more",
                            cause, setting("observe"), setting("target")));
  }
  if (resources.note) resources.note(cause + ", so the circuit has only the other levers");
  return scope;
}

}  // namespace fulldo
