#include "cli/console.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>

#include "cli/command.hpp"
#include "fulldo/page.hpp"
#include "model/front/unicode.hpp"

namespace fulldo::cli {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::milliseconds kQuietStart{500};
constexpr std::chrono::milliseconds kUpdateInterval{100};

std::atomic<bool> progress_is_showing = false;

void write_to_standard_error(std::string_view text) {
  // There is nowhere left to report a failure to.
  [[maybe_unused]] const auto written = write(STDERR_FILENO, text.data(), text.size());
}

void print_line(std::string_view kind, std::string_view message) {
  erase_progress();
  write_to_standard_error(fmt::format("fulldo: {}: {}\n", kind, front::printable(message)));
}

}  // namespace

void print_error(std::string_view message) { print_line("error", message); }

void print_note(std::string_view message) { print_line("note", spell_settings(message, as_flag)); }

void print_summary(std::string_view message) {
  if (isatty(STDERR_FILENO) != 0) print_line("done", message);
}

void erase_progress() {
  if (progress_is_showing.exchange(false)) write_to_standard_error("\r\x1b[K");
}

Progress::Progress()
    : next_update_(isatty(STDERR_FILENO) != 0 ? Clock::now() + kQuietStart
                                              : Clock::time_point::max()) {}

void Progress::show(std::string_view stage, std::optional<double> fraction_done) {
  const Clock::time_point now = Clock::now();
  if (now < next_update_) return;
  next_update_ = now + kUpdateInterval;
  std::string gauge;
  if (fraction_done) {
    const double fraction = std::clamp(*fraction_done, 0.0, 1.0);
    gauge =
        fmt::format("[{:<{}}] {:3.0f}% ", text_bar(fraction), text_bar(1).size(), 100 * fraction);
  }
  progress_is_showing = true;
  write_to_standard_error(fmt::format("\r{}{}\x1b[K", gauge, stage));
}

}  // namespace fulldo::cli
