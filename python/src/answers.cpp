#include "python/src/answers.hpp"

#include <cmath>
#include <map>
#include <optional>
#include <type_traits>

#include "model/front/cells.hpp"
#include "python/src/arrays.hpp"
#include "python/src/names.hpp"

namespace fulldo::python {
namespace {

/// One of our own words, or two with a dot between, made once. They are never released, as they
/// would outlive the interpreter.
nb::handle word(std::string_view text, std::string_view group = {}) {
  static std::map<std::pair<const char*, const char*>, nb::handle> words;
  nb::handle& made = words[{text.data(), group.data()}];
  if (!made.is_valid()) {
    const std::string whole = std::string(group) + (group.empty() ? "" : ".") + std::string(text);
    made = PyUnicode_InternFromString(whole.c_str());
  }
  return made;
}

struct CellObject {
  nb::object operator()(double number) const { return nb::float_(number); }
  nb::object operator()(std::int64_t number) const { return nb::int_(number); }
  nb::object operator()(bool flag) const { return nb::bool_(flag); }
  /// A column mostly repeats one word.
  nb::object operator()(std::string_view text) const {
    if (!last_word.second || text.data() != last_word.first) last_word = {text.data(), word(text)};
    return nb::borrow(last_word.second);
  }
  nb::object operator()(const std::string& text) const { return nb::str(text.data(), text.size()); }
  nb::object operator()(VariableId id) const { return engine.name(id); }
  nb::object operator()(StateOf cell) const {
    return cell.state == kNone ? nb::none() : engine.name(cell.variable, cell.state);
  }
  nb::object operator()(const Assignments& states) const { return names_of(engine, states); }
  template <class Item>
  nb::object operator()(const std::vector<Item>& items) const {
    nb::list list;
    for (const Item& item : items) list.append((*this)(item));
    return list;
  }

  const Engine& engine;
  mutable std::pair<const char*, nb::handle> last_word{};
};

/// An array or a list of `size` entries. `cell_of(i)` gives the field's cell for each, if it has
/// one.
template <class CellOf>
nb::object column_of(const Engine& engine, const Records& records, const Field& field,
                     std::size_t size, const CellOf& cell_of) {
  nb::object column;
  front::with_cells(engine.network(), records, field, [&](const auto& cell_at) {
    if constexpr (std::is_same_v<decltype(cell_at(0)), double>) {
      const Array<double> array(size);
      const std::span<double> numbers = array.numbers();
      for (std::size_t i = 0; i < size; ++i) {
        const std::optional<std::size_t> cell = cell_of(i);
        numbers[i] = cell ? cell_at(*cell) : std::nan("");
      }
      column = array.object();
    } else {
      column = nb::steal(PyList_New(static_cast<Py_ssize_t>(size)));
      if (!column.is_valid()) throw nb::python_error();
      const CellObject object_of{engine};
      for (std::size_t i = 0; i < size; ++i) {
        const std::optional<std::size_t> cell = cell_of(i);
        nb::object item = cell ? object_of(cell_at(*cell)) : nb::none();
        PyList_SET_ITEM(column.ptr(), static_cast<Py_ssize_t>(i), item.release().ptr());
      }
    }
  });
  return column;
}

nb::object whole_column(const Engine& engine, const Records& records, const Field& field,
                        std::size_t size) {
  return column_of(engine, records, field, size, [](std::size_t i) { return std::optional(i); });
}

nb::object case_field(const Engine& engine, const Answer& answer, const Field& field) {
  const std::size_t width = front::width_of(field.extent, engine.network(), answer.variables);
  const auto* const states = std::get_if<std::vector<StateOf>>(&field.cells);
  if (field.extent == Extent::kEachVariable && states != nullptr) {
    const bool has_all = answer.variables.empty();
    nb::dict assignment = has_all ? engine.first_states() : nb::dict();
    for (const StateOf cell : *states) {
      if (has_all && cell.state == 0) continue;
      assignment[engine.name(cell.variable)] = CellObject{engine}(cell);
    }
    return assignment;
  }
  if (field.extent != Extent::kOne) return whole_column(engine, answer.cases, field, width);
  nb::object value;
  front::with_cells(engine.network(), answer.cases, field,
                    [&](const auto& cell_at) { value = CellObject{engine}(cell_at(0)); });
  return value;
}

}  // namespace

nb::dict fields_of(const Engine& engine, const Answer& answer, nb::handle only) {
  nb::dict fields;
  fields[word("asked")] =
      answer.variables.empty() ? nb::none() : nb::object(names_of(engine, answer.variables));
  for (const Field& field : answer.cases.fields) {
    const nb::handle name = word(field.name, field.group);
    if (!only.is_none() && PySequence_Contains(only.ptr(), name.ptr()) != 1) continue;
    const auto* const numbers = std::get_if<std::vector<Quantity>>(&field.cells);
    if (!only.is_none() && numbers != nullptr) {
      for (const Quantity number : *numbers) {
        if (number.size().underflows()) static_cast<void>(on_scale(number.size(), Scale::kLinear));
      }
    }
    fields[name] = case_field(engine, answer, field);
  }
  for (const List& list : answer.lists) {
    const nb::dict columns;
    for (const Field& field : list.rows.fields) {
      columns[word(field.name)] = whole_column(engine, list.rows, field, list.rows.size);
    }
    fields[word(list.name)] = columns;
  }
  return fields;
}

nb::tuple columns_of(const Engine& engine, const front::FlatTable& table) {
  const std::vector<front::FlatTable::Line>& lines = table.lines();
  const std::vector<std::string> headings = table.headings();
  auto heading = headings.begin();
  const nb::dict columns;
  const CellObject object_of{engine};
  const auto add = [&](const nb::object& column) { columns[object_of(*heading++)] = column; };

  nb::list statuses;
  const Array<State> cases(lines.size());
  for (std::size_t i = 0; i < lines.size(); ++i) {
    statuses.append(object_of(lines[i].status));
    cases.numbers()[i] = static_cast<State>(lines[i].case_number);
  }
  add(statuses);
  for (const front::FlatTable::Part& part : table.parts()) {
    for (std::size_t offset = 0; offset < part.width; ++offset) {
      add(column_of(engine, *part.records, *part.field, lines.size(), [&](std::size_t line) {
        const std::optional<std::size_t> first = part.first_cell(lines[line]);
        return first ? std::optional(*first + offset) : std::nullopt;
      }));
    }
  }
  return nb::make_tuple(columns, cases.object());
}

}  // namespace fulldo::python
