// The format of the UAI inference competitions: state counts, then scopes, then tables.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "circuits/support/names.hpp"
#include "circuits/support/validation.hpp"
#include "compiler/src/formats/readers.hpp"
#include "fulldo/limits.hpp"

namespace fulldo::formats {
namespace {

constexpr Syntax kUaiSyntax("", "#");

struct Function {
  Position at = 0;
  std::vector<std::size_t> scope;
  /// The child's place in the scope.
  std::optional<std::size_t> child;
};

/// In a Bayesian network, a root is alone in its scope, and every other variable is alone in its
/// own once its parents are struck out. So the scopes leave one choice of children, or none.
void find_children(std::vector<Function>& functions, std::size_t variables) {
  std::vector<std::vector<std::size_t>> functions_of(variables);
  std::vector<std::size_t> unclaimed(functions.size());
  std::vector<std::size_t> ready;
  for (std::size_t f = 0; f < functions.size(); ++f) {
    for (const std::size_t v : functions[f].scope) functions_of[v].push_back(f);
    unclaimed[f] = functions[f].scope.size();
    if (unclaimed[f] == 1) ready.push_back(f);
  }
  std::vector<bool> claimed(variables);
  for (std::size_t next = 0; next < ready.size(); ++next) {
    Function& function = functions[ready[next]];
    const auto child = std::ranges::find_if(function.scope, [&](auto v) { return !claimed[v]; });
    if (child == function.scope.end()) continue;
    function.child = child - function.scope.begin();
    claimed[*child] = true;
    for (const std::size_t f : functions_of[*child]) {
      if (--unclaimed[f] == 1) ready.push_back(f);
    }
  }
}

/// The first sum of a row that is too far from 1.
std::optional<double> bad_row_sum(const TableBuilder& table) {
  const std::size_t width = table.shape().back();
  for (std::size_t first = 0; first < table.size(); first += width) {
    const std::span<const double> row = table.entries().subspan(first, width);
    const double sum = std::accumulate(row.begin(), row.end(), 0.0);
    if (std::abs(sum - 1) > kRescaleTolerance) return sum;
  }
  return std::nullopt;
}

class UaiReader {
 public:
  explicit UaiReader(NetworkBuilder& builder)
      : builder_(builder), source_(builder.source()), tokens_(source_, kUaiSyntax) {}

  void read() {
    is_markov_ = tokens_.accept_keyword("MARKOV");
    if (!is_markov_ && !tokens_.accept_keyword("BAYES"))
      tokens_.fail_expected("'BAYES' or 'MARKOV'");
    const std::size_t variables = read_variables();
    std::vector<Function> functions = read_scopes(variables);
    if (is_markov_) find_children(functions, variables);
    // aGrUM's comments follow its scopes.
    tokens_.position();
    may_be_from_agrum_ = tokens_.saw_comment();
    for (std::size_t f = 0; f < functions.size(); ++f) read_table(functions[f], f);
    if (!tokens_.at_end()) tokens_.fail_expected("the end of the file after the last table");
  }

 private:
  std::size_t read_variables() {
    const Position start = tokens_.position();
    const std::size_t count = tokens_.count("the number of variables");
    builder_.check_node_count(start, count);
    // A few digits stand for many states, so add them up before naming any.
    Tokenizer ahead = tokens_;
    std::size_t total = 0;
    for (std::size_t v = 0; v < count; ++v) {
      total += std::min(ahead.count("a number of states"), kMaxStates);
    }
    source_.with_place(start, [&] { check_limit(total, kMaxTotalStates, "states"); });

    for (std::size_t v = 0; v < count; ++v) {
      const Token name{std::to_string(v), tokens_.position()};
      builder_.declare(name, builder_.numbered_states(name, tokens_.count("a number of states")));
    }
    return count;
  }

