#include "model/src/diagrams/diagram_inquiry.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "circuits/support/names.hpp"
#include "model/front/wording.hpp"

namespace fulldo::questions {

DiagramInquiry::DiagramInquiry(const CompiledModel& model, const Settings& settings)
    : Inquiry(model), top_(settings.count("top")), effort_(settings.number("effort").value_or(1)) {}

Answer DiagramInquiry::answer(const Query& query, const Resources& resources) const {
  return evaluate(query.batch(), false, resources);
}

RowAnswerer DiagramInquiry::for_rows(const RowsToCome& /*rows*/,
                                     const Resources& /*resources*/) const {
  // Each row is solved by itself, so short chunks lose nothing and keep all threads busy.
  constexpr std::size_t kChunkRows = 8;
  const double bytes =
      std::min(bytes_to_solve(network()), static_cast<double>(model().max_memory_bytes()));
  return {.chunking = {1, kChunkRows},
          .thread_bytes = static_cast<std::size_t>(bytes),
          .answer = [this](const Batch& batch, const Resources& allowed) {
            return evaluate(batch, true, allowed);
          }};
}

StrategyOptions DiagramInquiry::options_for(const Query& query, const Resources& resources) const {
  StrategyOptions options{.effort = effort_,
                          .max_memory_bytes = model().max_memory_bytes(),
                          .progress = resources.progress};
  for (std::uint32_t i = 0; i < network().size(); ++i) {
    const VariableId id{i};
    if (query.intervention(id) == kEveryState) {
      throw Error(Errc::kInvalidArgument,
                  fmt::format("a diagram cannot be solved with {} forced to every state; force one",
                              quote(network()[id].name)));
    }
    if (query.intervention(id) != kNone) options.forced.emplace_back(id, query.intervention(id));
    if (query.finding(id) == kNone) continue;
    std::vector<double> weights(network()[id].states.size());
    for (State state = 0; state < std::ssize(weights); ++state)
      weights[state] = query.weight(id, state);
    options.findings.emplace_back(id, std::move(weights));
  }
  return options;
}

// The findings are no effects of open decisions, so they conflict under any policies. Uniform ones
// also allow whatever option a finding says was chosen.
void DiagramInquiry::name_conflict(const Query& query, const Resources& resources) const {
  const Network drawn = unsolved(network());
  const CompiledModel plain =
      model().with({Network(drawn.name(), {drawn.variables().begin(), drawn.variables().end()})});
  reject_impossible(plain, Query(plain.network()).assign(query.batch(), 0), resources);
}

Page DiagramInquiry::value_page(const Query& query, const Strategy& strategy) const {
  std::string given = front::describe_interventions(query);
  const std::string findings = front::describe_findings(query);
  given += (given.empty() || findings.empty() ? "" : ", ") + findings;
  Page page;
  page.add_line(fmt::format("Expected utility{}{} = {}", given.empty() ? "" : " given ", given,
                            format_utility(strategy.value)));
  if (strategy.rules.empty()) return page;
  page.add_advice(fmt::format("Each decision is made {} ({}).",
                              front::describe_recall(strategy.recall),
                              setting("recall", front::name_of(strategy.recall))));
  if (!strategy.is_optimal()) {
    page.add_advice(
        fmt::format("The search stopped at its limit, so this strategy is not proven best. None is "
                    "worth more than {}. To search longer, raise {}.",
                    format_utility(strategy.bound), setting("effort")));
  }
  return page;
}

// Adding 0 turns -0 into 0.
std::string format_utility(double utility) { return fmt::format("{:.8g}", utility + 0.0); }

}  // namespace fulldo::questions
