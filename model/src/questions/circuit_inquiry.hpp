#pragma once

#include <cstddef>
#include <string>

#include "fulldo/question.hpp"

namespace fulldo::questions {

/// An inquiry that one circuit answers. It states its need and its answer to a batch, and this
/// class finds the circuit, for one query or for a table.
class CircuitInquiry : public Inquiry {
 public:
  using Inquiry::Inquiry;

  [[nodiscard]] Answer answer(const Query& query, const Resources& resources) const override;
  [[nodiscard]] RowAnswerer for_rows(const RowsToCome& rows,
                                     const Resources& resources) const override;

 protected:
  /// For one query. A table needs this for what its rows share, widened by its columns.
  [[nodiscard]] virtual Need need(const Query& query) const = 0;
  [[nodiscard]] virtual Answer evaluate(Evaluator& evaluator, const Batch& batch) const = 0;

  /// About how many cells a case yields, which bounds the rows in a chunk.
  [[nodiscard]] virtual std::size_t cells_per_case() const = 0;
  /// The same for one case's whole answer, which must fit in the memory. A question whose answer
  /// can far outgrow its model says here how to ask for less.
  struct AnswerSize {
    std::size_t numbers = 0;
    /// As a table or as CSV.
    std::size_t texts = 0;
    std::string remedy;
  };
  [[nodiscard]] virtual AnswerSize answer_size() const;
  /// For describe(), where it shows the whole answer.
  void check_room_for_text() const;
  /// Whether evaluate() hands its rows to the evaluator together, and not one by one.
  [[nodiscard]] virtual bool is_batched() const { return false; }
  /// Whether impossible evidence still has an answer.
  [[nodiscard]] virtual bool is_always_defined() const { return false; }

  /// `work(evaluator)`, with an evaluator that meets the need of `query`.
  template <class Work>
  auto run(const Query& query, const Resources& resources, const Work& work) const {
    return model().run(resources, [&] { return need(query); }, work);
  }

  /// The same for work that gives a `baseline`, which it refuses to go without.
  template <class Work>
  auto run_for_baseline(const Query& query, const Resources& resources, const Work& work) const {
    auto found = run(query, resources, work);
    if (!found.baseline) reject_impossible(model(), query, resources);
    return found;
  }
};

}  // namespace fulldo::questions
