#pragma once

#include <string>

#include "model/src/pictures/excerpt.hpp"
#include "model/src/pictures/scene.hpp"

namespace fulldo::pictures {

/// As DOT. Arcs run downwards, or to the right.
[[nodiscard]] std::string network_picture(const Scene& scene, const Excerpt& excerpt,
                                          bool runs_right = false);

}  // namespace fulldo::pictures
