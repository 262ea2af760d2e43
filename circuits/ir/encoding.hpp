#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "circuits/ir/contents.hpp"

namespace fulldo::inline support {

[[nodiscard]] std::vector<std::byte> encode(const ir::CircuitParts& parts);

/// The tapes point into `image`. Throws Error if an array is missing or out of bounds.
[[nodiscard]] ir::CircuitParts decode(std::span<const std::byte> image);

/// About the memory that a circuit takes beside its image. It is less than kMostGrowthInDecoding
/// times the image.
[[nodiscard]] std::uint64_t decoded_bytes(std::span<const std::byte> image);
constexpr std::uint64_t kMostGrowthInDecoding = 64;

}  // namespace fulldo::inline support
