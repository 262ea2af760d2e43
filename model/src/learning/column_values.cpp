#include <bit>
#include <cmath>
#include <cstdint>

#include "circuits/support/number_text.hpp"
#include "fulldo/column_states.hpp"

namespace fulldo {
namespace learning {
namespace {

/// Enough to place a cut within a thousandth of the cases, in well under a megabyte.
constexpr std::size_t kMostNumbers = std::size_t{1} << 13;

double truncated(double number, unsigned bits) {
  return std::bit_cast<double>(std::bit_cast<std::uint64_t>(number) >> bits << bits);
}

}  // namespace
}  // namespace learning

void ColumnValues::add(std::string_view cell, double weight) {
  if (const auto known = spellings_.find(cell); known != spellings_.end()) {
    known->second.weight += weight;
    return;
  }
  const std::optional<double> number = finite_number(cell);
  if (!number && !some_text_) some_text_ = cell;
  if (spellings_.size() <= kMostTextStates) {
    spellings_.emplace(cell, Spelling{weight, number});
  } else if (number) {
    add_number(*number, weight);
  }
}

void ColumnValues::add(double number, double weight) {
  if (!std::isnan(number)) add_number(number + 0.0, weight);
}

void ColumnValues::add_number(double number, double weight) {
  numbers_[learning::truncated(number, dropped_bits_)] += weight;
  // This ends, since a double has only 4,096 signs and exponents.
  while (numbers_.size() > learning::kMostNumbers) {
    std::unordered_map<double, double> coarser;
    ++dropped_bits_;
    for (const auto& [fine, sum] : numbers_)
      coarser[learning::truncated(fine, dropped_bits_)] += sum;
    numbers_ = std::move(coarser);
  }
}

std::map<std::string, double> ColumnValues::spellings() const {
  std::map<std::string, double> sorted;
  for (const auto& [text, spelling] : spellings_) sorted.emplace(text, spelling.weight);
  return sorted;
}

std::map<double, double> ColumnValues::numbers() const {
  ColumnValues all = *this;
  for (const auto& [text, spelling] : spellings_) {
    if (spelling.number) all.add_number(*spelling.number, spelling.weight);
  }
  return {all.numbers_.begin(), all.numbers_.end()};
}

}  // namespace fulldo
