#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "fulldo/formula.hpp"

namespace fulldo {

/// A variable's position in its network, in file order.
enum class VariableId : std::uint32_t {};

constexpr std::uint32_t index(VariableId id) { return static_cast<std::uint32_t>(id); }

/// A state's position in its variable.
using State = std::int32_t;

/// How a variable's parameters give its distribution.
enum class Mechanism : std::uint8_t {
  /// One row for each setting of the parents, the last parent fastest.
  kTable,
  /// One row for each state of each parent, in order, and then a row for the leak. The rows that
  /// the parents select, and the leak, each draw a state; the variable takes the earliest of them.
  kNoisyMax,
  /// No rows. The variable has two states, and takes the second exactly when its formula holds.
  kLogic,
};

/// A variable's place in a drawing: its centre and size in pixels, with y growing downwards.
struct Box {
  double x = 0;
  double y = 0;
  /// Both are 0 if the size is not known.
  double width = 0;
  double height = 0;

  bool operator==(const Box&) const = default;
};

/// What is known about a variable beside its table. Any text or list may be empty.
struct Details {
  /// A name for people to read. Several variables may share one.
  std::string caption;
  std::string comment;
  std::optional<Box> position;
  /// One for each state, which is empty for a state that has none.
  std::vector<std::string> state_captions;
  /// For states that are intervals: state i lies between edges i and i + 1. They all rise or all
  /// fall, and may be infinite.
  std::vector<double> edges;
  /// For states that are not intervals: the number that each stands for.
  std::vector<double> levels;
  /// The weight of the cases behind each row of the parameters. Empty for a table that was given.
  std::vector<double> row_counts;
  /// How many cases the prior counted for in each of those rows.
  double prior_strength = 0;
  /// Whether the cases that the network was fitted to never showed the variable.
  bool was_hidden = false;
  /// The states that some of those cases forced it to, in rising order.
  std::vector<State> forced_states;

  /// For a table that replaces the fitted one: no cases stand behind it.
  void forget_counts() {
    row_counts.clear();
    prior_strength = 0;
  }

  bool operator==(const Details&) const = default;
};

struct Variable {
  std::string name;
  std::vector<std::string> states;
  std::vector<VariableId> parents;
  /// Rows of `states.size()` probabilities each.
  std::vector<double> parameters;
  Mechanism mechanism = Mechanism::kTable;
  Details details;
  /// For Mechanism::kLogic. It must read every parent.
  Formula formula;
};

/// The state whose interval holds `number`, or the only one at that level. An interval holds its
/// lower end, and the highest holds both. Takes logarithmic time for intervals.
[[nodiscard]] std::optional<State> state_holding(const Variable& variable, double number);

/// The state that a user means by `text`: the one of that name, or else the only one with that
/// caption, or else the one that holds that number.
[[nodiscard]] std::optional<State> find_state(const Variable& variable, std::string_view text);

/// What a decision of an influence diagram knows when it is made.
enum class Recall : std::uint8_t {
  kAll,    ///< Its parents, every earlier decision, and all that those knew: no forgetting.
  kLinks,  ///< Its parents alone: limited memory.
};

/// A variable whose state is chosen.
struct DecisionNode {
  VariableId variable{};
  /// How many of the variable's first parents the author linked to it. Any others are variables
  /// that its policy remembers.
  std::uint32_t links = 0;

  bool operator==(const DecisionNode&) const = default;
};

/// A gain or a loss. A diagram's total is the sum of its utilities, each times its weight.
struct UtilityNode {
  std::string name;
  std::vector<VariableId> parents;
  /// One for each setting of the parents, the last parent fastest.
  std::vector<double> values;
  double weight = 1;
  std::string caption;
  std::string comment;
  std::optional<Box> position;

  bool operator==(const UtilityNode&) const = default;
};

/// What the tables of a diagram's decisions hold.
enum class DecisionTables : std::uint8_t {
  kUnsolved,   ///< Nothing that is used.
  kBestFound,  ///< The best policies that a search found before it reached its limit on work.
  kBest,
};

/// What makes a network an influence diagram. fulldo/strategy.hpp solves it.
struct Diagram {
  /// Where no path orders two decisions, the one that is listed first is made first.
  std::vector<DecisionNode> decisions;
  std::vector<UtilityNode> utilities;
  /// What the diagram's own tool assumes, or what it was solved under.
  Recall recall = Recall::kAll;
  DecisionTables tables = DecisionTables::kUnsolved;

  [[nodiscard]] bool empty() const { return decisions.empty() && utilities.empty(); }
  [[nodiscard]] bool is_decision(VariableId variable) const;

  bool operator==(const Diagram&) const = default;
};

/// What a network's author says about it as a whole.
struct Description {
  std::string caption;
  std::string comment;
  /// Empty for a plain Bayesian network.
  Diagram diagram;

  bool operator==(const Description&) const = default;
};

struct ValidationOptions {
  /// Rescales every row with a positive sum, however far it is from 1.
  bool normalize = false;
  /// Gives "file:line" for a variable, or for one of its rows, to start a message with.
  std::function<std::string(VariableId, std::optional<std::size_t> row)> place;
  /// Receives remarks that do not stop the work.
  std::function<void(const std::string&)> note;
};

/// A valid causal Bayesian network. Immutable, cheap to copy, and safe to share between threads.
class Network {
 public:
  /// Rescales rows that almost sum to 1, and throws Error for any other fault.
  Network(std::string name, std::vector<Variable> variables, const ValidationOptions& options = {},
          Description description = {});

  /// A network with this one's name and description, checked as any other is. A decision that
  /// gets another table becomes a chance variable. Unless the variables start with this network's,
  /// by name, the result is no diagram.
  [[nodiscard]] Network with_variables(std::vector<Variable> variables,
                                       const ValidationOptions& options = {}) const;

  [[nodiscard]] const std::string& name() const;
  [[nodiscard]] const Description& description() const;
  [[nodiscard]] const Diagram& diagram() const { return description().diagram; }
  [[nodiscard]] std::size_t size() const { return variables_.size(); }
  [[nodiscard]] std::span<const Variable> variables() const { return variables_; }
  [[nodiscard]] const Variable& operator[](VariableId id) const { return variables_[index(id)]; }

  /// Every variable, parents before children.
  [[nodiscard]] std::span<const VariableId> topological_order() const;

  /// The variable of that name, or else the only one with that caption.
  [[nodiscard]] std::optional<VariableId> find(std::string_view name) const;
  /// As find() and find_state(), but these throw Error for an unknown name, and suggest the
  /// nearest.
  [[nodiscard]] VariableId id(std::string_view name) const;
  [[nodiscard]] State state(VariableId id, std::string_view name) const;

  /// Where a variable starts in an array of all states, or all parameters, of all variables.
  [[nodiscard]] std::size_t state_offset(VariableId id) const;
  [[nodiscard]] std::size_t parameter_offset(VariableId id) const;
  [[nodiscard]] std::size_t state_count() const;
  [[nodiscard]] std::size_t parameter_count() const;

 private:
  struct Data;
  std::shared_ptr<const Data> data_;
  /// Those of `data_`, so that loops over them need no calls.
  std::span<const Variable> variables_;
};

}  // namespace fulldo
