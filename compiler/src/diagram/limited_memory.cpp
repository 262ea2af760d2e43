// Branch and bound for diagrams with limited memory. Improving one policy at a time gives a first
// strategy. The search then fixes the choices in order, one reachable row of a policy at a time.
// Its bound is the value of the diagram in which the choices that are still open forget nothing,
// and may know more. The last choice needs no search, as it only has to respond to the others.

#include "compiler/src/diagram/limited_memory.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <utility>

#include "compiler/src/diagram/best_options.hpp"
#include "compiler/src/diagram/induction.hpp"

namespace fulldo::solving {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();
/// Values that differ by a smaller share are equal, so that rounding cannot keep a search going.
constexpr double kRelativeTolerance = 1e-12;
/// Rows fixed on one path of the search, which bounds its stack.
constexpr std::size_t kMaxDepth = 1000;
constexpr double kTermsBetweenSearchReports = 1e7;
/// Of the memory limit, for inductions that are kept to be run again.
constexpr double kShareForInductions = 0.25;

class PolicySearch {
 public:
  PolicySearch(Problem& problem, SearchLimits limits)
      : problem_(problem),
        count_(static_cast<std::uint32_t>(problem.choices.size())),
        bound_terms_(limits.of_a_bound),
        max_terms_(limits.in_all),
        responses_(count_),
        bounds_(count_) {
    for (const Gain& gain : problem.gains) {
      for (const double value : gain.values) {
        if (value != 0) least_utility_ = std::min(least_utility_, std::abs(value));
      }
    }
  }

  Found run(std::optional<double> known_bound) && {
    improve_in_turn();
    const double bound = count_ == 1 ? best_value_ : known_bound ? *known_bound : bound_from(0);
    if (beats_best(bound)) {
      search_choice(0, bound, 0);
      restore_best();
      // The rows that the search never reached, and ties, are settled as in the first strategy.
      improve_in_turn();
    }
    return {best_value_, beats_best(unexplored_) ? unexplored_ : best_value_};
  }

 private:
  [[nodiscard]] bool beats_best(double value) const {
    return value - best_value_ >
           kRelativeTolerance * std::max(std::abs(best_value_), least_utility_);
  }

  void run_counted(Induction& induction) {
    induction.run();
    terms_ += induction.terms();
    if (terms_ > reported_ + kTermsBetweenSearchReports) report();
  }

  /// Writing an induction takes far longer than running it, so even a quick search may spend the
  /// whole limit on that.
  [[nodiscard]] bool is_out_of_work() const {
    return terms_ > max_terms_ || terms_ + writing_terms_ > problem_.thresholds.solving.max_terms *
                                                                problem_.options.effort;
  }

  void count_as_held(const Induction& written) {
    writing_terms_ += written.writing_terms();
    held_bytes_ += written.held_bytes();
    report();
  }

  void report() {
    reported_ = terms_;
    if (!problem_.options.progress) return;
    problem_.options.progress("searching for the best strategy",
                              std::min((terms_ + writing_terms_) / max_terms_, 1.0));
  }

  /// Each induction spans the whole diagram, so one for every choice may not fit. Only while none
  /// is in use.
  void make_room() {
    if (held_bytes_ < kShareForInductions * static_cast<double>(problem_.options.max_memory_bytes))
      return;
    std::ranges::fill(responses_, std::nullopt);
    std::ranges::fill(bounds_, std::nullopt);
    held_bytes_ = 0;
  }

  /// Valid until the next call of this, or of bound_from().
  const Induction& situations_of(std::uint32_t number) {
    make_room();
    std::optional<Induction>& induction = responses_[number];
    const bool is_new = !induction;
    if (is_new) induction.emplace(problem_, Outlook{number, number + 1}, Wanted::kSituations);
    run_counted(*induction);
    if (is_new) count_as_held(*induction);
    return *induction;
  }

  /// Gives a choice its best policy against the others, and returns the value.
  double respond(std::uint32_t number, bool& has_changed) {
    return take_best(problem_.choices[number], situations_of(number), 0, has_changed);
  }

  /// Lets the first choices all respond to the present policies, and returns the value. That can
  /// be worse than taking turns, but needs only one induction.
  double respond_at_once(std::uint32_t count) {
    Induction all(problem_, {}, Wanted::kAllSituations);
    all.run();
    bool has_changed = false;
    for (std::uint32_t i = 0; i < count; ++i) take_best(problem_.choices[i], all, i, has_changed);
    return respond(0, has_changed);
  }

  /// From the results for the induction's choice `open`. A row changes only for a gain, so one that
  /// cannot arise keeps the option that was best when it last could.
  double take_best(Choice& choice, const Induction& induction, std::uint32_t open,
                   bool& has_changed) const {
    const std::span<const double> worth = induction.options(open);
    const BestOptions best(problem_, choice.sees, worth, induction.probabilities(open));
    const std::size_t rows = induction.probabilities(open).size();
    const std::size_t options = choice.options;
    double value = 0;
    for (std::size_t row = 0; row < rows; ++row) {
      const std::span<const double> chances =
          std::span(choice.policy).subspan(row * options, options);
      auto option = static_cast<std::size_t>(std::ranges::find(chances, 1.0) - chances.begin());
      const double probability = induction.probabilities(open)[row];
      if (option == options || !best.is_best(option, row)) {
        option = static_cast<std::size_t>(best.first_best(row));
        choice.choose(row, option);
        has_changed = true;
      }
      value += probability * (worth[option * rows + row] + induction.other_utility(open)[row]);
    }
    return value;
  }

