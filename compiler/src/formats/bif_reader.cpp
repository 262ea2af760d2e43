// The Bayesian Interchange Format, in the dialects of JavaBayes, bnlearn, aGrUM and pgmpy.
// Some of them write any name without quotes, so a name can span several tokens.

#include <algorithm>
#include <ranges>
#include <set>
#include <unordered_map>
#include <utility>

#include "circuits/support/names.hpp"
#include "circuits/support/validation.hpp"
#include "compiler/src/formats/properties.hpp"
#include "compiler/src/formats/readers.hpp"

namespace fulldo::formats {
namespace {

constexpr Syntax kBifSyntax("{}(),;|\"", "/");

bool has_a_line_like_a_row(std::string_view text) {
  const std::size_t line = text.find_last_of("\r\n");
  const std::size_t start = text.find_first_not_of(" \t\r\n", line);
  return start != std::string_view::npos && text[start] == '(' && text.back() >= '.' &&
         text.back() <= '9';
}

class BifReader {
 public:
  explicit BifReader(NetworkBuilder& builder)
      : builder_(builder), tokens_(builder.source(), kBifSyntax) {}

  void read() {
    std::vector<Tokenizer> early_tables;
    while (!tokens_.at_end()) {
      if (tokens_.accept_keyword("network")) {
        read_network();
      } else if (tokens_.accept_keyword("variable")) {
        read_variable();
      } else if (tokens_.accept_keyword("probability")) {
        const Tokenizer start = tokens_;
        if (const Family family = read_header(); is_declared(family)) {
          read_table(family);
        } else {
          early_tables.push_back(start);
          read_block([&] { tokens_.skip_statement(); });
        }
      } else if (!tokens_.accept(';')) {
        tokens_.fail_expected("'network', 'variable' or 'probability'");
      }
    }
    for (const Tokenizer& start : early_tables) {
      tokens_ = start;
      read_table(read_header());
    }
  }

 private:
  /// Calls `read_statement` for each statement that is not a property. The properties go into
  /// `details`, if it is given.
  template <class ReadStatement>
  void read_block(const ReadStatement& read_statement, Details* details = nullptr) {
    tokens_.expect('{');
    while (!tokens_.accept('}')) {
      if (tokens_.at_end()) tokens_.fail_expected("'}'");
      if (tokens_.accept_keyword("property")) {
        const std::string_view text = property_text();
        if (details != nullptr) read_property(text, *details);
      } else if (!tokens_.accept(';')) {
        read_statement();
      }
    }
  }

  /// Free text up to a semicolon. Quotes hide one only if they open the text or pair on a line.
  std::string_view property_text() {
    const Position first = tokens_.position();
    if (tokens_.next_is('"')) tokens_.next();
    const Position start = tokens_.position();
    const std::string_view text = tokens_.rest();
    std::size_t end = text.find_first_of(";\"");
    while (end != std::string_view::npos && text[end] == '"') {
      const std::size_t close = text.find_first_of("\"\r\n", end + 1);
      if (close != std::string_view::npos && text[close] == '"') end = close;
      end = text.find_first_of(";\"", end + 1);
    }
    if (end == std::string_view::npos || has_a_line_like_a_row(text.substr(0, end))) {
      builder_.source().fail(start, "this property never ends; add ';'");
    }
    tokens_.advance(end + 1);
    return builder_.source().text().substr(first, start + end - first);
  }

  /// The tokens up to `last`, which is left unread.
  std::vector<Token> tokens_before(char last, std::string_view what) {
    std::vector<Token> list;
    while (!tokens_.next_is(last)) {
      if (tokens_.at_end() || tokens_.next_is('{') || tokens_.next_is('}') ||
          tokens_.next_is(';')) {
        tokens_.fail_expected(what);
      }
      tokens_.append_to(list, tokens_.next());
    }
    return list;
  }

  /// The tokens as one name, spelled as in the file.
  [[nodiscard]] Token join(std::span<const Token> parts) const {
    if (parts.size() == 1) return parts.front();
    const Position at = parts.front().at;
    const Position end = parts.back().at + parts.back().text.size();
    return {std::string(builder_.source().text().substr(at, end - at)), at};
  }

  void read_network() {
    const std::vector<Token> name = tokens_before('{', "'{'");
    if (!name.empty()) builder_.set_name(join(name));
    read_block([&] { tokens_.skip_statement(); }, &builder_.network_details());
  }

  void read_variable() {
    const std::vector<Token> parts = tokens_before('{', "'{'");
    if (parts.empty()) tokens_.fail_expected("the name of a variable");
    const Token name = join(parts);
    std::vector<std::string> states;
    Details details;
    const auto read_type = [&] {
      if (!states.empty()) tokens_.fail_expected("'property' or '}'");
      tokens_.expect_keyword("type");
      if (!tokens_.accept_keyword("discrete")) {
        builder_.refuse_node(name, "of type " + quote(tokens_.name("'discrete'").text));
      }
      tokens_.expect('[');
      const std::size_t count = tokens_.count("the number of states");
      tokens_.expect(']');
      tokens_.expect('{');
      states = split_states(tokens_before('}', "a state or '}'"), count);
      tokens_.expect('}');
      builder_.check_state_count(name, count, states.size());
    };
    read_block(read_type, &details);
    builder_.declare(name, std::move(states), std::move(details));
  }

