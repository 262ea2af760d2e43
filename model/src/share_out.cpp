#include "model/src/share_out.hpp"

#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>

#include <atomic>
#include <chrono>
#include <cmath>
#include <condition_variable>
#include <exception>
#include <mutex>

#include "circuits/support/float_guard.hpp"
#include "circuits/support/parallel.hpp"

namespace fulldo::sharing {
namespace {

class SharedWork {
 public:
  SharedWork(std::size_t count, const Resources& resources,
             const std::function<void(std::size_t, const Resources&)>& work)
      : count_(count), progress_(resources.progress), work_(work) {}

  void help() {
    until_stopped([&] { take_turns({.threads = 1, .progress = [this](auto, auto) { check(); }}); });
  }

  void lead() {
    const auto report = [this](std::string_view stage, double fraction_done) {
      check();
      if (progress_) progress_(stage, fraction_done);
    };
    until_stopped([&] {
      take_turns({.threads = 1, .progress = report});
      // Nothing would report while this thread waited in TBB.
      while (!is_done_soon()) report("answering", std::nan(""));
    });
  }

  void rethrow_any() const {
    if (reason_) std::rethrow_exception(reason_);
  }

 private:
  struct Stopped : std::exception {};

  void check() const {
    if (is_stopped_) throw Stopped();
  }

  template <class Part>
  void until_stopped(const Part& part) {
    try {
      part();
    } catch (...) {
      if (!is_stopped_.exchange(true)) reason_ = std::current_exception();
    }
  }

  void take_turns(const Resources& allowed) {
    for (std::size_t i = next_++; i < count_; i = next_++) {
      check();
      const FloatGuard guard;
      work_(i, allowed);
      const std::scoped_lock lock(mutex_);
      if (++done_ == count_) finished_.notify_one();
    }
  }

  [[nodiscard]] bool is_done_soon() {
    constexpr std::chrono::milliseconds kBetweenReports{10};
    std::unique_lock lock(mutex_);
    return finished_.wait_for(lock, kBetweenReports, [&] { return done_ == count_; });
  }

  std::size_t count_;
  const decltype(Resources::progress)& progress_;
  const std::function<void(std::size_t, const Resources&)>& work_;
  std::atomic<std::size_t> next_ = 0;
  std::atomic<bool> is_stopped_ = false;
  /// Set by the thread that stops the work, and read once all have ended.
  std::exception_ptr reason_;
  std::mutex mutex_;
  std::size_t done_ = 0;
  std::condition_variable finished_;
};

}  // namespace

void share_out(std::size_t count, unsigned threads, const Resources& resources,
               const std::function<void(std::size_t, const Resources&)>& work) {
  SharedWork shared(count, resources, work);
  if (threads == 1) {
    shared.lead();
  } else {
    tbb::task_arena(static_cast<int>(threads)).execute([&] {
      run_apart([&] {
        tbb::task_group helpers;
        for (unsigned i = 1; i < threads; ++i) helpers.run([&] { shared.help(); });
        shared.lead();
        helpers.wait();
      });
    });
  }
  shared.rethrow_any();
}

}  // namespace fulldo::sharing
