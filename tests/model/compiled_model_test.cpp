#include "fulldo/compiled_model.hpp"

#include <algorithm>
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

TEST_CASE("a derived model is kept by its recipe, until too many others follow") {
  Random random(0);
  const Network network = clique_network(random, 3, 2);
  int made = 0;
  const auto derive = [&](const CompiledModel& model, double recipe) {
    const auto make = [&] {
      ++made;
      return CompiledModel::Derivation(network, {});
    };
    return model.derived({recipe}, make).first;
  };
  const CompiledModel model({network});
  const Circuit first = derive(model, 0).circuit_for({scope_with_state(network, 0)});
  (void)derive(model, 1);
  CHECK(is_same(derive(model, 0).circuit_for({scope_with_state(network, 1)}), first));
  CHECK(made == 2);
  for (int recipe = 2; recipe < 20; ++recipe) (void)derive(model, recipe);
  (void)derive(model, 0);
  CHECK(made == 21);

  SECTION("its circuits do not depend on earlier needs") {
    const CompiledModel derived = derive(model, 0);
    CHECK(is_general(derived.circuit_for({Scope(network.size())}).scope()));
    CHECK(std::ranges::equal(derived.circuit_for({scope_with_state(network, 1)}).image(),
                             first.image()));
  }
  SECTION("one that takes much of the memory makes way for the next") {
    const CompiledModel tight({network}, 4 * first.workspace_bytes());
    (void)derive(tight, 0).circuit_for({scope_with_state(network, 0)});
    (void)derive(tight, 1);
    (void)derive(tight, 0);
    CHECK(made == 24);
  }
}

TEST_CASE("a circuit that maximises serves other states of the same findings") {
  Random random(0);
  const CompiledModel model({clique_network(random, 3, 2)});
  const auto circuit_with = [&](State state) {
    const VariableId asked = variable_at(0);
    Scope scope =
        needed_scope(Question::kMarginals, scope_with_state(model.network(), state), {&asked, 1});
    scope[0].maximised = true;
    return model.circuit_for({scope, true});
  };
  CHECK(is_same(circuit_with(0), circuit_with(1)));
}

TEST_CASE("short tables get a circuit without sparse layers, until there have been many") {
  Random random(0);
  const Network network = clique_network(random, 5, 4);
  const CompiledModel model({network});
  const auto for_table = [&](std::size_t rows) {
    return model.circuit_for({.scope = Scope(network.size()), .queries = model.expect_rows(rows)});
  };
  const Circuit first = for_table(40);
  CHECK(first.statistics().sparse.empty());
  CHECK(is_same(for_table(3), first));
  for (int i = 0; i < 100; ++i) (void)for_table(40);
  CHECK(is_same(for_table(40), first));
  for (int i = 0; i < 400; ++i) (void)for_table(40);
  CHECK(std::ranges::equal(for_table(40).image(), compile(network).image()));
  CHECK_FALSE(for_table(40).statistics().sparse.empty());
}

TEST_CASE("a compile that is stopped leaves the model usable") {
  Random random(0);
  const CompiledModel model({clique_network(random, 3, 2)});
  const Need need{.scope = Scope(model.network().size()), .queries = kCountlessQueries};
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
