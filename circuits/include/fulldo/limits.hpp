#pragma once

#include <cstddef>
#include <cstdint>

namespace fulldo {

/// Half of the memory that this process can have.
[[nodiscard]] std::uint64_t default_max_memory_bytes();

// Input past one of these limits is refused with Errc::kTooLarge, before it is allocated.

/// A network or evidence file, after decompression.
constexpr std::size_t kMaxFileBytes = std::size_t{1} << 30;
/// Braces or XML elements inside one another in such a file.
constexpr std::size_t kMaxNesting = 1'000;
constexpr std::size_t kMaxVariables = 1'000'000;
/// The states of one variable.
constexpr std::size_t kMaxStates = 1'000'000;
/// The states of all variables together.
constexpr std::size_t kMaxTotalStates = 20'000'000;
/// The entries of one variable's table.
constexpr std::size_t kMaxTableEntries = std::size_t{1} << 27;
/// The entries of all tables together.
constexpr std::size_t kMaxParameters = std::size_t{1} << 28;

}  // namespace fulldo
