// Straight-line C, with a constant for each sum, which leaves the registers to the C compiler. Its
// time grows faster than a function's length, so the sums are cut into parts, and the values that
// cross a cut go through a small array.

#include "compiler/src/export/c_arithmetic.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <utility>

#include "circuits/ir/magnitudes.hpp"

namespace fulldo::compiler {
namespace {

/// C99 promises lines of only 4095 characters.
constexpr std::size_t kTermsOnALine = 4;

std::string expression_of(const ir::Argument& argument) {
  return fmt::format("{}[{}]", argument.is_intervention ? "interventions" : "findings",
                     argument.variable);
}

/// Each sum comes just before its first reader, which keeps few values alive.
std::vector<std::uint32_t> depth_first(const ir::ScalarProgram& program,
                                       const ir::Tabulation& tabulation) {
  std::vector<bool> is_waiting(program.circuit.node_count());
  for (const std::uint32_t node : tabulation.computed) is_waiting[node] = true;
  std::vector<std::uint32_t> order;
  std::vector<std::pair<std::uint32_t, std::size_t>> path;
  const auto enter = [&](std::uint32_t node) {
    if (node == ir::kZeroNode || !is_waiting[node]) return;
    is_waiting[node] = false;
    path.emplace_back(node, 0);
  };
  for (const std::uint32_t output : program.outputs) {
    for (enter(output); !path.empty();) {
      const std::uint32_t node = path.back().first;
      const std::size_t operand = path.back().second++;
      const std::span<const ir::ScalarTerm> terms = program.circuit.terms(node);
      if (operand < 2 * terms.size()) {
        enter(operand % 2 == 0 ? terms[operand / 2].first : terms[operand / 2].second);
      } else {
        order.push_back(node);
        path.pop_back();
      }
    }
  }
  return order;
}

class ArithmeticWriter {
 public:
  ArithmeticWriter(const ir::ScalarProgram& program, const ir::Tabulation& tabulation,
                   std::string_view name, std::string_view checked_product,
                   std::size_t terms_in_a_part)
      : program_(program),
        tables_(tabulation.tables),
        name_(name),
        checked_product_(checked_product),
        magnitudes_(program),
        places_(program.circuit.node_count()) {
    cut_into_parts(depth_first(program, tabulation), terms_in_a_part);
    for (std::size_t i = 0; i < program.outputs.size(); ++i) {
      outputs_.emplace(program.outputs[i], i);
    }
  }

  CArithmetic run() && {
    for (std::size_t table = 0; table < tables_.size(); ++table) write_table(table);
    for (part_ = 0; part_ < parts_.size(); ++part_) write_part();
    result_.smallest_trusted = magnitudes_.smallest_trusted();
    return std::move(result_);
  }

 private:
  enum class Kind : std::uint8_t { kLeaf, kColumn, kComputed };

  struct Place {
    Kind kind = Kind::kLeaf;
    /// The table and the column, or the part and the entry of `work`.
    std::size_t group = 0;
    std::size_t position = 0;
    std::size_t last_reading_part = 0;
  };

  void cut_into_parts(std::span<const std::uint32_t> order, std::size_t terms_in_a_part) {
    std::size_t terms = 0;
    for (const std::uint32_t node : order) {
      if (terms >= terms_in_a_part) {
        parts_.emplace_back();
        terms = 0;
      }
      const std::size_t part = parts_.size() - 1;
      parts_[part].push_back(node);
      places_[node] = {Kind::kComputed, part, 0, part};
      for (const ir::ScalarTerm& term : program_.circuit.terms(node)) {
        places_[term.first].last_reading_part = places_[term.second].last_reading_part = part;
        ++terms;
      }
    }
  }

  void write_table(std::size_t number) {
    const ir::LookupTable& table = tables_[number];
    const std::size_t width = table.columns.size();
    for (std::size_t i = 0; i < width; ++i) places_[table.columns[i]] = {Kind::kColumn, number, i};
    std::string& text = result_.definitions;
    text +=
        fmt::format("static const double {}_table{}[{}] = {{", name_, number, table.values.size());
    for (std::size_t i = 0; i < table.values.size(); ++i) {
      text += fmt::format("{}{},", i % kTermsOnALine == 0 ? "\n  " : " ", table.values[i]);
    }
    text += "\n};\n\n";
  }

  std::string row_of(std::size_t number) const {
    const ir::LookupTable& table = tables_[number];
    std::string row = fmt::format("{}_table{}", name_, number);
    std::size_t stride = table.values.size();
    for (const std::uint32_t index : table.arguments) {
      const ir::Argument& argument = program_.arguments[index];
      stride /= argument.settings;
      const std::string setting = expression_of(argument);
      row += fmt::format(" + {} * {}", stride,
                         argument.lowest < 0 ? "(" + setting + " + 1)" : setting);
    }
    return row;
  }

  /// Declares, on its first use in this part, whatever the expression needs.
  std::string value_of(std::uint32_t node) {
    if (node == ir::kZeroNode) return "0";
    if (node == ir::kOneNode) return "1";
    const Place& place = places_[node];
    if (place.kind == Kind::kComputed) {
      return place.group == part_ ? fmt::format("v{}", node)
                                  : fmt::format("work[{}]", place.position);
    }
    if (place.kind == Kind::kColumn) {
      if (declared_rows_.insert(place.group).second) {
        body_ += fmt::format("  const double* const t{} = {};\n", place.group, row_of(place.group));
      }
      return fmt::format("t{}[{}]", place.group, place.position);
    }
    if (declared_leaves_.insert(node).second) {
      const ir::Indicator& indicator = program_.indicator(node);
      const ir::Argument& argument = program_.arguments[indicator.argument];
      const std::string setting = expression_of(argument);
      const bool also_if_absent = argument.lowest == ir::kUnset && indicator.state != ir::kUnset &&
                                  indicator.holds(ir::kUnset);
      body_ += fmt::format("  const double v{} = ({} == {}){};\n", node, setting, indicator.state,
                           also_if_absent ? " | (" + setting + " < 0)" : "");
    }
    return fmt::format("v{}", node);
  }

