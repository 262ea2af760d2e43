#include "cli/answers/json_writer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "model/front/numbers.hpp"
#include "model/front/unicode.hpp"

namespace fulldo::cli {
namespace {

/// Handing each token to the output by itself took longer than making it.
constexpr std::size_t kGatheredBytes = 4096;

constexpr auto kIsPlain = [](char byte) {
  return byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\';
};

void append_escaped(std::string& out, std::string_view text) {
  while (!text.empty()) {
    const std::size_t control = front::control_length(text);
    if (control > 0) {
      // A control character's last byte is its code point.
      out += fmt::format("\\u{:04x}", static_cast<unsigned char>(text[control - 1]));
    } else {
      if (text.front() == '"' || text.front() == '\\') out += '\\';
      out += text.front();
    }
    text.remove_prefix(std::max<std::size_t>(control, 1));
  }
}

}  // namespace

JsonWriter::JsonWriter(Output& output) : output_(output) { begin_object(); }

void JsonWriter::finish() {
  while (!closers_.empty()) end();
  output_.write(text_ += '\n');
}

JsonWriter& JsonWriter::key(std::string_view name) {
  string(name);
  text_ += ':';
  text_ += ' ';
  needs_comma_ = false;
  return *this;
}

JsonWriter& JsonWriter::begin_object() { return begin('{', '}'); }

JsonWriter& JsonWriter::begin_array() { return begin('[', ']'); }

JsonWriter& JsonWriter::end() {
  text_ += closers_.back();
  closers_.pop_back();
  needs_comma_ = true;
  return *this;
}

JsonWriter& JsonWriter::string(std::string_view text) {
  begin_item();
  text_ += '"';
  if (std::ranges::all_of(text, kIsPlain)) {
    text_ += text;
  } else {
    append_escaped(text_, text);
  }
  text_ += '"';
  return *this;
}

JsonWriter& JsonWriter::number(std::optional<double> value) {
  if (!value || !std::isfinite(*value)) return item("null");
  begin_item();
  const std::size_t start = text_.size();
  front::append_number(text_, *value);
  // Typed readers would otherwise see an integer.
  const auto is_digit = [](char byte) { return byte != '.' && byte != 'e'; };
  if (std::ranges::all_of(std::string_view(text_).substr(start), is_digit)) text_ += ".0";
  return *this;
}

JsonWriter& JsonWriter::integer(double value) { return item(fmt::format("{:.0f}", value)); }

JsonWriter& JsonWriter::boolean(bool value) { return item(value ? "true" : "false"); }

JsonWriter& JsonWriter::begin(char opener, char closer) {
  begin_item();
  text_ += opener;
  closers_ += closer;
  needs_comma_ = false;
  return *this;
}

JsonWriter& JsonWriter::item(std::string_view text) {
  begin_item();
  text_ += text;
  return *this;
}

void JsonWriter::begin_item() {
  if (text_.size() >= kGatheredBytes) {
    output_.write(text_);
    text_.clear();
  }
  if (std::exchange(needs_comma_, true)) {
    text_ += ',';
    text_ += ' ';
  }
}

}  // namespace fulldo::cli
