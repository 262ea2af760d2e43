#include "circuits/support/edit_distance.hpp"

#include <algorithm>
#include <span>

#include "circuits/support/names.hpp"

namespace fulldo::inline support {

EditDistance::EditDistance(std::string_view word, std::size_t limit, std::optional<Head> head)
    : word_(word), limit_(limit), head_(head.value_or(Head{0, limit})), rows_(width(), limit + 1) {
  for (std::size_t j = 0; j <= std::min(limit, word.size()); ++j) rows_[limit + j] = j;
}

std::size_t EditDistance::to(std::string_view candidate) {
  start_.erase(std::ranges::mismatch(start_, candidate).in1, start_.end());
  rows_.resize((start_.size() + 1) * width());
  while (start_.size() < candidate.size() && !is_hopeless()) add(candidate[start_.size()]);
  if (is_hopeless() || word_.size() > start_.size() + limit_) return limit_ + 1;
  return rows_[start_.size() * width() + word_.size() + limit_ - start_.size()];
}

std::string_view EditDistance::hopeless_start() const {
  return is_hopeless() ? std::string_view(start_) : std::string_view();
}

bool EditDistance::is_hopeless() const {
  return std::ranges::min(std::span(rows_).last(width())) > limit_;
}

void EditDistance::add(char letter) {
  start_ += letter;
  const std::size_t i = start_.size();
  const auto match = [&](std::size_t in_start, std::size_t in_word) {
    return ascii_lower(start_[in_start - 1]) == ascii_lower(word_[in_word - 1]);
  };
  for (std::size_t place = 0; place < width(); ++place) {
    const std::size_t above = rows_.size() - width();
    std::size_t least = limit_ + 1;
    if (i + place >= limit_ && i + place - limit_ <= word_.size()) {
      const std::size_t j = i + place - limit_;
      if (j > 0) least = std::min(least, rows_[above] + (match(i, j) ? 0 : 1));
      if (place + 1 < width()) least = std::min(least, rows_[above + 1] + 1);
      if (place > 0) least = std::min(least, rows_.back() + 1);
      if (i > 1 && j > 1 && match(i, j - 1) && match(i - 1, j)) {
        least = std::min(least, rows_[above - width()] + 1);
      }
      if (j <= head_.letters && least > head_.limit) least = limit_ + 1;
    }
    rows_.push_back(least);
  }
}

}  // namespace fulldo::inline support
