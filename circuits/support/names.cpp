#include "circuits/support/names.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "circuits/support/edit_distance.hpp"

namespace fulldo::inline support {
namespace {

/// Longer names are cut in messages and get no suggestion, which bounds the work for both.
constexpr std::size_t kLongName = 200;

/// The length of the well-formed UTF-8 character that starts `text`, or 0 (Unicode, table 3-7).
std::size_t character_length(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text.front());
  if (lead < 0x80) return 1;
  if (lead < 0xC2 || lead > 0xF4) return 0;
  const std::size_t length = 2U + (lead >= 0xE0 ? 1U : 0U) + (lead >= 0xF0 ? 1U : 0U);
  if (text.size() < length) return 0;
  for (const char byte : text.substr(1, length - 1)) {
    if ((static_cast<unsigned char>(byte) & 0xC0U) != 0x80) return 0;
  }
  const auto second = static_cast<unsigned char>(text[1]);
  const bool overlong = (lead == 0xE0 && second < 0xA0) || (lead == 0xF0 && second < 0x90);
  const bool unassignable = (lead == 0xED && second > 0x9F) || (lead == 0xF4 && second > 0x8F);
  return overlong || unassignable ? 0 : length;
}

}  // namespace

std::optional<std::size_t> nearest_name(std::string_view name,
                                        std::span<const std::string_view> candidates) {
  if (name.size() > kLongName) return std::nullopt;
  const std::size_t limit = (name.size() + 1) / 3;
  std::optional<std::size_t> nearest;
  std::size_t least = limit + 1;
  EditDistance edits(name, limit);
  for (std::size_t i = 0; i < candidates.size(); ++i) {
    const std::size_t distance = edits.to(candidates[i]);
    if (distance < least) {
      least = distance;
      nearest = i;
    }
  }
  return nearest;
}

std::string suggest_name(std::string_view name, std::span<const std::string_view> candidates) {
  if (candidates.empty()) return "there are none";
  if (const auto nearest = nearest_name(name, candidates)) {
    return fmt::format("did you mean {}?", quote(candidates[*nearest]));
  }
  constexpr std::size_t kListed = 10;
  std::string text = "choose from " + quote(candidates.front());
  for (std::size_t i = 1; i < std::min(candidates.size(), kListed); ++i) {
    text += ", " + quote(candidates[i]);
  }
  if (candidates.size() > kListed) text += fmt::format(" and {} more", candidates.size() - kListed);
  return text;
}

bool equal_ignoring_case(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, {}, ascii_lower, ascii_lower);
}

bool is_utf8(std::string_view text) {
  while (!text.empty()) {
    const std::size_t length = character_length(text);
    if (length == 0) return false;
    text.remove_prefix(length);
  }
  return true;
}

std::string repaired_utf8(std::string_view text) {
  std::string repaired;
  while (!text.empty()) {
    const std::size_t length = character_length(text);
    repaired += length == 0 ? "\uFFFD" : text.substr(0, length);
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return repaired;
}

std::string quote(std::string_view text) {
  std::string quoted = "'";
  while (!text.empty() && quoted.size() <= kLongName) {
    const std::size_t length = character_length(text);
    const auto lead = static_cast<unsigned char>(text.front());
    if (length == 0 || lead < ' ' || lead == 0x7F) {
      quoted += fmt::format("\\x{:02X}", lead);
      text.remove_prefix(1);
    } else {
      // A no-break space would pass for a plain one.
      quoted += text.starts_with("\u00A0") ? "\\u00A0" : text.substr(0, length);
      text.remove_prefix(length);
    }
  }
  return quoted + (text.empty() ? "'" : "...'");
}

}  // namespace fulldo::inline support
