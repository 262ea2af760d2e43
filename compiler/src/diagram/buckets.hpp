#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "compiler/src/diagram/table_program.hpp"

namespace fulldo::solving {

/// A product of conditional probabilities, with some variables summed out.
struct Chance {
  Table table;
  /// How many of the variables whose probabilities it gives are still axes.
  std::size_t heads = 0;
  bool has_finding = false;

  [[nodiscard]] bool is_all_ones() const { return heads == 0 && !has_finding; }
};

/// The tables whose first variable to go is the same.
struct Bucket {
  std::vector<Chance> chances;
  std::vector<Table> gains;
};

/// Tables that wait for their turn in an order of elimination, and the arithmetic on them. A new
/// table has its axes in that order, so the next to go is the slowest.
class Buckets {
 public:
  /// `program` must outlive this.
  Buckets(TableProgram& program, std::size_t variable_count, const Variables& order);

  void place(Chance chance);
  void place(Table gain);
  [[nodiscard]] const Bucket& of(std::uint32_t variable) const { return buckets_[turn_[variable]]; }
  [[nodiscard]] Bucket take(std::uint32_t variable);
  /// Every table that is left.
  [[nodiscard]] Bucket take_all();

  /// The variables of both tables, in the order of elimination.
  [[nodiscard]] Variables variables_of(const Table& a, const Table& b,
                                       std::optional<std::uint32_t> except = std::nullopt) const;
  Table combine(Arithmetic arithmetic, const Table& a, const Table& b,
                std::optional<std::uint32_t> reduced = std::nullopt);
  /// Combines all but the largest of `tables`, the smallest first. Returns that and the largest.
  std::pair<Table, Table> in_two(Arithmetic arithmetic, std::vector<Table> tables);
  Table total(std::vector<Table> gains, std::optional<std::uint32_t> maximised = std::nullopt);
  Chance product(std::vector<Chance> chances, std::optional<std::uint32_t> summed = std::nullopt);

 private:
  Bucket& bucket_for(const Table& table);
  Table all_of(Arithmetic arithmetic, std::vector<Table> tables,
               std::optional<std::uint32_t> reduced);

  TableProgram& program_;
  /// For each variable, its place in the order.
  Variables turn_;
  /// One for each turn, and a last one for the tables that have no axes.
  std::vector<Bucket> buckets_;
};

}  // namespace fulldo::solving
