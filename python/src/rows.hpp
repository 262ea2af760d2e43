#pragma once

#include <cstddef>
#include <functional>
#include <list>
#include <optional>
#include <span>
#include <vector>

#include "fulldo/rows.hpp"
#include "python/src/arrays.hpp"
#include "python/src/names.hpp"

namespace fulldo::python {

/// Many queries, in Python's memory. Make and destroy it with the GIL held.
class Rows {
 public:
  /// `findings` is an array [rows, variables], or a list of (variable number, intervenes, array).
  /// `interventions` is an array [rows, variables], or a dict or None for all rows, as `given` is.
  Rows(Engine& engine, nb::handle findings, nb::handle interventions, nb::handle given);

  [[nodiscard]] std::size_t size() const { return size_; }

  // The rest need no GIL.

  [[nodiscard]] RowsToCome to_come(const CompiledModel& model) const;
  /// As a RowSource.
  [[nodiscard]] Batch batch(std::size_t first, std::size_t count, std::vector<State>& findings,
                            std::vector<State>& forced) const;
  /// Throws for a state that the arrays should not hold, and names its row.
  void check_states(std::size_t first, std::size_t rows) const;

  using Visit = std::function<void(const Batch&, std::size_t first_row)>;
  void for_each_chunk(std::size_t chunk_rows, const Visit& visit) const;

 private:
  /// Cells of findings or of interventions, wherever they come from.
  struct Cells {
    std::optional<Array<State>> array;
    std::list<std::pair<VariableId, Array<State>>> columns;
    std::vector<std::pair<VariableId, State>> shared;

    /// Empty if there are none.
    [[nodiscard]] std::span<const State> chunk(const Network& network, std::size_t first,
                                               std::size_t rows, std::vector<State>& scratch) const;
  };

  void add_array(Cells& cells, nb::handle array, const char* what);
  void add_columns(nb::handle columns);

  const Network& network_;
  std::size_t size_ = 0;
  Cells findings_;
  Cells interventions_;
  std::optional<CallQuery> shared_;
};

}  // namespace fulldo::python
