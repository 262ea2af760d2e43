// A module's two weights are the weights of one variable in the module around it. The polynomial is
// linear in those two, so its derivatives in them carry any change inside the module to the top.

#include "compiler/src/logic/weighing.hpp"

#include <algorithm>
#include <functional>
#include <utility>

#include "compiler/src/logic/joint_weights.hpp"

namespace fulldo::logic {
namespace {

/// Ends the passes from deep inside their recursion.
struct PastLimit : std::exception {};

class Weigher {
 public:
  Weigher(const Translation& translation, std::span<const Module> modules,
          std::span<ModuleDiagram> diagrams, std::size_t state_count, WeighingLimits& limits)
      : translation_(translation),
        modules_(modules),
        diagrams_(diagrams),
        limits_(limits),
        out_{translation.arithmetic,
             {},
             std::vector<Number>(state_count),
             std::vector<Number>(state_count)},
        weights_(translation.choices) {}

  Weighed run() && {
    passes_.reserve(modules_.size());
    for (std::size_t module = 0; module < modules_.size(); ++module) go_up(module);
    out_.evidence = weights_.back().sides[1];
    const bool asks_taps = !std::ranges::all_of(translation_.tap_answers, std::ranges::empty);
    if (!asks_taps && translation_.slope_answers.empty()) return std::move(out_);

    slopes_.resize(weights_.size());
    slopes_.back() = {Number{}, kUnit};
    for (std::size_t module = modules_.size(); module-- > 0;) go_down(module);
    for (const auto& [entry, choice, side, factor] : translation_.slope_answers) {
      place_of(entry) = out_.arithmetic.product(slopes_[choice][side], factor);
    }
    for (std::size_t module = 0; module < modules_.size(); ++module) answer_taps(module);
    check_();
    return std::move(out_);
  }

 private:
  [[nodiscard]] const Pair& slopes_of(std::size_t module) const {
    return slopes_[translation_.choices.size() + module];
  }
  [[nodiscard]] Number& place_of(Entry entry) {
    return (entry.question == Question::kSweep ? out_.sweep : out_.joints)[entry.state];
  }

  void go_up(std::size_t module) {
    const ModuleDiagram& built = diagrams_[module];
    const Sides sides = built.sides();
    Weights own{.is_normalized = sides[0] == !sides[1]};
    std::vector<Weights> levels;
    levels.reserve(built.order().size());
    for (const std::uint32_t input : built.order()) {
      levels.push_back(weights_[modules_[module].inputs[input]]);
      own.is_normalized &= levels.back().is_normalized;
    }
    DiagramPasses& passes =
        passes_.emplace_back(out_.arithmetic, built.diagram, std::move(levels), check_);
    for (const bool side : {false, true}) own.sides[side] = passes.weight_of(sides[side]);
    weights_.push_back(own);
  }

  void go_down(std::size_t module) {
    const ModuleDiagram& built = diagrams_[module];
    const std::vector<Pair> found = passes_[module].derivatives(built.sides(), slopes_of(module));
    for (std::size_t level = 0; level < found.size(); ++level) {
      slopes_[modules_[module].inputs[built.order()[level]]] = found[level];
    }
  }

  void answer_taps(std::size_t module) {
    ModuleDiagram& built = diagrams_[module];
    const std::uint32_t own_nodes = built.diagram.size();
    const std::size_t most_nodes =
        own_nodes + std::max<std::size_t>(own_nodes, limits_.spare_nodes);
    double answers_in_all = 0;
    for (const ModuleDiagram::Tap tap : built.taps()) {
      answers_in_all += static_cast<double>(translation_.tap_answers[tap.number].size());
    }
    const double steps_before = limits_.allowance.steps;
    double answered = 0;
    try {
      for (const ModuleDiagram::Tap tap : built.taps()) {
        const std::vector<TapAnswer>& answers = translation_.tap_answers[tap.number];
        if (answers.empty()) continue;
        const double free_nodes = limits_.allowance.nodes - (built.diagram.size() - own_nodes) -
                                  kNodesInAPair * held_pairs_;
        if (answers.front().entry.question == Question::kSweep) {
          answer_if_forced(module, tap, free_nodes);
        } else {
          answer_if_seen(module, tap, free_nodes);
        }
        check_();
        // Taps cost roughly alike, so a hopeless list shows long before the steps run out.
        answered += static_cast<double>(answers.size());
        const double each =
            (steps_before - limits_.allowance.steps) / (answered + kAnswersToJudgeBy);
        if (each * (answers_in_all - answered) > limits_.allowance.steps) throw PastLimit();
        if (built.diagram.size() <= most_nodes) continue;
        built.diagram.keep_first(own_nodes);
        passes_[module].keep_first(own_nodes);
      }
    } catch (const PastLimit&) {
      built.diagram.keep_first(own_nodes);
      throw;
    }
  }

