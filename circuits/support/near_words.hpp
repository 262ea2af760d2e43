#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "circuits/support/edit_distance.hpp"

namespace fulldo::inline support {

/// Finds a word's near neighbours in a list, without comparing it with most of them.
class NearWords {
 public:
  static constexpr std::size_t kMostEdits = 2;

  struct Match {
    std::size_t edits;
    /// In the list.
    std::size_t position;

    auto operator<=>(const Match&) const = default;
  };

  explicit NearWords(const std::vector<std::string>& words = {});

  /// The first position of that very word.
  [[nodiscard]] std::optional<std::size_t> find(const std::string& word) const;
  /// Those within kMostEdits, as EditDistance counts them. The nearest comes first.
  [[nodiscard]] std::vector<Match> near(const std::string& word) const;

 private:
  /// Words with their positions, sorted.
  using Index = std::vector<std::pair<std::string, std::size_t>>;

  static void search(const Index& index, EditDistance edits, std::vector<Match>& found);

  Index forwards_;
  /// With each word's letters reversed.
  Index backwards_;
};

}  // namespace fulldo::inline support
