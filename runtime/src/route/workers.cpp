#include "runtime/src/route/workers.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <functional>
#include <utility>

#include "circuits/support/checks.hpp"
#include "circuits/support/float_guard.hpp"
#include "runtime/src/answers/assignments.hpp"

namespace fulldo::runtime {

Workers::Workers(Circuit circuit, EvaluatorOptions options)
    : circuit_(std::move(circuit)),
      contents_(circuit_.contents()),
      thresholds_(options.thresholds != nullptr ? *options.thresholds : kTunedThresholds),
      stop_(std::move(options.check_stop), thresholds_.between_stop_checks),
      threads_(options.threads, stop_),
      memory_(circuit_, thresholds_, options.max_memory_bytes, options.threads),
      slice_options_{.at_once = memory_.workers, .progress = std::move(options.slice_progress)},
      first_(contents_, thresholds_, memory_, stop_, slice_options_) {}

Worker& Workers::worker_at(std::size_t i) {
  if (i == 0) return first_;
  std::unique_ptr<Worker>& worker = others_[i - 1];
  if (!worker)
    worker = std::make_unique<Worker>(contents_, thresholds_, memory_, stop_, slice_options_);
  worker->prepare_tapes_with(make_prepared_);
  return *worker;
}

void Workers::prepare_tapes_with(HotTapes::Make make) {
  first_.prepare_tapes_with(make_prepared_ = make);
}

// Each worker has a workspace of its own, so a large circuit gets fewer than there are threads. In
// a sliced circuit the threads and the memory go to one row's slices instead.
std::size_t Workers::worker_limit() {
  if (threads_.count() == 1 || contents_.has_slices()) return 1;
  return std::min<std::size_t>(threads_.count(), memory_.workers);
}

template <class Work>
void Workers::on_workers(std::size_t count, const Work& work) {
  if (count == 1) {
    const FloatGuard guard;
    return work(0);
  }
  if (others_.size() < count - 1) others_.resize(count - 1);
  threads_.run_each(count, work);
}

Worker& Workers::prepare(Task task, const Batch& batch, Asked asked) {
  const std::size_t cells = batch.rows * contents_.factors.visible;
  check_size("the array of findings", batch.findings.size(), cells);
  if (!batch.interventions.empty()) {
    check_size("the array of interventions", batch.interventions.size(), cells);
  }
  if (!batch.likelihoods.empty()) {
    check_size("the array of likelihoods", batch.likelihoods.size(),
               contents_.factors.state_count());
  }
  first_.pattern().set_task(task, asked);
  return first_;
}

void Workers::answer(Task task, const Batch& batch, Asked asked, std::span<Wide> evidence,
                     std::size_t out_size, Output output) {
  const Pattern& pattern = prepare(task, batch, asked).pattern();
  check_size("the buffer for P(e)", evidence.size(), batch.rows);
  const std::size_t width = output.form == Output::Form::kCountsByRow
                                ? contents_.factors.parameter_count
                                : pattern.asked_state_count();
  check_size("the buffer for answers", out_size, batch.rows * width);
  output.evidence = evidence.data();
  const FloatGuard guard;
  if (batch.rows == 1) {
    first_.answer_row(batch, 0, output, &threads_);
  } else {
    answer_blocks(batch, output, task, asked);
  }
}

void Workers::answer_part(Task task, const Batch& query, Asked asked, SlicePart part,
                          Wide& evidence, std::span<Wide> out) {
  const Output::Form form =
      task == Task::kProbability ? Output::Form::kNothing : Output::Form::kWide;
  if (!contents_.has_slices() && part.number > 0) {
    check_size("the buffer for answers", out.size(),
               prepare(task, query, asked).pattern().asked_state_count());
    std::ranges::fill(out, evidence = {});
    return;
  }
  slice_options_.part = part;
  try {
    answer(task, query, asked, {&evidence, 1}, out.size(), {.form = form, .wides = out.data()});
  } catch (...) {
    slice_options_.part = {};
    throw;
  }
  slice_options_.part = {};
}

void Workers::answer_blocks(const Batch& batch, const Output& output, Task task, Asked asked) {
  const std::size_t block = rows_in_block(contents_, task, thresholds_);
  const std::size_t blocks = (batch.rows + block - 1) / block;
  const auto answer_run = [&](Worker& worker, std::size_t begin, std::size_t end, Threads* help) {
    for (std::size_t row = begin * block; row < std::min(end * block, batch.rows); row += block) {
      worker.answer_block(batch, row, std::min(row + block, batch.rows), output, help);
    }
  };
  const std::size_t count = blocks < 2 ? 1 : std::min(blocks, worker_limit());
  if (count == 1) return answer_run(first_, 0, blocks, &threads_);

  // Threads take runs of blocks: enough runs that they finish together, and few enough that they
  // seldom meet at the counter.
  const std::size_t run = std::clamp<std::size_t>(blocks / (16 * count), 1, 64);
  std::atomic<std::size_t> next = 0;
  on_workers(count, [&](std::size_t i) {
    if (next >= blocks) return;
    Worker& worker = worker_at(i);
    worker.pattern().set_task(task, asked);
    for (std::size_t begin = next.fetch_add(run); begin < blocks; begin = next.fetch_add(run)) {
      answer_run(worker, begin, begin + run, nullptr);
    }
  });
}

// Chunks of rows are counted apart, and summed in order.
void Workers::add_expected_counts(const Batch& batch, std::span<const double> weights,
                                  std::span<Wide> evidence, std::span<double> counts) {
  constexpr std::size_t kMostChunks = 64;
  constexpr std::size_t kBlock = ir::kMaxTapeRows;
  const std::size_t chunk =
      std::max((batch.rows + kMostChunks * kBlock - 1) / (kMostChunks * kBlock) * kBlock, kBlock);
  const std::size_t chunks = (batch.rows + chunk - 1) / chunk;
  std::array<std::span<double>, kMostChunks> sums;
  const FloatGuard guard;
  for (std::size_t done = 0; done < chunks;) {
    const std::size_t wave = std::min(chunks - done, worker_limit());
    on_workers(wave, [&](std::size_t i) {
      Worker& worker = worker_at(i);
      worker.pattern().set_task(Task::kExpectedCounts, {});
      const std::size_t first = (done + i) * chunk;
      const std::size_t end = std::min(first + chunk, batch.rows);
      const std::span<double> sum = worker.room_for_counts();
      std::ranges::fill(sums[i] = sum, 0);
      const Output output{evidence.data(), Output::Form::kCounts, nullptr, sum.data(), weights};
      for (std::size_t row = first; row < end; row += kBlock) {
        worker.answer_block(batch, row, std::min(row + kBlock, end), output,
                            wave == 1 ? &threads_ : nullptr);
      }
    });
    for (const std::span<const double> sum : std::span(sums).first(wave)) {
      std::ranges::transform(counts, sum, counts.begin(), std::plus());
    }
    done += wave;
  }
}

// Each thread repeats the bottom-up pass, and then draws its own rows.
Wide Workers::sample(const Batch& query, std::span<State> out, std::uint64_t seed,
                     std::uint64_t first_row) {
  prepare(Task::kSample, query, {});
  const std::size_t width = std::max<std::size_t>(contents_.factors.visible, 1);
  const std::size_t rows = out.size() / width;
  const std::size_t count = std::clamp<std::size_t>(
      std::min(rows, out.size() / thresholds_.sharing.samples), 1, worker_limit());
  Wide evidence;
  on_workers(count, [&](std::size_t i) {
    Worker& worker = worker_at(i);
    worker.pattern().set_task(Task::kSample, {});
    const std::size_t begin = rows * i / count;
    const std::size_t end = rows * (i + 1) / count;
    const Wide found =
        write_samples(worker, query, out.subspan(begin * width, (end - begin) * width), seed,
                      first_row + begin, count == 1 ? &threads_ : nullptr);
    if (i == 0) evidence = found;
  });
  return evidence;
}

RouteCounts Workers::routes() {
  RouteCounts all = first_.routes();
  for (const auto& other : others_) {
    if (!other) continue;
    for (const auto route : {&RouteCounts::dense, &RouteCounts::covered, &RouteCounts::tape,
                             &RouteCounts::tape_in_lanes, &RouteCounts::dense_in_lanes,
                             &RouteCounts::prepared, &RouteCounts::extended}) {
      all.*route += other->routes().*route;
    }
  }
  return all;
}

Techniques Workers::techniques() {
  Techniques all = first_.dense().techniques();
  for (const auto& other : others_) all |= other ? other->dense().techniques() : 0;
  return all;
}

}  // namespace fulldo::runtime
