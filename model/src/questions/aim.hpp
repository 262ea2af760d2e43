#pragma once

// How a question that ranks by one outcome takes any goal. It is put to the goal's event, which
// may take a few more variables, and its numbers are read back in the goal's units.

#include <memory>

#include "fulldo/question.hpp"
#include "fulldo/ranking.hpp"
#include "model/front/gauge.hpp"

namespace fulldo::questions {

/// What ranking_settings() ask for, in terms of the goal's event.
struct Aim {
  Aim(const CompiledModel& asked_model, const Settings& settings);

  /// A page that opens with the goal's baseline.
  [[nodiscard]] Page baseline_page(const Query& query, Wide baseline) const;
  /// For a page that sets levers apart: points to `decide`, with `more` settings than were given.
  void suggest_deciding(Page& page, std::vector<Setting> more = {}) const;

  /// The model without the goal's variables.
  CompiledModel asked;
  GoalEvent event;
  front::Gauge gauge;
  Levers levers;
  /// That of the goal, for words, and that of the event's probability, for the ranking.
  Order goal_order;
  Order order;
};

/// `inner` answers for `aim.event`, and the result for `aim.asked`.
[[nodiscard]] std::unique_ptr<Inquiry> in_terms_of_goal(const Aim& aim,
                                                        std::unique_ptr<Inquiry> inner);

/// For QuestionDefinition::inquire.
template <class Kind>
std::unique_ptr<Inquiry> make_aimed(const CompiledModel& model, const Settings& settings) {
  const Aim aim(model, settings);
  return in_terms_of_goal(aim, std::make_unique<Kind>(aim, settings));
}

}  // namespace fulldo::questions
