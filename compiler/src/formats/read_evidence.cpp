#include <fmt/format.h>

#include <utility>

#include "circuits/support/names.hpp"
#include "compiler/src/formats/finding_list.hpp"
#include "compiler/src/formats/xml.hpp"
#include "fulldo/evidence_file.hpp"

namespace fulldo {
namespace formats {
namespace {

constexpr Syntax kEvidenceSyntax("", "#");

void read_uai_finding(Tokenizer& tokens, FindingList& findings) {
  const Network& network = findings.network();
  const Position at = tokens.position();
  const std::size_t v = tokens.count("the number of a variable");
  const std::size_t state = tokens.count("the number of a state");
  if (v >= network.size()) {
    findings.source().fail(at, fmt::format("unknown variable '{}'; the network has {}, numbered "
                                           "from 0",
                                           v, network.size()));
  }
  const auto id = static_cast<VariableId>(v);
  if (state >= network[id].states.size()) {
    findings.source().fail(
        at, fmt::format("{} has no state number {}; use 0 to {}", quote(network[id].name), state,
                        network[id].states.size() - 1));
  }
  findings.observe(at, id, state);
}

/// A count and that many pairs. The older dialect puts a count of samples first, which makes the
/// number of words even.
void read_uai_evidence(FindingList& findings) {
  Tokenizer tokens(findings.source(), kEvidenceSyntax);
  std::size_t words = 0;
  for (Tokenizer ahead = tokens; !ahead.at_end(); ++words) {
    ahead.count("a JSON object, an .inst file, or the whole numbers of a UAI evidence file");
  }
  const Position start = tokens.position();
  if (words == 0)
    findings.source().fail(start, "the file is empty; for no evidence, write 0 or {}");
  const bool has_one_sample = words % 2 == 1 || tokens.count("the number of samples") == 1;
  const std::size_t pairs = (words - 1) / 2;
  if (!has_one_sample || tokens.count("the number of findings") != pairs) {
    findings.source().fail(start,
                           fmt::format("these {} numbers are not a count followed by that "
                                       "many pairs of variable and state; correct the count, "
                                       "and keep one sample in a file",
                                       words));
  }
  for (std::size_t i = 0; i < pairs; ++i) read_uai_finding(tokens, findings);
}

void read_inst_evidence(FindingList& findings) {
  const XmlDocument document(findings.source(), {"instantiation"});
  for (const XmlElement& element : document.root().children()) {
    if (!element.is("inst")) {
      findings.source().fail(element.position(),
                             "expected <inst>, but found " + quote(element.tag()));
    }
    const VariableId id = findings.id(element.attribute("id"));
    const std::size_t state = findings.state(id, element.attribute("value"));
    const std::optional<Token> negative = element.find_attribute("negative");
    if (negative && !equal_ignoring_case(negative->text, "false") && negative->text != "0") {
      findings.rule_out(element.position(), id, state);
    } else {
      findings.observe(element.position(), id, state);
    }
  }
}

}  // namespace
}  // namespace formats

std::vector<FileFinding> read_evidence(const std::filesystem::path& path, const Network& network,
                                       const std::string& encoding,
                                       std::uint64_t max_memory_bytes) {
  formats::Allowance allowance(max_memory_bytes);
  const auto source = formats::Source::of_file(path, encoding, Errc::kInvalidEvidence, allowance);
  formats::FindingList findings(source, network);
  formats::Tokenizer start(source, formats::kEvidenceSyntax);
  if (start.next_is('<')) {
    formats::read_inst_evidence(findings);
  } else if (start.next_is('{') || start.next_is('[')) {
    formats::read_json_evidence(findings);
  } else {
    formats::read_uai_evidence(findings);
  }
  return std::move(findings).finish();
}

}  // namespace fulldo
