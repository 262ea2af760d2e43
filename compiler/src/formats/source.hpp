#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <utility>

#include "fulldo/error.hpp"
#include "fulldo/text_file.hpp"

namespace fulldo::formats {

/// A byte offset in a Source. Lines are counted only when a message needs one.
using Position = std::size_t;

/// A file's text, and the messages that point into it. For one thread.
class Source {
 public:
  /// Both take `encoding` as TextOptions does, and report faults in the text with the code `fault`.
  /// Text without an encoding is not checked to be UTF-8.
  [[nodiscard]] static Source of_file(const std::filesystem::path& path,
                                      const std::string& encoding, Errc fault);
  [[nodiscard]] static Source of_text(std::string name, std::string_view bytes,
                                      const std::string& encoding, Errc fault);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] std::string_view text() const { return text_; }

  [[nodiscard]] std::size_t line(Position at) const;
  /// "file:line".
  [[nodiscard]] std::string place(Position at) const;

  [[noreturn]] void fail(Position at, std::string_view message) const { fail(at, message, fault_); }
  [[noreturn]] void fail(Position at, std::string_view message, Errc code) const;

  /// Returns `step()`, and puts the place in front of any Error from it.
  template <class Step>
  decltype(auto) with_place(Position at, Step&& step) const {
    try {
      return std::forward<Step>(step)();
    } catch (const Error& error) {
      fail(at, error.marked_message(), error.code());
    }
  }

  void check_nesting(Position at, std::size_t depth) const;

 private:
  Source(std::string name, Errc fault) : name_(std::move(name)), fault_(fault) {}

  /// Reads until the text is longer than `size`, and returns whether it ended first.
  bool read_up_to(TextReader& reader, std::size_t size);
  void read_rest(TextReader& reader);

  std::string name_;
  std::string text_;
  Errc fault_;
  /// Where line() last stopped, so that a note on every node takes one pass in all.
  mutable struct {
    std::size_t bytes = 0;
    std::size_t line_ends = 0;
  } counted_;
};

}  // namespace fulldo::formats
