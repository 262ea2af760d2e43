#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "compiler/src/formats/source.hpp"

namespace fulldo::formats {

constexpr std::string_view kNoBreakSpace = "\u00A0";

/// How a format's text falls into tokens. A word is any run of characters with no other role.
class Syntax {
 public:
  /// A kPairStart is part of a word, unless with the next byte it makes "//", "/*" or a no-break
  /// space. Text that was pasted from a web page has those in place of blanks.
  enum class Role : std::uint8_t { kWord, kBlank, kPunctuation, kQuote, kComment, kPairStart };

  /// Each character of `marks` is a token by itself, but for '"', which opens a string.
  /// Each of `comments` starts a comment that ends with its line; '/' stands for both C++ kinds.
  constexpr Syntax(std::string_view marks, std::string_view comments) {
    for (std::size_t c = 0; c <= ' '; ++c) roles_[c] = Role::kBlank;
    for (const char c : marks) roles_[byte(c)] = c == '"' ? Role::kQuote : Role::kPunctuation;
    for (const char c : comments) roles_[byte(c)] = c == '/' ? Role::kPairStart : Role::kComment;
    roles_[byte(kNoBreakSpace.front())] = Role::kPairStart;
  }

  [[nodiscard]] constexpr Role role(char c) const { return roles_[byte(c)]; }

 private:
  static constexpr std::size_t byte(char c) { return static_cast<unsigned char>(c); }

  std::array<Role, 256> roles_ = {};
};

struct Token {
  enum class Kind : std::uint8_t { kWord, kString, kPunctuation, kEnd };

  /// A string's text has neither quotes nor escapes.
  std::string text;
  Position at = 0;
  Kind kind = Kind::kWord;

  [[nodiscard]] bool is(char mark) const { return kind == Kind::kPunctuation && text[0] == mark; }
};

/// A cursor in a Source. Every member first passes blanks and comments. A copy is a bookmark.
/// In messages, `what` completes "expected ...".
class Tokenizer {
 public:
  Tokenizer(const Source& source, const Syntax& syntax)
      : Tokenizer(source, syntax, source.text(), 0) {}
  /// Reads `text`, which stands at `start` in the source.
  Tokenizer(const Source& source, const Syntax& syntax, std::string_view text, Position start)
      : source_(&source), syntax_(&syntax), text_(text), start_(start) {}

  [[nodiscard]] const Source& source() const { return *source_; }

  Position position() {
    skip_blanks();
    return start_ + next_;
  }
  bool at_end() { return position() == start_ + text_.size(); }
  bool next_is(char c) { return !at_end() && text_[next_] == c; }
  bool accept(char c) {
    const bool found = next_is(c);
    if (found) ++next_;
    return found;
  }
  void expect(char c);
  /// A list ends at a ';', at a '}', or with the text.
  bool at_end_of_list() { return at_end() || next_is(';') || next_is('}'); }
  /// Passes commas and parentheses, and returns whether the list has another item.
  bool seek_item() {
    while (accept(',') || accept('(') || accept(')')) continue;
    return !at_end_of_list();
  }
  /// Ignores letter case.
  bool accept_keyword(std::string_view keyword);
  void expect_keyword(std::string_view keyword);

  /// The text not yet read, for what does not fall into tokens, and the way to pass some of it.
  std::string_view rest() { return text_.substr(position() - start_); }
  void advance(std::size_t bytes) { next_ += bytes; }

  Token next();
  /// A word or a string.
  Token name(std::string_view what);
  /// Adds a token to a list, within the source's allowance.
  void append_to(std::vector<Token>& list, Token token) const {
    const Position at = token.at;
    source_->append(at, list, std::move(token));
  }
  /// The items of a list.
  std::vector<Token> names(std::string_view what);
  /// Reads nothing unless the next word is a number.
  std::optional<double> number();
  /// The items of a list, with NaN for any that is no number.
  std::vector<double> numbers();
  /// A word, or a string in which \n is a line break. Empty, and reads nothing, if neither is next.
  std::string prose();
  /// Digits. A value too large for the type is returned as its maximum.
  std::size_t count(std::string_view what);

  /// Passes the next ';' outside braces, or stops before the '}' that ends the enclosing block.
  void skip_statement();
  /// Passes a '{' and everything up to its '}'.
  void skip_block();

  [[noreturn]] void fail_expected(std::string_view what);
  /// Whether a comment has been passed.
  [[nodiscard]] bool saw_comment() const { return saw_comment_; }

 private:
  void skip_blanks() {
    while (next_ < text_.size()) {
      const Syntax::Role role = syntax_->role(text_[next_]);
      if (role == Syntax::Role::kBlank) {
        ++next_;
      } else if (role < Syntax::Role::kComment || !skip_comment_or_no_break_space()) {
        return;
      }
    }
  }
  bool skip_comment_or_no_break_space();
  [[nodiscard]] bool continues_word(std::size_t offset) const;
  Token::Kind skip_token();
  void skip_until(char last);

  const Source* source_;
  const Syntax* syntax_;
  std::string_view text_;
  Position start_;
  std::size_t next_ = 0;
  bool saw_comment_ = false;
};

/// Turns \\ and \" into the second character, and joins a line that ends in a backslash to the
/// next. In prose, \n, \r and \t are control characters too.
[[nodiscard]] std::string unescape(std::string_view text, bool is_prose);

[[nodiscard]] std::string_view without_outer_blanks(std::string_view text);

/// The value of `text`, if all of it is a number that a double can hold.
[[nodiscard]] std::optional<double> parse_number(std::string_view text);

}  // namespace fulldo::formats
