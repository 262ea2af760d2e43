#include "model/src/pictures/html.hpp"

#include "model/front/markup.hpp"
#include "model/front/wording.hpp"
#include "model/src/pictures/page_files.hpp"

namespace fulldo::pictures {
namespace {

/// In one pass, so that a name that looks like a slot stays a name.
std::string filled(std::string_view page, const Slots& slots) {
  std::string html;
  for (std::size_t open = 0; (open = page.find("{{")) != std::string_view::npos;) {
    const std::size_t close = page.find("}}", open);
    html.append(page.substr(0, open)).append(slots.at(page.substr(open + 2, close - open - 2)));
    page.remove_prefix(close + 2);
  }
  return html.append(page);
}

}  // namespace

std::string html_page(std::string_view title, std::initializer_list<std::string_view> parts,
                      const Slots& slots) {
  Slots frame = {{"title", front::html_text(title)},
                 {"style", std::string(page_file("shared.css"))},
                 {"script", std::string(page_file("shared.js"))}};
  for (const std::string_view part : parts) {
    if (part.ends_with(".html")) {
      frame["body"] += filled(page_file(part), slots);
    } else {
      frame[part.ends_with(".css") ? "style" : "script"] += page_file(part);
    }
  }
  return filled(page_file("frame.html"), frame);
}

std::string inline_name(std::string_view text) {
  return "<bdi>" + front::html_text(text) + "</bdi>";
}

std::string network_title(const Network& network) {
  if (!network.description().caption.empty()) return network.description().caption;
  return front::has_name(network) ? network.name() : "";
}

}  // namespace fulldo::pictures
