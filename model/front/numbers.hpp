#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "fulldo/effects.hpp"
#include "fulldo/wide.hpp"

namespace fulldo::front {

/// For people: 0.1234, or 3.2e-1766. Only zero is shown as "0", and only one as "1".
[[nodiscard]] std::string format_number(Wide number, int decimals = 4);
[[nodiscard]] std::string format_change(Change change);
[[nodiscard]] std::string format_logarithm(Wide number);
/// "1 layer" or "1,200 layers".
[[nodiscard]] std::string format_count(double count, std::string_view singular);

/// For programs: the shortest text that reads back as the same finite number.
void append_number(std::string& out, double number);

/// A positive size such as "500M" or "1.5 GiB".
[[nodiscard]] std::optional<std::uint64_t> parse_bytes(const std::string& text);
/// A number with a decimal comma too, except before three digits, where it may separate thousands.
[[nodiscard]] std::optional<double> parse_cell_number(std::string_view cell);
/// The same, or a number whose thousands are grouped beyond doubt. With `comma_marks_decimals`, as
/// in a table with semicolons, one comma does so before three digits too.
[[nodiscard]] std::optional<double> parse_written_number(std::string_view cell,
                                                         bool comma_marks_decimals);
/// The other meaning of a cell such as "1.200", which is twelve hundred in much of the world.
[[nodiscard]] std::optional<double> as_thousands(std::string_view cell);

}  // namespace fulldo::front
