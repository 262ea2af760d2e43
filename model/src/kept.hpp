#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <list>
#include <mutex>
#include <optional>
#include <utility>

namespace fulldo::keeping {

/// A few costly results, by what they were made from. Safe to share between threads.
template <class Key, class Value>
class Kept {
 public:
  [[nodiscard]] std::optional<Value> find(const Key& key) {
    const std::scoped_lock lock(mutex_);
    const auto found = std::ranges::find(entries_, key, &Entry::first);
    if (found == entries_.end()) return std::nullopt;
    entries_.splice(entries_.begin(), entries_, found);
    return found->second;
  }

  void put(Key key, Value value) {
    const std::scoped_lock lock(mutex_);
    entries_.emplace_front(std::move(key), std::move(value));
  }

  /// Drops those that were used longest ago, until there is room for one more and the rest take at
  /// most `max_bytes`, or only `spared` are left.
  template <class BytesOf>
  void make_room(std::uint64_t max_bytes, const BytesOf& bytes_of, std::size_t spared = 0) {
    while (true) {
      const std::uint64_t held = bytes(bytes_of);
      const std::scoped_lock lock(mutex_);
      if (entries_.size() <= spared || (entries_.size() < kMost && held <= max_bytes)) return;
      entries_.pop_back();
    }
  }

  template <class BytesOf>
  [[nodiscard]] std::uint64_t bytes(const BytesOf& bytes_of) {
    const std::scoped_lock lock(mutex_);
    std::uint64_t sum = 0;
    for (const Entry& entry : entries_) sum += bytes_of(entry.second);
    return sum;
  }

 private:
  using Entry = std::pair<Key, Value>;

  /// One counterfactual takes four models, and a decision two.
  static constexpr std::size_t kMost = 8;

  std::mutex mutex_;
  /// The latest to be used comes first.
  std::list<Entry> entries_;
};

}  // namespace fulldo::keeping