  void answer_if_forced(std::size_t module, ModuleDiagram::Tap tap, double free_nodes) {
    ModuleDiagram& built = diagrams_[module];
    const std::uint64_t before = built.diagram.steps;
    const double room = std::max(std::min(limits_.allowance.steps, free_nodes), 0.0);
    built.diagram.max_steps = before + static_cast<std::uint64_t>(room);
    for (const auto& [entry, value] : translation_.tap_answers[tap.number]) {
      const std::optional<Sides> sides = built.sides_if_forced(tap, value);
      if (!sides) throw PastLimit();
      place_of(entry) = polynomial_with(
          module, [&](bool side) { return passes_[module].weight_of((*sides)[side]); });
    }
    limits_.allowance.steps -= static_cast<double>(built.diagram.steps - before);
  }

  void answer_if_seen(std::size_t module, ModuleDiagram::Tap tap, double free_nodes) {
    const ModuleDiagram& built = diagrams_[module];
    pairs_ = 0;
    most_pairs_ = std::min(limits_.allowance.steps, held_pairs_ + free_nodes / kNodesInAPair);
    joints_.start(built.diagram, passes_[module]);
    for (const TapAnswer& answer : translation_.tap_answers[tap.number]) {
      const Literal seen = built.function_of(tap).negated_if(!answer.value);
      place_of(answer.entry) = polynomial_with(
          module, [&](bool side) { return joints_.weight_of(built.sides()[side], seen); });
    }
    limits_.allowance.steps -= static_cast<double>(pairs_);
    held_pairs_ = std::max(held_pairs_, static_cast<double>(pairs_));
  }

  void count_pair() {
    constexpr std::uint64_t kPairsBetweenChecks = 1 << 14;
    if (static_cast<double>(++pairs_) > most_pairs_) throw PastLimit();
    if (pairs_ % kPairsBetweenChecks == 0) check_();
  }

  /// The whole polynomial, if the module's sides had those weights.
  template <class WeightOf>
  Number polynomial_with(std::size_t module, const WeightOf& weight_of) {
    Sum sum;
    for (const bool side : {false, true}) {
      const Number slope = slopes_of(module)[side];
      if (!slope.is_zero()) out_.arithmetic.add(sum, slope, weight_of(side));
    }
    return out_.arithmetic.total(sum);
  }

  static constexpr double kAnswersToJudgeBy = 10;
  /// In memory, while the array of their numbers grows.
  static constexpr double kNodesInAPair = 2;

  const Translation& translation_;
  std::span<const Module> modules_;
  std::span<ModuleDiagram> diagrams_;
  WeighingLimits& limits_;
  Weighed out_;
  /// For the choices, and then for the modules.
  std::vector<Weights> weights_;
  std::vector<Pair> slopes_;
  std::vector<DiagramPasses> passes_;
  JointWeights joints_{out_.arithmetic, [this] { count_pair(); }};
  /// Those walked for the present tap, its limit, and the most that any tap has needed room for.
  std::uint64_t pairs_ = 0;
  double most_pairs_ = 0;
  double held_pairs_ = 0;
  const std::function<void()> check_ = [this] {
    if (static_cast<double>(out_.arithmetic.circuit.term_count()) > limits_.max_terms) {
      throw PastLimit();
    }
    limits_.allowance.report();
  };
};

}  // namespace

std::optional<Weighed> weigh(const Translation& translation, std::span<const Module> modules,
                             std::span<ModuleDiagram> diagrams, std::size_t state_count,
                             WeighingLimits& limits) {
  try {
    return Weigher(translation, modules, diagrams, state_count, limits).run();
  } catch (const PastLimit&) {
    return std::nullopt;
  }
}

}  // namespace fulldo::logic
