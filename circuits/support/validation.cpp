#include "circuits/support/validation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <limits>
#include <optional>
#include <string_view>
#include <unordered_set>

#include "circuits/src/formulas.hpp"
#include "circuits/support/details.hpp"
#include "circuits/support/names.hpp"
#include "fulldo/error.hpp"
#include "fulldo/limits.hpp"

namespace fulldo::inline support {
namespace {

/// Wider than the error that rescaling leaves, so a second validation changes no bit.
constexpr double kExactTolerance = 4 * std::numeric_limits<double>::epsilon();
constexpr double kSilentTolerance = 1e-4;

[[noreturn]] void refuse(const std::string& message) {
  throw Error(Errc::kInvalidNetwork, message);
}

bool is_name(std::string_view text) { return !text.empty() && is_utf8(text); }

/// Kahan's sum, whose error does not grow with the length of the row.
double accurate_sum(std::span<const double> row) {
  double sum = 0;
  double excess = 0;
  for (const double entry : row) {
    // Each step waits for the one before, and large tables are mostly zeros.
    if (entry == 0) continue;
    const double term = entry - excess;
    const double next = sum + term;
    excess = (next - sum) - term;
    sum = next;
  }
  return sum;
}

/// Continues "... has no state 'x'".
std::string about_numbers(const Details& details) {
  if (!details.edges.empty()) {
    const auto [low, high] = std::minmax(details.edges.front(), details.edges.back());
    return fmt::format(", and its intervals hold only numbers from {} to {}", low, high);
  }
  return details.levels.empty() ? "" : ", nor exactly one state at such a level";
}

class Validator {
 public:
  Validator(std::span<Variable> variables, const ValidationOptions& options)
      : variables_(variables), options_(options) {}

  void check_names() const {
    std::unordered_set<std::string_view> names(variables_.size());
    std::size_t total_states = 0;
    for (const Variable& variable : variables_) {
      with_place(variable, [&] {
        check_declaration(variable);
        check_limit(total_states += variable.states.size(), kMaxTotalStates, "states");
      });
      if (!names.insert(variable.name).second) {
        fail(variable, fmt::format("two variables are named {}; rename one", quote(variable.name)));
      }
    }
  }

  void check_parents() const {
    std::vector<const Variable*> last_child(variables_.size());
    for (const Variable& variable : variables_) {
      for (const VariableId parent : variable.parents) {
        if (index(parent) >= variables_.size()) {
          fail(variable, fmt::format("{} has variable {} as a parent, but the last variable is {}",
                                     quote(variable.name), index(parent), variables_.size() - 1));
        }
        if (last_child[index(parent)] == &variable) {
          fail(variable, fmt::format("{} has the parent {} twice; list it once",
                                     quote(variable.name), quote(variables_[index(parent)].name)));
        }
        last_child[index(parent)] = &variable;
      }
    }
  }

  /// A depth-first search through parents, so a file already in order keeps its order.
  [[nodiscard]] std::vector<VariableId> topological_order() const {
    enum class Visit : std::uint8_t { kNew, kOnPath, kDone };
    std::vector<Visit> visits(variables_.size(), Visit::kNew);
    std::vector<std::size_t> parents_seen(variables_.size());
    std::vector<VariableId> order;
    std::vector<VariableId> path;
    const auto enter = [&](VariableId id) {
      if (visits[index(id)] == Visit::kOnPath) fail_cycle(path, id);
      if (visits[index(id)] == Visit::kDone) return;
      visits[index(id)] = Visit::kOnPath;
      path.push_back(id);
    };
    for (std::uint32_t start = 0; start < variables_.size(); ++start) {
      enter(VariableId{start});
      while (!path.empty()) {
        const std::uint32_t v = index(path.back());
        if (parents_seen[v] < variables_[v].parents.size()) {
          enter(variables_[v].parents[parents_seen[v]++]);
        } else {
          visits[v] = Visit::kDone;
          order.push_back(path.back());
          path.pop_back();
        }
      }
    }
    return order;
  }

  void check_parameters() {
    std::size_t total = 0;
    for (Variable& variable : variables_) {
      with_place(variable, [&] {
        if (variable.mechanism == Mechanism::kLogic) {
          check_logic_gate(variables_, variable);
        } else {
          variable.formula = {};
          check_size(variable);
        }
        check_details(variable, variable.details);
        check_limit(total += variable.parameters.size(), kMaxParameters, "table entries");
      });
      const std::size_t rows = variable.parameters.size() / variable.states.size();
      for (std::size_t row = 0; row < rows; ++row) check_row(variable, row);
    }
    if (noted_rows_ > 1) first_note_ += fmt::format(", with {} more like it", noted_rows_ - 1);
    if (noted_rows_ > 0 && options_.note) options_.note(first_note_);
  }

