#include "cli/answers/json_writer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <utility>

#include "model/front/unicode.hpp"

namespace fulldo::cli {

JsonWriter::Quoted::Quoted(std::string_view plain) : text(1, '"') {
  while (!plain.empty()) {
    const bool is_printable_ascii = plain.front() >= ' ' && plain.front() <= '~';
    const std::size_t control = is_printable_ascii ? 0 : front::control_length(plain);
    if (control > 0) {
      // A control character's last byte is its code point.
      text += fmt::format("\\u{:04x}", static_cast<unsigned char>(plain[control - 1]));
    } else {
      if (plain.front() == '"' || plain.front() == '\\') text += '\\';
      text += plain.front();
    }
    plain.remove_prefix(std::max<std::size_t>(control, 1));
  }
  text += '"';
}

JsonWriter::JsonWriter(Output& output) : output_(output) { begin_object(); }

void JsonWriter::finish() {
  while (!closers_.empty()) end();
  put("\n");
  output_.write({gathered_.data(), gathered_size_});
}

JsonWriter& JsonWriter::key(const Quoted& name) {
  item(name.text).put(": ");
  needs_comma_ = false;
  return *this;
}

JsonWriter& JsonWriter::begin_object() { return begin('{', '}'); }

JsonWriter& JsonWriter::begin_array() { return begin('[', ']'); }

JsonWriter& JsonWriter::end() {
  put({&closers_.back(), 1});
  closers_.pop_back();
  needs_comma_ = true;
  return *this;
}

JsonWriter& JsonWriter::number(std::optional<double> value) {
  if (!value || !std::isfinite(*value)) return item("null");
  std::array<char, 32> digits;
  const std::string_view text(digits.data(),
                              std::to_chars(digits.begin(), digits.end(), *value).ptr);
  item(text);
  // Typed readers would otherwise see an integer.
  if (*value == std::trunc(*value) && text.find_first_of(".e") == std::string_view::npos) put(".0");
  return *this;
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
  if (std::exchange(needs_comma_, true)) put(", ");
  put(text);
  return *this;
}

[[gnu::always_inline]] inline void JsonWriter::put(std::string_view text) {
  if (text.size() > gathered_.size() - gathered_size_) [[unlikely]] {
    output_.write({gathered_.data(), std::exchange(gathered_size_, 0)});
    return output_.write(text);
  }
  std::ranges::copy(text, gathered_.data() + gathered_size_);
  gathered_size_ += text.size();
}

}  // namespace fulldo::cli
