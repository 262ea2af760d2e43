// Variable elimination for influence diagrams (Jensen, Jensen and Dittmer, 1994). Variables go in
// the reverse of the order in which they become known: a chance variable is averaged out, and a
// decision is maximised. The planner's greedy search orders the variables within each stage.
//
// Probabilities and utilities are kept in separate lists of tables, and utilities are conditional
// expectations in their own units. So they are never shifted or rescaled, and a choice that is
// forbidden with -1e23 cannot swallow the utilities of the others.

#include "compiler/src/diagram/induction.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <optional>
#include <utility>

#include "circuits/support/assert.hpp"
#include "compiler/src/plan/elimination.hpp"
#include "compiler/src/refusal.hpp"
#include "fulldo/error.hpp"

namespace fulldo::solving {

/// Writes the program for one order of elimination.
class Induction::Writer {
 public:
  Writer(Induction& induction, Outlook outlook, Wanted wanted)
      : induction_(induction),
        problem_(*induction.problem_),
        program_(induction.program_),
        outlook_(outlook),
        wanted_(wanted),
        zero_(program_.zero()),
        one_(program_.one()) {
    add_tables();
  }

  void write(std::size_t attempt, Random& random) {
    const Variables stages = find_stages();
    const compiler::EliminationOrder order = compiler::greedy_order(
        contraction(), compiler::options_for_attempt(attempt, random, stages));
    induction_.is_complete_ = order.is_complete;
    if (!order.is_complete) return;
    fill_buckets(order.variables);
    induction_.options_.resize(outlook_.end_open - outlook_.first_open);
    for (const std::uint32_t variable : order.variables) {
      if (wanted_ == Wanted::kSituations && stages[variable] > 0) return write_situations();
      const std::optional<std::uint32_t> open = open_number(variable);
      open ? maximise(variable, *open) : average(variable);
    }
    induction_.value_ = program_.keep(
        program_.combine(Arithmetic::kMaximumOfSums, total(buckets_.back().gains), zero_, {}));
    keep_whether_possible(product(buckets_.back().chances).table);
  }

 private:
  /// A product of conditional probabilities, with some variables summed out.
  struct Chance {
    Table table;
    /// How many of the variables whose probabilities it gives are still axes. If none are, and it
    /// holds no finding, it is all ones.
    std::size_t heads = 0;
    bool has_finding = false;
  };

  /// The tables whose first variable to go is the same.
  struct Bucket {
    std::vector<Chance> chances;
    std::vector<Table> gains;
  };

  [[nodiscard]] std::optional<std::uint32_t> open_number(std::uint32_t variable) const {
    const std::optional<std::uint32_t> choice = problem_.choice_of[variable];
    if (!choice || *choice < outlook_.first_open || *choice >= outlook_.end_open)
      return std::nullopt;
    return *choice - outlook_.first_open;
  }

  Table family_table(std::span<const double> entries, std::uint32_t variable) {
    const std::span<const std::uint32_t> parents = problem_.parents(variable);
    Variables family(parents.begin(), parents.end());
    family.push_back(variable);
    return program_.input(entries, family, problem_.pinned);
  }

  void add_tables() {
    std::vector<bool> is_needed = problem_.has_finding;
    for (const Gain& gain : problem_.gains) {
      inputs_.gains.push_back(program_.input(gain.values, gain.parents, problem_.pinned));
      for (const std::uint32_t parent : gain.parents) is_needed[parent] = true;
    }
    for (std::uint32_t i = outlook_.first_open; i < outlook_.end_open; ++i) {
      const Choice& choice = problem_.choices[i];
      is_needed[choice.variable] = true;
      // This zero gives a choice that bears on nothing its turn all the same.
      Table none = zero_;
      none.axes.push_back({choice.variable, 0});
      inputs_.gains.push_back(choice.barred.empty() || wanted_ != Wanted::kValue
                                  ? none
                                  : family_table(choice.barred, choice.variable));
    }
    problem_.add_ancestors(is_needed);

    const ir::Factors& factors = problem_.factors;
    for (std::uint32_t v = 0; v < factors.size(); ++v) {
      if (!is_needed[v] || problem_.is_forced[v] || factors.cardinality[v] == 1 || open_number(v))
        continue;
      const std::optional<std::uint32_t> choice = problem_.choice_of[v];
      const std::span<const double> entries =
          choice ? problem_.choices[*choice].policy
                 : std::span(factors.theta).subspan(factors.table_offset[v], factors.table_size[v]);
      inputs_.chances.push_back(
          {family_table(entries, v), problem_.is_pinned(v) ? 0U : 1U, problem_.is_pinned(v)});
    }
    for (const auto& [variable, weights] : problem_.likelihoods) {
      inputs_.chances.push_back(
          {program_.input(weights, {&variable, 1}, problem_.pinned), 0, true});
    }
  }

