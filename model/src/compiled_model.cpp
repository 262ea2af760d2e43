#include "fulldo/compiled_model.hpp"

#include <fmt/format.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <map>
#include <mutex>
#include <set>
#include <thread>
#include <utility>
#include <vector>

#include "circuits/support/names.hpp"
#include "circuits/support/number_text.hpp"
#include "circuits/support/parallel.hpp"
#include "fulldo/limits.hpp"
#include "fulldo/plan_cost.hpp"
#include "fulldo/rows.hpp"
#include "fulldo/strategy.hpp"
#include "model/front/numbers.hpp"
#include "model/front/slice_clock.hpp"
#include "model/front/wording.hpp"
#include "model/src/kept.hpp"

namespace fulldo {
namespace {

/// A full search takes as long as this many queries without one on pathfinder, whose queries it
/// then makes ten times quicker. On alarm it is twice as many.
constexpr std::size_t kNeedsWorthASearch = 2000;

void check_room_to_expand(const Network& network, Asked gates, std::uint64_t max_memory_bytes) {
  // A table is held by the network, the circuit's file, its factors and an evaluator, and is copied
  // on the way to each.
  constexpr double kCopies = 8;
  double bytes = 0;
  for (const VariableId id : gates) {
    auto entries = static_cast<double>(network[id].states.size());
    for (const VariableId parent : network[id].parents) {
      entries *= static_cast<double>(network[parent].states.size());
    }
    bytes += kCopies * sizeof(double) * entries;
    // Past the fixed limit, with_full_tables() gives the better reason.
    if (entries > kMaxTableEntries) return;
    if (bytes <= static_cast<double>(max_memory_bytes)) continue;
    throw Error(Errc::kTooLarge,
                fmt::format("this question needs the full table of the gate {}, and about {} for "
                            "such tables; give it fewer parents, or raise {}",
                            quote(network[id].name), describe_bytes(bytes), setting("max_memory")));
  }
}

/// What is kept for later calls takes at most one part in this many of the memory.
constexpr std::uint64_t kPartsOfMemory = 16;
/// Up to this many terms, a pass takes about as long as compiling, so that a circuit which serves
/// other states of the same findings is worth more than one with their states folded in.
constexpr double kTermsWorthKeeping = 2e7;

Need for_any_states(Need need) {
  for (VariableScope& variable : need.scope) {
    if (variable.finding != FindingUse::kFixed) continue;
    variable.finding = FindingUse::kRequired;
    variable.fixed_state = 0;
  }
  return need;
}

/// Decision diagrams take a tree's questions one by one in milliseconds. A circuit for all queries
/// needs dense layers, which can take longer for each query than that.
bool is_better_by_question(const Circuit& circuit) {
  constexpr std::size_t kSurelyNarrow = 64;
  const std::span<const Variable> variables = circuit.network().variables();
  return variables.size() > kSurelyNarrow && circuit.statistics().dense.empty() &&
         std::ranges::count(variables, Mechanism::kLogic, &Variable::mechanism) > 0;
}

/// Each core may borrow an evaluator for one thread at the same time, so those get only a share.
std::uint64_t memory_for(const Circuit& circuit, unsigned threads, std::uint64_t max_memory_bytes) {
  if (threads != 1) return max_memory_bytes;
  const std::uint64_t share = max_memory_bytes / std::max(std::thread::hardware_concurrency(), 1U);
  return std::max(share, std::min<std::uint64_t>(thread_bytes(circuit), max_memory_bytes));
}

void note_following(const Diagram& solved, const Resources& resources) {
  if (!resources.note || solved.decisions.empty()) return;
  resources.note("each decision that is not forced " + front::describe_following(solved));
}

}  // namespace

struct CompiledModel::Lent {
  Lent(const Circuit& circuit, unsigned limit, std::uint64_t max_memory_bytes)
      : threads(limit),
        evaluator(circuit, {.threads = limit,
                            .check_stop = [this] { report(); },
                            .max_memory_bytes = memory_for(circuit, limit, max_memory_bytes),
                            .slice_progress = [this](double done) { slices.set(done); }}) {
    evaluator.prepare_repeated_queries();
  }

