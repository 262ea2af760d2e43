// Walks every path of every event tree. A path holds when all the formulas that it collects do.
// Where a fork's paths collect probabilities, the fork becomes a variable with a state for each
// path, so that the paths exclude each other and a sequence's probability is their sum.

#include "compiler/src/open_psa/event_trees.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <set>
#include <string>
#include <utility>

#include "circuits/support/names.hpp"
#include "fulldo/limits.hpp"

namespace fulldo::open_psa {
namespace {

/// Shared branches and rules can multiply the paths at every fork.
constexpr std::size_t kMaxStepsOfAllPaths = 2'000'000;

using ElementKey = std::pair<const formats::Source*, formats::Position>;

ElementKey key_of(const Element& element) { return {element.source, element.xml.position()}; }

std::size_t size_of(const Formula& formula) {
  std::size_t size = 1;
  for (const Formula& operand : formula.operands) size += size_of(operand);
  return size;
}

struct Tree {
  explicit Tree(const NameTable::Definition& definition) : name(definition.name) {
    for (const Element& part : definition.element.parts()) {
      if (part.is("define-sequence")) {
        sequences.define(part, part.name(), false);
      } else if (part.is("define-branch")) {
        branches.define(part, part.name(), false);
      } else if (part.is("initial-state") && !start) {
        start = part;
      } else if (!part.is("define-functional-event")) {
        part.refuse("a functional event, a sequence, a branch or one initial state");
      }
    }
    if (!start) definition.element.fail(quote(name) + " has no <initial-state>; add one");
  }

  std::string name;
  NameTable sequences{"sequence"};
  NameTable branches{"branch"};
  std::optional<Element> start;
};

/// What a run of instructions does.
struct Collected {
  std::vector<Formula> formulas;
  std::optional<double> probability;
  std::optional<std::uint32_t> linked_tree;
};

struct Sequence {
  /// The tree at which its paths start.
  std::uint32_t root;
  Element element;
  std::vector<Formula> paths;
};

class Walker {
 public:
  Walker(const EventTrees& definitions, Expressions& expressions, Events& events)
      : definitions_(definitions), expressions_(expressions), events_(events) {
    for (std::uint32_t i = 0; i < definitions.trees.size(); ++i) {
      trees_.emplace_back(definitions.trees[i]);
    }
  }

  void run() {
    std::set<std::uint32_t> roots;
    for (const Element& event : definitions_.initiating_events) {
      if (const std::vector<Element> parts = event.parts(); !parts.empty()) {
        parts.front().refuse("nothing, as sequences are given the initiating event");
      }
      const auto tree = event.xml.find_attribute("event-tree");
      if (!tree) continue;
      const std::optional<std::uint32_t> found = definitions_.trees.find({}, tree->text);
      if (!found) {
        event.fail(
            fmt::format("the event tree {} is not defined; add the file that defines it with {}",
                        quote(tree->text), setting("with_file")));
      }
      roots.insert(*found);
    }
    // A model without initiating events starts at every tree.
    for (std::uint32_t i = 0; definitions_.initiating_events.empty() && i < trees_.size(); ++i) {
      roots.insert(i);
    }
    for (const std::uint32_t root : roots) {
      root_ = root;
      walk_block(trees_[root], *trees_[root].start);
    }
    add_gates();
  }

 private:
  /// Counts one more level of paths, branches or rules while it lives.
  class Descent {
   public:
    Descent(Walker& walker, const Element& at) : walker_(walker), held_(walker.conditions_.size()) {
      if (++walker.depth_ > kMaxNesting) {
        at.fail(
            "the paths here never end, or are too long; check for a branch, rule or link that "
            "leads back to itself");
      }
      walker.count_steps(at, 1);
    }
    Descent(const Descent&) = delete;
    Descent& operator=(const Descent&) = delete;
    ~Descent() {
      --walker_.depth_;
      walker_.conditions_.resize(held_);
    }

   private:
    Walker& walker_;
    std::size_t held_;
  };

  void count_steps(const Element& at, std::size_t steps) {
    at.source->hold(at.xml.position(), steps * sizeof(Formula));
    steps_ += steps;
    if (steps_ <= kMaxStepsOfAllPaths) return;
    at.fail(fmt::format("the paths of the event trees have more than {} steps; split the model",
                        kMaxStepsOfAllPaths),
            Errc::kTooLarge);
  }

  void carry_out(const Element& instruction, Collected& collected) {
    const Descent descent(*this, instruction);
    if (instruction.is("collect-formula")) {
      collected.formulas.push_back(events_.formula_of(instruction.only_part()));
      count_steps(instruction, size_of(collected.formulas.back()));
    } else if (instruction.is("collect-expression")) {
      collected.probability =
          collected.probability.value_or(1) *
          expressions_.probability(instruction.only_part(), "a probability in", trees_[root_].name);
    } else if (instruction.is("event-tree")) {
      collected.linked_tree = definitions_.trees.resolve(instruction);
    } else if (instruction.is("if")) {
      const std::vector<Element> parts = instruction.parts(2, 3);
      const std::size_t taken = expressions_.value(parts[0]) != 0 ? 1 : 2;
      if (taken < parts.size()) carry_out(parts[taken], collected);
    } else if (instruction.is_one_of({"block", "rule"})) {
      const NameTable& rules = definitions_.rules;
      const Element& body =
          instruction.is("rule") ? rules[rules.resolve(instruction)].element : instruction;
      for (const Element& part : body.parts()) carry_out(part, collected);
    } else {
      instruction.refuse("an instruction");
    }
  }

