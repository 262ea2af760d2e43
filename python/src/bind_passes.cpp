// P(e), marginals and the sweep as bare arrays. A call with one row has a budget of a microsecond
// or two, so nothing on its way through here builds more than the answer.

#include <algorithm>
#include <vector>

#include "circuits/support/parallel.hpp"
#include "fulldo/passes.hpp"
#include "fulldo/question.hpp"
#include "model/front/room.hpp"
#include "python/src/bindings.hpp"
#include "python/src/rows.hpp"

namespace fulldo::python {
namespace {

Scale scale_of(bool log) { return log ? Scale::kLog : Scale::kLinear; }

Wide answer_one(const Engine& engine, const Query& query, std::span<double> out,
                const Passes& passes, bool log, unsigned threads) {
  const Call call(threads);
  const ReleasedGil released;
  passes.refuse_guesses(engine.compiled(), query.batch());
  Wide evidence;
  engine.compiled().run(
      call.resources(), [&] { return passes.need(query); },
      [&](Evaluator& evaluator) {
        passes.run(evaluator, query.batch(), {&evidence, 1}, out, scale_of(log));
      });
  if (evidence.is_zero() && !passes.is_always_defined()) {
    reject_impossible(engine.compiled(), query, call.resources());
  }
  return evidence;
}

double probability(Engine& engine, nb::handle findings, nb::handle interventions, bool log,
                   unsigned threads) {
  const CallQuery query(engine, findings, interventions);
  double out = 0;
  answer_one(engine, *query, {&out, 1}, {}, log, threads);
  return out;
}

nb::tuple by_state(Engine& engine, std::uint8_t question, nb::handle findings,
                   nb::handle interventions, nb::handle variables, bool log, unsigned threads) {
  const CallQuery query(engine, findings, interventions);
  const Passes passes{Question{question}, variables_of(engine.network(), variables)};
  const Array<double> out(passes.width(engine.network()));
  const Wide evidence = answer_one(engine, *query, out.numbers(), passes, log, threads);
  return nb::make_tuple(out.object(), evidence.log());
}

nb::object for_rows(Engine& engine, std::uint8_t question, nb::handle findings,
                    nb::handle interventions, nb::handle given, nb::handle variables, bool log,
                    unsigned threads) {
  const Rows rows(engine, findings, interventions, given);
  const Passes passes{Question{question}, variables_of(engine.network(), variables)};
  const std::size_t width = passes.width(engine.network());
  room::check_table(engine.max_memory_bytes(), rows.size() * width * sizeof(double));
  const Array<double> out = passes.question == Question::kProbability
                                ? Array<double>(rows.size())
                                : Array<double>(rows.size(), width);
  const auto need = [&] {
    const RowsToCome to_come = rows.to_come(engine.compiled());
    return to_come.widen(passes.need(to_come.shared));
  };
  const auto work = [&](Evaluator& evaluator) {
    // The evaluator shares these out among its threads.
    constexpr std::size_t kChunksPerThread = 8;
    const std::size_t chunk_rows = rows.size() < 2
                                       ? 1
                                       : kChunksPerThread * available_threads() *
                                             chunking_for(evaluator.circuit(), width).chunk_rows;
    std::vector<Wide> evidence(std::min(chunk_rows, rows.size()));
    const auto answer_chunk = [&](const Batch& batch, std::size_t first) {
      passes.refuse_guesses(engine.compiled(), batch);
      passes.run(evaluator, batch, std::span(evidence).first(batch.rows),
                 out.numbers().subspan(first * width, batch.rows * width), scale_of(log));
    };
    rows.for_each_chunk(chunk_rows, std::ref(answer_chunk));
  };
  const Call call(threads);
  without_gil([&] { engine.compiled().run(call.resources(), need, work); });
  return out.object();
}

nb::list reaching(Engine& engine, nb::handle findings, nb::handle interventions) {
  const CallQuery query(engine, findings, interventions);
  const Call call(0);
  std::vector<VariableId> variables;
  const auto work = [&](Evaluator& evaluator) {
    const std::span<const std::uint8_t> reaches = evaluator.reaches_evidence(*query);
    for (std::uint32_t i = 0; i < reaches.size(); ++i) {
      if (reaches[i] != 0) variables.push_back(VariableId{i});
    }
  };
  without_gil([&] {
    engine.compiled().run(call.resources(), [&] { return Passes().need(*query); }, work);
  });
  return names_of(engine, variables);
}

}  // namespace

void bind_passes(nb::module_& module) {
  module.attr("PROBABILITY") = static_cast<int>(Question::kProbability);
  module.attr("MARGINALS") = static_cast<int>(Question::kMarginals);
  module.attr("SWEEP") = static_cast<int>(Question::kSweep);
  define(module, "probability", probability);
  define(module, "by_state", by_state);
  define(module, "for_rows", for_rows);
  define(module, "reaching", reaching);
}

}  // namespace fulldo::python
