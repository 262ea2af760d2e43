#pragma once

// Which part of a network is worth showing.

#include <cstdint>
#include <vector>

#include "model/src/pictures/scene.hpp"

namespace fulldo::pictures {

struct Arc {
  enum class Kind : std::uint8_t {
    kDirect,
    kCut,       ///< By an intervention on its head.
    kIndirect,  ///< A path through variables that are left out.
  };

  VariableId from{};
  VariableId to{};
  Kind kind = Kind::kDirect;
};

struct Excerpt {
  /// Parents before children.
  std::vector<VariableId> variables;
  /// An indirect arc is here only if the other arcs give no path between its ends.
  std::vector<Arc> arcs;
};

[[nodiscard]] Excerpt excerpt_of(const Scene& scene, const DrawOptions& options);

}  // namespace fulldo::pictures
