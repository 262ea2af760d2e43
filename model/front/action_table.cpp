#include "model/front/action_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <string_view>
#include <tuple>
#include <utility>

#include "circuits/support/names.hpp"
#include "fulldo/error.hpp"
#include "model/front/column_names.hpp"
#include "model/front/numbers.hpp"
#include "model/front/state_reader.hpp"
#include "model/front/unicode.hpp"

namespace fulldo::front {
namespace {

enum class Role : std::uint8_t { kLever, kState, kCost, kOther };

Role role_of(std::string_view heading) {
  const std::string word = without_punctuation(heading);
  for (const std::string_view name : {"lever", "variable", "action"}) {
    if (word == name || word == std::string(name) + 's') return Role::kLever;
  }
  if (word == "state" || word == "states") return Role::kState;
  // As in "Cost (EUR)".
  return word.starts_with("cost") ? Role::kCost : Role::kOther;
}

bool is_blank(std::string_view cell) { return trimmed(cell).empty(); }

/// A title can be "Actions" too, but the header under it has more of the headings.
std::pair<std::size_t, std::size_t> best_header(const TextTable& table) {
  std::pair<std::size_t, std::size_t> best;
  for (std::size_t row = 0; row < table.rows.size(); ++row) {
    const std::vector<std::string>& cells = table.rows[row].cells;
    const auto known =
        cells.size() - static_cast<std::size_t>(std::ranges::count(cells, Role::kOther, role_of));
    if (known > best.first && std::ranges::count(cells, Role::kLever, role_of) > 0)
      best = {known, row};
  }
  return best;
}

class ActionReader {
 public:
  /// Throws Error for a header that leaves the costs in doubt.
  ActionReader(const Network& network, std::vector<std::string> headings, char delimiter)
      : names_(network), headings_(std::move(headings)), may_group_by_points_(delimiter == ';') {
    while (is_blank(headings_.back())) headings_.pop_back();
    for (std::size_t column = 0; column < headings_.size(); ++column) {
      const Role role = role_of(headings_[column]);
      if (role == Role::kOther) {
        others_.push_back(column);
      } else if (const auto [earlier, is_new] = columns_.try_emplace(role, column); !is_new) {
        refuse(fmt::format("the columns {} and {} mean the same; rename one",
                           quote(headings_[earlier->second]), quote(headings_[column])));
      }
    }
  }

  [[nodiscard]] Action read(const std::vector<std::string>& cells) {
    const auto past_headings = std::span(cells).subspan(std::min(cells.size(), headings_.size()));
    if (!std::ranges::all_of(past_headings, is_blank)) {
      refuse("the row has more cells than the header; quote any cell that holds the separator");
    }
    std::string_view name = cell(cells, Role::kLever);
    std::string_view state = cell(cells, Role::kState);
    if (const std::size_t equals = name.find('=');
        equals != std::string_view::npos && is_blank(state) && names_.meanings(name).empty()) {
      state = name.substr(equals + 1);
      name = name.substr(0, equals);
    }
    const VariableId lever = lever_named(name);
    StateReader& states = readers_.try_emplace(lever, names_.network()[lever]).first->second;
    const Action action{lever, is_blank(state) ? kNone : state_named(lever, states, state),
                        cost_of(cell(cells, Role::kCost))};
    for (const std::size_t column : others_) {
      if (column < cells.size()) check_is_unused(action, states, headings_[column], cells[column]);
    }
    return action;
  }

 private:
  [[noreturn]] static void refuse(const std::string& message) {
    throw Error(Errc::kInvalidArgument, message);
  }

  [[nodiscard]] std::string_view cell(const std::vector<std::string>& cells, Role role) const {
    const auto found = columns_.find(role);
    if (found == columns_.end() || found->second >= cells.size()) return {};
    return cells[found->second];
  }

