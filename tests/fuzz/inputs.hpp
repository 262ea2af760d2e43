#pragma once

#include <string>
#include <string_view>

#include "fulldo/circuit.hpp"

namespace fulldo::testing {

/// A file that exists only in memory, for as long as this does.
class MemoryFile {
 public:
  explicit MemoryFile(std::string_view bytes);
  MemoryFile(const MemoryFile&) = delete;
  MemoryFile& operator=(const MemoryFile&) = delete;
  ~MemoryFile();

  [[nodiscard]] std::string path() const { return "/proc/self/fd/" + std::to_string(descriptor_); }

 private:
  int descriptor_;
};

/// Its names, captions, intervals and levels are awkward in the ways that readers must handle.
[[nodiscard]] const Circuit& clinic();

/// Takes the text up to the next `separator`, and that too, off the front of `text`.
[[nodiscard]] std::string_view take_until(char separator, std::string_view& text);

}  // namespace fulldo::testing
