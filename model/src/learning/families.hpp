#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "fulldo/network.hpp"
#include "fulldo/query.hpp"

namespace fulldo::learning {

/// Where each variable's table lies in Counts, laid out for a loop over many cases.
class Families {
 public:
  struct Parent {
    std::uint32_t variable;
    std::uint32_t stride;
  };
  struct Family {
    std::span<const Parent> parents;
    std::size_t first_entry;
    std::size_t first_row;
    std::uint32_t width;
    bool is_gate;
  };

  static constexpr std::size_t kUnknownRow = ~std::size_t{0};

  explicit Families(const Network& network);
  Families(const Families&) = delete;
  Families& operator=(const Families&) = delete;

  [[nodiscard]] const Family& operator[](std::size_t variable) const { return families_[variable]; }
  [[nodiscard]] std::size_t size() const { return families_.size(); }

  /// The row of its own table that a case selects, or kUnknownRow. `states` has one for each
  /// variable, observed or forced, or kNone. A gate draws from several rows, unseen.
  [[nodiscard]] static std::size_t row_of(const Family& family, const State* states) {
    std::size_t row = 0;
    State lowest = family.is_gate ? kNone : 0;
    for (const auto [variable, stride] : family.parents) {
      lowest = std::min(lowest, states[variable]);
      row += static_cast<std::size_t>(states[variable]) * stride;
    }
    return lowest < 0 ? kUnknownRow : row;
  }

 private:
  std::vector<Parent> parents_;
  std::vector<Family> families_;
};

}  // namespace fulldo::learning