  [[nodiscard]] VariableId lever_named(std::string_view name) const {
    if (is_blank(name)) refuse("the row names no lever; fill it in, or delete the row");
    const std::vector<ColumnMeaning> meanings = names_.meanings(name);
    return meanings.size() == 1 ? meanings.front().variable : names_.network().id(trimmed(name));
  }

  [[nodiscard]] State state_named(VariableId lever, StateReader& states,
                                  std::string_view name) const {
    const State state = states.read(name).value_or(kNone);
    return state != kNone ? state : names_.network().state(lever, trimmed(name));
  }

  [[nodiscard]] double cost_of(std::string_view cell) const {
    if (!columns_.contains(Role::kCost)) return 0;
    // An action whose cost is not known would otherwise be free, and come first.
    if (is_blank(cell)) refuse("the row has no cost; write 0 if the action is free");
    const std::string text = folded(cell);
    if (may_group_by_points_ && as_thousands(text)) {
      refuse(quote(cell) +
             " could be in thousands; write it without the point, or with one more 0");
    }
    const std::optional<double> cost = parse_cell_number(text);
    if (cost >= 0) return *cost;
    refuse(
        fmt::format("{} is not a cost; write a number from 0, with no unit and nothing between "
                    "the thousands",
                    quote(cell)));
  }

  /// A column under another heading would otherwise be dropped in silence.
  void check_is_unused(const Action& action, StateReader& states, const std::string& heading,
                       std::string_view cell) const {
    const auto refuse_column = [&](std::string_view role) {
      refuse(
          fmt::format("the column {} holds {}, and no column is named '{}'; rename it, or add a "
                      "column of that name",
                      quote(heading), quote(cell), role));
    };
    if (action.state == kNone && !columns_.contains(Role::kState) &&
        states.read(cell).value_or(kNone) != kNone) {
      refuse_column("state");
    }
    if (!columns_.contains(Role::kCost) && !is_blank(heading) &&
        folded(cell).find_first_of("0123456789") != std::string::npos) {
      refuse_column("cost");
    }
  }

  ColumnNames names_;
  std::vector<std::string> headings_;
  /// Where semicolons separate cells, a thousand is often written 1.000.
  bool may_group_by_points_;
  std::map<Role, std::size_t> columns_;
  std::vector<std::size_t> others_;
  std::map<VariableId, StateReader> readers_;
};

}  // namespace

std::vector<Action> read_action_table(const Network& network, const std::string& name,
                                      const std::function<TextTable(char)>& split) {
  TextTable table;
  char chosen = ',';
  std::pair<std::size_t, std::size_t> header;
  for (const char delimiter : {',', ';', '\t', '|'}) {
    TextTable other = split(delimiter);
    const std::pair found = best_header(other);
    if (found.first <= header.first) continue;
    header = found;
    chosen = delimiter;
    table = std::move(other);
  }
  if (header.first == 0) {
    throw Error(Errc::kInvalidArgument,
                name + ":1: there is no header; start the table with the row lever,state,cost");
  }

  const std::vector<std::string>& headings = table.rows[header.second].cells;
  std::size_t line = table.rows[header.second].line;
  std::vector<Action> actions;
  try {
    ActionReader reader(network, headings, chosen);
    for (const TextRow& row : std::span(table.rows).subspan(header.second + 1)) {
      line = row.line;
      if (std::ranges::all_of(row.cells, is_blank) || row.cells == headings) continue;
      actions.push_back(reader.read(row.cells));
    }
  } catch (const Error& error) {
    throw Error(error.code(), fmt::format("{}:{}: {}", name, line, error.marked_message()));
  }
  if (table.fault) throw Error(Errc::kInvalidArgument, name + ':' + *table.fault);
  if (actions.empty()) {
    throw Error(
        Errc::kInvalidArgument,
        fmt::format("{}:{}: there is no action under the header; add a row for each", name, line));
  }
  return actions;
}

}  // namespace fulldo::front
