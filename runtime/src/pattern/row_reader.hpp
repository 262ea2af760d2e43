#pragma once

#include <cstddef>

#include "runtime/src/pattern/cover.hpp"
#include "runtime/src/pattern/scope_check.hpp"

namespace fulldo::runtime {

/// The one way in for a caller's rows. It checks each, and keeps the pattern of the latest.
class RowReader {
 public:
  explicit RowReader(const ir::CircuitContents& circuit)
      : circuit_(circuit), pattern_(circuit), cover_(circuit), scope_check_(circuit) {}

  [[nodiscard]] Pattern& pattern() { return pattern_; }

  /// Throws Error, which names the row, for a bad state or likelihood or a query outside the scope.
  void read(const Batch& batch, std::size_t number);
  /// Checks rows [first, end) in the same way, and covers them. The pattern is then the last one's.
  void read_block(const Batch& batch, std::size_t first, std::size_t end);
  [[nodiscard]] const Cover& cover() const { return cover_; }

 private:
  void check_likelihoods(const Row& row) const;

  const ir::CircuitContents& circuit_;
  Pattern pattern_;
  Cover cover_;
  ScopeCheck scope_check_;
};

}  // namespace fulldo::runtime
