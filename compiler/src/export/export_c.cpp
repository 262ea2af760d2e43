#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include "circuits/support/float_guard.hpp"
#include "compiler/src/export/c_interface.hpp"
#include "compiler/src/export/program.hpp"
#include "compiler/src/options.hpp"
#include "compiler/src/with_thresholds.hpp"
#include "fulldo/error.hpp"
#include "fulldo/export.hpp"

namespace fulldo::compiler {
namespace {

/// The largest first, so that a refusal comes early.
constexpr std::array kQuestions = {Question::kSweep, Question::kMarginals, Question::kProbability};

[[noreturn]] void refuse_size(Question question) {
  const char* const name = question == Question::kSweep       ? "the sweep"
                           : question == Question::kMarginals ? "the marginals"
                                                              : "P(e)";
  throw Error(Errc::kTooLarge,
              fmt::format("the C for {} would pass the limit of {} multiply-adds; declare less "
                          "with {}, {} and {}, or link the runtime instead",
                          name, kMaxCExportTerms, setting("observe"), setting("target"),
                          setting("intervene")));
}

CArithmetic arithmetic_for(const Job& job, Question question, std::size_t max_table_bytes) {
  const Thresholds::Exporting& thresholds = job.thresholds.exporting;
  const std::vector<ir::ScalarProgram> programs = candidate_programs(job, question);
  const ir::ScalarProgram* best = nullptr;
  ir::Tabulation best_split;
  for (const ir::ScalarProgram& program : programs) {
    ir::Tabulation split =
        tabulate(program, {max_table_bytes, thresholds.max_rows, thresholds.max_leaf_rows,
                           thresholds.max_filling_terms});
    if (split.terms > kMaxCExportTerms || (best != nullptr && best_split.cost <= split.cost)) {
      continue;
    }
    best = &program;
    best_split = std::move(split);
  }
  if (best == nullptr) refuse_size(question);
  fill_tables(*best, best_split);
  return write_arithmetic(*best, best_split, function_name(question), kCheckedProduct,
                          thresholds.terms_in_a_part);
}

}  // namespace

CExport export_c(const Network& network, const CExportOptions& options,
                 const CompileOptions& compiling, const Thresholds& thresholds) {
  const FloatGuard guard;
  check_prefix(options.prefix);
  if (needs_solving(network))
    return export_c(solved_for(network, compiling), options, compiling, thresholds);
  CompileOptions narrowed = checked_options(network, compiling);
  for (VariableScope& variable : narrowed.scope) {
    variable.swept_only = !options.takes_interventions;
    variable.maximised = false;
  }
  if (network.state_count() > kMaxCExportTerms) {
    throw Error(Errc::kTooLarge, fmt::format("the network has {} states, and C is exported for at "
                                             "most {}; link the runtime instead",
                                             network.state_count(), kMaxCExportTerms));
  }

  const ir::Factors factors(network);
  const CInterface interface(network, narrowed.scope, options.takes_interventions);
  std::string functions;
  bool is_checked = false;
  for (const Question question : kQuestions) {
    const CArithmetic arithmetic =
        arithmetic_for({factors, narrowed, thresholds}, question, options.max_table_bytes);
    functions.insert(0, interface.function(question, arithmetic));
    is_checked |= arithmetic.is_checked;
  }
  functions.pop_back();
  const std::string header = interface.header();
  return {with_prefix(header, options.prefix),
          with_prefix(header + interface.preamble(is_checked) + functions, options.prefix)};
}

}  // namespace fulldo::compiler

fulldo::CExport fulldo::export_c(const Network& network, const CExportOptions& options,
                                 const CompileOptions& compiling) {
  return compiler::export_c(network, options, compiling, {});
}
