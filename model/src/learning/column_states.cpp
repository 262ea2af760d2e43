#include "fulldo/column_states.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>
#include <limits>
#include <ranges>
#include <set>

#include "circuits/support/checks.hpp"
#include "circuits/support/names.hpp"
#include "circuits/support/number_text.hpp"
#include "fulldo/error.hpp"
#include "fulldo/folding.hpp"
#include "fulldo/graph.hpp"
#include "fulldo/limits.hpp"
#include "fulldo/named_intervals.hpp"
#include "fulldo/plan_cost.hpp"
#include "model/src/learning/binning.hpp"
#include "model/src/learning/natural_order.hpp"

namespace fulldo {
namespace learning {
namespace {

constexpr std::size_t kMostHiddenStates = 16;
/// The joint states of one variable's hidden parents.
constexpr double kMostHiddenSettings = 256;
/// A fit holds the tables, the counts and the next tables, and a circuit has the tables twice more.
constexpr double kBytesPerEntry = 10 * sizeof(double);

/// The limits on cutting causes more finely. The rule for the count was tried on a normal
/// confounder with a slope of 1.5 in both log-odds: at 200,000 cases, 5 intervals left an error of
/// 8 standard errors, and 16 left one.
constexpr std::size_t kMostDefaultBins = 32;
constexpr double kLeastCasesInARow = 20;
/// Multiply-adds in a pass. EM makes a pair of passes for each case with gaps.
constexpr double kMostFineTerms = 1e5;

void remark(const Resources& resources, const std::string& text) {
  if (resources.note) resources.note(text);
}

/// Whether spellings that differ only in letter case mean one thing. "Yes" and "YES" do, but "AA",
/// "Aa" and "aa" are genotypes.
bool is_one_word(std::span<const std::string> spellings) {
  const auto is_plain = [](const std::string& word) {
    const auto is_upper = [](unsigned char c) { return std::isupper(c) != 0; };
    const auto is_lower = [](unsigned char c) { return std::islower(c) != 0; };
    return std::ranges::none_of(word, is_lower) ||
           std::none_of(word.begin() + 1, word.end(), is_upper);
  };
  const std::string& word = spellings.front();
  return (word.size() > 1 && is_scale_word(word)) ||
         (word.size() > 2 && std::ranges::all_of(spellings, is_plain));
}

std::vector<std::string> text_states(const std::string& name, const ColumnValues& column,
                                     const Resources& resources) {
  const std::map<std::string, double> weights = column.spellings();
  std::map<std::string, std::vector<std::string>> by_folding;
  for (const auto& [text, weight] : weights) by_folding[fold_case(text)].push_back(text);
  std::vector<std::string> states;
  for (const auto& [folded, spellings] : by_folding) {
    if (spellings.size() == 1 || !is_one_word(spellings)) {
      states.insert(states.end(), spellings.begin(), spellings.end());
      continue;
    }
    states.push_back(
        std::ranges::max(spellings, {}, [&](const auto& text) { return weights.at(text); }));
    remark(resources,
           fmt::format("the column {} has {} in several letter cases, which count as one",
                       quote(name), quote(states.back())));
  }
  sort_naturally(states);
  return states;
}

/// Each state has its number's shortest spelling in the column.
void make_levels(Variable& variable, const std::map<double, double>& numbers,
                 const ColumnValues& column) {
  std::map<double, std::string> names;
  for (const auto& [text, weight] : column.spellings()) {
    std::string& name = names[*finite_number(text)];
    if (name.empty() || text.size() < name.size()) name = text;
  }
  variable.states.clear();
  for (const auto& [number, weight] : numbers) {
    variable.states.push_back(names.contains(number) ? names[number] : fmt::format("{}", number));
    variable.details.levels.push_back(number);
  }
}

void take_numbers(Variable& variable, const ColumnValues& column, const Binning& binning,
                  const Resources& resources) {
  const std::map<double, double> numbers = column.numbers();
  std::vector<double> cuts = binning.cuts;
  if (cuts.empty() && numbers.size() > (binning.count > 0 ? binning.count : kMostLevels))
    cuts = even_cuts(numbers, binning.count > 0 ? binning.count : binning.default_count);
  if (cuts.empty()) return make_levels(variable, numbers, column);
  make_intervals(variable, cuts);
  if (!binning.cuts.empty()) return;
  remark(resources,
         fmt::format("{} is cut into {} intervals, at {}{}", quote(variable.name), cuts.size() + 1,
                     fmt::join(cuts, ", "),
                     binning.count > 0 ? "" : "; choose others with " + setting("bins")));
}

/// As other programs write a missing number.
bool may_mean_missing(const std::string& text) {
  constexpr std::array kMarks = {"nan", "n/a", "#n/a", "<na>", "null", "-", "."};
  return std::ranges::find(kMarks, fold_case(text)) != kMarks.end();
}

/// Each cell such as "1,200" would otherwise become a state of its own.
void check_no_doubtful_numbers(const std::string& name, const ColumnValues& column) {
  const auto is_doubtful = [](const std::string& text) {
    const std::size_t comma = text.find(',');
    return comma != std::string::npos && comma + 4 == text.size() &&
           text.find_first_not_of("-0123456789") == comma &&
           text.find_last_not_of("0123456789") == comma;
  };
  const std::map<std::string, double> spellings = column.spellings();
  const auto texts = std::views::keys(spellings);
  const auto doubtful = static_cast<std::size_t>(std::ranges::count_if(texts, is_doubtful));
  if (doubtful == 0 || doubtful + column.numbers().size() <= kMostLevels) return;
  throw Error(Errc::kInvalidEvidence,
              fmt::format("the comma in {}, in the column {}, could mark thousands or decimals; "
                          "write numbers with a decimal point, and nothing between the thousands",
                          quote(*std::ranges::find_if(texts, is_doubtful)), name));
}

/// Leaves a variable without values as it is.
void take_states(Variable& variable, const ColumnValues& column, const Binning& binning,
                 const Resources& resources) {
  const std::string name = quote(variable.name);
  const bool has_numbers = !column.numbers().empty();
  const bool is_numeric = has_numbers && !column.some_text() && column.declared().empty();
  if (column.some_text() && column.declared().empty()) check_no_doubtful_numbers(name, column);
  if (column.some_text() && has_numbers &&
      (binning.is_named || column.numbers().size() > kMostLevels ||
       may_mean_missing(*column.some_text()))) {
    throw Error(Errc::kInvalidEvidence,
                fmt::format("the column {} has numbers, and also {}; write that as a number, or "
                            "leave the cell empty if it is missing",
                            name, quote(*column.some_text())));
  }
  if (binning.is_named && !is_numeric) {
    throw Error(Errc::kInvalidArgument,
                fmt::format("{} names {}, which has no column of numbers", setting("bins"), name));
  }
  if (is_numeric) {
    take_numbers(variable, column, binning, resources);
  } else if (!column.declared().empty()) {
    variable.states = column.declared();
  } else if (column.spellings().size() > kMostTextStates) {
    throw Error(Errc::kTooLarge,
                fmt::format("the column {} has more than {} different texts; group them into "
                            "states, or take the variable out of the graph",
                            name, kMostTextStates));
  } else if (column.some_text()) {
    variable.states = text_states(variable.name, column, resources);
  }
  if (!is_numeric) variable.details.edges = edges_in_names(variable.states);
}

/// With too few states a hidden cause cannot reproduce what the cases show, and even an
/// identifiable effect comes out wrong. With as many as its children have together, it can copy
/// them all.
void invent_hidden_states(const Network& graph, std::vector<Variable>& variables) {
  std::vector<bool> is_hidden;
  std::ranges::transform(variables, std::back_inserter(is_hidden), lacks_states);
  std::vector<double> wanted(variables.size(), 1);
  std::vector<double> room(variables.size(), kMostHiddenStates);
  for (const VariableId id : std::views::reverse(graph.topological_order())) {
    Variable& variable = variables[index(id)];
    if (is_hidden[index(id)]) {
      variable.states.clear();
      while (static_cast<double>(variable.states.size()) <
             std::max(2.0, std::min(wanted[index(id)], room[index(id)]))) {
        variable.states.push_back(fmt::format("h{}", variable.states.size() + 1));
      }
    }
    const auto hidden_parents = static_cast<double>(std::ranges::count_if(
        variable.parents, [&](VariableId parent) { return is_hidden[index(parent)]; }));
    for (const VariableId parent : variable.parents) {
      if (!is_hidden[index(parent)]) continue;
      wanted[index(parent)] *= static_cast<double>(variable.states.size());
      room[index(parent)] = std::min(room[index(parent)],
                                     std::round(std::pow(kMostHiddenSettings, 1 / hidden_parents)));
    }
  }
}

double row_count(const Variable& variable, std::span<const Variable> variables) {
  double rows = 1;
  for (const VariableId parent : variable.parents)
    rows *= static_cast<double>(variables[index(parent)].states.size());
  return rows;
}

void make_uniform_tables(std::vector<Variable>& variables, std::uint64_t max_memory_bytes) {
  std::vector<double> sizes;
  double total = 0;
  for (const Variable& variable : variables) {
    total += sizes.emplace_back(row_count(variable, variables) *
                                static_cast<double>(variable.states.size()));
  }
  const auto largest = std::ranges::max_element(sizes);
  const bool is_past_limit = total > kMaxParameters || (total > 0 && *largest > kMaxTableEntries);
  if (is_past_limit || total * kBytesPerEntry > static_cast<double>(max_memory_bytes)) {
    const Variable& variable = variables[static_cast<std::size_t>(largest - sizes.begin())];
    throw Error(
        Errc::kTooLarge,
        fmt::format("the tables would have {:.3g} entries, {:.3g} of them for {} with its {} "
                    "parents; give it fewer parents, or them fewer states{}",
                    total, *largest, quote(variable.name), variable.parents.size(),
                    is_past_limit ? "" : ", or raise " + setting("max_memory")));
  }
  for (std::size_t i = 0; i < variables.size(); ++i) {
    variables[i].parameters.assign(static_cast<std::size_t>(sizes[i]),
                                   1 / static_cast<double>(variables[i].states.size()));
  }
}

/// Without their tables.
std::vector<Variable> variables_with_states(const Network& graph,
                                            std::span<const ColumnValues> columns,
                                            std::span<const Binning> binnings,
                                            const Resources& resources) {
  std::vector<Variable> variables(graph.variables().begin(), graph.variables().end());
  for (std::size_t i = 0; i < variables.size(); ++i)
    take_states(variables[i], columns[i], binnings[i], resources);
  if (std::ranges::all_of(variables, lacks_states)) {
    throw Error(Errc::kInvalidEvidence,
                fmt::format("no case has a value for any variable of the graph, such as {}; name "
                            "the columns as the variables",
                            quote(variables.front().name)));
  }
  invent_hidden_states(graph, variables);
  return variables;
}

/// Whether the cases can fill the tables, and queries stay quick, if those that are `cut` have
/// `count` states.
bool affords(const Network& graph, std::vector<Variable> variables, const std::set<VariableId>& cut,
             std::size_t count, double cases) {
  for (const VariableId id : cut) {
    Variable& variable = variables[index(id)];
    variable.details = {};
    variable.states.clear();
    while (variable.states.size() < count)
      variable.states.push_back(std::to_string(variable.states.size()));
  }
  double entries = 0;
  for (const Variable& variable : variables) {
    const double rows = row_count(variable, variables);
    const auto is_cut = [&](VariableId parent) { return cut.contains(parent); };
    if (std::ranges::any_of(variable.parents, is_cut) && rows * kLeastCasesInARow > cases)
      return false;
    entries += rows * static_cast<double>(variable.states.size());
  }
  if (entries > kMostFineTerms) return false;
  make_uniform_tables(variables, std::numeric_limits<std::uint64_t>::max());
  return greedy_plan_cost(graph.with_variables(std::move(variables)), Scope(graph.size())) <=
         kMostFineTerms;
}

/// Cutting a cause blurs it, which biases the effects that it confounds or passes on. More cases
/// narrow an effect's interval until it misses the truth, unless they also cut more finely.
void refine_causes(const Network& graph, std::span<const ColumnValues> columns,
                   std::span<Binning> binnings) {
  std::set<VariableId> cut;
  for (const Variable& variable : graph.variables())
    cut.insert(variable.parents.begin(), variable.parents.end());
  double cases = 0;
  std::erase_if(cut, [&](VariableId id) {
    const Binning& binning = binnings[index(id)];
    const std::map<double, double> numbers = columns[index(id)].numbers();
    const bool is_chosen =
        binning.count > 0 || !binning.cuts.empty() || !columns[index(id)].declared().empty();
    if (is_chosen || numbers.size() <= kMostLevels) return true;
    double weight = 0;
    for (const auto& [number, its_weight] : numbers) weight += its_weight;
    cases = std::max(cases, weight);
    return false;
  });
  auto count = static_cast<std::size_t>(std::min<double>(std::cbrt(cases) / 3, kMostDefaultBins));
  if (count <= kDefaultBins) return;
  const std::vector<Variable> coarse = variables_with_states(graph, columns, binnings, {});
  while (count > kDefaultBins && !affords(graph, coarse, cut, count, cases)) --count;
  for (const VariableId id : cut) binnings[index(id)].default_count = count;
}

}  // namespace
}  // namespace learning

Network with_states(const CompiledModel& graph, std::span<const ColumnValues> columns,
                    std::span<const std::string> bins, const Resources& resources) {
  const Network& network = graph.network();
  check_size("the list of columns", columns.size(), network.size());
  if (!is_bare_graph(network)) {
    if (bins.empty()) return network;
    throw Error(Errc::kInvalidArgument,
                fmt::format("the network has its states already, so {} has nothing to cut; leave "
                            "it out, or give a graph without states",
                            setting("bins")));
  }
  std::vector<learning::Binning> binnings = learning::read_bins(network, bins);
  learning::refine_causes(network, columns, binnings);
  std::vector<Variable> variables =
      learning::variables_with_states(network, columns, binnings, resources);
  learning::make_uniform_tables(variables, graph.max_memory_bytes());
  return network.with_variables(std::move(variables));
}

}  // namespace fulldo
