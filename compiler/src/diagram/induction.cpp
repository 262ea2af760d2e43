// Variable elimination for influence diagrams (Jensen, Jensen and Dittmer, 1994). Variables go in
// the reverse of the order in which they become known: a chance variable is averaged out, and a
// decision is maximised. The planner's greedy search orders the variables within each stage.
//
// Probabilities and utilities are kept in separate lists of tables, and utilities are conditional
// expectations in their own units. So they are never shifted or rescaled, and a choice that is
// forbidden with -1e23 cannot swallow the utilities of the others.

#include "compiler/src/diagram/induction.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <utility>

#include "circuits/support/assert.hpp"
#include "circuits/support/number_text.hpp"
#include "compiler/src/diagram/buckets.hpp"
#include "compiler/src/diagram/outsides.hpp"
#include "compiler/src/plan/elimination.hpp"
#include "fulldo/error.hpp"

namespace fulldo::solving {

namespace {

struct Inputs : Bucket {
  /// For each choice that follows a policy, that table's place among the chances.
  Variables policies;
};

/// The problem's tables that bear on a utility, a finding or a choice that is asked about.
Inputs input_tables(const Problem& problem, Outlook outlook, Wanted wanted, TableProgram& program) {
  const auto family_table = [&](std::span<const double> entries, std::uint32_t variable) {
    const std::span<const std::uint32_t> parents = problem.parents(variable);
    Variables family(parents.begin(), parents.end());
    family.push_back(variable);
    return program.input(entries, family, problem.pinned);
  };
  Inputs inputs;
  inputs.policies.resize(problem.choices.size());
  std::vector<bool> is_needed = problem.has_finding;
  for (const Gain& gain : problem.gains) {
    inputs.gains.push_back(program.input(gain.values, gain.parents, problem.pinned));
    for (const std::uint32_t parent : gain.parents) is_needed[parent] = true;
  }
  for (std::uint32_t i = outlook.first_open; i < outlook.end_open; ++i) {
    const Choice& choice = problem.choices[i];
    is_needed[choice.variable] = true;
    // This zero gives a choice that bears on nothing its turn all the same.
    Table none = TableProgram::zero();
    none.axes.push_back({choice.variable, 0});
    const bool has_bars = !choice.barred.empty() && wanted == Wanted::kValue;
    inputs.gains.push_back(has_bars ? family_table(choice.barred, choice.variable) : none);
  }
  if (wanted == Wanted::kAllSituations) {
    for (const Choice& choice : problem.choices) is_needed[choice.variable] = true;
  }
  problem.add_ancestors(is_needed);

  const ir::Factors& factors = problem.factors;
  for (std::uint32_t v = 0; v < factors.size(); ++v) {
    const bool has_table =
        !problem.is_forced[v] && factors.cardinality[v] > 1 && !outlook.open_number(problem, v);
    if (!is_needed[v] || !has_table) continue;
    const std::optional<std::uint32_t> choice = problem.choice_of[v];
    if (choice) inputs.policies[*choice] = static_cast<std::uint32_t>(inputs.chances.size());
    const std::span<const double> entries =
        choice ? problem.choices[*choice].policy
               : std::span(factors.theta).subspan(factors.table_offset[v], factors.table_size[v]);
    inputs.chances.push_back(
        {family_table(entries, v), problem.is_pinned(v) ? 0U : 1U, problem.is_pinned(v)});
  }
  for (const auto& [variable, weights] : problem.likelihoods) {
    inputs.chances.push_back({program.input(weights, {&variable, 1}, problem.pinned), 0, true});
  }
  return inputs;
}

std::vector<Potential> potentials_of(const Bucket& inputs) {
  std::vector<Potential> potentials;
  potentials.reserve(inputs.chances.size() + inputs.gains.size());
  for (const Chance& chance : inputs.chances) potentials.push_back({.chance = chance.table});
  for (const Table& gain : inputs.gains) potentials.push_back({.gain = gain});
  return potentials;
}

compiler::Contraction contraction_of(const Problem& problem, const Bucket& inputs) {
  compiler::Contraction tables{problem.factors.cardinality, {}, problem.thresholds};
  const auto add = [&](const Table& table) {
    std::vector<ir::Axis>& axes = tables.leaves.axes.emplace_back();
    axes.reserve(table.axes.size());
    for (const Table::Axis axis : table.axes) axes.push_back({axis.variable, 1});
  };
  for (const Chance& chance : inputs.chances) add(chance.table);
  std::ranges::for_each(inputs.gains, add);
  return tables;
}

}  // namespace

/// Writes the steps that eliminate each variable, and notes which of their results to read.
class Induction::Writer {
 public:
  Writer(Induction& induction, Bucket inputs, const Variables& order)
      : induction_(induction),
        program_(induction.program_),
        buckets_(program_, induction.problem_->factors.size(), order) {
    for (Chance& chance : inputs.chances) buckets_.place(std::move(chance));
    for (Table& gain : inputs.gains) buckets_.place(std::move(gain));
  }

