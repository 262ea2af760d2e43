#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "cli/cases/case_file.hpp"
#include "fulldo/column_states.hpp"
#include "fulldo/settings.hpp"

namespace fulldo::cli {

/// The --cases file, with its --weights, for a command that takes in all of it.
class WeightedCases {
 public:
  /// Reads the header. The model may be a graph without states. `settings` and `resources` must
  /// outlive it, and the latter must take notes and progress.
  WeightedCases(const CompiledModel& model, const Settings& settings, const Resources& resources);

  /// Reads the whole file, for the values of each variable. Call it at most once, and first.
  [[nodiscard]] std::vector<ColumnValues> values();

  /// `weights` are empty if the file has none.
  using Visit = std::function<void(const Batch&, std::span<const double> weights)>;
  /// Reads the whole file as cases of `network`, which has the variables of the model.
  void read(const Network& network, const Visit& visit);

 private:
  void open();
  void for_each_chunk(const std::function<void(const Records&, std::size_t before)>& visit);
  void check_unused_columns(const Records& records, std::size_t before, const Batch& rows,
                            const Network& network) const;

  const Settings& settings_;
  const Resources& resources_;
  std::uint64_t max_memory_bytes_;
  Query nothing_;
  std::optional<CaseFile> file_;
  std::optional<std::size_t> weight_column_;
  /// What values() read from a pipe, which cannot be read again.
  std::vector<Records> saved_;
};

}  // namespace fulldo::cli
