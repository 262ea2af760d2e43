// Netica's DNET format.

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "circuits/support/details.hpp"
#include "circuits/support/names.hpp"
#include "compiler/src/formats/fields.hpp"
#include "compiler/src/formats/properties.hpp"
#include "compiler/src/formats/readers.hpp"

namespace fulldo::formats {
namespace {

constexpr Syntax kDneSyntax("{}(),;=\"", "/");
constexpr std::array<std::string_view, 12> kDneNodeFields = {
    "kind",   "discrete", "chance", "states", "statetitles", "numstates",
    "levels", "parents",  "delays", "probs",  "functable",   "equation"};

/// In a diagram, it stands in the rows that cannot be reached and for the choices that are
/// forbidden.
constexpr std::string_view kImpossibleEntry = "@imposs";
/// The utility of those: finite, so that it vanishes where its probability is 0.
constexpr double kForbidden = -1e30;

struct Node {
  Token name;
  Fields fields;

  /// Then its levels are the bounds of its states, and not their values.
  [[nodiscard]] bool is_continuous() const { return fields.is("discrete", "FALSE"); }
  [[nodiscard]] NodeKind kind() const {
    if (fields.is("kind", "DECISION")) return NodeKind::kDecision;
    return fields.is("kind", "UTILITY") ? NodeKind::kUtility : NodeKind::kChance;
  }
  [[nodiscard]] bool is_constant() const {
    return fields.is("kind", "CONSTANT") || fields.is("kind", "ASSUME");
  }
};

Details dne_details(const Node& node, std::size_t states) {
  const Fields& fields = node.fields;
  Details details{.caption = fields.prose("title"),
                  .comment = fields.prose("comment"),
                  .state_captions = texts(fields.entries("statetitles")),
                  .row_counts = fields.numbers("numcases")};
  if (details.state_captions.size() < states) details.state_captions.resize(states);
  (node.is_continuous() ? details.edges : details.levels) = fields.numbers("levels");
  if (std::optional<Tokenizer> centre = fields.find_in_block("visual", "center")) {
    set_centre(centre->numbers(), details);
  }
  return details;
}

class DneReader {
 public:
  explicit DneReader(NetworkBuilder& builder)
      : builder_(builder), source_(builder.source()), tokens_(source_, kDneSyntax) {}

  void read() {
    while (!tokens_.accept_keyword("bnet")) read_statement("'bnet'");
    builder_.set_name(tokens_.name("the name of the network"));
    tokens_.expect('{');
    while (!tokens_.accept('}')) read_statement("a node, a field or '}'");
    tokens_.accept(';');
    if (!tokens_.at_end()) tokens_.fail_expected("the end of the file after one network");

    drop_unused_constants();
    for (const Node& node : nodes_) check_links(node);
    for (const Node& node : nodes_) {
      check_kind(node);
      std::vector<std::string> states = state_names(node);
      Details details = dne_details(node, states.size());
      is_diagram_ |= node.kind() != NodeKind::kChance;
      builder_.declare(node.kind(), node.name, std::move(states), std::move(details));
    }
    // Netica answers as if they were uniform.
    builder_.allow_missing_tables();
    for (const Node& node : nodes_) read_table(node);
  }

 private:
  void read_statement(std::string_view what) {
    if (tokens_.accept(';')) return;
    const bool is_template = tokens_.accept_keyword("define");
    if (tokens_.accept_keyword("node")) {
      Node node = read_node();
      templates_.emplace(node.name.text, node.fields);
      if (is_template) return;
      if (node.fields.is("kind", "DISCONNECTED")) {
        loose_ends_.insert(node.name.text);
      } else {
        builder_.check_node_count(node.name.at, nodes_.size() + 1);
        nodes_.push_back(std::move(node));
      }
      return;
    }
    const Token kind = tokens_.name(what);
    if (tokens_.accept('=')) {
      Details& details = builder_.network_details();
      if (equal_ignoring_case(kind.text, "title")) details.caption = tokens_.prose();
      if (equal_ignoring_case(kind.text, "comment")) details.comment = tokens_.prose();
      tokens_.skip_statement();
      return;
    }
    Tokenizer heading = tokens_;
    skip_heading(tokens_, kind);
    const Fields fields(tokens_, kDneNodeFields);
    if (fields.is("kind", "DISCONNECTED")) {
      loose_ends_.insert(heading.next().text);
    } else if (fields.find("probs") || fields.find("functable")) {
      builder_.refuse_node(heading.next(), "a block of kind " + quote(kind.text));
    }
  }

