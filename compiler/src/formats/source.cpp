#include "compiler/src/formats/source.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <system_error>

#include "fulldo/limits.hpp"

namespace fulldo::formats {
namespace {

/// Past this size, a gzipped file is measured before more of it is kept.
constexpr std::size_t kUnmeasuredBytes = std::size_t{1} << 26;

TextOptions text_options(const std::string& encoding, Errc fault) {
  return {encoding, fault == Errc::kInvalidNetwork ? Content::kNetwork : Content::kOther, false};
}

void check_file_size(const TextReader& reader, std::uintmax_t size) {
  if (size <= kMaxFileBytes) return;
  throw Error(Errc::kTooLarge, fmt::format("cannot read '{}': its text passes the limit of {} MiB",
                                           reader.name(), kMaxFileBytes >> 20U));
}

std::size_t measure_text(TextReader reader, Allowance& allowance) {
  std::size_t size = 0;
  while (const std::size_t more = reader.read().size()) {
    check_file_size(reader, size += more);
    allowance.count_steps(more / kBytesInAStep);
  }
  return size;
}

}  // namespace

Source Source::of_file(const std::filesystem::path& path, const std::string& encoding, Errc fault,
                       Allowance& allowance) {
  TextReader reader(path, text_options(encoding, fault));
  Source source(reader.name(), fault, allowance);
  std::error_code not_regular;
  const std::uintmax_t stored_size = std::filesystem::file_size(path, not_regular);
  if (!not_regular) {
    // The start comes first, since a large file is most often of the wrong kind.
    source.text_ = reader.read();
    check_file_size(reader, stored_size);
    source.reserve(stored_size);
    if (!source.read_up_to(reader, std::max<std::size_t>(stored_size, kUnmeasuredBytes))) {
      source.reserve(measure_text(TextReader(path, text_options(encoding, fault)), allowance));
    }
  }
  source.read_rest(reader);
  return source;
}

Source Source::of_text(std::string name, std::string_view bytes, const std::string& encoding,
                       Errc fault, Allowance& allowance) {
  TextReader reader = TextReader::of_bytes(name, bytes, text_options(encoding, fault));
  Source source(std::move(name), fault, allowance);
  check_file_size(reader, bytes.size());
  source.reserve(bytes.size());
  source.read_rest(reader);
  return source;
}

void Source::reserve(std::size_t size) {
  borrow(0, text_.size() + size);
  text_.reserve(size);
}

bool Source::read_up_to(TextReader& reader, std::size_t size) {
  while (text_.size() <= size) {
    const std::string block = reader.read();
    if (block.empty()) return true;
    check_file_size(reader, text_.size() + block.size());
    if (text_.size() + block.size() > text_.capacity()) reserve(2 * text_.size());
    allowance_->count_steps(block.size() / kBytesInAStep);
    text_ += block;
  }
  return false;
}

void Source::read_rest(TextReader& reader) {
  read_up_to(reader, kMaxFileBytes);
  allowance_->end_loans();
  hold(0, text_.size());
  if (const std::optional<std::string>& cause = reader.fault()) {
    fail(text_.size(), *cause, reader.is_damaged() ? Errc::kIo : fault_);
  }
}

std::size_t Source::line(Position at) const {
  if (at < counted_.bytes) counted_ = {};
  auto& [i, lines] = counted_;
  for (; i < std::min(at, text_.size()); ++i) {
    if (text_[i] == '\n' || (text_[i] == '\r' && text_[i + 1] != '\n')) ++lines;
  }
  return lines + 1;
}

std::string Source::place(Position at) const { return fmt::format("{}:{}", name_, line(at)); }

void Source::fail(Position at, std::string_view message, Errc code) const {
  throw Error(code, fmt::format("{}: {}", place(at), message));
}

void Source::hold(Position at, std::size_t bytes) const {
  with_place(at, [&] { allowance_->hold(bytes); });
}

void Source::borrow(Position at, std::size_t bytes) const {
  with_place(at, [&] { allowance_->borrow(bytes); });
}

void Source::check_nesting(Position at, std::size_t depth) const {
  if (depth <= kMaxNesting) return;
  fail(at,
       fmt::format("nesting passes the limit of {} levels; close the blocks above", kMaxNesting),
       Errc::kTooLarge);
}

}  // namespace fulldo::formats
