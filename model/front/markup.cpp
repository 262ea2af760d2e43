#include "model/front/markup.hpp"

#include <boost/algorithm/string/replace.hpp>
#include <vector>

#include "model/front/unicode.hpp"

namespace fulldo::front {

std::string html_text(std::string_view text) {
  std::string escaped;
  for (const char character : printable(text)) {
    switch (character) {
      case '&':
        escaped += "&amp;";
        break;
      case '<':
        escaped += "&lt;";
        break;
      case '>':
        escaped += "&gt;";
        break;
      case '"':
        escaped += "&quot;";
        break;
      case '\'':
        escaped += "&#39;";
        break;
      default:
        escaped += character;
    }
  }
  return escaped;
}

std::string json_text(std::string_view text) {
  std::string escaped = printable(text);
  boost::replace_all(escaped, "\\", "\\\\");
  boost::replace_all(escaped, "\"", "\\\"");
  boost::replace_all(escaped, "<", "\\u003c");
  return '"' + escaped + '"';
}

std::string label_text(std::string_view text, std::size_t line_width) {
  constexpr std::size_t kMostLines = 4;
  // Graphviz refuses an element with no text.
  const std::string shown = text.empty() ? " " : printable(text);
  const std::vector<std::string_view> lines = wrapped(shown, line_width);
  std::string label = html_text(lines.front());
  for (std::size_t line = 1; line < lines.size(); ++line) {
    if (line == kMostLines) {
      label += "…";
      break;
    }
    label += "<br/>" + html_text(lines[line]);
  }
  // Graphviz would expand \N and its like, and some versions misread a closing bracket.
  boost::replace_all(label, "\\", "\\\\");
  boost::replace_all(label, "]", "&#93;");
  return label;
}

}  // namespace fulldo::front
