#include "cli/signals.hpp"

#include <unistd.h>

#include <array>
#include <atomic>
#include <climits>
#include <csignal>
#include <stdexcept>

#include "cli/console.hpp"

namespace fulldo::cli {
namespace {

std::array<char, PATH_MAX> file_to_remove;
std::atomic<bool> is_deferring = false;
std::atomic<int> deferred_signal = 0;

void stop(int signal) {
  if (is_deferring) {
    deferred_signal = signal;
    return;
  }
  unlink(file_to_remove.data());
  erase_progress();
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

}  // namespace

void install_signal_handlers() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE}) {
    struct sigaction action = {};
    sigaction(signal, nullptr, &action);
    // As under nohup.
    if (action.sa_handler == SIG_IGN) continue;
    // Without SA_RESTART, so that a deferred signal still ends the wait to open a named pipe.
    action = {};
    action.sa_handler = stop;
    sigaction(signal, &action, nullptr);
  }
  // Writing past the limit on file size then fails with a message, as on a full disk.
  std::signal(SIGXFSZ, SIG_IGN);
}

DeferredSignals::DeferredSignals() : was_deferring_(is_deferring.exchange(true)) {}

DeferredSignals::~DeferredSignals() {
  is_deferring = was_deferring_;
  if (!was_deferring_ && deferred_signal != 0) stop(deferred_signal);
}

void DeferredSignals::unwind_if_waiting() {
  if (deferred_signal != 0) throw std::runtime_error("stopped by a signal");
}

void remove_on_signal(const std::filesystem::path& path) {
  file_to_remove[path.native().copy(file_to_remove.data(), file_to_remove.size() - 1)] = 0;
}

}  // namespace fulldo::cli
