// Any question of model/, by its name.

#include <nanobind/stl/string_view.h>

#include "fulldo/question.hpp"
#include "python/src/answers.hpp"
#include "python/src/bindings.hpp"
#include "python/src/rows.hpp"
#include "python/src/settings.hpp"

namespace fulldo::python {
namespace {

/// Returns `work(inquiry)`, run without the GIL. Where a diagram's decisions were made for it,
/// their tables may have other parents, so `answering` gets the model to label the answer by.
template <class Work>
auto with_inquiry(const Engine& engine, std::string_view name, nb::handle values,
                  const Resources& resources, std::optional<Engine>& answering, const Work& work) {
  const QuestionDefinition& question = question_named(name);
  const Settings settings = settings_of(question, engine.network(), values);
  std::optional<CompiledModel> other;
  auto result = without_gil([&] {
    const std::unique_ptr<Inquiry> made = inquire(question, engine.compiled(), settings, resources);
    if (!engine.network().diagram().empty()) other = made->model();
    return work(*made);
  });
  if (other) answering.emplace(*std::move(other));
  return result;
}

nb::dict ask(Engine& engine, std::string_view name, nb::handle settings, nb::handle findings,
             nb::handle interventions, nb::handle only, unsigned threads) {
  const CallQuery query(engine, findings, interventions);
  const Call call(threads);
  const auto work = [&](const Inquiry& inquiry) {
    return inquiry.answer(*query, call.resources());
  };
  std::optional<Engine> answering;
  const Answer answer = with_inquiry(engine, name, settings, call.resources(), answering, work);
  return fields_of(answering ? *answering : engine, answer, only);
}

nb::list predicted(const Engine& engine, std::string_view name, nb::handle settings) {
  std::optional<Engine> answering;
  return names_of(engine, with_inquiry(engine, name, settings, {}, answering,
                                       std::mem_fn(&Inquiry::predicted)));
}

nb::tuple ask_rows(Engine& engine, std::string_view name, nb::handle settings, nb::handle findings,
                   nb::handle interventions, nb::handle given, bool apart, unsigned threads) {
  const Rows rows(engine, findings, interventions, given);
  const Call call(threads);
  std::optional<Engine> answering;
  const Answer answer = with_inquiry(
      engine, name, settings, call.resources(), answering, [&](const Inquiry& inquiry) {
        rows.check_states(0, rows.size());
        return answer_rows(inquiry.for_rows(rows.to_come(engine.compiled()), call.resources()),
                           rows.size(), std::bind_front(&Rows::batch, &rows),
                           engine.max_memory_bytes(), call.resources());
      });
  const Engine& labels = answering ? *answering : engine;
  const front::FlatTable table(labels.network(), answer, apart);
  if (table.leaves_rows_out()) note(front::rows_left_out_note());
  return columns_of(labels, table);
}

}  // namespace

void bind_questions(nb::module_& module) {
  define(module, "ask", ask);
  define(module, "predicted", predicted);
  define(module, "ask_rows", ask_rows);
}

}  // namespace fulldo::python