  void report() const {
    if (!progress) return;
    slices.is_running() ? progress(slices.stage(), slices.done())
                        : progress("answering", std::nan(""));
  }

  front::SliceClock slices;
  unsigned threads;
  /// That of the present borrower.
  decltype(Resources::progress) progress;
  Evaluator evaluator;
};

struct CompiledModel::Evaluators {
  Evaluators(Circuit compiled, double expected, std::uint64_t memory_bytes)
      : circuit(std::move(compiled)), queries(expected), max_memory_bytes(memory_bytes) {}

  [[nodiscard]] bool meets(const Need& need) const {
    return queries >= need.queries && need.is_met_by(circuit);
  }

  [[nodiscard]] std::uint64_t bytes() const {
    return circuit.image().size() + bytes_for_each * std::max<std::size_t>(made, 1);
  }

  const Circuit circuit;
  const std::size_t bytes_for_each = thread_bytes(circuit);
  /// As in the Need that it was compiled for.
  const double queries;
  const std::uint64_t max_memory_bytes;
  std::atomic<std::size_t> made = 0;
  std::mutex mutex;
  /// By their number of threads.
  std::map<unsigned, std::vector<std::unique_ptr<Lent>>> idle;
};

struct CompiledModel::State {
  const Model model;
  const std::uint64_t max_memory_bytes;
  const double max_work;
  std::shared_ptr<Evaluators> own;
  std::vector<VariableId> gates;
  Diagram solved_diagram;
  std::atomic<std::size_t> rows_expected = 0;

  /// The circuits that were compiled for earlier needs. It is not locked while one is compiled, so
  /// that Ctrl-C can stop each thread.
  class Shelf {
   public:
    [[nodiscard]] std::shared_ptr<Evaluators> find(const Need& need) {
      const std::scoped_lock lock(mutex_);
      if (latest_ && latest_->meets(need)) return latest_;
      return general_ && general_->meets(need) ? general_ : nullptr;
    }

    /// Whether a need that it cannot meet is reason to compile a circuit for all queries.
    [[nodiscard]] bool wants_general(const Need& need) {
      const std::scoped_lock lock(mutex_);
      if (latest_ && is_better_by_question(latest_->circuit)) is_general_ruled_out_ = true;
      // The same need for more queries says nothing about other needs.
      const bool may_gain = general_ ? need.queries > general_->queries
                                     : latest_ && !need.is_met_by(latest_->circuit);
      return may_gain && !is_general_ruled_out_;
    }

    /// Counts a need that the circuit for all queries could meet. Returns true, once, when they
    /// have become enough to repay a full search for it.
    [[nodiscard]] bool is_worth_searching(const Need& need) {
      const std::scoped_lock lock(mutex_);
      const bool counts = general_ && general_->queries < kCountlessQueries && need.queries == 1 &&
                          !need.dense_layers && !need.is_aside;
      return counts && ++needs_met_ == kNeedsWorthASearch;
    }

    void rule_out_general() {
      const std::scoped_lock lock(mutex_);
      is_general_ruled_out_ = true;
    }

    void put_general(std::shared_ptr<Evaluators> general) {
      const std::scoped_lock lock(mutex_);
      general_ = std::move(general);
      latest_.reset();
    }

    std::shared_ptr<Evaluators> put_latest(std::shared_ptr<Evaluators> latest) {
      const std::scoped_lock lock(mutex_);
      return latest_ = std::move(latest);
    }

    void put_refusal(const Need& need, const Error& error) {
      const std::scoped_lock lock(mutex_);
      refused_.emplace(need, error);
      // What has no circuit of any kind has none for all queries either.
      is_general_ruled_out_ |= !need.dense_layers && !maximises(need.scope);
    }

    /// Finding that out again could take many seconds.
    void throw_if_refused(const Need& need) {
      const std::scoped_lock lock(mutex_);
      if (refused_ && refused_->first == need) throw refused_->second;
    }