 private:
  [[nodiscard]] std::string prefix(const Variable& variable, std::optional<std::size_t> row) const {
    if (!options_.place) return {};
    const VariableId id{static_cast<std::uint32_t>(&variable - variables_.data())};
    return options_.place(id, row) + ": ";
  }

  [[noreturn]] void fail(const Variable& variable, const std::string& message) const {
    refuse(prefix(variable, std::nullopt) + message);
  }

  void with_place(const Variable& variable, const std::function<void()>& check) const {
    try {
      check();
    } catch (const Error& error) {
      throw Error(error.code(), prefix(variable, std::nullopt) + error.marked_message());
    }
  }

  [[nodiscard]] std::string about_row(const Variable& variable, std::size_t row,
                                      const std::string& remark) const {
    return prefix(variable, row) + describe_row(variables_, variable, row) + " " + remark;
  }

  /// `path` runs from children to parents, and `repeated` is a parent of its last variable.
  [[noreturn]] void fail_cycle(std::span<const VariableId> path, VariableId repeated) const {
    constexpr std::size_t kListed = 50;
    const auto length = static_cast<std::size_t>(path.end() - std::ranges::find(path, repeated));
    const Variable& first = variables_[index(repeated)];
    std::string cycle = quote(first.name);
    for (std::size_t i = 1; i <= std::min(length, kListed); ++i) {
      cycle += " -> " + quote(variables_[index(path[path.size() - i])].name);
    }
    if (length > kListed) cycle += fmt::format(" -> ... ({} arcs in all)", length);
    fail(first, fmt::format("the arcs form a cycle, {}; remove one of them", cycle));
  }

  void check_size(const Variable& variable) const {
    const std::size_t needed = checked_entry_count(variables_, variable, variable.mechanism);
    if (variable.parameters.size() == needed) return;
    if (variable.parameters.empty()) {
      refuse(
          fmt::format("{} has no table; give it {} probabilities", quote(variable.name), needed));
    }
    refuse(fmt::format("the table of {} has {} entries, but it needs {}, in rows of {}",
                       quote(variable.name), variable.parameters.size(), needed,
                       variable.states.size()));
  }

  void check_row(Variable& variable, std::size_t row) {
    const std::size_t width = variable.states.size();
    const std::span<double> entries = std::span(variable.parameters).subspan(row * width, width);
    const auto refuse_row = [&](const std::string& remark) {
      refuse(about_row(variable, row, remark));
    };
    for (double& entry : entries) {
      if (!std::isfinite(entry) || entry < 0) {
        refuse_row(fmt::format("holds {}; a probability must be finite and not negative", entry));
      }
      entry = std::abs(entry);  // So that -0 is never printed.
    }
    const double sum = accurate_sum(entries);
    const double miss = std::abs(sum - 1);
    if (miss <= kExactTolerance) return;
    if (sum == 0) refuse_row("sums to 0; it must sum to 1");
    if (!std::isfinite(sum)) refuse_row("overflows when summed; it must sum to 1");
    if (miss > kRescaleTolerance && !options_.normalize) {
      refuse_row(fmt::format("sums to {:.10g}; make it sum to 1, or pass {} to rescale it", sum,
                             setting("normalize")));
    }
    if (miss > kSilentTolerance && noted_rows_++ == 0) {
      first_note_ = about_row(variable, row, fmt::format("sums to {:.10g} and was rescaled", sum));
    }
    for (double& entry : entries) entry /= sum;
  }