  void improve_in_turn() {
    const double most_writing =
        problem_.thresholds.solving.max_terms * std::max(problem_.options.effort, 1.0);
    for (std::size_t round = 0;; ++round) {
      bool has_changed = false;
      double value = 0;
      for (std::uint32_t number = count_; number-- > 0;) {
        value = respond(number, has_changed);
        // A round takes time with the square of the choices, so it too must be cut short.
        if (writing_terms_ <= most_writing) continue;
        return keep_as_best(best_.empty() ? respond_at_once(number) : value);
      }
      const bool has_gained = round == 0 || beats_best(value);
      keep_as_best(value);
      if (!has_changed || !has_gained || is_out_of_work()) return;
    }
  }

  void keep_as_best(double value) {
    best_value_ = value;
    best_.resize(count_);
    for (std::uint32_t i = 0; i < count_; ++i) best_[i] = problem_.choices[i].policy;
  }

  void restore_best() {
    for (std::uint32_t i = 0; i < count_; ++i)
      std::ranges::copy(best_[i], problem_.choices[i].policy.begin());
  }

  /// A bound on the strategies with the present policies before a choice, and its present bars.
  double bound_from(std::uint32_t number) {
    make_room();
    std::optional<Induction>& induction = bounds_[number];
    const bool is_new = !induction;
    if (is_new) induction = tightest_affordable(number);
    const bool is_hopeless = induction->terms() > std::max(bound_terms_, max_terms_);
    if (!is_hopeless) run_counted(*induction);
    if (is_new) count_as_held(*induction);
    return is_hopeless ? sum_of_greatest_utilities() : induction->value();
  }

  [[nodiscard]] Induction tightest_affordable(std::uint32_t number) {
    // The induction reads the bars where they are now.
    static_cast<void>(bars_of(number));
    const auto is_affordable = [&](const Induction& induction) {
      return induction.terms() <= bound_terms_ &&
             induction.peak_bytes() <=
                 (1 - kShareForInductions) * static_cast<double>(problem_.options.max_memory_bytes);
    };
    Outlook outlook{number, count_};
    Induction induction(problem_, outlook, Wanted::kValue);
    for (outlook.horizon = count_ - number; !is_affordable(induction) && outlook.horizon > 0;) {
      outlook.horizon = outlook.horizon * 2 / 3;
      writing_terms_ += induction.writing_terms();
      report();
      induction = Induction(problem_, outlook, Wanted::kValue);
    }
    return induction;
  }

  [[nodiscard]] std::span<double> bars_of(std::uint32_t number) {
    Choice& choice = problem_.choices[number];
    choice.barred.resize(choice.policy.size());
    return choice.barred;
  }

  [[nodiscard]] double sum_of_greatest_utilities() const {
    double sum = 0;
    for (const Gain& gain : problem_.gains) sum += std::ranges::max(gain.values);
    return sum;
  }

  void search_choice(std::uint32_t number, double bound, std::size_t depth) {
    if (number + 1 == count_) {
      bool has_changed = false;
      const double value = respond(number, has_changed);
      if (beats_best(value)) keep_as_best(value);
      return;
    }
    // Only earlier choices decide which rows can arise. The likeliest narrow the bound most.
    const std::span<const double> probabilities = situations_of(number).probabilities();
    std::vector<std::size_t> rows;
    for (std::size_t row = 0; row < probabilities.size(); ++row) {
      if (probabilities[row] > 0) rows.push_back(row);
    }
    std::ranges::stable_sort(rows, std::greater(),
                             [&](std::size_t row) { return probabilities[row]; });
    search_rows(number, rows, bound, depth);
  }

  void search_rows(std::uint32_t number, std::span<const std::size_t> rows, double bound,
                   std::size_t depth) {
    if (is_out_of_work() || depth > kMaxDepth) {
      unexplored_ = std::max(unexplored_, bound);
      return;
    }
    if (rows.empty()) return search_choice(number + 1, bound, depth);
    Choice& choice = problem_.choices[number];
    const std::size_t options = choice.options;
    const std::span<double> bars = bars_of(number).subspan(rows.front() * options, options);
    const auto leave_only = [&](std::size_t option) {
      std::ranges::fill(bars, -kInfinity);
      bars[option] = 0;
    };
    std::vector<std::pair<double, std::size_t>> branches;
    for (std::size_t option = 0; option < options; ++option) {
      leave_only(option);
      branches.emplace_back(std::min(bound, bound_from(number)), option);
    }
    std::ranges::stable_sort(branches, std::greater(), &std::pair<double, std::size_t>::first);
    for (const auto& [narrower, option] : branches) {
      if (!beats_best(narrower)) break;
      leave_only(option);
      choice.choose(rows.front(), option);
      search_rows(number, rows.subspan(1), narrower, depth + 1);
    }
    std::ranges::fill(bars, 0);
  }

  Problem& problem_;
  std::uint32_t count_;
  double bound_terms_;
  double max_terms_;
  double terms_ = 0;
  double writing_terms_ = 0;
  double reported_ = 0;
  double held_bytes_ = 0;
  /// The smallest size of any but 0, which sets the tolerance where a value is near 0.
  double least_utility_ = std::numeric_limits<double>::max();
  std::vector<std::optional<Induction>> responses_;
  std::vector<std::optional<Induction>> bounds_;
  std::vector<std::vector<double>> best_;
  double best_value_ = 0;
  /// The greatest bound of a branch that a limit cut off.
  double unexplored_ = -kInfinity;
};

}  // namespace

Found search_policies(Problem& problem, SearchLimits limits, std::optional<double> bound) {
  return PolicySearch(problem, limits).run(bound);
}

}  // namespace fulldo::solving
