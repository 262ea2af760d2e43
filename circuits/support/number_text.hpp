#pragma once

// Numbers as people type and read them. Network files have a quicker scanner of their own.

#include <optional>
#include <string>
#include <string_view>

namespace fulldo::inline support {

/// The number that is the whole of `text`, which may be infinite or NaN.
[[nodiscard]] std::optional<double> any_number(std::string_view text);
[[nodiscard]] std::optional<double> finite_number(std::string_view text);

/// The finite number that starts `text`, which loses those characters.
[[nodiscard]] std::optional<double> take_finite_number(std::string_view& text);

/// Such as "1.5 GiB".
[[nodiscard]] std::string describe_bytes(double bytes);

}  // namespace fulldo::inline support
