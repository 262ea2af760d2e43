// Easy questions on a network that no circuit for every query could hold.

#include <cmath>
#include <string>
#include <vector>

#include "fulldo/question.hpp"
#include "tests/catch.hpp"
#include "tests/inference/generators.hpp"

namespace fulldo::testing {
namespace {

constexpr std::uint64_t kLittleMemory = std::uint64_t{16} << 20U;

/// 'v1' has the one ancestor 'v0'. The children of its clique need tables of 12^15 entries.
Network wide_clique() {
  Random random(0);
  return clique_network(random, 16, 12);
}

TEST_CASE("on a wide network, effects leave out only the seeing that does not fit") {
  const CompiledModel model(Model{wide_clique(), std::nullopt}, kLittleMemory);
  const Network& network = model.network();
  std::vector<std::string> notes;
  const Resources resources{.note = [&](const std::string& note) { notes.push_back(note); }};
  const auto inquiry = inquire("effects", model, {{"outcome", "v1=s3"}});
  const Query query(network);
  const Answer answer = inquiry->answer(query, resources);

  const Records& rows = answer.list("effects").rows;
  REQUIRE(rows.size == network.state_count() - 12);
  const std::vector<double>& table = network[variable_at(1)].parameters;
  const double first = rows.numbers("probability")[0].value();
  CHECK(std::min(std::abs(first - table[3]), std::abs(first - table[12 + 3])) < 1e-15);
  CHECK(std::abs(rows.numbers("seeing")[0].value() - first) < 1e-15);
  std::size_t seen = 0;
  for (std::size_t row = 0; row < rows.size; ++row) {
    if (!std::isnan(rows.numbers("seeing")[row].value())) ++seen;
  }
  // At least the members of the clique, and some of their children.
  CHECK((seen > 2 + 15 * 12 && seen < rows.size));
  REQUIRE(notes.size() == 1);
  CHECK(notes[0].starts_with("seeing is left out for"));

  // Neither the refusal nor the circuit is worked out again.
  bool has_searched = false;
  const Resources watched{.progress = [&](std::string_view stage, double) {
    has_searched |= stage != "finding what fits" && stage != "answering";
  }};
  const RowAnswerer by_rows = inquiry->for_rows({.shared = query}, watched);
  CHECK(by_rows.answer(query.batch(), watched).list("effects").rows.size == rows.size);
  CHECK_FALSE(has_searched);
}

TEST_CASE("on a wide network, policies and sensitivity need only the outcome's ancestors") {
  const CompiledModel model(Model{wide_clique(), std::nullopt}, kLittleMemory);
  const Network& network = model.network();
  const std::vector<double>& prior = network[variable_at(0)].parameters;
  const std::vector<double>& table = network[variable_at(1)].parameters;
  for (const char* question : {"policy", "sensitivity"}) {
    const Answer answer =
        inquire(question, model, {{"outcome", "v1=s3"}})->answer(Query(network), {});
    CHECK(std::abs(answer.cases.numbers("baseline")[0].value() -
                   (prior[0] * table[3] + prior[1] * table[12 + 3])) < 1e-15);
  }
}

}  // namespace
}  // namespace fulldo::testing
