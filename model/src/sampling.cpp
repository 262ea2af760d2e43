#include "fulldo/sampling.hpp"

#include <algorithm>

#include "fulldo/question.hpp"
#include "model/src/questions/guesses.hpp"

namespace fulldo {

void draw_samples(const CompiledModel& model, const Query& query, const SampleOptions& options,
                  const Resources& resources,
                  const std::function<void(std::span<const State>)>& take) {
  questions::refuse_guesses(model, {.together = options.variables}, query.batch());
  // Each chunk repeats the bottom-up pass, so chunks are large.
  constexpr std::size_t kCellsPerChunk = std::size_t{1} << 21;
  const std::size_t width = model.network().size();
  const std::size_t chunk_rows = kCellsPerChunk / width + 1;
  std::vector<State> samples;
  std::size_t done = 0;
  const auto draw = [&](Evaluator& evaluator) {
    for (; done < options.rows; done += chunk_rows) {
      if (resources.progress) {
        resources.progress("sampling",
                           static_cast<double>(done) / static_cast<double>(options.rows));
      }
      samples.resize(std::min(options.rows - done, chunk_rows) * width);
      if (evaluator.sample(query, samples, options.seed, options.first_row + done).is_zero()) {
        reject_impossible(model, query, resources);
      }
      take(samples);
    }
  };
  model.run(resources, [&] { return Need{query.narrowest_scope(), true}; }, draw);
}

std::vector<VariableId> forced_in_samples(const CompiledModel& model, const Query& query) {
  std::vector<VariableId> forced;
  for (std::uint32_t i = 0; i < model.network().size(); ++i) {
    const VariableId id{i};
    if (query.intervention(id) != kNone || std::ranges::binary_search(model.under_policy(), id)) {
      forced.push_back(id);
    }
  }
  return forced;
}

}  // namespace fulldo
