#include "cli/output.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <system_error>

#include "circuits/support/names.hpp"
#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/signals.hpp"
#include "fulldo/circuit.hpp"
#include "fulldo/error.hpp"
#include "fulldo/network_file.hpp"

namespace fulldo::cli {
namespace {

constexpr std::size_t kBufferBytes = std::size_t{1} << 16;

std::string_view environment(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

Display terminal_display() {
  Display display{.has_colour = environment("NO_COLOR").empty() && environment("TERM") != "dumb"};
  winsize size{};
  if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0) display.width = size.ws_col;
  return display;
}

}  // namespace

Output::Output(const std::string& path, Content content) {
  if (path.empty() || path == "-") {
    is_terminal_ = isatty(STDOUT_FILENO) != 0;
    if (is_terminal_) display_ = terminal_display();
    return;
  }
  if (content == Content::kOther && format_by_extension(path)) {
    throw Error(Errc::kInvalidArgument,
                quote(path) +
                    " is a name for a network, and this command writes none; give -o "
                    "another extension, or use 'convert'");
  }
  const DeferredSignals deferred;
  remove_on_signal(file_.emplace(path).temporary_path());
  if (content == Content::kOther && !file_->temporary_path().empty() &&
      Circuit::is_circuit_file(path))
    circuit_path_ = path;
}

void Output::replace_only(std::string_view signature, std::string_view kind) {
  if (file_) file_->replace_only(signature, kind);
  circuit_path_.reset();
}

void Output::write(std::string_view bytes) {
  if (buffer_.size() + bytes.size() > kBufferBytes) flush();
  if (bytes.size() > kBufferBytes) {
    send(bytes);
  } else {
    buffer_ += bytes;
  }
}

void Output::write(const Page& page) { write(page.text(display_, as_flag)); }

void Output::flush() {
  send(buffer_);
  buffer_.clear();
}

void Output::commit() {
  if (circuit_path_) {
    throw Error(Errc::kInvalidArgument, "the answer would replace the circuit " +
                                            quote(*circuit_path_) + "; give -o another name");
  }
  flush();
  // Where the file is copied into place, a signal must not leave half of it.
  const DeferredSignals deferred;
  if (file_) file_->commit();
  file_.reset();
}

void Output::send(std::string_view bytes) {
  if (is_terminal_) erase_progress();
  if (file_) {
    file_->write(bytes);
  } else if (std::fwrite(bytes.data(), 1, bytes.size(), stdout) != bytes.size() ||
             std::fflush(stdout) != 0) {
    throw Error(Errc::kIo,
                "cannot write to standard output: " + std::generic_category().message(errno));
  }
}

}  // namespace fulldo::cli
