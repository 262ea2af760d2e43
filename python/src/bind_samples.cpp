#include <algorithm>
#include <cstdint>

#include "fulldo/sampling.hpp"
#include "model/front/room.hpp"
#include "python/src/arrays.hpp"
#include "python/src/bindings.hpp"
#include "python/src/names.hpp"

namespace fulldo::python {
namespace {

nb::object sample(Engine& engine, std::size_t rows, nb::handle findings, nb::handle interventions,
                  std::uint64_t seed, std::uint64_t first_row, unsigned threads) {
  const CallQuery query(engine, findings, interventions);
  // Saturated, since the caller may ask for any number.
  const std::size_t cells = std::min(rows, std::size_t{1} << 40U) * engine.network().size();
  room::check_table(engine.max_memory_bytes(), cells * sizeof(State));
  const Array<State> out(rows, engine.network().size());
  const Call call(threads);
  auto next = out.numbers().begin();
  without_gil([&] {
    draw_samples(engine.compiled(), *query, {rows, seed, first_row}, call.resources(),
                 [&](std::span<const State> chunk) { next = std::ranges::copy(chunk, next).out; });
  });
  return out.object();
}

nb::list forced(Engine& engine, nb::handle interventions) {
  return names_of(
      engine, forced_in_samples(engine.compiled(), *CallQuery(engine, nb::none(), interventions)));
}

}  // namespace

void bind_samples(nb::module_& module) {
  define(module, "sample", sample);
  define(module, "forced_in_samples", forced);
}

}  // namespace fulldo::python
