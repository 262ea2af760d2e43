#include "bench/timing/shapes.hpp"

#include <algorithm>
#include <optional>
#include <span>

#include "fulldo/evaluator.hpp"
#include "fulldo/prepared_query.hpp"

namespace fulldo::bench {
namespace {

/// An evaluator with buffers for one question, about all the variables that its circuit allows.
class Asker {
 public:
  Asker(const Circuit& circuit, Question question, std::size_t rows, const TimingOptions& options)
      : evaluator_(circuit, {.threads = options.threads}), question_(question), evidence_(rows) {
    if (options.prepares) evaluator_.prepare_repeated_queries();
    for (std::uint32_t v = 0; v < circuit.scope().size() && !is_general(circuit.scope()); ++v) {
      const VariableScope& scope = circuit.scope()[v];
      if (question == Question::kSweep ? scope.lever : scope.target)
        asked_.push_back(VariableId{v});
    }
    const std::size_t size = rows * state_count(circuit.network(), asked_);
    if (question == Question::kMarginals) marginals_.resize(size);
    if (question == Question::kSweep) sweep_.resize(size);
    if (question == Question::kDerivatives) counts_.resize(circuit.network().parameter_count());
  }

  void ask(const Query& query) {
    if (question_ == Question::kProbability) evidence_[0] = evaluator_.probability(query);
    if (question_ == Question::kMarginals)
      evidence_[0] = evaluator_.marginals(query, marginals_, asked_);
    if (question_ == Question::kSweep) evidence_[0] = evaluator_.sweep(query, sweep_, asked_);
  }

  void ask(const Batch& batch) {
    if (question_ == Question::kProbability) evaluator_.probability(batch, evidence_);
    if (question_ == Question::kMarginals)
      evaluator_.marginals(batch, evidence_, marginals_, asked_);
    if (question_ == Question::kSweep) evaluator_.sweep(batch, evidence_, sweep_, asked_);
    if (question_ == Question::kDerivatives)
      evaluator_.add_expected_counts(batch, {}, evidence_, counts_);
  }

  /// Each step asks many queries in turn, since one can take less time than calling a step.
  Steps prepared_steps(const std::vector<Findings>& queries) {
    QueryForm form{.question = question_};
    if (question_ != Question::kProbability) form.asked = asked_;
    for (const auto& [id, state] : queries.front()) form.observed.push_back(id);
    std::vector<State> states;
    for (const Findings& findings : queries) {
      for (const auto& [id, state] : findings) states.push_back(state);
    }
    prepared_.emplace(evaluator_.circuit(), form);
    marginals_.resize(prepared_->answer_count());
    const std::size_t rows = evidence_.size();
    return {queries.size() / rows, [this, rows, states = std::move(states)](std::size_t step) {
              const std::size_t width = prepared_->state_count();
              for (std::size_t row = step * rows; row < (step + 1) * rows; ++row) {
                evidence_[0] = prepared_->run({states.data() + row * width, width}, marginals_);
              }
            }};
  }

  [[nodiscard]] Wide evidence() const { return evidence_[0]; }

 private:
  Evaluator evaluator_;
  Question question_;
  std::vector<VariableId> asked_;
  std::vector<Wide> evidence_;
  std::vector<double> marginals_;
  std::vector<Wide> sweep_;
  std::vector<double> counts_;
  std::optional<PreparedQuery> prepared_;
};

Steps single_steps(Asker& asker, Query& query, const std::vector<Findings>& queries,
                   Pattern pattern) {
  return {queries.size(), [&, pattern](std::size_t step) {
            if (pattern != Pattern::kLeaves) query.clear();
            asker.ask(observe_all(query, queries[step]));
          }};
}

Steps batch_steps(Asker& asker, const Network& network, const std::vector<Findings>& queries,
                  std::size_t rows, bool forces) {
  const std::size_t variables = network.size();
  std::vector<State> table(queries.size() * variables, kNone);
  for (std::size_t row = 0; row < queries.size(); ++row) {
    for (const auto& [id, state] : queries[row]) table[row * variables + index(id)] = state;
  }
  const std::size_t size = rows * variables;
  std::vector<State> forced(forces ? size : 0, kNone);
  const auto actions = shuffled_states(network);
  for (std::size_t row = 0; forces && row < rows; ++row) {
    // A stride that passes over the other states of most variables.
    const auto& [id, state] = actions[row * 7 % actions.size()];
    forced[row * variables + index(id)] = state;
  }
  return {queries.size() / rows,
          [&asker, table = std::move(table), forced, rows, size](std::size_t step) {
            asker.ask(Batch{rows, std::span(table).subspan(step * size, size), forced});
          }};
}

Steps soft_steps(Asker& asker, Query& query, std::size_t count) {
  return {count, [&, weights = std::vector<double>()](std::size_t step) mutable {
            for (const VariableId id : query.network().topological_order()) {
              weights.assign(query.network()[id].states.size(), 0.5);
              weights[(step + index(id)) % weights.size()] = 1;
              query.observe_likelihood(id, weights);
            }
            asker.ask(query);
          }};
}

Steps action_steps(Asker& asker, Query& query, const Findings& findings) {
  observe_all(query, findings);
  return {query.network().state_count(),
          [&, actions = shuffled_states(query.network())](std::size_t step) {
            const auto& [id, state] = actions[step];
            asker.ask(query.intervene(id, state));
            query.intervene(id, kNone);
          }};
}

}  // namespace

Timing time_shape(const Circuit& circuit, const Shape& shape, const TimingOptions& options) {
  const Network& network = circuit.network();
  const bool takes_rows = shape.calls == Calls::kBatch || shape.calls == Calls::kBatchOfActions ||
                          shape.calls == Calls::kPrepared;
  const std::size_t rows = takes_rows ? options.batch_rows : 1;
  std::vector<Findings> queries =
      sample_findings(network, shape.pattern, std::max(options.queries, rows));
  for (Findings& findings : queries) {
    std::erase_if(findings, [&](const auto& finding) {
      return circuit.scope()[index(finding.first)].finding == FindingUse::kNever;
    });
  }
  Asker asker(circuit, shape.question, rows, options);
  Query query(network);

  Steps steps;
  switch (shape.calls) {
    case Calls::kSingle:
      steps = single_steps(asker, query, queries, shape.pattern);
      break;
    case Calls::kPrepared:
      steps = asker.prepared_steps(queries);
      break;
    case Calls::kBatch:
    case Calls::kBatchOfActions:
      steps = batch_steps(asker, network, queries, rows, shape.calls == Calls::kBatchOfActions);
      break;
    case Calls::kAfterOtherPattern:
      steps = single_steps(asker, query, queries, shape.pattern);
      steps.prepare = [&] {
        asker.ask(query.clear().observe(network.topological_order()[0], 0));
        query.clear();
      };
      break;
    case Calls::kSoftFindings:
      steps = soft_steps(asker, query, queries.size());
      break;
    case Calls::kEachAction:
      steps = action_steps(asker, query, queries.front());
      break;
  }

  const StepTimes times = time_steps(steps, options.budget);
  const double to_microseconds = 1e6 / static_cast<double>(rows);
  Timing timing{.first_microseconds = times.first_seconds * to_microseconds,
                .log_probability = asker.evidence().log()};
  for (const double seconds : times.seconds) {
    timing.step_microseconds.push_back(seconds * to_microseconds);
    timing.microseconds += seconds * to_microseconds / static_cast<double>(times.seconds.size());
  }
  return timing;
}

}  // namespace fulldo::bench