  void average(std::uint32_t variable) {
    Bucket bucket = buckets_.take(variable);
    FULLDO_ASSERT(!bucket.chances.empty());
    if (bucket.gains.empty()) {
      return buckets_.place(buckets_.product(std::move(bucket.chances), variable));
    }
    const Chance joint = buckets_.product(std::move(bucket.chances));
    Chance marginal = buckets_.product({joint}, variable);
    Table gain = buckets_.combine(Arithmetic::kSumOfProducts, joint.table,
                                  buckets_.total(std::move(bucket.gains)), variable);
    if (!marginal.is_all_ones()) {
      gain = buckets_.combine(Arithmetic::kQuotient, gain, marginal.table);
    }
    buckets_.place(std::move(marginal));
    buckets_.place(std::move(gain));
  }

  /// Fills in `options`, unless that is null.
  void maximise(std::uint32_t variable, Options* options) {
    std::vector<Table> gains = gains_of_choice(variable);
    if (options != nullptr) {
      const auto [small, large] = buckets_.in_two(Arithmetic::kMaximumOfSums, std::move(gains));
      options->given = buckets_.variables_of(small, large, variable);
      gains = {keep_worth(*options, variable, small, large)};
      keep_which_are_possible(*options);
    }
    buckets_.place(buckets_.total(std::move(gains), variable));
  }

  /// Once every variable is gone.
  void finish_with_value() {
    Bucket rest = buckets_.take_all();
    keep_value(std::move(rest.gains), {});
    keep_whether_possible(buckets_.product(std::move(rest.chances)).table);
  }

  /// Once only the choice and what it sees are left.
  void finish_with_situations(const Choice& choice) {
    const auto [small, large] =
        buckets_.in_two(Arithmetic::kMaximumOfSums, gains_of_choice(choice.variable));
    Options& options = induction_.options_.front();
    options.given = choice.sees;
    keep_worth(options, choice.variable, small, large);

    Bucket rest = buckets_.take_all();
    keep_value(std::move(rest.gains), choice.sees);
    options.other_utility = induction_.value_;
    keep_probabilities(options, buckets_.product(std::move(rest.chances)).table);
  }

  /// `outside` is the product of every table but the choice's policy.
  void keep_situations(Options& options, const Choice& choice, Potential outside) {
    options.given = choice.sees;
    keep_worth(options, choice.variable, outside.gain, TableProgram::zero());
    keep_value({}, choice.sees);
    options.other_utility = induction_.value_;
    // What a choice sees does not depend on it.
    outside.chance.drop(choice.variable);
    keep_probabilities(options, outside.chance);
  }

 private:
  /// A choice's effects are gone before its turn, so the probabilities that are left are the same
  /// for all its options.
  std::vector<Table> gains_of_choice(std::uint32_t variable) {
    Bucket bucket = buckets_.take(variable);
    for (Chance& chance : bucket.chances) {
      chance.table.drop(variable);
      buckets_.place(std::move(chance));
    }
    return std::move(bucket.gains);
  }

  Table keep_worth(Options& options, std::uint32_t variable, const Table& a, const Table& b) {
    Variables axes = options.given;
    axes.insert(axes.begin(), variable);
    Table table = program_.combine(Arithmetic::kMaximumOfSums, a, b, axes);
    options.worth = program_.keep(table);
    return table;
  }

  void keep_which_are_possible(Options& options) {
    const auto is_given = [&](Table::Axis axis) {
      return std::ranges::count(options.given, axis.variable) > 0;
    };
    std::vector<Chance> within;
    for (const std::uint32_t variable : options.given) {
      for (const Chance& chance : buckets_.of(variable).chances) {
        if (std::ranges::all_of(chance.table.axes, is_given)) within.push_back(chance);
      }
    }
    const Table joint = buckets_.product(std::move(within)).table;
    options.is_possible =
        program_.keep(program_.combine(Arithmetic::kQuotient, joint, joint, options.given));
  }

  void keep_probabilities(Options& options, const Table& joint) {
    Table evidence = joint;
    for (const std::uint32_t seen : buckets_.variables_of(joint, joint)) {
      evidence = buckets_.combine(Arithmetic::kSumOfProducts, evidence, TableProgram::one(), seen);
    }
    options.probabilities =
        program_.keep(program_.combine(Arithmetic::kQuotient, joint, evidence, options.given));
    keep_whether_possible(evidence);
  }

  void keep_value(std::vector<Table> gains, const Variables& axes) {
    induction_.value_ = program_.keep(program_.combine(
        Arithmetic::kMaximumOfSums, buckets_.total(std::move(gains)), TableProgram::zero(), axes));
  }

