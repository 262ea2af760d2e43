#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "compiler/src/formats/allowance.hpp"
#include "fulldo/error.hpp"
#include "fulldo/text_file.hpp"

namespace fulldo::formats {

/// A byte offset in a Source. Lines are counted only when a message needs one.
using Position = std::size_t;

/// A file's text, and the messages that point into it. For one thread.
class Source {
 public:
  /// Both take `encoding` as TextOptions does, and report faults in the text with the code `fault`.
  /// Text without an encoding is not checked to be UTF-8. `allowance` must outlive the source.
  [[nodiscard]] static Source of_file(const std::filesystem::path& path,
                                      const std::string& encoding, Errc fault,
                                      Allowance& allowance);
  [[nodiscard]] static Source of_text(std::string name, std::string_view bytes,
                                      const std::string& encoding, Errc fault,
                                      Allowance& allowance);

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

  [[nodiscard]] Allowance& allowance() const { return *allowance_; }
  /// As in Allowance, with the place.
  void hold(Position at, std::size_t bytes) const;
  void borrow(Position at, std::size_t bytes) const;
  /// For a passing list, which takes far more than its text.
  template <class Item>
  void append(Position at, std::vector<Item>& list, Item item) const {
    // Growing copies it, and so may its reader.
    if (list.size() == list.capacity()) borrow(at, 3 * list.size() * sizeof(Item));
    list.push_back(std::move(item));
  }

 private:
  Source(std::string name, Errc fault, Allowance& allowance)
      : name_(std::move(name)), fault_(fault), allowance_(&allowance) {}

  void reserve(std::size_t size);

  /// Reads until the text is longer than `size`, and returns whether it ended first.
  bool read_up_to(TextReader& reader, std::size_t size);
  void read_rest(TextReader& reader);

  std::string name_;
  std::string text_;
  Errc fault_;
  Allowance* allowance_;
  /// Where line() last stopped, so that a note on every node takes one pass in all.
  mutable struct {
    std::size_t bytes = 0;
    std::size_t line_ends = 0;
  } counted_;
};

}  // namespace fulldo::formats
