#include "runtime/src/numbers/workspace.hpp"

#include <fmt/format.h>
#include <sys/mman.h>

#include "circuits/support/memory.hpp"
#include "fulldo/error.hpp"

#if __has_include(<sanitizer/asan_interface.h>)
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(start, bytes)
#define ASAN_UNPOISON_MEMORY_REGION(start, bytes)
#endif

namespace fulldo::runtime {
namespace {

/// AddressSanitizer does not watch mappings, so it is told of a margin after the entries.
constexpr std::size_t kMarginBytes = std::size_t{1} << 16U;

/// Mapping pages took a tenth of the time of win95pts's intervals, which make an evaluator a draw.
constexpr std::size_t kLeastMappedEntries = std::size_t{1} << 13U;

}  // namespace

Pages::Pages(std::size_t entries)
    : bytes_(entries * sizeof(double) + kMarginBytes),
      data_(static_cast<double*>(
          mmap(nullptr, bytes_, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0))) {
  if (data_ == MAP_FAILED) {
    throw Error(Errc::kTooLarge,
                fmt::format("cannot reserve {} MiB for this circuit's queries; free some memory, "
                            "or compile it for fewer queries",
                            (bytes_ >> 20U) + 1));
  }
  ASAN_POISON_MEMORY_REGION(data_ + entries, kMarginBytes);
  prefer_huge_pages(data_, bytes_);
}

Pages::~Pages() {
  ASAN_UNPOISON_MEMORY_REGION(data_ + (bytes_ - kMarginBytes) / sizeof(double), kMarginBytes);
  munmap(data_, bytes_);
}

Workspace::Workspace(std::size_t entries)
    : lines_(entries < kLeastMappedEntries ? entries * sizeof(double) / sizeof(Line) + 1 : 0),
      data_(lines_.empty() ? pages_.emplace(entries).data() : lines_.front().entries.data()) {}

}  // namespace fulldo::runtime
