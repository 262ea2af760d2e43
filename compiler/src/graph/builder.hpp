#pragma once

#include <cstddef>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "compiler/src/formats/source.hpp"
#include "fulldo/network.hpp"

namespace fulldo::graph {

/// Collects variables and arcs in any order. Members throw Error past a limit.
class Builder {
 public:
  /// Messages point into `source`, if there is one.
  explicit Builder(const formats::Source* source = nullptr) : source_(source) {}

  /// Adds the variable, unless it is there.
  VariableId variable(const std::string& name, formats::Position at = 0);
  [[nodiscard]] Details& details(VariableId id) { return variables_[index(id)].details; }
  void add_arc(VariableId from, VariableId to);
  void add_common_cause(VariableId a, VariableId b);

  /// Where each variable is called by a number and has a caption, the captions become the names.
  void prefer_captions_to_numbers();

  [[nodiscard]] Network finish(std::string name) &&;

 private:
  void hold(std::size_t bytes) const;
  void count_arc();

  const formats::Source* source_;
  std::vector<Variable> variables_;
  std::vector<formats::Position> places_;
  std::unordered_map<std::string, VariableId> ids_;
  std::vector<std::pair<VariableId, VariableId>> confounded_;
  std::size_t arc_count_ = 0;
};

}  // namespace fulldo::graph
