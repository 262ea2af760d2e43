#include "circuits/support/edit_distance.hpp"

#include <algorithm>
#include <string>
#include <vector>

#include "circuits/support/near_words.hpp"
#include "circuits/support/random.hpp"
#include "tests/catch.hpp"

namespace fulldo {
namespace {

/// By the definition, from the last letters.
std::size_t plain_distance(std::string_view a, std::string_view b) {
  if (a.empty() || b.empty()) return a.size() + b.size();
  const auto without = [&](std::size_t of_a, std::size_t of_b) {
    return plain_distance(a.substr(0, a.size() - of_a), b.substr(0, b.size() - of_b));
  };
  std::size_t least = std::min(
      {without(1, 0) + 1, without(0, 1) + 1, without(1, 1) + (a.back() == b.back() ? 0 : 1)});
  if (a.size() > 1 && b.size() > 1 && a.back() == b[b.size() - 2] && b.back() == a[a.size() - 2]) {
    least = std::min(least, without(2, 2) + 1);
  }
  return least;
}

TEST_CASE("edit distances match their definition, whatever candidate came before") {
  Random random(1);
  const auto any_word = [&] {
    std::string word(random.bits() % 6, 'a');
    for (char& letter : word) letter = "abc"[random.bits() % 3];
    return word;
  };
  int skips = 0;
  for (std::size_t round = 0; round < 200; ++round) {
    const std::string word = any_word();
    const std::size_t limit = round % 4;
    EditDistance edits(word, limit);
    for (int i = 0; i < 20; ++i) {
      const std::string candidate = any_word();
      CAPTURE(word, candidate, limit);
      REQUIRE(edits.to(candidate) == std::min(plain_distance(word, candidate), limit + 1));
      if (edits.hopeless_start().empty()) continue;
      ++skips;
      REQUIRE(plain_distance(word, std::string(edits.hopeless_start()) + any_word()) > limit);
    }
  }
  REQUIRE(skips > 100);
}

TEST_CASE("the search for near words finds what comparing with every word does") {
  Random random(2);
  std::size_t matches = 0;
  for (std::size_t round = 0; round < 60; ++round) {
    // Shared starts and ends move the place where a word is cut.
    const auto any_word = [&] {
      std::string word(1 + random.bits() % 8, 'a');
      for (char& letter : word) letter = "abc"[random.bits() % 3];
      return std::string(round % 3, 'a') + word + std::string(round % 4, 'b');
    };
    std::vector<std::string> words(1 + 2 * round);
    std::ranges::generate(words, any_word);
    const NearWords index(words);
    for (int i = 0; i < 200; ++i) {
      const std::string word = any_word();
      EditDistance plain(word, NearWords::kMostEdits);
      std::vector<NearWords::Match> expected;
      for (std::size_t position = 0; position < words.size(); ++position) {
        const std::size_t edits = plain.to(words[position]);
        if (edits <= NearWords::kMostEdits) expected.push_back({edits, position});
      }
      std::ranges::sort(expected);
      CAPTURE(round, word);
      REQUIRE(index.near(word) == expected);
      const bool is_listed = !expected.empty() && expected[0].edits == 0;
      REQUIRE(index.find(word) == (is_listed ? std::optional(expected[0].position) : std::nullopt));
      matches += expected.size();
    }
  }
  REQUIRE(matches > 10'000);
}

}  // namespace
}  // namespace fulldo
