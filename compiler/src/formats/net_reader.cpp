// Hugin's NET language, as Hugin, SamIam, bnlearn, aGrUM and pgmpy write it.

#include <algorithm>
#include <array>
#include <charconv>
#include <tuple>
#include <utility>

#include "circuits/support/names.hpp"
#include "compiler/src/formats/fields.hpp"
#include "compiler/src/formats/properties.hpp"
#include "compiler/src/formats/readers.hpp"

namespace fulldo::formats {
namespace {

constexpr Syntax kNetSyntax("{}(),;|=:\"", "%/");
constexpr std::array<std::string_view, 1> kNetFields = {"name"};
constexpr std::array<std::string_view, 3> kNetNodeFields = {"states", "subtype", "state_values"};
constexpr std::array<std::string_view, 2> kPotentialFields = {"data", "model_data"};

constexpr std::array kNetNodeKinds = {std::pair("node", NodeKind::kChance),
                                      std::pair("decision", NodeKind::kDecision),
                                      std::pair("utility", NodeKind::kUtility)};

/// The attributes that a node and the network have in common.
void read_attribute(std::string_view name, Tokenizer value, Details& details) {
  if (equal_ignoring_case(name, "label")) {
    details.caption = value.prose();
  } else if (equal_ignoring_case(name, "HR_Desc")) {
    details.comment = value.prose();
  } else if (value.next_is('"')) {
    read_property(name, value.prose(), details);
  }
}

Details net_details(const Fields& fields, std::size_t states) {
  constexpr std::string_view kStateText = "HR_State_";
  Details details{.state_captions = std::vector<std::string>(states)};
  (fields.is("subtype", "interval") ? details.edges : details.levels) =
      fields.numbers("state_values");
  for (auto [name, value] : fields.all()) {
    read_attribute(name, value, details);
    if (!name.starts_with(kStateText)) continue;
    std::size_t state = states;
    std::from_chars(name.data() + kStateText.size(), name.data() + name.size(), state);
    if (state < states) details.state_captions[state] = value.prose();
  }
  if (std::vector<double> centre = fields.numbers("position"); !centre.empty()) {
    // NET's y grows upwards.
    centre.back() = 0 - centre.back();
    set_centre(centre, details);
  }
  return details;
}

/// Hugin marks a row that it must not learn with a count below zero.
void read_experience(const Fields& potential, Details& details) {
  std::vector<double> counts = potential.numbers("experience");
  if (std::ranges::all_of(counts, [](double count) { return count < 0; })) return;
  std::ranges::replace_if(counts, [](double count) { return count < 0; }, 0);
  details.row_counts = std::move(counts);
}

class NetReader {
 public:
  explicit NetReader(NetworkBuilder& builder)
      : builder_(builder), tokens_(builder.source(), kNetSyntax) {}

  void read() {
    builder_.set_recall(recall_of(NetworkFormat::kNet));
    std::vector<Token> classes;
    while (!tokens_.at_end()) {
      if (tokens_.accept_keyword("net")) {
        read_header();
      } else if (tokens_.accept_keyword("class")) {
        classes.push_back(tokens_.name("the name of a class"));
        read_class();
      } else if (!accept_element() && !tokens_.accept(';')) {
        tokens_.fail_expected("'net', 'class', 'node' or 'potential'");
      }
    }
    // Checked last, because an instance is the more useful thing to name.
    if (classes.size() > 1) {
      builder_.source().fail(
          classes[1].at, quote(classes[1].text) + " is a second class; keep one network in a file");
    }
    if (!classes.empty()) builder_.set_name(classes.front());
    for (const auto& [kind, name, fields] : nodes_) {
      std::vector<std::string> states = state_names(name, fields);
      Details details = net_details(fields, states.size());
      builder_.declare(kind, name, std::move(states), std::move(details));
    }
    for (const auto& [family, fields] : potentials_) read_table(family, fields);
  }

