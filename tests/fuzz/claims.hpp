#pragma once

#include <cstddef>
#include <stdexcept>

#include "fulldo/error.hpp"

namespace fulldo::testing {

/// Larger inputs are read, but using them would leave the fuzzer few runs.
constexpr std::size_t kMostWorkspaceUsed = std::size_t{1} << 26;
constexpr double kMostWork = 1e7;

inline void expect(bool holds, const char* claim) {
  if (!holds) throw std::logic_error(claim);
}

template <class Action>
bool is_accepted(const Action& action) {
  try {
    action();
    return true;
  } catch (const Error&) {
    return false;
  }
}

}  // namespace fulldo::testing
