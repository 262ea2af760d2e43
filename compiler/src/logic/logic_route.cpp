// The route for logic. Joins list the settings of a separator, and never notice that two of them
// leave the same function behind. A decision diagram does, and it is an arithmetic circuit.
//
//   translation -> rewriting -> modules -> a race of orders for each -> weighing -> tapes

#include "compiler/src/logic/logic_route.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <utility>

#include "compiler/src/logic/rewriting.hpp"
#include "compiler/src/logic/weighing.hpp"
#include "compiler/src/tape/make_tape.hpp"

namespace fulldo::compiler {
namespace {

bool is_gate(const Variable& variable) {
  return variable.states.size() == 2 &&
         std::ranges::all_of(variable.parameters, [](double p) { return p == 0 || p == 1; });
}

bool tests_too_many(const logic::Module& module, std::size_t max_levels) {
  if (module.inputs.size() <= max_levels) return false;
  const std::vector<std::uint32_t> uses = module.graph.count_uses();
  std::size_t tested = 0;
  for (std::uint32_t node = 0; node < module.graph.size(); ++node) {
    if (module.graph.kind(node) == logic::NodeKind::kChoice && uses[node] > 0) ++tested;
  }
  return tested > max_levels;
}

}  // namespace

class LogicRoute::Diagrams {
 public:
  Diagrams(const Job& job, std::span<const VariableId> needed, logic::Translation translation)
      : job_(job), thresholds_(job.thresholds.logic), translation_(std::move(translation)) {
    for (const VariableId id : needed) leaves_.push_back(index(id));
    modules_ =
        split_into_modules(rewritten(std::move(translation_.graph), thresholds_.rewriting_rounds),
                           static_cast<std::uint32_t>(translation_.choices.size()));
    // A literal has 31 bits for its node.
    constexpr double kMostNodes = 1e9;
    allowance_.nodes = std::min(job.bytes_for() / thresholds_.bytes_per_node, kMostNodes);
    allowance_.report = [&progress = job.options.progress] {
      if (progress) progress("building decision diagrams", std::nan(""));
    };
  }

  std::vector<OwnedTape> tapes(double max_steps) {
    const double most_to_build = thresholds_.max_steps * std::max(job_.options.effort, 1.0);
    if (!build(std::min(max_steps, most_to_build))) return {};
    logic::WeighingLimits limits{
        allowance_, thresholds_.spare_nodes,
        allowance_.nodes * thresholds_.bytes_per_node / job_.thresholds.standalone.bytes_per_term};
    limits.allowance.steps = max_steps - (granted_ - allowance_.steps);
    std::optional<logic::Weighed> weighed =
        weigh(translation_, modules_, built_, job_.factors.state_count(), limits);
    if (!weighed) return {};
    built_.clear();
    return tapes_of(*weighed);
  }

 private:
  bool build(double max_steps) {
    allowance_.steps += max_steps - std::exchange(granted_, max_steps);
    while (built_.size() < modules_.size()) {
      const logic::Module& module = modules_[built_.size()];
      if (tests_too_many(module, thresholds_.max_levels)) return false;
      if (!race_) race_.emplace(module, thresholds_);
      std::optional<logic::ModuleDiagram> winner = race_->run(allowance_);
      if (!winner) return false;
      built_.push_back(*std::move(winner));
      race_.reset();
    }
    return true;
  }

  [[nodiscard]] Request request_for(Question question) const {
    Request request(job_.factors, job_.options.scope, leaves_, question,
                    Generality::kInterventions);
    for (std::size_t variable = 0; variable < request.abilities.size(); ++variable) {
      if (job_.options.scope[variable].target) continue;
      request.abilities[variable] &= static_cast<std::uint8_t>(~ir::kTakesFullIntervention);
    }
    return request;
  }

  [[nodiscard]] std::vector<OwnedTape> tapes_of(logic::Weighed& weighed) const {
    std::vector<std::pair<Request, std::vector<Value>>> wanted;
    for (const Question question :
         {Question::kProbability, Question::kSweep, Question::kMarginals}) {
      Request request = request_for(question);
      std::vector<Value> outputs{weighed.arithmetic.value_of(weighed.evidence)};
      if (question != Question::kProbability) {
        if (!request.some_variable(ir::kAnswers)) continue;
        for (const logic::Number number :
             question == Question::kSweep ? weighed.sweep : weighed.joints) {
          outputs.push_back(weighed.arithmetic.value_of(number));
        }
      }
      wanted.emplace_back(std::move(request), std::move(outputs));
    }
    // Every tape gives P(e), and one query does not repay a shorter one.
    if (job_.options.effort == 0 && wanted.size() > 1) wanted.erase(wanted.begin());

    std::vector<OwnedTape> tapes;
    ScalarCircuit& circuit = weighed.arithmetic.circuit;
    for (const auto& [request, outputs] : wanted) {
      const bool is_last = tapes.size() + 1 == wanted.size();
      // NOLINTNEXTLINE(bugprone-use-after-move): only the last turn moves it.
      RootedCircuit rooted(is_last ? ScalarCircuit(std::move(circuit)) : circuit, outputs);
      tapes.push_back(
          make_tape({translation_.indicators, translation_.interventions, std::move(rooted)},
                    request, job_.options.effort > 0, job_.thresholds));
      allowance_.report();
    }
    return tapes;
  }