  Node read_node() {
    const Token name = tokens_.name("the name of a node");
    std::vector<Token> bases;
    if (tokens_.accept('(')) {
      while (!tokens_.accept(')')) {
        bases.push_back(tokens_.name("the name of a template, or ')'"));
        tokens_.accept(',');
      }
    }
    const Fields own(tokens_, kDneNodeFields);
    Node node{name, own};
    for (const Token& base : bases) inherit(node, own, base);
    return node;
  }

  void inherit(Node& node, const Fields& own, const Token& base) const {
    const auto found = templates_.find(base.text);
    if (found == templates_.end()) {
      source_.fail(base.at, fmt::format("{} inherits from {}; define that above it",
                                        quote(node.name.text), quote(base.text)));
    }
    for (const std::string_view field : kDneNodeFields) {
      const std::optional<Tokenizer> value = found->second.find(field);
      if (!value || own.find(field)) continue;
      if (!node.fields.find(field)) {
        node.fields.add(field, *value);
      } else if (texts(node.fields.list(field)) != texts(found->second.list(field))) {
        source_.fail(base.at, fmt::format("{} inherits two values of {}; set it in the node",
                                          quote(node.name.text), quote(field)));
      }
    }
  }

  /// Netica keeps captions, and the constants of its equations, as nodes.
  void drop_unused_constants() {
    std::unordered_set<std::string> parents;
    for (const Node& node : nodes_) {
      for (const Token& parent : node.fields.list("parents")) parents.insert(parent.text);
    }
    std::erase_if(nodes_, [&](const Node& node) {
      if (!node.is_constant() || parents.contains(node.name.text)) return false;
      builder_.note(node.name.at, fmt::format("left out {}, which is a caption or a constant",
                                              quote(node.name.text)));
      return true;
    });
  }

  /// A fragment for a library of nodes has links that come from nowhere.
  void check_links(const Node& node) const {
    std::vector<Token> parents = node.fields.entries("parents");
    const std::vector<Token> inputs = node.fields.entries("inputs");
    if (parents.size() < inputs.size()) parents.resize(inputs.size(), {"", node.name.at});
    for (std::size_t i = 0; i < parents.size(); ++i) {
      const Token& parent = parents[i];
      if (!parent.text.empty() && !loose_ends_.contains(parent.text)) continue;
      const std::string& link =
          parent.text.empty() && i < inputs.size() ? inputs[i].text : parent.text;
      source_.fail(
          parent.at,
          fmt::format("the link {} into {} is disconnected, so the network is a fragment; "
                      "connect it to a node in Netica, or delete it",
                      link.empty() ? std::to_string(i + 1) : quote(link), quote(node.name.text)));
    }
  }

  void check_kind(const Node& node) const {
    const std::vector<Token> kind = node.fields.list("kind");
    if (!kind.empty() && !node.fields.is("kind", "NATURE") && node.kind() == NodeKind::kChance) {
      builder_.refuse_node(node.name, "a node of kind " + quote(kind.front().text));
    }
    if (node.kind() != NodeKind::kUtility && node.is_continuous() && !node.fields.find("levels") &&
        !node.fields.find("states")) {
      builder_.refuse_node(node.name, "a continuous node without levels");
    }
    for (const Token& delay : node.fields.list("delays")) {
      if (parse_number(delay.text) != 0) builder_.refuse_node(node.name, "a time-delayed node");
    }
  }

  /// The names that a node's levels or its count give its states, if it has either.
  [[nodiscard]] std::vector<std::string> implied_names(const Node& node) const {
    const std::vector<Token> levels = node.fields.entries("levels");
    if (!levels.empty() && std::ranges::count(levels, "", &Token::text) == 0) {
      return node.is_continuous() ? interval_names(levels, " to ") : texts(levels);
    }
    std::optional<Tokenizer> count = node.fields.find("numstates");
    if (!count) return {};
    return builder_.numbered_states(node.name, count->count("the number of states"));
  }

  /// Each state has its own name, or else its title, or else its level or its position.
  [[nodiscard]] std::vector<std::string> state_names(const Node& node) const {
    std::vector<std::string> names = texts(node.fields.entries("states"));
    if (!names.empty() && std::ranges::count(names, "") == 0) return names;
    std::vector<std::string> titles = texts(node.fields.entries("statetitles"));
    const std::vector<std::string> implied = implied_names(node);
    names.resize(std::max({names.size(), titles.size(), implied.size()}));
    titles.resize(names.size());
    std::unordered_map<std::string_view, std::size_t> uses;
    for (const std::string& title : titles) ++uses[title];
    for (std::size_t i = 0; i < names.size(); ++i) {
      if (names[i].empty() && uses[titles[i]] == 1) names[i] = titles[i];
      if (names[i].empty()) names[i] = i < implied.size() ? implied[i] : std::to_string(i);
    }
    return names;
  }