  /// Stage 0 has what no open choice knows, 1 the last choice, 2 what it learnt last, and so on.
  [[nodiscard]] Variables find_stages() const {
    const std::uint32_t count = outlook_.end_open - outlook_.first_open;
    // For each variable, the first open choice that could know it, and the first that does.
    Variables earliest(problem_.factors.size());
    Variables known_to(problem_.factors.size(), count);
    for (const std::uint32_t variable : problem_.order) {
      const std::optional<std::uint32_t> open = open_number(variable);
      for (const std::uint32_t parent : problem_.parents(variable)) {
        earliest[variable] = std::max(earliest[variable], earliest[parent]);
        if (open) known_to[parent] = std::min(known_to[parent], *open);
      }
      if (open) earliest[variable] = *open + 1;
    }
    Variables stages(problem_.factors.size());
    for (std::uint32_t variable = 0; variable < stages.size(); ++variable) {
      const std::optional<std::uint32_t> open = open_number(variable);
      const std::uint32_t first =
          std::min(known_to[variable], earliest[variable] + outlook_.horizon);
      stages[variable] = open ? 2 * (count - *open) - 1 : 2 * (count - first);
    }
    return stages;
  }

  [[nodiscard]] compiler::Contraction contraction() const {
    compiler::Contraction tables{problem_.factors.cardinality, {}, problem_.thresholds};
    const auto add = [&](const Table& table) {
      std::vector<ir::Axis>& axes = tables.leaves.axes.emplace_back();
      axes.reserve(table.axes.size());
      for (const Table::Axis axis : table.axes) axes.push_back({axis.variable, 1});
    };
    for (const Chance& chance : inputs_.chances) add(chance.table);
    std::ranges::for_each(inputs_.gains, add);
    return tables;
  }

  void fill_buckets(const Variables& order) {
    turn_.resize(problem_.factors.size());
    for (std::uint32_t turn = 0; turn < order.size(); ++turn) turn_[order[turn]] = turn;
    buckets_.resize(order.size() + 1);
    for (Chance& chance : inputs_.chances) place(std::move(chance));
    for (Table& gain : inputs_.gains) place(std::move(gain));
  }

  /// The last bucket takes the tables that have no axes.
  Bucket& bucket_for(const Table& table) {
    std::size_t first = buckets_.size() - 1;
    for (const Table::Axis axis : table.axes)
      first = std::min<std::size_t>(first, turn_[axis.variable]);
    return buckets_[first];
  }
  void place(Chance chance) {
    if (chance.heads > 0 || chance.has_finding)
      bucket_for(chance.table).chances.push_back(std::move(chance));
  }
  void place(Table gain) { bucket_for(gain).gains.push_back(std::move(gain)); }

  /// The axes of the result stand in the order of elimination, so the next to go is the slowest.
  Table combine(Arithmetic arithmetic, const Table& a, const Table& b,
                std::optional<std::uint32_t> reduced = std::nullopt) {
    list_variables(a, b, reduced, scratch_);
    return program_.combine(arithmetic, a, b, scratch_, reduced);
  }

  [[nodiscard]] Variables variables_of(const Table& a, const Table& b,
                                       std::optional<std::uint32_t> except) const {
    Variables variables;
    list_variables(a, b, except, variables);
    return variables;
  }

  void list_variables(const Table& a, const Table& b, std::optional<std::uint32_t> except,
                      Variables& variables) const {
    variables.clear();
    for (const Table* table : {&a, &b}) {
      for (const Table::Axis axis : table->axes) {
        if (axis.variable != except) variables.push_back(axis.variable);
      }
    }
    std::ranges::sort(variables, {}, [&](std::uint32_t variable) { return turn_[variable]; });
    variables.erase(std::ranges::unique(variables).begin(), variables.end());
  }

