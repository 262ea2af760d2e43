#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "fulldo/compiled_model.hpp"
#include "fulldo/query.hpp"

namespace fulldo {

struct SampleOptions {
  std::size_t rows = 1000;
  /// A row depends only on the seed and on its number, counted from `first_row`.
  std::uint64_t seed = 0;
  std::uint64_t first_row = 0;
  /// The columns that will be read, if not all. On a model that was fitted with hidden variables,
  /// an intervention is refused unless the cases determine how these go together.
  std::vector<VariableId> variables;
};

/// Draws exact, independent samples, and gives them to `take` in order, as [rows, variables] at a
/// time. Throws the Error that names the findings that conflict, if the evidence is impossible.
void draw_samples(const CompiledModel& model, const Query& query, const SampleOptions& options,
                  const Resources& resources,
                  const std::function<void(std::span<const State>)>& take);

/// The variables, in file order, that the query or a policy of the model forces. A table of samples
/// needs a do(V) column for each, or learning would take their states for nature's.
[[nodiscard]] std::vector<VariableId> forced_in_samples(const CompiledModel& model,
                                                        const Query& query);

}  // namespace fulldo
