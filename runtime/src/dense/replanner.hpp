#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "circuits/ir/plan.hpp"
#include "runtime/src/fixed_vector.hpp"

namespace fulldo::runtime {

/// Finds a plan for the tables that one pattern needs, in about the time that writing its program
/// takes. Only the constructor allocates.
class Replanner {
 public:
  /// How the next variable is chosen. None is best on every network.
  enum class Rule : std::uint8_t {
    kLeastRatio,   ///< Of its new table's size to those of the tables that it replaces.
    kLeastGrowth,  ///< The difference of the two.
    kFewestTerms,
  };

  /// What a plan may take, so that it fits wherever the circuit's own plans do.
  struct Room {
    std::size_t axes;
    std::size_t axes_in_a_layer;
    double workspace_entries;
  };

  /// `entry_cost` is in terms, for each entry of a layer.
  Replanner(const ir::Factors& factors, Room room, double entry_cost);

  void clear();
  /// Adds a variable's table, and then each of its axes, the variable's own first.
  void add_table(std::uint32_t variable);
  void add_axis(std::uint32_t variable);

  /// Returns the plan's cost, or infinity if it does not fit or would cost more than `most`.
  [[nodiscard]] double plan(Rule rule, double most);

  /// As in ir::Plan.
  [[nodiscard]] std::span<const std::uint32_t> leaves() const { return leaves_; }
  [[nodiscard]] std::span<const ir::Layer> layers() const { return ordered_; }

 private:
  static constexpr std::uint32_t kEnd = ~std::uint32_t{0};
  static constexpr std::size_t kRanks = 64;

  struct Table {
    std::uint32_t axes_begin;
    std::uint32_t axes_end;
    float size;
    bool is_used;
    /// Its number in the finished plan.
    std::uint32_t node;
  };

  /// One entry of a linked list: of a variable's tables, or of the variables of one rank.
  struct Link {
    std::uint32_t item;
    std::uint32_t next;
  };

  struct VariableFacts {
    std::uint32_t tables = kEnd;
    /// How many of those are not yet used.
    std::uint32_t degree = 0;
    std::uint32_t mark = 0;
    /// Its latest entry in the queue. The others are stale.
    std::uint32_t queued = kEnd;
  };

  [[nodiscard]] std::span<const std::uint32_t> axes_of(const Table& table) const;
  template <class Visit>
  void for_each_table(std::uint32_t variable, Visit visit);
  [[nodiscard]] float joint_size(std::uint32_t left, std::uint32_t right);
  void enqueue(std::uint32_t variable);
  [[nodiscard]] bool eliminate(std::uint32_t variable);
  [[nodiscard]] bool join(std::uint32_t left, std::uint32_t right);
  void put_in_post_order();

  const ir::Factors& factors_;
  Room room_;
  double entry_cost_;
  Rule rule_ = Rule::kLeastRatio;
  double most_cost_ = 0;
  /// Of the plan so far.
  std::size_t axis_count_ = 0;
  double cost_ = 0;
  double entries_ = 0;
  double largest_ = 0;
  std::uint32_t mark_ = 0;

  std::vector<VariableFacts> variables_;
  FixedVector<std::uint32_t> leaves_;
  FixedVector<Table> tables_;
  /// Each table's axes, and in step with those the links of each variable's list of tables.
  FixedVector<std::uint32_t> axes_;
  FixedVector<Link> links_;
  FixedVector<Link> queue_;
  std::array<std::uint32_t, kRanks> heads_{};
  std::uint64_t filled_ranks_ = 0;
  FixedVector<std::uint32_t> waiting_;
  FixedVector<ir::Layer> layers_;
  FixedVector<ir::Layer> ordered_;
};

}  // namespace fulldo::runtime
