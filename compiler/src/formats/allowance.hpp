#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <utility>

#include "circuits/support/memory.hpp"

namespace fulldo::formats {

// What the parts of a file take while it is read. Each was measured, as the peak of the process, on
// files of every format with 200,000 variables, 2 million states or 4 million entries.

constexpr std::size_t kBytesForAVariable = 1300;
constexpr std::size_t kBytesForAState = 64;
/// A variable of a graph or a fault tree, which has no table to build.
constexpr std::size_t kBytesForABareVariable = 850;
constexpr std::size_t kBytesForAnArc = 16;
constexpr std::size_t kBytesForAField = 200;
constexpr std::size_t kBytesForAnXmlTag = 80;
constexpr std::size_t kBytesForAnXmlAttribute = 40;

/// Bytes that take as long to get, or to fill, as a number takes to read.
constexpr std::size_t kBytesInAStep = 16;

/// Keeps the reading of one model, from all its files, within the memory limit, and lets the caller
/// stop it. Readers state what they are about to allocate, so a refusal repeats exactly.
class Allowance {
 public:
  explicit Allowance(std::uint64_t max_memory_bytes, std::function<void()> check_stop = {})
      : max_memory_bytes_(max_memory_bytes), check_stop_(std::move(check_stop)) {}

  /// Both throw Error past the limit. What is held stays to the end, and what is borrowed is soon
  /// given back.
  void hold(std::size_t bytes) {
    held_ += bytes;
    borrow(0);
    count_steps(bytes / kBytesInAStep);
  }
  void borrow(std::size_t bytes) {
    most_borrowed_ = std::max<std::uint64_t>(most_borrowed_, bytes);
    check_memory("reading the file", held_ + most_borrowed_, max_memory_bytes_);
  }
  /// Says that what was borrowed has gone back to the system, or is held from now on.
  void end_loans() { most_borrowed_ = 0; }

  /// A step takes about as long as reading one number.
  void count_steps(std::size_t steps) {
    constexpr std::size_t kStepsBetweenChecks = 1 << 17;
    steps_ += steps;
    if (steps_ < kStepsBetweenChecks) return;
    steps_ = 0;
    if (check_stop_) check_stop_();
  }

 private:
  std::uint64_t max_memory_bytes_;
  std::function<void()> check_stop_;
  std::uint64_t held_ = 0;
  std::uint64_t most_borrowed_ = 0;
  std::size_t steps_ = 0;
};

}  // namespace fulldo::formats