  /// P(e) itself may be too small for a result to hold.
  void keep_whether_possible(const Table& evidence) {
    induction_.is_possible_ =
        program_.keep(buckets_.combine(Arithmetic::kQuotient, evidence, evidence));
  }

  Induction& induction_;
  TableProgram& program_;
  Buckets buckets_;
};

void Induction::write(Outlook outlook, Wanted wanted, std::size_t attempt, Random& random) {
  const Problem& problem = *problem_;
  Inputs inputs = input_tables(problem, outlook, wanted, program_);
  const Variables stages = outlook.stages(problem);
  const compiler::EliminationOrder order = compiler::greedy_order(
      contraction_of(problem, inputs), compiler::options_for_attempt(attempt, random, stages));
  writing_terms_ = order.work;
  is_complete_ = order.is_complete;
  if (!is_complete_) return;

  if (wanted == Wanted::kAllSituations) {
    const std::vector<Potential> outsides =
        write_outsides(problem, program_, potentials_of(inputs), inputs.policies, order.variables);
    options_.resize(outsides.size());
    Writer writer(*this, {}, order.variables);
    for (std::size_t i = 0; i < outsides.size(); ++i) {
      writer.keep_situations(options_[i], problem.choices[i], outsides[i]);
    }
    return;
  }
  options_.resize(outlook.end_open - outlook.first_open);
  Writer writer(*this, std::move(inputs), order.variables);
  for (const std::uint32_t variable : order.variables) {
    if (wanted == Wanted::kSituations && stages[variable] > 0) {
      return writer.finish_with_situations(problem.choices[outlook.first_open]);
    }
    if (const std::optional<std::uint32_t> open = outlook.open_number(problem, variable)) {
      writer.maximise(variable, wanted == Wanted::kValueAndOptions ? &options_[*open] : nullptr);
    } else {
      writer.average(variable);
    }
  }
  writer.finish_with_value();
}

Induction::Induction(const Problem& problem, Outlook outlook, Wanted wanted) : Induction(problem) {
  FULLDO_ASSERT(wanted != Wanted::kSituations || outlook.end_open == outlook.first_open + 1);
  const compiler::Thresholds::Solving& thresholds = problem.thresholds.solving;
  Random random(0);
  const auto write_counted = [&](Induction& induction, std::size_t attempt) {
    induction.write(outlook, wanted, attempt, random);
    return induction.writing_terms_ +
           thresholds.terms_to_write_a_step * static_cast<double>(induction.program_.step_count());
  };
  double writing = write_counted(*this, 0);
  for (std::size_t attempt = 1;
       is_complete_ && attempt < thresholds.max_orders &&
       terms() > thresholds.terms_worth_an_order * static_cast<double>(attempt);
       ++attempt) {
    Induction other(problem);
    writing += write_counted(other, attempt);
    if (other.terms() < terms()) *this = std::move(other);
  }
  writing_terms_ = writing;
}

double Induction::terms() const {
  if (!is_complete_) return std::numeric_limits<double>::infinity();
  return program_.terms() +
         problem_->thresholds.solving.terms_per_step * static_cast<double>(program_.step_count());
}

double Induction::peak_bytes() const {
  return is_complete_ ? program_.peak_entries() * sizeof(double)
                      : std::numeric_limits<double>::infinity();
}

void Induction::check_room(std::size_t number_bytes) const {
  const auto limit = static_cast<double>(problem_->options.max_memory_bytes);
  const auto bytes = [&](double entries) { return entries * static_cast<double>(number_bytes); };
  // The first test is the quicker one, for a search that runs many small inductions.
  if (is_complete_ &&
      (bytes(2 * program_.terms()) <= limit || bytes(program_.peak_entries()) <= limit)) {
    return;
  }
  problem_->refuse_memory(is_complete_ ? describe_bytes(bytes(program_.peak_entries()))
                                       : "more than 1 PiB");
}

void Induction::run() {
  const TableProgram::Progress progress = [&](double done) {
    if (problem_->options.progress) problem_->options.progress("solving the diagram", done);
  };
  check_room(sizeof(double));
  // What underflows is negligible, unless findings rule out all that is likelier.
  if (std::ranges::count(problem_->has_finding, true) == 0) {
    program_.run(progress);
  } else if (!program_.run_in_range<double>(progress)) {
    check_room(sizeof(long double));
    if (!program_.run_in_range<long double>(progress)) {
      throw Error(Errc::kTooLarge,
                  "the findings are too improbable for the numbers that a diagram is solved with; "
                  "give fewer of them");
    }
  }
  if (program_.result(is_possible_).front() == 0) reject_impossible_findings();
  if (!std::ranges::all_of(program_.result(value_), [](double x) { return std::isfinite(x); })) {
    throw Error(Errc::kTooLarge,
                "the utilities add up to more than a double holds; scale them down");
  }
}

}  // namespace fulldo::solving