  /// One state a token if that gives `count` of them. Otherwise only commas outside brackets
  /// separate states, such as `very low` or `(0,1]`.
  [[nodiscard]] std::vector<std::string> split_states(std::span<const Token> list,
                                                      std::size_t count) const {
    std::vector<std::string> states;
    bool has_marks = false;
    for (const Token& token : list) {
      if (token.is(',')) continue;
      states.push_back(token.text);
      has_marks = has_marks || token.kind == Token::Kind::kPunctuation;
    }
    if (states.size() == count && !has_marks) return states;

    std::vector<std::string> joined;
    bool in_brackets = false;
    std::size_t first = 0;
    for (std::size_t i = 0; i <= list.size(); ++i) {
      if (i == list.size() || (list[i].is(',') && !in_brackets)) {
        if (i > first) joined.push_back(join(list.subspan(first, i - first)).text);
        first = i + 1;
      } else if (const std::size_t last = list[i].text.find_last_of("([])");
                 last != std::string_view::npos) {
        in_brackets = list[i].text[last] == '(' || list[i].text[last] == '[';
      }
    }
    return joined.size() == count || has_marks ? joined : states;
  }

  /// Words with no mark between them are one variable if one has that name, and else several.
  Family read_header() {
    tokens_.expect('(');
    const std::vector<Token> list = tokens_before('{', "')' and '{'");
    if (list.size() < 2 || !list.back().is(')')) tokens_.fail_expected("a variable and ')'");
    std::vector<Token> names;
    for (auto first = list.begin(); first < list.end() - 1;) {
      const auto last = std::find_if(
          first, list.end() - 1, [](const Token& token) { return token.is(',') || token.is('|'); });
      if (last - first > 1 && builder_.is_declared(join({first, last}).text)) {
        names.push_back(join({first, last}));
      } else {
        names.insert(names.end(), first, last);
      }
      first = last + 1;
    }
    if (names.empty()) builder_.source().fail(list.front().at, "this table names no variable");
    return {names.front(), {names.begin() + 1, names.end()}};
  }

  [[nodiscard]] bool is_declared(const Family& family) const {
    const auto declared = [&](const Token& name) { return builder_.is_declared(name.text); };
    return declared(family.child) && std::ranges::all_of(family.parents, declared);
  }

  void read_table(const Family& family) {
    TableBuilder& table = builder_.begin_table(family);
    const std::vector<VariableId>& parents = builder_[builder_.id(family.child)].parents;
    std::vector<KeyState> key(parents.size());
    read_block([&] {
      if (tokens_.accept('(')) {
        for (std::size_t i = 0; i < parents.size(); ++i) {
          key[i] = read_key_state(parents[i], i + 1 == parents.size());
          tokens_.accept(',');
        }
        if (!tokens_.accept(')')) {
          tokens_.fail_expected("')' after one state for each parent of " +
                                quote(family.child.text));
        }
        table.read_row(key, tokens_);
      } else if (tokens_.accept_keyword("default")) {
        table.read_default_row(tokens_);
      } else if (tokens_.accept_keyword("table")) {
        read_flat_table(table, family.child);
      } else {
        tokens_.fail_expected("'table', 'default', or parent states in parentheses");
      }
    });
  }

  /// People type a row at a time. Rescaling would then hide the mistake, and give other numbers.
  void read_flat_table(TableBuilder& table, const Token& child) {
    constexpr double kRounding = 1e-7;
    constexpr double kFarBetter = 100;
    table.read_entries(tokens_);
    const double miss_by_rows = table.worst_row_miss();
    table.transpose_from_child_slowest();
    if (miss_by_rows > kRescaleTolerance ||
        table.worst_row_miss() <= kRounding + kFarBetter * std::min(miss_by_rows, 1e-4)) {
      return;
    }
    builder_.source().fail(
        child.at, "the table of " + quote(child.text) +
                      " sums to 1 only if it is read a row at a time, but BIF's 'table' lists the "
                      "first state's entries first; label each row, as in (yes) 0.9, 0.1;");
  }

  KeyState read_key_state(VariableId parent, bool is_last) {
    const Tokenizer start = tokens_;
    const Token label = tokens_.next();
    const KeyState state = builder_.find_state(parent, label.text);
    if (state && (label.kind == Token::Kind::kString || tokens_.next_is(is_last ? ')' : ','))) {
      return state;
    }
    if (const KeyState longer = accept_longer_state(parent, start, label.text.size()))
      return longer;
    if (state || label.text == "*") return state;
    if (label.kind == Token::Kind::kPunctuation || label.kind == Token::Kind::kEnd) {
      tokens_ = start;
      tokens_.fail_expected("a state of " + quote(builder_[parent].name));
    }
    return builder_.state(parent, label);
  }

  /// The longest state, of more than `length` bytes, that stands at `start` before a ',' or ')'.
  KeyState accept_longer_state(VariableId parent, Tokenizer start, std::size_t length) {
    auto& lengths = state_lengths_[parent];
    if (lengths.empty()) {
      for (const std::string& state : builder_[parent].states) lengths.insert(state.size());
    }
    const std::string_view text = start.rest();
    for (const std::size_t longer : std::views::reverse(lengths)) {
      if (longer <= length || longer > text.size()) continue;
      const KeyState state = builder_.find_state(parent, text.substr(0, longer));
      if (!state) continue;
      Tokenizer after = start;
      after.advance(longer);
      if (!after.next_is(',') && !after.next_is(')')) continue;
      tokens_ = after;
      return state;
    }
    return std::nullopt;
  }

  NetworkBuilder& builder_;
  Tokenizer tokens_;
  /// Filled on first use. A variable may have very many states, but they have few lengths.
  std::unordered_map<VariableId, std::set<std::size_t>> state_lengths_;
};

}  // namespace

void read_bif(NetworkBuilder& builder) { BifReader(builder).read(); }

}  // namespace fulldo::formats
