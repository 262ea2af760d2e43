// Cut a word anywhere. A neighbour within two edits has at most one of them before the cut, or none
// after it. So one search reads forwards and one backwards, and each is strict at first, where the
// words still branch widely (Mihov and Schulz, 2004).

#include "circuits/support/near_words.hpp"

#include <algorithm>

namespace fulldo::inline support {
namespace {

using Entry = std::pair<std::string, std::size_t>;

/// The most letters that `word` starts with and some entry does too.
std::size_t longest_shared_start(const std::vector<Entry>& sorted, const std::string& word) {
  const auto shared = [&](const Entry& entry) {
    return static_cast<std::size_t>(std::ranges::mismatch(word, entry.first).in1 - word.begin());
  };
  const auto next = std::ranges::lower_bound(sorted, word, {}, &Entry::first);
  return std::max(next == sorted.begin() ? 0 : shared(next[-1]),
                  next == sorted.end() ? 0 : shared(*next));
}

}  // namespace

NearWords::NearWords(const std::vector<std::string>& words) {
  for (std::size_t i = 0; i < words.size(); ++i) {
    forwards_.emplace_back(words[i], i);
    backwards_.emplace_back(std::string(words[i].rbegin(), words[i].rend()), i);
  }
  std::ranges::sort(forwards_);
  std::ranges::sort(backwards_);
}

std::optional<std::size_t> NearWords::find(const std::string& word) const {
  const auto found = std::ranges::lower_bound(forwards_, word, {}, &Entry::first);
  if (found == forwards_.end() || found->first != word) return std::nullopt;
  return found->second;
}

std::vector<NearWords::Match> NearWords::near(const std::string& word) const {
  const std::string reversed(word.rbegin(), word.rend());
  // Letters that many words share rule nothing out, so the cut goes in the middle of the others.
  const std::size_t cut = (longest_shared_start(forwards_, word) + word.size() -
                           longest_shared_start(backwards_, reversed)) /
                          2;
  std::vector<Match> found;
  if (cut + 1 >= word.size()) {
    search(forwards_, {word, kMostEdits}, found);
  } else {
    search(forwards_, {word, kMostEdits, {{.letters = cut, .limit = 1}}}, found);
    // One letter lies in neither part, for a swap across the cut.
    search(backwards_, {reversed, kMostEdits, {{.letters = word.size() - cut - 1, .limit = 0}}},
           found);
  }
  std::ranges::sort(found, {}, [](Match match) { return std::pair(match.position, match.edits); });
  found.erase(std::ranges::unique(found, {}, &Match::position).begin(), found.end());
  std::ranges::sort(found);
  return found;
}

void NearWords::search(const Index& index, EditDistance edits, std::vector<Match>& found) {
  for (auto each = index.begin(); each != index.end();) {
    const std::size_t distance = edits.to(each->first);
    if (distance <= kMostEdits) found.push_back({distance, each->second});
    ++each;
    const std::string_view start = edits.hopeless_start();
    if (start.empty()) continue;
    const auto is_hopeless = [&](const Entry& later) { return later.first.starts_with(start); };
    // Few words share most starts, so the steps begin small.
    std::ptrdiff_t step = 1;
    for (; step <= index.end() - each && is_hopeless(each[step - 1]); step *= 2) each += step;
    each = std::partition_point(each, each + std::min(step - 1, index.end() - each), is_hopeless);
  }
}

}  // namespace fulldo::inline support