   private:
    std::mutex mutex_;
    std::shared_ptr<Evaluators> general_;
    std::shared_ptr<Evaluators> latest_;
    bool is_general_ruled_out_ = false;
    std::size_t needs_met_ = 0;
    std::optional<std::pair<Need, Error>> refused_;
  } shelf;

  [[nodiscard]] std::shared_ptr<Evaluators> compile_for(const Need& need, double most_work,
                                                        const Resources& resources) const {
    const Circuit circuit = compile_with(
        resources, model.network,
        {.scope = need.scope,
         .effort = need.queries > 1 ? 1.0 : 0.0,
         .max_memory_bytes = max_memory_bytes,
         .sparse_layers = need.dense_layers ? SparseLayers::kNever : SparseLayers::kWhereFaster,
         .max_work = most_work,
         .queries = need.queries});
    return std::make_shared<Evaluators>(circuit, need.queries, max_memory_bytes);
  }

  using Derived = std::pair<CompiledModel, std::vector<VariableId>>;

  [[nodiscard]] static std::uint64_t bytes_of(const Derived& derived) {
    State& state = *derived.first.state_;
    return sizeof(double) * state.model.network.parameter_count() +
           state.exact.bytes(std::mem_fn(&Evaluators::bytes)) + state.derived.bytes(bytes_of);
  }

  bool is_derived = false;
  keeping::Kept<std::vector<double>, Derived> derived;
  /// By the need, and whether its fixed states were left open.
  keeping::Kept<std::pair<Need, bool>, std::shared_ptr<Evaluators>> exact;

