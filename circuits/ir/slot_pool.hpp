#pragma once

#include <cstdint>
#include <vector>

#include "circuits/ir/tape.hpp"

namespace fulldo::ir {

/// Hands out single slots, and the aligned runs that bundles write.
class SlotPool {
 public:
  explicit SlotPool(std::uint32_t taken) : end_(taken) {}

  /// Returns the first of `count` consecutive slots.
  std::uint32_t take(std::uint32_t count) {
    std::vector<std::uint32_t>& free = count == 1 ? free_slots_ : free_runs_;
    if (free.empty()) {
      while (count > 1 && end_ % kBundleWidth != 0) free_slots_.push_back(end_++);
      free.push_back(end_);
      end_ += count == 1 ? 1 : kBundleWidth;
    }
    const std::uint32_t first = free.back();
    free.pop_back();
    if (count > 1) alive_in_run(first) = count;
    return first;
  }

  void give_back(std::uint32_t slot) {
    std::uint32_t& alive = alive_in_run(slot);
    if (alive == 0) return free_slots_.push_back(slot);
    if (--alive == 0) free_runs_.push_back(slot - slot % kBundleWidth);
  }

  [[nodiscard]] std::uint32_t end() const { return end_; }

 private:
  /// 0 for a single slot.
  std::uint32_t& alive_in_run(std::uint32_t slot) {
    alive_.resize(end_ / kBundleWidth + 1);
    return alive_[slot / kBundleWidth];
  }

  std::uint32_t end_;
  std::vector<std::uint32_t> free_slots_;
  std::vector<std::uint32_t> free_runs_;
  std::vector<std::uint32_t> alive_;
};

}  // namespace fulldo::ir
