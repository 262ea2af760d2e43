// P(e | do(a, b)) is a second derivative of the network polynomial. Forcing a and sweeping the
// later levers gives it for every b at once, with no division, so deterministic tables are safe.
// A lever with no path to the outcome or the context needs no pass: its partner acts alone.

#include "fulldo/pairs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <utility>

#include "circuits/support/float_guard.hpp"
#include "fulldo/error.hpp"
#include "runtime/src/analysis/arithmetic.hpp"
#include "runtime/src/analysis/outcome.hpp"
#include "runtime/src/analysis/top_list.hpp"

namespace fulldo {
namespace {

using namespace analysis;

/// A batch takes whole levers until it has this many rows, which fills the lanes. Its rows all
/// sweep the same levers, so in a larger one the later rows would repeat pairs.
constexpr std::size_t kSweepsInBatch = 8;
/// But it ends early, even within a lever, before its answers take more than 16 MiB.
constexpr std::size_t kMostCellsInBatch = std::size_t{1} << 20U;
/// Forcing takes a row for each state, and sweeping takes them all at once. So levers with more
/// states than this go last, where they are only swept.
constexpr std::size_t kManyStates = 256;
/// About what it takes to score one pair.
constexpr double kCyclesForAPair = 60;

std::vector<VariableId> levers_of(const Query& context, Outcome outcome, const Levers& named) {
  named.check(context.network());
  return asked_or(context.network(), named.variables(), [&](VariableId id) {
    return id != outcome.variable && context.finding(id) == kNone;
  });
}

/// One state of one lever.
struct Move {
  VariableId lever{};
  State state = 0;
  bool is_idle = false;
  bool reaches_context = false;
  /// How many earlier moves are not idle.
  std::size_t active_before = 0;
  /// How many states the earlier levers have that are not idle.
  std::size_t cells_before = 0;
  /// The lever's position in the caller's list.
  std::size_t place = 0;
  /// The position of the next lever's first move.
  std::size_t next_lever = 0;
  /// P(y | do(this), c).
  std::optional<Wide> alone;
  Score score_alone;
};

/// A pair while it is being ranked, which is much smaller than a PairEffect.
struct Candidate {
  const Move* first = nullptr;
  const Move* second = nullptr;
  std::optional<Wide> doing;
};

/// The numerators and denominators of P(y | do(...), c), by row and then by swept state.
struct Sweeps {
  std::vector<Wide> evidence;
  std::vector<Wide> doing;
};

/// One row for each of `firsts` that is not idle.
Sweeps sweep_after(Evaluator& evaluator, const Query& query, std::span<const Move> firsts,
                   Asked swept) {
  const auto rows = static_cast<std::size_t>(std::ranges::count(firsts, false, &Move::is_idle));
  if (rows == 0 || swept.empty()) return {};
  QueryCopies copies(query, rows);
  std::size_t row = 0;
  for (const Move& move : firsts) {
    if (!move.is_idle) copies.intervene(row++, move.lever, move.state);
  }
  Sweeps sweeps{std::vector<Wide>(rows),
                std::vector<Wide>(rows * state_count(query.network(), swept))};
  evaluator.sweep(copies.batch(), sweeps.evidence, sweeps.doing, swept);
  return sweeps;
}

std::vector<VariableId> active_levers(std::span<const Move> moves) {
  std::vector<VariableId> levers;
  for (const Move& move : moves) {
    if (!move.is_idle && (levers.empty() || levers.back() != move.lever))
      levers.push_back(move.lever);
  }
  return levers;
}

class PairRanker {
 public:
  PairRanker(Evaluator& evaluator, const Query& context, Outcome outcome,
             const PairOptions& options)
      : evaluator_(evaluator),
        context_(context),
        happening_(with_outcome(context, outcome, true)),
        options_(options),
        ranked_(options.top),
        apart_(options.top) {}

  PairEffects rank(Asked variables, const Levers& levers) && {
    list_moves(variables, levers);
    PairEffects result{.baseline = sweep_singles()};
    if (!result.baseline) return result;
    baseline_ = *result.baseline;
    for (Move& move : moves_) move.score_alone = score_of(change_to(move.alone), options_.order);
    count_pairs(result);
    for (std::size_t begin = 0, end = 0; begin < moves_.size(); begin = end) {
      end = end_of_batch(begin);
      add_pairs(begin, end);
      if (options_.progress)
        options_.progress(static_cast<double>(end) / static_cast<double>(moves_.size()));
    }
    result.effects = effects_of(std::move(ranked_));
    result.apart = effects_of(std::move(apart_));
    return result;
  }

