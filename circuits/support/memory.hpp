#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>

namespace fulldo::inline support {

/// The least of the machine's memory, the process's address-space limit and its container's limit.
[[nodiscard]] std::uint64_t available_memory_bytes();

/// The least memory limit of this process's control groups and those above them, in version 1 or 2,
/// or the largest number if there is none. /proc and /sys are looked for under `root`.
[[nodiscard]] std::uint64_t cgroup_memory_limit(const std::filesystem::path& root);

/// Asks for huge pages, if the memory is large enough to repay them. Call it before the first
/// touch. A pass over megabytes of small pages spends much of its time finding them.
void prefer_huge_pages(void* start, std::size_t bytes);

}  // namespace fulldo::inline support
