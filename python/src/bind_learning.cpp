// Graphs, states from data, fitting (whole and in its two steps), and scores.

#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <cstdint>
#include <functional>
#include <optional>

#include "circuits/support/checks.hpp"
#include "fulldo/column_states.hpp"
#include "fulldo/fitting.hpp"
#include "fulldo/graph.hpp"
#include "fulldo/score.hpp"
#include "model/front/column_cells.hpp"
#include "model/front/weight_column.hpp"
#include "python/src/answers.hpp"
#include "python/src/bindings.hpp"
#include "python/src/rows.hpp"

namespace fulldo::python {
namespace {

using Strings = std::vector<std::string>;

const std::string kFramePlace = "the DataFrame";

Engine graph_of(const Strings& variables, const std::vector<Arc>& arcs, const Strings& latent,
                const std::vector<Arc>& confounded, std::uint64_t max_memory) {
  return {{make_graph("graph", {arcs, variables, latent, confounded})}, max_memory};
}

Engine graph_in_file(const std::filesystem::path& path, std::uint64_t max_memory) {
  ReadOptions options = reading_within(max_memory);
  options.tables_optional = true;
  return {without_gil([&] { return read_model(path, options); }), max_memory};
}

Engine graph_in_text(const std::string& text, std::uint64_t max_memory) {
  ReadOptions options = reading_within(max_memory);
  options.encoding = "utf-8";
  options.tables_optional = true;
  return {{without_gil([&] { return parse_network(text, std::nullopt, "<text>", options); })},
          max_memory};
}

bool is_graph(const Engine& engine) { return is_bare_graph(engine.network()); }

/// Each of `columns` is (variable number, cells, weights). The cells are an array of numbers or a
/// list of texts. Without weights they are the variable's states.
Engine states_from(const Engine& graph, nb::handle columns, const Strings& bins) {
  const Call call(1);
  std::vector<ColumnValues> values(graph.network().size());
  for (const nb::handle column : columns) {
    call.resources().progress("finding states", 0);
    ColumnValues& found = values.at(nb::cast<std::size_t>(column[0]));
    if (column[2].is_none()) {
      found.declare(nb::cast<Strings>(column[1]));
      continue;
    }
    const Array<double> weights(column[2]);
    check_size("the array of weights", weights.numbers().size(), nb::len(nb::object(column[1])));
    auto weight = weights.numbers().begin();
    if (nb::isinstance<nb::list>(column[1])) {
      for (const std::string& cell : nb::cast<Strings>(column[1]))
        front::add_cell(found, cell, *weight++);
    } else {
      const Array<double> numbers(column[1]);
      for (const double number : numbers.numbers()) found.add(number, *weight++);
    }
  }
  return graph.with(
      {without_gil([&] { return with_states(graph.compiled(), values, bins, call.resources()); })});
}

std::optional<std::size_t> weight_column(const Engine& engine, const Strings& headings,
                                         const std::optional<std::string>& named,
                                         const Strings& kept) {
  return front::weight_column(headings, named, kept, engine.network(), kFramePlace);
}

/// `numbers` are the column's first cells.
void check_is_no_count(Engine& engine, nb::handle findings, const std::string& heading,
                       nb::handle numbers) {
  const Rows rows(engine, findings, nb::none(), nb::none());
  const Array<double> cells(numbers);
  const std::size_t count = std::min(cells.numbers().size(), rows.size());
  std::vector<State> observed;
  std::vector<State> forced;
  front::check_is_no_count(heading, cells.numbers().first(count), engine.network(),
                           rows.batch(0, count, observed, forced), kFramePlace);
}

/// Calls `add(batch, weights)` for the cases, a tuple of findings, interventions and any weights.
template <class Add>
void for_each_batch(Engine& engine, nb::handle cases, const Call& call, const Add& add) {
  constexpr std::size_t kCellsInAChunk = std::size_t{1} << 18;
  const Rows rows(engine, cases[0], cases[1], nb::none());
  std::optional<Array<double>> weights;
  if (!cases[2].is_none())
    check_size("the array of weights", weights.emplace(cases[2]).numbers().size(), rows.size());
  const auto add_chunk = [&](const Batch& batch, std::size_t first) {
    add(batch, weights ? weights->numbers().subspan(first, batch.rows) : std::span<double>());
    call.resources().progress("counting",
                              static_cast<double>(first) / static_cast<double>(rows.size()));
  };
  without_gil(
      [&] { rows.for_each_chunk(kCellsInAChunk / (engine.network().size() + 1) + 1, add_chunk); });
}

std::optional<VariableId> target_of(const Engine& engine, nb::handle target) {
  return target.is_none() ? std::nullopt : std::optional(variable_of(engine.network(), target));
}

/// The model with other parameters. A circuit keeps its plan, so EM by steps compiles only once.
Engine with_network(const Engine& engine, const Network& network) {
  const std::optional<Circuit>& circuit = engine.model().circuit;
  if (!circuit || !circuit->takes_any_parameters()) return engine.with({network});
  return engine.with({network, without_gil([&] { return circuit->with_parameters(network); })});
}

/// The entries, the log-likelihood, and the rest of Counts as one array, which Python only adds up.
nb::tuple counts(Engine& engine, nb::handle cases, unsigned threads) {
  const Call call(threads);
  CaseTally tally(engine.compiled(), threads);
  for_each_batch(engine, cases, call, std::bind_front(&CaseTally::add, &tally));
  const Counts found =
      without_gil([&] { return tally.counts(engine.network(), call.resources()); });
  std::vector<double> rest = found.rows;
  rest.insert(rest.end(), found.observed.begin(), found.observed.end());
  rest.insert(rest.end(), found.forced.begin(), found.forced.end());
  return nb::make_tuple(array_of(found.entries), found.log_likelihood, array_of(rest));
}

Engine fit_step(const Engine& engine, nb::handle entries, nb::handle rest,
                std::optional<double> prior, unsigned threads) {
  const Network& network = engine.network();
  Counts found = Counts::zero(network);
  const Array<double> counted(entries);
  found.entries.assign(counted.numbers().begin(), counted.numbers().end());
  const Array<double> record(rest);
  std::span<const double> numbers = record.numbers();
  check_size("the array of counts", numbers.size(),
             found.rows.size() + found.observed.size() + found.forced.size());
  for (std::vector<double>* part : {&found.rows, &found.observed, &found.forced}) {
    std::ranges::copy(numbers.first(part->size()), part->begin());
    numbers = numbers.subspan(part->size());
  }
  const Call call(threads);
  return with_network(
      engine, without_gil([&] { return fit_counts(network, found, prior, call.resources()); }));
}

nb::tuple learn_tables(Engine& engine, nb::handle cases, std::optional<double> prior,
                       std::optional<std::size_t> max_iterations, std::optional<double> tolerance,
                       bool random_start, std::uint64_t seed, std::optional<double> held_share,
                       nb::handle target, unsigned threads, nb::handle progress) {
  const Call call(threads);
  const std::optional<VariableId> predicted = target_of(engine, target);
  CaseTally tally(engine.compiled(), threads);
  std::optional<Holdout> holdout;
  if (held_share) holdout.emplace(engine.compiled(), *held_share, seed);
  for_each_batch(engine, cases, call, [&](const Batch& batch, std::span<const double> weights) {
    holdout ? tally.add(batch, holdout->take_from(batch, weights)) : tally.add(batch, weights);
  });
  FitOptions options{.prior = prior,
                     .tolerance = tolerance,
                     .start = random_start ? Start::kRandom : Start::kGiven,
                     .seed = seed};
  options.max_iterations = max_iterations.value_or(options.max_iterations);
  if (!progress.is_none()) {
    options.progress = [&](std::size_t iteration, double log_likelihood) {
      const HeldGil held;
      progress(iteration, log_likelihood);
    };
  }
  const Learned learned = without_gil([&] { return fit(tally, options, call.resources()); });
  Engine fitted = with_network(engine, learned.network);
  nb::object scores = nb::none();
  if (holdout) {
    const Score found =
        without_gil([&] { return holdout->score(fitted.compiled(), predicted, call.resources()); });
    scores = fields_of(engine, answer_of(engine.network(), found), nb::none());
  }
  return nb::make_tuple(std::move(fitted), learned.log_likelihoods, learned.converged, scores);
}

nb::dict score(Engine& engine, nb::handle cases, nb::handle target, unsigned threads) {
  const Call call(threads);
  Scorer scorer(engine.compiled(), target_of(engine, target), call.resources());
  for_each_batch(engine, cases, call, std::bind_front(&Scorer::add, &scorer));
  const Score found = without_gil([&] { return scorer.score(); });
  return fields_of(engine, answer_of(engine.network(), found), nb::none());
}

}  // namespace

void bind_learning(nb::module_& module) {
  define(module, "graph_of", graph_of);
  define(module, "graph_in_file", graph_in_file);
  define(module, "graph_in_text", graph_in_text);
  define(module, "is_graph", is_graph);
  define(module, "states_from", states_from);
  define(module, "weight_column", weight_column);
  define(module, "check_is_no_count", check_is_no_count);
  define(module, "expected_counts", counts);
  define(module, "fit", fit_step);
  define(module, "learn", learn_tables);
  define(module, "score", score);
}

}  // namespace fulldo::python
