#include "compiler/src/formats/xml.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <new>
#include <string>

#include "circuits/support/names.hpp"

namespace fulldo::formats {
namespace {

constexpr Syntax kWords("", "");
constexpr Syntax kNumbers("(),", "");

std::string_view local_name(std::string_view name) { return name.substr(name.find(':') + 1); }

Position position_of(pugi::xml_node node) {
  return static_cast<Position>(std::max<std::ptrdiff_t>(node.offset_debug(), 0));
}

/// pugixml would silently end the text at such a reference.
void refuse_zero_characters(const Source& source) {
  const std::string_view text = source.text();
  for (std::size_t at = 0; (at = text.find("&#", at)) != std::string_view::npos; at += 2) {
    const std::size_t end = text.find_first_not_of("x0", at + 2);
    if (end != std::string_view::npos && text[end] == ';') {
      source.fail(at, "XML cannot hold the character 0; remove this reference to it");
    }
  }
}

/// pugixml keeps a copy of the text as well.
std::size_t bytes_as_a_tree(std::string_view text) {
  const auto count = [&](char c) { return static_cast<std::size_t>(std::ranges::count(text, c)); };
  return text.size() + kBytesForAnXmlTag * count('<') + kBytesForAnXmlAttribute * count('=');
}

class NestingCheck : public pugi::xml_tree_walker {
 public:
  explicit NestingCheck(const Source& source) : source_(source) {}

  bool for_each(pugi::xml_node& node) override {
    source_.allowance().count_steps(1);
    source_.check_nesting(position_of(node), static_cast<std::size_t>(depth()));
    return true;
  }

 private:
  const Source& source_;
};

}  // namespace

Position XmlElement::position() const { return position_of(node_); }

std::string_view XmlElement::tag() const { return local_name(node_.name()); }

bool XmlElement::is(std::string_view name) const { return equal_ignoring_case(tag(), name); }

std::vector<XmlElement> XmlElement::children() const {
  std::vector<XmlElement> elements;
  for (const pugi::xml_node node : node_.children()) {
    if (node.type() == pugi::node_element) elements.emplace_back(*source_, node);
  }
  return elements;
}

std::vector<XmlElement> XmlElement::children(std::string_view name) const {
  std::vector<XmlElement> elements = children();
  std::erase_if(elements, [&](const XmlElement& element) { return !element.is(name); });
  return elements;
}

XmlElement XmlElement::find_child(std::string_view name) const {
  const std::vector<XmlElement> elements = children(name);
  if (elements.size() > 1) {
    source_->fail(elements[1].position(),
                  fmt::format("<{}> has a second <{}>; keep only one", tag(), name));
  }
  return elements.empty() ? XmlElement(*source_, {}) : elements.front();
}

XmlElement XmlElement::child(std::string_view name) const {
  if (const XmlElement element = find_child(name)) return element;
  source_->fail(position(), fmt::format("<{}> has no <{}>; add one", tag(), name));
}

std::optional<Token> XmlElement::find_attribute(std::string_view name) const {
  for (const pugi::xml_attribute candidate : node_.attributes()) {
    if (equal_ignoring_case(local_name(candidate.name()), name)) {
      return Token{std::string(without_outer_blanks(candidate.value())), position()};
    }
  }
  return std::nullopt;
}

Token XmlElement::attribute(std::string_view name) const {
  if (const std::optional<Token> value = find_attribute(name)) return *value;
  source_->fail(position(), fmt::format("<{}> has no attribute {}; add it", tag(), quote(name)));
}

const char* XmlElement::text_of(pugi::xml_node child) const {
  if (child.type() != pugi::node_element) return child.value();
  source_->fail(position_of(child), fmt::format("expected only text in <{}>, but found {}", tag(),
                                                quote(child.name())));
}

Token XmlElement::text() const {
  std::string joined;
  for (const pugi::xml_node node : node_.children()) joined += text_of(node);
  return {std::string(without_outer_blanks(joined)), position()};
}

std::string_view XmlElement::prose() const { return without_outer_blanks(node_.text().get()); }

std::vector<Token> XmlElement::words() const {
  std::vector<Token> list;
  for (Tokenizer& tokens : runs(kWords)) {
    while (!tokens.at_end()) tokens.append_to(list, tokens.next());
  }
  return list;
}

std::vector<Tokenizer> XmlElement::number_lists() const { return runs(kNumbers); }

std::vector<Tokenizer> XmlElement::runs(const Syntax& syntax) const {
  std::vector<Tokenizer> list;
  for (const pugi::xml_node node : node_.children()) {
    list.emplace_back(*source_, syntax, text_of(node), position_of(node));
  }
  return list;
}

XmlDocument::XmlDocument(const Source& source, std::initializer_list<std::string_view> root_tags)
    : source_(source) {
  refuse_zero_characters(source);
  source.hold(0, bytes_as_a_tree(source.text()));
  // Line ends stay as they are, so that offsets in the text match those in the source.
  const pugi::xml_parse_result result =
      document_.load_buffer(source.text().data(), source.text().size(),
                            pugi::parse_default & ~pugi::parse_eol, pugi::encoding_utf8);
  if (result.status == pugi::status_out_of_memory) throw std::bad_alloc();
  NestingCheck nesting(source);
  document_.traverse(nesting);
  if (!result) {
    source.fail(static_cast<Position>(result.offset),
                fmt::format("the XML is not well formed ({}); repair it, or save the file again",
                            result.description()));
  }
  if (std::ranges::none_of(root_tags, [&](std::string_view tag) { return root().is(tag); })) {
    source.fail(root().position(), fmt::format("expected the root element <{}>, but found {}",
                                               *root_tags.begin(), quote(root().tag())));
  }
  if (const std::vector<XmlElement> roots = XmlElement(source, document_).children();
      roots.size() > 1) {
    source.fail(roots[1].position(), "the XML has a second root element; keep only one");
  }
}

}  // namespace fulldo::formats
