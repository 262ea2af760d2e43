#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace fulldo::inline support {

[[nodiscard]] constexpr char ascii_lower(char c) {
  return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
}

/// The position of the candidate that `name` is most likely a misspelling of, if any is close.
[[nodiscard]] std::optional<std::size_t> nearest_name(std::string_view name,
                                                      std::span<const std::string_view> candidates);

/// The remedy for an unknown `name`: "did you mean 'x'?", or else "choose from 'a', 'b', ...".
[[nodiscard]] std::string suggest_name(std::string_view name,
                                       std::span<const std::string_view> candidates);

[[nodiscard]] bool equal_ignoring_case(std::string_view a, std::string_view b);

[[nodiscard]] bool is_utf8(std::string_view text);

/// `text` with U+FFFD in place of each byte that is not part of a UTF-8 character.
[[nodiscard]] std::string repaired_utf8(std::string_view text);

/// `text` in single quotes, for a message: long text is cut, and unprintable bytes are escaped.
[[nodiscard]] std::string quote(std::string_view text);

}  // namespace fulldo::inline support
