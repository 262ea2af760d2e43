#pragma once

#include <cstddef>
#include <cstdint>

namespace fulldo::runtime {

/// What the dense layers do only for some queries. They note each, so that its test can tell that
/// it ran.
enum class Technique : std::uint8_t {
  kLaterPlan,  ///< A plan was chosen over an earlier one that would also have served.
  kOwnPlan,    ///< The pattern got a plan of its own.
  kRescaling,
  kSplitSum,
  kReducedOperand,
  kGather,
  kTranspose,
  kCopyWithoutOffsets,   ///< The program's tables of offsets were full.
  kLayoutWithoutCopies,  ///< The first layout outgrew the workspace.
  kPrefetching,
  kForkedSubtrees,
  kSharedStep,
  kTurnInParts,  ///< One turn of a step was too long to run between two checks for a stop.
};

constexpr std::size_t kTechniqueCount = static_cast<std::size_t>(Technique::kTurnInParts) + 1;

/// A set of them.
using Techniques = std::uint32_t;

constexpr Techniques bit_of(Technique technique) {
  return Techniques{1} << static_cast<unsigned>(technique);
}

}  // namespace fulldo::runtime
