#include "fulldo/compiled_model.hpp"

#include <stdexcept>
#include <thread>
#include <vector>

#include "fulldo/needed_scope.hpp"
#include "fulldo/query.hpp"
#include "tests/catch.hpp"
#include "tests/inference/generators.hpp"
#include "tests/inference/refusal.hpp"

namespace fulldo::testing {
namespace {

bool is_same(const Circuit& a, const Circuit& b) { return a.image().data() == b.image().data(); }

Scope scope_with_state(const Network& network, State state) {
  return Query(network).observe(variable_at(5), state).narrowest_scope();
}

TEST_CASE("a model's circuit is reused for the queries it covers, and replaced for others") {
  Random random(0);
  const Network network = clique_network(random, 3, 2);
  const Scope narrow = scope_with_state(network, 1);
  const Circuit own = compile(network, {.scope = narrow});
  const CompiledModel model({network, own});

  CHECK(is_same(model.circuit_for({narrow}), own));
  const Scope wider = needed_scope(Question::kSweep, narrow, {});
  CHECK_FALSE(covers(own.scope(), wider));
  CHECK(covers(model.circuit_for({wider}).scope(), wider));
}

TEST_CASE("the first need compiles for itself, and a second for all queries") {
  Random random(0);
  const Network network = clique_network(random, 3, 2);
  const CompiledModel model({network});

  const Circuit first = model.circuit_for({scope_with_state(network, 1)});
  CHECK_FALSE(is_general(first.scope()));
  CHECK_FALSE(is_general(
      model.circuit_for({.scope = scope_with_state(network, 0), .is_aside = true}).scope()));
  CHECK(is_same(model.circuit_for({scope_with_state(network, 1)}), first));

  const Circuit second = model.circuit_for({scope_with_state(network, 0)});
  CHECK(is_general(second.scope()));
  CHECK(is_same(model.circuit_for({Scope(network.size())}), second));
}

TEST_CASE("thousands of needs get a circuit with sparse layers, once") {
  Random random(0);
  const Network network = clique_network(random, 3, 2);
  const CompiledModel model({network});
  const auto after_needs = [&](int count) {
    for (int i = 0; i < count; ++i) (void)model.circuit_for({scope_with_state(network, i % 2)});
    return model.circuit_for({Scope(network.size())});
  };
  CHECK(after_needs(100).statistics().sparse.empty());
  const Circuit searched = after_needs(3000);
  CHECK_FALSE(searched.statistics().sparse.empty());
  CHECK(is_same(after_needs(3000), searched));
}

TEST_CASE("a compile that is stopped leaves the model usable") {
  Random random(0);
  const CompiledModel model({clique_network(random, 3, 2)});
  const Need need{.scope = Scope(model.network().size()), .is_reused = true};
  const Resources stopping{
      .progress = [](std::string_view, double) { throw std::runtime_error("stop"); }};
  CHECK_THROWS_AS(model.circuit_for(need, stopping), std::runtime_error);
  CHECK(is_general(model.circuit_for(need).scope()));
}

TEST_CASE("only the gates that are named get full tables, and only if those fit") {
  Random random(0);
  std::vector<Variable> variables;
  std::vector<VariableId> causes;
  while (causes.size() < 16) {
    causes.push_back(variable_at(variables.size()));
    variables.push_back(random_variable(random, variables, 2, {}));
  }
  variables.push_back(random_variable(random, variables, 2, {causes[0]}, Mechanism::kNoisyMax));
  variables.push_back(random_variable(random, variables, 2, causes, Mechanism::kNoisyMax));
  const CompiledModel model({Network("", variables)}, 4'000'000);

  const Network expanded = model.with_full_tables({{variable_at(16)}}).network();
  CHECK(expanded[variable_at(16)].mechanism == Mechanism::kTable);
  CHECK(expanded[variable_at(17)].mechanism == Mechanism::kNoisyMax);
  CHECK(refusal([&] { (void)model.with_full_tables(); }, "full table of the gate 'v17'") ==
        Errc::kTooLarge);
}

TEST_CASE("threads that share a model get the answers of one") {
  Random random(1);
  const Network network = clique_network(random, 3, 2);
  const CompiledModel model({network});
  Evaluator alone(compile(network));
  const auto query_for = [&](std::size_t i) {
    return Query(network).observe(variable_at(i % 6), static_cast<State>(i % 2));
  };
  std::vector<double> found(48);
  {
    std::vector<std::jthread> threads;
    threads.reserve(4);
    for (std::size_t start = 0; start < 4; ++start) {
      threads.emplace_back([&, start] {
        for (std::size_t i = start; i < found.size(); i += 4) {
          const Query query = query_for(i);
          found[i] = model.run(
              {.threads = 1}, [&] { return Need{query.narrowest_scope()}; },
              [&](Evaluator& evaluator) { return evaluator.probability(query).value(); });
        }
      });
    }
  }
  for (std::size_t i = 0; i < found.size(); ++i) {
    CHECK(std::abs(found[i] / alone.probability(query_for(i)).value() - 1) < 1e-12);
  }
}

}  // namespace
}  // namespace fulldo::testing
