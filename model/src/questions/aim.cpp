#include "model/src/questions/aim.hpp"

#include <fmt/format.h>

#include <utility>

#include "model/front/goal_wording.hpp"
#include "model/src/deciding/rows.hpp"
#include "model/src/questions/questions.hpp"

namespace fulldo::questions {
namespace {

class GoalInquiry : public Inquiry {
 public:
  GoalInquiry(const Aim& aim, std::unique_ptr<Inquiry> inner)
      : Inquiry(aim.asked), event_(aim.event), gauge_(aim.gauge), inner_(std::move(inner)) {}

  [[nodiscard]] Answer answer(const Query& query, const Resources& resources) const override {
    return restated(inner_->answer(context_for(event_, gauge_.goal(), query), resources));
  }

  [[nodiscard]] Page describe(const Query& query, const Resources& resources) const override {
    return inner_->describe(context_for(event_, gauge_.goal(), query), resources);
  }

  [[nodiscard]] RowAnswerer for_rows(const RowsToCome& rows,
                                     const Resources& resources) const override {
    RowsToCome wider = rows;
    wider.shared = context_for(event_, gauge_.goal(), rows.shared);
    RowAnswerer answerer = inner_->for_rows(wider, resources);
    answerer.answer = [this, answer_wider = std::move(answerer.answer)](const Batch& batch,
                                                                        const Resources& allowed) {
      deciding::Rows wide(event_.model.network(), batch.likelihoods);
      for (std::size_t row = 0; row < batch.rows; ++row) wide.add(batch, row);
      return restated(answer_wider(wide.batch(), allowed));
    };
    return answerer;
  }

  [[nodiscard]] std::vector<VariableId> predicted() const override {
    return gauge_.goal().variables();
  }

 private:
  [[nodiscard]] Answer restated(Answer found) const {
    gauge_.restate(found.cases);
    for (List& list : found.lists) gauge_.restate(list.rows);
    return found;
  }

  GoalEvent event_;
  front::Gauge gauge_;
  std::unique_ptr<Inquiry> inner_;
};

Order reversed(Order order) {
  if (order == Order::kAbsolute) return order;
  return order == Order::kRise ? Order::kFall : Order::kRise;
}

}  // namespace

Aim::Aim(const CompiledModel& asked_model, const Settings& settings)
    : asked(asked_model),
      event(goal_event(asked, goal_of(settings), {.may_have_chances = true})),
      gauge(goal_of(settings), event),
      levers(levers_toward(event, gauge.goal(), settings.levers("levers"))),
      goal_order(order_of(settings)),
      order(gauge.is_reversed() ? reversed(goal_order) : goal_order) {}

Page Aim::baseline_page(const Query& query, Wide baseline) const {
  Page page;
  page.add_line(fmt::format("Baseline: {} = {}", front::describe_expectation(gauge.goal(), query),
                            gauge.level_text(baseline)));
  return page;
}

void Aim::suggest_deciding(Page& page, std::vector<Setting> more) const {
  page.add_line();
  page.add_line(
      "If the findings are today's facts, before you act, then decide ranks every lever.");
  if (goal_order != Order::kAbsolute) return page.add_follow_up({"decide", std::move(more)});
  for (const char* const direction : {"fall", "rise"}) {
    std::vector<Setting> settings = more;
    settings.push_back({direction, ""});
    page.add_follow_up({"decide", std::move(settings)});
  }
}

std::unique_ptr<Inquiry> in_terms_of_goal(const Aim& aim, std::unique_ptr<Inquiry> inner) {
  const bool is_plain = aim.gauge.goal().is_probability &&
                        aim.event.model.network().size() == aim.asked.network().size();
  if (is_plain) return inner;
  return std::make_unique<GoalInquiry>(aim, std::move(inner));
}

}  // namespace fulldo::questions
