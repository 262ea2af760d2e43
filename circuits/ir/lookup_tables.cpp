// A finding has only a few settings, so a sum that depends on a few findings has only a few values.
// All sums with up to some number of them are worked out ahead, and the code looks up those that
// the rest of the program reads. That number is chosen by trying several.

#include "circuits/ir/lookup_tables.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <map>
#include <utility>

#include "circuits/ir/magnitudes.hpp"
#include "circuits/support/clones.hpp"

namespace fulldo::ir {
namespace {

using Numbers = std::vector<std::uint32_t>;

/// The set of arguments that each node depends on.
class Supports {
 public:
  /// The support of a node that has too many rows, or that must be checked for underflow.
  static constexpr std::uint32_t kUnlisted = 0;

  Supports(const ScalarProgram& program, std::size_t max_rows)
      : program_(program),
        max_rows_(max_rows),
        sets_{{{}, max_rows + 1}},
        of_node_(program.circuit.node_count()) {
    const std::uint32_t none = of_node_[kOneNode] = intern({});
    for (std::uint32_t node = 1; node < program.circuit.first_sum(); ++node) {
      of_node_[node] = intern({program.indicator(node).argument});
    }
    const Magnitudes magnitudes(program);
    for (const std::uint32_t node : program.sums) {
      std::uint32_t support = none;
      for (const ScalarTerm& term : program.circuit.terms(node)) {
        support = magnitudes.is_safe(term)
                      ? unite(unite(support, of_node_[term.first]), of_node_[term.second])
                      : kUnlisted;
      }
      of_node_[node] = support;
    }
  }

  [[nodiscard]] std::size_t count() const { return sets_.size(); }
  [[nodiscard]] std::uint32_t of(std::uint32_t node) const { return of_node_[node]; }
  [[nodiscard]] const Numbers& arguments(std::uint32_t node) const {
    return sets_[of(node)].arguments;
  }
  [[nodiscard]] std::size_t rows(std::uint32_t node) const { return sets_[of(node)].rows; }

  /// For each row of `node`, the row of its `operand` that has the same settings.
  const Numbers& operand_rows(std::uint32_t node, std::uint32_t operand) {
    Numbers& rows = projections_[{of(node), of(operand)}];
    if (!rows.empty()) return rows;
    rows = {0};
    for (const std::uint32_t argument : arguments(node)) {
      const std::uint32_t settings = program_.arguments[argument].settings;
      const bool is_shared = std::ranges::binary_search(arguments(operand), argument);
      for (const std::uint32_t row : std::exchange(rows, {})) {
        for (std::uint32_t setting = 0; setting < settings; ++setting) {
          rows.push_back(is_shared ? row * settings + setting : row);
        }
      }
    }
    return rows;
  }

 private:
  struct Set {
    Numbers arguments;
    std::size_t rows;
  };

  std::uint32_t unite(std::uint32_t left, std::uint32_t right) {
    if (left == kUnlisted || right == kUnlisted) return kUnlisted;
    if (left == right || sets_[right].arguments.empty()) return left;
    if (sets_[left].arguments.empty()) return right;
    both_.clear();
    std::ranges::set_union(sets_[left].arguments, sets_[right].arguments,
                           std::back_inserter(both_));
    return both_.size() == sets_[left].arguments.size() ? left : intern(both_);
  }

  std::uint32_t intern(const Numbers& arguments) {
    std::size_t rows = 1;
    for (const std::uint32_t argument : arguments) rows *= program_.arguments[argument].settings;
    if (rows > max_rows_) return kUnlisted;
    const auto [entry, is_new] = numbers_.try_emplace(arguments, sets_.size());
    if (is_new) sets_.push_back({arguments, rows});
    return entry->second;
  }

  const ScalarProgram& program_;
  std::size_t max_rows_;
  std::vector<Set> sets_;
  Numbers of_node_;
  Numbers both_;
  std::map<Numbers, std::uint32_t> numbers_;
  std::map<std::pair<std::uint32_t, std::uint32_t>, Numbers> projections_;
};

/// Prices the split at each number of rows.
class Splitter {
 public:
  Splitter(const ScalarProgram& program, const LookupLimits& limits)
      : program_(program),
        limits_(limits),
        supports_(program, limits.max_rows),
        facts_(program.circuit.node_count()) {
    for (const std::uint32_t node : program.outputs) {
      if (node != kZeroNode) facts_[node].rows_of_reader = limits.max_rows + 1;
    }
    for (const std::uint32_t node : program.sums) {
      for (const auto [first, second, weight] : program.circuit.terms(node)) {
        facts_[node].instructions += 1 + (weight == 1 ? 0 : 1) + (second == kOneNode ? 0 : 1);
        for (const std::uint32_t operand : {first, second}) {
          std::size_t& rows = facts_[operand].rows_of_reader;
          rows = std::max(rows, supports_.rows(node));
        }
      }
    }
  }

  [[nodiscard]] Tabulation cheapest() const {
    Tabulation best = split_at(0).tabulation;
    for (std::size_t rows = 1; rows <= limits_.max_rows; rows += (rows + 2) / 3) {
      Split split = split_at(rows);
      if (split.filling_terms > limits_.max_filling_terms) break;
      if (split.bytes <= limits_.max_bytes && split.tabulation.cost < best.cost) {
        best = std::move(split.tabulation);
      }
    }
    return best;
  }

