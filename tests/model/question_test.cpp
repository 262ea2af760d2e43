#include "fulldo/question.hpp"

#include <atomic>
#include <cmath>
#include <functional>
#include <string>
#include <thread>
#include <vector>

#include "tests/catch.hpp"
#include "tests/inference/hardware.hpp"

namespace fulldo::testing {
namespace {

CompiledModel sprinkler_model() {
  return CompiledModel(read_model(FULLDO_EXAMPLES "/sprinkler.bif"));
}

Error error_from(const std::function<void()>& work) {
  try {
    work();
  } catch (const Error& error) {
    return error;
  }
  FAIL("nothing was thrown");
  return {Errc::kIo, ""};
}

TEST_CASE("a question is asked by name, with its settings as they are typed") {
  const CompiledModel model = sprinkler_model();
  const auto inquiry = inquire(
      "effects", model, {{"outcome", "Slippery=yes"}, {"levers", "Sprinkler=on"}, {"top", "01"}});
  const Query query(model.network());
  const Answer answer = inquiry->answer(query, {});

  const Records& rows = answer.list("effects").rows;
  REQUIRE(rows.size == 1);
  CHECK(std::abs(rows.numbers("probability")[0].value() - 0.65835) < 1e-15);
  CHECK(std::abs(answer.cases.numbers("baseline")[0].value() - 0.44912) < 1e-15);
  CHECK(answer.list(kApart).rows.size == 0);
  CHECK(inquiry->describe(query, {}).text().find("Sprinkler=on  0.658") != std::string::npos);
}

TEST_CASE("an error carries the settings that it names, for each interface to spell") {
  const CompiledModel model = sprinkler_model();
  const Error error = error_from([&] {
    (void)inquire("effects", model, {{"outcome", "Wet=yes"}, {"rise", ""}, {"fall", ""}});
  });
  CHECK(error.settings() == std::vector<Setting>{{"fall", ""}, {"rise", ""}});
  CHECK(
      std::string(error.what()).starts_with("the option 'fall' cannot go with the option 'rise'"));
  CHECK(error.message([](const Setting& named) { return '/' + named.name; })
            .starts_with("/fall cannot go with /rise"));

  CHECK(error_from([&] { (void)inquire("effects", model); }).settings().at(0).name == "outcome");
  CHECK(error_from([&] { (void)inquire("efects", model); }).code() == Errc::kUnknownName);
}

TEST_CASE("a name cannot pass for the mark of a setting") {
  const CompiledModel model = sprinkler_model();
  const Error error =
      error_from([&] { (void)inquire("marginals", model, {{"variables", setting("top")}}); });
  CHECK(error.code() == Errc::kUnknownName);
  CHECK(error.settings().empty());
}

TEST_CASE("a table in chunks has the answers of its rows one by one") {
  const CompiledModel model = sprinkler_model();
  const Network& network = model.network();
  const auto inquiry = inquire("information", model, {{"target", "Rain"}});
  const VariableId season = network.id("Season");
  const auto query_of = [&](std::size_t row) {
    return Query(network).observe(season, static_cast<State>(row % 5) - 1);
  };
  constexpr std::size_t kRows = 50;
  std::vector<State> cells;
  for (std::size_t row = 0; row < kRows; ++row) {
    const Query query = query_of(row);
    cells.insert(cells.end(), query.batch().findings.begin(), query.batch().findings.end());
  }
  RowAnswerer answerer = inquiry->for_rows({.shared = Query(network), .observed = {season}}, {});
  answerer.chunking.chunk_rows = 3;
  const auto source = [&](std::size_t first, std::size_t count, auto&, auto&) {
    return Batch{count, std::span(cells).subspan(first * network.size(), count * network.size())};
  };
  const Answer all = answer_rows(answerer, kRows, source, model.max_memory_bytes(), {});

  REQUIRE(all.statuses.size() == kRows);
  const List& list = all.lists.front();
  for (std::size_t row = 0, first = 0; row < kRows; first = list.ends[row++]) {
    const Answer one = inquiry->answer(query_of(row), {});
    const auto& expected = one.lists.front().rows.numbers("mutual_information");
    REQUIRE(list.ends[row] - first == expected.size());
    for (std::size_t i = 0; i < expected.size(); ++i) {
      CHECK(std::abs(list.rows.numbers("mutual_information")[first + i].value() -
                     expected[i].value()) < 1e-12);
    }
  }
}

TEST_CASE("stopping a table stops every thread, even while the caller's has nothing to do") {
  struct Interrupted {};
  const std::thread::id caller = std::this_thread::get_id();
  std::atomic<bool> has_other_started = false;
  RowAnswerer answerer;
  answerer.answer = [&](const Batch&, const Resources& allowed) {
    if (std::this_thread::get_id() == caller) {
      while (!has_other_started) std::this_thread::yield();
      return Answer();
    }
    has_other_started = true;
    while (true) allowed.progress("endless", 0);
  };
  const auto source = [](std::size_t, std::size_t count, auto&, auto&) { return Batch{count}; };
  const Resources resources{.threads = 2, .progress = [&](std::string_view stage, double) {
                              REQUIRE(std::this_thread::get_id() == caller);
                              REQUIRE(stage != "endless");
                              if (has_other_started) throw Interrupted();
                            }};
  with_threads(2, [&] {
    REQUIRE_THROWS_AS(answer_rows(answerer, 2, source, 1000, resources), Interrupted);
  });
}

}  // namespace
}  // namespace fulldo::testing
