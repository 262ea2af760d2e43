#include "compiler/src/formats/tokenizer.hpp"

#include <fast_float/fast_float.h>
#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <limits>

#include "circuits/support/names.hpp"

namespace fulldo::formats {
namespace {

using Role = Syntax::Role;
constexpr std::size_t kNowhere = std::string_view::npos;

/// Reads the number that starts `text`, and returns its length, or 0 if there is none.
std::size_t scan_number(std::string_view text, double& value) {
  const char* const first = text.data() + (text.starts_with('+') ? 1 : 0);
  const auto [last, error] = fast_float::from_chars(first, text.data() + text.size(), value);
  if (error != std::errc()) return 0;
  if (value == 0) {
    // Reading 1e-400 as 0 would make a possible event impossible.
    const char* const digit = std::find_if(first, last, [](char c) { return c > '0'; });
    if (digit != last && *digit <= '9') return 0;
  }
  return static_cast<std::size_t>(last - text.data());
}

}  // namespace

std::string unescape(std::string_view text, bool is_prose) {
  std::string plain;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char escaped = text[i] == '\\' && i + 1 < text.size() ? text[i + 1] : '\0';
    const std::size_t control = is_prose ? std::string_view("nrt").find(escaped) : kNowhere;
    if (escaped == '\r' || escaped == '\n') {
      i = std::min(text.find_first_not_of(" \t\r\n", i + 1), text.size()) - 1;
    } else if (control != kNowhere) {
      plain += "\n\r\t"[control];
      ++i;
    } else {
      plain += escaped == '"' || escaped == '\\' ? text[++i] : text[i];
    }
  }
  return plain;
}

std::string_view without_outer_blanks(std::string_view text) {
  constexpr std::string_view kBlanks = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(kBlanks), text.size()));
  return text.substr(0, text.find_last_not_of(kBlanks) + 1);
}

void Tokenizer::expect(char c) {
  if (!accept(c)) fail_expected(fmt::format("'{}'", c));
}

bool Tokenizer::accept_keyword(std::string_view keyword) {
  if (!equal_ignoring_case(rest().substr(0, keyword.size()), keyword)) return false;
  const std::size_t end = next_ + keyword.size();
  // BIF's labels can hold a bracket, so it is no punctuation there; yet it ends "discrete[2]".
  if (continues_word(end) && text_[end] != '[') return false;
  next_ = end;
  return true;
}

void Tokenizer::expect_keyword(std::string_view keyword) {
  if (!accept_keyword(keyword)) fail_expected(quote(keyword));
}

Token Tokenizer::next() {
  const Position at = position();
  const std::size_t first = next_;
  const Token::Kind kind = skip_token();
  const std::string_view text = text_.substr(first, next_ - first);
  if (kind == Token::Kind::kString)
    return {unescape(text.substr(1, text.size() - 2), false), at, kind};
  return {std::string(text), at, kind};
}

Token Tokenizer::name(std::string_view what) {
  if (at_end() || syntax_->role(text_[next_]) == Role::kPunctuation) fail_expected(what);
  return next();
}

std::vector<Token> Tokenizer::names(std::string_view what) {
  std::vector<Token> list;
  while (seek_item()) append_to(list, name(what));
  return list;
}

std::optional<double> Tokenizer::number() {
  source_->allowance().count_steps(1);
  double value = 0;
  const std::size_t length = scan_number(rest(), value);
  if (length == 0 || continues_word(next_ + length)) return std::nullopt;
  next_ += length;
  return value;
}

std::vector<double> Tokenizer::numbers() {
  std::vector<double> list;
  while (seek_item()) {
    const std::optional<double> value = number();
    if (!value) skip_token();
    source_->append(start_ + next_, list, value.value_or(std::numeric_limits<double>::quiet_NaN()));
  }
  return list;
}

std::string Tokenizer::prose() {
  if (at_end() || syntax_->role(text_[next_]) == Role::kPunctuation) return {};
  if (!next_is('"')) return next().text;
  const std::size_t first = next_ + 1;
  skip_token();
  return unescape(text_.substr(first, next_ - 1 - first), true);
}

std::size_t Tokenizer::count(std::string_view what) {
  const std::string_view text = rest();
  std::size_t value = std::numeric_limits<std::size_t>::max();
  const char* const last = std::from_chars(text.data(), text.data() + text.size(), value).ptr;
  const std::size_t end = next_ + static_cast<std::size_t>(last - text.data());
  if (end == next_ || (continues_word(end) && text_[end] != ']')) fail_expected(what);
  next_ = end;
  return value;
}

void Tokenizer::skip_statement() {
  skip_until(';');
  accept(';');
}

void Tokenizer::skip_block() {
  expect('{');
  skip_until('}');
  expect('}');
}

void Tokenizer::fail_expected(std::string_view what) {
  const Token found = next();
  if (found.kind == Token::Kind::kEnd) {
    source_->fail(found.at, fmt::format("expected {}, but the text ends; is it cut short?", what));
  }
  source_->fail(found.at, fmt::format("expected {}, but found {}", what, quote(found.text)));
}

bool Tokenizer::skip_comment_or_no_break_space() {
  if (continues_word(next_)) return false;
  if (text_.substr(next_).starts_with(kNoBreakSpace)) {
    next_ += kNoBreakSpace.size();
    return true;
  }
  if (text_.substr(next_).starts_with("/*")) {
    const std::size_t close = text_.find("*/", next_ + 2);
    if (close == kNowhere) source_->fail(start_ + next_, "this comment never ends; add '*/'");
    next_ = close + 2;
  } else {
    next_ = std::min(text_.find_first_of("\r\n", next_), text_.size());
  }
  saw_comment_ = true;
  return true;
}

bool Tokenizer::continues_word(std::size_t offset) const {
  if (offset >= text_.size()) return false;
  const Role role = syntax_->role(text_[offset]);
  if (role != Role::kPairStart) return role == Role::kWord;
  const std::string_view pair = text_.substr(offset, 2);
  return pair != "//" && pair != "/*" && pair != kNoBreakSpace;
}

Token::Kind Tokenizer::skip_token() {
  if (at_end()) return Token::Kind::kEnd;
  source_->allowance().count_steps(1);
  const std::size_t first = next_++;
  const Role role = syntax_->role(text_[first]);
  if (role == Role::kPunctuation) return Token::Kind::kPunctuation;
  if (role != Role::kQuote) {
    while (continues_word(next_)) ++next_;
    return Token::Kind::kWord;
  }
  while (next_ < text_.size() && text_[next_] != '"') next_ += text_[next_] == '\\' ? 2 : 1;
  if (next_ >= text_.size()) source_->fail(start_ + first, "this string never ends; add '\"'");
  ++next_;
  return Token::Kind::kString;
}

/// Stops before `last` or '}', whichever comes first outside the braces opened on the way.
void Tokenizer::skip_until(char last) {
  for (std::size_t depth = 0; depth > 0 || !(next_is(last) || next_is('}')); skip_token()) {
    if (at_end()) fail_expected(depth > 0 ? "'}'" : fmt::format("'{}'", last));
    if (next_is('{')) source_->check_nesting(position(), ++depth);
    if (next_is('}')) --depth;
  }
}

std::optional<double> parse_number(std::string_view text) {
  double value = 0;
  if (text.empty() || scan_number(text, value) != text.size()) return std::nullopt;
  return value;
}

}  // namespace fulldo::formats
