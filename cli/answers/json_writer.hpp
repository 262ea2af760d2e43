#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "cli/output.hpp"

namespace fulldo::cli {

/// Streams one JSON object, on one line, in the order of the calls. nlohmann-json must hold the
/// whole answer, and keeps keys in order by searching them all. For 500,000 pairs it took 490 MB,
/// where the whole command takes 110, and for the marginals of 50,000 variables 4.5 s, where that
/// takes 0.6.
class JsonWriter {
 public:
  /// A text with its quotes and escapes, for one that is written many times.
  struct Quoted {
    Quoted() = default;
    /// `plain` is UTF-8.
    explicit Quoted(std::string_view plain);

    std::string text;
  };

  /// Opens the object.
  explicit JsonWriter(Output& output);
  /// Closes whatever is still open, and ends the line.
  void finish();

  JsonWriter& key(std::string_view name) { return key(Quoted(name)); }
  JsonWriter& key(const Quoted& name);
  JsonWriter& begin_object();
  JsonWriter& begin_array();
  /// Closes the innermost object or array.
  JsonWriter& end();

  JsonWriter& string(std::string_view text) { return string(Quoted(text)); }
  JsonWriter& string(const Quoted& text) { return item(text.text); }
  /// Writes null for a number that is missing or not finite, such as the logarithm of zero.
  JsonWriter& number(std::optional<double> value);
  JsonWriter& integer(double value);
  JsonWriter& boolean(bool value);

 private:
  JsonWriter& begin(char opener, char closer);
  JsonWriter& item(std::string_view text);
  void put(std::string_view text);

  Output& output_;
  std::string closers_;
  /// What the output has not been given yet. Handing it each token took longer than making it.
  std::array<char, 4096> gathered_;
  std::size_t gathered_size_ = 0;
  bool needs_comma_ = false;
};

}  // namespace fulldo::cli
