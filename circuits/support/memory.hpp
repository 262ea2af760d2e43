#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string_view>

namespace fulldo::inline support {

/// The least of the machine's memory, the process's address-space limit and its container's limit.
[[nodiscard]] std::uint64_t available_memory_bytes();

/// The least memory limit of this process's control groups and those above them, in version 1 or 2,
/// or the largest number if there is none. /proc and /sys are looked for under `root`.
[[nodiscard]] std::uint64_t cgroup_memory_limit(const std::filesystem::path& root);

/// So much of what a network takes is not charged, so that a small limit is all for the layers.
constexpr std::uint64_t kUnchargedBytes = std::uint64_t{16} << 20U;

/// Throws Error unless `bytes` fit in the limit. `work` stands before "needs more than", and
/// `remedy` is one beside raising the limit.
void check_memory(std::string_view work, std::uint64_t bytes, std::uint64_t max_memory_bytes,
                  std::string_view remedy = {});

/// What another process holds in memory and shares with no file. 0 if the system does not say.
[[nodiscard]] std::uint64_t private_bytes_of(int process);

/// Asks for huge pages, if the memory is large enough to repay them. Call it before the first
/// touch. A pass over megabytes of small pages spends much of its time finding them.
void prefer_huge_pages(void* start, std::size_t bytes);

}  // namespace fulldo::inline support
