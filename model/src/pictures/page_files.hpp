#pragma once

#include <string_view>

namespace fulldo::pictures {

/// The text of a file of page/, which the build embeds.
[[nodiscard]] std::string_view page_file(std::string_view name);

}  // namespace fulldo::pictures
