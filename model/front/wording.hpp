#pragma once

// How tables, pictures and the report put answers into words.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "fulldo/effects.hpp"
#include "fulldo/sensitivity.hpp"

namespace fulldo::front {

/// People are shown a variable's caption, if it can be typed back. Programs get its name.
enum class Naming : std::uint8_t { kCaptions, kNames };

[[nodiscard]] const std::string& called(const Network& network, VariableId variable,
                                        Naming naming = Naming::kCaptions);
/// For a table's cell: "Name (caption)", or just the name.
[[nodiscard]] std::string with_caption(const Variable& variable);
[[nodiscard]] std::string with_caption(const Variable& variable, std::size_t state);

/// These write in the syntax that syntax.hpp reads.
[[nodiscard]] std::string describe_state(const Network& network, VariableId variable, State state,
                                         Naming naming = Naming::kCaptions);
[[nodiscard]] std::string describe_finding(const Query& query, VariableId variable);

/// For a heading: "A=a, B=b" and "do(C=c), do(D=d)". Long lists are counted instead.
[[nodiscard]] std::string describe_findings(const Query& query);
[[nodiscard]] std::string describe_interventions(const Query& query);

/// "P(event | do(...), findings)", without the parts that are empty.
[[nodiscard]] std::string describe_conditional(std::string_view event, const Query& query);

/// "'A', 'B'", or "nothing".
[[nodiscard]] std::string describe_set(const Network& network, std::span<const VariableId> set);
/// The same, but of a long list only the first few and a count.
[[nodiscard]] std::string describe_few(const Network& network, std::span<const VariableId> set);
/// "A -> B <- C".
[[nodiscard]] std::string describe_path(const Network& network, std::span<const VariableId> path);

[[nodiscard]] std::string_view verb_of(Order order);
/// A list by rise ends with falls, so its heading promises only the order.
[[nodiscard]] std::string ranking_heading(const std::string& subject, Order order);

/// Whether a row is ranked, or else why it stands apart.
[[nodiscard]] constexpr std::string_view lever_status(bool is_possible, bool reaches_context) {
  if (!is_possible) return "impossible_context";
  return reaches_context ? "reaches_context" : "ok";
}

/// The status of a row that a fitted model's cases do not determine, and the remarks for people.
constexpr std::string_view kNotIdentified = "not_identified";
constexpr std::string_view kNotIdentifiedRemark = "not identified";
constexpr std::string_view kThinRemark = "rests on little data";

/// For an Effect or a PairEffect.
template <typename Entry>
std::string_view status_of(const Entry& effect) {
  if (!effect.is_identified) return kNotIdentified;
  return lever_status(effect.doing.has_value(), effect.reaches_context);
}

/// Whether a change is more than the rounding of the passes.
[[nodiscard]] bool is_real(Change change, Wide baseline);
[[nodiscard]] std::string change_or_dash(const std::optional<Change>& change, Wide baseline);

/// "all" or "links", and the same in words.
[[nodiscard]] std::string_view name_of(Recall recall);
[[nodiscard]] std::string_view describe_recall(Recall recall);
/// What completes "each decision ...", for a solved diagram.
[[nodiscard]] std::string describe_following(const Diagram& diagram);

/// Several tools write "unknown" for a network without one.
[[nodiscard]] bool has_name(const Network& network);

/// "A=a, B=b".
[[nodiscard]] std::string describe_states(const Network& network,
                                          std::span<const std::pair<VariableId, State>> states,
                                          Naming naming = Naming::kCaptions);
/// "V=s | A=a, B=b", or for a gate the cause whose row holds the parameter.
[[nodiscard]] std::string describe_entry(const Network& network, VariableId id,
                                         std::size_t parameter, Naming naming = Naming::kCaptions);
/// The same inside "P(...)".
[[nodiscard]] std::string describe_parameter(const Network& network, VariableId id,
                                             std::size_t parameter);
[[nodiscard]] std::string describe_parameter(const Network& network, const Parameter& parameter);

/// A few words on how seeing misleads about an effect, if it does.
[[nodiscard]] std::string remark_on(const Effect& effect, Wide baseline);

/// A few whose change, by seeing alone, would have been above `threshold`, the most wrongly first.
[[nodiscard]] std::vector<Effect> misleading(std::span<const Effect> hidden, Wide threshold,
                                             Wide baseline);

}  // namespace fulldo::front