 private:
  void read_header() {
    if (!tokens_.next_is('{')) {
      builder_.source().fail(
          tokens_.name("'{'").at,
          "a name after 'net' marks GeNIe's old DSL format; have GeNIe save it as XDSL");
    }
    const Fields fields(tokens_, kNetFields);
    if (std::optional<Tokenizer> name = fields.find("name"); name && !name->next_is(';')) {
      builder_.set_name(name->next());
    }
    for (const auto& [name, value] : fields.all()) {
      read_attribute(name, value, builder_.network_details());
    }
  }

  void read_class() {
    tokens_.expect('{');
    while (!tokens_.accept('}')) {
      if (accept_element()) continue;
      const Token name = tokens_.name("a node, a potential, an attribute or '}'");
      tokens_.expect('=');
      read_attribute(name.text, tokens_, builder_.network_details());
      tokens_.skip_statement();
    }
  }

  /// Reads a node of any kind, or a potential.
  bool accept_element() {
    if (tokens_.accept_keyword("potential")) {
      Family family = read_family(tokens_);
      potentials_.emplace_back(std::move(family), Fields(tokens_, kPotentialFields));
      return true;
    }
    const bool discrete = tokens_.accept_keyword("discrete");
    for (const auto& [keyword, kind] : kNetNodeKinds) {
      if (!tokens_.accept_keyword(keyword)) continue;
      Token name = tokens_.name("the name of a node");
      if (kind != NodeKind::kChance && equal_ignoring_case(name.text, "node") &&
          !tokens_.next_is('{')) {
        name = tokens_.name("the name of a node");
      }
      builder_.check_node_count(name.at, nodes_.size() + 1);
      nodes_.emplace_back(kind, std::move(name), Fields(tokens_, kNetNodeFields));
      return true;
    }
    for (const std::string kind : {"continuous", "function", "temporal"}) {
      if (!tokens_.accept_keyword(kind)) continue;
      tokens_.accept_keyword("node");
      builder_.refuse_node(tokens_.name("the name of a node"), "a " + kind + " node");
    }
    if (tokens_.accept_keyword("instance")) {
      builder_.refuse_node(tokens_.name("the name of an instance"), "an instance of a class");
    }
    if (discrete) tokens_.fail_expected("'node'");
    return false;
  }

  /// Hugin leaves labels empty when a node's subtype gives its states their meaning.
  [[nodiscard]] std::vector<std::string> state_names(const Token& name,
                                                     const Fields& fields) const {
    std::vector<std::string> states = texts(fields.list("states"));
    std::vector<std::string> meanings = texts(fields.list("state_values"));
    if (fields.is("subtype", "boolean")) meanings = {"false", "true"};
    if (fields.is("subtype", "interval"))
      meanings = interval_names(fields.list("state_values"), " - ");
    if (states.empty()) return meanings;
    for (std::size_t i = 0; i < states.size(); ++i) {
      if (!states[i].empty()) continue;
      if (!meanings.empty()) builder_.check_state_count(name, states.size(), meanings.size());
      states[i] = meanings.empty() ? std::to_string(i) : meanings[i];
    }
    return states;
  }

  void read_table(const Family& family, const Fields& fields) {
    TableBuilder& table = builder_.begin_table(family);
    // A decision's data are only a policy to start from.
    if (builder_.kind(builder_.id(family.child)) == NodeKind::kDecision) return;
    if (std::optional<Tokenizer> data = fields.find("data")) {
      table.read_entries(*data);
      read_experience(fields, builder_.details(builder_.id(family.child)));
    } else if (fields.find("model_data") && !builder_.options().tables_optional) {
      builder_.source().fail(family.child.at,
                             "the table of " + quote(family.child.text) +
                                 " is only an expression; have Hugin generate it, and save again");
    }
  }

  NetworkBuilder& builder_;
  Tokenizer tokens_;
  std::vector<std::tuple<NodeKind, Token, Fields>> nodes_;
  std::vector<std::pair<Family, Fields>> potentials_;
};

}  // namespace

void read_net(NetworkBuilder& builder) { NetReader(builder).read(); }

}  // namespace fulldo::formats
