// A name counts as one that a format can hold only if the format's other readers take it too.

#include "compiler/src/formats/renaming.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/replace.hpp>
#include <unordered_map>
#include <unordered_set>

#include "circuits/support/names.hpp"
#include "compiler/src/formats/tokenizer.hpp"
#include "fulldo/error.hpp"

namespace fulldo::formats {
namespace {

/// Gives the nearest name that a format can hold, which is the name itself if it can.
using Spelling = std::string (*)(std::string_view);

constexpr std::array<std::string_view, 8> kBifKeywords = {
    "default", "discrete", "network", "probability", "property", "table", "type", "variable"};
constexpr std::array<std::string_view, 13> kNetKeywords = {
    "class",    "continuous", "data", "decision",  "discrete", "experience", "function",
    "instance", "net",        "node", "potential", "temporal", "utility"};

bool is_digit(char c) { return c >= '0' && c <= '9'; }

bool is_ascii(char c) { return static_cast<unsigned char>(c) < 0x80; }

/// Counts everything outside ASCII as a letter, since replacing it would leave nothing to read.
bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || !is_ascii(c); }

/// Any text that a line of XML or NET can carry.
std::string printable(std::string_view name) {
  std::string text(name);
  std::ranges::replace_if(text, [](char c) { return is_ascii(c) && c < ' '; }, '_');
  return text;
}

/// XML readers drop the spaces around a name.
std::string xml_text(std::string_view name) {
  std::string text = printable(name);
  for (const char* forbidden : {"\uFFFE", "\uFFFF"}) boost::replace_all(text, forbidden, "_");
  if (text.front() == ' ') text.front() = '_';
  if (text.back() == ' ') text.back() = '_';
  return text;
}

/// Keeps letters, digits and `others`. Signs are spelled out, so "<5" and ">5" stay apart.
std::string word(std::string_view name, std::string_view others) {
  std::string text;
  for (const char c : boost::replace_all_copy(std::string(name), kNoBreakSpace, " ")) {
    if (c == '-' && text.empty()) {
      text += "minus";
    } else if (is_letter(c) || is_digit(c) || others.find(c) != std::string_view::npos) {
      text += c;
    } else if (const std::size_t sign = std::string_view("<>=+").find(c);
               sign != std::string::npos) {
      text += std::array{"lt", "gt", "eq", "plus"}[sign];
    } else {
      text += '_';
    }
  }
  return text;
}

std::string avoiding(std::span<const std::string_view> keywords, const std::string& text) {
  return std::ranges::count(keywords, text) > 0 ? text + '_' : text;
}

std::string genie_id(std::string_view name) {
  const std::string text = word(name, "");
  return is_letter(text.front()) ? text : 'x' + text;
}

std::string net_node(std::string_view name) {
  const std::string text = word(name, "");
  return avoiding(kNetKeywords, is_digit(text.front()) ? 'x' + text : text);
}

/// Digits can come first, unless what follows them could continue a number.
std::string bif_variable(std::string_view name) {
  const std::string text = word(name, ".-");
  const auto after = std::ranges::find_if_not(text, is_digit);
  const bool like_number = after == text.end() || *after == '.' || *after == '-' ||
                           (after != text.begin() && (*after == 'e' || *after == 'E'));
  return avoiding(kBifKeywords, like_number ? 'x' + text : text);
}

std::string bif_state(std::string_view name) {
  const std::string_view digits = name.substr(name.starts_with('-') ? 1 : 0);
  const bool is_integer = !digits.empty() && std::ranges::all_of(digits, is_digit);
  return is_integer ? std::string(name) : bif_variable(name);
}

struct Spellings {
  Spelling network;
  Spelling variable;
  Spelling state;
};

Spellings spellings_of(NetworkFormat format) {
  if (format == NetworkFormat::kBif) return {bif_variable, bif_variable, bif_state};
  if (format == NetworkFormat::kNet) return {printable, net_node, printable};
  if (format == NetworkFormat::kXdsl) return {genie_id, genie_id, genie_id};
  return {xml_text, xml_text, xml_text};
}

/// Respells names that must stay distinct, and lists the changes as "'old' as 'new', ...".
std::string respell(std::span<std::string> names, Spelling spelling) {
  std::unordered_set<std::string> taken(names.begin(), names.end());
  std::unordered_map<std::string, std::size_t> clashes;
  std::string changes;
  for (std::string& name : names) {
    const std::string stem = spelling(name);
    if (stem == name) continue;
    std::string fresh = stem;
    while (!taken.insert(fresh).second) fresh = fmt::format("{}_{}", stem, ++clashes[stem] + 1);
    changes += fmt::format("{}{} as {}", changes.empty() ? "" : ", ", quote(name), quote(fresh));
    name = fresh;
  }
  return changes;
}

bool has_only_numbers_for_names(std::span<const Variable> variables) {
  for (std::size_t v = 0; v < variables.size(); ++v) {
    if (variables[v].name != std::to_string(v)) return false;
    for (std::size_t s = 0; s < variables[v].states.size(); ++s) {
      if (variables[v].states[s] != std::to_string(s)) return false;
    }
  }
  return true;
}

}  // namespace

void rename_for(NetworkFormat format, PrintableNetwork& network,
                const std::function<void(const std::string&)>& note) {
  const auto report = [&](std::string_view subject, const std::string& changes) {
    if (changes.empty()) return;
    const std::string message =
        fmt::format("this format needs other names for {}: {}", subject, changes);
    if (!note) throw Error(Errc::kInvalidArgument, message + "; rename them, or write XMLBIF");
    note(format == NetworkFormat::kXmlBif ? message : message + " (XMLBIF would keep them)");
  };
  if (format == NetworkFormat::kUai) {
    if (has_only_numbers_for_names(network.variables)) return;
    report("all variables and states", "their positions, counted from 0");
    return;
  }

  const Spellings spellings = spellings_of(format);
  report("the network", respell({&network.name, 1}, spellings.network));
  std::vector<std::string> names;
  for (Variable& variable : network.variables) {
    report("states of " + quote(variable.name), respell(variable.states, spellings.state));
    names.push_back(variable.name);
  }
  report("variables", respell(names, spellings.variable));
  for (std::size_t v = 0; v < names.size(); ++v) network.variables[v].name = names[v];
}

}  // namespace fulldo::formats