  /// Combines all but the largest of `tables`, the smallest first. Returns that and the largest.
  std::pair<Table, Table> in_two(Arithmetic arithmetic, std::vector<Table> tables) {
    const Table& neutral = arithmetic == Arithmetic::kSumOfProducts ? one_ : zero_;
    if (tables.empty()) return {neutral, neutral};
    if (tables.size() == 1) return {neutral, std::move(tables.front())};
    std::ranges::stable_sort(tables, {},
                             [&](const Table& table) { return program_.size_of(table); });
    for (std::size_t i = 1; i + 1 < tables.size(); ++i)
      tables[0] = combine(arithmetic, tables[0], tables[i]);
    return {std::move(tables.front()), std::move(tables.back())};
  }

  Table all_of(Arithmetic arithmetic, std::vector<Table> tables,
               std::optional<std::uint32_t> reduced) {
    if (tables.size() == 1 && !reduced) return std::move(tables.front());
    const auto [small, large] = in_two(arithmetic, std::move(tables));
    return combine(arithmetic, small, large, reduced);
  }

  Table total(std::vector<Table> gains, std::optional<std::uint32_t> maximised = std::nullopt) {
    return all_of(Arithmetic::kMaximumOfSums, std::move(gains), maximised);
  }

  Chance product(std::vector<Chance> chances, std::optional<std::uint32_t> summed = std::nullopt) {
    Chance result;
    std::vector<Table> tables;
    tables.reserve(chances.size());
    for (Chance& chance : chances) {
      result.heads += chance.heads;
      result.has_finding |= chance.has_finding;
      tables.push_back(std::move(chance.table));
    }
    if (summed) --result.heads;
    const bool is_all_ones = result.heads == 0 && !result.has_finding;
    result.table =
        is_all_ones ? one_ : all_of(Arithmetic::kSumOfProducts, std::move(tables), summed);
    return result;
  }

  void average(std::uint32_t variable) {
    Bucket bucket = std::move(buckets_[turn_[variable]]);
    FULLDO_ASSERT(!bucket.chances.empty());
    if (bucket.gains.empty()) return place(product(std::move(bucket.chances), variable));
    const Chance joint = product(std::move(bucket.chances));
    Chance marginal = product({joint}, variable);
    Table gain =
        combine(Arithmetic::kSumOfProducts, joint.table, total(std::move(bucket.gains)), variable);
    if (marginal.table.buffer != one_.buffer)
      gain = combine(Arithmetic::kQuotient, gain, marginal.table);
    place(std::move(marginal));
    place(std::move(gain));
  }

  /// A choice's effects are gone before its turn, so the probabilities that are left are the same
  /// for all its options.
  std::vector<Table> gains_of_choice(std::uint32_t variable) {
    Bucket bucket = std::move(buckets_[turn_[variable]]);
    for (Chance& chance : bucket.chances) {
      chance.table.drop(variable);
      place(std::move(chance));
    }
    return std::move(bucket.gains);
  }

  void maximise(std::uint32_t variable, std::uint32_t open) {
    std::vector<Table> gains = gains_of_choice(variable);
    if (wanted_ == Wanted::kValueAndOptions) {
      const auto [small, large] = in_two(Arithmetic::kMaximumOfSums, std::move(gains));
      gains = {keep_options(open, variable, small, large, variables_of(small, large, variable))};
      keep_which_are_possible(induction_.options_[open]);
    }
    place(total(std::move(gains), variable));
  }

  Table keep_options(std::uint32_t open, std::uint32_t variable, const Table& a, const Table& b,
                     Variables given) {
    Options& options = induction_.options_[open];
    options.given = given;
    given.insert(given.begin(), variable);
    Table table = program_.combine(Arithmetic::kMaximumOfSums, a, b, given);
    options.worth = program_.keep(table);
    return table;
  }

