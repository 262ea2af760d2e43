#pragma once

// In a file, a diagram's utilities are nodes among the others. So readers and writers handle each
// as a variable with one state, whose table holds the utilities.

#include <cstdint>
#include <span>
#include <vector>

#include "compiler/src/formats/source.hpp"
#include "fulldo/network.hpp"
#include "fulldo/network_file.hpp"

namespace fulldo::formats {

enum class NodeKind : std::uint8_t {
  kChance,
  kDecision,
  kUtility,
  /// GeNIe's weighted sum of utilities, or of other sums. Its parameters are its parents' weights.
  kSum,
};

[[nodiscard]] constexpr bool is_variable(NodeKind kind) { return kind <= NodeKind::kDecision; }

/// Marks the decisions of an XDSL file that see only their parents, which GeNIe cannot say.
constexpr const char* kRecallProperty = "fulldo_recall";

/// Takes the utilities and their sums out of `nodes`, and renumbers the rest. `positions` are those
/// of the nodes in `source`. Throws Error, with the place, for a node that no diagram can have.
[[nodiscard]] Diagram take_diagram(std::vector<Variable>& nodes, std::span<const NodeKind> kinds,
                                   const Source& source, std::span<const Position> positions);

/// What a diagram in `format` assumes.
[[nodiscard]] Recall recall_of(NetworkFormat format);

}  // namespace fulldo::formats