  const Job& job_;
  const Thresholds::Logic& thresholds_;
  logic::Translation translation_;
  std::vector<std::uint32_t> leaves_;
  std::vector<logic::Module> modules_;
  /// For the first modules, and the race for the next.
  std::vector<logic::ModuleDiagram> built_;
  std::optional<logic::OrderRace> race_;
  logic::Allowance allowance_;
  double granted_ = 0;
};

LogicRoute::LogicRoute(const Network& network, const Job& job) : network_(network), job_(job) {
  if (job.options.sparse_layers == SparseLayers::kNever) return;
  needed_ = logic::needed_in_order(network, job.options.scope);
  double children = 0;
  double gates = 0;
  std::size_t open = 0;
  std::size_t answered = 0;
  bool has_formulas = false;
  for (const VariableId id : needed_) {
    if (network[id].parents.empty()) continue;
    const VariableScope& scope = job.options.scope[index(id)];
    ++children;
    if (is_gate(network[id])) ++gates;
    if (scope.finding != FindingUse::kNever || scope.takes_interventions()) ++open;
    if (scope.lever || scope.target) ++answered;
    has_formulas |= network[id].mechanism == Mechanism::kLogic;
  }
  applies_ = children > 0 && gates >= job.thresholds.logic.least_share * children;
  const std::size_t few = job.thresholds.logic.most_open_gates;
  has_few_open_gates_ = open <= few;
  has_few_answered_gates_ = answered <= few;
  // Relational models and grids are mostly zeros and ones too, and joins do better on those. So
  // plain tables pass for a tree only where there is a single top event.
  is_tree_ = applies_ && (has_formulas ? has_few_open_gates_ : open <= 1);
  is_promising_ = is_tree_ && !is_general(job.options.scope) && (has_formulas || answered <= few);
}

LogicRoute::~LogicRoute() = default;

StandaloneTapes LogicRoute::at_once() {
  if (job_.options.sparse_layers == SparseLayers::kAlone) {
    return has_few_open_gates_ ? as_last_resort() : StandaloneTapes();
  }
  const bool suits = is_promising_ && has_few_answered_gates_ && job_.options.effort == 0;
  return within(suits ? job_.thresholds.logic.first_steps : 0);
}

StandaloneTapes LogicRoute::in_place_of(double dense_cost) {
  if (!is_promising_) return {};
  const Thresholds::Logic& thresholds = job_.thresholds.logic;
  return within(dense_cost / (job_.options.effort == 0 ? thresholds.cost_of_a_step
                                                       : thresholds.cost_of_a_reused_step));
}

StandaloneTapes LogicRoute::as_last_resort() {
  const bool is_worth_all = is_tree_ && !is_general(job_.options.scope);
  StandaloneTapes found = within(is_worth_all ? std::numeric_limits<double>::infinity()
                                              : job_.thresholds.logic.last_steps);
  if (!found.tapes.empty() || !applies_ || !job_.options.sweep_suffices) return found;

  diagrams_.reset();
  CompileOptions swept = job_.options;
  swept.sweep_suffices = false;
  for (VariableScope& variable : swept.scope) variable.swept_only = true;
  const Job job{job_.factors, swept, job_.thresholds};
  LogicRoute route(network_, job);
  if (route.is_tree_) found = route.as_last_resort();
  found.fits_interventions = false;
  return found;
}

StandaloneTapes LogicRoute::within(double max_steps) {
  max_steps = std::min(
      max_steps, job_.thresholds.logic.max_steps_for_gates * std::max(job_.options.effort, 1.0));
  if (!applies_ || max_steps <= tried_steps_) return {};
  tried_steps_ = max_steps;
  if (!diagrams_) {
    std::optional<logic::Translation> translation =
        logic::translate(network_, job_.options.scope, needed_, job_.thresholds.logic.max_size);
    applies_ = translation.has_value();
    if (!applies_) return {};
    diagrams_ = std::make_unique<Diagrams>(job_, needed_, *std::move(translation));
  }
  return {diagrams_->tapes(max_steps)};
}

}  // namespace fulldo::compiler
