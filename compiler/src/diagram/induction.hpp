#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "circuits/support/random.hpp"
#include "compiler/src/diagram/outlook.hpp"
#include "compiler/src/diagram/problem.hpp"
#include "compiler/src/diagram/table_program.hpp"

namespace fulldo::solving {

enum class Wanted : std::uint8_t {
  kValue,
  kValueAndOptions,  ///< For each open choice, what its options add.
  kSituations,       ///< For the only open choice, the probability and worth of what it sees.
  kAllSituations,    ///< With no open choice, the same for each one as if it alone were open.
};

/// Backward induction for one outlook. It can be run again after the problem's policies and bars
/// have changed, so long as those keep their places in memory.
class Induction {
 public:
  /// `problem` must outlive it.
  Induction(const Problem& problem, Outlook outlook, Wanted wanted);

  /// Of one run, with its overhead. Infinite if no table could hold what some variable bears on.
  [[nodiscard]] double terms() const;
  /// What writing it took, in the same units.
  [[nodiscard]] double writing_terms() const { return writing_terms_; }
  /// The memory that it takes during a run, and about what it holds on to after one.
  [[nodiscard]] double peak_bytes() const;
  [[nodiscard]] double held_bytes() const { return program_.held_bytes(); }

  /// Throws Error if the tables do not fit in memory, or the findings are impossible.
  void run();

  /// The greatest expected utility, unless situations are wanted.
  [[nodiscard]] double value() const { return program_.result(value_).front(); }

  /// The utility that depends on an open choice, if later open choices are the best. It is laid out
  /// by the option, and then by the variables that it is `given`, the last fastest.
  [[nodiscard]] std::span<const double> options(std::uint32_t open) const {
    return program_.result(options_[open].worth);
  }
  [[nodiscard]] const Variables& given(std::uint32_t open) const { return options_[open].given; }
  /// For each setting of those, 0 if it cannot arise whatever was chosen before, though not every
  /// such setting is found. Only with Wanted::kValueAndOptions.
  [[nodiscard]] std::span<const double> is_possible(std::uint32_t open) const {
    return program_.result(options_[open].is_possible);
  }

  /// If situations are wanted, given() is what the choice sees. For each setting of that, these
  /// have its probability, and the expected utility that options() leaves out.
  [[nodiscard]] std::span<const double> probabilities(std::uint32_t open = 0) const {
    return program_.result(options_[open].probabilities);
  }
  [[nodiscard]] std::span<const double> other_utility(std::uint32_t open = 0) const {
    return program_.result(options_[open].other_utility);
  }

 private:
  class Writer;

  /// With the numbers of the program's results.
  struct Options {
    Variables given;
    std::size_t worth = 0;
    std::size_t is_possible = 0;
    std::size_t probabilities = 0;
    std::size_t other_utility = 0;
  };

  explicit Induction(const Problem& problem)
      : problem_(&problem), program_(problem.factors.cardinality) {}
  /// Writes the program for one greedy order of elimination.
  void write(Outlook outlook, Wanted wanted, std::size_t attempt, Random& random);
  void check_room(std::size_t number_bytes) const;

  const Problem* problem_;
  TableProgram program_;
  bool is_complete_ = true;
  std::size_t is_possible_ = 0;
  std::size_t value_ = 0;
  double writing_terms_ = 0;
  std::vector<Options> options_;
};

}  // namespace fulldo::solving
