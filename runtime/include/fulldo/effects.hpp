#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <vector>

#include "fulldo/evaluator.hpp"
#include "fulldo/levers.hpp"
#include "fulldo/network.hpp"
#include "fulldo/query.hpp"
#include "fulldo/scope.hpp"
#include "fulldo/wide.hpp"

namespace fulldo {

/// Which change comes first. Ties keep their order, and what has no change comes last.
enum class Order : std::uint8_t { kAbsolute, kRise, kFall };

/// As a number of entries to keep.
constexpr std::size_t kAll = std::numeric_limits<std::size_t>::max();

/// The event y whose probability interventions should move.
struct Outcome {
  VariableId variable{};
  State state = 0;
  /// If not empty, `state` does not count, and y has this chance in each state of the variable.
  /// The caller keeps the numbers.
  std::span<const double> chances;

  /// That of y, given that the variable is in `given`.
  [[nodiscard]] double chance(std::size_t given) const {
    if (!chances.empty()) return chances[given];
    return static_cast<State>(given) == state ? 1 : 0;
  }
};

/// A difference of two probabilities, which cannot underflow.
struct Change {
  Wide size;
  bool falls = false;

  [[nodiscard]] double value() const { return falls ? -size.value() : size.value(); }
};

[[nodiscard]] Change change_between(Wide from, Wide to);

/// What setting one lever to one state v does to the outcome y, in the context c.
struct Effect {
  VariableId lever{};
  State state = 0;
  /// P(y | do(v), c). No value if the intervention makes the context impossible.
  std::optional<Wide> doing;
  /// P(y | v, c). No value if v cannot be seen in the context, or if it was left out.
  std::optional<Wide> seeing;
  /// From the baseline to `doing`, if that has a value.
  std::optional<Change> change;
  /// `doing` over the baseline. No value if the baseline is 0 or `doing` has none.
  std::optional<Wide> ratio;
  /// The lever is a context variable or a cause of one. The context describes the world after the
  /// intervention, so `doing` then holds fixed something that the lever would have moved.
  bool reaches_context = false;
  /// The lever is not among EffectOptions::seen.
  bool is_seeing_left_out = false;
  /// The model layer clears this, and the numbers, where a fitted model's cases cannot determine
  /// them.
  bool is_identified = true;
};

struct Effects {
  /// P(y | c). If the context is impossible it has no value, and there are no effects.
  std::optional<Wide> baseline;
  /// The ranking, of the levers that do not reach the context. Ties are in the order of the levers.
  std::vector<Effect> effects;
  /// Those that reach the context, which are not ranked with the others. They are in the same
  /// order, and those that make the context impossible come last.
  std::vector<Effect> apart;
  /// The lengths that the two lists would have without `top`.
  std::size_t ranked_count = 0;
  std::size_t apart_count = 0;
};

struct EffectOptions {
  Order order = Order::kAbsolute;
  /// Each of the two lists keeps its first `top`.
  std::size_t top = kAll;
  /// The levers that get their `seeing`. Without a value, all. Doing needs only the ancestors of
  /// the outcome and the context, but seeing needs the lever's own ancestors too, and on a wide
  /// network those may not fit.
  std::optional<std::vector<VariableId>> seen;
};

/// Widens the scope of some contexts' P(e) to what effects() needs.
[[nodiscard]] Scope effects_scope(Scope context, Outcome outcome, const Levers& levers = {},
                                  const EffectOptions& options = {});

/// The scope that holds the derivatives of P(y, c) and P(c), as best_policies(), sensitivities()
/// and tunings() need. Only the ancestors of the outcome and the findings get dense layers.
[[nodiscard]] Scope slopes_scope(const Query& context, Outcome outcome);

/// The effect of every allowed state of every lever, from two sweeps and two passes for joints. No
/// levers means every variable but the outcome and those with a finding. A lever's intervention
/// replaces any that the context has on it. The context may narrow the outcome by a set or a
/// likelihood. Throws Error if it observes the outcome's state or intervenes on it: nothing can
/// move it then.
[[nodiscard]] Effects effects(Evaluator& evaluator, const Query& context, Outcome outcome,
                              const Levers& levers = {}, const EffectOptions& options = {});

/// The same for each row. An outcome with chances must be narrowed in all rows or in none.
[[nodiscard]] std::vector<Effects> effects(Evaluator& evaluator, const Batch& contexts,
                                           Outcome outcome, const Levers& levers = {},
                                           const EffectOptions& options = {});

}  // namespace fulldo
