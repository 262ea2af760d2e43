#pragma once

// The compiler's entry points with other thresholds than the defaults, for tests and for tuning.

#include "compiler/src/thresholds.hpp"
#include "fulldo/compile.hpp"
#include "fulldo/export.hpp"
#include "fulldo/strategy.hpp"

namespace fulldo::compiler {

[[nodiscard]] Circuit compile(const Network& network, const CompileOptions& options,
                              const Thresholds& thresholds);

[[nodiscard]] CExport export_c(const Network& network, const CExportOptions& options,
                               const CompileOptions& compiling, const Thresholds& thresholds);

[[nodiscard]] Strategy best_strategy(const Network& diagram, const StrategyOptions& options,
                                     const Thresholds& thresholds);

[[nodiscard]] std::vector<std::vector<Situation>> situations(const Network& diagram,
                                                             const Strategy& strategy,
                                                             const StrategyOptions& options,
                                                             const Thresholds& thresholds);

}  // namespace fulldo::compiler
