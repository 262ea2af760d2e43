#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/src/formats/diagram_nodes.hpp"
#include "fulldo/network.hpp"

namespace fulldo::formats {

/// A network with only such names and mechanisms as its target format can hold.
struct PrintableNetwork {
  std::string name;
  /// Its caption and comment.
  Details details;
  std::vector<Variable> variables;
  const Network& original;
  /// For each variable, and for the nodes of a diagram that follow them.
  std::vector<NodeKind> kinds;
  std::vector<std::string> own_names;
  /// Parents before children.
  std::vector<VariableId> order;

  [[nodiscard]] const Variable& operator[](VariableId id) const { return variables[index(id)]; }
};

[[nodiscard]] std::string print_bif(const PrintableNetwork& network);
[[nodiscard]] std::string print_net(const PrintableNetwork& network);
[[nodiscard]] std::string print_uai(const PrintableNetwork& network);
[[nodiscard]] std::string print_xdsl(const PrintableNetwork& network);
[[nodiscard]] std::string print_xmlbif(const PrintableNetwork& network);

/// GeNIe needs each parent of a gate to have a state that causes nothing. Returns the last such
/// state of each parent, or nothing if some parent has none.
[[nodiscard]] std::optional<std::vector<std::size_t>> idle_states(const Network& network,
                                                                  const Variable& gate);

[[nodiscard]] inline std::size_t row_count(const Variable& variable) {
  return variable.parameters.size() / variable.states.size();
}

/// The caption, or failing that the variable's own name, which the format may not hold.
[[nodiscard]] inline const std::string& label_of(const PrintableNetwork& network, VariableId id) {
  const std::string& caption = network[id].details.caption;
  return caption.empty() ? network.own_names[index(id)] : caption;
}

/// Whether other tools can take the numbers for intervals or levels: they are finite, and rise.
[[nodiscard]] bool are_plain_values(const std::vector<double>& numbers);

/// To a whole number, as drawing tools want it.
[[nodiscard]] std::string pixels(double coordinate);

/// With \n for a line break, \t for a tab, and a backslash before itself and each of `marks`.
[[nodiscard]] std::string escaped(std::string_view text, std::string_view marks);

/// Throws Error for a text that is too long to be read back.
void check_text_size(const std::string& text);

/// Appends the shortest numbers that read back exactly. Throws Error once `text` is past the limit.
void append_row(std::string& text, const Variable& variable, std::size_t row,
                std::string_view separator = " ");

}  // namespace fulldo::formats
