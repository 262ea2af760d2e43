#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "compiler/src/formats/tokenizer.hpp"
#include "fulldo/evidence_file.hpp"

namespace fulldo::formats {

/// What every evidence reader fills. It joins the findings on one variable.
class FindingList {
 public:
  FindingList(const Source& source, const Network& network) : source_(source), network_(network) {}

  [[nodiscard]] const Source& source() const { return source_; }
  [[nodiscard]] const Network& network() const { return network_; }

  /// As the network's own look-ups, and then in any letter case and without outer spaces, if only
  /// one name fits.
  [[nodiscard]] VariableId id(const Token& name);
  [[nodiscard]] std::size_t state(VariableId variable, const Token& name);

  void add_weights(Position at, VariableId variable, const std::vector<double>& weights);
  void observe(Position at, VariableId variable, std::size_t state);
  void rule_out(Position at, VariableId variable, std::size_t state);

  /// Fails if the findings leave some variable no state.
  [[nodiscard]] std::vector<FileFinding> finish() &&;

 private:
  /// The position of each folded text. No value where several positions share it.
  using FoldedIndex = std::unordered_map<std::string, std::optional<std::size_t>>;
  struct StateIndex {
    std::unordered_map<std::string_view, std::size_t> exact;
    FoldedIndex folded;
  };

  struct Place {
    std::size_t finding = 0;
    Position last_named_at = 0;
  };

  [[nodiscard]] std::vector<double>& weights_of(Position at, VariableId variable);
  static void add_folded(FoldedIndex& index, std::string_view text, std::size_t position);

  const Source& source_;
  const Network& network_;
  std::vector<FileFinding> findings_;
  std::unordered_map<VariableId, Place> places_;
  /// Both are filled on first use.
  FoldedIndex folded_variables_;
  std::unordered_map<VariableId, StateIndex> states_;
};

void read_json_evidence(FindingList& findings);

}  // namespace fulldo::formats
