// Fits a question's scalar circuit to the arguments and the answers of an exported function.

#include "compiler/src/export/program.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "circuits/support/assert.hpp"
#include "compiler/src/export/factoring.hpp"
#include "compiler/src/plan/graph.hpp"
#include "compiler/src/plan/parents_first.hpp"
#include "compiler/src/plan/search.hpp"
#include "compiler/src/scalar/lowering.hpp"
#include "fulldo/export.hpp"

namespace fulldo::compiler {
namespace {

class ProgramBuilder {
 public:
  ProgramBuilder(const Job& job, Question question, const QuestionCircuit& source)
      : factors_(job.factors),
        scope_(job.options.scope),
        question_(question),
        source_(source),
        circuit_(source.rooted.circuit.first_sum() - 1) {}

  ir::ScalarProgram run(std::span<const std::uint32_t> leaves) && {
    for (const ir::StateLeaf leaf : source_.indicators) add_input(leaf, false);
    for (const ir::StateLeaf leaf : source_.interventions) add_input(leaf, true);
    copy_sums();
    program_.outputs.push_back(output(0));
    std::size_t lambda = 0;
    for (std::uint32_t variable = 0; variable < factors_.visible; ++variable) {
      while (lambda < source_.indicators.size() && source_.indicators[lambda].variable < variable)
        ++lambda;
      if (!is_answered(scope_[variable], question_)) continue;
      // The plan holds every variable that can reach the evidence.
      const bool reads_derivatives = ir::full_do_branch(std::ranges::binary_search(
                                         leaves, variable)) == ir::FullDoBranch::kSumOfDerivatives;
      for (std::uint32_t state = 0; state < factors_.cardinality[variable]; ++state) {
        program_.outputs.push_back(reads_derivatives ? answer(variable, state, lambda) : output(0));
      }
    }
    program_.circuit = std::move<ir::Sums&>(circuit_);
    program_.list_needed_sums();
    return std::move(program_);
  }

 private:
  void add_input(ir::StateLeaf leaf, bool is_intervention) {
    std::vector<ir::Argument>& arguments = program_.arguments;
    const bool is_optional = is_intervention || !scope_[leaf.variable].is_always_observed();
    if (arguments.empty() || arguments.back().variable != leaf.variable ||
        arguments.back().is_intervention != is_intervention) {
      arguments.push_back({leaf.variable, is_intervention, is_optional ? -1 : 0,
                           factors_.cardinality[leaf.variable] + (is_optional ? 1 : 0)});
    }
    const auto number = static_cast<std::uint32_t>(program_.inputs.size());
    program_.inputs.push_back(
        {static_cast<std::uint32_t>(arguments.size() - 1), leaf.state, is_intervention});
    copies_.push_back(arguments.back().settings == 1 ? ScalarCircuit::kOne
                                                     : ScalarCircuit::input(number).node);
  }

  void copy_sums() {
    const ScalarCircuit& circuit = source_.rooted.circuit;
    FULLDO_ASSERT(copies_.size() == circuit.first_sum());
    const std::vector<std::uint32_t> reads = source_.rooted.count_reads();
    copies_.resize(circuit.node_count());
    Factoring factoring(circuit_, program_.inputs);
    std::vector<ScalarTerm> terms;
    for (std::uint32_t node = circuit.first_sum(); node < circuit.node_count(); ++node) {
      if (reads[node] == 0) continue;
      terms.clear();
      for (const auto [first, second, weight] : circuit.terms(node)) {
        terms.push_back({copies_[first], copies_[second], weight});
      }
      copies_[node] = factoring.add_sum(terms);
    }
  }

  [[nodiscard]] std::uint32_t output(std::size_t number) const {
    const std::uint32_t node = source_.rooted.outputs[number];
    return node == kZeroNode ? kZeroNode : copies_[node];
  }

  /// The source leaves out the marginal of an observed variable, which is λ times P(e).
  std::uint32_t answer(std::uint32_t variable, std::uint32_t state, std::size_t first_lambda) {
    const VariableScope& entry = scope_[variable];
    if (question_ == Question::kSweep || !entry.is_always_observed()) {
      return output(1 + factors_.state_offset[variable] + state);
    }
    const std::uint32_t evidence = output(0);
    if (entry.finding == FindingUse::kFixed) {
      return std::cmp_equal(state, entry.fixed_state) ? evidence : kZeroNode;
    }
    if (evidence == kZeroNode) return kZeroNode;
    return circuit_.product({1, copies_[1 + first_lambda + state]}, {1, evidence}).node;
  }

  const ir::Factors& factors_;
  const Scope& scope_;
  Question question_;
  const QuestionCircuit& source_;
  /// For each node of the source, the program's node of the same value.
  std::vector<std::uint32_t> copies_{ScalarCircuit::kOne};
  ScalarCircuit circuit_;
  ir::ScalarProgram program_;
};

/// Dense layers drop an observed variable's axis, but a scalar circuit keeps it, so the plan must
/// too.
CompileOptions planning_options(CompileOptions options) {
  for (VariableScope& variable : options.scope) {
    if (variable.finding == FindingUse::kRequired) variable.finding = FindingUse::kOptional;
  }
  return options;
}

}  // namespace

bool is_answered(const VariableScope& variable, Question question) {
  return (question == Question::kMarginals && variable.target) ||
         (question == Question::kSweep && variable.lever);
}

std::vector<ir::ScalarProgram> candidate_programs(const Job& job, Question question) {
  const ir::Factors& factors = job.factors;
  const CompileOptions& options = job.options;
  const Thresholds::Exporting& thresholds = job.thresholds.exporting;
  const std::vector<std::uint32_t> leaves = needed_variables(factors, options.scope, question);
  const Request request(factors, options.scope, leaves, question, Generality::kInterventions);
  const TermSearch search{factors, options.scope, request.zeros(factors),
                          job.bytes_for(thresholds.share_of_memory),
                          thresholds.found_ratio * kMaxCExportTerms};
  std::vector<ir::ScalarProgram> programs;
  std::size_t terms_in_all = 0;
  const auto add = [&](const std::optional<ir::Plan>& plan) {
    std::optional<SparseTerms> terms = plan ? find_terms(*plan, search) : std::nullopt;
    if (!terms || static_cast<double>(terms->kept) > thresholds.kept_ratio * kMaxCExportTerms)
      return;
    terms_in_all += terms->kept;
    const QuestionCircuit circuit = lower(*plan, *std::move(terms), search, request);
    programs.push_back(ProgramBuilder(job, question, circuit).run(leaves));
  };

  // A quick plan comes first, so that a refusal does not wait for a long search.
  CompileOptions planning = planning_options(options);
  planning.effort = 0;
  if (PlanSearch quick({factors, planning, job.thresholds}, leaves);
      quick.cost() < thresholds.max_dense_cost) {
    add(std::move(quick).finish());
  }
  if (programs.empty()) {
    for (const ir::Plan& plan : parents_first_plans(factors, planning.scope, leaves)) add(plan);
    return programs;
  }
  planning.effort = options.effort;
  for (std::size_t i = 0; options.effort > 0 && i < thresholds.max_plans; ++i, ++planning.seed) {
    add(PlanSearch({factors, planning, job.thresholds}, leaves).finish());
    if (terms_in_all > thresholds.terms_in_all_plans) break;
  }
  return programs;
}

}  // namespace fulldo::compiler
