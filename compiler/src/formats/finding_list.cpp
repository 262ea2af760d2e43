#include "compiler/src/formats/finding_list.hpp"

#include <algorithm>
#include <utility>

#include "circuits/support/names.hpp"
#include "fulldo/folding.hpp"

namespace fulldo::formats {
namespace {

std::string loose_key(std::string_view text) { return fold_case(without_outer_blanks(text)); }

}  // namespace

void FindingList::add_folded(FoldedIndex& index, std::string_view text, std::size_t position) {
  if (text.empty()) return;
  const auto entry = index.emplace(loose_key(text), position).first;
  if (entry->second != position) entry->second.reset();
}

VariableId FindingList::id(const Token& name) {
  if (const std::optional<VariableId> exact = network_.find(name.text)) return *exact;
  if (folded_variables_.empty()) {
    for (std::size_t v = 0; v < network_.size(); ++v) {
      add_folded(folded_variables_, network_.variables()[v].name, v);
      add_folded(folded_variables_, network_.variables()[v].details.caption, v);
    }
  }
  if (const auto v = folded_variables_[loose_key(name.text)]) return static_cast<VariableId>(*v);
  return source_.with_place(name.at, [&] { return network_.id(name.text); });
}

std::size_t FindingList::state(VariableId variable, const Token& name) {
  const Variable& named = network_[variable];
  StateIndex& known = states_[variable];
  if (known.exact.empty()) {
    const std::vector<std::string>& captions = named.details.state_captions;
    for (std::size_t s = 0; s < named.states.size(); ++s) {
      known.exact.emplace(named.states[s], s);
      add_folded(known.folded, named.states[s], s);
      if (!captions.empty()) add_folded(known.folded, captions[s], s);
    }
  }
  if (const auto exact = known.exact.find(name.text); exact != known.exact.end()) {
    return exact->second;
  }
  if (const auto folded = known.folded[loose_key(name.text)]) return *folded;
  return source_.with_place(name.at, [&] { return network_.state(variable, name.text); });
}

std::vector<double>& FindingList::weights_of(Position at, VariableId variable) {
  const auto [place, is_new] = places_.try_emplace(variable, Place{findings_.size()});
  if (is_new) findings_.push_back({variable, std::vector(network_[variable].states.size(), 1.0)});
  place->second.last_named_at = at;
  return findings_[place->second.finding].weights;
}

void FindingList::add_weights(Position at, VariableId variable,
                              const std::vector<double>& weights) {
  std::vector<double>& joined = weights_of(at, variable);
  std::ranges::transform(joined, weights, joined.begin(), std::multiplies());
}

void FindingList::observe(Position at, VariableId variable, std::size_t state) {
  std::vector<double> weights(network_[variable].states.size(), 0);
  weights[state] = 1;
  add_weights(at, variable, weights);
}

void FindingList::rule_out(Position at, VariableId variable, std::size_t state) {
  weights_of(at, variable)[state] = 0;
}

std::vector<FileFinding> FindingList::finish() && {
  for (FileFinding& finding : findings_) {
    if (std::ranges::max(finding.weights) == 0) {
      source_.fail(places_[finding.variable].last_named_at,
                   "the findings on " + quote(network_[finding.variable].name) +
                       " rule out all its states; leave at least one possible");
    }
    const auto one = std::ranges::find(finding.weights, 1);
    if (one != finding.weights.end() &&
        std::cmp_equal(std::ranges::count(finding.weights, 0), finding.weights.size() - 1)) {
      finding.state = static_cast<State>(one - finding.weights.begin());
    }
  }
  return std::move(findings_);
}

}  // namespace fulldo::formats
