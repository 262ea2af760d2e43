// A part of one query's slices, for fulldo/_slices.py to add up.

#include <algorithm>
#include <iterator>
#include <vector>

#include "fulldo/passes.hpp"
#include "python/src/arrays.hpp"
#include "python/src/bindings.hpp"
#include "python/src/names.hpp"

namespace fulldo::python {
namespace {

/// Bytes that are equal for two parts only if they are of the same slices of the same query.
nb::bytes origin_of(const Circuit& circuit, const Query& query) {
  // The header has the checksum of the whole file.
  constexpr std::size_t kHeaderBytes = 32;
  std::vector<std::byte> bytes;
  const auto add = [&](auto items) {
    std::ranges::copy(std::as_bytes(items), std::back_inserter(bytes));
  };
  add(circuit.image().first(kHeaderBytes));
  add(query.batch().findings);
  add(query.batch().interventions);
  for (const VariableId id : query.network().topological_order()) {
    if (query.finding(id) == kLikelihood) add(query.likelihood(id));
  }
  return nb::bytes(bytes.data(), bytes.size());
}

/// The logarithms of the part's answers and of its P(e), and its origin.
nb::tuple sum_slices(Engine& engine, std::uint8_t question, nb::handle findings,
                     nb::handle interventions, nb::handle variables, std::uint32_t part,
                     std::uint32_t parts, unsigned threads, nb::handle progress) {
  const CallQuery query(engine, findings, interventions);
  const Passes passes{Question{question}, variables_of(engine.network(), variables)};
  passes.refuse_guesses(engine.compiled(), (*query).batch());
  std::vector<Wide> sums(
      passes.question == Question::kProbability ? 0 : passes.width(engine.network()));
  Wide evidence;
  const auto work = [&](Evaluator& evaluator) {
    evidence = evaluator.sum_of_slices(passes.question, *query, {part, parts}, sums, passes.asked);
    return evaluator.circuit();
  };
  const Call call(threads, progress);
  const Circuit circuit = without_gil([&] {
    return engine.compiled().run(call.resources(), [&] { return passes.need(*query); }, work);
  });
  const Array<double> logs(sums.size());
  std::ranges::transform(sums, logs.numbers().begin(), &Wide::log);
  return nb::make_tuple(logs.object(), evidence.log(), origin_of(circuit, *query));
}

/// The same model under another limit on work.
Engine with_max_work(const Engine& engine, double max_work) {
  return Engine(CompiledModel(engine.model(), engine.max_memory_bytes(), max_work)
                    .following_policies(engine.compiled().under_policy()));
}

}  // namespace

void bind_slices(nb::module_& module) {
  define(module, "sum_slices", sum_slices);
  define(module, "with_max_work", with_max_work);
}

}  // namespace fulldo::python
