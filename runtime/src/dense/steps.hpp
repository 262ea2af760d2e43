#pragma once

#include <cstddef>

#include "runtime/src/dense/frame.hpp"
#include "runtime/src/dense/kernels.hpp"
#include "runtime/src/dense/loops.hpp"
#include "runtime/src/dense/pool.hpp"
#include "runtime/src/dense/program.hpp"
#include "runtime/src/thresholds.hpp"

namespace fulldo::runtime {

/// Turns operations on a frame's tables into loop nests, and appends them to a program.
class StepWriter {
 public:
  /// `one` holds the number 1. Partial sums go in `scratch`.
  StepWriter(const DenseKernels& kernels, const Thresholds::Steps& thresholds, Address one,
             Program& program, Pool& scratch)
      : kernels_(kernels),
        thresholds_(thresholds),
        one_(one),
        program_(program),
        scratch_(scratch) {}

  /// out = Σ a × b, over the axes that `out` lacks. `a` and `b` each have all or none of the vector
  /// axes, and `out` may have any layout.
  void multiply(const Frame& frame, Table out, Table a, Table b, bool is_constant);

  /// The same with the largest term in place of the sum.
  void maximise(const Frame& frame, Table out, Table a, Table b, bool is_constant);

  /// out = Σ from, over the axes that `out` lacks, repeated along those that `from` lacks.
  /// `out` must have no gaps.
  void copy(const Frame& frame, Table out, Table from, bool is_constant);

  /// `size` counts the lanes too.
  void scale(Operation operation, Table table, std::size_t size, std::uint32_t shift);

  /// The product of the program's scalars, or its derivatives.
  void take_scalars(Operation operation, Table product, std::uint32_t shift);

  /// Whether long sums may be split, which takes scratch space.
  bool splits_sums = true;
  /// Steps count as small up to this many times the threshold.
  double haste = 1;

 private:
  void multiply_few(const Frame& frame, Table out, Table a, Table b, bool is_constant,
                    double terms);
  void count(Step& step, double cycles);
  void multiply_directly(const Frame& frame, std::size_t vector_axes, bool is_dot, Table out,
                         Table a, Table b, bool is_constant);
  void copy_by_offsets(Step& step, Loops& outer, Loops& sums, double terms);
  void tile(Step& step, Loops& outer, bool is_copy);
  void add_offsets(Loops& loops, std::uint32_t Loop::* stride);
  void append(Step& step, Loops& outer, Loops& sums, double cycles);

  const DenseKernels& kernels_;
  const Thresholds::Steps& thresholds_;
  Address one_;
  Program& program_;
  Pool& scratch_;
};

}  // namespace fulldo::runtime