 private:
  struct Facts {
    std::size_t instructions = 0;
    /// The most that any of its readers has.
    std::size_t rows_of_reader = 0;
  };

  struct Split {
    Tabulation tabulation;
    std::size_t bytes = 0;
    std::size_t filling_terms = 0;
  };

  [[nodiscard]] Split split_at(std::size_t max_rows) const {
    Split split{{.max_rows = max_rows}};
    Tabulation& result = split.tabulation;
    for (const std::uint32_t node : program_.sums) {
      const std::size_t terms = program_.circuit.terms(node).size();
      if (supports_.rows(node) <= max_rows) {
        split.filling_terms += supports_.rows(node) * terms;
        continue;
      }
      result.computed.push_back(node);
      result.terms += terms;
      result.cost += facts_[node].instructions;
    }

    // By support, counting from 1.
    std::vector<std::size_t> table_numbers(supports_.count());
    for (std::uint32_t node = 1; node < facts_.size(); ++node) {
      // A leaf is a comparison, which is not worth a long column.
      const bool is_leaf = node < program_.circuit.first_sum();
      const std::size_t most = is_leaf ? std::min(max_rows, limits_.max_leaf_rows) : max_rows;
      if (facts_[node].rows_of_reader <= max_rows || supports_.rows(node) > most) continue;
      std::size_t& number = table_numbers[supports_.of(node)];
      if (number == 0) {
        result.tables.push_back({supports_.arguments(node)});
        number = result.tables.size();
      }
      result.tables[number - 1].columns.push_back(node);
      split.bytes += supports_.rows(node) * sizeof(double);
    }
    for (const LookupTable& table : result.tables) {
      result.cost += 2 * table.arguments.size() + table.columns.size() / 2;
    }
    return split;
  }

  const ScalarProgram& program_;
  const LookupLimits& limits_;
  Supports supports_;
  std::vector<Facts> facts_;
};

/// A node's value in each of its rows, and the rows that a reader takes.
struct Column {
  const double* values;
  const std::uint32_t* rows;

  [[nodiscard]] double operator[](std::size_t row) const { return values[rows[row]]; }
};

FULLDO_ALSO_FOR_AVX2 void add_products(std::span<double> sum, double weight, Column first,
                                       Column second, bool is_linear) {
  for (std::size_t row = 0; row < sum.size(); ++row) {
    sum[row] = is_linear ? std::fma(first[row], weight, sum[row])
                         : std::fma(first[row] * weight, second[row], sum[row]);
  }
}

}  // namespace

Tabulation tabulate(const ScalarProgram& program, const LookupLimits& limits) {
  return Splitter(program, limits).cheapest();
}

void fill_tables(const ScalarProgram& program, Tabulation& tabulation) {
  if (tabulation.tables.empty()) return;
  const Sums& circuit = program.circuit;
  Supports supports(program, tabulation.max_rows);
  Numbers filled = program.sums;
  std::erase_if(filled,
                [&](std::uint32_t node) { return supports.of(node) == Supports::kUnlisted; });
  // Values are dropped after their last reader, since all of them could take a hundred megabytes.
  Numbers last_reader(circuit.node_count());
  for (const std::uint32_t node : filled) {
    for (const ScalarTerm& term : circuit.terms(node)) {
      last_reader[term.first] = last_reader[term.second] = node;
    }
  }
  for (const LookupTable& table : tabulation.tables) {
    for (const std::uint32_t node : table.columns) last_reader[node] = kZeroNode;
  }

  std::vector<std::vector<double>> values(circuit.node_count());
  values[kOneNode] = {1};
  for (std::uint32_t node = 1; node < circuit.first_sum(); ++node) {
    if (supports.of(node) == Supports::kUnlisted) continue;
    const Indicator& indicator = program.indicator(node);
    State setting = program.arguments[indicator.argument].lowest;
    values[node].resize(supports.rows(node));
    for (double& value : values[node]) value = indicator.holds(setting++) ? 1 : 0;
  }
  for (const std::uint32_t node : filled) {
    const auto column = [&](std::uint32_t operand) {
      return Column{values[operand].data(), supports.operand_rows(node, operand).data()};
    };
    values[node].resize(supports.rows(node));
    for (const auto [first, second, weight] : circuit.terms(node)) {
      add_products(values[node], weight, column(first), column(second), second == kOneNode);
    }
    for (const ScalarTerm& term : circuit.terms(node)) {
      for (const std::uint32_t operand : {term.first, term.second}) {
        if (last_reader[operand] == node) values[operand] = std::vector<double>();
      }
    }
  }
  for (LookupTable& table : tabulation.tables) {
    const std::size_t width = table.columns.size();
    table.values.resize(supports.rows(table.columns[0]) * width);
    for (std::size_t column = 0; column < width; ++column) {
      const std::vector<double> rows = std::move(values[table.columns[column]]);
      for (std::size_t row = 0; row < rows.size(); ++row) {
        table.values[row * width + column] = rows[row];
      }
    }
  }
}

}  // namespace fulldo::ir
