#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "fulldo/evaluator.hpp"

namespace fulldo {

/// What a PreparedQuery is told once.
struct QueryForm {
  /// P(e), marginals or the sweep.
  Question question = Question::kProbability;
  /// Each call passes a state for each of these, in this order: the observed, and then the forced.
  std::vector<VariableId> observed;
  std::vector<VariableId> forced;
  /// As in Asked. P(e) has none.
  std::vector<VariableId> asked;
};

/// A query that is asked many times with other states, as a prepared statement is in SQL. The
/// checks and the routing are done once, and sparse layers become look-up tables and machine code
/// where the host allows it. Answers have the bits of an Evaluator that prepares. Use one for each
/// calling thread.
class PreparedQuery {
 public:
  /// Takes up to about 0.3 s. Throws Error for a variable that is unknown or listed twice, and for
  /// a query outside the circuit's scope.
  PreparedQuery(Circuit circuit, const QueryForm& form);
  PreparedQuery(PreparedQuery&&) noexcept;
  PreparedQuery& operator=(PreparedQuery&&) noexcept;
  ~PreparedQuery();

  /// The sizes that run() takes.
  [[nodiscard]] std::size_t state_count() const;
  [[nodiscard]] std::size_t answer_count() const;
  [[nodiscard]] bool has_machine_code() const;

  /// Returns P(e), and writes P(x | e) or P(e | do(x)) as an Evaluator does. A state may be kNone,
  /// though that call is no quicker than an Evaluator's. Allocates no more than one does, and
  /// throws Error in the same cases. Unlike one, it may round in the caller's rounding mode.
  Wide run(std::span<const State> states, std::span<double> out = {}, Scale scale = Scale::kLinear);

 private:
  struct Data;
  std::unique_ptr<Data> data_;
};

}  // namespace fulldo
