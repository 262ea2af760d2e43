#include "compiler/src/options.hpp"

#include <fmt/format.h>

#include <cmath>
#include <utility>

#include "fulldo/error.hpp"

namespace fulldo::compiler {

CompileOptions checked_options(const Network& network, CompileOptions options) {
  if (options.scope.empty()) options.scope.resize(network.size());
  if (options.scope.size() != network.size()) {
    throw Error(Errc::kInvalidArgument,
                fmt::format("the scope has {} variables and the network has {}; make it with "
                            "declare()",
                            options.scope.size(), network.size()));
  }
  for (std::size_t i = 0; i < network.size(); ++i) {
    VariableScope& entry = options.scope[i];
    const Variable& variable = network.variables()[i];
    if (entry.finding != FindingUse::kFixed) entry.fixed_state = 0;
    entry.target |= entry.maximised;
    if (entry.fixed_state < 0 ||
        std::cmp_greater_equal(entry.fixed_state, variable.states.size())) {
      throw Error(Errc::kInvalidArgument,
                  fmt::format("in the scope, '{}' has no state {}; it has {}, numbered from 0",
                              variable.name, entry.fixed_state, variable.states.size()));
    }
  }
  if (!std::isfinite(options.effort) || options.effort < 0) {
    throw Error(Errc::kInvalidArgument,
                fmt::format("the effort is {}; it must be a number from 0 up", options.effort));
  }
  if (!(options.max_work >= 0)) {
    throw Error(Errc::kInvalidArgument, fmt::format("{} is {}; it must be a number from 0 up",
                                                    setting("max_work"), options.max_work));
  }
  if (!(options.queries > 0)) {
    throw Error(Errc::kInvalidArgument,
                fmt::format("the number of queries is {}; it must be over 0", options.queries));
  }
  // Only dense layers can maximise.
  if (maximises(options.scope)) options.sparse_layers = SparseLayers::kNever;
  return options;
}

Network solved_for(const Network& diagram, const CompileOptions& options) {
  return following(diagram, best_strategy(diagram, {.max_memory_bytes = options.max_memory_bytes,
                                                    .progress = options.progress}));
}

}  // namespace fulldo::compiler