  /// All but the last of a block's parts, which says where it leads.
  Collected instructions_of(const Element& block) {
    const std::vector<Element> parts = block.parts(1, kAnyNumber);
    Collected collected;
    for (const Element& part : std::span(parts).first(parts.size() - 1)) carry_out(part, collected);
    if (collected.linked_tree) block.fail("only a sequence can link to an event tree; add one");
    return collected;
  }

  /// For a block that is no path of a fork.
  void require(const Tree& tree, const Element& block, Collected collected) {
    std::ranges::move(collected.formulas, std::back_inserter(conditions_));
    if (!collected.probability) return;
    const auto [chance, is_new] = chances_.try_emplace(key_of(block));
    if (is_new) {
      const auto name = block.xml.find_attribute("name");
      chance->second =
          events_.add(block, tree.name + '.' + (name ? name->text : "start") + ".chance");
      events_.set_probability(chance->second, *collected.probability);
    }
    conditions_.push_back(Formula::is(chance->second));
  }

  void walk_block(const Tree& tree, const Element& block) {
    const Descent descent(*this, block);
    require(tree, block, instructions_of(block));
    walk_end(tree, block.parts().back());
  }

  void walk_end(const Tree& tree, const Element& end) {
    if (end.is("fork")) return walk_fork(tree, end);
    if (end.is("branch"))
      return walk_block(tree, tree.branches[tree.branches.resolve(end)].element);
    if (!end.is("sequence")) end.refuse("a fork, a branch or a sequence");
    const Element& sequence = tree.sequences[tree.sequences.resolve(end)].element;
    Collected collected;
    for (const Element& part : sequence.parts()) carry_out(part, collected);
    const std::optional<std::uint32_t> link = collected.linked_tree;
    require(tree, sequence, std::move(collected));
    if (link) return walk_block(trees_[*link], *trees_[*link].start);

    const auto [place, is_new] = places_.try_emplace({root_, key_of(sequence)}, sequences_.size());
    if (is_new) sequences_.push_back({root_, sequence, {}});
    Formula path = Formula::of(Connective::kAnd, conditions_);
    count_steps(end, size_of(path));
    sequences_[place->second].paths.push_back(std::move(path));
  }

  void walk_fork(const Tree& tree, const Element& fork) {
    const std::vector<Element> paths = fork.parts(1, kAnyNumber);
    std::vector<Collected> collected;
    std::vector<double> probabilities;
    for (const Element& path : paths) {
      if (!path.is("path")) path.refuse("<path>");
      collected.push_back(instructions_of(path));
      probabilities.push_back(collected.back().probability.value_or(1));
    }
    const bool is_chance = std::ranges::any_of(
        collected, [](const auto& each) { return each.probability.has_value(); });
    if (is_chance && !chances_.contains(key_of(fork))) {
      chances_[key_of(fork)] = add_fork(tree, fork, paths, std::move(probabilities));
    }
    for (std::size_t i = 0; i < paths.size(); ++i) {
      const Descent descent(*this, paths[i]);
      std::ranges::move(collected[i].formulas, std::back_inserter(conditions_));
      if (is_chance)
        conditions_.push_back(Formula::is(chances_[key_of(fork)], static_cast<State>(i)));
      walk_end(tree, paths[i].parts().back());
    }
  }

  std::uint32_t add_fork(const Tree& tree, const Element& fork, std::span<const Element> paths,
                         std::vector<double> probabilities) {
    constexpr double kRounding = 1e-12;
    const std::string name = fork.xml.attribute("functional-event").text;
    const double total = std::reduce(probabilities.begin(), probabilities.end());
    if (total > 1 + kRounding) {
      fork.fail(
          fmt::format("the paths of the fork on {} have probabilities that sum to {}; give "
                      "each path one, and make them sum to at most 1",
                      quote(name), total));
    }
    const std::uint32_t event = events_.add(fork, tree.name + '.' + name);
    Variable& variable = events_[event];
    variable.states.clear();
    for (const Element& path : paths) variable.states.push_back(path.xml.attribute("state").text);
    if (total < 1 - kRounding) {
      variable.states.emplace_back("(other)");
      probabilities.push_back(1 - total);
    }
    variable.parameters = std::move(probabilities);
    return event;
  }

  void add_gates() {
    std::map<std::string, int> uses;
    for (const Sequence& sequence : sequences_) ++uses[sequence.element.name()];
    for (auto& [root, element, paths] : sequences_) {
      std::string name = element.name();
      if (uses[name] > 1 || events_.names().find({}, name)) name.insert(0, trees_[root].name + '.');
      events_.set_formula(events_.add(element, name),
                          Formula::of(Connective::kOr, std::move(paths)));
    }
  }

  const EventTrees& definitions_;
  Expressions& expressions_;
  Events& events_;
  std::vector<Tree> trees_;
  std::vector<Sequence> sequences_;
  std::map<std::pair<std::uint32_t, ElementKey>, std::size_t> places_;
  /// The variables of forks and blocks that collect probabilities.
  std::map<ElementKey, std::uint32_t> chances_;
  std::uint32_t root_ = 0;
  /// Of the path so far.
  std::vector<Formula> conditions_;
  std::size_t depth_ = 0;
  std::size_t steps_ = 0;
};

}  // namespace

void add_sequences(const EventTrees& definitions, Expressions& expressions, Events& events) {
  Walker(definitions, expressions, events).run();
}

}  // namespace fulldo::open_psa
