#pragma once

#include <cstddef>
#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "compiler/src/formats/diagram_nodes.hpp"
#include "compiler/src/formats/table_builder.hpp"
#include "compiler/src/formats/tokenizer.hpp"
#include "fulldo/network.hpp"
#include "fulldo/network_file.hpp"

namespace fulldo::formats {

/// The variables of a table, as its file names them.
struct Family {
  Token child;
  std::vector<Token> parents;
};

/// What every reader fills. It resolves names, keeps to the limits, and remembers where each thing
/// was written, so that the validator's messages have a line.
class NetworkBuilder {
 public:
  NetworkBuilder(const Source& source, const ReadOptions& options)
      : source_(source), options_(options) {}

  [[nodiscard]] const Source& source() const { return source_; }
  [[nodiscard]] const ReadOptions& options() const { return options_; }

  /// Passes a remark to the caller, with its place.
  void note(Position at, std::string_view remark) const;

  void set_name(const Token& name);
  /// Details need not be valid: finish() leaves out those that are not, with a note.
  void declare(const Token& name, std::vector<std::string> states, Details details = {});
  /// The same for a node of an influence diagram. A decision's table takes no entries, and only a
  /// decision has states.
  void declare(NodeKind kind, const Token& name, std::vector<std::string> states, Details details);
  [[nodiscard]] NodeKind kind(VariableId id) const { return kinds_[index(id)]; }
  /// In place of a table, for a node of NodeKind::kSum.
  void set_weights(const Family& family, std::vector<double> weights);
  void set_recall(Recall recall) { recall_ = recall; }
  [[nodiscard]] Details& details(VariableId id) { return variables_[index(id)].details; }
  /// Only the caption and the comment are kept.
  [[nodiscard]] Details& network_details() { return network_details_; }
  /// The names "0", "1" and so on, for the states of `name`.
  [[nodiscard]] std::vector<std::string> numbered_states(const Token& name,
                                                         std::size_t count) const;
  /// For a reader that gathers its nodes before it declares any: fails if they are too many.
  void check_node_count(Position at, std::size_t count) const;
  /// Fails unless the file lists as many states as it announced.
  void check_state_count(const Token& name, std::size_t announced, std::size_t listed) const;
  /// Fails for a node of a kind that cannot be read. `kind` completes "'X' is ...".
  [[noreturn]] void refuse_node(const Token& name, std::string_view kind) const;

  [[nodiscard]] bool is_declared(const std::string& name) const { return ids_.contains(name); }
  [[nodiscard]] VariableId id(const Token& name) const;
  [[nodiscard]] const Variable& operator[](VariableId id) const { return variables_[index(id)]; }
  [[nodiscard]] std::optional<std::size_t> find_state(VariableId id, std::string_view name);
  [[nodiscard]] std::size_t state(VariableId id, const Token& name);

  /// The family must be declared. The result lives as long as the builder.
  TableBuilder& begin_table(const Family& family, Mechanism mechanism = Mechanism::kTable);

  /// From now on, a variable without a table gets a uniform one, with a note.
  void allow_missing_tables() { allows_missing_tables_ = true; }

  [[nodiscard]] Network finish() &&;

 private:
  struct Draft {
    Position declared_at = 0;
    std::optional<TableBuilder> table;
    /// Filled on first use. The keys point into the variable's states.
    std::unordered_map<std::string_view, std::size_t> states;
  };

  void finish_tables();
  void fill_missing_table(std::size_t v);
  void finish_details();
  Diagram finish_diagram();

  const Source& source_;
  const ReadOptions& options_;
  std::string name_;
  Details network_details_;
  std::vector<Variable> variables_;
  std::vector<NodeKind> kinds_;
  Recall recall_ = Recall::kAll;
  std::deque<Draft> drafts_;
  std::unordered_map<std::string, VariableId> ids_;
  std::size_t total_states_ = 0;
  std::size_t total_entries_ = 0;
  bool allows_missing_tables_ = false;
};

/// The texts of `tokens`.
[[nodiscard]] std::vector<std::string> texts(const std::vector<Token>& tokens);

/// A name for each interval between `edges`, such as "0 to 10".
[[nodiscard]] std::vector<std::string> interval_names(const std::vector<Token>& edges,
                                                      std::string_view joint);

/// Reads "( child | parent, parent )", where the commas and the parents are optional.
[[nodiscard]] Family read_family(Tokenizer& tokens);

}  // namespace fulldo::formats
