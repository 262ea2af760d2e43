#include "cli/answers/json_writer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "model/front/numbers.hpp"
#include "model/front/unicode.hpp"

namespace fulldo::cli {
namespace {

bool is_plain(char byte) { return byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\'; }

}  // namespace

JsonWriter::JsonWriter(Output& output) : output_(output) { begin_object(); }

void JsonWriter::finish() {
  while (!closers_.empty()) end();
  output_.write("\n");
}

JsonWriter& JsonWriter::key(std::string_view name) {
  string(name);
  output_.write(": ");
  needs_comma_ = false;
  return *this;
}

JsonWriter& JsonWriter::begin_object() { return begin('{', '}'); }

JsonWriter& JsonWriter::begin_array() { return begin('[', ']'); }

JsonWriter& JsonWriter::end() {
  output_.write({&closers_.back(), 1});
  closers_.pop_back();
  needs_comma_ = true;
  return *this;
}

JsonWriter& JsonWriter::string(std::string_view text) {
  scratch_ = '"';
  while (true) {
    const auto plain =
        static_cast<std::size_t>(std::ranges::find_if_not(text, is_plain) - text.begin());
    scratch_ += text.substr(0, plain);
    text.remove_prefix(plain);
    if (text.empty()) break;
    const std::size_t control = front::control_length(text);
    if (control > 0) {
      // A control character's last byte is its code point.
      scratch_ += fmt::format("\\u{:04x}", static_cast<unsigned char>(text[control - 1]));
    } else {
      if (text.front() == '"' || text.front() == '\\') scratch_ += '\\';
      scratch_ += text.front();
    }
    text.remove_prefix(std::max<std::size_t>(control, 1));
  }
  scratch_ += '"';
  return item(scratch_);
}

JsonWriter& JsonWriter::number(std::optional<double> value) {
  if (!value || !std::isfinite(*value)) return item("null");
  scratch_.clear();
  front::append_number(scratch_, *value);
  // Typed readers would otherwise see an integer.
  if (std::ranges::none_of(scratch_, [](char byte) { return byte == '.' || byte == 'e'; })) {
    scratch_ += ".0";
  }
  return item(scratch_);
}

JsonWriter& JsonWriter::integer(double value) { return item(fmt::format("{:.0f}", value)); }

JsonWriter& JsonWriter::boolean(bool value) { return item(value ? "true" : "false"); }

JsonWriter& JsonWriter::begin(char opener, char closer) {
  item({&opener, 1});
  closers_ += closer;
  needs_comma_ = false;
  return *this;
}

JsonWriter& JsonWriter::item(std::string_view text) {
  if (needs_comma_) output_.write(", ");
  output_.write(text);
  needs_comma_ = true;
  return *this;
}

}  // namespace fulldo::cli
