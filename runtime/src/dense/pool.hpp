#pragma once

// Tables get their places while a program is written, as registers do in a compiler. A table is
// given back after its last reader, so that the next one reuses memory that is still in cache.

#include <algorithm>
#include <cstddef>
#include <utility>

#include "circuits/ir/factors.hpp"
#include "runtime/src/fixed_vector.hpp"

namespace fulldo::runtime {

/// Hands out ranges of a workspace while a program is laid out. It prefers the range that was
/// freed last, which is the one most likely to be in cache when the program runs.
class Pool {
 public:
  explicit Pool(std::size_t max_ranges) : free_(max_ranges), free_small_(max_ranges) {}

  void clear() {
    free_.clear();
    free_small_.clear();
    end_ = hidden_ = 0;
  }

  [[nodiscard]] static std::size_t padded(std::size_t size) {
    return (size + ir::kTablePadding - 1) / ir::kTablePadding * ir::kTablePadding;
  }

  std::size_t take(std::size_t size) {
    size = padded(size);
    if (size == kSmall) {
      if (free_small_.empty()) return take_new(size);
      const std::size_t offset = free_small_.back();
      free_small_.truncate(free_small_.size() - 1);
      return offset;
    }
    for (std::size_t i = free_.size(); i-- > first_searched();) {
      Range& range = free_[i];
      if (range.size < size) continue;
      const std::size_t offset = range.offset;
      range = {offset + size, range.size - size};
      if (range.size == 0) free_.erase_at(i);
      return offset;
    }
    return take_new(size);
  }

  /// A range that was never in use.
  std::size_t take_new(std::size_t size) { return std::exchange(end_, end_ + padded(size)); }

  void give_back(std::size_t offset, std::size_t size) {
    Range freed{offset, padded(size)};
    FULLDO_ASSERT(freed.offset + freed.size <= end_);
    if (freed.size == kSmall) return free_small_.push_back(offset);
    for (std::size_t i = free_.size(), first = first_searched(); i-- > first;) {
      const Range other = free_[i];
      FULLDO_ASSERT(other.offset + other.size <= freed.offset ||
                    freed.offset + freed.size <= other.offset);
      if (other.offset + other.size != freed.offset && freed.offset + freed.size != other.offset) {
        continue;
      }
      freed = {std::min(freed.offset, other.offset), freed.size + other.size};
      free_.erase_at(i);
    }
    free_.push_back(freed);
  }

  /// Until reveal(), hands out none of the ranges that are free now, since another thread may be
  /// using them. Returns what to pass to reveal().
  std::size_t hide() {
    free_small_.clear();
    return std::exchange(hidden_, free_.size());
  }
  void reveal(std::size_t hidden_before) { hidden_ = hidden_before; }

  /// The end of the furthest range ever handed out.
  [[nodiscard]] std::size_t end() const { return end_; }

 private:
  struct Range {
    std::size_t offset;
    std::size_t size;
  };

  /// Most tables have this size, and need no search.
  static constexpr std::size_t kSmall = ir::kTablePadding;
  /// Looking at only the latest ranges keeps laying out a program linear.
  static constexpr std::size_t kSearched = 12;

  [[nodiscard]] std::size_t first_searched() const {
    return std::max(hidden_, free_.size() - std::min(free_.size(), kSearched));
  }

  FixedVector<Range> free_;
  FixedVector<std::size_t> free_small_;
  std::size_t end_ = 0;
  std::size_t hidden_ = 0;
};

}  // namespace fulldo::runtime