  void read_table(const Node& node) {
    TableBuilder& table = builder_.begin_table({node.name, node.fields.list("parents")});
    const VariableId id = builder_.id(node.name);
    std::optional<Tokenizer> probabilities = node.fields.find("probs");
    // A decision's table is a saved solution, which may be out of date.
    if (node.kind() == NodeKind::kDecision) return;
    if (node.kind() == NodeKind::kUtility && node.fields.find("functable")) {
      read_utilities(node, table);
    } else if (node.fields.find("functable") &&
               (!probabilities || node.fields.is("chance", "DETERMIN"))) {
      // Here the table rests on the levels, so they cannot be left out for a fault.
      const Details& details = builder_[id].details;
      source_.with_place(node.name.at, [&] {
        check_details(builder_[id], {.edges = details.edges, .levels = details.levels});
      });
      for (const Token& value : node.fields.list("functable"))
        table.add_outcome(outcome(id, value));
    } else if (probabilities) {
      if (node.kind() == NodeKind::kUtility)
        builder_.refuse_node(node.name, "a utility with probabilities");
      read_probabilities(*probabilities, id, table);
    } else if (node.fields.find("equation") && !builder_.options().tables_optional) {
      source_.fail(node.name.at, "the table of " + quote(node.name.text) +
                                     " is only an equation; have Netica build it, and save again");
    }
  }

  /// "#k" stands for a row in which state k is certain.
  void read_probabilities(Tokenizer& tokens, VariableId id, TableBuilder& table) {
    while (tokens.seek_item()) {
      if (tokens.next_is('#')) {
        const Token value = tokens.next();
        table.add_certain_row(value.at, outcome(id, value));
      } else if (const Position at = tokens.position();
                 is_diagram_ && tokens.accept_keyword(kImpossibleEntry)) {
        table.add_entry(at, 1 / static_cast<double>(table.shape().back()));
      } else {
        table.read_entry(tokens);
      }
    }
  }

  /// Each is a number, or for a discrete utility one of its levels, by its state's name or by "#"
  /// and its number.
  void read_utilities(const Node& node, TableBuilder& table) const {
    std::unordered_map<std::string, double> named;
    const std::vector<double> levels = node.fields.numbers("levels");
    const std::vector<Token> states = node.fields.entries("states");
    for (std::size_t i = 0; i < levels.size() && !node.is_continuous(); ++i) {
      named.emplace(fmt::format("#{}", i), levels[i]);
      if (i < states.size()) named.emplace(states[i].text, levels[i]);
    }
    const auto utility = [&](const Token& value) {
      if (equal_ignoring_case(value.text, kImpossibleEntry)) return kForbidden;
      if (const std::optional<double> number = parse_number(value.text)) return *number;
      if (const auto level = named.find(value.text); level != named.end()) return level->second;
      source_.fail(value.at, fmt::format("{} is no value for the utility {}; give a number",
                                         quote(value.text), quote(node.name.text)));
    };
    for (const Token& value : node.fields.list("functable")) {
      table.add_entry(value.at, utility(value));
    }
  }

  /// A table gives a state by its name, by "#" and its number, or by a value in it.
  std::size_t outcome(VariableId id, const Token& value) {
    if (is_diagram_ && equal_ignoring_case(value.text, kImpossibleEntry)) return 0;
    const Variable& variable = builder_[id];
    const Details& details = variable.details;
    const std::size_t states = variable.states.size();
    const bool is_index = value.text.starts_with('#');
    const std::optional<double> number = parse_number(value.text.substr(is_index ? 1 : 0));
    const bool has_levels = !details.edges.empty() || !details.levels.empty();
    if (!number || !(is_index || has_levels)) return builder_.state(id, value);
    if (!is_index) {
      if (const auto state = state_holding(variable, *number))
        return static_cast<std::size_t>(*state);
    } else if (*number >= 0 && *number < static_cast<double>(states) &&
               *number == std::floor(*number)) {
      return static_cast<std::size_t>(*number);
    }
    source_.fail(value.at, fmt::format("{} is in no state of {}; change it, or the node's levels",
                                       quote(value.text), quote(variable.name)));
  }

  NetworkBuilder& builder_;
  const Source& source_;
  Tokenizer tokens_;
  std::vector<Node> nodes_;
  std::unordered_map<std::string, Fields> templates_;
  /// What disconnected links start from.
  std::unordered_set<std::string> loose_ends_;
  bool is_diagram_ = false;
};

}  // namespace

void read_dne(NetworkBuilder& builder) { DneReader(builder).read(); }

}  // namespace fulldo::formats
