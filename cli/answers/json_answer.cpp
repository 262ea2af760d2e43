#include "cli/answers/json_answer.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include "model/front/cells.hpp"

namespace fulldo::cli {
namespace {

class JsonAnswer {
 public:
  JsonAnswer(JsonWriter& json, const Network& network, const Answer& answer)
      : json_(json), network_(network), answer_(answer) {}

  void write() {
    write_record(answer_.cases, 0);
    for (const List& list : answer_.lists) {
      json_.key(list.name).begin_array();
      for (std::size_t row = 0; row < list.rows.size; ++row) {
        json_.begin_object();
        write_record(list.rows, row);
        json_.end();
      }
      json_.end();
    }
  }

 private:
  void write_record(const Records& records, std::size_t record) {
    for (std::span<const Field> rest = records.fields; !rest.empty();) {
      const Field& first = rest.front();
      std::size_t count = 1;
      while (!first.group.empty() && count < rest.size() && rest[count].group == first.group) {
        ++count;
      }
      const std::span<const Field> fields = rest.first(count);
      json_.key(word(first.group.empty() ? first.name : first.group));
      if (first.extent == Extent::kEachSetting) {
        write_by_setting(records, fields);
      } else if (first.extent != Extent::kOne) {
        write_by_variable(records, fields);
      } else if (!first.group.empty()) {
        write_group(records, fields, record);
      } else {
        write_cell(records, first, record);
      }
      rest = rest.subspan(count);
    }
  }

  void write_group(const Records& records, std::span<const Field> fields, std::size_t record) {
    json_.begin_object();
    for (const Field& field : fields) {
      // A state's key names its variable.
      if (std::holds_alternative<std::vector<VariableId>>(field.cells)) continue;
      const auto* const states = std::get_if<std::vector<StateOf>>(&field.cells);
      json_.key(states == nullptr ? word(field.name) : name((*states)[record].variable));
      write_cell(records, field, record);
    }
    json_.end();
  }

  /// {V: cells} for a field by itself, and {V: {field: cells}} for a group.
  void write_by_variable(const Records& records, std::span<const Field> fields) {
    const bool is_group = !fields.front().group.empty();
    std::vector<std::size_t> next(fields.size());
    json_.begin_object();
    for (const VariableId id : front::listed(network_, answer_.variables)) {
      json_.key(network_[id].name);
      if (is_group) json_.begin_object();
      for (std::size_t i = 0; i < fields.size(); ++i) {
        if (is_group) json_.key(word(fields[i].name));
        write_variable(records, fields[i], network_[id], next[i]);
      }
      if (is_group) json_.end();
    }
    json_.end();
  }

  void write_variable(const Records& records, const Field& field, const Variable& variable,
                      std::size_t& next) {
    front::with_cells(network_, records, field, [&](const auto& cell_at) {
      if (field.extent == Extent::kEachVariable) return write_value(cell_at(next++));
      const bool has_keys = field.extent == Extent::kEachState;
      has_keys ? json_.begin_object() : json_.begin_array();
      for (std::size_t i = 0; i < (has_keys ? variable.states.size() : variable.parameters.size());
           ++i) {
        if (has_keys) json_.key(variable.states[i]);
        write_value(cell_at(next++));
      }
      json_.end();
    });
  }

  void write_by_setting(const Records& records, std::span<const Field> fields) {
    json_.begin_array();
    const std::size_t count = front::width_of(Extent::kEachSetting, network_, answer_.variables);
    for (std::size_t entry = 0; entry < count; ++entry) {
      json_.begin_object().key("states");
      write_value(front::setting_at(network_, answer_.variables, entry));
      for (const Field& field : fields) {
        json_.key(word(field.name));
        write_cell(records, field, entry);
      }
      json_.end();
    }
    json_.end();
  }

  void write_cell(const Records& records, const Field& field, std::size_t cell) {
    front::with_cells(network_, records, field,
                      [&](const auto& cell_at) { write_value(cell_at(cell)); });
  }

  void write_value(double number) { json_.number(number); }
  void write_value(std::int64_t number) { json_.integer(static_cast<double>(number)); }
  void write_value(bool flag) { json_.boolean(flag); }
  void write_value(std::string_view own_word) { json_.string(word(own_word)); }
  void write_value(const std::string& text) { json_.string(text); }
  void write_value(VariableId id) { json_.string(name(id)); }
  void write_value(StateOf cell) {
    cell.state == kNone ? json_.number(std::nullopt) : json_.string(name(cell));
  }
  void write_value(const Assignments& assignments) {
    json_.begin_object();
    for (const auto& [id, state] : assignments) {
      json_.key(name(id));
      write_value(StateOf{id, state});
    }
    json_.end();
  }
  template <class Item>
  void write_value(const std::vector<Item>& items) {
    json_.begin_array();
    for (const Item& item : items) write_value(item);
    json_.end();
  }

  // A long list repeats a few words and names, so each is quoted once.

  const JsonWriter::Quoted& word(std::string_view own) {
    const auto known = std::ranges::find(words_, own.data(), &Word::first);
    return known != words_.end() ? known->second : words_.emplace_back(own.data(), own).second;
  }
  const JsonWriter::Quoted& name(VariableId id) { return quoted(index(id), network_[id].name); }
  const JsonWriter::Quoted& name(StateOf cell) {
    return quoted(network_.size() + network_.state_offset(cell.variable) +
                      static_cast<std::size_t>(cell.state),
                  front::name_of(network_, cell));
  }
  const JsonWriter::Quoted& quoted(std::size_t place, std::string_view text) {
    if (place >= names_.size()) names_.resize(place + 1);
    if (names_[place].text.empty()) names_[place] = JsonWriter::Quoted(text);
    return names_[place];
  }

  using Word = std::pair<const char*, JsonWriter::Quoted>;

  JsonWriter& json_;
  const Network& network_;
  const Answer& answer_;
  std::vector<Word> words_;
  /// The variables', and then the states'.
  std::vector<JsonWriter::Quoted> names_;
};

}  // namespace

void write_json(Output& output, const Network& network, const Answer& answer) {
  JsonWriter json(output);
  write_fields(json, network, answer);
  json.finish();
}

void write_fields(JsonWriter& json, const Network& network, const Answer& answer) {
  JsonAnswer(json, network, answer).write();
}

}  // namespace fulldo::cli