 private:
  void list_moves(Asked variables, const Levers& levers) {
    const Network& network = context_.network();
    std::vector<std::vector<State>> allowed(variables.size());
    std::vector<ScoredPlace> order;
    for (std::size_t place = 0; place < variables.size(); ++place) {
      for (State state = 0; state < std::ssize(network[variables[place]].states); ++state) {
        if (levers.allows(variables[place], state)) allowed[place].push_back(state);
      }
      const bool has_many = allowed[place].size() > kManyStates;
      order.push_back({{has_many ? -std::ssize(allowed[place]) : 0}, place});
    }
    sort_by_score(order);

    const std::vector<bool> matters = reaching(evaluator_, happening_);
    const std::vector<bool> reaches_context = reaching(evaluator_, context_);
    std::size_t active = 0;
    for (const auto& [score, place] : order) {
      const VariableId lever = variables[place];
      const bool is_idle = !matters[index(lever)];
      if (is_idle && options_.skip_idle_levers) continue;
      const std::size_t next_lever = moves_.size() + allowed[place].size();
      for (const State state : allowed[place]) {
        moves_.push_back({lever, state, is_idle, reaches_context[index(lever)], active, cells_,
                          place, next_lever});
        active += is_idle ? 0 : 1;
      }
      cells_ += is_idle ? 0 : network[lever].states.size();
    }
  }

  /// How many states are swept after forcing `move`.
  [[nodiscard]] std::size_t cells_after(const Move& move) const {
    return move.next_lever == moves_.size() ? 0 : cells_ - moves_[move.next_lever].cells_before;
  }

  [[nodiscard]] std::size_t end_of_batch(std::size_t begin) const {
    const Move& first = moves_[begin];
    std::size_t end = begin;
    while (end < moves_.size() &&
           moves_[end].active_before < first.active_before + kSweepsInBatch) {
      end = moves_[end].next_lever;
    }
    const std::size_t most_rows = kMostCellsInBatch / (cells_after(first) + 1) + 1;
    const std::size_t rows = moves_[end - 1].active_before - first.active_before + 1;
    return rows <= most_rows ? end : begin + most_rows;
  }

  /// Returns the baseline.
  std::optional<Wide> sweep_singles() {
    const std::vector<VariableId> active = active_levers(moves_);
    const auto sweep = [&](const Query& query) {
      if (active.empty()) return Sweeps{{evaluator_.probability(query)}, {}};
      std::vector<Wide> doing(state_count(query.network(), active));
      const Wide evidence = evaluator_.sweep(query, doing, active);
      return Sweeps{{evidence}, std::move(doing)};
    };
    const Sweeps with = sweep(happening_);
    const Sweeps without = sweep(context_);
    const std::optional<Wide> baseline = conditional(with.evidence[0], without.evidence[0]);
    for (Move& move : moves_) {
      const std::size_t cell = move.cells_before + static_cast<std::size_t>(move.state);
      move.alone = move.is_idle ? baseline : conditional(with.doing[cell], without.doing[cell]);
    }
    return baseline;
  }

  /// Refuses lists that would be too long.
  void count_pairs(PairEffects& result) {
    std::size_t count = 0;
    std::size_t ranked_moves = 0;
    for (std::size_t begin = 0; begin < moves_.size(); begin = moves_[begin].next_lever) {
      const std::size_t states = moves_[begin].next_lever - begin;
      count += begin * states;
      if (moves_[begin].reaches_context) continue;
      result.ranked_count += ranked_moves * states;
      ranked_moves += states;
    }
    result.apart_count = count - result.ranked_count;
    if (std::min(count, options_.top) > kMaxListedPairs) {
      throw Error(Errc::kTooLarge,
                  fmt::format("there are {} pairs, and at most {} can be listed; name the levers, "
                              "or keep only the top ones",
                              count, kMaxListedPairs));
    }
    const std::size_t held =
        ranked_.most_held(result.ranked_count) + apart_.most_held(result.apart_count);
    const std::size_t bytes = held * (sizeof(Candidate) + sizeof(PairEffect));
    if (bytes > options_.max_memory_bytes) {
      throw Error(Errc::kTooLarge,
                  fmt::format("there are {} pairs, and listing them takes {} MiB; name the levers, "
                              "keep fewer with {}, or raise {}",
                              count, (bytes >> 20U) + 1, setting("top"), setting("max_memory")));
    }
    ranked_.expect(result.ranked_count);
    apart_.expect(result.apart_count);
  }

