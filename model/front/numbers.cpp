#include "model/front/numbers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <numbers>

#include "circuits/support/names.hpp"
#include "circuits/support/number_text.hpp"

namespace fulldo::front {
namespace {

std::string scientific(Wide number, int decimals) {
  const double power = number.log() / std::numbers::ln10;
  auto exponent = static_cast<long long>(std::floor(power));
  std::string digits = fmt::format("{:.{}f}", std::pow(10.0, power - std::floor(power)), decimals);
  if (digits.starts_with("10")) {
    digits = "1.";
    ++exponent;
  }
  digits.erase(digits.find_last_not_of('0') + 1);
  if (digits.ends_with('.')) digits.pop_back();
  return fmt::format("{}e{}", digits, exponent);
}

/// A number whose thousands are grouped beyond doubt: "1,200.5", "1.200.000" or "1 200".
std::optional<double> parse_grouped_number(std::string_view text) {
  constexpr std::string_view kDigits = "0123456789";
  const std::size_t first = text.find_first_not_of(kDigits, text.starts_with('-') ? 1 : 0);
  if (first == 0 || first > (text.starts_with('-') ? 4 : 3)) return std::nullopt;
  const char mark = text[first];
  const bool could_be_decimal = mark != ' ' && text.size() == first + 4;
  if ((mark != ',' && mark != '.' && mark != ' ') || could_be_decimal) return std::nullopt;
  std::string plain(text.substr(0, first));
  for (text.remove_prefix(first); text.starts_with(mark); text.remove_prefix(4)) {
    if (std::min(text.find_first_not_of(kDigits, 1), text.size()) != 4) return std::nullopt;
    plain += text.substr(1, 3);
  }
  if (text.empty()) return finite_number(plain);
  if (text.front() != '.' && text.front() != ',') return std::nullopt;
  return finite_number(plain.append(".").append(text.substr(1)));
}

}  // namespace

std::string format_number(Wide number, int decimals) {
  // Nearer to 1 than this is rounding in the passes.
  constexpr double kCertain = 1e-13;
  if (number.is_zero()) return "0";
  const double value = number.value();
  if (std::abs(value - 1) < kCertain) return "1";
  if (value < 1e-3 || value >= 1e6) return scientific(number, decimals - 2);
  while (value < 1 && 1 - value < std::pow(10.0, -decimals)) ++decimals;
  return fmt::format("{:.{}f}", value, decimals);
}

std::string format_change(Change change) {
  if (change.size.is_zero()) return "0";
  return fmt::format("{}{}", change.falls ? '-' : '+', format_number(change.size));
}

std::string format_logarithm(Wide number) {
  // A probability of 1 often comes out a rounding error short.
  const std::string text = fmt::format("{:.6f}", number.log());
  return text == "-0.000000" ? text.substr(1) : text;
}

std::string format_count(double count, std::string_view singular) {
  std::string digits = fmt::format("{:.0f}", count);
  for (auto at = std::ssize(digits) - 3; at > 0; at -= 3) {
    digits.insert(digits.begin() + at, ',');
  }
  return fmt::format("{} {}{}", digits, singular, count == 1 ? "" : "s");
}

void append_number(std::string& out, double number) {
  std::array<char, 32> digits;
  const char* end = std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr;
  out.append(digits.data(), static_cast<std::size_t>(end - digits.data()));
}

std::optional<std::uint64_t> parse_bytes(const std::string& text) {
  const std::size_t unit_start = std::min(text.find_first_not_of("0123456789."), text.size());
  const std::optional<double> count = finite_number(text.substr(0, unit_start));
  std::string unit = text.substr(unit_start);
  std::erase(unit, ' ');
  double scale = 1;
  for (const std::string prefix : {"", "K", "M", "G", "T"}) {
    for (const char* suffix : {"", "B", "iB"}) {
      if (count > 0 && equal_ignoring_case(unit, prefix + suffix)) {
        return static_cast<std::uint64_t>(std::min(*count * scale, 0x1p62));
      }
    }
    scale *= 1024;
  }
  return std::nullopt;
}

std::optional<double> parse_cell_number(std::string_view cell) {
  std::string text(cell);
  const std::size_t comma = text.find(',');
  if (comma != std::string::npos && text.size() - comma != 4) text[comma] = '.';
  return finite_number(text);
}

std::optional<double> parse_written_number(std::string_view cell, bool comma_marks_decimals) {
  std::string pointed(cell);
  if (comma_marks_decimals) std::ranges::replace(pointed, ',', '.');
  const std::optional<double> number = parse_cell_number(pointed);
  return number ? number : parse_grouped_number(cell);
}

std::optional<double> as_thousands(std::string_view cell) {
  const std::size_t point = cell.find('.');
  if (point == 0 || point > 3 || point + 4 != cell.size() || cell.starts_with('0')) return {};
  return finite_number(std::string(cell).erase(point, 1));
}

}  // namespace fulldo::front
