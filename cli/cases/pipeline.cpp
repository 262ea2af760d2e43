// Three stages: parse a chunk of records, answer it, write it. Only the middle one is parallel.
// A chunk's size depends on the circuit and the question but never on the threads, and an error
// travels in its chunk's place, so the output is the same at any thread count.

#include "cli/cases/pipeline.hpp"

#include <fmt/format.h>
#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#include <cmath>
#include <exception>
#include <map>
#include <memory>
#include <set>
#include <utility>

#include "cli/answers/csv_answer.hpp"
#include "cli/cases/case_rows.hpp"
#include "cli/cases/notes.hpp"
#include "model/front/numbers.hpp"

namespace fulldo::cli {
namespace {

struct Chunk {
  Records records;
  std::size_t records_before = 0;
  std::optional<double> fraction_read;
  CsvWriter answers;
  std::optional<std::size_t> first_short_line;
  bool leaves_rows_out = false;
  std::exception_ptr error;
};

void write_headings(const CaseFile& file, const std::vector<std::string>& ours, CsvWriter& writer) {
  const std::string row_heading = "row";
  std::set<std::string> taken(ours.begin(), ours.end());
  taken.insert(row_heading);
  std::map<std::string, std::size_t> repeats;

  writer.word(row_heading);
  for (const std::size_t column : file.columns().copied) {
    std::string given = file.header().headings[column];
    if (given.empty()) given = fmt::format("column_{}", column + 1);
    // A reader that finds columns by name must get our "probability", and not the input's.
    std::string heading = given;
    while (!taken.insert(heading).second) {
      const std::size_t repeat = ++repeats[given];
      heading = repeat == 1 ? "input_" + given : fmt::format("input_{}_{}", repeat, given);
    }
    writer.text(heading);
  }
  for (const std::string& heading : ours) writer.text(heading);
  writer.end_row();
}

RowsToCome rows_to_come(CaseFile& file, const Query& shared) {
  const std::size_t count = file.count_rows(kMostRowsCounted);
  RowsToCome to_come = front::rows_under(file.columns(), shared, queries_for(count));
  const std::optional<Records> records = count <= kMostRowsLookedAt ? file.peek() : std::nullopt;
  if (!records) return to_come;
  CaseRows rows(file, shared);
  try {
    rows.load(*records, 0);
  } catch (const Error&) {
    // A bad row is reported in its turn, after the answers before it.
    return to_come;
  }
  to_come.look_at(rows.batch());
  return to_come;
}

class Pipeline {
 public:
  Pipeline(Request& request, const Network& network, const RowAnswerer& answerer, CaseFile& file)
      : answerer_(answerer),
        resources_(request.resources()),
        network_(network),
        lists_apart_(request.settings().flag("apart")),
        file_(file),
        output_(request.output()),
        rows_([&file, &shared = request.query()] { return CaseRows(file, shared); }) {}

  void run(std::size_t threads) {
    using Item = std::shared_ptr<Chunk>;
    const auto reading = tbb::make_filter<void, Item>(tbb::filter_mode::serial_in_order,
                                                      [this](tbb::flow_control& flow) {
                                                        Item chunk = read();
                                                        if (!chunk) flow.stop();
                                                        return chunk;
                                                      });
    const auto answering =
        tbb::make_filter<Item, Item>(tbb::filter_mode::parallel, [this](Item chunk) {
          if (!chunk->error) answer(*chunk);
          return chunk;
        });
    const auto writing = tbb::make_filter<Item, void>(tbb::filter_mode::serial_in_order,
                                                      [this](const Item& chunk) { write(*chunk); });
    tbb::task_arena(static_cast<int>(threads)).execute([&] {
      tbb::parallel_pipeline(2 * threads, reading & answering & writing);
    });
  }

 private:
  std::shared_ptr<Chunk> read() {
    if (reading_failed_) return nullptr;
    auto chunk = std::make_shared<Chunk>(
        Chunk{.records_before = records_read_, .answers = CsvWriter(output_.is_terminal())});
    try {
      std::optional<Records> records = file_.read(answerer_.chunking);
      if (!records) return nullptr;
      records_read_ += records->size();
      chunk->records = std::move(*records);
      chunk->fraction_read = file_.fraction_read();
    } catch (...) {
      chunk->error = std::current_exception();
      reading_failed_ = true;
    }
    return chunk;
  }

  void answer(Chunk& chunk) {
    try {
      CaseRows& rows = rows_.local();
      rows.load(chunk.records, chunk.records_before);
      chunk.first_short_line = rows.first_short_line();
      const Answer found = answerer_.answer(rows.batch(), {.threads = 1});
      const front::FlatTable table(network_, found, lists_apart_);
      chunk.leaves_rows_out = table.leaves_rows_out();
      if (chunk.records_before == 0) write_headings(file_, table.headings(), chunk.answers);
      for (const front::FlatTable::Line& line : table.lines()) {
        write_line(rows.begin_answer(line.case_number, chunk.answers), network_, table, line);
      }
    } catch (...) {
      chunk.error = std::current_exception();
    }
  }

  void write(const Chunk& chunk) {
    if (chunk.error) std::rethrow_exception(chunk.error);
    if (chunk.leaves_rows_out && !std::exchange(noted_rows_left_out_, true)) {
      print_note(front::rows_left_out_note());
    }
    if (chunk.first_short_line && !std::exchange(noted_short_row_, true)) {
      note_short_row(resources_, file_, *chunk.first_short_line);
    }
    output_.write(chunk.answers.rows());
    output_.flush();
    // On a terminal the answers themselves show the progress.
    if (output_.is_terminal()) return;
    const auto done = static_cast<double>(chunk.records_before + chunk.records.size());
    resources_.progress(front::format_count(done, "row"),
                        chunk.fraction_read.value_or(std::nan("")));
  }

  const RowAnswerer& answerer_;
  const Resources& resources_;
  const Network& network_;
  bool lists_apart_;
  CaseFile& file_;
  Output& output_;
  tbb::enumerable_thread_specific<CaseRows> rows_;
  std::size_t records_read_ = 0;
  bool reading_failed_ = false;
  bool noted_short_row_ = false;
  bool noted_rows_left_out_ = false;
};

}  // namespace

void stream_cases(Request& request, const Inquiry& inquiry) {
  const Settings& settings = request.settings();
  CaseFile file(settings.text("cases"), settings.text("encoding"),
                {request.query(), settings.texts("keep"), inquiry.predicted()});
  note_what_is_unused(request.resources(), file, "copied to the answer, and not used as evidence");
  const RowAnswerer answerer =
      inquiry.for_rows(rows_to_come(file, request.query()), request.resources());
  Pipeline(request, inquiry.network(), answerer, file)
      .run(threads_within(request.max_memory_bytes(), answerer.thread_bytes, 0));
}

}  // namespace fulldo::cli
