#pragma once

// Answers count against the memory limit, as circuits do. A question states the size of its answer
// here before it does the work.

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "fulldo/compiled_model.hpp"

namespace fulldo::room {

// Peak memory for each cell, with the copies on the way: 30 to 40 bytes for the JSON of `joint`,
// `derivatives` and `sensitivity`, and 65 to 100 for their tables and CSV.
[[nodiscard]] constexpr std::size_t number_bytes(std::size_t cells) { return 40 * cells; }
[[nodiscard]] constexpr std::size_t text_bytes(std::size_t cells) { return 100 * cells; }

/// The model's limit. One that is set very low to get slices still leaves room for a usual answer.
[[nodiscard]] std::uint64_t for_answers(const CompiledModel& model);

/// Throws Error if an answer of `bytes` has no room. `remedy` says how to ask for less.
void check(const CompiledModel& model, std::size_t bytes, std::string_view remedy);

/// The same for the answers to a whole table of cases.
void check_table(std::uint64_t max_memory_bytes, std::size_t bytes);

/// The remedy for a ranking.
[[nodiscard]] std::string keep_fewer();

}  // namespace fulldo::room
