#include "circuits/support/number_text.hpp"

#include <fmt/format.h>

#include <array>
#include <charconv>
#include <cmath>

namespace fulldo::inline support {
namespace {

std::optional<double> take_any_number(std::string_view& text) {
  const char* const first =
      text.data() + (text.starts_with('+') && !text.starts_with("+-") ? 1 : 0);
  double number = 0;
  const auto [last, error] = std::from_chars(first, text.data() + text.size(), number);
  if (error != std::errc()) return std::nullopt;
  text.remove_prefix(static_cast<std::size_t>(last - text.data()));
  return number + 0.0;  // -0 is 0.
}

}  // namespace

std::optional<double> any_number(std::string_view text) {
  const std::optional<double> number = take_any_number(text);
  return text.empty() ? number : std::nullopt;
}

std::optional<double> finite_number(std::string_view text) {
  const std::optional<double> number = take_finite_number(text);
  return text.empty() ? number : std::nullopt;
}

std::optional<double> take_finite_number(std::string_view& text) {
  std::string_view rest = text;
  const std::optional<double> number = take_any_number(rest);
  if (!number || !std::isfinite(*number)) return std::nullopt;
  text = rest;
  return number;
}

std::string describe_bytes(double bytes) {
  constexpr std::array kUnits = {"bytes", "KiB", "MiB", "GiB", "TiB", "PiB"};
  for (const char* unit : kUnits) {
    if (bytes < 999.5) return fmt::format("{:.3g} {}", bytes, unit);
    bytes /= 1024;
  }
  return fmt::format("{:.3g} EiB", bytes);
}

}  // namespace fulldo::inline support
