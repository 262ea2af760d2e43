#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "circuits/support/atomic_file.hpp"
#include "fulldo/page.hpp"

namespace fulldo::cli {

/// Where the answer goes: standard output, or a file that appears whole or not at all.
/// Members throw Error when the system refuses, as on a full disk.
class Output {
 public:
  enum class Content : bool { kOther, kNetwork };

  /// An empty path or "-" is standard output. Only a network may go to a path that is named as one.
  explicit Output(const std::string& path, Content content = Content::kOther);

  /// As AtomicFile's. Without this, only a network may replace a circuit.
  void replace_only(std::string_view signature, std::string_view kind);

  void write(std::string_view bytes);
  /// Fits the page to the terminal, if this is one.
  void write(const Page& page);
  void flush();
  /// Does nothing the second time.
  void commit();

  [[nodiscard]] bool is_terminal() const { return is_terminal_; }

 private:
  void send(std::string_view bytes);

  std::optional<AtomicFile> file_;
  /// The circuit file that the answer would replace.
  std::optional<std::string> circuit_path_;
  std::string buffer_;
  Display display_;
  bool is_terminal_ = false;
};

}  // namespace fulldo::cli
