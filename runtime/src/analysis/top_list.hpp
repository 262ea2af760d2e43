#pragma once

#include <algorithm>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <ranges>
#include <span>
#include <utility>
#include <vector>

#include "fulldo/effects.hpp"
#include "runtime/src/numbers/extended.hpp"

namespace fulldo::analysis {

/// Orders signed Wide numbers exactly, and cheaply enough for millions of them.
struct Score {
  std::int64_t magnitude = 0;
  double significand = 0;

  auto operator<=>(const Score&) const = default;
};

constexpr Score kLowestScore{std::numeric_limits<std::int64_t>::min(), 0};

inline Score score_of(Wide size, bool is_negative = false) {
  if (size.is_zero()) return {};
  // Makes every magnitude positive, so that the sign can order first.
  constexpr std::int64_t kBias = std::int64_t{1} << 60;
  const runtime::ExtendedParts parts = runtime::extend(size.significand);
  const std::int64_t magnitude = kBias + size.exponent + static_cast<std::int64_t>(parts.exponent);
  return is_negative ? Score{-magnitude, -parts.significand} : Score{magnitude, parts.significand};
}

inline Score score_of(const std::optional<Change>& change, Order order) {
  if (!change) return kLowestScore;
  return score_of(change->size,
                  order != Order::kAbsolute && change->falls != (order == Order::kFall));
}

struct ScoredPlace {
  Score score;
  std::size_t position = 0;
};

/// Highest first, and stable. Outside the template, since each copy of a sort takes 8 kB.
void sort_by_score(std::span<ScoredPlace> places);

/// Keeps the `top` items with the highest scores, and of equals the earliest, in O(top) memory.
template <class Item>
class TopList {
 public:
  explicit TopList(std::size_t top = kAll) : top_(top) {}

  /// For a list that will be offered `count` items.
  void expect(std::size_t count) {
    items_.reserve(most_held(count));
    places_.reserve(most_held(count));
  }
  [[nodiscard]] std::size_t most_held(std::size_t count) const {
    return count / 2 < top_ ? count : 2 * top_;
  }

  /// False if adding an item with this score would make no difference.
  [[nodiscard]] bool admits(Score score) const { return top_ > 0 && (!floor_ || score > *floor_); }

  void add(Score score, Item item) {
    if (!admits(score)) return;
    places_.emplace_back() = {score, items_.size()};
    items_.push_back(std::move(item));
    if (items_.size() / 2 < top_) return;
    sort_and_trim();
    floor_ = places_.back().score;
  }

  /// Highest score first.
  [[nodiscard]] std::vector<Item> take() && {
    sort_and_trim();
    return std::move(items_);
  }

  /// The same items, as a view. A long list is thus not copied.
  [[nodiscard]] auto sorted() {
    order_places();
    return std::views::transform(places_, [this](const ScoredPlace& place) -> const Item& {
      return items_[place.position];
    });
  }

 private:
  void order_places() {
    sort_by_score(places_);
    places_.resize(std::min(places_.size(), top_));
  }

  void sort_and_trim() {
    order_places();
    std::vector<Item> sorted;
    sorted.reserve(places_.size());
    for (ScoredPlace& place : places_) {
      sorted.push_back(std::move(items_[std::exchange(place.position, sorted.size())]));
    }
    items_ = std::move(sorted);
  }

  std::size_t top_;
  std::optional<Score> floor_;
  std::vector<ScoredPlace> places_;
  std::vector<Item> items_;
};

}  // namespace fulldo::analysis
