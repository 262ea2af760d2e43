#include "compiler/src/formats/writers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <iterator>

#include "circuits/support/validation.hpp"
#include "fulldo/limits.hpp"

namespace fulldo::formats {

bool are_plain_values(const std::vector<double>& numbers) {
  return !numbers.empty() && std::isfinite(numbers.front()) && std::isfinite(numbers.back()) &&
         std::ranges::adjacent_find(numbers, std::greater_equal()) == numbers.end();
}

std::string pixels(double coordinate) {
  // Adding 0 turns -0 into 0.
  return fmt::format("{:.0f}", std::round(coordinate) + 0.0);
}

std::string escaped(std::string_view text, std::string_view marks) {
  std::string result;
  for (const char c : text) {
    if (c == '\n' || c == '\t') {
      result += c == '\n' ? "\\n" : "\\t";
      continue;
    }
    if (c == '\\' || marks.find(c) != std::string_view::npos) result += '\\';
    // No format can hold the other control characters.
    result += static_cast<unsigned char>(c) < ' ' ? ' ' : c;
  }
  return result;
}

void append_row(std::string& text, const Variable& variable, std::size_t row,
                std::string_view separator) {
  const std::size_t width = variable.states.size();
  for (std::size_t state = 0; state < width; ++state) {
    if (state > 0) text += separator;
    fmt::format_to(std::back_inserter(text), "{}", variable.parameters[row * width + state]);
  }
  check_text_size(text);
}

void check_text_size(const std::string& text) {
  check_limit(text.size(), kMaxFileBytes, "bytes in a file");
}

}  // namespace fulldo::formats
