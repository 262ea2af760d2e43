#include <functional>
#include <string>

#include "fulldo/best_policy.hpp"
#include "fulldo/counterfactual.hpp"
#include "fulldo/fitting.hpp"
#include "fulldo/pictures.hpp"
#include "fulldo/question.hpp"
#include "tests/catch.hpp"

namespace fulldo::testing {
namespace {

/// Empty if `work` throws no Error.
std::string refusal_of(const std::function<void()>& work) {
  try {
    work();
  } catch (const Error& error) {
    return error.what();
  }
  return "";
}

Network cause_and_noisy_gate() {
  return {"gate",
          {{"A", {"no", "yes"}, {}, {0.7, 0.3}},
           {"G", {"no", "yes"}, {VariableId{0}}, {1, 0, 0.2, 0.8, 0.9, 0.1}, Mechanism::kNoisyMax},
           {"Y", {"no", "yes"}, {VariableId{1}}, {0.9, 0.1, 0.2, 0.8}}}};
}

TEST_CASE("a question refuses what only a program can get wrong") {
  const CompiledModel model({cause_and_noisy_gate()});
  const Query query(model.network());
  const Answer answer = inquire("prob", model)->answer(query, {});
  CHECK(refusal_of([&] { (void)answer.cases.numbers("probabilty"); }).ends_with("'probability'?"));
  CHECK(refusal_of([&] {
          (void)inquire("dsep", model, {{"x", "A"}, {"y", "Y"}})->for_rows({query}, {});
        }).starts_with("this question takes no table"));
  CHECK(refusal_of([&] {
          (void)inquire("information", model, {{"target", "A"}, {"target", "Y"}});
        }).ends_with("give it exactly once"));
  CHECK(refusal_of([&] {
          (void)inquire("decide", model, {{"outcome", "Y=yes"}, {"actions", "actions.csv"}});
        }).ends_with("give levers and costs"));
}

TEST_CASE("options and arguments that make no sense are refused") {
  const Network network = cause_and_noisy_gate();
  const VariableId cause{0};
  const auto refuses = [](std::string_view words, const std::function<void()>& work) {
    CHECK_THAT(refusal_of(work), Catch::Matchers::ContainsSubstring(std::string(words)));
  };
  refuses("a number from 0 up", [&] { (void)compile(network, {.max_work = -1}); });
  refuses("it must be over 0", [&] { (void)compile(network, {.queries = 0}); });
  refuses("has no state 2", [&] { (void)declare(network, {.fixed = {{cause, 2}}}); });
  refuses("has 1 weights", [&] { Query(network).observe_likelihood(cause, std::vector{1.0}); });
  refuses("unknown picture format", [&] { (void)lay_out("digraph {}", "jpg"); });
  refuses("is not one world", [&] {
    (void)worlds_of(Query(network).intervene(cause, kEveryState), Suppositions{{VariableId{1}, 0}},
                    {});
  });
  refuses("no values of the leaves", [&] {
    (void)draw_circuit(CompiledModel({network}),
                       Query(network).intervene(VariableId{1}, kEveryState));
  });
  Counts counts = Counts::zero(network);
  counts.entries[0] = -1;
  refuses("a count is negative", [&] { (void)fit_counts(network, counts); });
}

TEST_CASE("the runtime asks for a gate's full table where it needs one") {
  const Network network = cause_and_noisy_gate();
  const std::vector gate = {VariableId{1}};
  Evaluator evaluator(compile(network, {.effort = 0}));
  CHECK(refusal_of([&] {
          (void)best_policies(evaluator, Query(network), {VariableId{2}, 1}, gate);
        }).starts_with("'G' is a gate"));
  CHECK(refusal_of([&] {
          (void)two_worlds(network, {gate, {VariableId{0}}, gate}, Assumption::kMonotone);
        }).ends_with("expand the gate first"));
}

}  // namespace
}  // namespace fulldo::testing