  std::span<Variable> variables_;
  const ValidationOptions& options_;
  std::size_t noted_rows_ = 0;
  std::string first_note_;
};

}  // namespace

std::vector<VariableId> validate(const std::string& network_name, std::span<Variable> variables,
                                 const ValidationOptions& options) {
  if (!network_name.empty()) check_name(network_name, "the network");
  check_limit(variables.size(), kMaxVariables, "variables");
  Validator validator(variables, options);
  validator.check_names();
  validator.check_parents();
  std::vector<VariableId> order = validator.topological_order();
  validator.check_parameters();
  return order;
}

void check_name(std::string_view name, std::string_view owner) {
  if (is_name(name)) return;
  if (name.empty()) refuse(fmt::format("{} has an empty name; give it one", owner));
  refuse(
      fmt::format("{} is named {}, which is not UTF-8; save the file as UTF-8, or name its "
                  "encoding, as in {}",
                  owner, quote(name), setting("encoding", "windows-1252")));
}

void check_declaration(const Variable& variable) {
  check_name(variable.name, "a variable");
  // Wording a message takes longer than the check.
  const auto name = [&] { return quote(variable.name); };
  const std::size_t count = variable.states.size();
  if (count == 0) refuse(name() + " has no states; give it at least one");
  if (count > kMaxStates) check_limit(count, kMaxStates, "states in " + name());
  for (const std::string& state : variable.states) {
    if (!is_name(state)) check_name(state, "a state of " + name());
  }
  std::vector<std::string_view> states(variable.states.begin(), variable.states.end());
  std::ranges::sort(states);
  if (const auto twice = std::ranges::adjacent_find(states); twice != states.end()) {
    refuse(fmt::format("{} has two states named {}; rename one", name(), quote(*twice)));
  }
}

void check_limit(std::size_t count, std::size_t limit, std::string_view things) {
  if (count <= limit) return;
  throw Error(Errc::kTooLarge,
              fmt::format("the network passes the limit of {} {}; make it smaller", limit, things));
}

std::size_t checked_entry_count(std::span<const Variable> variables, const Variable& variable,
                                Mechanism mechanism) {
  // A double cannot wrap, and is exact far past the limit.
  double rows = 1;
  for (const VariableId parent : variable.parents) {
    const auto states = static_cast<double>(variables[index(parent)].states.size());
    rows = mechanism == Mechanism::kTable ? rows * states : rows + states;
  }
  const double entries = rows * static_cast<double>(variable.states.size());
  if (entries > kMaxTableEntries) {
    throw Error(Errc::kTooLarge,
                fmt::format("the full table of {} has {:.10g} entries and the limit is {}; give it "
                            "fewer parents, or keep it as a noisy-MAX gate in an XDSL file",
                            quote(variable.name), entries, kMaxTableEntries));
  }
  return static_cast<std::size_t>(entries);
}

std::string unknown_variable_message(std::span<const Variable> variables, std::string_view name) {
  std::vector<std::string_view> names;
  std::vector<std::string_view> captioned;
  for (const Variable& variable : variables) {
    names.emplace_back(variable.name);
    if (!name.empty() && variable.details.caption == name) captioned.emplace_back(variable.name);
  }
  if (captioned.size() > 1) {
    return fmt::format("{} is the caption of both {} and {}; use the name of the one that you mean",
                       quote(name), quote(captioned[0]), quote(captioned[1]));
  }
  for (const Variable& variable : variables) {
    const std::string& caption = variable.details.caption;
    // A list of choices is clearer without captions, so only a near one is offered.
    if (!caption.empty() && nearest_name(name, std::array{std::string_view(caption)})) {
      names.emplace_back(caption);
    }
  }
  return fmt::format("unknown variable {}; {}", quote(name), suggest_name(name, names));
}

std::string unknown_state_message(const Variable& variable, std::string_view name) {
  const std::vector<std::string_view> names(variable.states.begin(), variable.states.end());
  return fmt::format("{} has no state {}{}; {}", quote(variable.name), quote(name),
                     about_numbers(variable.details), suggest_name(name, names));
}

std::string describe_row(std::span<const Variable> variables, const Variable& variable,
                         std::size_t row) {
  const auto setting = [](const Variable& parent, std::size_t state) {
    return quote(parent.name) + "=" + quote(parent.states[state]);
  };
  const std::string subject = "the row of " + quote(variable.name);
  if (variable.mechanism == Mechanism::kNoisyMax) {
    for (const VariableId id : variable.parents) {
      const Variable& parent = variables[index(id)];
      if (row < parent.states.size()) return subject + " for " + setting(parent, row);
      row -= parent.states.size();
    }
    return "the leak of " + quote(variable.name);
  }
  std::string settings;
  for (std::size_t i = variable.parents.size(); i-- > 0;) {
    const Variable& parent = variables[index(variable.parents[i])];
    settings.insert(0, (i == 0 ? " for " : ", ") + setting(parent, row % parent.states.size()));
    row /= parent.states.size();
  }
  return subject + settings;
}

}  // namespace fulldo::inline support
