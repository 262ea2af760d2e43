#include "circuits/support/memory.hpp"

#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <limits>
#include <memory>
#include <string>
#include <string_view>

#include "circuits/support/number_text.hpp"
#include "fulldo/error.hpp"
#include "fulldo/limits.hpp"

namespace fulldo::inline support {

// Each line of /proc/self/cgroup is "number:controllers:path", and version 2 names no controllers.
// A container often has only its own group mounted, as the top of the tree, while the path is still
// the host's. Walking up past folders that do not exist finds that limit too.
std::uint64_t cgroup_memory_limit(const std::filesystem::path& root) {
  std::uint64_t least = std::numeric_limits<std::uint64_t>::max();
  std::ifstream groups(root / "proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const std::size_t first_colon = line.find(':');
    const std::size_t second_colon = line.find(':', first_colon + 1);
    if (second_colon == std::string::npos) continue;
    const std::string controllers = line.substr(first_colon + 1, second_colon - first_colon - 1);
    const bool is_version_2 = controllers.empty();
    if (!is_version_2 && (',' + controllers + ',').find(",memory,") == std::string::npos) continue;
    const std::filesystem::path top = root / "sys/fs/cgroup" / controllers;
    const std::string_view file = is_version_2 ? "memory.max" : "memory.limit_in_bytes";
    auto group = std::filesystem::path(line.substr(second_colon + 1)).relative_path();
    for (;; group = group.parent_path()) {
      // "max" is no number, and means no limit.
      if (std::uint64_t bytes = 0; std::ifstream(top / group / file) >> bytes) {
        least = std::min(least, bytes);
      }
      if (group.empty()) break;
    }
  }
  return least;
}

std::uint64_t available_memory_bytes() {
  static const std::uint64_t machine =
      std::min(static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES)) *
                   static_cast<std::uint64_t>(sysconf(_SC_PAGESIZE)),
               cgroup_memory_limit("/"));
  rlimit limit{};
  return getrlimit(RLIMIT_AS, &limit) == 0 ? std::min<std::uint64_t>(machine, limit.rlim_cur)
                                           : machine;
}

void check_memory(std::string_view work, std::uint64_t bytes, std::uint64_t max_memory_bytes,
                  std::string_view remedy) {
  if (bytes <= kUnchargedBytes || bytes - kUnchargedBytes <= max_memory_bytes) return;
  throw Error(Errc::kTooLarge,
              fmt::format("{} needs more than {}, and the memory limit is {}; {}{}raise {}", work,
                          describe_bytes(static_cast<double>(bytes - kUnchargedBytes)),
                          describe_bytes(static_cast<double>(max_memory_bytes)), remedy,
                          remedy.empty() ? "" : ", or ", setting("max_memory")));
}

std::uint64_t private_bytes_of(int process) {
  std::uint64_t mapped = 0;
  std::uint64_t resident = 0;
  std::uint64_t shared = 0;
  std::ifstream(fmt::format("/proc/{}/statm", process)) >> mapped >> resident >> shared;
  return (resident - std::min(shared, resident)) *
         static_cast<std::uint64_t>(sysconf(_SC_PAGESIZE));
}

void prefer_huge_pages([[maybe_unused]] void* start, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
  constexpr std::size_t kHugePage = std::size_t{2} << 20U;
  // On mildew, whose largest arrays have 4.4 MB, a lower limit gained nothing more.
  constexpr std::size_t kLeastBytes = 2 * kHugePage;
  if (bytes >= kLeastBytes && std::align(kHugePage, kHugePage, start, bytes) != nullptr) {
    madvise(start, bytes / kHugePage * kHugePage, MADV_HUGEPAGE);
  }
#endif
}

}  // namespace fulldo::inline support

std::uint64_t fulldo::default_max_memory_bytes() { return available_memory_bytes() / 2; }
