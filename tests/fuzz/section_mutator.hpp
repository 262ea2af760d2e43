#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace fulldo::testing {

/// Changes the first `size` bytes in place, within `room`, and returns their new number.
using MutateBytes = std::size_t (*)(std::uint8_t* bytes, std::size_t size, std::size_t room);

/// A circuit file with one section changed or dropped, and the container made sound again. That is
/// most often a section of kind `favoured`. Empty if the file has none of that kind.
[[nodiscard]] std::vector<std::byte> mutate_section(std::span<const std::byte> image,
                                                    std::uint32_t favoured, std::uint64_t seed,
                                                    MutateBytes mutate);

/// Whether the file lists a section of that kind.
[[nodiscard]] bool has_section(std::span<const std::byte> image, std::uint32_t kind);

}  // namespace fulldo::testing