  std::string product_of(const ir::ScalarTerm& term) {
    std::vector<std::string> factors;
    // A processor that flushes subnormal numbers would read such a weight as 0.
    const bool is_subnormal = !std::isnormal(term.weight);
    if (term.weight != 1) {
      factors.push_back(fmt::format("{}", term.weight * (is_subnormal ? 0x1p64 : 1)));
    }
    for (const std::uint32_t node : {term.first, term.second}) {
      if (node != ir::kOneNode) factors.push_back(value_of(node));
    }
    if (is_subnormal) factors.emplace_back("0x1p-64");
    if (factors.empty()) return "1";
    if (factors.size() == 1 || magnitudes_.is_safe(term)) {
      return fmt::format("{}", fmt::join(factors, " * "));
    }
    is_part_checked_ = true;
    std::string product = factors[0];
    for (const std::string& factor : std::span(factors).subspan(1)) {
      product = fmt::format("{}({}, {}, &lost)", checked_product_, product, factor);
    }
    return product;
  }

  /// Adds in pairs, so that a long sum is not one chain of waits.
  std::string sum_of(std::span<const ir::ScalarTerm> terms) {
    if (terms.size() <= kTermsOnALine) {
      std::string sum = product_of(terms[0]);
      for (const ir::ScalarTerm& term : terms.subspan(1)) sum += " + " + product_of(term);
      return sum;
    }
    const std::string first = sum_of(terms.first(terms.size() / 2));
    return fmt::format("({}) +\n    ({})", first, sum_of(terms.subspan(terms.size() / 2)));
  }

  void write_output(std::uint32_t node, std::size_t output) {
    const std::string value = value_of(node);
    body_ += output == 0 ? fmt::format("  work[0] = {};\n", value)
                         : fmt::format("  out[{}] = {};\n", output - 1, value);
  }

  void write_sum(std::uint32_t node) {
    const std::string sum = sum_of(program_.circuit.terms(node));
    body_ += fmt::format("  const double v{} = {};\n", node, sum);
    for (auto [entry, end] = outputs_.equal_range(node); entry != end; ++entry) {
      write_output(node, entry->second);
    }
    Place& place = places_[node];
    if (place.last_reading_part == part_) return;
    if (free_entries_.empty()) free_entries_.push_back(result_.work_entries++);
    place.position = free_entries_.back();
    free_entries_.pop_back();
    freed_after_.emplace(place.last_reading_part, place.position);
    body_ += fmt::format("  work[{}] = v{};\n", place.position, node);
  }

  void write_part() {
    body_.clear();
    declared_rows_.clear();
    declared_leaves_.clear();
    is_part_checked_ = false;
    for (const std::uint32_t node : parts_[part_]) write_sum(node);
    if (part_ + 1 == parts_.size()) {
      for (const auto& [node, output] : outputs_) {
        if (node == ir::kZeroNode || places_[node].kind != Kind::kComputed)
          write_output(node, output);
      }
    }
    for (auto [entry, end] = freed_after_.equal_range(part_); entry != end; ++entry) {
      free_entries_.push_back(entry->second);
    }

    result_.definitions += fmt::format(
        "{}static {} {}_part{}(const int32_t* findings, const int32_t* interventions,\n"
        "    double* restrict work, double* restrict out) {{\n"
        "{}{}  (void)findings, (void)interventions, (void)work, (void)out;\n{}}}\n\n",
        parts_.size() > 1 ? "#ifdef __GNUC__\n__attribute__((noinline))\n#endif\n" : "",
        is_part_checked_ ? "int" : "void", name_, part_,
        is_part_checked_ ? "  int lost = 0;\n" : "", body_,
        is_part_checked_ ? "  return lost;\n" : "");
    result_.calls += fmt::format("  {}{}_part{}(findings, interventions, work, out);\n",
                                 is_part_checked_ ? "lost |= " : "", name_, part_);
    result_.is_checked |= is_part_checked_;
  }

  const ir::ScalarProgram& program_;
  std::span<const ir::LookupTable> tables_;
  std::string_view name_;
  std::string_view checked_product_;
  ir::Magnitudes magnitudes_;
  std::vector<Place> places_;
  std::vector<std::vector<std::uint32_t>> parts_{1};
  std::multimap<std::uint32_t, std::size_t> outputs_;
  std::multimap<std::size_t, std::size_t> freed_after_;
  std::vector<std::size_t> free_entries_;
  CArithmetic result_;

  std::size_t part_ = 0;
  std::string body_;
  std::set<std::size_t> declared_rows_;
  std::set<std::uint32_t> declared_leaves_;
  bool is_part_checked_ = false;
};

}  // namespace

CArithmetic write_arithmetic(const ir::ScalarProgram& program, const ir::Tabulation& tabulation,
                             std::string_view name, std::string_view checked_product,
                             std::size_t terms_in_a_part) {
  return ArithmeticWriter(program, tabulation, name, checked_product, terms_in_a_part).run();
}

}  // namespace fulldo::compiler
