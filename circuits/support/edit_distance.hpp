#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace fulldo::inline support {

/// Counts the insertions, deletions, changes and swaps of neighbours between one word and many
/// others, ignoring the case of ASCII letters. What a candidate shares with the start of the one
/// before is not worked out again, so sorted candidates are searched as a trie would be.
class EditDistance {
 public:
  /// A stricter limit on the edits in the word's first letters, which rules candidates out sooner.
  struct Head {
    std::size_t letters;
    std::size_t limit;
  };

  /// `word` must outlive it.
  EditDistance(std::string_view word, std::size_t limit, std::optional<Head> head = {});

  /// Gives `limit + 1` for any distance past the limit.
  [[nodiscard]] std::size_t to(std::string_view candidate);

  /// If the last candidate's first letters rule out whatever starts with them, those. Else empty.
  [[nodiscard]] std::string_view hopeless_start() const;

 private:
  [[nodiscard]] std::size_t width() const { return 2 * limit_ + 1; }
  [[nodiscard]] bool is_hopeless() const;
  void add(char letter);

  std::string_view word_;
  std::size_t limit_;
  Head head_;
  /// As much of the last candidate as was read.
  std::string start_;
  /// For each length i of that, its distances to the word's first i - limit to i + limit letters.
  std::vector<std::size_t> rows_;
};

}  // namespace fulldo::inline support
