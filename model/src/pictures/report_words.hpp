#pragma once

// The report's sentences, as HTML.

#include <string>
#include <string_view>

#include "model/src/pictures/advice.hpp"

namespace fulldo::pictures {

/// "lowers", "raises" or "changes".
[[nodiscard]] std::string_view verb_for(const Advice& advice);
/// Such as "the chance that Y is y".
[[nodiscard]] std::string subject_in_words(const Network& network, const Goal& goal);
[[nodiscard]] std::string conditions_in_words(const Scene& scene);
/// The baseline, and the best plan in each direction.
[[nodiscard]] std::string summary_cards(const Network& network, const ReportOptions& options,
                                        const Advice& advice);
/// What the reader needs in order to trust the ranking: its limits, assumptions and intervals.
[[nodiscard]] std::string doubts_in_words(const Network& network, const ReportOptions& options,
                                          const Advice& advice);
[[nodiscard]] std::string notice(const std::string& html);

}  // namespace fulldo::pictures
