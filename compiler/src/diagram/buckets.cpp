#include "compiler/src/diagram/buckets.hpp"

#include <algorithm>
#include <iterator>

namespace fulldo::solving {

Buckets::Buckets(TableProgram& program, std::size_t variable_count, const Variables& order)
    : program_(program), turn_(variable_count), buckets_(order.size() + 1) {
  for (std::uint32_t turn = 0; turn < order.size(); ++turn) turn_[order[turn]] = turn;
}

Bucket& Buckets::bucket_for(const Table& table) {
  std::size_t first = buckets_.size() - 1;
  for (const Table::Axis axis : table.axes) {
    first = std::min<std::size_t>(first, turn_[axis.variable]);
  }
  return buckets_[first];
}

void Buckets::place(Chance chance) {
  if (!chance.is_all_ones()) bucket_for(chance.table).chances.push_back(std::move(chance));
}

void Buckets::place(Table gain) { bucket_for(gain).gains.push_back(std::move(gain)); }

Bucket Buckets::take(std::uint32_t variable) {
  return std::exchange(buckets_[turn_[variable]], {});
}

Bucket Buckets::take_all() {
  Bucket all;
  for (Bucket& bucket : std::exchange(buckets_, {})) {
    std::ranges::move(bucket.chances, std::back_inserter(all.chances));
    std::ranges::move(bucket.gains, std::back_inserter(all.gains));
  }
  return all;
}

Variables Buckets::variables_of(const Table& a, const Table& b,
                                std::optional<std::uint32_t> except) const {
  Variables variables;
  variables.reserve(a.axes.size() + b.axes.size());
  for (const Table* table : {&a, &b}) {
    for (const Table::Axis axis : table->axes) {
      if (axis.variable != except) variables.push_back(axis.variable);
    }
  }
  std::ranges::sort(variables, {}, [&](std::uint32_t variable) { return turn_[variable]; });
  variables.erase(std::ranges::unique(variables).begin(), variables.end());
  return variables;
}

Table Buckets::combine(Arithmetic arithmetic, const Table& a, const Table& b,
                       std::optional<std::uint32_t> reduced) {
  return program_.combine(arithmetic, a, b, variables_of(a, b, reduced), reduced);
}

std::pair<Table, Table> Buckets::in_two(Arithmetic arithmetic, std::vector<Table> tables) {
  const Table neutral =
      arithmetic == Arithmetic::kSumOfProducts ? TableProgram::one() : TableProgram::zero();
  if (tables.empty()) return {neutral, neutral};
  if (tables.size() == 1) return {neutral, std::move(tables.front())};
  std::ranges::stable_sort(tables, {}, [&](const Table& table) { return program_.size_of(table); });
  for (std::size_t i = 1; i + 1 < tables.size(); ++i) {
    tables[0] = combine(arithmetic, tables[0], tables[i]);
  }
  return {std::move(tables.front()), std::move(tables.back())};
}

Table Buckets::all_of(Arithmetic arithmetic, std::vector<Table> tables,
                      std::optional<std::uint32_t> reduced) {
  if (tables.size() == 1 && !reduced) return std::move(tables.front());
  const auto [small, large] = in_two(arithmetic, std::move(tables));
  return combine(arithmetic, small, large, reduced);
}

Table Buckets::total(std::vector<Table> gains, std::optional<std::uint32_t> maximised) {
  return all_of(Arithmetic::kMaximumOfSums, std::move(gains), maximised);
}

Chance Buckets::product(std::vector<Chance> chances, std::optional<std::uint32_t> summed) {
  Chance result;
  std::vector<Table> tables;
  tables.reserve(chances.size());
  for (Chance& chance : chances) {
    result.heads += chance.heads;
    result.has_finding |= chance.has_finding;
    tables.push_back(std::move(chance.table));
  }
  if (summed) --result.heads;
  result.table = result.is_all_ones()
                     ? TableProgram::one()
                     : all_of(Arithmetic::kSumOfProducts, std::move(tables), summed);
  return result;
}

}  // namespace fulldo::solving
