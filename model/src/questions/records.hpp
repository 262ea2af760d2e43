#pragma once

// How a question states its fields.

#include <concepts>
#include <cstddef>
#include <functional>
#include <span>
#include <string_view>
#include <type_traits>
#include <vector>

#include "fulldo/answer.hpp"
#include "fulldo/query.hpp"

namespace fulldo::questions {

/// The type of cell that holds a value: any kind of number is a Quantity.
template <class Value>
using CellFor = std::conditional_t<
    std::is_same_v<Value, bool>, bool,
    std::conditional_t<std::integral<Value>, std::int64_t,
                       std::conditional_t<std::convertible_to<Value, Quantity>, Quantity, Value>>>;

/// Adds the logarithms of the field `of`, with its extent and group.
void add_logarithm(Records& records, std::string_view name, std::string_view of,
                   std::string_view function = {});

/// Turns items into records. Each `get` is a member pointer, or a function of one item.
template <class Item>
class RecordsOf {
 public:
  explicit RecordsOf(std::span<const Item> items) : items_(items), records_{items.size()} {
    constexpr std::size_t kUsualFields = 12;
    records_.fields.reserve(kUsualFields);
  }

  template <class Get>
  RecordsOf& add(std::string_view name, const Get& get, std::string_view group = {}) {
    using Cell = CellFor<std::remove_cvref_t<std::invoke_result_t<Get, const Item&>>>;
    std::vector<Cell> cells(items_.size());
    for (std::size_t i = 0; i < items_.size(); ++i) {
      cells[i] = static_cast<Cell>(std::invoke(get, items_[i]));
    }
    records_.fields.push_back({.name = name, .cells = std::move(cells), .group = group});
    return *this;
  }

  template <class GetVariable, class GetState>
  RecordsOf& add_state(std::string_view name, const GetVariable& variable, const GetState& state,
                       std::string_view group = {}) {
    const auto get = [&](const Item& item) {
      return StateOf{std::invoke(variable, item), std::invoke(state, item)};
    };
    return add(name, get, group);
  }

  RecordsOf& add_logarithm(std::string_view name, std::string_view of) {
    questions::add_logarithm(records_, name, of);
    return *this;
  }

  [[nodiscard]] Records done() { return std::move(records_); }

 private:
  std::span<const Item> items_;
  Records records_;
};

/// With the fields that say which parameter each item is about.
template <class Item>
RecordsOf<Item> parameter_records(std::span<const Item> items) {
  const auto variable = [](const Item& item) { return item.parameter.variable; };
  RecordsOf records(items);
  records.add("variable", variable)
      .add_state("state", variable, [](const Item& item) { return item.parameter.state; })
      .add("given",
           [](const Item& item) { return RowOf{item.parameter.variable, item.parameter.row}; })
      .add("row", [](const Item& item) { return item.parameter.row; })
      .add("value", [](const Item& item) { return item.parameter.value; });
  return records;
}

/// The `items` of every case, with the fields that `records_of` gives a span of them.
template <class Case, class Item, class Convert>
List list_of(std::string_view name, const std::vector<Case>& cases, std::vector<Item> Case::* items,
             const Convert& records_of) {
  if (cases.size() == 1) {
    return {name, records_of(std::span(cases[0].*items)), {(cases[0].*items).size()}};
  }
  std::vector<Item> all;
  std::vector<std::size_t> ends;
  for (const Case& each : cases) {
    all.insert(all.end(), (each.*items).begin(), (each.*items).end());
    ends.push_back(all.size());
  }
  return {name, records_of(std::span<const Item>(all)), std::move(ends)};
}

/// An answer whose cases each have a `baseline`, which has no value for impossible evidence, a list
/// of `items`, and perhaps a list `apart`. `if_empty` is the status of a case with neither.
template <class Case, class Item, class Convert>
Answer ranking_of(std::string_view name, const std::vector<Case>& cases,
                  std::vector<Item> Case::* items, const Convert& records_of,
                  std::string_view if_empty) {
  constexpr bool kHasApart = requires(const Case& each) { each.apart; };
  Answer answer{.cases = RecordsOf<Case>(cases)
                             .add("baseline", &Case::baseline)
                             .add_logarithm("log_baseline", "baseline")
                             .done()};
  answer.lists.push_back(list_of(name, cases, items, records_of));
  if constexpr (kHasApart) answer.lists.push_back(list_of(kApart, cases, &Case::apart, records_of));
  for (const Case& each : cases) {
    std::string_view status = (each.*items).empty() ? if_empty : kAnswered;
    if constexpr (kHasApart) {
      if ((each.*items).empty() && !each.apart.empty()) status = "all_apart";
    }
    answer.statuses.push_back(each.baseline ? status : kImpossible);
  }
  return answer;
}

/// An answer whose cases start with `probability` and `log_probability`.
[[nodiscard]] Answer with_evidence(std::span<const Wide> evidence, Asked variables = {});

/// Adds a field of several numbers for each case. With `if_possible`, those of a case whose
/// evidence is impossible are undefined.
void add_numbers(Answer& answer, Field field, std::span<const Wide> numbers, bool if_possible);

/// What `answer_query` gives for each row.
template <class AnswerQuery>
auto for_each_query(const Network& network, const Batch& batch, const AnswerQuery& answer_query) {
  Query query(network);
  std::vector<std::invoke_result_t<AnswerQuery, const Query&>> results;
  results.reserve(batch.rows);
  for (std::size_t row = 0; row < batch.rows; ++row) {
    results.push_back(answer_query(query.assign(batch, row)));
  }
  return results;
}

}  // namespace fulldo::questions
