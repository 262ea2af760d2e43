#pragma once

// The container of a circuit file: header, checksum, and sections that are sequences of arrays.
// docs/circuit-file.md specifies it.

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <ranges>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "circuits/ir/verify.hpp"

namespace fulldo::inline support {

constexpr std::uint32_t kFormatVersion = 1;
constexpr std::size_t kMagicBytes = 8;
constexpr std::size_t kArrayAlignment = 8;

enum class SectionKind : std::uint32_t {
  kNetwork = 1,
  kScope,
  kPlan,
  kTape,
  kDetails,
  kDiagram,
  kStateClasses,
  kSlicedPlan,
  kFormulas
};

constexpr std::size_t round_up(std::size_t size, std::size_t multiple) {
  return (size + multiple - 1) / multiple * multiple;
}

class SectionWriter {
 public:
  explicit SectionWriter(SectionKind kind) : kind_(kind) {}

  template <std::ranges::contiguous_range Range>
  void put(const Range& array) {
    const std::uint64_t count = std::ranges::size(array);
    append(std::as_bytes(std::span(&count, 1)));
    append(std::as_bytes(std::span(array)));
  }

  [[nodiscard]] SectionKind kind() const { return kind_; }
  [[nodiscard]] std::span<const std::byte> bytes() const { return bytes_; }

 private:
  void append(std::span<const std::byte> bytes);

  SectionKind kind_;
  std::vector<std::byte> bytes_;
};

class SectionReader {
 public:
  SectionReader(SectionKind kind, std::span<const std::byte> bytes) : kind_(kind), rest_(bytes) {}

  /// The next array, in place.
  template <class T>
  std::span<const T> take() {
    std::uint64_t count = 0;
    require(rest_.size() >= sizeof count, "a section is cut short");
    std::memcpy(&count, rest_.data(), sizeof count);
    rest_ = rest_.subspan(sizeof count);
    require(count <= rest_.size() / sizeof(T), "an array runs past its section");
    const std::span<const T> array(reinterpret_cast<const T*>(rest_.data()), count);
    rest_ = rest_.subspan(round_up(array.size_bytes(), kArrayAlignment));
    return array;
  }

  [[nodiscard]] SectionKind kind() const { return kind_; }
  [[nodiscard]] std::size_t bytes_left() const { return rest_.size(); }

 private:
  SectionKind kind_;
  std::span<const std::byte> rest_;
};

/// Removes and returns the first `count` items.
template <class T>
std::span<const T> take_front(std::span<const T>& items, std::size_t count) {
  require(count <= items.size(), "its network is cut short");
  return std::exchange(items, items.subspan(count)).first(count);
}

template <class T>
std::vector<T> to_vector(std::span<const T> items) {
  return {items.begin(), items.end()};
}

/// Texts are stored as two arrays: their lengths, and then all their bytes.
class TextsWriter {
 public:
  void add(const std::string& text) {
    lengths_.push_back(static_cast<std::uint32_t>(text.size()));
    bytes_ += text;
  }

  void put_into(SectionWriter& section) const {
    section.put(lengths_);
    section.put(bytes_);
  }

 private:
  std::vector<std::uint32_t> lengths_;
  std::string bytes_;
};

class TextsReader {
 public:
  explicit TextsReader(SectionReader& section)
      : lengths_(section.take<std::uint32_t>()), bytes_(section.take<char>()) {}

  std::string next() {
    const std::span<const char> text = take_front(bytes_, take_front(lengths_, 1)[0]);
    return {text.begin(), text.end()};
  }

 private:
  std::span<const std::uint32_t> lengths_;
  std::span<const char> bytes_;
};

[[nodiscard]] bool starts_with_magic(std::span<const std::byte> bytes);

[[nodiscard]] std::vector<std::byte> join_sections(std::span<const SectionWriter> sections);

/// Checks the header and the checksum, and skips optional sections of unknown kinds.
[[nodiscard]] std::vector<SectionReader> split_sections(std::span<const std::byte> image);

}  // namespace fulldo::inline support
