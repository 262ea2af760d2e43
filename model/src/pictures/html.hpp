#pragma once

// Puts a page together from the files of page/, as one file that loads nothing from elsewhere.

#include <initializer_list>
#include <map>
#include <string>
#include <string_view>

#include "fulldo/network.hpp"

namespace fulldo::pictures {

/// The HTML for each {{slot}}.
using Slots = std::map<std::string_view, std::string>;

/// `parts` name the page's body, styles and scripts, in order. They follow those that all pages
/// share. `title` is plain text.
[[nodiscard]] std::string html_page(std::string_view title,
                                    std::initializer_list<std::string_view> parts,
                                    const Slots& slots);

/// A user's text inside a sentence of ours, which its direction of writing must not disturb.
[[nodiscard]] std::string inline_name(std::string_view text);

/// The network's caption, or else its name. Empty if it has neither.
[[nodiscard]] std::string network_title(const Network& network);

}  // namespace fulldo::pictures
