#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "compiler/src/formats/tokenizer.hpp"
#include "fulldo/network.hpp"

namespace fulldo::formats {

/// A parent's state in the key of a row. Without a value, every state.
using KeyState = std::optional<std::size_t>;

/// Gathers one variable's table, in whichever way its file gives it. Until `finish` it holds only
/// what the file spells out, so that a network past a limit is refused before it is allocated.
class TableBuilder {
 public:
  /// `shape` has the state counts of the parents and then of the child.
  TableBuilder(const Source& source, Token child, std::vector<std::size_t> shape, std::size_t size);

  [[nodiscard]] Position position() const { return child_.at; }
  [[nodiscard]] std::span<const std::size_t> shape() const { return shape_; }
  /// The entries that the table needs, and those read so far.
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::span<const double> entries() const { return entries_; }

  /// How far from 1 the worst row of the entries read so far is.
  [[nodiscard]] double worst_row_miss() const;

  void read_entry(Tokenizer& tokens);
  void add_entry(Position at, double entry);
  /// Adds a whole row in which `state` is certain, written at `at`.
  void add_certain_row(Position at, std::size_t state);
  /// Reads the items of a list.
  void read_entries(Tokenizer& tokens);

  /// Says that the entries just read ran over these axes of `shape`, the slowest first.
  void transpose_from(std::span<const std::size_t> axes);
  void transpose_from_child_slowest();
  void transpose_from_first_parent_fastest();
  /// Says that the i-th row just read is row `rows[i]` of the table.
  void move_rows(std::span<const std::size_t> rows);

  /// Reads the row for `key`, which has one entry for each parent.
  void read_row(std::span<const KeyState> key, Tokenizer& tokens);
  /// Reads the row for every key that has no other.
  void read_default_row(Tokenizer& tokens);
  /// Adds the next row of a deterministic table.
  void add_outcome(std::size_t state) { outcomes_.push_back(state); }

  /// Lays out the table of `variable`, which is one of `variables`.
  [[nodiscard]] std::vector<double> finish(std::span<const Variable> variables,
                                           const Variable& variable);
  [[nodiscard]] Position row_position(std::size_t row) const;

 private:
  struct ListedRow {
    Position at = 0;
    /// Where its numbers start in `listed_entries_`.
    std::size_t offset = 0;
    /// The first row that it fills, and the parents that it leaves open.
    std::size_t row = 0;
    std::vector<std::size_t> open_parents;
  };

  [[nodiscard]] std::size_t width() const { return shape_.back(); }
  [[nodiscard]] bool is_complete() const { return entries_.size() == size_; }
  /// Of the entries read so far.
  void borrow_copies(std::size_t count) const;
  double read_number(Tokenizer& tokens) const;
  ListedRow read_listed_row(Tokenizer& tokens);
  void count_open_rows(const ListedRow& listed, std::size_t rows);
  void place_outcomes();
  void place_listed_rows(std::span<const Variable> variables, const Variable& variable);

  const Source* source_;
  Token child_;
  std::vector<std::size_t> shape_;
  std::size_t size_;
  std::vector<double> entries_;
  std::vector<Position> row_positions_;
  std::vector<ListedRow> listed_rows_;
  /// How many rows those with open parents stand for.
  std::size_t open_rows_ = 0;
  std::optional<ListedRow> default_row_;
  std::vector<double> listed_entries_;
  std::vector<std::size_t> outcomes_;
};

}  // namespace fulldo::formats