  std::vector<Function> read_scopes(std::size_t variables) {
    std::vector<Function> functions;
    for (std::size_t left = tokens_.count("the number of tables"); left > 0; --left) {
      Function& function = functions.emplace_back(Function{.at = tokens_.position()});
      for (std::size_t size = tokens_.count("the size of a scope"); size > 0; --size) {
        function.scope.push_back(tokens_.count("the number of a variable"));
        if (function.scope.back() >= variables) {
          source_.fail(function.at, fmt::format("unknown variable '{}'; the file declares {}, "
                                                "numbered from 0",
                                                function.scope.back(), variables));
        }
      }
      if (!is_markov_ && !function.scope.empty()) function.child = function.scope.size() - 1;
    }
    return functions;
  }

  void read_table(const Function& function, std::size_t number) {
    if (!function.child) refuse_potential(function, number, "it has no variable of its own");
    Family family;
    for (std::size_t i = 0; i < function.scope.size(); ++i) {
      const Token name{std::to_string(function.scope[i]), function.at};
      (i == function.child ? family.child : family.parents.emplace_back()) = name;
    }
    TableBuilder& table = builder_.begin_table(family);
    const Position start = tokens_.position();
    if (const std::size_t size = tokens_.count("the size of a table"); size != table.size()) {
      source_.fail(start,
                   fmt::format("the table of {} announces {} entries, but its scope needs {}; "
                               "check this table and the one before it",
                               quote(family.child.text), size, table.size()));
    }
    for (std::size_t i = 0; i < table.size(); ++i) table.read_entry(tokens_);
    if (is_markov_) {
      settle_markov_table(table, function, number);
    } else {
      settle_bayes_table(table, function);
    }
  }

  /// Even `normalize` must not rescale a Markov network's table, as that changes the model.
  void settle_markov_table(TableBuilder& table, const Function& function,
                           std::size_t number) const {
    std::vector<std::size_t> axes(function.scope.size() - 1);
    std::iota(axes.begin(), axes.end(), 0);
    axes.insert(axes.begin() + static_cast<std::ptrdiff_t>(*function.child), axes.size());
    table.transpose_from(axes);
    if (const std::optional<double> sum = bad_row_sum(table)) {
      refuse_potential(
          function, number,
          fmt::format("a row of '{}' sums to {:.10g}", function.scope[*function.child], *sum));
    }
  }

  /// Two popular writers depart from the standard order, each in its own way.
  void settle_bayes_table(TableBuilder& table, const Function& function) const {
    const auto refuse = [&](std::string_view cause) {
      source_.fail(function.at, fmt::format("the table of '{}' {}", function.scope.back(), cause));
    };
    if (bad_row_sum(table)) {
      TableBuilder other = table;
      other.transpose_from_child_slowest();
      if (!bad_row_sum(other)) {
        refuse(
            "sums to 1 only with the child changing slowest, which is how pgmpy writes it but "
            "is not UAI; save the network as BIF instead");
      }
    }
    const std::optional<UaiOrder> order = builder_.options().uai_order;
    if (order == UaiOrder::kAgrum) table.transpose_from_first_parent_fastest();
    if (order || !may_be_from_agrum_) return;
    TableBuilder other = table;
    other.transpose_from_first_parent_fastest();
    if (!std::ranges::equal(table.entries(), other.entries())) {
      refuse(
          "is ambiguous: the '#' comments suggest aGrUM, which reverses the order of parents; "
          "pass " +
          setting("uai_order", "agrum") + " if aGrUM wrote the file, and otherwise " +
          setting("uai_order", "standard"));
    }
  }

  [[noreturn]] void refuse_potential(const Function& function, std::size_t number,
                                     std::string_view reason) const {
    source_.fail(function.at,
                 fmt::format("table {}, over '{}', is not a conditional distribution: {}; only "
                             "Bayesian networks can be read, so give each variable one such table, "
                             "with no cycle",
                             number, fmt::join(function.scope, "', '"), reason));
  }

  NetworkBuilder& builder_;
  const Source& source_;
  Tokenizer tokens_;
  bool is_markov_ = false;
  bool may_be_from_agrum_ = false;
};

}  // namespace

void read_uai(NetworkBuilder& builder) { UaiReader(builder).read(); }

}  // namespace fulldo::formats
