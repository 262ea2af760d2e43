#include "fulldo/answer.hpp"

#include "circuits/support/assert.hpp"
#include "circuits/support/names.hpp"
#include "fulldo/error.hpp"

namespace fulldo {
namespace {

template <class Named>
const Named& find_named(const std::vector<Named>& all, std::string_view name, const char* noun) {
  std::vector<std::string_view> names;
  for (const Named& each : all) {
    if (each.name == name) return each;
    names.push_back(each.name);
  }
  throw Error(Errc::kUnknownName, "the answer has no " + std::string(noun) + ' ' + quote(name) +
                                      "; " + suggest_name(name, names));
}

template <class Item>
void add_to_end(std::vector<Item>& items, const std::vector<Item>& later) {
  items.insert(items.end(), later.begin(), later.end());
}

void add_to_end(LogarithmsOf /*same*/, LogarithmsOf /*later*/) {}

void add_to_end(Records& records, const Records& later) {
  FULLDO_ASSERT(records.fields.size() == later.fields.size());
  records.size += later.size;
  for (std::size_t i = 0; i < records.fields.size(); ++i) {
    std::visit([&]<class Column>(
                   Column& cells) { add_to_end(cells, std::get<Column>(later.fields[i].cells)); },
               records.fields[i].cells);
  }
}

std::size_t cells_in(const Records& records) {
  const auto count = [&]<class Column>(const Column& cells) -> std::size_t {
    if constexpr (std::is_same_v<Column, LogarithmsOf>) {
      return std::get<std::vector<Quantity>>(records.fields[cells.field].cells).size();
    } else {
      return cells.size();
    }
  };
  std::size_t total = 0;
  for (const Field& field : records.fields) total += std::visit(count, field.cells);
  return total;
}

}  // namespace

const Field& Records::operator[](std::string_view name) const {
  return find_named(fields, name, "field");
}

const Field& Records::in_group(std::string_view group, std::string_view name) const {
  for (const Field& field : fields) {
    if (field.group == group && field.name == name) return field;
  }
  return (*this)[name];
}

const List& Answer::list(std::string_view name) const { return find_named(lists, name, "list"); }

std::size_t Answer::cell_count() const {
  std::size_t total = statuses.size() + cells_in(cases);
  for (const List& each : lists) total += cells_in(each.rows);
  return total;
}

void Answer::append(const Answer& later) {
  add_to_end(statuses, later.statuses);
  add_to_end(cases, later.cases);
  for (std::size_t i = 0; i < lists.size(); ++i) {
    List& list = lists[i];
    for (const std::size_t end : later.lists[i].ends) list.ends.push_back(list.rows.size + end);
    add_to_end(list.rows, later.lists[i].rows);
  }
}

}  // namespace fulldo