  void keep_which_are_possible(Options& options) {
    const auto is_given = [&](Table::Axis axis) {
      return std::ranges::count(options.given, axis.variable) > 0;
    };
    std::vector<Table> within;
    for (const std::uint32_t variable : options.given) {
      for (const Chance& chance : buckets_[turn_[variable]].chances) {
        if (std::ranges::all_of(chance.table.axes, is_given)) within.push_back(chance.table);
      }
    }
    const Table joint = all_of(Arithmetic::kSumOfProducts, std::move(within), std::nullopt);
    options.is_possible =
        program_.keep(program_.combine(Arithmetic::kQuotient, joint, joint, options.given));
  }

  void write_situations() {
    const Choice& choice = problem_.choices[outlook_.first_open];
    const auto [small, large] =
        in_two(Arithmetic::kMaximumOfSums, gains_of_choice(choice.variable));
    keep_options(0, choice.variable, small, large, choice.sees);

    Bucket rest;
    for (Bucket& bucket : std::span(buckets_).subspan(turn_[choice.variable] + 1)) {
      std::ranges::move(bucket.chances, std::back_inserter(rest.chances));
      std::ranges::move(bucket.gains, std::back_inserter(rest.gains));
    }
    induction_.value_ = program_.keep(program_.combine(
        Arithmetic::kMaximumOfSums, total(std::move(rest.gains)), zero_, choice.sees));
    const Table joint = product(std::move(rest.chances)).table;
    Table evidence = joint;
    for (const std::uint32_t seen : variables_of(joint, one_, std::nullopt)) {
      evidence = combine(Arithmetic::kSumOfProducts, evidence, one_, seen);
    }
    induction_.probabilities_ =
        program_.keep(program_.combine(Arithmetic::kQuotient, joint, evidence, choice.sees));
    keep_whether_possible(evidence);
  }

  /// P(e) itself may be too small for a result to hold.
  void keep_whether_possible(const Table& evidence) {
    induction_.is_possible_ = program_.keep(combine(Arithmetic::kQuotient, evidence, evidence));
  }

  Induction& induction_;
  const Problem& problem_;
  TableProgram& program_;
  Outlook outlook_;
  Wanted wanted_;
  Table zero_;
  Table one_;
  Bucket inputs_;
  /// For each variable, its place in the order of elimination.
  Variables turn_;
  std::vector<Bucket> buckets_;
  Variables scratch_;
};

Induction::Induction(const Problem& problem, Outlook outlook, Wanted wanted) : Induction(problem) {
  FULLDO_ASSERT(wanted != Wanted::kSituations || outlook.end_open == outlook.first_open + 1);
  const compiler::Thresholds::Solving& thresholds = problem.thresholds.solving;
  Random random(0);
  Writer(*this, outlook, wanted).write(0, random);
  for (std::size_t attempt = 1;
       is_complete_ && attempt < thresholds.max_orders &&
       terms() > thresholds.terms_worth_an_order * static_cast<double>(attempt);
       ++attempt) {
    Induction other(problem);
    Writer(other, outlook, wanted).write(attempt, random);
    if (other.terms() < terms()) *this = std::move(other);
  }
}

double Induction::terms() const {
  if (!is_complete_) return std::numeric_limits<double>::infinity();
  return program_.terms() +
         problem_->thresholds.solving.terms_per_step * static_cast<double>(program_.step_count());
}

void Induction::run() {
  const auto limit = static_cast<double>(problem_->options.max_memory_bytes);
  if (!is_complete_ ||
      (program_.terms() * 2 * sizeof(double) > limit && program_.peak_bytes() > limit)) {
    const bool remembers = problem_->recall == Recall::kAll && problem_->choices.size() > 1;
    throw Error(
        Errc::kTooLarge,
        fmt::format(
            "solving this diagram needs {}, and the memory limit is {}; {}, or raise {}",
            is_complete_ ? compiler::describe_bytes(program_.peak_bytes()) : "more than 1 PiB",
            compiler::describe_bytes(limit),
            remembers ? "let each decision see only its parents with " + setting("recall", "links")
                      : "force some decisions or give more findings",
            setting("max_memory")));
  }
  program_.run(std::ranges::count(problem_->has_finding, true) > 0);
  if (program_.result(is_possible_).front() == 0) reject_impossible_findings();
  if (!std::ranges::all_of(program_.result(value_), [](double x) { return std::isfinite(x); })) {
    throw Error(Errc::kTooLarge,
                "the utilities add up to more than a double holds; scale them down");
  }
}

}  // namespace fulldo::solving
