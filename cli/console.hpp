#pragma once

#include <chrono>
#include <optional>
#include <string_view>

namespace fulldo::cli {

/// These write one printable line to standard error. A note may have settings marked in it.
void print_error(std::string_view message);
void print_note(std::string_view message);
/// Says what was done, if standard error is a terminal.
void print_summary(std::string_view message);

/// Removes the progress line, if one is showing. Safe in a signal handler.
void erase_progress();

/// A line on standard error, shown only on a terminal, and only once the work has taken a while.
class Progress {
 public:
  Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { erase_progress(); }

  /// Cheap enough to call often, from one thread at a time.
  void show(std::string_view stage, std::optional<double> fraction_done);

 private:
  std::chrono::steady_clock::time_point next_update_;
};

}  // namespace fulldo::cli
