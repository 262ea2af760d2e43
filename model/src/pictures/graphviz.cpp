// Graphviz runs as a program, so that it is needed only by those who draw. Its three streams are
// nameless temporary files, which unlike pipes cannot fill up or break.

#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <chrono>
#include <cmath>
#include <csignal>
#include <cstdio>
#include <memory>
#include <system_error>
#include <thread>

#include "circuits/support/memory.hpp"
#include "circuits/support/names.hpp"
#include "fulldo/error.hpp"
#include "fulldo/pictures.hpp"
#include "model/front/unicode.hpp"

namespace fulldo {
namespace {

[[noreturn]] void fail(std::string_view action, int cause) {
  throw Error(Errc::kIo,
              fmt::format("cannot {}: {}", action, std::generic_category().message(cause)));
}

class Stream {
 public:
  explicit Stream(std::string_view content = "") : file_(std::tmpfile(), std::fclose) {
    if (!file_ || std::fwrite(content.data(), 1, content.size(), file_.get()) != content.size() ||
        std::fseek(file_.get(), 0, SEEK_SET) != 0) {
      fail("write a temporary file for Graphviz", errno);
    }
  }

  [[nodiscard]] int descriptor() const { return fileno(file_.get()); }

  [[nodiscard]] std::string content() const {
    std::string bytes;
    std::array<char, 1 << 14> block;
    while (const ssize_t size =
               pread(descriptor(), block.data(), block.size(), std::ssize(bytes))) {
      if (size < 0) fail("read what Graphviz wrote", errno);
      bytes.append(block.data(), static_cast<std::size_t>(size));
    }
    return bytes;
  }

 private:
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
};

/// Gives the child's exit status. If the work is stopped, the child is ended first. Its memory is
/// watched, since Graphviz crashes without a word when the system refuses it more.
int wait_for(pid_t child, const Resources& resources, std::uint64_t max_memory_bytes) {
  int status = 0;
  try {
    while (waitpid(child, &status, WNOHANG) == 0) {
      if (resources.progress) resources.progress("laying out the picture", std::nan(""));
      check_memory("laying out the picture", private_bytes_of(child), max_memory_bytes,
                   "draw fewer variables");
      std::this_thread::sleep_for(std::chrono::milliseconds(2));
    }
  } catch (...) {
    kill(child, SIGKILL);
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    throw;
  }
  return status;
}

std::string run_dot(const std::string& dot, const std::string& format, const Resources& resources,
                    std::uint64_t max_memory_bytes) {
  const Stream input(dot);
  const Stream output;
  const Stream messages;
  std::string program = "dot";
  std::string type = "-T" + format;
  std::string resolution = "-Gdpi=144";
  const std::array<char*, 4> arguments = {program.data(), type.data(),
                                          format == "png" ? resolution.data() : nullptr, nullptr};
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, input.descriptor(), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, output.descriptor(), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, messages.descriptor(), STDERR_FILENO);
  pid_t child = 0;
  const int cause =
      posix_spawnp(&child, program.c_str(), &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (cause == ENOENT) {
    throw Error(Errc::kIo,
                "pictures are laid out by Graphviz, and its program 'dot' is not on the PATH; "
                "install the package graphviz");
  }
  if (cause != 0) fail("run Graphviz's 'dot'", cause);
  const int status = wait_for(child, resources, max_memory_bytes);
  std::string picture = output.content();
  if (status != 0 || picture.empty()) {
    throw Error(Errc::kIo, "Graphviz's 'dot' failed, saying " + quote(messages.content()) +
                               "; check its installation, or draw fewer variables");
  }
  return picture;
}

/// Without the prolog, so that a page can hold it, and the tooltips, which are the nodes' numbers.
std::string bare_svg(std::string_view svg) {
  constexpr std::string_view kTitleEnd = "</title>";
  const std::size_t start = svg.find("<svg");
  if (start == std::string_view::npos) {
    throw Error(Errc::kIo, "the program 'dot' wrote no SVG; check that it is Graphviz's");
  }
  svg.remove_prefix(start);
  std::string bare;
  for (std::size_t end = 0; (end = svg.find(kTitleEnd)) != std::string_view::npos;) {
    bare += svg.substr(0, svg.find("<title>"));
    svg.remove_prefix(end + kTitleEnd.size());
  }
  return bare.append(svg);
}

}  // namespace

std::optional<std::string> picture_format_of(const std::filesystem::path& path) {
  const std::string extension = front::folded(path.extension().string());
  if (extension == ".dot" || extension == ".gv") return "dot";
  if (extension == ".svg" || extension == ".png") return extension.substr(1);
  return std::nullopt;
}

std::string lay_out(const std::string& dot, const std::string& format, const Resources& resources,
                    std::uint64_t max_memory_bytes) {
  if (format == "dot") return dot;
  if (format == "svg") return bare_svg(run_dot(dot, format, resources, max_memory_bytes));
  if (format == "png") return run_dot(dot, format, resources, max_memory_bytes);
  throw Error(Errc::kInvalidArgument,
              "unknown picture format " + quote(format) + "; choose from 'dot', 'svg', 'png'");
}

}  // namespace fulldo
