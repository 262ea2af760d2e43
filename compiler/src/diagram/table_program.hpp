#pragma once

#include <boost/container/small_vector.hpp>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <span>
#include <vector>

#include "fulldo/network.hpp"

namespace fulldo::solving {

using Variables = std::vector<std::uint32_t>;

/// Of a table's axes. Most have few, and a small solve is mostly the making of such lists.
template <class Item>
using ShortList = boost::container::small_vector<Item, 6>;

/// A view of one of a program's buffers.
struct Table {
  struct Axis {
    std::uint32_t variable;
    std::size_t stride;
  };

  /// 0 for a variable that it lacks.
  [[nodiscard]] std::size_t stride_of(std::uint32_t variable) const;
  [[nodiscard]] bool has(std::uint32_t variable) const { return stride_of(variable) != 0; }
  /// Leaves the entries for the variable's first state.
  void drop(std::uint32_t variable);

  std::uint32_t buffer = 0;
  std::size_t offset = 0;
  ShortList<Axis> axes;
};

enum class Arithmetic : std::uint8_t {
  kSumOfProducts,
  kMaximumOfSums,
  kQuotient,  ///< 0 where the divisor is 0.
};

/// Arithmetic on whole tables, which is written down once and can be run again with other numbers
/// in its inputs. Unlike a circuit's, its numbers may be negative.
class TableProgram {
 public:
  /// Gets the fraction of a run that is done, every few milliseconds. It may throw to stop the run.
  using Progress = std::function<void(double)>;

  /// `cardinality` must outlive the program.
  explicit TableProgram(std::span<const std::uint32_t> cardinality);

  /// `entries` must outlive the program, and are laid out by `variables`, the last fastest. A
  /// variable that has a state in `pinned` gets no axis.
  Table input(std::span<const double> entries, std::span<const std::uint32_t> variables,
              std::span<const State> pinned = {});
  /// Every program starts with these two.
  [[nodiscard]] static Table zero() { return {.buffer = 0}; }
  [[nodiscard]] static Table one() { return {.buffer = 1}; }

  /// A new table over `variables`, the last fastest. With `reduced`, those and it must include the
  /// operands' axes.
  Table combine(Arithmetic arithmetic, const Table& a, const Table& b, const Variables& variables,
                std::optional<std::uint32_t> reduced = std::nullopt);

  /// Marks a table from combine() as one to read after a run, and returns its number for result().
  std::size_t keep(const Table& table);

  [[nodiscard]] double size_of(const Table& table) const;
  [[nodiscard]] double terms() const { return terms_; }
  [[nodiscard]] std::size_t step_count() const { return steps_.size(); }
  /// The most numbers that the tables of a run have at one time.
  [[nodiscard]] double peak_entries() const;
  /// About the memory of its steps and results, between runs.
  [[nodiscard]] double held_bytes() const;

  void run(const Progress& progress);
  /// The same in double or long double. Returns false if a number underflowed.
  template <class Number>
  [[nodiscard]] bool run_in_range(const Progress& progress);
  [[nodiscard]] std::span<const double> result(std::size_t number) const {
    return results_[number];
  }

 private:
  static constexpr std::size_t kKept = std::numeric_limits<std::size_t>::max();

  struct Buffer {
    /// Null unless it is an input.
    const double* entries;
    double size;
    /// The last step that reads or writes it, or kKept.
    std::size_t last_step;
  };

  /// How far one turn of a loop moves in each operand. The result is written in order.
  struct Loop {
    std::size_t extent = 1;
    std::size_t a = 0;
    std::size_t b = 0;
  };

  struct Offsets {
    std::size_t a = 0;
    std::size_t b = 0;
  };

  struct Step {
    Arithmetic arithmetic;
    std::uint32_t out;
    std::uint32_t a;
    std::uint32_t b;
    Offsets start;
    Loop reduced;
    /// Slowest first.
    ShortList<Loop> loops;
    /// On the first run, the fastest loops are unrolled into this.
    std::vector<Offsets> block;
  };

  class Meter;

  static void unroll(Step& step);
  template <class Number, class Entry>
  static void for_each_entry(const Step& step, Meter& meter, Number* out, const Number* a,
                             const Number* b, Entry entry);
  template <class Number>
  static void run_step(const Step& step, Meter& meter, Number* out, const Number* a,
                       const Number* b);
  template <class Number>
  void run_steps(Meter& meter);

  std::span<const std::uint32_t> cardinality_;
  std::vector<Buffer> buffers_;
  std::vector<Step> steps_;
  std::vector<std::uint32_t> kept_;
  std::vector<std::vector<double>> results_;
  double terms_ = 0;
};

}  // namespace fulldo::solving
