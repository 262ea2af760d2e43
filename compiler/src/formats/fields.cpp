#include "compiler/src/formats/fields.hpp"

#include <algorithm>
#include <utility>

#include "circuits/support/names.hpp"

namespace fulldo::formats {

Fields::Fields(Tokenizer& tokens, std::span<const std::string_view> essential) {
  tokens.expect('{');
  while (!tokens.accept('}')) {
    if (tokens.accept(';')) continue;
    const Token name = tokens.name("the name of a field, or '}'");
    tokens.source().hold(name.at, kBytesForAField);
    if (!tokens.accept('=')) {
      skip_heading(tokens, name);
      blocks_.push_back({name.text, tokens});
      tokens.skip_block();
      continue;
    }
    const auto is_this = [&](std::string_view field) {
      return equal_ignoring_case(field, name.text);
    };
    if (std::ranges::any_of(essential, is_this) && find(name.text)) {
      tokens.source().fail(name.at, quote(name.text) + " is set twice; remove one");
    }
    add(name.text, tokens);
    tokens.skip_statement();
  }
}

std::optional<Tokenizer> Fields::find(std::string_view name) const {
  for (const auto& [field, value] : values_) {
    if (equal_ignoring_case(field, name)) return value;
  }
  return std::nullopt;
}

std::optional<Tokenizer> Fields::find_in_block(std::string_view kind, std::string_view name) const {
  for (auto [block, tokens] : blocks_) {
    if (!equal_ignoring_case(block, kind)) continue;
    for (tokens.expect('{'); !tokens.next_is('}'); tokens.skip_statement()) {
      if (tokens.accept_keyword(name) && tokens.accept('=')) return tokens;
    }
  }
  return std::nullopt;
}

std::vector<Token> Fields::list(std::string_view name) const {
  std::optional<Tokenizer> value = find(name);
  return value ? value->names("a name, or ';' to end " + quote(name)) : std::vector<Token>();
}

std::vector<Token> Fields::entries(std::string_view name) const {
  std::optional<Tokenizer> tokens = find(name);
  std::vector<Token> list;
  bool is_filled = false;
  while (tokens && !tokens->at_end_of_list()) {
    if (tokens->accept(',')) {
      if (!std::exchange(is_filled, false)) tokens->append_to(list, {"", tokens->position()});
    } else if (!tokens->accept('(') && !tokens->accept(')')) {
      tokens->append_to(list, tokens->name("a name, or ';' to end " + quote(name)));
      is_filled = true;
    }
  }
  return list;
}

std::vector<double> Fields::numbers(std::string_view name) const {
  std::optional<Tokenizer> value = find(name);
  return value ? value->numbers() : std::vector<double>();
}

std::string Fields::prose(std::string_view name) const {
  std::optional<Tokenizer> value = find(name);
  return value ? value->prose() : std::string();
}

bool Fields::is(std::string_view name, std::string_view value) const {
  std::optional<Tokenizer> tokens = find(name);
  return tokens && tokens->accept_keyword(value);
}

void skip_heading(Tokenizer& tokens, const Token& first_word) {
  while (!tokens.next_is('{')) {
    if (tokens.accept('(') || tokens.accept(')') || tokens.accept(',')) continue;
    tokens.name("'=' or a block after " + quote(first_word.text));
  }
}

}  // namespace fulldo::formats
