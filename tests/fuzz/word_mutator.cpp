#include "tests/fuzz/word_mutator.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <string_view>

namespace fulldo::testing {
namespace {

constexpr std::array kOddNumbers = {"0",     "1",      "-1",     "2",   "0.5", "1e-320",
                                    "1e308", "-1e308", "1e-160", "inf", "nan", "4294967296"};

struct Run {
  std::size_t start;
  std::size_t size;
};

/// The run of characters that `belongs` takes, at or after a random place.
Run some_run(std::string_view text, std::minstd_rand& random, bool (*belongs)(unsigned char)) {
  const auto* first = std::find_if(text.begin() + random() % text.size(), text.end(), belongs);
  const auto* const last = std::find_if_not(first, text.end(), belongs);
  while (first != text.begin() && belongs(first[-1])) --first;
  return {static_cast<std::size_t>(first - text.begin()), static_cast<std::size_t>(last - first)};
}

bool is_in_word(unsigned char c) { return std::isalnum(c) != 0 || c == '.' || c == '-'; }
bool is_in_number(unsigned char c) { return std::isdigit(c) != 0 || c == '.'; }
bool is_in_line(unsigned char c) { return c != '\n'; }

}  // namespace

void mutate_words(std::string& text, std::minstd_rand& random) {
  const auto kind = random() % 4;
  const auto belongs = std::array{is_in_number, is_in_word, is_in_line, is_in_line}[kind];
  const Run target = some_run(text, random, belongs);
  const Run source = some_run(text, random, belongs);
  const std::string copy = text.substr(source.start, source.size);
  if (kind == 0)
    text.replace(target.start, target.size, kOddNumbers[random() % kOddNumbers.size()]);
  if (kind == 1) text.replace(target.start, target.size, copy);
  if (kind == 2) text.erase(target.start, target.size);
  if (kind == 3) text.insert(target.start, copy + '\n');
}

}  // namespace fulldo::testing
