#include "runtime/src/dense/inspect.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <span>
#include <string_view>

#include "circuits/ir/print.hpp"

namespace fulldo::runtime {
namespace {

std::span<const Loop> outer_loops(const Program& program, const Step& step) {
  return std::span(program.loops).subspan(step.first_loop, step.outer_count);
}

Loop columns_of(const Program& program, const Step& step) {
  return step.operation == Operation::kDot ? program.loops[step.index] : Loop();
}

/// From the first entry that a step writes to just past the last.
std::size_t written_span(const Program& program, const Step& step) {
  const auto reach = [](const Loop& loop) { return std::size_t{loop.extent - 1} * loop.out; };
  if (step.operation >= Operation::kJoinScalars) return step.rows.extent;
  std::size_t span = step.operation == Operation::kDot ? 1 : step.width;
  for (const Loop& loop : outer_loops(program, step)) span += reach(loop);
  if (step.operation != Operation::kTranspose)
    return span + reach(step.rows) + reach(columns_of(program, step));
  return span + std::ranges::max(
                    std::span(program.gathers).subspan(step.index + step.width, step.rows.extent));
}

bool forks_nest(const Program& program) {
  const std::span<const Fork> forks = program.forks;
  for (std::size_t i = 0; i < forks.size(); ++i) {
    const auto [begin, middle, end] = forks[i];
    const std::size_t pass_end =
        begin < program.top_down_begin ? program.top_down_begin : program.steps.size();
    if (begin >= middle || middle >= end || end > pass_end) return false;
    for (const Fork& later : forks.subspan(i + 1)) {
      if (later.begin < end && later.end > (later.begin < middle ? middle : end)) return false;
    }
  }
  return true;
}

std::string address_text(Address address) {
  constexpr std::array<std::string_view, kFirstCursorBase> kBases = {"theta", "answers", "tables"};
  const std::size_t base = address.base;
  const std::size_t offset = address.offset;
  return base < kFirstCursorBase ? fmt::format("{}[{}]", kBases[base], offset)
                                 : fmt::format("cursor{}[{}]", base - kFirstCursorBase, offset);
}

/// Each loop as its extent, and its strides in `out`, `a` and `b`.
std::string loops_text(std::string_view name, std::span<const Loop> loops) {
  std::string text;
  for (const Loop& loop : loops) {
    if (loop.extent == 1) continue;
    text += fmt::format(", {} {}({},{},{})", name, loop.extent, loop.out, loop.a, loop.b);
  }
  return text;
}

std::string step_text(const Program& program, const Step& step) {
  constexpr std::array<std::string_view, kOperationCount> kNames = {"scaled rows",
                                                                    "paired rows",
                                                                    "dot",
                                                                    "gather",
                                                                    "transpose",
                                                                    "rescale",
                                                                    "scale again",
                                                                    "product of the scalars",
                                                                    "derivatives in the scalars"};
  const std::string_view name = kNames[static_cast<std::size_t>(step.operation)];
  if (step.operation == Operation::kSplitScalars) return std::string(name);
  std::string text = fmt::format("{} = {}", address_text(step.out), name);
  if (step.operation == Operation::kJoinScalars) return text;
  if (step.operation < Operation::kRescale) text += " of " + address_text(step.a);
  if (is_product(step.operation)) text += " * " + address_text(step.b);
  const auto sums =
      std::span(program.loops).subspan(step.first_loop + step.outer_count, step.sum_count);
  const Loop columns = columns_of(program, step);
  return fmt::format("{}: width {}{}{}{}{}{}{}", text, step.width,
                     loops_text("rows", {&step.rows, 1}), loops_text("columns", {&columns, 1}),
                     loops_text("outer", outer_loops(program, step)),
                     loops_text("sum", {&step.inner_sum, 1}), loops_text("sum", sums),
                     step.is_constant ? ", constant" : "");
}

}  // namespace

bool is_sound(const Program& program, std::size_t capacity) {
  const auto writes_in_bounds = [&](const Step& step) {
    return step.out.base != kThetaBase &&
           (step.out.base != kTableBase ||
            step.out.offset + written_span(program, step) <= capacity);
  };
  return std::ranges::all_of(program.steps, writes_in_bounds) && forks_nest(program);
}

std::string to_text(const Program& program, const ir::CircuitContents& circuit) {
  std::string text = fmt::format("program: {} steps, {:.0f} cycles, and {:.0f} for its constants\n",
                                 program.steps.size(), program.cycles, program.constant_cycles);
  constexpr std::array<std::string_view, 3> kInputs = {"lambda", "pit", "theta"};
  for (const Input& input : program.inputs) {
    text += fmt::format("  tables[{}] = {}({})\n", input.offset,
                        kInputs[static_cast<std::size_t>(input.kind)],
                        ir::name_of(circuit, input.variable));
  }
  std::size_t stride = 0;
  for (std::size_t cursor = 0; cursor < program.cursors.size(); ++cursor) {
    text += fmt::format("  cursor{} = {}", cursor, address_text(program.cursors[cursor].start));
    for (; stride < program.cursors[cursor].strides_end; ++stride) {
      text += fmt::format(" + {} * {}", program.strides[stride].stride,
                          ir::name_of(circuit, program.strides[stride].variable));
    }
    text += '\n';
  }
  for (const Scalar& scalar : program.scalars) {
    text +=
        fmt::format("  scalar: {}{}\n", address_text(scalar.value),
                    scalar.has_derivative ? ", derivative " + address_text(scalar.derivative) : "");
  }
  for (const Fork& fork : program.forks) {
    text += fmt::format("  fork: steps [{0}, {1}) beside [{1}, {2})\n", fork.begin, fork.middle,
                        fork.end);
  }
  for (std::size_t i = 0; i < program.steps.size(); ++i) {
    if (i == 0) text += " bottom-up\n";
    if (i == program.top_down_begin) text += " top-down\n";
    text += fmt::format("  {}: {}\n", i, step_text(program, program.steps[i]));
  }
  return text;
}

}  // namespace fulldo::runtime