  /// Guards the rest.
  std::mutex mutex;
  /// The gates that were last expanded, and the result.
  std::vector<VariableId> expanded_gates;
  std::optional<CompiledModel> expanded;
  std::optional<CompiledModel> decided;
};

bool Need::is_met_by(const Circuit& circuit) const {
  if (!covers(circuit.scope(), scope)) return false;
  if (!dense_layers || circuit.takes_any_parameters()) return true;
  // Dense layers that dropped states give all but derivatives, which these scopes are not for.
  return !circuit.statistics().dense.empty() &&
         (maximises(scope) || std::ranges::any_of(scope, &VariableScope::is_always_observed));
}

Circuit compile_with(const Resources& resources, const Network& network, CompileOptions options) {
  options.progress = resources.progress;
  const unsigned cores = available_threads();
  if (resources.threads == 0 || resources.threads >= cores) return compile(network, options);
  return tbb::task_arena(static_cast<int>(resources.threads)).execute([&] {
    return compile(network, options);
  });
}

CompiledModel::Lease::Lease(std::shared_ptr<Evaluators> lender, const Resources& resources)
    : lender_(std::move(lender)) {
  {
    const std::scoped_lock lock(lender_->mutex);
    auto& idle = lender_->idle[resources.threads];
    if (!idle.empty()) {
      lent_ = std::move(idle.back());
      idle.pop_back();
    }
  }
  if (!lent_) {
    lent_ = std::make_unique<Lent>(lender_->circuit, resources.threads, lender_->max_memory_bytes);
    ++lender_->made;
  }
  lent_->progress = resources.progress;
}

CompiledModel::Lease::Lease(Lease&&) noexcept = default;

CompiledModel::Lease::~Lease() {
  if (!lent_) return;
  lent_->progress = nullptr;
  lent_->slices = {};
  const std::scoped_lock lock(lender_->mutex);
  lender_->idle[lent_->threads].push_back(std::move(lent_));
}

Evaluator& CompiledModel::Lease::operator*() const { return lent_->evaluator; }

CompiledModel::CompiledModel(Model model, std::uint64_t max_memory_bytes, double max_work)
    : state_(new State{std::move(model), max_memory_bytes, max_work}) {
  const std::optional<Circuit>& own = state_->model.circuit;
  if (own && !needs_solving(network()) && own->workspace_bytes() <= max_memory_bytes) {
    state_->own = std::make_shared<Evaluators>(*own, kCountlessQueries, max_memory_bytes);
  }
  for (const VariableId id : network().topological_order()) {
    if (network()[id].mechanism != Mechanism::kTable) state_->gates.push_back(id);
  }
}

const Model& CompiledModel::model() const { return state_->model; }

std::uint64_t CompiledModel::max_memory_bytes() const { return state_->max_memory_bytes; }

double CompiledModel::max_work() const { return state_->max_work; }

CompiledModel CompiledModel::with(Model other) const {
  return CompiledModel(std::move(other), max_memory_bytes(), max_work());
}

std::pair<CompiledModel, std::vector<VariableId>> CompiledModel::derived(
    std::vector<double> recipe, const std::function<Derivation()>& make) const {
  std::optional<State::Derived> found = state_->derived.find(recipe);
  state_->derived.make_room(max_memory_bytes() / kPartsOfMemory, State::bytes_of, found ? 1 : 0);
  if (found) return *std::move(found);
  auto [network, variables] = make();
  State::Derived made{with({std::move(network)}), std::move(variables)};
  made.first.state_->is_derived = true;
  state_->derived.put(std::move(recipe), made);
  return made;
}

CompiledModel CompiledModel::with_policies(std::span<const Policy> policies) const {
  if (policies.empty()) return *this;
  std::vector<VariableId> variables = under_policy_;
  for (const Policy& policy : policies) variables.push_back(policy.variable);
  CompiledModel steered =
      with(fulldo::with_policies(model(), policies)).following_policies(variables);
  steered.before_policies_ = network_before_policies();
  return steered;
}

CompiledModel CompiledModel::following_policies(Asked variables) const {
  const std::set<VariableId> sorted(variables.begin(), variables.end());
  CompiledModel marked = *this;
  marked.under_policy_.assign(sorted.begin(), sorted.end());
  return marked;
}

Asked CompiledModel::under_policy() const { return under_policy_; }

CompiledModel CompiledModel::with_full_tables(Asked variables) const {
  std::vector<VariableId> gates = state_->gates;
  if (!gates.empty() && !variables.empty()) {
    const std::set<VariableId> named(variables.begin(), variables.end());
    std::erase_if(gates, [&](VariableId gate) { return !named.contains(gate); });
  }
  if (gates.empty()) return *this;
  std::unique_lock lock(state_->mutex);
  if (state_->expanded_gates == gates) return *state_->expanded;
  lock.unlock();
  check_room_to_expand(network(), gates, max_memory_bytes());
  CompiledModel expanded = with(fulldo::with_full_tables(model(), gates));
  lock.lock();
  state_->expanded_gates = gates;
  state_->expanded = expanded;
  return expanded;
}

CompiledModel CompiledModel::with_decisions_made(const Resources& resources) const {
  if (network().diagram().empty()) return *this;
  std::unique_lock lock(state_->mutex);
  std::optional<CompiledModel> decided = state_->decided;
  lock.unlock();
  if (!decided) {
    Model solved = model();
    if (needs_solving(network())) {
      const StrategyOptions options{.max_memory_bytes = max_memory_bytes(),
                                    .progress = resources.progress};
      solved = {following(network(), best_strategy(network(), options))};
    }
    const auto& [caption, comment, solved_diagram] = solved.network.description();
    const std::span<const Variable> variables = solved.network.variables();
    decided = with(
        {Network(network().name(), {variables.begin(), variables.end()}, {}, {caption, comment}),
         solved.circuit});
    decided->state_->solved_diagram = solved_diagram;
    lock.lock();
    state_->decided = decided;
    lock.unlock();
  }
  note_following(decided->diagram(), resources);
  return decided->following_policies(under_policy_);
}

const Diagram& CompiledModel::diagram() const {
  return network().diagram().empty() ? state_->solved_diagram : network().diagram();
}

CompiledModel CompiledModel::with_recall(Recall recall) const {
  const Network changed = fulldo::with_recall(network(), recall);
  return recall == diagram().recall ? *this : with({changed}).following_policies(under_policy_);
}

double CompiledModel::expect_rows(std::size_t rows) const {
  const double alone = queries_for(rows);
  const bool are_many = alone > 1 && (state_->rows_expected += rows) > kMostRowsCounted;
  return are_many ? kCountlessQueries : alone;
}

Circuit CompiledModel::circuit_for(const Need& need, const Resources& resources) const {
  return evaluators_for(need, resources)->circuit;
}

CompiledModel::Lease CompiledModel::evaluator_for(const Need& need,
                                                  const Resources& resources) const {
  return {evaluators_for(need, resources), resources};
}

std::optional<CompiledModel::Lease> CompiledModel::own_evaluator(const Resources& resources) const {
  // A diagram that is not yet solved gets this note when it is.
  if (!needs_solving(network())) note_following(network().diagram(), resources);
  if (!state_->own) return std::nullopt;
  return std::optional<Lease>(std::in_place, state_->own, resources);
}

std::shared_ptr<CompiledModel::Evaluators> CompiledModel::evaluators_for(
    const Need& need, const Resources& resources) const {
  return state_->own && state_->own->meets(need) ? state_->own : recompiled(need, resources);
}

std::shared_ptr<CompiledModel::Evaluators> CompiledModel::recompiled(
    const Need& need, const Resources& resources) const {
  if (needs_solving(network())) return with_decisions_made(resources).recompiled(need, resources);
  if (state_->is_derived || maximises(need.scope)) return compiled_exactly(need, resources);
  State::Shelf& shelf = state_->shelf;
  const bool searches = shelf.is_worth_searching(need);
  if (auto found = shelf.find(need); found && !searches) return found;
  const auto compile_for = [&](const Need& wanted, double max_work) {
    return state_->compile_for(wanted, max_work, resources);
  };
  if (need.is_aside) return compile_for(need, 0);

  shelf.throw_if_refused(need);
  if (searches || shelf.wants_general(need)) {
    try {
      // Slices for all queries could take far longer than a circuit for this need alone.
      shelf.put_general(compile_for({.scope = Scope(network().size()),
                                     .queries = searches ? kCountlessQueries : need.queries},
                                    0));
    } catch (const Error& error) {
      if (error.code() != Errc::kTooLarge) throw;
      shelf.rule_out_general();
    }
    if (auto found = shelf.find(need)) return found;
  }
  try {
    return shelf.put_latest(compile_for(need, max_work()));
  } catch (const Error& error) {
    if (error.code() == Errc::kTooLarge) shelf.put_refusal(need, error);
    throw;
  }
}

/// No circuit for all queries can meet a need that maximises, and for two worlds one could be far
/// larger than any that is needed. The circuit here depends on the need alone, so that answers have
/// the same bits whatever was asked before, or is being asked on another thread.
std::shared_ptr<CompiledModel::Evaluators> CompiledModel::compiled_exactly(
    const Need& need, const Resources& resources) const {
  std::pair key(for_any_states(need), false);
  key.second = key.first != need;
  if (auto found = state_->exact.find(key)) return *found;
  if (auto found = state_->exact.find({need, false})) return *found;
  state_->shelf.throw_if_refused(need);

  const std::uint64_t room = max_memory_bytes() / kPartsOfMemory;
  state_->exact.make_room(room, std::mem_fn(&Evaluators::bytes));
  const double most_terms =
      std::min(kTermsWorthKeeping, static_cast<double>(room) / sizeof(double));
  if (key.second && !(greedy_plan_cost(network(), key.first.scope) <= most_terms)) {
    key = {need, false};
  }
  try {
    auto made = state_->compile_for(key.first, need.is_aside ? 0 : max_work(), resources);
    state_->exact.put(std::move(key), made);
    return made;
  } catch (const Error& error) {
    if (error.code() == Errc::kTooLarge && !need.is_aside) state_->shelf.put_refusal(need, error);
    throw;
  }
}

}  // namespace fulldo