  /// Ranks the pairs whose first move is in [begin, end).
  void add_pairs(std::size_t begin, std::size_t end) {
    const std::span<const Move> firsts = std::span(moves_).subspan(begin, end - begin);
    const std::span<const Move> seconds = std::span(moves_).subspan(firsts.front().next_lever);
    const std::vector<VariableId> swept = active_levers(seconds);
    const Sweeps with = sweep_after(evaluator_, happening_, firsts, swept);
    const Sweeps without = sweep_after(evaluator_, context_, firsts, swept);
    const std::size_t width = cells_after(firsts.front());

    for (const Move& first : firsts) {
      evaluator_.count_work(kCyclesForAPair *
                            static_cast<double>(moves_.size() - first.next_lever));
      const std::size_t row = first.active_before - firsts.front().active_before;
      for (const Move& second : std::span(moves_).subspan(first.next_lever)) {
        if (first.is_idle || second.is_idle) {
          const Move& acting = first.is_idle ? second : first;
          add(first, second, acting.alone, acting.score_alone);
          continue;
        }
        const std::size_t cell = row * width + second.cells_before - seconds.front().cells_before +
                                 static_cast<std::size_t>(second.state);
        const std::optional<Wide> doing = conditional(with.doing[cell], without.doing[cell]);
        add(first, second, doing, score_of(change_to(doing), options_.order));
      }
    }
  }

  void add(const Move& first, const Move& second, const std::optional<Wide>& doing, Score score) {
    TopList<Candidate>& list = first.reaches_context || second.reaches_context ? apart_ : ranked_;
    if (list.admits(score)) list.add(score, {&first, &second, doing});
  }

  [[nodiscard]] std::optional<Change> change_to(const std::optional<Wide>& doing) const {
    return doing ? std::optional(change_between(baseline_, *doing)) : std::nullopt;
  }

  /// In place, which saves copying the optional numbers.
  void fill(PairEffect& effect, const Candidate& pair) const {
    auto [first, second, doing] = pair;
    if (first->place > second->place) std::swap(first, second);
    effect.first_lever = first->lever;
    effect.first_state = first->state;
    effect.second_lever = second->lever;
    effect.second_state = second->state;
    effect.reaches_context = first->reaches_context || second->reaches_context;
    if (!doing) return;
    effect.doing = *doing;
    effect.change = change_between(baseline_, *doing);
    if (!first->alone || !second->alone) return;
    effect.interaction = change_between(*first->alone + *second->alone, *doing + baseline_);
  }

  [[nodiscard]] std::vector<PairEffect> effects_of(TopList<Candidate> list) const {
    const auto pairs = list.sorted();
    std::vector<PairEffect> effects;
    effects.reserve(pairs.size());
    for (const Candidate& pair : pairs) {
      if (effects.size() % 1024 == 0) evaluator_.count_work(1024 * kCyclesForAPair);
      fill(effects.emplace_back(), pair);
    }
    return effects;
  }

  Evaluator& evaluator_;
  const Query& context_;
  Query happening_;
  const PairOptions& options_;
  std::vector<Move> moves_;
  /// The states of all the levers that are not idle.
  std::size_t cells_ = 0;
  Wide baseline_;
  TopList<Candidate> ranked_;
  TopList<Candidate> apart_;
};

}  // namespace

Scope pairs_scope(const Query& context, Outcome outcome, const Levers& levers) {
  check_outcome(context.network(), outcome);
  Scope scope = context.narrowest_scope();
  make_finding_optional(scope[index(outcome.variable)]);
  for (const VariableId lever : levers_of(context, outcome, levers)) {
    scope[index(lever)].lever = true;
    scope[index(lever)].swept_only = false;
  }
  return scope;
}

PairEffects pair_effects(Evaluator& evaluator, const Query& context, Outcome outcome,
                         const Levers& levers, const PairOptions& options) {
  const FloatGuard guard;
  return PairRanker(evaluator, context, outcome, options)
      .rank(levers_of(context, outcome, levers), levers);
}

}  // namespace fulldo
