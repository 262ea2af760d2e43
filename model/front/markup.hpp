#pragma once

// Every name reaches a page or a picture through one of these, so that it stays text.

#include <cstddef>
#include <string>
#include <string_view>

namespace fulldo::front {

/// For HTML text or a quoted attribute.
[[nodiscard]] std::string html_text(std::string_view text);

/// A JSON string, with its quotes, that a script element can hold.
[[nodiscard]] std::string json_text(std::string_view text);

/// For an HTML-like label of Graphviz. Long text takes several lines, and very long text is cut.
[[nodiscard]] std::string label_text(std::string_view text, std::size_t line_width = 32);

}  // namespace fulldo::front
