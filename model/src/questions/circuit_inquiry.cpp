#include "model/src/questions/circuit_inquiry.hpp"

#include "model/front/room.hpp"

namespace fulldo::questions {

Answer CircuitInquiry::answer(const Query& query, const Resources& resources) const {
  const AnswerSize size = answer_size();
  room::check(model(), room::number_bytes(size.numbers), size.remedy);
  Answer found = run(query, resources,
                     [&](Evaluator& evaluator) { return evaluate(evaluator, query.batch()); });
  if (found.statuses.front() == kImpossible && !is_always_defined()) {
    reject_impossible(model(), query, resources);
  }
  return found;
}

RowAnswerer CircuitInquiry::for_rows(const RowsToCome& rows, const Resources& resources) const {
  check_room_for_text();
  const Need needed = rows.widen(need(rows.shared));
  const Circuit circuit = model().circuit_for(needed, resources);
  const Chunking chunking = chunking_for(circuit, cells_per_case(), is_batched());
  return {.chunking = chunking,
          .thread_bytes =
              thread_bytes(circuit) + room::text_bytes(chunking.chunk_rows * answer_size().texts),
          .answer = [this, needed](const Batch& batch, const Resources& allowed) {
            return evaluate(*model().evaluator_for(needed, allowed), batch);
          }};
}

CircuitInquiry::AnswerSize CircuitInquiry::answer_size() const {
  return {cells_per_case(), cells_per_case(), "name fewer variables"};
}

void CircuitInquiry::check_room_for_text() const {
  const AnswerSize size = answer_size();
  room::check(model(), room::text_bytes(size.texts), size.remedy);
}

}  // namespace fulldo::questions
